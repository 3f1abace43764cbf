//! What a plugin's file name says: `name.position.interval.extension`, and whether it is switched off.

use std::time::Duration;

use patchbay_model::api::PluginHost;

const MINUTE: f64 = 60.0;
const DAY: f64 = 24.0 * 60.0 * MINUTE;
/// `ms` is before `s`, which it ends in.
const UNITS: [(&str, f64); 5] = [("ms", 0.001), ("s", 1.0), ("m", MINUTE), ("h", 60.0 * MINUTE), ("d", DAY)];
/// Keeps a deadline within what a clock can hold.
const LONGEST: f64 = 365.0 * DAY;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileName {
    pub name: String,
    /// In lower case, and empty if there is none.
    pub extension: String,
    /// That in the name, or else the host's default. None for a plugin that runs once.
    pub interval: Option<Duration>,
    /// Whether `interval` is from the name.
    pub names_interval: bool,
    pub runs_on_opening: bool,
    pub is_disabled: bool,
    /// The file's name without any disabled marker.
    pub enabled_name: String,
    pub position: Option<Position>,
}

/// A place in Argos's panel. They sort from left to right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub side: Side,
    pub index: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Side {
    Left,
    Centre,
    Right,
}

impl FileName {
    pub fn parse(file_name: &str, host: Option<PluginHost>) -> Self {
        let mut all = file_name.trim_start_matches('.').split('.');
        let first = all.next().unwrap_or_default();
        // What follows the first part, which is always the name's.
        let mut parts: Vec<&str> = all.filter(|part| !part.eq_ignore_ascii_case("off")).collect();
        let joined = |parts: &[&str]| [&[first], parts].concat().join(".");
        let enabled_name = joined(&parts);

        let is_timing = |part: &str| part == "+" || amount(part.trim_end_matches('+')).is_some();
        let extension = parts.pop_if(|part| !is_timing(part)).unwrap_or_default().to_ascii_lowercase();
        // Argos leaves the interval empty to give only a position.
        let timing = parts.pop_if(|part| part.is_empty() || is_timing(part));
        let named = timing.and_then(|timing| take_interval(timing.trim_end_matches('+'), &mut parts, host));
        let position = parts.last().and_then(|part| Position::parse(part)).filter(|_| timing.is_some());
        if position.is_some() {
            parts.pop();
        }

        Self {
            name: joined(&parts),
            extension,
            interval: named.or(default_interval(host)),
            names_interval: named.is_some(),
            runs_on_opening: timing.is_some_and(|timing| timing.ends_with('+')),
            is_disabled: enabled_name != file_name,
            enabled_name,
            position,
        }
    }
}

impl Position {
    fn parse(part: &str) -> Option<Self> {
        let (index, side) = [('l', Side::Left), ('c', Side::Centre), ('r', Side::Right)]
            .into_iter()
            .find_map(|(letter, side)| Some((part.strip_suffix(letter)?, side)))?;
        Some(Self { side, index: if index.is_empty() { 0 } else { index.parse().ok()? } })
    }
}

fn default_interval(host: Option<PluginHost>) -> Option<Duration> {
    match host {
        Some(PluginHost::Argos) => None,
        Some(PluginHost::Xbar) => Some(Duration::from_secs(60)),
        Some(PluginHost::Crossbar) | None => Some(Duration::from_secs(5 * 60)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The digits of `10s`, and its unit in seconds.
fn amount(part: &str) -> Option<(&str, f64)> {
    UNITS.iter().find_map(|(unit, seconds)| Some((part.strip_suffix(unit).filter(|it| is_digits(it))?, *seconds)))
}

/// Reads `timing`, taking the whole part of a decimal from the end of `before`.
fn take_interval(timing: &str, before: &mut Vec<&str>, host: Option<PluginHost>) -> Option<Duration> {
    let (digits, unit) = amount(timing)?;
    // `ping.8.8.8.8.10s.sh` and `ubuntu-24.04.5m.sh` hold no decimal.
    let follows_number = before.iter().rev().nth(1).is_some_and(|part| is_digits(part));
    let has_decimals = matches!(host, None | Some(PluginHost::Crossbar)) && !follows_number;
    let whole = before.pop_if(|part| has_decimals && is_digits(part) && (*part == "0" || !part.starts_with('0')));
    let count: f64 = whole.map_or_else(|| digits.to_owned(), |whole| format!("{whole}.{digits}")).parse().ok()?;
    let shortest = if unit < 1.0 && host != Some(PluginHost::Crossbar) { 0.1 } else { 1.0 };
    Some(Duration::from_millis(((count * unit).clamp(shortest, LONGEST) * 1000.0).round() as u64))
}
