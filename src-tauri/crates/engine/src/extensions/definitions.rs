//! Gathers the definitions from the user's `config.toml` and the workspace's own files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_extensions::definitions::{
    LspDefinition, McpDefinition, ReadOnly, Tables, ToolDefinition, read_mcp_json, read_toml,
};
use patchbay_extensions::lsp::known_servers;
use patchbay_extensions::names;
use patchbay_guard::canonical;
use patchbay_model::api::{ExtensionKind, ExtensionState, ExtensionStatus, WorkspaceDefinition};
use patchbay_model::{Code, Error, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use crate::Engine;
use crate::builtin::tools::is_own_tool;
use crate::documents::read_text;
use crate::workspace::path_from;

const WORKSPACE_CONFIG: &str = ".patchbay/config.toml";
const MCP_JSON: &str = ".mcp.json";
/// Permissions that are no tool's name.
const OTHER_PERMISSIONS: [&str; 1] = ["external_directory"];

pub(super) struct Defined<T> {
    pub name: String,
    /// `None` for a well-known language server.
    pub file: Option<String>,
    pub is_workspaces: bool,
    /// `None` if it is switched off.
    pub parsed: Result<Option<Arc<T>>>,
}

impl<T> Defined<T> {
    pub fn usable(&self, is_trusted: bool) -> Option<&Arc<T>> {
        self.parsed.as_ref().ok()?.as_ref().filter(|_| is_trusted || !self.is_workspaces)
    }

    /// As far as the definition tells.
    pub fn state(&self, is_trusted: bool) -> ExtensionState {
        let status = match &self.parsed {
            Err(_) => ExtensionStatus::Failed,
            Ok(None) => ExtensionStatus::Disabled,
            Ok(Some(_)) if self.usable(is_trusted).is_none() => ExtensionStatus::Untrusted,
            Ok(Some(_)) => ExtensionStatus::Idle,
        };
        let problem = self.parsed.as_ref().err().map(|error| error.message.clone());
        ExtensionState { name: self.name.clone(), file: self.file.clone(), status, problem, stderr: None, tree: None }
    }
}

#[derive(Default)]
pub(super) struct Definitions {
    pub mcp: Vec<Defined<McpDefinition>>,
    pub tools: Vec<Defined<ToolDefinition>>,
    /// In the order of preference.
    pub lsp: Vec<Defined<LspDefinition>>,
    /// What the human is asked to trust, and the digest of that.
    pub of_workspace: Vec<WorkspaceDefinition>,
    pub digest: String,
    /// Each file that this was made from, with what reading it gave.
    inputs: Vec<(PathBuf, Result<String>)>,
}

struct Source<'a> {
    file: &'a str,
    /// What a schema's path starts from.
    folder: &'a Path,
    is_workspaces: bool,
}

fn read(path: &Path) -> Result<String> {
    read_text(&canonical(path))
}

impl Engine {
    /// As the files are now.
    pub(super) fn definitions(&self) -> Arc<Definitions> {
        let mut kept = self.extensions.definitions.lock();
        kept.take_if(|it| it.inputs.iter().any(|(path, text)| read(path) != *text));
        kept.get_or_insert_with(|| Arc::new(Definitions::load(self.home.config_folder(), &self.root))).clone()
    }
}

impl Definitions {
    /// The first definition of a name holds, so a workspace cannot put its own in place of one of the user's.
    fn load(config: &Path, root: &Path) -> Self {
        let mut all = Self::default();
        let users = config.join("config.toml");
        all.add_file(&Source { file: &users.to_string_lossy(), folder: config, is_workspaces: false }, read_toml);
        all.add_file(&Source { file: WORKSPACE_CONFIG, folder: root, is_workspaces: true }, read_toml);
        all.add_file(&Source { file: MCP_JSON, folder: root, is_workspaces: true }, read_mcp_json);
        for (name, known) in known_servers() {
            if all.lsp.iter().all(|it| it.name != name || it.is_workspaces) {
                let parsed = Ok(Some(Arc::new(known)));
                all.lsp.push(Defined { name: name.to_owned(), file: None, is_workspaces: false, parsed });
            }
        }
        let trusted: Vec<_> = all.of_workspace.iter().map(|it| json!([it.kind, it.name, it.definition])).collect();
        all.digest = Sha256::digest(json!(trusted).to_string()).iter().map(|byte| format!("{byte:02x}")).collect();
        all
    }

    fn read(&mut self, path: PathBuf) -> Result<String> {
        let text = read(&path);
        self.inputs.push((path, text.clone()));
        text
    }

