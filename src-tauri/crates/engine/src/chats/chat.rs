//! A conversation that is being written. What streams in is published at a steady pace and stored now and then;
//! everything else is stored before it is published.

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use chrono::Utc;
use futures_util::FutureExt;
use parking_lot::Mutex;
use patchbay_guard::Redactor;
use patchbay_model::api::{
    Attachment, CallState, ChatDelta, ChatMessage, ChatPart, ChatRole, Ending, Sender, ToolCall,
};
use patchbay_model::{EventBody, Result, SessionId};
use patchbay_providers::Delta;
use tokio_util::sync::CancellationToken;

use crate::Engine;

const PUBLISH_PACE: Duration = Duration::from_millis(40);
/// A crash loses no more of an answer than this.
const STORE_PACE: Duration = Duration::from_millis(500);
const TITLE_CHARS: usize = 60;
pub(crate) const LIVE_OUTPUT_BYTES: usize = 4 * 1024;

pub(crate) struct Chat {
    engine: Arc<Engine>,
    pub id: SessionId,
    /// Of all its calls, summarised or not.
    pub call_ids: Mutex<HashSet<String>>,
    state: Mutex<State>,
    /// Held from taking a message's state to having stored it, so that an older one never replaces a newer.
    saving: tokio::sync::Mutex<()>,
}

struct State {
    /// From the first that no summary stands in for.
    messages: Vec<ChatMessage>,
    next_index: u32,
    /// What has changed in the last message since its last event.
    unsent: Option<Unsent>,
    unstored_since: Option<Instant>,
}

enum Unsent {
    Text(String),
    Whole,
}

/// As clients get it.
pub(crate) fn shown(message: ChatMessage) -> ChatMessage {
    ChatMessage { opaque: None, ..message }
}

/// What a call shows while it runs.
pub(crate) fn live_output(output: &str, redactor: &Redactor) -> String {
    // A secret that the cut went through would no longer be known.
    let end = |text: &str, bytes| text.ceil_char_boundary(text.len().saturating_sub(bytes));
    let output = redactor.redact(&output[end(output, 2 * LIVE_OUTPUT_BYTES)..]);
    output[end(&output, LIVE_OUTPUT_BYTES)..].to_owned()
}

/// Gives it an ending, and each call a result, without which no provider would take the conversation again.
pub(crate) fn close(message: &mut ChatMessage, ending: Ending) {
    (message.ending, message.retry) = (Some(ending), None);
    for call in message.calls_mut() {
        call.details.question = None;
        call.output = match call.state {
            CallState::Waiting if ending != Ending::Interrupted => "It was not run: the turn ended first.".to_owned(),
            CallState::Waiting | CallState::Running => {
                format!("{}\n[It was interrupted, and may or may not have had its effect.]", call.output)
            }
            CallState::Done | CallState::Failed => continue,
        };
        (call.output, call.state) = (call.output.trim_start().to_owned(), CallState::Failed);
    }
}

impl Chat {
    pub async fn open(engine: &Arc<Engine>, id: &SessionId) -> Result<Arc<Self>> {
        let from = engine.store.chat_kept_from(id).await?;
        let mut messages = engine.store.chat_messages(id, from, u32::MAX, u32::MAX).await?;
        // The disk may have been full when its turn ended.
        for message in messages.iter_mut().filter(|message| message.ending.is_none()) {
            close(message, Ending::Interrupted);
            engine.store.save_chat_message(message).await?;
        }
        let next_index = messages.last().map_or(0, |last| last.index + 1);
        let state = Mutex::new(State { messages, next_index, unsent: None, unstored_since: None });
        let call_ids = Mutex::new(engine.store.call_ids(id).await?.into_iter().collect());
        let chat =
            Arc::new(Self { engine: engine.clone(), id: id.clone(), call_ids, state, saving: Default::default() });
        let mut chats = engine.chats.written.lock();
        chats.retain(|_, chat| chat.strong_count() > 0);
        chats.insert(id.clone(), Arc::downgrade(&chat));
        Ok(chat)
    }

    pub fn read<T>(&self, read: impl FnOnce(&[ChatMessage]) -> T) -> T {
        read(&self.state.lock().messages)
    }

    /// The last message, as of its last event.
    pub fn latest(&self) -> Option<ChatMessage> {
        let mut state = self.state.lock();
        self.publish_unsent(&mut state);
        state.messages.last().cloned()
    }

    pub async fn add_prompt(&self, sender: Option<Sender>, text: &str, files: Vec<Attachment>) -> Result<()> {
        let parts = [ChatPart::Text { text: text.to_owned() }].into_iter().chain(files.into_iter().map(ChatPart::File));
        self.add(ChatRole::User, |it| {
            (it.sender, it.parts, it.ending) = (sender, parts.collect(), Some(Ending::Continued))
        })
        .await?;
        let name = |title: &mut String| {
            if title.is_empty() {
                *title = title_of(text);
            }
        };
        self.engine.change_session(&self.id, |session| name(&mut session.title)).await.map(drop)
    }

    /// The message before it, if that is still open, has had its turn continued.
    pub async fn add(&self, role: ChatRole, fill: impl FnOnce(&mut ChatMessage)) -> Result<()> {
        if self.is_open() {
            self.change_last(|last| close(last, Ending::Continued)).await?;
        }
        let index = {
            let mut state = self.state.lock();
            let mut message = ChatMessage {
                session: self.id.clone(),
                index: state.next_index,
                revision: 0,
                role,
                parts: Vec::new(),
                at: Utc::now(),
                sender: None,
                model: None,
                usage: None,
                ending: None,
                error: None,
                retry: None,
                opaque: None,
            };
            fill(&mut message);
            state.messages.push(message);
            state.next_index += 1;
            state.next_index - 1
        };
        self.change(index, |_| {}).await
    }

