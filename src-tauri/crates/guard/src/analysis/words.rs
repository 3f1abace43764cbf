//! Expands a word as far as can be done without running anything.

use std::fmt;
use std::path::Path;

use brush_parser::ParserOptions;
use brush_parser::word::{
    self, BraceExpressionMember, BraceExpressionOrText, Parameter, ParameterExpr, SpecialParameter, TildeExpr,
    WordPiece, WordPieceWithSource,
};
use glob::{MatchOptions, Pattern};

use super::bounds;
use super::walk::{ARITHMETIC, INTRICATE, Walk};

const MAX_WORDS: usize = 5000;
const MAX_GLOB_LEVELS: usize = 3;
const COMPUTED: &str = "Its value is not known before it runs.";

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Word {
    /// With its quotes removed.
    Known(String),
    /// Also as a pattern, in which what was quoted is escaped.
    Glob { text: String, pattern: String },
    /// As it was written.
    Unknown(String),
}

impl Word {
    /// `None` if it is not known. A glob is as it was written.
    pub fn text(&self) -> Option<&str> {
        match self {
            Self::Known(text) | Self::Glob { text, .. } => Some(text),
            Self::Unknown(_) => None,
        }
    }

    pub fn into_known(self) -> Option<String> {
        if let Self::Known(text) = self { Some(text) } else { None }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(text)
                if text.is_empty() || text.contains(|c: char| c.is_whitespace() || "'\"\\*".contains(c)) =>
            {
                write!(out, "'{}'", text.replace('\'', r"'\''"))
            }
            Self::Known(text) | Self::Glob { text, .. } | Self::Unknown(text) => out.write_str(text),
        }
    }
}

#[derive(Default)]
struct Expansion {
    text: String,
    pattern: String,
    is_glob: bool,
    /// Why it cannot be known.
    why: Option<&'static str>,
}

impl Expansion {
    fn literal(&mut self, text: &str) {
        self.text += text;
        self.pattern += &Pattern::escape(text);
    }
}

