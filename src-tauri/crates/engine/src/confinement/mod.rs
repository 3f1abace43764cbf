//! Gives each confined node the sandbox that the canvas calls for, and says where that falls short of a guardrail.

mod alerts;
mod enforcement;
mod links;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use patchbay_guard::confinement::{Enclosure, Protection, Sandbox, Surroundings, System, Wish, check_tree};
use patchbay_model::Kept::{Copied, Private};
use patchbay_model::api::{SandboxQuery, SandboxStatus, SandboxSupport};
use patchbay_model::{Canvas, Error, Kind, Node, NodeSettings, PathAccess, Reach, Result, State};
use patchbay_terminal::{Launch, Wrapper};

use crate::{Engine, blocking};

#[derive(Default)]
pub(crate) struct Confinement {
    /// The result of the self-test, once it has been run.
    system: Mutex<Option<Result<System>>>,
    /// Held from reading the canvas to replacing it with its enforcement brought up to date.
    assessing: Mutex<()>,
    watched: alerts::Watched,
    look_again: tokio::sync::Notify,
}

/// What a process is attached to.
pub(crate) enum Streams {
    /// It starts in `last_directory` if it can see that.
    Terminal {
        last_directory: Option<PathBuf>,
    },
    Pipes,
}

/// What a shell writes in the user's home just to run.
fn shell_state(name: &str) -> State {
    match name {
        "fish" => &[("{XDG_DATA_HOME:.local/share}/fish/", Private), ("{XDG_CONFIG_HOME:.config}/fish/", Copied)],
        "pwsh" => &[("{XDG_DATA_HOME:.local/share}/powershell/", Private)],
        _ => &[],
    }
}

impl Engine {
    fn sandbox_system(&self) -> Result<System> {
        let find = |name: &str| self.environment.find_outside(name, &self.root);
        self.confinement.system.lock().get_or_insert_with(|| System::probe(find, &self.scratch)).clone()
    }

    pub(crate) async fn sandbox_get(self: &Arc<Self>, SandboxQuery { again }: SandboxQuery) -> Result<SandboxSupport> {
        let engine = self.clone();
        blocking(move || {
            engine.confinement.system.lock().take_if(|_| again == Some(true));
            let problem = engine.sandbox_system().err().map(|error| error.message);
            engine.refresh_enforcement();
            Ok(SandboxSupport { available: problem.is_none(), problem })
        })
        .await
    }

    /// A node that asks for confinement never starts without it.
    pub(crate) fn check_confinement(&self, node: &Node) -> Result<()> {
        let Some(wish) = self.wish(node)? else { return Ok(()) };
        if node.is_external() {
            return Err(Error::unsupported(
                "Patchbay does not start an external agent, so cannot confine it. Confine its Terminals, or use the \
                 `command` driver.",
            ));
        }
        // What was missing may have been installed since.
        self.confinement.system.lock().take_if(|system| system.is_err());
        let unavailable = |error| Error::unsupported(format!("{error} Or switch confinement off."));
        self.sandbox_system().map_err(unavailable)?;
        check_tree(&wish, dirs::home_dir().as_deref(), &self.home.folders())
    }

    fn wish(&self, node: &Node) -> Result<Option<Wish>> {
        let (cwd, network, paths) = match &node.settings {
            NodeSettings::Terminal(it) if it.confined => (it.cwd.as_deref(), it.network != Some(false), &it.paths),
            NodeSettings::Agent(it) if it.confined => (None, true, &it.paths),
            _ => return Ok(None),
        };
        let tree = cwd.filter(|cwd| !self.leads_outside(&self.absolute(cwd))).map(|cwd| self.resolve(cwd));
        let tree = tree.filter(|tree| !tree.starts_with(&self.root) && node.worktree().is_none());
        let tree = tree.unwrap_or_else(|| self.tree_of(node));
        if let Some(added) =
            paths.iter().find(|it| it.access != PathAccess::Hide && self.leads_outside(&self.absolute(&it.path)))
        {
            return Err(Error::invalid(format!(
                "`{}` is a link to {}, and a sandbox could point it anywhere. Add that path instead.",
                added.path,
                self.resolve(&added.path).display()
            )));
        }
        let added = paths.iter().map(|added| (self.resolve(&added.path), added.access));
        let added = added.clone().chain(added.filter_map(|it| self.restriction_in_tree(node, it))).collect();
        Ok(Some(Wish { tree, is_tree_writable: !node.is_reviewer(), network, added }))
    }

    /// The files that are read-only for an agent, or for any agent that can run commands in a Terminal.
    fn guarded_within(&self, canvas: &Canvas, node: &Node) -> BTreeSet<PathBuf> {
        let agents = Reach::of(canvas, &node.id).nodes().filter(|it| it.kind() == Kind::Agent).collect::<Vec<_>>();
        let reaches = agents.into_iter().map(|agent| (agent, Reach::of(canvas, &agent.id)));
        let drives = |reach: &Reach| node.kind() == Kind::Terminal && reach.guardrail_on(node, |_, _| false).is_none();
        let concerned = reaches.filter(|(agent, reach)| agent.id == node.id || drives(reach));
        concerned.flat_map(|(_, reach)| self.guarded_in(&reach)).collect()
    }

