//! xbar, Argos and Crossbar plugins: their formats, runners and refreshing.

pub mod host;
pub mod manifest;
pub mod name;
pub mod output;
