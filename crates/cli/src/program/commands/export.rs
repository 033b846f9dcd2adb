use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Workers, save};
use sparsefield_core::{Model, Saved};
use sparsefield_hardware::{self as hardware, Cost, Format};

use super::inspect::{describe_circuit, describe_table};
use crate::program::args;
use crate::program::content::Content;
use crate::program::outputs::{Guard, asked};
use crate::program::screen::{Screen, shown};

/// Write a model as Verilog, C or a Matrix Market file
///
/// OUT.v is a synthesisable Verilog module, and OUT.h a C header for microcontrollers. Each explains
/// itself in its first lines.
///
/// Any other name is a matrix, in which a row is a receiving neuron. A topology gives N×N ones. A model
/// gives N×(N+1) whole numbers, with the biases in the last column.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  sparsefield export photos.sfm -o memory.v --testbench testbench.v
  sparsefield export photos.sfm -o memory.h --name photos
  sparsefield export photos.sfm -o weights.mtx")]
pub struct Export {
    /// A model file, or for a matrix, a topology file too
    #[arg(value_parser = args::input())]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT", value_parser = args::output())]
    output: PathBuf,
    /// What to write, whatever the output is called
    #[arg(long, value_parser = args::one_of::<Format>())]
    format: Option<Format>,
    /// The name of the Verilog module, or the prefix of the names in C [default: sparsefield]
    #[arg(long)]
    name: Option<String>,
    /// Also write a testbench that checks the Verilog against recall
    #[arg(long, value_name = "OUT.v", value_parser = args::output())]
    testbench: Option<PathBuf>,
    /// The number of cues in the testbench [default: 32]
    #[arg(long, value_name = "N")]
    cues: Option<usize>,
    /// Chooses those cues
    #[arg(long, default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    guard: Guard,
}

impl Export {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let format = self.format.unwrap_or_else(|| Format::of(&self.output));
        let export = hardware::Export::default()
            .with_name(self.name.as_deref())
            .with_testbench(self.testbench.as_deref())
            .with_cues(self.cues)
            .with_seed(self.seed);
        export.check(format)?;
        let outputs = asked([
            (Some(&self.output), Content::Export(format)),
            (self.testbench.as_ref(), Content::Export(Format::Testbench)),
        ]);
        self.guard.check(&outputs, [&*self.file], screen, workers)?;
        if format == Format::Matrix {
            return self.save_matrix(screen, workers);
        }

        let model = Model::open(&self.file)?;
        export.save(&model, format, &self.output, workers)?;
        let (cost, output) = (Cost::of(&model, workers)?, shown(&self.output));
        let saved_testbench = |path| format!("Saved a testbench as {}", shown(path));
        let mut text = match format {
            Format::Verilog => format!("Saved a Verilog module as {output}: {}", describe_circuit(&cost)),
            Format::C => format!("Saved a C header as {output}: {}", describe_table(&cost)),
            _ => saved_testbench(&self.output),
        };
        text.extend(self.testbench.as_ref().map(|path| format!("\n{}", saved_testbench(path))));
        screen.report(&json!({ "format": format.to_string(), "cost": cost }), &text)
    }

    fn save_matrix(&self, screen: &Screen, workers: Workers) -> Result<()> {
        let saved = Saved::open(&self.file)?;
        save(&self.output, |out| match &saved.model {
            Some(model) => model.export(out, workers),
            None => saved.topology.export(out, workers),
        })?;
        let rows = saved.topology.neurons();
        let columns = rows + usize::from(saved.model.is_some());
        screen.report(
            &json!({ "format": Format::Matrix.to_string(), "rows": rows, "columns": columns }),
            &format!("Saved a {rows}x{columns} matrix as {}", shown(&self.output)),
        )
    }
}
