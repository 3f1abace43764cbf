//! The processes that agents' runs left behind in a terminal.

use std::collections::BTreeSet;

use patchbay_model::{Error, Result, RunId};

use crate::Terminal;
use crate::os::detached::Traces;
use crate::os::{leftovers, processes};
use crate::program::Program;

impl Terminal {
    /// Looks again for what finished runs left behind. Blocks while it reads the process table.
    pub fn find_leftovers(&self) {
        let (tag, shell, active) = {
            let session = self.session();
            let Some(_) = session.leftovers else { return };
            (session.tag.clone(), session.process.pid(), session.program().and_then(Program::run).cloned())
        };
        let mut found = leftovers::find(&tag, shell);
        let mut session = self.session();
        for run in active.iter().chain(session.program().and_then(Program::run)) {
            found.retain(|leftover| leftover.run != run.request().id);
        }
        session.leftovers = Some(found);
    }

    /// What a crash of Patchbay ends. `None` if it has no process, or one that is meant to outlive Patchbay.
    pub fn traces(&self) -> Option<Traces> {
        let session = self.session();
        // A durable process is meant to be left behind.
        let leader = session.process.pid().filter(|_| session.durable.is_none())?;
        Some(Traces { leader, tag: session.tag.clone() })
    }

    /// As of the last look.
    pub fn runs_with_leftovers(&self) -> BTreeSet<RunId> {
        self.session().leftovers.iter().flatten().map(|leftover| leftover.run.clone()).collect()
    }

    /// Ends one leftover with its descendants, or all of them. Blocks until they are gone.
    pub fn end_leftovers(&self, only: Option<u32>) -> Result<()> {
        self.find_leftovers();
        let all = self.session().leftovers.clone().unwrap_or_default();
        let chosen: Vec<_> = all.iter().map(|it| it.pid).filter(|pid| only.is_none_or(|only| only == *pid)).collect();
        if let (Some(pid), []) = (only, &chosen[..]) {
            return Err(Error::not_found(format!("No run in this terminal has left a process {pid} running.")));
        }
        processes::end_trees(chosen);
        self.find_leftovers();
        self.update(|_| Ok(()))
    }
}
