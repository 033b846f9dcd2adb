//! The numbers of source neurons, in 16 bits where they fit.

use sparsefield_base::Array;

/// The most neurons whose numbers fit in 16 bits.
pub(crate) const NARROW_NEURONS: usize = 1 << 16;

#[derive(Clone, Debug)]
pub(crate) enum Stored {
    Narrow(Array<u16>),
    Wide(Array<u32>),
}

impl Stored {
    #[inline]
    pub fn view(&self) -> Sources<'_> {
        match self {
            Self::Narrow(sources) => Sources::Narrow(sources),
            Self::Wide(sources) => Sources::Wide(sources),
        }
    }
}

/// Source neurons, as they lie in memory. It is also an iterator over their numbers.
#[derive(Clone, Copy, Debug)]
pub enum Sources<'a> {
    /// In a network of up to 65,536 neurons.
    Narrow(&'a [u16]),
    /// In a larger one, or from a file of format version 1.
    Wide(&'a [u32]),
}

/// Evaluates `$body` with `$slice` as the `&[u16]` or `&[u32]` inside some [`Sources`], so that a
/// hot loop is compiled for each.
#[macro_export]
macro_rules! with_sources {
    ($sources:expr, $slice:ident => $body:expr) => {
        match $sources {
            $crate::Sources::Narrow($slice) => $body,
            #[allow(clippy::useless_conversion, reason = "the body serves both widths")]
            $crate::Sources::Wide($slice) => $body,
        }
    };
}

impl Sources<'_> {
    /// The `count` sources from place `first` on.
    #[inline]
    pub fn part(self, first: usize, count: usize) -> Self {
        match self {
            Self::Narrow(sources) => Self::Narrow(&sources[first..][..count]),
            Self::Wide(sources) => Self::Wide(&sources[first..][..count]),
        }
    }

    /// Whether one neuron's sources, which are in rising order, include `neuron`.
    pub fn includes(self, neuron: usize) -> bool {
        with_sources!(self, sources => sources.binary_search_by_key(&neuron, |&source| source as usize).is_ok())
    }
}

impl Iterator for Sources<'_> {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        with_sources!(self, sources => sources.split_off_first().map(|&source| source as usize))
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        with_sources!(self, sources => (sources.len(), Some(sources.len())))
    }

    #[inline]
    fn fold<T, F: FnMut(T, usize) -> T>(self, first: T, next: F) -> T {
        with_sources!(self, sources => sources.iter().map(|&source| source as usize).fold(first, next))
    }
}

impl ExactSizeIterator for Sources<'_> {}
