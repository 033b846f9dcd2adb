//! The frame of every sparsefield file: a header, a table of tags, then aligned sections.
//!
//! What the sections mean is up to their owners. `docs/file-format.md` specifies the bytes.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;
use std::path::Path;

use bytemuck::Pod;

use crate::array::{Access, Array, Bytes};
use crate::error::{Defect, Error, Result, require_within};

#[cfg(target_endian = "big")]
compile_error!("files are little-endian and are read in place");

/// The format version that this release writes.
pub const VERSION: u32 = 2;

const MAGIC: &[u8] = b"SPFD";
const ALIGNMENT: usize = 64;
/// The checksum covers everything after the magic, the version and itself.
const CHECKED_FROM: usize = 16;
const TABLE_FROM: usize = 24;
const MOST_SECTIONS: usize = 1024;

/// Names a section. A reader may skip one that it does not know, unless it starts with a capital.
pub type Tag = [u8; 4];

/// The two kinds of file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Wiring alone.
    Topology,
    /// A trained network.
    Model,
}

impl Kind {
    /// The first bytes of such a file.
    pub fn magic(self) -> &'static str {
        match self {
            Self::Topology => "SPFDTOPO",
            Self::Model => "SPFDMODL",
        }
    }

    /// In a word.
    pub fn name(self) -> &'static str {
        match self {
            Self::Topology => "topology",
            Self::Model => "model",
        }
    }
}

/// A file that is ready to be written.
pub struct Sections<'a> {
    kind: Kind,
    sections: Vec<(Tag, Cow<'a, [u8]>)>,
}

impl<'a> Sections<'a> {
    /// A file with no sections yet.
    pub fn new(kind: Kind) -> Self {
        Self { kind, sections: Vec::new() }
    }

    /// Appends a section.
    pub fn add(&mut self, tag: Tag, content: impl Into<Cow<'a, [u8]>>) {
        self.sections.push((tag, content.into()));
    }

    /// The length of the file.
    pub fn file_bytes(&self) -> usize {
        end_of(&self.places(), self.sections.len())
    }

    /// Writes the file.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut table = vec![(self.sections.len() as u32).to_le_bytes(), [0; 4]];
        table.extend(
            self.sections.iter().flat_map(|(tag, content)| [*tag, (content.len() as u32).to_le_bytes()]),
        );
        let (mut parts, mut end) = (vec![table.as_flattened()], table_end(self.sections.len()));
        for ((_, content), place) in self.sections.iter().zip(self.places()) {
            parts.extend([&[0; ALIGNMENT][..place.start - end], content]);
            end = place.end;
        }
        let mut checksum = crc32fast::Hasher::new();
        parts.iter().for_each(|part| checksum.update(part));
        let header =
            [self.kind.magic().as_bytes(), &VERSION.to_le_bytes(), &checksum.finalize().to_le_bytes()];
        header.iter().chain(&parts).try_for_each(|part| out.write_all(part))
    }

    /// The bytes of the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.file_bytes());
        self.write(&mut bytes).expect("memory can be written");
        bytes
    }

    fn places(&self) -> Vec<Range<usize>> {
        place(table_end(self.sections.len()), self.sections.iter().map(|(_, content)| content.len()))
    }
}

/// A file of a known kind and version, whose sections have not been looked at yet.
pub struct Container {
    bytes: Bytes,
    kind: Kind,
    version: u32,
}

impl Container {
    /// Brings a file into memory, and hands it to `parse`.
    pub fn load<T>(path: &Path, access: Access, parse: impl FnOnce(Self) -> Result<T, Defect>) -> Result<T> {
        let bytes = Bytes::of(path, access, MAGIC).map_err(Error::io(path))?;
        Self::new(bytes).and_then(parse).map_err(Error::file(path))
    }

    /// Takes the bytes of a file.
    pub fn new(bytes: impl Into<Bytes>) -> Result<Self, Defect> {
        let (bytes, kinds) = (bytes.into(), [Kind::Topology, Kind::Model]);
        let kind = kinds
            .into_iter()
            .find(|kind| bytes.starts_with(kind.magic().as_bytes()))
            .ok_or(Defect::Foreign)?;
        let mut container = Self { bytes, kind, version: 0 };
        container.version = container.number(8)?;
        if container.version > VERSION {
            return Err(Defect::NewerVersion(container.version));
        }
        require_within("version", container.version, 1..=VERSION)?;
        Ok(container)
    }

