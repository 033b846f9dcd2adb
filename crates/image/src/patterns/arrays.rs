//! NumPy's `.npy` and `.npz` files.

use std::fmt::Display;
use std::io::{self, BufReader, Read, Seek};

use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar};
use sparsefield_base::{Tones, Workers, listed};
use zip::ZipArchive;

use super::values::{MOST, Values, too_many};
use super::{Form, Patterns};
use crate::budget::Failure;
use crate::framing::Framing;

/// An array in row-major order.
struct Array {
    shape: Vec<usize>,
    samples: Vec<u8>,
}

pub(super) fn is_npy(start: &[u8]) -> bool {
    start.starts_with(b"\x93NUMPY")
}

pub(super) fn is_npz(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04")
}

pub(super) fn npy(mut file: impl Read, framing: Framing, workers: Workers) -> Result<Patterns, Failure> {
    Array::read(&mut file, framing, workers)?.into_patterns(framing)
}

/// One array is read as if it stood alone. Several must have one shape, and each is a pattern.
pub(super) fn npz(file: impl Read + Seek, framing: Framing, workers: Workers) -> Result<Patterns, Failure> {
    let (mut archive, mut names, mut shapes) = (ZipArchive::new(file)?, Vec::new(), Vec::new());
    for index in 0..archive.len() {
        let entry = archive.by_index(index)?;
        let name = entry.name()?.strip_suffix(".npy").map(String::from);
        names.push(name.ok_or("this archive is not an .npz file; unpack it, or save a spreadsheet as CSV")?);
        shapes.push(NpyHeader::from_reader(entry)?.shape().to_vec());
    }
    if shapes.iter().any(|shape| *shape != shapes[0]) {
        return Err(format!(
            "its arrays {} differ in shape; save the one that is meant alone",
            listed(&names)
        )
        .into());
    }
    if shapes.len().saturating_mul(shapes.first().map_or(0, |shape| count(shape))) > MOST {
        return Err(too_many());
    }
    let mut all = Array { shape: vec![0], samples: Vec::new() };
    for index in 0..names.len() {
        let mut entry = archive.by_index(index)?;
        let Array { shape, mut samples } = Array::read(&mut entry, framing, workers)?;
        // An entry's checksum is checked when its end is read.
        io::copy(&mut entry.take(1), &mut io::sink()).map_err(damaged)?;
        all.samples.append(&mut samples);
        all.shape = (names.len() > 1).then_some(names.len()).into_iter().chain(shape).collect();
    }
    let patterns = all.into_patterns(framing)?;
    Ok(Patterns { names: if names.len() > 1 { names } else { Vec::new() }, ..patterns })
}

fn count(shape: &[u64]) -> usize {
    shape.iter().fold(1, |count: usize, &side| count.saturating_mul(side.try_into().unwrap_or(usize::MAX)))
}

impl Array {
    fn read(content: &mut dyn Read, framing: Framing, workers: Workers) -> Result<Self, Failure> {
        let mut content = BufReader::new(content);
        let header = NpyHeader::from_reader(&mut content)?;
        if count(header.shape()) > MOST {
            return Err(too_many());
        }
        let (shape, order): (Vec<_>, _) =
            (header.shape().iter().map(|&side| side as usize).collect(), header.order());
        let samples = samples(header, content, framing, workers)?;
        Ok(Self { samples: if order == Order::C { samples } else { row_major(&samples, &shape) }, shape })
    }

    fn into_patterns(self, framing: Framing) -> Result<Patterns, Failure> {
        let Self { shape, samples } = self;
        let pictures = |width, height, channels, samples| Patterns {
            channels,
            ..Patterns::new(width, height, Form::Picture, samples)
        };
        let fits =
            |width, height| framing.size.is_some_and(|size| (size.width(), size.height()) == (width, height));
        Ok(match shape[..] {
            [length] => Patterns::new(length, 1, Form::Flat, samples),
            [_, length] => Patterns::of_rows(length, samples, framing.size),
            [_, height, width] if fits(width, height) => pictures(width, height, 1, samples),
            [height, width, 3] if fits(width, height) || matches!(framing.tones, Some(Tones::Colour(_))) => {
                pictures(width, height, 3, samples)
            }
            [_, _, 3 | 4] if framing.has_shades() => {
                return Err(format!(
                    "its shape {shape:?} could be one picture or a stack; give the size, or add an axis"
                )
                .into());
            }
            [_, height, width] => pictures(width, height, 1, samples),
            [_, height, width, channels @ (1 | 3)] => pictures(width, height, channels, samples),
            _ => {
                return Err(format!(
                    "its shape is {shape:?}, and not that of rows, pictures or RGB pictures"
                )
                .into());
            }
        })
    }
}

