//! Keeps one process running for each node that has a program, as its settings are now.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_agent::chat::{Calls, Choice};
use patchbay_model::api::{Abilities, ChatProcess, NoticeKind};
use patchbay_model::{AgentSettings, Canvas, Code, Driver, Error, Node, NodeId, Result, Role, SandboxPath};
use serde_json::Value;
use tokio::sync::{Notify, mpsc};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::link::Link;
use super::{Attention, Program, State};
use crate::nodes::keeps_own_shell;
use crate::{Engine, blocking, tools};

/// A program that has printed only other things for this long is not going to speak the protocol.
const ASTRAY: Duration = Duration::from_secs(20);

/// What a process is started with.
#[derive(Clone, PartialEq)]
pub(super) struct Wish {
    pub driver: Driver,
    command: Vec<String>,
    pub tree: PathBuf,
    is_confined: bool,
    details: Details,
}

/// What can wait until a restart loses nothing.
#[derive(Clone, PartialEq)]
struct Details {
    args: Vec<String>,
    instructions: Option<String>,
    own_shell: bool,
    sandbox: Option<(Option<Role>, Vec<SandboxPath>, Vec<PathBuf>)>,
}

impl Engine {
    fn wish_for_program(&self, canvas: &Canvas, node: &Node) -> Option<Wish> {
        let settings @ AgentSettings { driver, confined, .. } = node.agent().filter(|_| node.has_program())?;
        let details = Details {
            args: settings.args.clone(),
            instructions: settings.instructions.clone(),
            own_shell: keeps_own_shell(canvas, &node.id, settings),
            sandbox: confined.then(|| (settings.role, settings.paths.clone(), self.guarded_files(&node.id))),
        };
        let command = settings.command.clone().unwrap_or_default();
        Some(Wish { driver: *driver, command, tree: self.tree_of(node), is_confined: *confined, details })
    }

    /// Starts, replaces and ends programs as the canvas calls for.
    pub(crate) fn follow_programs(self: &Arc<Self>) {
        let working: Vec<_> = self.chats.workers.lock().keys().cloned().collect();
        let (mut programs, canvas) = (self.chats.programs.0.lock(), self.canvas());
        for (_, program) in programs.extract_if(|id, _| !canvas.node(id).is_ok_and(Node::has_program)) {
            program.dismiss();
        }
        for node in &canvas.nodes {
            let Some(wish) = self.wish_for_program(&canvas, node) else { continue };
            match programs.get(&node.id) {
                Some(old) if old.will_do(&wish, working.contains(&node.id)) => old.changed.notify_one(),
                _ => self.replace_program(&mut programs, node, wish),
            }
        }
        drop(programs);
        self.refresh_chats();
    }

    /// Whether a restart would change anything.
    pub(crate) fn has_stale_program(&self, canvas: &Canvas, node: &Node) -> bool {
        self.program_of(&node.id).is_some_and(|it| self.wish_for_program(canvas, node).as_ref() != Some(&it.wish))
    }

    pub(crate) fn restart_program(self: &Arc<Self>, agent: &NodeId) {
        self.chats.abort(agent);
        let (mut programs, canvas) = (self.chats.programs.0.lock(), self.canvas());
        if let Ok(node) = canvas.node(agent)
            && let Some(wish) = self.wish_for_program(&canvas, node)
        {
            self.replace_program(&mut programs, node, wish);
        }
        drop(programs);
        self.refresh_chats();
        self.refresh_agent(agent);
    }

    /// Each holds the engine.
    pub(crate) fn forget_programs(&self) {
        self.chats.programs.0.lock().clear();
    }

    fn replace_program(self: &Arc<Self>, programs: &mut HashMap<NodeId, Arc<Program>>, node: &Node, wish: Wish) {
        if self.chats.is_closing.load(Ordering::SeqCst) {
            return;
        }
        let old = programs.remove(&node.id).inspect(|old| old.dismiss());
        let mut state = State {
            process: ChatProcess::Starting,
            can: Abilities { steer: wish.driver == Driver::PiRpc, ..Abilities::default() },
            own_shell: wish.details.own_shell,
            commands: Vec::new(),
            modes: Choice::default(),
            models: Choice::default(),
            own_model: None,
            has_other_model: false,
            open: None,
            is_blank: false,
            attention: Attention::Ignored,
            turn: None,
            calls: Calls::new(wish.tree.clone(), tools::exists),
            answered: HashMap::new(),
            refusals: HashMap::new(),
            terminals: HashMap::new(),
            serving: HashMap::new(),
            acp: Default::default(),
        };
        // So that a client's controls stay where they are.
        if let Some(old) = old.as_ref().filter(|it| (it.wish.driver, &it.wish.command) == (wish.driver, &wish.command))
        {
            let old = old.state.lock();
            (state.can, state.modes, state.models) = (old.can, old.modes.clone(), old.models.clone());
        }
        let known = node.agent().and_then(patchbay_agent::structured);
        let name = known.map_or_else(|| format!("`{}`", wish.command.first().map_or("", |it| it)), |it| it.name.into());
        let ((link, to_write), (tell, heard)) = (Link::new(), mpsc::unbounded_channel());
        let program = Arc::new(Program {
            engine: self.clone(),
            agent: node.id.clone(),
            state: Mutex::new(state),
            heard: Arc::new(heard.into()),
            extension: Default::default(),
            changed: Notify::new(),
            gone: CancellationToken::new(),
            name,
            wish,
            link,
            tell,
        });
        programs.insert(node.id.clone(), program.clone());
        self.spawn_until_closed(program.supervise(node.clone(), to_write, old.map(|old| old.gone.clone())));
    }
}

