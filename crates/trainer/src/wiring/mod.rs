//! Choosing links: each neuron takes the sources to which the rule would give the largest
//! corrections, at weights of ±1, from those that the limits allow.

mod candidates;
mod deal;
mod descent;
mod kin;
mod objective;
mod pool;
mod prices;
mod search;
mod shortlist;
mod task;

pub(crate) use candidates::Candidates;
pub(crate) use search::Search;
pub(crate) use task::{Effort, Trouble};
