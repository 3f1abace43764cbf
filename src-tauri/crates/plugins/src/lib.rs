//! xbar, Argos and Crossbar plugins: their formats, runners and refreshing.

pub mod folder;
pub mod helper;
pub mod host;
pub mod language;
pub mod library;
pub mod manifest;
pub mod name;
pub mod output;
pub mod runner;
pub mod samples;
pub mod service;
pub mod values;
