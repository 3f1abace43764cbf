//! Takes an agent's batch past the allow-list, the rules and the human, to the canvas.

mod review;

use std::path::Path;
use std::sync::Arc;

use patchbay_model::api::{Judgement, Part, RuleAction};
use patchbay_model::{Canvas, Change, Code, Error, Kind, Node, NodeId, Proposal, Reach, Result};
use review::Concern;
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::policy::Question;
use crate::workspace::short_path;

const TOOL: &str = "canvas_edit";

/// A batch that has been judged against the canvas, the rules and the disk as they are now.
struct Judged {
    /// `None` if it changes nothing.
    after: Option<Canvas>,
    added: Vec<Node>,
    concerns: Vec<Concern>,
    /// All that it does, in words.
    entries: Vec<String>,
}

impl Engine {
    /// Applies the batch as one step that the human can undo. Returns the new nodes.
    pub(crate) async fn edit_as_agent(
        self: &Arc<Self>,
        agent: &NodeId,
        changes: Vec<Change>,
        abandoned: &CancellationToken,
    ) -> Result<Vec<Node>> {
        // A sandbox that has yet to start cannot say what it hides.
        let confined: Vec<_> =
            Reach::of(&self.canvas(), agent).nodes().filter(|it| it.is_confined()).cloned().collect();
        self.start_ptys(&confined).await;

        let mut editing = self.begin_editing().await?;
        let mut judged = self.judge_batch(agent, changes.clone()).await?;
        if !judged.concerns.is_empty() {
            drop(editing);
            let (text, judgement) = judged.question();
            let question = Question { agent, tool: TOOL, node: None, text: &text, run: None, judgement: &judgement };
            self.permit(question, abandoned).await?;
            editing = self.begin_editing().await?;
            let approved = std::mem::replace(&mut judged, self.judge_batch(agent, changes).await?).concerns;
            if !judged.concerns.iter().all(|concern| approved.contains(concern)) {
                return Err(Error::new(
                    Code::Conflict,
                    "The batch would no longer do what the human was shown, so nothing was applied. Try again.",
                ));
            }
        }
        if let Some(after) = judged.after {
            let heirs = judged.added.iter().filter(|node| node.kind() == Kind::Agent);
            let heirs: Vec<_> = heirs.map(|heir| (heir.id.clone(), agent.clone())).collect();
            self.take_step(&editing, after, None, &heirs).await?;
        }
        Ok(judged.added)
    }

    async fn judge_batch(&self, agent: &NodeId, changes: Vec<Change>) -> Result<Judged> {
        let canvas = self.canvas();
        let tree = self.tree_of(canvas.node(agent)?);
        let proposal = Proposal::new(&canvas, agent, changes, &|path| self.locate(path, &tree))?;
        let concerns = self.review(&proposal).await.map_err(|error| error.within("Nothing was applied"))?;
        let after = self.checked(&canvas, proposal.changes()?).await?;
        Ok(Judged { after, added: proposal.new_nodes().to_vec(), concerns, entries: proposal.entries()? })
    }

    /// An agent in a worktree names that tree's files.
    pub(crate) fn locate(&self, path: &str, tree: &Path) -> Option<String> {
        let real = patchbay_guard::canonical(&if Path::new(path).starts_with("~") {
            self.absolute(path)
        } else {
            tree.join(path)
        });
        let short = short_path(&real, &self.root);
        // A name that is not UTF-8 would come back as another.
        (real.starts_with(tree) && self.resolve(&short) == real).then_some(short)
    }
}

impl Judged {
    /// What asks comes first, so that it cannot be buried under the rest.
    fn question(&self) -> (String, Judgement) {
        let mut entries: Vec<_> = self.entries.iter().map(String::as_str).collect();
        entries.sort_by_key(|entry| !self.concerns.iter().any(|concern| concern.entry == *entry));
        let part = |Concern { entry, reason }: &Concern| Part {
            permission: TOOL.to_owned(),
            text: entry.lines().next().unwrap_or_default().to_owned(),
            verdict: RuleAction::Ask,
            reason: reason.clone(),
            rule: None,
            pattern: None,
        };
        (entries.join("\n"), Judgement { verdict: RuleAction::Ask, parts: self.concerns.iter().map(part).collect() })
    }
}
