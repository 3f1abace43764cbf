//! Merges a worktree's branch into the workspace's.
//!
//! The merge is worked out in git's object store, touching no checkout. Only a finished commit is checked out, as a
//! fast-forward, so a conflict never reaches the human's files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use patchbay_model::api::{
    Empty, GitChange, GitStatus, MergeConflict, MergePreview, MergedCommit, MergedFile, WorktreeMerge, WorktreeRef,
};
use patchbay_model::{Error, Kind, Result};

use super::repository::{Repository, conflict, needs_newer_git};
use super::{MAX_LISTED, some_of};
use crate::Engine;
use crate::git::complaint;

const MAX_COMMITS: &str = "--max-count=100";
const MAX_EXCERPTS: usize = 20;
const EXCERPT_LINES: usize = 40;
const EXCERPT_COLUMNS: usize = 200;

/// What git leaves in its folder while each is under way.
const UNFINISHED: [(&str, &str); 6] = [
    ("rebase-merge", "a rebase"),
    ("rebase-apply", "a rebase"),
    ("MERGE_HEAD", "a merge"),
    ("CHERRY_PICK_HEAD", "a cherry-pick"),
    ("REVERT_HEAD", "a revert"),
    ("BISECT_LOG", "a bisect"),
];

struct Plan {
    preview: MergePreview,
    head: String,
    tip: String,
    /// The tree object of the result, and all that differs in it.
    result: String,
    changes: Vec<GitChange>,
}

impl Engine {
    pub(crate) async fn worktrees_preview(&self, WorktreeRef { worktree }: WorktreeRef) -> Result<MergePreview> {
        Ok(self.plan_merge(&self.repository().await?, &worktree).await?.preview)
    }

    pub(crate) async fn worktrees_merge(&self, WorktreeMerge { worktree, version }: WorktreeMerge) -> Result<Empty> {
        let _changing = self.worktrees.changing.lock().await;
        let repository = self.repository().await?;
        let plan = self.plan_merge(&repository, &worktree).await?;
        check_mergeable(&plan.preview, &version)?;
        let commit = if plan.preview.is_fast_forward { plan.tip.clone() } else { repository.commit(&plan).await? };
        // Closing waits for this, where it would otherwise end git halfway.
        let _editing = self.begin_editing().await?;
        if repository.version_now(&plan.tip).await? != version {
            return Err(has_moved());
        }
        let options = "merge --ff-only --quiet --no-autostash --no-overwrite-ignore --no-squash".split(' ');
        let Err(error) = repository.call(options.chain([commit.as_str()])).bytes().await else { return Ok(Empty {}) };
        Err(match repository.take_back(&plan, &self.scratch).await {
            Ok(()) => error.within("Nothing was merged"),
            Err(second) => {
                Error::internal("merge", format!("{error}\nSome files may differ; see `git status`. {second}"))
            }
        })
    }

    async fn plan_merge(&self, repository: &Repository, path: &str) -> Result<Plan> {
        let tree = self.find_worktree(path).await?;
        let own = repository.own_folder(&repository.top).await?;
        if let Some((_, what)) = UNFINISHED.iter().find(|(name, _)| own.join(name).exists()) {
            return Err(conflict(format!("The workspace is in the middle of {what}. Finish or abort that first.")));
        }
        let unbranched = |what: &str| conflict(format!("{what} is not on a branch. Switch it to one first."));
        let into = self.git.branch(&self.root).await.ok_or_else(|| unbranched("The workspace"))?;
        let branch = tree.branch.clone().ok_or_else(|| unbranched("The worktree"))?;
        let (head, tip) = (repository.head().await?, repository.tip(&branch).await);
        let tip = tip.ok_or_else(|| Error::invalid(format!("The branch `{branch}` has no commit, or is gone.")))?;

        let (result, mut conflicts) = repository.merged(&head, &tip).await?;
        for conflict in &mut conflicts {
            for text in [&mut conflict.reason, &mut conflict.excerpt] {
                *text = text.replace(&head, &into).replace(&tip, &branch);
            }
        }
        let (changes, state) = (repository.differences(&head, &result).await?, self.state_of(repository, &tree).await?);
        let guarded = self.guarded_for_anyone();
        let describe = |GitChange { path, status }: &GitChange| MergedFile {
            path: path.clone(),
            status: if conflicts.iter().any(|it| it.path == *path) { GitStatus::Conflicted } else { *status },
            is_guarded: guarded.contains(&repository.top.join(path)),
        };
        let mut files: Vec<_> = changes.iter().map(describe).collect();
        files.sort_by_key(|it| (it.status != GitStatus::Conflicted, !it.is_guarded));
        files.truncate(MAX_LISTED);
        let preview = MergePreview {
            commits: repository.commits(&head, &tip).await?,
            commit_count: repository.distance(&head, &tip).await?,
            is_fast_forward: repository.distance(&tip, &head).await? == 0,
            in_the_way: repository.in_the_way(&changes).await?,
            left_out: state.changes.iter().filter(|it| !self.is_copied(path, &it.path)).count(),
            version: version(&into, &head, &tip),
            file_count: changes.len(),
            files,
            conflicts,
            branch,
            into,
        };
        Ok(Plan { preview, head, tip, result, changes })
    }

