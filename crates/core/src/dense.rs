//! The textbook Hopfield network, computed exactly without its matrix.

use std::sync::Arc;

use sparsefield_base::{Bitmap, Result, Size, Stack};

use crate::dynamics::sweep_by;
use crate::{Catalog, Level, Network, Run, Update};

/// Every neuron linked to every other with Hebb's weights, and no bias. A zero field gives −1.
///
/// With M images ξ, the field is `Σ ξᵢ (ξ·s) − M sᵢ`, so the M overlaps `ξ·s` stand in for the N²
/// weights. This baseline therefore keeps its images, which a [`Model`](crate::Model) does not.
#[derive(Clone, Debug)]
pub struct Dense {
    size: Size,
    catalog: Catalog,
    /// For each neuron, its state in every image.
    spins: Arc<[i8]>,
    /// Light for the neurons that have failed.
    sending: Bitmap,
}

impl Dense {
    /// Stores the images under the given names.
    pub fn new(names: &[String], images: &Stack) -> Result<Self> {
        let (size, catalog) = (images.size(), Catalog::new(names, images)?);
        let images: Vec<_> = images.iter().collect();
        let spins = (0..size.pixels())
            .flat_map(|neuron| images.iter().map(move |image| image.spin(neuron)))
            .collect();
        Ok(Self { size, catalog, spins, sending: Bitmap::blank(size).negative() })
    }

    /// The stored images.
    pub fn images(&self) -> Stack<'static> {
        let image = |index| {
            Bitmap::from_pixels(
                self.size,
                (0..self.size.pixels()).map(|neuron| self.column(neuron)[index] > 0),
            )
        };
        Stack::collect(self.size, (0..self.catalog.names().len()).map(image))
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

    fn overlaps(&self, state: impl Iterator<Item = i8>) -> Vec<i32> {
        let mut overlaps = vec![0; self.catalog.names().len()];
        state.enumerate().for_each(|(neuron, spin)| self.add_to_overlaps(&mut overlaps, neuron, spin));
        overlaps
    }

    fn field(&self, overlaps: &[i32], neuron: usize, spin: i8) -> i32 {
        // Each term is below N in size, and `limits::STORED_PIXELS` bounds M·N, so the sum fits.
        let own = self.output(neuron, spin);
        let terms = overlaps
            .iter()
            .zip(self.column(neuron))
            .map(|(overlap, &stored)| overlap * i32::from(stored) - own);
        terms.sum()
    }
}

impl Network for Dense {
    fn size(&self) -> Size {
        self.size
    }

    fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    fn inputs(&self, state: &[i8], neurons: &[usize]) -> Vec<i32> {
        let overlaps = self.overlaps(state.iter().copied());
        neurons.iter().map(|&neuron| self.field(&overlaps, neuron, state[neuron])).collect()
    }

    fn bias(&self, _: usize) -> i32 {
        0
    }

    fn start(&self, cue: Bitmap, _: Level) -> Box<dyn Run + '_> {
        let overlaps = self.overlaps((0..self.size.pixels()).map(|neuron| cue.spin(neuron)));
        Box::new(DenseRun { network: self, state: cue, overlaps })
    }

    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>> {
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

impl Run for DenseRun<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn field(&mut self, neuron: usize) -> i32 {
        self.network.field(&self.overlaps, neuron, self.state.spin(neuron))
    }

    fn flip(&mut self, neuron: usize) {
        self.state.flip(neuron);
        self.network.add_to_overlaps(&mut self.overlaps, neuron, 2 * self.state.spin(neuron));
    }

    fn sweep(&mut self, update: Update) {
        sweep_by(self, update, |field| field > 0);
    }
}
