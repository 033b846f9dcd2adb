//! Fitting weights to whole recalls, when a few neurons are all that tells the images apart.
//!
//! Mean cues say too little then: each flipped pixel matters, and so does what the neurons tell each
//! other over several sweeps. So noisy cues are really swept, and each neuron's error is passed back
//! through those sweeps as if its threshold were smooth.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use sparsefield_base::{Bitmap, Layout, Purpose, Random, Result};
use sparsefield_core::simd;

use crate::adam::Adam;
use crate::draft::{Link, Neuron};
use crate::job::Job;
use crate::tuning::*;

/// Cues that are swept side by side, in vectors of sixteen.
const VECTORS: usize = 4;
const CUES: usize = 16 * VECTORS;
/// One neuron's value in each of those cues.
type Batch = [[f32; 16]; VECTORS];

/// The neurons that are dark in some images and light in others.
pub(crate) fn varying(job: Job) -> Vec<usize> {
    (0..job.neurons())
        .filter(|&neuron| !job.targets.times_dark(neuron).is_multiple_of(job.targets.count()))
        .collect()
}

/// Refits the `varying` neurons. They come to listen to each other alone, with a bias for the rest.
pub(crate) fn polish(neurons: &mut [Neuron], varying: &[usize], job: Job) -> Result<()> {
    if !job.settings.limits_wiring() {
        varying.iter().for_each(|&own| link_up(own, &mut neurons[own], varying, job));
    }
    let mut network = Network::of(neurons, varying, job);
    let layout = Layout::vector(varying.len())?;
    let part = |image: &Bitmap| Bitmap::from_pixels(layout, varying.iter().map(|&neuron| image.get(neuron)));
    let images: Vec<_> = job.targets.images.iter().map(part).collect();
    let (mut random, mut optimiser) =
        (Random::new(job.settings.seed, Purpose::Rehearsal, 0), Adam::new(network.weights.len()));
    for step in 0..POLISH_STEPS {
        job.workers.report("polishing", step, POLISH_STEPS)?;
        let ((cues, nearest), progress) = (draw(&images, &mut random), step as f32 / POLISH_STEPS as f32);
        let gradient = dispatch!(simd(job.settings.isa), simd => {
            let sweeps = network.sweep(simd, cues, if progress < 0.5 { POLISH_SWEEPS.0 } else { POLISH_SWEEPS.1 });
            network.gradient(simd, &sweeps, &nearest, (EARLY_SWEEPS.0 * (1.0 - 3.0 * progress)).max(EARLY_SWEEPS.1))
        });
        optimiser.step(&mut network.weights, &gradient, POLISH_RATE * (1.0 - progress));
    }
    network.round_into(neurons, varying, job);
    Ok(())
}

/// Moves the links from constant neurons to the varying ones that say most about this one.
fn link_up(own: usize, neuron: &mut Neuron, varying: &[usize], job: Job) {
    let is_free =
        |&source: &usize| source != own && neuron.links.iter().all(|link| link.source as usize != source);
    let mut free: Vec<_> = varying.iter().copied().filter(is_free).collect();
    free.sort_by_key(|&source| job.targets.hebb(own, source).abs());
    for link in neuron.links.iter_mut().filter(|link| varying.binary_search(&(link.source as usize)).is_err())
    {
        let Some(source) = free.pop() else { break };
        neuron.bias += i16::from(link.weight) * job.targets.spin(link.source as usize, 0) as i16;
        *link = Link { source: source as u32, weight: 0 };
    }
}

