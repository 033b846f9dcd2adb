//! Choosing links.
//!
//! [`Search`] finds all the links of every neuron, with weights of ±1. [`Rewirer`] replaces a few
//! links of a given topology. Both take the sources to which the rule would give the largest
//! corrections.

mod classes;
mod deal;
mod descent;
mod pool;
mod prices;
mod rewire;
mod search;

pub(crate) use descent::Effort;
pub(crate) use rewire::Rewirer;
pub(crate) use search::Search;

use sparsefield_base::{Purpose, Random};

use crate::train::Job;
use classes::Classes;
use pool::Pool;

/// Every possible source, grouped into classes and packed for scoring.
pub(crate) struct Candidates {
    classes: Classes,
    pool: Pool,
}

impl Candidates {
    pub fn new(job: Job) -> Self {
        let classes = Classes::new(job.lessons, &mut Random::new(job.settings.seed, Purpose::Wiring, 0));
        Self { pool: Pool::new(&classes), classes }
    }
}

/// A link from some pixel of a class, to a neuron that has its own class's values.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Pick {
    class: u32,
    sign: i8,
}
