//! From a definition's program to a running process.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_extensions::definitions::{Program, Variables};
use patchbay_extensions::{Process, Spawner};
use patchbay_guard::canonical;
use patchbay_model::{Code, Error, NodeId, Result};

use crate::Engine;
use crate::children::Spawn;
use crate::workspace::{holds_home, path_from};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    UsersServer,
    UsersTool,
    /// A server or a tool that the workspace defines, and the human has trusted.
    Workspaces,
    LanguageServer,
}

impl Role {
    pub fn of_tool(is_workspaces: bool) -> Self {
        if is_workspaces { Self::Workspaces } else { Self::UsersTool }
    }
}

impl Engine {
    /// A bare name is never found in the workspace, which could otherwise stand in for `npx` or `python`.
    pub(super) fn find_program(&self, word: &str, role: Role, tree: &Path) -> Result<PathBuf> {
        let is_outside = |path: &PathBuf| {
            let (real, trees) = (canonical(path), [&self.root, tree]);
            // Opening the home folder does not make the user's own programs a repository's.
            let holds = |tree: &&Path| (path.starts_with(tree) || real.starts_with(tree)) && !holds_home(tree);
            path.is_absolute() && !trees.iter().any(holds)
        };
        let advice = if word.contains(' ') { " Put its arguments in `args`: no shell reads a command." } else { "" };
        let missing = |cause: String| Error::not_found(cause + advice);
        if !word.contains(std::path::is_separator) {
            let found = which::which_in_all(word, self.environment.path(), tree).into_iter().flatten().find(is_outside);
            return found.ok_or_else(|| missing(format!("`{word}` was not found on PATH outside the workspace.")));
        }
        let path = path_from(if role == Role::Workspaces { tree } else { self.home.config_folder() }, word);
        if role == Role::LanguageServer && !is_outside(&path) {
            return Err(Error::new(Code::Denied, format!("{word} is inside the workspace, so it is not run.")));
        }
        which::which(&path).map_err(|_| missing(format!("{} is missing or not executable.", path.display())))
    }

    pub(super) async fn variables_for_extensions(&self) -> BTreeMap<OsString, OsString> {
        self.environment.load_login().await;
        self.tool_variables()
    }

    /// The program with its variables filled in, and the file that would be run.
    pub(super) async fn resolve_program(
        &self,
        program: &Program,
        role: Role,
        tree: &Path,
    ) -> Result<(Program, PathBuf)> {
        let program = Variables { environment: &self.variables_for_extensions().await, tree }.program(program)?;
        self.find_program(&program.words[0], role, tree).map(|file| (program, file))
    }

    pub(super) async fn start_program(
        self: &Arc<Self>,
        program: &Program,
        role: Role,
        tree: &Path,
        agent: Option<NodeId>,
    ) -> Result<Process> {
        let (Program { words, env, cwd }, file) = self.resolve_program(program, role, tree).await?;
        let is_confined = agent.as_ref().is_some_and(|agent| !self.gets_servers(agent));
        if is_confined
            && !file.starts_with(tree)
            && self.home.folders().iter().any(|it| canonical(&file).starts_with(it))
        {
            let message = "Its program is in Patchbay's own folder, which a sandbox hides. The human can move it.";
            return Err(Error::new(Code::Denied, message));
        }
        let cwd = match cwd {
            Some(cwd) => path_from(tree, &cwd),
            // It starts unasked, and in the tree `npx` or `python -m` would run the repository's code in its place.
            None if role == Role::UsersServer => {
                let folder = self.scratch.join("mcp");
                std::fs::create_dir_all(&folder).map_err(|error| Error::internal("make the server's folder", error))?;
                folder
            }
            None => tree.to_owned(),
        };
        let args = words.into_iter().skip(1).map(OsString::from).collect();
        let env = env.into_iter().map(|(name, value)| (name.into(), Some(value.into()))).collect();
        let mut child = self.start_child(Spawn { args, env, agent, ..Spawn::new(file, cwd) }).await?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((stdin, stdout), stderr) = pipes.ok_or_else(|| Error::internal("start the program", "it has no pipes"))?;
        Ok(Process { stdin, stdout, stderr, exit: Box::pin(async move { child.wait().await }) })
    }

    pub(super) fn spawner(self: &Arc<Self>, program: &Program, role: Role, tree: &Path) -> Spawner {
        let (engine, program, tree) = (self.clone(), program.clone(), tree.to_owned());
        Box::new(move || {
            let (engine, program, tree) = (engine.clone(), program.clone(), tree.clone());
            Box::pin(async move { engine.start_program(&program, role, &tree, None).await })
        })
    }
}
