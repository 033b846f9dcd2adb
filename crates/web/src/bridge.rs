//! Values, errors and progress on their way between Rust and JavaScript.

use std::ops::ControlFlow;

use serde::Serialize;
use sparsefield_base::{Progress, Workers};
use wasm_bindgen::prelude::*;

pub use serde_wasm_bindgen::from_value as from_js;

/// An error is thrown as a JavaScript `Error` with the same message.
pub type Result<T> = std::result::Result<T, JsError>;

#[wasm_bindgen]
extern "C" {
    /// The worker defines this before it makes any call.
    #[wasm_bindgen(js_name = reportProgress)]
    fn report_progress(stage: &str, done: usize, total: usize);
}

pub fn to_js(value: &impl Serialize) -> Result<JsValue> {
    Ok(serde_wasm_bindgen::to_value(value)?)
}

/// This thread, reporting to the page. The page cancels a job by ending the whole worker.
pub fn workers() -> Workers<'static> {
    Workers::SERIAL.watched_by(&|Progress { stage, done, total }| {
        if !stage.is_empty() {
            report_progress(stage, done, total);
        }
        ControlFlow::Continue(())
    })
}
