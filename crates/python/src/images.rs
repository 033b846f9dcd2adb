//! Image files and damage.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use sparsefield_base::{Bitmap, Pose, Result, Stack, Tones};
use sparsefield_image::{Damage, Found, Framing, ImageSet, Input, Masks, find, write_all};

use crate::bridge::{
    Array, Packed, PyLayout, choice, describe_layout, layout, packed, raise, run, size, stack,
};

/// The images, their layout, their names, and notices for the user.
type Read<'py> = (Array<'py, u8>, PyLayout, Vec<String>, Vec<String>);

/// Image files: by their paths, or in memory after a name.
#[derive(FromPyObject)]
pub enum Files {
    Held(Vec<(String, PyBackedBytes)>),
    Paths(Vec<PathBuf>),
}

impl Files {
    fn find(&self) -> Result<Found> {
        match self {
            Self::Paths(paths) => find(paths),
            Self::Held(files) => {
                let files = files.iter().map(|(name, bytes)| Input::from_bytes(name, &**bytes)).collect();
                Ok(Found { files, passed_over: Vec::new() })
            }
        }
    }
}

fn describe(py: Python, ImageSet { names, images, notices, .. }: ImageSet) -> Read {
    let layout = describe_layout(images.layout());
    (packed(py, images), layout, names, notices)
}

#[pyfunction]
pub fn read_images(
    py: Python,
    files: Files,
    shape: Option<Vec<usize>>,
    tones: Option<String>,
    bits: Option<usize>,
    threads: Option<usize>,
) -> PyResult<Read> {
    let framing = match shape {
        Some(shape) if shape.len() == 1 => layout(&(shape, tones.unwrap_or("two".into()), bits))?.into(),
        _ => Framing::from(shape.as_deref().map(size).transpose()?)
            .with_tones(tones.map(|name| Tones::named(&name, bits)).transpose().map_err(raise)?),
    };
    Ok(describe(py, run(py, threads, |workers| ImageSet::read(&files.find()?, framing, workers))?))
}

/// Masks as packed bitmaps, or as files.
#[derive(FromPyObject)]
pub enum GivenMasks<'py> {
    Packed(Packed<'py>),
    Files(Files),
}

impl GivenMasks<'_> {
    fn with<T>(&self, py: Python, shape: &PyLayout, work: impl FnOnce(&Masks) -> PyResult<T>) -> PyResult<T> {
        let layout = layout(shape)?;
        match self {
            Self::Packed(bits) => work(&Masks::Bitmaps(stack(layout.size().into(), bits)?)),
            Self::Files(files) => {
                let framing = Framing::from(layout).with_tones(Tones::Two);
                work(&Masks::Files(&run(py, None, |workers| files.find()?.split(framing, workers))?.files))
            }
        }
    }
}

/// Cues from files, read under their masks, and the neurons that are known of each.
#[pyfunction]
pub fn read_masked<'py>(
    py: Python<'py>,
    files: Files,
    shape: PyLayout,
    masks: GivenMasks,
    threads: Option<usize>,
) -> PyResult<(Read<'py>, Array<'py, u8>)> {
    let layout = layout(&shape)?;
    let (set, known) = masks.with(py, &shape, |masks| {
        run(py, threads, |workers| ImageSet::read_masked(&files.find()?, layout, masks, workers))
    })?;
    Ok((describe(py, set), packed(py, known)))
}

/// The neurons that masks leave known, for cues that are packed already.
#[pyfunction]
pub fn read_masks<'py>(
    py: Python<'py>,
    masks: GivenMasks,
    shape: PyLayout,
    threads: Option<usize>,
) -> PyResult<Array<'py, u8>> {
    let layout = layout(&shape)?;
    Ok(packed(py, masks.with(py, &shape, |masks| run(py, threads, |workers| masks.known(layout, workers)))?))
}

/// Packs the samples of whole images.
#[pyfunction]
pub fn encode<'py>(
    py: Python<'py>,
    samples: Packed,
    shape: PyLayout,
    threads: Option<usize>,
) -> PyResult<Array<'py, u8>> {
    let (layout, samples) = (layout(&shape)?, samples.as_slice()?);
    let image = |index: usize| {
        Ok(Bitmap::from_samples(layout, &samples[index * layout.samples()..][..layout.samples()]))
    };
    Ok(packed(
        py,
        run(py, threads, |workers| {
            Stack::generate(layout, samples.len() / layout.samples(), "", workers, image)
        })?,
    ))
}

/// Writes the images' samples to `samples`, which NumPy has allocated.
#[pyfunction]
pub fn decode(
    py: Python,
    images: Packed,
    shape: PyLayout,
    mut samples: numpy::PyReadwriteArray1<u8>,
    threads: Option<usize>,
) -> PyResult<()> {
    let (images, samples) = (stack(layout(&shape)?, &images)?, samples.as_slice_mut()?);
    let fill = |(index, samples): (usize, &mut [u8])| {
        samples.copy_from_slice(&images.get(index).samples());
        Ok(())
    };
    run(py, threads, |workers| {
        workers.map("", samples.chunks_mut(images.layout().samples()).enumerate(), fill)
    })
    .map(drop)
}

#[pyfunction]
pub fn write_images(py: Python, path: PathBuf, images: Packed, shape: PyLayout) -> PyResult<()> {
    let images = stack(layout(&shape)?, &images)?;
    run(py, None, |_| write_all(&path, &images))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PyDamage {
    flip: f64,
    noise: f64,
    salt_pepper: f64,
    drop: f64,
    cluster: f64,
    lose_ink: f64,
    add_ink: f64,
    paint_white: f64,
    paint_black: f64,
    side: Option<String>,
    shift: (i32, i32),
    rotate: f64,
    seed: u64,
    threads: Option<usize>,
}

#[pyfunction]
pub fn degrade<'py>(
    py: Python<'py>,
    images: Packed,
    shape: PyLayout,
    given: PyDamage,
) -> PyResult<Array<'py, u8>> {
    let damage = Damage::default()
        .with_pose(Pose { dx: given.shift.0, dy: given.shift.1, degrees: given.rotate })
        .with_paint_white(given.paint_white)
        .with_paint_black(given.paint_black)
        .with_side(given.side.map(|side| choice("side", &side)).transpose()?)
        .with_cluster(given.cluster)
        .with_lose_ink(given.lose_ink)
        .with_add_ink(given.add_ink)
        .with_noise(given.noise)
        .with_salt_pepper(given.salt_pepper)
        .with_drop(given.drop)
        .with_flip(given.flip);
    let images = stack(layout(&shape)?, &images)?;
    Ok(packed(py, run(py, given.threads, |workers| damage.apply_all(&images, given.seed, workers))?))
}

/// Writes one or more images as a PNG, each under its caption.
#[pyfunction]
pub fn write_sheet(
    py: Python,
    path: PathBuf,
    images: Packed,
    shape: PyLayout,
    captions: Vec<String>,
    columns: usize,
) -> PyResult<()> {
    let images = stack(layout(&shape)?, &images)?;
    let panels = Vec::from_iter(
        captions
            .into_iter()
            .zip(images.iter())
            .map(|(caption, image)| sparsefield_image::Panel::new(caption, image)),
    );
    run(py, None, |_| sparsefield_image::write_sheet(&path, &panels, columns))
}
