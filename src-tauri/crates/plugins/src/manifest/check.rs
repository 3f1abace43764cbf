//! Whether a value suits its field.

use chrono::{DateTime, NaiveDate, NaiveDateTime, NaiveTime};
use patchbay_model::api::{FieldKind, PluginField};
use regex::Regex;

use crate::output::checked_color;

/// Each value becomes an environment variable, which Windows limits to about this.
const MAX_VALUE_BYTES: usize = 32_000;

/// The error completes a sentence that starts with the field's label.
pub(super) fn check(field: &PluginField, value: &str) -> Result<(), String> {
    need(value.len() <= MAX_VALUE_BYTES, format!("is longer than {MAX_VALUE_BYTES} bytes"))?;
    need(!value.contains('\0'), "holds a NUL character")?;
    if value.is_empty() {
        return need(!field.required, "is required");
    }
    check_kind(field, value)?;
    // A pattern with look-around does not compile here, and must not lock the setting.
    match field.pattern.as_deref().and_then(|pattern| Regex::new(pattern).ok()) {
        Some(pattern) => need(pattern.is_match(value), format!("must match {pattern}")),
        None => Ok(()),
    }
}

fn need(holds: bool, problem: impl Into<String>) -> Result<(), String> {
    if holds { Ok(()) } else { Err(problem.into()) }
}

fn check_kind(field: &PluginField, value: &str) -> Result<(), String> {
    let is_choice = |value: &str| {
        field.default.as_deref() == Some(value) || field.choices.iter().any(|choice| choice.value == value)
    };
    let choices = || field.choices.iter().map(|choice| choice.value.as_str()).collect::<Vec<_>>().join(", ");
    match field.kind {
        FieldKind::Number | FieldKind::Slider => check_number(field, value),
        FieldKind::Checkbox => need(matches!(value, "true" | "false"), "must be true or false"),
        FieldKind::Select | FieldKind::Radio => need(is_choice(value), format!("must be one of {}", choices())),
        FieldKind::Multiselect => {
            need(value.split(',').map(str::trim).all(is_choice), format!("may hold only {}", choices()))
        }
        FieldKind::Color => need(checked_color(value, None).is_some(), "must be a colour, such as #3366ff"),
        FieldKind::Url => need(
            url::Url::parse(value).is_ok_and(|url| !url.cannot_be_a_base()),
            "must be a whole address, such as https://example.com",
        ),
        FieldKind::Email => need(
            value.split_once('@').is_some_and(|(name, host)| !name.is_empty() && !host.is_empty()),
            "must be an email address",
        ),
        // With a format of its own, the plugin is the judge.
        _ if field.format.is_some() => Ok(()),
        FieldKind::Date => need(value.parse::<NaiveDate>().is_ok(), "must be a date, such as 2030-01-31"),
        FieldKind::Time => need(value.parse::<NaiveTime>().is_ok(), "must be a time, such as 17:30"),
        FieldKind::Datetime => need(is_moment(value), "must be a date and time, such as 2030-01-31T17:30"),
        _ => Ok(()),
    }
}

fn is_moment(value: &str) -> bool {
    let value = value.replacen(' ', "T", 1);
    NaiveDateTime::parse_from_str(&value, "%Y-%m-%dT%H:%M").is_ok()
        || value.parse::<NaiveDateTime>().is_ok()
        || DateTime::parse_from_rfc3339(&value).is_ok()
}

fn check_number(field: &PluginField, value: &str) -> Result<(), String> {
    let number = value.parse().ok().filter(|it: &f64| it.is_finite()).ok_or("must be a number, such as 12 or 0.5")?;
    match (field.min, field.max) {
        (Some(min), _) if number < min => Err(format!("must be at least {min}")),
        (_, Some(max)) if number > max => Err(format!("must be at most {max}")),
        _ => {
            let is_whole = |number: f64| number.fract() == 0.0;
            let counts = field.step.is_some_and(is_whole) && field.min.is_none_or(is_whole);
            need(!counts || is_whole(number), "must be a whole number")
        }
    }
}
