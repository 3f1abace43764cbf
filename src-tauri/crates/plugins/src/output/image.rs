//! An item's picture, if it is one.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD, STANDARD_NO_PAD};
use patchbay_model::api::PluginImage;

use super::parameters::Parameters;

const MAX_PIXELS: f32 = 4096.0;

pub(super) fn read(parameters: &Parameters) -> Option<PluginImage> {
    let pixels = |key| parameters.size(key).map(|size| size.clamp(1.0, MAX_PIXELS) as u32);
    [("image", false), ("templateimage", true)].into_iter().find_map(|(key, template)| {
        let written = parameters.text(key)?;
        let encoded = written.split_once(";base64,").map_or(written, |(_, data)| data);
        let bytes = STANDARD_NO_PAD.decode(encoded.replace(|c: char| c.is_whitespace() || c == '=', "")).ok()?;
        Some(PluginImage {
            mime: mime(&bytes)?.to_owned(),
            data: STANDARD.encode(bytes),
            template,
            width: pixels("imagewidth"),
            height: pixels("imageheight"),
        })
    })
}

/// Only the kinds that every webview draws.
fn mime(bytes: &[u8]) -> Option<&'static str> {
    Some(match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, 0xff, ..] => "image/jpeg",
        [b'G', b'I', b'F', b'8', ..] => "image/gif",
        [b'R', b'I', b'F', b'F', _, _, _, _, b'W', b'E', b'B', b'P', ..] => "image/webp",
        [b'B', b'M', ..] => "image/bmp",
        [0, 0, 1, 0, ..] => "image/x-icon",
        _ if bytes.windows(4).take(1024).any(|window| window == b"<svg") => "image/svg+xml",
        _ => return None,
    })
}
