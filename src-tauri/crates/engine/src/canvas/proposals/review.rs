//! Finds what in an allowed batch needs the human, or would take an agent past its rules or its sandbox.

use std::path::Path;

use patchbay_guard::Policy;
use patchbay_model::api::RuleAction::{Allow, Ask, Deny};
use patchbay_model::api::{Judgement, RuleAction};
use patchbay_model::{Actor, Code, Error, Kind, Node, NodeSettings, Proposal, Result};

use super::TOOL;
use crate::access::Access;
use crate::documents::is_hard_linked;
use crate::policy::denial;
use crate::{Engine, tools};

/// Something that the human must agree to.
#[derive(PartialEq)]
pub(super) struct Concern {
    /// The change, in words.
    pub entry: String,
    pub reason: String,
}

struct Review<'a> {
    engine: &'a Engine,
    proposal: &'a Proposal<'a>,
    /// Of each agent in reach, since all of them would reach what is added.
    policies: &'a [(&'a Node, Policy)],
    tools: Vec<&'static str>,
    concerns: Vec<Concern>,
}

/// How the names of the tools that take this kind of node start.
fn tool_prefix(kind: Kind) -> &'static str {
    match kind {
        Kind::Terminal => "terminal_",
        Kind::Agent => "message_",
        Kind::File => "file_",
        Kind::Specification => "spec_",
        Kind::Note => "note_",
        Kind::Schedule => "schedule_",
        Kind::Monitor => "monitor_",
    }
}

/// The tool that does to a node of `kind` what `tool` does to another node of the same file.
fn counterpart(tool: &str, kind: Kind) -> &str {
    match (tool, kind) {
        ("file_read", Kind::Specification) => "spec_read",
        ("file_write", Kind::Specification) => "spec_update",
        ("spec_read", Kind::File) => "file_read",
        ("spec_update", Kind::File) => "file_write",
        _ => tool,
    }
}

/// Whether an agent's label is what the human or another agent goes by.
fn is_borrowed(agent: &Node, nodes: &[Node]) -> bool {
    let others = nodes.iter().filter(|it| it.kind() == Kind::Agent && it.id != agent.id).map(|it| it.label.trim());
    others.chain(["Human"]).any(|label| label.eq_ignore_ascii_case(agent.label.trim()))
}

fn denied(entry: &str, why: &str) -> Error {
    Error::new(Code::Denied, format!("{}. {why} Only the human can do this.", entry.lines().next().unwrap_or_default()))
}

impl Engine {
    pub(super) async fn review(&self, proposal: &Proposal<'_>) -> Result<Vec<Concern>> {
        let mut policies = Vec::new();
        for agent in proposal.before.nodes.iter().filter(|node| node.kind() == Kind::Agent) {
            policies.push((agent, self.policy_for(&agent.id, None).await?));
        }
        // The rules for `terminal_send` match keys, not labels.
        let tools = tools::all().into_iter().map(|tool| tool.name).filter(|name| *name != "terminal_send").collect();
        let mut review = Review { engine: self, proposal, policies: &policies, tools, concerns: Vec::new() };
        review.refuse_denied(|policy| Ok(policy.judge_tool(TOOL, "")))?;
        proposal.new_nodes().iter().try_for_each(|node| review.addition(node))?;
        for (old, new) in proposal.updated_nodes().filter(|(old, new)| old.label != new.label) {
            let entry = Proposal::update(old, new);
            review.label(&entry, new, &[(old.kind(), &old.label)])?;
            if new.kind() == Kind::Agent && is_borrowed(new, &proposal.after.nodes) {
                review.ask(&entry, "What it sends and asks would seem to come from someone else.");
            }
        }
        for wire in proposal.new_wires().iter().filter(|wire| wire.env.is_some()) {
            let ends = proposal.before.nodes.iter().filter(|node| wire.other(&node.id).is_some());
            for terminal in ends.filter(|node| node.kind() == Kind::Terminal) {
                let actor = Actor::Node(proposal.agent.id.clone());
                self.access(&actor, terminal.id.as_str(), &[Kind::Terminal], Access::Write)?;
            }
            review.ask(&proposal.wiring(wire)?, "Every program in that Terminal would get the variable.");
        }
        Ok(review.concerns)
    }
}

