//! Weights and biases for given links: Hebb's start, then corrections in proportion to the error.

use fearless_simd::dispatch;
use sparsefield_base::Result;
use sparsefield_core::simd;

use crate::draft::Neuron;
use crate::job::Job;
use crate::rule::{error, loss, threshold};
use crate::settings::Settings;
use crate::targets::Targets;
use crate::tuning::*;

/// Neurons are independent, so this many are corrected side by side in one vector.
const LANES: usize = 16;
type Lanes = [f32; LANES];

/// Gives a neuron Hebb's weights, scaled down only if they would not fit.
pub(crate) fn hebb(own: usize, neuron: &mut Neuron, Job { targets, settings, .. }: Job) {
    let most = settings.largest_weight(127.0);
    let sum = |source: u32| targets.hebb(own, source as usize);
    let largest = neuron.links.iter().map(|link| sum(link.source).abs()).fold(most as i32, i32::max);
    for link in &mut neuron.links {
        link.weight = (sum(link.source) as f32 * most / largest as f32).round() as i8;
    }
}

/// Corrects the weights of the given neurons, each with its pixel. Returns, for the start and for
/// each epoch, the pixels of all images that their best rounded weights so far leave unstable.
pub(crate) fn correct(neurons: &mut [(usize, &mut Neuron)], job: Job) -> Result<Vec<usize>> {
    let Job { targets, settings, workers } = job;
    let curves = workers.map("correcting", neurons.chunks_mut(LANES), |group| {
        Ok(dispatch!(simd(settings.isa), _ => correct_group(group, targets, settings)))
    })?;
    Ok((0..=settings.epochs).map(|epoch| curves.iter().map(|curve| curve[epoch]).sum()).collect())
}

#[inline(always)]
fn correct_group(neurons: &mut [(usize, &mut Neuron)], targets: &Targets, settings: &Settings) -> Vec<usize> {
    let (epochs, finest_scale) = (settings.epochs, settings.largest_weight(SCALES[0]));
    let group = Group::new(neurons, targets);
    let mut weights = vec![[0.0; LANES]; group.inputs_each];
    for (lane, (_, neuron)) in neurons.iter().enumerate() {
        weights[0][lane] = neuron.bias.into();
        weights[1..]
            .iter_mut()
            .zip(&neuron.links)
            .for_each(|(weight, link)| weight[lane] = link.weight.into());
    }
    let unstable = |rounded: &Rounded| rounded.unstable[..neurons.len()].iter().sum::<f32>() as usize;
    let mut best = group.round(&weights, finest_scale);
    let mut curve = vec![unstable(&best)];
    for epoch in 0..epochs {
        group.run_epoch(&mut weights, epoch < WIDE_EPOCHS);
        best.adopt(&group.round(&weights, finest_scale), best.loss);
        curve.push(unstable(&best));
    }
    let (finest, bearable) = (
        best.weights.clone(),
        best.loss.map(|loss| loss + PRICE_OF_DIGITS * group.inputs_each.min(40) as f32),
    );
    for &scale in SCALES.iter().filter(|&&scale| scale < finest_scale) {
        best.adopt(&group.round(&finest, scale), bearable);
    }
    curve[epochs] = unstable(&best);
    for (lane, (_, neuron)) in neurons.iter_mut().enumerate() {
        neuron.bias = best.weights[0][lane] as i16;
        neuron
            .links
            .iter_mut()
            .zip(&best.weights[1..])
            .for_each(|(link, weight)| link.weight = weight[lane] as i8);
    }
    curve
}

/// The training data of a few neurons. Weight 0 is the bias, whose input is always +1.
struct Group {
    inputs_each: usize,
    /// By image and then by weight: the input, times the wanted output.
    inputs: Vec<Lanes>,
}

/// Integer weights, and how they fare.
struct Rounded {
    weights: Vec<Lanes>,
    unstable: Lanes,
    loss: Lanes,
}

impl Group {
    #[inline(always)]
    fn new(neurons: &[(usize, &mut Neuron)], targets: &Targets) -> Self {
        let inputs_each = neurons[0].1.links.len() + 1;
        let mut inputs = vec![[1.0; LANES]; targets.count() * inputs_each];
        for (image, inputs) in inputs.chunks_mut(inputs_each).enumerate() {
            for (lane, (own, neuron)) in neurons.iter().enumerate() {
                let wanted = targets.spin(*own, image);
                inputs[0][lane] = wanted as f32;
                for (input, link) in inputs[1..].iter_mut().zip(&neuron.links) {
                    input[lane] = (wanted * targets.spin(link.source as usize, image)) as f32;
                }
            }
        }
        Self { inputs_each, inputs }
    }

