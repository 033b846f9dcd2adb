//! From images to recall, in the fewest calls.

use std::path::Path;

use sparsefield_base::{Bitmap, Result, Stack, Workers};
use sparsefield_core::{Model, Network, Options};
use sparsefield_image::{ImageSet, Input, Mask};
use sparsefield_trainer::{Report, Settings, Trained, add, remove, train};

use crate::recollection::Recollection;

/// A trained network, used one cue at a time and on every core. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Memory {
    model: Model,
    report: Option<Report>,
}

impl Memory {
    /// Stores the images, with as few links as recall well.
    pub fn train(images: &ImageSet) -> Result<Self> {
        Self::train_with(images, &Settings::default())
    }

    /// Stores the images. One that cannot be stored is no error: the [report](Self::report) names it.
    pub fn train_with(images: &ImageSet, settings: &Settings) -> Result<Self> {
        train(&images.names, &images.images, settings, Workers::default()).map(Self::trained)
    }

    /// This memory with more images, starting from its links and following its settings. One that
    /// lacks its originals takes them the same way.
    pub fn add(&self, images: &ImageSet) -> Result<Self> {
        let names = self.model.catalog().unused_names(&images.names);
        add(&self.model, &names, &images.images, None, Workers::default()).map(Self::trained)
    }

    /// This memory without the images of these names.
    pub fn remove(&self, names: impl IntoIterator<Item: Into<String>>) -> Result<Self> {
        remove(&self.model, &Vec::from_iter(names.into_iter().map(Into::into)), None, Workers::default())
            .map(Self::trained)
    }

    /// Maps a model file into memory. While it is open, the file must be replaced only by renaming,
    /// as [`Self::save`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Model::open(path).map(Self::from)
    }

    /// Reads a model file, after which the file may change.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Model::read(path).map(Self::from)
    }

    /// Writes the model file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        self.model.save(path)
    }

    /// Recalls one cue.
    pub fn recall(&self, cue: &Bitmap) -> Result<Recollection> {
        self.recall_with(cue, &Options::default())
    }

    /// Recalls one cue, with a mask, alignment or other updates.
    pub fn recall_with(&self, cue: &Bitmap, options: &Options) -> Result<Recollection> {
        Ok(Recollection::of(&self.model, &Stack::from(cue), options, Workers::default())?.remove(0))
    }

    /// Recalls an image file, scaled to the network if need be.
    pub fn recall_file(&self, path: impl AsRef<Path>) -> Result<Recollection> {
        self.recall_file_with(path, &Options::default())
    }

    /// Recalls an image file. A mask hides its pixels before they are thresholded and scaled.
    pub fn recall_file_with(&self, path: impl AsRef<Path>, options: &Options) -> Result<Recollection> {
        options.check(self.model.layout(), 1)?;
        let mask = options.mask.as_ref().map(|known| Mask::from(&known.get(0)));
        let cue = Input::at(path.as_ref())?.read(self.model.layout(), mask.as_ref(), Workers::default())?;
        self.recall_with(&cue.bitmap, &options.clone().with_mask(cue.known.as_ref().map(Stack::from)))
    }

    /// The names of the stored images.
    pub fn names(&self) -> &[String] {
        self.model.catalog().names()
    }

    /// The stored images, unless the model is bare.
    pub fn images(&self) -> Option<Stack<'_>> {
        self.model.catalog().originals()
    }

    /// What recalling each image showed, just after training or editing. A model file does not keep it.
    pub fn report(&self) -> Option<&Report> {
        self.report.as_ref()
    }

    /// The network: its links, weights and biases, and recall in bulk.
    pub fn model(&self) -> &Model {
        &self.model
    }

    fn trained(Trained { model, report, .. }: Trained) -> Self {
        Self { model, report: Some(report) }
    }
}

impl From<Model> for Memory {
    fn from(model: Model) -> Self {
        Self { model, report: None }
    }
}