/// A few clean images and many noisy ones, and for each the images that are nearest to it.
fn draw<'a>(images: &'a [Bitmap], random: &mut Random) -> (Vec<Batch>, Vec<Vec<&'a Bitmap>>) {
    let (mut cues, mut nearest) = (vec![Batch::default(); images[0].layout().neurons()], Vec::new());
    for lane in 0..CUES {
        let flip =
            POLISH_FLIPS.start() + (POLISH_FLIPS.end() - POLISH_FLIPS.start()) * lane as f64 / CUES as f64;
        let cue = images[random.below(images.len())].flipped(if lane < 2 { 0.0 } else { flip }, random);
        cues.iter_mut()
            .zip(cue.spins())
            .for_each(|(batch, spin)| batch.as_flattened_mut()[lane] = spin.into());
        let least = images.iter().map(|image| image.distance(&cue)).min();
        nearest.push(images.iter().filter(|image| Some(image.distance(&cue)) == least).collect());
    }
    (cues, nearest)
}

/// For each cue, that of its nearest images which recall came closest to, and how much it counts.
#[inline(always)]
fn aim(outputs: &[Batch], nearest: &[Vec<&Bitmap>]) -> (Vec<Batch>, Batch) {
    let (mut wanted, mut care) = (outputs.to_vec(), Batch::default());
    for (lane, images) in nearest.iter().enumerate() {
        let with_errors = |image: &&Bitmap| {
            let spins = image.spins();
            let errors = outputs
                .iter()
                .zip(&spins)
                .map(|(batch, &spin)| 0.5 - 0.5 * f32::from(spin) * batch.as_flattened()[lane]);
            (errors.sum::<f32>(), spins)
        };
        let (errors, spins) =
            images.iter().map(with_errors).min_by(|a, b| a.0.total_cmp(&b.0)).expect("some image is nearest");
        care.as_flattened_mut()[lane] = HOPELESS_ERRORS / (HOPELESS_ERRORS + errors);
        wanted.iter_mut().zip(spins).for_each(|(batch, spin)| batch.as_flattened_mut()[lane] = spin.into());
    }
    (wanted, care)
}

/// What the neurons sent into one sweep, counted from their means, and their smooth outputs.
struct Sweep {
    sent: Vec<Batch>,
    outputs: Vec<Batch>,
}

/// The varying neurons, numbered among themselves, with real weights.
struct Network {
    /// For each neuron, the place in its links and the number of each varying source.
    sources: Vec<Vec<(usize, usize)>>,
    /// For each neuron in turn, its bias and then a weight for each of those.
    weights: Vec<f32>,
    /// Each neuron's mean over the images. Sources count from there, so that a weight can change
    /// without upsetting the bias.
    means: Vec<f32>,
}

impl Network {
    fn of(neurons: &[Neuron], varying: &[usize], Job { targets, .. }: Job) -> Self {
        let means: Vec<_> = varying
            .iter()
            .map(|&own| 2.0 * targets.times_dark(own) as f32 / targets.count() as f32 - 1.0)
            .collect();
        let mut network = Self { sources: Vec::new(), weights: Vec::new(), means };
        for neuron in varying.iter().map(|&own| &neurons[own]) {
            let (mut bias, mut sources, mut weights) = (f32::from(neuron.bias), Vec::new(), Vec::new());
            for (place, link) in neuron.links.iter().enumerate() {
                let (weight, source) =
                    (f32::from(link.weight), varying.binary_search(&(link.source as usize)));
                bias += weight
                    * source.map_or_else(
                        |_| targets.spin(link.source as usize, 0) as f32,
                        |source| network.means[source],
                    );
                sources.extend(source.map(|source| (place, source)));
                weights.extend(source.map(|_| weight));
            }
            let scale =
                POLISH_NORM / weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt().max(1.0);
            network.weights.extend([bias].iter().chain(&weights).map(|weight| weight * scale));
            network.sources.push(sources);
        }
        network
    }

    /// Each neuron's sources, and the place of its bias in the weights.
    fn rows(&self) -> impl Iterator<Item = (&[(usize, usize)], usize)> {
        self.sources.iter().scan(0, |first, sources| {
            Some((&sources[..], std::mem::replace(first, *first + 1 + sources.len())))
        })
    }

