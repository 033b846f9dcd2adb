//! The entry point, and training on fixed wiring.

use sparsefield_base::{Result, Stack, Workers};
use sparsefield_core::Model;

use crate::correction::{correct, hebb};
use crate::draft::{Neuron, into_model, untrained};
use crate::lessons::Lessons;
use crate::wiring::{Candidates, Rewirer};
use crate::{Report, Rule, Settings, learned};

/// A model, and how well it stores its images.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// What recalling each image showed.
    pub report: Report,
}

/// Stores `images` under `names`.
///
/// Images that cannot be stored are no error: the report names them, and says what would help.
pub fn train(names: &[String], images: &Stack, settings: &Settings, workers: Workers) -> Result<Trained> {
    settings.check(images.size())?;
    let job = Job { lessons: &Lessons::new(names, images, workers)?, settings, workers };
    let Trained { model, report } =
        if settings.rule() == Rule::Learned { learned::train(job) } else { job.on_fixed_wiring() }?;
    let catalog = if settings.bare { job.lessons.catalog.bare() } else { job.lessons.catalog.clone() };
    Ok(Trained { model: model.with_catalog(catalog)?.with_settings(Some(&settings.record())), report })
}

/// What every stage of one training works from.
#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub lessons: &'a Lessons,
    pub settings: &'a Settings,
    pub workers: Workers<'a>,
}

/// The margins that rewiring demands of every neuron, one after another until the images recall
/// well. The first only asks that they be stable.
const DEMANDS: [f32; 3] = [Rewirer::STABLE, 0.6, 1.0];

impl Job<'_> {
    fn on_fixed_wiring(self) -> Result<Trained> {
        let Self { lessons, settings, .. } = self;
        let topology = settings.fixed_wiring(lessons.size, self.workers)?;
        let mut neurons = untrained(&topology);
        if settings.hebbian_start {
            neurons.iter_mut().enumerate().for_each(|(own, neuron)| hebb(own, neuron, lessons));
        }
        let mut curve = match settings.rule() {
            Rule::Hebb => vec![self.unstable(&neurons)],
            _ => correct(&mut neurons.iter_mut().enumerate().collect::<Vec<_>>(), self)?,
        };
        let mut trained = self.verified(&mut neurons, &curve)?;
        if settings.rewire {
            let candidates = Candidates::new(self);
            let rewirer = Rewirer::new(self, &candidates);
            for demand in DEMANDS {
                if trained.report.advice.is_some() {
                    rewirer.rewire(&mut neurons, demand)?;
                    curve.push(self.unstable(&neurons));
                    trained = self.verified(&mut neurons, &curve)?;
                }
            }
            let rows = trained.model.topology().rows().zip(topology.rows());
            trained.report.rewired_links =
                rows.map(|(new, old)| new.filter(|&source| !old.includes(source)).count()).sum();
        }
        Ok(trained)
    }

    /// The pixels of all images that the neurons leave unstable.
    pub fn unstable(self, neurons: &[Neuron]) -> usize {
        neurons.iter().enumerate().map(|(own, neuron)| neuron.unstable(own, self.lessons)).sum()
    }

    /// Makes the model and tries it. `curve` has the unstable pixels by epoch.
    pub fn verified(self, neurons: &mut [Neuron], curve: &[usize]) -> Result<Trained> {
        let model = into_model(neurons, self.lessons)?;
        Ok(Trained { report: Report::verify(&model, curve, self)?, model })
    }
}
