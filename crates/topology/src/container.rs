//! The frame that topology and model files share: a header, then aligned sections.
//!
//! `docs/file-format.md` specifies the bytes.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use memmap2::{Mmap, MmapMut};
use sparsefield_base::{Defect, Error, Result, Size, limits, require_within};

use crate::check_links;

#[cfg(target_endian = "big")]
compile_error!("files are little-endian and are read in place");

/// The format version that this release writes.
pub const VERSION: u32 = 1;

const ALIGNMENT: usize = 64;
const HEADER_BYTES: usize = size_of::<Header>();
/// The checksum covers everything after the magic, the version and itself.
const CHECKED_FROM: usize = 16;

/// The two kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    /// Wiring alone.
    Topology,
    /// Wiring, weights, biases and the names of the stored images.
    Model,
}

impl Kind {
    fn magic(self) -> [u8; 8] {
        match self {
            Self::Topology => *b"SPFDTOPO",
            Self::Model => *b"SPFDMODL",
        }
    }

    fn of(bytes: &[u8]) -> Result<Self, Defect> {
        let kinds = [Self::Topology, Self::Model];
        kinds.into_iter().find(|kind| bytes.starts_with(&kind.magic())).ok_or(Defect::Foreign)
    }
}

/// The parts of a file, in order. A topology has only the first.
#[derive(Clone, Copy, Debug)]
pub enum Section {
    /// A `u32` for each link.
    Sources,
    /// An `i8` for each link.
    Weights,
    /// An `i16` for each neuron.
    Biases,
    /// Two `u64` for each image: its checksum, and that of its negative.
    Checksums,
    /// Each image's name in UTF-8, followed by a zero byte.
    Names,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: u32,
    checksum: u32,
    width: u32,
    height: u32,
    links: u32,
    images: u32,
    name_bytes: u32,
    reserved: [u32; 7],
}

/// The bytes of a file whose header, length and checksum have been verified. Clones share them.
#[derive(Clone, Debug)]
pub struct Container {
    bytes: Arc<Mmap>,
    kind: Kind,
    size: Size,
    links: usize,
    sections: Vec<Range<usize>>,
}

impl Container {
    /// Maps a file into memory.
    pub fn open(path: &Path) -> Result<Self> {
        if !std::fs::metadata(path).map_err(Error::io(path))?.is_file() {
            return Self::read(path);
        }
        let map = || {
            let file = File::open(path)?;
            // SAFETY: another process could change the file under the map. Ours never does, since
            // saving replaces a file by renaming. If another does, results may be wrong, and
            // truncation raises SIGBUS, but no unchecked index is ever read from the map.
            #[allow(unsafe_code)]
            unsafe {
                Mmap::map(&file)
            }
        };
        Self::verify(map().map_err(Error::io(path))?).map_err(Error::file(path))
    }

    /// Reads a file or pipe into memory.
    pub fn read(path: &Path) -> Result<Self> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(limits::FILE_BYTES).read_to_end(&mut bytes))
            .map_err(Error::io(path))?;
        Self::from_bytes(&bytes).map_err(Error::file(path))
    }

    /// Copies a file that is already in memory.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        Self::verify(aligned(bytes.len(), |copy| copy.copy_from_slice(bytes)))
    }

    /// Frames the given sections as a file.
    ///
    /// # Panics
    /// If their number or lengths do not suit the kind, size and links.
    pub fn build(kind: Kind, size: Size, links: usize, contents: &[&[u8]]) -> Self {
        let length =
            |section: Section| contents.get(section as usize).map_or(0, |content| content.len() as u32);
        let mut header = Header {
            magic: kind.magic(),
            version: VERSION,
            width: size.width() as u32,
            height: size.height() as u32,
            links: links as u32,
            images: length(Section::Checksums) / 16,
            name_bytes: length(Section::Names),
            ..Header::zeroed()
        };
        let sections = layout(kind, size, &header);
        assert_eq!(sections.len(), contents.len());
        let bytes = aligned(file_length(&sections), |bytes| {
            for (range, content) in sections.iter().zip(contents) {
                bytes[range.clone()].copy_from_slice(content);
            }
            bytes[..HEADER_BYTES].copy_from_slice(bytemuck::bytes_of(&header));
            header.checksum = crc32fast::hash(&bytes[CHECKED_FROM..]);
            bytes[..HEADER_BYTES].copy_from_slice(bytemuck::bytes_of(&header));
        });
        Self { bytes: bytes.into(), kind, size, links, sections }
    }

    fn verify(bytes: Mmap) -> Result<Self, Defect> {
        let kind = Kind::of(&bytes)?;
        let wrong_length = |expected| Defect::Length { found: bytes.len(), expected };
        let header: Header =
            *bytemuck::from_bytes(bytes.get(..HEADER_BYTES).ok_or(wrong_length(HEADER_BYTES))?);
        if header.version > VERSION {
            return Err(Defect::NewerVersion(header.version));
        }
        require_within("version", header.version, 1..=VERSION)?;
        let (size, links) =
            (Size::new(header.width as usize, header.height as usize)?, header.links as usize);
        check_links(size, links)?;
        let most_images = if kind == Kind::Model { limits::IMAGES } else { 0 };
        require_within("images", header.images as usize, 0..=most_images)?;
        let most_name_bytes = header.images as usize * (limits::NAME_BYTES + 1);
        require_within("length of the names", header.name_bytes as usize, 0..=most_name_bytes)?;
        let sections = layout(kind, size, &header);
        if bytes.len() != file_length(&sections) {
            return Err(wrong_length(file_length(&sections)));
        }
        if crc32fast::hash(&bytes[CHECKED_FROM..]) != header.checksum {
            return Err(Defect::Checksum);
        }
        Ok(Self { bytes: bytes.into(), kind, size, links, sections })
    }

    /// Passes the container on if it is of the expected kind.
    pub fn expect(self, expected: Kind) -> Result<Self, Defect> {
        if self.kind == expected {
            Ok(self)
        } else {
            Err(Defect::WrongKind { found: self.kind.into(), expected: expected.into() })
        }
    }

    /// Whether this is a topology or a model.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// The network's width and height.
    pub fn size(&self) -> Size {
        self.size
    }

    /// Links into each neuron.
    pub fn links(&self) -> usize {
        self.links
    }

    /// The whole file.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// A section's values, in place.
    ///
    /// # Panics
    /// If this kind of file has no such section.
    #[inline]
    pub fn section<T: Pod>(&self, section: Section) -> &[T] {
        bytemuck::cast_slice(&self.bytes[self.sections[section as usize].clone()])
    }
}

fn layout(kind: Kind, size: Size, header: &Header) -> Vec<Range<usize>> {
    let links = size.pixels() * header.links as usize;
    let lengths =
        [4 * links, links, 2 * size.pixels(), 16 * header.images as usize, header.name_bytes as usize];
    let count = if kind == Kind::Model { lengths.len() } else { 1 };
    let mut end = HEADER_BYTES;
    let place = |length: &usize| {
        let start = end.next_multiple_of(ALIGNMENT);
        end = start + length;
        start..end
    };
    lengths[..count].iter().map(place).collect()
}

fn file_length(sections: &[Range<usize>]) -> usize {
    sections.last().map_or(HEADER_BYTES, |last| last.end)
}

/// Page-aligned bytes, like those of a mapped file.
fn aligned(length: usize, fill: impl FnOnce(&mut [u8])) -> Mmap {
    let mut bytes = MmapMut::map_anon(length).expect("out of memory");
    fill(&mut bytes);
    bytes.make_read_only().expect("an anonymous map can be protected")
}
