//! Finds the number in a title, for its sparkline.

use std::sync::LazyLock;

use regex::Regex;

/// The first quantity. A time, a date, an address, a version and the digits of a name such as `eth0` are none.
pub fn number_in(title: &str) -> Option<f64> {
    static DIGITS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("[0-9]+(?:[.,:-][0-9]+|(?:/[0-9]+){2})*").expect("the pattern is valid"));
    DIGITS.find_iter(title).find_map(|found| {
        let before = &title[..found.start()];
        let ends_in_name = |text: &str| text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let unsigned = before.strip_suffix(['-', '−']);
        if ends_in_name(unsigned.unwrap_or(before)) {
            return None;
        }
        let number = quantity(found.as_str())?;
        Some(if unsigned.is_some() { -number } else { number })
    })
}

/// With both a point and a comma, the last is the decimal mark. A lone comma is one unless three digits follow it.
fn quantity(written: &str) -> Option<f64> {
    let is_grouped = |whole: &str, mark| !whole.starts_with('0') && whole.split(mark).skip(1).all(|it| it.len() == 3);
    let plain = match written.rfind(['.', ',']).map(|at| written.split_at(at)) {
        Some((_, last)) if last.starts_with(',') && !written.contains('.') && is_grouped(written, ',') => {
            written.replace(',', "")
        }
        Some((whole, last)) => {
            let group = if last.starts_with('.') { ',' } else { '.' };
            if whole.contains(group) && !is_grouped(whole, group) {
                return None;
            }
            format!("{}.{}", whole.replace(group, ""), &last[1..])
        }
        None => written.to_owned(),
    };
    plain.parse().ok().filter(|number: &f64| number.is_finite())
}
