//! One recall as it went: by sweeps or by single neurons, in figures or in pictures.

use serde::Serialize;
use sparsefield_base::{Bitmap, Result, Workers};
use sparsefield_core::{Network, Options};
use sparsefield_image::Panel;
use sparsefield_lab::align_columns;

pub struct History {
    /// The first is the cue, once aligned and filled in.
    moments: Vec<Moment>,
}

struct Moment {
    sweep: usize,
    /// The neuron that has just changed, if this is a single step.
    neuron: Option<usize>,
    state: Bitmap,
}

#[derive(Serialize)]
pub struct Energy {
    sweep: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    neuron: Option<usize>,
    energy: f64,
}

impl History {
    pub fn of(
        network: &dyn Network,
        cue: &Bitmap,
        options: &Options,
        by_steps: bool,
        workers: Workers,
    ) -> Result<Self> {
        let trace = network.trace(cue, options, workers)?;
        let steps = if by_steps { trace.steps(options)? } else { Vec::new() };
        let sweeps =
            trace.states.into_iter().enumerate().map(|(sweep, state)| Moment { sweep, neuron: None, state });
        let steps = steps.into_iter().map(|step| Moment {
            sweep: step.sweep,
            neuron: Some(step.neuron),
            state: step.state,
        });
        Ok(Self { moments: sweeps.take(if by_steps { 1 } else { usize::MAX }).chain(steps).collect() })
    }

    /// The sweeps or steps.
    pub fn moves(&self) -> usize {
        self.moments.len() - 1
    }

    pub fn energies(&self, network: &dyn Network, workers: Workers) -> Result<Vec<Energy>> {
        workers.map("measuring", self.moments.iter(), |Moment { sweep, neuron, state }| {
            Ok(Energy { sweep: *sweep, neuron: *neuron, energy: network.energy(state)? })
        })
    }

    /// The cue as it was given, and then each state that followed from it.
    pub fn panels(&self, cue: &Bitmap, options: &Options) -> Vec<Panel> {
        let panel = |moment: &Moment| {
            let caption = match (moment.sweep, moment.neuron) {
                (0, _) => "prepared".into(),
                (sweep, None) => format!("sweep {sweep}"),
                (_, Some(neuron)) => format!("neuron {neuron}"),
            };
            Panel::new(caption, moment.state.clone())
        };
        let known = options.mask.as_ref().map(|known| known.get(0));
        let is_prepared = known.is_some() || options.align.is_some();
        let cue = Panel { known, ..Panel::new("cue", cue.clone()) };
        [cue].into_iter().chain(self.moments.iter().skip(usize::from(!is_prepared)).map(panel)).collect()
    }
}

pub fn energy_table(energies: &[Energy]) -> String {
    let decimals = if energies.iter().all(|row| row.energy.fract() == 0.0) { 0 } else { 4 };
    let row = |Energy { sweep, neuron, energy }: &Energy| {
        [
            sweep.to_string(),
            neuron.map(|neuron| neuron.to_string()).unwrap_or_default(),
            format!("{energy:.decimals$}"),
        ]
    };
    let neuron = if energies.iter().any(|row| row.neuron.is_some()) { "neuron" } else { "" };
    align_columns(["sweep", neuron, "energy"], energies.iter().map(row), 0)
}
