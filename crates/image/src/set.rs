//! Many files, read into memory together.

use std::borrow::Borrow;
use std::path::Path;

use sparsefield_base::{Bitmap, Error, Layout, Result, Stack, Workers, require, require_within};

use crate::{Found, Framing, Input, Loaded, Mask, find};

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
    /// A line for each file that was scaled or passed over, and one for those that lost their tones.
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

    fn get(&self, index: usize, layout: Layout, workers: Workers) -> Result<Mask> {
        match self {
            Self::Files(files) => Mask::read(&files[index], layout, workers),
            Self::Bitmaps(bitmaps) => Ok(Mask::from(&bitmaps.get(index))),
        }
    }

    /// For each mask, the neurons of a network whose pixels cover something known.
    pub fn known(&self, layout: Layout, workers: Workers) -> Result<Stack<'static>> {
        Stack::generate(layout, self.len(), "reading", workers, |index| {
            self.get(index, layout, workers)?.known(layout, workers)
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
        Self::open_at(paths, Framing::default())
    }

    /// Like [`Self::open`], for a size, a layout or another [`Framing`].
    pub fn open_at(paths: impl IntoIterator<Item: AsRef<Path>>, framing: impl Into<Framing>) -> Result<Self> {
        let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().into()).collect();
        Self::read(&find(&paths)?, framing, Workers::default())
    }

    /// Reads every image and pattern of the files.
    pub fn read(found: &Found, framing: impl Into<Framing>, workers: Workers) -> Result<Self> {
        let framing = framing.into();
        let found = found.split(framing, workers)?;
        let layout = framing.settle(&found.files, workers)?;
        let loaded = load(&found, layout, workers, |index| found.files[index].read(layout, None, workers))?;
        let mut set = Self::of(&found, layout, &loaded);
        set.notices.extend(tones_notice(found.paths().zip(&loaded)).filter(|_| framing.tones.is_none()));
        Ok(set)
    }

    /// Reads cues under their masks. Also gives the neurons that are known of each.
    pub fn read_masked(
        found: &Found,
        layout: Layout,
        masks: &Masks,
        workers: Workers,
    ) -> Result<(Self, Stack<'static>)> {
        let found = found.split(layout, workers)?;
        require([1, found.files.len()].contains(&masks.len()), "mask", || {
            format!("expected one, or one for each of the {} cues, not {}", found.files.len(), masks.len())
        })?;
        let shared = (masks.len() == 1).then(|| masks.get(0, layout, workers)).transpose()?;
        let loaded = load(&found, layout, workers, |index| match &shared {
            Some(mask) => found.files[index].read(layout, Some(mask), workers),
            None => found.files[index].read(layout, Some(&masks.get(index, layout, workers)?), workers),
        })?;
        Ok((
            Self::of(&found, layout, &loaded),
            Stack::collect(layout, loaded.iter().filter_map(|image| image.known.as_ref())),
        ))
    }

    fn of(found: &Found, layout: Layout, loaded: &[Loaded]) -> Self {
        let scaled = loaded.iter().zip(found.paths()).filter_map(|(image, path)| image.notice(path));
        let mut notices: Vec<_> = found.notices().chain(scaled).collect();
        notices.dedup();
        Self {
            names: found.stems().iter().map(|stem| stem.to_string_lossy().into()).collect(),
            images: Stack::collect(layout, loaded.iter().map(|image| &image.bitmap)),
            notices,
        }
    }
}

fn load(
    found: &Found,
    layout: Layout,
    workers: Workers,
    read: impl Fn(usize) -> Result<Loaded> + Sync,
) -> Result<Vec<Loaded>> {
    require_within("images", found.files.len(), 1..=MOST_BYTES / layout.bytes())?;
    workers.map("reading", 0..found.files.len(), read)
}

/// One line for all the files that were cut to two tones.
pub fn tones_notice<'a>(files: impl Iterator<Item = (&'a Path, &'a Loaded)>) -> Option<String> {
    let cut: Vec<_> = files.filter_map(|(path, image)| Some((path, image.cut_from?))).collect();
    let (path, tones) = cut.iter().rev().max_by_key(|(_, tones)| tones.channels())?;
    let (name, more) =
        (tones.name(), if cut.len() > 1 { format!(" and {} more", cut.len() - 1) } else { String::new() });
    Some(format!(
        "{}{more}: cut to black and white; to keep the {name}, set the tones to {name}",
        path.display()
    ))
}
