//! A model as a circuit in Verilog, or as a table in C. Both give the pixels of `sync` recall.
//!
//! ```
//! use sparsefield_base::{Size, Workers};
//! use sparsefield_core::{Catalog, Model};
//! use sparsefield_hardware::{Cost, Export, Format};
//! use sparsefield_topology::Topology;
//!
//! // Four neurons, each following the majority of the other three.
//! let topology = Topology::new(Size::new(2, 2)?, 3, vec![1, 2, 3, 0, 2, 3, 0, 1, 3, 0, 1, 2])?;
//! let model = Model::new(&topology, [1; 12], [0; 4], &Catalog::default())?;
//! assert_eq!(Cost::of(&model, Workers::SERIAL)?.gates, 4);
//!
//! let mut verilog = Vec::new();
//! Export::default().with_name("vote").write(&model, Format::Verilog, &mut verilog, Workers::SERIAL)?;
//! assert!(String::from_utf8(verilog)?.contains("module vote ("));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod c;
mod circuit;
mod cost;
mod drawing;
mod export;
mod format;
mod frame;
mod name;
mod neuron;
mod table;
mod tally;
mod testbench;
mod text;
mod verilog;
mod wires;

pub use cost::Cost;
pub use export::Export;
pub use format::Format;
pub use tally::Spread;
pub use wires::{Wires, Wiring};
