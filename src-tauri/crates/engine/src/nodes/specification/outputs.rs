//! The runs, commits, files and summaries that are attached to a Specification.

use std::sync::Arc;

use chrono::Utc;
use patchbay_model::api::{NewOutput, NodeRef, OutputKind, OutputRef, Spec, SpecOutput};
use patchbay_model::{Actor, Error, EventBody, NodeId, Result, limits};

use super::KIND;
use crate::Engine;
use crate::access::Access;

const MAX_OUTPUT_BYTES: usize = 16 * 1024;
const DETAIL_CHARS: usize = 200;

impl Engine {
    pub(crate) async fn specs_add_output(self: &Arc<Self>, NewOutput { node, text, kind }: NewOutput) -> Result<Spec> {
        self.access(&Actor::Human, node.as_str(), KIND, Access::Write)?;
        if text.trim().is_empty() {
            return Err(Error::invalid("The output is empty."));
        }
        self.attach_output(&node, &self.new_output(&Actor::Human, text, kind).await?).await?;
        self.specs_get(NodeRef { node }).await
    }

    pub(crate) async fn specs_remove_output(self: &Arc<Self>, OutputRef { node, id }: OutputRef) -> Result<Spec> {
        let spec = self.access(&Actor::Human, node.as_str(), KIND, Access::Write)?;
        if !self.store.remove_spec_output(&node, id).await? {
            return Err(Error::not_found(format!("{spec} has no output with the id {id}.")));
        }
        self.events.publish(EventBody::Document { node: node.clone() });
        self.specs_get(NodeRef { node }).await
    }

    pub(super) async fn attach_output(&self, node: &NodeId, output: &SpecOutput) -> Result<()> {
        self.store.add_spec_output(node, output).await?;
        self.events.publish(EventBody::Document { node: node.clone() });
        Ok(())
    }

    /// Checks that the text names a thing of this kind. Without a kind, finds what it names and leaves it as written.
    pub(super) async fn new_output(&self, actor: &Actor, text: String, kind: Option<OutputKind>) -> Result<SpecOutput> {
        limits::check_bytes("An output", text.len(), MAX_OUTPUT_BYTES)?;
        let is_hash = (7..=64).contains(&text.len()) && text.chars().all(|it| it.is_ascii_hexdigit());
        let guesses = [Some(OutputKind::Run), is_hash.then_some(OutputKind::Commit), Some(OutputKind::File)];
        let tried =
            kind.map_or_else(|| guesses.into_iter().flatten().chain([OutputKind::Summary]).collect(), |it| vec![it]);
        for candidate in tried {
            if let Some((exact, detail)) = self.find_output(actor, &text, candidate).await? {
                let detail = detail.map(|it| self.redactor().redact(&it).chars().take(DETAIL_CHARS).collect());
                let text = if kind.is_some() { exact } else { text };
                return Ok(SpecOutput { id: 0, actor: actor.clone(), kind: candidate, text, detail, at: Utc::now() });
            }
        }
        let wanted = match kind {
            Some(OutputKind::Run) if *actor == Actor::Human => "a run's id",
            Some(OutputKind::Run) => "the id of a run of yours",
            Some(OutputKind::Commit) => "a commit in the workspace's repository",
            _ => "a file in the workspace",
        };
        Err(Error::invalid(format!("\"{text:.200}\" is not {wanted}, so nothing was attached.")))
    }

    /// Its exact name, and what it is in a few words.
    async fn find_output(
        &self,
        actor: &Actor,
        text: &str,
        kind: OutputKind,
    ) -> Result<Option<(String, Option<String>)>> {
        let name = text.trim();
        Ok(match kind {
            OutputKind::Summary => Some((text.to_owned(), None)),
            OutputKind::Run => {
                let run =
                    self.store.run(&name.into()).await?.filter(|run| *actor == Actor::Human || run.actor == *actor);
                run.map(|run| (name.to_owned(), Some(run.command)))
            }
            OutputKind::Commit => match self.git.commit(&self.root, name).await {
                Some(hash) => Some((hash.clone(), self.git.subject(&self.root, &hash).await)),
                None => None,
            },
            OutputKind::File => {
                let file = Some(self.resolve(name)).filter(|file| file.starts_with(&self.root) && file.is_file());
                file.map(|file| (self.spec_key(&file), None))
            }
        })
    }
}
