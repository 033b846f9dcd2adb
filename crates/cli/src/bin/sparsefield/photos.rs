//! The seven sample photos, built into the program. `images/CREDITS.md` has their credits.

use sparsefield_base::{Result, Size, Workers};
use sparsefield_image::{ImageSet, Input};

macro_rules! embed {
    ($($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../../photos/", $name, ".png")))),+]
    };
}

const PHOTOS: [(&str, &[u8]); 7] = embed!("astronaut", "camera", "cat", "coffee", "coins", "horse", "text");

pub fn photos() -> Result<ImageSet> {
    let read = |(name, bytes): &(&'static str, &[u8])| {
        Ok((*name, Input::from_bytes(name, *bytes).read(Size::DEFAULT, None, Workers::SERIAL)?.bitmap))
    };
    ImageSet::new(PHOTOS.iter().map(read).collect::<Result<Vec<_>>>()?)
}
