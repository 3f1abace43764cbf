//! What each chat's driver can do and offers, and the commands that depend on the driver.

use std::sync::Arc;

use patchbay_agent::{STRUCTURED, Structured};
use patchbay_model::api::{
    Abilities, Adoption, ChatProgram, ChatStatus, Empty, FoundSession, ListedModel, ModeChange, NodeRef, Session,
    SlashCommand,
};
use patchbay_model::{Driver, Error, EventBody, Node, NodeId, Result};

use crate::Engine;

const OF_BUILTIN: Abilities = Abilities {
    steer: true,
    images: true,
    fork: true,
    clone: true,
    reopen: true,
    rewind: true,
    plan: true,
    choose_model: true,
    adopt: false,
    cap: true,
    extensions: true,
};

impl Engine {
    pub(crate) fn chat_status(&self, node: &Node) -> ChatStatus {
        let can = if node.is_builtin() { OF_BUILTIN } else { Abilities::default() };
        ChatStatus { node: node.id.clone(), can, model: None, modes: Vec::new(), mode: None, process: None }
    }

    /// Publishes each status that has changed.
    pub(crate) fn refresh_chats(&self) {
        let (mut statuses, canvas) = (self.chats.statuses.lock(), self.canvas());
        statuses.retain(|id, _| canvas.node(id).is_ok_and(Node::is_chat));
        for status in canvas.nodes.iter().filter(|node| node.is_chat()).map(|node| self.chat_status(node)) {
            if statuses.insert(status.node.clone(), status.clone()).as_ref() != Some(&status) {
                self.events.publish(EventBody::ChatStatus { status: status.into() });
            }
        }
    }

    pub(crate) async fn chats_list(&self, _: Empty) -> Result<Vec<ChatStatus>> {
        Ok(self.canvas().nodes.iter().filter(|node| node.is_chat()).map(|node| self.chat_status(node)).collect())
    }

    pub(crate) async fn chats_models(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Vec<ListedModel>> {
        self.chat_node(&node)?;
        self.models_list(Empty {}).await
    }

    pub(crate) async fn chats_commands(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Vec<SlashCommand>> {
        self.builtin_commands(&self.chat_node(&node)?.id).await
    }

    pub(crate) async fn chats_programs(&self, _: Empty) -> Result<Vec<ChatProgram>> {
        self.environment.load_login().await;
        let describe = |it: &Structured| ChatProgram {
            name: it.name.to_owned(),
            driver: it.driver,
            command: (it.driver == Driver::Acp).then(|| it.command.iter().map(ToString::to_string).collect()),
            installed: self.environment.find(it.command[0], &self.root).is_some(),
            install: it.install.to_owned(),
        };
        Ok(STRUCTURED.iter().map(describe).collect())
    }

    pub(crate) async fn chats_set_mode(&self, ModeChange { node, .. }: ModeChange) -> Result<Empty> {
        self.without_program(&node)
    }

    pub(crate) async fn chats_restart(&self, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.without_program(&node)
    }

    pub(crate) async fn sessions_find(&self, NodeRef { node }: NodeRef) -> Result<Vec<FoundSession>> {
        self.without_program(&node)
    }

    pub(crate) async fn sessions_adopt(&self, Adoption { node, .. }: Adoption) -> Result<Session> {
        self.without_program(&node)
    }

    fn without_program<T>(&self, agent: &NodeId) -> Result<T> {
        Err(Error::unsupported(format!("{} has no program of its own.", self.chat_node(agent)?)))
    }
}
