//! A dense network small enough to show whole.

use serde::Serialize;
use sparsefield_base::{Bitmap, Layout, Stack};
use sparsefield_core::{Catalog, Dense, Match, Network};
use wasm_bindgen::prelude::*;

use crate::bridge::{Result, from_js, to_js};
use crate::recall::next_state;

#[derive(Serialize)]
struct Reading {
    weights: Vec<Vec<f64>>,
    fields: Vec<i32>,
    next: Vec<bool>,
    energy: f64,
    /// The pattern that the state is, or whose negative it is.
    pattern: Option<u32>,
    negative: bool,
}

/// Stores the patterns by Hebb's rule, and reads the network in one state. Each has a `true` for
/// every dark cell.
#[wasm_bindgen(js_name = readTextbook)]
pub fn read_textbook(patterns: JsValue, state: JsValue) -> Result<JsValue> {
    let (patterns, state): (Vec<Vec<bool>>, Vec<bool>) = (from_js(patterns)?, from_js(state)?);
    let layout = Layout::vector(state.len())?;
    let bitmap = |cells| Bitmap::from_pixels(layout, cells);
    let (patterns, state) = (Stack::collect(layout, patterns.into_iter().map(bitmap)), bitmap(state));
    let network = Dense::new(&Catalog::numbered_names(patterns.len()), &patterns)?;
    let matched = network.catalog().recognise(state.bytes());
    to_js(&Reading {
        weights: (0..layout.neurons())
            .map(|neuron| network.weights_of(neuron))
            .collect::<sparsefield_base::Result<_>>()?,
        fields: network.fields(&state)?,
        next: next_state(&network, &state)?.pixels().collect(),
        energy: network.energy(&state)?,
        pattern: if let Match::Image(index) | Match::Negative(index) = matched { Some(index) } else { None },
        negative: matches!(matched, Match::Negative(_)),
    })
}
