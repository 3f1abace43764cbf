//! The stored conversations: which is an agent's current one, and the human's commands for them.

use std::sync::Weak;

use chrono::Utc;
use patchbay_model::api::{
    Branching, CallOutput, CallRef, ChatMessage, ChatQuery, Empty, Ending, NewSession, Session, SessionChange,
    SessionPlace, SessionQuery, SessionRef, Usage,
};
use patchbay_model::{Code, Driver, Error, EventBody, NodeId, Result, SessionId, limits};
use patchbay_store::SavedConversation;

use super::chat::{close, shown};
use super::worker::in_a_turn;
use crate::Engine;
use crate::builtin::tools::todos_after;

pub(crate) fn new_session(node: &NodeId) -> Session {
    Session {
        id: SessionId::generate(),
        node: node.clone(),
        title: String::new(),
        parent: None,
        forked_from: None,
        plan: false,
        todos: Vec::new(),
        usage: Usage::default(),
        context: None,
        current: false,
        created_at: Utc::now(),
        updated_at: Utc::now(),
    }
}

impl Engine {
    /// Ends the messages that a crash left open.
    pub(crate) async fn mend_conversations(&self) -> Result<()> {
        for mut message in self.store.open_chat_messages().await? {
            close(&mut message, Ending::Interrupted);
            message.error = None;
            self.store.save_chat_message(&message).await?;
        }
        for node in self.canvas().nodes.iter().filter(|node| node.is_chat()) {
            self.conversation_of(&node.id).await?;
        }
        Ok(())
    }

    pub(crate) async fn session(&self, id: &SessionId) -> Result<Session> {
        self.store.session(id).await?.ok_or_else(|| Error::not_found(format!("There is no conversation \"{id}\".")))
    }

    pub(crate) async fn change_session(&self, id: &SessionId, change: impl FnOnce(&mut Session)) -> Result<Session> {
        let _writing = self.chats.writing.lock().await;
        let mut session = Session { updated_at: Utc::now(), ..self.session(id).await? };
        change(&mut session);
        self.store.save_session(&session).await?;
        self.events.publish(EventBody::Session { session: session.clone().into() });
        Ok(session)
    }

    /// A new one, if the agent has none.
    pub(crate) async fn current_session(&self, agent: &NodeId) -> Result<SessionId> {
        let _switching = self.chats.switching.lock().await;
        let saved = self.conversation_of(agent).await?.map(|saved| SessionId::from(&saved.id));
        if let Some(id) = saved
            && self.store.session(&id).await?.is_some()
        {
            return Ok(id);
        }
        let session = new_session(agent);
        self.store.save_session(&session).await?;
        self.make_current(session).await.map(|session| session.id)
    }

    pub(crate) async fn make_current(&self, session: Session) -> Result<Session> {
        let (id, folder) = (session.id.to_string(), String::new());
        let driver = self.canvas().node(&session.node)?.agent().map_or(Driver::Builtin, |it| it.driver);
        let saved = SavedConversation { driver, folder, id, is_fork: false };
        self.store.set_conversation(&session.node, Some(&saved)).await?;
        self.agents.end_conversation(&session.node);
        // What it read in another conversation, it does not know in this one.
        self.seen_by(&session.node, |seen| *seen = Default::default());
        self.agents.set_has_conversation(&session.node, true);
        self.program_of(&session.node).into_iter().for_each(|program| program.conversation_changed());
        let session = Session { current: true, ..session };
        self.events.publish(EventBody::Session { session: session.clone().into() });
        Ok(session)
    }

