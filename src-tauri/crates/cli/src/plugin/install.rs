//! `patchbay plugin install`: nothing is enabled before its source has been shown.

use std::io::{self, IsTerminal, Write};
use std::path::Path;

use patchbay_model::api::{PluginInstall, PluginsInstalled};
use patchbay_model::{Error, Result};
use patchbay_plugins::folder::{Script, locate};
use patchbay_plugins::library::Library;

use super::text::visible;
use super::{absolute, say, short_path, switch};

pub async fn install(library: &Library, source: String, yes: bool) -> Result<()> {
    let (here, git) = (absolute(Path::new("."))?, which::which_global("git").ok());
    let PluginsInstalled { paths, notes } = library.install(PluginInstall::Source { source }, &here, git).await?;
    for note in notes {
        say(&note);
    }
    for path in paths.iter().map(Path::new) {
        let (script, name) = (Script::read(&locate(path).unwrap_or_else(|| path.into()))?, short_path(library, path));
        if !script.is_disabled() {
            continue;
        }
        show(&script);
        if yes || is_wanted(&name).await? {
            switch(library, &script, true)?;
        } else {
            let word = shlex::try_quote(&name).unwrap_or_default();
            say(&format!("{name} is installed, and disabled. To enable it: patchbay plugin enable {word}"));
        }
    }
    Ok(())
}

/// Every line of the source has its number, so none can pass for Patchbay's own words.
fn show(script: &Script) {
    for file in script.to_source().files {
        say(&format!("\n{} ({} bytes)", file.name, file.bytes));
        let text = file.text.unwrap_or_else(|| "This is a compiled program, whose source cannot be shown.".into());
        for (index, line) in text.lines().enumerate() {
            say(&format!("{:>4} | {line}", index + 1));
        }
    }
    say("");
}

/// With no terminal, nobody has read the source.
async fn is_wanted(name: &str) -> Result<bool> {
    if !io::stdin().is_terminal() || !io::stderr().is_terminal() {
        return Ok(false);
    }
    let question = visible(&format!("{name} would run with all your rights, outside any sandbox. Enable it? [y/N] "));
    let ask = move || {
        let mut answer = String::new();
        io::stderr().write_all(question.as_bytes())?;
        io::stdin().read_line(&mut answer).map(|_| answer)
    };
    let answer = tokio::task::spawn_blocking(ask).await.map_err(io::Error::from).flatten();
    let answer = answer.map_err(|error| Error::internal("read the answer", error))?;
    Ok(matches!(answer.trim().to_ascii_lowercase().as_str(), "y" | "yes"))
}
