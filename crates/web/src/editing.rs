//! Changing a model as the program's `remove` and `add` do.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use sparsefield_base::Result;
use sparsefield_core::{Model, Network};
use sparsefield_trainer::{add, remove};

use crate::bridge::workers;
use crate::pixels::{Rgba, to_stack};

/// The names to remove, and then the pictures to add.
#[derive(Deserialize)]
pub struct Edit {
    removed: Vec<String>,
    names: Vec<String>,
    pictures: Vec<Rgba>,
}

#[derive(Serialize)]
pub struct Edited {
    model: ByteBuf,
    /// The name that each added picture was given. The model lacks it if the picture was stored already.
    names: Vec<String>,
}

impl Edit {
    pub fn apply(&self, model: &Model) -> Result<Edited> {
        let mut model = model.clone();
        if !self.removed.is_empty() {
            model = remove(&model, &self.removed, None, workers())?.model;
        }
        let names = model.catalog().unused_names(&self.names);
        if !names.is_empty() {
            model = add(&model, &names, &to_stack(model.layout(), &self.pictures)?, None, workers())?.model;
        }
        Ok(Edited { model: model.to_bytes().into(), names })
    }
}
