//! Any fixed permutation of a long string of bits, as masked swaps of whole vectors.
//!
//! A Beneš network swaps bits 1, 2, 4… places apart, and then the same distances in reverse. Each
//! stage has a mask that says which pairs to swap. That is about 40 stages for a million bits, but
//! one instruction serves hundreds of bits, where a gather moves one.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::lanes::Line;

/// Stages whose pairs lie within one line.
const INNER_STAGES: usize = Line::BITS.ilog2() as usize;

/// The masks of one half of the network. A mask marks both bits of a pair that is swapped.
struct Half {
    /// For each line, its masks for the inner stages.
    inner: Vec<[Line; INNER_STAGES]>,
    /// For each later stage, a mask for each pair of lines.
    outer: Vec<Vec<Line>>,
}

pub(crate) struct Benes {
    entry: Half,
    exit: Half,
}

impl Benes {
    /// The network that moves bit `i` to `destinations[i]`: a permutation of whole lines' worth.
    pub fn new(mut destinations: Vec<u32>) -> Self {
        let lines = destinations.len() / Line::BITS;
        let half = || Half {
            inner: vec![Default::default(); lines],
            outer: vec![vec![Line::default(); lines]; lines.next_power_of_two().ilog2() as usize],
        };
        let mut network = Self { entry: half(), exit: half() };
        let mut spare = vec![0; destinations.len()];
        let mut odd = vec![None; destinations.len()];
        network.route(&mut destinations, &mut spare, &mut odd, 0, 0);
        network
    }

    pub fn lines(&self) -> usize {
        self.entry.inner.len()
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
    ) {
        let wires = to.len();
        let position = |wire: usize| first + (wire << stage);
        if wires <= 2 {
            if to[0] == 1 {
                self.entry.swap(position(0), stage);
            }
            return;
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
            if odd[pair] == Some(true) {
                self.entry.swap(position(pair), stage);
            }
            if odd[from[pair] as usize] == Some(true) {
                self.exit.swap(position(pair), stage);
            }
        }
        for (wire, &end) in to.iter().enumerate() {
            from[wire / 2 + if odd[wire] == Some(true) { evens } else { 0 }] = end / 2;
        }
        let ((to_even, to_odd), (spare_even, spare_odd)) = (from.split_at_mut(evens), to.split_at_mut(evens));
        self.route(to_even, spare_even, &mut odd[..evens], first, stage + 1);
        self.route(to_odd, spare_odd, &mut odd[..wires - evens], position(1), stage + 1);
    }

    /// Permutes `bits` in place.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, bits: &mut [Line]) {
        for (line, masks) in bits.iter_mut().zip(&self.entry.inner) {
            let mut vector = line.load(simd);
            seq!(STAGE in [0, 1, 2, 3, 4, 5, 6, 7, 8] => vector = swap_within::<S, STAGE>(vector, masks[STAGE].load(simd)));
            line.0 = vector.into();
        }
        for (stage, masks) in self.entry.outer.iter().enumerate() {
            swap_between(simd, bits, 1 << stage, masks);
        }
        // The middle stage needs to run only once.
        for (stage, masks) in self.exit.outer.iter().enumerate().rev().skip(1) {
            swap_between(simd, bits, 1 << stage, masks);
        }
        for (line, masks) in bits.iter_mut().zip(&self.exit.inner) {
            let mut vector = line.load(simd);
            seq!(STAGE in [8, 7, 6, 5, 4, 3, 2, 1, 0] => vector = swap_within::<S, STAGE>(vector, masks[STAGE].load(simd)));
            line.0 = vector.into();
        }
    }
}

macro_rules! seq {
    ($name:ident in [$($value:literal),+] => $body:expr) => {
        $({
            const $name: usize = $value;
            $body;
        })+
    };
}
use seq;

impl Half {
    /// Swaps the bit at `position` with the one `1 << stage` places on.
    #[inline]
    fn swap(&mut self, position: usize, stage: usize) {
        let line = position / Line::BITS;
        if let Some(outer) = stage.checked_sub(INNER_STAGES) {
            let pair = line >> (outer + 1) << outer | line & ((1 << outer) - 1);
            self.outer[outer][pair].mark(position, true);
        } else {
            self.inner[line][stage].mark(position, true);
            self.inner[line][stage].mark(position + (1 << stage), stage >= 3);
        }
    }
}

#[inline(always)]
fn swap_within<S: Simd, const STAGE: usize>(vector: u64x8<S>, mask: u64x8<S>) -> u64x8<S> {
    let distance = 1u32 << STAGE;
    let partner = match STAGE {
        0..3 => {
            let moved = (vector ^ (vector >> distance)) & mask;
            return vector ^ moved ^ (moved << distance);
        }
        3..7 => {
            let order = u8x64::from_fn(vector.simd, |byte| byte as u8 % 16 ^ (distance / 8) as u8);
            vector.swizzle_dyn_within_blocks(order)
        }
        7 => {
            let (low, high) = vector.split();
            let ((a, b), (c, d)) = (low.split(), high.split());
            b.combine(a).combine(d.combine(c))
        }
        _ => {
            let (low, high) = vector.split();
            high.combine(low)
        }
    };
    vector ^ ((vector ^ partner) & mask)
}

#[inline(always)]
fn swap_between<S: Simd>(simd: S, bits: &mut [Line], distance: usize, masks: &[Line]) {
    for (block, masks) in bits.chunks_mut(2 * distance).zip(masks.chunks(distance)) {
        let (lows, highs) = block.split_at_mut(distance.min(block.len()));
        for ((low, high), mask) in lows.iter_mut().zip(highs).zip(masks) {
            let (a, b) = (low.load(simd), high.load(simd));
            let moved = (a ^ b) & mask.load(simd);
            (low.0, high.0) = ((a ^ moved).into(), (b ^ moved).into());
        }
    }
}
