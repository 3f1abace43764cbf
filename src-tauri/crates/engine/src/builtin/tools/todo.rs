//! The agent's to-do list.

use patchbay_model::Result;
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};

/// Replaces your to-do list.
#[derive(Deserialize, JsonSchema)]
pub struct Todos {}

impl Use {
    pub(super) async fn todo(&self, _: Todos) -> Result<Output> {
        Ok(String::new().into())
    }
}
