//! Grey and colour, as a core and its readouts.
//!
//! Noise leaves nothing of a picture's fine bits, so no link comes from them. The top planes are the
//! core: a memory of their own, which is trained as any other. Every other neuron is a readout. It
//! listens to the core, and need only be right once that is.

use sparsefield_base::{Layout, Result};
use sparsefield_core::{Model, Network};

use crate::draft::{Draft, Link, Neuron};
use crate::job::Job;
use crate::lessons::Lessons;
use crate::targets::Targets;
use crate::trained::Trained;
use crate::tuning::*;
use crate::wiring::{Candidates, Effort, Search, Trouble};

/// Lets `method` train the core, and adds the readouts. When a model is edited, `method` is given
/// its core to start from, and its readouts are kept where they are still right.
pub(crate) fn in_layers(
    job: Job,
    before: Option<&Model>,
    method: impl FnOnce(Job, Option<&Model>) -> Result<Trained>,
) -> Result<Trained> {
    let layout = core_layout(job, before)?;
    if layout == job.targets.layout {
        return method(job, before);
    }
    let core = Job { targets: &job.targets.coarse(layout, job.workers)?, ..job };
    let start = before.map(|model| {
        let mut draft = Draft::of(model);
        draft.neurons.truncate(layout.neurons());
        draft.build(core)
    });
    let Trained { model, report } = method(core, start.transpose()?.as_ref())?;
    let readouts = Job { targets: &job.targets.read_out_from(layout), ..job };
    let mut trained = Trained::verify(&mut with_readouts(&model, before, readouts)?, job)?;
    trained.report.error_by_epoch = report.error_by_epoch;
    Ok(trained)
}

/// The fewest planes that tell the images well apart, and that hold every source of `before`.
fn core_layout(job: Job, before: Option<&Model>) -> Result<Layout> {
    let Targets { layout, images, .. } = job.targets;
    // So few sources would need a far larger fan-out than the links suggest.
    if job.settings.max_fan_out.is_some() || layout.tones().bits() == 1 {
        return Ok(*layout);
    }
    let in_use = before.and_then(|model| model.topology().sources().max()).map_or(0, |source| source + 1);
    let wanted = CORE_SOURCES * job.settings.links.unwrap_or(images.len().max(MODEST_LINKS));
    for core in (1..layout.tones().bits()).map(|bits| layout.coarse(bits)) {
        let coarse: Vec<_> = images.iter().map(|image| image.with_planes_of(core)).collect();
        let stands_apart = |a: usize| {
            Ok((0..a).all(|b| {
                coarse[a].distance(&coarse[b]) >= layout.samples() / CORE_DISTANCE || images[a] == images[b]
            }))
        };
        if core.neurons() >= in_use.max(wanted)
            && !job.workers.map("comparing", 0..images.len(), stands_apart)?.contains(&false)
        {
            return Ok(core);
        }
    }
    Ok(*layout)
}

fn with_readouts(core: &Model, before: Option<&Model>, job: Job) -> Result<Draft> {
    let (links, first) = (core.topology().links(), core.layout().neurons());
    let candidates = Candidates::new(job, Lessons::clean(job.targets))?;
    let search = Search::quick(job, &candidates, links);
    let mut draft = match before {
        Some(model) => Draft::of(model),
        // A spare link could be too long.
        None if job.settings.max_length.is_some() => search.wire()?,
        None => {
            let needed = ((job.targets.count() / IMAGES_PER_READOUT_LINK) | 1).max(FEWEST_LINKS).min(links);
            let mut draft = Search { links: needed, effort: Effort::readout(), ..search }.wire()?;
            job.workers.each("", draft.neurons[first..].iter_mut(), |neuron| fill_up(neuron, links))?;
            draft
        }
    };
    draft.neurons.splice(..first, Draft::of(core).neurons);
    let mending = Effort { loyalty: EDITING_LOYALTY[0], ..Effort::quick() };
    for (round, effort) in [mending, Effort::thorough()].into_iter().enumerate() {
        let trouble = |own: usize| {
            Ok(Trouble { images: misread(own, &draft.neurons[own], job.targets), ..Trouble::default() })
        };
        let troubles = (first..).zip(job.workers.map("checking", first..job.neurons(), trouble)?);
        let troubles: Vec<_> = troubles.filter(|(_, trouble)| !trouble.images.is_empty()).collect();
        if !troubles.is_empty() || draft.neurons[first].links.len() != links {
            Search { effort, ..search }.revise(&mut draft.neurons, troubles.into_iter(), round)?;
        }
    }
    Ok(draft)
}

/// Every neuron has the same number of links, so a readout's spare ones have no weight.
fn fill_up(neuron: &mut Neuron, links: usize) {
    let mut taken: Vec<_> = neuron.links.iter().map(|link| link.source).collect();
    taken.sort_unstable();
    let spare = (0..).filter(|source| taken.binary_search(source).is_err()).take(links - taken.len());
    neuron.links.extend(spare.map(|source| Link { source, weight: 0 }));
}

/// The images in which a neuron is wrong although its sources are right.
fn misread(own: usize, neuron: &Neuron, targets: &Targets) -> Vec<u32> {
    let mut fields = vec![i32::from(neuron.bias); targets.count()];
    for link in neuron.links.iter().filter(|link| link.weight != 0) {
        for (image, field) in fields.iter_mut().enumerate() {
            *field += i32::from(link.weight) * targets.spin(link.source as usize, image);
        }
    }
    let is_wrong = |&image: &u32| (fields[image as usize] >= 0) != (targets.spin(own, image as usize) > 0);
    (0..targets.count() as u32).filter(is_wrong).collect()
}
