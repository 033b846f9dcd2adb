//! Filling in unknown pixels.
//!
//! An unknown neuron starts silent: it adds nothing to any field. While the known pixels are held,
//! each unknown one takes the sign of what its sources send, or stays silent if that is zero. Biases
//! stay out of it, since they would speak before any evidence had arrived. Ordinary recall follows.

use sparsefield_base::{Bitmap, Purpose, Random, Result, Size, Stack, Workers};
use sparsefield_topology::{Topology, check_links};

use crate::{Catalog, Level, Model, Network, Options};

/// The most `sync` sweeps of filling. It ends sooner at a fixed point or a two-cycle.
const SWEEPS: u32 = 4;
/// Cues that repay the building of a doubled network.
const FEWEST_FOR_A_BATCH: usize = 64;

/// Fixed noise for pixels about which nothing is known: it favours no image.
pub(crate) fn filler(size: Size) -> Bitmap {
    Bitmap::random(size, 0.5, &mut Random::new(0, Purpose::Filler, 0))
}

/// Fills one cue at a time, in any network.
pub(crate) fn fill_each<N: Network + ?Sized>(
    network: &N,
    cues: &Stack,
    masks: &Stack,
    workers: Workers,
) -> Result<Stack<'static>> {
    let (size, filler) = (cues.size(), filler(cues.size()).spins());
    let filled = workers.map("filling", 0..cues.len(), |index| {
        let (cue, known) = (cues.get(index), masks.get(index % masks.len()));
        let (mut state, unknown): (_, Vec<_>) = (cue.spins(), known.negative().dark_pixels().collect());
        let (mut last, mut before_last) = (vec![0; unknown.len()], Vec::new());
        unknown.iter().for_each(|&pixel| state[pixel] = 0);
        for _ in 0..SWEEPS {
            let signs: Vec<_> =
                network.inputs(&state, &unknown).into_iter().map(|sum| sum.signum() as i8).collect();
            unknown.iter().zip(&signs).for_each(|(&pixel, &sign)| state[pixel] = sign);
            if signs == last || signs == before_last {
                break;
            }
            before_last = std::mem::replace(&mut last, signs);
        }
        let fired: Vec<_> = state.iter().zip(&filler).map(|(&spin, &noise)| 2 * spin + noise > 0).collect();
        Ok(Bitmap::from_bools(size, &fired))
    })?;
    Ok(Stack::collect(size, filled))
}

/// The same as [`fill_each`], on the batch kernel when many cues share a mask.
///
/// That kernel knows only two states, so each neuron becomes a pair: one that fires when the field
/// is at least zero, and one that fires when it is above. A pair that disagrees cancels out in the
/// fields of its listeners, which is silence.
pub(crate) fn fill_sparse(
    model: &Model,
    cues: &Stack,
    masks: &Stack,
    level: Level,
    workers: Workers,
) -> Result<Stack<'static>> {
    let (size, links) = (model.size(), model.topology().links());
    // Each half starts on a byte of its own, so that states are joined and split by copying.
    let half = 8 * size.bytes();
    let doubled_size = Size::new(half, 2).ok().filter(|&doubled| check_links(doubled, 2 * links).is_ok());
    let is_shared = || masks.bytes().chunks(size.bytes()).all(|mask| masks.bytes().starts_with(mask));
    let Some(doubled_size) = doubled_size.filter(|_| cues.len() >= FEWEST_FOR_A_BATCH && is_shared()) else {
        return fill_each(model, cues, masks, workers);
    };
    let (known, filler) = (masks.get(0), filler(size));
    let pair = |cue: Bitmap| {
        [cue.combine(&known, |cue, known| cue | !known), cue.combine(&known, |cue, known| cue & known)]
    };
    let pairs: Vec<_> = cues.iter().flat_map(pair).collect();
    let states = Stack::from_bytes(doubled_size, Stack::collect(size, pairs).into_bytes())?;
    let options = Options { sweeps: SWEEPS, level, ..Options::default() };
    let filled = doubled(model, &known, doubled_size)?.recall(&states, &options, workers)?.images;
    let pairs = Stack::from_bytes(size, filled.into_bytes())?;
    Ok(Stack::collect(
        size,
        (0..cues.len()).map(|cue| pairs.get(2 * cue).over(&pairs.get(2 * cue + 1), &filler)),
    ))
}

/// The network of pairs. A known pixel's two neurons copy each other, which holds them.
fn doubled(model: &Model, known: &Bitmap, size: Size) -> Result<Model> {
    let (half, links, pixels) = (size.width(), 2 * model.topology().links(), model.size().pixels());
    let (mut sources, mut weights, mut biases) = (Vec::new(), Vec::new(), vec![0; 2 * half]);
    for (neuron, bias) in biases.iter_mut().enumerate() {
        let (pixel, twin) = (neuron % half, (neuron + half) % (2 * half));
        let mut row: Vec<_> = if pixel < pixels && !known.get(pixel) {
            *bias = -i16::from(neuron >= half);
            model
                .links_of(pixel)
                .flat_map(|(source, weight)| [(source, weight), (source + half, weight)])
                .collect()
        } else {
            let idle = (0..).filter(|&source| source % half != pixel).map(|source| (source, 0));
            [(twin, 1)].into_iter().chain(idle).take(links).collect()
        };
        row.sort_unstable();
        sources.extend(row.iter().map(|&(source, _)| source as u32));
        weights.extend(row.iter().map(|&(_, weight)| weight as i8));
    }
    Model::new(&Topology::new(size, links, sources)?, &weights, &biases, &Catalog::default())
}
