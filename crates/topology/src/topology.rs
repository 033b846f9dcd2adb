//! A checked wiring, held in the form of its file.

use std::io::{self, Write};
use std::path::Path;

use sparsefield_base::{Defect, Error, Result, Size, Workers, limits, require, save};

use crate::container::{Container, Kind, Section};
use crate::write_matrix_market;

/// For each neuron, the same number of distinct other neurons that it listens to, in rising order.
#[derive(Clone, Debug)]
pub struct Topology {
    container: Container,
}

/// The most links that a neuron can have in a network of this size.
pub fn most_links(size: Size) -> usize {
    limits::LINKS.min(size.pixels() - 1).min(limits::TOTAL_LINKS / size.pixels())
}

/// Checks that a network of this size can have `links` links into each neuron.
pub fn check_links(size: Size, links: usize) -> Result<()> {
    require(size.pixels() > 1, "size", || "a network needs at least two pixels".into())?;
    let most = most_links(size);
    require((1..=most).contains(&links), "links", || {
        format!("must be from 1 to {most} for a {size} network, not {links}")
    })
}

impl Topology {
    /// Takes `links` sources for each neuron in turn, in any order within a neuron.
    pub fn new(size: Size, links: usize, mut sources: Vec<u32>) -> Result<Self> {
        check_links(size, links)?;
        require(sources.len() == size.pixels() * links, "sources", || {
            format!("expected {links} for each of {} neurons, not {} in all", size.pixels(), sources.len())
        })?;
        sources.chunks_mut(links).for_each(<[u32]>::sort_unstable);
        Self::within(Container::build(Kind::Topology, size, links, &[bytemuck::cast_slice(&sources)]))
    }

    /// The wiring inside a file of either kind, which it shares and does not copy.
    pub fn within(container: Container) -> Result<Self> {
        let topology = Self { container };
        let neurons = topology.size().pixels();
        for (neuron, row) in topology.rows().enumerate() {
            let sound = row.is_sorted_by(|a, b| a < b)
                && row.last().is_some_and(|&last| (last as usize) < neurons)
                && !row.contains(&(neuron as u32));
            require(sound, "sources", || {
                format!("neuron {neuron} must listen to distinct other neurons, numbered below {neurons}")
            })?;
        }
        Ok(topology)
    }

    /// Maps a topology file into memory and checks it.
    pub fn open(path: &Path) -> Result<Self> {
        Self::parse(Container::open(path)?).map_err(Error::file(path))
    }

    /// Reads a topology file into memory, after which the file may change.
    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(Container::read(path)?).map_err(Error::file(path))
    }

    /// Reads the bytes of a topology file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        Self::parse(Container::from_bytes(bytes)?)
    }

    fn parse(container: Container) -> Result<Self, Defect> {
        Ok(Self::within(container.expect(Kind::Topology)?)?)
    }

    /// The bytes of the topology file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let sources = self.container.section(Section::Sources);
        Container::build(Kind::Topology, self.size(), self.links(), &[sources]).bytes().to_vec()
    }

    /// Writes the topology file, atomically.
    pub fn save(&self, path: &Path) -> Result<()> {
        save(path, |file| file.write_all(&self.to_bytes()))
    }

    /// Writes the N×N matrix of ones in Matrix Market form. A row is a receiving neuron.
    pub fn export(&self, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
        let entries = self
            .sources()
            .iter()
            .enumerate()
            .map(|(link, &source)| (link / self.links(), source as usize, 1));
        write_matrix_market(
            out,
            (self.size().pixels(), self.size().pixels(), self.sources().len()),
            entries,
            workers,
        )
    }

    /// The width and height of the network.
    pub fn size(&self) -> Size {
        self.container.size()
    }

    /// Links into each neuron.
    pub fn links(&self) -> usize {
        self.container.links()
    }

    /// The sources of every neuron in turn.
    #[inline]
    pub fn sources(&self) -> &[u32] {
        self.container.section(Section::Sources)
    }

    /// The neurons that `neuron` listens to.
    #[inline]
    pub fn sources_of(&self, neuron: usize) -> &[u32] {
        &self.sources()[neuron * self.links()..][..self.links()]
    }

    /// The sources of each neuron.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, u32> {
        self.sources().chunks_exact(self.links())
    }
}

impl PartialEq for Topology {
    fn eq(&self, other: &Self) -> bool {
        self.size() == other.size() && self.sources() == other.sources()
    }
}
