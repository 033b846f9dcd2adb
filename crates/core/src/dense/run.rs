//! One cue in a dense network.

use sparsefield_base::{Bitmap, Result, Workers};

use super::Dense;
use crate::dynamics::Run;
use crate::network::Network;
use crate::options::Update;

pub(super) struct DenseRun<'a> {
    pub network: &'a Dense,
    pub state: Bitmap,
}

/// Without a jolt, a zero field gives light.
#[inline(always)]
fn fires(field: i32, jolt: Option<i32>) -> bool {
    i64::from(field) + i64::from(jolt.unwrap_or(-1)) >= 0
}

impl DenseRun<'_> {
    fn in_turn(
        &mut self,
        order: impl ExactSizeIterator<Item = usize>,
        jolts: Option<&[i32]>,
        workers: Workers,
    ) -> Result<()> {
        let Dense { couplings, patterns, .. } = self.network;
        let (outputs, whole) = (self.network.outputs(self.state.spins()), self.network.rounding());
        let mut reading = couplings.read(patterns, &outputs);
        workers.each("", order, |neuron| {
            let field = whole(couplings.field(patterns, &reading, neuron, outputs[neuron]));
            if fires(field, jolts.map(|jolts| jolts[neuron])) != self.state.get(neuron) {
                self.state.flip(neuron);
                couplings.update(patterns, &mut reading, neuron, -2.0 * f64::from(outputs[neuron]));
            }
        })
    }
}

impl Run for DenseRun<'_> {
    fn state(&self) -> &Bitmap {
        &self.state
    }

    fn sweep(&mut self, update: Update, jolts: Option<&[i32]>, workers: Workers) -> Result<()> {
        if update != Update::Sync {
            return self.in_turn(0..self.state.layout().neurons(), jolts, workers);
        }
        let fields = self.network.real_fields(self.state.spins(), workers)?;
        let fields = fields.into_iter().map(self.network.rounding());
        let dark: Vec<_> = match jolts {
            None => fields.map(|field| fires(field, None)).collect(),
            Some(jolts) => fields.zip(jolts).map(|(field, &jolt)| fires(field, Some(jolt))).collect(),
        };
        self.state = Bitmap::from_bools(self.state.layout(), &dark);
        Ok(())
    }

    fn visit(&mut self, order: &[usize], jolts: Option<&[i32]>, workers: Workers) -> Result<()> {
        self.in_turn(order.iter().copied(), jolts, workers)
    }

    fn field_scale(&self) -> f64 {
        self.network.field_scale()
    }
}
