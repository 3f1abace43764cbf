//! Makes a worktree for a node, and moves nodes between trees.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use patchbay_guard::canonical;
use patchbay_model::api::{Batch, CreatedWorktree, Empty, NewWorktree, TreeTerminal, WorktreeDefaults, WorktreeMove};
use patchbay_model::{
    Actor, Change, Code, Error, Guardrail, InheritedSandbox, Kind, NewNode, Node, NodeId, NodeSettings, NodeUpdate,
    Reach, Result, RunId, TerminalSettings,
};
use patchbay_store::{SavedWorktree, WorktreeRecipe};
use patchbay_terminal::check_command;

use super::copying::copy_files;
use super::gone;
use super::repository::{Repository, conflict};
use crate::access::Access;
use crate::runs::Order;
use crate::{Engine, blocking};

/// For a new shell's first prompt.
const SETUP_WAIT: Duration = Duration::from_secs(30);
const MAX_NAME_CHARS: usize = 60;

impl Repository {
    /// Beside the repository, where its own tools do not find a second copy of every file.
    pub fn trees_folder(&self) -> PathBuf {
        canonical(&self.top.with_added_extension("worktrees"))
    }

    async fn check_new_branch(&self, branch: &str) -> Result<()> {
        let is_odd = branch.starts_with('-') || branch.contains('\0') || ["HEAD", "@"].contains(&branch);
        if is_odd || !self.call(["check-ref-format", &format!("refs/heads/{branch}")]).output().await?.status.success()
        {
            return Err(Error::invalid(format!(
                "`{branch:.200}` cannot name a branch. Use something like `fix/login`, with no spaces and no dash in front."
            )));
        }
        match self.tip(branch).await {
            Some(_) => Err(conflict(format!(
                "The branch `{branch}` already exists. Choose a new name; the new branch can start from it."
            ))),
            None => Ok(()),
        }
    }

    async fn starting_commit(&self, start: Option<&str>) -> Result<String> {
        let commit = match start {
            None => self.head().await?,
            Some(name) => (self.git.commit(&self.top, name).await)
                .ok_or_else(|| Error::invalid(format!("There is no branch or commit `{name:.200}` to start from.")))?,
        };
        let kind = self.call(["cat-file", "-t", &format!("{commit}:{}", self.folder)]).text().await;
        if !kind.is_ok_and(|kind| kind == "tree") {
            let folder = &self.folder;
            return Err(Error::invalid(format!("The folder {folder} is not committed, so a worktree would lack it.")));
        }
        Ok(commit)
    }

    /// Takes back a worktree that was being made. Each step fails harmlessly if it did not get that far.
    async fn abandon(&self, path: &str, branch: &str, commit: &str) {
        let _ = self.call(["worktree", "remove", "--force", "--force", "--", path]).output().await;
        let _ = self.call(["update-ref", "-d", &format!("refs/heads/{branch}"), commit]).output().await;
        let _ = std::fs::remove_dir(self.trees_folder());
    }
}

impl Engine {
    pub(crate) async fn worktrees_defaults(&self, _: Empty) -> Result<WorktreeDefaults> {
        let repository = self.repository().await?;
        repository.starting_commit(None).await?;
        let usual = || WorktreeRecipe { copy: vec![".env".into(), ".env.local".into()], setup: String::new() };
        let recipe = self.store.worktree_recipe().await?.unwrap_or_else(usual);
        let mut copy = Vec::new();
        for pattern in recipe.copy {
            if repository.untracked(std::slice::from_ref(&pattern)).await.is_ok() {
                copy.push(pattern);
            }
        }
        let parent = repository.trees_folder().to_string_lossy().into_owned();
        Ok(WorktreeDefaults { parent, start: self.git.branch(&self.root).await, copy, setup: recipe.setup })
    }

