//! A command's result, and how it is printed.

use std::io::{ErrorKind, Write};
use std::process::ExitCode;

use patchbay_model::{Error, Result};
use serde_json::{Value, json};

use super::xml;

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Plain,
    Json,
    Xml,
}

pub struct Answer {
    /// `None` prints nothing, not even an empty line.
    pub plain: Option<Vec<u8>>,
    pub data: Value,
    /// The outermost element's name in XML.
    pub root: &'static str,
    pub exit_code: u8,
}

impl Answer {
    pub fn new(plain: impl Into<Vec<u8>>, data: Value) -> Self {
        Self { plain: Some(plain.into()), ..Self::silent(data) }
    }

    pub fn silent(data: Value) -> Self {
        Self { plain: None, data, root: "crossbar", exit_code: 0 }
    }

    /// One text, which is `{name: text}` in JSON.
    pub fn named(name: &str, text: impl Into<Vec<u8>>) -> Self {
        let text = text.into();
        let data = json!({ name: String::from_utf8_lossy(&text) });
        Self::new(text, data)
    }

    pub fn print(self, format: Format) -> Result<ExitCode> {
        let printed = match format {
            Format::Plain => self.plain,
            Format::Json => Some(self.data.to_string().into()),
            Format::Xml => Some(xml::document(self.root, &self.data).into()),
        };
        if let Some(mut bytes) = printed {
            // Text ends its last line, and anything else is left as it is.
            if !bytes.ends_with(b"\n") && str::from_utf8(&bytes).is_ok() {
                bytes.push(b'\n');
            }
            let mut output = std::io::stdout().lock();
            // A reader such as `head` closes the pipe once it has enough.
            if let Err(error) = output.write_all(&bytes).and_then(|()| output.flush())
                && error.kind() != ErrorKind::BrokenPipe
            {
                return Err(Error::internal("print the answer", error));
            }
        }
        Ok(self.exit_code.into())
    }
}
