//! A finished network, with what trying it showed.

use sparsefield_base::Result;
use sparsefield_core::Model;
use sparsefield_topology::Topology;

use crate::draft::Draft;
use crate::job::Job;
use crate::report::Report;

/// A model, and how well it stores its images.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Trained {
    /// The model.
    pub model: Model,
    /// What recalling each image showed.
    pub report: Report,
}

impl Trained {
    pub(crate) fn verify(draft: &mut Draft, job: Job) -> Result<Self> {
        let model = draft.build(job)?;
        Ok(Self { report: Report::verify(&model, &draft.unstable, job)?, model })
    }

    pub(crate) fn count_changes_since(mut self, before: &Topology) -> Self {
        let rows = self.model.topology().rows().zip(before.rows());
        self.report.rewired_links =
            rows.map(|(new, old)| new.filter(|&source| !old.includes(source)).count()).sum();
        self
    }
}
