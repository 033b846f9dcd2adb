//! A network that a worker holds between calls.

use std::path::Path;

use serde::Serialize;
use serde_bytes::ByteBuf;
use sparsefield_base::{Bitmap, Error, Pose};
use sparsefield_core::{Dense, Model, Network};
use sparsefield_hardware::Export;
use sparsefield_image::Format;
use wasm_bindgen::prelude::*;

use crate::bridge::{Result, from_js, to_js, workers};
use crate::editing::Edit;
use crate::harm::Harm;
use crate::pixels::{Rgba, Shape, to_bitmap, to_rgba};
use crate::recall::{Recall, census};
use crate::vote::Vote;

/// The page keeps a frame for each sweep, and shows each pixel.
const LONGEST_SIDE: usize = 512;
/// It also keeps the pixels of every stored picture.
const MOST_PICTURES: usize = 200;

/// A model, or the dense network that stores the same pictures.
#[wasm_bindgen]
pub struct Memory {
    model: Model,
    dense: Option<Dense>,
}

#[derive(Serialize)]
struct Contents<'a> {
    shape: Shape,
    neurons: usize,
    links: usize,
    names: &'a [String],
    /// Empty if the model is bare.
    pictures: Vec<Rgba>,
    /// How it was trained, in JSON.
    record: Option<&'a str>,
}

#[wasm_bindgen]
impl Memory {
    /// Reads the bytes of a model file. Errors call it by `name`.
    #[wasm_bindgen(constructor)]
    pub fn new(name: &str, bytes: &[u8], dense: bool) -> Result<Self> {
        let model = Model::from_bytes(bytes).map_err(Error::file(Path::new(name)))?;
        check(name, &model)?;
        let catalog = model.catalog();
        let dense = dense.then(|| Dense::new_with(catalog.names(), &catalog.require_originals()?, workers()));
        Ok(Self { dense: dense.transpose()?, model })
    }

    /// The model's shape, and what it stores.
    pub fn contents(&self) -> Result<JsValue> {
        let layout = self.model.layout();
        to_js(&Contents {
            shape: Shape::of(layout),
            neurons: layout.neurons(),
            links: self.model.topology().links(),
            names: self.model.catalog().names(),
            pictures: self.originals().iter().map(to_rgba).collect(),
            record: self.model.settings(),
        })
    }

    /// Each stored picture as a PNG file.
    pub fn files(&self) -> Result<JsValue> {
        let encode = |picture| {
            let mut file = Vec::new();
            Format::Png.encode(&mut file, picture, None).map(|()| ByteBuf::from(file))
        };
        to_js(&self.originals().iter().map(encode).collect::<std::io::Result<Vec<_>>>()?)
    }

    /// A model with other pictures, which starts from these links and follows the saved settings.
    pub fn edit(&self, edit: JsValue) -> Result<JsValue> {
        to_js(&from_js::<Edit>(edit)?.apply(&self.model)?)
    }

    /// The model as a circuit.
    pub fn verilog(&self) -> Result<Vec<u8>> {
        let mut text = Vec::new();
        Export::default().write(&self.model, sparsefield_hardware::Format::Verilog, &mut text, workers())?;
        Ok(text)
    }

    /// A picture after the damage that the sliders ask for.
    pub fn damage(&self, picture: &[u8], harm: JsValue) -> Result<Vec<u8>> {
        Ok(to_rgba(&from_js::<Harm>(harm)?.apply(&self.bitmap(picture)?, 0)?).into_vec())
    }

    /// Every state from the cue to the result, and what the result turned out to be.
    pub fn recall(&self, cue: &[u8], align: bool) -> Result<JsValue> {
        to_js(&Recall::of(self.network(), &self.bitmap(cue)?, align)?)
    }

    /// The same for a cue whose pose is known.
    #[wasm_bindgen(js_name = recallPosed)]
    pub fn recall_posed(&self, cue: &[u8], dx: i32, dy: i32, degrees: f64) -> Result<JsValue> {
        to_js(&Recall::posed(self.network(), &self.bitmap(cue)?, Pose { dx, dy, degrees })?)
    }

    /// For each stored picture, whether it comes back exactly from this many percent of noise.
    pub fn census(&self, noise: f64) -> Result<JsValue> {
        to_js(&census(self.network(), &Harm::noise(noise))?)
    }

    /// What the first neuron of a pixel hears in a state.
    pub fn vote(&self, state: &[u8], pixel: usize) -> Result<JsValue> {
        let links = match &self.dense {
            Some(dense) => dense
                .weights_of(pixel)?
                .into_iter()
                .map(|weight| weight as i32)
                .enumerate()
                .filter(|&(source, _)| source != pixel)
                .collect(),
            None => {
                let weights = self.model.weights_of(pixel).iter().map(|&weight| weight.into());
                Vec::from_iter(self.model.topology().sources_of(pixel).zip(weights))
            }
        };
        to_js(&Vote::of(self.network(), &self.bitmap(state)?, pixel, &links)?)
    }
}

impl Memory {
    fn network(&self) -> &dyn Network {
        self.dense.as_ref().map_or(&self.model, |dense| dense)
    }

    fn bitmap(&self, rgba: &[u8]) -> Result<Bitmap> {
        Ok(to_bitmap(self.model.layout(), rgba)?)
    }

    fn originals(&self) -> Vec<Bitmap> {
        self.model.catalog().originals().map_or_else(Vec::new, |originals| originals.iter().collect())
    }
}

fn check(name: &str, model: &Model) -> Result<()> {
    let (layout, size, pictures) = (model.layout(), model.size(), model.catalog().names().len());
    let problem = if layout.is_vector() || size.width().max(size.height()) > LONGEST_SIDE {
        format!("it is {layout}, and this page shows pictures up to {LONGEST_SIDE} pixels a side")
    } else if pictures > MOST_PICTURES {
        format!("it stores {pictures} pictures, and this page shows up to {MOST_PICTURES}")
    } else {
        return Ok(());
    };
    Err(JsError::new(&format!("{name}: {problem}")))
}
