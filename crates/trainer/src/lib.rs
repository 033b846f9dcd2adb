//! Stores images in a sparse Hopfield network.
//!
//! One rule drives everything: a neuron's error on an image is how far its field falls short of a
//! threshold, and each link is corrected in proportion to that error. On a given topology the
//! corrections are added to the weights. With learned wiring, the links that would get the largest
//! corrections are the ones that the neuron takes.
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

mod correction;
mod draft;
mod learned;
mod lessons;
mod report;
mod rule;
mod settings;
mod train;
mod trial;
mod wiring;

pub use report::{ImageReport, Report, Twins};
pub use settings::{Rule, Settings};
pub use train::{Trained, train};
