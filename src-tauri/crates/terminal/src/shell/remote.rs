//! Reaching a shell through ssh, where there is no folder to share and everything travels as input.

use std::fmt::Write;

use super::Dialect;

/// Shorter than the longest line that any terminal driver collects.
const LINE_BYTES: usize = 512;

/// The options of ssh that take a value.
const WITH_VALUE: &str = "BbcDEeFIiJLlmOoPpQRSWw";

/// The line that has a POSIX shell say what it is, and then run what `encode` sends.
pub fn greeting(nonce: &str) -> String {
    format!(
        r##" printf '\033]7770;%s;1;hello;%s;%s\007' {nonce} "${{BASH_VERSION:+bash}}${{ZSH_VERSION:+zsh}}" "$(id -un)@$(uname -n)"; __patchbay_text=; while IFS= read -r __patchbay_line && [ "$__patchbay_line" != '#' ]; do __patchbay_text=$__patchbay_text${{__patchbay_line#?}}; done; eval "$(printf %b "$__patchbay_text")"{}"##,
        '\r'
    )
}

pub fn script(dialect: Dialect, nonce: &str) -> String {
    let script = dialect.script();
    let mut lines: Vec<_> = script.lines().map(str::trim).filter(|line| !line.starts_with('#')).collect();
    if dialect == Dialect::Zsh {
        // zsh reads all of an `eval` before it runs any, so the part after turning aliases off gets its own.
        let rest = lines.split_off(1).join("\n").replace('\'', r"'\''");
        return format!("__patchbay_dir= __patchbay_nonce={nonce}\n{}\n\\eval '{rest}'", lines.concat());
    }
    format!("__patchbay_dir= __patchbay_nonce={nonce}\n{}", lines.join("\n"))
}

/// Text as lines for `printf %b`, ending with a bare `#`.
///
/// Only letters and digits are left as they are, so no byte means anything to the terminal or to ssh, and if the
/// connection drops half way, the local shell reads nothing that it would run.
pub fn encode(text: &str) -> Vec<u8> {
    let mut escaped = String::new();
    for byte in text.bytes() {
        // Writing to a string cannot fail.
        let _ = match byte.is_ascii_alphanumeric() || byte == b'_' {
            true => escaped.write_char(byte.into()),
            false => write!(escaped, "\\0{byte:03o}"),
        };
    }
    let lines = escaped.as_bytes().chunks(LINE_BYTES).chain([&[][..]]);
    lines.flat_map(|line| [b"#", line, b"\n"].concat()).collect()
}

/// The destination in the arguments of ssh.
pub fn destination(arguments: &[String]) -> Option<&str> {
    let mut words = arguments.iter();
    while let Some(word) = words.next() {
        let Some(options) = word.strip_prefix('-') else { return Some(word) };
        if options.find(|option| WITH_VALUE.contains(option)).is_some_and(|at| at + 1 == options.len()) {
            words.next();
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_destination_is_the_first_word_that_belongs_to_no_option() {
        for arguments in ["db", "-p 22 -A db ls", "-vp22 -oA=b -i key db", "-tJ jump -- db"] {
            let words: Vec<_> = arguments.split(' ').map(str::to_owned).collect();
            assert_eq!(destination(&words), Some("db"), "{arguments}");
        }
        assert_eq!(destination(&["-V".to_owned()]), None);
    }
}
