//! Recall in sparse Hopfield networks, and in the dense ones that they are compared with.
//!
//! A [`Model`] is wiring, weights and biases. It and [`Dense`] are both
//! a [`Network`], which recalls a stack of cues. Results are the same on every instruction set,
//! thread count and batch size: those of the plain code in [`mod@reference`].
//!
//! ```
//! use sparsefield_base::{Bitmap, Size, Stack, Workers};
//! use sparsefield_core::{Catalog, Match, Model, Network, Options, Status};
//! use sparsefield_topology::Topology;
//!
//! // Four neurons, each following the majority of the other three.
//! let size = Size::new(2, 2)?;
//! let topology = Topology::new(size, 3, vec![1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2])?;
//! let black = Bitmap::blank(size).negative();
//! let catalog = Catalog::new(&["black".into()], &Stack::from(&black))?;
//! let model = Model::new(&topology, &[1; 12], &[0; 4], &catalog)?;
//!
//! let cue = Bitmap::from_pixels(size, [true, true, false, true]);
//! let recalled = model.recall(&Stack::from(&cue), &Options::default(), Workers::default())?;
//! assert_eq!(recalled.outcomes[0].status, Status::Settled);
//! assert_eq!(recalled.outcomes[0].matched, Match::Image(0));
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod align;
mod catalog;
mod closeness;
mod dense;
mod dynamics;
mod engine;
mod file;
mod gain;
mod heat;
mod isa;
mod kernel;
mod likeness;
mod lookup;
mod mask;
mod matrix;
mod model;
mod network;
mod options;
mod order;
mod outcome;
mod plan;
pub mod reference;
mod sparse;
mod threshold;
mod trace;

pub use catalog::{Catalog, Match, Nearest};
pub use closeness::{Change, Closeness};
pub use dense::{Dense, DenseRule};
pub use file::Saved;
pub use isa::{InstructionSet, Width, apart, simd};
pub use kernel::rearrange::columns;
pub use lookup::Lookup;
pub use model::Model;
pub use network::{Network, Origin};
pub use options::{Alignment, Kernel, Options, Ties, Update};
pub use outcome::{Outcome, Recalled, Status};
pub use threshold::{Threshold, signed_digits};
pub use trace::{Step, Trace};
