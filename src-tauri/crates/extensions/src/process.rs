//! A process that the engine has started, and the end of what it prints.

use std::collections::VecDeque;
use std::sync::Arc;

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use patchbay_model::Result;
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

const TAIL_BYTES: usize = 4096;

pub struct Process {
    pub stdin: ChildStdin,
    pub stdout: ChildStdout,
    pub stderr: ChildStderr,
    /// Gives the exit code. The whole tree ends when this finishes or is dropped.
    pub exit: BoxFuture<'static, i32>,
}

pub type Spawner = Box<dyn Fn() -> BoxFuture<'static, Result<Process>> + Send + Sync>;

#[derive(Clone, Default)]
pub(crate) struct Tail(Arc<Mutex<VecDeque<u8>>>);

impl Tail {
    pub fn push(&self, bytes: &[u8]) {
        let mut kept = self.0.lock();
        kept.extend(bytes);
        let excess = kept.len().saturating_sub(TAIL_BYTES);
        kept.drain(..excess);
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(self.0.lock().make_contiguous()).trim().to_owned()
    }
}

/// Reads a stream to its end, or to its first error.
pub(crate) async fn drain(mut stream: impl AsyncRead + Unpin, mut take: impl FnMut(&[u8])) {
    let mut buffer = vec![0; 16 * 1024];
    while let Ok(count @ 1..) = stream.read(&mut buffer).await {
        take(&buffer[..count]);
    }
}
