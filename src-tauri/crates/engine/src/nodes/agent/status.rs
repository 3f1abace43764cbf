//! Works out what each agent is doing, from what its program reports and from its process, and tells the human.

use std::sync::Arc;
use std::time::Duration;

use chrono::{DateTime, Utc};
use patchbay_agent::Forking;
use patchbay_model::api::{AgentState, AgentStatus, Empty, Need, NodeRef, Notice, NoticeKind, PtyProcess};
use patchbay_model::{Activity, Actor, EventBody, Kind, Node, NodeId, Result};
use patchbay_terminal::TuiStatus;
use tokio::time::{Instant, sleep};

use super::launch::{Hosted, Wish};
use crate::Engine;
use crate::access::Access;

/// An agent is looked at no more often than this.
const PACE: Duration = Duration::from_millis(60);
/// Some of a status depends on time alone, so looks go on for a while after the last sign of life.
const AFTERGLOW: Duration = Duration::from_secs(3);
const LOOK_AGAIN: Duration = Duration::from_millis(250);
/// A CLI has listed its tools this long before a prompt is sure to be sent with them.
const TAKING_TOOLS: Duration = Duration::from_secs(1);
/// One that has drawn something, has not reached its tools and is still for this long is at a dialog.
const STUCK: Duration = Duration::from_secs(6);
/// One that has reached its tools and says nothing for this long never will.
const SILENT: Duration = Duration::from_secs(20);
const BY_CTRL_C: i32 = 130;
const MAX_NOTICES: usize = 20;

/// How far the last look got with one process.
#[derive(Clone, Copy, Default)]
pub(super) struct Followed {
    generation: u64,
    turns: u64,
    prompts: u64,
    is_in_turn: bool,
    pub turn_began_at: Option<DateTime<Utc>>,
    /// Whether it ever got past starting.
    pub has_come_up: bool,
}

pub(super) fn starting(node: &NodeId) -> AgentStatus {
    AgentStatus {
        node: node.clone(),
        state: AgentState::Starting,
        since: Utc::now(),
        needs: None,
        has_draft: false,
        own_shell: true,
        stale: false,
        can_fork: false,
        notices: Vec::new(),
    }
}

/// The state of a running program. `needed` is what it needed at the last look.
fn state_of(tui: &TuiStatus, hosted: &Hosted, needed: Option<Need>) -> (AgentState, Option<Need>) {
    let connected_for = hosted.connected_at.get().map(std::time::Instant::elapsed);
    let wait = match hosted.cli.map(|cli| cli.forking) {
        Some(Forking::Until(has_forked)) if hosted.is_fork && !has_forked(&tui.title) => SILENT,
        _ => TAKING_TOOLS,
    };
    // A CLI says that it is idle while it still asks about the folder or the login.
    let is_up =
        hosted.cli.is_none() || tui.turns > 0 || (connected_for.is_some_and(|time| time >= wait) && !tui.is_blank);
    match tui.activity {
        Some(Activity::Working) => (AgentState::Working, None),
        Some(Activity::Blocked) => (AgentState::NeedsYou, Some(Need::Answer)),
        _ if hosted.lacks_set_up && connected_for.is_none() => (AgentState::NeedsYou, Some(Need::SetUp)),
        Some(Activity::Idle | Activity::Failed) if is_up => (AgentState::Idle, None),
        None if hosted.cli.is_none() || tui.turns > 0 || connected_for.is_some_and(|time| time >= SILENT) => {
            (AgentState::Unknown, None)
        }
        _ if connected_for.is_none() && !tui.is_blank && (tui.still_for >= STUCK || needed == Some(Need::Start)) => {
            (AgentState::NeedsYou, Some(Need::Start))
        }
        _ => (AgentState::Starting, None),
    }
}

