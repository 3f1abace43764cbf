//! Turns a row of the command table into a call of the `Engine` method of that name.

use std::sync::Arc;

use futures_util::future::BoxFuture;
use patchbay_model::api::*;
use patchbay_model::{Canvas, Error, NodeId, Result, command_table, parse};
use serde_json::Value;

use crate::{Engine, to_end, to_json};

macro_rules! dispatch {
    ($($(#[doc = $doc:literal])* $name:ident($body:ty) -> $result:ty;)*) => {
        impl Engine {
            /// Runs one of the human's commands by name.
            pub fn call<'a>(self: &Arc<Self>, name: &'a str, body: Value) -> BoxFuture<'a, Result<Value>> {
                let engine = self.clone();
                match name {
                    $(stringify!($name) => {
                        to_end(async move { to_json::<$result>(engine.$name(parse::<$body>(body)?).await?) })
                    })*
                    _ => Box::pin(async move { Err(Error::not_found(format!("There is no command `{name}`."))) }),
                }
            }
        }
    };
}
command_table!(dispatch);
