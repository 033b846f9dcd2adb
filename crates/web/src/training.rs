//! From pictures to a model file.

use serde::Deserialize;
use sparsefield_core::Catalog;
use sparsefield_trainer::Settings;
use wasm_bindgen::prelude::*;

use crate::bridge::{Result, from_js, workers};
use crate::pixels::{Rgba, Shape, to_stack};

#[derive(Deserialize)]
struct Order {
    shape: Shape,
    names: Vec<String>,
    pictures: Vec<Rgba>,
    settings: Settings,
}

/// Trains a model, and gives the bytes of its file.
#[wasm_bindgen]
pub fn train(order: JsValue) -> Result<Vec<u8>> {
    let Order { shape, names, pictures, settings } = from_js(order)?;
    let (names, images) = (Catalog::default().unused_names(&names), to_stack(shape.layout()?, &pictures)?);
    Ok(sparsefield_trainer::train(&names, &images, &settings, workers())?.model.to_bytes())
}
