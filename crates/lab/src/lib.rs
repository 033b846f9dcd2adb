//! Measuring a memory: how well it recalls, how much it holds, and how fast it is.
//!
//! ```
//! use sparsefield_base::{Size, Workers};
//! use sparsefield_core::{Catalog, Dense};
//! use sparsefield_lab::{Experiment, Harm, Table, random_patterns};
//!
//! let images = random_patterns(Size::new(32, 32)?, 5, 0, Workers::SERIAL)?;
//! let network = Dense::new(&Catalog::numbered_names(5), &images)?;
//! let experiment = Experiment::default().with_levels(vec![(Harm::Flip, 0.2)]);
//! let rows = experiment.run("dense", &network, &images, Workers::default())?;
//! assert_eq!(rows[0].exact_share, 1.0);
//! println!("{}", rows.to_text());
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod capacity;
mod census;
mod charts;
mod evaluate;
mod interval;
mod plot;
mod rule;
mod table;
mod text;
mod throughput;

pub use capacity::{Capacity, Method, Source, Survey, biased_patterns, random_patterns};
pub use census::{Attractor, Basin, Census};
pub use charts::epoch_plot;
pub use evaluate::{Evaluation, Experiment, Harm, unstored};
pub use plot::check_plot_name;
pub use table::Table;
pub use text::{align_columns, percent};
pub use throughput::{Throughput, attractors, measure_throughput};
