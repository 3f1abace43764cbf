//! Model providers: their settings, keys, models and wire formats.

mod chat;
pub mod http;

pub use chat::*;
