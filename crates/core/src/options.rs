//! What a caller can choose about a recall.

use sparsefield_base::{Result, Size, Stack, limits, require, require_within};

use crate::Level;

/// The order in which a sweep updates the neurons.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
pub enum Update {
    /// All at once, from the previous state.
    #[default]
    Sync,
    /// One after another, row by row, each seeing the updates before it.
    Async,
}

/// The range of poses that alignment searches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Alignment {
    /// The largest shift along each axis, in pixels.
    pub max_shift: u32,
    /// The largest rotation either way, in degrees.
    pub max_rotate: f64,
}

impl Default for Alignment {
    fn default() -> Self {
        Self { max_shift: 12, max_rotate: 20.0 }
    }
}

/// How to recall.
#[derive(Clone, Debug)]
pub struct Options<'a> {
    /// The order of updates.
    pub update: Update,
    /// The most sweeps to run.
    pub sweeps: u32,
    /// Dark where a cue's pixel is known and light where it is not: one mask, or one for each cue.
    pub mask: Option<Stack<'a>>,
    /// Search for each cue's shift and rotation, and undo them.
    pub align: Option<Alignment>,
    /// Above zero, a neuron turns dark with probability `1 / (1 + exp(-2 h / temperature))`, and
    /// every sweep is run.
    pub temperature: f64,
    /// Seeds the updates at a temperature.
    pub seed: u64,
    /// The place of the first cue in a longer series that is recalled in parts. Each cue draws on
    /// the random stream of its place.
    pub first_cue: usize,
    /// The instruction level to run on.
    pub level: Level,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            update: Update::default(),
            sweeps: 100,
            mask: None,
            align: None,
            temperature: 0.0,
            seed: 0,
            first_cue: 0,
            level: Level::default(),
        }
    }
}

impl Options<'_> {
    /// Checks the ranges, and that the mask suits this many cues of this size.
    pub fn check(&self, size: Size, cues: usize) -> Result<()> {
        require_within("sweeps", self.sweeps, 0..=limits::SWEEPS)?;
        require_within("temperature", self.temperature, 0.0..=1e12)?;
        if let Some(align) = self.align {
            require_within("max_shift", align.max_shift, 0..=64)?;
            require_within("max_rotate", align.max_rotate, 0.0..=180.0)?;
        }
        let Some(mask) = &self.mask else { return Ok(()) };
        require(mask.size() == size && [1, cues].contains(&mask.len()), "mask", || {
            format!("expected one {} mask or one for each cue, not {} of {}", size, mask.len(), mask.size())
        })?;
        require(mask.iter().all(|known| known.count_dark() > 0), "mask", || "hides every pixel".into())
    }
}
