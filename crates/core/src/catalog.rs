//! The stored images' names, checksums and originals.

use std::collections::HashSet;

use fearless_simd::dispatch;
use sparsefield_base::{
    Array, Bitmap, Error, Layout, Result, Stack, Workers, distance, limits, require, require_within,
};
use twox_hash::XxHash3_64;

use crate::isa::{InstructionSet, simd};

/// What a recalled state turned out to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Match {
    /// The stored image with this index, pixel for pixel.
    Image(u32),
    /// The negative of the stored image with this index.
    Negative(u32),
    /// Neither.
    None,
}

/// The stored image that is nearest to a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// Its index. Of equally near images, the first is taken.
    pub image: usize,
    /// The pixels in which the two differ.
    pub distance: usize,
}

/// What a network knows of its images besides its weights. It labels a result, and has no part in
/// producing one.
#[derive(Clone, Debug)]
pub struct Catalog {
    names: Vec<String>,
    /// For each image, the checksum of it and of its negative.
    checksums: Array<[u64; 2]>,
    /// Sorted by checksum, with the preferred match first among equals.
    index: Vec<(u64, Match)>,
    originals: Option<(Layout, Array<u8>)>,
}

/// No images.
impl Default for Catalog {
    fn default() -> Self {
        Self { names: Vec::new(), checksums: Vec::new().into(), index: Vec::new(), originals: None }
    }
}

impl Catalog {
    /// Catalogues images under the given names, and keeps a copy of them.
    pub fn new(names: &[String], images: &Stack) -> Result<Self> {
        require(names.len() == images.len(), "names", || {
            format!("expected one for each of the {} images, not {}", images.len(), names.len())
        })?;
        let layout = images.layout();
        require_within("images", images.len(), 1..=limits::most_images(layout.neurons()))?;
        let checksums = images
            .iter()
            .map(|image| [XxHash3_64::oneshot(image.bytes()), XxHash3_64::oneshot(image.negative().bytes())]);
        let originals = Stack::collect(layout, images.iter()).into_bytes().into();
        Self::assemble(names.to_vec(), checksums.collect(), Some((layout, originals)))
    }

    /// The same without the originals.
    #[must_use]
    pub fn bare(&self) -> Self {
        Self { originals: None, ..self.clone() }
    }

    /// The names `"0"`, `"1"` and so on, for images that have none.
    pub fn numbered_names(count: usize) -> Vec<String> {
        (0..count).map(|index| index.to_string()).collect()
    }

    /// The names, each with `-2`, `-3` and so on if a stored image or an earlier name has it.
    pub fn unused_names(&self, names: &[String]) -> Vec<String> {
        let mut taken: HashSet<_> = self.names.iter().cloned().collect();
        let unused = |name: &String| {
            let mut choices =
                [name.clone()].into_iter().chain((2..).map(|number| format!("{name}-{number}")));
            choices.find(|choice| taken.insert(choice.clone())).expect("the choices never end")
        };
        names.iter().map(unused).collect()
    }

    pub(crate) fn assemble(
        names: Vec<String>,
        checksums: Array<[u64; 2]>,
        originals: Option<(Layout, Array<u8>)>,
    ) -> Result<Self> {
        require(
            names.iter().all(|name| name.len() <= limits::NAME_BYTES && !name.contains('\0')),
            "names",
            || format!("each must have at most {} bytes, and no NUL", limits::NAME_BYTES),
        )?;
        let images = (0..).zip(&*checksums).map(|(image, sums)| (sums[0], Match::Image(image)));
        let negatives = (0..).zip(&*checksums).map(|(image, sums)| (sums[1], Match::Negative(image)));
        let mut index: Vec<_> = images.chain(negatives).collect();
        index.sort_by_key(|&(checksum, _)| checksum);
        Ok(Self { names, checksums, index, originals })
    }

    pub(crate) fn checksums(&self) -> &[[u64; 2]] {
        &self.checksums
    }

    pub(crate) fn packed_originals(&self) -> Option<&[u8]> {
        self.originals.as_ref().map(|(_, bytes)| &**bytes)
    }

    /// The stored images, unless the catalog is bare.
    pub fn originals(&self) -> Option<Stack<'_>> {
        let (layout, bytes) = self.originals.as_ref()?;
        Stack::from_bytes(*layout, &**bytes).ok()
    }

    /// Like [`Self::originals`], for a job that cannot do without them.
    pub fn require_originals(&self) -> Result<Stack<'_>> {
        self.originals().ok_or_else(|| {
            Error::Lacking(match self.names.len() {
                0 => "this model knows of no stored images".into(),
                _ => "this model does not keep its original images; add them to it first".into(),
            })
        })
    }

    /// For each state, the nearest image. Without the originals, only an exact match is known.
    pub fn nearest(&self, states: &Stack, workers: Workers) -> Result<Vec<Option<Nearest>>> {
        self.originals.as_ref().map(|(layout, _)| layout.require("states", states.layout())).transpose()?;
        workers.map("", states.iter(), |state| {
            if let Match::Image(image) = self.recognise(state.bytes()) {
                return Ok(Some(Nearest { image: image as usize, distance: 0 }));
            }
            let (originals, mut nearest) = (self.packed_originals().unwrap_or_default(), None::<Nearest>);
            dispatch!(simd(InstructionSet::default()), _ => for (image, original) in originals.chunks(state.bytes().len()).enumerate() {
                let distance = distance(original, state.bytes());
                if nearest.is_none_or(|nearest| distance < nearest.distance) {
                    nearest = Some(Nearest { image, distance });
                }
            });
            // Bits find the image, but a distance is told in pixels.
            let original = |image: usize| Bitmap::from_bytes(state.layout(), originals.chunks(state.bytes().len()).nth(image).unwrap_or_default());
            Ok(nearest.map(|Nearest { image, .. }| Nearest { image, distance: original(image).differing_pixels(&state) }))
        })
    }

    /// For each image, the index of the same one in another catalog, as far as checksums tell.
    pub fn find_in(&self, other: &Self) -> Vec<Option<usize>> {
        let index = |checksums: &[u64; 2]| match other.look_up(checksums[0]) {
            Match::Image(index) => Some(index as usize),
            _ => None,
        };
        self.checksums.iter().map(index).collect()
    }

    /// The names, in the order in which the images were stored.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Recognises a packed state. Of identical images, the first is named.
    pub fn recognise(&self, packed: &[u8]) -> Match {
        if self.index.is_empty() { Match::None } else { self.look_up(XxHash3_64::oneshot(packed)) }
    }

    fn look_up(&self, checksum: u64) -> Match {
        match self.index.get(self.index.partition_point(|&(other, _)| other < checksum)) {
            Some(&(found, matched)) if found == checksum => matched,
            _ => Match::None,
        }
    }

    /// The name of the image that was matched, and not merely its negative.
    pub fn image_name(&self, matched: Match) -> Option<&str> {
        let Match::Image(index) = matched else { return None };
        self.names.get(index as usize).map(String::as_str)
    }

    /// The name of the image whose negative was matched.
    pub fn negative_name(&self, matched: Match) -> Option<&str> {
        let Match::Negative(index) = matched else { return None };
        self.names.get(index as usize).map(String::as_str)
    }

    /// A match in words: the image's name, "negative of" it, or "no match".
    pub fn describe(&self, matched: Match) -> String {
        let negative = || self.negative_name(matched).map(|name| format!("negative of {name}"));
        self.image_name(matched).map(String::from).or_else(negative).unwrap_or_else(|| "no match".into())
    }
}
