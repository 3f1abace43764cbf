//! The clipboard's text, through the platform's tools. On Linux, one of them stays to serve what was copied.

use std::io::Write;
use std::process::{Command, Stdio};

use patchbay_model::{Error, Result};

use crate::exec::detached;

struct Tool {
    /// The variable that names the display it needs.
    display: Option<&'static str>,
    get: (&'static str, &'static [&'static str]),
    /// It reads the text from its input, so the text is never an argument.
    set: (&'static str, &'static [&'static str]),
}

const TOOLS: &[Tool] = if cfg!(target_os = "macos") {
    &[Tool { display: None, get: ("pbpaste", &[]), set: ("pbcopy", &[]) }]
} else if cfg!(windows) {
    const GET: &str = "[Console]::OutputEncoding = [Text.UTF8Encoding]::new(); [Console]::Write((Get-Clipboard -Raw))";
    const SET: &str =
        "[Console]::InputEncoding = [Text.UTF8Encoding]::new(); Set-Clipboard ([Console]::In.ReadToEnd())";
    &[Tool {
        display: None,
        get: ("powershell", &["-NoProfile", "-Command", GET]),
        set: ("powershell", &["-NoProfile", "-Command", SET]),
    }]
} else {
    &[
        Tool {
            display: Some("WAYLAND_DISPLAY"),
            get: ("wl-paste", &["--no-newline", "--type", "text"]),
            set: ("wl-copy", &["--type", "text/plain;charset=utf-8"]),
        },
        Tool {
            display: Some("DISPLAY"),
            get: ("xclip", &["-selection", "clipboard", "-out"]),
            set: ("xclip", &["-selection", "clipboard", "-in"]),
        },
        Tool {
            display: Some("DISPLAY"),
            get: ("xsel", &["--clipboard", "--output"]),
            set: ("xsel", &["--clipboard", "--input"]),
        },
    ]
};

/// How xclip and wl-paste complain of a clipboard that holds no text.
const EMPTY: [&str; 4] = ["not available", "Nothing is copied", "No selection", "No suitable type"];

/// Without it, pbcopy and pbpaste use an encoding from before Unicode.
const UTF8: Option<(&str, &str)> = if cfg!(target_os = "macos") { Some(("LC_ALL", "en_US.UTF-8")) } else { None };

pub(crate) fn get() -> Result<Vec<u8>> {
    let (program, args) = tool()?.get;
    let doing = format!("read the clipboard with {program}");
    let output =
        Command::new(program).args(args).envs(UTF8).output().map_err(|error| Error::internal(&doing, error))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() || EMPTY.iter().any(|words| complaint.contains(words)) {
        return Ok(output.stdout);
    }
    Err(Error::internal(doing, complaint.trim()))
}

pub(crate) fn set(text: &[u8]) -> Result<()> {
    let (program, args) = tool()?.set;
    let copy = || {
        let mut child = detached(program).args(args).envs(UTF8).stdin(Stdio::piped()).spawn()?;
        let written = child.stdin.take().map_or(Ok(()), |mut input| input.write_all(text));
        let status = child.wait()?;
        if status.success() { written } else { Err(std::io::Error::other(format!("it ended with {status}"))) }
    };
    copy().map_err(|error| Error::internal(format_args!("set the clipboard with {program}"), error))
}

fn tool() -> Result<&'static Tool> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let usable: Vec<_> = TOOLS.iter().filter(|tool| tool.display.is_none_or(is_set)).collect();
    if usable.is_empty() {
        return Err(Error::unsupported("There is no clipboard, since neither WAYLAND_DISPLAY nor DISPLAY is set."));
    }
    usable.iter().copied().find(|tool| which::which(tool.set.0).is_ok()).ok_or_else(|| {
        let names: Vec<_> = usable.iter().map(|tool| tool.set.0).collect();
        Error::not_found(format!("The clipboard needs {} on the PATH.", names.join(" or ")))
    })
}
