//! The network that a command works on: a model file, or a dense network of some images.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::Args;
use sparsefield_base::{Size, Stack, Workers};
use sparsefield_core::{Dense, DenseRule, Model, Network};
use sparsefield_image::find;

use super::args::{one_of, read_images};
use super::mistake::Mistake;
use super::screen::{Screen, shown};

#[derive(Args)]
pub struct DenseArgs {
    /// Use the fully connected network of the images, by this rule [default: hebb]
    #[arg(long = "dense", id = "dense", value_name = "RULE", value_parser = one_of::<DenseRule>())]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "hebb", value_delimiter = ',')]
    pub rules: Vec<DenseRule>,
    /// Inverse temperature of the modern rule's softmax [default: 1]
    #[arg(long, value_name = "B", requires = "dense")]
    beta: Option<f64>,
    /// Size of the dense network, if there is no model [default: as for train]
    #[arg(long, value_name = "WxH", requires = "dense")]
    pub size: Option<Size>,
}

/// Turns `--dense RULE` into `--dense=RULE`. What follows `--dense` is otherwise a path, so clap cannot.
pub fn with_rules_attached(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut attached: Vec<OsString> = Vec::new();
    for argument in arguments {
        let are_rules = argument.to_string_lossy().split(',').all(|rule| rule.parse::<DenseRule>().is_ok());
        match attached.last_mut() {
            Some(last) if last == "--dense" && are_rules && !Path::new(&argument).exists() => {
                last.extend(["=".into(), argument]);
            }
            _ => attached.push(argument),
        }
    }
    attached
}

impl DenseArgs {
    /// A network for each rule.
    pub fn store(&self, names: &[String], images: &Stack, workers: Workers) -> Result<Vec<Dense>> {
        ensure!(
            self.beta.is_none() || self.rules.contains(&DenseRule::Modern),
            Mistake("--beta: has no effect without --dense=modern".into())
        );
        let store = |&rule| match (Dense::by_rule(rule, names, images, workers)?, self.beta) {
            (dense, Some(beta)) if rule == DenseRule::Modern => Ok(dense.with_beta(beta)?),
            (dense, _) => Ok(dense),
        };
        self.rules.iter().map(store).collect()
    }

    /// The one dense network of the images at `path`, and their files.
    pub fn read(&self, path: &Path, screen: &Screen, workers: Workers) -> Result<(Dense, Vec<PathBuf>)> {
        ensure!(self.rules.len() == 1, Mistake("--dense: only evaluate takes several rules".into()));
        let found = find(&[path.to_path_buf()])?;
        let set = read_images(&found, self.size, screen, workers)?;
        Ok((self.store(&set.names, &set.images, workers)?.remove(0), found.paths().map(Into::into).collect()))
    }

    /// The model at `path` or, if that was asked for, the dense network. Then the files that it came from.
    pub fn open(
        &self,
        path: &Path,
        screen: &Screen,
        workers: Workers,
    ) -> Result<(Box<dyn Network>, Vec<PathBuf>)> {
        if self.rules.is_empty() {
            ensure!(
                !path.is_dir(),
                "{}: it is a folder; give a model, or --dense to store its images",
                shown(path)
            );
            return Ok((Box::new(Model::open(path)?), vec![path.into()]));
        }
        let (dense, files) = self.read(path, screen, workers)?;
        Ok((Box::new(dense), files))
    }
}
