//! What a plugin says of itself and which settings it takes, from its xbar tags and its `.schema.json`.

mod check;
mod schema;
mod tags;

use patchbay_model::api::{FieldKind, PluginAbout, PluginField};
use patchbay_model::{Error, Result};
use serde_json::Value;

pub const MAX_FIELDS: usize = 500;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Manifest {
    pub about: PluginAbout,
    pub fields: Vec<PluginField>,
    /// Whether the schema says that the plugin is of no use until it is set up.
    pub requires_settings: bool,
}

impl Manifest {
    /// Where both say something, the schema counts.
    pub fn read(source: &str, schema: Option<&str>) -> Result<Self> {
        let mut manifest = Self { about: tags::about(source), ..Self::default() };
        if let Some(schema) = schema {
            schema::read(schema, &mut manifest).map_err(|error| error.within("Its .schema.json"))?;
        }
        for variable in tags::variables(source).take(MAX_FIELDS) {
            if manifest.input(&variable.key).is_none() {
                manifest.fields.push(variable);
            }
        }
        Ok(manifest)
    }

    /// The fields that hold a value, in the form's order.
    pub fn inputs(&self) -> impl Iterator<Item = &PluginField> {
        let mut waiting: Vec<&PluginField> = self.fields.iter().rev().collect();
        std::iter::from_fn(move || {
            let field = waiting.pop()?;
            waiting.extend(field.fields.iter().rev());
            Some(field)
        })
        .filter(|field| holds_value(field.kind))
    }

    pub fn input(&self, key: &str) -> Option<&PluginField> {
        self.inputs().find(|field| field.key == key)
    }

    /// Whether a setting may have this value. The error never quotes it, since it may be a password.
    pub fn check(&self, key: &str, value: &str) -> Result<()> {
        let field = self.input(key).ok_or_else(|| Error::invalid(format!("The plugin has no setting {key:.80}.")))?;
        check::check(field, value).map_err(|problem| Error::invalid(format!("{} {problem}.", field.label)))
    }
}

/// A JSON value as a plugin gets it: a list's items are joined by commas.
pub fn value_text(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()),
        Value::Array(items) => Some(items.iter().filter_map(value_text).collect::<Vec<_>>().join(",")),
        // A shell cannot count with `3.0`.
        Value::Number(number) if number.is_f64() => number.as_f64().map(|number| number.to_string()),
        _ => Some(value.to_string()),
    }
}

fn holds_value(kind: FieldKind) -> bool {
    !matches!(kind, FieldKind::Group | FieldKind::Accordion | FieldKind::Tabs | FieldKind::Separator | FieldKind::Info)
}
