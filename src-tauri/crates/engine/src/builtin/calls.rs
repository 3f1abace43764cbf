//! Runs the calls of one answer. Neighbours that cannot disturb each other run together, and the rest in order.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use parking_lot::Mutex;
use patchbay_guard::Redactor;
use patchbay_model::api::{CallDetails, CallState, ChatMessage, Ending, Judgement, ToolCall};
use patchbay_model::{Code, Error, Result};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::prompt::Frame;
use super::tools::{Effect, Output, Use, cut_for_model, effect_of};
use super::turn::Turn;
use crate::chats::chat::live_output;
use crate::policy::{Question, REJECTED};

/// The call after this many failures asks.
const FAILURES: u32 = 2;
const AT_ONCE: usize = 16;
/// How long a tool has to wind down once the turn is aborted.
const GRACE: Duration = Duration::from_secs(5);
const QUOTED_ARGUMENT_CHARS: usize = 300;

/// How often each call has failed since anything was last changed.
#[derive(Default)]
pub(super) struct Failures(Mutex<HashMap<(String, String), u32>>);

/// What the calls of one answer share.
struct Step<'a> {
    turn: &'a Turn,
    frame: &'a Frame,
    is_cut_short: bool,
    room: usize,
    redactor: Arc<Redactor>,
    /// Fires at an abort, and when a call ends the turn.
    halt: CancellationToken,
    outcome: Mutex<Option<Result<Ending>>>,
}

impl Turn {
    /// Returns how the turn ends, if it does.
    pub(super) async fn run_calls(&self, frame: &Frame, is_cut_short: bool) -> Result<Option<Ending>> {
        let calls: Vec<_> =
            self.chat.read(|all| all.last().into_iter().flat_map(ChatMessage::calls).cloned().collect());
        let step = Step {
            turn: self,
            frame,
            is_cut_short,
            room: self.window.room_for_each(calls.len(), frame),
            redactor: Arc::new(self.engine.redactor()),
            halt: self.stop.child_token(),
            outcome: Mutex::default(),
        };
        let go_together =
            |a: &ToolCall, b: &ToolCall| step.effect(a) == step.effect(b) && step.effect(a) != Effect::Writes;
        for group in calls.chunk_by(go_together).flat_map(|group| group.chunks(AT_ONCE)) {
            let may_write = group.iter().any(|call| step.effect(call) != Effect::Reads);
            let is_read_only = frame.is_read_only || (may_write && self.is_planning().await?);
            if may_write && !is_read_only {
                step.halt.run_until_cancelled(self.engine.begin_own_writes(&self.agent)).await;
            }
            if step.halt.is_cancelled() {
                break;
            }
            join_all(group.iter().map(|call| step.run(call, is_read_only)))
                .await
                .into_iter()
                .collect::<Result<()>>()?;
        }
        let outcome = step.outcome.into_inner().transpose()?;
        Ok(outcome.or(self.stop.is_cancelled().then_some(Ending::Aborted)))
    }
}

