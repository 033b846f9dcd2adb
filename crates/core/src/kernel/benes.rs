//! Any fixed permutation of a long string of bits, as masked swaps of whole vectors.
//!
//! A Beneš network swaps wires 1, 2, 4… places apart, and then the same distances in reverse. Each
//! stage has a mask that says which pairs to swap. That is about 40 stages for a million bits, but
//! one instruction serves hundreds of bits, where a gather moves one.
//!
//! A swap is cheap when its two wires have the same place in two lines. So a block of two lines
//! starts with its even wires in the first and its odd wires in the second, and between the inner
//! stages it is reshuffled to line up the next stage's pairs. After the last, wires are in order.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;
use sparsefield_base::{Result, Workers};

use super::lanes::{Lanes, Line, exchange_bits, unroll};

/// Wires in a block of two lines.
const BLOCK: usize = 2 * Line::BITS;
/// Stages whose pairs lie within one block.
const INNER_STAGES: usize = BLOCK.ilog2() as usize;

/// The masks of one half of the network, with a bit for each pair of wires.
struct Half {
    /// By block, then by stage.
    inner: Vec<[Line; INNER_STAGES]>,
    /// By stage, then by pair of lines.
    outer: Vec<Vec<Line>>,
}

pub(crate) struct Benes {
    entry: Half,
    exit: Half,
}

impl Benes {
    /// A network on at least `bits` bits that makes the given moves. Other bits go anywhere.
    pub fn new(bits: usize, moves: impl Iterator<Item = (usize, usize)>, workers: Workers) -> Result<Self> {
        const UNUSED: u32 = u32::MAX;
        let blocks = bits.div_ceil(BLOCK);
        let wire = |bit: usize| bit / BLOCK * BLOCK + bit % Line::BITS * 2 + bit / Line::BITS % 2;
        let (mut to, mut from) = (vec![UNUSED; blocks * BLOCK], vec![UNUSED; blocks * BLOCK]);
        for (start, end) in moves {
            (to[wire(start)], from[wire(end)]) = (wire(end) as u32, 0);
        }
        let vacant = (0..).zip(&from).filter(|&(_, &from)| from == UNUSED);
        to.iter_mut().filter(|to| **to == UNUSED).zip(vacant).for_each(|(to, (end, _))| *to = end);

        let rounded = blocks.next_power_of_two();
        let half = || Half {
            inner: vec![Default::default(); blocks],
            outer: vec![vec![Line::default(); rounded]; rounded.ilog2() as usize],
        };
        let mut network = Self { entry: half(), exit: half() };
        network.route(&mut to, &mut from, &mut vec![None; blocks * BLOCK], 0, 0, workers)?;
        Ok(network)
    }

    /// The lines that [`Self::apply`] needs. Those past the network's own bits are only a margin.
    pub fn lines(&self) -> usize {
        2 * self.entry.inner.len().next_power_of_two()
    }

    /// Sets the switches for the wires at `first + (wire << stage)`, by the looping algorithm.
    ///
    /// This stage sends one wire of each pair through the even wires and one through the odd, both
    /// on the way in and on the way out. Each of those two halves is a smaller network.
    fn route(
        &mut self,
        to: &mut [u32],
        from: &mut [u32],
        odd: &mut [Option<bool>],
        first: usize,
        stage: usize,
        workers: Workers,
    ) -> Result<()> {
        let wires = to.len();
        let position = |wire: usize| first + (wire << stage);
        if wires <= 2 {
            if wires == 2 {
                self.entry.set(first, stage, to[0] == 1);
            }
            return Ok(());
        }
        if wires > BLOCK {
            workers.heartbeat()?;
        }
        (0..).zip(&*to).for_each(|(wire, &end)| from[end as usize] = wire);
        odd.fill(None);
        // A last wire without a partner must stay even, so its chain is followed first.
        for start in (0..wires).step_by(2).rev() {
            let mut wire = start;
            while odd[wire].is_none() {
                odd[wire] = Some(false);
                let Some(&rival) = from.get(to[wire] as usize ^ 1) else { break };
                odd[rival as usize] = Some(true);
                wire = rival as usize ^ 1;
            }
        }
        let evens = wires.div_ceil(2);
        for pair in (0..wires - 1).step_by(2) {
            self.entry.set(position(pair), stage, odd[pair] == Some(true));
            self.exit.set(position(pair), stage, odd[from[pair] as usize] == Some(true));
        }
        for (wire, &end) in to.iter().enumerate() {
            from[wire / 2 + evens * usize::from(odd[wire] == Some(true))] = end / 2;
        }
        let ((to_even, to_odd), (spare_even, spare_odd)) = (from.split_at_mut(evens), to.split_at_mut(evens));
        self.route(to_even, spare_even, &mut odd[..evens], first, stage + 1, workers)?;
        self.route(to_odd, spare_odd, &mut odd[..wires - evens], position(1), stage + 1, workers)
    }

