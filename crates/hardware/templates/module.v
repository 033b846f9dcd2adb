//
// clk      Everything happens at its rising edge. There is no reset: load a cue first.
// load     High: the rows move up one, and row_in becomes the bottom row. So «rows» clocks read a
//          result out and a cue in, top row first. Low: each clock is one sweep of all the neurons.
// row_in   Bit «bit».
// row_out  The top row, at all times, in the same order.
// settled  Rises «lag» after the first sweep that changes nothing, and falls with the first
//          clock of a load. A cue that ends in a cycle never raises it, so count the sweeps too.

`default_nettype none
// The file may have any name, and holds several modules.
/* verilator lint_off DECLFILENAME */

module «name» (
    input  wire clk,
    input  wire load,
    input  wire [«top»:0] row_in,
    output wire [«top»:0] row_out,
    output wire settled
);
