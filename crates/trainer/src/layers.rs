//! Grey and colour, as a core and its readouts.
//!
//! A few planes are the core: a memory of their own, which is trained as any other. Every other
//! neuron is a readout. It listens to the core, and need only be right once that is.
//!
//! The core has the top plane, since that is what noise leaves. But pictures are much alike there, so
//! with many images it has the lowest one or two as well. Those are nearly random, and tell them apart best.

use sparsefield_base::Result;
use sparsefield_core::Model;

use crate::draft::{Draft, Link, Neuron};
use crate::job::Job;
use crate::lessons::Lessons;
use crate::planes::Planes;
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
    let planes = core_planes(job, before)?;
    if planes == job.targets.planes {
        return method(job, before);
    }
    let core = Job { targets: &job.targets.cut(&planes, job.workers)?, ..job };
    let start = before.map(|model| {
        let mut draft = Draft::of(model);
        let in_part = |neuron| planes.in_part(neuron).expect("the core holds every source");
        draft.neurons = (0..core.neurons())
            .map(|own| renumbered(&draft.neurons[planes.in_whole(own)], in_part))
            .collect();
        draft.build(core)
    });
    let Trained { model, report } = method(core, start.transpose()?.as_ref())?;
    let readouts = Job { targets: &job.targets.read_out_from(&planes), ..job };
    let mut trained = Trained::verify(&mut with_readouts(&model, &planes, before, readouts)?, job)?;
    trained.report.error_by_epoch = report.error_by_epoch;
    Ok(trained)
}

/// The fewest planes that tell the images well apart, and that hold every source of `before`.
fn core_planes(job: Job, before: Option<&Model>) -> Result<Planes> {
    let Targets { layout, images, planes: all, .. } = job.targets;
    let bits = layout.tones().bits();
    // So few sources would need a far larger fan-out than the links suggest.
    if job.settings.max_fan_out.is_some() || bits == 1 {
        return Ok(all.clone());
    }
    let mut in_use = vec![false; bits];
    before
        .iter()
        .flat_map(|model| model.topology().sources())
        .for_each(|source| in_use[source / layout.samples()] = true);
    // No change of brightness inverts two planes at once, but the second nearly doubles the work.
    let fine = bits - if images.len() <= ROOMY_IMAGES { 2 } else { 1 }..bits;
    let fine = if images.len() > FEW_IMAGES && is_grainy(bits - 1, job) { fine } else { 0..0 };
    let wanted = CORE_SOURCES * job.settings.links.unwrap_or(images.len().max(MODEST_LINKS));
    for top in (1 + usize::from(images.len() > OVERFULL_IMAGES)..bits).map(|top| Planes::of(*layout, 0..top))
    {
        let core = top.with((0..bits).filter(|&bit| in_use[bit]).chain(fine.clone()));
        if core.layout().neurons() >= wanted
            && let alike = alike_in(&top, job)?
            && alike <= images.len() / CORE_EXCEPTIONS
            && (alike == 0 || (core != top && alike_in(&core, job)? == 0))
        {
            return Ok(core);
        }
    }
    Ok(all.clone())
}

/// Whether a bit differs from one image to the next almost as if by chance, as the lowest does in photos.
fn is_grainy(bit: usize, Job { targets, .. }: Job) -> bool {
    let planes = Planes::of(targets.layout, [bit]);
    let parts = Vec::from_iter(targets.images.iter().map(|image| planes.cut(image)));
    let differing = parts.windows(2).map(|pair| pair[0].distance(&pair[1]));
    differing.sum::<usize>() as f64 >= GRAINY * (targets.count() * targets.layout.samples()) as f64
}

/// The images that these planes leave too like an earlier one.
fn alike_in(planes: &Planes, job: Job) -> Result<usize> {
    let Targets { layout, images, .. } = job.targets;
    let parts: Vec<_> = images.iter().map(|image| planes.cut(image)).collect();
    let is_alike = |a: usize| {
        Ok((0..a).any(|b| {
            parts[a].distance(&parts[b]) < layout.samples().div_ceil(CORE_DISTANCE) && images[a] != images[b]
        }))
    };
    Ok(job.workers.map("comparing", 0..images.len(), is_alike)?.into_iter().filter(|&alike| alike).count())
}

fn renumbered(neuron: &Neuron, number: impl Fn(usize) -> usize) -> Neuron {
    let links = neuron.links.iter().map(|link| Link { source: number(link.source as usize) as u32, ..*link });
    Neuron { links: links.collect(), bias: neuron.bias }
}

fn with_readouts(core: &Model, planes: &Planes, before: Option<&Model>, job: Job) -> Result<Draft> {
    let links = core.topology().links();
    let readouts = Vec::from_iter((0..job.neurons()).filter(|&own| job.targets.is_listener(own)));
    let candidates = Candidates::new(job, Lessons::clean(job.targets))?;
    let search = Search::quick(job, &candidates, links);
    let mut draft = match before {
        Some(model) => Draft::of(model),
        // A spare link could be too long.
        None if job.settings.max_length.is_some() => search.wire()?,
        None => {
            let needed = ((job.targets.count() / IMAGES_PER_READOUT_LINK) | 1).max(FEWEST_LINKS).min(links);
            let mut draft = Search { links: needed, effort: Effort::readout(), ..search }.wire()?;
            job.workers.each("", readouts.iter(), |&own| fill_up(&mut draft.neurons[own], links, planes))?;
            draft
        }
    };
    for (own, neuron) in Draft::of(core).neurons.iter().enumerate() {
        draft.neurons[planes.in_whole(own)] = renumbered(neuron, |source| planes.in_whole(source));
    }
    let mending = Effort { loyalty: EDITING_LOYALTY[0], ..Effort::quick() };
    for (round, effort) in [mending, Effort::thorough()].into_iter().enumerate() {
        let trouble = |&own: &usize| {
            Ok((
                own,
                Trouble { images: misread(own, &draft.neurons[own], job.targets), ..Trouble::default() },
            ))
        };
        let mut troubles = job.workers.map("checking", readouts.iter(), trouble)?;
        troubles.retain(|(_, trouble)| !trouble.images.is_empty());
        if !troubles.is_empty() || draft.neurons[readouts[0]].links.len() != links {
            Search { effort, ..search }.revise(&mut draft.neurons, troubles.into_iter(), round)?;
        }
    }
    Ok(draft)
}

/// Every neuron has the same number of links, so a readout's spare ones have no weight.
fn fill_up(neuron: &mut Neuron, links: usize, core: &Planes) {
    let mut taken: Vec<_> = neuron.links.iter().map(|link| link.source).collect();
    taken.sort_unstable();
    let sources = (0..core.layout().neurons()).map(|source| core.in_whole(source) as u32);
    let spare = sources.filter(|source| taken.binary_search(source).is_err()).take(links - taken.len());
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