/// The values that follow a header, as samples.
fn samples(
    header: NpyHeader,
    content: impl Read,
    framing: Framing,
    workers: Workers,
) -> Result<Vec<u8>, Failure> {
    let dtype = header.dtype();
    let kind =
        if let DType::Plain(kind) = &dtype { Some((kind.type_char(), kind.size_field())) } else { None };
    // NumPy's images are mostly bytes, which are far quicker to take all at once.
    match kind {
        Some((TypeChar::Bool, 1)) => return from_flags(bytes(&header, content)?),
        Some((TypeChar::Uint, 1)) if framing.has_shades() => return bytes(&header, content),
        _ => {}
    }
    let (file, mut values) = (NpyFile::with_header(header, content), Values::new(framing.has_shades()));
    values.are_floats = matches!(kind, Some((TypeChar::Float, _)));
    match kind {
        Some((TypeChar::Uint, 1)) => each(file, workers, |value: u8| values.push(value.into())),
        Some((TypeChar::Uint, 2)) => each(file, workers, |value: u16| values.push(value.into())),
        Some((TypeChar::Uint, 4)) => each(file, workers, |value: u32| values.push(value.into())),
        Some((TypeChar::Uint, 8)) => each(file, workers, |value: u64| values.push(value as f64)),
        Some((TypeChar::Int, 1)) => each(file, workers, |value: i8| values.push(value.into())),
        Some((TypeChar::Int, 2)) => each(file, workers, |value: i16| values.push(value.into())),
        Some((TypeChar::Int, 4)) => each(file, workers, |value: i32| values.push(value.into())),
        Some((TypeChar::Int, 8)) => each(file, workers, |value: i64| values.push(value as f64)),
        Some((TypeChar::Float, 4)) => each(file, workers, |value: f32| values.push(value.into())),
        Some((TypeChar::Float, 8)) => each(file, workers, |value: f64| values.push(value)),
        _ => {
            Err(format!("its type is {}; save it as bool, integers, float32 or float64", dtype.descr())
                .into())
        }
    }?;
    Ok(values.into_samples())
}

fn bytes(header: &NpyHeader, content: impl Read) -> Result<Vec<u8>, Failure> {
    let (mut bytes, length) = (Vec::new(), count(header.shape()));
    content.take(length as u64).read_to_end(&mut bytes).map_err(damaged)?;
    if bytes.len() < length { Err(damaged("its values end early").into()) } else { Ok(bytes) }
}

/// True is dark, whatever the tones.
fn from_flags(flags: Vec<u8>) -> Result<Vec<u8>, Failure> {
    if flags.iter().fold(0, |all, flag| all | flag) > 1 {
        return Err(damaged("a bool is neither true nor false").into());
    }
    Ok(flags.into_iter().map(|flag| flag.wrapping_sub(1)).collect())
}

fn damaged(error: impl Display) -> String {
    format!("it is damaged or cut short: {error}")
}

fn each<T: Deserialize>(
    file: NpyFile<impl Read>,
    workers: Workers,
    mut take: impl FnMut(T) -> Result<(), String>,
) -> Result<(), Failure> {
    for (index, value) in file.data::<T>()?.enumerate() {
        if index % (1 << 20) == 0 {
            workers.heartbeat()?;
        }
        take(value.map_err(damaged)?).map_err(|problem| format!("it has {problem}"))?;
    }
    Ok(())
}

/// Reorders an array whose first index runs fastest.
fn row_major(samples: &[u8], shape: &[usize]) -> Vec<u8> {
    let place = |mut index: usize| {
        shape.iter().rev().fold(0, |place, &side| {
            let own = index % side;
            index /= side;
            place * side + own
        })
    };
    (0..samples.len()).map(|index| samples[place(index)]).collect()
}
