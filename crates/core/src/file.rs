//! The model file. `docs/file-format.md` specifies the bytes.

use std::path::Path;

use sparsefield_base::container::{Container, Contents, Kind, Sections, Tag};
use sparsefield_base::{Access, Defect, Result, limits, require, require_within, save};
use sparsefield_topology::{Topology, file};

use crate::catalog::Catalog;
use crate::matrix::Matrix;
use crate::model::Model;
use crate::network::Network;

const WEIGHTS: Tag = *b"WGTS";
const BIASES: Tag = *b"BIAS";
const CHECKSUMS: Tag = *b"sums";
const NAMES: Tag = *b"name";
const ORIGINALS: Tag = *b"orig";
const SETTINGS: Tag = *b"sett";

impl Model {
    /// Maps a model file into memory and checks it. While it is open, the file must be replaced
    /// only by renaming, as [`Self::save`] does.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Container::load(path.as_ref(), Access::Map, parse)
    }

    /// Reads a model file into memory, after which the file may change.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        Container::load(path.as_ref(), Access::Read, parse)
    }

    /// Reads the bytes of a model file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Defect> {
        parse(Container::new(bytes.to_vec())?)
    }

    /// The bytes of the model file.
    pub fn to_bytes(&self) -> Vec<u8> {
        sections(self).to_bytes()
    }

    /// The length of the model file.
    pub fn file_bytes(&self) -> usize {
        sections(self).file_bytes()
    }

    /// Writes the model file, atomically.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        save(path.as_ref(), |out| sections(self).write(out))
    }
}

/// A file that may hold either a topology or a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Saved {
    /// The wiring, of either kind.
    pub topology: Topology,
    /// The model, if it is one.
    pub model: Option<Model>,
    /// The file's format version.
    pub version: u32,
    /// The file's length.
    pub bytes: usize,
}

impl Saved {
    /// Maps a file of either kind into memory and checks it.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Container::load(path.as_ref(), Access::Map, |container| {
            let (version, bytes) = (container.version(), container.file_bytes());
            let (topology, model) = match container.kind() {
                Kind::Topology => (file::parse(container)?, None),
                Kind::Model => parse(container).map(|model| (model.topology().clone(), Some(model)))?,
            };
            Ok(Self { topology, model, version, bytes })
        })
    }
}

fn sections(model: &Model) -> Sections<'_> {
    let (mut sections, catalog) = (file::sections(Kind::Model, model.topology()), model.catalog());
    sections.add(WEIGHTS, bytemuck::cast_slice(model.weights()));
    sections.add(BIASES, bytemuck::cast_slice(model.biases()));
    sections.add(CHECKSUMS, bytemuck::cast_slice(catalog.checksums()));
    sections.add(NAMES, catalog.names().iter().flat_map(|name| name.bytes().chain([0])).collect::<Vec<_>>());
    if let Some(settings) = model.settings() {
        sections.add(SETTINGS, settings.as_bytes());
    }
    if let Some(originals) = catalog.packed_originals() {
        sections.add(ORIGINALS, originals);
    }
    sections
}

fn parse(container: Container) -> Result<Model, Defect> {
    container.expect(Kind::Model)?;
    let (topology, contents) = if container.version() == 1 {
        version_1(container)?
    } else {
        let contents = container.tagged(&[file::TAGS, [WEIGHTS, BIASES]].concat())?;
        (file::read(&contents)?, contents)
    };
    let weights = contents.array(WEIGHTS, topology.sources().len())?;
    let (biases, catalog) = (contents.array(BIASES, topology.neurons())?, catalog(&contents, &topology)?);
    let model = Model::of(Matrix::new(topology, weights, biases)?).with_catalog(catalog)?;
    Ok(model.with_settings(text(&contents, SETTINGS)?))
}

/// Version 1 had the first five kinds of section, in a fixed order.
fn version_1(container: Container) -> Result<(Topology, Contents), Defect> {
    let (images, name_bytes) = (container.number(28)? as usize, container.number(32)? as usize);
    require_within("images", images, 0..=limits::IMAGES)?;
    file::read_version_1(container, |neurons, links| {
        vec![(WEIGHTS, links), (BIASES, 2 * neurons), (CHECKSUMS, 16 * images), (NAMES, name_bytes)]
    })
}

fn catalog(contents: &Contents, topology: &Topology) -> Result<Catalog, Defect> {
    let (names, images) =
        (text(contents, NAMES)?.unwrap_or_default(), contents.length(CHECKSUMS).unwrap_or(0) / 16);
    require_within("images", images, 0..=limits::most_images(topology.neurons()))?;
    let is_whole = names.matches('\0').count() == images && (names.is_empty() || names.ends_with('\0'));
    require(is_whole, "names", || format!("expected {images}, each followed by a zero byte"))?;
    if images == 0 {
        return Ok(Catalog::default());
    }
    let layout = topology.layout();
    let originals =
        contents.length(ORIGINALS).map(|_| contents.array(ORIGINALS, images * layout.bytes())).transpose()?;
    let names = names.split_terminator('\0').map(String::from).collect();
    Ok(Catalog::assemble(names, contents.array(CHECKSUMS, images)?, originals.map(|bytes| (layout, bytes)))?)
}

fn text(contents: &Contents, tag: Tag) -> Result<Option<&str>, Defect> {
    let text = contents.bytes(tag).map(str::from_utf8).transpose();
    text.map_err(|_| Defect::Invalid(format!("the section {} is not UTF-8", tag.escape_ascii())))
}
