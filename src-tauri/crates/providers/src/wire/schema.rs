//! Makes a tool's schema, which an MCP server may have written any way, into one that providers accept.
//!
//! A provider refuses the whole request for one schema. Each change here only lets more through, or says the same in
//! other words, and the tool still checks what it is given.

use serde_json::{Map, Value, json};

use super::items;

type Fields = Map<String, Value>;

const BRANCHES: [&str; 3] = ["anyOf", "oneOf", "allOf"];
/// A definition that refers to itself is left open at this depth.
const MAX_REFERENCES: usize = 3;
/// The keywords that Gemini documents for a JSON schema, but for references.
const GEMINI_KNOWS: [&str; 14] = [
    "type",
    "title",
    "description",
    "enum",
    "items",
    "prefixItems",
    "minItems",
    "maxItems",
    "minimum",
    "maximum",
    "anyOf",
    "properties",
    "additionalProperties",
    "required",
];

/// An object with properties at its root, with no choice there, and with `items` in every array.
pub(super) fn portable(schema: &Value) -> Value {
    let mut root = schema.as_object().cloned().unwrap_or_default();
    let mut properties = root.get("properties").and_then(Value::as_object).cloned().unwrap_or_default();
    for branches in BRANCHES.iter().filter_map(|name| root.remove(*name)) {
        for (name, property) in items(&branches).iter().filter_map(|it| it["properties"].as_object()).flatten() {
            properties.entry(name).or_insert_with(|| property.clone());
        }
    }
    root.retain(|name, _| !["$schema", "enum", "not"].contains(&name.as_str()));
    root.extend([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    let mut root = Value::Object(root);
    visit(&mut root, &|fields| {
        let is_array = fields.get("type").is_some_and(|it| it == "array" || items(it).contains(&"array".into()));
        match fields.get_mut("items") {
            Some(tuple @ Value::Array(_)) => *tuple = json!({ "anyOf": tuple.take() }),
            None if is_array => drop(fields.insert("items".into(), json!({}))),
            _ => {}
        }
        fields.retain(|name, value| name != "required" || value.is_array());
    });
    root
}

pub(super) fn for_gemini(schema: &Value) -> Value {
    let mut root = schema.clone();
    inline(&mut root, schema, MAX_REFERENCES);
    let mut root = portable(&root);
    visit(&mut root, &|fields| {
        if let Some(only) = fields.remove("const") {
            fields.insert("enum".into(), json!([only]));
        }
        if let Some(branches) = fields.remove("oneOf").or_else(|| fields.remove("allOf")) {
            fields.insert("anyOf".into(), branches);
        }
        let properties = fields.get("properties").cloned().unwrap_or_default();
        if let Some(Value::Array(required)) = fields.get_mut("required") {
            required.retain(|name| name.as_str().is_some_and(|name| properties.get(name).is_some()));
        }
        fields.retain(|name, value| match name.as_str() {
            "enum" => items(value).iter().all(|it| it.is_number() || it.as_str().is_some_and(|it| !it.is_empty())),
            name => GEMINI_KNOWS.contains(&name),
        });
    });
    root
}

/// Puts what each reference points to in its place.
fn inline(schema: &mut Value, root: &Value, depth: usize) {
    let Some(fields) = schema.as_object_mut() else { return };
    fields.retain(|name, _| name != "$defs" && name != "definitions");
    let Some(reference) = fields.remove("$ref") else {
        return children(fields).for_each(|child| inline(child, root, depth));
    };
    let target = reference.as_str().and_then(|it| root.pointer(it.strip_prefix('#')?)?.as_object());
    if let Some(target) = target.filter(|_| depth > 0) {
        for (name, value) in target {
            fields.entry(name).or_insert_with(|| value.clone());
        }
        inline(schema, root, depth - 1);
    }
}

/// Changes a schema, then those within it. `true` is spelled out, since Ollama cannot read it.
fn visit(schema: &mut Value, change: &impl Fn(&mut Fields)) {
    if schema.is_boolean() {
        *schema = json!({});
    }
    if let Some(fields) = schema.as_object_mut() {
        change(fields);
        children(fields).for_each(|child| visit(child, change));
    }
}

fn children(fields: &mut Fields) -> impl Iterator<Item = &mut Value> {
    fields.iter_mut().flat_map(|(name, value)| match (name.as_str(), value) {
        ("properties" | "$defs" | "definitions", Value::Object(named)) => named.values_mut().collect(),
        ("anyOf" | "oneOf" | "allOf" | "prefixItems" | "items", Value::Array(listed)) => listed.iter_mut().collect(),
        ("items", one) | ("additionalProperties", one @ Value::Object(_)) => vec![one],
        _ => Vec::new(),
    })
}
