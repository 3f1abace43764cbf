//! Keeps text that would otherwise be lost: unsaved edits, and what an agent replaced in a Note.

use patchbay_model::api::{Draft, DraftChange, Empty, NodeRef, Replacement};
use patchbay_model::{Actor, EventBody, Kind, NodeId, Result};

use super::KINDS;
use crate::Engine;
use crate::access::Access;

impl Engine {
    fn humans_document(&self, node: &NodeId, kinds: &[Kind]) -> Result<NodeId> {
        Ok(self.access(&Actor::Human, node.as_str(), kinds, Access::Write)?.id)
    }

    pub(crate) async fn drafts_list(&self, _: Empty) -> Result<Vec<NodeId>> {
        self.store.drafted_nodes().await
    }

    pub(crate) async fn drafts_get(&self, NodeRef { node }: NodeRef) -> Result<Option<Draft>> {
        self.store.draft(&self.humans_document(&node, KINDS)?).await
    }

    pub(crate) async fn drafts_set(&self, DraftChange { node, draft }: DraftChange) -> Result<Empty> {
        self.store.set_draft(&self.humans_document(&node, KINDS)?, draft).await.map(|()| Empty {})
    }

    pub(crate) async fn notes_get_replacement(&self, NodeRef { node }: NodeRef) -> Result<Option<Replacement>> {
        self.store.replacement(&self.humans_document(&node, &[Kind::Note])?).await
    }

    pub(crate) async fn notes_dismiss_replacement(&self, NodeRef { node }: NodeRef) -> Result<Empty> {
        self.store.remove_replacement(&self.humans_document(&node, &[Kind::Note])?).await?;
        self.events.publish(EventBody::Document { node });
        Ok(Empty {})
    }
}
