//! How the neurons of a network make up a picture or a vector.

use std::fmt;

use crate::error::{Error, Result, require, require_within};
use crate::limits;
use crate::size::Size;

/// What a pixel can show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Tones {
    /// Dark or light.
    #[default]
    Two,
    /// A grey of this many bits.
    Grey(u8),
    /// Red, green and blue, of this many bits each.
    Colour(u8),
}

impl Tones {
    /// The names that [`Self::named`] takes.
    pub const NAMES: [&str; 3] = ["two", "grey", "colour"];

    /// Tones by name, in either spelling. Grey and colour have eight bits unless `bits` are given.
    pub fn named(name: &str, bits: Option<usize>) -> Result<Self> {
        require_within("bits", bits.unwrap_or(8), 1..=8)?;
        match (name, bits) {
            ("two", None) => Ok(Self::Two),
            ("two", Some(_)) => Err(Error::parameter("bits", "only grey and colour have a choice of bits")),
            ("grey" | "gray", _) => Ok(Self::Grey(bits.unwrap_or(8) as u8)),
            ("colour" | "color", _) => Ok(Self::Colour(bits.unwrap_or(8) as u8)),
            _ => Err(Error::parameter(
                "tones",
                format!("expected one of {}, not {name:?}", Self::NAMES.join(", ")),
            )),
        }
    }

    /// One of [`Self::NAMES`].
    pub fn name(self) -> &'static str {
        match self {
            Self::Two => "two",
            Self::Grey(_) => "grey",
            Self::Colour(_) => "colour",
        }
    }

    /// One, or three for colour.
    pub fn channels(self) -> usize {
        if matches!(self, Self::Colour(_)) { 3 } else { 1 }
    }

    /// Bits for each channel.
    pub fn bits(self) -> usize {
        match self {
            Self::Two => 1,
            Self::Grey(bits) | Self::Colour(bits) => bits.into(),
        }
    }
}

/// What a network's neurons stand for. Recall itself needs only their number.
///
/// A picture is a series of planes, each with a neuron for every pixel, row by row. Two tones take
/// one plane. Grey and colour take one for each bit of each channel: every channel's highest bit,
/// then every channel's next, and so on. A vector is one row whose order means nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    size: Size,
    tones: Tones,
    is_vector: bool,
}

impl Layout {
    /// A picture, if its neurons are within [`limits::NEURONS`].
    pub fn picture(size: Size, tones: Tones) -> Result<Self> {
        require_within("bits", tones.bits(), 1..=8)?;
        let layout = Self { size, tones, is_vector: false };
        require(layout.neurons() <= limits::NEURONS, "size", || {
            format!("{layout} takes {} neurons, and the limit is {}", layout.neurons(), limits::NEURONS)
        })?;
        Ok(layout)
    }

    /// A plain vector of this many values.
    pub fn vector(length: usize) -> Result<Self> {
        require_within("length", length, 1..=limits::NEURONS)?;
        Ok(Self { size: Size::new(length, 1)?, tones: Tones::Two, is_vector: true })
    }

    /// The width and height of each plane.
    pub fn size(self) -> Size {
        self.size
    }

    /// What a pixel can show.
    pub fn tones(self) -> Tones {
        self.tones
    }

    /// Whether the neurons have no places, so that none is nearer to another than the rest.
    pub fn is_vector(self) -> bool {
        self.is_vector
    }

    /// Neurons for each pixel.
    #[inline]
    pub fn planes(self) -> usize {
        self.tones.channels() * self.tones.bits()
    }

    /// The same picture with at most this many bits a channel. Its neurons are the first of these.
    pub fn coarse(self, bits: usize) -> Self {
        let bits = bits.clamp(1, self.tones.bits()) as u8;
        let tones = match self.tones {
            Tones::Two => Tones::Two,
            Tones::Grey(_) => Tones::Grey(bits),
            Tones::Colour(_) => Tones::Colour(bits),
        };
        Self { tones, ..self }
    }

    /// Channels in all the pixels.
    pub fn samples(self) -> usize {
        self.size.pixels() * self.tones.channels()
    }

    /// Neurons in all.
    #[inline]
    pub fn neurons(self) -> usize {
        self.size.pixels() * self.planes()
    }

    /// Bytes in one packed state.
    #[inline]
    pub fn bytes(self) -> usize {
        self.neurons().div_ceil(8)
    }

    /// The column and row of a neuron's pixel.
    #[inline]
    pub fn position(self, neuron: usize) -> (isize, isize) {
        self.size.position(neuron % self.size.pixels())
    }

    /// Blames the parameter `name` unless `given` is this layout.
    pub fn require(self, name: &'static str, given: Self) -> Result<()> {
        require(given == self, name, || format!("must be {self} like the network, not {given}"))
    }
}

/// A two-tone picture.
impl From<Size> for Layout {
    fn from(size: Size) -> Self {
        Self { size, tones: Tones::Two, is_vector: false }
    }
}

impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (size, name) = (self.size, self.tones.name());
        match self.tones.bits() {
            _ if self.is_vector => write!(f, "{} values", size.width()),
            _ if self.tones == Tones::Two => size.fmt(f),
            8 => write!(f, "{size} {name}"),
            bits => write!(f, "{size} {bits}-bit {name}"),
        }
    }
}
