//! When an agent may set `done`. Its word is not evidence.

use std::path::Path;

use patchbay_model::api::{CriterionState, Evidence};
use patchbay_model::{Actor, Code, Error, Result};

use super::markdown::SpecText;
use crate::Engine;

impl Engine {
    /// `changes` is how many of the agents' changes to the criteria await the human.
    pub(super) async fn check_may_be_done(&self, file: &Path, text: &SpecText<'_>, changes: usize) -> Result<()> {
        let refuse =
            |why: String| Err(Error::new(Code::Denied, format!("`done` was not set, and nothing was written. {why}")));
        let criteria = self.criteria(file, text.items(), &mut Default::default()).await?;
        if let Some(problem) = text.problem() {
            return refuse(format!("{problem} Mend that first."));
        }
        if changes > 0 {
            return refuse(
                "A criterion that an agent changed or removed counts as unproven until the human accepts the \
                change. `spec_read` lists these as `changes`."
                    .to_owned(),
            );
        }
        let unproven: Vec<_> = criteria.iter().filter(|it| it.state != CriterionState::Passed).collect();
        if let Some(first) = unproven.first() {
            return refuse(format!(
                "{} of {} criteria are unproven, such as \"{:.200}\". Call `spec_verify` after your last edit; only the \
                 human can attest one that has no check.",
                unproven.len(),
                criteria.len(),
                first.claim.text
            ));
        }
        let mut places: Vec<_> =
            criteria.iter().filter_map(|it| it.evidence.as_ref()).filter(|it| it.actor != Actor::Human).collect();
        places.dedup_by_key(|it| (&it.tree.path, &it.folder));
        for Evidence { tree, folder, .. } in places {
            let (tree, folder) = (self.resolve(&tree.path), folder.as_deref().unwrap_or_default());
            if !self.is_place_of_work(&tree, Path::new(folder)).await {
                let (ran, root) = (tree.join(folder), self.root.display());
                return refuse(format!(
                    "The checks ran in {}, so they are unproven for this project. `cd` to {root} and verify again.",
                    ran.display()
                ));
            }
        }
        Ok(())
    }

    /// The workspace, where a Terminal is set to start, or the top of their tree: here, or in another worktree.
    async fn is_place_of_work(&self, tree: &Path, folder: &Path) -> bool {
        let mut starts: Vec<_> = self.canvas().nodes.iter().filter_map(|node| self.terminal_directory(node)).collect();
        starts.push(self.root.clone());
        starts.sort();
        starts.dedup();
        let repository = self.git.repository(tree).await;
        for start in starts {
            let root = self.trees.root_of(&start).await;
            let is_same_folder = folder.as_os_str().is_empty() || root.join(folder) == start;
            if is_same_folder
                && (root == tree || (repository.is_some() && repository == self.git.repository(&root).await))
            {
                return true;
            }
        }
        false
    }
}
