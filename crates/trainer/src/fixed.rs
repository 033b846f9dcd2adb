//! Training on given wiring: the paper's rule, Hebb's, and rewiring.

use sparsefield_base::Result;
use sparsefield_topology::{Blueprint, Topology};

use crate::correction::{correct, hebb};
use crate::draft::Draft;
use crate::job::Job;
use crate::lessons::Lessons;
use crate::limits::{check_kept, most_allowed};
use crate::repair::repair;
use crate::settings::Rule;
use crate::trained::Trained;
use crate::trial::Trial;
use crate::tuning::*;
use crate::wiring::{Candidates, Effort, Search};

pub(crate) fn train(job: Job) -> Result<Trained> {
    let (settings, topology) = (job.settings, wiring(job)?);
    if settings.rewire {
        most_allowed(job.targets.layout, settings).map(drop)
    } else {
        check_kept(&topology, settings, job.workers)
    }?;
    let mut draft = Draft::untrained(&topology);
    if settings.hebbian_start {
        job.workers
            .each("starting", draft.neurons.iter_mut().enumerate(), |(own, neuron)| hebb(own, neuron, job))?;
    }
    if settings.rule() == Rule::Hebb {
        let mut trained = Trained::verify(&mut draft, job)?;
        let unstable = trained.report.images.iter().map(|image| image.unstable_pixels).sum::<usize>();
        trained.report.error_by_epoch.push(unstable as f64 / (job.targets.count() * job.neurons()) as f64);
        return Ok(trained);
    }
    draft.unstable = correct(&mut draft.neurons.iter_mut().enumerate().collect::<Vec<_>>(), job)?;
    if !settings.rewire {
        return Trained::verify(&mut draft, job);
    }
    let candidates = Candidates::new(job, Lessons::for_job(job)?)?;
    let effort = Effort {
        loyalty: REWIRING_LOYALTY,
        length_price: REWIRING_LENGTH,
        is_biased: true,
        ..Effort::quick()
    };
    let search = Search { effort, ..Search::quick(job, &candidates, topology.links()) };
    // Links beyond the limits must go, however well the network recalls.
    search.revise(&mut draft.neurons, [].into_iter(), 0)?;
    let mut trained = Trained::verify(&mut draft, job)?;
    if !trained.report.recalls_well {
        trained = Trained::verify(&mut repair(draft, search, &[Trial::noise(job)])?, job)?;
    }
    Ok(trained.count_changes_since(&topology))
}

/// The given topology, or else the default blueprint's.
fn wiring(Job { targets, settings, workers }: Job) -> Result<Topology> {
    if let Some(topology) = &settings.topology {
        return Ok(topology.clone());
    }
    let default = Blueprint::default().with_seed(settings.seed);
    default
        .with_links(settings.links.unwrap_or(default.links.min(targets.layout.neurons() - 1)))
        .generate_for(targets.layout, workers)
}
