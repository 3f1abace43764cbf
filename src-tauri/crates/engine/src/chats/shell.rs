//! The human's own command in a conversation. It runs where the agent's would, in its tree and its sandbox, so that
//! the agent can trust what it shows. No rule judges it, and like all that the human types it is no run.

use std::sync::Arc;
use std::time::Duration;

use patchbay_model::api::{
    CallState, ChatCommand, ChatMessage, ChatPart, ChatRole, Empty, Ending, RunStatus, ToolCall,
};
use patchbay_model::{Actor, Error, NodeId, Result, RunId};
use patchbay_terminal::{RunHandle, RunRequest, check_command};
use serde_json::json;
use tokio_util::sync::CancellationToken;

use super::chat::Chat;
use crate::tools::page::Page;
use crate::{Engine, blocking};

const SHOW_EVERY: Duration = Duration::from_millis(100);
const SHOWN_BYTES: usize = 4096;
/// What the agent is given. It fits the smallest window.
const TOLD_BYTES: usize = 8 * 1024;

/// What an agent is told of the commands in a message of the human's.
pub(crate) fn commands_told(message: &ChatMessage) -> String {
    let told = |call: &ToolCall| {
        let command = call.arguments["command"].as_str().unwrap_or_default();
        let code = call.details.exit_code.map(|code| format!(" exit_code=\"{code}\"")).unwrap_or_default();
        let output = if call.pruned { "[Cleared to save room.]" } else { call.output.trim_end() };
        format!("I ran this myself:\n<command>{command}</command>\n<output{code}>\n{output}\n</output>\n")
    };
    message.calls().filter(|_| message.role == ChatRole::User).map(told).collect()
}

impl Engine {
    pub(crate) async fn chats_run(self: &Arc<Self>, ChatCommand { node, command }: ChatCommand) -> Result<Empty> {
        check_command(&command)?;
        let _switching = self.begin_switching(&node).await?;
        self.hand_command_to_worker(&self.chat_node(&node)?, command).map(|()| Empty {})
    }

    pub(super) async fn run_humans_command(
        self: &Arc<Self>,
        agent: &NodeId,
        command: String,
        stop: CancellationToken,
    ) -> Result<()> {
        let (chat, id) = (Chat::open(self, &self.current_session(agent).await?).await?, RunId::generate());
        let call = ToolCall::new(id.to_string(), "shell".to_owned(), json!({"command": command}));
        let call = ToolCall { state: CallState::Running, ..call };
        chat.add(ChatRole::User, |it| it.parts = vec![ChatPart::ToolCall(call.into())]).await?;

        let redactor = self.redactor();
        let ran = chat.streaming(async {
            let run = self.start_humans_command(agent, id.clone(), command, stop).await?;
            let mut shown = 0;
            while tokio::time::timeout(SHOW_EVERY, run.finished()).await.is_err() {
                let printed = run.printed();
                if std::mem::replace(&mut shown, printed) != printed {
                    let output = redactor.redact(&run.latest(SHOWN_BYTES)).into_owned();
                    chat.stream_call(id.as_str(), |call| call.output = output);
                }
            }
            blocking(move || Ok((run.outcome(), run.output().text))).await
        });
        let (status, exit_code, whole) = match ran.await {
            Ok((outcome, output)) => (outcome.status, outcome.exit_code, redactor.redact(&output).into_owned()),
            Err(Error { message, .. }) => (RunStatus::Lost, None, message),
        };
        let told = Page::within(&whole, None, TOLD_BYTES, &format!("`more`, `call`: \"{id}\", "));
        if told.next.is_some() {
            self.store.save_call_output(&chat.id, id.as_str(), &whole).await?;
        }
        let has_exited = status == RunStatus::Exited;
        chat.change_last(|message| {
            for call in message.calls_mut() {
                call.state = if has_exited { CallState::Done } else { CallState::Failed };
                call.details.exit_code = exit_code.filter(|_| has_exited);
                (call.output, call.truncated) = (told.text.clone(), told.next.is_some());
            }
            message.ending = Some(if status == RunStatus::Cancelled { Ending::Aborted } else { Ending::Done });
        })
        .await?;
        self.change_session(&chat.id, |_| {}).await.map(drop)
    }

    async fn start_humans_command(
        self: &Arc<Self>,
        agent: &NodeId,
        id: RunId,
        command: String,
        stop: CancellationToken,
    ) -> Result<RunHandle> {
        let node = self.canvas().node(agent)?.clone();
        self.prepare_launch(&node).await;
        let (actor, actor_label) = (Actor::Human, self.label_of(&Actor::Human)?);
        let request = RunRequest { id, actor, actor_label, command, launcher: None, is_apart: true, directory: None };
        self.run_directly(agent, request, self.tree_of(&node), stop).await
    }
}
