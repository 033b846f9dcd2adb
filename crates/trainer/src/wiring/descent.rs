//! Choosing one cohort's links.
//!
//! Each round scans the pool for the candidates that best correct the remaining error. Then it goes
//! through the links, and exchanges each for the best candidate on that shortlist. Many links
//! take turns, a hand at a time, which keeps the shortlist short.

use fearless_simd::Simd;
use sparsefield_base::Random;
use sparsefield_core::apart;

use super::candidates::Candidates;
use super::objective::{Objective, PerLesson};
use super::pool::{BLOCK, Query};
use super::prices::Prices;
use super::shortlist::Shortlist;
use super::task::{Choice, Cohort, Effort, Pick};
use crate::tuning::*;

/// The links in hand, the bias, and what all the links add up to in each lesson.
#[derive(Clone)]
struct Held {
    picks: Vec<Pick>,
    bias: i16,
    inputs: PerLesson,
}

pub(super) struct Descent<'a, S> {
    simd: S,
    candidates: &'a Candidates<'a>,
    prices: &'a Prices<'a>,
    cohort: &'a Cohort,
    links: usize,
    effort: Effort,
    random: Random,
    objective: Objective<S>,
    corrections: PerLesson,
    query: Query,
    list: Shortlist,
    bias_price: f32,
}

impl<'a, S: Simd> Descent<'a, S> {
    #[inline(always)]
    pub fn new(
        objective: Objective<S>,
        candidates: &'a Candidates,
        prices: &'a Prices,
        cohort: &'a Cohort,
        links: usize,
        effort: Effort,
        random: Random,
    ) -> Self {
        let simd = objective.simd;
        let (corrections, query, list) = (objective.zeros(), Query::default(), Shortlist::default());
        Self {
            simd,
            candidates,
            prices,
            cohort,
            links,
            effort,
            random,
            objective,
            corrections,
            query,
            list,
            bias_price: BIAS * prices.scale,
        }
    }

    /// Searches onward from the cohort's choice. Gives nothing if the limits leave too few sources.
    #[inline(always)]
    pub fn improve(mut self) -> Option<Choice> {
        let (start, effort) = (&self.cohort.choice, self.effort);
        // A field that is always odd cannot tie.
        let bias = start.bias + i16::from((start.bias & 1) as usize == self.links % 2);
        let (mut picks, mut held) =
            (start.picks.clone(), Held { picks: Vec::new(), bias, inputs: self.objective.zeros() });
        for &pick in &picks {
            self.add_input(&mut held.inputs, pick, 1);
        }
        let blocks = self.prices.blocks_in_reach(self.cohort.own());
        // With every class on the shortlist, a second scan would find nothing new.
        let lists_all = blocks.len() * BLOCK <= WHOLE_LIST.max(2 * self.links);
        let (rounds, passes, hands) = match lists_all {
            true => (1, WHOLE_LIST_PASSES, 1),
            false if self.links > HAND * MANY_HANDS.0 => {
                (effort.rounds.min(MANY_HANDS.1), effort.passes, self.links.div_ceil(HAND))
            }
            false => (effort.rounds, effort.passes, self.links.div_ceil(HAND)),
        };
        let (parts, mut part) = (blocks.len().div_ceil(LARGEST_SCAN / BLOCK), self.random.below(1 << 16));
        for _ in 0..rounds {
            self.random.shuffle(&mut picks);
            for hand in 0..hands {
                let (first, end) = (self.links * hand / hands, self.links * (hand + 1) / hands);
                held.picks = picks.drain(first..end.min(picks.len())).collect();
                let mut classes = match lists_all {
                    true => blocks
                        .iter()
                        .flat_map(|&block| (block * BLOCK) as u32..((block + 1) * BLOCK) as u32)
                        .collect(),
                    false => {
                        self.scan(&held, &picks, blocks.iter().copied().skip(part % parts).step_by(parts))
                    }
                };
                classes.retain(|&class| !self.prices.is_full(class));
                let before = start.picks.iter().take(end).skip(first);
                classes.extend(held.picks.iter().chain(before).map(|pick| pick.class));
                let price = self.prices.of(self.cohort, effort, &mut self.random);
                let loyalty = effort.loyalty * self.prices.scale;
                apart(
                    self.simd,
                    #[inline(always)]
                    || self.list.set(classes, &self.candidates.pool, price, &picks, &start.picks, loyalty),
                );
                held = self.play(held, end - first, passes)?;
                picks.splice(first..first, held.picks.drain(..));
                part += 1;
            }
        }
        let (_, loss, is_stable) = self.objective.judge(&held.inputs, held.bias);
        Some(Choice { picks, bias: held.bias, loss, is_stable })
    }

    /// Makes the best hand of so many `links` from the shortlist.
    #[inline(always)]
    fn play(&mut self, mut held: Held, links: usize, passes: usize) -> Option<Held> {
        let mut least = f32::INFINITY;
        for kick in 0..=self.effort.kicks {
            let mut tried = held.clone();
            for _ in 0..if kick == 0 { 0 } else { links.min(3) } {
                let pick = tried.picks.swap_remove(self.random.below(tried.picks.len()));
                self.add_input(&mut tried.inputs, pick, -1);
            }
            for &pick in &tried.picks {
                self.list.count(pick, 1);
            }
            self.descend(&mut tried, links, passes)?;
            let mut cost = self.objective.judge(&tried.inputs, tried.bias).0
                + self.bias_price * f32::from(tried.bias.abs());
            for &pick in &tried.picks {
                cost += self.list.count(pick, -1);
            }
            if cost <= least {
                (least, held) = (cost, tried);
            }
        }
        Some(held)
    }

