//! Finds what a command line would do: the programs it runs, the paths it names, and whatever cannot be known.

mod bounds;
mod commands;
mod operands;
mod sed;
mod walk;
mod words;
mod wrappers;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

pub use commands::{is_listed, name_of};
pub use operands::GIT_OPTIONS;
use patchbay_model::Result;
pub use words::Word;

/// The parser recurses. `bounds` keeps it within this, and far from that.
const STACK_BYTES: usize = 64 << 20;
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Grammar {
    /// Also zsh's, since what only zsh gives a meaning to is never taken as known.
    #[default]
    Bash,
    /// Only plain words, which mean the same in every shell, are known.
    Other,
}

/// Where a command would run.
#[derive(Clone, Debug, Default)]
pub struct Situation {
    /// Canonical, like the variables' values.
    pub workspace: PathBuf,
    pub directory: PathBuf,
    pub home: Option<PathBuf>,
    /// The variables of the Terminal's wires.
    pub variables: BTreeMap<String, PathBuf>,
    pub grammar: Grammar,
    /// Whether it is on another machine, whose files cannot be looked at.
    pub is_remote: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// It changes all that is inside, if it is a folder.
    Replace,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Finding {
    /// A wrapper only runs another command, which is found too.
    Command {
        words: Vec<Word>,
        is_wrapper: bool,
    },
    /// `named` is absolute, and `real` also has its links followed. On another machine both are as written.
    Path {
        named: PathBuf,
        real: PathBuf,
        access: Access,
    },
    Unknown {
        text: String,
        why: &'static str,
    },
}

pub fn analyse(command: &str, situation: &Situation) -> Result<Vec<Finding>> {
    bounds::check_limits(command)?;
    let (sender, found) = mpsc::channel();
    let (text, situation) = (command.to_owned(), situation.clone());
    let work = move || sender.send(walk::Walk::of(&text, &situation));
    // If the thread does not start, panics or takes too long, nothing arrives.
    let _ = thread::Builder::new().name("analysis".into()).stack_size(STACK_BYTES).spawn(work);
    let unknown = |_| vec![Finding::Unknown { text: command.to_owned(), why: "It could not be analysed." }];
    Ok(found.recv_timeout(PATIENCE).unwrap_or_else(unknown))
}
