//! Many files, read into memory together.

use std::borrow::Borrow;
use std::path::Path;

use sparsefield_base::{Bitmap, Error, Layout, Result, Size, Stack, Workers, require, require_within};

use crate::{Found, Input, Loaded, Mask, find, natural_size};

/// The bytes that a set may hold in memory.
const MOST_BYTES: usize = 1 << 30;

/// Images that are held in memory together, as for training.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ImageSet {
    /// A distinct name for each image.
    pub names: Vec<String>,
    /// The images.
    pub images: Stack<'static>,
    /// A line for each file that was scaled or passed over.
    pub notices: Vec<String>,
}

/// One mask for all the cues, or one for each.
#[derive(Clone, Debug)]
pub enum Masks<'a> {
    /// Image files.
    Files(&'a [Input]),
    /// Bitmaps.
    Bitmaps(Stack<'a>),
}

impl Masks<'_> {
    fn len(&self) -> usize {
        match self {
            Self::Files(files) => files.len(),
            Self::Bitmaps(bitmaps) => bitmaps.len(),
        }
    }

    fn get(&self, index: usize, size: Size, workers: Workers) -> Result<Mask> {
        match self {
            Self::Files(files) => Mask::read(&files[index], size, workers),
            Self::Bitmaps(bitmaps) => Ok(Mask::from(&bitmaps.get(index))),
        }
    }

    /// For each mask, the pixels of a network that cover something known.
    pub fn known(&self, size: Size, workers: Workers) -> Result<Stack<'static>> {
        Stack::generate(size, self.len(), "reading", workers, |index| {
            self.get(index, size, workers)?.known(size, workers)
        })
    }
}

impl ImageSet {
    /// Takes images of one layout, each after its name.
    pub fn new(named: impl IntoIterator<Item = (impl Into<String>, impl Borrow<Bitmap>)>) -> Result<Self> {
        let (names, images): (_, Vec<_>) =
            named.into_iter().map(|(name, image)| (name.into(), image)).unzip();
        let layout = images
            .first()
            .ok_or_else(|| Error::parameter("images", "at least one is needed"))?
            .borrow()
            .layout();
        images.iter().try_for_each(|image| layout.require("images", image.borrow().layout()))?;
        Ok(Self { names, images: Stack::collect(layout, images), notices: Vec::new() })
    }

    /// Reads image files, or folders of them. They keep their own size if they agree and fit within
    /// 128×128, and are otherwise scaled to that.
    pub fn open(paths: impl IntoIterator<Item: AsRef<Path>>) -> Result<Self> {
        Self::open_at(paths, None)
    }

    /// Like [`Self::open`], and scales them to `size`.
    pub fn open_at(
        paths: impl IntoIterator<Item: AsRef<Path>>,
        size: impl Into<Option<Size>>,
    ) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Self::read(&find(&paths)?, size.into(), Workers::default())
    }

    /// Reads the files at `size`, or else at their [`natural_size`].
    pub fn read(found: &Found, size: Option<Size>, workers: Workers) -> Result<Self> {
        let size = size.map_or_else(|| natural_size(&found.files, workers), Ok)?;
        Ok(Self::read_by(found, size, workers, |index| found.files[index].read(size, None, workers))?.0)
    }

    /// Reads cues under their masks. Also gives the pixels that are known of each.
    pub fn read_masked(
        found: &Found,
        size: Size,
        masks: &Masks,
        workers: Workers,
    ) -> Result<(Self, Stack<'static>)> {
        require([1, found.files.len()].contains(&masks.len()), "mask", || {
            format!("expected one, or one for each of the {} cues, not {}", found.files.len(), masks.len())
        })?;
        let shared = (masks.len() == 1).then(|| masks.get(0, size, workers)).transpose()?;
        Self::read_by(found, size, workers, |index| match &shared {
            Some(mask) => found.files[index].read(size, Some(mask), workers),
            None => found.files[index].read(size, Some(&masks.get(index, size, workers)?), workers),
        })
    }

    fn read_by(
        found: &Found,
        size: Size,
        workers: Workers,
        read: impl Fn(usize) -> Result<Loaded> + Sync,
    ) -> Result<(Self, Stack<'static>)> {
        require_within("images", found.files.len(), 1..=MOST_BYTES / Layout::from(size).bytes())?;
        let loaded = workers.map("reading", 0..found.files.len(), read)?;
        let scaled = loaded.iter().zip(found.paths()).filter_map(|(image, path)| image.notice(path));
        let set = Self {
            names: found.stems().iter().map(|stem| stem.to_string_lossy().into()).collect(),
            images: Stack::collect(size, loaded.iter().map(|image| &image.bitmap)),
            notices: found.notices().chain(scaled).collect(),
        };
        Ok((set, Stack::collect(size, loaded.iter().filter_map(|image| image.known.as_ref()))))
    }
}
