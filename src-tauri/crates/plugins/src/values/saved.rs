//! The file that holds one plugin's settings.

use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::Path;

use patchbay_model::{Error, Result};
use serde::{Deserialize, Serialize};

use crate::folder::replace;

const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Saved {
    /// It rises only with a change that an older Patchbay would misread.
    pub format: u32,
    /// For the human who opens the file.
    pub plugin: String,
    pub in_tray: bool,
    pub values: BTreeMap<String, String>,
    /// When each was put in the keyring, which tells other processes to read it again.
    pub passwords: BTreeMap<String, String>,
    /// What a newer Patchbay wrote is kept.
    #[serde(flatten)]
    pub unknown: serde_json::Map<String, serde_json::Value>,
}

impl Default for Saved {
    fn default() -> Self {
        let (plugin, values, passwords, unknown) = Default::default();
        Self { format: FORMAT, plugin, in_tray: true, values, passwords, unknown }
    }
}

impl Saved {
    /// A damaged file is an error, so that it is not overwritten.
    pub fn read(file: &Path) -> Result<Self> {
        let refuse = |cause: String| Error::invalid(format!("The settings in {} {cause}.", file.display()));
        let saved: Self = match std::fs::read(file) {
            Ok(json) => serde_json::from_slice(&json)
                .map_err(|error| refuse(format!("have a mistake in line {}. Mend or delete the file", error.line())))?,
            Err(error) if error.kind() == ErrorKind::NotFound => Self::default(),
            Err(error) => return Err(refuse(format!("cannot be read: {error}"))),
        };
        if saved.format > FORMAT { Err(refuse("are from a newer Patchbay".into())) } else { Ok(saved) }
    }

    pub fn write(&self, file: &Path) -> Result<()> {
        let json = serde_json::to_string_pretty(self).map_err(std::io::Error::from);
        json.and_then(|json| replace(file, format!("{json}\n").as_bytes(), true))
            .map_err(|error| Error::internal(format_args!("save {}", file.display()), error))
    }
}
