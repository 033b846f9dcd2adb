//! From picture files to a model file.

use serde::Deserialize;
use sparsefield_core::Catalog;
use sparsefield_image::Input;
use sparsefield_trainer::{Rule, Settings};
use wasm_bindgen::prelude::*;

use crate::bridge::{Result, from_js, workers};
use crate::pixels::{Rgba, Shape, to_rgba, to_stack};

#[derive(Deserialize)]
struct Order {
    shape: Shape,
    names: Vec<String>,
    pictures: Vec<Rgba>,
    rule: Rule,
    links: Option<usize>,
}

/// Reads the bytes of an image file as a network of this shape sees it.
#[wasm_bindgen(js_name = readPicture)]
pub fn read_picture(name: &str, bytes: Vec<u8>, shape: JsValue) -> Result<Vec<u8>> {
    let layout = from_js::<Shape>(shape)?.layout()?;
    let loaded = Input::from_bytes(name, bytes).read(layout, None, workers())?;
    Ok(to_rgba(&loaded.bitmap).into_vec())
}

/// Trains a model, and gives the bytes of its file.
#[wasm_bindgen]
pub fn train(order: JsValue) -> Result<Vec<u8>> {
    let Order { shape, names, pictures, rule, links } = from_js(order)?;
    let (names, images) = (Catalog::default().unused_names(&names), to_stack(shape.layout()?, &pictures)?);
    let settings = Settings::default().with_rule(rule).with_links(links);
    Ok(sparsefield_trainer::train(&names, &images, &settings, workers())?.model.to_bytes())
}
