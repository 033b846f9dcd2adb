//! A threshold neuron as a circuit on bits, evaluated in every lane at once: it counts its terms,
//! and compares the count with its [`Threshold`].

use std::ops::Range;

use fearless_simd::Simd;

use super::lanes::Lanes;
use crate::threshold::Threshold;

/// The widths of the counters that are compiled. The first suffices for most neurons, and the last
/// for any.
pub(super) const PLANES: [usize; 3] = [6, 9, 18];

impl Threshold {
    /// The narrowest counter that holds both the count and the threshold.
    pub(super) fn planes(self) -> usize {
        PLANES
            .into_iter()
            .find(|planes| self.total + 1 < 1 << planes)
            .expect("the limit on links keeps it so")
    }
}

/// Evaluates `$body` with the constant `$name` equal to `$planes`, which is one of [`PLANES`]. The
/// widest counter is rare, and has a function of its own so that it leaves the registers to the others.
macro_rules! with_planes {
    ($simd:expr, $planes:expr, $name:ident => $body:expr) => {
        if $planes == PLANES[0] {
            const $name: usize = PLANES[0];
            $body
        } else if $planes == PLANES[1] {
            const $name: usize = PLANES[1];
            $body
        } else {
            const $name: usize = PLANES[2];
            crate::isa::apart(
                $simd,
                #[inline(always)]
                move || $body,
            )
        }
    };
}
pub(super) use with_planes;

/// Terms are added sixteen, eight and four at a time, so their number is padded to a multiple of this.
pub(super) const GROUP: usize = 4;

/// A binary counter in each lane: plane `p` holds bit `p` of every lane's count.
#[derive(Clone, Copy)]
pub(super) struct Counter<V, const P: usize>([V; P]);

impl<V: Copy, const P: usize> Counter<V, P> {
    #[inline(always)]
    pub fn zero<S: Simd>(simd: S) -> Self
    where
        V: Lanes<S>,
    {
        Self([V::splat(simd, 0); P])
    }

    /// Wide weights are summed by Horner's rule: from the highest power of two down, doubling in
    /// between.
    #[inline(always)]
    pub fn double<S: Simd>(&mut self)
    where
        V: Lanes<S>,
    {
        for plane in (1..P).rev() {
            self.0[plane] = self.0[plane - 1];
        }
        self.0[0] = V::splat(self.0[0].token(), 0);
    }

    /// Adds `count` bits in a carry-save tree. `part` looks up a few of them, and `term` gives one of those.
    #[inline(always)]
    pub fn add<S: Simd, T: Copy>(
        &mut self,
        count: usize,
        part: impl Fn(Range<usize>) -> T,
        term: impl Fn(T, usize) -> V,
    ) where
        V: Lanes<S>,
    {
        debug_assert!(count.is_multiple_of(GROUP));
        let mut done = 0;
        while count - done >= 16 {
            let sixteen = part(done..done + 16);
            let (first, second) = (self.add_eight(sixteen, 0, &term), self.add_eight(sixteen, 8, &term));
            let carry = self.add_two(3, first, second);
            self.ripple(4, carry);
            done += 16;
        }
        if count & 8 != 0 {
            let carry = self.add_eight(part(done..done + 8), 0, &term);
            self.ripple(3, carry);
            done += 8;
        }
        if count & 4 != 0 {
            let carry = self.add_four(part(done..done + 4), 0, &term);
            self.ripple(2, carry);
        }
    }

    /// The lanes whose count is at least a number. `complement` gives that number's planes, inverted.
    #[inline(always)]
    pub fn reaches<S: Simd>(&self, complement: impl Fn(usize) -> V) -> V
    where
        V: Lanes<S>,
    {
        // A subtraction carries out of the top unless it goes below zero.
        let mut carry = self.0[0] | complement(0);
        for plane in 1..P {
            carry = carry.full_add(self.0[plane], complement(plane)).1;
        }
        carry
    }

    /// The lanes whose count is above the other's, and those in which it is below.
    #[inline(always)]
    pub fn compare<S: Simd>(&self, other: &Self) -> [V; 2]
    where
        V: Lanes<S>,
    {
        [
            !other.reaches(
                #[inline(always)]
                |plane| !self.0[plane],
            ),
            !self.reaches(
                #[inline(always)]
                |plane| !other.0[plane],
            ),
        ]
    }

    /// Returns the carry into plane 3.
    #[inline(always)]
    fn add_eight<S: Simd, T: Copy>(&mut self, part: T, from: usize, term: &impl Fn(T, usize) -> V) -> V
    where
        V: Lanes<S>,
    {
        let (first, second) = (self.add_four(part, from, term), self.add_four(part, from + 4, term));
        self.add_two(2, first, second)
    }

    /// Returns the carry into plane 2.
    #[inline(always)]
    fn add_four<S: Simd, T: Copy>(&mut self, part: T, from: usize, term: &impl Fn(T, usize) -> V) -> V
    where
        V: Lanes<S>,
    {
        let first = self.add_two(0, term(part, from), term(part, from + 1));
        let second = self.add_two(0, term(part, from + 2), term(part, from + 3));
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

impl<V: Copy> Counter<V, 3> {
    /// The default neuron, with seven weights of ±1, needs only four full adders.
    #[inline(always)]
    pub fn of_seven<S: Simd, T>(items: &[T; 7], term: impl Fn(&T) -> V) -> Self
    where
        V: Lanes<S>,
    {
        let (ones, first) = term(&items[0]).full_add(term(&items[1]), term(&items[2]));
        let (ones, second) = ones.full_add(term(&items[3]), term(&items[4]));
        let (ones, third) = ones.full_add(term(&items[5]), term(&items[6]));
        let (twos, fours) = first.full_add(second, third);
        Self([ones, twos, fours])
    }

    /// The lanes whose count is four or more.
    #[inline(always)]
    pub fn majority(&self) -> V {
        self.0[2]
    }
}
