//! Which files are meant by a list of files and folders.

use std::ffi::OsString;
use std::fs;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use image::ImageFormat;
use sparsefield_base::{Defect, Error, Result, Size, Workers, limits};

use crate::decode::format_of;
use crate::stems::{distinct, file_stem};
use crate::{Framing, Input, patterns};

/// Formats that people keep pictures in, and that the decoder does not know even by name.
const OTHER_PICTURES: [&str; 6] = ["heic", "heif", "jp2", "jxl", "psd", "svg"];
/// What file managers leave in folders, besides files whose names start with a dot.
const LITTER: [&str; 4] = ["thumbs.db", "desktop.ini", "__macosx", "icon\r"];

/// The image files among some inputs.
#[derive(Clone, Debug, Default)]
pub struct Found {
    /// The inputs in order, with each folder replaced by its images in order of name.
    pub files: Vec<Input>,
    /// What the folders held besides, apart from hidden files and file managers' litter.
    pub passed_over: Vec<PathBuf>,
}

/// Lists the images. A file in a folder counts as one if its name or its content says so, which
/// means that a damaged image is kept, and fails by name when it is read.
pub fn find(inputs: &[PathBuf]) -> Result<Found> {
    let (mut found, mut piped_bytes) = (Found::default(), 0);
    for input in inputs {
        if !fs::metadata(input).map_err(Error::io(input))?.is_dir() {
            let file = Input::at(input)?;
            piped_bytes += file.held_bytes() as u64;
            if piped_bytes > limits::FILE_BYTES {
                return Err(Error::file(input)(Defect::Image(
                    "the limit for all pipes together is 1 GiB".into(),
                )));
            }
            found.files.push(file);
            continue;
        }
        let entries =
            fs::read_dir(input).and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<OsString> = entries.map_err(Error::io(input))?;
        names.retain(|name| !is_litter(&name.to_string_lossy()));
        names.sort();
        let (images, others): (Vec<_>, Vec<_>) =
            names.iter().map(|name| input.join(name)).partition(|path| is_image(path));
        if images.is_empty() {
            return Err(Error::io(input)(std::io::Error::other("there are no images in this folder")));
        }
        found.files.extend(images.into_iter().map(Input::file));
        found.passed_over.extend(others);
    }
    Ok(found)
}

impl Found {
    /// Replaces each file that holds several patterns by those. A file that cannot be read is left
    /// for reading to report.
    pub fn split(&self, framing: impl Into<Framing>, workers: Workers) -> Result<Self> {
        let (framing, mut files, mut held) = (framing.into(), Vec::with_capacity(self.files.len()), 0);
        for (index, file) in self.files.iter().enumerate() {
            workers.report("listing", index, self.files.len())?;
            let may_hold_several = file.part().is_none() && !is_named_as_picture(file.path());
            match may_hold_several.then(|| file.patterns(framing, workers)) {
                Some(Ok(Some(patterns))) if patterns.len() > 1 => {
                    held += (patterns.samples.len()
                        + patterns.len() * (size_of::<Input>() + file.path().as_os_str().len()))
                        as u64;
                    files.extend(file.parts(patterns));
                }
                // At any size it would seem to hold several, and its reader would say only that.
                Some(Err(error))
                    if framing.size.is_none()
                        && matches!(file.patterns(framing.with_size(Size::DEFAULT), workers), Ok(Some(patterns)) if patterns.len() > 1) =>
                {
                    return Err(error);
                }
                _ => files.push(file.clone()),
            }
            if held > 2 * limits::FILE_BYTES {
                return Err(file.defect("the limit for all files of several patterns together is 2 GiB"));
            }
        }
        workers.heartbeat()?;
        Ok(Self { files, passed_over: self.passed_over.clone() })
    }

    /// The path of each image.
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.files.iter().map(Input::path)
    }

    /// Each file's stem. One of several patterns has the name that its file gives it, or else the
    /// stem and its number. A repeated stem gets `-2`, `-3` and so on, so that all differ, even on a
    /// file system that ignores case.
    pub fn stems(&self) -> Vec<OsString> {
        let stem = |file: &Input| {
            let mut stem = OsString::from(file.path().file_stem().unwrap_or_default());
            match file.part() {
                Some((patterns, index)) if !patterns.names.is_empty() => {
                    stem = file_stem(&patterns.names[index])
                }
                Some((patterns, index)) => {
                    stem.push(format!(
                        "-{:0digits$}",
                        index + 1,
                        digits = patterns.len().ilog10() as usize + 1
                    ));
                }
                None => {}
            }
            stem
        };
        distinct(self.files.iter().map(stem).collect())
    }

    /// A line for each entry that was passed over, except for Markdown notes.
    pub fn notices(&self) -> impl Iterator<Item = String> {
        let is_note = |path: &PathBuf| path.extension().is_some_and(|extension| extension == "md");
        self.passed_over
            .iter()
            .filter(move |path| !is_note(path))
            .map(|path| format!("{}: not an image, passed over", path.display()))
    }
}

fn is_litter(name: &str) -> bool {
    name.starts_with('.') || LITTER.contains(&name.to_lowercase().as_str())
}

fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

fn is_named_as_picture(path: &Path) -> bool {
    let extension = extension(path);
    ImageFormat::from_extension(&extension).is_some() || OTHER_PICTURES.contains(&extension.as_str())
}

fn is_image(path: &Path) -> bool {
    if is_named_as_picture(path) {
        // A broken link is a damaged image, but a pipe or device could be waited on for ever.
        return path.is_file() || !path.exists();
    }
    let has_image_content = || {
        let input = Input::file(path.into());
        let mut file = input.open(Workers::SERIAL).ok()?;
        // Two letters are all the signature that BMP and PNM have, and a note may start with them.
        let start = file.fill_buf().ok()?;
        let is_note = ["txt", "md"].contains(&extension(path).as_str()) && str::from_utf8(start).is_ok();
        Some((format_of(start).is_some() && !is_note) || patterns::is_meant(path, file))
    };
    path.is_file() && has_image_content() == Some(true)
}
