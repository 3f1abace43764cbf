//! When a Schedule's occurrences are. They are found in local time, and each is then given one instant.

use croner::Cron;
use croner::parser::{CronParser, Seconds, Year};
use jiff::civil::DateTime;
use jiff::tz::{AmbiguousOffset, TimeZone, TimeZoneDatabase};
use patchbay_model::api::Timestamp;
use patchbay_model::{Error, Result, limits};

const MAX_BYTES: usize = 1024;

pub(super) enum Timing {
    Once(jiff::Timestamp),
    Repeating(Box<Cron>, TimeZone),
}

pub(super) fn machine_zone() -> String {
    TimeZone::system().iana_name().unwrap_or("UTC").to_owned()
}

/// The system's rules are kept up to date. The bundled ones are for a system that has none.
fn find_zone(name: &str) -> Result<TimeZone> {
    let found = TimeZone::get(name).or_else(|_| TimeZoneDatabase::bundled().get(name)).ok();
    found.filter(|zone| !zone.is_unknown() && name != "localtime").ok_or_else(|| {
        Error::invalid(format!("`zone`: \"{name:.100}\" is not a time zone. Use an IANA name, such as Europe/Berlin."))
    })
}

/// A time that happens twice is its first. One that does not exist is the instant at which the clocks go forward.
fn instant_of(local: DateTime, zone: &TimeZone) -> Option<jiff::Timestamp> {
    let candidates = zone.to_ambiguous_timestamp(local);
    let earlier = candidates.earlier().ok()?;
    match candidates.offset() {
        AmbiguousOffset::Gap { .. } => Some(zone.following(earlier).next()?.timestamp()),
        _ => Some(earlier),
    }
}

fn parse_cron(cron: &str) -> Result<Cron> {
    let refuse = |why: &dyn std::fmt::Display| Error::invalid(format!("`cron`: \"{cron:.100}\" {why}"));
    let fields = cron.split_whitespace().count();
    if fields != 5 && !(fields == 1 && cron.trim().starts_with('@')) {
        return Err(refuse(&format_args!("needs 5 fields, not {fields}: minute, hour, day, month and weekday.")));
    }
    let parser = CronParser::builder().seconds(Seconds::Disallowed).year(Year::Disallowed).sloppy_ranges(true).build();
    parser.parse(cron.trim()).map_err(|error| refuse(&format_args!("is not valid. {error}")))
}

impl Timing {
    /// `None` if there is neither a `cron` nor an `at`.
    pub fn parse(cron: Option<&str>, at: Option<&str>, zone: Option<&str>) -> Result<Option<Self>> {
        limits::check_bytes("The time", cron.or(at).map_or(0, str::len), MAX_BYTES)?;
        let zone = zone.map_or_else(|| Ok(TimeZone::system()), find_zone)?;
        match (cron, at) {
            (Some(_), Some(_)) => Err(Error::invalid("Give either `cron` or `at`, not both.")),
            (Some(cron), None) => Ok(Some(Self::Repeating(parse_cron(cron)?.into(), zone))),
            (None, Some(at)) => match at.parse().ok().or_else(|| instant_of(at.parse().ok()?, &zone)) {
                Some(instant) => Ok(Some(Self::Once(instant))),
                None => Err(Error::invalid(format!(
                    "`at`: \"{at:.100}\" is not a date and time, such as 2030-01-31T09:00."
                ))),
            },
            (None, None) => Ok(None),
        }
    }

    fn next(&self, after: jiff::Timestamp) -> Option<jiff::Timestamp> {
        match self {
            Self::Once(at) => Some(*at).filter(|at| at.as_millisecond() > after.as_millisecond()),
            Self::Repeating(cron, zone) => {
                let start = zone.to_datetime(after).with().subsec_nanosecond(0).build().ok()?;
                cron.iter_after(start).map_while(|local| instant_of(local, zone)).find(|instant| *instant > after)
            }
        }
    }

    pub fn after(&self, instant: Timestamp) -> impl Iterator<Item = Timestamp> {
        let first = jiff::Timestamp::from_millisecond(instant.timestamp_millis()).ok().and_then(|it| self.next(it));
        let all = std::iter::successors(first, |last| self.next(*last));
        all.map_while(|it| Timestamp::from_timestamp_millis(it.as_millisecond()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_local_time_has_one_instant() {
        for (cron, zone, after, expected) in [
            // 02:30 does not exist, and 01:30 happens twice.
            ("30 2 * * *", "America/New_York", "2027-03-13T12:00", "03-14 07:00, 03-15 06:30"),
            ("30 1 * * *", "America/New_York", "2027-11-06T12:00", "11-07 05:30, 11-08 06:30"),
            ("30 1 * * *", "America/New_York", "2027-11-07T06:10", "11-08 06:30"),
            ("*/20 * * * *", "America/New_York", "2027-03-14T06:30", "03-14 06:40, 03-14 07:00, 03-14 07:20"),
            ("0 * * * *", "America/New_York", "2027-11-07T04:30", "11-07 05:00, 11-07 07:00"),
            // A change of half an hour, a gap that ends at midnight, and a whole day that was left out.
            ("15 2 * * *", "Australia/Lord_Howe", "2027-10-02T00:00", "10-02 15:30, 10-03 15:15"),
            ("30 23 30 * *", "America/Nuuk", "2024-03-01T00:00", "03-31 01:00, 05-01 00:30"),
            ("0 12 30 * *", "Pacific/Apia", "2011-12-01T00:00", "12-30 10:00"),
            ("0 9 31 * *", "UTC", "2027-01-31T09:00", "03-31 09:00, 05-31 09:00"),
            ("0 9 * * 1-5", "Asia/Kolkata", "2027-01-01T00:00", "01-01 03:30, 01-04 03:30"),
            ("0 0 13 * 7", "UTC", "2027-01-09T00:00", "01-10 00:00, 01-13 00:00"),
        ] {
            let timing = Timing::parse(Some(cron), None, Some(zone)).unwrap().unwrap();
            let found = timing.after(format!("{after}:00.5Z").parse().unwrap()).take(expected.split(',').count());
            let found: Vec<_> = found.map(|it| it.format("%m-%d %H:%M").to_string()).collect();
            assert_eq!(found.join(", "), expected, "{cron} in {zone}");
        }
    }
}
