//! Puts together one launch of an agent's program: its tools, its brief, its shell and its conversation.

use std::fmt::Write;
use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use patchbay_agent::{CLIS, Cli, Conversation, Files, Invocation, Program, Session, Witness};
use patchbay_model::api::{AgentCli, DriverRef, Empty, SetUpFile};
use patchbay_model::{AgentSettings, Canvas, Driver, Error, Kind, Node, NodeId, Reach, Result};
use patchbay_store::SavedConversation;
use patchbay_terminal::Launch;

use crate::children::Spawn;
use crate::{Engine, tools};

/// A brief names no more nodes than this.
const BRIEFED_NODES: usize = 30;

/// What an agent's current process was given.
pub(crate) struct Hosted {
    pub(super) cli: Option<&'static Cli>,
    pub(super) wish: Wish,
    pub(super) own_shell: bool,
    pub(super) lacks_set_up: bool,
    pub(super) is_resumed: bool,
    pub(super) is_fork: bool,
    pub(super) folder: String,
    pub(super) witness: Witness,
    pub(super) connected_at: OnceLock<Instant>,
}

/// What only a restart can change.
#[derive(PartialEq)]
pub(super) struct Wish {
    driver: Driver,
    model: Option<String>,
    words: Vec<String>,
    instructions: Option<String>,
    own_shell: bool,
}

impl Wish {
    pub(super) fn of(canvas: &Canvas, id: &NodeId, settings: &AgentSettings) -> Self {
        Self {
            driver: settings.driver,
            model: settings.model.clone(),
            words: settings.command.iter().flatten().chain(&settings.args).cloned().collect(),
            instructions: settings.instructions.clone(),
            own_shell: keeps_own_shell(canvas, id, settings),
        }
    }
}

pub(crate) fn keeps_own_shell(canvas: &Canvas, id: &NodeId, settings: &AgentSettings) -> bool {
    let has_terminal = || Reach::of(canvas, id).driven_terminals().next().is_some();
    !patchbay_agent::can_lose_shell(settings) || settings.own_shell || !has_terminal()
}

impl Engine {
    /// The program and where it starts. `equip_agent` adds the rest, once there is a folder for its files.
    pub(in crate::nodes) fn agent_launch(&self, node: &Node, settings: &AgentSettings) -> Result<Option<Launch>> {
        let Some(Program { name, install }) = patchbay_agent::program(settings) else { return Ok(None) };
        let program = self.environment.find(name, &self.root).ok_or_else(|| {
            let remedy =
                install.map_or("Install it, or give its full path".into(), |it| format!("Install it with `{it}`"));
            Error::invalid(format!("The program `{name}` was not found on PATH. {remedy}."))
        })?;
        let launch = Launch::new(program, Vec::new(), self.root.clone(), self.environment.login_variables());
        // What is wrong with the user's variables shows now, before the node is stored.
        self.invocation(node, settings, &launch, &self.scratch, None)?;
        Ok(Some(launch))
    }

    fn invocation(
        &self,
        node: &Node,
        settings: &AgentSettings,
        launch: &Launch,
        folder: &Path,
        conversation: Option<&Conversation>,
    ) -> Result<(Invocation, Wish, Witness)> {
        let (canvas, token, witness) =
            (self.canvas(), self.agents.token(&node.id), Witness::new(folder, launch.env.clone()));
        let wish = Wish::of(&canvas, &node.id, settings);
        let session = Session {
            settings,
            url: &self.mcp_url,
            token: token.reveal(),
            brief: &self.brief(&canvas, node),
            own_shell: wish.own_shell,
            conversation,
            witness: &witness,
            folder,
        };
        Ok((patchbay_agent::invocation(&session, launch.env.clone())?, wish, witness))
    }

    pub(crate) fn equip_agent(
        &self,
        node: &Node,
        launch: &mut Launch,
        scratch: &Path,
        saved: Option<SavedConversation>,
    ) -> Result<Option<Arc<Hosted>>> {
        let Some(settings) = node.agent() else { return Ok(None) };
        let (cli, folder) = (patchbay_agent::cli(settings.driver), launch.cwd.to_string_lossy().into_owned());
        let conversation = saved.filter(|saved| saved.driver == settings.driver && saved.folder == folder);
        let conversation = conversation.map(|saved| Conversation { id: saved.id, is_fork: saved.is_fork });
        let (invocation, wish, witness) = self.invocation(node, settings, launch, scratch, conversation.as_ref())?;
        write_all(&invocation.files)?;
        launch.args = invocation.args.into_iter().map(Into::into).collect();
        launch.env = invocation.env;
        launch.habits = Some(cli.map(|cli| cli.habits).unwrap_or_default());
        Ok(Some(Arc::new(Hosted {
            lacks_set_up: cli.is_some_and(|cli| self.missing_set_up(cli).is_ok_and(|files| !files.is_empty())),
            own_shell: invocation.own_shell,
            is_resumed: conversation.is_some(),
            is_fork: conversation.is_some_and(|it| it.is_fork),
            connected_at: OnceLock::new(),
            cli,
            wish,
            folder,
            witness,
        })))
    }

