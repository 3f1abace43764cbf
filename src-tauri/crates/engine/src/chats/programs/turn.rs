//! One turn of a program's: give it the prompt, and follow it until it has settled.

use std::collections::VecDeque;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use patchbay_agent::chat::Update;
use patchbay_model::api::{Attachment, ChatMessage, ChatPart, ChatRole, ContextFill, Ending, Message, Usage};
use patchbay_model::{Code, Error, Result};
use patchbay_store::ProgramSession;
use tokio::time::{Instant, MissedTickBehavior};
use tokio_util::sync::CancellationToken;

use super::transcript::Transcript;
use super::{Attention, Heard, Held, Program};
use crate::chats::chat::Chat;
use crate::chats::shell::commands_told;
use crate::messages::{framed, is_image, with_attached_text};

const TICK: Duration = Duration::from_millis(100);
/// A program can miss a cancel that comes before its work has begun.
const CANCEL_AGAIN: Duration = Duration::from_secs(1);
/// One that is still at work this long after is restarted.
const GRACE: Duration = Duration::from_secs(6);
/// ACP does not say when work that no prompt began is over.
const QUIET: Duration = Duration::from_secs(2);

pub(super) struct Prompt {
    pub text: String,
    pub images: Vec<Attachment>,
}

impl Prompt {
    fn new(before: &str, text: String, files: &[Attachment]) -> Self {
        let images = files.iter().filter(|it| is_image(it)).cloned().collect();
        Self { text: before.to_owned() + &with_attached_text(text, files), images }
    }
}

/// Why the program was told to stop.
enum Halt {
    Ended(Result<Ending>),
    /// It is to go on with these words.
    Redirected(String),
}

struct Turn {
    held: Held,
    transcript: Transcript,
    stop: CancellationToken,
    /// Fires when the program is told to stop.
    halt: CancellationToken,
    halted: Option<(Halt, Instant)>,
    /// Whether Pi has yet to repeat the prompt.
    awaits_echo: bool,
    /// Those that Pi has queued, and its model has yet to see.
    steering: VecDeque<(Message, Vec<Attachment>)>,
    can_steer: bool,
}

impl Program {
    /// `None` if it cannot take a turn now. It calls for the worker once it can.
    pub(crate) async fn ready(self: &Arc<Self>, stop: &CancellationToken) -> Option<Held> {
        self.check_running().ok()?;
        let mut held = stop.run_until_cancelled(self.hold()).await?;
        if !held.is_unprompted() {
            held.enter_current().await.map_err(|error| self.fail(error)).ok()?;
        }
        // One that has been replaced leaves the message to its successor.
        (!self.link.closed.is_cancelled()).then_some(held)
    }

    /// The last message, after the commands of the human's that the program has not been told of.
    fn prompt_in(&self, messages: &[ChatMessage]) -> Option<Prompt> {
        let commands = self.commands();
        let is_command = |it: &ChatMessage| {
            let text = it.sender.as_ref().map(|sender| framed(sender, &it.text())).unwrap_or_default();
            let name = text.split_whitespace().next().and_then(|word| word.strip_prefix('/'));
            commands.iter().any(|it| Some(it.name.as_str()) == name)
        };
        let (last, earlier) = messages.split_last()?;
        // Nothing may come before a slash command, so they wait for the next prompt.
        let told =
            earlier.iter().rposition(|it| it.role == ChatRole::User && it.calls().next().is_none() && !is_command(it));
        let untold = earlier[told.map_or(0, |at| at + 1)..].iter().filter(|_| !is_command(last));
        let files =
            last.parts.iter().filter_map(|it| if let ChatPart::File(file) = it { Some(file.clone()) } else { None });
        let text = framed(last.sender.as_ref()?, &last.text());
        Some(Prompt::new(&untold.map(commands_told).collect::<String>(), text, &files.collect::<Vec<_>>()))
    }

    /// Its outcome joins the rest of what is heard, so that it comes last.
    async fn prompt(&self, prompt: Option<Prompt>) {
        let Some(prompt) = prompt else { return };
        let said = if self.is_pi() { self.prompt_pi(prompt).await } else { self.prompt_acp(prompt).await };
        let said = match said {
            Ok(said) => said,
            // Each message that waits would fail in the same way.
            Err(error) if error.code == Code::Unauthorized => return self.fail(error),
            Err(error) => vec![Update::Stopped(Err(error)), Update::Settled],
        };
        said.into_iter().for_each(|update| self.hear(update));
    }

    fn cancel(&self) {
        if self.is_pi() { self.cancel_pi() } else { self.cancel_acp() }
    }
}

impl Held {
    /// Whether the program has gone back to work by itself.
    pub fn is_unprompted(&self) -> bool {
        self.program.state.lock().attention == Attention::Unprompted
    }

