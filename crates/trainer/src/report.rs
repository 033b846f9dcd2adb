//! How well a model stores its images, found by recalling them.

use serde::Serialize;
use sparsefield_base::{Bitmap, Result, listed};
use sparsefield_core::Model;

use crate::job::Job;
use crate::targets::Twins;
use crate::trial::{Case, Trial, shortfall};
use crate::tuning::*;
use crate::verdict::{Advice, Verdict};

/// The outcome of training.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Links into each neuron.
    pub links: usize,
    /// The share of stored pixels that are unstable, at the start and after each epoch. Where links
    /// are chosen, each round of repair counts as an epoch.
    pub error_by_epoch: Vec<f64>,
    /// Each image, in the order given.
    pub images: Vec<ImageReport>,
    /// Pairs of images that no network can tell apart.
    pub twins: Vec<Twins>,
    /// Links that rewiring or editing replaced or added.
    pub rewired_links: usize,
    /// Whether every image but the twins has a good verdict.
    pub recalls_well: bool,
    /// What would help, if not.
    pub advice: Option<Advice>,
    /// Ranks attempts: the share of cues that lookup gets right and the network does not.
    #[serde(skip)]
    pub(crate) shortfall: f64,
}

/// How well one image is stored. The shares are of cues with [`Report::FLIP`] flips or, in grey and
/// colour, with [`Report::NOISE`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ImageReport {
    /// Its name.
    pub name: String,
    /// What the figures come to.
    pub verdict: Verdict,
    /// The neurons that one sweep changes in the clean image.
    pub unstable_pixels: usize,
    /// The share that was recalled exactly.
    pub exact_share: f64,
    /// The share that ended in another stored image.
    pub other_share: f64,
    /// The share that was nearest to this image: the ceiling for any network.
    pub nearest_share: f64,
    /// The mean share of wrong neurons after recall.
    pub pixel_error: f64,
}

impl ImageReport {
    /// Whether the image is a fixed point.
    pub fn stored(&self) -> bool {
        self.unstable_pixels == 0
    }

    /// Whether it is stored, and comes back from noise about as often as lookup finds it.
    pub fn recalls_well(&self) -> bool {
        self.verdict.is_good()
    }

    fn new(image: usize, unstable_pixels: usize, cases: &[&Case], job: Job) -> Self {
        let share = |test: fn(&Case) -> bool| {
            cases.iter().filter(|case| test(case)).count() as f64 / cases.len() as f64
        };
        let (exact_share, other_share) = (share(|case| case.wrong == 0), share(|case| case.is_confused));
        let nearest_share = share(|case| case.is_findable);
        // Only the cues on which the two disagree make their difference uncertain.
        let uncertainty = (share(|case| case.is_findable != (case.wrong == 0)) / cases.len() as f64).sqrt();
        let is_like = |other: &Bitmap| {
            (1..=job.neurons() / SIMILAR).contains(&other.distance(&job.targets.images[image]))
        };
        let verdict = if unstable_pixels > 0 {
            Verdict::Unstable
        } else if nearest_share - exact_share > TOLERATED_SHORTFALL + uncertainty {
            if 2.0 * other_share > 1.0 - exact_share { Verdict::Confused } else { Verdict::Inexact }
        } else if other_share > TOLERATED_SHORTFALL && job.targets.images.iter().any(is_like) {
            Verdict::Ambiguous
        } else {
            Verdict::Recalled
        };
        let pixel_error =
            cases.iter().map(|case| case.wrong).sum::<usize>() as f64 / (cases.len() * job.neurons()) as f64;
        Self {
            name: String::new(),
            verdict,
            unstable_pixels,
            exact_share,
            other_share,
            nearest_share,
            pixel_error,
        }
    }
}

impl Report {
    /// The share of pixels flipped in the cues that verify a model.
    pub const FLIP: f64 = FLIP;
    /// The deviation of the Gaussian noise that stands in their place for grey and colour.
    pub const NOISE: f64 = NOISE;

    /// Recalls every image from itself and from noise that no repair has seen. `unstable` has the
    /// unstable pixels by epoch. The images are not named yet.
    pub(crate) fn verify(model: &Model, unstable: &[usize], job: Job) -> Result<Self> {
        let targets = job.targets;
        let (clean, mut noisy) = (Trial::clean().run(model, job, 0)?, Trial::noise(job).run(model, job, 0)?);
        let of_image = |image: usize| {
            let cases: Vec<_> = noisy[image..].iter().step_by(targets.count()).collect();
            Ok(ImageReport::new(image, clean[image].wrong, &cases, job))
        };
        let images = job.workers.map("", 0..targets.count(), of_image)?;
        let separable = || {
            images
                .iter()
                .enumerate()
                .filter(|&(image, _)| targets.is_separable(image))
                .map(|(_, report)| report)
        };
        let recalls_well = separable().all(ImageReport::recalls_well);
        noisy.retain(|case| targets.is_separable(case.image));
        // Among networks that recall next to nothing, the one with fewer wrong pixels is better.
        let error = separable().map(|image| image.pixel_error + f64::from(!image.stored())).sum::<f64>()
            / targets.count() as f64;
        Ok(Self {
            links: model.topology().links(),
            error_by_epoch: unstable
                .iter()
                .map(|&pixels| pixels as f64 / (targets.count() * job.neurons()) as f64)
                .collect(),
            twins: targets.twins.clone(),
            rewired_links: 0,
            recalls_well,
            advice: (!recalls_well).then(|| Advice::after(job.settings)),
            shortfall: shortfall(&noisy) + error,
            images,
        })
    }

    /// A line for each thing that a user should know went wrong.
    pub fn warnings(&self) -> Vec<String> {
        let line = |heading: &str, items: Vec<String>| {
            (!items.is_empty()).then(|| format!("{heading}: {}", listed(&items)))
        };
        let pairs = |distance| {
            let twins = self.twins.iter().filter(|twins| twins.distance == distance);
            twins
                .map(|twins| twins.images.map(|image| self.images[image].name.as_str()).join(" and "))
                .collect()
        };
        let names = |verdict| {
            self.images
                .iter()
                .filter(|image| image.verdict == verdict)
                .map(|image| image.name.clone())
                .collect()
        };
        let lines = [
            line("the same image", pairs(0)),
            line("one pixel apart, so that they cannot both be stable", pairs(1)),
            line("not stored exactly", names(Verdict::Unstable)),
            line("stored, but often not recalled exactly from noise", names(Verdict::Inexact)),
            line("stored, but noise often leads to another image", names(Verdict::Confused)),
            line(
                "so like another image that noise confuses them, whatever the network",
                names(Verdict::Ambiguous),
            ),
            self.advice.map(|advice| advice.to_string()),
        ];
        lines.into_iter().flatten().collect()
    }
}
