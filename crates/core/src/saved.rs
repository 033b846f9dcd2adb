//! A file that may be either a topology or a model.

use std::path::Path;

use sparsefield_base::{Error, Result};
use sparsefield_topology::Topology;
use sparsefield_topology::container::{Container, Kind};

use crate::Model;

/// What a sparsefield file turned out to hold.
#[derive(Clone, Debug)]
pub enum Saved {
    /// Wiring alone.
    Topology(Topology),
    /// A trained network.
    Model(Model),
}

impl Saved {
    /// Maps a file of either kind into memory and checks it.
    pub fn open(path: &Path) -> Result<Self> {
        let container = Container::open(path)?;
        let saved = match container.kind() {
            Kind::Topology => Topology::within(container).map(Self::Topology).map_err(Into::into),
            Kind::Model => Model::from_container(container).map(Self::Model),
        };
        saved.map_err(Error::file(path))
    }

    /// The wiring, of either kind.
    pub fn topology(&self) -> &Topology {
        match self {
            Self::Topology(topology) => topology,
            Self::Model(model) => model.topology(),
        }
    }
}
