//! How well a network recalls, for each kind and level of damage.

use std::collections::HashMap;

use serde::Serialize;
use sparsefield_base::{
    Bitmap, Layout, Pose, Purpose, Random, Result, Stack, Tones, Workers, listed, require, require_within,
};
use sparsefield_core::{Lookup, Match, Network, Options, Outcome, Status};
use sparsefield_image::Damage;

use crate::interval;
use crate::rule::rule_of;

/// The flips in the cues that test failed neurons.
const FLIP_WITH_FAILURES: f64 = 0.1;
/// Pixels to hold in memory at once: 2,048 cues of the default size.
const BATCH_PIXELS: usize = 2048 * 128 * 128;

/// The cues to hold in memory at once.
pub(crate) fn batch_of(layout: Layout) -> usize {
    BATCH_PIXELS / layout.neurons().max(128 * 128)
}

/// A kind of damage, to the cue or to the network.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Harm {
    /// Each pixel is inverted with this probability.
    Flip,
    /// Each sample gets Gaussian noise of this deviation, where black to white is 1.
    Noise,
    /// Each pixel turns black or white with this probability.
    SaltPepper,
    /// Each pixel is dropped, and left black, with this probability.
    Drop,
    /// A connected patch of this share of the area becomes random.
    Cluster,
    /// Each pixel turns white with this probability.
    LoseInk,
    /// Each pixel turns black with this probability.
    AddInk,
    /// This share of the frame is painted white, from a random side.
    PaintWhite,
    /// This share of the frame is painted black, from a random side.
    PaintBlack,
    /// The cue moves this many pixels along both axes, in one of the four diagonal directions.
    Shift,
    /// The cue turns by this many degrees, one way or the other.
    Rotate,
    /// This share of the neurons sends nothing, and the cue has 10% flips. Only the surviving
    /// neurons are judged.
    Failed,
}

/// What to try.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Experiment<'a> {
    /// The kinds and levels of damage. If there are none, [`Experiment::usual_levels`] are run.
    pub levels: Vec<(Harm, f64)>,
    /// Cues for each image at each level. By default, enough for about 200 cues in all.
    pub trials: Option<usize>,
    /// Seeds the damage.
    pub seed: u64,
    /// How to recall.
    pub options: Options<'a>,
}

/// The results at one level of damage. Intervals are at 95% confidence.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// Which network, when several are compared.
    pub network: &'static str,
    /// The kind of damage.
    pub damage: Harm,
    /// How much of it.
    pub level: f64,
    /// The cues tried.
    pub cues: usize,
    /// The share of them that gave the right image, pixel for pixel.
    pub exact_share: f64,
    /// The lower end of its interval.
    pub exact_low: f64,
    /// The upper end of its interval.
    pub exact_high: f64,
    /// The mean share of wrong pixels.
    pub pixel_error: f64,
    /// The lower end of its interval.
    pub error_low: f64,
    /// The upper end of its interval.
    pub error_high: f64,
    /// The mean number of sweeps.
    pub sweeps: f64,
    /// Cues that gave the right image.
    pub right: usize,
    /// Cues that gave another stored image.
    pub other: usize,
    /// Cues that gave the negative of a stored image.
    pub negative: usize,
    /// Cues that settled in some other state.
    pub spurious: usize,
    /// Cues that ended in a cycle.
    pub cycle: usize,
    /// Cues that were still changing when the sweeps ran out.
    pub capped: usize,
    /// The share of cues that are nearest to the right image: the ceiling for recall without
    /// alignment. Under one-sided damage, nearest means best correlated.
    pub nearest_share: f64,
    /// The mean squared error of the samples, where black to white is 1.
    pub mean_squared_error: f64,
    /// The rule that made the network's weights, if that is known.
    pub rule: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Verdict {
    Right,
    Other,
    Negative,
    Unmatched(Status),
}

/// What became of one cue.
struct Case {
    verdict: Verdict,
    pixel_error: f64,
    mean_squared_error: f64,
    sweeps: u32,
    nearest_is_right: bool,
}

impl<'a> Experiment<'a> {
    sparsefield_base::setters! {
        with_levels => levels: Vec<(Harm, f64)>;
        with_seed => seed: u64;
        with_options => options: Options<'a>;
        ?with_trials => trials: usize;
    }

    /// A range of each kind, from mild to beyond what most networks survive.
    pub fn usual_levels() -> Vec<(Harm, f64)> {
        let ranges: [(Harm, &[f64]); 9] = [
            (Harm::Flip, &[0.0, 0.1, 0.2, 0.3, 0.4, 0.45]),
            (Harm::Cluster, &[0.1, 0.3, 0.5, 0.7]),
            (Harm::LoseInk, &[0.25, 0.5, 0.75]),
            (Harm::AddInk, &[0.25, 0.5, 0.75]),
            (Harm::PaintWhite, &[0.25, 0.5, 0.75]),
            (Harm::PaintBlack, &[0.25, 0.5, 0.75]),
            (Harm::Shift, &[1.0, 2.0, 4.0, 8.0]),
            (Harm::Rotate, &[2.0, 5.0, 10.0, 20.0]),
            (Harm::Failed, &[0.1, 0.3, 0.5]),
        ];
        ranges.into_iter().flat_map(|(harm, levels)| levels.iter().map(move |&level| (harm, level))).collect()
    }

