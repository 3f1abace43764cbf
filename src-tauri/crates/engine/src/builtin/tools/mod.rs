//! The built-in agent's own tools. As with the canvas tools, a description is the doc comment of the arguments.
//!
//! In a small window the model gets only a description's first sentence, so that must stand alone.

mod extensions;
mod files;
mod guidance;
mod human;
mod lsp;
mod more;
mod offers;
mod shell;
mod subagent;
mod todo;
mod web;

use std::path::PathBuf;
use std::sync::Arc;

pub(crate) use files::bounded_diff;
pub(super) use more::cut_for_model;
pub(crate) use offers::{effect_of, is_own_tool};
use patchbay_model::api::{Attachment, CallDetails};
use patchbay_model::{Actor, Error, NodeId, Result, SessionId, parse};
use patchbay_providers::ToolSpec;
use serde_json::Value;
pub(super) use todo::listed_todos;
pub(crate) use todo::todos_after;
use tokio_util::sync::CancellationToken;

pub(super) use guidance::Brief;

use crate::Engine;
use crate::tools::describe;

/// One call of the model's.
pub(crate) struct Use {
    pub engine: Arc<Engine>,
    pub agent: NodeId,
    pub session: SessionId,
    /// Its id, which no other call in the session has.
    pub call: String,
    /// Where the agent works: its worktree, or the workspace.
    pub tree: PathBuf,
    /// Fires when the turn is aborted. A tool then ends what it began and returns soon; it is not dropped.
    pub stop: CancellationToken,
    /// The bytes of output that the model has room for. More is cut to head and tail, and kept for `more`.
    pub room: usize,
    /// In plan mode, and for a subagent that only explores.
    pub is_read_only: bool,
    pub is_subagent: bool,
    pub takes_images: bool,
    /// Shows the human the end of the output so far, and the details. It is cheap to call often.
    pub progress: Progress,
}

pub(crate) type Progress = Arc<dyn Fn(&str, &CallDetails) + Send + Sync>;

impl Use {
    pub fn actor(&self) -> Actor {
        Actor::Node(self.agent.clone())
    }
}

/// What a tool gives back. The loop redacts it and cuts it. An `Err` is told to the model too.
#[derive(Default)]
pub(crate) struct Output {
    pub text: String,
    pub images: Vec<Attachment>,
    pub details: CallDetails,
    /// For a failure that has output.
    pub is_error: bool,
}

impl From<String> for Output {
    fn from(text: String) -> Self {
        Self { text, ..Self::default() }
    }
}

/// What a tool does, which decides what it may run beside and whether plan mode has it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Effect {
    Reads,
    /// Whatever its arguments say. In a read-only turn it must refuse what is more than reading.
    Runs,
    Writes,
}

pub(crate) struct Offer {
    pub spec: ToolSpec,
    pub effect: Effect,
}

/// What decides which tools an agent is offered.
pub(crate) struct Setting<'a> {
    pub engine: &'a Engine,
    pub agent: &'a NodeId,
    pub is_read_only: bool,
    pub is_subagent: bool,
    /// Whether the window is so small that a tool which others can stand in for is not worth its room.
    pub is_cramped: bool,
    pub has_skills: bool,
}

macro_rules! tools {
    ($($name:ident($arguments:ty) $effect:ident $(if $is_offered:expr)?;)*) => {
        fn own(setting: &Setting) -> Vec<Offer> {
            let mut offers = Vec::new();
            $(if true $(&& ($is_offered as fn(&Setting) -> bool)(setting))? {
                offers.push(Offer { spec: describe::<$arguments>(stringify!($name), false).into(), effect: Effect::$effect });
            })*
            offers
        }

        fn own_effect(name: &str) -> Option<Effect> {
            match name {
                $(stringify!($name) => Some(Effect::$effect),)*
                _ => None,
            }
        }

        impl Use {
            async fn call_own(&self, name: &str, arguments: Value) -> Result<Output> {
                match name {
                    $(stringify!($name) => Box::pin(self.$name(parse::<$arguments>(arguments)?)).await,)*
                    _ => Err(Error::unsupported(format!("There is no tool `{name}`."))),
                }
            }
        }
    };
}

tools! {
    read(files::Read) Reads;
    write(files::Write) Writes;
    edit(files::Edit) Writes;
    patch(files::Patch) Writes if |it| !it.is_cramped;
    list(files::List) Reads if |it| !it.is_cramped;
    glob(files::Glob) Reads;
    grep(files::Grep) Reads;
    fetch(web::Fetch) Reads if |it| !it.is_cramped;
    search(web::Search) Reads if |it| !it.is_cramped && it.engine.search_settings().is_ok();
    skill(guidance::SkillName) Reads if |it| it.has_skills;
    shell(shell::Shell) Runs;
    lsp(lsp::Lsp) Reads if |it| !it.is_cramped;
    todo(todo::Todos) Reads if |it| !it.is_subagent && !it.is_cramped;
    question(human::Question) Reads if |it| !it.is_subagent && !it.engine.is_unattended();
    plan(human::Plan) Reads if |it| it.is_read_only && !it.is_subagent && !it.engine.is_unattended();
    subagent(subagent::Subagent) Runs if |it| !it.is_subagent && !it.is_cramped;
    more(more::More) Reads;
}

impl From<crate::tools::Tool> for ToolSpec {
    fn from(tool: crate::tools::Tool) -> Self {
        Self { name: tool.name.to_owned(), description: tool.description, schema: tool.input_schema.into() }
    }
}
