//! Which of a program's arguments are paths, and which of those it writes.
//!
//! Any argument may be a path, unless it is known not to be. One that is not resolves to a harmless name in the directory.

use std::path::Path;

use super::commands::{is_listed, name_of};
use super::{Access, Word};

const NO_PATHS: &str = ": echo false printf pwd sleep true tr";
const WRITES_ALL: &str = "mkdir patch tee touch truncate shred unlink";
const REPLACES_ALL: &str = "chgrp chmod chown mv rm rmdir";
const WRITES_LAST: &str = "cp install ln rsync";
const GIT_REPLACES: &str = "checkout clean mv restore rm";
/// Their first operand is a pattern or a script, unless an option gives that.
const PATTERN_FIRST: &str = "awk egrep fgrep grep rg sed";
/// git's own options that take a value. They come before the subcommand.
pub const GIT_OPTIONS: &str = "-C -c --config-env --exec-path --git-dir --namespace --work-tree";

pub fn takes_no_paths(program: &str) -> bool {
    is_listed(NO_PATHS, program)
}

/// Whether one of the arguments is the short option, alone or among others, or starts the long one.
pub fn has_flag(arguments: &[Word], short: char, long: &str) -> bool {
    arguments.iter().filter_map(Word::text).take_while(|word| *word != "--").any(|word| match word.strip_prefix("--") {
        Some(name) => name.split('=').next().is_some_and(|name| !long.is_empty() && long.starts_with(name)),
        None => {
            word.starts_with('-') && word.chars().skip(1).take_while(char::is_ascii_alphanumeric).any(|it| it == short)
        }
    })
}

/// These builtins take a variable's name, and a subscript in it is arithmetic, which can run a command.
pub fn evaluates_a_name(program: &str, arguments: &[Word]) -> bool {
    match program {
        "printf" => {
            has_flag(&arguments[..arguments.len().min(1)], 'v', "")
                || arguments.iter().filter_map(Word::text).any(|word| word.contains('[') && word.contains(['$', '`']))
        }
        "test" | "[" => {
            arguments.iter().any(|word| matches!(word.text(), Some("-v" | "-R")) || matches!(word, Word::Glob { .. }))
        }
        _ => false,
    }
}

