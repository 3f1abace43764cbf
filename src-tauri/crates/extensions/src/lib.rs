//! What users plug into the built-in agent: MCP servers, language servers and tools of their own.
//!
//! This crate speaks the protocols. It starts no process and asks no one: the engine decides what may run, and hands
//! over a way to start it.

pub mod definitions;
pub mod lsp;
pub mod mcp;
pub mod names;
mod process;
mod supervisor;
pub mod tool;

pub use process::{Process, Spawner};
pub use supervisor::{Health, Host};
