//! A program's tool calls, under the names and with the arguments that the built-in agent's have.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use patchbay_model::api::{CallState, ToolCall};
use serde_json::{Map, Value};
use similar::TextDiff;

use crate::SERVER;

const DIFF_TIME: Duration = Duration::from_millis(200);

/// What a call would do, which decides the rules that judge it. Its name does not: a model may have chosen that.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    /// One of Patchbay's own tools, which is judged when it arrives.
    Canvas,
    Runs,
    Reads,
    Changes,
    Fetches,
    /// It only keeps notes for the model.
    Thinks,
    /// It leaves a mode, such as planning.
    SwitchesMode,
    Unknown,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    /// Its id is the program's, which may be used again in a later turn.
    pub shown: ToolCall,
    pub act: Act,
    /// Every file that it names. A model can add an argument that the tool ignores, so no one of them is trusted.
    pub paths: Vec<String>,
    /// Whether its diff is the one that permission was asked for. Later ones may be of a fragment.
    pub(super) has_asked_diff: bool,
}

impl Call {
    pub fn new(shown: ToolCall, act: Act) -> Self {
        Self { shown, act, paths: Vec::new(), has_asked_diff: false }
    }

    pub fn is_over(&self) -> bool {
        matches!(self.shown.state, CallState::Done | CallState::Failed)
    }

    pub fn argument(&self, name: &str) -> Option<&str> {
        self.shown.arguments[name].as_str().filter(|it| !it.is_empty())
    }
}

/// The calls of one turn.
pub struct Calls {
    tree: PathBuf,
    is_canvas_tool: fn(&str) -> bool,
    known: HashMap<String, Call>,
    /// Gemini CLI names a call's tool only at the start of its id.
    pub has_names_in_ids: bool,
}

/// Programs' own names, in lower case.
const NAMES: [(&str, &str, Act); 9] = [
    ("bash powershell run_shell_command", "shell", Act::Runs),
    ("read read_file", "read", Act::Reads),
    ("ls list list_directory", "list", Act::Reads),
    ("find glob", "glob", Act::Reads),
    ("grep grep_search", "grep", Act::Reads),
    ("edit replace", "edit", Act::Changes),
    ("write write_file", "write", Act::Changes),
    ("webfetch web_fetch", "fetch", Act::Fetches),
    ("todowrite write_todos", "todo", Act::Thinks),
];

const ARGUMENTS: [(&str, &str); 4] = [
    ("filePath file_path filepath absolute_path", "path"),
    ("workdir", "cwd"),
    ("oldString old_string oldText", "old"),
    ("newString new_string newText", "new"),
];

impl Calls {
    pub fn new(tree: PathBuf, is_canvas_tool: fn(&str) -> bool) -> Self {
        Self { tree, is_canvas_tool, known: HashMap::new(), has_names_in_ids: false }
    }

    pub fn get(&self, id: &str) -> Option<&Call> {
        self.known.get(id)
    }

    pub fn clear(&mut self) {
        self.known.clear();
    }

    pub(super) fn keep(&mut self, call: Call) -> Box<Call> {
        self.known.insert(call.shown.id.clone(), call.clone());
        call.into()
    }

    pub(super) fn begin(&self, id: &str, own_name: &str) -> Call {
        let prefixes = [format!("mcp__{SERVER}__"), format!("mcp_{SERVER}_"), format!("{SERVER}_")];
        let canvas = prefixes.iter().find_map(|it| own_name.strip_prefix(it)).filter(|it| (self.is_canvas_tool)(it));
        let known = NAMES.iter().find(|(names, ..)| names.split(' ').any(|it| it.eq_ignore_ascii_case(own_name)));
        let (name, act) = match (canvas, known) {
            (Some(name), _) => (name, Act::Canvas),
            (_, Some((_, name, act))) => (*name, *act),
            _ => (own_name, Act::Unknown),
        };
        Call::new(ToolCall::new(id.to_owned(), name.to_owned(), Map::new().into()), act)
    }

    /// Relative to the tree, if it is inside.
    pub(super) fn short(&self, path: &Path) -> String {
        match path.strip_prefix(&self.tree).unwrap_or(path).to_string_lossy() {
            text if text.is_empty() => ".".to_owned(),
            text => text.into_owned(),
        }
    }

    pub(super) fn add_arguments(&self, call: &mut Call, given: &Value) {
        let (Some(arguments), Some(given)) = (call.shown.arguments.as_object_mut(), given.as_object()) else { return };
        if !matches!(call.act, Act::Runs | Act::Reads | Act::Changes) {
            return arguments.extend(given.clone());
        }
        let ours = |name: &str| ARGUMENTS.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
        // OpenCode's `apply_patch` joins its files' names as one path. The call's locations have each.
        let files = given.get("files").and_then(Value::as_array).map_or(0, Vec::len);
        let lists_files = |path: &str| files > 1 && path.split(", ").count() == files;
        // OpenCode's `workdir` counts for more than its `cwd`.
        let (renamed, kept): (Vec<_>, Vec<_>) = given.iter().partition(|(name, _)| ours(name).is_some());
        for (name, value) in kept.into_iter().chain(renamed) {
            let name = ours(name).map_or(name.as_str(), |(_, ours)| ours);
            let value = match (name, value) {
                ("path", Value::String(path)) if lists_files(path) => continue,
                ("path", Value::String(path)) => {
                    call.paths.push(self.short(Path::new(path)));
                    self.short(Path::new(given.get("path").and_then(Value::as_str).unwrap_or(path))).into()
                }
                ("cwd", Value::String(path)) => self.short(Path::new(path)).into(),
                ("command", Value::Array(words)) => {
                    let words = words.iter().map(Value::as_str).collect::<Option<Vec<_>>>();
                    words.and_then(|words| shlex::try_join(words).ok()).map_or_else(|| value.clone(), Value::from)
                }
                // The card shows it already.
                ("diff", _) => continue,
                _ => value.clone(),
            };
            arguments.insert(name.to_owned(), value);
        }
        arguments.retain(|name, value| name != "cwd" || value != ".");
    }
}

/// A unified diff. With no `old` text, the file is new.
pub fn unified(name: &str, old: Option<&str>, new: &str) -> String {
    let side = |prefix| if Path::new(name).is_absolute() { name.to_owned() } else { format!("{prefix}/{name}") };
    let before = if old.is_some() { side('a') } else { "/dev/null".to_owned() };
    let diff = TextDiff::configure().timeout(DIFF_TIME).diff_lines(old.unwrap_or_default(), new);
    format!("--- {before}\n+++ {}\n{}", side('b'), diff.unified_diff().missing_newline_hint(false))
}
