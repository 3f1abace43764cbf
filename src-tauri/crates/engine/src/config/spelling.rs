//! Guesses what a misspelt key or value was meant to be.

/// The one of `known` that a slip or two would turn into `word`.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let plain = |word: &str| word.to_lowercase().replace(['_', '-', ' '], "");
    let word = plain(word);
    let scored = known.into_iter().map(|it| (strsim::normalized_damerau_levenshtein(&word, &plain(it)), it));
    scored.filter(|(likeness, _)| *likeness >= 0.6).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, it)| it)
}

/// From serde's complaint about an unknown field or variant: that word, and those that it expected.
pub fn unknown_in(complaint: &str) -> Option<(&str, Vec<&str>)> {
    let (_, rest) = complaint.split_once("unknown field ").or_else(|| complaint.split_once("unknown variant "))?;
    let mut quoted = rest.split('`').skip(1).step_by(2);
    Some((quoted.next()?, quoted.collect()))
}

/// The permission that a rule probably means. Any tool's name is one too, so only a sure slip counts.
pub fn permission_meant(written: &str) -> Option<&'static str> {
    let plain = written.trim().to_lowercase().replace(['-', ' '], "_");
    let known = ["shell", "read", "edit", "external_directory", "terminal_send", "fetch", "search", "lsp", "*"];
    match plain.as_str() {
        // Other agents' names for them.
        "bash" => Some("shell"),
        "webfetch" => Some("fetch"),
        "websearch" => Some("search"),
        plain => known.into_iter().find(|it| *it == plain && *it != written),
    }
}

/// What a web page or a word processor leaves in copied text, and the eye does not catch.
pub fn lookalike_in(line: &str) -> Option<&'static str> {
    line.chars().find_map(|it| match it {
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some("a no-break or wide space in place of a plain one"),
        '\u{200b}'..='\u{200f}' | '\u{feff}' => Some("an invisible character"),
        '‘' | '’' | '“' | '”' => Some("curly quotes in place of straight ones"),
        _ => None,
    })
}