    /// Holds back the agent's next turn.
    pub(crate) async fn begin_switching(&self, agent: &NodeId) -> Result<tokio::sync::MutexGuard<'_, ()>> {
        let switching = self.chats.switching.lock().await;
        let node = self.chat_node(agent)?;
        match self.chats.is_working(agent) {
            true => Err(in_a_turn(&node)),
            false => Ok(switching),
        }
    }

    /// Copies the first `count` messages, or all that are whole, to a conversation that becomes the agent's current one.
    pub(crate) async fn branch(&self, id: &SessionId, count: Option<u32>, to: Option<&NodeId>) -> Result<Session> {
        let original = self.session(id).await?;
        let agent = to.unwrap_or(&original.node);
        match count {
            _ if to.is_some() => {}
            Some(_) => self.check_ability(agent, "fork from a message", |can| can.fork)?,
            None => self.check_ability(agent, "clone a conversation", |can| can.clone)?,
        }
        // A program may be slow to fork, and every agent's next turn needs the lock.
        drop(self.begin_switching(agent).await?);
        let copy = self.copy_session(&original, count, agent).await?;
        let _switching = self.begin_switching(agent).await.inspect_err(|_| {
            self.events.publish(EventBody::Session { session: copy.clone().into() });
        })?;
        self.make_current(copy).await
    }

    pub(crate) async fn copy_session(&self, original: &Session, count: Option<u32>, agent: &NodeId) -> Result<Session> {
        let length = self.store.chat_length(&original.id).await?;
        let shared = count.unwrap_or(length);
        if shared > length {
            return Err(no_message(shared - 1));
        }
        let messages = self.store.chat_messages(&original.id, 0, u32::MAX, u32::MAX).await?;
        let (kept, dropped) = messages.split_at((shared as usize).min(messages.len()));
        let accepts_a_plan = |it: &ChatMessage| it.calls().any(|call| call.name == "plan");
        let copy = Session {
            title: original.title.clone(),
            forked_from: Some(Branching { session: original.id.clone(), shared }),
            plan: original.plan || dropped.iter().any(accepts_a_plan),
            todos: todos_after(kept),
            context: original.context.filter(|_| dropped.is_empty()),
            ..new_session(agent)
        };
        let programs_own = match self.program_of(&original.node) {
            Some(program) => program.fork(&original.id, dropped.first()).await?,
            None => None,
        };
        self.store.copy_session(&original.id, shared, &copy).await?;
        if let Some(own) = programs_own {
            self.store.set_program_session(&copy.id, &own).await?;
        }
        Ok(copy)
    }

    pub(crate) async fn sessions_list(&self, SessionQuery { node, search }: SessionQuery) -> Result<Vec<Session>> {
        let mut sessions = self.store.sessions(node.as_ref()).await?;
        if let Some(wanted) = search.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty()) {
            // SQLite folds only ASCII's case.
            let has_it = |text: &str| text.to_lowercase().contains(&wanted);
            let found = self.store.sessions_saying(node.as_ref(), has_it).await?;
            sessions.retain(|session| found.contains(&session.id) || has_it(&session.title));
        }
        Ok(sessions)
    }

    pub(crate) async fn sessions_messages(
        &self,
        ChatQuery { id, before, limit }: ChatQuery,
    ) -> Result<Vec<ChatMessage>> {
        self.session(&id).await?;
        let (before, limit) = (before.unwrap_or(u32::MAX), limit.unwrap_or(u32::MAX));
        let mut messages = self.store.chat_messages(&id, 0, before, limit).await?;
        let chat = self.chats.written.lock().get(&id).and_then(Weak::upgrade);
        if let Some((stored, live)) = messages.last_mut().zip(chat.and_then(|chat| chat.latest()))
            && stored.index == live.index
        {
            *stored = live;
        }
        Ok(messages.into_iter().map(shown).collect())
    }

    pub(crate) async fn sessions_output(&self, CallRef { id, call }: CallRef) -> Result<CallOutput> {
        let missing = || Error::not_found(format!("The conversation has no call {call:?}."));
        Ok(CallOutput { text: self.store.call_output(&id, &call).await?.ok_or_else(missing)? })
    }

    pub(crate) async fn sessions_create(&self, NewSession { node, plan }: NewSession) -> Result<Session> {
        self.check_can_plan(&node, plan)?;
        let _switching = self.begin_switching(&node).await?;
        let session = Session { plan: plan == Some(true), ..new_session(&node) };
        self.store.save_session(&session).await?;
        self.make_current(session).await
    }

    pub(crate) async fn sessions_open(&self, SessionRef { id }: SessionRef) -> Result<Session> {
        let session = self.session(&id).await?;
        if session.parent.is_some() {
            return Err(Error::invalid("That is a subagent's conversation. Clone it to carry it on."));
        }
        let _held = match self.program_of(&session.node).filter(|_| !session.current) {
            Some(program) => {
                self.check_ability(&session.node, "go on in an earlier conversation", |can| can.reopen)?;
                Some(program.reopen(&id).await?)
            }
            None => None,
        };
        let _switching = self.begin_switching(&session.node).await?;
        self.make_current(session).await
    }

    fn check_can_plan(&self, agent: &NodeId, plan: Option<bool>) -> Result<()> {
        match plan == Some(true) && self.program_of(agent).is_some() {
            true => Err(Error::unsupported("Plan mode is the built-in agent's. Choose one of this agent's own modes.")),
            false => Ok(()),
        }
    }

    pub(crate) async fn sessions_set(&self, SessionChange { id, title, plan }: SessionChange) -> Result<Session> {
        let title = title.map(|title| title.trim().to_owned());
        if let Some(title) = &title {
            limits::check_count("characters in a title", title.chars().count(), limits::LABEL_CHARS)?;
            if title.is_empty() || title.contains(char::is_control) {
                return Err(Error::invalid("A title is one line of text."));
            }
        }
        self.check_can_plan(&self.session(&id).await?.node, plan)?;
        self.change_session(&id, |session| {
            session.plan = plan.unwrap_or(session.plan);
            title.into_iter().for_each(|title| session.title = title);
        })
        .await
    }

    pub(crate) async fn sessions_fork(&self, SessionPlace { id, message }: SessionPlace) -> Result<Session> {
        self.branch(&id, Some(message.checked_add(1).ok_or_else(|| no_message(message))?), None).await
    }

    pub(crate) async fn sessions_clone(&self, SessionRef { id }: SessionRef) -> Result<Session> {
        self.branch(&id, None, None).await
    }

    pub(crate) async fn sessions_remove(&self, SessionRef { id }: SessionRef) -> Result<Empty> {
        let _switching = self.chats.switching.lock().await;
        let session = self.session(&id).await?;
        let is_written = self.chats.written.lock().get(&id).is_some_and(|chat| chat.strong_count() > 0);
        if is_written || (session.current && self.chats.is_working(&session.node)) {
            return Err(Error::new(
                Code::Busy,
                "A turn is in progress in that conversation. Wait for it, or abort it.",
            ));
        }
        let _writing = self.chats.writing.lock().await;
        self.store.remove_session(&id).await?;
        if session.current {
            self.store.set_conversation(&session.node, None).await?;
            self.agents.set_has_conversation(&session.node, false);
            self.program_of(&session.node).into_iter().for_each(|program| program.conversation_changed());
        }
        self.events.publish(EventBody::SessionRemoved { id });
        Ok(Empty {})
    }
}

pub(crate) fn no_message(index: u32) -> Error {
    Error::not_found(format!("The conversation has no finished message {index}."))
}
