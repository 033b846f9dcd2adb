//! Shifts and rotations of the frame.

use crate::{Bitmap, Layout, Size};

/// A rotation about the centre of the frame, followed by a shift.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
pub struct Pose {
    /// Pixels to the right.
    pub dx: i32,
    /// Pixels down.
    pub dy: i32,
    /// Degrees anticlockwise.
    pub degrees: f64,
}

impl Pose {
    /// Moves an image into this pose. Pixels that enter the frame are light.
    pub fn apply(self, image: &Bitmap) -> Bitmap {
        let from = turn(image.size(), -self.degrees);
        sample(image, |x, y| from(x.saturating_sub(self.dx as isize), y.saturating_sub(self.dy as isize)))
    }

    /// Moves an image out of this pose. Pixels that enter the frame are light.
    pub fn undo(self, image: &Bitmap) -> Bitmap {
        let to = turn(image.size(), self.degrees);
        sample(image, |x, y| {
            let (x, y) = to(x, y);
            (x + self.dx as isize, y + self.dy as isize)
        })
    }

    /// Where each neuron lands in its plane when the frame turns by `degrees`, if that is inside.
    pub fn landings(layout: Layout, degrees: f64) -> impl Iterator<Item = Option<usize>> {
        moved(layout, turn(layout.size(), degrees))
    }
}

fn sample(image: &Bitmap, source: impl Fn(isize, isize) -> (isize, isize) + Copy) -> Bitmap {
    let mut dark = Vec::with_capacity(image.layout().neurons());
    moved(image.layout(), source)
        .for_each(|neuron| dark.push(neuron.is_some_and(|neuron| image.get(neuron))));
    Bitmap::from_bools(image.layout(), &dark)
}

/// For each neuron, the one in its plane at the position `to` which its own is moved.
fn moved(
    layout: Layout,
    to: impl Fn(isize, isize) -> (isize, isize) + Copy,
) -> impl Iterator<Item = Option<usize>> {
    let size = layout.size();
    (0..layout.planes() * size.height()).flat_map(move |row| {
        let (first, y) = (row / size.height() * size.pixels(), (row % size.height()) as isize);
        (0..size.width() as isize)
            .map(move |x| to(x, y))
            .map(move |(x, y)| Some(first + size.pixel_at(x, y)?))
    })
}

/// Turns a position about the centre to the nearest pixel, in fixed point so that every machine
/// agrees.
fn turn(size: Size, degrees: f64) -> impl Fn(isize, isize) -> (isize, isize) + Copy {
    const FRACTION: u32 = 24;
    let fixed = |value: f64| (value * f64::from(1 << FRACTION)).round() as i64;
    let (sin, cos) = libm::sincos(degrees.to_radians());
    let (sin, cos) = (fixed(sin), fixed(cos));
    let (width, height) = (size.width() as i64, size.height() as i64);
    move |x, y| {
        // Doubled, because the centre of an even side lies between two pixels.
        let (x, y) = (2 * x as i64 + 1 - width, 2 * y as i64 + 1 - height);
        let back = |doubled: i64, side: i64| ((doubled + (side << FRACTION)) >> (FRACTION + 1)) as isize;
        (back(x * cos + y * sin, width), back(y * cos - x * sin, height))
    }
}
