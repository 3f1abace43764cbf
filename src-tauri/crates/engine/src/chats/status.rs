//! What each chat's driver can do and offers, and the commands that depend on the driver.

use std::sync::Arc;

use patchbay_agent::{STRUCTURED, Structured};
use patchbay_model::api::{
    Abilities, Adoption, AgentState, Attachment, ChatProcess, ChatProgram, ChatStatus, Empty, FoundSession,
    ListedModel, ModeChange, Need, NodeRef, Session, SlashCommand,
};
use patchbay_model::{Driver, Error, EventBody, Node, NodeId, Result};

use super::programs::Program;
use crate::Engine;
use crate::messages::is_image;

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
        let plain =
            ChatStatus { node: node.id.clone(), can, model: None, modes: Vec::new(), mode: None, process: None };
        self.program_of(&node.id).map_or(plain, |program| program.status())
    }

    pub(crate) fn chat_state(&self, node: &Node) -> (AgentState, Option<Need>) {
        match self.program_of(&node.id).map(|program| program.process()) {
            // A turn that its end cut short has yet to be written.
            Some(ChatProcess::Dead { .. }) if !self.chats.is_working(&node.id) => (AgentState::Exited, None),
            Some(ChatProcess::Starting) => (AgentState::Starting, None),
            None if node.has_program() => (AgentState::Starting, None),
            _ => self.chats.state(&node.id),
        }
    }

    /// `doing` completes "It cannot …".
    pub(crate) fn check_ability(&self, agent: &NodeId, doing: &str, has_it: fn(&Abilities) -> bool) -> Result<()> {
        let node = self.chat_node(agent)?;
        self.program_of(agent).map_or(Ok(()), |program| program.check_running())?;
        match has_it(&self.chat_status(&node).can) {
            true => Ok(()),
            false => Err(Error::unsupported(format!("{node} cannot {doing}."))),
        }
    }

    /// Refuses what a message has that its recipient could not use.
    pub(crate) fn check_can_take(&self, agent: &Node, steer: bool, files: &[Attachment]) -> Result<()> {
        let is_blind = || self.program_of(&agent.id).is_some_and(|program| !program.may_take_images());
        let lack = match () {
            () if steer && !self.chat_status(agent).can.steer => {
                "takes no `steer`. Without it, the message waits its turn"
            }
            () if !files.is_empty() && !agent.is_chat() => "is not a chat, and takes no `files`",
            () if files.iter().any(is_image) && is_blind() => "cannot see images",
            () => return Ok(()),
        };
        Err(Error::unsupported(format!("{agent} {lack}.")))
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
        match self.program_of(&self.chat_node(&node)?.id) {
            Some(program) => Ok(program.models()),
            None => self.models_list(Empty {}).await,
        }
    }

    pub(crate) async fn chats_commands(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Vec<SlashCommand>> {
        match self.program_of(&self.chat_node(&node)?.id) {
            Some(program) => Ok(program.commands()),
            None => self.builtin_commands(&node).await,
        }
    }

    pub(crate) async fn chats_programs(&self, _: Empty) -> Result<Vec<ChatProgram>> {
        self.environment.load_login().await;
        let describe = |it: &Structured| ChatProgram {
            name: it.name.to_owned(),
            driver: it.driver,
            command: (it.driver == Driver::Acp).then(|| it.command.iter().map(ToString::to_string).collect()),
            installed: self.environment.find(it.command[0], &self.root).is_some(),
            install: it.install.to_owned(),
            can_lose_shell: it.can_lose_shell(),
        };
        Ok(STRUCTURED.iter().map(describe).collect())
    }

    pub(crate) async fn chats_set_mode(&self, ModeChange { node, mode }: ModeChange) -> Result<Empty> {
        let program = self.humans_program(&node)?;
        program.check_running()?;
        program.choose_mode(&mode).await.map(|()| Empty {})
    }

    /// Returns once its turn is over, and the new process is starting.
    pub(crate) async fn chats_restart(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.humans_program(&node)?;
        self.restart_program(&node);
        self.chats.aborted_turn_ends(&node).await;
        Ok(Empty {})
    }

    pub(crate) async fn sessions_find(&self, NodeRef { node }: NodeRef) -> Result<Vec<FoundSession>> {
        self.check_ability(&node, "list conversations of its own", |can| can.adopt)?;
        self.humans_program(&node)?.find().await
    }

    pub(crate) async fn sessions_adopt(&self, Adoption { node, id }: Adoption) -> Result<Session> {
        self.check_ability(&node, "list conversations of its own", |can| can.adopt)?;
        self.humans_program(&node)?.adopt(&id).await
    }

    fn humans_program(&self, agent: &NodeId) -> Result<Arc<Program>> {
        let node = self.chat_node(agent)?;
        self.program_of(agent).ok_or_else(|| Error::unsupported(format!("{node} has no program of its own.")))
    }
}
