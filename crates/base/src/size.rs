//! The width and height of a picture.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result, limits, require};

/// A width and height in pixels: neither is zero, and their product is within the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Size {
    width: usize,
    height: usize,
}

impl Size {
    /// The default and tuned size, 128×128.
    pub const DEFAULT: Self = Self { width: 128, height: 128 };

    /// Checks a width and height against [`limits::NEURONS`].
    pub fn new(width: usize, height: usize) -> Result<Self> {
        require((1..=limits::NEURONS).contains(&width.saturating_mul(height)), "size", || {
            format!("must have 1 to {} pixels (2048x2048), not {width}x{height}", limits::NEURONS)
        })?;
        Ok(Self { width, height })
    }

    /// Pixels in a row.
    pub fn width(self) -> usize {
        self.width
    }

    /// Rows.
    pub fn height(self) -> usize {
        self.height
    }

    /// Pixels in all.
    pub fn pixels(self) -> usize {
        self.width * self.height
    }

    /// The column and row of a pixel.
    pub fn position(self, pixel: usize) -> (isize, isize) {
        ((pixel % self.width) as isize, (pixel / self.width) as isize)
    }

    /// The pixel in column `x` and row `y`, if that is inside the frame.
    #[inline]
    pub fn pixel_at(self, x: isize, y: isize) -> Option<usize> {
        let (x, y) = (x as usize, y as usize);
        (x < self.width && y < self.height).then(|| y * self.width + x)
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

/// Reads `WIDTHxHEIGHT`, or one number for a square.
impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
        match (width.trim().parse(), height.trim().parse()) {
            (Ok(width), Ok(height)) => Self::new(width, height),
            _ => Err(Error::parameter("size", "must be WIDTHxHEIGHT, such as 128x128")),
        }
    }
}