    pub(super) fn drain(&mut self) -> Vec<Update> {
        let all = std::iter::from_fn(|| self.heard.try_recv().ok());
        all.filter_map(|it| if let Heard::Update(update) = it { Some(update) } else { None }).collect()
    }

    /// Answers the chat's last message if `is_prompted`. It leaves the last answer open, for `Chat::end_turn`.
    pub async fn run_turn(self, chat: Arc<Chat>, is_prompted: bool, stop: CancellationToken) -> Result<Ending> {
        let (program, engine) = (self.program.clone(), self.program.engine.clone());
        let prompt = chat.read(|all| program.prompt_in(all)).filter(|_| is_prompted);
        let ready = async {
            if let Some(prompt) = &prompt {
                engine.check_caps(&program.agent).await?;
                self.take_model().await?;
                if !prompt.images.is_empty() && !program.may_take_images() {
                    return Err(Error::unsupported(format!("{} cannot see images. Send it without.", program.name)));
                }
                let state = &mut *program.state.lock();
                state.calls.clear();
                state.refusals.clear();
            }
            // Its own tools can write at any time.
            stop.run_until_cancelled(engine.begin_own_writes(&program.agent)).await;
            Ok(())
        };
        ready.await?;
        if is_prompted && stop.is_cancelled() {
            return Ok(Ending::Aborted);
        }
        program.keep_open_as(&chat.id).await?;
        let mut turn = Turn {
            transcript: Transcript::new(&program, chat.clone()),
            halt: CancellationToken::new(),
            halted: None,
            awaits_echo: is_prompted,
            steering: VecDeque::new(),
            can_steer: program.is_pi(),
            held: self,
            stop,
        };
        let outcome = chat.streaming(turn.rounds(prompt)).await;
        turn.end().await?;
        outcome
    }
}

impl Turn {
    async fn rounds(&mut self, mut prompt: Option<Prompt>) -> Result<Ending> {
        loop {
            // What it does while nobody can record it must not go on.
            self.round(prompt).await.inspect_err(|_| self.held.program.cancel())?;
            match self.halted.take() {
                _ if self.stop.is_cancelled() => return Ok(Ending::Aborted),
                Some((Halt::Redirected(text), _)) => prompt = Some(Prompt { text, images: Vec::new() }),
                Some((Halt::Ended(outcome), _)) => return outcome,
                None => return self.transcript.outcome.clone(),
            }
        }
    }

    async fn round(&mut self, prompt: Option<Prompt>) -> Result<()> {
        let program = self.held.program.clone();
        self.halt = program.link.closed.child_token();
        let _over = self.halt.clone().drop_guard();
        {
            let mut state = program.state.lock();
            (state.attention, state.turn) =
                (Attention::Followed, Some((self.transcript.chat.id.clone(), self.halt.clone())));
        }
        let has_no_end = prompt.is_none() && !program.is_pi();
        let (mut prompted, mut mail) = (pin!(program.prompt(prompt).fuse()), program.engine.message_changes());
        let (mut tick, mut heard_at, mut cancelled_at) = (tokio::time::interval(TICK), Instant::now(), Instant::now());
        tick.set_missed_tick_behavior(MissedTickBehavior::Delay);
        mail.mark_changed();
        loop {
            tokio::select! {
                biased;
                () = &mut prompted => {}
                () = self.stop.cancelled(), if self.halted.is_none() => self.halt_for(Halt::Ended(Ok(Ending::Aborted))),
                _ = tick.tick() => match &self.halted {
                    Some((_, since)) if since.elapsed() >= GRACE => {
                        program.engine.restart_program(&program.agent);
                        return Ok(());
                    }
                    _ if has_no_end && heard_at.elapsed() >= QUIET && !self.awaits_calls().await? => return Ok(()),
                    Some((_, since)) if cancelled_at.max(*since).elapsed() >= CANCEL_AGAIN => {
                        cancelled_at = Instant::now();
                        program.cancel();
                    }
                    _ => self.transcript.show_runs(),
                },
                Some(heard) = self.held.heard.recv() => {
                    heard_at = Instant::now();
                    match heard {
                        Heard::Update(Update::Settled) => return Ok(()),
                        Heard::Update(update) => self.take(update).await?,
                        Heard::Rejected(Some(text)) => self.halt_for(Halt::Redirected(text)),
                        Heard::Rejected(None) => self.halt_for(Halt::Ended(Ok(Ending::Rejected))),
                    }
                }
                failure = program.link.failure() => {
                    (self.transcript.outcome, self.halted) = (Err(failure), None);
                    return Ok(());
                }
                Ok(()) = mail.changed(), if self.can_steer && !self.awaits_echo && self.halted.is_none() => self.steer().await?,
            }
        }
    }

