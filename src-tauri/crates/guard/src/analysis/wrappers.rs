//! Programs that run another command, and where in their arguments that is.

use super::Word;
use super::commands::is_listed;

pub enum Inner {
    Command(Vec<Word>),
    Script(String),
    /// A shell that reads its commands.
    Input,
    /// One that is set for the command.
    Variable(String),
    Unknown(&'static str),
}

#[derive(Default)]
pub struct Unwrapped<'a> {
    /// The arguments that are the program's own.
    pub own: &'a [Word],
    pub inner: Vec<Inner>,
    /// Whether it does nothing worth a rule of its own.
    pub is_transparent: bool,
    pub is_same_shell: bool,
}

struct Wrapper {
    name: &'static str,
    /// The options that are harmless. One that ends in `=` takes a value.
    harmless: &'static str,
    /// The other options that take a value.
    other: &'static str,
    /// How many operands come before the command.
    operands: usize,
    is_transparent: bool,
}

const fn transparent(name: &'static str, harmless: &'static str, other: &'static str, operands: usize) -> Wrapper {
    Wrapper { name, harmless, other, operands, is_transparent: true }
}

const fn judged(name: &'static str, other: &'static str, operands: usize) -> Wrapper {
    Wrapper { name, harmless: "", other, operands, is_transparent: false }
}

const WRAPPERS: [Wrapper; 22] = [
    transparent("builtin", "", "", 0),
    transparent("command", "-p", "", 0),
    transparent("env", "-i -u= --unset= --ignore-environment", "-C= --chdir= -a= --argv0=", 0),
    transparent("ionice", "-c= -n= -t --class= --classdata=", "", 0),
    transparent("nice", "-n= --adjustment=", "", 0),
    transparent("noglob", "", "", 0),
    transparent("nohup", "", "", 0),
    transparent("stdbuf", "-i= -o= -e= --input= --output= --error=", "", 0),
    transparent("time", "-p -v -f= --format= --verbose", "-o= --output=", 0),
    transparent("timeout", "-k= -s= -v --kill-after= --signal= --foreground --preserve-status", "", 1),
    judged("busybox", "", 0),
    judged("chroot", "", 1),
    judged("doas", "-u= -C=", 0),
    judged("exec", "-a=", 0),
    judged("flock", "-w= -E= --timeout= --wait=", 1),
    judged("pkexec", "--user=", 0),
    judged("setsid", "", 0),
    judged("strace", "-e= -o= -p= -s= -u= -E=", 0),
    judged("sudo", "-u= -g= -h= -p= -C= -D= -R= -T= -U= --user= --group= --chdir= --prompt=", 0),
    judged("taskset", "", 1),
    judged("watch", "-n= --interval=", 0),
    judged("xargs", "-a= -d= -E= -I= -L= -n= -P= -s= --arg-file= --delimiter= --max-args= --max-procs=", 0),
];

const SHELLS: &str = "ash bash dash ksh sh zsh";
/// These take `-c` too, but the script is in another grammar or runs as another user.
const OTHER_SHELLS: &str = "csh fish pwsh su tcsh";
const AT_RUN_TIME: &str = "Its arguments arrive while it runs.";

pub fn unwrap<'a>(program: &str, arguments: &'a [Word]) -> Unwrapped<'a> {
    let plain = Unwrapped { own: arguments, ..Unwrapped::default() };
    match program {
        "command" if matches!(arguments.first().and_then(Word::text), Some("-v" | "-V")) => plain,
        "eval" => Unwrapped { inner: vec![script(arguments)], is_transparent: true, is_same_shell: true, own: &[] },
        "trap" => Unwrapped { inner: arguments.chunks(1).take(1).map(script).collect(), ..plain },
        "find" => find(arguments),
        _ if is_listed(SHELLS, program) => shell(arguments, true),
        _ if is_listed(OTHER_SHELLS, program) => shell(arguments, false),
        _ => WRAPPERS.iter().find(|it| it.name == program).map_or(plain, |wrapper| wrapper.unwrap(arguments)),
    }
}

fn script(words: &[Word]) -> Inner {
    let words: Option<Vec<_>> =
        words.iter().filter(|word| word.text() != Some("--")).cloned().map(Word::into_known).collect();
    words.map_or(Inner::Unknown("What it runs is not known."), |words| Inner::Script(words.join(" ")))
}

