//! One neuron's decision, link by link.

use serde::Serialize;
use sparsefield_base::{Bitmap, Result};
use sparsefield_core::Network;

use crate::recall::next_state;

/// More links than this are counted, but only an even sample of them is listed.
const MOST_LISTED: usize = 40;

#[derive(Serialize)]
pub struct Vote {
    links: usize,
    listed: Vec<Link>,
    /// The sums of the votes for +1 and for −1.
    ayes: i32,
    noes: i32,
    bias: i32,
    field: i32,
    now: i8,
    next: i8,
}

#[derive(Serialize)]
struct Link {
    x: isize,
    y: isize,
    spin: i8,
    weight: i32,
}

impl Vote {
    /// `links` has the source and weight of each link into the neuron.
    pub fn of(network: &dyn Network, state: &Bitmap, neuron: usize, links: &[(usize, i32)]) -> Result<Self> {
        let votes = || links.iter().map(|&(source, weight)| weight * i32::from(state.spin(source)));
        let link = |&(source, weight): &(usize, i32)| {
            let (x, y) = state.layout().position(source);
            Link { x, y, spin: state.spin(source), weight }
        };
        let field = network.fields(state)?[neuron];
        Ok(Self {
            links: links.len(),
            listed: links.iter().step_by(links.len().div_ceil(MOST_LISTED).max(1)).map(link).collect(),
            ayes: votes().filter(|&vote| vote > 0).sum(),
            noes: -votes().filter(|&vote| vote < 0).sum::<i32>(),
            bias: field - votes().sum::<i32>(),
            field,
            now: state.spin(neuron),
            next: next_state(network, state)?.spin(neuron),
        })
    }
}