impl Engine {
    pub(super) async fn follow_agent(self: Arc<Self>, id: NodeId) {
        let (wake, mut lively_until) = (self.agents.with(&id, |it| it.wake.clone()), Instant::now() + AFTERGLOW);
        let mut keeper = super::conversations::Keeper::default();
        loop {
            let pty = self.canvas().node(&id).and_then(|node| self.known_pty(node)).ok();
            let mut changes = pty.as_ref().map(|pty| pty.terminal.changes());
            let Some(status) = self.refresh_agent(&id) else { return };
            if let Some(pty) = pty {
                keeper.look(&self, &pty, &status).await;
            }
            sleep(PACE).await;
            let is_coming_up = status.state == AgentState::Starting;
            tokio::select! {
                Some(Ok(())) = async { Some(changes.as_mut()?.changed().await) } => {}
                () = wake.notified() => {}
                () = sleep(LOOK_AGAIN), if is_coming_up || Instant::now() < lively_until => continue,
            }
            lively_until = Instant::now() + AFTERGLOW;
        }
    }

    /// Brings its status up to date, and publishes it if it has changed. `None` once the agent is gone.
    pub(crate) fn refresh_agent(self: &Arc<Self>, id: &NodeId) -> Option<AgentStatus> {
        self.change_status(id, |_| {})
    }

    fn change_status(self: &Arc<Self>, id: &NodeId, change: impl FnOnce(&mut AgentStatus)) -> Option<AgentStatus> {
        let (_refreshing, canvas) = (self.agents.refreshing.lock(), self.canvas());
        let node = canvas.node(id).ok()?;
        let settings = node.agent()?;
        let (old, mut followed, has_conversation) =
            self.agents.with(id, |it| (it.status.clone(), it.followed, it.has_conversation));
        let (mut status, hosted) = (old.clone(), self.hosted(node));
        let missed_a_turn = self.observe(node, hosted.as_deref(), &mut status, &mut followed);
        status.own_shell = hosted.as_ref().is_none_or(|it| it.own_shell) && !node.is_builtin();
        status.stale =
            status.state != AgentState::Exited && hosted.is_some_and(|it| it.wish != Wish::of(&canvas, id, settings));
        if let Some(program) = self.program_of(id) {
            (status.own_shell, status.stale) = (program.has_own_shell(), self.has_stale_program(&canvas, node));
        }
        status.can_fork = has_conversation && self.can_fork(node);
        change(&mut status);
        status.notices.drain(..status.notices.len().saturating_sub(MAX_NOTICES));

        let mut states = vec![old.state];
        states.extend(missed_a_turn.then_some([AgentState::Idle, AgentState::Working]).into_iter().flatten());
        states.push(status.state);
        states.dedup();
        if states.len() > 1 {
            status.since = Utc::now();
        }
        self.agents.with(id, |it| (it.status, it.followed) = (status.clone(), followed));
        states.windows(2).for_each(|pair| self.agent_state_changed(id, pair[0], pair[1]));
        if status != old {
            self.events.publish(EventBody::AgentStatus { status: status.clone().into() });
            self.wake_courier(id);
        }
        Some(status)
    }

