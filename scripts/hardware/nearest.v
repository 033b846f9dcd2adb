// What the network is compared with: a circuit that gives back the stored image nearest to the cue.
// It has the same ports, and counts each row's distances as the row is loaded, so it keeps no cue.
// The images are in LUTs, as the network's are. nearest.py fills in the sizes and the rows.
module nearest (
    input  wire clk,
    input  wire load,
    input  wire [@top:0] row_in,
    output wire [@top:0] row_out,
    output wire settled
);
    localparam IMAGES = @images, ROWS = @side, BITS = @side, PART = 16, PARTS = BITS / PART;
    localparam INDEX = $clog2(IMAGES), DISTANCE = $clog2(ROWS * BITS + 1), LAG = INDEX + 2;

    // A word has one row of every image.
    (* rom_style = "logic" *) reg [IMAGES*BITS-1:0] words [0:ROWS-1];
    initial begin
@words
    end

    reg [$clog2(ROWS)-1:0] row = 0;
    reg [INDEX-1:0] chosen = 0;
    reg [LAG-1:0] idle = ~0;
    reg [IMAGES*BITS-1:0] word;
    wire [$clog2(ROWS)-1:0] next_row = load ? row + 1'b1 : 1'b0;

    function [4:0] ones(input [PART-1:0] bits);
        integer at;
        begin
            ones = 0;
            for (at = 0; at < PART; at = at + 1) ones = ones + bits[at];
        end
    endfunction

    // A tournament with a round to a clock, as a heap whose leaves are the images.
    wire [DISTANCE-1:0] distance [1:2*IMAGES-1];
    wire [INDEX-1:0] index [1:2*IMAGES-1];
    genvar node;
    generate
        for (node = 0; node < IMAGES; node = node + 1) begin : image
            wire [BITS-1:0] differing = row_in ^ word[node*BITS +: BITS];
            reg [5*PARTS-1:0] counts;
            reg [DISTANCE-1:0] total, sum;
            integer part, term;
            always @* begin
                sum = total;
                for (term = 0; term < PARTS; term = term + 1) sum = sum + counts[5*term +: 5];
            end
            always @(posedge clk) begin
                for (part = 0; part < PARTS; part = part + 1)
                    counts[5*part +: 5] <= ones(differing[PART*part +: PART]);
                if (load && idle[0]) total <= 0;
                else if (!idle[0]) total <= sum;
            end
            assign distance[IMAGES+node] = total, index[IMAGES+node] = node;
        end
        for (node = 1; node < IMAGES; node = node + 1) begin : match
            wire second_wins = distance[2*node+1] < distance[2*node];
            reg [DISTANCE-1:0] least;
            reg [INDEX-1:0] winner;
            always @(posedge clk) begin
                least <= second_wins ? distance[2*node+1] : distance[2*node];
                winner <= second_wins ? index[2*node+1] : index[2*node];
            end
            assign distance[node] = least, index[node] = winner;
        end
    endgenerate

    always @(posedge clk) begin
        row <= next_row;
        word <= words[next_row];
        idle <= load ? 0 : {idle[LAG-2:0], 1'b1};
        if (!load) chosen <= index[1];
    end
    assign row_out = word[chosen*BITS +: BITS], settled = idle[LAG-1];
endmodule
