//! The drivers that run another's agent as a chat: ACP and Pi's RPC.
//!
//! Each node has one `Program`, which `supervision` starts and ends, and talks to over a `link`. Only `acp` and `pi` know
//! a protocol. A `turn` puts what the program says in a `transcript`, while `permissions` judges what it wants to do.
//! `conversations` keeps the program in the one that Patchbay shows.

mod acp;
mod conversations;
mod link;
mod permissions;
mod pi;
mod services;
mod supervision;
mod transcript;
mod turn;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use link::Link;
use parking_lot::Mutex;
use patchbay_agent::chat::{Calls, Choice, Offer, Update};
use patchbay_model::api::{Abilities, ChatMode, ChatProcess, ChatStatus, ListedModel, Part, SlashCommand};
use patchbay_model::{Code, Driver, Error, NodeId, Result, RunId, SessionId};
use supervision::Wish;
use tokio::sync::{Notify, OwnedMutexGuard, mpsc};
use tokio_util::sync::CancellationToken;

use crate::Engine;

/// For any answer but that to a prompt. `npx` may have to download the program first.
const PATIENCE: Duration = Duration::from_secs(120);

#[derive(Default)]
pub(super) struct Programs(Mutex<HashMap<NodeId, Arc<Program>>>);

/// One process of an agent's. A restart makes a new one.
pub(crate) struct Program {
    engine: Arc<Engine>,
    agent: NodeId,
    name: String,
    wish: Wish,
    link: Link,
    state: Mutex<State>,
    tell: mpsc::UnboundedSender<Heard>,
    /// Whoever holds this may change which conversation the program is in, or give it a prompt.
    heard: Arc<tokio::sync::Mutex<mpsc::UnboundedReceiver<Heard>>>,
    /// Held while Pi changes its session, and so loads its extensions anew, and while Patchbay's is asked something.
    extension: tokio::sync::Mutex<()>,
    /// Has it catch up with the node's conversation and model.
    changed: Notify,
    /// Fires once nothing is left of the process.
    gone: CancellationToken,
}

/// The sole use of a program.
pub(crate) struct Held {
    program: Arc<Program>,
    heard: OwnedMutexGuard<mpsc::UnboundedReceiver<Heard>>,
}

enum Heard {
    Update(Update),
    /// The human rejected a call. This has what the program must be told, if it could not be in the answer.
    Rejected(Option<String>),
}

struct State {
    process: ChatProcess,
    can: Abilities,
    own_shell: bool,
    commands: Vec<SlashCommand>,
    modes: Choice<ChatMode>,
    models: Choice<ListedModel>,
    /// The one that the program chose itself.
    own_model: Option<String>,
    /// Whether the node's `model` has replaced that.
    has_other_model: bool,
    /// The program's id for the conversation that it is in.
    open: Option<String>,
    /// Whether that has had no prompt.
    is_blank: bool,
    attention: Attention,
    /// The conversation that is being written, and what fires when its turn is to end.
    turn: Option<(SessionId, CancellationToken)>,
    calls: Calls,
    /// What the human has allowed for each call that is not over.
    answered: HashMap<String, Vec<Part>>,
    /// Why a call was not allowed, which an ACP agent is not told.
    refusals: HashMap<String, String>,
    /// The runs that are its ACP terminals, and how many bytes it wants of each.
    terminals: HashMap<RunId, Option<u64>>,
    /// Its requests that are being served, by their ids.
    serving: HashMap<String, CancellationToken>,
    acp: acp::Facts,
}

/// What becomes of news of the conversation.
#[derive(Clone, Copy, PartialEq)]
enum Attention {
    /// It is a replay, or the last words of a turn that was stopped.
    Ignored,
    /// No turn is in progress, but the program may go on by itself.
    Resting,
    /// It has done so, and the worker has been called.
    Unprompted,
    Followed,
}

impl Program {
    fn is_pi(&self) -> bool {
        self.wish.driver == Driver::PiRpc
    }

    fn tree(&self) -> &PathBuf {
        &self.wish.tree
    }

