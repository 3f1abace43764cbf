//! A client for one language server in one tree. The disk is the truth: there are no unsaved documents.

mod diagnostics;
mod documents;
mod inbox;
mod known;
mod positions;
mod queries;
mod session;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

pub use diagnostics::Problem;
pub use known::known_servers;
use patchbay_model::{Code, Error, Result};
pub use positions::Spot;
pub use queries::{Place, Query};
use session::{Connector, Session};
use tokio::time::{Instant, sleep_until};

use crate::definitions::LspDefinition;
use crate::supervisor::{Live, Supervisor};
use crate::{Health, Host, Spawner};

/// A file's length, and the time of its last change.
pub type Stamp = (u64, Option<SystemTime>);

/// The files of a tree. Both methods may block.
pub trait Files: Send + Sync {
    fn stamps(&self) -> HashMap<PathBuf, Stamp>;

    fn read(&self, path: &Path) -> Option<String>;
}

pub struct Project {
    pub tree: PathBuf,
    pub definition: LspDefinition,
    pub files: Arc<dyn Files>,
}

pub struct Answer<T> {
    pub found: T,
    /// If not, the server was still at work, and there may be more.
    pub is_settled: bool,
}

/// It runs until it is stopped or dropped.
pub struct Server {
    supervisor: Supervisor<Session>,
}

/// In lower case.
pub fn extension_of(path: &Path) -> Option<String> {
    Some(path.extension()?.to_str()?.to_lowercase())
}

impl Server {
    pub fn start(spawner: Spawner, project: Project, host: Host) -> Self {
        Self { supervisor: Supervisor::start(Connector { spawner, project: Arc::new(project) }, host) }
    }

    pub fn stop(&self) {
        self.supervisor.stop();
    }

    pub fn health(&self) -> Health {
        self.supervisor.health()
    }

    async fn session(&self, deadline: Instant) -> Result<Arc<Live<Session>>> {
        self.supervisor.link(deadline).await
    }

    /// Does the work, unless the server ends or the time runs out first.
    async fn within<T>(
        &self,
        session: &Live<Session>,
        deadline: Instant,
        work: impl Future<Output = Result<T>>,
    ) -> Result<T> {
        tokio::select! {
            biased;
            done = work => done,
            () = session.lost() => {
                let cause = self.supervisor.lose(session).await.unwrap_or_else(|| "It stopped.".to_owned());
                Err(Error::new(Code::Busy, format!("{cause} Try again.")))
            }
            () = sleep_until(deadline) => Err(Error::new(Code::Busy, "It did not answer in time. Try again soon.")),
        }
    }
}
