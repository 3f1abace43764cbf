//! Tells what a plugin is written in.

use std::path::Path;
use std::time::Duration;

pub(crate) const BOM: &[u8] = b"\xEF\xBB\xBF";
/// How ELF, Mach-O and universal binaries start.
const BINARIES: [&[u8]; 4] = [b"\x7FELF", b"\xCF\xFA\xED\xFE", b"\xCE\xFA\xED\xFE", b"\xCA\xFE\xBA\xBE"];
/// No programs, even on a file system where everything is executable.
const DATA: [&str; 12] = ["json", "md", "txt", "toml", "log", "csv", "png", "jpg", "gif", "svg", "lock", "pyc"];

/// In the order in which plugins of the same name are preferred.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Lua,
    Shell,
    Python,
    Node,
    Dart,
    Go,
    Rust,
    Yaml,
    Ruby,
    Perl,
    PowerShell,
    Batch,
    /// For any other interpreter that a shebang names.
    Script,
    Executable,
}

impl Language {
    /// `None` for a file that is no plugin. A shebang beats the extension.
    pub fn of(path: &Path, source: &[u8], is_executable: bool) -> Option<Self> {
        if BINARIES.iter().any(|start| source.starts_with(start)) {
            return is_executable.then_some(Self::Executable);
        }
        if let Some(shebang) = Shebang::of(source) {
            return Some(Self::of_interpreter(shebang.name()));
        }
        Some(match extension(path).as_str() {
            "lua" => Self::Lua,
            "sh" | "bash" | "zsh" | "fish" => Self::Shell,
            "py" => Self::Python,
            "js" | "mjs" | "cjs" => Self::Node,
            "dart" => Self::Dart,
            "go" => Self::Go,
            "rs" => Self::Rust,
            "yaml" | "yml" => Self::Yaml,
            "rb" => Self::Ruby,
            "pl" => Self::Perl,
            "ps1" => Self::PowerShell,
            "cmd" | "bat" => return cfg!(windows).then_some(Self::Batch),
            "exe" => return (cfg!(windows) || is_executable).then_some(Self::Executable),
            other => return (cfg!(unix) && is_executable && !DATA.contains(&other)).then_some(Self::Executable),
        })
    }

    fn of_interpreter(name: &str) -> Self {
        // One that asks for a certain version of Lua gets that, and not the embedded one.
        if name == "lua" {
            return Self::Lua;
        }
        match name.trim_end_matches(|it: char| it.is_ascii_digit() || it == '.') {
            "sh" | "bash" | "dash" | "ksh" | "zsh" | "fish" => Self::Shell,
            "python" => Self::Python,
            "node" | "nodejs" => Self::Node,
            "dart" => Self::Dart,
            "rust-script" => Self::Rust,
            "ruby" => Self::Ruby,
            "perl" => Self::Perl,
            "pwsh" => Self::PowerShell,
            _ => Self::Script,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Lua => "Lua",
            Self::Shell => "Shell",
            Self::Python => "Python",
            Self::Node => "Node",
            Self::Dart => "Dart",
            Self::Go => "Go",
            Self::Rust => "Rust",
            Self::Yaml => "YAML",
            Self::Ruby => "Ruby",
            Self::Perl => "Perl",
            Self::PowerShell => "PowerShell",
            Self::Batch => "Batch",
            Self::Script => "Script",
            Self::Executable => "Executable",
        }
    }

    /// Of plugins with the same name, the lowest runs.
    pub fn rank(self) -> u8 {
        self as u8
    }
}

/// The interval that a plugin gives in its own text, as only the YAML form can.
pub fn declared_interval(language: Language, source: &[u8]) -> Option<Duration> {
    crate::helper::yaml::interval((language == Language::Yaml).then_some(source)?)
}

/// In lower case, and from before xbar's `.off`.
pub(crate) fn extension(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let name = name.strip_suffix(".off").unwrap_or(&name);
    name.rsplit_once('.').map(|(_, extension)| extension.to_owned()).unwrap_or_default()
}

/// A script's first line. What it asks of `env` is taken apart, since Linux and macOS read that differently.
#[derive(Debug, Default)]
pub(crate) struct Shebang {
    pub program: String,
    pub args: Vec<String>,
    pub variables: Vec<(String, String)>,
    /// From `env -P`: more folders to look for the program in.
    pub folders: Option<String>,
}

impl Shebang {
    pub fn of(source: &[u8]) -> Option<Self> {
        let line = source.strip_prefix(BOM).unwrap_or(source).strip_prefix(b"#!")?.split(|it| *it == b'\n').next()?;
        // `#![…]` is an attribute of Rust's.
        let line = str::from_utf8(line).ok().map(str::trim).filter(|line| !line.starts_with('['))?;
        let words = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(Into::into).collect());
        let mut words = words.into_iter();
        let mut shebang = Self { program: words.next()?, ..Self::default() };
        if shebang.name() == "env" {
            shebang.program = loop {
                let word = words.next()?;
                let word = word.strip_prefix("-S").unwrap_or(&word);
                if let Some(folders) = word.strip_prefix("-P") {
                    shebang.folders = if folders.is_empty() { words.next() } else { Some(folders.into()) };
                } else if word == "-u" {
                    words.next();
                } else if word.is_empty() || word.starts_with('-') {
                    continue;
                } else if let Some((name, value)) = word.split_once('=') {
                    shebang.variables.push((name.into(), value.into()));
                } else {
                    break word.into();
                }
            };
        }
        shebang.args = words.collect();
        Some(shebang)
    }

    /// The program without its folder.
    pub fn name(&self) -> &str {
        self.program.rsplit('/').next().unwrap_or_default()
    }
}
