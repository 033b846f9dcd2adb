//! How many images a network holds.

use std::collections::hash_map::{Entry, HashMap};

use serde::Serialize;
use sparsefield_base::{
    Bitmap, Layout, Purpose, Random, Result, Size, Stack, Workers, limits, require, require_within,
};
use sparsefield_core::{Catalog, Dense, DenseRule, Network};
use sparsefield_topology::{Blueprint, check_links};
use sparsefield_trainer::{Report, Rule, Settings, train};

use crate::{Evaluation, Experiment, Harm, interval};

/// By how much exact recall may fall short of the nearest image, over at least so many cues.
const EXACT_SHORTFALL: f64 = 0.01;
const CUES: usize = 1000;

/// A way of storing images.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display, strum::EnumString, strum::VariantNames,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
#[non_exhaustive]
pub enum Method {
    /// Hebb's weights on random wiring.
    Hebb,
    /// Corrected weights on random wiring.
    Paper,
    /// Learned wiring.
    Learned,
    /// The fully connected Hebbian network, whatever links are asked for.
    Dense,
    /// Likewise with the pseudo-inverse rule.
    PseudoInverse,
    /// Likewise with Storkey's rule.
    Storkey,
    /// The modern network, which weighs its images by a softmax.
    Modern,
}

/// The network that a method makes.
#[derive(Clone, Copy)]
enum Design {
    Sparse(Rule),
    Dense(DenseRule),
}

impl Method {
    pub(crate) fn is_dense(self) -> bool {
        matches!(self.design(), Design::Dense(_))
    }

    fn design(self) -> Design {
        match self {
            Self::Hebb => Design::Sparse(Rule::Hebb),
            Self::Paper => Design::Sparse(Rule::Paper),
            Self::Learned => Design::Sparse(Rule::Learned),
            Self::Dense => Design::Dense(DenseRule::Hebb),
            Self::PseudoInverse => Design::Dense(DenseRule::PseudoInverse),
            Self::Storkey => Design::Dense(DenseRule::Storkey),
            Self::Modern => Design::Dense(DenseRule::Modern),
        }
    }
}

/// The images to store: always the first so many of one series.
#[derive(Clone, Debug)]
pub enum Source<'a> {
    /// These, in order.
    Images(Stack<'a>),
    /// Random patterns of this size.
    Random(Size),
}

/// Patterns in which each pixel is a fair coin.
pub fn random_patterns(
    layout: impl Into<Layout>,
    count: usize,
    seed: u64,
    workers: Workers,
) -> Result<Stack<'static>> {
    biased_patterns(layout, count, 0.5, seed, workers)
}

/// Patterns in which each pixel is dark with probability `activity`.
pub fn biased_patterns(
    layout: impl Into<Layout>,
    count: usize,
    activity: f64,
    seed: u64,
    workers: Workers,
) -> Result<Stack<'static>> {
    require_within("activity", activity, 0.0..=1.0)?;
    let layout = layout.into();
    let pattern =
        |index| Ok(Bitmap::random(layout, activity, &mut Random::new(seed, Purpose::Pattern, index)));
    Stack::generate(layout, count, "", workers, pattern)
}

/// Which capacities to measure, and what counts as recalled.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Survey {
    /// The methods to compare.
    pub methods: Vec<Method>,
    /// The numbers of links to try each with.
    pub links: Vec<usize>,
    /// The wiring of the methods that do not learn theirs. Its size, links and seed are replaced.
    pub wiring: Blueprint,
    /// The settings of learned wiring, for their limits. Their rule, links and seed are replaced.
    pub learning: Settings,
    /// The share of pixels flipped in a cue.
    pub flip: f64,
    /// The largest mean share of wrong pixels that counts as recall.
    pub tolerance: f64,
    /// Seeds the patterns, the wiring and the cues.
    pub seed: u64,
    /// How often to measure each capacity, each time with the next seed.
    pub repeats: usize,
    /// The share of dark pixels in random patterns. By default it is a half.
    pub activity: Option<f64>,
}

impl Default for Survey {
    fn default() -> Self {
        Self {
            methods: vec![Method::Learned],
            links: vec![7, 16, 40],
            wiring: Blueprint::default(),
            learning: Settings::default(),
            flip: Report::FLIP,
            tolerance: 0.001,
            seed: 0,
            repeats: 1,
            activity: None,
        }
    }
}