impl Step<'_> {
    fn effect(&self, call: &ToolCall) -> Effect {
        let offered = self.frame.tools.iter().position(|tool| tool.name == call.name);
        // One that does not exist does nothing.
        offered.map(|place| self.frame.effects[place]).or_else(|| effect_of(&call.name)).unwrap_or(Effect::Reads)
    }

    async fn run(&self, call: &ToolCall, is_read_only: bool) -> Result<()> {
        let Turn { engine, chat, failures, .. } = self.turn;
        chat.stream_call(&call.id, |it| it.state = CallState::Running);
        let mut arguments = call.arguments.clone();
        arguments.sort_all_objects();
        let key = (call.name.clone(), arguments.to_string());
        let has_failed = failures.0.lock().get(&key).is_some_and(|count| *count >= FAILURES);
        let attempt = async {
            if has_failed {
                self.ask_about_repeating(call).await?;
            }
            self.dispatch(call, is_read_only).await
        };
        let given_up = async {
            self.halt.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        let outcome = tokio::select! {
            outcome = attempt => outcome,
            // Its result is written when the turn ends.
            () = given_up => return Ok(()),
        };
        let Output { text, images, details, is_error } = outcome.unwrap_or_else(|Error { code, message }| {
            let is_rejection = code == Code::Denied && message == REJECTED;
            let was_stopped = self.halt.is_cancelled() && code == Code::Busy;
            if is_rejection {
                self.end_turn(Ok(Ending::Rejected));
            }
            let message = if was_stopped { "It was stopped, since the turn was ended." } else { &message };
            Output { text: format!("Error: {message}"), is_error: true, ..Output::default() }
        });
        match (is_error, self.effect(call)) {
            (true, _) => *failures.0.lock().entry(key).or_default() += 1,
            // A command that failed may still have changed something, but its own check looks at the files.
            (false, Effect::Writes | Effect::Runs) if details.exit_code.unwrap_or(0) == 0 => failures.0.lock().clear(),
            (false, _) => drop(failures.0.lock().remove(&key)),
        }

        let whole = self.redactor.redact(if text.is_empty() { "(no output)" } else { &text });
        let cut = cut_for_model(&whole, self.room, &call.id);
        if cut.is_some() {
            engine.store.save_call_output(&chat.id, &call.id, &whole).await?;
        }
        let diff = details.diff.as_deref().map(|diff| self.redactor.redact(diff).into_owned());
        let state = if is_error { CallState::Failed } else { CallState::Done };
        chat.change_last(|message| {
            let Some(it) = message.calls_mut().find(|it| it.id == call.id) else { return };
            let live = std::mem::take(&mut it.details);
            let (run, session) = (details.run.or(live.run), details.session.or(live.session));
            it.details = CallDetails { run, session, diff, exit_code: details.exit_code, ..CallDetails::default() };
            (it.state, it.images, it.truncated) = (state, images, cut.is_some());
            it.output = cut.unwrap_or_else(|| whole.into_owned());
        })
        .await
    }

    fn end_turn(&self, outcome: Result<Ending>) {
        self.outcome.lock().get_or_insert(outcome);
        self.halt.cancel();
    }

    async fn ask_about_repeating(&self, call: &ToolCall) -> Result<()> {
        let Turn { engine, agent, .. } = self.turn;
        let reason = "It has failed twice, and nothing has been changed since.";
        if engine.is_unattended() {
            // A refusal would only be one more failure to repeat.
            let stuck =
                Error::new(Code::Denied, format!("The model keeps repeating a call of `{}`. {reason}", call.name));
            self.end_turn(Err(stuck.clone()));
            return Err(stuck);
        }
        let text = &call.arguments.to_string();
        let judgement = &Judgement::asking(&call.name, text, reason);
        engine
            .permit(Question { agent, tool: &call.name, node: None, text, run: None, judgement }, &self.halt)
            .await
            .map(drop)
    }

    async fn dispatch(&self, call: &ToolCall, is_read_only: bool) -> Result<Output> {
        let Turn { engine, agent, chat, tree, model, errand, .. } = self.turn;
        if !call.arguments.is_object() {
            return Err(self.malformed(&call.arguments));
        }
        let (live, id, redactor) = (chat.clone(), call.id.clone(), self.redactor.clone());
        let progress = move |output: &str, details: &CallDetails| {
            let output = live_output(output, &redactor);
            live.stream_call(&id, |it| (it.output, it.details) = (output, details.clone()));
        };
        let using = Use {
            engine: engine.clone(),
            agent: agent.clone(),
            session: chat.id.clone(),
            call: call.id.clone(),
            tree: tree.clone(),
            stop: self.halt.clone(),
            room: self.room,
            is_read_only,
            is_subagent: errand.is_some(),
            takes_images: model.traits().takes_images,
            progress: Arc::new(progress),
        };
        using.call(&call.name, call.arguments.clone()).await.unwrap_or_else(|| {
            let names: Vec<_> = self.frame.tools.iter().map(|tool| tool.name.as_str()).collect();
            Err(Error::unsupported(format!("There is no tool `{:.64}`. You have: {}.", call.name, names.join(", "))))
        })
    }

    fn malformed(&self, arguments: &Value) -> Error {
        if self.is_cut_short {
            return Error::invalid(
                "The call was cut off at the length limit, so nothing was done. Do it in smaller calls.",
            );
        }
        let text = arguments.as_str().map_or_else(|| arguments.to_string(), str::to_owned);
        let cause = serde_json::from_str::<Value>(&text).err().map(|error| format!(" ({error})")).unwrap_or_default();
        Error::invalid(format!(
            "The arguments are not a JSON object{cause}, so nothing was done. They began: {text:.QUOTED_ARGUMENT_CHARS$}"
        ))
    }
}
