//! The inputs of every neuron's adder, fetched without bounds checks.
//!
//! Both halves of the proof are in this file. [`Terms`] admits no source past the padding neuron,
//! and [`View::over`] admits no state that lacks a vector for it.

use std::marker::PhantomData;
use std::ops::Range;

use fearless_simd::Simd;

use super::adder::Counter;
use super::lanes::{Lanes, prefetch};

/// A sweep asks for a source so many terms before it needs it.
const LEAD: usize = 64;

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

    /// The state has one more neuron, which is always light, for terms that never count.
    pub fn push(&mut self, source: usize, negative: bool) {
        assert!(source <= self.neurons, "sources are read unchecked");
        self.terms.push(Term { source_bytes: 8 * source as u32, invert: u8::from(negative).wrapping_neg() });
    }

    pub fn view(&self) -> View<'_> {
        View { terms: &self.terms, neurons: self.neurons }
    }
}

/// [`Terms`], looked up once for a whole sweep.
#[derive(Clone, Copy)]
pub(super) struct View<'a> {
    terms: &'a [Term],
    neurons: usize,
}

impl<'a> View<'a> {
    /// The values of all the terms in a state.
    #[inline(always)]
    pub fn over<S: Simd, V: Lanes<S>>(self, simd: S, state: &'a [u64]) -> Inputs<'a, S, V> {
        assert!(state.len() / V::LEN > self.neurons);
        Inputs { simd, terms: self.terms, state, looks_ahead: false, vector: PhantomData }
    }
}

/// Some terms, and a state that is long enough for them.
#[derive(Clone, Copy)]
pub(super) struct Inputs<'a, S, V> {
    pub simd: S,
    terms: &'a [Term],
    state: &'a [u64],
    looks_ahead: bool,
    vector: PhantomData<V>,
}

impl<S: Simd, V: Lanes<S>> Inputs<'_, S, V> {
    /// The terms from `first` on.
    #[inline(always)]
    pub fn from(self, first: u32) -> Self {
        Self { terms: &self.terms[first as usize..], ..self }
    }

    /// The same for a sweep that takes the terms in order, and so knows which sources come next. Only
    /// the widest vectors gain: the others wait for their instructions more than for the cache.
    #[inline(always)]
    pub fn looking_ahead(self) -> Self {
        Self { looks_ahead: V::LEN == 8, ..self }
    }

    /// Takes the next `count` terms, and adds them to a counter.
    #[inline(always)]
    pub fn add_to<const P: usize>(&mut self, counter: &mut Counter<V, P>, count: usize) {
        let all = *self;
        let terms = self.terms.split_off(..count).expect("the shape has so many terms");
        counter.add(
            count,
            #[inline(always)]
            |range| {
                all.look_past(range.clone());
                &terms[range]
            },
            #[inline(always)]
            |terms, index| self.fetch(&terms[index]),
        );
    }

    /// Takes the next seven terms, and counts them.
    #[inline(always)]
    pub fn count_seven(&mut self) -> Counter<V, 3> {
        self.look_past(0..7);
        let seven;
        (seven, self.terms) = self.terms.split_first_chunk().expect("the neuron has seven terms");
        Counter::of_seven(
            seven,
            #[inline(always)]
            |term| self.fetch(term),
        )
    }

    #[inline(always)]
    fn look_past(self, terms: Range<usize>) {
        if self.looks_ahead
            && let Some(later) = self.terms.get(terms.start + LEAD..terms.end + LEAD)
        {
            for term in later {
                prefetch(self.state.as_ptr().wrapping_byte_add(term.source_bytes as usize * V::LEN));
            }
        }
    }

    #[inline(always)]
    fn fetch(self, term: &Term) -> V {
        // SAFETY: the term is one of `self.terms`, so `Terms::push` made `source_bytes` eight times
        // a source no greater than the number of neurons. This is therefore the aligned start of
        // that source's `V::LEN` words, and `View::over` has checked that the state has them.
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
