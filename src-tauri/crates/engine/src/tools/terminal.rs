//! The tools that read a Terminal and run commands in it.

use std::time::Duration;

use patchbay_model::api::{InputKind, PtyView, RunDetails, RunStatus};
use patchbay_model::{Code, Error, Kind, Result, RunId};
use patchbay_terminal::Cursor;
use regex::RegexBuilder;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Call;
use super::page::Page;
use crate::access::Access;
use crate::blocking;
use crate::runs::Order;

/// Below the minute at which most clients give up.
const DEFAULT_WAIT_MS: u64 = 30_000;
const MAX_WAIT_MS: u64 = 600_000;

pub(super) fn wait(wait_ms: Option<u64>) -> Duration {
    Duration::from_millis(wait_ms.unwrap_or(DEFAULT_WAIT_MS).min(MAX_WAIT_MS))
}

/// Reads a Terminal as plain text without disturbing it, even while it is busy or read-only. Use it to see what the
/// human ran or what a server logged. To follow a log, pass the last result's `cursor` as `since`: you get only what is
/// new, and `silent: true` if nothing was printed. Add `until` to wait for a certain line rather than polling.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    /// The Terminal's id or label.
    node: String,
    /// `screen` is what is visible now, `tail` (the default) the last lines, `full` the whole history.
    view: Option<PtyView>,
    /// How many last lines to return. A tail has 100 by default.
    lines: Option<usize>,
    /// The `cursor` of an earlier read.
    since: Option<Cursor>,
    /// A regular expression to wait for.
    until: Option<String>,
    /// How long to wait with `since` or `until`: 30000 by default, 0 to look without waiting.
    wait_ms: Option<u64>,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
}

/// Runs a shell command in a Terminal that you share with the human, and returns its output and true exit code. Prefer
/// it to any shell tool of your own: the human sees the command, and it has their directory and wired variables. `cd`
/// and `export` persist. If the human is typing or running something you get `busy`, and nothing ran. If the status is
/// `running` or `awaiting_approval`, do not run it again: call `terminal_wait`. Start a server with `&` so that the line stays free.
/// If the human has granted you their ssh connection, it runs on that host.
#[derive(Deserialize, JsonSchema)]
pub struct Run {
    /// The Terminal's id or label.
    node: String,
    /// The command, exactly as it would be typed. It may have several lines.
    command: String,
    /// How long to wait in all, for the line and then for the command: 30000 by default.
    wait_ms: Option<u64>,
}

/// Waits for a run of yours that came back `running`, and returns it with all its output so far. Also use it with
/// `offset` to page through the output of a run that was `truncated`.
#[derive(Deserialize, JsonSchema)]
pub struct Wait {
    /// The `run` that `terminal_run` returned.
    run: String,
    /// 30000 by default.
    wait_ms: Option<u64>,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
}

/// Types raw keys into a Terminal. Use it only to answer a run of yours that is `needs_input`, or to drive a program,
/// such as a REPL, that the human has granted you; anything else is `denied`, as is every password prompt. There is no
/// exit code: follow it with `terminal_wait` or `terminal_read`. For commands use `terminal_run`.
#[derive(Deserialize, JsonSchema)]
pub struct Send {
    /// The Terminal's id or label.
    node: String,
    /// The keys. End a line with a carriage return.
    data: String,
}

/// Stops a run of yours that hangs or is no longer needed: an interrupt first, then a kill. It never touches a command
/// of the human or of another agent.
#[derive(Deserialize, JsonSchema)]
pub struct Cancel {
    /// The `run` that `terminal_run` returned.
    run: String,
    /// How long to wait for it to stop: 30000 by default.
    wait_ms: Option<u64>,
}

