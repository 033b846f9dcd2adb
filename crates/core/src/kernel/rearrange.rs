//! Moving the neurons of many states at once, by way of their sliced form.

use fearless_simd::{Simd, dispatch, u64x2};
use sparsefield_base::{Bitmap, Result, Stack, Workers, room_for};

use super::lanes::{Lanes, load, store, with_width};
use super::scratch::with_scratch;
use super::slicing::{self, slice, unslice};
use crate::isa::{InstructionSet, Width, simd};

/// Rearranges the neurons of every state alike, into `out`: each takes the value of its `sources`
/// entry, or is light if that is `None`.
pub(crate) fn gather(
    images: &Stack,
    sources: impl Iterator<Item = Option<usize>>,
    width: Width,
    isa: InstructionSet,
    out: &mut [u8],
) -> Result<()> {
    let (neurons, stride) = (images.layout().neurons(), width.lanes() * images.layout().bytes());
    let mut places = Vec::with_capacity(neurons);
    sources.for_each(|source| places.push(source.unwrap_or(neurons) as u32));
    with_scratch(2 * slicing::words(neurons, width), |scratch| {
        for (images, out) in images.bytes().chunks(stride).zip(out.chunks_mut(stride)) {
            dispatch!(simd(isa), simd => with_width!(width, gather_batch(simd, images, &places, scratch, out)));
        }
        Ok(())
    })
}

#[inline(always)]
fn gather_batch<S: Simd, V: Lanes<S>>(
    simd: S,
    images: &[u8],
    sources: &[u32],
    scratch: &mut [u64],
    out: &mut [u8],
) {
    let (neurons, (before, after)) = (sources.len(), scratch.split_at_mut(scratch.len() / 2));
    slice::<S, V>(simd, neurons, images, after, before);
    for (neuron, &source) in sources.iter().enumerate() {
        store(load::<S, V>(simd, before, source as usize), after, neuron);
    }
    unslice::<S, V>(simd, neurons, after, before, out);
}

/// For each neuron in turn, its value in every image: image `i` at bit `i % 64` of word `i / 64`.
pub fn columns(images: &Stack, workers: Workers) -> Result<Vec<u64>> {
    let (layout, words) = (images.layout(), images.len().div_ceil(64));
    let (neurons, mut columns) = (layout.neurons(), room_for(layout.neurons() * words)?);
    columns.resize(neurons * words, 0);
    let [mut staging, mut state] = [(); 2].map(|()| vec![0; slicing::words(neurons, Width::Narrow)]);
    for word in (0..words).step_by(2) {
        workers.report("arranging", word, words)?;
        // Dealt alternately, two runs of 64 images fill the two words of a vector in order.
        let image = |lane: usize| 64 * (word + lane % 2) + lane / 2;
        let or_blank = |index| if index < images.len() { images.get(index) } else { Bitmap::blank(layout) };
        let dealt =
            Stack::collect(layout, (0..128.min(2 * (images.len() - 64 * word))).map(image).map(or_blank));
        dispatch!(simd(InstructionSet::default()), simd => slice::<_, u64x2<_>>(simd, neurons, dealt.bytes(), &mut staging, &mut state));
        for (column, pair) in columns.chunks_mut(words).zip(state.chunks(2)) {
            column[word..].iter_mut().zip(pair).for_each(|(slot, &bits)| *slot = bits);
        }
    }
    Ok(columns)
}
