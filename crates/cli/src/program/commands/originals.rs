use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::Workers;
use sparsefield_core::{Model, Network};
use sparsefield_image::file_stems;

use crate::program::args;
use crate::program::image_files::ImageFiles;
use crate::program::outputs::Guard;
use crate::program::screen::{Screen, counted, shown};

/// Write a model's original images back out, as the network sees them
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield originals photos.sfm -o photos")]
pub struct Originals {
    /// A model file
    #[arg(value_parser = args::input())]
    model: PathBuf,
    /// The folder for NAME.png, or a .csv or .npy file
    #[arg(short, long, value_name = "DIR", value_parser = args::output())]
    output: PathBuf,
    #[command(flatten)]
    guard: Guard,
}

impl Originals {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let model = Model::open(&self.model)?;
        let (names, images) = (model.catalog().names(), model.catalog().require_originals()?);
        let files = ImageFiles::new(Some(&self.output), file_stems(names), images.layout(), "originals")?;
        self.guard.check(&files.outputs(), [&*self.model], screen, workers)?;
        let numbers = Vec::from_iter(0..names.len());
        files.write(&numbers, Vec::from_iter(images.iter()), workers)?;
        let written = names.iter().enumerate().map(|(number, name)| json!({ "name": name, "output": files.path(number).map(|path| path.to_string_lossy()) }));
        let text = format!("Saved {} to {}", counted(names.len(), "image"), shown(&self.output));
        screen.report(&json!({ "images": written.collect::<Vec<_>>() }), &text)
    }
}
