//! A checked wiring.

use std::io::{self, Write};

use sparsefield_base::{Layout, Result, Workers, limits, require};

use crate::matrix_market::write_matrix_market;
use crate::sources::{NARROW_NEURONS, Sources, Stored};

/// For each neuron, the same number of distinct other neurons that it listens to, in rising order.
///
/// Clones are cheap: they share the sources.
#[derive(Clone, Debug)]
pub struct Topology {
    layout: Layout,
    links: usize,
    sources: Stored,
}

/// The most links that a neuron can have in a network of this many neurons.
pub fn most_links(neurons: usize) -> usize {
    limits::LINKS.min(neurons - 1).min(limits::TOTAL_LINKS / neurons)
}

/// Checks that a network of this layout can have `links` links into each neuron.
pub fn check_links(layout: Layout, links: usize) -> Result<()> {
    require(layout.neurons() > 1, "size", || "a network needs at least two neurons".into())?;
    let most = most_links(layout.neurons());
    require((1..=most).contains(&links), "links", || {
        format!("must be from 1 to {most} for a network of {layout}, not {links}")
    })
}

impl Topology {
    /// Takes `links` sources for each neuron in turn, in any order within a neuron.
    pub fn new(layout: impl Into<Layout>, links: usize, mut sources: Vec<u32>) -> Result<Self> {
        let layout = layout.into();
        check_links(layout, links)?;
        require(sources.len() == layout.neurons() * links, "sources", || {
            format!("expected {links} for each of {} neurons, not {} in all", layout.neurons(), sources.len())
        })?;
        sources.chunks_mut(links).for_each(<[u32]>::sort_unstable);
        let wide = Self::checked(layout, links, Stored::Wide(sources.into()))?;
        Ok(wide.narrowed())
    }

    /// Takes sources of the right number, and checks the rest.
    pub(crate) fn checked(layout: Layout, links: usize, sources: Stored) -> Result<Self> {
        let neurons = layout.neurons();
        let unsound = with_sources!(sources.view(), sources => first_unsound(sources, links, neurons));
        require(unsound.is_none(), "sources", || {
            format!(
                "neuron {} must listen to distinct other neurons, numbered below {neurons}",
                unsound.unwrap_or(0)
            )
        })?;
        Ok(Self { layout, links, sources })
    }

    /// With its sources in 16 bits if they fit.
    pub(crate) fn narrowed(&self) -> Self {
        match self.sources() {
            Sources::Wide(wide) if self.neurons() <= NARROW_NEURONS => {
                Self { sources: Stored::Narrow(wide.iter().map(|&source| source as u16).collect()), ..*self }
            }
            _ => self.clone(),
        }
    }

    /// Writes the N×N matrix of ones in Matrix Market form. A row is a receiving neuron.
    pub fn export(&self, out: &mut dyn Write, workers: Workers) -> io::Result<()> {
        let entries = self.sources().enumerate().map(|(link, source)| (link / self.links, source, 1));
        write_matrix_market(out, (self.neurons(), self.neurons(), self.sources().len()), entries, workers)
    }

    /// What the neurons stand for.
    pub fn layout(&self) -> Layout {
        self.layout
    }

    /// The number of neurons.
    #[inline]
    pub fn neurons(&self) -> usize {
        self.layout.neurons()
    }

    /// Links into each neuron.
    #[inline]
    pub fn links(&self) -> usize {
        self.links
    }

    /// The sources of every neuron in turn.
    #[inline]
    pub fn sources(&self) -> Sources<'_> {
        self.sources.view()
    }

    /// The neurons that `neuron` listens to.
    ///
    /// # Panics
    /// If there is no such neuron.
    #[inline]
    pub fn sources_of(&self, neuron: usize) -> Sources<'_> {
        self.sources().part(neuron * self.links, self.links)
    }

    /// The sources of each neuron.
    #[inline]
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Sources<'_>> {
        let (sources, links) = (self.sources(), self.links);
        (0..self.neurons()).map(move |neuron| sources.part(neuron * links, links))
    }
}

/// The first neuron whose sources do not rise, reach past the end, or include itself.
fn first_unsound<T: Copy + Ord + Into<u32>>(sources: &[T], links: usize, neurons: usize) -> Option<usize> {
    const BLOCK: usize = 1024;
    let is_unsound = |(neuron, row): (u32, &[T])| {
        !row.is_sorted_by(|a, b| a < b)
            || row.iter().any(|&source| source.into() == neuron || source.into() as usize >= neurons)
    };
    // Whole blocks are checked without a branch, which vectorises. Each link is set beside its
    // neuron's place in the block, and beside the next link unless that is another neuron's.
    let rows = (BLOCK / links).max(1).min(neurons);
    let places = Vec::from_iter((0..rows as u32).flat_map(|place| std::iter::repeat_n(place, links)));
    let is_suspect = |(first, block): &(u32, &[T])| {
        let mut found = false;
        for (&source, &place) in block.iter().zip(&places) {
            found |= (source.into() == first + place) | (source.into() >= neurons as u32);
        }
        for ((source, next), (place, next_place)) in
            block.iter().zip(&block[1..]).zip(places.iter().zip(&places[1..]))
        {
            found |= (source >= next) & (place == next_place);
        }
        found
    };
    let (first, block) = (0..).step_by(rows).zip(sources.chunks(rows * links)).find(is_suspect)?;
    (first..).zip(block.chunks(links)).position(is_unsound).map(|place| first as usize + place)
}

impl PartialEq for Topology {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout && self.sources().eq(other.sources())
    }
}
