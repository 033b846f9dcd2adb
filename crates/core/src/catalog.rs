//! The names of the stored images, and checksums to recognise them by.

use sparsefield_base::{Defect, Result, Stack, limits, require, require_within};
use xxhash_rust::xxh3::xxh3_64;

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

/// Names and checksums of the stored images. It labels a result, and has no part in producing one.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    names: Vec<String>,
    /// For each image, the checksum of it and of its negative.
    checksums: Vec<[u64; 2]>,
    /// Sorted by checksum, with the preferred match first among equals.
    index: Vec<(u64, Match)>,
}

impl Catalog {
    /// Catalogues images under the given names.
    pub fn new(names: &[String], images: &Stack) -> Result<Self> {
        require(names.len() == images.len(), "names", || {
            format!("expected one for each of the {} images, not {}", images.len(), names.len())
        })?;
        require_within("images", images.len(), 1..=limits::most_images(images.size().pixels()))?;
        let checksums =
            images.iter().map(|image| [xxh3_64(image.bytes()), xxh3_64(image.negative().bytes())]);
        Self::assemble(names.to_vec(), checksums.collect())
    }

    /// The names `"0"`, `"1"` and so on, for images that have none.
    pub fn numbered_names(count: usize) -> Vec<String> {
        (0..count).map(|index| index.to_string()).collect()
    }

    fn assemble(names: Vec<String>, checksums: Vec<[u64; 2]>) -> Result<Self> {
        require(
            names.iter().all(|name| name.len() <= limits::NAME_BYTES && !name.contains('\0')),
            "names",
            || format!("each must have at most {} bytes, and no NUL", limits::NAME_BYTES),
        )?;
        let images = (0..).zip(&checksums).map(|(image, sums)| (sums[0], Match::Image(image)));
        let negatives = (0..).zip(&checksums).map(|(image, sums)| (sums[1], Match::Negative(image)));
        let mut index: Vec<_> = images.chain(negatives).collect();
        index.sort_by_key(|&(checksum, _)| checksum);
        Ok(Self { names, checksums, index })
    }

    /// Reads the two sections of a model file.
    pub(crate) fn from_sections(checksums: &[[u64; 2]], names: &[u8]) -> Result<Self, Defect> {
        let text = str::from_utf8(names).map_err(|_| Defect::Invalid("the names are not UTF-8".into()))?;
        let ends = text.matches('\0').count();
        require(ends == checksums.len() && (text.is_empty() || text.ends_with('\0')), "names", || {
            format!("expected {}, each followed by a zero byte", checksums.len())
        })?;
        Ok(Self::assemble(text.split_terminator('\0').map(String::from).collect(), checksums.to_vec())?)
    }

    pub(crate) fn to_sections(&self) -> (&[u8], Vec<u8>) {
        let names = self.names.iter().flat_map(|name| name.bytes().chain([0]));
        (bytemuck::cast_slice(&self.checksums), names.collect())
    }

    /// The names, in the order in which the images were stored.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Recognises a packed state. Of identical images, the first is named.
    pub fn recognise(&self, packed: &[u8]) -> Match {
        let checksum = xxh3_64(packed);
        match self.index.get(self.index.partition_point(|&(other, _)| other < checksum)) {
            Some(&(found, matched)) if found == checksum => matched,
            _ => Match::None,
        }
    }

    /// The name of the image that was matched, and not merely its negative.
    pub fn image_name(&self, matched: Match) -> Option<&str> {
        let Match::Image(index) = matched else { return None };
        Some(&self.names[index as usize])
    }

    /// The name of the image whose negative was matched.
    pub fn negative_name(&self, matched: Match) -> Option<&str> {
        let Match::Negative(index) = matched else { return None };
        Some(&self.names[index as usize])
    }

    /// A match in words: the image's name, "negative of" it, or "no match".
    pub fn describe(&self, matched: Match) -> String {
        match matched {
            Match::Image(index) => self.names[index as usize].clone(),
            Match::Negative(index) => format!("negative of {}", self.names[index as usize]),
            Match::None => "no match".into(),
        }
    }
}
