//! One change to the canvas, kept so that it can be taken back.

use std::collections::HashMap;
use std::hash::Hash;

use crate::api::StepPreview;
use crate::{Canvas, CanvasDiff, Node, NodeSettings, Role};

/// Steps are taken back in the reverse of their order, so each finds the canvas as it left it, but for Notes' text.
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

    /// The canvas without this step. What was written in a Note since then stays.
    pub fn taken_back(&self, now: &Canvas) -> Canvas {
        let text =
            |node: &Node| if let NodeSettings::Note { text, .. } = &node.settings { Some(text.clone()) } else { None };
        let mut nodes = self.back.nodes.clone();
        for node in nodes.iter_mut().filter(|node| matches!(node.settings, NodeSettings::Note { .. })) {
            let kept_text = self.made.iter().any(|made| made.id == node.id && text(made) == text(node));
            let current = now.node(&node.id).ok().and_then(text).filter(|_| kept_text);
            if let (NodeSettings::Note { text, .. }, Some(current)) = (&mut node.settings, current) {
                *text = current;
            }
        }
        Canvas {
            nodes: patched(&now.nodes, &nodes, &self.back.removed_nodes, |it| &it.id),
            connections: patched(&now.connections, &self.back.connections, &self.back.removed_connections, |it| &it.id),
            groups: patched(&now.groups, &self.back.groups, &self.back.removed_groups, |it| &it.id),
        }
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
