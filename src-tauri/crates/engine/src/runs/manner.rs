//! What the built-in agent's `shell` adds to an order, and to its judgement.

use std::path::PathBuf;
use std::time::Duration;

use patchbay_guard::{Policy, Situation, preset_rules};
use patchbay_model::api::{Judgement, Part, Preset, RuleAction};
use patchbay_model::{Error, Result};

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
