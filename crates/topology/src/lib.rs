//! The wiring of a sparse Hopfield network: which neurons each neuron listens to.
//!
//! ```
//! use sparsefield_topology::Blueprint;
//!
//! let topology = Blueprint { links: 16, near: Some(8), reciprocity: 0.5, ..Blueprint::default() }.generate()?;
//! assert_eq!(topology.sources_of(0).len(), 16);
//! assert!(topology.statistics().reciprocal_share >= 0.5);
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod blueprint;
pub mod container;
mod generate;
mod matrix_market;
mod statistics;
mod topology;

pub use blueprint::{Blueprint, Family};
pub use generate::disc;
pub use matrix_market::write_matrix_market;
pub use statistics::Statistics;
pub use topology::{Topology, check_links, most_links};
