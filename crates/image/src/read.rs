//! The one path from a file to a bitmap.

use std::path::Path;

use image::DynamicImage;
use sparsefield_base::{Bitmap, Defect, Error, Layout, Result, Tones, Workers};

use crate::Input;
use crate::budget::Claim;
use crate::decode::decode;
use crate::framing::Framing;
use crate::greys::{greys, samples, tones_in};
use crate::patterns::{Form, Patterns};
use crate::picture::Picture;
use crate::region::View;
use crate::scale::{Scaled, scale, scale_samples};
use crate::threshold::first_light_grey;

/// An image as the network sees it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded {
    /// The pixels. Those that are not known are light.
    pub bitmap: Bitmap,
    /// If it was read under a mask, dark where a neuron is known.
    pub known: Option<Bitmap>,
    /// The width and height in the file, if they were not those asked for.
    pub scaled_from: Option<(usize, usize)>,
    /// The tones of a grey or colour file that was cut to two.
    pub cut_from: Option<Tones>,
}

impl Loaded {
    /// A line that tells the user of the scaling, if there was any.
    pub fn notice(&self, path: &Path) -> Option<String> {
        let (width, height) = self.scaled_from?;
        Some(format!("{}: scaled from {width}x{height} to {}", path.display(), self.bitmap.size()))
    }
}

/// Dark where a cue is known. It keeps its own size, and is stretched over each cue before that is
/// thresholded or scaled, so what it hides has no effect.
#[derive(Clone, Debug)]
pub struct Mask(Picture);

impl Mask {
    /// Reads a mask for a network of this layout.
    pub fn read(input: &Input, layout: impl Into<Layout>, workers: Workers) -> Result<Self> {
        let (image, _claim) = input.image(Framing::from(layout.into()).with_tones(Tones::Two), workers)?;
        let (picture, _) = two_tone(image, None, workers)?;
        if !picture.spins.contains(&1) {
            let problem = "this mask is all white, which hides every pixel".into();
            return Err(Error::file(input.path())(Defect::Invalid(problem)));
        }
        Ok(Self(picture))
    }

    /// The neurons of a network whose pixels cover something known.
    pub fn known(&self, layout: impl Into<Layout>, workers: Workers) -> Result<Bitmap> {
        let (layout, shown) = (
            layout.into(),
            Picture { spins: self.0.spins.iter().map(|&spin| spin.max(0)).collect(), ..self.0 },
        );
        let Scaled { dark, known } = scale(&shown, layout.size(), workers)?;
        Ok(known.unwrap_or(dark).spread(layout))
    }
}

/// Of several planes, the first counts.
impl From<&Bitmap> for Mask {
    fn from(known: &Bitmap) -> Self {
        Self(Picture::of(&known.with_planes_of(known.size().into())))
    }
}

/// Reads an image or a pattern, and gives it the size and the tones of `layout`.
///
/// The format of an image is told from the content, not from the name.
pub fn read(path: &Path, layout: impl Into<Layout>) -> Result<Loaded> {
    Input::at(path)?.read(layout, None, Workers::SERIAL)
}

impl Input {
    /// Like [`read`], and under a mask if there is one.
    pub fn read(&self, layout: impl Into<Layout>, mask: Option<&Mask>, workers: Workers) -> Result<Loaded> {
        let layout = layout.into();
        let (size, (mut image, _claim)) = (layout.size(), self.image(layout.into(), workers)?);
        if layout.is_vector() {
            image = self.as_row(&image, size.pixels())?;
        }
        let (width, height) = (image.width() as usize, image.height() as usize);
        let known = mask.map(|mask| mask.0.known_over(width, height));
        let (Scaled { dark, known }, cut_from) = if layout.tones() == Tones::Two {
            let (picture, cut_from) = two_tone(image, known.as_deref(), workers)?;
            let scaled = scale(&picture, size, workers)?;
            (Scaled { dark: scaled.dark.spread(layout), ..scaled }, cut_from)
        } else {
            let view = View { width, height, known: known.as_deref() };
            (scale_samples(&samples(&image, layout.tones(), view), view, layout, workers)?, None)
        };
        if known.as_ref().is_some_and(|known| known.count_dark() == 0) {
            return Err(self.defect("the mask hides every pixel of it"));
        }
        Ok(Loaded {
            bitmap: dark,
            known: mask.map(|_| known.unwrap_or_else(|| Bitmap::blank(size).negative()).spread(layout)),
            scaled_from: ((width, height) != (size.width(), size.height())).then_some((width, height)),
            cut_from,
        })
    }

    /// The width and height in the file, and how far it fixes them.
    pub(crate) fn measure(&self, framing: Framing, workers: Workers) -> Result<(usize, usize, Form)> {
        Ok(match self.patterns(framing, workers)? {
            Some(patterns) => (patterns.width, patterns.height, patterns.form),
            None => {
                let (image, _) = self.image(framing, workers)?;
                (image.width() as usize, image.height() as usize, Form::Picture)
            }
        })
    }

    /// The picture as it is in the file, and the claim on the memory that it takes.
    fn image<'a>(&self, framing: Framing, workers: Workers<'a>) -> Result<(DynamicImage, Claim<'a>)> {
        let mut claim = Claim::new(workers);
        let decoded = if let Some((patterns, index)) = self.part() {
            patterns.image(index, framing, &mut claim)
        } else {
            let mut content = self.open(workers)?;
            match self.format(&mut content)? {
                Some(format) => decode(content, format, &mut claim),
                None => match Patterns::read(self.path(), content, framing, workers)? {
                    patterns if patterns.len() == 1 => patterns.image(0, framing, &mut claim),
                    patterns => {
                        Err(format!("it holds {} patterns, where one is needed", patterns.len()).into())
                    }
                },
            }
        };
        // A decoder that was interrupted says only that it could not read.
        workers.heartbeat()?;
        Ok((decoded.map_err(|failure| self.defect(failure))?, claim))
    }

    /// A vector has no geometry, so a picture is taken row by row and never scaled.
    fn as_row(&self, image: &DynamicImage, length: usize) -> Result<DynamicImage> {
        let pixels = image.width() as usize * image.height() as usize;
        let row = (pixels == length)
            .then(|| image::RgbaImage::from_raw(length as u32, 1, image.to_rgba8().into_raw()));
        let problem =
            || self.defect(format!("it has {pixels} pixels, but the network needs {length} values"));
        row.flatten().map(DynamicImage::from).ok_or_else(problem)
    }
}

/// The picture in two tones, and those that it had if they were more.
fn two_tone(
    image: DynamicImage,
    known: Option<&[bool]>,
    workers: Workers,
) -> Result<(Picture, Option<Tones>)> {
    let view = View { width: image.width() as usize, height: image.height() as usize, known };
    let (greys, _) = greys(&image, view);
    workers.heartbeat()?;
    let (cut, has_many) = first_light_grey(&greys, view, workers)?;
    let had = has_many.then(|| tones_in(&image, &greys)).flatten();
    drop(image);
    let mut picture = Picture::new(view.width, greys.iter().map(|&grey| u32::from(grey) < cut));
    known.inspect(|known| picture.hide(known));
    Ok((picture, had))
}