    /// All or nothing, but for the set-up command.
    pub(crate) async fn worktrees_create(self: &Arc<Self>, new: NewWorktree) -> Result<CreatedWorktree> {
        let changing = self.worktrees.changing.lock().await;
        let (node, repository, branch) = (self.movable(&new.node)?, self.repository().await?, new.branch.as_str());
        let recipe = WorktreeRecipe { copy: new.copy.unwrap_or_default(), setup: new.setup.unwrap_or_default() };
        let setup = Some(recipe.setup.trim()).filter(|setup| !setup.is_empty());
        setup.map_or(Ok(()), check_command)?;
        let commit = repository.starting_commit(new.start.as_deref()).await?;
        repository.check_new_branch(branch).await?;
        let files = repository.untracked(&recipe.copy).await?;
        let path = self.place_for(&repository, branch, new.path.as_deref()).await?;

        let make = async {
            let add = repository.call(["worktree", "add", "--quiet", "--no-track", "-b", branch, "--", &path, &commit]);
            // A partial clone may lack the files of another commit.
            add.env("GIT_NO_LAZY_FETCH", "0").bytes().await?;
            let (from, to) = (repository.top.clone(), PathBuf::from(&path));
            let tree = SavedWorktree {
                path: path.clone(),
                folder: repository.folder.clone(),
                branch: Some(branch.to_owned()),
                copied: blocking(move || copy_files(&from, &to, files)).await?,
                first_port: self.claim_ports(&path).await?,
            };
            self.remember_worktree(&tree).await?;
            self.store.save_worktree_recipe(&recipe).await?;
            self.move_node(&node, Some(&path), new.terminal.unwrap_or_default()).await
        };
        let terminal = match make.await {
            Ok(terminal) => terminal,
            Err(error) => {
                repository.abandon(&path, branch, &commit).await;
                self.forget_worktree(&path).await?;
                return Err(error);
            }
        };
        let worktree = self.find_worktree(&path).await?;
        drop(changing);
        let started = match setup {
            Some(command) => self.set_up(&terminal, command).await,
            None => Ok(None),
        };
        let setup_problem = started.as_ref().err().map(|error| error.message.clone());
        Ok(CreatedWorktree { worktree, terminal, setup_run: started.ok().flatten(), setup_problem })
    }

    async fn place_for(&self, repository: &Repository, branch: &str, chosen: Option<&str>) -> Result<String> {
        let trees: Vec<_> = self.worktrees_list(Empty {}).await?.into_iter().map(|it| PathBuf::from(it.path)).collect();
        let is_free = |path: &PathBuf| path.symlink_metadata().is_err() && !trees.contains(path);
        let path = match chosen {
            Some(chosen) => self.resolve(chosen),
            None => {
                let plain = |c: char| if c.is_alphanumeric() || "._".contains(c) { c } else { '-' };
                let name: String = branch.chars().map(plain).take(MAX_NAME_CHARS).collect();
                let names = [name.clone()].into_iter().chain((2..).map(|n| format!("{name}-{n}")));
                names.map(|name| repository.trees_folder().join(name)).find(is_free).unwrap_or_default()
            }
        };
        let problem = if !is_free(&path) {
            "something is there already"
        } else if trees.iter().chain([&repository.top]).any(|tree| path.starts_with(tree)) {
            "that is inside a checkout of the repository"
        } else if self.home.folders().iter().any(|own| path.starts_with(own)) {
            "that is Patchbay's own folder, which sandboxes cannot see"
        } else if temporary_folders().any(|it| path.starts_with(&it) && !repository.top.starts_with(&it)) {
            "the system empties temporary folders, and uncommitted work would be lost"
        } else if let Some(path) = path.to_str().filter(|path| !path.contains(char::is_control)) {
            return Ok(path.to_owned());
        } else {
            "that path is not plain text"
        };
        Err(Error::invalid(format!(
            "A worktree cannot be made at {}: {problem}. Choose another folder.",
            path.display()
        )))
    }

