//! Keeps Patchbay, which is not confined, from following a link that a sandbox made to where it cannot go itself.

use std::path::{Path, PathBuf};

use patchbay_guard::confinement::Sandbox;
use patchbay_guard::{canonical, links_on};
use patchbay_model::{Code, Error, Node, Result};

use crate::Engine;
use crate::access::Access;

impl Engine {
    /// Whether a path leaves the workspace, or a worktree, through a link in it.
    pub(crate) fn leads_outside(&self, path: &Path) -> bool {
        let (real, links) = (canonical(path), links_on(path));
        self.all_trees().iter().any(|tree| !real.starts_with(tree) && links.iter().any(|link| link.starts_with(tree)))
    }

    /// For a file that the human is about to create: a repository's link must not decide where.
    pub(crate) fn check_stays_inside(&self, path: &Path) -> Result<()> {
        if self.leads_outside(path) {
            let (named, real) = (path.display(), canonical(path));
            return Err(Error::new(
                Code::Denied,
                format!("A link leads from {named} to {}, so nothing was written.", real.display()),
            ));
        }
        Ok(())
    }

    fn named_path(&self, document: &Node) -> PathBuf {
        self.absolute(document.settings.document_path().unwrap_or_default())
    }

    /// Whether the process could point a link on the document's path elsewhere.
    pub(super) fn can_redirect(&self, process: &Node, document: &Node) -> bool {
        let started = self.known_pty(process).ok().and_then(|pty| pty.started());
        links_on(&self.named_path(document)).iter().any(|link| {
            match started.as_ref().and_then(|it| it.sandbox.as_ref()) {
                Some(sandbox) => sandbox.may_write(link),
                None => link.starts_with(&self.root) && !process.is_reviewer(),
            }
        })
    }

    pub(crate) fn check_links(&self, document: &Node, real: &Path, access: Access) -> Result<()> {
        let named = self.named_path(document);
        let links = links_on(&named);
        let gains_by_it = |sandbox: &Sandbox| {
            let is_open = match access {
                Access::Read => sandbox.shows(real),
                // A guardrail restricts one agent, and has been checked for this one.
                Access::Write => sandbox.may_write(real) || sandbox.guarded_files().contains(real),
            };
            !is_open && links.iter().any(|link| sandbox.may_write(link))
        };
        // A sandbox that is not running now may have been earlier.
        let is_confining = || self.canvas().nodes.iter().any(Node::is_confined);
        if !links.is_empty() && (self.any_sandbox(gains_by_it) || (self.leads_outside(&named) && is_confining())) {
            let remedy = "Ask the human to give it the real path.";
            return Err(Error::new(
                Code::Denied,
                format!("{document} is a link to a place that sandboxes are kept from. {remedy}"),
            ));
        }
        Ok(())
    }
}