    fn is_copied(&self, tree: &str, file: &String) -> bool {
        self.worktrees.read(tree, |it| it.copied.binary_search(file).is_ok()) == Some(true)
    }

    /// As paths in the workspace.
    fn guarded_for_anyone(&self) -> HashSet<PathBuf> {
        let canvas = self.canvas();
        let agents = canvas.nodes.iter().filter(|node| node.kind() == Kind::Agent && !node.is_reviewer());
        agents.flat_map(|agent| self.guarded_files(&agent.id)).map(|it| self.counterpart(&it, &self.root)).collect()
    }
}

fn version(into: &str, head: &str, tip: &str) -> String {
    crate::documents::version_of([into, head, tip].join("\0").as_bytes())
}

fn has_moved() -> Error {
    conflict("Nothing was merged: a branch has moved since the preview. Look at it again.")
}

fn check_mergeable(preview: &MergePreview, version: &str) -> Result<()> {
    let MergePreview { branch, into, conflicts, in_the_way, .. } = preview;
    let why = if preview.version != version {
        return Err(has_moved());
    } else if preview.commit_count == 0 {
        format!("`{into}` has every commit of `{branch}` already")
    } else if !conflicts.is_empty() {
        let files = some_of(conflicts.iter().map(|it| &it.path));
        format!("there are conflicts in {files}. Merge `{into}` in the worktree, and resolve them there")
    } else if !in_the_way.is_empty() {
        format!("it would overwrite uncommitted work in {}. Commit or stash that first", some_of(in_the_way.iter()))
    } else {
        return Ok(());
    };
    Err(conflict(format!("Nothing was merged: {why}.")))
}

impl Repository {
    async fn version_now(&self, tip: &str) -> Result<String> {
        Ok(version(&self.git.branch(&self.top).await.unwrap_or_default(), &self.head().await?, tip))
    }

    /// The tree object that merging gives, with markers where there are conflicts.
    async fn merged(&self, head: &str, tip: &str) -> Result<(String, Vec<MergeConflict>)> {
        let output = self.call(["merge-tree", "--write-tree", "--name-only", "-z", head, tip]).output().await?;
        if !matches!(output.status.code(), Some(0 | 1)) || output.stdout.is_empty() {
            return Err(needs_newer_git(complaint(&output)));
        }
        let (result, mut conflicts) = read_merge(&String::from_utf8_lossy(&output.stdout));
        if !output.status.success() && conflicts.is_empty() {
            return Err(conflict("The branches conflict, though in no one file. Merge them in the worktree."));
        }
        for conflict in conflicts.iter_mut().take(MAX_EXCERPTS) {
            let text = self.call(["cat-file", "blob", &format!("{result}:{}", conflict.path)]).text().await;
            conflict.excerpt = excerpt(&text.unwrap_or_default());
        }
        Ok((result, conflicts))
    }

    async fn differences(&self, from: &str, to: &str) -> Result<Vec<GitChange>> {
        let list = self.call(["diff-tree", "-r", "-z", "--no-renames", "--name-status", from, to]).text().await?;
        let fields: Vec<_> = list.split('\0').collect();
        let status = |letter| match letter {
            "A" => GitStatus::Added,
            "D" => GitStatus::Deleted,
            _ => GitStatus::Modified,
        };
        Ok(fields.chunks_exact(2).map(|it| GitChange { path: it[1].to_owned(), status: status(it[0]) }).collect())
    }

