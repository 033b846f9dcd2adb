//! A threshold neuron as a circuit on bits, evaluated in every lane at once.
//!
//! The neuron fires when its count of terms reaches its [`Threshold`]. A counter of P bits that
//! starts at `2^(P−1) − threshold` shows that in its top bit.

use fearless_simd::Simd;

use super::lanes::Lanes;
use crate::threshold::Threshold;

/// The bits of a counter that suffices for most neurons.
pub(crate) const NARROW: usize = 6;

impl Threshold {
    /// The bits that a counter needs so that it neither starts below zero nor overflows, rounded up
    /// to a width that [`with_planes`] compiles.
    pub(super) fn planes(self) -> usize {
        let needed =
            self.fires_at.max(self.total + 1 - self.fires_at).next_power_of_two().ilog2() as usize + 1;
        [NARROW, 9].into_iter().find(|&planes| planes >= needed).unwrap_or(20)
    }

    /// Where a counter of `planes` bits starts.
    pub(super) fn start(self, planes: usize) -> u32 {
        (1 << (planes - 1)) - self.fires_at
    }

    pub(super) fn is_majority_of_seven(self) -> bool {
        (self.fires_at, self.total) == (4, 7)
    }
}

/// Evaluates `$body` with the constant `$name` equal to a value of [`Threshold::planes`].
macro_rules! with_planes {
    ($planes:expr, $name:ident => $body:expr) => {
        with_planes!($planes, $name => $body, 6, 9, 20)
    };
    ($planes:expr, $name:ident => $body:expr, $($width:literal),+) => {
        match $planes {
            $($width => {
                const $name: usize = $width;
                $body
            })+
            _ => unreachable!("not a width that `Threshold::planes` gives"),
        }
    };
}
pub(crate) use with_planes;

/// Terms are added eight at a time, and then four, so their number is padded to a multiple of this.
pub(crate) const GROUP: usize = 4;

/// A binary counter in each lane: plane `p` holds bit `p` of every lane's count.
pub(crate) struct Counter<V, const P: usize>([V; P]);

impl<V: Copy, const P: usize> Counter<V, P> {
    /// Takes the planes of the starting count from `plane`.
    #[inline(always)]
    pub fn new(plane: impl Fn(usize) -> V) -> Self {
        let mut planes = [plane(0); P];
        for (index, slot) in planes.iter_mut().enumerate().skip(1) {
            *slot = plane(index);
        }
        Self(planes)
    }

    /// Doubles the count and adds `bit`. Wide weights are summed by Horner's rule: from the highest
    /// power of two down, doubling in between.
    #[inline(always)]
    pub fn double(&mut self, bit: V) {
        for plane in (1..P).rev() {
            self.0[plane] = self.0[plane - 1];
        }
        self.0[0] = bit;
    }

    /// Adds the bit that `term` gives for each item, in a carry-save tree.
    #[inline(always)]
    pub fn add<S: Simd, T>(&mut self, items: &[T], term: impl Fn(&T) -> V)
    where
        V: Lanes<S>,
    {
        debug_assert!(items.len().is_multiple_of(GROUP));
        let (eights, rest) = items.as_chunks::<8>();
        for eight in eights {
            let (first, second) = (self.add_four(&eight[..4], &term), self.add_four(&eight[4..], &term));
            let carry = self.add_two(2, first, second);
            self.ripple(3, carry);
        }
        if let Some(four) = rest.first_chunk::<4>() {
            let carry = self.add_four(four, &term);
            self.ripple(2, carry);
        }
    }

    /// The lanes whose count has reached the threshold.
    #[inline(always)]
    pub fn fires(&self) -> V {
        self.0[P - 1]
    }

    /// Returns the carry into plane 2.
    #[inline(always)]
    fn add_four<S: Simd, T>(&mut self, four: &[T], term: &impl Fn(&T) -> V) -> V
    where
        V: Lanes<S>,
    {
        let first = self.add_two(0, term(&four[0]), term(&four[1]));
        let second = self.add_two(0, term(&four[2]), term(&four[3]));
        self.add_two(1, first, second)
    }

    /// Returns the carry into the next plane.
    #[inline(always)]
    fn add_two<S: Simd>(&mut self, plane: usize, a: V, b: V) -> V
    where
        V: Lanes<S>,
    {
        let (sum, carry) = self.0[plane].full_add(a, b);
        self.0[plane] = sum;
        carry
    }

    #[inline(always)]
    fn ripple<S: Simd>(&mut self, from: usize, mut carry: V)
    where
        V: Lanes<S>,
    {
        for plane in &mut self.0[from..] {
            (*plane, carry) = (*plane ^ carry, *plane & carry);
        }
    }
}

/// The default neuron, seven weights of ±1 and no bias, needs only four full adders.
#[inline(always)]
pub(crate) fn majority_of_seven<S: Simd, V: Lanes<S>, T>(items: &[T; 7], term: impl Fn(&T) -> V) -> V {
    let (ones, first) = term(&items[0]).full_add(term(&items[1]), term(&items[2]));
    let (ones, second) = ones.full_add(term(&items[3]), term(&items[4]));
    let (_, third) = ones.full_add(term(&items[5]), term(&items[6]));
    first.full_add(second, third).1
}
