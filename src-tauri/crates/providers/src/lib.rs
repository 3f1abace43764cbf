//! Model providers: their settings, keys, models and wire formats.

mod catalogue;
mod chat;
mod config;
mod detection;
pub mod editing;
mod failure;
pub mod http;
pub mod keys;
mod listing;
pub mod opencode;
mod provider;
pub mod search;
pub mod speech;
mod wire;

pub use catalogue::Catalogue;
pub use chat::*;
pub use config::{Config, Flaw};
pub use detection::detect;
pub use keys::Key;
pub use listing::Models;
pub use provider::{Clients, Provider};