    /// How to start an ACP agent or Pi's RPC mode, and whether that leaves it a shell tool.
    pub(crate) fn program_spawn(&self, node: &Node) -> Result<(Spawn, bool)> {
        let none = || Error::unsupported(format!("{node} has no program."));
        let (settings, launch) = node.agent().zip(self.launch(node)?).ok_or_else(none)?;
        let scratch = self.folder_for_process()?;
        let (invocation, ..) = self.invocation(node, settings, &launch, scratch.path(), None)?;
        write_all(&invocation.files)?;
        let spawn = Spawn {
            args: invocation.args.into_iter().map(Into::into).collect(),
            // Unlike a tool, it needs the keys of its models.
            env: invocation.env.into_iter().map(|(name, value)| (name, Some(value))).collect(),
            agent: Some(node.id.clone()),
            scratch: Some(scratch),
            ..Spawn::new(launch.program, launch.cwd)
        };
        Ok((spawn, invocation.own_shell))
    }

    /// What the MCP server tells this agent. It has the brief too, if the agent gets that no other way.
    pub fn instructions_for(&self, agent: &NodeId) -> String {
        let canvas = self.canvas();
        let is_briefed = |it: &AgentSettings| {
            patchbay_agent::cli(it.driver).is_some_and(|cli| cli.set_up.is_none())
                || patchbay_agent::structured(it).is_some_and(|it| it.is_equipped_at_launch())
        };
        match canvas.node(agent).ok().filter(|node| !node.agent().is_some_and(is_briefed)) {
            Some(node) => self.brief(&canvas, node),
            None => tools::INSTRUCTIONS.to_owned(),
        }
    }

    fn brief(&self, canvas: &Canvas, agent: &Node) -> String {
        format!("{}\n\n{}", tools::INSTRUCTIONS, self.brief_of_node(canvas, agent))
    }

    /// Its label, its reach and its role.
    pub(crate) fn brief_of_node(&self, canvas: &Canvas, agent: &Node) -> String {
        let mut brief = format!("Your node is labelled {:?}.", agent.label);
        let reach = Reach::of(canvas, &agent.id);
        let others: Vec<_> = reach.nodes().filter(|it| it.id != agent.id && it.kind() != Kind::Schedule).collect();
        if !others.is_empty() {
            brief += " When you started, these were in your reach:";
        }
        for node in others.iter().take(BRIEFED_NODES) {
            let is_guarded = reach.guardrail_on(node, |a, b| self.is_same_file(a, b)).is_some();
            let _ =
                write!(brief, "\n- {} {:?}{}", node.kind(), node.label, if is_guarded { ", read-only" } else { "" });
        }
        if others.len() > BRIEFED_NODES {
            let _ = write!(brief, "\n- and {} more", others.len() - BRIEFED_NODES);
        }
        if let Some(role) = agent.agent().and_then(|it| it.instructions.as_deref()).filter(|it| !it.trim().is_empty()) {
            let _ = write!(brief, "\n\nYour role on this canvas:\n{role}");
        }
        brief
    }

    fn missing_set_up(&self, cli: &Cli) -> Result<Files> {
        let mut files = cli.set_up.map_or(Ok(Vec::new()), |files| files(&self.environment.login_variables()))?;
        files.retain(|(path, content)| !fs::read_to_string(path).is_ok_and(|there| there == *content));
        Ok(files)
    }

    pub(crate) async fn agents_clis(&self, _: Empty) -> Result<Vec<AgentCli>> {
        self.environment.load_login().await;
        let describe = |cli: &Cli| AgentCli {
            driver: cli.driver,
            name: cli.driver.name().to_owned(),
            installed: self.environment.find(cli.program, &self.root).is_some(),
            install: cli.install.to_owned(),
            set_up: (self.missing_set_up(cli).unwrap_or_default().into_iter())
                .map(|(path, content)| SetUpFile { path: path.to_string_lossy().into_owned(), content })
                .collect(),
        };
        Ok(CLIS.iter().map(describe).collect())
    }

    /// Writes what `agents_clis` showed, and restarts the nodes that were waiting for it.
    pub(crate) async fn agents_set_up(self: &Arc<Self>, DriverRef { driver }: DriverRef) -> Result<Empty> {
        let cli = patchbay_agent::cli(driver).filter(|cli| cli.set_up.is_some());
        let cli = cli.ok_or_else(|| Error::invalid(format!("{} needs no setting up.", driver.name())))?;
        self.environment.load_login().await;
        write_all(&self.missing_set_up(cli)?)?;
        for node in &self.canvas().nodes {
            if self.hosted(node).is_some_and(|it| it.lacks_set_up && it.wish.driver == driver) {
                self.restart(self.known_pty(node)?, true).await?;
            }
        }
        Ok(Empty {})
    }

    pub(super) fn hosted(&self, node: &Node) -> Option<Arc<Hosted>> {
        self.known_pty(node).ok()?.hosted()
    }
}

fn write_all(files: &Files) -> Result<()> {
    files.iter().try_for_each(|(path, content)| {
        let written = path.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::write(path, content));
        written.map_err(|error| Error::internal(format_args!("write {}", path.display()), error))
    })
}
