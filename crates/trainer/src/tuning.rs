//! Every constant of training, with its reason.
//!
//! Those that were fitted were fitted on the photos, the letters, the drawings, random patterns,
//! Greek serif glyphs, one draw of silhouettes, dithered CIFAR pictures, and the small sets of
//! `tests/hard_sets.rs`. Held out, and measured by `scripts/damage.py`, are Cyrillic monospace and
//! Latin italic glyphs, other silhouettes, and other dithered photos.
//!
//! Those for grey and colour were fitted on the first 768 CIFAR pictures, 40 faces and 100 digits.
//!
//! Margins are in units of ‖w‖, the length of a neuron's weights, and prices in units of its mean loss.

use std::ops::RangeInclusive;

// The rule.

/// The threshold that corrections start with, and never exceed. A margin this wide survives heavy noise.
pub const WIDE_THRESHOLD: f32 = 2.0;
/// How far above the narrowest margin the dynamic threshold sits.
pub const STRETCH: f32 = 0.4;
/// Epochs that use the wide threshold, before the dynamic one takes over.
pub const WIDE_EPOCHS: usize = 10;
/// A correction removes this many times an image's error, divided by the number of images. So an
/// epoch moves the weights about as far whether there are few images or many.
pub const PACE: f32 = 18.0;
/// Scales for rounding, as the size of the largest weight, finest first. Each extra binary digit
/// costs an adder in recall.
pub const SCALES: [f32; 7] = [15.0, 8.0, 6.0, 4.0, 3.0, 2.0, 1.0];
/// Rounded weights are judged against a threshold a little beyond the one that they were corrected
/// towards, so that those which reach it can still be told apart.
pub const JUDGING_THRESHOLD: f32 = 1.1 * WIDE_THRESHOLD;
/// The extra loss, over all the images, that a neuron accepts in return for coarser weights, for
/// each of its first 40 inputs.
pub const PRICE_OF_DIGITS: f32 = 0.0007;
/// Noise weakens the inputs and not the bias. At [`FLIP`], the bias counts for this much more.
pub const BIAS_EXCESS: f32 = 1.0 / 0.6 - 1.0;

// The lessons.

/// The share of flips that every memory rehearses and is judged by: the field's usual test.
pub const FLIP: f64 = 0.2;
/// The share of ink that is lost or added in rehearsal.
pub const INK: f32 = 0.5;
/// Up to this many images, one-sided damage is rehearsed too. It makes six times the lessons.
pub const MOST_REHEARSED: usize = 48;
/// The weights of a lesson in ink and of one in paint, where a clean image and its flips have one
/// together. A nudge is enough: at five times these, a quarter of the photos' cues survived 40% flips.
pub const INK_WEIGHT: f32 = 0.04;
pub const PAINT_WEIGHT: f32 = 0.01;
/// One-sided damage leaves half the signal, so its margins count for a little more. Fitted.
pub const ONE_SIDED_SCALE: f32 = 1.2;
/// With half the ink gone an input is 0 or ±1, and this is about its root mean square.
pub const INK_REACH: f32 = 0.75;
/// The most weight for a removed image, so that forgetting one does not crowd out the rest.
pub const MOST_FORGETTING: f32 = 2.0;
/// A neuron that is dark in only one image must not give that image up for all the others. So each
/// of its two values shares the weight of this many extra images.
pub const RARITY_BONUS: f32 = 3.0;
/// The extra loss for a clean margin below one, and for one below zero. ±1 weights cannot be
/// fine-tuned afterwards, so the search itself must avoid both. Fitted.
pub const NARROW_LOSS: f32 = 0.7;
pub const UNSTABLE_LOSS: f32 = 0.6;
/// Between these numbers of links, a margin beyond the threshold comes to cost up to
/// [`EXCESS_LOSS`] of one short of it. Even margins favour no image, so a cue between two goes to
/// the nearer. With fewer links there is none to spare for that.
pub const EVENING_LINKS: RangeInclusive<f32> = 7.0..=14.0;
pub const EXCESS_LOSS: f32 = 0.7;

// The prices of links, at seven links. An evolutionary search found the first seven.

