//! One simple command: its variables, its program, and the paths that it names.

use std::path::{Path, PathBuf};

use brush_parser::ast::{AssignmentName, CommandPrefixOrSuffixItem as Item, IoRedirect, SimpleCommand};

use super::walk::Walk;
use super::wrappers::{self, Inner};
use super::{Access, Finding, Word, operands, sed};
use crate::paths::{canonical, lexical};

/// Variables that change how much a program says, and not what it runs or reads.
const HARMLESS_VARIABLES: &str =
    "CARGO_TERM_COLOR CI CLICOLOR COLUMNS DEBUG FORCE_COLOR LANG LC_ALL NODE_ENV NO_COLOR RUST_BACKTRACE RUST_LOG TZ";
/// Builtins that can give a variable a new value.
const SETTERS: &str = "declare export getopts let local mapfile read readarray readonly typeset unset";
const DEVICES: [&str; 6] = ["/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr", "/dev/zero", "/dev/urandom"];

pub fn is_listed(list: &str, name: &str) -> bool {
    list.split_whitespace().any(|it| it == name)
}

/// A program's name without its folder.
pub fn name_of(program: &str) -> &str {
    program.rsplit('/').next().unwrap_or(program)
}

impl Walk<'_> {
    pub fn simple(&mut self, command: &SimpleCommand) {
        let (mut words, mut input) = (Vec::new(), None);
        for item in command.prefix.iter().flat_map(|prefix| &prefix.0) {
            match item {
                Item::AssignmentWord(assignment, word) => {
                    self.expand(word.value.split_once('=').map_or("", |(_, value)| value));
                    match &assignment.name {
                        AssignmentName::VariableName(name) if command.word_or_name.is_some() => self.prefix(name),
                        AssignmentName::VariableName(name) | AssignmentName::ArrayElementName(name, _) => {
                            self.unknown(word, "It sets a variable in the shared shell.");
                            self.variables.remove(name);
                        }
                    }
                }
                _ => self.item(item, &mut words, &mut input),
            }
        }
        words.extend(command.word_or_name.iter().flat_map(|name| self.expand(&name.value)));
        command.suffix.iter().flat_map(|suffix| &suffix.0).for_each(|item| self.item(item, &mut words, &mut input));
        self.run(&words, input.as_deref());
    }

    fn item(&mut self, item: &Item, words: &mut Vec<Word>, input: &mut Option<String>) {
        match item {
            Item::Word(word) | Item::AssignmentWord(_, word) => words.extend(self.expand(&word.value)),
            Item::ProcessSubstitution(_, inner) => {
                self.apart(|walk| walk.list(&inner.list));
                words.push(Word::Known("/dev/stdin".to_owned()));
            }
            Item::IoRedirect(redirect) => {
                self.redirect(redirect);
                match redirect {
                    IoRedirect::HereDocument(_, here) => *input = Some(here.doc.value.clone()),
                    IoRedirect::HereString(_, word) => *input = Some(brush_parser::unquote_str(&word.value)),
                    _ => {}
                }
            }
        }
    }

    /// A variable that is set for one command.
    fn prefix(&mut self, name: &str) {
        if !is_listed(HARMLESS_VARIABLES, name) {
            self.unknown(format_args!("{name}="), "A variable can change what a program runs.");
        }
    }

    pub fn loop_variable(&mut self, name: &str) {
        // zsh ties `path` and its like to `PATH`. Other names in small letters are left to scripts.
        if name.contains(char::is_uppercase)
            || name.ends_with("path")
            || name.contains("_proxy")
            || name.starts_with('_')
        {
            self.unknown(format_args!("for {name}"), "It sets a variable in the shared shell.");
        }
        self.variables.remove(name);
    }

    /// `input` is what it is given to read, if that is written on the line.
    fn run(&mut self, words: &[Word], input: Option<&str>) {
        let [program, arguments @ ..] = words else { return };
        let Word::Known(program) = program else {
            self.unknown(program, "Which program it names is not known.");
            return self.found(Finding::Command { words: words.to_vec(), is_wrapper: true });
        };
        let unwrapped = wrappers::unwrap(name_of(program), arguments);
        // A file of the same name could do anything.
        let is_wrapper = unwrapped.is_transparent
            && (!program.contains('/')
                || Path::new(program).starts_with("/usr/bin")
                || Path::new(program).starts_with("/bin"));
        self.found(Finding::Command { words: words.to_vec(), is_wrapper });

        let text = || words.iter().map(Word::to_string).collect::<Vec<_>>().join(" ");
        if is_listed(SETTERS, program) {
            for Word::Known(word) | Word::Unknown(word) | Word::Glob { text: word, .. } in arguments {
                self.variables.remove(word.split(['=', '+', '[']).next().unwrap_or(word));
            }
        }
        if name_of(program) == "sed" && !sed::is_plain(arguments) {
            self.unknown(text(), "Its script may read, write or run something.");
        }
        if operands::evaluates_a_name(program, arguments) {
            self.unknown(text(), "It can set a variable, or run what a name holds.");
        }
        match program.as_str() {
            "cd" | "pushd" | "popd" => self.change_directory(program, arguments, &text()),
            _ => self.operands(name_of(program), unwrapped.own, unwrapped.inner.is_empty() || !is_wrapper),
        }
        for inner in unwrapped.inner {
            self.nested(program, |walk| match inner {
                Inner::Command(words) if unwrapped.is_same_shell => walk.run(&words, input),
                Inner::Command(words) => walk.apart(|walk| walk.run(&words, input)),
                Inner::Script(script) if unwrapped.is_same_shell => walk.script(&script),
                Inner::Script(script) => walk.apart(|walk| walk.script(&script)),
                Inner::Variable(name) => walk.prefix(&name),
                Inner::Unknown(why) => walk.unknown(text(), why),
                Inner::Input => {
                    walk.unknown(text(), "A shell runs whatever it is given to read.");
                    input.into_iter().for_each(|script| walk.apart(|walk| walk.script(script)));
                }
            });
        }
    }

    fn operands(&mut self, program: &str, arguments: &[Word], uses_directory: bool) {
        if operands::takes_no_paths(program) {
            return;
        }
        if uses_directory {
            self.path(".", Access::Read);
        }
        let arguments = self.globbed(arguments.to_vec());
        let (moves, paths) = operands::paths(program, &arguments);
        self.apart(|walk| {
            for folder in moves {
                walk.path(folder, Access::Read);
                walk.directories = walk.directories.iter().map(|from| from.join(folder)).collect();
            }
            paths.into_iter().for_each(|(path, access)| walk.path(&path, access));
        });
    }

    fn change_directory(&mut self, program: &str, arguments: &[Word], text: &str) {
        let mut operands = arguments.iter().filter(|word| !matches!(word.text(), Some("--" | "-L" | "-P")));
        let target = match (operands.next(), operands.next(), program) {
            (None, _, "cd") => self.variables.get("HOME").cloned(),
            (Some(Word::Known(target)), None, "cd" | "pushd") if !target.starts_with(['-', '+']) => {
                Some(target.clone())
            }
            _ => None,
        };
        let Some(target) = target else { return self.unknown(text, "Where it leads is not known.") };
        if self.situation.is_remote {
            return;
        }
        // Whether `..` leaves a link or what it points to depends on the shell's options.
        let both = |from: &PathBuf| [lexical(&from.join(&target)), canonical(&from.join(&target))];
        self.directories = self.directories.iter().flat_map(both).collect();
        self.path(".", Access::Read);
    }

    pub fn path(&mut self, path: &str, access: Access) {
        // No system opens a path this long, and text such as a commit message is not worth looking for.
        if DEVICES.contains(&path) || path.len() > 4096 || !self.step() {
            return;
        }
        if self.situation.is_remote {
            return self.found(Finding::Path { named: path.into(), real: path.into(), access });
        }
        for directory in self.directories.clone() {
            let named = directory.join(path);
            self.found(Finding::Path { real: canonical(&named), named: lexical(&named), access });
        }
    }
}
