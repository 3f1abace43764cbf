//! The logs and the doctor's report in one file that is fit to send to a stranger.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use patchbay_guard::{REDACTED, Redactor, canonical};
use patchbay_model::api::{Empty, FilePath, LogExport};
use patchbay_model::{Error, Result};
use regex::Regex;
use serde_json::Value;

use super::report_as_text;
use crate::exports::write_new;
use crate::redaction::{self, redact_arguments};
use crate::{Engine, blocking};

/// What the record of runs keeps, since it is often harmless, and a file for strangers should not.
const CREDENTIALS: [&str; 3] = [
    r"(://)[^\s/]+(@)",
    r#"(?i)([?&#][\w.-]*(?:key|token|secret|password|passwd|auth|signature|sig|credential|code)=)[^\s&"']+()"#,
    r#"(?i)((?:authorization|api[_-]?key|token|secret|password|cookie)\\?"?\s*[:=]\s*\\?["']?(?:bearer |basic )?)[^\s"'\\&]{6,}()"#,
];
/// A shorter value is likely to be an ordinary word as well.
const SHORTEST_SECRET: usize = 8;
const SHORTEST_IN_ADDRESS: usize = 16;

impl Engine {
    pub(crate) async fn logs_export(self: &Arc<Self>, LogExport { path }: LogExport) -> Result<FilePath> {
        // This also learns the keys that are in the keyring.
        let report = report_as_text(&self.doctor_get(Empty {}).await?);
        let config = self.config_get(Empty {}).await?;
        let defined = match config.values {
            Some(values) => self.secrets_in(&values.into()),
            None => self.all_quoted_in(&config.text)?,
        };
        let redactor = self.redactor().knowing_secrets(defined.into_iter().filter(|it| it.len() >= SHORTEST_SECRET));
        let (path, home) = (self.export_path(path, "Patchbay", "logs", "txt"), self.home.clone());
        blocking(move || {
            let workspaces = home.recent().into_iter();
            let redactor = workspaces.fold(redactor, |redactor, it| redaction::with_files(redactor, it.path.as_ref()));
            let text = clean(&(report + &logs_in(&home.data_path("logs"))?), &redactor)?;
            write_new(&path, |file| file.write_all(text.as_bytes()))?;
            Ok(FilePath { path: path.to_string_lossy().into_owned() })
        })
        .await
    }

    /// What servers and tools are given in `config.toml`: their headers and addresses, and variables and options named as secrets.
    fn secrets_in(&self, values: &Value) -> Vec<String> {
        let tables =
            ["mcp", "lsp", "tools"].iter().filter_map(|key| values[key].as_object()).flat_map(|it| it.values());
        let mut secrets = Vec::new();
        for table in tables {
            let pairs = |key: &str| {
                let pairs = table[key].as_object().into_iter().flatten();
                Vec::from_iter(pairs.filter_map(|(name, value)| Some((name, value.as_str()?))))
            };
            let token = table["token_env"].as_str().and_then(|name| self.environment.login_variable(name)?.to_str());
            let headers = pairs("headers").into_iter().filter_map(|(_, value)| value.rsplit(' ').next());
            // Some hosted servers have no other credential than their address.
            let path = table["url"].as_str().into_iter().flat_map(|url| url.split(['/', '?', '&', '=']).skip(3));
            let path = path.filter(|part| part.len() >= SHORTEST_IN_ADDRESS);
            secrets.extend(headers.chain(token).chain(path).map(str::to_owned));

            let arguments = ["command", "args"].iter().filter_map(|key| table[key].as_array()).flatten();
            let mut words = Vec::from_iter(arguments.filter_map(|word| Some(word.as_str()?.to_owned())));
            words.extend(pairs("env").into_iter().map(|(name, value)| format!("{name}={value}")));
            let mut hidden = words.clone();
            redact_arguments(&mut hidden);
            let taken = |(word, hidden): (&String, &String)| {
                Some(word.strip_prefix(hidden.strip_suffix(REDACTED)?)?.trim().to_owned())
            };
            secrets.extend(words.iter().zip(&hidden).filter_map(taken));
        }
        secrets
    }

    /// In a file that is not TOML, any word of a value may be a secret, or name the variable that holds one.
    fn all_quoted_in(&self, text: &str) -> Result<Vec<String>> {
        let quoted = pattern(r#"["'“‘][^\r\n]*"#)?;
        let is_between = |it: char| it.is_whitespace() || "\"'“”‘’=,[]{}".contains(it);
        let words = quoted.find_iter(text).flat_map(|rest| rest.as_str().split(is_between));
        let words = words.flat_map(|word| word.split(['/', '?', '&']).chain([word]));
        let variable = |name| self.environment.login_variable(name).and_then(|value| value.to_str());
        Ok(words.flat_map(|word| [Some(word), variable(word)]).flatten().map(str::to_owned).collect())
    }
}

/// Oldest first, each under its name.
fn logs_in(folder: &Path) -> Result<String> {
    let mut files = Vec::from_iter(fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()));
    files.retain(|file| file.is_file() && file.extension().is_some_and(|it| it == "log"));
    files.sort();
    let section = |file: &Path| {
        let bytes = fs::read(file).map_err(|error| Error::internal(format_args!("read {}", file.display()), error))?;
        Ok(format!("\n== {} ==\n{}", file.file_name().unwrap_or_default().display(), String::from_utf8_lossy(&bytes)))
    };
    if files.is_empty() {
        Ok("\nThere are no logs yet.\n".into())
    } else {
        files.iter().map(|it| section(it)).collect()
    }
}

fn pattern(pattern: &str) -> Result<Regex> {
    Regex::new(pattern).map_err(|error| Error::internal("redact the logs", error))
}

fn clean(text: &str, redactor: &Redactor) -> Result<String> {
    let mut text = redactor.redact(text).into_owned();
    for shape in CREDENTIALS {
        text = pattern(shape)?.replace_all(&text, format!("${{1}}{REDACTED}${{2}}")).into_owned();
    }
    let homes = dirs::home_dir().into_iter().flat_map(|home| [canonical(&home), home.components().collect()]);
    for home in homes.filter(|home| home.parent().is_some()) {
        // Debug output doubles Windows' backslashes, and git turns them round.
        let spellings = regex::escape(&home.to_string_lossy()).replace(r"\\", r"(?:\\{1,2}|/)");
        text = pattern(&format!(r"{spellings}\b{{end-half}}"))?.replace_all(&text, "~").into_owned();
    }
    Ok(text)
}
