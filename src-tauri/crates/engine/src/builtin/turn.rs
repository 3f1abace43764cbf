//! One turn: ask the model, run what it calls, and go round until it is done.

use std::path::PathBuf;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::{ChatRole, Ending};
use patchbay_model::{Code, Error, NodeId, Result};
use patchbay_providers::{FailureKind, Model, Reply, Request, Said};
use tokio_util::sync::CancellationToken;

use super::calls::Failures;
use super::context::{self, Window};
use super::prompt::{self, Frame};
use super::request::Unanswered;
use super::slash::asks_for_summary;
use super::tools::Brief;
use crate::Engine;
use crate::chats::chat::Chat;

/// An answer that keeps running into the output limit is asked to go on no more often than this.
const CONTINUATIONS: u32 = 3;

/// What a subagent was sent to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Errand {
    Explore,
    Work,
}

pub(crate) struct Turn {
    pub engine: Arc<Engine>,
    pub agent: NodeId,
    pub chat: Arc<Chat>,
    pub errand: Option<Errand>,
    pub stop: CancellationToken,
    pub tree: PathBuf,
    pub model: Arc<dyn Model>,
    pub(super) window: Window,
    /// What began it. A summary repeats it word for word.
    pub prompt: String,
    /// What the human has added, by the index of its message. A summary repeats that too.
    pub steering: Vec<(u32, String)>,
    /// `AGENTS.md` and the skills, and the room that they were cut to.
    pub project: Option<(usize, Brief)>,
    pub(super) failures: Failures,
}

impl Turn {
    /// Answers the chat's last prompt. It leaves the last message open, for `Chat::end_turn`.
    pub fn run(
        engine: Arc<Engine>,
        agent: NodeId,
        chat: Arc<Chat>,
        errand: Option<Errand>,
        stop: CancellationToken,
    ) -> BoxFuture<'static, Result<Ending>> {
        async move {
            let node = engine.canvas().node(&agent)?.clone();
            // Its worktree or its sandbox may have gone since it was added.
            let ready = async {
                engine.prepare_launch(&node).await;
                engine.check_node(&node)?;
                engine.model(node.agent().and_then(|it| it.model.as_deref())).await
            };
            let Some(model) = stop.run_until_cancelled(ready).await.transpose()? else { return Ok(Ending::Aborted) };
            let (tree, window) = (engine.tree_of(&node), Window::of(model.traits()));
            let prompt = chat.read(|messages| messages.last().map(context::words_of_prompt).unwrap_or_default());
            let (steering, project, failures, streamed) = (Vec::new(), None, Failures::default(), chat.clone());
            let turn =
                Self { engine, agent, chat, errand, stop, tree, model, window, prompt, steering, project, failures };
            streamed.streaming(turn.steps()).await
        }
        .boxed()
    }

    async fn steps(mut self) -> Result<Ending> {
        if self.chat.read(|messages| messages.last().is_some_and(asks_for_summary)) {
            return self
                .summarise_now()
                .await
                .map_or_else(|unanswered| self.ended_by(unanswered), |()| Ok(Ending::Done));
        }
        let (mut steps, mut continuations) = (0, 0);
        loop {
            if self.stop.is_cancelled() {
                return Ok(Ending::Aborted);
            }
            self.take_steering().await?;
            let max_steps = self.engine.canvas().node(&self.agent)?.agent().and_then(|it| it.max_steps);
            let is_last = max_steps.is_some_and(|max| steps >= max);
            steps += 1;
            let (reply, frame) = match self.step(is_last).await {
                Ok(answered) => answered,
                Err(unanswered) => return self.ended_by(unanswered),
            };
            continuations = if reply.is_cut_short { continuations + 1 } else { 0 };
            if is_last {
                return Ok(Ending::StepLimit);
            } else if !reply.calls.is_empty() {
                if let Some(ending) = self.run_calls(&frame, reply.is_cut_short).await? {
                    return Ok(ending);
                }
            } else if !reply.is_cut_short {
                return Ok(Ending::Done);
            } else if continuations > CONTINUATIONS {
                let message = "The model keeps running into its limit for one answer. Ask for less at a time.";
                return Err(Error::new(Code::TooLarge, message));
            }
        }
    }

    fn ended_by(&self, unanswered: Unanswered) -> Result<Ending> {
        match unanswered {
            Unanswered::Aborted => Ok(Ending::Aborted),
            Unanswered::Failed(error) => Err(error),
            Unanswered::Overflow { message, .. } => Err(self.does_not_fit(&message)),
        }
    }

    /// One answer of the model's. If the provider finds the request too long, it is made shorter and sent once more.
    async fn step(&mut self, is_last: bool) -> Result<(Reply, Frame), Unanswered> {
        let mut has_overflowed = false;
        loop {
            let frame = self.frame().await?;
            let mut history = self.fitted_history(&frame, has_overflowed).await?;
            history.extend(is_last.then(|| Said::User { text: prompt::LAST_STEP.to_owned(), images: Vec::new() }));
            let request = Request {
                system: &frame.system,
                history: &history,
                tools: &frame.tools,
                may_call: !is_last,
                max_output: self.window.reserve(),
                cache_key: self.chat.id.as_str(),
            };
            let size = context::size_of_request(&request);
            match self.answer(request).await {
                Ok(reply) => {
                    self.window.measured(size, reply.usage.input);
                    return Ok((reply, frame));
                }
                Err(Unanswered::Overflow { kind: FailureKind::Overflow { context }, .. }) if !has_overflowed => {
                    self.window.overflowed(size, context);
                    has_overflowed = true;
                }
                Err(unanswered) => return Err(unanswered),
            }
        }
    }

    pub fn does_not_fit(&self, cause: &str) -> Error {
        let message = format!(
            "The conversation does not fit the context window of {}, even after it was shortened. Start a new one, \
             send less, or choose a model with a larger window. {cause}",
            self.model.traits().name
        );
        Error::new(Code::TooLarge, message.trim_end())
    }

    /// Adds what the human has said to the turn in progress.
    async fn take_steering(&mut self) -> Result<()> {
        while self.errand.is_none()
            && let Some((message, files)) = self.engine.take_message(&self.agent, |it| it.steer).await?
        {
            let added = self.engine.add_message(&self.chat, &message, files, true).await;
            self.engine.settle_message(&message.id, added.as_ref().err()).await?;
            added?;
            self.steering.extend(self.chat.read(|all| all.last().map(|it| (it.index, context::words_of_prompt(it)))));
        }
        Ok(())
    }

    /// The human can set plan mode at any time, and it holds for the subagents that are then at work.
    pub async fn is_planning(&self) -> Result<bool> {
        let session = self.engine.session(&self.chat.id).await?;
        match &session.parent {
            Some(parent) => Ok(self.engine.session(parent).await?.plan),
            None => Ok(session.plan),
        }
    }

    /// Opens the message that the next answer goes into, unless a refused request has left an empty one.
    pub async fn open_answer(&self) -> Result<()> {
        let is_blank = self
            .chat
            .read(|all| all.last().is_some_and(|it| it.ending.is_none() && it.parts.is_empty() && it.usage.is_none()));
        if is_blank {
            return Ok(());
        }
        self.chat.add(ChatRole::Assistant, |it| it.model = Some(self.model.traits().name.clone())).await
    }
}
