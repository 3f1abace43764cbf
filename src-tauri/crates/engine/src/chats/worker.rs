//! Runs an agent's turns one after another, for as long as messages wait for it.

use std::collections::hash_map::Entry;
use std::panic::AssertUnwindSafe;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use futures_util::FutureExt;
use patchbay_model::api::{AgentState, Attachment, ChatPart, Ending, Message, Need, NoticeKind, Origin, Sender};
use patchbay_model::{Code, Error, Node, NodeId, Result};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::Chats;
use super::chat::Chat;
use super::programs::Held;
use crate::Engine;
use crate::builtin::Turn;

/// How long an aborted turn is waited for.
const WINDING_DOWN: Duration = Duration::from_secs(10);

#[derive(Default)]
pub(super) struct Worker {
    /// Whether a message may have come since it last looked.
    has_mail: bool,
    /// The human's own, which goes before any message.
    command: Option<String>,
    /// Where the turn in progress works, and whether it is confined.
    place: Option<(PathBuf, bool)>,
    stop: CancellationToken,
    turn_ended: CancellationToken,
}

pub(super) fn in_a_turn(agent: &Node) -> Error {
    Error::new(Code::Busy, format!("{agent} is in the middle of a turn. Wait for it, or abort it."))
}

impl Chats {
    pub fn is_working(&self, agent: &NodeId) -> bool {
        self.workers.lock().contains_key(agent)
    }

    pub(super) fn state(&self, agent: &NodeId) -> (AgentState, Option<Need>) {
        match self.is_working(agent) {
            true if self.questions.is_asking(agent) => (AgentState::NeedsYou, Some(Need::Answer)),
            true => (AgentState::Working, None),
            false => (AgentState::Idle, None),
        }
    }

    pub fn abort(&self, agent: &NodeId) {
        self.workers.lock().get(agent).into_iter().for_each(|worker| worker.stop.cancel());
    }

    pub async fn aborted_turn_ends(&self, agent: &NodeId) {
        let ended = self.workers.lock().get(agent).filter(|it| it.stop.is_cancelled()).map(|it| it.turn_ended.clone());
        if let Some(ended) = ended
            && timeout(WINDING_DOWN, ended.cancelled()).await.is_err()
        {
            tracing::warn!(%agent, "an aborted turn is slow to end");
        }
    }
}

impl Engine {
    /// Has it take its messages. `false` if it is not a chat.
    pub(crate) fn wake_chat(self: &Arc<Self>, agent: &NodeId) -> bool {
        if self.place_of(agent).is_none() {
            return false;
        } else if self.program_of(agent).is_some_and(|program| program.check_running().is_err()) {
            // It calls for them itself once it runs.
            return true;
        }
        let mut workers = self.chats.workers.lock();
        let worker = workers.entry(agent.clone()).or_insert_with(|| {
            self.spawn_until_closed(self.clone().work(agent.clone()).boxed());
            Worker::default()
        });
        worker.has_mail = true;
        true
    }

    pub(super) fn hand_command_to_worker(self: &Arc<Self>, agent: &Node, command: String) -> Result<()> {
        let mut workers = self.chats.workers.lock();
        let Entry::Vacant(vacant) = workers.entry(agent.id.clone()) else { return Err(in_a_turn(agent)) };
        vacant.insert(Worker { has_mail: true, command: Some(command), ..Worker::default() });
        self.spawn_until_closed(self.clone().work(agent.id.clone()).boxed());
        Ok(())
    }

    fn place_of(&self, agent: &NodeId) -> Option<(PathBuf, bool)> {
        let canvas = self.canvas();
        canvas.node(agent).ok().filter(|node| node.is_chat()).map(|it| (self.tree_of(it), it.is_confined()))
    }

    /// A turn ends if its agent is removed, given another driver, moved to another tree, or confined.
    pub(crate) fn abort_lapsed_turns(&self) {
        for (agent, worker) in self.chats.workers.lock().iter() {
            if worker.place.is_some() && worker.place != self.place_of(agent) {
                worker.stop.cancel();
            }
        }
    }

    /// What is queued stays queued, for the next start.
    pub(crate) async fn stop_chats(&self) {
        self.chats.is_closing.store(true, Ordering::SeqCst);
        let agents: Vec<_> = self.chats.workers.lock().keys().cloned().collect();
        agents.iter().for_each(|agent| self.chats.abort(agent));
        futures_util::future::join_all(agents.iter().map(|agent| self.chats.aborted_turn_ends(agent))).await;
    }

