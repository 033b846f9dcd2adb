//! The parameters of a random topology, and their defaults.

use sparsefield_base::{Layout, Result, Size, Workers, require, require_within};

use crate::generate::{Reach, Wiring, disc};
use crate::{Topology, check_links};

/// How sources are spread around the neuron that listens to them.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Family {
    /// Some from within a radius, and the rest from anywhere.
    #[default]
    NearFar,
    /// All from anywhere.
    Uniform,
    /// With a probability that falls with distance; the radius is the standard deviation.
    Gaussian,
}

/// A recipe for a random topology. The same recipe gives the same bytes on any machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Blueprint {
    /// The width and height of the network.
    pub size: Size,
    /// Links into each neuron.
    pub links: usize,
    /// How the sources are spread.
    pub family: Family,
    /// How many of the links are near, in the near-far family. See [`Self::near`] for the default.
    pub near: Option<usize>,
    /// The reach of near links, or the gaussian's deviation. See [`Self::radius`] for the default.
    pub radius: Option<f64>,
    /// The share of links that must have their reverse. Near links also pair up by chance.
    pub reciprocity: f64,
    /// Chooses among the topologies that fit the recipe.
    pub seed: u64,
}

impl Default for Blueprint {
    fn default() -> Self {
        Self {
            size: Size::DEFAULT,
            links: 16,
            family: Family::default(),
            near: None,
            radius: None,
            reciprocity: 0.0,
            seed: 0,
        }
    }
}

impl Blueprint {
    const MAX_RADIUS: f64 = 256.0;
    /// How far short of the asked reciprocity a topology may fall: pairing every link can be
    /// impossible, as when their number is odd.
    const RECIPROCITY_TOLERANCE: f64 = 0.01;

    sparsefield_base::setters! {
        with_size => size: Size;
        with_links => links: usize;
        with_family => family: Family;
        with_reciprocity => reciprocity: f64;
        with_seed => seed: u64;
        ?with_near => near: usize;
        ?with_radius => radius: f64;
    }

    /// Near links into each neuron: by default half of them but at most 6, if the radius holds that
    /// many. The defaults come from the experiments in `docs/results.md`.
    pub fn near(&self) -> usize {
        let room = || self.radius.map_or(usize::MAX, |radius| disc(radius.min(Self::MAX_RADIUS)).len());
        match self.family {
            Family::NearFar => self.near.unwrap_or_else(|| self.links.div_ceil(2).min(6).min(room())),
            Family::Uniform | Family::Gaussian => 0,
        }
    }

    /// The radius in pixels: by default the smallest whole one from 2 up whose disc leaves a choice
    /// of near sources, or 8 for the gaussian family.
    pub fn radius(&self) -> f64 {
        self.radius.unwrap_or_else(|| match self.family {
            Family::Gaussian => 8.0,
            _ => (self.near() as f64 / 2.5).sqrt().ceil().max(2.0),
        })
    }

    /// Draws the topology.
    pub fn generate(&self) -> Result<Topology> {
        self.generate_with(Workers::SERIAL)
    }

    /// Wiring for any layout, in place of the blueprint's size. Planes lie one below another, and a
    /// vector, which has no near or far, is wired uniformly.
    pub fn generate_for(&self, layout: Layout, workers: Workers) -> Result<Topology> {
        let size = Size::new(layout.size().width(), layout.size().height() * layout.planes())?;
        let own = if layout.is_vector() {
            Self { family: Family::Uniform, near: None, radius: None, ..*self }
        } else {
            *self
        };
        let flat = own.with_size(size).generate_with(workers)?;
        if flat.layout() == layout {
            return Ok(flat);
        }
        Topology::new(layout, flat.links(), flat.sources().map(|source| source as u32).collect())
    }

    /// Like [`Self::generate`], and reports its progress.
    pub fn generate_with(&self, workers: Workers) -> Result<Topology> {
        self.check()?;
        let mut wiring = Wiring::new(self.size, self.links, self.reciprocity, self.seed);
        match self.family {
            Family::NearFar => {
                wiring.add(&Reach::Within(disc(self.radius())), self.near(), workers)?;
                wiring.add(&Reach::Anywhere, self.links, workers)?;
            }
            Family::Uniform => wiring.add(&Reach::Anywhere, self.links, workers)?,
            Family::Gaussian => wiring.add(&Reach::Gaussian(self.radius()), self.links, workers)?,
        }
        let paired = wiring.paired_share();
        let topology = Topology::new(self.size, self.links, wiring.into_sources())?;
        let floor = self.reciprocity - Self::RECIPROCITY_TOLERANCE;
        let reached = if paired >= floor { paired } else { topology.reciprocal_share(workers)? };
        require(reached >= floor, "reciprocity", || {
            format!("this wiring reaches only {reached:.2}; ask for less")
        })?;
        Ok(topology)
    }

    fn check(&self) -> Result<()> {
        check_links(self.size.into(), self.links)?;
        require_within("reciprocity", self.reciprocity, 0.0..=1.0)?;
        require(self.family == Family::NearFar || self.near.unwrap_or(0) == 0, "near", || {
            format!("the {} family has no near links", self.family)
        })?;
        require(self.family != Family::Uniform || self.radius.is_none(), "radius", || {
            "the uniform family has no radius".into()
        })?;
        require_within("near", self.near.unwrap_or(0), 0..=self.links)?;
        require_within("radius", self.radius(), 1.0..=Self::MAX_RADIUS)?;
        let (near, radius) = (self.near(), self.radius());
        let room = disc(radius).len();
        require(near <= room, "near", || {
            format!(
                "only {room} pixels lie within radius {radius}, not {near}; ask for fewer or a larger radius"
            )
        })
    }
}
