//! What the agent's loop knows of a model, whatever its wire format.

use std::time::Duration;

use futures_util::future::BoxFuture;
use patchbay_model::api::{Attachment, Usage};
use serde_json::Value;

pub trait Model: Send + Sync {
    fn traits(&self) -> &Traits;

    /// Makes one request, and never a second. Dropping the future closes the connection.
    fn reply<'a>(
        &'a self,
        request: Request<'a>,
        on_delta: &'a mut (dyn FnMut(Delta<'_>) + Send),
    ) -> BoxFuture<'a, Result<Reply, Failure>>;
}

#[derive(Clone, Debug)]
pub struct Traits {
    /// As `provider/model`.
    pub name: String,
    /// The tokens that a request and its answer share. A cautious guess if nothing says.
    pub context: u32,
    /// The most that one answer can have.
    pub output: Option<u32>,
    pub takes_tools: bool,
    pub takes_images: bool,
}

#[derive(Clone, Copy)]
pub struct Request<'a> {
    pub system: &'a str,
    /// It begins with `User`. Two of a kind may follow each other.
    pub history: &'a [Said],
    pub tools: &'a [ToolSpec],
    /// If not, `tools` only explains the calls in `history`.
    pub may_call: bool,
    /// The room that is kept for the answer, in tokens.
    pub max_output: u32,
    /// The same for requests that begin alike.
    pub cache_key: &'a str,
}

#[derive(Clone, Debug)]
pub struct ToolSpec {
    pub name: String,
    pub description: String,
    pub schema: Value,
}

#[derive(Clone, Debug)]
pub enum Said {
    User {
        text: String,
        images: Vec<Attachment>,
    },
    /// It has some text or a call. `reasoning` and `opaque` are only ever this model's own.
    Assistant {
        text: String,
        reasoning: String,
        opaque: Option<Value>,
        calls: Vec<(Call, Outcome)>,
    },
}

#[derive(Clone, Debug)]
pub struct Call {
    /// It may be empty, or repeat another, in a `Reply`. In `history` it is unique.
    pub id: String,
    pub name: String,
    /// An object, or the model's text as a string if that was not one.
    pub arguments: Value,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub text: String,
    pub images: Vec<Attachment>,
    pub is_error: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Delta<'a> {
    Text(&'a str),
    Reasoning(&'a str),
}

#[derive(Clone, Debug, Default)]
pub struct Reply {
    pub text: String,
    pub reasoning: String,
    /// What must come back with this answer in later requests, such as signatures.
    pub opaque: Option<Value>,
    pub calls: Vec<Call>,
    /// Zero where the provider did not say.
    pub usage: Usage,
    /// Whether it ran into `max_output`.
    pub is_cut_short: bool,
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub kind: FailureKind,
    /// For the human: the cause and what to do. It never holds the key.
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FailureKind {
    /// The request is too long. `context` is the true limit, if the provider named it.
    Overflow {
        context: Option<u32>,
    },
    /// 429, 5xx, or a stream that broke off or stalled.
    Passing {
        retry_after: Option<Duration>,
    },
    Unauthorized,
    /// The same request would fail again.
    Lasting,
}