impl Walk<'_> {
    /// The words that one becomes, short of matching file names. What runs inside it, or cannot be known, is noted.
    pub fn expand(&mut self, written: &str) -> Vec<Word> {
        let options = ParserOptions::default();
        let Some(words) = braces(written, &options) else {
            self.opaque(written, INTRICATE);
            return vec![Word::Unknown(written.to_owned())];
        };
        words.iter().map(|word| self.expand_one(word, &options)).collect()
    }

    fn expand_one(&mut self, written: &str, options: &ParserOptions) -> Word {
        let mut expansion = Expansion::default();
        match (self.step() && bounds::can_expand(written, false)).then(|| word::parse(written, options)) {
            // zsh turns `=name` into the path of a program.
            Some(Ok(_)) if written.starts_with('=') && written.contains(char::is_alphabetic) => {
                self.opaque(written, COMPUTED);
                expansion.why = Some(COMPUTED);
            }
            Some(Ok(pieces)) => self.pieces(written, &pieces, false, &mut expansion),
            _ => expansion.why = Some(INTRICATE),
        }
        match expansion {
            Expansion { why: Some(why), .. } => {
                self.unknown(written, why);
                Word::Unknown(written.to_owned())
            }
            Expansion { is_glob: true, text, pattern, .. } => Word::Glob { text, pattern },
            Expansion { text, .. } => Word::Known(text),
        }
    }

    /// The body of a heredoc whose delimiter is not quoted.
    pub fn document(&mut self, body: &str) {
        let mut expansion = Expansion::default();
        match bounds::can_expand(body, false).then(|| word::parse_heredoc(body, &ParserOptions::default())) {
            // A shell joins such lines before it looks for expansions, or for the delimiter.
            Some(Ok(pieces)) if !body.contains("\\\n") => self.pieces(body, &pieces, true, &mut expansion),
            _ => expansion.why = Some(INTRICATE),
        }
        expansion.why.into_iter().for_each(|why| self.unknown(body, why));
    }

    /// Notes text whose meaning cannot be known, and the commands that are plainly in it.
    pub fn opaque(&mut self, text: &str, why: &'static str) {
        self.unknown(text, why);
        self.commands_in(text);
    }

    fn commands_in(&mut self, text: &str) {
        if let Some(Ok(pieces)) =
            bounds::can_expand(text, false).then(|| word::parse_heredoc(text, &Default::default()))
        {
            self.nested(text, |walk| walk.pieces(text, &pieces, true, &mut Expansion::default()));
        }
    }

    fn pieces(&mut self, written: &str, pieces: &[WordPieceWithSource], is_quoted: bool, out: &mut Expansion) {
        for WordPieceWithSource { piece, start_index, end_index } in pieces {
            let after = &written[*end_index..];
            match piece {
                // The parser leaves as text a `$` or a backquote that it cannot make sense of, where a shell might.
                WordPiece::Text(text)
                    if text.ends_with('$') && after.starts_with(['(', '{', '[', '=', '~', '^', '+', '\\']) =>
                {
                    out.why = Some(COMPUTED);
                }
                WordPiece::Text(text) if text.contains('`') => out.why = Some(COMPUTED),
                WordPiece::Text(text) if is_quoted => out.literal(&text.replace("\\\n", "")),
                // An extended glob, which in zsh can run a command; or a home folder after an `=`.
                WordPiece::Text(text) if text.contains('(') || text.contains("=~") => out.why = Some(COMPUTED),
                WordPiece::Text(text) => {
                    out.is_glob |= text.contains(['*', '?']) || (text.contains('[') && written.contains(']'));
                    out.text += text;
                    out.pattern += text;
                }
                WordPiece::SingleQuotedText(text) => out.literal(text),
                WordPiece::AnsiCQuotedText(text) => match unescaped(text) {
                    Some(text) => out.literal(&text),
                    None => out.why = Some(COMPUTED),
                },
                WordPiece::EscapeSequence(escape) => out.literal(escape[1..].trim_start_matches('\n')),
                WordPiece::DoubleQuotedSequence(inner) | WordPiece::GettextDoubleQuotedSequence(inner) => {
                    self.pieces(written, inner, true, out);
                }
                WordPiece::TildeExpansion(tilde) => match (tilde, &self.situation.home) {
                    _ if self.situation.is_remote => out.literal(&written[*start_index..*end_index]),
                    (TildeExpr::Home, Some(_)) => self.variable("HOME", true, out),
                    _ => out.why = Some(COMPUTED),
                },
                // In zsh a subscript or a modifier needs no braces.
                WordPiece::ParameterExpansion(_) if after.starts_with(['[', ':']) => out.why = Some(COMPUTED),
                WordPiece::ParameterExpansion(ParameterExpr::Parameter { parameter, indirect: false }) => {
                    use SpecialParameter::{LastBackgroundProcessId, LastExitStatus, ProcessId};
                    match parameter {
                        Parameter::Named(name) => self.variable(name, is_quoted, out),
                        Parameter::Special(LastExitStatus | ProcessId | LastBackgroundProcessId) => {
                            out.literal(&written[*start_index..*end_index]);
                        }
                        _ => self.computed(&written[start_index + 1..*end_index], COMPUTED, out),
                    }
                }
                WordPiece::ParameterExpansion(_) => self.computed(&written[start_index + 1..*end_index], COMPUTED, out),
                WordPiece::ArithmeticExpression(expression) => self.computed(&expression.value, ARITHMETIC, out),
                WordPiece::CommandSubstitution(script) | WordPiece::BackquotedCommandSubstitution(script) => {
                    self.apart(|walk| walk.script(script));
                    out.why = Some(COMPUTED);
                }
            }
        }
    }

    fn computed(&mut self, inside: &str, why: &'static str, out: &mut Expansion) {
        self.commands_in(inside);
        out.why = Some(why);
    }

    fn variable(&self, name: &str, is_quoted: bool, out: &mut Expansion) {
        let only_directory =
            self.directories.first().filter(|_| self.directories.len() == 1 && !self.situation.is_remote);
        let value = match name {
            "PWD" => only_directory.and_then(|directory| directory.to_str()),
            _ => self.variables.get(name).map(String::as_str),
        };
        let is_one_word = |value: &&str| !value.is_empty() && !value.contains([' ', '\t', '\n', '*', '?', '[', '(']);
        match value.filter(|value| is_quoted || is_one_word(value)) {
            Some(value) => out.literal(value),
            None => out.why = Some(COMPUTED),
        }
    }

    /// The words with each glob replaced by the names that it matches now.
    pub fn globbed(&mut self, words: Vec<Word>) -> Vec<Word> {
        let mut all = Vec::new();
        for word in words {
            let Word::Glob { text, pattern } = word else {
                all.push(word);
                continue;
            };
            match self.matches(&pattern) {
                Some(names) if names.is_empty() => all.push(Word::Known(text)),
                Some(names) if names.iter().any(|name| name.starts_with('-') && !text.starts_with(['-', '.'])) => {
                    self.unknown(&text, "It matches a file whose name would be read as an option.");
                    all.push(Word::Unknown(text));
                }
                Some(names) => {
                    let folder = if text.starts_with("./") { "./" } else { "" };
                    all.extend(names.into_iter().map(|name| Word::Known(format!("{folder}{name}"))));
                }
                None => {
                    self.unknown(&text, "What it matches is not known.");
                    all.push(Word::Unknown(text));
                }
            }
        }
        all
    }

    fn matches(&self, pattern: &str) -> Option<Vec<String>> {
        if self.situation.is_remote {
            return Some(Vec::new());
        }
        // Shells disagree on these, and the library reads a class in its own way.
        if ["**", "[^", "[:"].iter().any(|it| pattern.contains(it)) {
            return None;
        }
        // Each level multiplies the folders to look through, however few names match.
        if pattern.split('/').filter(|part| part.contains(['*', '?', '['])).count() > MAX_GLOB_LEVELS {
            return None;
        }
        let pattern = pattern.strip_prefix("./").filter(|rest| !rest.starts_with(['/', '-'])).unwrap_or(pattern);
        let options = MatchOptions { require_literal_leading_dot: false, ..MatchOptions::new() };
        let visible = (Pattern::new(pattern).ok()?, MatchOptions { require_literal_leading_dot: true, ..options });
        let mut names = Vec::new();
        for directory in &self.directories {
            let whole = Path::new(&Pattern::escape(directory.to_str()?)).join(pattern);
            for path in glob::glob_with(whole.to_str()?, options).ok()?.flatten().take(MAX_WORDS) {
                let is_relative = Path::new(pattern).is_relative();
                let name = path.strip_prefix(directory).ok().filter(|_| is_relative).unwrap_or(&path).to_str()?;
                let is_hidden =
                    !pattern.starts_with('.') && !pattern.ends_with('/') && !visible.0.matches_with(name, visible.1);
                names.extend(Some(name.to_owned()).filter(|_| !is_hidden));
            }
        }
        (names.len() < MAX_WORDS).then_some(names)
    }
}

