//! Stores images in a sparse Hopfield network.
//!
//! The problem is always the same: these inputs must give these targets, from these allowed sources.
//! The inputs are the clean images and their rehearsed damage. A neuron's error on one is how far
//! its field falls short of a threshold, and each link is corrected in proportion to that error. On
//! a given topology the corrections are added to the weights. With learned wiring, the links that
//! would get the largest corrections are the ones that the neuron takes. Real recalls then show
//! which neurons must choose again.
//!
//! ```
//! use sparsefield_base::{Bitmap, Size, Stack, Workers};
//! use sparsefield_trainer::{Settings, train};
//!
//! let size = Size::new(32, 32)?;
//! let images = [Bitmap::from_fn(size, |x, _| x < 16), Bitmap::from_fn(size, |_, y| y % 8 < 4)];
//! let names = ["half".to_string(), "stripes".to_string()];
//! let trained = train(&names, &Stack::collect(size, images), &Settings::default(), Workers::default())?;
//! assert_eq!(trained.report.links, 7);
//! assert!(trained.report.images.iter().all(|image| image.stored()));
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod adam;
mod correction;
mod draft;
mod edit;
mod fading;
mod fixed;
mod job;
mod layers;
mod learned;
mod lessons;
mod limits;
mod planes;
mod polish;
mod practice;
mod relearn;
mod repair;
mod report;
mod rule;
mod settings;
mod targets;
mod train;
mod trained;
mod trial;
mod tuning;
mod verdict;
mod wiring;

pub use edit::{add, remove};
pub use report::{ImageReport, Report};
pub use settings::{Rule, Settings};
pub use targets::Twins;
pub use train::train;
pub use trained::Trained;
pub use verdict::{Advice, Verdict};