    async fn work(self: Arc<Self>, agent: NodeId) {
        let mut last_turn = None;
        loop {
            let next = {
                let (mut workers, place) = (self.chats.workers.lock(), self.place_of(&agent));
                let may_work = place.is_some() && !self.chats.is_closing.load(Ordering::SeqCst);
                let Worker { has_mail, command, turn_ended, .. } = workers.remove(&agent).unwrap_or_default();
                // An abort may have found it before its first turn.
                last_turn.get_or_insert_with(|| turn_ended.drop_guard());
                (may_work && has_mail).then(|| {
                    let worker = workers.entry(agent.clone()).or_insert(Worker { place, ..Worker::default() });
                    (worker.stop.clone(), worker.turn_ended.clone().drop_guard(), command)
                })
            };
            self.refresh_agent(&agent);
            // Whoever waits for the turn's end finds the status as it is after it.
            drop(last_turn.take());
            let Some((stop, ended, command)) = next else { break };
            last_turn = Some(ended);
            let turn = async {
                match command {
                    Some(command) => self.run_humans_command(&agent, command, stop).await.map(|()| true),
                    None => self.take_own_turn(&agent, stop).await,
                }
            };
            // Otherwise a panic in a tool would leave the agent working for ever.
            let turn = AssertUnwindSafe(turn).catch_unwind().await;
            match turn.unwrap_or_else(|_| Err(Error::internal("finish the turn", "it panicked"))) {
                Ok(false) => {}
                Ok(true) => {
                    let has_more = self.store.pending_messages(Some(&agent)).await.is_ok_and(|it| !it.is_empty());
                    self.chats.workers.lock().get_mut(&agent).into_iter().for_each(|it| it.has_mail |= has_more);
                }
                Err(error) => {
                    tracing::error!(%agent, %error);
                    self.own_turn_ended(&agent, NoticeKind::Failed, Some(error.message));
                }
            }
        }
        if self.canvas().node(&agent).is_ok_and(|node| !node.is_chat()) {
            self.call_courier(&agent);
        } else if self.canvas().node(&agent).is_ok_and(|node| self.has_stale_program(&self.canvas(), node)) {
            self.follow_programs();
        }
    }

    pub(crate) async fn add_message(
        self: &Arc<Self>,
        chat: &Chat,
        message: &Message,
        mut files: Vec<Attachment>,
        steered: bool,
    ) -> Result<()> {
        if message.origin == Origin::Human && self.canvas().node(&message.to)?.is_builtin() {
            files.extend(self.skill_named_in(&message.to, &message.text).await?);
        }
        chat.add_prompt(Some(Sender { steered, ..message.sender() }), &message.text, files).await
    }

    /// Adds the oldest message that waits to the current conversation.
    async fn take_prompt(self: &Arc<Self>, agent: &NodeId) -> Result<Option<Arc<Chat>>> {
        let Some((message, files)) = self.take_message(agent, |_| true).await? else { return Ok(None) };
        self.own_turn_began(agent, message.origin == Origin::Human);
        let opened = async {
            let chat = Chat::open(self, &self.current_session(agent).await?).await?;
            self.add_message(&chat, &message, files, false).await.map(|()| chat)
        };
        let opened = opened.await;
        self.settle_message(&message.id, opened.as_ref().err()).await?;
        opened.map(Some)
    }

    /// `false` if no message waited, or its program is not running.
    async fn take_own_turn(self: &Arc<Self>, agent: &NodeId, stop: CancellationToken) -> Result<bool> {
        let held = match self.program_of(agent) {
            Some(program) => match program.ready(&stop).await {
                None => return Ok(false),
                held => held,
            },
            None if self.canvas().node(agent)?.is_builtin() => None,
            None => return Ok(false),
        };
        let is_prompted = !held.as_ref().is_some_and(Held::is_unprompted);
        let chat = match is_prompted {
            true => self.take_prompt(agent).await?,
            false => Some(Chat::open(self, &self.current_session(agent).await?).await?),
        };
        let Some(chat) = chat else { return Ok(false) };
        let outcome = match held {
            Some(held) => held.run_turn(chat.clone(), is_prompted, stop).boxed().await,
            None => Turn::run(self.clone(), agent.clone(), chat.clone(), None, stop).await,
        };
        let patch = self.end_own_writes(agent).await.map(|turn| ChatPart::Patch {
            turn: turn.id,
            file_count: turn.summary.file_count,
            sample: turn.summary.sample,
        });
        chat.end_turn(&outcome, patch).await?;
        match outcome {
            Ok(Ending::Aborted | Ending::Rejected) => {}
            Ok(_) => self.own_turn_ended(agent, NoticeKind::Finished, None),
            Err(error) => self.own_turn_ended(agent, NoticeKind::Failed, Some(error.message)),
        }
        Ok(true)
    }
}
