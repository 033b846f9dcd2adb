//! The Verilog module: rows of registers, and for each neuron an instance of its shape's circuit.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;

use sparsefield_base::Workers;
use sparsefield_core::{Model, Network};

use crate::circuit::{Circuit, Gate, Operation, Shape, Signal};
use crate::format::Format;
use crate::frame::{FAN_IN, Frame};
use crate::neuron::Neuron;
use crate::text::{fill, heading, report};

/// Undoes the directives at the top of a file, so that they do not reach the next one.
pub(crate) const ENDING: &str = "/* verilator lint_on DECLFILENAME */\n`default_nettype wire";

pub(crate) fn write(model: &Model, name: &str, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
    let frame = Frame::new(model.layout());
    heading(out, Format::Verilog, model)?;
    write_ports(out, name, frame)?;
    write_rows(out, frame)?;
    write_settled(out, frame)?;
    let shapes = write_neurons(out, name, model, workers)?;
    writeln!(out, "endmodule")?;
    for (done, &shape) in shapes.iter().enumerate() {
        report(workers, done, shapes.len())?;
        write_circuit(out, name, shape)?;
    }
    writeln!(out, "\n{ENDING}")
}

/// A number in hexadecimal, from its bits with the lowest first. Tools limit the length of a
/// literal, so a long one is written in parts.
pub(crate) fn literal(bits: &[bool]) -> String {
    let digit = |four: &[bool]| four.iter().rev().fold(0, |value, &bit| 2 * value + u8::from(bit));
    let part = |bits: &[bool]| {
        let digits: String = bits.chunks(4).rev().map(|four| format!("{:x}", digit(four))).collect();
        format!("{}'h{digits}", bits.len())
    };
    match &bits.chunks(1024).rev().map(part).collect::<Vec<_>>()[..] {
        [only] => only.clone(),
        parts => format!("{{{}}}", parts.join(", ")),
    }
}

fn write_ports(out: &mut dyn Write, name: &str, frame: Frame) -> io::Result<()> {
    let bit = match frame.layout.planes() {
        1 => "x is column x".into(),
        _ => format!("{} * p + x is column x of plane p", frame.layout.size().width()),
    };
    let lag = format!("{} clock{}", frame.lag(), if frame.lag() == 1 { "" } else { "s" });
    fill(
        out,
        include_str!("../templates/module.v"),
        &[
            ("name", &name),
            ("rows", &frame.rows),
            ("top", &(frame.row_bits - 1)),
            ("bit", &bit),
            ("lag", &lag),
        ],
    )
}

fn write_rows(out: &mut dyn Write, frame: Frame) -> io::Result<()> {
    let top = frame.row_bits - 1;
    writeln!(out, "    // Each row as it is, as it was a clock ago, and as a sweep would leave it.")?;
    for row in 0..frame.rows {
        writeln!(out, "    reg [{top}:0] row{row}, was{row}; wire [{top}:0] next{row};")?;
    }
    writeln!(out, "\n    assign row_out = row0;\n    always @(posedge clk) begin")?;
    for row in 0..frame.rows {
        let below = if row + 1 < frame.rows { format!("row{}", row + 1) } else { "row_in".into() };
        writeln!(out, "        row{row} <= load ? {below} : next{row}; was{row} <= row{row};")?;
    }
    writeln!(out, "    end\n")
}

fn write_settled(out: &mut dyn Write, frame: Frame) -> io::Result<()> {
    let (stages, lag) = (frame.stages(), frame.lag());
    writeln!(
        out,
        "    // Changes are gathered a stage to a clock, and count only if a sweep has made them."
    )?;
    for (stage, bits) in stages.iter().enumerate() {
        writeln!(out, "    reg [{}:0] moved{stage};", bits - 1)?;
    }
    writeln!(out, "    reg [{lag}:0] swept;\n\n    assign settled = swept[{lag}] & ~moved{}[0];", lag - 1)?;
    writeln!(out, "    always @(posedge clk) begin")?;
    writeln!(out, "        swept <= load ? {}'d0 : {{swept[{}:0], 1'b1}};", lag + 1, lag - 1)?;
    let watched = (0..frame.rows).flat_map(|row| parts(frame.row_bits).map(move |part| (row, part)));
    for (bit, (row, part)) in watched.enumerate() {
        writeln!(out, "        moved0[{bit}] <= row{row}{part} != was{row}{part};")?;
    }
    for (stage, &bits) in stages[..lag - 1].iter().enumerate() {
        for (bit, part) in parts(bits).enumerate() {
            writeln!(out, "        moved{}[{bit}] <= |moved{stage}{part};", stage + 1)?;
        }
    }
    writeln!(out, "    end\n")
}

