//! What sparse and dense networks have in common: recall, with its arguments checked.

use sparsefield_base::{Bitmap, Layout, Pose, Result, Size, Stack, Workers, require, zeros};

use crate::align::align;
use crate::catalog::Catalog;
use crate::closeness::{Change, Closeness};
use crate::dense::DenseRule;
use crate::engine::{Engine, HasEngine};
use crate::kernel::fields::LANES;
use crate::options::Options;
use crate::outcome::{Outcome, Recalled};
use crate::trace::Trace;

/// Where a network's weights came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin<'a> {
    /// A sparse network, with its [settings](crate::Model::settings) if it keeps them.
    Sparse(Option<&'a str>),
    /// A dense network of this rule.
    Dense(DenseRule),
}

/// A Hopfield network: a [`Model`](crate::Model) or a [`Dense`](crate::Dense) one.
///
/// A state of the wrong layout is an error everywhere.
pub trait Network: HasEngine + Send + Sync {
    /// The names, checksums and originals of the stored images.
    fn catalog(&self) -> &Catalog;

    /// Where its weights came from.
    fn origin(&self) -> Origin<'_>;

    /// The value of [`Self::fields`] that counts as 1 at a temperature, so that a lightly loaded
    /// network forgets at a temperature of about 1.
    ///
    /// For Hebb's dense rule it is N. For a sparse network it is an estimate of the weights' spectral
    /// radius, which the first call makes in 24 sweeps. Failures leave it as it was.
    fn field_scale(&self) -> f64;

    /// This network after the neurons that are dark in `failed` have stopped sending.
    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>>;

    /// What its neurons stand for.
    fn layout(&self) -> Layout {
        self.engine().0.layout()
    }

    /// The width and height of its pictures.
    fn size(&self) -> Size {
        self.layout().size()
    }

    /// Recalls a batch of cues.
    fn recall(&self, cues: &Stack, options: &Options, workers: Workers) -> Result<Recalled> {
        let mut images = zeros(cues.bytes().len())?;
        let (outcomes, poses) = self.recall_into(cues, options, workers, &mut images)?;
        Ok(Recalled { images: Stack::from_bytes(self.layout(), images)?, outcomes, poses })
    }

