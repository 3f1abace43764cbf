//! Searches the text of the files that git would see.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use grep_searcher::sinks::Bytes;
use grep_searcher::{BinaryDetection, Searcher, SearcherBuilder};
use ignore::WalkState;
use parking_lot::Mutex;
use patchbay_model::api::{TextMatch, TextMatches, TextQuery};
use patchbay_model::{Code, Error, Result, limits};

use super::{relative, walk};
use crate::documents::Spelling;
use crate::{Engine, blocking};

const MAX_MATCHES: usize = 1_000;
const MAX_QUERY_BYTES: usize = 4096;
/// The characters shown before a match, of it, and after it.
const SHOWN: (usize, usize, usize) = (40, 200, 160);
/// A file with a longer line than this is passed over.
const MAX_LINE_BYTES: usize = 64 << 20;

pub(crate) fn text_searcher() -> Searcher {
    SearcherBuilder::new().binary_detection(BinaryDetection::quit(0)).heap_limit(Some(MAX_LINE_BYTES)).build()
}

impl Engine {
    pub(crate) async fn files_search(
        self: &Arc<Self>,
        TextQuery { query, regex, match_case }: TextQuery,
    ) -> Result<TextMatches> {
        limits::check_bytes("The query", query.len(), MAX_QUERY_BYTES)?;
        let this = self.files.searches.fetch_add(1, Ordering::SeqCst) + 1;
        if query.is_empty() {
            return Ok(TextMatches { matches: Vec::new(), truncated: false });
        }
        let mut matcher = RegexMatcherBuilder::new();
        matcher.fixed_strings(regex != Some(true)).case_smart(match_case != Some(true)).multi_line(true).crlf(true);
        let matcher = matcher.line_terminator(Some(b'\n')).build(&query);
        let matcher = matcher.map_err(|error| Error::invalid(format!("That cannot be searched for: {error}")))?;
        let engine = self.clone();
        blocking(move || {
            let is_wanted = || engine.files.searches.load(Ordering::SeqCst) == this && !engine.closing.is_cancelled();
            let mut matches = engine.search(&matcher, &is_wanted);
            if !is_wanted() {
                return Err(Error::new(Code::Busy, "A newer search has taken this one's place."));
            }
            matches.sort_by(|a, b| (&a.path, a.line).cmp(&(&b.path, b.line)));
            let truncated = matches.len() > MAX_MATCHES;
            matches.truncate(MAX_MATCHES);
            Ok(TextMatches { matches, truncated })
        })
        .await
    }

    fn search(&self, matcher: &RegexMatcher, is_wanted: &(impl Fn() -> bool + Sync)) -> Vec<TextMatch> {
        let matches = Mutex::new(Vec::new());
        let goes_on = || matches.lock().len() <= MAX_MATCHES && is_wanted();
        walk(&self.root, &self.root).build_parallel().run(|| {
            let mut searcher = text_searcher();
            let (matches, goes_on) = (&matches, &goes_on);
            Box::new(move |entry| {
                let file = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
                if let Some((file, path)) =
                    file.and_then(|file| relative(file.path(), &self.root).map(|path| (file, path)))
                {
                    let found = Bytes(|line, text| {
                        matches.lock().extend(describe(matcher, &path, line, text));
                        Ok(goes_on())
                    });
                    // One that cannot be read has nothing to find.
                    let _ = searcher.search_path(matcher, file.path(), found);
                }
                if goes_on() { WalkState::Continue } else { WalkState::Quit }
            })
        });
        matches.into_inner()
    }
}

fn describe(matcher: &RegexMatcher, path: &str, line: u64, text: &[u8]) -> Option<TextMatch> {
    let (at, spelling) = (matcher.find(text).ok()??, Spelling::of(text));
    let [before, found, after] =
        [&text[..at.start()], &text[at], &text[at.end()..]].map(|it| spelling.decode_lossy(it));
    let shown_from = before.char_indices().nth_back(SHOWN.0 - 1).map_or(0, |(start, _)| start);
    Some(TextMatch {
        path: path.to_owned(),
        line,
        column: before.encode_utf16().count() + 1,
        before: before[shown_from..].trim_start().to_owned(),
        found: found.chars().take(SHOWN.1).collect(),
        after: after.trim_end().chars().take(SHOWN.2).collect(),
    })
}
