//! The local time and date, in the formats that plugins name.

use jiff::ZonedDateTime;

/// Each format's name, and its `strftime` pattern.
pub(crate) type Formats = [(&'static str, &'static str)];

pub(crate) const TIMES: &Formats = &[
    ("24h", "%H:%M"),
    ("12h", "%I:%M %p"),
    ("HH:mm", "%H:%M"),
    ("HH:mm:ss", "%H:%M:%S"),
    ("HH:mm:ss.SSS", "%H:%M:%S%.3f"),
    ("h:mm a", "%-I:%M %p"),
    ("iso", ISO_TIME),
];

pub(crate) const DATES: &Formats = &[
    ("iso", ISO_DATE),
    ("us", "%-m/%-d/%Y"),
    ("eu", "%-d/%-m/%Y"),
    ("unix", "%s"),
    ("yyyy-MM-dd", ISO_DATE),
    ("dd/MM/yyyy", "%d/%m/%Y"),
    ("MM/dd/yyyy", "%m/%d/%Y"),
    ("EEEE, MMMM d, yyyy", "%A, %B %-d, %Y"),
];

const ISO_TIME: &str = "%Y-%m-%dT%H:%M:%S%.3f";
const ISO_DATE: &str = "%Y-%m-%d";

/// `HH:mm:ss` without a format, and the ISO date and time for an unknown one.
pub fn time(format: Option<&str>) -> String {
    now(pattern(TIMES, format.or(Some("HH:mm:ss"))).unwrap_or(ISO_TIME))
}

/// The ISO date unless the format is a known one.
pub fn date(format: Option<&str>) -> String {
    now(pattern(DATES, format).unwrap_or(ISO_DATE))
}

/// The zone's abbreviation, such as `CET`.
pub(crate) fn timezone() -> String {
    now("%Z")
}

fn pattern(formats: &Formats, format: Option<&str>) -> Option<&'static str> {
    formats.iter().find(|(name, _)| Some(*name) == format).map(|(_, pattern)| *pattern)
}

fn now(pattern: &str) -> String {
    ZonedDateTime::now().strftime(pattern).to_string()
}
