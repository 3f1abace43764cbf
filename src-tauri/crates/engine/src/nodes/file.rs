//! A File: a path on disk.

use std::path::PathBuf;

use patchbay_model::{Actor, Error, Kind, Node, NodeId, Result};

use crate::Engine;
use crate::access::Access;

impl Engine {
    /// The file need not exist yet, but it must be able to.
    pub(super) fn check_document_path(&self, path: &str) -> Result<()> {
        let path = self.resolve(path);
        match path.exists() && !path.is_file() {
            true => Err(Error::invalid(format!("{} is a folder or a device, not a file.", path.display()))),
            false => Ok(()),
        }
    }

    /// Where a File or a Specification is.
    pub fn path_of(&self, node: &NodeId) -> Result<PathBuf> {
        let node = self.access(&Actor::Human, node.as_str(), &[Kind::File, Kind::Specification], Access::Read)?;
        Ok(self.file_of(&node))
    }

    pub(crate) fn file_of(&self, document: &Node) -> PathBuf {
        self.resolve(document.settings.document_path().unwrap_or_default())
    }
}
