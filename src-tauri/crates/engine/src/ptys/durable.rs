//! Keeps a record of each durable Terminal's process, by which the next start of the app finds it or ends it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_model::{Error, Node, NodeId, Result};
use patchbay_terminal::Durable;
use serde::{Deserialize, Serialize};

use super::{Pty, Started};
use crate::{Engine, Home, blocking};

/// Short, because a socket's path is.
const NAME_CHARS: usize = 10;
/// In the workspace's data, with which they move.
const RECORDS: &str = "durable";

/// What the process was started with.
#[derive(Serialize, Deserialize)]
pub(super) struct Record {
    node: NodeId,
    variables: BTreeMap<String, PathBuf>,
    cwd: PathBuf,
}

impl Home {
    /// The socket is in the data folder, which no sandbox shows.
    fn durable_of(&self, record: PathBuf) -> Durable {
        let folder = self.data_path("tmux").join(record.file_name().unwrap_or_default());
        Durable { tmux: None, variables: BTreeMap::new(), folder: patchbay_guard::canonical(&folder), record }
    }

    /// For a workspace's data that is about to be set aside. Blocks until they are gone.
    pub(crate) fn end_durable_processes(&self, data: &Path) {
        fs::read_dir(data.join(RECORDS))
            .into_iter()
            .flatten()
            .flatten()
            .for_each(|it| self.durable_of(it.path()).end());
    }
}

impl Engine {
    pub(crate) fn find_tmux(&self) -> Option<PathBuf> {
        let by_login = || self.environment.find("tmux", &self.root).filter(|it| !it.starts_with(&self.root));
        self.environment.find_outside("tmux", &self.root).or_else(by_login)
    }

    fn durable_named(&self, name: &str) -> Durable {
        let (tmux, variables) = (self.find_tmux(), self.environment.variables());
        Durable { tmux, variables, ..self.home.durable_of(self.durable_records().join(name)) }
    }

    fn durable_records(&self) -> PathBuf {
        self.scratch.with_file_name(RECORDS)
    }

    /// A Terminal that asks to be durable never starts without being so.
    pub(crate) fn check_durability(&self, node: &Node) -> Result<()> {
        if node.is_durable() { self.durable_named(&"0".repeat(NAME_CHARS)).check() } else { Ok(()) }
    }

    /// Each process has a place of its own, so a new one never meets an old one that is still being ended.
    pub(super) fn new_durable(&self, node: &Node, started: &Started) -> Result<Durable> {
        let durable = self.durable_named(&uuid::Uuid::new_v4().simple().to_string()[..NAME_CHARS]);
        let record = Record { node: node.id.clone(), variables: started.variables.clone(), cwd: started.cwd.clone() };
        let write = || {
            crate::home::create_private(&self.durable_records())?;
            fs::write(&durable.record, serde_json::to_vec(&record)?)?;
            crate::home::create_private(&durable.folder)
        };
        write().map_err(|error| Error::internal("make a place for a durable Terminal", error))?;
        Ok(durable)
    }

    /// Gives each durable Terminal the process that it had, and ends those that no node wants any more.
    pub(crate) fn adopt_durable_processes(&self) {
        let mut entries: Vec<_> = fs::read_dir(self.durable_records()).into_iter().flatten().flatten().collect();
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.metadata().and_then(|it| it.modified()).ok()));
        let canvas = self.canvas();
        for entry in entries {
            let durable = self.durable_named(&entry.file_name().to_string_lossy());
            let record = fs::read(entry.path()).ok().and_then(|json| serde_json::from_slice::<Record>(&json).ok());
            let node = record.as_ref().and_then(|it| canvas.node(&it.node).ok()).filter(|node| node.is_durable());
            match node.and_then(|node| self.known_pty(node).ok()).filter(|pty| pty.adopted.lock().is_none()) {
                Some(pty) => {
                    pty.terminal.adopt(durable);
                    *pty.adopted.lock() = record;
                }
                None => drop(self.tasks.spawn_blocking(move || durable.end())),
            }
        }
    }

    /// Re-attaches the Terminal's earlier process, or one that could not be reached. False if there is none.
    pub(super) async fn reattach(self: &Arc<Self>, pty: &Arc<Pty>) -> Result<bool> {
        let (pty, tmux) = (pty.clone(), self.find_tmux());
        blocking(move || {
            let _lifecycle = pty.lifecycle.lock();
            let outcome = if pty.is_removed() { Ok(false) } else { pty.terminal.reattach(tmux) };
            let adopted = pty.adopted.lock().take();
            if !matches!(outcome, Ok(false)) {
                if let Some(Record { variables, cwd, .. }) = adopted {
                    let started = Started { variables, cwd, sandbox: None, hosted: None, _scratch: None };
                    *pty.started.lock() = Some(started.into());
                }
                pty.run_finished();
            }
            outcome
        })
        .await
    }
}
