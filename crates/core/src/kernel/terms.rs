//! The inputs of every neuron's adder, fetched without bounds checks.
//!
//! Both halves of the proof are in this file. [`Terms`] admits no source past the padding neuron,
//! and [`Terms::over`] admits no state that lacks a vector for it.

use std::marker::PhantomData;

use fearless_simd::Simd;

use super::adder::{Counter, majority_of_seven};
use super::lanes::Lanes;

/// One input of an adder, in the form that takes the fewest instructions to fetch.
#[derive(Clone, Copy)]
#[repr(C, packed)]
struct Term {
    /// The source neuron, times eight: scaled by an addressing mode, that finds its vector.
    source_bytes: u32,
    /// All ones if the source counts when it is light, and all zeros if when it is dark.
    invert: u8,
}

pub(super) struct Terms {
    terms: Vec<Term>,
    neurons: usize,
}

impl Terms {
    pub fn new(neurons: usize) -> Self {
        assert!(neurons < 1 << 29, "eight times a source must fit in 32 bits");
        Self { terms: Vec::new(), neurons }
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn push(&mut self, source: usize, negative: bool) {
        assert!(source <= self.neurons, "sources are read unchecked");
        self.terms.push(Term { source_bytes: 8 * source as u32, invert: u8::from(negative).wrapping_neg() });
    }

    /// Pads with terms that never count: the state has one more neuron, which is always light.
    pub fn pad_to(&mut self, length: usize) {
        (self.len()..length).for_each(|_| self.push(self.neurons, false));
    }

    /// The values of all the terms in a state.
    #[inline(always)]
    pub fn over<'a, S: Simd, V: Lanes<S>>(&'a self, simd: S, state: &'a [u64]) -> Inputs<'a, S, V> {
        assert!(state.len() / V::LEN > self.neurons);
        Inputs { simd, terms: &self.terms, state, vector: PhantomData }
    }
}

/// Some terms, and a state that is long enough for them.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a, S, V> {
    simd: S,
    terms: &'a [Term],
    state: &'a [u64],
    vector: PhantomData<V>,
}

impl<S: Simd, V: Lanes<S>> Inputs<'_, S, V> {
    #[inline(always)]
    pub fn part(self, first: usize, count: usize) -> Self {
        Self { terms: &self.terms[first..][..count], ..self }
    }

    #[inline(always)]
    pub fn add_to<const P: usize>(self, counter: &mut Counter<V, P>) {
        counter.add(
            self.terms,
            #[inline(always)]
            |term| self.fetch(term),
        );
    }

    /// The majority of the seven terms at this place among all the sevens.
    #[inline(always)]
    pub fn majority_of_seven(self, place: usize) -> V {
        majority_of_seven(
            &self.terms.as_chunks().0[place],
            #[inline(always)]
            |term| self.fetch(term),
        )
    }

    #[inline(always)]
    fn fetch(self, term: &Term) -> V {
        // SAFETY: the term is one of `self.terms`, so `Terms::push` made `source_bytes` eight times
        // a source no greater than the number of neurons. This is therefore the aligned start of
        // that source's `V::LEN` words, and `Terms::over` has checked that the state has them.
        #[allow(unsafe_code)]
        let source = unsafe {
            std::slice::from_raw_parts(
                self.state.as_ptr().byte_add(term.source_bytes as usize * V::LEN),
                V::LEN,
            )
        };
        V::from_slice(self.simd, source) ^ V::filled(self.simd, term.invert)
    }
}
