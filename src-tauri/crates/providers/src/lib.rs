//! Model providers: their settings, keys, models and wire formats.

mod catalogue;
mod chat;
mod config;
mod failure;
pub mod http;
pub mod keys;
mod listing;
mod provider;
pub mod search;
mod wire;

pub use catalogue::Catalogue;
pub use chat::*;
pub use config::Config;
pub use keys::Key;
pub use listing::Models;
pub use provider::{Clients, Provider};
