//! What sparse and dense networks have in common, and the stages of a recall.

use sparsefield_base::{Bitmap, Pose, Result, Size, Stack, Workers, require};

use crate::{Catalog, Level, Options, Outcome, Recalled, Run, Trace, align, dynamics, mask};

/// A Hopfield network with one neuron for each pixel.
pub trait Network: Send + Sync {
    /// The width and height.
    fn size(&self) -> Size;

    /// The names and checksums of the stored images.
    fn catalog(&self) -> &Catalog;

    /// The weighted sum of the inputs of each of `neurons`, without its bias. In `state`, a neuron is
    /// +1 or −1, or 0 if it is silent.
    fn inputs(&self, state: &[i8], neurons: &[usize]) -> Vec<i32>;

    /// A neuron's bias.
    fn bias(&self, neuron: usize) -> i32;

    /// Puts the network in the state `cue`, to be stepped by hand.
    fn start(&self, cue: Bitmap, level: Level) -> Box<dyn Run + '_>;

    /// This network after the neurons that are dark in `failed` have stopped sending.
    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>>;

    /// Sweeps each cue as it stands, with no mask or alignment, and writes the final states to
    /// `images`. This is the last stage of [`Self::recall`], which checks the arguments.
    fn settle(
        &self,
        cues: &Stack,
        options: &Options,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        dynamics::settle_each(self, cues, options, workers, images)
    }

    /// Fills in the pixels that are light in `masks`: one mask, or one for each cue. This is the
    /// stage of [`Self::recall`] before [`Self::settle`].
    fn fill(&self, cues: &Stack, masks: &Stack, _: Level, workers: Workers) -> Result<Stack<'static>> {
        mask::fill_each(self, cues, masks, workers)
    }

    /// Recalls a batch of cues.
    fn recall(&self, cues: &Stack, options: &Options, workers: Workers) -> Result<Recalled> {
        let mut images = vec![0; cues.bytes().len()];
        let (outcomes, poses) = self.recall_into(cues, options, workers, &mut images)?;
        Ok(Recalled { images: Stack::from_bytes(self.size(), images)?, outcomes, poses })
    }

    /// Like [`Self::recall`], but writes the final states to the caller's buffer.
    ///
    /// # Panics
    /// If `images` is not as long as the cues' bytes.
    fn recall_into(
        &self,
        cues: &Stack,
        options: &Options,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<(Vec<Outcome>, Option<Vec<Pose>>)> {
        assert_eq!(images.len(), cues.bytes().len(), "room for one image for each cue");
        let (prepared, poses) = prepare(self, cues, options, workers)?;
        Ok((self.settle(prepared.as_ref().unwrap_or(cues), options, workers, images)?, poses))
    }

    /// Recalls one cue and keeps the state after every sweep.
    fn trace(&self, cue: &Bitmap, options: &Options, workers: Workers) -> Result<Trace> {
        let (prepared, poses) = prepare(self, &Stack::from(cue), options, workers)?;
        let first = prepared.map_or_else(|| cue.clone(), |prepared| prepared.get(0));
        Trace::record(self, first, poses.map(|poses| poses[0]), options, workers)
    }

    /// Each neuron's field in a state, bias included.
    fn fields(&self, state: &Bitmap) -> Vec<i32> {
        let neurons: Vec<_> = (0..self.size().pixels()).collect();
        self.inputs(&state.spins(), &neurons)
            .into_iter()
            .enumerate()
            .map(|(neuron, sum)| sum + self.bias(neuron))
            .collect()
    }

    /// The energy `−½ Σ w s s − Σ bias s` of a state. With symmetric weights, `async` updates never
    /// raise it.
    fn energy(&self, state: &Bitmap) -> f64 {
        let term = |(neuron, field): (usize, i32)| {
            i64::from(state.spin(neuron)) * i64::from(field + self.bias(neuron))
        };
        -0.5 * self.fields(state).into_iter().enumerate().map(term).sum::<i64>() as f64
    }
}

/// Undoes the poses and fills in the unknown pixels. Gives no stack if there is neither to do.
fn prepare<N: Network + ?Sized>(
    network: &N,
    cues: &Stack,
    options: &Options,
    workers: Workers,
) -> Result<(Option<Stack<'static>>, Option<Vec<Pose>>)> {
    let size = network.size();
    require(cues.size() == size, "cues", || format!("must be {size} like the network, not {}", cues.size()))?;
    options.check(size, cues.len())?;
    let Some(range) = options.align else {
        let filled = options.mask.as_ref().map(|masks| network.fill(cues, masks, options.level, workers));
        return Ok((filled.transpose()?, None));
    };
    let aligned = workers.map("aligning", 0..cues.len(), |index| {
        let cue = cues.get(index);
        let known = options
            .mask
            .as_ref()
            .map_or_else(|| Bitmap::blank(size).negative(), |masks| masks.get(index % masks.len()));
        let inner = if cues.len() == 1 { workers } else { workers.alone() };
        align::align(network, &cue, &known, range, options.level, inner)
    })?;
    let (upright, poses): (Vec<_>, _) = aligned.into_iter().unzip();
    Ok((Some(Stack::collect(size, upright)), Some(poses)))
}
