//! Where results go, settled before any work starts.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sparsefield_base::{Error, check_destination, save};
use sparsefield_image::{Format, Found};

/// Checks that each output can be written, and is neither an input nor another output.
pub fn check<'a>(
    outputs: impl IntoIterator<Item = &'a PathBuf>,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let (mut places, mut tried_folder, mut any_exists) = (HashMap::new(), None, false);
    for output in outputs {
        let exists = output.exists();
        // New files in one folder stand or fall together.
        let folder = match tried_folder.take().filter(|(parent, _)| !exists && *parent == output.parent()) {
            Some((_, folder)) => folder,
            None => {
                check_destination(output)?;
                let absolute = std::path::absolute(output).map_err(Error::io(output))?;
                resolve(absolute.parent().unwrap_or(&absolute))?
            }
        };
        let place =
            if exists { resolve(output)? } else { folder.join(output.file_name().unwrap_or_default()) };
        ensure!(
            places.insert(place, output).is_none(),
            "{}: two outputs would go to this one file",
            output.display()
        );
        (tried_folder, any_exists) = (Some((output.parent(), folder)), any_exists || exists);
    }
    for input in inputs.into_iter().filter(|_| any_exists) {
        if let Some(output) = fs::canonicalize(input).ok().and_then(|input| places.get(&input)) {
            bail!("{}: this is also an input; choose another output", output.display());
        }
    }
    Ok(())
}

fn resolve(path: &Path) -> Result<PathBuf> {
    Ok(fs::canonicalize(path).map_err(Error::io(path))?)
}

/// The file for each input's result: `out` itself for one input, or else `<stem>.png` in the folder
/// `out`, which is created.
pub fn for_images(out: &Path, found: &Found) -> Result<Vec<PathBuf>> {
    let is_folder = out.is_dir() || out.as_os_str().to_string_lossy().ends_with(std::path::is_separator);
    if !is_folder && found.files.len() == 1 && out.extension().is_some() {
        Format::of(out)?;
        return Ok(vec![out.into()]);
    }
    ensure!(
        is_folder || Format::of(out).is_err(),
        "{}: with {} inputs, the output must be a folder",
        out.display(),
        found.files.len()
    );
    fs::create_dir_all(out).map_err(Error::io(out))?;
    let file = |mut stem: std::ffi::OsString| {
        stem.push(".png");
        out.join(stem)
    };
    Ok(found.stems().into_iter().map(file).collect())
}

/// Saves `text` if there is a path for it.
pub fn save_text(path: Option<&PathBuf>, text: impl FnOnce() -> String) -> Result<()> {
    Ok(path.map_or(Ok(()), |path| save(path, |file| file.write_all(text().as_bytes())))?)
}
