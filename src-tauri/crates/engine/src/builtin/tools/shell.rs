//! Runs a command in the agent's Terminal, where the human sees it, or else in a process of its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use patchbay_guard::canonical;
use patchbay_model::api::{CallDetails, InputKind, Part, Run, RunDetails, RunStatus};
use patchbay_model::{Code, Error, Node, NodeId, Reach, Result, RunId};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Output, Use};
use crate::runs::{Manner, Order, Watched, must_only_read};

const DEFAULT_TIMEOUT_MS: u64 = 120_000;
/// For a Terminal that the human or another agent is using.
const LINE_WAIT: Duration = Duration::from_secs(30);

/// Runs a shell command and returns its output and exit code. Use it to build, test and run `git` and `gh`, but not to
/// read, search or edit files. Give `cwd` rather than using `cd`. Start a server with `&`.
#[derive(Deserialize, JsonSchema)]
// Passing over another agent's name for `cwd` would run the command in the wrong folder.
#[serde(deny_unknown_fields)]
pub struct Shell {
    command: String,
    /// The folder to run it in.
    #[serde(alias = "workdir")]
    cwd: Option<String>,
    /// 120000 by default.
    timeout_ms: Option<u64>,
    /// Models that know other agents add it unasked.
    #[serde(rename = "description")]
    #[schemars(skip)]
    _description: Option<String>,
}

impl Use {
    pub(super) async fn shell(&self, Shell { command, cwd, timeout_ms, .. }: Shell) -> Result<Output> {
        // Nothing is awaited before this, so a batch of calls gets the line in its own order.
        let _line = match self.choose_terminal() {
            Some(_) => {
                let line = self.stop.run_until_cancelled(self.engine.runs.line_of(&self.agent).lock_owned()).await;
                Some(line.ok_or_else(|| Error::new(Code::Busy, "The call was cancelled, and nothing was run."))?)
            }
            None => None,
        };
        let (engine, actor) = (&self.engine, &self.actor());
        let limit = Duration::from_millis(timeout_ms.filter(|it| *it > 0).unwrap_or(DEFAULT_TIMEOUT_MS));
        let cwd = cwd.filter(|cwd| !cwd.trim().is_empty());
        let is_confined = engine.canvas().node(&self.agent)?.is_confined();
        let is_cut_off = self.choose_terminal().is_none() && is_confined && leaves_a_job(&command);
        let id = self.start_command(command, cwd.as_deref(), Some(limit), Vec::new()).await?;

        let details = CallDetails { run: Some(id.clone()), ..CallDetails::default() };
        let show = |output: &str| (self.progress)(output, &details);
        show("");
        let Watched { details: RunDetails { run, needs, output, .. }, is_late } =
            engine.watch_run(actor, &id, &self.stop, show).await?;
        run.refusal.clone().map_or(Ok(()), Err)?;

        let mut notes = Vec::from_iter(cwd.is_none().then(|| self.whereabouts(&run)).flatten());
        notes.extend(engine.tree_warning(&self.agent, &run.terminal));
        notes.extend(is_cut_off.then(|| "In your sandbox, what a command starts with `&` ends with it.".to_owned()));
        notes.push(ending(&run, needs, is_late.then_some(limit)));
        let gap = if output.is_empty() || output.ends_with('\n') { "" } else { "\n" };
        Ok(Output {
            text: format!("{output}{gap}[{}]", notes.join(" ")),
            is_error: !matches!(run.status, RunStatus::Exited | RunStatus::NeedsInput),
            details: CallDetails { exit_code: run.exit_code, ..details },
            ..Output::default()
        })
    }

