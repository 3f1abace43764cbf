//! One task of the built-in agent with nobody there to ask, in an engine that leaves no data behind.

use std::fs;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;

use patchbay_model::api::{
    ChatMessage, ChatPart, ChatQuery, ChatRole, Ending, NewSession, NodeRef, PolicyChange, Rule, Session, Usage,
};
use patchbay_model::{Change, Error, EventBody, NewNode, NodeId, Result, parse};
use serde::Serialize;
use serde_json::json;

use crate::{Engine, Home, Options};

/// No answer is spread over more messages than this.
const LAST_MESSAGES: u32 = 16;

pub struct Task {
    pub folder: PathBuf,
    /// As `provider/model`, or else the user's default.
    pub model: Option<String>,
    /// The agent's own, which come after the user's.
    pub rules: Vec<Rule>,
    pub prompt: String,
    pub max_steps: Option<u32>,
    pub plan: bool,
    pub confined: bool,
}

#[derive(Serialize)]
pub struct TaskResult {
    /// Empty unless the model gave a last answer.
    pub answer: String,
    pub ending: Ending,
    pub usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<Error>,
}

impl Task {
    /// `show` is given each change to a message, a subagent's too. The turn is aborted when `stop` ends.
    pub async fn run(
        self,
        home: Home,
        stop: impl Future<Output = ()>,
        show: impl FnMut(&ChatMessage),
    ) -> Result<TaskResult> {
        let data = tempfile::Builder::new().prefix("patchbay-task-").tempdir();
        let data = data.map_err(|error| Error::internal("make a temporary folder", error))?;
        let (home, folder) = (home.for_one_task(data.path()), self.folder.clone());
        let options = Options { home, folder, first_terminal: false, starts_in_turn: false };
        let engine = Engine::open(options, String::new()).await?;
        let result = engine.do_task(self, stop, show).await;
        engine.close().await;
        make_removable(data.path());
        result
    }
}

impl Engine {
    async fn do_task(
        self: &Arc<Self>,
        Task { model, rules, prompt, max_steps, plan, confined, .. }: Task,
        stop: impl Future<Output = ()>,
        mut show: impl FnMut(&ChatMessage),
    ) -> Result<TaskResult> {
        let node = NodeId::from("agent");
        let settings = json!({"id": node, "kind": "agent", "driver": "builtin", "model": model, "confined": confined, "max_steps": max_steps});
        self.apply(&self.begin_editing().await?, vec![Change::AddNode(parse::<NewNode>(settings)?)]).await?;
        self.policy_set(PolicyChange { rules, agent: Some(node.clone()), preset: None }).await?;
        let Session { id, .. } = self.sessions_create(NewSession { node: node.clone(), plan: Some(plan) }).await?;

        let mut events = self.subscribe();
        self.messages_send(parse(json!({"node": node, "text": prompt}))?).await?;
        let (mut stop, mut is_stopped) = (pin!(stop), false);
        // The end of its work is announced, as a change of its status.
        while self.chats.is_working(&node) {
            tokio::select! {
                Some(event) = events.next() => if let EventBody::Chat { message } = event.body {
                    show(&message);
                },
                () = &mut stop, if !is_stopped => {
                    is_stopped = true;
                    self.messages_abort(NodeRef { node: node.clone() }).await?;
                }
            }
        }

        let usage = self.session(&id).await?.usage;
        let messages = self.sessions_messages(ChatQuery { id, before: None, limit: Some(LAST_MESSAGES) }).await?;
        let last = messages.last().filter(|last| last.role == ChatRole::Assistant);
        let (ending, error) = match last.and_then(|last| Some((last.ending?, last.error.clone()))) {
            Some(ended) => ended,
            None if is_stopped => (Ending::Aborted, None),
            None => (Ending::Failed, Some(Error::internal("record the turn", "the database did not take it"))),
        };
        let answer =
            if matches!(ending, Ending::Done | Ending::StepLimit) { answer_in(&messages) } else { String::new() };
        Ok(TaskResult { answer, ending, usage, error })
    }
}

/// An answer that ran into the model's limit goes on in the next message.
fn answer_in(messages: &[ChatMessage]) -> String {
    let Some((_, earlier)) = messages.split_last() else { return String::new() };
    let start = earlier.iter().rposition(|it| it.role == ChatRole::User || it.calls().next().is_some());
    let parts = messages[start.map_or(0, |before| before + 1)..].iter().flat_map(|message| &message.parts);
    parts.filter_map(|part| if let ChatPart::Text { text } = part { Some(text.as_str()) } else { None }).collect()
}

/// A sandbox's caches can have folders that are read-only, as Go's does.
fn make_removable(folder: &Path) {
    #[cfg(unix)]
    let _ = fs::set_permissions(folder, std::os::unix::fs::PermissionsExt::from_mode(0o700));
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|it| it.file_type().is_ok_and(|it| it.is_dir())).for_each(|it| make_removable(&it.path()));
}
