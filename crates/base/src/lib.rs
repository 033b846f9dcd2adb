//! What every sparsefield crate shares: layouts and bitmaps, errors, limits, seeded random
//! streams, worker threads, the frame of a file, and safe saving.
//!
//! ```
//! use sparsefield_base::{Bitmap, Size};
//!
//! let diagonal = Bitmap::from_fn(Size::new(4, 4)?, |x, y| x == y);
//! assert_eq!(diagonal.bytes(), [0b1000_0100, 0b0010_0001]);
//! assert_eq!(diagonal.distance(&diagonal.negative()), 16);
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod array;
mod bitmap;
pub mod container;
mod destination;
mod error;
mod layout;
pub mod limits;
mod memory;
#[cfg(not(target_family = "wasm"))]
mod pool;
mod pose;
mod process;
mod random;
mod samples;
mod save;
mod setters;
mod size;
mod stack;
mod text;
mod workers;

pub use array::{Access, Array};
pub use bitmap::{Bitmap, clear_padding, distance, overlap, unpack};
pub use destination::Destination;
pub use error::{Defect, Error, Result, require, require_within};
pub use layout::{Layout, Tones};
pub use memory::{room_for, zeros};
pub use pose::Pose;
pub use process::process_id;
pub use random::{Purpose, Random};
pub use samples::squared_distance;
pub use save::{abandon_saves, check_destination, save, save_unsynced};
pub use size::Size;
pub use stack::Stack;
pub use text::{listed, printable};
pub use workers::{Progress, Workers};
