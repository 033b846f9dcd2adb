//! Neurons that say the same thing.

use std::collections::HashMap;

use sparsefield_base::{Random, Result};

use crate::job::Job;
use crate::targets::Targets;
use crate::tuning::STURDY_SIZE;

/// Neurons are kin if their values agree in every image, or disagree in every image. They pose the
/// same problem, and seven images make at most 64 such groups.
pub(super) struct Kin {
    /// The neurons of each group. Both the groups and their neurons are in random order.
    pub members: Vec<Vec<u32>>,
    pub of_neuron: Vec<u32>,
}

impl Kin {
    pub fn new(job: Job, random: &mut Random) -> Result<Self> {
        let (targets, mut neurons) = (job.targets, Vec::from_iter(0..job.neurons() as u32));
        random.shuffle(&mut neurons);
        let mut kin = Self { members: Vec::new(), of_neuron: vec![0; neurons.len()] };
        let (mut known, mut column) = (HashMap::<Vec<u64>, u32>::new(), Vec::new());
        job.workers.each("grouping", neurons.into_iter(), |neuron| {
            let inversion = if polarity(targets, neuron) > 0 { 0 } else { u64::MAX };
            column.clear();
            column.extend(targets.column(neuron as usize).iter().map(|word| word ^ inversion));
            column[(targets.count() - 1) / 64] &= u64::MAX >> (63 - (targets.count() - 1) % 64);
            let group = known.get(&column).copied().unwrap_or_else(|| {
                known.insert(column.clone(), kin.members.len() as u32);
                kin.members.push(Vec::new());
                kin.members.len() as u32 - 1
            });
            kin.members[group as usize].push(neuron);
            kin.of_neuron[neuron as usize] = group;
        })?;
        Ok(kin)
    }

    pub fn size(&self, group: u32) -> usize {
        self.members[group as usize].len()
    }
}

/// Two kin agree in every image if their polarities are equal.
#[inline]
pub(super) fn polarity(targets: &Targets, neuron: u32) -> i8 {
    targets.spin(neuron as usize, 0) as i8
}

/// From one for nothing down to zero for a multitude: how easily so many neurons can all be wrong.
pub(super) fn frailty(neurons: usize) -> f32 {
    STURDY_SIZE / (STURDY_SIZE + neurons as f32)
}