    /// Like [`Self::recall`], but writes the final states to a buffer as long as the cues' bytes.
    fn recall_into(
        &self,
        cues: &Stack,
        options: &Options,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<(Vec<Outcome>, Option<Vec<Pose>>)> {
        let (engine, needed) = (self.engine().0, cues.bytes().len());
        require(images.len() == needed, "images", || {
            format!("must have {needed} bytes, not {}", images.len())
        })?;
        let (prepared, poses) = prepare(engine, cues, options, workers)?;
        Ok((
            engine.settle(prepared.as_ref().unwrap_or(cues), options, self.catalog(), workers, images)?,
            poses,
        ))
    }

    /// Recalls one cue and keeps the state after every sweep.
    fn trace(&self, cue: &Bitmap, options: &Options, workers: Workers) -> Result<Trace> {
        let (prepared, poses) = prepare(self.engine().0, &Stack::from(cue), options, workers)?;
        let first = prepared.map_or_else(|| cue.clone(), |prepared| prepared.get(0));
        Trace::record(self.engine().0, first, poses.map(|poses| poses[0]), options, self.catalog(), workers)
    }

    /// How near each result came to a stored image and to its cue. The arguments are those of the
    /// recall, and what it gave.
    fn closeness(
        &self,
        cues: &Stack,
        options: &Options,
        recalled: &Recalled,
        workers: Workers,
    ) -> Result<Vec<Closeness>> {
        let changes = self.changes(cues, options, &recalled.images, recalled.poses.as_deref(), workers)?;
        let nearest = self.catalog().nearest(&recalled.images, workers)?;
        Ok(changes.into_iter().zip(nearest).map(|(change, nearest)| Closeness { nearest, change }).collect())
    }

    /// The half of [`Self::closeness`] that needs no stored image.
    fn changes(
        &self,
        cues: &Stack,
        options: &Options,
        results: &Stack,
        poses: Option<&[Pose]>,
        workers: Workers,
    ) -> Result<Vec<Change>> {
        check(self.layout(), cues, options)?;
        self.layout().require("results", results.layout())?;
        let is_one_each = results.len() == cues.len() && poses.is_none_or(|poses| poses.len() == cues.len());
        require(is_one_each, "results", || format!("expected one for each of the {} cues", cues.len()))?;
        let images = self.catalog().names().len();
        workers.map("", 0..cues.len(), |index| {
            let (mut cue, mut known) = (cues.get(index), options.known(self.layout(), index));
            if let Some(poses) = poses {
                (cue, known) = (poses[index].undo(&cue), poses[index].undo(&known));
            }
            Ok(Change::between(&cue, &results.get(index), &known, images, options))
        })
    }

    /// Each neuron's field in a state, bias included. A dense network with real weights counts it in
    /// units of 2⁻²⁰.
    fn fields(&self, state: &Bitmap) -> Result<Vec<i32>> {
        self.layout().require("state", state.layout())?;
        let mut fields = vec![0; self.layout().neurons()];
        self.fields_into(&Stack::from(state), Workers::SERIAL, &mut fields).map(|()| fields)
    }

    /// Like [`Self::fields`], for many states, into a buffer with a place for each of their neurons.
    fn fields_into(&self, states: &Stack, workers: Workers, fields: &mut [i32]) -> Result<()> {
        let (layout, needed) = (self.layout(), states.len() * self.layout().neurons());
        layout.require("states", states.layout())?;
        require(fields.len() == needed, "fields", || {
            format!("must have {needed} places, not {}", fields.len())
        })?;
        let part = |(part, fields)| self.engine().0.fields(&few_of(states, part), fields, workers);
        workers.map("", fields.chunks_mut(LANES * layout.neurons()).enumerate(), part).map(drop)
    }

    /// The energy `−½ Σ w s s − Σ bias s` of a state. With symmetric weights, `async` updates never
    /// raise it. That of a modern network is `N/2 − ln Σ exp(β ξ·s) / β`, which no update raises.
    fn energy(&self, state: &Bitmap) -> Result<f64> {
        self.layout().require("state", state.layout())?;
        Ok(self.energies(&Stack::from(state), Workers::SERIAL)?[0])
    }

    /// Like [`Self::energy`], for many states.
    fn energies(&self, states: &Stack, workers: Workers) -> Result<Vec<f64>> {
        self.layout().require("states", states.layout())?;
        let (engine, neurons) = (self.engine().0, self.layout().neurons());
        let biases = Vec::from_iter((0..neurons).map(|neuron| engine.bias(neuron)));
        let energy = |(state, fields): (&Bitmap, &[i32])| {
            let terms = state.spins().into_iter().zip(fields).zip(&biases);
            -0.5 * terms.map(|((spin, field), bias)| i64::from(i32::from(spin) * (field + bias))).sum::<i64>()
                as f64
        };
        let parts = workers.map("", 0..states.len().div_ceil(LANES), |part| {
            let states = few_of(states, part);
            let mut fields = vec![0; states.len() * neurons];
            engine.fields(&states, &mut fields, workers)?;
            Ok(Vec::from_iter(states.iter().zip(fields.chunks(neurons)).map(energy)))
        })?;
        Ok(parts.concat())
    }
}

/// The states that share one vector of fields.
fn few_of(states: &Stack, part: usize) -> Vec<Bitmap> {
    (part * LANES..states.len().min((part + 1) * LANES)).map(|index| states.get(index)).collect()
}

fn check(layout: Layout, cues: &Stack, options: &Options) -> Result<()> {
    layout.require("cues", cues.layout())?;
    options.check(layout, cues.len())
}

/// Undoes the poses and fills in the unknown pixels. Gives no stack if there is neither to do.
fn prepare(
    engine: &dyn Engine,
    cues: &Stack,
    options: &Options,
    workers: Workers,
) -> Result<(Option<Stack<'static>>, Option<Vec<Pose>>)> {
    let layout = engine.layout();
    check(layout, cues, options)?;
    let Some(range) = options.align else {
        let filled = options.mask.as_ref().map(|masks| engine.fill(cues, masks, options, workers));
        return Ok((filled.transpose()?, None));
    };
    let aligned = workers.map("aligning", 0..cues.len(), |index| {
        let inner = if cues.len() == 1 { workers } else { workers.alone() };
        align(engine, &cues.get(index), &options.known(layout, index), range, options.isa, inner)
    })?;
    let (upright, poses): (Vec<_>, _) = aligned.into_iter().unzip();
    Ok((Some(Stack::collect(layout, upright)), Some(poses)))
}
