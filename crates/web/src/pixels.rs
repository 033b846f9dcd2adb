//! Between the pixels of a canvas and the neurons of a network.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sparsefield_base::{Bitmap, Layout, Result, Size, Stack, Tones, require};

/// Red, green, blue and alpha for each pixel, row by row.
pub type Rgba = ByteBuf;

/// A [`Layout`] as the page names it.
#[derive(Clone, Copy, Deserialize, Serialize)]
pub struct Shape {
    width: usize,
    height: usize,
    tones: ToneName,
}

#[derive(Clone, Copy, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
enum ToneName {
    Two,
    Grey,
    Colour,
}

impl Shape {
    pub fn of(layout: Layout) -> Self {
        let tones = match layout.tones() {
            Tones::Grey(_) => ToneName::Grey,
            Tones::Colour(_) => ToneName::Colour,
            _ => ToneName::Two,
        };
        Self { width: layout.size().width(), height: layout.size().height(), tones }
    }

    pub fn layout(self) -> Result<Layout> {
        let tones = match self.tones {
            ToneName::Two => Tones::Two,
            ToneName::Grey => Tones::Grey(8),
            ToneName::Colour => Tones::Colour(8),
        };
        Layout::picture(Size::new(self.width, self.height)?, tones)
    }
}

pub fn to_rgba(bitmap: &Bitmap) -> Rgba {
    let (samples, channels) = (bitmap.samples(), bitmap.layout().tones().channels());
    let opaque = |pixel: &[u8]| [pixel[0], pixel[1 % channels], pixel[2 % channels], 255];
    samples.chunks(channels).flat_map(opaque).collect::<Vec<u8>>().into()
}

/// Without colour, the page's pixels are grey, so that red stands for all three.
pub fn to_bitmap(layout: Layout, rgba: &[u8]) -> Result<Bitmap> {
    require(rgba.len() == 4 * layout.size().pixels(), "pixels", || format!("must be {layout}"))?;
    let samples = rgba.chunks(4).flat_map(|pixel| &pixel[..layout.tones().channels()]);
    Ok(Bitmap::from_samples(layout, &Vec::from_iter(samples.copied())))
}

pub fn to_stack(layout: Layout, pictures: &[Rgba]) -> Result<Stack<'static>> {
    let bitmaps: Result<Vec<_>> = pictures.iter().map(|rgba| to_bitmap(layout, rgba)).collect();
    Ok(Stack::collect(layout, bitmaps?))
}
