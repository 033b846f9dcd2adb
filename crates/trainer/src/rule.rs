//! The error and threshold that all training shares.
//!
//! A neuron's margin on an image is its field times the value wanted of it. Everything here is in
//! units of ‖w‖, the length of the weight vector, which is how far noise scatters the field.

use crate::tuning::{STRETCH, WIDE_THRESHOLD};

/// The dynamic threshold: just beyond the worst image, so that the corrections go to it.
#[inline(always)]
pub(crate) fn threshold(narrowest_margin: f32) -> f32 {
    (narrowest_margin.max(0.0) + STRETCH).min(WIDE_THRESHOLD)
}

/// The analog error: how far a margin falls short of the threshold.
#[inline(always)]
pub(crate) fn error(threshold: f32, margin: f32) -> f32 {
    (threshold - margin).max(0.0)
}

/// What a margin costs. Corrections in proportion to the error are steps down its slope.
#[inline(always)]
pub(crate) fn loss(threshold: f32, margin: f32) -> f32 {
    let share = error(threshold, margin) / threshold;
    share * share
}
