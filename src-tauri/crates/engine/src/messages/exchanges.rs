//! Counts how often agents answer one another with no turn of the human's, which is how a loop shows.

use std::collections::{HashMap, HashSet};

use patchbay_model::NodeId;

/// The answers that two agents may send each other before the human is asked.
pub const CAP: u32 = 12;

#[derive(Default)]
pub struct Exchanges {
    /// The agents that have been sent a message since the human last spoke to them. What they send is an answer.
    addressed: HashSet<NodeId>,
    answers: HashMap<[NodeId; 2], u32>,
}

fn pair(a: &NodeId, b: &NodeId) -> [NodeId; 2] {
    [a.min(b).clone(), a.max(b).clone()]
}

impl Exchanges {
    pub fn count(&mut self, from: &NodeId, to: &NodeId) {
        if self.addressed.contains(from) {
            *self.answers.entry(pair(from, to)).or_default() += 1;
        }
        self.addressed.insert(to.clone());
    }

    pub fn is_at_cap(&self, from: &NodeId, to: &NodeId) -> bool {
        self.answers.get(&pair(from, to)).is_some_and(|answers| *answers >= CAP)
    }

    pub fn human_took_a_turn(&mut self, agent: &NodeId) {
        self.addressed.remove(agent);
        self.answers.retain(|pair, _| !pair.contains(agent));
    }
}