    /// A background job's call may never end, so it does not keep a message waiting.
    async fn awaits_calls(&self) -> Result<bool> {
        if self.halted.is_some() || !self.transcript.has_open_calls() {
            return Ok(false);
        }
        let program = &self.held.program;
        let is_served = !program.state.lock().serving.is_empty();
        Ok(is_served || program.engine.store.pending_messages(Some(&program.agent)).await?.is_empty())
    }

    fn halt_for(&mut self, halt: Halt) {
        if self.halted.is_none() {
            self.halted = Some((halt, Instant::now()));
            self.held.program.cancel();
            self.halt.cancel();
            // Some may be from before the turn.
            self.held.program.state.lock().serving.values().for_each(CancellationToken::cancel);
        }
    }

    async fn take(&mut self, update: Update) -> Result<()> {
        let (program, chat) = (self.held.program.clone(), self.transcript.chat.clone());
        let engine = &program.engine;
        let usage = match update {
            Update::Prompt { .. } if std::mem::take(&mut self.awaits_echo) || !program.is_pi() => return Ok(()),
            Update::Prompt { at, .. } if !self.steering.is_empty() => {
                if let Some((message, files)) = self.steering.pop_front() {
                    let added = engine.add_message(&chat, &message, files, true).await;
                    engine.settle_message(&message.id, added.as_ref().err()).await?;
                    added?;
                }
                return self.transcript.date_last(at).await;
            }
            Update::Used(usage) => usage,
            Update::Cost(total) => {
                let Some(kept) = engine.store.program_session(&chat.id).await? else { return Ok(()) };
                // Some count from nothing again when they are restarted.
                let cost = if total < kept.cost { total.max(0.0) } else { total - kept.cost };
                engine.store.set_program_session(&chat.id, &ProgramSession { cost: total.max(0.0), ..kept }).await?;
                Usage { cost, ..Usage::default() }
            }
            other => return self.transcript.write(other).await,
        };
        if !std::mem::replace(&mut program.state.lock().can.cap, true) {
            engine.refresh_chats();
        }
        if usage == Usage::default() {
            return Ok(());
        }
        let is_summary =
            chat.read(|all| matches!(all.last().and_then(|it| it.parts.first()), Some(ChatPart::Compaction { .. })));
        let size = {
            let models = &program.state.lock().models;
            models.offered.iter().find(|it| models.current.as_ref() == Some(&it.id)).and_then(|it| it.facts.context)
        };
        let fill = size.filter(|_| !is_summary).map(|size| ContextFill { used: usage.tokens(), size: size.into() });
        self.transcript.write(Update::Used(usage)).await?;
        engine.count_usage(&program.agent, &chat.id, usage, fill).await?;
        // An answer with no calls ends the turn anyway, and the next is refused.
        if self.transcript.has_open_calls()
            && let Err(error) = engine.check_caps(&program.agent).await
        {
            self.halt_for(Halt::Ended(Err(error)));
        }
        Ok(())
    }

    /// Hands Pi what the human has said to the turn in progress.
    async fn steer(&mut self) -> Result<()> {
        let (program, engine) = (self.held.program.clone(), self.held.program.engine.clone());
        while let Some((message, files)) = engine.take_message(&program.agent, |it| it.steer).await? {
            let prompt = Prompt::new("", framed(&message.sender(), &message.text), &files);
            match self.stop.run_until_cancelled(program.steer_pi(prompt)).await {
                Some(Ok(false)) => engine.settle_message(&message.id, None).await?,
                queued => {
                    // Pi takes no command of an extension's this way, so that gets a turn of its own.
                    self.can_steer = matches!(queued, Some(Ok(true)));
                    if !self.can_steer {
                        return engine.put_back_message(&message.id, self.stop.is_cancelled()).await;
                    }
                    self.steering.push_back((message, files));
                }
            }
        }
        Ok(())
    }

    async fn end(mut self) -> Result<()> {
        let (program, was_halted) = (self.held.program.clone(), self.stop.is_cancelled());
        {
            let mut state = program.state.lock();
            let may_go_on = program.is_pi() || !was_halted;
            (state.attention, state.turn) = (if may_go_on { Attention::Resting } else { Attention::Ignored }, None);
            state.answered.clear();
        }
        // It may have begun again already.
        self.held.drain().into_iter().for_each(|update| program.hear(update));
        if !self.steering.is_empty() {
            program.clear_pi_queue();
        }
        for (message, _) in self.steering {
            program.engine.put_back_message(&message.id, was_halted).await?;
        }
        program.keep_open_as(&self.transcript.chat.id).await
    }
}
