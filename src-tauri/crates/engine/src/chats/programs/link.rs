//! Lines of JSON to and from a program, with each answer taken to whoever waits for it.

use std::collections::HashMap;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::{Code, Error, Result};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::process::ChildStdout;
use tokio::sync::{mpsc, oneshot};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::children::Child;

/// A whole conversation can be one line.
const LINE_MIB: u64 = 128;
const LOG_BYTES: usize = 16 * 1024;
/// A banner or a stray log line does no harm. This many in a row are another kind of program.
const STRAY_LINES: usize = 200;
/// Between a program's exit and the end of its output, whichever comes first.
const LAST_WORDS: Duration = Duration::from_millis(500);

pub(super) struct Link {
    outgoing: mpsc::UnboundedSender<Value>,
    count: AtomicU64,
    waiting: Mutex<HashMap<u64, oneshot::Sender<Value>>>,
    failure: OnceLock<Error>,
    pub closed: CancellationToken,
    /// The end of its stderr, and of what it printed that was not JSON.
    log: Mutex<Vec<u8>>,
    /// Whether the last line of its output was such a one.
    is_astray: Mutex<bool>,
}

/// An answer that is waited for.
pub(super) struct Awaited<'a> {
    link: &'a Link,
    pub id: u64,
    answer: oneshot::Receiver<Value>,
}

impl Awaited<'_> {
    pub async fn answer(mut self) -> Result<Value> {
        tokio::select! {
            biased;
            Ok(answer) = &mut self.answer => Ok(answer),
            failure = self.link.failure() => Err(failure),
        }
    }
}

impl Drop for Awaited<'_> {
    fn drop(&mut self) {
        self.link.waiting.lock().remove(&self.id);
    }
}

impl Link {
    pub fn new() -> (Self, mpsc::UnboundedReceiver<Value>) {
        let (outgoing, to_write) = mpsc::unbounded_channel();
        let link = Self {
            outgoing,
            count: AtomicU64::new(1),
            waiting: Mutex::default(),
            failure: OnceLock::new(),
            closed: CancellationToken::new(),
            log: Mutex::default(),
            is_astray: Mutex::default(),
        };
        (link, to_write)
    }

    pub fn send(&self, record: Value) {
        // Whoever waits for an answer learns of the program's end.
        let _ = self.outgoing.send(record);
    }

    pub fn expect(&self) -> Awaited<'_> {
        let (id, (sender, answer)) = (self.count.fetch_add(1, Ordering::Relaxed), oneshot::channel());
        self.waiting.lock().insert(id, sender);
        Awaited { link: self, id, answer }
    }

    pub fn answered(&self, record: Value) {
        let id = record["id"].as_u64().or_else(|| record["id"].as_str()?.parse().ok());
        if let Some(sender) = id.and_then(|id| self.waiting.lock().remove(&id)) {
            let _ = sender.send(record);
        }
    }

    pub fn close(&self, failure: Error) {
        self.failure.get_or_init(|| failure);
        self.closed.cancel();
    }

    /// Waits until it is closed.
    pub async fn failure(&self) -> Error {
        self.closed.cancelled().await;
        self.failure.get().cloned().unwrap_or_else(|| Error::new(Code::Conflict, "The program has ended."))
    }

    pub fn note(&self, bytes: &[u8]) {
        let mut log = self.log.lock();
        log.extend_from_slice(&bytes[bytes.len().saturating_sub(2 * LOG_BYTES)..]);
        let excess = log.len().saturating_sub(2 * LOG_BYTES);
        log.drain(..excess);
    }

    /// It is cut after it is cleaned, since a secret that the cut went through would no longer be known.
    pub fn log(&self, clean: impl FnOnce(&str) -> String) -> String {
        let log = clean(&String::from_utf8_lossy(&self.log.lock()));
        log[log.ceil_char_boundary(log.len().saturating_sub(LOG_BYTES))..].trim().to_owned()
    }

    pub fn is_astray(&self) -> bool {
        *self.is_astray.lock()
    }

    /// Returns what became of the program, as the end of a sentence.
    pub async fn pump(
        &self,
        child: &mut Child,
        mut to_write: mpsc::UnboundedReceiver<Value>,
        hear: impl Fn(Value),
    ) -> String {
        let (Some(mut stdin), Some(stdout), Some(mut stderr)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return "has no pipes".to_owned();
        };
        let write = async {
            while let Some(record) = to_write.recv().await
                && stdin.write_all(format!("{record}\n").as_bytes()).await.is_ok()
            {}
            std::future::pending().await
        };
        let logged = CancellationToken::new();
        let log = async {
            let mut buffer = vec![0; LOG_BYTES];
            while let Ok(length @ 1..) = stderr.read(&mut buffer).await {
                self.note(&buffer[..length]);
            }
            logged.cancel();
            std::future::pending().await
        };
        let read = async {
            if let Err(fault) = self.read(stdout, hear).await {
                return fault;
            }
            let _ = timeout(LAST_WORDS, logged.cancelled()).await;
            timeout(LAST_WORDS, child.wait()).await.map_or_else(|_| "closed its output".to_owned(), exited)
        };
        // What it started may hold the pipes open.
        let exit = async {
            let code = child.wait().await;
            sleep(LAST_WORDS).await;
            exited(code)
        };
        tokio::select! { end = read => end, end = exit => end, end = write => end, end = log => end }
    }

    async fn read(&self, stdout: ChildStdout, hear: impl Fn(Value)) -> Result<(), String> {
        let (mut stdout, mut strays) = (BufReader::new(stdout), 0);
        loop {
            let mut line = Vec::new();
            match (&mut stdout).take(LINE_MIB << 20).read_until(b'\n', &mut line).await {
                Ok(0) | Err(_) => return Ok(()),
                Ok(length) if length as u64 == LINE_MIB << 20 => {
                    return Err(format!("printed a line of over {LINE_MIB} MiB"));
                }
                Ok(_) => {}
            }
            let record = parsed(&line);
            strays = if record.is_some() { 0 } else { strays + 1 };
            *self.is_astray.lock() = record.is_none();
            match record {
                Some(record) => hear(record),
                None if strays < STRAY_LINES => self.note(&line),
                None => return Err("was stopped".to_owned()),
            }
        }
    }
}

fn exited(code: i32) -> String {
    match code {
        129..=159 if cfg!(unix) => format!("was ended by signal {}", code - 128),
        _ => format!("exited with code {code}"),
    }
}

/// JavaScript writes half of a character, where it has cut a string, as an escape that is not valid Unicode.
fn parsed(line: &[u8]) -> Option<Value> {
    static ESCAPES: OnceLock<Option<regex::Regex>> = OnceLock::new();
    let mended = || {
        let pattern = r"(?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})|\\.";
        let escapes = ESCAPES.get_or_init(|| regex::Regex::new(pattern).ok()).as_ref()?;
        let mend = |it: &regex::Captures| it.get(1).map_or(&it[0], |_| "\u{fffd}").to_owned();
        serde_json::from_str(&escapes.replace_all(&String::from_utf8_lossy(line), mend)).ok()
    };
    serde_json::from_slice(line).ok().or_else(mended).filter(Value::is_object)
}
