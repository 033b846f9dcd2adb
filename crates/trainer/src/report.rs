//! How well a model stores its images, found by recalling them.

use serde::Serialize;
use sparsefield_base::{Result, listed};
use sparsefield_core::{Model, Options};

use crate::lessons::Lessons;
use crate::train::Job;
use crate::trial::Trial;
use crate::{Rule, Settings};

/// The outcome of training.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Links into each neuron.
    pub links: usize,
    /// The share of stored pixels that are unstable, at the start and after each epoch. With learned
    /// wiring, it is given before and after the corrections that follow each search.
    pub error_by_epoch: Vec<f64>,
    /// Each image, in the order given.
    pub images: Vec<ImageReport>,
    /// Pairs of images that no network can tell apart.
    pub twins: Vec<Twins>,
    /// Links that rewiring replaced.
    pub rewired_links: usize,
    /// What would help, if some image is not stored or does not recall well.
    pub advice: Option<String>,
}

/// How well one image is stored.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImageReport {
    /// Its name.
    pub name: String,
    /// The pixels that one sweep changes in the clean image.
    pub unstable_pixels: usize,
    /// The share of cues with [`Report::FLIP`] flips that were recalled exactly.
    pub exact_share: f64,
    /// The mean share of wrong pixels after recall from those cues.
    pub pixel_error: f64,
}

/// Two images that are equal, or that differ in one pixel. That pixel's neuron sees the same inputs
/// in both, so at most one of them can be stable.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Twins {
    /// The indices of the two images.
    pub images: [usize; 2],
    /// The pixels in which they differ: 0 or 1.
    pub distance: usize,
}

impl ImageReport {
    /// Whether the image is a fixed point.
    pub fn stored(&self) -> bool {
        self.unstable_pixels == 0
    }

    /// Whether it is stored, and comes back from noise with at most 0.1% of its pixels wrong.
    pub fn recalls_well(&self) -> bool {
        self.stored() && self.pixel_error <= Report::TOLERATED_ERROR
    }
}

impl Report {
    /// The share of pixels flipped in the cues that verify a model.
    pub const FLIP: f64 = 0.2;
    /// The mean share of wrong pixels up to which an image counts as recalled.
    pub const TOLERATED_ERROR: f64 = 0.001;

    /// Recalls every image from itself and from noise. `curve` has the unstable pixels by epoch.
    pub(crate) fn verify(model: &Model, curve: &[usize], job: Job) -> Result<Self> {
        let Job { lessons, settings, .. } = job;
        let (count, pixels) = (lessons.count(), lessons.size.pixels());
        let cues_each = (256 / count).max(4);
        let one_sweep = Options::default().with_sweeps(1);
        let clean = Trial { cues: count, flip: 0.0, options: one_sweep }.mistakes(model, job)?;
        let noisy = Trial { cues: count * cues_each, flip: Self::FLIP, options: Options::default() }
            .mistakes(model, job)?;
        let error_by_epoch =
            curve.iter().map(|&unstable| unstable as f64 / (count * pixels) as f64).collect();
        let image_report = |(image, name): (usize, &String)| {
            let wrong: Vec<_> = noisy[image..].iter().step_by(count).copied().collect();
            ImageReport {
                name: name.clone(),
                unstable_pixels: clean[image],
                exact_share: wrong.iter().filter(|&&pixels| pixels == 0).count() as f64 / cues_each as f64,
                pixel_error: wrong.iter().sum::<usize>() as f64 / (cues_each * pixels) as f64,
            }
        };
        let images = lessons.catalog.names().iter().enumerate().map(image_report).collect();
        let mut report = Self {
            links: model.topology().links(),
            error_by_epoch,
            images,
            twins: twins(lessons),
            rewired_links: 0,
            advice: None,
        };
        let all_well = report.separable().all(ImageReport::recalls_well);
        report.advice = (!all_well).then(|| advice(settings).into());
        Ok(report)
    }

    /// The share of noisy cues that were recalled exactly, leaving out twins.
    pub(crate) fn exact_share(&self) -> f64 {
        1.0 - self.mean(|image| 1.0 - image.exact_share)
    }

    /// Ranks attempts. It is at most one if every image recalls well, and above one if not.
    pub(crate) fn shortfall(&self) -> f64 {
        let unstored = self.mean(|image| f64::from(!image.stored()));
        let error = self.mean(|image| image.pixel_error);
        match self.advice {
            None => 1.0 - self.exact_share(),
            Some(_) => 1.0 + 0.1 * libm::log1p(error / Self::TOLERATED_ERROR) + unstored,
        }
    }

    fn mean(&self, figure: impl Fn(&ImageReport) -> f64) -> f64 {
        self.separable().map(figure).sum::<f64>() / self.separable().count().max(1) as f64
    }

    /// The images that have no twin one pixel away.
    fn separable(&self) -> impl Iterator<Item = &ImageReport> {
        let is_twin =
            |image| self.twins.iter().any(|twins| twins.distance == 1 && twins.images.contains(&image));
        self.images.iter().enumerate().filter(move |&(image, _)| !is_twin(image)).map(|(_, report)| report)
    }

    /// A line for each thing that a user should know went wrong.
    pub fn warnings(&self) -> Vec<String> {
        let name = |image: usize| &self.images[image].name;
        let twins = [(0, "the same image"), (1, "one pixel apart, so that they cannot both be stable")];
        let twins = twins.into_iter().filter_map(|(distance, heading)| {
            let pairs = self.twins.iter().filter(|twins| twins.distance == distance);
            let pairs: Vec<_> =
                pairs.map(|&Twins { images: [a, b], .. }| format!("{} and {}", name(a), name(b))).collect();
            (!pairs.is_empty()).then(|| format!("{heading}: {}", listed(&pairs)))
        });
        let list = |heading: &str, include: fn(&ImageReport) -> bool| {
            let names: Vec<_> =
                self.images.iter().filter(|image| include(image)).map(|image| image.name.as_str()).collect();
            (!names.is_empty()).then(|| format!("{heading}: {}", listed(&names)))
        };
        let unstored = list("not stored exactly", |image| !image.stored());
        let weak = list("stored, but not recalled well from 20% flips", |image| {
            image.stored() && !image.recalls_well()
        });
        twins.chain(unstored).chain(weak).chain(self.advice.clone()).collect()
    }
}

fn advice(settings: &Settings) -> &'static str {
    match settings.rule() {
        Rule::Learned if settings.links.is_some() => {
            "ask for more links, or leave their number to the trainer"
        }
        Rule::Learned => "more links did not help; use a larger size, or images that differ more",
        Rule::Paper if settings.rewire => "use a topology with more links, or fewer images",
        _ => "rewire the topology, use one with more links, or let the trainer learn the wiring",
    }
}

/// Pairs each image with the first earlier one that is within a pixel of it.
fn twins(lessons: &Lessons) -> Vec<Twins> {
    let dark: Vec<_> = lessons.images.iter().map(|image| image.count_dark()).collect();
    let twin_of = |b: usize| {
        let alike = (0..b).filter(|&a| dark[a].abs_diff(dark[b]) <= 1);
        alike
            .map(|a| Twins { images: [a, b], distance: lessons.images[a].distance(&lessons.images[b]) })
            .find(|twins| twins.distance <= 1)
    };
    (0..lessons.count()).filter_map(twin_of).collect()
}
