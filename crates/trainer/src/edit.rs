//! Adding images to a model, and removing them.

use sparsefield_base::{Bitmap, Error, Result, Stack, Workers, listed, require};
use sparsefield_core::{Catalog, Match, Model, Network};

use crate::job::Job;
use crate::relearn::relearn;
use crate::report::Report;
use crate::settings::{Rule, Settings};
use crate::train::{run, train};
use crate::trained::Trained;

/// A model with learned wiring has at least this share of its weights at ±1, unless it is near
/// capacity. No other rule comes close.
const LEARNED_SHARE: f64 = 0.95;

/// Stores more images in a model, starting from its links and following its saved settings.
///
/// An image that is stored already is not stored again. A model without its originals must be given
/// all of them, with or without new images, and keeps them from then on. `rule` is needed only by a
/// model of format version 1 whose weights do not show how it was trained.
pub fn add(
    model: &Model,
    names: &[String],
    images: &Stack,
    rule: Option<Rule>,
    workers: Workers,
) -> Result<Trained> {
    model.layout().require("images", images.layout())?;
    let (catalog, given) = (model.catalog(), Catalog::new(names, images)?);
    let mut kept = originals(catalog, &given, images)?;
    let is_new =
        |(_, image): &(&String, Bitmap)| !matches!(catalog.recognise(image.bytes()), Match::Image(_));
    kept.extend(names.iter().zip(images.iter()).filter(is_new).map(|(name, image)| (name.clone(), image)));
    retrain(model, kept, Vec::new(), rule, workers)
}

/// Takes every image with one of these names out of a model, so that it no longer comes back.
pub fn remove(model: &Model, names: &[String], rule: Option<Rule>, workers: Workers) -> Result<Trained> {
    let (catalog, originals) = (model.catalog(), model.catalog().require_originals()?);
    let unknown: Vec<_> = names.iter().filter(|name| !catalog.names().contains(name)).collect();
    require(unknown.is_empty(), "names", || {
        format!("no image is called {}; there are {}", listed(&unknown), listed(catalog.names()))
    })?;
    let (removed, kept): (Vec<_>, Vec<_>) =
        catalog.names().iter().cloned().zip(originals.iter()).partition(|(name, _)| names.contains(name));
    require(!kept.is_empty(), "names", || "a model must keep at least one image".into())?;
    let gone = removed
        .into_iter()
        .map(|(_, image)| image)
        .filter(|image| kept.iter().all(|(_, other)| other != image))
        .collect();
    retrain(model, kept, gone, rule, workers)
}

/// The stored images with their names: the model's own, or else those among the given ones.
fn originals(catalog: &Catalog, given: &Catalog, images: &Stack) -> Result<Vec<(String, Bitmap)>> {
    if let Some(own) = catalog.originals() {
        return Ok(catalog.names().iter().cloned().zip(own.iter()).collect());
    }
    if catalog.names().is_empty() {
        return Err(Error::Lacking("this model knows of no stored images, so it cannot be edited".into()));
    }
    let places = catalog.find_in(given);
    let missing: Vec<_> = catalog
        .names()
        .iter()
        .zip(&places)
        .filter(|(_, place)| place.is_none())
        .map(|(name, _)| name)
        .collect();
    if !missing.is_empty() {
        return Err(Error::Lacking(format!(
            "this model does not keep its original images; add these too, as they were: {}",
            listed(&missing)
        )));
    }
    Ok(catalog
        .names()
        .iter()
        .cloned()
        .zip(places.into_iter().flatten().map(|place| images.get(place)))
        .collect())
}

fn retrain(
    model: &Model,
    kept: Vec<(String, Bitmap)>,
    removed: Vec<Bitmap>,
    rule: Option<Rule>,
    workers: Workers,
) -> Result<Trained> {
    let (names, images): (Vec<_>, Vec<_>) = kept.into_iter().unzip();
    let (images, removed) = (Stack::collect(model.layout(), images), Stack::collect(model.layout(), removed));
    if names == model.catalog().names() {
        // Only the originals are new, if anything, so the network stays as it is.
        let settings = saved_settings(model, rule);
        let verify =
            |job: Job| Ok(Trained { report: Report::verify(model, &[], job)?, model: model.clone() });
        let Trained { model: completed, report } =
            run(&names, &images, settings.as_ref().unwrap_or(&Settings::default()), workers, verify)?;
        let record = settings.map(|settings| settings.record()).ok();
        return Ok(Trained {
            model: completed.with_settings(record.as_deref().or(model.settings())),
            report,
        });
    }
    let settings = saved_settings(model, rule)?;
    let trained = match settings.rule() {
        Rule::Learned => run(&names, &images, &settings, workers, |job| relearn(model, &removed, job)),
        _ => train(&names, &images, &settings, workers),
    };
    Ok(trained?.count_changes_since(model.topology()))
}

fn saved_settings(model: &Model, rule: Option<Rule>) -> Result<Settings> {
    let settings = match model.settings() {
        Some(record) => serde_json::from_str(record).map_err(|error| {
            Error::Lacking(format!(
                "this release cannot follow the model's settings ({error}); upgrade sparsefield"
            ))
        })?,
        None => {
            let units = model.weights().iter().filter(|weight| weight.unsigned_abs() == 1).count();
            let shown =
                (units as f64 >= LEARNED_SHARE * model.weights().len() as f64).then_some(Rule::Learned);
            let unknown = || {
                Error::parameter(
                    "rule",
                    "this model does not say how it was trained; give learned, paper or hebb",
                )
            };
            Settings::default().with_rule(rule.or(shown).ok_or_else(unknown)?)
        }
    };
    require(rule.is_none_or(|rule| rule == settings.rule()), "rule", || {
        format!("the model's is {}", settings.rule())
    })?;
    let topology = (settings.rule() != Rule::Learned).then(|| model.topology().clone());
    Ok(Settings { topology, bare: false, ..settings })
}
