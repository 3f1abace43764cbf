//! Crossbar's `.schema.json`, which describes a form and is not JSON Schema.

use std::collections::HashSet;

use patchbay_model::api::{FieldChoice, FieldKind, PluginField};
use patchbay_model::{Error, Result};
use serde_json::Value;

use super::{MAX_FIELDS, Manifest, holds_value, value_text};

const MAX_DEPTH: usize = 8;

pub(super) fn read(schema: &str, manifest: &mut Manifest) -> Result<()> {
    let root: Value = serde_json::from_str(schema.trim_start_matches('\u{feff}'))
        .map_err(|cause| Error::invalid(format!("It is not valid JSON: {cause}.")))?;
    if !root.is_object() {
        return Err(Error::invalid("It must be an object with a list of \"settings\"."));
    }
    let about = &mut manifest.about;
    for (key, place) in [
        ("name", &mut about.title),
        ("description", &mut about.description),
        ("icon", &mut about.icon),
        ("version", &mut about.version),
        ("author", &mut about.author),
    ] {
        *place = text(&root[key]).or(place.take());
    }
    manifest.requires_settings = matches!(text(&root["config_required"]).as_deref(), Some("required" | "true"));
    manifest.fields = Form::default().fields(&root, "settings", 0)?;
    Ok(())
}

#[derive(Default)]
struct Form {
    count: usize,
    keys: HashSet<String>,
}

impl Form {
    fn fields(&mut self, parent: &Value, list: &str, depth: usize) -> Result<Vec<PluginField>> {
        let settings = match &parent[list] {
            Value::Null => return Ok(Vec::new()),
            Value::Array(settings) => settings,
            _ => return Err(Error::invalid(format!("\"{list}\" must be a list."))),
        };
        let field = |(index, setting)| {
            self.field(setting, list == "tabs", depth).map_err(|error| error.within(format_args!("{list}[{index}]")))
        };
        settings.iter().enumerate().map(field).collect()
    }

    fn field(&mut self, setting: &Value, is_tab: bool, depth: usize) -> Result<PluginField> {
        self.count += 1;
        if self.count > MAX_FIELDS || depth > MAX_DEPTH {
            return Err(Error::invalid(format!("A form has at most {MAX_FIELDS} fields, nested {MAX_DEPTH} deep.")));
        }
        if !setting.is_object() {
            return Err(Error::invalid("A setting must be an object with a key, a label and a type."));
        }
        let kind = if is_tab { Some("group".to_owned()) } else { text(&setting["type"]) };
        let mut field = plain_field(setting, &kind.unwrap_or_default().to_ascii_lowercase());
        if holds_value(field.kind) {
            // It becomes a variable's name.
            if field.key.is_empty() || field.key.contains(|c: char| c == '=' || c.is_control()) {
                return Err(Error::invalid("A setting needs a \"key\", without = in it."));
            }
            if !self.keys.insert(field.key.clone()) {
                return Err(Error::invalid(format!("Another setting has the key {:.80}.", field.key)));
            }
        } else {
            let list = if field.kind == FieldKind::Tabs { "tabs" } else { "fields" };
            field.fields = self.fields(setting, list, depth + 1)?;
        }
        Ok(field)
    }
}

fn text(value: &Value) -> Option<String> {
    value_text(value).map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

/// A field without those inside it.
fn plain_field(setting: &Value, kind: &str) -> PluginField {
    let options = &setting["options"];
    let option = |key: &str| text(&setting[key]).or_else(|| text(&options[key]));
    let number = |key| option(key)?.parse().ok().filter(|number: &f64| number.is_finite());
    let key = text(&setting["key"]).unwrap_or_default();
    let choices = options.as_array().or(options["choices"].as_array()).or(setting["choices"].as_array());
    let mut field = PluginField {
        label: text(&setting["label"]).unwrap_or_else(|| key.clone()),
        key,
        kind: kind_of(kind),
        required: text(&setting["required"]).is_some_and(|it| it.eq_ignore_ascii_case("true")),
        width: number("width").map_or(100, |width| width.clamp(1.0, 100.0) as u8),
        choices: choices.into_iter().flatten().filter_map(choice).collect(),
        fields: Vec::new(),
        default: value_text(&setting["default"]),
        description: option("description"),
        placeholder: option("placeholder"),
        help: option("help"),
        min: number("min"),
        max: number("max"),
        step: number("step").filter(|step| *step > 0.0),
        pattern: option("pattern"),
        format: option("format"),
        accept: option("accept"),
        unit: option("unit"),
        rows: number("rows").map(|rows| rows.clamp(1.0, 40.0) as u16),
    };
    match kind {
        "port" => {
            (field.min, field.max, field.step) = (field.min.or(Some(1.0)), field.max.or(Some(65535.0)), Some(1.0));
        }
        "image" => field.accept = field.accept.or_else(|| Some("image/*".to_owned())),
        // A slider cannot hold both ends of a range.
        "range" if field.default.as_ref().is_some_and(|it| it.parse::<f64>().is_err()) => field.kind = FieldKind::Text,
        "select" | "dropdown" | "radio" if field.choices.is_empty() => field.kind = FieldKind::Text,
        _ => {}
    }
    field
}

fn choice(choice: &Value) -> Option<FieldChoice> {
    let value = value_text(if choice.is_object() { &choice["value"] } else { choice })?;
    Some(FieldChoice { label: text(&choice["label"]).unwrap_or_else(|| value.clone()), value })
}

fn kind_of(kind: &str) -> FieldKind {
    match kind {
        "textarea" => FieldKind::Textarea,
        "password" => FieldKind::Password,
        "hidden" => FieldKind::Hidden,
        "number" | "port" => FieldKind::Number,
        "slider" | "range" => FieldKind::Slider,
        "checkbox" | "switch" | "boolean" => FieldKind::Checkbox,
        "select" | "dropdown" => FieldKind::Select,
        "radio" => FieldKind::Radio,
        "multiselect" => FieldKind::Multiselect,
        "tags" => FieldKind::Tags,
        "color" => FieldKind::Color,
        "file" | "path" | "image" => FieldKind::File,
        "directory" => FieldKind::Directory,
        "date" => FieldKind::Date,
        "time" => FieldKind::Time,
        "datetime" => FieldKind::Datetime,
        "url" => FieldKind::Url,
        "email" => FieldKind::Email,
        "phone" => FieldKind::Phone,
        "group" => FieldKind::Group,
        "accordion" => FieldKind::Accordion,
        "tabs" => FieldKind::Tabs,
        "separator" => FieldKind::Separator,
        "info" => FieldKind::Info,
        // Also `icon`, `timerange`, `duration` and whatever is unknown.
        _ => FieldKind::Text,
    }
}
