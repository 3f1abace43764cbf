//! The names of the variables that wires put in a Terminal.

use crate::{Error, Result};

/// Names that Patchbay or a shell sets, or that change what a shell executes or writes.
const RESERVED: &str = "TERM COLORTERM PATH HOME SHELL ENV ZDOTDIR PROMPT_COMMAND PS0 PS1 PS2 PS4 IFS CDPATH FPATH \
    SHELLOPTS BASH BASHOPTS INPUTRC XDG_CONFIG_HOME HISTFILE TMOUT PWD OLDPWD UID EUID PPID RANDOM SECONDS LINENO SHLVL _";
const RESERVED_PREFIXES: [&str; 4] = ["PATCHBAY_", "LD_", "DYLD_", "BASH_"];

const MAX_NAME_BYTES: usize = 128;

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

pub fn check_name(name: &str) -> Result<()> {
    let starts_well = name.starts_with(|c: char| !c.is_ascii_digit());
    if !starts_well || !name.chars().all(is_name_char) || name.len() > MAX_NAME_BYTES {
        return Err(Error::invalid(format!(
            "{name:.MAX_NAME_BYTES$} is not a variable name. Use up to {MAX_NAME_BYTES} letters, digits and \
             underscores, not starting with a digit, such as CHECK_SQL."
        )));
    }
    // Windows ignores the case of names, and zsh ties `path` to `PATH`.
    let upper = name.to_ascii_uppercase();
    if RESERVED.split(' ').any(|reserved| reserved == upper)
        || RESERVED_PREFIXES.iter().any(|prefix| upper.starts_with(prefix))
    {
        return Err(Error::invalid(format!(
            "{name} is reserved: Patchbay or the shell sets it, or it changes what a shell executes. Choose another name."
        )));
    }
    Ok(())
}

/// Whether `command` names the variable. Any whole word counts, since `printenv NAME` needs no `$`.
pub fn is_mentioned(name: &str, command: &str) -> bool {
    command.split(|c| !is_name_char(c)).any(|word| word == name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_identifiers_that_do_not_steer_the_shell() {
        for name in ["CHECK_SQL", "_x", "PATH2", "OLD_FILE"] {
            assert_eq!(check_name(name), Ok(()), "{name}");
        }
        for name in ["", "1A", "A-B", "A B", "A=1", "É", "$(x)"] {
            assert!(check_name(name).unwrap_err().message.contains("not a variable name"), "{name}");
        }
        for name in ["PATH", "path", "LD_PRELOAD", "DYLD_X", "PATCHBAY_MCP_URL", "BASH_ENV", "PS1", "HISTFILE", "_"] {
            assert!(check_name(name).unwrap_err().message.starts_with(&format!("{name} is reserved")));
        }
    }

    #[test]
    fn a_mention_is_a_whole_word() {
        for command in ["cat \"$SQL\"", "cat ${SQL:-x}", "printenv SQL", "type $env:SQL"] {
            assert!(is_mentioned("SQL", command), "{command}");
        }
        assert!(!is_mentioned("SQL", "cat $SQL_2 $MYSQL sql"));
    }
}