impl Review<'_> {
    fn ask(&mut self, entry: &str, reason: &str) {
        let concern = Concern { entry: entry.to_owned(), reason: reason.to_owned() };
        if !self.concerns.contains(&concern) {
            self.concerns.push(concern);
        }
    }

    /// Refuses what the rules of the agent itself deny.
    fn refuse_denied(&self, judge: impl Fn(&Policy) -> Result<Judgement>) -> Result<()> {
        let mut own = self.policies.iter().filter(|(agent, _)| agent.id == self.proposal.agent.id);
        own.try_for_each(|(_, policy)| {
            let judgement = judge(policy)?;
            if judgement.verdict == Deny { Err(denial(&judgement)) } else { Ok(()) }
        })
    }

    /// The change would give `agent` what its rules answer with `verdict`. No answer lifts a deny for the one who asks.
    fn past_rules(&mut self, entry: &str, agent: &Node, verdict: RuleAction, what: &str) -> Result<()> {
        match verdict {
            Allow => {}
            Deny if agent.id == self.proposal.agent.id => {
                return Err(denied(entry, &format!("Your rules deny {what}.")));
            }
            Deny => self.ask(entry, &format!("The rules of {agent} deny {what}, and would no longer stop it.")),
            Ask => self.ask(entry, &format!("{agent} must ask before {what}, and would no longer have to.")),
        }
        Ok(())
    }

    fn addition(&mut self, node: &Node) -> Result<()> {
        let (engine, proposal, entry) = (self.engine, self.proposal, Proposal::addition(node));
        // The rules for any label at all, and for the labels that its file already has.
        let mut known_as = vec![(node.kind(), "")];
        match &node.settings {
            NodeSettings::Agent(agent) => {
                if let Some(words) = &agent.command {
                    let line = shlex::try_join(words.iter().map(String::as_str));
                    let line = line.map_err(|error| Error::invalid(format!("`command` is not valid: {error}.")))?;
                    self.refuse_denied(|policy| policy.judge_command(&line, &engine.situation_at_root()))?;
                }
                let maker = proposal.agent;
                let unbound = if agent.confined { "" } else { " No sandbox would limit its own program and tools." };
                self.ask(&entry, &format!("It gets the rules and guardrails that {maker} has now.{unbound}"));
            }
            NodeSettings::Monitor { .. } => self.ask(&entry, "A Monitor's program runs outside rules and sandboxes."),
            NodeSettings::File { path } | NodeSettings::Specification { path } => {
                let is_twin = |it: &&Node| it.settings.document_path().is_some_and(|it| engine.is_same_file(it, path));
                let (twins, real) = (proposal.before.nodes.iter().filter(is_twin), engine.resolve(path));
                known_as.extend(twins.clone().map(|it| (it.kind(), it.label.as_str())));
                // A node in reach has granted the file already, unless by a link that an agent could have made.
                if !twins.filter_map(|it| it.settings.document_path()).any(|it| engine.absolute(it) == real) {
                    self.file(&entry, &real)?;
                }
            }
            NodeSettings::Terminal(_) | NodeSettings::Note { .. } | NodeSettings::Schedule(_) => {}
        }
        self.label(&entry, node, &known_as)
    }

    /// Rules for tools match labels, so a new label must not be judged more mildly than what the node is `known_as`.
    fn label(&mut self, entry: &str, node: &Node, known_as: &[(Kind, &str)]) -> Result<()> {
        let tools: Vec<_> = self.tools.iter().copied().filter(|it| it.starts_with(tool_prefix(node.kind()))).collect();
        for (agent, policy) in self.policies {
            for tool in &tools {
                let old =
                    known_as.iter().map(|(kind, label)| policy.judge_tool(counterpart(tool, *kind), label).verdict);
                if let Some(old) = old.max().filter(|old| *old > policy.judge_tool(tool, &node.label).verdict) {
                    self.past_rules(entry, agent, old, &format!("using `{tool}` on it"))?;
                }
            }
        }
        Ok(())
    }

    /// Patchbay reads and writes a wired file itself, outside the rules for paths and outside any sandbox.
    fn file(&mut self, entry: &str, real: &Path) -> Result<()> {
        let (engine, proposal) = (self.engine, self.proposal);
        if engine.home.folders().iter().any(|folder| real.starts_with(folder)) {
            return Err(denied(entry, "It is Patchbay's own data."));
        }
        for (agent, policy) in self.policies {
            for part in policy.judge_wired_file(real, &engine.situation_at_root()).parts {
                let what = if part.permission == "read" { "reading it" } else { "editing it" };
                self.past_rules(entry, agent, part.verdict, what)?;
            }
        }
        for node in proposal.before.nodes.iter().filter(|node| node.is_confined()) {
            let started = engine.known_pty(node).ok().and_then(|pty| pty.started());
            let sandbox = started.as_ref().and_then(|started| started.sandbox.as_ref());
            let is_own = node.id == proposal.agent.id || node.kind() == Kind::Terminal;
            match sandbox.filter(|_| !engine.lacks_sandbox(node, sandbox)) {
                None => {
                    self.ask(entry, &format!("{node} has yet to start in its sandbox, which may protect the file."))
                }
                Some(sandbox) if !sandbox.shows(real) => {
                    let hidden = format!("The sandbox of {node} hides it.");
                    if is_own {
                        return Err(denied(entry, &hidden));
                    }
                    self.ask(entry, &hidden);
                }
                // A Reviewer cannot write through a wire either.
                Some(sandbox) if !sandbox.may_write(real) && !node.is_reviewer() => {
                    self.ask(entry, &format!("It is read-only in the sandbox of {node}, and could then be changed."));
                }
                Some(_) => {}
            }
        }
        if real.metadata().is_ok_and(|file| file.is_file() && is_hard_linked(&file)) {
            self.ask(entry, "It has another name, which may be outside the workspace.");
        }
        Ok(())
    }
}
