//! How a file spells its text, so that saving spells it the same way.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use patchbay_model::{Error, Result};

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Spelling {
    encoding: &'static Encoding,
    has_bom: bool,
}

impl Default for Spelling {
    fn default() -> Self {
        Self { encoding: UTF_8, has_bom: false }
    }
}

impl Spelling {
    /// `None` for a binary file. The text that it gives is always written back as the same bytes.
    pub fn decode(bytes: &[u8]) -> Option<(String, Self)> {
        let spelling = Self::of(bytes);
        let text =
            spelling.encoding.decode_without_bom_handling_and_without_replacement(&bytes[spelling.bom().len()..])?;
        let is_control = |c: &char| c.is_control() && !c.is_whitespace() && *c != '\x1b';
        // Any bytes at all are some text in a single-byte encoding.
        let is_noise = spelling.encoding == WINDOWS_1252 && text.chars().filter(is_control).count() * 20 > bytes.len();
        (!text.contains('\0') && !is_noise).then(|| (text.into_owned(), spelling))
    }

    /// By its byte order mark; or UTF-16 if every other byte is zero; or UTF-8 if it is that; or else Latin-1.
    pub fn of(bytes: &[u8]) -> Self {
        let is_zero_from =
            |first| 2 * bytes.iter().skip(first).step_by(2).filter(|byte| **byte == 0).count() > bytes.len() / 2;
        let is_wide = bytes.contains(&0) && bytes.len() >= 4;
        let (encoding, has_bom) = match Encoding::for_bom(bytes) {
            Some((encoding, _)) if encoding != UTF_8 || str::from_utf8(bytes).is_ok() => (encoding, true),
            _ if is_wide && is_zero_from(1) => (UTF_16LE, false),
            _ if is_wide && is_zero_from(0) => (UTF_16BE, false),
            _ if str::from_utf8(bytes).is_ok() => (UTF_8, false),
            _ => (WINDOWS_1252, false),
        };
        Self { encoding, has_bom }
    }

    /// Unless it is UTF-8.
    pub fn name(self) -> Option<&'static str> {
        (self.encoding != UTF_8).then(|| self.encoding.name())
    }

    /// For part of a file, which may start or end inside a character.
    pub fn decode_lossy(self, bytes: &[u8]) -> Cow<'_, str> {
        self.encoding.decode_with_bom_removal(bytes).0
    }

    pub fn newline(self) -> Vec<u8> {
        self.spell("\n").unwrap_or_default().into_owned()
    }

    fn bom(self) -> Cow<'static, [u8]> {
        self.spell(if self.has_bom { "\u{feff}" } else { "" }).unwrap_or_default()
    }

    fn spell(self, text: &str) -> Option<Cow<'_, [u8]>> {
        // The library reads UTF-16, but does not write it.
        if self.encoding == UTF_16LE || self.encoding == UTF_16BE {
            let order = if self.encoding == UTF_16LE { u16::to_le_bytes } else { u16::to_be_bytes };
            return Some(text.encode_utf16().flat_map(order).collect());
        }
        let (bytes, _, has_lost) = self.encoding.encode(text);
        (!has_lost).then_some(bytes)
    }

    pub fn encode(self, text: &str) -> Result<Vec<u8>> {
        self.spell(text).map(|bytes| [self.bom(), bytes].concat()).ok_or_else(|| {
            let is_lacking = |(_, c): &(usize, char)| self.spell(c.encode_utf8(&mut [0; 4])).is_none();
            let (at, lacking) = text.char_indices().find(is_lacking).unwrap_or_default();
            let (line, name) =
                (text[..at].replace("\r\n", "\n").matches(['\n', '\r']).count() + 1, self.encoding.name());
            Error::unsupported(format!(
                "The file is in {name}, which has no \"{lacking}\" (line {line}). Nothing was written."
            ))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_reads_as_its_text_and_is_written_back_byte_for_byte() {
        let cases: [(&[u8], _, _); 8] = [
            (b"caf\xc3\xa9", "café", None),
            (b"\xef\xbb\xbfcaf\xc3\xa9", "café", None),
            (b"caf\xe9 \x80", "café €", Some("windows-1252")),
            (b"\xff\xfea\0\x3d\xd8\0\xde", "a😀", Some("UTF-16LE")),
            (b"\xfe\xff\0a\0\xe9", "aé", Some("UTF-16BE")),
            (b"a\0\xe9\0", "aé", Some("UTF-16LE")),
            (b"\0a\0\xe9", "aé", Some("UTF-16BE")),
            (b"", "", None),
        ];
        for (bytes, text, name) in cases {
            let (read, spelling) = Spelling::decode(bytes).unwrap();
            assert_eq!((read.as_str(), spelling.name()), (text, name));
            assert_eq!(spelling.encode(text).unwrap(), bytes);
        }
    }

    #[test]
    fn binary_data_and_broken_utf_16_are_not_text() {
        for bytes in
            [&b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"[..], b"\0\0\0\0", b"\xff\xfe\x3d\xd8a\0", b"\xff\xfea", b"\x01\x02\xff"]
        {
            assert!(Spelling::decode(bytes).is_none(), "{bytes:?}");
        }
    }
}
