//! A Specification: a Markdown file with a status, criteria that runs prove, and attached outputs.

mod changes;
mod evidence;
mod following;
mod front_matter;
mod headless;
mod library;
mod markdown;
mod outputs;
mod report;
mod tracking;
mod verify;

use std::path::Path;
use std::sync::Arc;

pub use headless::{Check, Headless};
use markdown::SpecText;
use patchbay_model::api::{CriterionState, NodeRef, OutputKind, Spec, SpecStatus, SpecStatusChange};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, NodeId, Result};
pub(crate) use tracking::AtWork;
pub(crate) use verify::Verify;

use crate::Engine;
use crate::access::Access;
use crate::documents::{Content, Opened};
use crate::workspace::short_path;

const KIND: &[Kind] = &[Kind::Specification];

#[derive(Default)]
pub(crate) struct Specs {
    tracker: tracking::Tracker,
    verifications: verify::Verifications,
}

#[derive(Default)]
pub(crate) struct SpecEdit {
    pub status: Option<SpecStatus>,
    pub body: Option<String>,
    pub output: Option<(String, Option<OutputKind>)>,
}

impl Engine {
    pub(crate) async fn specs_get(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Spec> {
        Ok(self.read_spec(&Actor::Human, node.as_str()).await?.0)
    }

    pub(crate) async fn specs_set_status(self: &Arc<Self>, change: SpecStatusChange) -> Result<Spec> {
        let edit = SpecEdit { status: Some(change.status), ..SpecEdit::default() };
        self.update_spec(&Actor::Human, change.node.as_str(), edit).await?;
        self.specs_get(NodeRef { node: change.node }).await
    }

    /// What the store knows a Specification by.
    fn spec_key(&self, file: &Path) -> String {
        short_path(file, &self.root)
    }

    /// Tells of news about a file to every node that shows it.
    fn publish_spec(&self, file: &Path) {
        self.specs_of(file).into_iter().for_each(|node| self.events.publish(EventBody::Spec { node }));
    }

    fn specs_of(&self, file: &Path) -> Vec<NodeId> {
        let canvas = self.canvas();
        let specs = canvas.nodes.iter().filter(|node| node.kind() == Kind::Specification);
        specs.filter(|node| self.file_of(node) == file).map(|node| node.id.clone()).collect()
    }

    /// Opens it wherever it has moved to, with every change to its criteria accounted for.
    async fn open_spec(self: &Arc<Self>, actor: &Actor, name: &str) -> Result<Opened> {
        let node = self.access(actor, name, KIND, Access::Read)?.id;
        self.follow_if_moved(&node).await;
        self.look_at_specs(Some(&node)).await;
        self.open_document(actor, node.as_str(), KIND, Access::Read).await
    }

    /// The Specification, and its body: the text after the front matter.
    pub(crate) async fn read_spec(self: &Arc<Self>, actor: &Actor, name: &str) -> Result<(Spec, Opened, Content)> {
        let opened = self.open_spec(actor, name).await?;
        if let (Actor::Node(agent), None) = (actor, &opened.content) {
            self.seen_by(agent, |seen| seen.found_missing(&opened));
        }
        let (text, node) = (SpecText::new(&opened.existing()?.text), &opened.node.id);
        // This comes first: once it says that it has ended, the evidence is all there.
        let verification = self.specs.verifications.of(node);
        let mut looks = evidence::Looks::default();
        let spec = Spec {
            id: text.id().map(str::to_owned),
            status: text.status().unwrap_or_default(),
            problem: text.problem().map(|problem| problem.message),
            criteria: self.criteria(&opened.path, text.items(), &mut looks).await?,
            changes: self.store.spec(&self.spec_key(&opened.path)).await?.changes,
            outputs: self.store.spec_outputs(node).await?,
            verification,
        };
        looks.values().flatten().for_each(|tree| self.watch_tree(node, tree));
        let body = Content::of(text.body().to_owned());
        Ok((spec, opened, body))
    }

    pub(crate) async fn update_spec(self: &Arc<Self>, actor: &Actor, name: &str, edit: SpecEdit) -> Result<()> {
        let SpecEdit { status, body, output } = edit;
        self.follow_if_moved(&self.access(actor, name, KIND, Access::Write)?.id).await;
        let output = match output {
            Some((text, kind)) => Some(self.new_output(actor, text, kind).await?),
            None => None,
        };
        let edited = self.edit_document(actor, name, KIND, |opened| {
            let old = SpecText::new(match (&opened.content, &body) {
                (None, Some(_)) => "",
                _ => &opened.existing()?.text,
            });
            let text = body.as_ref().map_or_else(|| old.whole().to_owned(), |body| old.with_body(body));
            if let (Actor::Node(agent), Some(_)) = (actor, &body) {
                let now = opened.content.as_ref().map(|_| Content::of(old.body().to_owned()));
                self.seen_by(agent, |seen| seen.check_replaceable(opened, now.as_ref()))?;
            }
            status.map_or(Ok(text.clone()), |status| SpecText::new(&text).with_status(status))
        });
        let (opened, written) = edited.await?;
        if let (Actor::Node(agent), Some(_)) = (actor, &body) {
            self.seen_by(agent, |seen| {
                seen.wrote(&opened, &Content::of(SpecText::new(&written.text).body().to_owned()))
            });
        }
        match output {
            Some(output) => self.attach_output(&self.access(actor, name, KIND, Access::Write)?.id, &output).await,
            None => Ok(()),
        }
    }

    /// An agent's word is not evidence. `changes` is how many of its changes to the criteria await the human.
    async fn check_may_be_done(&self, file: &Path, text: &SpecText<'_>, changes: usize) -> Result<()> {
        let criteria = self.criteria(file, text.items(), &mut Default::default()).await?;
        let unproven: Vec<_> = criteria.iter().filter(|it| it.state != CriterionState::Passed).collect();
        let refusal = match (text.problem(), &unproven[..]) {
            (Some(problem), _) => format!("{problem} Mend that first."),
            _ if changes > 0 => "A criterion that an agent changed or removed counts as unproven until the human \
                accepts the change. `spec_read` lists these as `changes`."
                .to_owned(),
            (None, []) => return Ok(()),
            (None, [first, ..]) => format!(
                "{} of {} criteria are unproven, such as \"{:.200}\". Call `spec_verify` after your last edit; only \
                 the human can attest one that has no check.",
                unproven.len(),
                criteria.len(),
                first.claim.text
            ),
        };
        Err(Error::new(Code::Denied, format!("`done` was not set, and nothing was written. {refusal}")))
    }
}