    pub fn status(&self) -> ChatStatus {
        let state = self.state.lock();
        ChatStatus {
            node: self.agent.clone(),
            can: Abilities { choose_model: !state.models.offered.is_empty(), ..state.can },
            model: state.models.current.clone(),
            modes: state.modes.offered.clone(),
            mode: state.modes.current.clone().filter(|_| !state.modes.offered.is_empty()),
            process: Some(state.process.clone()),
        }
    }

    pub fn process(&self) -> ChatProcess {
        self.state.lock().process.clone()
    }

    pub fn has_own_shell(&self) -> bool {
        self.state.lock().own_shell
    }

    pub fn commands(&self) -> Vec<SlashCommand> {
        self.state.lock().commands.clone()
    }

    pub fn models(&self) -> Vec<ListedModel> {
        let state = self.state.lock();
        let listed = |it: &ListedModel| ListedModel {
            is_default: state.own_model.as_ref() == Some(&it.id),
            provider: if it.provider.is_empty() { &self.name } else { &it.provider }.clone(),
            ..it.clone()
        };
        state.models.offered.iter().map(listed).collect()
    }

    /// What it can do is known only while it runs.
    pub fn check_running(&self) -> Result<()> {
        match self.process() {
            ChatProcess::Running => Ok(()),
            ChatProcess::Starting => Err(Error::new(Code::Busy, format!("{} is still starting.", self.name))),
            ChatProcess::Dead { cause, .. } => Err(Error::new(Code::Conflict, format!("{cause} Restart it first."))),
        }
    }

    /// Whether `files` may be sent with a message. While it is not running, they wait with it.
    pub fn may_take_images(&self) -> bool {
        self.check_running().is_err() || self.state.lock().can.images
    }

    fn offered(&self, offers: impl IntoIterator<Item = Offer>) {
        let mut state = self.state.lock();
        for offer in offers {
            match offer {
                Offer::Commands(commands) => state.commands = commands,
                Offer::Modes(modes) => state.modes = modes,
                Offer::Mode(mode) => state.modes.current = Some(mode),
                Offer::Models(models) => {
                    state.own_model = state.own_model.take().or_else(|| models.current.clone());
                    state.models = models;
                }
            }
        }
        drop(state);
        self.engine.refresh_chats();
    }

    /// Passes on what the program has said, in its order.
    fn hear(&self, mut update: Update) {
        if let Update::Offer(offer) = update {
            return self.offered([offer]);
        }
        let mut state = self.state.lock();
        if let Update::Call(call) = &mut update {
            state.amend(call);
        }
        let is_work = match &update {
            Update::Began => true,
            Update::Text(text) | Update::Reasoning(text) => !self.is_pi() && !text.trim().is_empty(),
            Update::Call(call) => !self.is_pi() && !call.is_over(),
            _ => false,
        };
        let is_unprompted = state.attention == Attention::Resting && is_work;
        if is_unprompted {
            state.attention = Attention::Unprompted;
        }
        if matches!(state.attention, Attention::Unprompted | Attention::Followed) {
            let _ = self.tell.send(Heard::Update(update));
        }
        drop(state);
        if is_unprompted {
            self.engine.wake_chat(&self.agent);
        }
    }

    async fn in_time<T>(&self, answer: impl Future<Output = Result<T>>) -> Result<T> {
        let late = || Error::new(Code::Busy, format!("{} did not answer in {} s.", self.name, PATIENCE.as_secs()));
        tokio::time::timeout(PATIENCE, answer).await.unwrap_or_else(|_| Err(late()))
    }

    /// Words of the program's, which may quote a key.
    fn error(&self, code: Code, message: &str) -> Error {
        let message = self.engine.redactor().redact(message).into_owned();
        Error::new(code, format!("{message:.2000}"))
    }

    async fn hold(self: &Arc<Self>) -> Held {
        Held { program: self.clone(), heard: self.heard.clone().lock_owned().await }
    }
}

impl Engine {
    /// `None` unless its driver is ACP or Pi's RPC.
    pub(crate) fn program_of(&self, agent: &NodeId) -> Option<Arc<Program>> {
        self.chats.programs.0.lock().get(agent).cloned()
    }
}
