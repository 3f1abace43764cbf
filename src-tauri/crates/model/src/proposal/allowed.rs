//! The closed list of what an agent may change.
//!
//! No pattern here has `..` or a catch-all arm: a new change, kind or setting does not compile until it has a verdict.

use super::Locate;
use super::inherited::Sandbox;
use crate::{
    AgentSettings, Change, Code, Driver, Error, MonitorSettings, NewNode, Node, NodeSettings, NodeUpdate, Result,
    ScheduleSettings, TerminalSettings,
};

pub(super) struct AllowList<'a> {
    pub agent: &'a Node,
    /// What a new Terminal or Agent gets.
    pub sandbox: Option<Sandbox>,
    pub locate: Locate<'a>,
}

fn only_the_human(op: &str, does: impl std::fmt::Display) -> Error {
    Error::new(Code::Denied, format!("`{op}` is denied: only the human can {does}."))
}

/// Takes each setting that is the human's alone, and whether it was given.
fn refuse_given<const N: usize>(settings: [(&str, bool); N]) -> Result<()> {
    match settings.into_iter().find(|(_, is_given)| *is_given) {
        Some((name, _)) => Err(only_the_human("add_node", format_args!("set `{name}`"))),
        None => Ok(()),
    }
}

impl AllowList<'_> {
    /// The change with the settings that it inherits, or why it is denied. It looks at no node but the agent.
    pub fn admit(&self, change: Change) -> Result<Change> {
        match change {
            Change::AddNode(NewNode { id, label, x, y, width, height, settings }) => {
                Ok(Change::AddNode(NewNode { id, label, x, y, width, height, settings: self.settings(settings)? }))
            }
            Change::UpdateNode(NodeUpdate { id: _, label: _, x: _, y: _, width: _, height: _, ref settings }) => {
                match settings.keys().next() {
                    Some(name) => Err(only_the_human("update_node", format_args!("change `{name:.80}`"))),
                    None => Ok(change),
                }
            }
            Change::Connect { id: _, a: _, b: _, env: _, guardrail: None } => Ok(change),
            Change::Connect { id: _, a: _, b: _, env: _, guardrail: Some(_) } => {
                Err(only_the_human("connect", "set a `guardrail`"))
            }
            Change::RemoveNode { id: _ } => Err(only_the_human("remove_node", "remove a node")),
            Change::Disconnect { id: _ } => Err(only_the_human("disconnect", "remove a wire")),
            Change::SetGuardrail { id: _, guardrail: _ } => Err(only_the_human("set_guardrail", "change a guardrail")),
            Change::SetEnv { id: _, env: _ } => Err(only_the_human("set_env", "rename a variable")),
            Change::PutGroup(_) => Err(only_the_human("put_group", "change groups")),
            Change::RemoveGroup { id: _ } => Err(only_the_human("remove_group", "change groups")),
        }
    }

    fn settings(&self, settings: NodeSettings) -> Result<NodeSettings> {
        Ok(match settings {
            NodeSettings::Note { text, color } => NodeSettings::Note { text, color },
            NodeSettings::File { path } => NodeSettings::File { path: self.inside("path", &path)? },
            NodeSettings::Specification { path } => NodeSettings::Specification { path: self.inside("path", &path)? },
            NodeSettings::Monitor(MonitorSettings { path, paused, notifies, messages, quiet_seconds }) => {
                refuse_given([
                    ("notifies", notifies),
                    ("messages", messages),
                    ("quiet_seconds", quiet_seconds.is_some()),
                ])?;
                NodeSettings::Monitor(MonitorSettings { path, paused, notifies, messages, quiet_seconds })
            }
            NodeSettings::Terminal(terminal) => NodeSettings::Terminal(self.terminal(terminal)?),
            NodeSettings::Agent(agent) => NodeSettings::Agent(self.new_agent(agent)?),
            NodeSettings::Schedule(ScheduleSettings { payload, cron, at, zone, paused, runs_as }) => {
                refuse_given([("paused", !paused), ("runs_as", runs_as.is_some())])?;
                let runs_as = Some(self.agent.id.clone());
                NodeSettings::Schedule(ScheduleSettings { payload, cron, at, zone, paused, runs_as })
            }
        })
    }

    /// The real path is what is kept, so that a link on the way cannot later be pointed elsewhere.
    fn inside(&self, setting: &str, path: &str) -> Result<String> {
        crate::node_settings::check_word(setting, path)?;
        let outside = || only_the_human("add_node", format_args!("use a `{setting}` that leads outside the workspace"));
        (self.locate)(path).ok_or_else(outside)
    }

    /// What an agent starts works in the agent's own tree.
    fn worktree(&self) -> Option<String> {
        self.agent.worktree().map(str::to_owned)
    }

    fn terminal(&self, terminal: TerminalSettings) -> Result<TerminalSettings> {
        let TerminalSettings { shell, cwd, confined, durable, network, paths, worktree } = terminal;
        refuse_given([
            ("shell", shell.is_some()),
            ("confined", confined && self.sandbox.is_none()),
            ("durable", durable),
            ("network", network.is_some()),
            ("worktree", worktree.is_some()),
            ("paths", !paths.is_empty()),
        ])?;
        let cwd = cwd.map(|cwd| self.inside("cwd", &cwd)).transpose()?;
        let Sandbox { is_offline, paths } = self.sandbox.clone().unwrap_or_default();
        let (confined, network) = (self.sandbox.is_some(), is_offline.then_some(false));
        Ok(TerminalSettings { shell, cwd, confined, durable, network, paths, worktree: self.worktree() })
    }

    fn new_agent(&self, agent: AgentSettings) -> Result<AgentSettings> {
        let AgentSettings {
            driver,
            command,
            model,
            confined,
            can_edit_canvas,
            role,
            paths,
            instructions,
            args,
            own_shell,
            worktree,
            max_steps,
            mcp_off,
        } = agent;
        let sandbox = self.sandbox.as_ref().filter(|_| driver != Driver::External);
        let own_role = self.agent.agent().and_then(|own| own.role);
        let own_off = self.agent.agent().into_iter().flat_map(|own| own.mcp_off.iter().cloned());
        let mcp_off = Vec::from_iter(std::collections::BTreeSet::from_iter(own_off.chain(mcp_off)));
        refuse_given([
            ("confined", confined && sandbox.is_none()),
            ("can_edit_canvas", can_edit_canvas),
            ("worktree", worktree.is_some()),
            ("args", !args.is_empty()),
            ("own_shell", own_shell),
            ("role", role.is_some() && role != own_role),
            ("paths", !paths.is_empty()),
        ])?;
        if self.agent.is_confined() && sandbox.is_none() {
            return Err(only_the_human("add_node", "add an `external` agent, which cannot be confined as you are"));
        }
        let (confined, paths) = (sandbox.is_some(), sandbox.map(|it| it.paths.clone()).unwrap_or_default());
        Ok(AgentSettings {
            driver,
            command,
            model,
            confined,
            can_edit_canvas,
            role: own_role,
            paths,
            worktree: self.worktree(),
            instructions,
            args,
            own_shell,
            max_steps,
            mcp_off,
        })
    }
}