    /// Returns once it has started or awaits approval. `allowed` is what the human has answered for already.
    pub(crate) async fn start_command(
        &self,
        command: String,
        cwd: Option<&str>,
        timeout: Option<Duration>,
        allowed: Vec<Part>,
    ) -> Result<RunId> {
        let (engine, actor, terminal) = (&self.engine, &self.actor(), self.choose_terminal());
        terminal.iter().try_for_each(|terminal| engine.check_not_at_own_prompt(actor, terminal))?;
        let folder = cwd.map(|cwd| self.folder(cwd)).transpose()?;
        let manner = Manner {
            launcher: None,
            is_shell_tool: true,
            timeout,
            directory: folder.or_else(|| terminal.is_none().then(|| self.tree.clone())),
            only_reads: self.is_read_only || must_only_read(engine.canvas().node(&self.agent)?),
            allowed,
        };
        let (place, wait) =
            (terminal.as_ref().map_or(&self.agent, |it| &it.id), LINE_WAIT.min(timeout.unwrap_or(LINE_WAIT)));
        engine
            .start_run_as(Order { actor, terminal: place.as_str(), command, cause: None, wait }, manner, &self.stop)
            .await
    }

    /// The nearest of the agent's Terminals, preferring those in its own tree and then those that are free.
    fn choose_terminal(&self) -> Option<Node> {
        let (engine, canvas) = (&self.engine, self.engine.canvas());
        let reach = Reach::of(&canvas, &self.agent);
        let driven: Vec<&NodeId> = reach.driven_terminals().map(|terminal| &terminal.id).collect();
        let nearest_first = reach.routes().into_iter().map(|(node, _)| node).filter(|node| driven.contains(&&node.id));
        let drawback = |it: &&Node| (engine.tree_of(it) != self.tree, !engine.is_free_for(&self.actor(), it));
        nearest_first.min_by_key(drawback).cloned()
    }

    fn folder(&self, cwd: &str) -> Result<PathBuf> {
        let in_home = Path::new(cwd).strip_prefix("~").ok().zip(dirs::home_dir()).map(|(rest, home)| home.join(rest));
        let folder = canonical(&in_home.unwrap_or_else(|| self.tree.join(cwd)));
        match folder.is_dir() {
            true => Ok(folder),
            false => Err(Error::invalid(format!("`cwd` is not a folder: {cwd:.300}. Nothing was run."))),
        }
    }

    /// A Terminal's shell is wherever the human or an earlier command left it.
    fn whereabouts(&self, run: &Run) -> Option<String> {
        match &run.host {
            Some(host) => Some(format!("It ran on {host}, in {}.", run.cwd)),
            None => (!run.cwd.is_empty() && canonical(Path::new(&run.cwd)) != self.tree)
                .then(|| format!("It ran in {}, where the Terminal is.", run.cwd)),
        }
    }
}

fn leaves_a_job(command: &str) -> bool {
    command.split_whitespace().any(|word| word == "&")
}

fn ending(run: &Run, needs: Option<InputKind>, timeout: Option<Duration>) -> String {
    let (id, terminal) = (&run.id, &run.terminal);
    match (run.status, needs, timeout) {
        (RunStatus::Exited, ..) => format!("Exit code {}.", run.exit_code.unwrap_or(-1)),
        (_, Some(InputKind::Answer), None) if run.host.is_none() => format!(
            "needs_input: the run {id} is at a prompt. Answer with `terminal_send` to the node {terminal} and then \
             call `terminal_wait`, or call `terminal_cancel`."
        ),
        (_, Some(_), None) => format!(
            "needs_input: the run {id} is at a prompt that only the human may answer, and they have been told. Call \
             `terminal_wait`."
        ),
        (RunStatus::Lost, ..) => "Its shell ended before it did, so its result is not known.".to_owned(),
        (RunStatus::Cancelled, _, Some(limit)) => format!(
            "It timed out after {} ms, and was stopped. Give a longer `timeout_ms`, or start a server with `&`.",
            limit.as_millis()
        ),
        (RunStatus::Cancelled, ..) if run.stopped_by.is_some() => {
            "It was stopped at the human's limit for one run. Send long output to a file.".to_owned()
        }
        (RunStatus::Cancelled, ..) => "The human stopped it.".to_owned(),
        _ => format!("The run {id} has not ended. Call `terminal_wait`, or `terminal_cancel`."),
    }
}
