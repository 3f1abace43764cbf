//! What git says of the repository that holds the workspace.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use patchbay_guard::canonical;
use patchbay_model::api::GitChange;
use patchbay_model::{Code, Error, Result};

use crate::Engine;
use crate::files::git_change;
use crate::git::{Call, Git};

pub(super) struct Repository {
    pub git: Git,
    /// The top of the workspace's checkout.
    pub top: PathBuf,
    /// Where the workspace is below that.
    pub folder: String,
}

pub(super) struct Listed {
    pub path: String,
    pub branch: Option<String>,
    pub is_locked: bool,
}

/// What is not committed in a checkout, from its top.
pub(super) struct Status {
    pub changes: Vec<GitChange>,
    pub ignored: Vec<String>,
}

impl Engine {
    pub(super) async fn repository(&self) -> Result<Repository> {
        if !self.root.ancestors().any(|folder| folder.join(".git").exists()) {
            let root = self.root.display();
            return Err(Error::invalid(format!("{root} is not in a git repository. Run `git init` and commit first.")));
        }
        let top = self.git.call(&self.root, ["rev-parse", "--show-toplevel"]).text().await?;
        let top = canonical(Path::new(&top));
        let folder = self.root.strip_prefix(&top).ok().and_then(Path::to_str).ok_or_else(|| {
            Error::unsupported(format!("Worktrees cannot be made of the repository at {}.", top.display()))
        })?;
        Ok(Repository { git: self.git.clone(), folder: folder.replace(std::path::MAIN_SEPARATOR, "/"), top })
    }
}

impl Repository {
    pub fn call(&self, args: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Call {
        self.git.call(&self.top, args)
    }

    /// The commit that is checked out in the workspace.
    pub async fn head(&self) -> Result<String> {
        let none = || Error::invalid("This repository has no commit yet. Commit something first.");
        self.git.commit(&self.top, "HEAD").await.ok_or_else(none)
    }

    pub async fn tip(&self, branch: &str) -> Option<String> {
        self.git.commit(&self.top, &format!("refs/heads/{branch}")).await
    }

    /// How many commits `to` has that `from` lacks.
    pub async fn distance(&self, from: &str, to: &str) -> Result<u32> {
        count(self.call(["rev-list", "--count", &format!("{from}..{to}"), "--"])).await
    }

    /// All but the workspace's own.
    pub async fn other_trees(&self) -> Result<Vec<Listed>> {
        let list = self.call(["worktree", "list", "--porcelain", "-z"]).text().await.map_err(needs_newer_git)?;
        let read = |entry: &str| {
            let field = |name: &str| entry.split('\0').find_map(|line| line.strip_prefix(name));
            let path = canonical(Path::new(field("worktree ")?));
            // A submodule's first entry is its git folder.
            let is_checkout = field("bare").is_none() && !path.iter().any(|part| part == ".git");
            (path != self.top && is_checkout).then(|| Listed {
                path: path.to_string_lossy().into_owned(),
                branch: field("branch refs/heads/").map(str::to_owned),
                is_locked: field("locked").is_some(),
            })
        };
        Ok(list.split("\0\0").filter_map(read).collect())
    }

    pub async fn status(&self, checkout: &Path) -> Result<Status> {
        let filters = self.git.own_filters(checkout).await?;
        let args = "status --porcelain -z --no-renames -uall --ignored=matching --ignore-submodules=dirty";
        let status = self.git.call(checkout, args.split(' ')).blank(&filters).text().await?;
        let (ignored, changed): (Vec<_>, Vec<_>) = status.split('\0').partition(|entry| entry.starts_with("!! "));
        Ok(Status {
            changes: changed.into_iter().filter_map(|entry| git_change(entry, "")).collect(),
            ignored: ignored.into_iter().map(|entry| entry[3..].to_owned()).collect(),
        })
    }

    /// Where git keeps what belongs to this checkout alone.
    pub async fn own_folder(&self, checkout: &Path) -> Result<PathBuf> {
        self.git.call(checkout, ["rev-parse", "--absolute-git-dir"]).text().await.map(PathBuf::from)
    }
}

pub(super) async fn count(call: Call) -> Result<u32> {
    call.text().await?.parse().map_err(|error| Error::internal("count the commits", error))
}

/// An old git answers an option that it does not know with its usage.
pub(super) fn needs_newer_git(error: Error) -> Error {
    match error.message.contains("usage: git") {
        true => Error::unsupported("Worktrees need git 2.38 or later. Upgrade it."),
        false => error,
    }
}

pub(super) fn conflict(message: impl Into<String>) -> Error {
    Error::new(Code::Conflict, message)
}
