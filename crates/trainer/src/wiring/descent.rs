//! Choosing one neuron's links.
//!
//! Each round scans the pool for the candidates that best correct the remaining error. Then it goes
//! through the links, and exchanges each for the best candidate on that shortlist.

use fearless_simd::Simd;
use sparsefield_base::Random;

use super::pool::{Pool, Query};
use super::prices::{Price, Prices};
use super::{Candidates, Pick};
use crate::rule::{WIDE_THRESHOLD, loss};

const SHORTLIST: usize = 256;
/// The integer that stands for a loss of one.
const ONE: f32 = 4096.0;
/// The integer that stands for an image of average weight.
const AVERAGE: f32 = 16.0;
/// A neuron that is dark in only one image must not give that image up for all the others. So each
/// of its two values shares the weight of this many extra images.
const RARITY_BONUS: f32 = 3.0;

/// How hard to search.
#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// Scans of the pool.
    rounds: usize,
    /// Passes over the links after each scan.
    passes: usize,
    /// Times in each round that a few links are dropped and chosen again, to leave a local minimum.
    kicks: usize,
    /// The price of a link from a frail class that listens back. Near capacity, pairs of neurons that
    /// hold each other wrong are most of what is left.
    mutual_price: f32,
    /// Whether every neuron's weights will be corrected afterwards. If not, the search itself must
    /// avoid narrow margins.
    pub corrects_all: bool,
}

impl Effort {
    pub const QUICK: Self = Self { rounds: 5, passes: 1, kicks: 0, mutual_price: 0.04, corrects_all: false };
    pub const THOROUGH: Self =
        Self { rounds: 3, passes: 3, kicks: 2, mutual_price: 0.08, corrects_all: true };
}

/// A neuron's links, and how they fare.
#[derive(Clone, Debug, Default)]
pub(super) struct Choice {
    pub picks: Vec<Pick>,
    /// The mean loss over the images.
    pub loss: f32,
    pub stable: bool,
}

/// The loss for each margin from `-links` to `links`.
pub(super) fn loss_table(links: usize, images: usize, effort: Effort) -> Vec<i32> {
    // With links to spare, wider margins are within reach, and recall then takes fewer sweeps.
    let threshold = WIDE_THRESHOLD * (links as f32 / images.max(7) as f32).sqrt().max(1.0);
    let narrow = if effort.corrects_all { 0.0 } else { 0.35 };
    let of_margin = |margin: i32| {
        let scaled = margin as f32 / (links as f32).sqrt();
        let unstable = if margin <= 0 { 0.3 * (1.0 - scaled) } else { 0.0 };
        (ONE * (loss(threshold, scaled) + narrow * loss(WIDE_THRESHOLD / 2.0, scaled) + unstable)) as i32
    };
    (-(links as i32)..=links as i32).map(of_margin).collect()
}

/// Links, and for each image the place of their margin in the loss table.
#[derive(Clone)]
struct Held {
    picks: Vec<Pick>,
    places: Vec<i16>,
}

/// The candidates of one round, in order of class.
struct Shortlist {
    pool: Pool,
    prices: Vec<Price>,
    /// The links that each candidate has given, and the most that it can give.
    used: Vec<u32>,
    room: Vec<u32>,
    next_price: Vec<f32>,
}

impl Shortlist {
    #[inline(always)]
    fn index_of(&self, pick: Pick) -> usize {
        self.pool.classes.partition_point(|&class| class < pick.class)
    }

    #[inline(always)]
    fn count(&mut self, index: usize, change: i32) {
        let used = self.used[index].wrapping_add_signed(change);
        self.used[index] = used;
        self.next_price[index] =
            if used < self.room[index] { self.prices[index].after(used) } else { f32::INFINITY };
    }

    #[inline(always)]
    fn count_all(&mut self, picks: &[Pick], change: i32) {
        for &pick in picks {
            self.count(self.index_of(pick), change);
        }
    }
}

