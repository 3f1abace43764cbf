//! Keeps a program in the conversation that Patchbay shows, with the node's model. Each has its own copy: the program's
//! is what its model knows, and Patchbay's is what the human reads.

use std::sync::Arc;

use patchbay_agent::chat::Update;
use patchbay_model::api::{ChatMessage, ChatRole, FoundSession, NoticeKind, Session};
use patchbay_model::{Code, Error, Result, SessionId};
use patchbay_store::ProgramSession;
use serde_json::Value;

use super::transcript::Transcript;
use super::{Attention, Held, Program};
use crate::chats::chat::{Chat, title_of};
use crate::chats::sessions::new_session;

/// The newest come first.
const MAX_FOUND: usize = 500;

/// What a program's own list says of one of its sessions.
pub(super) fn found(listed: &Value) -> Option<FoundSession> {
    Some(FoundSession {
        id: listed["sessionId"].as_str()?.to_owned(),
        title: title_of(listed["title"].as_str().unwrap_or_default()),
        updated_at: listed["updatedAt"].as_str().and_then(|it| it.parse().ok()),
    })
}

impl Program {
    fn own_session(&self, id: String) -> ProgramSession {
        let folder = self.tree().to_string_lossy().into_owned();
        ProgramSession { driver: self.wish.driver, folder, id, mode: None, cost: 0.0 }
    }

    /// The program's copy of a conversation. `None` if it has had no answer, and so needs none.
    async fn copy_of(&self, id: &SessionId) -> Result<Option<ProgramSession>> {
        let store = &self.engine.store;
        let is_answer = |it: &ChatMessage| it.role == ChatRole::Assistant && !it.parts.is_empty();
        match store.program_session(id).await? {
            Some(it) if it.driver == self.wish.driver && it.folder == self.tree().to_string_lossy() => Ok(Some(it)),
            None if !store.chat_messages(id, 0, u32::MAX, u32::MAX).await?.iter().any(is_answer) => Ok(None),
            _ => Err(Error::unsupported(format!(
                "{} cannot go on with a conversation that was held with another driver, or in another folder.",
                self.name
            ))),
        }
    }

    /// Notes that the open conversation is the copy of this one, and its mode.
    pub(super) async fn keep_open_as(&self, id: &SessionId) -> Result<()> {
        let kept = self.engine.store.program_session(id).await?;
        let (open, mode) = {
            let mut state = self.state.lock();
            state.is_blank = false;
            (state.open.clone(), state.modes.current.clone())
        };
        let Some(open) = open else { return Ok(()) };
        let session = ProgramSession { mode, ..kept.unwrap_or_else(|| self.own_session(open)) };
        self.engine.store.set_program_session(id, &session).await
    }

    /// Has the program copy a conversation, up to the first message that is `dropped`.
    pub(crate) async fn fork(&self, id: &SessionId, dropped: Option<&ChatMessage>) -> Result<Option<ProgramSession>> {
        let Some(original) = self.copy_of(id).await? else { return Ok(None) };
        let id = match self.is_pi() {
            true => self.fork_pi(&original.id, dropped).await?,
            false => Some(self.fork_acp(&original.id).await?),
        };
        Ok(id.map(|id| ProgramSession { id, ..original }))
    }

    pub(crate) async fn find(&self) -> Result<Vec<FoundSession>> {
        let mut all = if self.is_pi() { self.list_pi().await? } else { self.list_acp(MAX_FOUND).await? };
        let mut known = self.engine.store.program_session_ids().await?;
        known.extend(Some(self.state.lock()).filter(|it| it.is_blank).and_then(|it| it.open.clone()));
        all.retain(|it| !known.contains(&it.id));
        all.sort_by_key(|it| std::cmp::Reverse(it.updated_at));
        all.truncate(MAX_FOUND);
        Ok(all)
    }

    /// Makes one of the program's own conversations the agent's current one, with its history.
    pub(crate) async fn adopt(self: &Arc<Self>, id: &str) -> Result<Session> {
        let (engine, agent) = (&self.engine, &self.agent);
        let mut held = self.hold_between_turns().await?;
        let missing =
            || Error::not_found(format!("{} has no other conversation {id:.200?} for this folder.", self.name));
        let FoundSession { id, title, .. } =
            self.find().await?.into_iter().find(|it| it.id == id).ok_or_else(missing)?;
        let history = held.open(Some(&id), true).await?;
        let cost = history.iter().rev().find_map(|it| if let Update::Cost(cost) = it { Some(*cost) } else { None });

        let _switching = engine.begin_switching(agent).await?;
        let session = Session { title, ..new_session(agent) };
        engine.store.save_session(&session).await?;
        let own = ProgramSession { cost: cost.unwrap_or(0.0), ..self.own_session(id) };
        engine.store.set_program_session(&session.id, &own).await?;
        Transcript::new(self, Chat::open(engine, &session.id).await?).replay(history).await?;
        engine.make_current(engine.session(&session.id).await?).await
    }

    /// Has it go on in an earlier conversation. The caller makes that the current one before letting go.
    pub(crate) async fn reopen(self: &Arc<Self>, id: &SessionId) -> Result<Held> {
        let mut held = self.hold_between_turns().await?;
        held.enter(Some(id)).await.map(|()| held)
    }

    async fn hold_between_turns(self: &Arc<Self>) -> Result<Held> {
        drop(self.engine.begin_switching(&self.agent).await?);
        let held = self.hold().await;
        // Should the caller fail, this takes it back to where it was.
        self.changed.notify_one();
        Ok(held)
    }

