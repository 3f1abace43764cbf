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
        if let (Actor::Agent(agent), None) = (actor, &opened.content) {
            self.seen_by(agent, |seen| seen.found_missing(&opened));
        }
        let text = SpecText::new(&opened.existing()?.text);
        let (status, outputs) = (text.status(), self.store.spec_outputs(&opened.node.id).await?);
        let problem = status.as_ref().err().map(Error::to_string);
        let spec = Spec { status: status.unwrap_or_default(), problem, criteria: text.criteria(), outputs };
        let body = Content::of(text.body().to_owned());
        Ok((spec, opened, body))
    }

    pub(crate) async fn update_spec(self: &Arc<Self>, actor: &Actor, name: &str, edit: SpecEdit) -> Result<()> {
        let SpecEdit { status, body, output } = edit;
        limits::check_bytes("An output", output.as_ref().map_or(0, String::len), MAX_OUTPUT_BYTES)?;
        let edited = self.edit_document(actor, name, KIND, |opened| {
            let old = SpecText::new(match (&opened.content, &body) {
                (None, Some(_)) => "",
                _ => &opened.existing()?.text,
            });
            let mut text = body.as_ref().map_or_else(|| old.whole().to_owned(), |body| old.with_body(body));
            if let Some(status) = status {
                text = SpecText::new(&text).with_status(status);
            }
            let new = SpecText::new(&text);
            if let Actor::Agent(agent) = actor {
                check_not_declared_done(&old, &new)?;
                if body.is_some() {
                    let now = opened.content.as_ref().map(|_| Content::of(old.body().to_owned()));
                    self.seen_by(agent, |seen| seen.check_replaceable(opened, now.as_ref()))?;
                }
            }
            Ok(text)
        });
        let (opened, written) = edited.await?;
        if let (Actor::Agent(agent), Some(_)) = (actor, &body) {
            self.seen_by(agent, |seen| {
                seen.wrote(&opened, &Content::of(SpecText::new(&written.text).body().to_owned()))
            });
        }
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

/// An agent's word is not evidence, so it cannot close a Specification that has criteria.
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