pub(super) struct Descent<'a, S> {
    simd: S,
    candidates: &'a Candidates,
    prices: &'a Prices,
    losses: &'a [i32],
    links: usize,
    own: usize,
    images: usize,
    /// For each image, its weight times the value wanted there.
    pulls: Vec<i32>,
    random: Random,
    scores: Vec<i16>,
}

impl<'a, S: Simd> Descent<'a, S> {
    #[inline(always)]
    pub fn new(
        simd: S,
        candidates: &'a Candidates,
        prices: &'a Prices,
        losses: &'a [i32],
        own: usize,
        images: usize,
        random: Random,
    ) -> Self {
        let wanted = candidates.classes.spins(own);
        let dark = wanted.iter().filter(|&&spin| spin > 0).count();
        let total = images as f32 + RARITY_BONUS * if dark < images { 2.0 } else { 1.0 };
        let weight = |alike: usize| {
            (AVERAGE * (1.0 + RARITY_BONUS / alike.max(1) as f32) * images as f32 / total).round() as i32
        };
        let pulls = [-weight(images - dark), 0, weight(dark)];
        let pulls = wanted.iter().map(|&spin| pulls[(spin + 1) as usize]).collect();
        Self {
            simd,
            candidates,
            prices,
            losses,
            links: losses.len() / 2,
            own,
            images,
            pulls,
            random,
            scores: Vec::new(),
        }
    }

    /// Searches onward from `start`, which has either all its links or none.
    #[inline(always)]
    pub fn improve(mut self, start: &Choice, effort: Effort) -> Choice {
        let mut held = Held { picks: start.picks.clone(), places: vec![self.links as i16; self.pulls.len()] };
        for &pick in &start.picks {
            self.add_input(&mut held.places, pick, 1);
        }
        // With every class on the shortlist, a second scan would find nothing new.
        let (rounds, passes) = if self.shortlist_length() == self.candidates.classes.count() {
            (1, 6)
        } else {
            (effort.rounds, effort.passes)
        };
        let first_part = self.random.word() as u32 as usize;
        for round in 0..rounds {
            self.random.shuffle(&mut held.picks);
            let mut list = self.shortlist(&held, first_part + round, effort.mutual_price);
            let mut least = f32::INFINITY;
            for kick in 0..=effort.kicks {
                let mut tried = held.clone();
                for _ in 0..if kick == 0 { 0 } else { self.links.min(3) } {
                    let pick = tried.picks.swap_remove(self.random.below(tried.picks.len()));
                    self.add_input(&mut tried.places, pick, -1);
                }
                list.count_all(&tried.picks, 1);
                self.descend(&mut tried, &mut list, passes);
                let mut cost = self.mean_loss(&tried);
                for &pick in &tried.picks {
                    let index = list.index_of(pick);
                    list.count(index, -1);
                    cost += list.next_price[index];
                }
                if cost <= least {
                    (least, held) = (cost, tried);
                }
            }
        }
        let stable = held.places[..self.images].iter().all(|&place| place > self.links as i16);
        Choice { loss: self.mean_loss(&held), stable, picks: held.picks }
    }

    #[inline(always)]
    fn shortlist_length(&self) -> usize {
        SHORTLIST.max(2 * self.links).min(self.candidates.classes.count())
    }