/// The folders that the program moves to first, and the paths that it names from there.
pub fn paths<'a>(program: &str, arguments: &'a [Word]) -> (Vec<&'a str>, Vec<(String, Access)>) {
    let is_search = is_listed("egrep fgrep grep rg", program);
    let (mut moves, mut paths, mut operands) = (Vec::new(), Vec::new(), Vec::new());
    let (mut words, mut has_options) = (arguments.iter().map(|word| word.text().unwrap_or("")), true);
    while let Some(word) = words.next() {
        match word {
            "--" if has_options => has_options = false,
            "-C" if program == "git" && operands.is_empty() => moves.extend(words.next()),
            _ if program == "git" && operands.is_empty() && is_listed(GIT_OPTIONS, word) => {
                paths.extend(words.next().map(|it| (it.to_owned(), Access::Read)))
            }
            _ if !has_options || !word.starts_with('-') || word == "-" => operands.push(word),
            _ if word.starts_with("--exclude=") || word.starts_with("--exclude-dir=") => {}
            _ if is_search && (word.starts_with("--include=") || word.starts_with("--glob=")) => {
                paths.extend(word.split_once('=').and_then(|(_, names)| selected(names)));
            }
            "-g" | "--glob" | "--include" if is_search => paths.extend(words.next().and_then(selected)),
            "-A" | "-B" | "-C" | "-m" | "-t" | "-T" | "--type" if is_search && (program == "rg" || word != "-T") => {
                _ = words.next()
            }
            "-d" if program == "cut" => _ = words.next(),
            _ if word.ends_with('o')
                && word[1..].bytes().all(|it| it.is_ascii_alphabetic())
                && writes_output(program, "-o") =>
            {
                paths.extend(words.next().map(|it| (it.to_owned(), Access::Write)));
            }
            "--output" | "-fprint" | "-fprintf" | "-fprint0" | "-fls" if writes_output(program, word) => {
                paths.extend(words.next().map(|it| (it.to_owned(), Access::Write)));
            }
            _ => paths.extend(attached(program, word)),
        }
    }

    let has_pattern_option = has_flag(arguments, 'e', "regexp")
        || has_flag(arguments, 'f', "file")
        || has_flag(arguments, '\0', "files")
        || has_flag(arguments, '\0', "expression");
    // After an option, it may be that option's value.
    let is_first =
        |word: &&str| {
            arguments.iter().take_while(|it| it.text() != Some(word)).filter_map(Word::text).all(|it| {
                !it.starts_with("--") || it.contains('=') || is_listed("-- --glob --hidden --include --type", it)
            })
        };
    if is_listed(PATTERN_FIRST, program) && !has_pattern_option && operands.first().is_some_and(is_first) {
        operands.remove(0);
    }

    let is_in_place = matches!(program, "sed" | "perl" | "ruby") && has_flag(arguments, 'i', "in-place");
    let access = |index: usize| match program {
        _ if is_in_place || is_listed(WRITES_ALL, program) => Access::Write,
        _ if is_listed(WRITES_LAST, program) && has_flag(arguments, 't', "target-directory") => Access::Write,
        "mv" if index + 1 == operands.len() && !has_flag(arguments, 't', "target-directory") => Access::Write,
        _ if is_listed(REPLACES_ALL, program) => Access::Replace,
        _ if is_listed(WRITES_LAST, program) && index + 1 == operands.len() => Access::Write,
        "find" if arguments.iter().any(|word| word.text() == Some("-delete")) => Access::Write,
        "git"
            if operands[0] == "restore"
                && has_flag(arguments, 'S', "staged")
                && !has_flag(arguments, 'W', "worktree") =>
        {
            Access::Read
        }
        "git" if index > 0 && is_listed(GIT_REPLACES, operands[0]) => Access::Replace,
        "uniq" | "xxd" if index > 0 => Access::Write,
        _ => Access::Read,
    };
    for (index, operand) in operands.iter().enumerate() {
        paths.push(((*operand).to_owned(), access(index)));
        // `of=FILE`, `HEAD:FILE`, `@FILE` and `file:///FILE`.
        if let Some((key, path)) = operand
            .split_once(['=', ':', '@'])
            .filter(|(key, path)| !key.contains(' ') && (*key == "file" || !path.starts_with("//")))
        {
            paths.push((path.to_owned(), if program == "dd" && key == "of" { Access::Write } else { Access::Read }));
        }
    }
    // Copied or moved into a folder, a file keeps its name.
    if let [sources @ .., target] = &operands[..]
        && (program == "mv" || is_listed(WRITES_LAST, program))
    {
        let inside = sources
            .iter()
            .filter(|source| !source.is_empty() && !target.is_empty())
            .filter_map(|source| Path::new(target).join(name_of(source)).into_os_string().into_string().ok());
        paths.extend(inside.map(|path| (path, Access::Write)));
    }
    // A word that is not known has asked already.
    paths.retain(|(path, _)| !path.is_empty());
    (moves, paths)
}

/// A name that a search's filter would select, so that one which picks out `.env` is noticed.
fn selected(filter: &str) -> Option<(String, Access)> {
    (!filter.starts_with('!')).then(|| (name_of(filter).replace('*', ""), Access::Read))
}

fn writes_output(program: &str, option: &str) -> bool {
    match option {
        "-o" => is_listed("cc clang curl g++ gcc sort time tree", program),
        _ if option.starts_with("--") => option.len() >= 3 && "--output".starts_with(option) && program != "stdbuf",
        _ => program == "find" && !option.is_empty(),
    }
}

/// The value in `--option=VALUE`, or whatever could be one in `-abVALUE`.
fn attached(program: &str, option: &str) -> Vec<(String, Access)> {
    let access = |name: &str| if writes_output(program, name) { Access::Write } else { Access::Read };
    if let Some((name, value)) = option.split_once('=') {
        return vec![(value.to_owned(), access(name))];
    }
    // The separator of `cut -d/` and `awk -F/` is no path.
    if option.starts_with("--")
        || (option.len() == 3 && is_listed("-d/ -F/ -t/", option) && is_listed("awk cut sort", program))
    {
        return Vec::new();
    }
    let letters = option[1..].bytes().take_while(u8::is_ascii_alphanumeric).count();
    let values =
        (2..=letters + 1).map(|at| (&option[at..], access(if option[..at].ends_with('o') { "-o" } else { "" })));
    values
        .filter(|(value, access)| !value.is_empty() && (*access == Access::Write || value.contains(['/', '.'])))
        .take(8)
        .map(|(value, access)| (value.to_owned(), access))
        .collect()
}
