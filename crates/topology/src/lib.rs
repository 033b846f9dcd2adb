//! The wiring of a sparse Hopfield network: which neurons each neuron listens to.
//!
//! ```
//! use sparsefield_topology::Blueprint;
//!
//! let topology = Blueprint::default().with_links(16).with_near(8).with_reciprocity(0.5).generate()?;
//! assert_eq!(topology.sources_of(0).len(), 16);
//! assert!(topology.statistics().reciprocal_share >= 0.5);
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

#[macro_use]
mod sources;

mod blueprint;
pub mod file;
mod generate;
mod matrix_market;
mod statistics;
mod topology;

pub use blueprint::{Blueprint, Family};
pub use generate::disc;
pub use matrix_market::write_matrix_market;
pub use sources::Sources;
pub use statistics::Statistics;
pub use topology::{Topology, check_links, most_links};
