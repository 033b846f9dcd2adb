//! Image files and damage.

use std::path::PathBuf;

use pyo3::prelude::*;
use sparsefield_base::Pose;
use sparsefield_image::{Damage, ImageSet, Masks, find, write};

use crate::bridge::{self, Array, Packed, Shape, choice, packed, run, size, stack};

/// The images, their shape, their names, and notices for the user.
type Read<'py> = (Array<'py, u8>, Shape, Vec<String>, Vec<String>);

#[pyfunction]
pub fn read_images(
    py: Python,
    paths: Vec<PathBuf>,
    shape: Option<Shape>,
    threads: Option<usize>,
) -> PyResult<Read> {
    let size = shape.map(size).transpose()?;
    let ImageSet { names, images, notices, .. } =
        run(py, threads, |workers| ImageSet::read(&find(&paths)?, size, workers))?;
    let shape = bridge::shape(images.size());
    Ok((packed(py, images), shape, names, notices))
}

/// Masks as packed bitmaps, or as files.
#[derive(FromPyObject)]
pub enum GivenMasks<'py> {
    Packed(Packed<'py>),
    Paths(Vec<PathBuf>),
}

/// Cues from files, read under their masks, and the pixels that are known of each.
#[pyfunction]
pub fn read_masked<'py>(
    py: Python<'py>,
    paths: Vec<PathBuf>,
    shape: Shape,
    masks: GivenMasks,
    threads: Option<usize>,
) -> PyResult<(Read<'py>, Array<'py, u8>)> {
    let (size, found) = (size(shape)?, run(py, threads, |_| find(&paths))?);
    let mask_files;
    let masks = match &masks {
        GivenMasks::Packed(bits) => Masks::Bitmaps(stack(size, bits)?),
        GivenMasks::Paths(paths) => {
            mask_files = run(py, threads, |_| find(paths))?.files;
            Masks::Files(&mask_files)
        }
    };
    let (set, known) = run(py, threads, |workers| ImageSet::read_masked(&found, size, &masks, workers))?;
    Ok(((packed(py, set.images), shape, set.names, set.notices), packed(py, known)))
}

/// Masks from files, for cues that are arrays.
#[pyfunction]
pub fn read_masks(
    py: Python,
    paths: Vec<PathBuf>,
    shape: Shape,
    threads: Option<usize>,
) -> PyResult<Array<u8>> {
    let size = size(shape)?;
    Ok(packed(py, run(py, threads, |workers| Masks::Files(&find(&paths)?.files).known(size, workers))?))
}

#[pyfunction]
pub fn write_image(py: Python, path: PathBuf, image: Packed, shape: Shape) -> PyResult<()> {
    let image = stack(size(shape)?, &image)?.get(0);
    run(py, None, |_| write(&path, &image))
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct PyDamage {
    flip: f64,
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
    shape: Shape,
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
        .with_flip(given.flip);
    let images = stack(size(shape)?, &images)?;
    Ok(packed(py, run(py, given.threads, |workers| damage.apply_all(&images, given.seed, workers))?))
}