    fn add_file(&mut self, source: &Source, parse: fn(&str) -> Result<Tables>) {
        let Tables { mcp, tools, lsp } = match self.read(source.folder.join(source.file)).and_then(|it| parse(&it)) {
            Ok(tables) => tables,
            Err(error) if error.code == Code::NotFound => return,
            Err(error) => {
                add(&mut self.mcp, source, source.file, Err(error.clone()));
                if source.file != MCP_JSON {
                    add(&mut self.tools, source, source.file, Err(error.clone()));
                }
                if !source.is_workspaces {
                    add(&mut self.lsp, source, source.file, Err(error.clone()));
                }
                return self.show(source, ExtensionKind::Mcp, source.file, Value::Null, Some(error.message));
            }
        };
        for (name, written) in mcp {
            let mut parsed = McpDefinition::parse(&written);
            if source.is_workspaces {
                parsed.iter_mut().flatten().for_each(|it| it.read_only = ReadOnly::All(false));
            }
            let problem = add(&mut self.mcp, source, &name, parsed);
            self.show(source, ExtensionKind::Mcp, &name, written, problem);
        }
        for (name, written) in tools {
            self.add_tool(source, &name, written);
        }
        for (name, written) in lsp {
            let known = known_servers().find(|(it, _)| *it == name).map(|(_, known)| known);
            let parsed = match source.is_workspaces {
                true => Err(Error::unsupported("Only your own config.toml can define a language server.")),
                false => LspDefinition::parse(&written, known.as_ref()),
            };
            add(&mut self.lsp, source, &name, parsed);
        }
    }

    fn add_tool(&mut self, source: &Source, name: &str, mut written: Value) {
        let read_schema = |file: &str| {
            let path = path_from(source.folder, file);
            if source.is_workspaces && !canonical(&path).starts_with(source.folder) {
                return Err(Error::invalid(format!("The schema {file} is outside the workspace.")));
            }
            self.read(path)
        };
        let mut parsed = check_tool_name(name).and_then(|()| ToolDefinition::parse(&written, read_schema));
        if let Ok(Some(tool)) = &mut parsed {
            tool.read_only &= !source.is_workspaces;
            // The model reads the schema, so a change to its file is a change to the definition.
            written["schema"] = tool.schema.offered.clone();
        }
        let problem = add(&mut self.tools, source, name, parsed);
        self.show(source, ExtensionKind::Tool, name, written, problem);
    }

    fn show(&mut self, source: &Source, kind: ExtensionKind, name: &str, definition: Value, problem: Option<String>) {
        if source.is_workspaces {
            let (name, file) = (name.to_owned(), source.file.to_owned());
            self.of_workspace.push(WorkspaceDefinition { kind, name, file, definition, problem });
        }
    }
}

/// Judges `[table.name]` of the user's own file, which is in `folder`.
pub(crate) fn check_definition(table: &str, name: &str, written: &Value, folder: &Path) -> Result<()> {
    match table {
        "mcp" => McpDefinition::parse(written).map(drop),
        "lsp" => {
            let known = known_servers().find(|(it, _)| *it == name).map(|(_, known)| known);
            LspDefinition::parse(written, known.as_ref()).map(drop)
        }
        _ => check_tool_name(name).and(ToolDefinition::parse(written, |file| read(&path_from(folder, file))).map(drop)),
    }
}

/// Returns what is wrong with it.
fn add<T>(all: &mut Vec<Defined<T>>, source: &Source, name: &str, parsed: Result<Option<T>>) -> Option<String> {
    let parsed = match all.iter().find(|it| it.name == name).and_then(|it| it.file.as_ref()) {
        Some(file) => Err(Error::new(Code::Conflict, format!("{file} defines the same name, and that one holds."))),
        None => parsed.map(|it| it.map(Arc::new)),
    };
    let problem = parsed.as_ref().err().map(|error| error.message.clone());
    let (name, file) = (name.to_owned(), Some(source.file.to_owned()));
    all.push(Defined { name, file, is_workspaces: source.is_workspaces, parsed });
    problem
}

fn check_tool_name(name: &str) -> Result<()> {
    if !names::is_valid(name) {
        return Err(Error::invalid("A name is a letter and then up to 63 letters, digits, `_` or `-`."));
    }
    if is_own_tool(name) || OTHER_PERMISSIONS.contains(&name) || name.starts_with(names::MCP_PREFIX) {
        return Err(Error::invalid("Patchbay uses this name itself. Choose another."));
    }
    Ok(())
}
