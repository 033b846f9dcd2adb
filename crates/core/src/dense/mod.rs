//! Fully connected Hopfield networks, computed without their matrices.

mod couplings;
mod learning;
mod patterns;
mod rule;
mod run;

use std::sync::Arc;

use sparsefield_base::{Bitmap, Error, Layout, Result, Stack, Workers, require, require_within};

use crate::catalog::Catalog;
use crate::dynamics::{Run, settle_each};
use crate::engine::{Engine, HasEngine, Hidden};
use crate::mask::{fill_each, signs};
use crate::network::{Network, Origin};
use crate::options::Options;
use crate::outcome::Outcome;
use couplings::Couplings;
use patterns::Patterns;
pub use rule::DenseRule;
use run::DenseRun;

/// A real field is rounded to one part in this many. So one that is zero but for rounding is a tie.
const RESOLUTION: f64 = (1 << 20) as f64;

/// Every neuron linked to every other by one of the [`DenseRule`]s, with no bias. A zero field gives −1.
///
/// These baselines recall from their images, which a [`Model`](crate::Model) does not. Their results
/// too are the same on every machine.
#[derive(Clone, Debug)]
pub struct Dense {
    catalog: Arc<Catalog>,
    patterns: Arc<Patterns>,
    couplings: Arc<Couplings>,
    /// Dark for the neurons that have failed, if any have.
    failed: Option<Bitmap>,
}

impl Dense {
    /// The inverse temperature of the modern rule's softmax, unless [`Self::with_beta`] changes it.
    pub const BETA: f64 = 1.0;

    /// Stores the images under the given names, by Hebb's rule.
    pub fn new(names: &[String], images: &Stack) -> Result<Self> {
        Self::new_with(names, images, Workers::SERIAL)
    }

    /// Like [`Self::new`], and reports its progress.
    pub fn new_with(names: &[String], images: &Stack, workers: Workers) -> Result<Self> {
        let catalog = Catalog::new(names, images)?.into();
        let patterns = Patterns::new(images, workers)?.into();
        Ok(Self { catalog, patterns, couplings: Couplings::Hebb.into(), failed: None })
    }

    /// Stores the images by any rule.
    pub fn by_rule(rule: DenseRule, names: &[String], images: &Stack, workers: Workers) -> Result<Self> {
        let (layout, count) = (images.layout(), images.len());
        let most = rule.most_images(layout.neurons());
        require(count <= most, "images", || {
            format!("the {rule} rule takes at most {most} with {} neurons, not {count}", layout.neurons())
        })?;
        let hebb = Self::new_with(names, images, workers)?;
        let couplings = match rule {
            DenseRule::Hebb => Couplings::Hebb,
            DenseRule::PseudoInverse => learning::pseudo_inverse(&hebb.patterns, workers)?,
            DenseRule::Storkey => learning::storkey(&hebb.patterns, workers)?,
            DenseRule::Modern => Couplings::Modern { beta: Self::BETA },
        };
        Ok(Self { couplings: couplings.into(), ..hebb })
    }

    /// The same modern network with another β. A small one blends the images that resemble a cue.
    pub fn with_beta(self, beta: f64) -> Result<Self> {
        require(self.beta().is_some(), "beta", || "has no effect without the modern rule".into())?;
        require_within("beta", beta, 1e-9..=1e9)?;
        Ok(Self { couplings: Couplings::Modern { beta }.into(), ..self })
    }

    /// How it stores its images.
    pub fn rule(&self) -> DenseRule {
        match *self.couplings {
            Couplings::Hebb => DenseRule::Hebb,
            Couplings::PseudoInverse { .. } => DenseRule::PseudoInverse,
            Couplings::Storkey(_) => DenseRule::Storkey,
            Couplings::Modern { .. } => DenseRule::Modern,
        }
    }

