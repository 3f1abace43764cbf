//! What may be attached to a message.

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use patchbay_model::api::Attachment;
use patchbay_model::{Error, Result, limits};

/// What every provider that takes images takes.
const IMAGES: [&str; 4] = ["image/png", "image/jpeg", "image/gif", "image/webp"];

pub(crate) fn is_image(file: &Attachment) -> bool {
    IMAGES.contains(&file.mime.as_str())
}

/// `None` unless it holds UTF-8.
pub(crate) fn decoded_text(file: &Attachment) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(&file.data).ok()?).ok()
}

fn attached_text(file: &Attachment) -> Option<String> {
    decoded_text(file).filter(|text| !text.contains('\0'))
}

/// The text, and then each file that is not an image.
pub(crate) fn with_attached_text<'a>(text: String, files: impl IntoIterator<Item = &'a Attachment>) -> String {
    let quoted = |file: &Attachment| {
        format!("\n\n<file name={:?}>\n{}\n</file>", file.name, attached_text(file).unwrap_or_default())
    };
    [text].into_iter().chain(files.into_iter().filter(|file| !is_image(file)).map(quoted)).collect()
}

/// A provider would refuse a bad one, and then every later request that repeats it.
pub(crate) fn check_attachments(files: &[Attachment]) -> Result<()> {
    limits::check_count("files", files.len(), limits::ATTACHMENTS)?;
    files.iter().try_for_each(|file| {
        let name = format!("The file {:?}", file.name.chars().take(limits::LABEL_CHARS).collect::<String>());
        let bytes = BASE64_STANDARD.decode(&file.data).map_err(|_| Error::invalid(format!("{name} is not Base64.")))?;
        if is_image(file) {
            let begins: &[u8] = match file.mime.as_str() {
                "image/png" => b"\x89PNG",
                "image/jpeg" => b"\xff\xd8\xff",
                "image/gif" => b"GIF8",
                _ => b"RIFF",
            };
            return match bytes.starts_with(begins) {
                true => limits::check_bytes(&name, bytes.len(), limits::IMAGE_BYTES),
                false => Err(Error::invalid(format!("{name} is not the {} that it says it is.", file.mime))),
            };
        }
        limits::check_bytes(&name, bytes.len(), limits::ATTACHED_TEXT_BYTES)?;
        let neither =
            || Error::unsupported(format!("{name} is neither UTF-8 text nor a PNG, JPEG, GIF or WebP image."));
        attached_text(file).map(drop).ok_or_else(neither)
    })
}
