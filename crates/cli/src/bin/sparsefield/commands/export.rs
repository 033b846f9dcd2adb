use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Workers, save};
use sparsefield_core::Saved;

use crate::args;
use crate::content::Content;
use crate::outputs::Guard;
use crate::screen::{Screen, shown};

/// Write a topology or a model as a Matrix Market file
///
/// A row is a receiving neuron. A topology gives N×N ones. A model gives N×(N+1) whole numbers, with the
/// biases in the last column.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield export photos.sfm -o weights.mtx")]
pub struct Export {
    /// A topology or model file
    #[arg(value_parser = args::input())]
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT.mtx", value_parser = args::output())]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

impl Export {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let saved = Saved::open(&self.file)?;
        self.guard.check(&[(&self.output, Content::Matrix)], [&*self.file], screen, workers)?;
        save(&self.output, |out| match &saved.model {
            Some(model) => model.export(out, workers),
            None => saved.topology.export(out, workers),
        })?;
        let rows = saved.topology.neurons();
        let columns = rows + usize::from(saved.model.is_some());
        screen.report(
            &json!({ "rows": rows, "columns": columns }),
            &format!("Saved a {rows}x{columns} matrix as {}", shown(&self.output)),
        )
    }
}
