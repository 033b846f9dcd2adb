//! What every sparsefield crate shares: bitmaps, errors, limits, seeded random streams, worker
//! threads and safe saving.
//!
//! ```
//! use sparsefield_base::{Bitmap, Size};
//!
//! let diagonal = Bitmap::from_fn(Size::new(4, 4)?, |x, y| x == y);
//! assert_eq!(diagonal.bytes(), [0b1000_0100, 0b0010_0001]);
//! assert_eq!(diagonal.distance(&diagonal.negative()), 16);
//! # Ok::<(), sparsefield_base::Error>(())
//! ```

mod bitmap;
mod destination;
mod error;
pub mod limits;
mod memory;
mod pool;
mod pose;
mod random;
mod save;
mod size;
mod stack;
mod text;
mod workers;

pub use bitmap::{Bitmap, unpack};
pub use destination::Destination;
pub use error::{Defect, Error, Result, require, require_within};
pub use memory::room_for;
pub use pose::Pose;
pub use random::{Purpose, Random};
pub use save::{abandon_saves, check_destination, save, save_unsynced};
pub use size::Size;
pub use stack::Stack;
pub use text::{listed, printable};
pub use workers::{Progress, Workers};
