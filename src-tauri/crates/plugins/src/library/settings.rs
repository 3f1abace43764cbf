//! Brings a plugin's settings along from another host's files, so that its passwords go to the keyring.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use patchbay_model::api::FieldKind;
use serde_json::Value;

use crate::folder::Script;
use crate::manifest::value_text;
use crate::values::Values;

pub(super) struct Carried {
    /// With the path that it is about to have.
    script: Script,
    values: BTreeMap<String, String>,
    /// What cannot come along.
    notes: Vec<String>,
}

impl Carried {
    /// Reads its `.vars.json`, and over that the files that Crossbar may have kept for it.
    pub fn new(script: Script, path: PathBuf, crossbar: Option<Vec<PathBuf>>) -> Self {
        let mut carried = Self { script: Script { path, ..script }, values: BTreeMap::new(), notes: Vec::new() };
        let vars = carried.script.vars.take().map(|vars| (vars.file, Ok(vars.text.into_bytes())));
        let configs =
            crossbar.iter().flatten().filter(|file| file.is_file()).map(|file| (file.clone(), fs::read(file)));
        for (file, content) in vars.into_iter().chain(configs) {
            let read = content.ok().and_then(|bytes| {
                serde_json::from_str::<BTreeMap<String, Value>>(&encoding_rs::UTF_8.decode(&bytes).0).ok()
            });
            match read {
                Some(read) => {
                    carried.values.extend(read.into_iter().filter_map(|(key, it)| Some((key, value_text(&it)?))))
                }
                None => carried.notes.push(format!("{} could not be read as a JSON object.", file.display())),
            }
        }
        if crossbar.is_some() {
            let inputs = carried.script.manifest.iter().flat_map(|manifest| manifest.inputs());
            let kept = inputs.filter(|it| it.kind == FieldKind::Password && !carried.values.contains_key(&it.key));
            carried.notes.extend(kept.map(|it| format!("Crossbar keeps “{}” to itself. Enter it again.", it.label)));
        }
        carried
    }

    /// With a schema that cannot be read, any value may be one.
    pub fn may_hold_password(&self) -> bool {
        self.values.keys().any(|key| {
            let Ok(manifest) = &self.script.manifest else { return true };
            manifest.input(key).is_some_and(|field| field.kind == FieldKind::Password)
        })
    }

    /// Saves them one by one, and says which were not taken.
    pub async fn save(mut self, store: &Values) -> Vec<String> {
        for (key, value) in self.values {
            if let Err(error) = store.set(&self.script, BTreeMap::from([(key.clone(), Some(value))])).await {
                self.notes.push(format!("The value of {key:.80} was not imported. {error}"));
            }
        }
        self.notes
    }
}
