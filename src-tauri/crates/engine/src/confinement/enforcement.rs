//! Works out, for each guardrail, every way around it that the operating system would not stop.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use patchbay_guard::confinement::{Protection, Sandbox};
use patchbay_model::{Canvas, CanvasDiff, Connection, Enforcement, EventBody, Gap, Kind, Node, NodeId, Reach};

use crate::Engine;

/// What one agent could act through.
struct Means<'a> {
    reach: Reach<'a>,
    /// The agent itself, and the Terminals that it drives.
    processes: Vec<&'a Node>,
    messaged: Vec<&'a Node>,
}

/// One canvas, held against the processes and files as they are now.
pub(super) struct Assessment<'a> {
    engine: &'a Engine,
    canvas: &'a Canvas,
    means: HashMap<&'a NodeId, Means<'a>>,
    /// By agent and target.
    may_write: HashMap<(&'a NodeId, &'a NodeId), bool>,
}

impl<'a> Assessment<'a> {
    pub fn new(engine: &'a Engine, canvas: &'a Canvas) -> Self {
        Self { engine, canvas, means: HashMap::new(), may_write: HashMap::new() }
    }

    fn means(&mut self, agent: &'a Node) -> &Means<'a> {
        self.means.entry(&agent.id).or_insert_with(|| {
            let reach = Reach::of(self.canvas, &agent.id);
            let processes = [agent].into_iter().chain(reach.driven_terminals()).collect();
            Means { processes, messaged: reach.messaged_agents().collect(), reach }
        })
    }

    /// `None` if the wire restricts nothing.
    fn wire(&mut self, wire: &Connection, nodes: &HashMap<&NodeId, &'a Node>) -> Option<Vec<Gap>> {
        let (a, b) = (*nodes.get(&wire.a)?, *nodes.get(&wire.b)?);
        let (agent, target) = if a.kind() == Kind::Agent { (a, b) } else { (b, a) };
        let is_reviewed =
            agent.is_reviewer() && matches!(target.kind(), Kind::Terminal | Kind::File | Kind::Specification);
        (wire.guardrail.is_some() || is_reviewed).then(|| self.gaps(agent, target))
    }

    pub fn gaps(&mut self, agent: &'a Node, target: &'a Node) -> Vec<Gap> {
        if let Err(error) = self.engine.sandbox_system() {
            return vec![Gap::NoSandbox { message: error.message }];
        }
        let mut gaps = self.own_gaps(agent, target);
        if target.kind() == Kind::Agent {
            // Held messages restrict both ends.
            gaps.extend(self.own_gaps(target, agent));
        } else {
            for other in self.means(agent).messaged.clone() {
                gaps.extend(
                    self.leads_to_writer(agent, other, target).then(|| Gap::AgentMayWrite { node: other.id.clone() }),
                );
            }
        }
        gaps.into_iter().fold(Vec::new(), |mut distinct, gap| {
            distinct.extend((!distinct.contains(&gap)).then_some(gap));
            distinct
        })
    }

    /// Whether `first`, or anyone that it can pass a message on to, may write the target.
    fn leads_to_writer(&mut self, agent: &'a Node, first: &'a Node, target: &'a Node) -> bool {
        let (mut seen, mut frontier) = (HashSet::from([&agent.id, &first.id]), vec![first]);
        while let Some(other) = frontier.pop() {
            if self.may_write(other, target) {
                return true;
            }
            frontier.extend(self.means(other).messaged.iter().filter(|next| seen.insert(&next.id)));
        }
        false
    }

    fn may_write(&mut self, agent: &'a Node, target: &'a Node) -> bool {
        if let Some(known) = self.may_write.get(&(&agent.id, &target.id)) {
            return *known;
        }
        let engine = self.engine;
        let is_guarded = self.means(agent).reach.guardrail_on(target, |a, b| engine.is_same_file(a, b)).is_some();
        let may_write = !is_guarded || !self.own_gaps(agent, target).is_empty();
        self.may_write.insert((&agent.id, &target.id), may_write);
        may_write
    }

    /// A Note or a Terminal is out of any sandbox's reach. A file must be protected in each.
    fn own_gaps(&mut self, agent: &'a Node, target: &Node) -> Vec<Gap> {
        let engine = self.engine;
        let file = target.settings.document_path().map(|path| engine.resolve(path));
        let processes = &self.means(agent).processes;
        let gap_in = |node: &&Node| {
            let copy = || Some(engine.counterpart(file.as_ref()?, &engine.tree_of(node))).filter(|it| it.is_file());
            engine.gap_in(node, file.as_deref()).or_else(|| engine.gap_in(node, Some(&copy()?)))
        };
        let mut gaps: Vec<_> = processes.iter().filter_map(gap_in).collect();
        // A Reviewer's whole tree is read-only, with whatever is yet to be in it.
        let is_missing = file.as_deref().is_some_and(|file| !file.is_file()) && !agent.is_reviewer();
        gaps.extend((is_missing && !gaps.is_empty()).then_some(Gap::FileMissing));
        if let Some(file) = file.as_ref().filter(|_| processes.iter().any(|node| engine.can_redirect(node, target))) {
            let real = file.strip_prefix(&engine.root).unwrap_or(file).to_string_lossy().into_owned();
            gaps.push(Gap::SymbolicLink { real });
        }
        gaps.extend(file.as_deref().is_some_and(has_other_names).then_some(Gap::HardLink));
        gaps
    }
}

fn has_other_names(file: &Path) -> bool {
    file.metadata().is_ok_and(|file| file.is_file() && crate::documents::is_hard_linked(&file))
}

impl Engine {
    fn gap_in(&self, process: &Node, file: Option<&Path>) -> Option<Gap> {
        let node = process.id.clone();
        if !process.is_confined() {
            return Some(match process.kind() {
                Kind::Terminal => Gap::TerminalUnconfined { node },
                _ if process.is_external() => Gap::ExternalAgent { node },
                _ => Gap::AgentUnconfined { node },
            });
        }
        let is_missing = file.is_some_and(|file| !file.is_file());
        let gap_of = |sandbox: Option<&Sandbox>| {
            let node = node.clone();
            let Some(sandbox) = sandbox else { return Some(Gap::RestartPending { node }) };
            match sandbox.protection(file?) {
                Protection::Held => None,
                _ if is_missing => Some(Gap::FileMissing),
                Protection::Replaced => Some(Gap::FileReplaced { node }),
                Protection::Writable => Some(Gap::RestartPending { node }),
            }
        };
        // What a tool started earlier keeps the sandbox that it had, or none.
        if let Some(gap) = self.children.sandboxes(Some(&node)).iter().find_map(|it| gap_of(it.as_deref())) {
            return Some(gap);
        }
        let Some(started) = self.known_pty(process).ok().and_then(|pty| pty.started()) else {
            // It will start with whatever the canvas calls for then.
            return (is_missing && !process.is_reviewer()).then_some(Gap::FileMissing);
        };
        gap_of(started.sandbox.as_ref())
    }

