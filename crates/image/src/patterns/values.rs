//! What the numbers in a table or an array mean.

use crate::budget::Failure;

/// The most values in one file.
pub(super) const MOST: usize = 1 << 30;

pub(super) fn too_many() -> Failure {
    format!("it has over {MOST} values, the limit for a file of patterns").into()
}

/// Numbers, gathered before their scale is known.
#[derive(Default)]
pub(super) struct Values {
    /// Whether they are shades. Otherwise they have two tones.
    are_shades: bool,
    /// Each number as it is, and for shades, as a share of 255 too while none is above one.
    whole: Vec<u8>,
    shares: Vec<u8>,
    /// The first number that was neither zero nor one.
    other: Option<f64>,
    has_zero: bool,
    has_one: bool,
    has_fraction: bool,
    /// Whether their type says that they need not be whole.
    pub are_floats: bool,
}

impl Values {
    pub fn new(are_shades: bool) -> Self {
        Self { are_shades, ..Self::default() }
    }

    pub fn len(&self) -> usize {
        self.whole.len()
    }

    /// Takes a number, or says why it does not go with those before it.
    #[inline]
    pub fn push(&mut self, value: f64) -> Result<(), String> {
        let fits = if self.are_shades { self.fits_shades(value) } else { self.fits_two_tones(value) };
        self.whole.push(value as u8);
        if fits { Ok(()) } else { Err(self.misfit(value)) }
    }

    #[cold]
    fn misfit(&self, value: f64) -> String {
        match self.are_shades {
            true => format!("{value}, but shades are whole numbers from 0 to 255, or else all from 0 to 1"),
            false => format!(
                "{value}, but two tones are 0 and 1, -1 and 1, or 0 and 255; grey and colour need their tones named"
            ),
        }
    }

    /// True is dark, whatever the tones.
    pub fn push_flag(&mut self, is_dark: bool) -> Result<(), String> {
        self.push(if self.are_shades { 255.0 * f64::from(!is_dark) } else { is_dark.into() })
    }

    #[inline]
    fn fits_two_tones(&mut self, value: f64) -> bool {
        self.has_zero |= value == 0.0;
        self.has_one |= value == 1.0;
        // This is zero for both, where two comparisons would branch on every pixel.
        if value * (value - 1.0) != 0.0 && *self.other.get_or_insert(value) != value {
            return false;
        }
        self.other.is_none_or(|other| (other == -1.0 && !self.has_zero) || (other == 255.0 && !self.has_one))
    }

    #[inline]
    fn fits_shades(&mut self, value: f64) -> bool {
        self.has_fraction |= f64::from(value as u8) != value;
        if value <= 1.0 && self.shares.len() == self.whole.len() {
            self.shares.push((255.0 * value + 0.5) as u8);
        }
        (0.0..=255.0).contains(&value) && (!self.has_fraction || self.shares.len() > self.whole.len())
    }

    /// With 0 for black. Shades that are not whole numbers run from 0 to 1.
    pub fn into_samples(mut self) -> Vec<u8> {
        if self.are_shades && (self.has_fraction || self.are_floats) && self.shares.len() == self.whole.len()
        {
            return self.shares;
        }
        if !self.are_shades && self.other != Some(255.0) {
            self.whole.iter_mut().for_each(|value| *value = if *value == 1 { 0 } else { u8::MAX });
        }
        self.whole
    }
}
