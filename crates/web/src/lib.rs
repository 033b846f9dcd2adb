//! The libraries as the playground's workers call them.
//!
//! Every picture crosses to JavaScript as the RGBA bytes of a canvas, so the page knows nothing of
//! neurons or planes. `web/src/engine/types.ts` describes the other values, and the tests in
//! `web/tests` exercise all of it.

mod bridge;
mod editing;
mod harm;
mod memory;
mod pixels;
mod reading;
mod recall;
mod textbook;
mod training;
mod vote;
