//! The kernels, which all give the same results.
//!
//! - The sliced one holds a vector for each neuron, with one cue in each bit. [`batch`] recalls with
//!   it, and [`fill`] fills in masked cues.
//! - [`routed`] holds one cue, with one neuron in each bit, and moves the bits along the links
//!   through a [`benes`] network.
//! - [`gathered`] lines up the same inputs for up to 32 cues, with one fetch for each link.
//! - [`scalar`] visits one neuron at a time. [`single`] lets it finish what those two have begun.
//!
//! [`fields`] gives the sums themselves, for many states.
//!
//! The first three add up bits with one carry-save [`adder`]. They are generic over the instruction
//! set, and are inlined into the closure that `dispatch!` compiles for each.

mod adder;
pub(crate) mod batch;
mod benes;
mod circuit;
mod compiled;
pub(crate) mod fields;
pub(crate) mod fill;
mod frontier;
mod gates;
pub(crate) mod gathered;
mod lanes;
mod panel;
pub(crate) mod rearrange;
mod routed;
mod router;
mod scalar;
mod scratch;
mod single;
mod slicing;
mod terms;
mod transpose;

pub(crate) use compiled::Compiled;
pub(crate) use single::{FEWEST_TO_GATHER, Single};
