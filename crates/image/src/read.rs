//! The one path from a file to a bitmap.

use std::fs::File;
use std::io::{BufRead, BufReader, Seek};
use std::path::{Path, PathBuf};

use sparsefield_base::{Bitmap, Defect, Error, Result, Size, Stack, Workers, limits, require_within};

use crate::decode::decode;
use crate::picture::Picture;
use crate::tones::two_tone;
use crate::{Found, pattern};

/// The pixels that a set may hold in memory: 1 GiB of them.
const MOST_PIXELS_HELD: usize = 1 << 33;

/// An image as the network sees it.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// The pixels.
    pub bitmap: Bitmap,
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

/// Reads an image or text pattern, makes it two-tone, and scales it to `size`.
///
/// The format is told from the content, not from the name.
pub fn read(path: &Path, size: Size) -> Result<Loaded> {
    read_from(path, open(path)?, size)
}

/// Like [`read`], for content that is already open. `path` names it in errors.
pub fn read_from(path: &Path, content: impl BufRead + Seek, size: Size) -> Result<Loaded> {
    let picture = picture(path, content, size)?;
    let own = (picture.width, picture.height);
    Ok(Loaded {
        bitmap: picture.scaled(size),
        scaled_from: (own != (size.width(), size.height())).then_some(own),
    })
}

/// The images' own size if they agree and fit within 128×128, and otherwise 128×128.
///
/// Files that cannot be read are left for [`read`] to report.
pub fn natural_size(files: &[PathBuf]) -> Size {
    let own_size = |path: &PathBuf| {
        let picture = open(path).and_then(|file| picture(path, file, Size::DEFAULT)).ok()?;
        let fits = picture.width <= Size::DEFAULT.width() && picture.height <= Size::DEFAULT.height();
        if fits { Size::new(picture.width, picture.height).ok() } else { Some(Size::DEFAULT) }
    };
    let mut sizes = files.iter().filter_map(own_size);
    sizes
        .next()
        .filter(|&first| first != Size::DEFAULT && sizes.all(|size| size == first))
        .unwrap_or(Size::DEFAULT)
}

/// Images that are held in memory together, as for training.
#[derive(Clone, Debug)]
pub struct ImageSet {
    /// A distinct name for each image.
    pub names: Vec<String>,
    /// The images.
    pub images: Stack<'static>,
    /// A line for each file that was scaled or passed over.
    pub notices: Vec<String>,
}

impl ImageSet {
    /// Reads the files at `size`, or else at their [`natural_size`].
    pub fn read(found: &Found, size: Option<Size>, workers: Workers) -> Result<Self> {
        let size = size.unwrap_or_else(|| natural_size(&found.files));
        require_within("images", found.files.len(), 1..=MOST_PIXELS_HELD / size.pixels())?;
        let loaded = workers.map("reading", found.files.iter(), |path| read(path, size))?;
        let scaled = loaded.iter().zip(&found.files).filter_map(|(image, path)| image.notice(path));
        Ok(Self {
            names: found.stems().iter().map(|stem| stem.to_string_lossy().into()).collect(),
            images: Stack::collect(size, loaded.iter().map(|image| &image.bitmap)),
            notices: found.notices().chain(scaled).collect(),
        })
    }
}

pub(crate) fn open(path: &Path) -> Result<BufReader<File>> {
    let file = File::open(path).map_err(Error::io(path))?;
    if file.metadata().map_err(Error::io(path))?.len() > limits::FILE_BYTES {
        return Err(Error::file(path)(Defect::Image("it is over 1 GiB, the limit for an image file".into())));
    }
    Ok(BufReader::new(file))
}

fn picture(path: &Path, mut content: impl BufRead + Seek, expected: Size) -> Result<Picture> {
    let picture = match image::guess_format(content.fill_buf().map_err(Error::io(path))?) {
        Ok(format) => decode(content, format).map(two_tone).map_err(|error| Defect::Image(error.to_string())),
        Err(_) => match pattern::read_text(path, content)? {
            text if pattern::is_pattern(&text) => pattern::parse(&text, expected),
            _ => {
                Err(Defect::Image("it is not PNG, JPEG, BMP, GIF, WebP, TIFF, PNM or a text pattern".into()))
            }
        },
    };
    picture.map_err(Error::file(path))
}