    /// Whether this is a topology or a model.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Its format version.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Its length.
    pub fn file_bytes(&self) -> usize {
        self.bytes.len()
    }

    /// Fails unless it is of the expected kind.
    pub fn expect(&self, expected: Kind) -> Result<(), Defect> {
        let wrong = Defect::WrongKind { found: self.kind.name(), expected: expected.name() };
        if self.kind == expected { Ok(()) } else { Err(wrong) }
    }

    /// The `u32` at this offset.
    pub fn number(&self, offset: usize) -> Result<u32, Defect> {
        let bytes = self.bytes.get(offset..).and_then(<[u8]>::first_chunk);
        Ok(u32::from_le_bytes(
            *bytes.ok_or(Defect::Length { found: self.bytes.len(), expected: offset + 4 })?,
        ))
    }

    /// Verifies the sections that the file's table lists. `known` are the tags that the caller reads.
    pub fn tagged(self, known: &[Tag]) -> Result<Contents, Defect> {
        let count = self.number(CHECKED_FROM)? as usize;
        require_within("sections", count, 0..=MOST_SECTIONS)?;
        let entry = |index| {
            Ok((self.number(table_end(index))?.to_le_bytes(), self.number(table_end(index) + 4)? as usize))
        };
        let table = (0..count).map(entry).collect::<Result<Vec<_>, Defect>>()?;
        let contents = self.sections(table_end(count), &table)?;
        for (index, (tag, _)) in table.iter().enumerate() {
            if table[..index].iter().any(|(other, _)| other == tag) {
                return Err(Defect::Invalid(format!("there are two sections {}", tag.escape_ascii())));
            }
            if tag[0].is_ascii_uppercase() && !known.contains(tag) {
                return Err(Defect::NewerSection(tag.escape_ascii().to_string()));
            }
        }
        Ok(contents)
    }

    /// Verifies sections of these lengths, which follow `start`. Version 1 had no table, so its
    /// readers work one out from the header.
    pub fn sections(self, start: usize, table: &[(Tag, usize)]) -> Result<Contents, Defect> {
        let places = place(start, table.iter().map(|&(_, length)| length));
        let expected = end_of(&places, table.len());
        if self.bytes.len() != expected {
            return Err(Defect::Length { found: self.bytes.len(), expected });
        }
        if crc32fast::hash(&self.bytes[CHECKED_FROM..]) != self.number(12)? {
            return Err(Defect::Checksum);
        }
        Ok(Contents { bytes: self.bytes, places: table.iter().map(|&(tag, _)| tag).zip(places).collect() })
    }
}

/// The sections of a file whose length and checksum have been verified.
pub struct Contents {
    bytes: Bytes,
    places: Vec<(Tag, Range<usize>)>,
}

impl Contents {
    /// The length of a section, if it is there.
    pub fn length(&self, tag: Tag) -> Option<usize> {
        self.place(tag).map(|place| place.len())
    }

    /// The bytes of a section, if it is there.
    pub fn bytes(&self, tag: Tag) -> Option<&[u8]> {
        self.place(tag).map(|place| &self.bytes[place])
    }

    /// A section that must be there and have `count` values, in place.
    pub fn array<T: Pod>(&self, tag: Tag, count: usize) -> Result<Array<T>, Defect> {
        let length = count.saturating_mul(size_of::<T>());
        match self.place(tag).filter(|place| place.len() == length) {
            Some(place) => Ok(Array::within(&self.bytes, place)),
            None => {
                Err(Defect::Invalid(format!("expected a section {} of {length} bytes", tag.escape_ascii())))
            }
        }
    }

    fn place(&self, tag: Tag) -> Option<Range<usize>> {
        self.places.iter().find(|(other, _)| *other == tag).map(|(_, place)| place.clone())
    }
}

fn table_end(sections: usize) -> usize {
    TABLE_FROM + 8 * sections
}

/// Lays sections out after `end`. Lengths that lie give places past any file, and cannot overflow.
fn place(mut end: usize, lengths: impl Iterator<Item = usize>) -> Vec<Range<usize>> {
    let next = |length: usize| {
        let start = end.checked_next_multiple_of(ALIGNMENT).unwrap_or(usize::MAX);
        end = start.saturating_add(length);
        start..end
    };
    lengths.map(next).collect()
}

fn end_of(places: &[Range<usize>], sections: usize) -> usize {
    places.last().map_or(table_end(sections), |last| last.end)
}