    /// The real paths of the files that are read-only for the agent.
    pub(crate) fn guarded_in(&self, reach: &Reach) -> Vec<PathBuf> {
        let paths = reach.guarded_documents().into_iter().filter_map(|node| node.settings.document_path());
        self.with_counterparts(reach, paths.map(|path| self.resolve(path)).collect())
    }

    /// Wraps the launch in the node's sandbox, if it asks for one.
    pub(crate) fn confine(
        &self,
        node: &Node,
        launch: &mut Launch,
        scratch: &Path,
        streams: Streams,
    ) -> Result<Option<Sandbox>> {
        let (on_terminal, last_directory) = match streams {
            Streams::Terminal { last_directory } => (true, last_directory),
            Streams::Pipes => (false, None),
        };
        let Some(wish) = self.wish(node)? else {
            last_directory.into_iter().for_each(|directory| launch.cwd = directory);
            return Ok(None);
        };
        let (system, settings) = (self.sandbox_system()?, self.settings.get());
        let name = launch.program.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let state = match &node.settings {
            NodeSettings::Agent(agent) => patchbay_agent::vendor(agent).map_or(&[][..], |cli| cli.state),
            _ => shell_state(&name),
        };
        let arguments = launch.args.iter().map(PathBuf::from).filter(|it| it.is_absolute());
        let canvas = self.canvas();
        let wired = canvas.variables_of(&node.id).into_values().map(|path| self.absolute(path));
        let around = Surroundings {
            guarded: &self.guarded_within(&canvas, node),
            needed: arguments.chain(wired).filter(|it| !self.leads_outside(it)).collect(),
            program: &launch.program,
            secret: &self.home.folders(),
            caches: &self.caches,
            processes: settings.sandbox_processes,
            // The CLIs' runtimes reserve far more than they use.
            memory_mib: if node.kind() == Kind::Agent && !node.is_builtin() { 0 } else { settings.sandbox_memory_mib },
            state,
            scratch,
        };
        let sandbox = system.plan(wish, &around, &mut launch.env)?;
        let is_shown = |path: &PathBuf| sandbox.shows(path) && sandbox.shows(&patchbay_guard::canonical(path));
        launch.cwd =
            last_directory.into_iter().chain([launch.cwd.clone()]).find(is_shown).unwrap_or(sandbox.wish.tree.clone());
        if launch.share_through.is_some() {
            // The user's own history is hidden, and zsh complains of one that it cannot write.
            launch.env.insert("HISTFILE".into(), scratch.join("history").into());
            launch.pinned.push("HISTFILE".into());
        }
        let Enclosure { command, forks, prepare_thread } =
            system.enclose(&sandbox, &around, &launch.cwd, on_terminal)?;
        launch.wrapper = Some(Wrapper { command, forks, prepare_thread });
        Ok(Some(sandbox))
    }

    /// The sandbox that a command of the node's would get now, for the tools that act for it inside this process.
    pub(crate) fn sandbox_plan(&self, node: &Node) -> Result<Option<Sandbox>> {
        if !node.is_confined() {
            return Ok(None);
        }
        let scratch = tempfile::tempdir_in(&self.scratch).map_err(|error| Error::internal("plan a sandbox", error))?;
        let mut launch =
            Launch::new("/bin/sh".into(), Vec::new(), self.tree_of(node), self.environment.login_variables());
        self.confine(node, &mut launch, scratch.path(), Streams::Pipes)
    }

    /// Whether the node's own settings ask for a sandbox that its process does not have.
    pub(crate) fn lacks_sandbox(&self, node: &Node, sandbox: Option<&Sandbox>) -> bool {
        node.is_confined()
            && sandbox.is_none_or(|sandbox| self.wish(node).ok().flatten().as_ref() != Some(&sandbox.wish))
    }

    /// The sandbox as the human sees it, and whether a restart would change it.
    pub(crate) fn sandbox_status(
        &self,
        canvas: &Canvas,
        node: &Node,
        sandbox: Option<&Sandbox>,
    ) -> (Option<SandboxStatus>, bool) {
        let Some(sandbox) = sandbox else { return (None, node.is_confined()) };
        let wanted = self.guarded_within(canvas, node);
        let is_held = |file: &&PathBuf| sandbox.protection(file) == Protection::Held;
        let lapsed: Vec<_> = sandbox.lapsed_files().filter(|file| file.is_file()).collect();
        let is_stale = !node.is_confined()
            || self.lacks_sandbox(node, Some(sandbox))
            || lapsed.iter().any(|file| !sandbox.guarded_files().contains(*file))
            || wanted.iter().any(|file| !is_held(&file) && file.is_file())
            || sandbox.guarded_files().iter().filter(is_held).any(|file| !wanted.contains(file));
        let shown = |path: &PathBuf| path.strip_prefix(&self.root).unwrap_or(path).to_string_lossy().into_owned();
        let status = SandboxStatus {
            network: sandbox.wish.network,
            tree: sandbox.wish.tree.to_string_lossy().into_owned(),
            is_tree_writable: sandbox.wish.is_tree_writable,
            guarded: sandbox.guarded_files().iter().filter(is_held).map(shown).collect(),
            lapsed: lapsed.into_iter().map(shown).collect(),
        };
        (Some(status), is_stale)
    }
}
