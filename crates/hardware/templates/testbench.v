//
// It loads «cues» cues into the module «name», and compares every row that comes out, and `settled`
// at every clock, with sparsefield's own recall. It uses only the ports, so it can test a netlist.
// It prints PASS, or else FAIL and stops with an error:
//
//   iverilog -o simulation TESTBENCH.v MODULE.v && vvp simulation

`default_nettype none
/* verilator lint_off DECLFILENAME */

module «name»_testbench;
    localparam CUES = «cues», ROWS = «rows», BITS = «bits», LAG = «lag»;

    reg [BITS-1:0] cue_rows [0:CUES*ROWS-1];
    reg [BITS-1:0] result_rows [0:CUES*ROWS-1];
    integer sweeps [0:CUES-1];
    reg settles [0:CUES-1];

    reg clk, load;
    reg [BITS-1:0] row_in;
    wire [BITS-1:0] row_out;
    wire settled;
    integer cue, row, clock, errors;

    «name» memory (.clk(clk), .load(load), .row_in(row_in), .row_out(row_out), .settled(settled));

    task tick(input should_be_settled);
        begin
            #1 clk = 1;
            #1 clk = 0;
            if (settled !== should_be_settled) begin
                if (errors < 10) $display("cue %0d: settled is %b", cue, settled);
                errors = errors + 1;
            end
        end
    endtask

    initial begin
        clk = 0;
        errors = 0;
        #1;
        // Each cue goes in while the result before it comes out.
        for (cue = 0; cue <= CUES; cue = cue + 1) begin
            load = 1;
            for (row = 0; row < ROWS; row = row + 1) begin
                if (cue > 0 && row_out !== result_rows[(cue - 1) * ROWS + row]) begin
                    if (errors < 10) $display("cue %0d, row %0d: bits %h are wrong",
                        cue - 1, row, row_out ^ result_rows[(cue - 1) * ROWS + row]);
                    errors = errors + 1;
                end
                row_in = cue_rows[cue % CUES * ROWS + row];
                tick(0);
            end
            load = 0;
            if (cue < CUES) begin
                for (clock = 0; clock < sweeps[cue]; clock = clock + 1) tick(0);
                if (settles[cue])
                    for (clock = 1; clock <= LAG + 1; clock = clock + 1) tick(clock >= LAG);
            end
        end
        if (errors == 0) begin
            $display("PASS: %0d cues", CUES);
            $finish;
        end else begin
            $display("FAIL: %0d errors", errors);
`ifdef __ICARUS__
            $fatal;
`else
            $stop;
`endif
        end
    end
