//! One change to the canvas, kept so that it can be taken back.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use crate::api::StepPreview;
use crate::{Canvas, CanvasDiff, Node, NodeSettings, Role};

/// Steps are taken back in the reverse of their order, so each finds the canvas as it left it, but for the
/// settings that change outside any step: a Note's text, a moved file's path, and whether a Schedule is paused.
#[derive(Clone, Debug)]
pub struct Step {
    /// What turns the canvas back.
    back: CanvasDiff,
    /// The nodes as the step left them.
    made: Vec<Node>,
}

impl Step {
    pub fn between(before: &Canvas, after: &Canvas) -> Self {
        Self { back: after.diff(before), made: before.diff(after).nodes }
    }

    /// The canvas without this step. A setting that it did not change stays as it is now, and no Schedule resumes.
    pub fn taken_back(&self, now: &Canvas) -> Canvas {
        let mut nodes = self.back.nodes.clone();
        let [made, current] =
            [&self.made, &now.nodes].map(|all| all.iter().map(|it| (&it.id, &it.settings)).collect::<HashMap<_, _>>());
        for node in &mut nodes {
            let Some((&made, &current)) = made.get(&node.id).zip(current.get(&node.id)) else { continue };
            match (&mut node.settings, made, current) {
                (old, ..) if old == made => old.clone_from(current),
                (
                    NodeSettings::Note { text: old, .. },
                    NodeSettings::Note { text: made, .. },
                    NodeSettings::Note { text: current, .. },
                ) if old == made => old.clone_from(current),
                _ => {}
            }
        }
        let mut next = Canvas {
            nodes: patched(&now.nodes, &nodes, &self.back.removed_nodes, |it| &it.id),
            connections: patched(&now.connections, &self.back.connections, &self.back.removed_connections, |it| &it.id),
            groups: patched(&now.groups, &self.back.groups, &self.back.removed_groups, |it| &it.id),
        };
        next.pause_unapproved(now, &HashSet::new());
        next
    }

    pub fn preview(&self, now: &Canvas) -> StepPreview {
        let next = self.taken_back(now);
        let guardrails: HashMap<_, _> = next.connections.iter().map(|wire| (&wire.id, wire.guardrail)).collect();
        let mut lifted =
            now.connections.iter().filter(|it| it.guardrail.is_some() && guardrails.get(&it.id) != Some(&it.guardrail));
        let lifts = lifted.any(|wire| next.node(&wire.a).is_ok() && next.node(&wire.b).is_ok());
        let frees =
            |old: &Node, new: &Node| limits_of(old).into_iter().zip(limits_of(new)).any(|(had, has)| had && !has);
        StepPreview {
            changes: self.back.nodes.iter().map(|node| node.id.clone()).collect(),
            removes: self.back.removed_nodes.clone(),
            restarts: (self.back.nodes.iter().filter_map(|it| now.node(&it.id).ok()))
                .filter(|old| next.node(&old.id).is_ok_and(|new| old.restarts_as(new)))
                .map(|node| node.id.clone())
                .collect(),
            loosens: lifts || self.back.nodes.iter().any(|new| now.node(&new.id).is_ok_and(|old| frees(old, new))),
        }
    }
}

fn limits_of(node: &Node) -> [bool; 2] {
    match &node.settings {
        NodeSettings::Terminal(it) => [it.confined, it.network == Some(false)],
        NodeSettings::Agent(it) => [it.confined, it.role == Some(Role::Reviewer)],
        _ => [false; 2],
    }
}

fn patched<T: Clone, Id: Eq + Hash>(now: &[T], put: &[T], removed: &[Id], id: fn(&T) -> &Id) -> Vec<T> {
    let mut changes: HashMap<_, _> =
        put.iter().map(|it| (id(it), Some(it))).chain(removed.iter().map(|id| (id, None))).collect();
    let mut next: Vec<_> = now.iter().filter_map(|old| changes.remove(id(old)).unwrap_or(Some(old))).cloned().collect();
    next.extend(put.iter().filter(|it| changes.contains_key(id(it))).cloned());
    next
}