    /// Deals a part of the pool into heaps, and takes the best of each: nearly the top candidates,
    /// without sorting. The links already held are on the list too.
    #[inline(always)]
    fn shortlist(&mut self, held: &Held, part: usize, mutual_price: f32) -> Shortlist {
        let Candidates { classes, pool } = self.candidates;
        let (length, part) = (self.shortlist_length(), pool.part(part));
        let mut places = held.places.clone();
        for &pick in &held.picks[..held.picks.len().div_ceil(8)] {
            self.add_input(&mut places, pick, -1);
        }
        let worth = self.score(pool, part.clone(), &places);
        let (mut values, mut rows) = (vec![f32::MIN; length], vec![0; length]);
        for (row, (scores, prices)) in
            (0u32..).zip(self.scores.chunks(length).zip(self.prices.common[part.clone()].chunks(length)))
        {
            for (((best, best_row), score), price) in values.iter_mut().zip(&mut rows).zip(scores).zip(prices)
            {
                let value = f32::from(score.abs()) * worth - price;
                (*best, *best_row) = if value > *best { (value, row) } else { (*best, *best_row) };
            }
        }
        let best = rows.iter().enumerate().map(|(heap, &row)| part.start + row as usize * length + heap);
        let mut indices: Vec<_> = best.chain(held.picks.iter().map(|pick| pick.class as usize)).collect();
        indices.sort_unstable();
        indices.dedup();
        let mut list = Shortlist {
            pool: pool.select(&indices),
            prices: indices
                .iter()
                .map(|&class| self.prices.of(classes, self.own, class, mutual_price, &mut self.random))
                .collect(),
            used: vec![0; indices.len()],
            room: indices
                .iter()
                .map(|&class| classes.members[class].len() as u32 - u32::from(class == self.own))
                .collect(),
            next_price: vec![0.0; indices.len()],
        };
        (0..indices.len()).for_each(|index| list.count(index, 0));
        list
    }

    /// Adds the missing links one by one, then offers each link for exchange in turn.
    #[inline(always)]
    fn descend(&mut self, held: &mut Held, list: &mut Shortlist, passes: usize) {
        let mut unchanged = 0;
        for step in held.picks.len()..(passes + 1) * self.links {
            let link = step % self.links;
            let old = held.picks.get(link).copied();
            if let Some(old) = old {
                self.add_input(&mut held.places, old, -1);
                list.count(list.index_of(old), -1);
            }
            let worth = self.score(&list.pool, 0..list.used.len(), &held.places);
            // Positive floats are ordered as their bits are, and the maximum of integers vectorises.
            let value =
                |score: i16, price: f32| (f32::from(score.abs()) * worth - price + 16.0).to_bits() as i32;
            let mut top = i32::MIN;
            for (&score, &price) in self.scores.iter().zip(&list.next_price) {
                top = top.max(value(score, price));
            }
            let is_top = |&index: &usize| value(self.scores[index], list.next_price[index]) == top;
            let kept = old.map(|old| list.index_of(old)).filter(is_top);
            let index = kept
                .or_else(|| (0..self.scores.len()).find(is_top))
                .expect("some candidate has the top value");
            let pick =
                Pick { class: list.pool.classes[index], sign: if self.scores[index] < 0 { -1 } else { 1 } };
            self.add_input(&mut held.places, pick, 1);
            list.count(index, 1);
            match held.picks.get_mut(link) {
                Some(slot) => *slot = pick,
                None => held.picks.push(pick),
            }
            unchanged = if old == Some(pick) { unchanged + 1 } else { 1 };
            if unchanged >= self.links {
                break;
            }
        }
    }

    /// Scores candidates as one more input, and returns the mean loss that a point of score saves.
    #[inline(always)]
    fn score(&mut self, pool: &Pool, part: std::ops::Range<usize>, places: &[i16]) -> f32 {
        let mut corrections = self.pulls.clone();
        for (correction, &place) in corrections.iter_mut().zip(places) {
            *correction *= self.losses[place as usize - 1] - self.losses[place as usize + 1];
        }
        let query = Query::new(self.simd, &corrections);
        pool.score(self.simd, &query, part, &mut self.scores);
        query.unit / (2.0 * ONE * AVERAGE * self.images as f32)
    }

    #[inline(always)]
    fn add_input(&self, places: &mut [i16], pick: Pick, times: i8) {
        let classes = &self.candidates.classes;
        for ((place, &input), &wanted) in
            places.iter_mut().zip(classes.spins(pick.class as usize)).zip(classes.spins(self.own))
        {
            *place += i16::from(input) * i16::from(wanted) * i16::from(pick.sign * times);
        }
    }

    #[inline(always)]
    fn mean_loss(&self, held: &Held) -> f32 {
        let weighted = held
            .places
            .iter()
            .zip(&self.pulls)
            .map(|(&place, pull)| i64::from(self.losses[place as usize] * pull.abs()));
        weighted.sum::<i64>() as f32 / (ONE * AVERAGE * self.images as f32)
    }
}