    /// The usual levels that suit a layout: noise on samples for grey and colour, and nothing that
    /// needs geometry for a vector.
    fn usual_levels_for(layout: Layout) -> Vec<(Harm, f64)> {
        let on_samples = [
            (Harm::Noise, [0.2, 0.4, 0.8]),
            (Harm::SaltPepper, [0.3, 0.5, 0.7]),
            (Harm::Drop, [0.25, 0.5, 0.75]),
        ];
        let on_samples = on_samples.into_iter().flat_map(|(harm, levels)| levels.map(|level| (harm, level)));
        let suits = |&(harm, _): &(Harm, f64)| match harm {
            Harm::Noise | Harm::SaltPepper | Harm::Drop => layout.tones() != Tones::Two,
            Harm::AddInk => layout.tones() == Tones::Two,
            Harm::Flip | Harm::LoseInk | Harm::Failed => true,
            _ => !layout.is_vector(),
        };
        on_samples.chain(Self::usual_levels()).filter(suits).collect()
    }

    /// Recalls damaged copies of `images`, and labels the rows with `name`.
    pub fn run(
        &self,
        name: &'static str,
        network: &dyn Network,
        images: &Stack,
        workers: Workers,
    ) -> Result<Vec<Evaluation>> {
        require(!images.is_empty(), "images", || "at least one is needed".into())?;
        network.layout().require("images", images.layout())?;
        let trials = self.trials.unwrap_or(200usize.div_ceil(images.len()));
        require_within("trials", trials, 1..=1_000_000)?;
        let levels = if self.levels.is_empty() {
            Self::usual_levels_for(network.layout())
        } else {
            self.levels.clone()
        };
        levels.iter().try_for_each(|&(harm, level)| check(harm, level))?;
        self.options.check(network.layout(), 1)?;
        let step = batch_of(network.layout());
        let (cues, images): (_, Vec<_>) = (trials.saturating_mul(images.len()), images.iter().collect());
        let row = |(index, &(harm, level)): (usize, &(Harm, f64))| {
            let mut tally = Tally::default();
            for first in (0..cues).step_by(step) {
                workers.report("evaluating", index * cues + first, levels.len() * cues)?;
                let numbers = first..cues.min(first + step);
                let try_cues =
                    |numbers, workers| self.try_cues(network, &images, (harm, level), numbers, workers);
                let cases = match harm {
                    // Each cue meets its own failures, so that the cues are independent.
                    Harm::Failed => {
                        workers.map("", numbers, |cue| try_cues(cue..cue + 1, workers.alone()))?
                    }
                    _ => vec![try_cues(numbers, workers)?],
                };
                cases.iter().flatten().for_each(|case| tally.add(case));
            }
            Ok(tally.summarise(name, rule_of(network), harm, level))
        };
        levels.iter().enumerate().map(row).collect()
    }

    fn try_cues(
        &self,
        network: &dyn Network,
        images: &[Bitmap],
        (harm, level): (Harm, f64),
        numbers: std::ops::Range<usize>,
        workers: Workers,
    ) -> Result<Vec<Case>> {
        let layout = network.layout();
        let damaged = |number: usize| {
            self.damage(harm, level, number).apply(&images[number % images.len()], self.seed, number)
        };
        let cues = Stack::collect(layout, workers.map("", numbers.clone(), damaged)?);
        let failure_rate = if harm == Harm::Failed { level } else { 0.0 };
        let failed = Bitmap::random(
            layout,
            failure_rate,
            &mut Random::new(self.seed, Purpose::Failure, numbers.start),
        );
        let lesioned = (failure_rate > 0.0).then(|| network.silenced(&failed)).transpose()?;
        let options = self.options.clone().with_first_cue(numbers.start).with_seed(self.seed);
        let recalled = lesioned.as_deref().unwrap_or(network).recall(&cues, &options, workers)?;

        let surviving = |image: &Bitmap| image.combine(&failed, |pixel, failed| pixel & !failed);
        let (images, survivors): (Vec<_>, _) =
            (images.iter().map(surviving).collect(), layout.neurons() - failed.count_dark());
        // Several neurons share a pixel in grey and colour, so there every pixel is judged.
        let (judged, lookup) = (survivors.min(layout.size().pixels()).max(1), Lookup::new(&images));
        let known = options.mask.as_ref().map(|known| known.get(0));
        workers.map("", 0..cues.len(), |index| {
            let right = &images[(numbers.start + index) % images.len()];
            let (cue, result) = (surviving(&cues.get(index)), surviving(&recalled.images.get(index)));
            let Outcome { status, sweeps, matched, .. } = recalled.outcomes[index];
            let verdict = if result == *right {
                Verdict::Right
            } else if matches!(matched, Match::Image(_)) || images.contains(&result) {
                Verdict::Other
            } else if matches!(matched, Match::Negative(_)) || images.contains(&surviving(&result.negative()))
            {
                Verdict::Negative
            } else {
                Verdict::Unmatched(status)
            };
            let pixel_error = result.differing_pixels(right) as f64 / judged as f64;
            let mean_squared_error =
                result.mean_squared_error(right) * layout.size().pixels() as f64 / judged as f64;
            let found = lookup.find(&cue, known.as_ref(), self.damage(harm, level, 0).is_one_sided());
            let nearest_is_right = found.is_some_and(|found| images[found] == *right);
            Ok(Case { verdict, pixel_error, mean_squared_error, sweeps, nearest_is_right })
        })
    }

