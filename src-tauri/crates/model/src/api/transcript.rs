//! What is said in a conversation: messages of typed parts.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use ts_rs::TS;

use super::{Origin, Timestamp, Usage};
use crate::{Error, MessageId, RunId, SessionId};

/// A prompt, a command of the human's as one `shell` call, or one answer of the model with the results of its calls.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ChatMessage {
    pub session: SessionId,
    /// Its place in the conversation, from 0.
    pub index: u32,
    /// Rises by one with each change, so that a client can tell which events it already has.
    pub revision: u32,
    pub role: ChatRole,
    pub parts: Vec<ChatPart>,
    pub at: Timestamp,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sender: Option<Sender>,
    /// As `provider/model`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub model: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub usage: Option<Usage>,
    /// Absent while it is being written, or its calls run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ending: Option<Ending>,
    /// Why it failed. While it has no ending, why it is about to be tried again.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry: Option<Retry>,
    /// What only the model that wrote it can read, and needs back: signed or encrypted reasoning.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[ts(skip)]
    pub opaque: Option<Value>,
}

impl ChatMessage {
    pub fn text(&self) -> String {
        let texts = self.parts.iter().map(|part| if let ChatPart::Text { text } = part { text.as_str() } else { "" });
        texts.collect()
    }

    pub fn calls(&self) -> impl Iterator<Item = &ToolCall> {
        self.parts.iter().filter_map(|part| if let ChatPart::ToolCall(call) = part { Some(&**call) } else { None })
    }

    pub fn calls_mut(&mut self) -> impl Iterator<Item = &mut ToolCall> {
        let parts = self.parts.iter_mut();
        parts.filter_map(|part| if let ChatPart::ToolCall(call) = part { Some(&mut **call) } else { None })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ChatRole {
    User,
    Assistant,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ChatSender")]
pub struct Sender {
    pub message: MessageId,
    pub origin: Origin,
    pub from: crate::Actor,
    pub label: String,
    /// Whether it came into a turn that had begun.
    pub steered: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(rename = "ChatEnding")]
pub enum Ending {
    /// The turn went on after it.
    Continued,
    Done,
    /// It is the last answer, with no tools, at the agent's `max_steps`.
    StepLimit,
    /// The human rejected a call and gave no reason.
    Rejected,
    Aborted,
    Failed,
    /// Patchbay crashed in the middle of it.
    Interrupted,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(rename = "ChatRetry")]
pub struct Retry {
    pub attempt: u32,
    pub at: Timestamp,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum ChatPart {
    Text {
        text: String,
    },
    Reasoning {
        text: String,
    },
    ToolCall(Box<ToolCall>),
    File(Attachment),
    /// What the turn that ends here changed on disk. `turns/get` has all of it.
    Patch {
        turn: u32,
        file_count: usize,
        sample: Vec<String>,
    },
    /// From here on the model is given this in place of the messages before `kept_from`.
    Compaction {
        summary: String,
        kept_from: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(deny_unknown_fields)]
pub struct Attachment {
    pub name: String,
    pub mime: String,
    /// Base64.
    pub data: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct ToolCall {
    pub id: String,
    pub name: String,
    /// An object, or the model's text if that was not one.
    #[ts(type = "unknown")]
    pub arguments: Value,
    pub state: CallState,
    /// What the model was told. While it runs, the last that it has printed.
    pub output: String,
    /// Whether `output` is cut. `sessions/output` has all of it.
    pub truncated: bool,
    /// Whether the model is no longer given `output`, to save room.
    pub pruned: bool,
    pub images: Vec<Attachment>,
    pub details: CallDetails,
}

impl ToolCall {
    pub fn new(id: String, name: String, arguments: Value) -> Self {
        let (state, output, images, details) = (CallState::Waiting, String::new(), Vec::new(), CallDetails::default());
        Self { id, name, arguments, state, output, truncated: false, pruned: false, images, details }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum CallState {
    Waiting,
    Running,
    Done,
    Failed,
}

/// What a client can show beside a call's output.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(optional_fields)]
pub struct CallDetails {
    /// What the agent's own program calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub run: Option<RunId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exit_code: Option<i32>,
    /// A unified diff of what it changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<String>,
    /// A subagent's conversation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub session: Option<SessionId>,
    /// It awaits `sessions/answer`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub question: Option<Inquiry>,
}

/// The agent's question to the human.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct Inquiry {
    pub text: String,
    /// Any other answer is taken too.
    pub options: Vec<String>,
}

/// More of a message that is being written. It applies to the message at `revision - 1`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
pub struct ChatDelta {
    pub session: SessionId,
    pub index: u32,
    pub revision: u32,
    /// The last part, which is text or reasoning, grows by this.
    pub text: String,
}

/// The text of the last answer, with the pieces before it that ran into the length limit.
pub fn last_answer(messages: &[ChatMessage]) -> String {
    let is_a_piece = |it: &&ChatMessage| it.role == ChatRole::Assistant && it.calls().next().is_none();
    let pieces = messages.iter().rev().take_while(is_a_piece).count();
    messages[messages.len() - pieces..].iter().map(ChatMessage::text).collect()
}