/// The capacity of one method with one number of links. Over several repeats, each figure is a mean,
/// and counts are rounded.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Capacity {
    /// The method.
    pub rule: Method,
    /// Links into each neuron.
    pub links: usize,
    /// The most images that were recalled within the tolerance. A count 4% higher, or one higher,
    /// was not.
    pub images: usize,
    /// Whether the images or the rule's limit on them ran out first, so that the capacity is at least this.
    pub exhausted: bool,
    /// Images for each link.
    pub per_link: f64,
    /// Stored pixels for each bit that the network takes: see [`Survey::run`].
    pub per_bit: f64,
    /// The mean share of wrong pixels with that many images.
    pub pixel_error: f64,
    /// Likewise the most that came back pixel for pixel, from all but 1% of the cues that are nearest
    /// to their own image.
    pub exact_images: usize,
    /// The seeds that were tried.
    pub repeats: usize,
    /// With several, the lower end of Student's 95% interval for `images`.
    pub images_low: Option<f64>,
    /// Its upper end.
    pub images_high: Option<f64>,
    /// The lower end of that for `exact_images`.
    pub exact_low: Option<f64>,
    /// Its upper end.
    pub exact_high: Option<f64>,
    /// Like `exhausted`, for `exact_images`.
    pub exact_exhausted: bool,
}

/// What one number of images gave.
#[derive(Clone, Copy, Default)]
struct Probe {
    images: usize,
    pixel_error: f64,
    is_exact: bool,
    bits_per_neuron: f64,
}

impl Survey {
    sparsefield_base::setters! {
        with_methods => methods: Vec<Method>;
        with_links => links: Vec<usize>;
        with_wiring => wiring: Blueprint;
        with_learning => learning: Settings;
        with_flip => flip: f64;
        with_tolerance => tolerance: f64;
        with_seed => seed: u64;
        with_repeats => repeats: usize;
        ?with_activity => activity: f64;
    }

    /// Finds each capacity by bisection.
    ///
    /// A weight or bias counts for the bits that tell its values apart. A learned link
    /// also counts its address, which holds information; random wiring follows from its seed. A real
    /// weight counts for 32 bits, and a modern network for its images.
    pub fn run(&self, source: &Source, workers: Workers) -> Result<Vec<Capacity>> {
        let (layout, available) = match source {
            Source::Images(images) => (images.layout(), images.len()),
            Source::Random(size) => ((*size).into(), usize::MAX),
        };
        require(available > 0, "images", || "at least one is needed".into())?;
        require(!self.links.is_empty(), "links", || "at least one number is needed".into())?;
        require_within("flip", self.flip, 0.0..=1.0)?;
        require_within("tolerance", self.tolerance, 0.0..=0.5)?;
        require_within("repeats", self.repeats, 1..=1000)?;
        require(self.activity.is_none() || matches!(source, Source::Random(_)), "activity", || {
            "is only for random patterns".into()
        })?;
        require_within("activity", self.activity.unwrap_or(0.5), 0.01..=0.99)?;
        let Settings { max_length, max_fan_out, max_weight, .. } = self.learning;
        let is_limited = max_length.is_some() || max_fan_out.is_some() || max_weight.is_some();
        let has_sparse = self.methods.iter().any(|method| matches!(method.design(), Design::Sparse(_)));
        require(has_sparse || !is_limited, "rule", || "a dense network has no limits on its links".into())?;
        let mut cells = Vec::new();
        for &method in &self.methods {
            let (is_dense, all) =
                (matches!(method.design(), Design::Dense(_)), [layout.neurons().max(2) - 1]);
            for &links in if is_dense { &all } else { self.links.as_slice() } {
                check_links(layout, if is_dense { 1 } else { links })?;
                cells.push((method, links));
            }
        }
        let capacity = |(method, links): (Method, usize)| {
            let available = available.min(match method.design() {
                Design::Sparse(_) => limits::most_images(layout.neurons()),
                Design::Dense(rule) => rule.most_images(layout.neurons()),
            });
            let search = |repeat| {
                let seeded = self.clone().with_seed(self.seed.wrapping_add(repeat as u64));
                seeded.search(source, layout, (method, links), available, workers)
            };
            let (found, exact): (Vec<_>, Vec<_>) = (0..self.repeats).map(search).collect::<Result<_>>()?;
            let counted = |probes: &[Probe]| {
                interval::of_counts(&Vec::from_iter(probes.iter().map(|probe| probe.images)))
            };
            let mean = |figure: fn(&Probe) -> f64| found.iter().map(figure).sum::<f64>() / found.len() as f64;
            let ((images, interval), (exact_images, exact_interval)) = (counted(&found), counted(&exact));
            let ((images_low, images_high), (exact_low, exact_high)) =
                (interval.unzip(), exact_interval.unzip());
            Ok(Capacity {
                rule: method,
                links,
                images: images.round() as usize,
                exhausted: found.iter().any(|probe| probe.images == available),
                per_link: images / links as f64,
                per_bit: mean(|probe| probe.images as f64 / probe.bits_per_neuron.max(1.0)),
                pixel_error: mean(|probe| probe.pixel_error),
                exact_images: exact_images.round() as usize,
                repeats: self.repeats,
                images_low,
                images_high,
                exact_low,
                exact_high,
                exact_exhausted: exact.iter().any(|probe| probe.images == available),
            })
        };
        cells.into_iter().map(capacity).collect()
    }

