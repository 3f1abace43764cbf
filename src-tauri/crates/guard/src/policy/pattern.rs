//! Matches a rule's pattern against the words of one command.
//!
//! A rule that allows is read to the letter. One that asks or denies also matches the same command spelt another way.

use std::path::{Component, Path, PathBuf};

use wildmatch::WildMatchPattern;

use crate::analysis::{GIT_OPTIONS, Word, is_listed, name_of};

/// Only `*` is special. The library wants a second wildcard, and no word can hold this one.
pub type Wildcard = WildMatchPattern<'*', '\0'>;

/// By programs: spellings of one option.
const SYNONYMS: [(&str, &str); 12] = [
    ("rm cp", "-r -R --recursive"),
    ("rm cp mv ln git", "-f --force"),
    ("chgrp chmod chown", "-R --recursive"),
    ("git", "-d --delete"),
    ("git", "-O --open-files-in-pager"),
    ("sed", "-i --in-place"),
    ("sort curl", "-o --output"),
    ("date", "-s --set"),
    ("file", "-C --compile"),
    ("npm pnpm", "-g --global"),
    ("docker podman", "-v --volume"),
    ("rg", "-z --search-zip"),
];
/// Their long options have one dash, so `-delete` is not `-d -e -l -t`.
const SINGLE_DASH: &str = "find go java terraform";

#[derive(Debug)]
pub struct ShellPattern {
    words: Vec<Piece>,
    /// Whether any more words may follow.
    is_open: bool,
}

#[derive(Debug)]
struct Piece {
    text: String,
    /// Absent if it was quoted or has no `*`.
    wildcard: Option<Wildcard>,
}

impl Piece {
    fn is_any(&self) -> bool {
        self.wildcard.is_some() && self.text == "*"
    }

    fn is_option(&self) -> bool {
        is_option(&self.text)
    }

    fn matches(&self, word: &str) -> bool {
        self.wildcard.as_ref().map_or(self.text == word, |wildcard| wildcard.matches(word))
    }
}

fn is_option(word: &str) -> bool {
    word.len() > 1 && word.starts_with('-')
}

impl ShellPattern {
    pub fn new(pattern: &str) -> Self {
        // A star in quotes is kept apart from a wildcard by standing in for the latter while the quotes are removed.
        let (mut quote, mut is_escaped) = (None, false);
        let mark = |c: char| {
            let was_escaped = std::mem::replace(&mut is_escaped, false);
            match (c, quote) {
                _ if was_escaped => {}
                ('*', None) => return "\0".to_owned(),
                ('#', None) => return "\\#".to_owned(),
                ('\\', None | Some('"')) => is_escaped = true,
                ('\'' | '"', None) => quote = Some(c),
                _ if quote == Some(c) => quote = None,
                _ => {}
            }
            c.to_string()
        };
        let marked: String = pattern.chars().map(mark).collect();
        let mut words = shlex::split(&marked).unwrap_or_else(|| marked.split_whitespace().map(str::to_owned).collect());
        let is_open = words.last().is_some_and(|last| last.ends_with('\0'));
        match words.last_mut() {
            Some(last) if last == "\0" => drop(words.pop()),
            // `ls*` is the word `ls` and any more, where `src/*` is any word that starts so.
            Some(last) if is_open && last.trim_end_matches('\0').ends_with(char::is_alphanumeric) => drop(last.pop()),
            _ => {}
        }
        let piece = |word: String| {
            let text = word.replace('\0', "*");
            Piece { wildcard: word.contains('\0').then(|| Wildcard::new(&text)), text }
        };
        Self { words: words.into_iter().map(piece).collect(), is_open }
    }

    pub fn is_everything(&self) -> bool {
        self.is_open && self.words.is_empty()
    }

    pub fn matches_exactly(&self, words: &[Word]) -> bool {
        // For each count of words, whether the pattern so far can take just that many.
        let mut reached: Vec<_> = (0..=words.len()).map(|count| count == 0).collect();
        for piece in &self.words {
            let first = reached.iter().position(|it| *it).unwrap_or(usize::MAX);
            let takes = |count: usize| {
                count > 0 && reached[count - 1] && words[count - 1].text().is_some_and(|word| piece.matches(word))
            };
            reached =
                (0..=words.len()).map(|count| if piece.is_any() { count >= first } else { takes(count) }).collect();
        }
        if self.is_open { reached.contains(&true) } else { reached[words.len()] }
    }

