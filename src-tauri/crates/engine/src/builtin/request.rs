//! Gets one answer from the model, trying again after a failure that may pass.

use std::time::Duration;

use chrono::Utc;
use patchbay_model::api::{ChatPart, ContextFill, Retry, ToolCall};
use patchbay_model::{Code, Error, Result};
use patchbay_providers::{Delta, Failure, FailureKind, Reply, Request};

use super::context;
use super::turn::Turn;

const RETRIES: u32 = 5;
/// It doubles each time.
const FIRST_WAIT: Duration = Duration::from_millis(500);
/// If the provider asks for more, the human had better know.
const LONGEST_WAIT: Duration = Duration::from_secs(300);
const MAX_CALL_ID_BYTES: usize = 128;

pub(super) enum Unanswered {
    Aborted,
    Overflow { kind: FailureKind, message: String },
    Failed(Error),
}

impl From<Error> for Unanswered {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Turn {
    /// The answer is stored, with its calls waiting.
    pub(super) async fn answer(&self, request: Request<'_>) -> Result<Reply, Unanswered> {
        let mut reply = self.request(request, &mut |delta| self.chat.stream(delta)).await?;
        if !request.may_call {
            (reply.calls, reply.opaque) = (Vec::new(), None);
        }
        let stored = self.chat.change_last(|message| {
            let reasoning = Some(reply.reasoning.clone()).filter(|text| !text.is_empty());
            let text = Some(reply.text.clone()).filter(|text| !text.is_empty());
            message.parts = reasoning.map(|text| ChatPart::Reasoning { text }).into_iter().collect();
            message.parts.extend(text.map(|text| ChatPart::Text { text }));
            for (place, call) in reply.calls.iter().enumerate() {
                // Some servers give none, or number each answer's calls from zero.
                let is_usable = (1..=MAX_CALL_ID_BYTES).contains(&call.id.len())
                    && self.chat.call_ids.lock().insert(call.id.clone());
                let id = if is_usable { call.id.clone() } else { format!("call_m{}_{place}", message.index) };
                let call = ToolCall::new(id, call.name.clone(), call.arguments.clone());
                message.parts.push(ChatPart::ToolCall(call.into()));
            }
            (message.usage, message.opaque) = (Some(reply.usage), reply.opaque.take());
        });
        stored.await?;
        Ok(reply)
    }

    /// The open message shows each wait. What is used is counted, and no request is made past a cap.
    pub(super) async fn request(
        &self,
        request: Request<'_>,
        on_delta: &mut (dyn FnMut(Delta<'_>) + Send),
    ) -> Result<Reply, Unanswered> {
        self.open_answer().await?;
        for attempt in 1.. {
            self.engine.check_caps(&self.agent).await?;
            let reply = self.stop.run_until_cancelled(self.model.reply(request, on_delta)).await;
            let Failure { kind, message } = match reply.ok_or(Unanswered::Aborted)? {
                Ok(mut reply) => {
                    // Otherwise a cap would never be reached on a server that does not count.
                    if reply.usage.tokens() == 0 {
                        reply.usage.input = context::size_of_request(&request).into();
                        reply.usage.output = context::size_of_reply(&reply).into();
                    }
                    let fill = ContextFill { used: reply.usage.tokens(), size: self.window.size().into() };
                    self.engine.count_usage(&self.agent, &self.chat.id, reply.usage, Some(fill)).await?;
                    return Ok(reply);
                }
                Err(failure) => failure,
            };
            let wait = match kind {
                FailureKind::Overflow { .. } => {
                    self.chat.change_last(|message| message.parts.clear()).await?;
                    return Err(Unanswered::Overflow { kind, message });
                }
                FailureKind::Unauthorized => return Err(Error::new(Code::Unauthorized, message).into()),
                FailureKind::Lasting => return Err(Error::invalid(message).into()),
                FailureKind::Passing { retry_after } => wait_before(attempt, retry_after, &message)?,
            };
            let (error, retry) = (Error::new(Code::Busy, message), Retry { attempt, at: Utc::now() + wait });
            // What came of a broken answer is no part of the next.
            self.chat.change_last(|it| (it.parts, it.error, it.retry) = (Vec::new(), Some(error), Some(retry))).await?;
            if self.stop.run_until_cancelled(tokio::time::sleep(wait)).await.is_none() {
                break;
            }
            self.chat.change_last(|it| (it.error, it.retry) = (None, None)).await?;
        }
        Err(Unanswered::Aborted)
    }
}

fn wait_before(retry: u32, asked: Option<Duration>, cause: &str) -> Result<Duration> {
    let give_up = |why: String| Err(Error::new(Code::Busy, format!("{cause} {why}")));
    match asked {
        _ if retry > RETRIES => give_up(format!("It was tried {retry} times.")),
        Some(asked) if asked > LONGEST_WAIT => {
            give_up(format!("Try again in {} minutes.", asked.as_secs().div_ceil(60)))
        }
        Some(asked) => Ok(asked),
        // Agents that failed together do not all come back together.
        None => {
            Ok((FIRST_WAIT * 2u32.pow(retry - 1)).mul_f64(1.0 - f64::from(uuid::Uuid::new_v4().as_bytes()[0]) / 1024.0))
        }
    }
}
