//! Lets only colours through, since they end up in a style.

use patchbay_model::api::PluginHost;

/// A CSS name, or `#` and 3, 4, 6 or 8 digits with the alpha last.
pub(crate) fn checked(color: &str, host: Option<PluginHost>) -> Option<String> {
    let digits = color.strip_prefix('#').or(color.strip_prefix("0x")).unwrap_or(color);
    if !digits.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        let is_name = color.bytes().all(|byte| byte.is_ascii_alphabetic()) && csscolorparser::parse(color).is_ok();
        return is_name.then(|| color.to_owned());
    }
    match digits.len() {
        8 if host == Some(PluginHost::Crossbar) => Some(format!("#{}{}", &digits[2..], &digits[..2])),
        3 | 4 | 6 | 8 => Some(format!("#{digits}")),
        _ => None,
    }
}