/// The size of a group that is half as frail as a single neuron.
pub const STURDY_SIZE: f32 = 11.0;
/// A link from a frail class.
pub const FRAIL: f32 = 0.02;
/// A link from one's own kin, if that is frail.
pub const OWN: f32 = 0.066;
/// A link from a neighbouring pixel, if both are frail. Neighbours form loops, and are hidden together.
pub const NEARBY: f32 = 0.01;
pub const NEARBY_RADIUS: f32 = 4.0;
/// Each earlier link from the same class: from any, and in addition from a frail one.
pub const REPEAT: (f32, f32) = (0.0016, 0.019);
/// A link from a frail source that listens back, in a quick search and in a thorough one.
pub const MUTUAL: (f32, f32) = (0.04, 0.08);
/// Larger groups of kin are too sturdy for that price to matter, and are not tracked.
pub const SMALL_KIN: usize = 64;
/// The random part of a price. It makes cohorts choose differently, so that they do not fail alike.
pub const JITTER: f32 = 0.016;
/// A link from a source with all but the last of its fan-out used, so that some is left for later.
pub const CROWDED: f32 = 0.03;
/// A link from a source that was wrong along with its listener: more than most links gain.
pub const SUSPECT: f32 = 0.05;
/// Each step of bias. It only breaks ties in favour of none.
pub const BIAS: f32 = 0.001;
/// What an edit pays to keep a link, at first and if that recalls worse than fresh training. The
/// first keeps about nine links in ten.
pub const EDITING_LOYALTY: [f32; 2] = [0.02, 0.008];
/// What rewiring pays to keep a link. At a third of this it replaces twice as many, for no gain.
pub const REWIRING_LOYALTY: f32 = 0.08;
/// What rewiring pays for a link across the whole frame, which keeps the mean length as it was.
pub const REWIRING_LENGTH: f32 = 0.05;

// The effort of a search.

/// Scans of the pool, passes over the links after each, and kicks: for a quick search, which more
/// hardly improves, and for a thorough one, which takes about three times as long.
pub const QUICK: (usize, usize, usize) = (4, 1, 0);
pub const THOROUGH: (usize, usize, usize) = (3, 3, 2);
/// The same for a readout, which is searched again if it is wrong.
pub const READOUT: (usize, usize, usize) = (2, 1, 0);
/// The most links that are exchanged after one scan. With more than so many such hands, a round has
/// scans enough, and the search takes at most so many rounds.
pub const HAND: usize = 64;
pub const MANY_HANDS: (usize, usize) = (6, 2);
/// The candidates to exchange links among: four vectors of them.
pub const SHORTLIST: usize = 256;
/// Up to this many candidates are all listed, for [`WHOLE_LIST_PASSES`]. Seven images make 512.
pub const WHOLE_LIST: usize = 640;
pub const WHOLE_LIST_PASSES: usize = 4;
/// The most candidates in one scan, which keeps the cost of training linear in the neurons.
pub const LARGEST_SCAN: usize = 16384;
/// A group of kin has a cohort for each so many neurons, up to so many cohorts.
pub const COHORTS: (usize, usize) = (8, 32);
/// Cohorts choose in this many waves, so that each sees nearly all the links before it.
pub const WAVES: usize = 96;
/// Neurons that estimate the loss of a whole network, to within about a twentieth.
pub const SAMPLE: usize = 96;
/// The members of a class that are on offer at any one time: few enough to stay in the cache.
pub const DEALING_WINDOW: usize = 64;

// Trials and verdicts.

/// A trial has about this many bits of cues, within these numbers of cues, and at least so many for
/// each image. That is a few milliseconds at the default size.
pub const TRIAL_BITS: usize = 1 << 23;
pub const TRIAL_CUES: RangeInclusive<usize> = 128..=4096;
pub const FEWEST_CUES_EACH: usize = 12;
/// The flips that show whether a memory has links to spare.
pub const HARSH_FLIP: f64 = 0.4;
/// By how much an image may be recalled less often than lookup finds it, beyond chance.
pub const TOLERATED_SHORTFALL: f64 = 0.05;
/// Images are alike if they differ in at most one pixel in this many.
pub const SIMILAR: usize = 16;

// Repair and practice.

/// A result with more than this share wrong has gone elsewhere, and is no neuron's own fault.
pub const LARGEST_TRAP: f64 = 0.1;
/// Each time that a neuron is trapped in an image, that image weighs this much more for it.
pub const BOOST: f32 = 2.0;
/// Repair ends at this fault, after so many rounds that do not cut it to this share, or after so
/// many in all. Near capacity, eight rounds take exact recall from 5% to 99.9%.
pub const REPAIRED: f64 = 0.002;
pub const REPAIR_GAIN: f64 = 0.95;
pub const REPAIR_PATIENCE: usize = 3;
pub const REPAIR_ROUNDS: usize = 24;
/// A lesson that real recall fails weighs this much more in the next of so many rounds, up to a
/// limit. More than that costs recall from noise.
pub const STRESS: f32 = 2.5;
pub const MOST_STRESS: f32 = 64.0;
pub const PRACTICE_ROUNDS: usize = 3;
/// If more than this is wanting, only more links will help.
pub const PRACTICABLE_WANT: f64 = 0.06;

// Polishing. The figures were fitted by an evolution strategy on forms and on frames of a film.