    fn is_open(&self) -> bool {
        self.read(|messages| messages.last().is_some_and(|last| last.ending.is_none()))
    }

    pub async fn change_last(&self, change: impl FnOnce(&mut ChatMessage)) -> Result<()> {
        let last = self.state.lock().next_index.saturating_sub(1);
        self.change(last, change).await
    }

    pub async fn change(&self, index: u32, change: impl FnOnce(&mut ChatMessage)) -> Result<()> {
        let _saving = self.saving.lock().await;
        let changed = {
            let mut state = self.state.lock();
            self.publish_unsent(&mut state);
            state.unstored_since = None;
            let Some(message) = state.find(index) else { return Ok(()) };
            change(message);
            message.revision += 1;
            message.clone()
        };
        self.engine.store.save_chat_message(&changed).await?;
        if let Some(message) = self.state.lock().find(index).filter(|now| now.revision == changed.revision) {
            self.engine.events.publish(EventBody::Chat { message: shown(message.clone()).into() });
        }
        Ok(())
    }

    pub fn forget_before(&self, index: u32) {
        self.state.lock().messages.retain(|message| message.index >= index);
    }

    pub async fn end_turn(&self, outcome: &Result<Ending>, patch: Option<ChatPart>) -> Result<()> {
        if !self.is_open() {
            self.add(ChatRole::Assistant, |_| {}).await?;
        }
        self.change_last(|last| {
            close(last, *outcome.as_ref().unwrap_or(&Ending::Failed));
            last.error = outcome.as_ref().err().cloned();
            last.parts.extend(patch);
        })
        .await
    }

    pub fn stream(&self, delta: Delta) {
        let state = &mut *self.state.lock();
        let Some(message) = state.messages.last_mut() else { return };
        match (delta, message.parts.last_mut()) {
            (Delta::Text(""), _) | (Delta::Reasoning(""), _) => return,
            (Delta::Text(more), Some(ChatPart::Text { text }))
            | (Delta::Reasoning(more), Some(ChatPart::Reasoning { text })) => {
                text.push_str(more);
                if let Unsent::Text(unsent) = state.unsent.get_or_insert(Unsent::Text(String::new())) {
                    unsent.push_str(more);
                }
            }
            _ => {
                message.parts.push(match delta {
                    Delta::Text(text) => ChatPart::Text { text: text.to_owned() },
                    Delta::Reasoning(text) => ChatPart::Reasoning { text: text.to_owned() },
                });
                state.unsent = Some(Unsent::Whole);
            }
        }
        state.unstored_since.get_or_insert_with(Instant::now);
    }

    /// For what a call shows while it runs.
    pub fn stream_call(&self, id: &str, change: impl FnOnce(&mut ToolCall)) {
        let mut state = self.state.lock();
        let calls = state.messages.last_mut().into_iter().flat_map(ChatMessage::calls_mut);
        let Some(call) =
            calls.filter(|it| matches!(it.state, CallState::Waiting | CallState::Running)).find(|it| it.id == id)
        else {
            return;
        };
        change(call);
        state.unsent = Some(Unsent::Whole);
        state.unstored_since.get_or_insert_with(Instant::now);
    }

    /// Publishes and stores what streams in, for as long as `work` takes.
    pub async fn streaming<T>(&self, work: impl Future<Output = T>) -> T {
        let done = CancellationToken::new();
        // A write that was dropped could still land, over a later one.
        let pulse = async {
            while done.run_until_cancelled(tokio::time::sleep(PUBLISH_PACE)).await.is_some() {
                let is_due = {
                    let mut state = self.state.lock();
                    self.publish_unsent(&mut state);
                    state.unstored_since.is_some_and(|since| since.elapsed() >= STORE_PACE)
                };
                if is_due && let Err(error) = self.store_last().await {
                    tracing::warn!(%error);
                }
            }
        };
        tokio::join!(work.inspect(|_| done.cancel()), pulse).0
    }

    async fn store_last(&self) -> Result<()> {
        let _saving = self.saving.lock().await;
        self.state.lock().unstored_since = None;
        let Some(last) = self.latest() else { return Ok(()) };
        self.engine.store.save_chat_message(&last).await
    }

    fn publish_unsent(&self, state: &mut State) {
        let Some((unsent, last)) = state.unsent.take().zip(state.messages.last_mut()) else { return };
        last.revision += 1;
        self.engine.events.publish(match unsent {
            Unsent::Whole => EventBody::Chat { message: shown(last.clone()).into() },
            Unsent::Text(text) => EventBody::ChatDelta {
                delta: ChatDelta { session: self.id.clone(), index: last.index, revision: last.revision, text },
            },
        });
    }
}

impl State {
    fn find(&mut self, index: u32) -> Option<&mut ChatMessage> {
        self.messages.iter_mut().rfind(|message| message.index == index)
    }
}

/// Its first line. Asking the model for a better one would cost a request, and a local model its cache.
pub(super) fn title_of(prompt: &str) -> String {
    let words = prompt.trim_start().lines().next().unwrap_or_default().split_whitespace();
    let line = words.collect::<Vec<_>>().join(" ").replace(char::is_control, "");
    match line.char_indices().nth(TITLE_CHARS) {
        Some((end, _)) => format!("{}…", line[..end].rsplit_once(' ').map_or(&line[..end], |(whole, _)| whole)),
        None => line,
    }
}