impl Program {
    fn will_do(&self, wish: &Wish, is_working: bool) -> bool {
        let state = self.state.lock();
        let would_lose = state.process == ChatProcess::Running && (is_working || !(state.is_blank || state.can.reopen));
        *wish == self.wish || (would_lose && Wish { details: self.wish.details.clone(), ..wish.clone() } == self.wish)
    }

    fn dismiss(&self) {
        self.link.close(Error::new(Code::Conflict, format!("{} was restarted or replaced.", self.name)));
    }

    /// Ends it, and shows why.
    pub(super) fn fail(&self, error: Error) {
        if self.link.closed.is_cancelled() {
            return;
        }
        let stderr = self.link.log(|log| {
            self.engine
                .redactor()
                .redact(&patchbay_terminal::plain_text(log.replace('\n', "\r\n").as_bytes()))
                .into_owned()
        });
        let is_in_turn = {
            let mut state = self.state.lock();
            state.process = ChatProcess::Dead { cause: error.message.clone(), stderr };
            state.turn.is_some()
        };
        self.engine.refresh_chats();
        // A turn tells of its own failure.
        if !is_in_turn {
            self.engine.own_turn_ended(&self.agent, NoticeKind::Crashed, Some(error.message.clone()));
        }
        self.link.close(error);
    }

    async fn supervise(
        self: Arc<Self>,
        node: Node,
        to_write: mpsc::UnboundedReceiver<Value>,
        old: Option<CancellationToken>,
    ) {
        let (engine, _gone) = (&self.engine, self.gone.clone().drop_guard());
        if let Some(old) = old {
            old.cancelled().await;
        }
        let start = async {
            engine.prepare_launch(&node).await;
            let first = engine.start_first_or_after(&node).await;
            let (planner, node) = (engine.clone(), node.clone());
            let (spawn, own_shell) = blocking(move || planner.program_spawn(&node)).await?;
            self.state.lock().own_shell = own_shell;
            Ok((engine.start_child(spawn).await?, first))
        };
        let (mut child, first) = match self.link.closed.run_until_cancelled(start).await {
            Some(Ok(started)) => started,
            Some(Err(error)) => return self.fail(error),
            None => return,
        };
        let hear = |record| if self.is_pi() { self.hear_pi(record) } else { self.hear_acp(record) };
        tokio::select! {
            biased;
            () = self.link.closed.cancelled() => {}
            Err(error) = self.attend(&node, first) => self.fail(error),
            end = self.link.pump(&mut child, to_write, hear) => self.fail(self.ended(&end)),
        }
        self.release_terminals().await;
        child.end_with_daemons().await;
    }

    /// `first` keeps others of its kind waiting until it is up.
    async fn attend(self: &Arc<Self>, node: &Node, first: Option<DropGuard>) -> Result<()> {
        self.come_up(node).await?;
        drop(first);
        self.announce().await?;
        loop {
            self.changed.notified().await;
            self.catch_up().await?;
        }
    }

    fn ended(&self, how: &str) -> Error {
        let protocol = if self.is_pi() { "Pi's RPC" } else { "ACP" };
        let stray = format!(" What it printed is not {protocol}: check its command.");
        Error::new(Code::Internal, format!("{} {how}.{}", self.name, if self.link.is_astray() { &stray } else { "" }))
    }

    async fn come_up(self: &Arc<Self>, node: &Node) -> Result<()> {
        let greeted = async { if self.is_pi() { self.greet_pi().await } else { self.greet_acp(node).await } };
        let astray = async {
            tokio::time::sleep(ASTRAY).await;
            if !self.link.is_astray() {
                std::future::pending::<()>().await;
            }
        };
        tokio::select! {
            greeted = greeted => greeted?,
            () = astray => return Err(self.ended("was stopped")),
        }
        self.catch_up().await
    }

    async fn catch_up(self: &Arc<Self>) -> Result<()> {
        let mut held = self.hold().await;
        held.enter_current().await?;
        // The next turn tries again, and fails with the reason.
        let _ = held.take_model().await;
        Ok(())
    }

    /// It is never seen to be idle while a message waits, and none that comes meanwhile is missed.
    async fn announce(&self) -> Result<()> {
        let (engine, agent) = (&self.engine, &self.agent);
        engine.chats.is_mended.cancelled().await;
        let had_mail = !engine.store.pending_messages(Some(agent)).await?.is_empty();
        self.state.lock().process = ChatProcess::Running;
        if had_mail || !engine.store.pending_messages(Some(agent)).await?.is_empty() {
            engine.wake_chat(agent);
        }
        engine.refresh_chats();
        engine.forget_crash(agent);
        Ok(())
    }
}
