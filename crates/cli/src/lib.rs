//! A sparse Hopfield associative memory for images.
//!
//! ```
//! # let folder = tempfile::tempdir()?;
//! # let photos = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("photos");
//! # std::env::set_current_dir(&folder)?;
//! # std::fs::create_dir("images")?;
//! # for name in ["cat.png", "horse.png"] { std::fs::copy(photos.join(name), format!("images/{name}"))?; }
//! # std::fs::copy(photos.join("horse.png"), "cue.png")?;
//! use sparsefield::{ImageSet, Memory};
//!
//! let memory = Memory::train(&ImageSet::open(["images"])?)?;
//! let result = memory.recall_file("cue.png")?;
//! assert_eq!(result.matches.as_deref(), Some("horse"));
//! sparsefield::write_image("result.png", &result.image)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `cli` builds the program. As a library, turn it off.
//!
//! # Options
//!
//! [`Settings`] steer training and [`Options`] steer recall. Each is built from its default.
//!
//! ```
//! use sparsefield::{Bitmap, Damage, ImageSet, Memory, Options, Settings, Size, Update};
//!
//! let size = Size::new(32, 32)?;
//! let (half, stripes) = (Bitmap::from_fn(size, |x, _| x < 16), Bitmap::from_fn(size, |_, y| y % 8 < 4));
//! let images = ImageSet::new([("half", &half), ("stripes", &stripes)])?;
//! let memory = Memory::train_with(&images, &Settings::default().with_links(9))?;
//!
//! let cue = Damage::default().with_flip(0.2).apply(&stripes, 1, 0)?;
//! let result = memory.recall_with(&cue, &Options::default().with_update(Update::Async))?;
//! assert_eq!((result.image, result.distance), (stripes, Some(0)));
//! assert!(result.changed > 150 && !result.by_chance);
//!
//! let bars = Bitmap::from_fn(size, |x, _| x % 6 < 3);
//! let edited = memory.add(&ImageSet::new([("bars", bars)])?)?.remove(["half"])?;
//! assert_eq!(edited.names(), ["stripes", "bars"]);
//! # Ok::<(), sparsefield::Error>(())
//! ```
//!
//! # Bulk work
//!
//! A memory's [`Model`] is a [`Network`], which recalls a whole [`Stack`] of packed cues on the
//! [`Workers`] that it is given, and measures nothing that it is not asked for.
//!
//! ```
//! use sparsefield::{Bitmap, ImageSet, Match, Memory, Network, Options, Size, Stack, Workers};
//!
//! let stripes = Bitmap::from_fn(Size::DEFAULT, |x, _| x % 16 < 8);
//! let memory = Memory::train(&ImageSet::new([("stripes", &stripes)])?)?;
//! let cues = Stack::from_bytes(Size::DEFAULT, stripes.bytes().repeat(1000))?;
//! let recalled = memory.model().recall(&cues, &Options::default(), Workers::new(Some(2))?)?;
//! assert!(recalled.outcomes.iter().all(|outcome| outcome.matched == Match::Image(0)));
//! # Ok::<(), sparsefield::Error>(())
//! ```
//!
//! # Hardware
//!
//! [`Export`] writes a model as Verilog or C, to a file or to any writer. [`Cost`] and [`Wires`] tell
//! what that would take.
//!
//! ```
//! use sparsefield::{Bitmap, Cost, Export, Format, ImageSet, Memory, Size, Workers};
//!
//! let stripes = Bitmap::from_fn(Size::new(16, 16)?, |x, _| x % 8 < 4);
//! let memory = Memory::train(&ImageSet::new([("stripes", &stripes)])?)?;
//! let mut header = Vec::new();
//! Export::default().with_name("stripes").write(memory.model(), Format::C, &mut header, Workers::SERIAL)?;
//! assert!(String::from_utf8(header)?.contains("int stripes_recall("));
//! assert!(Cost::of(memory.model(), Workers::SERIAL)?.table_bytes < 4096);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod memory;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod program;
mod recollection;

pub use memory::Memory;
pub use recollection::Recollection;
pub use sparsefield_base::{
    Bitmap, Defect, Error, Layout, Pose, Progress, Result, Size, Stack, Tones, Workers,
};
pub use sparsefield_core::{
    Alignment, Catalog, Change, Closeness, Dense, DenseRule, InstructionSet, Kernel, Match, Model, Nearest,
    Network, Options, Origin, Outcome, Recalled, Status, Step, Ties, Trace, Update, Width,
};
pub use sparsefield_hardware::{Cost, Export, Format, Spread, Wires, Wiring};
pub use sparsefield_image::{Damage, Framing, ImageSet, Side, write as write_image};
pub use sparsefield_topology::{Blueprint, Family, Sources, Statistics, Topology};
pub use sparsefield_trainer::{Advice, ImageReport, Report, Rule, Settings, Twins, Verdict};