impl Call {
    pub(super) async fn terminal_read(&self, read: Read) -> Result<Value> {
        let Read { node, view, lines, since, until, wait_ms, offset } = read;
        let find = |name: &str| self.engine.access(&self.actor(), name, &[Kind::Terminal], Access::Read);
        let node = find(&node)?;
        let pty = self.engine.pty(&node).await?;
        let until = until.map(|pattern| RegexBuilder::new(&pattern).multi_line(true).build()).transpose();
        let until = until.map_err(|error| Error::invalid(format!("`until` is not a regular expression: {error}")))?;
        let look = || {
            let terminal = pty.terminal.clone();
            blocking(move || Ok(terminal.read(view.unwrap_or(PtyView::Tail), lines)))
        };

        let mut result = json!({});
        let (text, cursor, matched) = if let Some(since) = since {
            let followed = pty.terminal.follow(since, until.as_ref(), wait(wait_ms)).await?;
            result["silent"] = json!(followed.text.is_empty());
            if followed.missed {
                result["message"] =
                    json!("The oldest output after your cursor is gone; `view: full` may still have it.");
            }
            (followed.text, followed.cursor, followed.matched)
        } else {
            let (text, cursor) = look().await?;
            match &until {
                Some(pattern) if !pattern.is_match(&text) => {
                    let matched = pty.terminal.follow(cursor, Some(pattern), wait(wait_ms)).await?.matched;
                    look().await.map(|(text, cursor)| (text, cursor, matched))?
                }
                _ => (text, cursor, true),
            }
        };
        // The wire may have been cut during the wait.
        find(node.id.as_str())?;

        let status = self.engine.pty_status(&pty);
        result["cursor"] = json!(cursor);
        result["cwd"] = json!(status.cwd);
        result["foreground"] =
            json!(status.foreground.as_ref().map(|command| self.engine.redactor().redact(command).into_owned()));
        if let Some(code) = status.last_exit_code {
            result["last_exit_code"] = json!(code);
        }
        if let Some(grant) = self.grant(&status) {
            result["grant"] = grant;
        }
        if until.is_some() {
            result["matched"] = json!(matched);
        }
        Ok(self.redacted_page(text, offset).await?.put("text", result))
    }

    pub(super) async fn terminal_run(&self, Run { node, command, wait_ms }: Run) -> Result<Value> {
        let deadline = Instant::now() + wait(wait_ms);
        let order = Order { actor: &self.actor(), terminal: &node, command, cause: None, wait: wait(wait_ms) };
        let run = self.engine.start_run(order, &self.abandoned).await?;
        let report = self.report(&run, deadline.saturating_duration_since(Instant::now()), None);
        self.abandoned.run_until_cancelled(report).await.unwrap_or_else(|| {
            // The agent never learnt of the run, so it must not start later.
            self.engine.withdraw_run(&run);
            Err(Error::new(Code::Busy, "The call was cancelled."))
        })
    }

    pub(super) async fn terminal_wait(&self, Wait { run, wait_ms, offset }: Wait) -> Result<Value> {
        self.report(&run.as_str().into(), wait(wait_ms), offset).await
    }

    pub(super) async fn terminal_send(&self, Send { node, data }: Send) -> Result<Value> {
        let bytes = data.len();
        self.engine.send_keys(&self.agent, &node, data, &self.abandoned).await.map(|()| json!({"bytes": bytes}))
    }

    pub(super) async fn terminal_cancel(&self, Cancel { run, wait_ms }: Cancel) -> Result<Value> {
        let run = run.as_str().into();
        self.engine.cancel_run(&self.actor(), &run).await?;
        self.report(&run, wait(wait_ms), None).await
    }

    /// Secrets go before the text is cut, so that none is given away in two halves.
    async fn redacted_page(&self, text: String, offset: Option<usize>) -> Result<Page> {
        let engine = self.engine.clone();
        let page = move || Ok(Page::of(&engine.redactor().redact(&text), offset));
        blocking(page).await
    }

    async fn report(&self, run: &RunId, wait: Duration, offset: Option<usize>) -> Result<Value> {
        let RunDetails { run, needs, output, truncated } = self.engine.wait_for_run(&self.actor(), run, wait).await?;
        run.refusal.map_or(Ok(()), Err)?;
        let mut result = json!({"run": run.id, "status": run.status, "truncated": truncated});
        if let Some(code) = run.exit_code {
            result["exit_code"] = json!(code);
        }
        if let Some(warning) = self.engine.tree_warning(&self.agent, &run.terminal) {
            result["warning"] = json!(warning);
        }
        if let Some(host) = &run.host {
            result["host"] = json!(host);
        }
        if run.status == RunStatus::AwaitingApproval {
            result["message"] = json!("The human has been asked. Do not run it again: call `terminal_wait`.");
        } else if !run.keys && self.engine.runs_apart(&run.terminal, &run.command) {
            result["subshell"] =
                json!("It uses `exit`, `exec` or `set -e`, so a `cd` or `export` in it does not persist.");
        }
        if let Some(limit) = run.stopped_by {
            result["stopped_by"] = json!(limit);
            result["message"] = json!(
                "It was stopped at the human's limit for one run. Start a server with `&`, and send long output to a file."
            );
        }
        if let Some(needs) = needs {
            result["needs"] = json!(needs);
            result["message"] = json!(match (needs, run.host) {
                (InputKind::Answer, None) =>
                    "It is at a prompt. Answer with `terminal_send`, or call `terminal_cancel`.",
                _ => "It is at a prompt that only the human may answer, and they have been told. Call `terminal_wait`.",
            });
        }
        Ok(self.redacted_page(output, offset).await?.put("output", result))
    }
}
