//! Follows a Specification that has been moved, by the id in its front matter.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_model::api::{Empty, NodeRef, Spec};
use patchbay_model::{Actor, Change, NodeId, NodeUpdate, Result};

use super::KIND;
use super::library::is_markdown;
use super::markdown::SpecText;
use crate::documents::{Spelling, open_exact};
use crate::{Engine, blocking, files};

const MAX_VISITED: usize = 500_000;
/// Front matter is looked for in this much of each file.
const HEAD_BYTES: u64 = 64 * 1024;

impl Engine {
    pub(crate) async fn specs_give_id(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Spec> {
        let given = self.edit_document(&Actor::Human, node.as_str(), KIND, |opened| {
            let text = SpecText::new(&opened.existing()?.text);
            match text.id() {
                Some(_) => Ok(text.whole().to_owned()),
                None => text.with_value("id", &uuid::Uuid::new_v4().to_string()),
            }
        });
        given.await?;
        self.specs_get(NodeRef { node }).await
    }

    pub(super) async fn follow_if_moved(self: &Arc<Self>, node: &NodeId) {
        if let Err(error) = self.follow(node).await {
            tracing::warn!(%node, %error, "a moved Specification was not followed");
        }
    }

    /// With several files to choose from, or a change to answer for, it is left to the human.
    async fn follow(self: &Arc<Self>, node: &NodeId) -> Result<()> {
        let gone = self.path_of(node)?;
        if gone.exists() {
            return Ok(());
        }
        let Some(id) = self.store.spec(&self.spec_key(&gone)).await?.id else { return Ok(()) };
        let root = self.root.clone();
        let mut found = blocking(move || Ok(files_with_id(&root, &id))).await?;

        let editing = self.begin_editing().await?;
        // A copy that has its own node is not this one.
        found.retain(|file| self.specs_of(file).is_empty());
        let [file] = &found[..] else { return Ok(()) };
        self.look_at_guarded_files(&editing).await;
        let (nodes, alerts) = (self.specs_of(&gone), self.alerts_list(Empty {}).await?);
        if gone.exists() || alerts.iter().any(|alert| nodes.contains(&alert.node)) {
            return Ok(());
        }
        let path = self.spec_key(file);
        let changes = nodes.into_iter().map(|node| Change::UpdateNode(NodeUpdate::setting(node, "path", path.clone())));
        self.apply(&editing, changes.collect()).await
    }
}

fn files_with_id(root: &Path, id: &str) -> Vec<PathBuf> {
    let has_id = |file: &Path| {
        let mut head = Vec::new();
        open_exact(file, false).ok()?.take(HEAD_BYTES).read_to_end(&mut head).ok()?;
        let text =
            Spelling::decode(&head).map_or_else(|| String::from_utf8_lossy(&head).into_owned(), |(text, _)| text);
        Some(SpecText::new(&text).id().as_deref() == Some(id))
    };
    let markdown = files::walk(root, root).build().take(MAX_VISITED).flatten().filter(is_markdown);
    markdown.map(ignore::DirEntry::into_path).filter(|file| has_id(file) == Some(true)).collect()
}
