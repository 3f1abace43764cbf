//! The plugins that come with Patchbay.

#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// Its file's name.
    pub file: &'static str,
    pub source: &'static str,
    /// What goes in `FILE.schema.json`.
    pub schema: Option<&'static str>,
}

macro_rules! sample {
    ($file:literal) => {
        Sample { file: $file, source: include_str!(concat!("../samples/", $file)), schema: None }
    };
    ($file:literal, with_schema) => {
        Sample { schema: Some(include_str!(concat!("../samples/", $file, ".schema.json"))), ..sample!($file) }
    };
}

pub const ALL: &[Sample] = &[
    sample!("cpu.5s.lua"),
    sample!("memory.10s.lua"),
    sample!("disk.1m.lua", with_schema),
    sample!("git-status.15s.lua", with_schema),
    sample!("ports.10s.lua"),
    sample!("http-health.30s.lua", with_schema),
    sample!("containers.15s.lua"),
    sample!("processes.10s.lua", with_schema),
    sample!("load.30s.lua"),
    sample!("battery.1m.lua"),
    sample!("countdown.1m.lua", with_schema),
];
