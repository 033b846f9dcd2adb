//! The three kernels.
//!
//! - [`batch`] is the sliced one. It holds a vector for each neuron, with one cue in each bit.
//! - [`routed`] holds one cue, with one neuron in each bit, and moves the bits along the links
//!   through a [`benes`] network.
//! - [`single`] is the scalar one, which also finishes what the routed one has begun.
//!
//! The first two add up bits with one carry-save [`adder`]. They are generic over the instruction
//! set, and are inlined into the closure that `dispatch!` compiles for each.

mod adder;
pub(crate) mod batch;
mod benes;
mod circuit;
mod compiled;
mod frontier;
mod gates;
mod lanes;
mod prefetch;
pub(crate) mod rearrange;
mod routed;
mod scratch;
mod single;
mod terms;
mod transpose;

pub(crate) use compiled::Compiled;
pub(crate) use single::Single;
