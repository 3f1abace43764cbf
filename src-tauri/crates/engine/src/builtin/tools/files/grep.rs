//! The tool that finds lines by a regular expression.

use std::path::Path;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Bytes;
use parking_lot::Mutex;
use patchbay_guard::Redactor;
use patchbay_model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::names::NameFilter;
use crate::blocking;
use crate::builtin::tools::{Output, Use};
use crate::documents::{Spelling, open_exact};
use crate::files::text_searcher;

const MAX_MATCHES: usize = 2_000;
/// The bytes of a line that are shown, and how many of them come before the match.
const SHOWN: (usize, usize) = (300, 80);

/// Finds the lines of files that match a regular expression. Begin it with `(?i)` to ignore case. What git ignores is
/// left out.
#[derive(Deserialize, JsonSchema)]
pub struct Grep {
    #[serde(alias = "query", alias = "regex")]
    pattern: String,
    /// A folder or a file.
    #[serde(alias = "dir_path", alias = "file_path")]
    path: Option<String>,
    /// Only such files, as in `*.rs`.
    #[serde(alias = "include")]
    glob: Option<String>,
}

impl Use {
    pub(crate) async fn grep(&self, Grep { pattern, path, glob }: Grep) -> Result<Output> {
        let matcher =
            RegexMatcherBuilder::new().multi_line(true).crlf(true).line_terminator(Some(b'\n')).build(&pattern);
        let matcher = matcher.map_err(|error| {
            Error::invalid(format!("That is no regular expression for one line. Escape ( [ {{ with `\\`. {error}"))
        })?;
        let (walk, engine) = (self.walk("grep", path.as_deref(), Some(&pattern)).await?, self.engine.clone());
        let glob = glob.filter(|glob| !glob.is_empty() && walk.top.real.is_dir());
        let filter = glob.map(|glob| NameFilter::new(&walk.top.real, &glob)).transpose()?;
        blocking(move || {
            let (found, redactor) = (Mutex::new(Vec::new()), engine.redactor());
            let has_room = || found.lock().len() < MAX_MATCHES && walk.goes_on();
            let search = |file: &Path| {
                let keep = Bytes(|number, line| {
                    let found_here = (walk.name_of(file), number, excerpt(line, &matcher, &redactor));
                    found.lock().push(found_here);
                    Ok(has_room())
                });
                text_searcher().search_file(&matcher, &open_exact(file, false)?, keep)
            };
            walk.run(None, |file, kind| {
                if kind.is_file() && filter.as_ref().is_none_or(|filter| filter.matches(file)) {
                    // One that cannot be read has nothing to find.
                    let _ = search(file);
                }
                has_room()
            });
            let mut found = found.into_inner();
            found.sort_unstable();
            let lines = found.into_iter().map(|(name, number, line)| format!("{name}:{number}: {line}"));
            walk.report(lines.collect(), "No line matches.").map(Output::from)
        })
        .await
    }
}

fn excerpt(line: &[u8], matcher: &RegexMatcher, redactor: &Redactor) -> String {
    let line = Spelling::of(line).decode_lossy(line);
    let line = line.trim_end_matches(['\r', '\n']);
    if line.len() <= SHOWN.0 {
        return line.to_owned();
    }
    // Half a secret would no longer be known for one.
    let line = redactor.redact(line);
    let at = matcher.find(line.as_bytes()).ok().flatten().map_or(0, |found| found.start());
    let start = line.floor_char_boundary(at.saturating_sub(SHOWN.1));
    let end = line.floor_char_boundary(start + SHOWN.0);
    [if start > 0 { "…" } else { "" }, &line[start..end], if end < line.len() { "…" } else { "" }].concat()
}