    async fn commits(&self, head: &str, tip: &str) -> Result<Vec<MergedCommit>> {
        let range = format!("{head}..{tip}");
        let log = self.call(["rev-list", MAX_COMMITS, "--oneline", "--no-color", &range, "--"]).text().await?;
        let lines = log.lines().filter_map(|line| line.split_once(' '));
        Ok(lines.map(|(hash, subject)| MergedCommit { hash: hash.to_owned(), subject: subject.to_owned() }).collect())
    }

    /// An ignored file counts too, which git itself would overwrite.
    async fn in_the_way(&self, changes: &[GitChange]) -> Result<Vec<String>> {
        let dirty: HashSet<_> = self.status(&self.top).await?.changes.into_iter().map(|it| it.path).collect();
        let is_there = |path: &str| self.top.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
        let blocked = changes
            .iter()
            .filter(|it| dirty.contains(&it.path) || (it.status == GitStatus::Added && is_there(&it.path)));
        Ok(blocked.map(|it| it.path.clone()).take(MAX_LISTED).collect())
    }

    async fn commit(&self, Plan { preview, head, tip, result, .. }: &Plan) -> Result<String> {
        let signs = self.call(["config", "--type=bool", "commit.gpgsign"]).text().await.is_ok_and(|it| it == "true");
        let args = ["commit-tree", "-p", head, "-p", tip].into_iter().chain(signs.then_some("-S")).chain([&**result]);
        let message = format!("Merge branch '{}' into {}\n", preview.branch, preview.into);
        self.call(args).input(message).text().await.map_err(|error| error.within("Nothing was merged"))
    }

    /// Puts back the files that a checkout wrote before it failed, and no file that holds anything else.
    async fn take_back(&self, plan: &Plan, scratch: &Path) -> Result<()> {
        if self.head().await? != plan.head {
            return Ok(());
        }
        let failed = |error| Error::internal("put the files back", error);
        let folder = tempfile::tempdir_in(scratch).map_err(failed)?;
        let index = folder.path().join("index");
        self.call(["read-tree", &plan.result]).env("GIT_INDEX_FILE", &index).bytes().await?;
        let (mut restored, mut added) = (String::new(), Vec::new());
        let filters = self.git.own_filters(&self.top).await?;
        let differing = self.call(["ls-files", "--modified", "-z"]).env("GIT_INDEX_FILE", &index);
        let differing = differing.blank(&filters).text().await?;
        let differing: HashSet<_> = differing.split('\0').collect();
        for GitChange { path, status } in &plan.changes {
            let is_there = self.top.join(path).symlink_metadata().is_ok_and(|it| !it.is_dir());
            let is_written = is_there && *status != GitStatus::Deleted && !differing.contains(path.as_str());
            match status {
                GitStatus::Added => added.extend(is_written.then(|| self.top.join(path))),
                _ if is_written || !is_there => restored.extend([path.as_str(), "\0"]),
                _ => {}
            }
        }
        added.iter().try_for_each(std::fs::remove_file).map_err(failed)?;
        self.call(["checkout-index", "--force", "-z", "--stdin"]).input(restored).bytes().await.map(drop)
    }
}

/// Reads `merge-tree -z`: the tree, the conflicted files, an empty field, then notes that each name some files.
fn read_merge(output: &str) -> (String, Vec<MergeConflict>) {
    let mut fields = output.split('\0');
    let result = fields.next().unwrap_or_default().to_owned();
    let unexplained =
        |path: &str| MergeConflict { path: path.to_owned(), reason: String::new(), excerpt: String::new() };
    let mut conflicts: Vec<_> = fields.by_ref().take_while(|path| !path.is_empty()).map(unexplained).collect();
    while let Some(count) = fields.next().and_then(|count| count.parse().ok()) {
        let paths: Vec<_> = fields.by_ref().take(count).collect();
        let Some((_, note)) = fields.next().zip(fields.next()).filter(|(kind, _)| kind.starts_with("CONFLICT")) else {
            continue;
        };
        for conflict in conflicts.iter_mut().filter(|it| paths.contains(&it.path.as_str())) {
            conflict.reason = format!("{} {}", conflict.reason, note.trim()).trim().to_owned();
        }
    }
    (result, conflicts)
}

fn excerpt(text: &str) -> String {
    let mut is_inside = false;
    let marked = text.lines().filter(|line| {
        is_inside |= line.starts_with("<<<<<<<");
        let is_shown = is_inside;
        is_inside &= !line.starts_with(">>>>>>>");
        is_shown
    });
    marked.take(EXCERPT_LINES).map(|line| format!("{line:.EXCERPT_COLUMNS$}")).collect::<Vec<_>>().join("\n")
}
