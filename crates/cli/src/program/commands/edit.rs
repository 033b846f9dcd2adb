use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::Result;
use serde_json::json;
use sparsefield_base::{Workers, listed};
use sparsefield_core::{Match, Model, Network};
use sparsefield_image::find;
use sparsefield_trainer::{Rule, Trained, add, remove};

use crate::program::args::{self, one_of, read_images};
use crate::program::content::Content;
use crate::program::mistake::Mistake;
use crate::program::outputs::Guard;
use crate::program::screen::Screen;
use crate::program::summary::summarise;

/// Store more images in a model
///
/// It starts from the model's links and follows its settings. A model that lacks its original
/// images takes them the same way.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield add photos.sfm rocket.png")]
pub struct Add {
    #[command(flatten)]
    edit: Edit,
    /// Image files, or folders of them
    #[arg(required = true, value_name = "IMAGE|DIR", value_parser = args::input())]
    images: Vec<PathBuf>,
}

/// Take images out of a model, so that they no longer come back
#[derive(clap::Args)]
#[command(after_help = "Example:\n  sparsefield remove photos.sfm cat coins -o fewer.sfm")]
pub struct Remove {
    #[command(flatten)]
    edit: Edit,
    /// The images' names, as `inspect` lists them
    #[arg(required = true, value_name = "NAME")]
    names: Vec<String>,
}

#[derive(clap::Args)]
struct Edit {
    /// A model file
    #[arg(value_parser = args::input())]
    model: PathBuf,
    /// How the model was trained, if its file is too old to say
    #[arg(long, value_parser = one_of::<Rule>())]
    rule: Option<Rule>,
    /// The model file to write [default: replace the model]
    #[arg(short, long, value_name = "OUT", value_parser = args::output())]
    output: Option<PathBuf>,
    #[command(flatten)]
    guard: Guard,
}

impl Add {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        let found = find(&self.images)?;
        self.edit.apply(found.paths(), screen, workers, |model| {
            let (catalog, set) = (model.catalog(), read_images(&found, model.layout(), screen, workers)?);
            let named = set.names.iter().zip(set.images.iter());
            let known: Vec<_> = named
                .filter(|(_, image)| matches!(catalog.recognise(image.bytes()), Match::Image(_)))
                .map(|(name, _)| name)
                .collect();
            if !known.is_empty() {
                screen.notices(&[format!("stored already: {}", listed(&known))]);
            }
            let added = add(model, &catalog.unused_names(&set.names), &set.images, self.edit.rule, workers)?;
            if catalog.originals().is_none() {
                screen.notices(&["the model keeps its original images from now on".into()]);
            }
            Ok(added)
        })
    }
}

impl Remove {
    pub fn run(self, screen: &Screen, workers: Workers) -> Result<()> {
        self.edit.apply([], screen, workers, |model| Ok(remove(model, &self.names, self.edit.rule, workers)?))
    }
}

impl Edit {
    fn apply<'a>(
        &self,
        inputs: impl IntoIterator<Item = &'a Path>,
        screen: &Screen,
        workers: Workers,
        change: impl FnOnce(&Model) -> Result<Trained>,
    ) -> Result<()> {
        let (model, output) = (Model::open(&self.model)?, self.output.as_ref().unwrap_or(&self.model));
        anyhow::ensure!(
            self.output.is_some() || self.model.is_file(),
            Mistake("-o: a model from a pipe cannot be replaced".into())
        );
        self.guard.check(&[(output, Content::Model)], inputs, screen, workers)?;
        let start = Instant::now();
        let trained = change(&model)?;
        let seconds = start.elapsed().as_secs_f64();
        trained.model.save(output)?;
        let wiring = format!("{} of {} new", trained.report.rewired_links, trained.model.weights().len());
        summarise(&trained, output, &wiring, seconds, json!({}), screen)
    }
}
