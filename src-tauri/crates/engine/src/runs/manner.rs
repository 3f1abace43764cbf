//! What the built-in agent's `shell` or a Monitor's click adds to an order, and to its judgement.

use std::path::PathBuf;
use std::time::Duration;

use patchbay_guard::{Policy, Situation, preset_rules};
use patchbay_model::api::{Judgement, Part, Preset, RuleAction};
use patchbay_model::{Error, Node, Result};
use patchbay_terminal::check_command;

use crate::Engine;

pub(super) const TERMINAL_RUN: &str = "terminal_run";

#[derive(Clone, Default)]
pub(crate) struct Manner {
    /// With this, an order whose `terminal` is the agent itself runs in a process of its own.
    pub is_shell_tool: bool,
    /// A real path to run it in, which leaves a Terminal's shell where it is.
    pub directory: Option<PathBuf>,
    /// Whether what the read-only preset would not allow is refused.
    pub only_reads: bool,
    /// From its start. `watch_run` keeps to it.
    pub timeout: Option<Duration>,
    /// What the human has allowed already, when the agent's own program asked about the call.
    pub allowed: Vec<Part>,
    /// What the shell is given to start the command. No rule judges it, so it is only for the human's orders.
    pub launcher: Option<String>,
}

/// Only its sandbox could keep a Reviewer's own process from writing.
pub(crate) fn must_only_read(agent: &Node) -> bool {
    agent.is_reviewer() && !agent.is_confined()
}

impl Engine {
    /// Judges a command that the agent's program would run itself.
    pub(crate) fn judge_own_command(
        &self,
        agent: &Node,
        policy: &Policy,
        command: &str,
        directory: Option<PathBuf>,
    ) -> Result<Judgement> {
        check_command(command)?;
        let place = self.direct_place(&directory.clone().unwrap_or_else(|| self.tree_of(agent)));
        let manner = Manner { directory, only_reads: must_only_read(agent), ..Manner::default() };
        manner.judge(policy, command, &self.situation(&agent.id, &place), None)
    }
}

impl Manner {
    /// `terminal` is the label of the one that it would run in.
    pub(super) fn judge(
        &self,
        policy: &Policy,
        command: &str,
        situation: &Situation,
        terminal: Option<&str>,
    ) -> Result<Judgement> {
        let by = |policy: &Policy| {
            let mut parts = policy.judge_command(command, situation)?.parts;
            let of_directory = self.directory.iter().flat_map(|_| policy.judge_directory(situation).parts);
            // A rule that keeps `terminal_run` out of a Terminal keeps `shell` out too.
            let terminal = terminal.filter(|_| self.is_shell_tool).into_iter();
            for part in of_directory.chain(terminal.flat_map(|it| policy.judge_tool(TERMINAL_RUN, it).parts)) {
                if !parts.contains(&part) {
                    parts.push(part);
                }
            }
            Ok::<_, Error>(parts)
        };
        let mut parts = by(policy)?;
        if self.only_reads {
            let reading = by(&Policy::new(preset_rules(Preset::ReadOnly, situation.home.as_deref())))?;
            let (verdict, reason) = (RuleAction::Deny, "For now you may only read, and only in the workspace.");
            let refused = reading.into_iter().filter(|part| part.verdict != RuleAction::Allow);
            parts.extend(refused.map(|part| Part { verdict, reason: reason.to_owned(), pattern: None, ..part }));
        }
        Ok(Judgement { verdict: parts.iter().map(|part| part.verdict).max().unwrap_or(RuleAction::Allow), parts })
    }
}
