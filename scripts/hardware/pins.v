// Registers on every port of a module, as the design around it would have. Without them, the paths
// from `load` to every neuron would not count towards the clock. The inputs have two, so that
// copy_load.py can spread the second over the chip.
//
// route.sh defines MODULE and BITS. The name of this module is one that no exported one can have.
module _pins (
    input  wire clk,
    input  wire load,
    input  wire [`BITS-1:0] row_in,
    output reg  [`BITS-1:0] row_out,
    output reg  settled
);
    reg early_load, held_load;
    reg [`BITS-1:0] early_row, held_row;
    wire [`BITS-1:0] top_row;
    wire is_settled;

    `MODULE memory (.clk(clk), .load(held_load), .row_in(held_row), .row_out(top_row), .settled(is_settled));

    always @(posedge clk) begin
        {early_load, early_row} <= {load, row_in};
        {held_load, held_row} <= {early_load, early_row};
        {row_out, settled} <= {top_row, is_settled};
    end
endmodule