    /// Deals some blocks into heaps, and takes the best of each: nearly the top candidates, without
    /// sorting. It passes over those that the links `aside` have used up.
    #[inline(always)]
    fn scan(&mut self, held: &Held, aside: &[Pick], blocks: impl Iterator<Item = usize>) -> Vec<u32> {
        let mut inputs = held.inputs.clone();
        for &pick in &held.picks[..held.picks.len().div_ceil(8)] {
            self.add_input(&mut inputs, pick, -1);
        }
        self.ask(&inputs, held.bias);
        // A few blocks are left for padding out each region.
        let heaps = SHORTLIST / BLOCK - self.candidates.lessons.regions / 4;
        let (mut values, mut places) = (vec![[f32::MIN; BLOCK]; heaps], vec![[u32::MAX; BLOCK]; heaps]);
        let (mut scores, spent) = ([0; BLOCK], self.used_up(aside));
        for (block, heap) in blocks.zip((0..heaps).cycle()) {
            self.candidates.pool.score(self.simd, &self.query, block, &mut scores);
            let (mut prices, values, places) =
                (self.prices.rough(self.cohort.own(), block), &mut values[heap], &mut places[heap]);
            let spent = spent[spent.partition_point(|&class| class < block * BLOCK)..].iter();
            for class in spent.take_while(|&&class| class / BLOCK == block) {
                prices[class % BLOCK] = f32::INFINITY;
            }
            for lane in 0..BLOCK {
                let value = f32::from(scores[lane].abs()) * self.query.unit - prices[lane];
                (values[lane], places[lane]) = if value > values[lane] {
                    (value, (block * BLOCK + lane) as u32)
                } else {
                    (values[lane], places[lane])
                };
            }
        }
        places.into_flattened().into_iter().filter(|&place| place != u32::MAX).collect()
    }

    /// The classes of which every member has given one of these links, in order.
    fn used_up(&self, picks: &[Pick]) -> Vec<usize> {
        let mut classes = Vec::from_iter(picks.iter().map(|pick| pick.class as usize));
        classes.sort_unstable();
        let is_used_up = |same: &&[usize]| same.len() >= self.candidates.classes[same[0]].members.len();
        classes.chunk_by(usize::eq).filter(is_used_up).map(|same| same[0]).collect()
    }

    /// Adds the missing links one by one, then offers each link for exchange in turn.
    #[inline(always)]
    fn descend(&mut self, held: &mut Held, links: usize, passes: usize) -> Option<()> {
        let mut unchanged = 0;
        for step in held.picks.len()..(passes + 1) * links {
            let link = step % links;
            let old = held.picks.get(link).copied();
            if let Some(old) = old {
                self.add_input(&mut held.inputs, old, -1);
                self.list.count(old, -1);
            }
            let (pick, bias) = self.best_link(held, old)?;
            self.add_input(&mut held.inputs, pick, 1);
            self.list.count(pick, 1);
            match held.picks.get_mut(link) {
                Some(slot) => *slot = pick,
                None => held.picks.push(pick),
            }
            unchanged = if (old, held.bias) == (Some(pick), bias) { unchanged + 1 } else { 1 };
            held.bias = bias;
            if unchanged >= links {
                break;
            }
        }
        Some(())
    }

    /// The best link to add, with the bias that suits it.
    #[inline(always)]
    fn best_link(&mut self, held: &Held, old: Option<Pick>) -> Option<(Pick, i16)> {
        let mut best = None;
        for bias in [held.bias, held.bias - 2, held.bias + 2] {
            // An even number of links needs a bias of one either way, to break ties.
            if bias == held.bias || self.effort.is_biased || bias.abs() <= 1 {
                let loss = self.ask(&held.inputs, bias) + self.bias_price * f32::from(bias.abs());
                let (pick, profit) = apart(
                    self.simd,
                    #[inline(always)]
                    || self.list.best(self.simd, &self.query, old),
                )?;
                if best.is_none_or(|(least, _)| loss - profit < least) {
                    best = Some((loss - profit, (pick, bias)));
                }
            }
        }
        best.map(|(_, link)| link)
    }

    /// Sets the query for one more input, and returns the loss if that input told nothing.
    #[inline(always)]
    fn ask(&mut self, inputs: &PerLesson, bias: i16) -> f32 {
        apart(
            self.simd,
            #[inline(always)]
            || {
                let loss = self.objective.corrections(inputs, bias, &mut self.corrections);
                self.query.set(self.simd, &self.candidates.lessons, self.corrections.as_flattened());
                loss
            },
        )
    }

    #[inline(always)]
    fn add_input(&self, inputs: &mut PerLesson, pick: Pick, times: i8) {
        let sign = f32::from(pick.sign * times);
        for (input, &mean) in inputs.as_flattened_mut().iter_mut().zip(self.candidates.means(pick.class)) {
            *input += sign * f32::from(mean);
        }
    }
}
