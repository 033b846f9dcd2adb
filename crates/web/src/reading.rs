//! From a picture's file to its pixels.

use sparsefield_base::{Defect, Error};
use sparsefield_image::Input;
use wasm_bindgen::prelude::*;

use crate::bridge::{Result, from_js, workers};
use crate::pixels::{Shape, to_rgba};

/// Reads the bytes of an image file as a network of this shape sees it.
#[wasm_bindgen(js_name = readPicture)]
pub fn read_picture(name: &str, bytes: Vec<u8>, shape: JsValue) -> Result<Vec<u8>> {
    let layout = from_js::<Shape>(shape)?.layout()?;
    let loaded = Input::from_bytes(name, bytes).read(layout, None, workers()).map_err(in_plain_words)?;
    Ok(to_rgba(&loaded.bitmap).into_vec())
}

/// With 32-bit addresses, a decoder gives up on a vast picture before the library can check its size.
fn in_plain_words(error: Error) -> Error {
    match error {
        Error::File { path, defect: Defect::Image(problem) } if problem == "Memory limit exceeded" => {
            Error::file(&path)(Defect::Image("it has too many pixels; scale it down first".into()))
        }
        other => other,
    }
}
