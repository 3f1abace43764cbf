//! The formats of plugins' names, output and settings.

mod names;
