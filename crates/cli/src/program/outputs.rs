//! Where results go, settled before any work starts.

use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use sparsefield_base::{Destination, Error, Workers, check_destination, save};
use sparsefield_lab::check_plot_name;

use super::content::Content;
use super::mistake::Mistake;
use super::screen::Screen;

/// Keeps outputs from destroying anything.
#[derive(clap::Args)]
pub struct Guard {
    /// Replace files even if they are not earlier outputs of the same kind
    #[arg(long, display_order = 99)]
    force: bool,
}

/// The outputs that were asked for, each with what it is to hold.
pub fn asked<const N: usize>(outputs: [(Option<&PathBuf>, Content); N]) -> Vec<(&Path, Content)> {
    outputs.into_iter().filter_map(|(path, content)| Some((path?.as_path(), content))).collect()
}

impl Guard {
    /// Checks that each output can be written, and that it would replace no input, no other output
    /// and nothing of another kind.
    pub fn check<'a>(
        &self,
        outputs: &[(&Path, Content)],
        inputs: impl IntoIterator<Item = &'a Path>,
        screen: &Screen,
        workers: Workers,
    ) -> Result<()> {
        let (mut places, mut folders, mut replaced) = (HashMap::new(), HashMap::new(), Vec::new());
        for (index, &(output, content)) in outputs.iter().enumerate() {
            workers.report("checking", index, outputs.len())?;
            let mistake = |problem: &str| Mistake(format!("{}: {problem}", output.display()));
            let file = match Destination::of(output).map_err(Error::io(output))? {
                Destination::File(file) => file,
                Destination::StandardOutput => {
                    ensure!(
                        !content.is_binary() || !io::stdout().is_terminal(),
                        mistake("this is a terminal; redirect it")
                    );
                    ensure!(screen.leave_standard_output(), mistake("two outputs would go there"));
                    continue;
                }
                _ => continue,
            };
            let (folder, name) = (file.parent().unwrap_or(&file), file.file_name().unwrap_or_default());
            let existing = fs::metadata(&file).ok();
            // Files in one folder stand or fall together, unless one is read-only.
            if !folders.contains_key(folder)
                || existing.as_ref().is_some_and(|found| found.permissions().readonly())
            {
                check_destination(output)?;
                folders.insert(folder.to_path_buf(), fs::canonicalize(folder).map_err(Error::io(output))?);
            }
            let place = match existing {
                Some(_) => fs::canonicalize(&file).map_err(Error::io(output))?,
                None => folders[folder].join(name),
            };
            ensure!(places.insert(place, output).is_none(), mistake("two outputs would go to this one file"));
            replaced.extend(existing.map(|_| (output, content)));
        }
        for input in inputs.into_iter().filter(|_| !replaced.is_empty()) {
            if let Some(output) = fs::canonicalize(input).ok().and_then(|input| places.get(&input)) {
                return Err(Mistake(format!(
                    "{}: this is also an input; choose another output",
                    output.display()
                ))
                .into());
            }
        }
        let refusals = workers.map("checking", replaced.iter(), |&(output, content)| {
            Ok((!self.force && !content.may_replace(output)).then_some((output, content)))
        })?;
        if let Some((output, content)) = refusals.into_iter().flatten().next() {
            let (output, kind) = (output.display(), content.describe());
            bail!(Mistake(format!(
                "{output}: this file is not {kind}, and would be lost; choose another output, or add --force"
            )));
        }
        let mut plots = outputs.iter().filter(|(_, content)| matches!(content, Content::Plot));
        Ok(plots.try_for_each(|(output, _)| check_plot_name(output))?)
    }
}

/// Saves `text` if there is a path for it.
pub fn save_text(path: Option<&PathBuf>, text: impl FnOnce() -> String) -> Result<()> {
    Ok(path.map_or(Ok(()), |path| save(path, |file| file.write_all(text().as_bytes())))?)
}