    /// The β of a modern network.
    pub fn beta(&self) -> Option<f64> {
        if let Couplings::Modern { beta } = *self.couplings { Some(beta) } else { None }
    }

    /// One row of the matrix: the weight of the link from each neuron into this one. A modern
    /// network has none.
    ///
    /// # Panics
    /// If there is no such neuron.
    pub fn weights_of(&self, neuron: usize) -> Result<Vec<f64>> {
        if self.beta().is_some() {
            return Err(Error::Lacking("a modern network has no weights but its images".into()));
        }
        // The matrix is symmetric, so a row is what this neuron alone would send.
        let mut alone = vec![0; self.patterns.layout().neurons()];
        alone[neuron] = 1;
        let mut weights = self.couplings.fields(&self.patterns, &alone, Workers::SERIAL)?;
        self.failed
            .iter()
            .flat_map(Bitmap::dark_pixels)
            .chain([neuron])
            .for_each(|source| weights[source] = 0.0);
        Ok(weights)
    }

    /// Each neuron's field in a state, before it is rounded for [`Network::fields`].
    pub fn exact_fields(&self, state: &Bitmap) -> Result<Vec<f64>> {
        self.patterns.layout().require("state", state.layout())?;
        self.real_fields(state.spins(), Workers::SERIAL)
    }

    fn outputs(&self, mut spins: Vec<i8>) -> Vec<i8> {
        self.failed.iter().flat_map(Bitmap::dark_pixels).for_each(|neuron| spins[neuron] = 0);
        spins
    }

    fn real_fields(&self, spins: Vec<i8>, workers: Workers) -> Result<Vec<f64>> {
        self.couplings.fields(&self.patterns, &self.outputs(spins), workers)
    }

    /// From a real field to a whole number. Hebb's are whole already, and `limits::STORED_BITS` bounds them.
    fn rounding(&self) -> impl Fn(f64) -> i32 + use<> {
        // Adding this leaves the nearest whole number in the low bits. Unlike a cast, it vectorises.
        const ROUNDER: f64 = (3u64 << 51) as f64;
        let unit = if self.rule() == DenseRule::Hebb { 1.0 } else { RESOLUTION };
        move |field| ((field * unit).clamp(i32::MIN.into(), i32::MAX.into()) + ROUNDER).to_bits() as i32
    }
}

impl Engine for Dense {
    fn layout(&self) -> Layout {
        self.patterns.layout()
    }

    fn inputs(&self, state: &[i8], neurons: &[usize], workers: Workers) -> Result<Vec<i32>> {
        let fields = self.real_fields(state.to_vec(), workers)?;
        Ok(neurons.iter().map(|&neuron| fields[neuron]).map(self.rounding()).collect())
    }

    fn bias(&self, _: usize) -> i32 {
        0
    }

    fn start(&self, cue: Bitmap, _: &Options, _: Workers) -> Result<Box<dyn Run + '_>> {
        Ok(Box::new(DenseRun { network: self, state: cue }))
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

    fn origin(&self) -> Origin<'_> {
        Origin::Dense(self.rule())
    }

    fn field_scale(&self) -> f64 {
        if self.rule() == DenseRule::Hebb { self.patterns.layout().neurons() as f64 } else { RESOLUTION }
    }

    fn silenced(&self, failed: &Bitmap) -> Result<Box<dyn Network>> {
        self.patterns.layout().require("failed", failed.layout())?;
        let failed = self.failed.as_ref().unwrap_or(failed).combine(failed, |before, now| before | now);
        Ok(Box::new(Self { failed: Some(failed), ..self.clone() }))
    }

    fn energies(&self, states: &Stack, workers: Workers) -> Result<Vec<f64>> {
        self.patterns.layout().require("states", states.layout())?;
        let energy = |state: Bitmap| {
            self.couplings.energy(&self.patterns, &state.spins(), &self.outputs(state.spins()))
        };
        workers.map("", states.iter(), energy)
    }
}
