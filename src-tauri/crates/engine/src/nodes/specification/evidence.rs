//! Decides each criterion's state from its results and from the tree as it is now.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use chrono::Utc;
use patchbay_guard::canonical;
use patchbay_model::api::{Attestation, Claim, Criterion, CriterionState, Evidence, NodeRef, Spec};
use patchbay_model::{Actor, Error, Result, limits};

use super::markdown::{Item, SpecText};
use crate::Engine;
use crate::trees::{Contents, Trees};
use crate::workspace::short_path;

const MAX_NOTE_BYTES: usize = 4096;

/// Each tree that has been looked at for one answer, by its path in the evidence. One that is gone has no contents.
pub(super) type Looks = HashMap<String, Option<Arc<Contents>>>;

/// A criterion's results, newest first. One that was reworded keeps those of its check.
fn results_of<'a>(claim: &Claim, all: &'a [(Claim, Evidence)], current: &HashSet<Claim>) -> Vec<&'a Evidence> {
    let is_reworded = |old: &Claim| old.check.is_some() && old.check == claim.check && !current.contains(old);
    all.iter().filter(|(old, _)| old == claim || is_reworded(old)).map(|(_, evidence)| evidence).collect()
}

/// The state, and the result that it rests on: the newest for exactly these files, or else the newest of all.
pub(super) fn judge<'a>(results: &[&'a Evidence], fingerprint: Option<&str>) -> (CriterionState, Option<&'a Evidence>) {
    let Some(latest) = results.first() else { return (CriterionState::Unchecked, None) };
    let holds = |it: &Evidence| {
        let is_disturbed = it.is_pass() && !it.changed_during.is_empty();
        it.tree.path == latest.tree.path && Some(&*it.tree.fingerprint) == fingerprint && !is_disturbed
    };
    match results.iter().find(|evidence| holds(evidence)) {
        Some(evidence) if evidence.is_pass() => (CriterionState::Passed, Some(evidence)),
        Some(evidence) => (CriterionState::Failed, Some(evidence)),
        None => (CriterionState::Stale, Some(latest)),
    }
}

/// Evidence from a check that ran between two looks at the tree. Its caller says who ran it, and how.
pub(super) async fn of_check(
    trees: &Trees,
    spec: &Path,
    [before, after]: [&Arc<Contents>; 2],
    exit_code: i32,
) -> Evidence {
    Evidence {
        actor: Actor::Human,
        actor_label: String::new(),
        at: Utc::now(),
        run: None,
        terminal: None,
        exit_code: Some(exit_code),
        note: None,
        folder: None,
        // A failure is still worth showing for the files that it left behind.
        tree: trees.describe(if exit_code == 0 { before } else { after }, spec).await,
        changed_during: before.differences(after, spec),
    }
}

pub(super) fn folder_in(root: &Path, cwd: &Path) -> Option<String> {
    Some(short_path(&canonical(cwd), root)).filter(|folder| folder != ".")
}

impl Engine {
    pub(super) async fn criteria(&self, file: &Path, items: Vec<Item>, looks: &mut Looks) -> Result<Vec<Criterion>> {
        let all = self.store.evidence(&self.spec_key(file)).await?;
        let current = items.iter().map(|item| item.claim.clone()).collect();
        let (mut criteria, mut fingerprints, mut differences) = (Vec::new(), HashMap::new(), HashMap::new());
        for Item { claim, line } in items {
            let results = results_of(&claim, &all, &current);
            let path = results.first().map(|latest| &latest.tree.path);
            if let Some(path) = path.filter(|path| !looks.contains_key(*path)) {
                looks.insert(path.clone(), self.trees.contents(&self.resolve(path)).await.ok());
            }
            let tree = path.and_then(|path| looks.get(path)?.as_ref());
            let fingerprint = fingerprints.entry(path).or_insert_with(|| tree.map(|tree| tree.fingerprint(file)));
            let (state, evidence) = judge(&results, fingerprint.as_deref());
            let stale = evidence.zip(tree).filter(|_| state == CriterionState::Stale);
            let changed_since = stale.map_or_else(Vec::new, |(Evidence { tree: then, .. }, now)| {
                let compare = || self.trees.changed_since(&then.fingerprint, now, file);
                differences.entry((&then.path, &then.fingerprint)).or_insert_with(compare).clone()
            });
            criteria.push(Criterion { claim, line, state, evidence: evidence.cloned(), changed_since });
        }
        Ok(criteria)
    }

    /// It is about the tree that the Specification was last verified in, or else the workspace's.
    pub(crate) async fn specs_attest(self: &Arc<Self>, attestation: Attestation) -> Result<Spec> {
        let Attestation { node, text, holds, note } = attestation;
        limits::check_bytes("The note", note.as_ref().map_or(0, String::len), MAX_NOTE_BYTES)?;
        let opened = self.open_spec(&Actor::Human, node.as_str()).await?;
        let (claim, key) = (Claim { text, check: None }, self.spec_key(&opened.path));
        if !SpecText::new(&opened.existing()?.text).claims().contains(&claim) {
            return Err(Error::invalid(format!(
                "{} has no criterion \"{:.200}\" without a check. One with a check is proven by running it.",
                opened.node, claim.text
            )));
        }
        if holds {
            let last_run = self.store.evidence(&key).await?.into_iter().find(|(claim, _)| claim.check.is_some());
            let folder = last_run.map(|(_, it)| self.resolve(&it.tree.path)).filter(|folder| folder.is_dir());
            let contents =
                self.trees.contents(&self.trees.root_of(folder.as_ref().unwrap_or(&self.root)).await).await?;
            let evidence = Evidence {
                actor_label: self.label_of(&Actor::Human)?,
                exit_code: None,
                note: note.filter(|note| !note.trim().is_empty()),
                ..of_check(&self.trees, &opened.path, [&contents; 2], 0).await
            };
            self.store.add_evidence(&key, &claim, &evidence).await?;
        } else {
            self.store.remove_attestations(&key, &claim.text).await?;
        }
        self.publish_spec(&opened.path);
        self.specs_get(NodeRef { node }).await
    }
}