    #[inline(always)]
    fn sweep<S: Simd>(&self, simd: S, mut state: Vec<Batch>, sweeps: usize) -> Vec<Sweep> {
        let (zero, one, mut record) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0), Vec::new());
        for _ in 0..sweeps {
            let (mut sent, mut outputs) = (state.clone(), state.clone());
            for (batch, mean) in sent.iter_mut().zip(&self.means) {
                batch.as_flattened_mut().iter_mut().for_each(|spin| *spin -= mean);
            }
            for (own, (sources, first)) in self.rows().enumerate() {
                let mut fields = [f32x16::splat(simd, self.weights[first]); VECTORS];
                for (&(_, source), &weight) in sources.iter().zip(&self.weights[first + 1..]) {
                    for (field, input) in fields.iter_mut().zip(&sent[source]) {
                        *field += f32x16::load_array_ref(simd, input) * weight;
                    }
                }
                for (vector, field) in fields.into_iter().enumerate() {
                    let (smooth, sign) =
                        (field / (field * field + one).sqrt(), field.simd_ge(zero).select(one, -one));
                    outputs[own][vector] = smooth.into();
                    state[own][vector] = (sign * (1.0 - SMOOTHNESS) + smooth * SMOOTHNESS).into();
                }
            }
            record.push(Sweep { sent, outputs });
        }
        record
    }

    /// The slope of the error of some recalls, for each weight. `early` weighs the first sweeps.
    #[inline(always)]
    fn gradient<S: Simd>(&self, simd: S, sweeps: &[Sweep], nearest: &[Vec<&Bitmap>], early: f32) -> Vec<f32> {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let (wanted, care) = aim(&sweeps[sweeps.len() - 1].outputs, nearest);
        let (mut gradient, mut later) = (vec![zero; self.weights.len()], vec![[zero; VECTORS]; wanted.len()]);
        for (sweep, Sweep { sent, outputs }) in sweeps.iter().enumerate().rev() {
            let (mut earlier, urgency) =
                (vec![[zero; VECTORS]; wanted.len()], if sweep + 1 < POLISH_SWEEPS.0 { early } else { 1.0 });
            for (own, (sources, first)) in self.rows().enumerate() {
                let mut errors = [zero; VECTORS];
                for (vector, error) in errors.iter_mut().enumerate() {
                    let output = f32x16::load_array_ref(simd, &outputs[own][vector]);
                    let direct = (output - f32x16::load_array_ref(simd, &wanted[own][vector]))
                        * (one - output * output * SURENESS_DISCOUNT);
                    // Bounded, since a slope can grow with every sweep that it passes through.
                    let passed_back =
                        (later[own][vector] * (one - output * output)).max(one * -4.0).min(one * 4.0);
                    *error = direct * f32x16::load_array_ref(simd, &care[vector]) * urgency + passed_back;
                    gradient[first] += *error;
                }
                for (link, &(_, source)) in (first + 1..).zip(sources) {
                    let mut slope = gradient[link];
                    for vector in 0..VECTORS {
                        slope += errors[vector] * f32x16::load_array_ref(simd, &sent[source][vector]);
                        earlier[source][vector] += errors[vector] * self.weights[link];
                    }
                    gradient[link] = slope;
                }
            }
            later = earlier;
        }
        gradient.into_iter().map(|slopes| slopes.as_slice().iter().sum()).collect()
    }

    fn round_into(&self, neurons: &mut [Neuron], varying: &[usize], job: Job) {
        for (&own, (sources, first)) in varying.iter().zip(self.rows()) {
            let (neuron, weights) = (&mut neurons[own], &self.weights[first + 1..][..sources.len()]);
            let scale = job.settings.largest_weight(POLISHED_WEIGHT)
                / weights.iter().fold(1e-3, |largest, weight| weight.abs().max(largest));
            neuron.links.iter_mut().for_each(|link| link.weight = 0);
            let mut bias = self.weights[first] * scale;
            for (&(place, source), weight) in sources.iter().zip(weights) {
                neuron.links[place].weight = (weight * scale).round() as i8;
                bias -= f32::from(neuron.links[place].weight) * self.means[source];
            }
            neuron.bias = bias.floor() as i16;
        }
    }
}