    pub(crate) fn conversation_changed(&self) {
        self.changed.notify_one();
    }

    /// It can be done in the middle of a turn.
    pub(crate) async fn choose_mode(self: &Arc<Self>, mode: &str) -> Result<()> {
        let mut held = if self.engine.chats.is_working(&self.agent) { None } else { Some(self.hold().await) };
        if let Some(held) = &mut held {
            held.enter_current().await?;
        }
        self.set_mode(mode).await?;
        match self.engine.conversation_of(&self.agent).await?.filter(|_| !self.state.lock().is_blank) {
            Some(current) => self.keep_open_as(&current.id.as_str().into()).await,
            None => Ok(()),
        }
    }

    async fn set_mode(&self, mode: &str) -> Result<()> {
        let modes = self.state.lock().modes.clone();
        if modes.offered.is_empty() {
            return Err(Error::unsupported(format!("{} has no modes.", self.name)));
        } else if modes.offered.iter().all(|it| it.id != mode) {
            let ids: Vec<_> = modes.offered.iter().map(|it| it.id.as_str()).collect();
            return Err(Error::invalid(format!("{} has no mode {mode:.100?}. It has: {}.", self.name, ids.join(", "))));
        }
        if self.is_pi() { self.set_pi_mode(mode).await } else { self.set_acp_mode(mode).await }
    }
}

impl Held {
    /// `None` is a new one. Returns its history, if that is wanted.
    async fn open(&mut self, id: Option<&str>, wants_history: bool) -> Result<Vec<Update>> {
        let program = self.program.clone();
        let left = {
            let mut state = program.state.lock();
            (state.attention, state.is_blank) = (Attention::Ignored, false);
            state.calls.clear();
            state.open.take()
        };
        self.drain();
        let opened = match program.is_pi() {
            true => program.open_pi(id, wants_history).await,
            false => program.open_acp(left, id, wants_history).await,
        };
        let mut state = program.state.lock();
        (state.attention, state.open) = (Attention::Ignored, None);
        let (opened, history) = opened?;
        (state.open, state.is_blank) = (Some(opened), id.is_none());
        drop(state);
        Ok(self.drain().into_iter().chain(history).collect())
    }

    async fn enter(&mut self, id: Option<&SessionId>) -> Result<()> {
        let program = self.program.clone();
        let copy = match id {
            Some(id) => program.copy_of(id).await?,
            None => None,
        };
        let (open, is_blank, can_reopen) = {
            let state = program.state.lock();
            (state.open.clone(), state.is_blank, state.can.reopen)
        };
        match copy {
            None if is_blank => Ok(()),
            None => self.open(None, false).await.map(drop),
            Some(copy) if open.as_ref() == Some(&copy.id) => Ok(()),
            Some(_) if !can_reopen => Err(Error::new(Code::Unsupported, format!("{} cannot resume.", program.name))),
            Some(copy) => {
                self.open(Some(&copy.id), false).await?;
                // Its thinking levels depend on the model.
                let _ = self.take_model().await;
                if let Some(mode) = copy.mode.filter(|mode| program.state.lock().modes.current.as_ref() != Some(mode))
                    && let Err(error) = program.set_mode(&mode).await
                {
                    tracing::warn!(agent = %program.agent, %error, "a mode was not restored");
                }
                Ok(())
            }
        }
    }

    /// If the program cannot go on with the current conversation, a new one begins, and the human is told.
    pub(super) async fn enter_current(&mut self) -> Result<()> {
        let (engine, agent) = (self.program.engine.clone(), self.program.agent.clone());
        let current = {
            let _switching = engine.chats.switching.lock().await;
            engine.conversation_of(&agent).await?.map(|it| SessionId::from(&it.id))
        };
        let Err(error) = self.enter(current.as_ref()).await else { return Ok(()) };
        let is_lost = error.code != Code::Unauthorized && !self.program.link.closed.is_cancelled();
        let Some(lost) = current.filter(|_| is_lost) else { return Err(error) };
        if engine.store.program_session(&lost).await?.is_none() && error.code != Code::Unsupported {
            return Err(error);
        }
        self.enter(None).await?;
        let _switching = engine.chats.switching.lock().await;
        if engine.session(&lost).await.is_ok_and(|it| it.current) {
            let session = new_session(&agent);
            engine.store.save_session(&session).await?;
            engine.make_current(session).await?;
            engine.own_turn_ended(&agent, NoticeKind::NotResumed, Some(error.message));
        }
        Ok(())
    }

    /// Has it use the node's model, or again its own.
    pub(super) async fn take_model(&self) -> Result<()> {
        let program = &self.program;
        let chosen = program.engine.canvas().node(&program.agent)?.agent().and_then(|it| it.model.clone());
        let (wanted, has_any) = {
            let state = program.state.lock();
            let wanted = chosen.clone().or_else(|| state.own_model.clone().filter(|_| state.has_other_model));
            (wanted.filter(|it| state.models.current.as_ref() != Some(it)), !state.models.offered.is_empty())
        };
        if let Some(model) = wanted {
            let set = match (has_any, program.is_pi()) {
                (false, _) => Err(Error::unsupported(format!("{} offers none. Clear the node's model.", program.name))),
                (_, true) => program.set_pi_model(&model).await,
                (_, false) => program.set_acp_model(&model).await,
            };
            set.map_err(|error| error.within(format_args!("The model `{model}` cannot be used")))?;
        }
        program.state.lock().has_other_model = chosen.is_some();
        Ok(())
    }
}