    #[inline(always)]
    fn images(&self) -> std::slice::ChunksExact<'_, Lanes> {
        self.inputs.chunks_exact(self.inputs_each)
    }

    /// Scales the weights to length one, then corrects them on each image in turn.
    #[inline(always)]
    fn run_epoch(&self, weights: &mut [Lanes], wide: bool) {
        let shrink = each(norm(weights), [0.0; LANES], |norm, _| if norm > 1e-3 { 1.0 / norm } else { 1.0 });
        for weight in &mut *weights {
            *weight = each(*weight, shrink, |weight, shrink| weight * shrink);
        }
        let mut goal = [WIDE_THRESHOLD; LANES];
        if !wide {
            for inputs in self.images() {
                goal = each(goal, dot(weights, inputs), |goal, margin| goal.min(threshold(margin)));
            }
        }
        let rate = (PACE / self.images().len() as f32).min(1.0) / self.inputs_each as f32;
        for inputs in self.images() {
            let step = each(goal, dot(weights, inputs), |goal, margin| rate * error(goal, margin));
            for (weight, input) in weights.iter_mut().zip(inputs) {
                *weight = each(*weight, each(*input, step, |input, step| input * step), |weight, change| {
                    weight + change
                });
            }
        }
    }

    /// Rounds so that the largest weight is `scale`, and tries the result on every image.
    #[inline(always)]
    fn round(&self, weights: &[Lanes], scale: f32) -> Rounded {
        let mut largest = [1e-6; LANES];
        for weight in &weights[1..] {
            largest = each(largest, *weight, |largest, weight| largest.max(weight.abs()));
        }
        let factor = each([scale; LANES], largest, |scale, largest| scale / largest);
        // A bias beyond the sum of the weights decides the neuron alone already.
        let limit = scale * self.inputs_each as f32;
        let mut weights = weights.to_vec();
        for weight in &mut weights {
            *weight = each(*weight, factor, |weight, factor| {
                (weight * factor).clamp(-limit, limit).round_ties_even()
            });
        }
        let unit = each(norm(&weights), [1.0; LANES], |norm, one| one / norm.max(one));
        let mut rounded = Rounded { weights, unstable: [0.0; LANES], loss: [0.0; LANES] };
        for inputs in self.images() {
            let (margins, wanted, bias) = (dot(&rounded.weights, inputs), inputs[0], rounded.weights[0]);
            for lane in 0..LANES {
                // A zero field turns the neuron dark, so a tie holds where +1 is wanted.
                rounded.unstable[lane] += f32::from(margins[lane] + 0.5 * wanted[lane] < 0.0);
                let in_noise = margins[lane] + BIAS_EXCESS * bias[lane] * wanted[lane];
                rounded.loss[lane] += loss(JUDGING_THRESHOLD, in_noise * unit[lane]);
            }
        }
        rounded
    }
}

impl Rounded {
    /// Takes over the lanes in which `other` has fewer unstable images, or as few and a loss of at
    /// most `bearable`.
    #[inline(always)]
    fn adopt(&mut self, other: &Self, bearable: Lanes) {
        for lane in 0..LANES {
            if (other.unstable[lane], other.loss[lane]) <= (self.unstable[lane], bearable[lane]) {
                (self.unstable[lane], self.loss[lane]) = (other.unstable[lane], other.loss[lane]);
                self.weights.iter_mut().zip(&other.weights).for_each(|(kept, new)| kept[lane] = new[lane]);
            }
        }
    }
}

#[inline(always)]
fn each(mut a: Lanes, b: Lanes, operation: impl Fn(f32, f32) -> f32) -> Lanes {
    for lane in 0..LANES {
        a[lane] = operation(a[lane], b[lane]);
    }
    a
}

#[inline(always)]
fn dot(a: &[Lanes], b: &[Lanes]) -> Lanes {
    let mut sum = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        sum = each(sum, each(*a, *b, |a, b| a * b), |sum, product| sum + product);
    }
    sum
}

#[inline(always)]
fn norm(weights: &[Lanes]) -> Lanes {
    let squared = dot(&weights[1..], &weights[1..]);
    each(squared, squared, |squared, _| squared.sqrt())
}
