//! A Specification: a Markdown file with a status, criteria that runs prove, and attached outputs.

mod changes;
mod done;
mod evidence;
mod following;
mod front_matter;
mod headless;
mod library;
mod markdown;
mod outputs;
mod report;
mod suspects;
mod tracking;
mod verify;

use std::path::Path;
use std::sync::Arc;

pub(crate) use front_matter::{FrontMatter, unclosed};
pub use headless::{Check, Headless};
use markdown::SpecText;
use patchbay_model::api::{NodeRef, OutputKind, Spec, SpecStatus, SpecStatusChange};
use patchbay_model::{Actor, EventBody, Kind, NodeId, Result};
pub(crate) use suspects::AtWork;
pub(crate) use verify::Verify;

use crate::Engine;
use crate::access::Access;
use crate::documents::{Content, Opened};
use crate::workspace::short_path;

const KIND: &[Kind] = &[Kind::Specification];

#[derive(Default)]
pub(crate) struct Specs {
    tracker: tracking::Tracker,
    workers: suspects::Workers,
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

    pub(crate) fn specs_of(&self, file: &Path) -> Vec<NodeId> {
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
            id: text.id(),
            status: text.status().unwrap_or_default(),
            problem: text.problem().map(|problem| problem.message),
            criteria: self.criteria(&opened.path, text.items(), &mut looks).await?,
            changes: self.store.spec(&self.spec_key(&opened.path)).await?.changes,
            outputs: self.store.spec_outputs(node).await?,
            verification,
        };
        self.watch_trees(node, looks.values().flatten().collect());
        let body = Content::of(text.body().to_owned());
        Ok((spec, opened, body))
    }

    pub(crate) async fn update_spec(self: &Arc<Self>, actor: &Actor, name: &str, edit: SpecEdit) -> Result<()> {
        let SpecEdit { status, body, output } = edit;
        self.follow_if_moved(&self.access(actor, name, KIND, Access::Write)?.id).await;
        if *actor != Actor::Human && status == Some(SpecStatus::Done) {
            // The write is checked too. This look comes first so that no edit has to wait for a slow one.
            let opened = self.open_spec(actor, name).await?;
            let text = SpecText::new(opened.content.as_ref().map_or("", |content| &content.text));
            let changes = self.store.spec(&self.spec_key(&opened.path)).await?.changes.len();
            self.check_may_be_done(&opened.path, &text, changes)
                .await
                .or_else(|it| body.as_ref().map(drop).ok_or(it))?;
        }
        let output = match output {
            Some((text, kind)) => Some(self.new_output(actor, text, kind).await?),
            None => None,
        };
        let edited = self.edit_document(actor, name, KIND, |opened| {
            let old = SpecText::new(match (&opened.content, &body) {
                (None, Some(_)) => "",
                _ => &opened.existing()?.text,
            });
            let text = body.as_ref().map_or_else(|| Ok(old.whole().to_owned()), |body| old.with_body(body))?;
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
}
