//! The restrictions that pass to what an agent adds.
//!
//! All agents in a component reach whatever one of them adds to it, so the restrictions of each of them count.

use std::path::Path;

use super::{Locate, Proposal};
use crate::{Change, Guardrail, Kind, Node, NodeId, NodeSettings, PathAccess, Reach, Result, SandboxPath};

#[derive(Clone, Default)]
pub struct Sandbox {
    pub is_offline: bool,
    pub paths: Vec<SandboxPath>,
}

impl Sandbox {
    /// All that any sandbox in `reached` takes away, and nothing that one gives. `None` if there is no sandbox.
    pub fn strictest<'a>(reached: impl Iterator<Item = &'a Node>, locate: Locate) -> Option<Self> {
        let mut confined = reached.filter(|node| node.is_confined()).peekable();
        confined.peek()?;
        let (mut is_offline, mut added) = (false, Vec::new());
        for node in confined {
            match &node.settings {
                NodeSettings::Terminal(terminal) => {
                    is_offline |= terminal.network == Some(false);
                    added.extend(&terminal.paths);
                }
                NodeSettings::Agent(agent) => added.extend(&agent.paths),
                _ => {}
            }
        }
        let hidden: Vec<_> =
            added.iter().filter(|it| it.access == PathAccess::Hide).filter_map(|it| locate(&it.path)).collect();
        let is_hidden = |path: &str| hidden.iter().any(|it| it == "." || Path::new(path).starts_with(it));
        let mut paths = Vec::new();
        for path in added {
            let takes_away = match path.access {
                PathAccess::Hide => true,
                // Outside the workspace, or inside what is hidden, it gives.
                PathAccess::Read => locate(&path.path).is_some_and(|real| !is_hidden(&real)),
                PathAccess::Write => false,
            };
            if takes_away && !paths.contains(path) {
                paths.push(path.clone());
            }
        }
        Some(Self { is_offline, paths })
    }
}

impl Proposal<'_> {
    /// A new Agent gets each guardrail of its maker. A new Terminal is read-only for whoever could only watch before.
    pub(super) fn inherit_guardrails(&mut self) -> Result<()> {
        let maker = self.agent.id.clone();
        let own: Vec<_> =
            self.before.wires_of(&maker).filter_map(|(wire, far)| Some((far.id.clone(), wire.guardrail?))).collect();
        let heirs = ids_of(self.new_nodes(), Kind::Agent);
        for heir in &heirs {
            own.iter().try_for_each(|(far, guardrail)| self.guard(heir, far, *guardrail))?;
        }

        let mut watchers = ids_of(&self.before.nodes, Kind::Agent);
        watchers.retain(|agent| Reach::of(&self.before, agent).only_watches());
        if watchers.contains(&maker) {
            watchers.extend(heirs);
        }
        let (reach, mut terminals) = (Reach::of(&self.after, &maker), ids_of(self.new_nodes(), Kind::Terminal));
        terminals.retain(|id| reach.nodes().any(|node| node.id == *id));
        for watcher in &watchers {
            terminals.iter().try_for_each(|terminal| self.guard(watcher, terminal, Guardrail::TerminalReadOnly))?;
        }
        Ok(())
    }

    /// One of the two is new, so no wire of the human's is changed.
    fn guard(&mut self, agent: &NodeId, target: &NodeId, guardrail: Guardrail) -> Result<()> {
        let (wire, guardrail) =
            (self.after.connections.iter().find(|it| it.other(agent) == Some(target)), Some(guardrail));
        self.after.apply(match wire {
            Some(wire) => Change::SetGuardrail { id: wire.id.clone(), guardrail },
            None => Change::Connect { id: None, a: agent.clone(), b: target.clone(), env: None, guardrail },
        })
    }
}

fn ids_of(nodes: &[Node], kind: Kind) -> Vec<NodeId> {
    nodes.iter().filter(|node| node.kind() == kind).map(|node| node.id.clone()).collect()
}