impl Wrapper {
    fn unwrap<'a>(&self, arguments: &'a [Word]) -> Unwrapped<'a> {
        let (mut at, mut operands, mut inner) = (0, self.operands, Vec::new());
        while let Some(Word::Known(word) | Word::Unknown(word) | Word::Glob { text: word, .. }) = arguments.get(at) {
            if word.starts_with('-') {
                let (is_harmless, takes_next) = self.option(word);
                if !is_harmless && self.is_transparent {
                    inner.push(Inner::Unknown("One of its options changes how the command runs."));
                }
                at += usize::from(takes_next);
            } else if let Some((name, _)) = word.split_once('=').filter(|_| matches!(self.name, "env" | "sudo")) {
                inner.push(Inner::Variable(name.to_owned()));
            } else if operands > 0 {
                operands -= 1;
            } else {
                break;
            }
            at += 1;
        }
        let (own, command) = arguments.split_at(at.min(arguments.len()));
        match self.name {
            // `env -S` splits its value into a command.
            "env" if own.iter().any(|word| word.text() == Some("-S")) => inner.push(script(command)),
            "watch" => inner.push(script(command)),
            "xargs" => inner.extend([Inner::Unknown(AT_RUN_TIME), Inner::Command(command.to_vec())]),
            _ => inner.push(Inner::Command(command.to_vec())),
        }
        let is_same_shell = matches!(self.name, "builtin" | "command" | "noglob" | "time");
        Unwrapped { own, inner, is_transparent: self.is_transparent && !command.is_empty(), is_same_shell }
    }

    /// Whether the option is harmless, and whether the next word is its value.
    fn option(&self, word: &str) -> (bool, bool) {
        let name = match word.starts_with("--") {
            true => word.split('=').next().unwrap_or(word),
            false => word.get(..2).unwrap_or(word),
        };
        let with_value = format!("{name}=");
        let is_harmless = word == "--" || is_listed(self.harmless, word) || is_listed(self.harmless, &with_value);
        let takes_value = |option: &str| is_listed(self.harmless, option) || is_listed(self.other, option);
        // In `-Eu root`, the last letter takes the value.
        let ends_in_one = !word.starts_with("--")
            && !takes_value(&with_value)
            && word.chars().last().is_some_and(|last| takes_value(&format!("-{last}=")));
        (is_harmless, ends_in_one || (name == word && takes_value(&with_value)))
    }
}

fn shell(arguments: &[Word], is_bash_like: bool) -> Unwrapped<'_> {
    let (mut at, mut has_script, mut reads, mut is_transparent) = (0, false, false, is_bash_like);
    while let Some(option) = arguments.get(at).and_then(Word::text).filter(|word| word.starts_with(['-', '+'])) {
        let letters = if option.starts_with("--") { "" } else { &option[1..] };
        has_script |= letters.contains('c') || matches!(option, "--command" | "-Command");
        reads |= letters.contains('s') || option == "-";
        is_transparent &= letters.chars().all(|it| "ceuxlo".contains(it))
            && (!letters.is_empty() || is_listed("-- --login --norc --noprofile", option));
        let takes_value = letters.ends_with(['o', 'O']) || matches!(option, "--rcfile" | "--init-file");
        is_transparent &= !takes_value || arguments.get(at + 1).and_then(Word::text) == Some("pipefail");
        at += 1 + usize::from(takes_value);
    }
    let (own, rest) = arguments.split_at(at.min(arguments.len()));
    match rest {
        [_, ..] if has_script => {
            let other_grammar = (!is_bash_like).then_some(Inner::Unknown("What that shell makes of it is not known."));
            let inner = other_grammar.into_iter().chain([script(&rest[..1])]).collect();
            Unwrapped { own, inner, is_transparent, is_same_shell: false }
        }
        [file, ..] if !reads && file.text() != Some("/dev/stdin") => {
            Unwrapped { own: arguments, ..Unwrapped::default() }
        }
        _ if own.iter().any(|word| word.text() == Some("--version")) => Unwrapped { own, ..Unwrapped::default() },
        _ => Unwrapped { own: arguments, inner: vec![Inner::Input], ..Unwrapped::default() },
    }
}

fn find(arguments: &[Word]) -> Unwrapped<'_> {
    let starts = |word: &Word| matches!(word.text(), Some("-exec" | "-execdir" | "-ok" | "-okdir"));
    let (mut inner, mut rest) = (Vec::new(), arguments);
    while let Some(start) = rest.iter().position(starts) {
        rest = &rest[start + 1..];
        let ends = |at: &usize| {
            rest[*at].text() == Some(";")
                || (rest[*at].text() == Some("+") && *at > 0 && rest[at - 1].text() == Some("{}"))
        };
        let command;
        (command, rest) = rest.split_at((0..rest.len()).find(ends).unwrap_or(rest.len()));
        inner.extend([Inner::Unknown(AT_RUN_TIME), Inner::Command(command.to_vec())]);
    }
    Unwrapped { own: arguments, inner, ..Unwrapped::default() }
}
