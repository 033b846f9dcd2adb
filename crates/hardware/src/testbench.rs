//! A testbench whose cues and results come from recall.
//!
//! A memory corrects errors, its own included, so a whole recall hides most wrong weights. Most
//! cues are therefore noise that runs for one sweep, which shows each neuron's answer as it is.

use std::io::{self, Write};

use sparsefield_base::{Bitmap, Purpose, Random, Stack, Workers};
use sparsefield_core::{Model, Network, Options, Status};

use crate::format::Format;
use crate::frame::Frame;
use crate::text::{fill, heading, report};
use crate::verilog::{ENDING, literal};

/// One cue in this many is recalled to its end.
const WHOLE_EVERY: usize = 4;
/// The share of a stored image that such a cue has flipped.
const FLIP: f64 = 0.2;

pub(crate) fn write(
    model: &Model,
    name: &str,
    (cues, seed): (usize, u64),
    out: &mut dyn Write,
    workers: Workers,
) -> io::Result<()> {
    let frame = Frame::new(model.layout());
    heading(out, Format::Testbench, model)?;
    fill(
        out,
        include_str!("../templates/testbench.v"),
        &[
            ("name", &name),
            ("cues", &cues),
            ("rows", &frame.rows),
            ("bits", &frame.row_bits),
            ("lag", &frame.lag()),
        ],
    )?;
    for index in 0..cues {
        report(workers, index, cues)?;
        let (cue, options) = trial(model, seed, index);
        let recalled = model.recall(&Stack::from(&cue), &options, workers).map_err(io::Error::other)?;
        let (result, outcome) = (recalled.images.get(0), recalled.outcomes[0]);
        let settles = u8::from(outcome.status == Status::Settled);
        writeln!(out, "\n    initial begin")?;
        writeln!(out, "        sweeps[{index}] = {}; settles[{index}] = {settles};", outcome.sweeps)?;
        for row in 0..frame.rows {
            let [cue, result] = [&cue, &result].map(|state| {
                literal(&(0..frame.row_bits).map(|bit| state.get(frame.neuron(row, bit))).collect::<Vec<_>>())
            });
            let at = index * frame.rows + row;
            writeln!(out, "        cue_rows[{at}] = {cue}; result_rows[{at}] = {result};")?;
        }
        writeln!(out, "    end")?;
    }
    writeln!(out, "endmodule\n\n{ENDING}")
}

/// The cue at `index`, and how to recall it. A model without its images has only noise for cues.
fn trial(model: &Model, seed: u64, index: usize) -> (Bitmap, Options<'static>) {
    let (mut random, is_whole) =
        (Random::new(seed, Purpose::Damage, index), index.is_multiple_of(WHOLE_EVERY));
    let cue = match model.catalog().originals() {
        Some(images) if is_whole => images.get(index / WHOLE_EVERY % images.len()).flipped(FLIP, &mut random),
        _ => Bitmap::random(model.layout(), 0.5, &mut random),
    };
    (cue, if is_whole { Options::default() } else { Options::default().with_sweeps(1) })
}
