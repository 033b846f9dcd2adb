//! What a caller can choose about a recall.

use sparsefield_base::{Bitmap, Layout, Result, Stack, limits, require, require_within, setters};

use crate::isa::{InstructionSet, Width};

/// The order in which a sweep updates the neurons.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Update {
    /// All at once, from the previous state.
    #[default]
    Sync,
    /// One after another, row by row, each seeing the updates before it.
    Async,
    /// One after another, in a new random order for each sweep.
    Random,
}

/// What a neuron does at zero temperature when its field is zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum Ties {
    /// It turns dark.
    Dark,
    /// It turns light.
    Light,
    /// It keeps its state.
    Keep,
}

/// A way to sweep a sparse network. Each gives the same results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kernel {
    /// One cue, one neuron at a time. It needs no preparing.
    Scalar,
    /// One cue, with its neurons side by side in vectors.
    Routed,
    /// Up to 32 cues, which share each fetch along a link. It is for `sync` updates.
    Gathered,
    /// Many cues, side by side in vectors.
    Sliced(Width),
}

/// The range of poses that alignment searches.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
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

impl Alignment {
    setters! {
        with_max_shift => max_shift: u32;
        with_max_rotate => max_rotate: f64;
    }
}

/// How to recall.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options<'a> {
    /// The order of updates.
    pub update: Update,
    /// The rule for ties. By default they go dark in a sparse network, and light in a dense one.
    pub ties: Option<Ties>,
    /// The most sweeps to run.
    pub sweeps: u32,
    /// Dark where a cue's pixel is known and light where it is not: one mask, or one for each cue.
    pub mask: Option<Stack<'a>>,
    /// Search for each cue's shift and rotation, and undo them.
    pub align: Option<Alignment>,
    /// Above zero, a neuron turns dark with probability `1 / (1 + exp(-2 h / temperature))`, and
    /// every sweep is run. `h` is its field over [`Network::field_scale`](crate::Network::field_scale).
    pub temperature: f64,
    /// Seeds the updates at a temperature, and their random order.
    pub seed: u64,
    /// The place of the first cue in a longer series that is recalled in parts. Each cue draws on
    /// the random stream of its place.
    pub first_cue: usize,
    /// The instruction set to run on.
    pub isa: InstructionSet,
    /// The kernel for a sparse network to run on. By default, [`Model::plan`](crate::Model::plan) chooses.
    pub kernel: Option<Kernel>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            update: Update::default(),
            ties: None,
            sweeps: 100,
            mask: None,
            align: None,
            temperature: 0.0,
            seed: 0,
            first_cue: 0,
            isa: InstructionSet::default(),
            kernel: None,
        }
    }
}

impl<'a> Options<'a> {
    setters! {
        with_update => update: Update;
        with_sweeps => sweeps: u32;
        with_temperature => temperature: f64;
        with_seed => seed: u64;
        with_first_cue => first_cue: usize;
        with_isa => isa: InstructionSet;
        ?with_ties => ties: Ties;
        ?with_mask => mask: Stack<'a>;
        ?with_align => align: Alignment;
        ?with_kernel => kernel: Kernel;
    }

    /// The neurons that are known of the cue at `index`.
    pub(crate) fn known(&self, layout: Layout, index: usize) -> Bitmap {
        self.mask
            .as_ref()
            .map_or_else(|| Bitmap::blank(layout).negative(), |masks| masks.get(index % masks.len()))
    }

    /// Checks the ranges, and that the mask suits this many cues of this layout.
    pub fn check(&self, layout: Layout, cues: usize) -> Result<()> {
        require_within("sweeps", self.sweeps, 0..=limits::SWEEPS)?;
        require_within("temperature", self.temperature, 0.0..=1e12)?;
        require(self.ties.is_none() || self.temperature == 0.0, "ties", || {
            "has no effect at a temperature, where a tie is a fair coin".into()
        })?;
        if let Some(align) = self.align {
            require(!layout.is_vector(), "align", || "a vector cannot be shifted or turned".into())?;
            require_within("max_shift", align.max_shift, 0..=64)?;
            require_within("max_rotate", align.max_rotate, 0.0..=180.0)?;
        }
        let Some(mask) = &self.mask else { return Ok(()) };
        require(mask.layout() == layout && [1, cues].contains(&mask.len()), "mask", || {
            format!(
                "expected one mask of {layout} or one for each cue, not {} of {}",
                mask.len(),
                mask.layout()
            )
        })?;
        require(mask.iter().all(|known| known.dark_pixels().next().is_some()), "mask", || {
            "hides every pixel".into()
        })
    }
}