/// The most varying neurons at [`MODEST_LINKS`] that are polished, which takes about five seconds.
pub const MOST_POLISHED: usize = 400;
pub const POLISH_STEPS: usize = 4000;
/// The first step size. It falls to zero.
pub const POLISH_RATE: f32 = 0.055;
/// The length of each neuron's weights at the start.
pub const POLISH_NORM: f32 = 1.75;
/// The flips in its cues, which lie around [`FLIP`].
pub const POLISH_FLIPS: RangeInclusive<f64> = 0.11..=0.235;
/// The sweeps by which a cue should have arrived, and those that it must stay for in the second half.
pub const POLISH_SWEEPS: (usize, usize) = (4, 6);
/// The weight of the sweeps before that, at first and in the end. They are free to carry evidence.
pub const EARLY_SWEEPS: (f32, f32) = (0.11, 0.04);
/// The share of a neuron's output that is smooth while it is polished.
pub const SMOOTHNESS: f32 = 0.55;
/// An error counts for less where a neuron is sure of itself, by up to this share, and half as much
/// in a cue with this many wrong. Near misses are the ones that can be won.
pub const SURENESS_DISCOUNT: f32 = 0.83;
pub const HOPELESS_ERRORS: f32 = 5.0;
/// The largest polished weight. Half of it loses a little.
pub const POLISHED_WEIGHT: f32 = 63.0;

// Choosing the number of links.

/// The paper's number, and the cheapest neuron to build.
pub const FEWEST_LINKS: usize = 7;
/// Up to this many links are taken for the sake of damage other than flips.
pub const EVERYDAY_LINKS: usize = 31;
/// The most links for any set of fewer images than this.
pub const MODEST_LINKS: usize = 39;
/// Noise counts as undone if exact recall is within this of lookup.
pub const ENOUGH_SHORTFALL: f64 = 0.01;
/// Other damage does within this, at the default size. Smaller networks are held to less in
/// proportion, since their links cost less.
pub const EVERYDAY_SHORTFALL: f64 = 0.02;
/// The drop in what is wanting that justifies more links: while noise is not undone, and after.
pub const WORTHWHILE_GAIN: (f64, f64) = (0.02, 0.002);
/// By how much more may be wanting after an edit than after fresh training: the noise of the trials.
pub const EDITING_TOLERANCE: f64 = 0.015;
/// Above the first of these sampled losses, the trainer would rather take more links. Above the
/// second, a quick search is not enough, and above the third, no search has been.
pub const COMFORTABLE_LOSS: f32 = 0.15;
pub const DOUBTFUL_LOSS: f32 = 0.2;
pub const HOPELESS_LOSS: f32 = 0.36;

// Grey and colour.

/// How Gaussian noise is rehearsed.
pub struct Rehearsal {
    /// The deviation of heavy noise and of light, each with what its margins are multiplied by.
    pub heavy: (f64, f32),
    pub light: (f64, f32),
    /// The weight of a lesson in noise, where a clean image has a half. More weight takes links from
    /// the lowest plane, which masked cues need.
    pub weight: f32,
    /// What all margins are multiplied by. Striving for more than is in reach favours what the images
    /// have in common, and recall then ends there.
    pub leniency: f32,
}
/// For up to so many images, and for more, which cannot survive as much.
pub const ROOMY_IMAGES: usize = 256;
pub const ROOMY: Rehearsal = Rehearsal { heavy: (0.3, 3.0), light: (0.05, 1.5), weight: 0.12, leniency: 1.0 };
pub const PACKED: Rehearsal =
    Rehearsal { heavy: (0.22, 2.5), light: (0.15, 2.0), weight: 0.2, leniency: 1.35 };
/// Beyond this many images, the second plane joins the core. That holds half as many again against
/// noise of 0.2, and gives up heavier noise.
pub const OVERFULL_IMAGES: usize = 512;
/// Bits from this one down are inverted by a change of 8 levels or less. Those lessons have this
/// weight, and their margins count so many times: it is enough that they are right.
pub const FIRST_FINE_BIT: usize = 5;
pub const BRIGHTENING: (f32, f32) = (0.1, 4.0);
/// The size of a typical input under noise.
pub const NOISE_REACH: f32 = 0.4;
/// Up to this many images leave so many neurons alike that the top plane is plenty.
pub const FEW_IMAGES: usize = 12;
/// The lowest plane helps if images differ in this share of it. Photos do in half, and digits in a tenth.
pub const GRAINY: f64 = 0.3;
/// Beyond this many links, cues that fail end too far off for repair, and a thorough search would take
/// many minutes.
pub const MOST_THOROUGH: usize = 256;
/// The Gaussian noise that such a memory is repaired on and judged by, and the noise that shows
/// whether it has links to spare.
pub const NOISE: f64 = 0.3;
pub const HARSH_NOISE: f64 = 0.5;
/// The core has at least this many neurons for each link, to choose among.
pub const CORE_SOURCES: usize = 4;
/// In the core, any two images differ in at least one bit for so many samples. In its top planes,
/// all but one image in so many do.
pub const CORE_DISTANCE: usize = 256;
pub const CORE_EXCEPTIONS: usize = 10;
/// A readout needs no margin, so it starts with a link for each so many images.
pub const IMAGES_PER_READOUT_LINK: usize = 3;
