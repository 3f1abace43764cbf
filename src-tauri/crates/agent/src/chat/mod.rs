//! Reads what a program says over ACP or Pi's RPC, and puts it in the terms that all chats share. It does no I/O.

pub mod acp;
mod calls;
pub mod pi;

use std::time::Duration;

pub use calls::{Act, Call, Calls};
use patchbay_model::Result;
use patchbay_model::api::{
    Attachment, ChatMode, ContextFill, Ending, ListedModel, SlashCommand, Timestamp, Todo, Usage,
};

/// Something that has happened in the program's conversation.
#[derive(Clone, Debug, PartialEq)]
pub enum Update {
    /// The user's words have reached the model. Pieces with the same `id`, or none, are of one prompt.
    Prompt {
        id: Option<String>,
        text: String,
        images: Vec<Attachment>,
        at: Option<Timestamp>,
    },
    /// The model begins an answer. ACP does not say when.
    Answer {
        model: String,
        at: Option<Timestamp>,
    },
    Text(String),
    Reasoning(String),
    Image(Attachment),
    /// All that is known of it so far.
    Call(Box<Call>),
    Todos(Vec<Todo>),
    /// By the last answer.
    Used(Usage),
    Context(ContextFill),
    /// Of the whole conversation so far, in US dollars.
    Cost(f64),
    Retrying {
        attempt: u32,
        delay: Duration,
    },
    /// How the turn ends if nothing follows.
    Stopped(Result<Ending>),
    Summary(String),
    /// The program has begun to work, and has finished. ACP says neither.
    Began,
    Settled,
    Offer(Offer),
}

/// A change in what the program lets the human choose from.
#[derive(Clone, Debug, PartialEq)]
pub enum Offer {
    Commands(Vec<SlashCommand>),
    Modes(Choice<ChatMode>),
    Mode(String),
    Models(Choice<ListedModel>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Choice<T> {
    pub current: Option<String>,
    pub offered: Vec<T>,
    /// The ACP option that sets it, if it has no method of its own.
    pub option: Option<String>,
}

impl<T> Default for Choice<T> {
    fn default() -> Self {
        Self { current: None, offered: Vec::new(), option: None }
    }
}

fn image(mime: &str, data: &str) -> Attachment {
    Attachment { name: "image".to_owned(), mime: mime.to_owned(), data: data.to_owned() }
}
