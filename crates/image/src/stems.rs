//! Names for files, all different.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;

/// Leaves room for a number and an extension within the 255 bytes that file systems allow.
const LONGEST_STEM: usize = 230;

/// Gives a repeated stem `-2`, `-3` and so on, so that all differ, even on a file system that
/// ignores case.
pub(crate) fn distinct(mut stems: Vec<OsString>) -> Vec<OsString> {
    let key = |stem: &OsString| stem.to_string_lossy().to_lowercase();
    let mut taken: HashSet<_> = stems.iter().map(key).collect();
    let mut uses = HashMap::new();
    for stem in &mut stems {
        let number = uses.entry(key(stem)).and_modify(|number| *number += 1).or_insert(1);
        while *number > 1 {
            let mut numbered = stem.clone();
            numbered.push(format!("-{number}"));
            if taken.insert(key(&numbered)) {
                *stem = numbered;
                break;
            }
            *number += 1;
        }
    }
    stems
}

/// A distinct file stem for each image's name.
pub fn file_stems(names: &[String]) -> Vec<OsString> {
    distinct(names.iter().map(|name| file_stem(name)).collect())
}

/// A name may be any text, so whatever would lead to another folder, hide the file or be refused by
/// some system becomes `_`.
pub(crate) fn file_stem(name: &str) -> OsString {
    let is_unsafe = |place, c: char| c.is_control() || "/\\:*?\"<>|".contains(c) || (place == 0 && c == '.');
    let fitting = name.char_indices().take_while(|(place, c)| place + c.len_utf8() <= LONGEST_STEM);
    let stem: String = fitting.map(|(place, c)| if is_unsafe(place, c) { '_' } else { c }).collect();
    if stem.is_empty() { "_".into() } else { stem.into() }
}
