//! A user's own tool: an executable that gets its arguments as JSON on stdin.

use std::collections::VecDeque;
use std::time::Duration;

use jsonschema::Validator;
use parking_lot::Mutex;
use patchbay_model::{Error, Result};
use serde_json::{Map, Value};
use tokio::io::AsyncWriteExt;
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::process::{Process, Tail, drain};

/// Of each stream, so much of the start and as much of the end is kept.
const KEPT_BYTES: usize = 512 * 1024;
/// How long the pipes may stay open after the process has ended.
const DRAINING: Duration = Duration::from_secs(1);
const MAX_MISTAKES: usize = 10;

pub struct Schema {
    pub offered: Value,
    validator: Validator,
}

impl Schema {
    pub(crate) fn new(schema: Value) -> Result<Self> {
        let object = schema.as_object().filter(|it| it.get("type").is_none_or(|kind| kind == "object"));
        let object = object.ok_or_else(|| Error::invalid("`schema` must describe an object."))?;
        let validator = jsonschema::validator_for(&schema).map_err(|error| {
            Error::invalid(format!("`schema` is not a valid JSON Schema at #{}: {error}.", error.instance_path()))
        })?;
        Ok(Self { offered: offered_schema(object), validator })
    }

    pub fn check(&self, arguments: &Value) -> Result<()> {
        let mistakes = self.validator.iter_errors(arguments).take(MAX_MISTAKES).map(|error| {
            let (place, error) = (error.instance_path().to_string(), error.to_string());
            match place.strip_prefix('/') {
                Some(place) => format!("`{place}`: {error:.300}"),
                None => format!("{error:.300}"),
            }
        });
        let mistakes: Vec<_> = mistakes.collect();
        match mistakes.is_empty() {
            true => Ok(()),
            false => Err(Error::invalid(format!("The arguments do not fit the schema. {}.", mistakes.join("; ")))),
        }
    }
}

/// With what every provider requires, and without what some refuse.
pub(crate) fn offered_schema(schema: &Map<String, Value>) -> Value {
    let mut schema = schema.clone();
    schema.remove("$schema");
    schema.insert("type".to_owned(), "object".into());
    schema.entry("properties").or_insert_with(|| Map::new().into());
    schema.into()
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    Exited(i32),
    TimedOut,
    Stopped,
}

pub struct Outcome {
    pub end: End,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Default)]
struct Kept {
    head: Vec<u8>,
    left_out: usize,
    tail: VecDeque<u8>,
}

impl Kept {
    fn push(&mut self, bytes: &[u8]) {
        let (head, tail) = bytes.split_at(bytes.len().min(KEPT_BYTES - self.head.len()));
        self.head.extend(head);
        self.tail.extend(tail);
        let excess = self.tail.len().saturating_sub(KEPT_BYTES);
        self.tail.drain(..excess);
        self.left_out += excess;
    }

    fn text(&mut self) -> String {
        let gap = if self.left_out > 0 { format!("\n[{} bytes left out]\n", self.left_out) } else { String::new() };
        String::from_utf8_lossy(&[&self.head, gap.as_bytes(), self.tail.make_contiguous()].concat()).into_owned()
    }
}

/// Nothing of the process is left afterwards. `progress` gets the end of what it has printed.
pub async fn run(
    process: Process,
    arguments: &Value,
    limit: Duration,
    stop: &CancellationToken,
    progress: impl Fn(&str) + Sync,
) -> Outcome {
    let Process { mut stdin, stdout, stderr, exit } = process;
    let (printed, complained, shown) = (Mutex::<Kept>::default(), Mutex::<Kept>::default(), Tail::default());
    let keep = |kept: &Mutex<Kept>, bytes: &[u8]| {
        kept.lock().push(bytes);
        shown.push(bytes);
        progress(&shown.text());
    };
    let writing = async move {
        // A tool need not read its arguments.
        let _ = stdin.write_all(format!("{arguments}\n").as_bytes()).await;
    };
    let mut pipes = std::pin::pin!(async {
        tokio::join!(writing, drain(stdout, |it| keep(&printed, it)), drain(stderr, |it| keep(&complained, it)));
    });
    let mut ending = std::pin::pin!(async {
        tokio::select! {
            code = exit => End::Exited(code),
            () = sleep(limit) => End::TimedOut,
            () = stop.cancelled() => End::Stopped,
        }
    });
    let end = tokio::select! {
        () = &mut pipes => ending.await,
        end = &mut ending => {
            let _ = timeout(DRAINING, pipes).await;
            end
        }
    };
    Outcome { end, stdout: printed.lock().text(), stderr: complained.lock().text() }
}
