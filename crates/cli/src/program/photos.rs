//! The sample photos, built into the program. `images/CREDITS.md` and `samples/CREDITS.md` have their credits.

use sparsefield_base::{Layout, Result, Size, Tones, Workers};
use sparsefield_image::{ImageSet, Input};

type Photos = [(&'static str, &'static [u8]); 7];

macro_rules! embed {
    ($folder:literal: $($name:literal),+) => {
        [$(($name, include_bytes!(concat!("../../", $folder, "/", $name, ".png")))),+]
    };
}

const TWO_TONE: Photos = embed!("photos": "astronaut", "camera", "cat", "coffee", "coins", "horse", "text");
const COLOUR: Photos =
    embed!("colour": "astronaut", "cat", "coffee", "galaxies", "retina", "rocket", "tissue");

pub fn photos() -> Result<ImageSet> {
    read(TWO_TONE, Tones::Two)
}

pub fn colour_photos() -> Result<ImageSet> {
    read(COLOUR, Tones::Colour(8))
}

fn read(photos: Photos, tones: Tones) -> Result<ImageSet> {
    let layout = Layout::picture(Size::DEFAULT, tones)?;
    let read = |(name, bytes)| {
        Ok((name, Input::from_bytes(name, bytes).read(layout, None, Workers::SERIAL)?.bitmap))
    };
    ImageSet::new(photos.into_iter().map(read).collect::<Result<Vec<_>>>()?)
}
