//! The few candidates among which one round of the descent exchanges links.

use fearless_simd::Simd;

use super::pool::{BLOCK, Pool, Query};
use super::prices::Price;
use super::task::Pick;

#[derive(Default)]
pub(super) struct Shortlist {
    /// In order. Each region's last class is repeated to fill its block, at no finite price.
    classes: Vec<u32>,
    pool: Pool,
    prices: Vec<Price>,
    /// The links that each has given, and those that the neuron had from it before the search.
    used: Vec<u32>,
    kept: Vec<u32>,
    loyalty: f32,
    next_price: Vec<f32>,
    scores: Vec<[i16; BLOCK]>,
}

impl Shortlist {
    /// Becomes the given classes. The neuron holds the links `aside`, and had those `before` the search.
    #[inline(always)]
    pub fn set(
        &mut self,
        mut classes: Vec<u32>,
        all: &Pool,
        mut price: impl FnMut(u32) -> Price,
        aside: &[Pick],
        before: &[Pick],
        loyalty: f32,
    ) {
        classes.sort_unstable();
        classes.dedup();
        self.classes.clear();
        self.prices.clear();
        for region in
            classes.chunk_by(|&a, &b| all.regions[a as usize / BLOCK] == all.regions[b as usize / BLOCK])
        {
            self.classes.extend(region);
            for &class in region {
                self.prices.push(price(class));
            }
            self.classes.resize(self.classes.len().next_multiple_of(BLOCK), region[region.len() - 1]);
            self.prices.resize(self.classes.len(), Price::NONE);
        }
        self.pool.select(all, &self.classes);
        let length = self.classes.len();
        (self.used, self.kept, self.loyalty) = (self.tally(aside), self.tally(before), loyalty);
        self.next_price.resize(length, 0.0);
        self.scores.resize(length / BLOCK, [0; BLOCK]);
        (0..length).for_each(|index| self.count_at(index, 0));
    }

    /// Takes or gives back a link. Returns what the next link from its class costs.
    #[inline(always)]
    pub fn count(&mut self, pick: Pick, change: i32) -> f32 {
        let index = self.index_of(pick);
        self.count_at(index, change);
        self.next_price[index]
    }

    /// The pick whose score most exceeds its price, and by how much. Among equals, `favourite` wins.
    #[inline(always)]
    pub fn best<S: Simd>(&mut self, simd: S, query: &Query, favourite: Option<Pick>) -> Option<(Pick, f32)> {
        for (block, scores) in self.scores.iter_mut().enumerate() {
            self.pool.score(simd, query, block, scores);
        }
        let scores = self.scores.as_flattened();
        let profit = |score: i16, price: f32| f32::from(score.abs()) * query.unit - price;
        // Positive floats are ordered as their bits are, above all negative ones, and the maximum of
        // integers vectorises.
        let rank = |score, price| (profit(score, price) + 4.0).to_bits() as i32;
        let (mut top, mut top_block) = (0, None);
        for (block, (scores, prices)) in
            self.scores.iter().zip(self.next_price.as_chunks::<BLOCK>().0).enumerate()
        {
            let mut best = 0;
            for (&score, &price) in scores.iter().zip(prices) {
                best = best.max(rank(score, price));
            }
            if best > top {
                (top, top_block) = (best, Some(block));
            }
        }
        let is_top = |&index: &usize| rank(scores[index], self.next_price[index]) == top;
        let first = top_block? * BLOCK;
        let index = favourite
            .map(|pick| self.index_of(pick))
            .filter(is_top)
            .or_else(|| (first..first + BLOCK).find(is_top))?;
        let pick = Pick { class: self.classes[index], sign: if scores[index] < 0 { -1 } else { 1 } };
        Some((pick, profit(scores[index], self.next_price[index])))
    }

    /// How many of the picks are from each class.
    #[inline(always)]
    fn tally(&self, picks: &[Pick]) -> Vec<u32> {
        let mut counts = vec![0; self.classes.len()];
        for &pick in picks {
            let index = self.index_of(pick);
            if self.classes.get(index) == Some(&pick.class) {
                counts[index] += 1;
            }
        }
        counts
    }

    #[inline(always)]
    fn index_of(&self, pick: Pick) -> usize {
        self.classes.partition_point(|&class| class < pick.class)
    }

    #[inline(always)]
    fn count_at(&mut self, index: usize, change: i32) {
        let used = self.used[index].wrapping_add_signed(change);
        self.used[index] = used;
        self.next_price[index] =
            self.prices[index].after(used) - if used < self.kept[index] { self.loyalty } else { 0.0 };
    }
}
