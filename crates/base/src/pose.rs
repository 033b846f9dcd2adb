//! Shifts and rotations of the frame.

use crate::{Bitmap, Size};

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
        let (size, from) = (image.size(), turn(image.size(), -self.degrees));
        sample(image, size, |x, y| from(x - self.dx as isize, y - self.dy as isize))
    }

    /// Moves an image out of this pose. Pixels that enter the frame are light.
    pub fn undo(self, image: &Bitmap) -> Bitmap {
        let (size, to) = (image.size(), turn(image.size(), self.degrees));
        sample(image, size, |x, y| {
            let (x, y) = to(x, y);
            (x + self.dx as isize, y + self.dy as isize)
        })
    }

    /// Where each pixel lands when the frame turns by `degrees`, if that is inside the frame.
    pub fn landings(size: Size, degrees: f64) -> impl Iterator<Item = Option<usize>> {
        let to = turn(size, degrees);
        let positions = (0..size.height()).flat_map(move |y| (0..size.width()).map(move |x| (x, y)));
        positions.map(move |(x, y)| {
            let (x, y) = to(x as isize, y as isize);
            size.pixel_at(x, y)
        })
    }
}

fn sample(image: &Bitmap, size: Size, source: impl Fn(isize, isize) -> (isize, isize)) -> Bitmap {
    Bitmap::from_fn(size, |x, y| {
        let (x, y) = source(x as isize, y as isize);
        size.pixel_at(x, y).is_some_and(|pixel| image.get(pixel))
    })
}

/// Turns a position about the centre to the nearest pixel, in fixed point so that every machine
/// agrees.
fn turn(size: Size, degrees: f64) -> impl Fn(isize, isize) -> (isize, isize) {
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
