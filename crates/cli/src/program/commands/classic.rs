use std::path::PathBuf;

use anyhow::{Result, bail};
use serde_json::json;
use sparsefield_base::{Bitmap, Size, Stack, Workers, limits};
use sparsefield_core::{Catalog, Dense, Network, Options, Status};
use sparsefield_image::pattern::{read_first, to_text};

use crate::program::mistake::Mistake;
use crate::program::screen::Screen;

const RULE: &str = "---------------------------";

/// Run the textbook dense network on text patterns
///
/// The first WIDTH×HEIGHT characters of a file that are not white space are its pixels: * is dark,
/// and any other is light. The output is that of the program in the article "Hopfield neural network
/// on fingers".
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield classic 5 7 noisy.txt a.txt b.txt")]
pub struct Classic {
    /// Pixels in a row
    width: usize,
    /// Rows
    height: usize,
    /// The cue
    source_file: PathBuf,
    /// The patterns to store
    #[arg(required = true, value_name = "LEARN_FILE")]
    learn_files: Vec<PathBuf>,
}

impl Classic {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let Ok(size) = Size::new(self.width, self.height) else {
            bail!(Mistake(format!("WIDTH×HEIGHT must be from 1 to {}", limits::NEURONS)))
        };
        let learned =
            self.learn_files.iter().map(|path| read_first(path, size)).collect::<Result<Vec<_>, _>>()?;
        let cue = read_first(&self.source_file, size)?;
        let network = Dense::new(&Catalog::numbered_names(learned.len()), &Stack::collect(size, &learned))?;
        let recalled =
            network.recall(&Stack::from(&cue), &Options::default().with_sweeps(limits::SWEEPS), workers)?;
        let (result, outcome) = (recalled.images.get(0), recalled.outcomes[0]);
        // Symmetric weights leave no other way not to settle.
        if outcome.status != Status::Settled {
            bail!(
                "{}: the network never settles; from step {} it is in a two-cycle",
                self.source_file.display(),
                outcome.sweeps - 2
            );
        }
        let rows = |bitmap: &Bitmap| to_text(bitmap, ' ');
        let lessons: String =
            learned.iter().map(|image| format!("Image to learn: \n{}\n", rows(image))).collect();
        let text = format!(
            "{lessons}{RULE}\nstart: \n{}\n{RULE}\nSteps done: {}\n{}\n{RULE}",
            rows(&cue),
            outcome.sweeps,
            rows(&result)
        );
        screen.report(
            &json!({ "steps": outcome.sweeps, "rows": rows(&result).lines().collect::<Vec<_>>() }),
            &text,
        )
    }
}
