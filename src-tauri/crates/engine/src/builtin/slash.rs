//! What a prompt of the human's that starts with `/` asks of the built-in agent.

use std::sync::Arc;

use base64::Engine as _;
use base64::prelude::BASE64_STANDARD;
use patchbay_model::api::{Attachment, ChatMessage, Origin, SlashCommand};
use patchbay_model::{NodeId, Result};

use crate::Engine;

const COMPACT: &str = "compact";

fn command_in(text: &str) -> Option<&str> {
    text.split_whitespace().next()?.strip_prefix('/')
}

/// Such a prompt is for Patchbay, and the model never gets it.
pub(super) fn asks_for_summary(message: &ChatMessage) -> bool {
    let begins_a_turn = message.sender.as_ref().is_some_and(|it| it.origin == Origin::Human && !it.steered);
    begins_a_turn && message.text().trim().strip_prefix('/') == Some(COMPACT)
}

impl Engine {
    pub(crate) async fn builtin_commands(self: &Arc<Self>, agent: &NodeId) -> Result<Vec<SlashCommand>> {
        let description = "Summarise the conversation now, to free the context".to_owned();
        let skills = self.invocable_skills(agent).await?.into_iter().map(|it| it.about);
        let skills = skills.filter(|it| it.name != COMPACT && !it.name.contains(' '));
        let skills = skills.map(|it| SlashCommand { name: it.name, description: it.description, is_skill: true });
        Ok([SlashCommand { name: COMPACT.to_owned(), description, is_skill: false }]
            .into_iter()
            .chain(skills)
            .collect())
    }

    /// The instructions of the skill that the prompt names. Any other `/word` may be a path, and is only text.
    pub(crate) async fn skill_named_in(self: &Arc<Self>, agent: &NodeId, prompt: &str) -> Result<Option<Attachment>> {
        let Some(name) = command_in(prompt).filter(|name| *name != COMPACT) else { return Ok(None) };
        let Some(skill) = self.invocable_skills(agent).await?.into_iter().find(|it| it.about.name == name) else {
            return Ok(None);
        };
        let text = self.load_skill(agent, &skill, &self.tree_of(self.canvas().node(agent)?));
        let data = BASE64_STANDARD.encode(format!("Follow this skill.\n{text}"));
        Ok(Some(Attachment { name: skill.about.path, mime: "text/markdown".to_owned(), data }))
    }
}
