//! A Specification: a Markdown file with a status, criteria and attached outputs.

mod markdown;

use std::sync::Arc;

use markdown::SpecText;
use patchbay_model::api::{NodeRef, Spec, SpecOutput, SpecStatus, SpecStatusChange};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, Result, limits};

use crate::Engine;
use crate::access::Access;
use crate::documents::{Content, Opened};

const KIND: &[Kind] = &[Kind::Specification];
const MAX_OUTPUT_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub(crate) struct SpecEdit {
    pub status: Option<SpecStatus>,
    pub body: Option<String>,
    pub output: Option<String>,
}

impl Engine {
    pub(crate) async fn specs_get(&self, NodeRef { node }: NodeRef) -> Result<Spec> {
        Ok(self.read_spec(&Actor::Human, node.as_str()).await?.0)
    }

    pub(crate) async fn specs_set_status(self: &Arc<Self>, change: SpecStatusChange) -> Result<Spec> {
        let edit = SpecEdit { status: Some(change.status), ..SpecEdit::default() };
        self.update_spec(&Actor::Human, change.node.as_str(), edit).await?;
        self.specs_get(NodeRef { node: change.node }).await
    }

    /// The Specification, and its body: the text after the front matter.
    pub(crate) async fn read_spec(&self, actor: &Actor, name: &str) -> Result<(Spec, Opened, Content)> {
        let opened = self.open_document(actor, name, KIND, Access::Read).await?;
        let text = SpecText::new(&opened.existing()?.text);
        let status = text.status().map_err(|error| error.within(&opened.node))?;
        let spec = Spec { status, criteria: text.criteria(), outputs: self.store.spec_outputs(&opened.node.id).await? };
        let body = Content::of(text.body().to_owned());
        Ok((spec, opened, body))
    }

    pub(crate) async fn update_spec(self: &Arc<Self>, actor: &Actor, name: &str, edit: SpecEdit) -> Result<()> {
        let SpecEdit { status, body, output } = edit;
        limits::check_bytes("An output", output.as_ref().map_or(0, String::len), MAX_OUTPUT_BYTES)?;
        self.edit_document(actor, name, KIND, |opened| {
            let old = SpecText::new(match (&opened.content, &body) {
                (None, Some(_)) => "",
                _ => &opened.existing()?.text,
            });
            let mut text = body.as_ref().map_or_else(|| old.whole().to_owned(), |body| old.with_body(body));
            if let Some(status) = status {
                text = SpecText::new(&text).with_status(status);
            }
            let new = SpecText::new(&text);
            new.status()?;
            if let Actor::Agent(agent) = actor {
                check_not_declared_done(&old, &new)?;
                self.agents.with(agent, |agent| agent.seen.replace_body(opened, old.body(), new.body()))?;
            }
            Ok(text)
        })
        .await?;
        if let Some(text) = output {
            let node = self.access(actor, name, KIND, Access::Write)?.id;
            self.store
                .add_spec_output(&node, &SpecOutput { actor: actor.clone(), text, at: chrono::Utc::now() })
                .await?;
            self.events.publish(EventBody::Document { node });
        }
        Ok(())
    }
}

/// An agent's word is not evidence, so it cannot close a Specification that has criteria, even by deleting them.
fn check_not_declared_done(old: &SpecText, new: &SpecText) -> Result<()> {
    let is_done = |text: &SpecText| text.status() == Ok(SpecStatus::Done);
    if is_done(new) && !is_done(old) && !(old.criteria().is_empty() && new.criteria().is_empty()) {
        return Err(Error::new(
            Code::Denied,
            "The criteria are unproven, so only the human can set `done`. Attach your evidence as `output` instead.",
        ));
    }
    Ok(())
}
