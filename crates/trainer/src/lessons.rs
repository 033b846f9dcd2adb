//! The problem, stated once: these inputs must give these targets.
//!
//! A lesson is the mean cue that one kind of damage makes of one image, with that image as its
//! target. A drill is one kind of damage, with a lesson for each image. Each mean is a gain times a
//! feature of the source, such as its value in that image, plus an offset. Gain and offset depend
//! only on the source's region, which is what lets many candidates be scored at once.

use std::ops::Range;

use sparsefield_base::{Bitmap, Result, Size, Stack};
use sparsefield_core::Lookup;
use sparsefield_image::{Damage, Side};

use crate::fading::Fading;
use crate::job::Job;
use crate::targets::Targets;
use crate::tuning::*;

/// Regions are the quarters of the frame, row by row or, in grey and colour, the bits of a sample.
pub(crate) const REGIONS: usize = 4;
/// Each drill's lessons and features are padded to a multiple of this.
pub(crate) const PADDING: usize = 8;

/// One kind of damage. Drills with the same first lesson add up.
#[derive(Clone)]
pub(crate) struct Drill {
    /// The damage that it stands for, if real recalls of that should be tried too.
    pub damage: Option<Damage>,
    /// The features that its lessons read, one each, and the place of the first lesson.
    pub features: Range<usize>,
    pub first_lesson: usize,
    /// The gain and offset in each region.
    pub means: [(f32, f32); REGIONS],
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Lesson {
    pub image: usize,
    /// Zero for padding.
    pub weight: f32,
    /// What its margin is multiplied by before it is judged.
    pub scale: f32,
    /// The size of a typical input.
    pub reach: f32,
    /// Whether the image must be a fixed point of it.
    pub is_clean: bool,
}

pub(crate) struct Lessons<'a> {
    pub targets: &'a Targets,
    /// Features besides the targets: images that must lead elsewhere, and digits of a [`Fading`].
    pub further: Vec<Targets>,
    pub drills: Vec<Drill>,
    pub lessons: Vec<Lesson>,
    pub features: usize,
    pub regions: usize,
}

impl<'a> Lessons<'a> {
    /// Whether a job rehearses ink and paint. That takes few images, and one bit to a sample, since
    /// with more, black is not a set bit in every plane.
    pub fn rehearses(job: Job) -> bool {
        job.targets.count() <= MOST_REHEARSED && job.targets.layout.tones().bits() == 1
    }

    /// All that the job rehearses.
    pub fn for_job(job: Job<'a>) -> Result<Self> {
        let Job { targets, .. } = job;
        if targets.layout.tones().bits() > 1 {
            return Self::clean(targets).faded(job);
        }
        Ok(if Self::rehearses(job) { Self::plain(targets).rehearsed() } else { Self::plain(targets) })
    }

    /// The clean images, and their flips.
    pub fn plain(targets: &'a Targets) -> Self {
        let (mut lessons, kept) = (Self::clean(targets), 1.0 - 2.0 * FLIP as f32);
        let lesson = Lesson { weight: 0.5, scale: 1.0 / kept, reach: kept, ..Lesson::default() };
        lessons.add_for_each_image([(kept, 0.0); REGIONS], lesson);
        lessons
    }

    /// The clean images alone.
    pub fn clean(targets: &'a Targets) -> Self {
        let features = targets.count().next_multiple_of(PADDING);
        let mut lessons = Self {
            targets,
            further: Vec::new(),
            drills: Vec::new(),
            lessons: Vec::new(),
            features,
            regions: 1,
        };
        let lesson = Lesson { weight: 0.5, scale: 1.0, reach: 1.0, is_clean: true, ..Lesson::default() };
        lessons.add_for_each_image([(1.0, 0.0); REGIONS], lesson);
        lessons
    }

    /// Also lost ink, added ink, and each half painted over.
    fn rehearsed(mut self) -> Self {
        let one_sided = Lesson { scale: ONE_SIDED_SCALE, ..Lesson::default() };
        let (ink, paint) = (
            Lesson { weight: INK_WEIGHT, reach: INK_REACH, ..one_sided },
            Lesson { weight: PAINT_WEIGHT, reach: 1.0, ..one_sided },
        );
        let (none, quarters) = (Damage::default(), Size::new(2, 2).expect("a small size"));
        let white = (-1.0, none.with_lose_ink(INK.into()), none.with_paint_white(0.5));
        let black = (1.0, none.with_add_ink(INK.into()), none.with_paint_black(0.5));
        for (tone, inked, painted) in [white, black] {
            self.add_for_each_image([(1.0 - INK, INK * tone); REGIONS], ink).damage = Some(inked);
            for side in Side::ALL.into_iter().filter(|_| !self.targets.layout.is_vector()) {
                let is_painted = |region: usize| side.covers(0.5, quarters, region % 2, region / 2);
                let means =
                    std::array::from_fn(|region| if is_painted(region) { (0.0, tone) } else { (1.0, 0.0) });
                self.add_for_each_image(means, paint).damage = Some(painted.with_side(side));
                self.regions = REGIONS;
            }
        }
        self
    }

