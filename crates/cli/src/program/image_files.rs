//! The files that images are written to.

use std::cell::RefCell;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use sparsefield_base::{Bitmap, Destination, Error, Layout, Stack, Workers, save, save_unsynced};
use sparsefield_image::Format;

use super::content::Content;
use super::mistake::Mistake;

/// Where each input's result goes.
pub struct ImageFiles {
    /// One for each input, one for all, or none.
    paths: Vec<PathBuf>,
    inputs: usize,
    content: Content,
    signature: String,
    /// The results so far, if they share a file.
    gathered: RefCell<Vec<Bitmap>>,
}

impl ImageFiles {
    /// `out` itself if it can hold them all, or else `<stem>.png` in the folder `out`, which is created.
    pub fn new(
        out: Option<&Path>,
        stems: Vec<OsString>,
        layout: Layout,
        command: &'static str,
    ) -> Result<Self> {
        let mut files = Self {
            paths: Vec::new(),
            inputs: stems.len(),
            content: Content::ResultOf(command),
            signature: Content::signature(command),
            gathered: RefCell::default(),
        };
        let Some(out) = out else { return Ok(files) };
        let is_folder = out.is_dir() || out.to_string_lossy().ends_with(std::path::is_separator);
        let is_stream =
            !is_folder && !matches!(Destination::of(out).map_err(Error::io(out))?, Destination::File(_));
        let format = Format::of(out).or_else(|error| if is_stream { Ok(Format::Png) } else { Err(error) });
        let holds_all = stems.len() == 1 || format.as_ref().is_ok_and(|format| format.holds_several());
        if !is_folder && holds_all && (is_stream || out.extension().is_some()) {
            let format = format.map_err(|error| Mistake(error.to_string()))?;
            format
                .check(layout, stems.len())
                .map_err(|error| Mistake(format!("{}: {error}", out.display())))?;
            return Ok(Self { content: Content::Image(format), paths: vec![out.into()], ..files });
        }
        ensure!(
            is_folder || format.is_err(),
            Mistake(format!(
                "{}: with {} images, the output must be a folder, .csv or .npy",
                out.display(),
                stems.len()
            ))
        );
        fs::create_dir_all(out).map_err(Error::io(out))?;
        let file = |mut stem: OsString| {
            stem.push(".png");
            out.join(stem)
        };
        files.paths = stems.into_iter().map(file).collect();
        Ok(files)
    }

    pub fn outputs(&self) -> Vec<(&Path, Content)> {
        self.paths.iter().map(|path| (path.as_path(), self.content)).collect()
    }

    /// The file for the input with this number.
    pub fn path(&self, number: usize) -> Option<&Path> {
        self.paths.get(number).or(self.paths.first()).map(PathBuf::as_path)
    }

    /// Writes the results of the inputs with these numbers. A shared file is written with the last,
    /// and so not at all if one is missing, since its rows would then be out of step with the inputs.
    pub fn write(&self, numbers: &[usize], mut images: Vec<Bitmap>, workers: Workers) -> Result<()> {
        let (paths, signature) = (&self.paths, Some(self.signature.as_str()));
        if let Content::Image(format) = self.content {
            let mut gathered = self.gathered.borrow_mut();
            gathered.append(&mut images);
            if gathered.len() == self.inputs {
                let all = Stack::collect(gathered[0].layout(), gathered.drain(..));
                save(&paths[0], |out| format.encode_all(out, &all, signature))?;
            }
        } else if !paths.is_empty() {
            workers.map("writing", numbers.iter().zip(&images), |(&number, image)| {
                save_unsynced(&paths[number], |out| Format::Png.encode(out, image, signature))
            })?;
        }
        Ok(())
    }
}