/// The inside of `$'…'`, if it has only the commonest escapes.
fn unescaped(text: &str) -> Option<String> {
    let (mut chars, mut out) = (text.chars(), String::new());
    while let Some(c) = chars.next() {
        out.push(match (c == '\\').then(|| chars.next()) {
            None => c,
            Some(Some('n')) => '\n',
            Some(Some('t')) => '\t',
            Some(Some(c @ ('\\' | '\'' | '"'))) => c,
            Some(_) => return None,
        });
    }
    Some(out)
}

/// The words that a brace expansion gives, still as they were written.
fn braces(written: &str, options: &ParserOptions) -> Option<Vec<String>> {
    let is_one_quotation = written.starts_with('\'') && written[1..].find('\'') == written.len().checked_sub(2);
    if is_one_quotation || !written.contains('{') || !(written.contains(',') || written.contains("..")) {
        return Some(vec![written.to_owned()]);
    }
    let parsed = bounds::can_expand(written, true).then(|| word::parse_brace_expansions(written, options))?.ok()?;
    product(&parsed?)
}

fn product(pieces: &[BraceExpressionOrText]) -> Option<Vec<String>> {
    pieces.iter().try_fold(vec![String::new()], |starts, piece| {
        let ends = match piece {
            BraceExpressionOrText::Text(text) => vec![text.clone()],
            BraceExpressionOrText::Expr(members) => members.iter().map(choices).collect::<Option<Vec<_>>>()?.concat(),
        };
        let joined = starts.iter().flat_map(|start| ends.iter().map(move |end| format!("{start}{end}")));
        (starts.len() * ends.len() <= MAX_WORDS).then(|| joined.collect())
    })
}

fn choices(member: &BraceExpressionMember) -> Option<Vec<String>> {
    match member {
        BraceExpressionMember::Child(pieces) => product(pieces),
        BraceExpressionMember::NumberSequence { start, end, increment: 1 }
            if (0..100).contains(&end.checked_sub(*start)?) =>
        {
            Some((*start..=*end).map(|number| number.to_string()).collect())
        }
        _ => None,
    }
}
