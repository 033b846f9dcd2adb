//! The textbook Hopfield network, computed exactly without its matrix.

use std::sync::Arc;

use sparsefield_base::{Bitmap, Layout, Result, Stack, Workers, room_for};

use crate::catalog::Catalog;
use crate::dynamics::{Run, settle_each};
use crate::engine::{Engine, HasEngine, Hidden};
use crate::kernel::rearrange::columns;
use crate::mask::{fill_each, signs};
use crate::network::Network;
use crate::options::{Options, Update};
use crate::outcome::Outcome;

/// Every neuron linked to every other with Hebb's weights, and no bias. A zero field gives −1.
///
/// With M images ξ, the field is `Σ ξᵢ (ξ·s) − M sᵢ`, so the M overlaps `ξ·s` stand in for the N²
/// weights. This baseline therefore recalls from its images, which a [`Model`](crate::Model)
/// does not.
#[derive(Clone, Debug)]
pub struct Dense {
    layout: Layout,
    catalog: Arc<Catalog>,
    /// For each neuron, its state in every image.
    spins: Arc<Vec<i8>>,
    /// Light for the neurons that have failed.
    sending: Bitmap,
}

impl Dense {
    /// Stores the images under the given names.
    pub fn new(names: &[String], images: &Stack) -> Result<Self> {
        Self::new_with(names, images, Workers::SERIAL)
    }

    /// Like [`Self::new`], and reports its progress.
    pub fn new_with(names: &[String], images: &Stack, workers: Workers) -> Result<Self> {
        let (layout, catalog) = (images.layout(), Catalog::new(names, images)?.into());
        let mut spins = room_for(layout.neurons() * images.len())?;
        workers.each("arranging", columns(images, workers)?.chunks(images.len().div_ceil(64)), |column| {
            spins.extend(
                (0..images.len()).map(|image| 2 * (column[image / 64] >> (image % 64) & 1) as i8 - 1),
            );
        })?;
        Ok(Self { layout, catalog, spins: spins.into(), sending: Bitmap::blank(layout).negative() })
    }

    /// One row of the matrix: the weight of the link from each neuron into this one.
    ///
    /// # Panics
    /// If there is no such neuron.
    pub fn weights_of(&self, neuron: usize) -> Vec<i32> {
        let weight = |source| {
            let pairs = self.column(neuron).iter().zip(self.column(source));
            pairs.map(|(&own, &other)| i32::from(own) * self.output(source, other)).sum()
        };
        (0..self.layout.neurons()).map(|source| if source == neuron { 0 } else { weight(source) }).collect()
    }

    fn column(&self, neuron: usize) -> &[i8] {
        let images = self.catalog.names().len();
        &self.spins[neuron * images..][..images]
    }

    fn output(&self, neuron: usize, spin: i8) -> i32 {
        i32::from(spin) * i32::from(self.sending.get(neuron))
    }

    fn add_to_overlaps(&self, overlaps: &mut [i32], neuron: usize, change: i8) {
        let change = self.output(neuron, change);
        overlaps
            .iter_mut()
            .zip(self.column(neuron))
            .for_each(|(overlap, &spin)| *overlap += change * i32::from(spin));
    }

    fn overlaps(&self, state: &[i8], workers: Workers) -> Result<Vec<i32>> {
        let mut overlaps = vec![0; self.catalog.names().len()];
        workers.each("", state.iter().enumerate(), |(neuron, &spin)| {
            self.add_to_overlaps(&mut overlaps, neuron, spin)
        })?;
        Ok(overlaps)
    }

    fn field(&self, overlaps: &[i32], neuron: usize, spin: i8) -> i32 {
        // Each term is below N in size, and `limits::STORED_BITS` bounds M·N, so the sum fits.
        let own = self.output(neuron, spin);
        let terms = overlaps
            .iter()
            .zip(self.column(neuron))
            .map(|(overlap, &stored)| overlap * i32::from(stored) - own);
        terms.sum()
    }
}

impl Engine for Dense {
    fn layout(&self) -> Layout {
        self.layout
    }

    fn inputs(&self, state: &[i8], neurons: &[usize], workers: Workers) -> Result<Vec<i32>> {
        let (overlaps, mut inputs) = (self.overlaps(state, workers)?, Vec::with_capacity(neurons.len()));
        workers
            .each("", neurons.iter(), |&neuron| inputs.push(self.field(&overlaps, neuron, state[neuron])))?;
        Ok(inputs)
    }

    fn bias(&self, _: usize) -> i32 {
        0
    }

    fn start(&self, cue: Bitmap, _: &Options, workers: Workers) -> Result<Box<dyn Run + '_>> {
        Ok(Box::new(DenseRun { network: self, overlaps: self.overlaps(&cue.spins(), workers)?, state: cue }))
    }

    fn fill(&self, cues: &Stack, masks: &Stack, _: &Options, workers: Workers) -> Result<Stack<'static>> {
        fill_each(|state, unknown| signs(self, state, unknown, workers), cues, masks, workers)
    }

    fn settle(
        &self,
        cues: &Stack,
        options: &Options,
        catalog: &Catalog,
        workers: Workers,
        images: &mut [u8],
    ) -> Result<Vec<Outcome>> {
        settle_each(|cue| self.start(cue, options, workers), cues, options, catalog, workers, images)
    }
}

impl HasEngine for Dense {
    fn engine(&self) -> Hidden<'_> {
        Hidden(self)
    }
}

impl Network for Dense {
    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>> {
        self.layout.require("failed", failed.layout())?;
        Ok(Box::new(Self {
            sending: self.sending.combine(failed, |sending, failed| sending & !failed),
            ..self.clone()
        }))
    }
}

struct DenseRun<'a> {
    network: &'a Dense,
    state: Bitmap,
    overlaps: Vec<i32>,
}

impl DenseRun<'_> {
    fn flip(&mut self, neuron: usize) {
        self.state.flip(neuron);
        self.network.add_to_overlaps(&mut self.overlaps, neuron, 2 * self.state.spin(neuron));
    }
}

impl Run for DenseRun<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()> {
        let mut postponed = Vec::new();
        workers.each("", 0..self.state.layout().neurons(), |neuron| {
            let field = self.network.field(&self.overlaps, neuron, self.state.spin(neuron));
            let fires = field.saturating_add(jolts.map_or(-1, |jolts| jolts[neuron])) >= 0;
            match update {
                _ if fires == self.state.get(neuron) => {}
                Update::Sync => postponed.push(neuron),
                Update::Async => self.flip(neuron),
            }
        })?;
        workers.each("", postponed.into_iter(), |neuron| self.flip(neuron))
    }
}