    /// Brings each wire's enforcement up to date, and announces any change.
    pub(crate) fn refresh_enforcement(&self) {
        let _assessing = self.confinement.assessing.lock();
        self.replace_canvas(self.canvas());
    }

    /// Makes a stored canvas the current one, and announces it.
    pub(crate) fn publish_canvas(&self, next: Canvas) {
        let _assessing = self.confinement.assessing.lock();
        self.replace_canvas(Arc::new(next));
    }

    fn replace_canvas(&self, mut next: Arc<Canvas>) {
        let nodes: HashMap<_, _> = next.nodes.iter().map(|node| (&node.id, node)).collect();
        let mut assessment = Assessment::new(self, &next);
        let is_across = |wire: &Connection| Some(self.is_across_trees(nodes.get(&wire.a)?, nodes.get(&wire.b)?));
        let assess = |wire| (assessment.wire(wire, &nodes), is_across(wire) == Some(true));
        let assessed: Vec<_> = next.connections.iter().map(assess).collect();
        for (index, (gaps, across_trees)) in assessed.into_iter().enumerate() {
            let enforcement =
                gaps.as_ref().map(|it| if it.is_empty() { Enforcement::Enforced } else { Enforcement::Mediated });
            let (wire, gaps) = (&next.connections[index], gaps.unwrap_or_default());
            if (wire.enforcement, &wire.gaps, wire.across_trees) != (enforcement, &gaps, across_trees) {
                let wire = &mut Arc::make_mut(&mut next).connections[index];
                (wire.enforcement, wire.gaps, wire.across_trees) = (enforcement, gaps, across_trees);
            }
        }
        let before = std::mem::replace(&mut *self.canvas.write(), next.clone());
        let diff = if Arc::ptr_eq(&before, &next) { CanvasDiff::default() } else { before.diff(&next) };
        if diff != CanvasDiff::default() {
            self.events.publish(EventBody::Canvas { diff });
            self.refresh_pty_statuses();
        }
    }
}
