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
