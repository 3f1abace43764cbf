//! Tokens that live in memory only.

use subtle::ConstantTimeEq;
use uuid::Uuid;

/// It has no `Debug` or `Display`, so it cannot end up in a log by accident.
#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    /// 244 bits from the system's generator, behind a prefix by which redaction knows it.
    pub fn generate() -> Self {
        Self(format!("patchbay_{}{}", Uuid::new_v4().simple(), Uuid::new_v4().simple()))
    }

    pub fn matches(&self, candidate: &str) -> bool {
        self.0.as_bytes().ct_eq(candidate.as_bytes()).into()
    }

    pub fn reveal(&self) -> &str {
        &self.0
    }
}
