//! What every stage of one training works from.

use sparsefield_base::Workers;

use crate::settings::Settings;
use crate::targets::Targets;

#[derive(Clone, Copy)]
pub(crate) struct Job<'a> {
    pub targets: &'a Targets,
    pub settings: &'a Settings,
    pub workers: Workers<'a>,
}

impl Job<'_> {
    pub fn neurons(self) -> usize {
        self.targets.layout.neurons()
    }
}