    /// Returns whether a turn has begun that the state alone does not show.
    fn observe(&self, node: &Node, hosted: Option<&Hosted>, status: &mut AgentStatus, followed: &mut Followed) -> bool {
        let (pty, was) = (self.known_pty(node).ok(), status.state);
        let tui = pty.as_ref().and_then(|pty| pty.terminal.tui());
        (status.state, status.needs) = match (&pty, tui.as_ref().zip(hosted)) {
            _ if node.is_chat() => self.chat_state(node),
            (None, _) => (AgentState::Unknown, None),
            (_, Some((tui, hosted))) => state_of(tui, hosted, status.needs),
            (Some(pty), None) if pty.terminal.has_ended() => (AgentState::Exited, None),
            (Some(_), None) => (AgentState::Starting, None),
        };
        status.has_draft = tui.as_ref().is_some_and(|tui| tui.has_draft);
        let mut has_begun = false;
        match &tui {
            Some(tui) => {
                if tui.generation != followed.generation {
                    *followed = Followed { generation: tui.generation, ..Followed::default() };
                }
                if tui.prompts > followed.prompts {
                    status.notices.clear();
                    self.human_took_a_turn(&node.id);
                }
                has_begun = tui.turns > followed.turns;
                if has_begun {
                    followed.turn_began_at = Some(Utc::now());
                    status.notices.retain(|notice| matches!(notice.kind, NoticeKind::Call | NoticeKind::Failed));
                }
                let has_stopped = matches!(tui.activity, Some(Activity::Idle | Activity::Failed));
                if has_stopped && (has_begun || followed.is_in_turn) && !tui.was_interrupted {
                    let has_failed = tui.activity == Some(Activity::Failed);
                    let kind = if has_failed { NoticeKind::Failed } else { NoticeKind::Finished };
                    status.notices.retain(|notice| notice.kind != kind);
                    status.notices.push(notice(kind));
                }
                followed.is_in_turn = (has_begun || followed.is_in_turn) && !has_stopped;
                followed.has_come_up |= status.state != AgentState::Starting;
                (followed.turns, followed.prompts) = (tui.turns, tui.prompts);
            }
            None => {
                let was_in_turn = std::mem::take(&mut followed.is_in_turn);
                let has_failed = || {
                    let process = pty.as_ref().map(|pty| pty.terminal.status(node.id.clone()).process);
                    !matches!(process, Some(PtyProcess::Exited { code: 0 | BY_CTRL_C }))
                };
                let has_just_ended = status.state == AgentState::Exited && was != AgentState::Exited;
                if has_just_ended && (was_in_turn || (followed.has_come_up && has_failed())) {
                    status.notices.push(notice(NoticeKind::Crashed));
                }
            }
        }
        if status.needs.is_none() && status.state != AgentState::Exited && self.awaits_approval(&node.id) {
            (status.state, status.needs) = (AgentState::NeedsYou, Some(Need::Approval));
        }
        has_begun && (status.state != AgentState::Working || was == AgentState::Working)
    }

    /// Called for each change in order, even for a turn that began and ended between two looks.
    fn agent_state_changed(self: &Arc<Self>, agent: &NodeId, from: AgentState, to: AgentState) {
        tracing::debug!(%agent, ?from, ?to, "state");
        // A chat's driver says itself when it may write, and when it is done.
        if to == AgentState::Idle || !self.canvas().node(agent).is_ok_and(Node::is_chat) {
            self.follow_turn(agent, to);
        }
    }

    /// For an agent whose turns Patchbay itself runs.
    pub(crate) fn own_turn_began(self: &Arc<Self>, agent: &NodeId, is_humans: bool) {
        let _refreshing = self.agents.refreshing.lock();
        self.agents.with(agent, |it| (it.followed.turn_began_at, it.has_conversation) = (Some(Utc::now()), true));
        drop(_refreshing);
        let stays = |it: &Notice| match it.kind {
            // It may be this very message that waited for the program to start.
            NoticeKind::NotResumed => true,
            kind => !is_humans && matches!(kind, NoticeKind::Call | NoticeKind::Failed),
        };
        self.change_status(agent, |status| status.notices.retain(stays));
    }

    pub(crate) fn own_turn_ended(self: &Arc<Self>, agent: &NodeId, kind: NoticeKind, text: Option<String>) {
        self.change_status(agent, |status| {
            status.notices.retain(|notice| notice.kind != kind);
            status.notices.push(Notice { text, ..notice(kind) });
        });
    }

    /// For a program that is running again.
    pub(crate) fn forget_crash(self: &Arc<Self>, agent: &NodeId) {
        self.change_status(agent, |status| status.notices.retain(|notice| notice.kind != NoticeKind::Crashed));
    }

    pub(crate) fn tell_human(self: &Arc<Self>, agent: &NodeId, notice: Notice) {
        self.change_status(agent, |status| status.notices.push(notice));
    }

    pub(crate) async fn agents_list(self: &Arc<Self>, _: Empty) -> Result<Vec<AgentStatus>> {
        let canvas = self.canvas();
        let agents = canvas.nodes.iter().filter(|node| node.kind() == Kind::Agent);
        Ok(agents.filter_map(|node| self.refresh_agent(&node.id)).collect())
    }

    pub(crate) async fn agents_dismiss(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Write)?;
        self.change_status(&node, |status| status.notices.clear());
        Ok(Empty {})
    }
}

pub(super) fn notice(kind: NoticeKind) -> Notice {
    Notice { kind, text: None, sound: false, at: Utc::now() }
}
