//! The formats of plugins' names, output and settings.

mod fuzz;
mod names;
mod output;
mod settings;
