//! The agent's to-do list.

use patchbay_model::api::{CallState, ChatMessage, Todo, TodoStatus};
use patchbay_model::{Result, limits, parse};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};

const MAX_ITEMS: usize = 100;
const MAX_ITEM_BYTES: usize = 1024;

/// Replaces your to-do list, which the human sees. Use it for work of several steps, and keep it up to date.
#[derive(Deserialize, JsonSchema)]
pub struct Todos {
    #[serde(alias = "todos")]
    items: Vec<Item>,
}

#[derive(Deserialize, JsonSchema)]
struct Item {
    #[serde(alias = "content")]
    text: String,
    status: Status,
}

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    InProgress,
    #[serde(alias = "completed")]
    Done,
}

impl From<Item> for Todo {
    fn from(Item { text, status }: Item) -> Self {
        let status = match status {
            Status::Pending => TodoStatus::Pending,
            Status::InProgress => TodoStatus::InProgress,
            Status::Done => TodoStatus::Done,
        };
        Self { text, status }
    }
}

pub(in crate::builtin) fn listed_todos(todos: &[Todo]) -> String {
    let mark = |status| match status {
        TodoStatus::Pending => "[ ]",
        TodoStatus::InProgress => "[in progress]",
        TodoStatus::Done => "[x]",
    };
    todos.iter().map(|todo| format!("- {} {}", mark(todo.status), todo.text)).collect::<Vec<_>>().join("\n")
}

/// The list as these messages left it.
pub(crate) fn todos_after(messages: &[ChatMessage]) -> Vec<Todo> {
    let calls = messages.iter().flat_map(ChatMessage::calls);
    let last = calls.filter(|call| call.name == "todo" && call.state == CallState::Done).last();
    let items = last.and_then(|call| parse::<Todos>(call.arguments.clone()).ok()).into_iter().flat_map(|it| it.items);
    items.map(Todo::from).collect()
}

impl Use {
    pub(super) async fn todo(&self, Todos { items }: Todos) -> Result<Output> {
        limits::check_count("items", items.len(), MAX_ITEMS)?;
        items.iter().try_for_each(|item| limits::check_bytes("An item", item.text.len(), MAX_ITEM_BYTES))?;
        let todos: Vec<_> = items.into_iter().map(Todo::from).collect();
        self.permit_by_name("todo", &listed_todos(&todos)).await?;
        let open = todos.iter().filter(|todo| todo.status != TodoStatus::Done).count();
        self.engine.change_session(&self.session, |session| session.todos = todos).await?;
        Ok(format!("Saved. Not done yet: {open}.").into())
    }
}
