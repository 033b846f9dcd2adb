//! Between files and bitmaps: reading real pictures, writing results, and damaging cues.
//!
//! Training images, cues and masks all come in through [`read`].
//!
//! ```
//! use sparsefield_base::{Bitmap, Size};
//! use sparsefield_image::{Damage, read, write};
//!
//! let folder = tempfile::tempdir()?;
//! let path = folder.path().join("cue.png");
//! let stripes = Bitmap::from_fn(Size::DEFAULT, |x, _| x % 16 < 8);
//! let cue = Damage::default().with_flip(0.2).apply(&stripes, 1, 0)?;
//! write(&path, &cue)?;
//! assert_eq!(read(&path, Size::DEFAULT)?.bitmap, cue);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod animation;
mod budget;
mod damage;
mod decode;
mod fax;
mod find;
mod framing;
mod greys;
mod input;
mod noise;
pub mod pattern;
mod patterns;
mod picture;
mod read;
mod region;
mod scale;
mod set;
mod sheet;
mod stems;
mod strokes;
mod terminal;
mod threshold;
mod write;

pub use animation::write_animation;
pub use damage::{Damage, Side};
pub use find::{Found, find};
pub use framing::Framing;
pub use input::Input;
pub use noise::Noise;
pub use read::{Loaded, Mask, read};
pub use set::{ImageSet, Masks, tones_notice};
pub use sheet::{Panel, write_sheet};
pub use stems::file_stems;
pub use terminal::side_by_side;
pub use write::{Format, SIGNATURE, write, write_all};
