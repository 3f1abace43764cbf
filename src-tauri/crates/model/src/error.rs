//! The one error shape that crosses every boundary.

use std::fmt::Display;
use std::ops::Range;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What a client can branch on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ErrorCode")]
pub enum Code {
    NotReachable,
    Guardrail,
    Busy,
    Denied,
    Invalid,
    Conflict,
    TooLarge,
    Unsupported,
    NotFound,
    Unauthorized,
    Internal,
}

/// A failure, with a message that names the cause and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS, thiserror::Error)]
#[error("{message}")]
#[ts(rename = "ApiError")]
pub struct Error {
    pub code: Code,
    pub message: String,
}

impl Error {
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }

    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(Code::Invalid, message)
    }

    pub fn not_found(message: impl Into<String>) -> Self {
        Self::new(Code::NotFound, message)
    }

    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::new(Code::Unsupported, message)
    }

    /// A failure of the machine rather than of the request. `doing` completes "Could not …".
    pub fn internal(doing: impl Display, cause: impl Display) -> Self {
        Self::new(Code::Internal, format!("Could not {doing}: {cause}"))
    }

    /// A parser's complaint about a file of settings. It gives the line's number, never its text, which may hold a key.
    pub fn in_settings(text: &str, span: Option<Range<usize>>, cause: &str) -> Self {
        let line = span.map(|span| 1 + text.bytes().take(span.start).filter(|byte| *byte == b'\n').count());
        let place = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        Self::invalid(format!("{place}{}.", without_value(cause.trim_end_matches(['.', '\n']))))
    }

    /// Says where the failure happened, keeping its code.
    pub fn within(self, place: impl Display) -> Self {
        Self::new(self.code, format!("{place}: {}", self.message))
    }

    /// Says which change of a batch was refused. `index` counts from zero.
    pub fn in_change(self, index: usize, count: usize) -> Self {
        self.within(format_args!("Nothing was applied. Change {} of {count}", index + 1))
    }
}

/// Serde's complaint without the string that it quotes, which may be a key in the wrong place.
pub fn without_value(complaint: &str) -> String {
    let around =
        complaint.split_once("string \"").and_then(|(before, rest)| Some((before, rest.rsplit_once("\", ")?.1)));
    around.map_or_else(|| complaint.to_owned(), |(before, after)| format!("{before}string, {after}"))
}
