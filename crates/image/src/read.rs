//! The one path from a file to a bitmap.

use std::io::BufRead;
use std::path::Path;

use sparsefield_base::{Bitmap, Defect, Error, Result, Size, Workers};

use crate::budget::Claim;
use crate::decode::{decode, format_of};
use crate::greys::greys;
use crate::picture::Picture;
use crate::region::View;
use crate::scale::{Scaled, scale};
use crate::threshold::first_light_grey;
use crate::{Input, pattern};

/// An image as the network sees it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The pixels. Those that are not known are light.
    pub bitmap: Bitmap,
    /// If it was read under a mask, dark where a pixel is known.
    pub known: Option<Bitmap>,
    /// The width and height in the file, if they were not those asked for.
    pub scaled_from: Option<(usize, usize)>,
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
    /// Reads a mask for a network of this size.
    pub fn read(input: &Input, size: Size, workers: Workers) -> Result<Self> {
        let (picture, _) = input.picture(size, None, workers)?;
        if !picture.spins.contains(&1) {
            let problem = "this mask is all white, which hides every pixel".into();
            return Err(Error::file(input.path())(Defect::Invalid(problem)));
        }
        Ok(Self(picture))
    }

    /// The pixels of a network that cover something known.
    pub fn known(&self, size: Size, workers: Workers) -> Result<Bitmap> {
        let shown = Picture { spins: self.0.spins.iter().map(|&spin| spin.max(0)).collect(), ..self.0 };
        let Scaled { dark, known } = scale(&shown, size, workers)?;
        Ok(known.unwrap_or(dark))
    }
}

impl From<&Bitmap> for Mask {
    fn from(known: &Bitmap) -> Self {
        Self(Picture::of(known))
    }
}

/// Reads an image or text pattern, makes it two-tone, and scales it to `size`.
///
/// The format is told from the content, not from the name.
pub fn read(path: &Path, size: Size) -> Result<Loaded> {
    Input::at(path)?.read(size, None, Workers::SERIAL)
}

impl Input {
    /// Like [`read`], and under a mask if there is one.
    pub fn read(&self, size: Size, mask: Option<&Mask>, workers: Workers) -> Result<Loaded> {
        let (picture, _claim) = self.picture(size, mask, workers)?;
        let (own, Scaled { dark, known }) =
            ((picture.width, picture.height), scale(&picture, size, workers)?);
        if known.as_ref().is_some_and(|known| known.count_dark() == 0) {
            return Err(self.defect("the mask hides every pixel of it"));
        }
        Ok(Loaded {
            bitmap: dark,
            known: mask.map(|_| known.unwrap_or_else(|| Bitmap::blank(size).negative())),
            scaled_from: (own != (size.width(), size.height())).then_some(own),
        })
    }

    /// The picture in two tones, and the claim on the memory that it takes.
    fn picture<'a>(
        &self,
        expected: Size,
        mask: Option<&Mask>,
        workers: Workers<'a>,
    ) -> Result<(Picture, Claim<'a>)> {
        let (path, mut content, mut claim) = (self.path(), self.open(workers)?, Claim::new(workers));
        let known = |width, height| mask.map(|mask| mask.0.known_over(width, height));
        let (mut picture, known) = if let Some(format) =
            format_of(content.fill_buf().map_err(Error::io(path))?)
        {
            let decoded = decode(content, format, &mut claim);
            // A decoder that was interrupted says only that it could not read.
            workers.heartbeat()?;
            let image = decoded.map_err(|failure| self.defect(failure))?;
            let (width, height) = (image.width() as usize, image.height() as usize);
            let known = known(width, height);
            let view = View { width, height, known: known.as_deref() };
            let greys = greys(&image, view);
            drop(image);
            workers.heartbeat()?;
            let cut = first_light_grey(&greys, view, workers)?;
            (Picture::new(width, greys.iter().map(|&grey| u32::from(grey) < cut)), known)
        } else {
            let text = pattern::read_text(path, content)?;
            if !pattern::is_pattern(&text) {
                return Err(self.defect("it is not PNG, JPEG, BMP, GIF, WebP, TIFF, PNM or a text pattern"));
            }
            let picture = pattern::parse(&text, expected).map_err(Error::file(path))?;
            let known = known(picture.width, picture.height);
            (picture, known)
        };
        known.inspect(|known| picture.hide(known));
        Ok((picture, claim))
    }
}

/// The images' own size if they agree and fit within 128×128, and otherwise 128×128.
///
/// Files that cannot be read are left for [`read`] to report.
pub fn natural_size(files: &[Input], workers: Workers) -> Result<Size> {
    let mut agreed = None;
    for (index, file) in files.iter().enumerate() {
        workers.report("measuring", index, files.len())?;
        let Ok((Picture { width, height, .. }, _)) = file.picture(Size::DEFAULT, None, workers) else {
            continue;
        };
        if width > Size::DEFAULT.width() || height > Size::DEFAULT.height() {
            return Ok(Size::DEFAULT);
        }
        let size = Size::new(width, height)?;
        if size == Size::DEFAULT || *agreed.get_or_insert(size) != size {
            return Ok(Size::DEFAULT);
        }
    }
    Ok(agreed.unwrap_or(Size::DEFAULT))
}