    fn damage(&self, harm: Harm, level: f64, cue: usize) -> Damage {
        let mut random = Random::new(self.seed, Purpose::Direction, cue);
        let mut either_way = || if random.below(2) == 0 { level } else { -level };
        let none = Damage::default();
        match harm {
            Harm::Flip => none.with_flip(level),
            Harm::Noise => none.with_noise(level),
            Harm::SaltPepper => none.with_salt_pepper(level),
            Harm::Drop => none.with_drop(level),
            Harm::Cluster => none.with_cluster(level),
            Harm::LoseInk => none.with_lose_ink(level),
            Harm::AddInk => none.with_add_ink(level),
            Harm::PaintWhite => none.with_paint_white(level),
            Harm::PaintBlack => none.with_paint_black(level),
            Harm::Shift => {
                none.with_pose(Pose { dx: either_way() as i32, dy: either_way() as i32, degrees: 0.0 })
            }
            Harm::Rotate => none.with_pose(Pose { degrees: either_way(), ..none.pose }),
            Harm::Failed => none.with_flip(FLIP_WITH_FAILURES),
        }
    }
}

/// A line on those of the images that the network does not store, which no cue can bring back.
pub fn unstored(
    network: &dyn Network,
    names: &[String],
    images: &Stack,
    workers: Workers,
) -> Result<Option<String>> {
    let swept = network.recall(images, &Options::default().with_sweeps(1), workers)?;
    let moved = names.iter().zip(&swept.outcomes).filter(|(_, outcome)| outcome.status != Status::Settled);
    let moved: Vec<_> = moved.map(|(name, _)| name).collect();
    Ok((!moved.is_empty())
        .then(|| format!("not stored in the network, so never recalled exactly: {}", listed(&moved))))
}

fn check(harm: Harm, level: f64) -> Result<()> {
    match harm {
        Harm::Shift => require(level >= 0.0 && level.fract() == 0.0, "shift", || {
            format!("must be a whole number of pixels, not {level}")
        }),
        Harm::Rotate => require_within("rotate", level, 0.0..=180.0),
        Harm::Failed => require_within("failed", level, 0.0..=0.99),
        _ => Experiment::default().damage(harm, level, 0).check(),
    }
}

/// The cases of one row, added up.
#[derive(Default)]
struct Tally {
    verdicts: HashMap<Verdict, usize>,
    errors: f64,
    squared_errors: f64,
    mean_squared_errors: f64,
    sweeps: u64,
    nearest_is_right: usize,
}

impl Tally {
    fn add(&mut self, case: &Case) {
        *self.verdicts.entry(case.verdict).or_default() += 1;
        self.errors += case.pixel_error;
        self.squared_errors += case.pixel_error * case.pixel_error;
        self.mean_squared_errors += case.mean_squared_error;
        self.sweeps += u64::from(case.sweeps);
        self.nearest_is_right += usize::from(case.nearest_is_right);
    }

    fn summarise(&self, network: &'static str, rule: Option<String>, damage: Harm, level: f64) -> Evaluation {
        let (cues, count) =
            (self.verdicts.values().sum(), |verdict| self.verdicts.get(&verdict).copied().unwrap_or(0));
        let right = count(Verdict::Right);
        let (exact_low, exact_high) = interval::of_share(right, cues);
        let (pixel_error, (error_low, error_high)) =
            interval::of_mean(cues, self.errors, self.squared_errors);
        Evaluation {
            network,
            damage,
            level,
            cues,
            exact_share: right as f64 / cues as f64,
            exact_low,
            exact_high,
            pixel_error,
            error_low,
            error_high,
            sweeps: self.sweeps as f64 / cues as f64,
            right,
            other: count(Verdict::Other),
            negative: count(Verdict::Negative),
            spurious: count(Verdict::Unmatched(Status::Settled)),
            cycle: count(Verdict::Unmatched(Status::Cycle)),
            capped: count(Verdict::Unmatched(Status::Capped)),
            nearest_share: self.nearest_is_right as f64 / cues as f64,
            mean_squared_error: self.mean_squared_errors / cues as f64,
            rule,
        }
    }
}
