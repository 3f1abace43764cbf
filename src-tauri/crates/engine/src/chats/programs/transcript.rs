//! Writes what a program says as messages: one for each answer of its model, with the calls that it made.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use chrono::Utc;
use patchbay_agent::chat::Update;
use patchbay_guard::Redactor;
use patchbay_model::api::{CallState, ChatMessage, ChatPart, ChatRole, Ending, Retry, Timestamp, ToolCall};
use patchbay_model::{Actor, Result, RunId, limits};
use patchbay_providers::Delta;

use super::Program;
use crate::builtin::tools::bounded_diff;
use crate::chats::chat::{Chat, LIVE_OUTPUT_BYTES, live_output};

pub(super) struct Transcript {
    program: Arc<Program>,
    pub chat: Arc<Chat>,
    redactor: Redactor,
    /// By the program's id: the index of each call's message, and its id there.
    calls: HashMap<String, (u32, String)>,
    /// How the turn ends if nothing follows.
    pub outcome: Result<Ending>,
}

fn is_over(call: &ToolCall) -> bool {
    matches!(call.state, CallState::Done | CallState::Failed)
}

impl Transcript {
    pub fn new(program: &Arc<Program>, chat: Arc<Chat>) -> Self {
        let (program, redactor) = (program.clone(), program.engine.redactor());
        Self { program, chat, redactor, calls: HashMap::new(), outcome: Ok(Ending::Done) }
    }

    fn last_is(&self, test: impl FnOnce(&ChatMessage) -> bool) -> bool {
        self.chat.read(|all| all.last().is_some_and(test))
    }

    fn is_answering(&self) -> bool {
        self.last_is(|it| it.role == ChatRole::Assistant && it.ending.is_none())
    }

    pub fn has_open_calls(&self) -> bool {
        self.last_is(|it| !it.calls().all(is_over))
    }

    /// What comes after the results of calls, or after a summary, is the model's next answer.
    async fn open_answer(&self) -> Result<()> {
        let is_full = |it: &ChatMessage| {
            let is_summary = matches!(it.parts.first(), Some(ChatPart::Compaction { .. }));
            is_summary || (it.calls().next().is_some() && it.calls().all(is_over))
        };
        if self.is_answering() && !self.last_is(is_full) {
            return Ok(());
        }
        let model = self.program.state.lock().models.current.clone();
        self.chat.add(ChatRole::Assistant, |it| it.model = model).await
    }

    /// The program's own time for the last message, by which a fork finds it again.
    pub async fn date_last(&self, at: Option<Timestamp>) -> Result<()> {
        match at {
            Some(at) => self.chat.change_last(|it| it.at = at).await,
            None => Ok(()),
        }
    }

    pub async fn write(&mut self, update: Update) -> Result<()> {
        let chat = self.chat.clone();
        match update {
            Update::Prompt { text, images, at, .. } => {
                chat.add_prompt(None, &text, images).await?;
                self.date_last(at).await
            }
            Update::Answer { model, at } => {
                let begin = |it: &mut ChatMessage| {
                    (it.parts, it.error, it.retry) = (Vec::new(), None, None);
                    (it.model, it.at) = (Some(model), at.unwrap_or_else(Utc::now));
                };
                match self.is_answering() && self.last_is(|it| it.retry.is_some() || it.parts.is_empty()) {
                    true => chat.change_last(begin).await,
                    false => chat.add(ChatRole::Assistant, begin).await,
                }
            }
            Update::Text(text) | Update::Reasoning(text) if text.is_empty() => Ok(()),
            Update::Text(text) => self.open_answer().await.map(|()| chat.stream(Delta::Text(&text))),
            Update::Reasoning(text) => self.open_answer().await.map(|()| chat.stream(Delta::Reasoning(&text))),
            Update::Image(image) => {
                self.open_answer().await?;
                chat.change_last(|it| it.parts.push(ChatPart::File(image))).await
            }
            Update::Call(call) => self.write_call(call.shown).await,
            Update::Todos(todos) => self.program.engine.change_session(&chat.id, |it| it.todos = todos).await.map(drop),
            Update::Context(fill) => {
                self.program.engine.change_session(&chat.id, |it| it.context = Some(fill)).await.map(drop)
            }
            Update::Used(usage) if self.is_answering() => {
                chat.change_last(|it| *it.usage.get_or_insert_default() += usage).await
            }
            Update::Retrying { attempt, delay } => {
                self.open_answer().await?;
                let retry = Retry { attempt, at: Utc::now() + delay.min(Duration::from_secs(86_400)) };
                chat.change_last(|it| (it.error, it.retry) = (self.outcome.clone().err(), Some(retry))).await
            }
            Update::Stopped(outcome) => {
                self.outcome = outcome.map_err(|error| self.program.error(error.code, &error.message));
                Ok(())
            }
            Update::Summary(summary) => {
                let prompt = chat.read(|all| all.iter().rfind(|it| it.role == ChatRole::User).map(|it| it.index));
                let part = ChatPart::Compaction { summary, kept_from: prompt.unwrap_or(0) };
                chat.add(ChatRole::Assistant, |it| it.parts.push(part)).await?;
                self.program.engine.change_session(&chat.id, |it| it.context = None).await.map(drop)
            }
            Update::Used(_) | Update::Cost(_) | Update::Began | Update::Settled | Update::Offer(_) => Ok(()),
        }
    }