    /// The most images that come back within the tolerance, and the most that do so exactly.
    fn search(
        &self,
        source: &Source,
        layout: Layout,
        (method, links): (Method, usize),
        available: usize,
        workers: Workers,
    ) -> Result<(Probe, Probe)> {
        let first = |count: usize| match source {
            Source::Images(images) => Ok(Stack::collect(layout, images.iter().take(count))),
            Source::Random(_) => {
                biased_patterns(layout, count, self.activity.unwrap_or(0.5), self.seed, workers)
            }
        };
        let guess = match method {
            Method::Hebb | Method::Paper => links / 4,
            Method::Learned => links * 5,
            Method::Dense => links / 12,
            Method::PseudoInverse | Method::Storkey => links / 5,
            Method::Modern => available,
        };
        let mut probes = HashMap::new();
        let mut probe = |count| match probes.entry(count) {
            Entry::Occupied(known) => Ok(*known.get()),
            Entry::Vacant(new) => Ok(*new.insert(self.probe(method, links, &first(count)?, workers)?)),
        };
        let found = bisect(guess, available, &mut probe, |probe| probe.pixel_error <= self.tolerance)?;
        Ok((found, bisect(found.images, available, &mut probe, |probe| probe.is_exact)?))
    }

    fn probe(&self, method: Method, links: usize, images: &Stack, workers: Workers) -> Result<Probe> {
        let (layout, names) = (images.layout(), Catalog::numbered_names(images.len()));
        let trials = Some(CUES.div_ceil(images.len()));
        let experiment = Experiment {
            levels: vec![(Harm::Flip, self.flip)],
            trials,
            seed: self.seed,
            ..Experiment::default()
        };
        let tried = |network: &dyn Network, bits_per_neuron| {
            let Evaluation { pixel_error, exact_share, nearest_share, .. } =
                experiment.run("", network, images, workers)?[0];
            let is_exact = exact_share >= (1.0 - EXACT_SHORTFALL) * nearest_share;
            Ok(Probe { images: images.len(), pixel_error, is_exact, bits_per_neuron })
        };
        let rule = match method.design() {
            Design::Sparse(rule) => rule,
            Design::Dense(rule) => {
                // Symmetric weights are stored once, and each of Hebb's is one of M + 1 values.
                let bits = match rule {
                    DenseRule::Hebb => links as f64 / 2.0 * (images.len() as f64 + 1.0).log2(),
                    DenseRule::Modern => images.len() as f64,
                    _ => links as f64 / 2.0 * 32.0,
                };
                return tried(&Dense::by_rule(rule, &names, images, workers)?, bits);
            }
        };
        let topology = (rule != Rule::Learned)
            .then(|| self.wiring.with_links(links).with_seed(self.seed).generate_for(layout, workers))
            .transpose()?;
        let settings = self
            .learning
            .clone()
            .with_rule(rule)
            .with_topology(topology)
            .with_links(links)
            .with_seed(self.seed);
        let model = train(&names, images, &settings, workers)?.model;
        let in_reach =
            self.learning.max_length.map_or(f64::INFINITY, |length| std::f64::consts::PI * length * length);
        let address_bits =
            if rule == Rule::Learned { in_reach.min(layout.neurons() as f64).log2() } else { 0.0 };
        tried(&model, links as f64 * (address_bits + bits_for(model.weights())) + bits_for(model.biases()))
    }
}

/// The largest count that `holds`, to within 4%.
fn bisect(
    guess: usize,
    available: usize,
    mut probe: impl FnMut(usize) -> Result<Probe>,
    holds: impl Fn(Probe) -> bool,
) -> Result<Probe> {
    let (mut held, mut too_many, mut count) = (Probe::default(), None, guess.clamp(1, available));
    loop {
        match probe(count)? {
            found if holds(found) => held = found,
            _ => too_many = Some(count),
        }
        count = match too_many {
            None if count < available => (count + count.div_ceil(4)).min(available),
            Some(limit) if limit - held.images > (held.images / 25).max(1) => {
                held.images.midpoint(limit).max(limit * 3 / 4)
            }
            _ => return Ok(held),
        };
    }
}

/// The bits that tell apart the values which occur.
fn bits_for<T: Ord>(values: &[T]) -> f64 {
    (values.iter().collect::<std::collections::BTreeSet<_>>().len() as f64).log2()
}
