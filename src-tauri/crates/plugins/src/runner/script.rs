//! Finds a script's interpreter, which is started directly so that the script needs no execute bit.

use std::env::{join_paths, split_paths};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::{Captures, Regex, bytes};

use super::builds::Builds;
use super::environment::{self, find};
use super::{Invocation, Outcome, Variables, not_started};
use crate::language::{BOM, Language, Shebang, extension};

/// Runs the file that is its first argument as if it were the second.
const PYTHON_AS_PLUGIN: &str = "import os, sys; __copy = sys.argv[1]; del sys.argv[:2]; __file__ = sys.argv[0]; \
    sys.path[0] = os.path.dirname(__file__); exec(compile(open(__copy, 'rb').read(), __file__, 'exec'))";

static VARIABLE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\$\{(\w+)\}").expect("a valid pattern"));

static BASH_SOURCE: LazyLock<bytes::Regex> =
    LazyLock::new(|| bytes::Regex::new(r"(?-u)(\$(?:\{#?)?)BASH_SOURCE\b").expect("a valid pattern"));

pub(super) fn plan(
    builds: &Builds,
    path: &Path,
    source: &[u8],
    language: Language,
    is_pinned: bool,
    cwd: &Path,
    mut variables: Variables,
) -> Outcome<Invocation> {
    let shebang = Shebang::of(source).unwrap_or_else(|| implied(language, path, &variables, cwd));
    let inherited = variables.clone();
    for (name, value) in &shebang.variables {
        let mut value = OsString::from(expanded(value, &inherited));
        if name == "PATH" {
            let commands = split_paths(environment::path(&inherited).unwrap_or_default()).take(1);
            value = join_paths(commands.chain(split_paths(&value))).unwrap_or(value);
        }
        environment::set(&mut variables, name, value);
    }
    let program = interpreter(&shebang, &variables, &inherited, cwd).ok_or_else(|| {
        not_started(format!("It needs `{}`, which was not found on PATH. Install it.", shebang.name()))
    })?;

    let mut args: Vec<OsString> = shebang.args.iter().map(Into::into).collect();
    let is_posix = language == Language::Shell && shebang.name() != "fish";
    let pinned = || (is_pinned && (is_posix || language == Language::Python)).then(|| source.to_vec());
    // Under `eval` bash has no `BASH_SOURCE`, and does not let one be set.
    let evaluable = |text: Vec<u8>| match is_posix {
        true => BASH_SOURCE.replace_all(&text, b"${1}PATCHBAY_SOURCE").into_owned(),
        false => text,
    };
    match tidied(source, language).or_else(pinned).map(|text| builds.copy(path, &evaluable(text))).transpose()? {
        // This way `$0` stays the plugin, which is how it calls itself and finds its neighbours.
        Some(copy) if is_posix => {
            environment::set(&mut variables, "PATCHBAY_SCRIPT", copy);
            environment::set(&mut variables, "PATCHBAY_SOURCE", path);
            args.retain(|it| it != "-" && it != "--");
            args.extend(["-c".into(), r#"eval "$(cat "$PATCHBAY_SCRIPT")""#.into(), path.into()]);
        }
        Some(copy) if language == Language::Python => {
            args.extend(["-c".into(), PYTHON_AS_PLUGIN.into(), copy.into(), path.into()]);
        }
        copy => args.push(copy.unwrap_or_else(|| path.into()).into()),
    }
    Ok(Invocation { program, args, cwd: cwd.into(), variables })
}

/// What a script with no shebang gets.
fn implied(language: Language, path: &Path, variables: &Variables, cwd: &Path) -> Shebang {
    let extension = extension(path);
    let (programs, args): (&[&str], &[&str]) = match language {
        Language::Python => (&["python3"], &[]),
        Language::Node => (&["node"], &[]),
        Language::Ruby => (&["ruby"], &[]),
        Language::Perl => (&["perl"], &[]),
        Language::PowerShell => {
            (&["pwsh", "powershell"], &["-NoProfile", "-NonInteractive", "-ExecutionPolicy", "Bypass", "-File"])
        }
        _ if extension == "sh" => (&["bash", "sh"], &[]),
        _ => (&[extension.as_str()], &[]),
    };
    let program = programs.iter().find(|it| find(it, variables, cwd).is_some()).unwrap_or(&programs[0]);
    Shebang { program: (*program).into(), args: args.iter().map(|it| (*it).into()).collect(), ..Shebang::default() }
}

/// The program where the shebang says, or else wherever this machine has it.
fn interpreter(shebang: &Shebang, variables: &Variables, inherited: &Variables, cwd: &Path) -> Option<PathBuf> {
    let name = shebang.name();
    let names: &[&str] = match name {
        // There, `python3` may only open the Store.
        "python" | "python3" if cfg!(windows) => &["py", "python", "python3"],
        "python" | "python3" => &[name, "python3", "python"],
        "node" | "nodejs" => &[name, "node", "nodejs"],
        _ => &[name],
    };
    let folders = shebang.folders.as_ref().map(|folders| expanded(folders, inherited));
    (shebang.program.contains('/').then(|| find(&shebang.program, variables, cwd)).flatten())
        .or_else(|| which::which_in(name, Some(folders?), cwd).ok())
        .or_else(|| names.iter().find_map(|name| find(name, variables, cwd).or_else(|| find(name, inherited, cwd))))
}

/// As `env -S` does it.
fn expanded(text: &str, variables: &Variables) -> String {
    let value = |found: &Captures| variables.get(OsStr::new(&found[1])).map(|it| it.to_string_lossy().into_owned());
    VARIABLE.replace_all(text, |found: &Captures| value(found).unwrap_or_default()).into_owned()
}

/// The source without what its interpreter would trip over, if it has any of that.
fn tidied(source: &[u8], language: Language) -> Option<Vec<u8>> {
    let text = source.strip_prefix(BOM).unwrap_or(source);
    let lines = || text.split_inclusive(|it| *it == b'\n');
    if language == Language::Shell && lines().next().is_some_and(|line| line.ends_with(b"\r\n")) {
        let unix = |line: &[u8]| line.strip_suffix(b"\r\n").map_or(line.to_vec(), |line| [line, b"\n"].concat());
        return Some(lines().flat_map(unix).collect());
    }
    let minds_bom = match language {
        Language::Shell => true,
        Language::Python | Language::PowerShell => false,
        _ => text.starts_with(b"#!"),
    };
    (minds_bom && source.starts_with(BOM)).then(|| text.to_vec())
}
