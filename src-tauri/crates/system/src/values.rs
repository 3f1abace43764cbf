//! Digests, encodings and random values.

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use base64::prelude::BASE64_STANDARD;
use patchbay_model::{Error, Result};
use sha2::Digest;

/// SHA-256, in hexadecimal.
pub fn hash(bytes: &[u8]) -> String {
    digest::<sha2::Sha256>(bytes)
}

pub(crate) fn digest<D: Digest>(bytes: &[u8]) -> String {
    D::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn uuid() -> String {
    uuid::Uuid::new_v4().to_string()
}

/// Both ends are possible. Not for secrets.
pub fn random(min: i64, max: i64) -> Result<i64> {
    if min > max {
        return Err(Error::invalid(format!("There is no number from {min} up to {max}.")));
    }
    Ok(fastrand::i64(min..=max))
}

pub fn base64_encode(bytes: &[u8]) -> String {
    BASE64_STANDARD.encode(bytes)
}

/// Takes either alphabet, with or without padding and line breaks.
pub fn base64_decode(text: &str) -> Result<Vec<u8>> {
    const LENIENT: GeneralPurpose = GeneralPurpose::new(
        &base64::alphabet::STANDARD,
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent),
    );
    let standard = text.split_whitespace().collect::<String>().replace('-', "+").replace('_', "/");
    LENIENT.decode(standard).map_err(|error| Error::invalid(format!("The text is not base64: {error}")))
}