    /// Also heavy Gaussian noise, light noise if the second plane is there to survive it, and slight
    /// changes of brightness.
    fn faded(mut self, job: Job) -> Result<Self> {
        let (bits, images) = (job.targets.planes.bits(), job.targets.count());
        let Rehearsal { heavy, light, weight, leniency } =
            if images <= ROOMY_IMAGES { ROOMY } else { PACKED };
        let lesson = |scale| Lesson { weight, scale, reach: NOISE_REACH, ..Lesson::default() };
        self.regions = bits.len().min(REGIONS);
        // A second digit would split the large classes of a few images into frail ones.
        self.add_noise(heavy.0, if images <= FEW_IMAGES { 1 } else { 2 }, lesson(heavy.1), job)?;
        if bits.contains(&1) {
            self.add_noise(light.0, 1, lesson(light.1), job)?;
        }
        self.add_brightening();
        self.lessons.iter_mut().for_each(|lesson| lesson.scale *= leniency);
        Ok(self)
    }

    /// A slight change of brightness inverts one fine bit everywhere. The others must outvote it.
    fn add_brightening(&mut self) {
        let (bits, (weight, scale)) = (self.bit_of_each_region(), BRIGHTENING);
        for &inverted in bits[..self.regions].iter().filter(|&&bit| bit >= FIRST_FINE_BIT) {
            // Finer bits go through whole periods, and each coarser one through half as much.
            let gain =
                |bit: usize| inverted.checked_sub(bit).map_or(1.0, |above| 1.0 - 2.0 / (1 << above) as f32);
            self.add_for_each_image(
                bits.map(|bit| (gain(bit), 0.0)),
                Lesson { weight, scale, reach: 1.0, ..Lesson::default() },
            );
        }
    }

    /// The last region stands for all the planes that are left.
    fn bit_of_each_region(&self) -> [usize; REGIONS] {
        let bits = self.targets.planes.bits();
        std::array::from_fn(|region| bits[if region + 1 < self.regions { region } else { bits.len() - 1 }])
    }

    fn add_noise(&mut self, deviation: f64, digits: usize, lesson: Lesson, job: Job) -> Result<()> {
        let (fading, bits) = (Fading::new(deviation, digits, job), self.bit_of_each_region());
        let means = |digit: usize| bits.map(|bit| fading.mean(bit, digit));
        let first_lesson = self.add_for_each_image(means(0), lesson).first_lesson;
        for digit in 1..digits {
            let features = self.add_features(fading.columns(digit, job)?);
            self.drills.push(Drill { damage: None, features, first_lesson, means: means(digit) });
        }
        Ok(())
    }

    /// Also leads each of `images` to the stored image that is nearest to it.
    pub fn forgetting(mut self, images: &Stack, job: Job) -> Result<Self> {
        let lookup = Lookup::new(&self.targets.images);
        let nearest = |image: Bitmap| lookup.find(&image, None, false).unwrap_or(0);
        let heirs: Vec<_> = images.iter().map(nearest).collect();
        let weight = (self.targets.count() as f32 / heirs.len() as f32).min(MOST_FORGETTING);
        let lesson = Lesson { weight, scale: 1.0, reach: 1.0, ..Lesson::default() };
        let features = self.add_features(Targets::new(images, job.workers)?);
        self.add(features.start, heirs.into_iter(), [(1.0, 0.0); REGIONS], lesson);
        Ok(self)
    }

    fn add_features(&mut self, further: Targets) -> Range<usize> {
        let first = self.features;
        self.features += further.count().next_multiple_of(PADDING);
        self.further.push(further);
        first..self.features
    }

    fn add_for_each_image(&mut self, means: [(f32, f32); REGIONS], lesson: Lesson) -> &mut Drill {
        self.add(0, 0..self.targets.count(), means, lesson)
    }

    fn add(
        &mut self,
        first_feature: usize,
        images: impl Iterator<Item = usize>,
        means: [(f32, f32); REGIONS],
        lesson: Lesson,
    ) -> &mut Drill {
        let first_lesson = self.lessons.len();
        self.lessons.extend(images.map(|image| Lesson { image, ..lesson }));
        self.lessons
            .resize(self.lessons.len().next_multiple_of(PADDING), Lesson { reach: 1.0, ..Lesson::default() });
        self.drills.push(Drill {
            damage: None,
            features: first_feature..first_feature + self.lessons.len() - first_lesson,
            first_lesson,
            means,
        });
        self.drills.last_mut().expect("it has just been added")
    }

    pub fn is_rehearsed(&self) -> bool {
        self.drills.iter().any(|drill| drill.damage.is_some())
    }

    pub fn region_of(&self, neuron: usize) -> usize {
        if !self.is_rehearsed() {
            return (neuron / self.targets.layout.samples()).min(self.regions - 1);
        }
        let (size, (x, y)) = (self.targets.layout.size(), self.targets.layout.position(neuron));
        let is_at = |side: Side| self.regions > 1 && side.covers(0.5, size, x as usize, y as usize);
        usize::from(is_at(Side::Right)) + 2 * usize::from(is_at(Side::Bottom))
    }

    /// A neuron's features, each +1 or −1, or 0 for padding.
    pub fn features_of(&self, neuron: usize) -> Vec<f32> {
        let mut features = Vec::with_capacity(self.features);
        for images in [self.targets].into_iter().chain(&self.further) {
            features.extend((0..images.count()).map(|image| images.spin(neuron, image) as f32));
            features.resize(features.len().next_multiple_of(PADDING), 0.0);
        }
        features
    }

    /// The mean input in each lesson from a source with these features.
    pub fn means(&self, features: &[f32], region: usize) -> Vec<f32> {
        let mut means = vec![0.0; self.lessons.len()];
        for drill in &self.drills {
            let (gain, offset) = drill.means[region];
            let lessons = means[drill.first_lesson..].iter_mut().zip(&features[drill.features.clone()]);
            lessons.for_each(|(mean, feature)| *mean += gain * feature + offset);
        }
        means
    }
}
