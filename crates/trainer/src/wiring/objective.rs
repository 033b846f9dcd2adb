//! What one neuron's links are judged by: its loss over all the lessons.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::candidates::UNIT;
use super::task::{Cohort, Effort};
use crate::lessons::Lessons;
use crate::tuning::*;

const LANES: usize = 16;

/// A value for each lesson, padded to whole vectors.
pub(super) type PerLesson = Vec<[f32; LANES]>;

/// Sixteen lessons, as one neuron sees them.
#[derive(Clone, Copy, Default)]
struct Terms {
    weight: [f32; LANES],
    /// One if the lesson is a clean image.
    clean: [f32; LANES],
    /// The margin that a field of one gives.
    slope: [f32; LANES],
    /// The size of a typical input, and one over twice that.
    reach: [f32; LANES],
    per_span: [f32; LANES],
}

pub(super) struct Objective<S> {
    pub simd: S,
    terms: Vec<Terms>,
    per_threshold: f32,
    /// The extra loss for a clean margin that is narrow, and for one beyond the threshold.
    narrow: f32,
    excess: f32,
}

impl<S: Simd> Objective<S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        lessons: &Lessons,
        stress: &[f32],
        cohort: &Cohort,
        links: usize,
        effort: Effort,
    ) -> Self {
        let (targets, own) = (lessons.targets, cohort.own());
        let (images, dark) = (targets.count(), targets.times_dark(own));
        let total = images as f32 + RARITY_BONUS * if dark % images == 0 { 1.0 } else { 2.0 };
        let of_value = [images - dark, dark].map(|alike| (1.0 + RARITY_BONUS / alike.max(1) as f32) / total);
        let mut of_image: Vec<_> = (0..images)
            .map(|image| {
                of_value[usize::from(targets.spin(own, image) > 0)] * targets.spin(own, image) as f32
            })
            .collect();
        cohort.trouble.images.iter().for_each(|&image| of_image[image as usize] *= BOOST);
        let (mut terms, per_norm) =
            (vec![Terms::default(); lessons.lessons.len().div_ceil(LANES)], 1.0 / (links as f32).sqrt());
        for (terms, lessons) in terms.iter_mut().zip(lessons.lessons.chunks(LANES)) {
            for (lane, lesson) in lessons.iter().enumerate() {
                terms.weight[lane] = lesson.weight * of_image[lesson.image].abs();
                terms.clean[lane] = f32::from(lesson.is_clean);
                terms.slope[lane] = (lesson.scale * per_norm).copysign(of_image[lesson.image]);
                (terms.reach[lane], terms.per_span[lane]) = (lesson.reach, 0.5 / lesson.reach);
            }
        }
        stress
            .iter()
            .enumerate()
            .for_each(|(lesson, stress)| terms[lesson / LANES].weight[lesson % LANES] *= stress);
        // With links to spare, wider margins are within reach, and recall then takes fewer sweeps.
        let threshold = WIDE_THRESHOLD * (links as f32 / images.max(FEWEST_LINKS) as f32).sqrt().max(1.0);
        let evening = ((links as f32 - EVENING_LINKS.start())
            / (EVENING_LINKS.end() - EVENING_LINKS.start()))
        .clamp(0.0, 1.0);
        Self {
            simd,
            terms,
            per_threshold: 1.0 / threshold,
            narrow: if effort.corrects_all { 0.0 } else { NARROW_LOSS },
            excess: if lessons.is_rehearsed() { EXCESS_LOSS * evening } else { 0.0 },
        }
    }

    pub fn zeros(&self) -> PerLesson {
        vec![[0.0; LANES]; self.terms.len()]
    }

    /// The mean loss that one more input would leave if it told nothing, and for each lesson, the
    /// loss that it saves for each unit of its mean. `inputs` are in [`UNIT`]s.
    #[inline(always)]
    pub fn corrections(&self, inputs: &PerLesson, bias: i16, corrections: &mut PerLesson) -> f32 {
        let mut sum = f32x16::splat(self.simd, 0.0);
        for ((terms, inputs), corrections) in self.terms.iter().zip(inputs).zip(corrections) {
            let (field, reach) = (self.field(inputs, bias), self.load(&terms.reach));
            let (below, above) = (self.loss(terms, field - reach), self.loss(terms, field + reach));
            *corrections = ((below - above) * self.load(&terms.per_span)).into();
            sum += below + above;
        }
        0.5 * total(sum.into())
    }

    /// The loss over all the lessons, and over the clean images alone, and whether those are stable.
    #[inline(always)]
    pub fn judge(&self, inputs: &PerLesson, bias: i16) -> (f32, f32, bool) {
        let [mut all, mut clean, mut narrowest] = [f32x16::splat(self.simd, 0.0); 3];
        for (terms, inputs) in self.terms.iter().zip(inputs) {
            let (field, is_clean) = (self.field(inputs, bias), self.load(&terms.clean));
            let loss = self.loss(terms, field);
            (all, clean) = (all + loss, clean + loss * is_clean);
            narrowest = narrowest.min(field * self.load(&terms.slope) * is_clean);
        }
        (
            total(all.into()),
            2.0 * total(clean.into()),
            narrowest.as_slice().iter().all(|&margin| margin >= 0.0),
        )
    }

    #[inline(always)]
    fn field(&self, inputs: &[f32; LANES], bias: i16) -> f32x16<S> {
        (self.load(inputs) + f32::from(bias) * UNIT) * (1.0 / UNIT)
    }

    /// The rule's squared error, and for a clean image, more if its margin is narrow or excessive.
    #[inline(always)]
    fn loss(&self, terms: &Terms, field: f32x16<S>) -> f32x16<S> {
        let (zero, one) = (f32x16::splat(self.simd, 0.0), f32x16::splat(self.simd, 1.0));
        let margin = field * self.load(&terms.slope);
        let (short, narrow) = (one - margin * self.per_threshold, positive_part(one - margin));
        let (error, excess) = (positive_part(short), short - positive_part(short));
        let unstable = margin.simd_le(zero).select(narrow * UNSTABLE_LOSS, zero);
        let if_clean = excess * excess * self.excess + narrow * narrow * self.narrow + unstable;
        (error * error + if_clean * self.load(&terms.clean)) * self.load(&terms.weight)
    }

    #[inline(always)]
    fn load(&self, values: &[f32; LANES]) -> f32x16<S> {
        f32x16::load_array_ref(self.simd, values)
    }
}

/// WebAssembly's `max` looks out for NaN, which takes eight instructions where this takes one.
#[inline(always)]
fn positive_part<S: Simd>(values: f32x16<S>) -> f32x16<S> {
    let zero = f32x16::splat(values.simd, 0.0);
    zero.simd_lt(values).select(values, zero)
}

/// Adds up in one order on every machine.
#[inline(always)]
fn total(mut values: [f32; LANES]) -> f32 {
    for half in [8, 4, 2, 1] {
        (0..half).for_each(|lane| values[lane] += values[lane + half]);
    }
    values[0]
}
