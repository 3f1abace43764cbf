//! `patchbay agent run`: one task of the built-in agent, with no window and nobody to ask.

use std::collections::HashSet;
use std::io::{self, IsTerminal, Read, Write};
use std::path::PathBuf;

use clap::Args;
use patchbay_engine::{Home, Task, TaskResult};
use patchbay_model::api::{CallState, ChatMessage, Ending, ToolCall};
use patchbay_model::{Error, Result, limits};
use patchbay_server::stop_requested;
use serde_json::json;

use crate::policy::rules_in;

const LINE_CHARS: usize = 100;

#[derive(Args)]
pub struct Run {
    /// What to do, or `-` to read that from standard input
    prompt: String,
    /// The folder to work in
    #[arg(long, value_name = "DIR", default_value = ".")]
    workspace: PathBuf,
    /// [default: the one in config.toml]
    #[arg(long, value_name = "PROVIDER/MODEL")]
    model: Option<String>,
    /// A TOML file of [[rules]], which come after those in config.toml
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Have it sum up and stop after this many requests to the model
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    max_steps: Option<u32>,
    /// Let it only read, and answer with a plan
    #[arg(long)]
    plan: bool,
    /// Run its commands in a sandbox
    #[arg(long)]
    confined: bool,
    /// Print {"answer", "ending", "usage", "error"?}
    #[arg(long)]
    json: bool,
}

pub async fn run(Run { prompt, workspace, model, rules, max_steps, plan, confined, json }: Run) -> Result<()> {
    let rules = rules.as_deref().map_or(Ok(Vec::new()), rules_in)?;
    let prompt = if prompt == "-" { read_prompt()? } else { prompt };
    let task = Task { folder: workspace, model, rules, prompt, max_steps, plan, confined };
    let mut progress = io::stderr().is_terminal().then(Progress::default);
    let show = |message: &ChatMessage| progress.iter_mut().for_each(|progress| progress.show(message));
    let result = task.run(Home::locate()?, stop_requested()?, show).await?;

    let text = match json {
        true => json!(result).to_string(),
        // A model's words must not drive the terminal.
        false if io::stdout().is_terminal() => {
            result.answer.replace(|it: char| it.is_control() && !"\n\t".contains(it), "")
        }
        false => result.answer.clone(),
    };
    if !text.is_empty() {
        let end = if text.ends_with('\n') { "" } else { "\n" };
        write!(io::stdout(), "{text}{end}").map_err(|error| Error::internal("print the answer", error))?;
    }
    let TaskResult { ending, error, .. } = result;
    match ending {
        Ending::Done => Ok(()),
        Ending::StepLimit => Err(Error::invalid("It reached --max-steps before it was done.")),
        _ => Err(error.unwrap_or_else(|| Error::invalid("It was aborted before it was done."))),
    }
}

fn read_prompt() -> Result<String> {
    let mut bytes = Vec::new();
    let read = io::stdin().take(limits::REQUEST_BYTES as u64 + 1).read_to_end(&mut bytes);
    read.map_err(|error| Error::internal("read the prompt", error))?;
    limits::check_bytes("The prompt", bytes.len(), limits::REQUEST_BYTES)?;
    String::from_utf8(bytes).map_err(|_| Error::invalid("The prompt on standard input is not UTF-8 text."))
}

/// Prints a line for each call, each failure and each retry, once.
#[derive(Default)]
struct Progress(HashSet<String>);

impl Progress {
    fn show(&mut self, message: &ChatMessage) {
        let mut once = |what: String, line: String| {
            if self.0.insert(format!("{} {} {what}", message.session, message.index)) {
                let line: String =
                    line.chars().take(LINE_CHARS).map(|it| if it.is_control() { ' ' } else { it }).collect();
                // Progress that nobody can see does not change the result.
                let _ = writeln!(io::stderr(), "{}", line.trim_end());
            }
        };
        if let Some((retry, error)) = message.retry.as_ref().zip(message.error.as_ref()) {
            once(retry.attempt.to_string(), format!("! Trying again: {error}"));
        }
        for call @ ToolCall { id, name, state, output, .. } in message.calls() {
            once(format!("call {id}"), format!("> {name} {}", subject_of(call)));
            if *state == CallState::Failed {
                once(format!("failure {id}"), format!("! {}", output.lines().next_back().unwrap_or_default()));
            }
        }
    }
}

fn subject_of(call: &ToolCall) -> &str {
    let names = ["command", "pattern", "path", "url", "query", "name", "task"];
    names.iter().find_map(|name| call.arguments[name].as_str()).unwrap_or_default()
}
