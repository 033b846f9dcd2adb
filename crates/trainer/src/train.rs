//! The way in to every kind of training.

use sparsefield_base::{Result, Stack, Workers};
use sparsefield_core::Catalog;

use crate::job::Job;
use crate::settings::{Rule, Settings};
use crate::targets::Targets;
use crate::trained::Trained;
use crate::{fixed, learned};

/// Stores `images` under `names`.
///
/// Images that cannot be stored are no error: the report names them, and says what would help.
pub fn train(names: &[String], images: &Stack, settings: &Settings, workers: Workers) -> Result<Trained> {
    run(
        names,
        images,
        settings,
        workers,
        if settings.rule() == Rule::Learned { learned::train } else { fixed::train },
    )
}

/// Checks the arguments, lets `method` make the network, and only then gives that its labels.
pub(crate) fn run(
    names: &[String],
    images: &Stack,
    settings: &Settings,
    workers: Workers,
    method: impl FnOnce(Job) -> Result<Trained>,
) -> Result<Trained> {
    settings.check(images.layout())?;
    let catalog = Catalog::new(names, images)?;
    let Trained { model, mut report } =
        method(Job { targets: &Targets::new(images, workers)?, settings, workers })?;
    report.images.iter_mut().zip(names).for_each(|(image, name)| image.name.clone_from(name));
    let model = model.with_catalog(if settings.bare { catalog.bare() } else { catalog })?;
    Ok(Trained { model: model.with_settings(Some(&settings.record())), report })
}
