//! The sections that hold a topology, in a file of its own or inside a larger one.

use std::path::Path;

use sparsefield_base::container::{Container, Contents, Kind, Sections, Tag};
use sparsefield_base::{Access, Defect, Layout, Result, Size, Tones, save};

use crate::sources::{NARROW_NEURONS, Sources, Stored};
use crate::topology::{Topology, check_links};

const LAYOUT: Tag = *b"LAYO";
const SOURCES: Tag = *b"SRCS";
/// The tags that [`read`] knows.
pub const TAGS: [Tag; 2] = [LAYOUT, SOURCES];
/// Where the sections of a version 1 file start.
const VERSION_1_HEADER: usize = 64;

impl Topology {
    /// Maps a topology file into memory and checks it. While it is open, the file must be replaced
    /// only by renaming, as [`Self::save`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Container::load(path.as_ref(), Access::Map, parse)
    }

    /// Reads a topology file into memory, after which the file may change.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Container::load(path.as_ref(), Access::Read, parse)
    }

    /// Reads the bytes of a topology file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        parse(Container::new(bytes.to_vec())?)
    }

    /// The bytes of the topology file.
    pub fn to_bytes(&self) -> Vec<u8> {
        sections(Kind::Topology, self).to_bytes()
    }

    /// Writes the topology file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |out| sections(Kind::Topology, self).write(out))
    }
}

/// The start of a file of this kind.
pub fn sections(kind: Kind, topology: &Topology) -> Sections<'_> {
    let (layout, mut sections) = (topology.layout(), Sections::new(kind));
    let form = match layout.tones() {
        _ if layout.is_vector() => 0,
        Tones::Two => 1,
        tones => 2 + tones.channels() / 3,
    };
    let numbers =
        [form, layout.size().width(), layout.size().height(), layout.tones().bits(), topology.links()];
    sections.add(LAYOUT, numbers.map(|number| (number as u32).to_le_bytes()).concat());
    match topology.sources() {
        Sources::Wide(_) if topology.neurons() <= NARROW_NEURONS => {
            sections.add(
                SOURCES,
                topology.sources().flat_map(|source| (source as u16).to_le_bytes()).collect::<Vec<_>>(),
            );
        }
        sources => with_sources!(sources, sources => sections.add(SOURCES, bytemuck::cast_slice(sources))),
    }
    sections
}

/// The topology in a file that holds nothing else.
pub fn parse(container: Container) -> Result<Topology, Defect> {
    container.expect(Kind::Topology)?;
    if container.version() == 1 {
        return Ok(read_version_1(container, |_, _| Vec::new())?.0);
    }
    read(&container.tagged(&TAGS)?)
}

/// The topology among a file's sections.
pub fn read(contents: &Contents) -> Result<Topology, Defect> {
    let numbers = contents.array::<u32>(LAYOUT, 5)?;
    let [form, width, height, bits, links] = std::array::from_fn(|index| numbers[index] as usize);
    let (size, depth) = (Size::new(width, height)?, u8::try_from(bits).unwrap_or(u8::MAX));
    let layout = match (form, height, bits) {
        (0, 1, 1) => Layout::vector(width)?,
        (1, _, 1) => size.into(),
        (2, ..) => Layout::picture(size, Tones::Grey(depth))?,
        (3, ..) => Layout::picture(size, Tones::Colour(depth))?,
        _ => {
            return Err(Defect::Invalid(format!(
                "there is no layout {form} with {height} rows and {bits} bits"
            )));
        }
    };
    check_links(layout, links)?;
    let sources = match layout.neurons() * links {
        count if layout.neurons() <= NARROW_NEURONS => Stored::Narrow(contents.array(SOURCES, count)?),
        count => Stored::Wide(contents.array(SOURCES, count)?),
    };
    Ok(Topology::checked(layout, links, sources)?)
}

/// The topology at the start of a version 1 file, and all its sections. `others` gives the lengths
/// of those after the sources, from the numbers of neurons and of links in all.
pub fn read_version_1(
    container: Container,
    others: impl FnOnce(usize, usize) -> Vec<(Tag, usize)>,
) -> Result<(Topology, Contents), Defect> {
    let number = |offset| container.number(offset).map(|number| number as usize);
    let (layout, links) = (Size::new(number(16)?, number(20)?)?.into(), number(24)?);
    check_links(layout, links)?;
    let count = layout.neurons() * links;
    let table = [vec![(SOURCES, 4 * count)], others(layout.neurons(), count)].concat();
    let contents = container.sections(VERSION_1_HEADER, &table)?;
    Ok((Topology::checked(layout, links, Stored::Wide(contents.array(SOURCES, count)?))?, contents))
}