    /// Permutes `bits` in place.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, bits: &mut [Line]) {
        for (block, masks) in self.entry.inner.iter().enumerate() {
            let mut pair = swap(load_pair(simd, bits, block), &masks[0]);
            unroll!(BIT in [0, 1, 2, 3, 4, 5, 6, 7, 8] => pair = swap(reshuffle::<S, BIT>(pair), &masks[BIT + 1]));
            store_pair(pair, bits, block);
        }
        let (lines, stages) = (2 * self.entry.inner.len(), self.entry.outer.len());
        for stage in 0..stages / 2 {
            self.entry.two_outer_stages::<S, true>(simd, bits, lines, 2 * stage);
        }
        // An odd stage out is the middle of the network, and needs to run only once.
        if stages % 2 == 1 {
            let distance = 1 << stages;
            for low in 0..lines - distance {
                let (a, b) = swap(
                    (bits[low].load(simd), bits[low + distance].load(simd)),
                    &self.entry.outer[stages - 1][low],
                );
                (bits[low].0, bits[low + distance].0) = (a.into(), b.into());
            }
        }
        for stage in (0..stages / 2).rev() {
            self.exit.two_outer_stages::<S, false>(simd, bits, lines, 2 * stage);
        }
        for (block, masks) in self.exit.inner.iter().enumerate() {
            let mut pair = load_pair(simd, bits, block);
            unroll!(BIT in [8, 7, 6, 5, 4, 3, 2, 1, 0] => pair = reshuffle::<S, BIT>(swap(pair, &masks[BIT + 1])));
            store_pair(swap(pair, &masks[0]), bits, block);
        }
    }
}

impl Half {
    /// Says whether the wire at `position` is swapped with the one `1 << stage` places on.
    #[inline]
    fn set(&mut self, position: usize, stage: usize, swapped: bool) {
        let pair = without_bit(position, stage);
        match stage.checked_sub(INNER_STAGES) {
            None => self.inner[pair / Line::BITS][stage].mark(pair, swapped),
            Some(outer) => self.outer[outer][pair / Line::BITS].mark(pair, swapped),
        }
    }

    /// Runs outer stages `stage` and `stage + 1` in one pass over memory, in either order.
    #[inline(always)]
    fn two_outer_stages<S: Simd, const RISING: bool>(
        &self,
        simd: S,
        bits: &mut [Line],
        lines: usize,
        stage: usize,
    ) {
        let distance = 2 << stage;
        let (near, far) = (&self.outer[stage][..], &self.outer[stage + 1][..]);
        for start in (0..lines).step_by(4 * distance) {
            let group = &mut bits[start..][..4 * distance];
            let (near, far) = (&near[start / 2..][..2 * distance], &far[start / 2..][..2 * distance]);
            for line in 0..distance.min((lines - start).saturating_sub(distance)) {
                let mut four = [group[line].load(simd); 4];
                unroll!(AT in [1, 2, 3] => four[AT] = group[line + AT * distance].load(simd));
                unroll!(STEP in [0, 1] => unroll!(PAIR in [0, 1] => {
                    let (a, b, masks) = if RISING == (STEP == 0) { (2 * PAIR, 2 * PAIR + 1, near) } else { (PAIR, PAIR + 2, far) };
                    (four[a], four[b]) = swap((four[a], four[b]), &masks[line + PAIR * distance]);
                }));
                unroll!(AT in [0, 1, 2, 3] => group[line + AT * distance].0 = four[AT].into());
            }
        }
    }
}

fn without_bit(number: usize, bit: usize) -> usize {
    number >> (bit + 1) << bit | number & ((1 << bit) - 1)
}

type Pair<S> = (u64x8<S>, u64x8<S>);

#[inline(always)]
fn load_pair<S: Simd>(simd: S, bits: &[Line], block: usize) -> Pair<S> {
    (bits[2 * block].load(simd), bits[2 * block + 1].load(simd))
}

#[inline(always)]
fn store_pair<S: Simd>((a, b): Pair<S>, bits: &mut [Line], block: usize) {
    (bits[2 * block].0, bits[2 * block + 1].0) = (a.into(), b.into());
}

#[inline(always)]
fn swap<S: Simd>((a, b): Pair<S>, mask: &Line) -> Pair<S> {
    mask.load(a.simd).swap(a, b)
}

/// Exchanges the upper halves of the first line's runs of `2 << BIT` bits with the lower halves of
/// the second's. Doing it twice undoes it.
#[inline(always)]
fn reshuffle<S: Simd, const BIT: usize>((a, b): Pair<S>) -> Pair<S> {
    let Some(words) = BIT.checked_sub(6).map(|bit| 1 << bit) else { return exchange_bits(a, b, 1 << BIT) };
    let (mut first, mut second) = (a.to_array(), b.to_array());
    unroll!(PAIR in [0, 1, 2, 3] => {
        let low = PAIR + (PAIR & !(words - 1));
        (first[low + words], second[low]) = (second[low], first[low + words]);
    });
    (u64x8::load_array(a.simd, first), u64x8::load_array(a.simd, second))
}