    async fn set_up(self: &Arc<Self>, terminal: &NodeId, command: &str) -> Result<Option<RunId>> {
        let pty = self.pty(&self.movable(terminal)?).await?;
        // If the shell is still starting after this, the run says so.
        let _ = tokio::time::timeout(SETUP_WAIT, pty.terminal.first_prompt()).await;
        let (terminal, wait) = (terminal.as_str(), SETUP_WAIT);
        let order = Order { actor: &Actor::Human, terminal, command: command.to_owned(), cause: None, wait };
        match self.start_run(order, &self.closing).await {
            Err(error) if error.code == Code::Unsupported => {
                pty.terminal.input(format!("{command}\r").into_bytes()).map(|()| None)
            }
            started => started.map(Some),
        }
    }

    pub(crate) async fn worktrees_move(self: &Arc<Self>, order: WorktreeMove) -> Result<Empty> {
        let _changing = self.worktrees.changing.lock().await;
        let node = self.movable(&order.node)?;
        if let Some(path) = &order.worktree {
            if self.find_worktree(path).await?.is_missing {
                return Err(gone(path));
            }
            if self.worktrees.saved(path).is_none() {
                let (folder, first_port) = (self.repository().await?.folder, self.claim_ports(path).await?);
                let tree = SavedWorktree { path: path.clone(), folder, branch: None, first_port, copied: Vec::new() };
                self.remember_worktree(&tree).await?;
            }
        }
        self.move_node(&node, order.worktree.as_deref(), order.terminal.unwrap_or_default()).await.map(|_| Empty {})
    }

    fn movable(&self, node: &NodeId) -> Result<Node> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Terminal, Kind::Agent], Access::Write)
    }

    /// An Agent gets a Terminal in a worktree, unless it is wired to one there. Returns that, or else the node.
    async fn move_node(self: &Arc<Self>, node: &Node, tree: Option<&str>, wish: TreeTerminal) -> Result<NodeId> {
        let mut changes = vec![Change::UpdateNode(NodeUpdate::setting(node.id.clone(), "worktree", tree))];
        let mut terminal = node.id.clone();
        if node.kind() == Kind::Agent && tree.is_some() {
            let canvas = self.canvas();
            let there = canvas.wires_of(&node.id).find(|(_, it)| it.kind() == Kind::Terminal && it.worktree() == tree);
            terminal = there.map_or_else(NodeId::generate, |(_, it)| it.id.clone());
            if there.is_none() {
                changes.extend(self.terminal_for(node, &terminal, tree, wish));
            }
        }
        self.canvas_apply(Batch { changes, gesture: None }).await.map(|_| terminal)
    }

    /// Every agent in reach gets the new Terminal, so it inherits as one that an agent adds does.
    fn terminal_for(&self, agent: &Node, id: &NodeId, tree: Option<&str>, wish: TreeTerminal) -> Vec<Change> {
        let canvas = self.canvas();
        let reach = Reach::of(&canvas, &agent.id);
        let sandbox = InheritedSandbox::strictest(reach.nodes(), &|path| self.locate(path, &self.root));
        let confined = agent.is_confined() || wish.confined.unwrap_or(sandbox.is_some());
        let InheritedSandbox { is_offline, paths } = sandbox.filter(|_| confined).unwrap_or_default();
        let (network, worktree) = (is_offline.then_some(false), tree.map(str::to_owned));
        let settings =
            NodeSettings::Terminal(TerminalSettings { confined, network, paths, worktree, ..Default::default() });
        let wires = reach.nodes().filter(|it| it.kind() == Kind::Agent).filter_map(|it| {
            let guardrail = Reach::of(&canvas, &it.id).only_watches().then_some(Guardrail::TerminalReadOnly);
            let wire = Change::Connect { id: None, a: it.id.clone(), b: id.clone(), env: None, guardrail };
            (it.id == agent.id || guardrail.is_some()).then_some(wire)
        });
        let terminal = NewNode { id: Some(id.clone()), x: wish.x, y: wish.y, ..settings.into() };
        [Change::AddNode(terminal)].into_iter().chain(wires).collect()
    }
}

fn temporary_folders() -> impl Iterator<Item = PathBuf> {
    let usual = ["/tmp", "/var/tmp", "/dev/shm", "/run/user"].map(|folder| Path::new(folder).to_owned());
    usual.into_iter().chain([std::env::temp_dir()]).map(|folder| canonical(&folder))
}