/// Selections that cover a vector, each for one register of the tree.
fn parts(bits: usize) -> impl Iterator<Item = String> {
    (0..bits).step_by(FAN_IN).map(move |low| format!("[{}:{low}]", bits.min(low + FAN_IN) - 1))
}

/// Returns the shapes that it has used, in the order of their first use.
fn write_neurons(out: &mut dyn Write, name: &str, model: &Model, workers: Workers) -> io::Result<Vec<Shape>> {
    let frame = Frame::new(model.layout());
    let (mut shapes, mut known) = (Vec::new(), HashMap::new());
    writeln!(out, "    // The neurons. NEGATIVE marks the sources that count when they are 0.")?;
    for (index, neuron) in Neuron::all(model).enumerate() {
        report(workers, index, frame.layout.neurons())?;
        let ((row, bit), (terms, shape)) = (frame.place(index), neuron.terms());
        if let Some(is_dark) = shape.threshold.constant() {
            writeln!(out, "    assign next{row}[{bit}] = 1'b{};", u8::from(is_dark))?;
            continue;
        }
        let (module, idle_terms) = known.entry(shape).or_insert_with(|| {
            shapes.push(shape);
            (module_name(name, shape), Circuit::new(shape).map_or(0, |circuit| circuit.idle_terms))
        });
        let terms = &terms[*idle_terms..];
        let negative = literal(&terms.iter().map(|term| term.negative).collect::<Vec<_>>());
        let places = terms.iter().rev().map(|term| frame.place(term.source));
        let sources: Vec<_> = places.map(|(row, bit)| format!("row{row}[{bit}]")).collect();
        let lines: Vec<_> = sources.chunks(16).map(|line| line.join(", ")).collect();
        let sources = lines.join(",\n        ");
        writeln!(out, "    {module} #({negative}) n{row}_{bit} ({{{sources}}}, next{row}[{bit}]);")?;
    }
    Ok(shapes)
}

/// Such as `memory_4_of_7`, or `memory_6_of_5_3` for five terms worth one and three worth two.
fn module_name(name: &str, shape: Shape) -> String {
    let counts: String = shape.columns[digits(shape)].iter().map(|count| format!("_{count}")).collect();
    format!("{name}_{}_of{counts}", shape.threshold.fires_at())
}

fn digits(shape: Shape) -> Range<usize> {
    0..shape.columns.iter().rposition(|&count| count > 0).map_or(0, |highest| highest + 1)
}

fn write_circuit(out: &mut dyn Write, name: &str, shape: Shape) -> io::Result<()> {
    let Some(circuit) = Circuit::new(shape) else { return Ok(()) };
    let top = shape.columns.iter().sum::<usize>() - circuit.idle_terms - 1;
    let worths: Vec<_> =
        digits(shape).map(|digit| format!("{} worth {}", shape.columns[digit], 1 << digit)).collect();
    writeln!(out, "\n// Fires at a count of {}. Terms: {}.", shape.threshold.fires_at(), worths.join(", "))?;
    if circuit.idle_terms > 0 {
        writeln!(out, "// The lowest {} can never tip the count, and are left out.", circuit.idle_terms)?;
    }
    writeln!(out, "module {} #(parameter [{top}:0] NEGATIVE = 0) (", module_name(name, shape))?;
    writeln!(out, "    input  wire [{top}:0] sources,\n    output wire fires\n);")?;
    writeln!(out, "    wire [{top}:0] t = sources ^ NEGATIVE;")?;
    let wire = |signal| match signal {
        Signal::Term(term) => format!("t[{}]", term - circuit.idle_terms),
        Signal::Gate(gate) => format!("g{gate}"),
    };
    for (index, Gate { operation, inputs }) in circuit.gates.iter().enumerate() {
        let inputs: Vec<_> = inputs.iter().copied().map(wire).collect();
        let value = match operation {
            Operation::And => inputs.join(" & "),
            Operation::Or => inputs.join(" | "),
            Operation::Xor => inputs.join(" ^ "),
            Operation::Majority => format!("{0} & {1} | {2} & ({0} | {1})", inputs[0], inputs[1], inputs[2]),
        };
        writeln!(out, "    wire g{index} = {value};")?;
    }
    writeln!(out, "    assign fires = {};\nendmodule", wire(circuit.output))
}