    pub fn matches_in_any_spelling(&self, words: &[Word]) -> bool {
        let ([program, pieces @ ..], [first, arguments @ ..]) = (&self.words[..], words) else { return self.is_open };
        let name = name_of(first.text().unwrap_or_default());
        if self.matches_exactly(words) {
            return true;
        }
        if !program.matches(name) && name_of(&program.text) != name {
            return false;
        }
        let Arguments { options, operands } = Arguments::of(name, arguments);
        let mut wanted_options = pieces.iter().filter(|piece| piece.is_option() && piece.text != "--");
        let is_name =
            |piece: &&Piece| !piece.is_option() && piece.text.chars().all(|c| c.is_alphanumeric() || "-_:".contains(c));
        let subcommand = pieces.iter().take_while(is_name).count();
        let Some(rest) = after_subcommand(&pieces[..subcommand], &operands) else { return false };
        let wanted: Vec<_> =
            pieces[subcommand..].iter().filter(|piece| !piece.is_option() && !piece.is_any()).collect();
        let mut rest_words = rest.iter();
        wanted_options.all(|piece| has_option(name, &options, piece))
            && wanted.iter().all(|piece| {
                rest_words.any(|(word, _)| {
                    piece.matches(word)
                        || piece.matches(&tidy(word))
                        || (piece.wildcard.is_none() && tidy(&piece.text) == tidy(word))
                })
            })
            && (self.is_open || !wanted.is_empty() || rest.is_empty())
    }
}

/// The command without git's `--no-pager` and `-C FOLDER`, which change nothing that is not judged as a path.
pub fn without_harmless_options(words: &[Word]) -> Vec<Word> {
    let mut words = words.to_vec();
    while words.first().and_then(Word::text) == Some("git") {
        match words.get(1).and_then(Word::text) {
            Some("--no-pager" | "-P") => drop(words.remove(1)),
            Some("-C") if words.len() > 2 => drop(words.drain(1..3)),
            _ => break,
        }
    }
    words
}

/// A path with no doubled or trailing slash and no `.` in it, and a folder in place of all that is in it.
fn tidy(path: &str) -> String {
    let parts = Path::new(path.strip_suffix("/*").map_or(path, |folder| &path[..=folder.len()])).components();
    parts.filter(|part| *part != Component::CurDir).collect::<PathBuf>().to_string_lossy().into_owned()
}

/// Each operand comes with whether it follows an option, and so may be that option's value.
type Operand<'a> = (&'a str, bool);

struct Arguments<'a> {
    options: Vec<&'a str>,
    operands: Vec<Operand<'a>>,
}

impl<'a> Arguments<'a> {
    fn of(program: &str, arguments: &'a [Word]) -> Self {
        let (mut options, mut operands) = (Vec::new(), Vec::new());
        let (mut words, mut has_options, mut may_be_value) =
            (arguments.iter().map(|it| it.text().unwrap_or("")), true, false);
        while let Some(word) = words.next() {
            let follows_option = std::mem::take(&mut may_be_value);
            if has_options && word == "--" {
                has_options = false;
            } else if has_options && (is_option(word) || (program == "cargo" && word.starts_with('+'))) {
                options.push(word);
                match program {
                    "git" if operands.is_empty() && is_listed(GIT_OPTIONS, word) => _ = words.next(),
                    "git" => {}
                    _ => may_be_value = is_option(word) && !word.contains('='),
                }
            } else {
                operands.push((word, follows_option));
            }
        }
        Self { options, operands }
    }
}

fn after_subcommand<'a, 'b>(names: &[Piece], mut operands: &'a [Operand<'b>]) -> Option<&'a [Operand<'b>]> {
    for name in names {
        let at = operands.iter().position(|(word, may_be_value)| name.matches(word) || !may_be_value)?;
        operands = name.matches(operands[at].0).then(|| &operands[at + 1..])?;
    }
    Some(operands)
}

fn has_option(program: &str, options: &[&str], wanted: &Piece) -> bool {
    let has_letters = !is_listed(SINGLE_DASH, program);
    let is_given = |spelling: &str| {
        options.iter().any(|option| match (spelling.strip_prefix("--"), option.strip_prefix("--")) {
            // A long option may be cut short.
            (Some(name), Some(given)) => given.split('=').next().is_some_and(|given| name.starts_with(given)),
            (None, None) if has_letters => option[1..]
                .split(|c: char| !c.is_ascii_alphanumeric())
                .next()
                .is_some_and(|it| it.contains(&spelling[1..])),
            _ => false,
        })
    };
    let in_any_spelling = |spelling: &str| {
        let groups =
            SYNONYMS.iter().filter(|(programs, group)| is_listed(programs, program) && is_listed(group, spelling));
        groups.flat_map(|(_, group)| group.split(' ')).chain([spelling]).any(is_given)
    };
    options.iter().any(|option| wanted.matches(option))
        || match wanted.text.starts_with("--") {
            true => in_any_spelling(&wanted.text),
            false => has_letters && wanted.text.chars().skip(1).all(|letter| in_any_spelling(&format!("-{letter}"))),
        }
}
