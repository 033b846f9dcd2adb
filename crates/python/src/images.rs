//! Image files and damage.

use std::path::PathBuf;

use pyo3::prelude::*;
use sparsefield_base::Pose;
use sparsefield_image::{Damage, ImageSet, find, write};

use crate::bridge::{self, Array, Packed, Shape, packed, run, size, stack};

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
    let ImageSet { names, images, notices } =
        run(py, threads, |workers| ImageSet::read(&find(&paths)?, size, workers))?;
    let shape = bridge::shape(images.size());
    Ok((packed(py, images), shape, names, notices))
}

#[pyfunction]
pub fn write_image(py: Python, path: PathBuf, image: Packed, shape: Shape) -> PyResult<()> {
    let image = stack(size(shape)?, &image)?.get(0);
    run(py, None, |_| write(&path, &image))
}

#[pyfunction]
pub fn degrade<'py>(
    py: Python<'py>,
    images: Packed,
    shape: Shape,
    damage: (f64, f64, i32, i32, f64),
    seed: u64,
    threads: Option<usize>,
) -> PyResult<Array<'py, u8>> {
    let ((flip, cluster, dx, dy, degrees), images) = (damage, stack(size(shape)?, &images)?);
    let damage = Damage { flip, cluster, pose: Pose { dx, dy, degrees } };
    Ok(packed(py, run(py, threads, |workers| damage.apply_all(&images, seed, workers))?))
}