    async fn write_call(&mut self, mut call: ToolCall) -> Result<()> {
        let (chat, known) = (self.chat.clone(), self.calls.get(&call.id).cloned());
        let is_new = known.is_none();
        let (index, id) = match known {
            Some(known) => known,
            None => {
                self.open_answer().await?;
                let place = (chat.read(|all| all.last().map_or(0, |it| it.index)), self.unused_id(&call.id));
                self.calls.insert(call.id.clone(), place.clone());
                place
            }
        };
        call.id = id;
        self.add_run(&mut call).await;
        let diff = call.details.diff.take().filter(|_| call.state != CallState::Failed);
        call.details.diff = diff.map(|diff| bounded_diff(&self.redactor.redact(&diff)));
        if is_over(&call) {
            call.output = self.redactor.redact(&call.output).into_owned();
            call.truncated = call.output.len() > limits::MODEL_OUTPUT_BYTES;
            if call.truncated {
                self.program.engine.store.save_call_output(&chat.id, &call.id, &call.output).await?;
                call.output.truncate(call.output.floor_char_boundary(limits::MODEL_OUTPUT_BYTES));
            }
        } else {
            call.output = live_output(&call.output, &self.redactor);
        }
        if is_new {
            chat.change_last(|it| it.parts.push(ChatPart::ToolCall(call.into()))).await
        } else if is_over(&call) {
            let replace = |it: &mut ChatMessage| {
                if let Some(old) = it.calls_mut().find(|old| old.id == call.id) {
                    *old = call;
                }
            };
            chat.change(index, replace).await
        } else {
            chat.stream_call(&call.id.clone(), |old| *old = call);
            Ok(())
        }
    }

    fn unused_id(&self, id: &str) -> String {
        let mut used = self.chat.call_ids.lock();
        let id = if id.is_empty() || used.contains(id) { RunId::generate().to_string() } else { id.to_owned() };
        used.insert(id.clone());
        id
    }

    /// A call that shows a terminal has that run's output. The id may also be one that only the program knows.
    async fn add_run(&self, call: &mut ToolCall) {
        let (Some(id), actor) = (call.details.run.take(), Actor::Node(self.program.agent.clone())) else { return };
        let Ok(details) = self.program.engine.wait_for_run(&actor, &id, Duration::ZERO).await else { return };
        (call.output, call.details.run, call.details.exit_code) = (details.output, Some(id), details.run.exit_code);
    }

    /// Shows what its terminals have printed since.
    pub fn show_runs(&self) {
        let running =
            |it: &ToolCall| Some((it.id.clone(), it.details.run.clone().filter(|_| !is_over(it))?, it.output.clone()));
        let calls: Vec<_> =
            self.chat.read(|all| all.last().into_iter().flat_map(ChatMessage::calls).filter_map(running).collect());
        for (id, run, shown) in calls {
            let output = self.program.engine.latest_output(&run, 2 * LIVE_OUTPUT_BYTES);
            if let Some(output) = output.map(|it| live_output(&it, &self.redactor)).filter(|it| *it != shown) {
                self.chat.stream_call(&id, |it| it.output = output);
            }
        }
    }

    /// Writes a conversation that was held elsewhere. What it used is not counted as spent here.
    pub async fn replay(mut self, history: Vec<Update>) -> Result<()> {
        let mut history = history.into_iter().peekable();
        while let Some(mut update) = history.next() {
            if let Update::Prompt { id, text, images, .. } = &mut update {
                while let Some(Update::Prompt { text: more, images: others, .. }) =
                    history.next_if(|next| matches!(next, Update::Prompt { id: same, .. } if same == id))
                {
                    text.push_str(&more);
                    images.extend(others);
                }
                self.end_replayed_turn().await?;
            }
            self.write(update).await?;
        }
        self.end_replayed_turn().await
    }

    async fn end_replayed_turn(&mut self) -> Result<()> {
        self.calls.clear();
        let outcome = std::mem::replace(&mut self.outcome, Ok(Ending::Done));
        if self.is_answering() { self.chat.end_turn(&outcome, None).await } else { Ok(()) }
    }
}
