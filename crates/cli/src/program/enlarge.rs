//! Making tiny patterns large enough to see.

use sparsefield_base::{Bitmap, Layout, Result, Size};

/// Each pixel as a square of `zoom` a side, or the bitmap as it is if that is below two.
pub fn enlarged(bitmap: &Bitmap, zoom: usize) -> Result<Bitmap> {
    if zoom < 2 {
        return Ok(bitmap.clone());
    }
    let width = bitmap.size().width();
    let size = Size::new(width * zoom, bitmap.size().height() * zoom)?;
    let layout = Layout::picture(size, bitmap.layout().tones())?;
    // The planes of grey and colour lie one below another, so they are simply more rows.
    let source = |neuron: usize| neuron / size.width() / zoom * width + neuron % size.width() / zoom;
    Ok(Bitmap::from_pixels(layout, (0..layout.neurons()).map(|neuron| bitmap.get(source(neuron)))))
}

/// The largest zoom that keeps both sides within `side`.
pub fn zoom_within(size: Size, side: usize) -> usize {
    side / size.width().max(size.height())
}
