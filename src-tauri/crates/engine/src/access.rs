//! Authorisation: the one path from an actor and a name to a node.

use patchbay_model::{Actor, Code, Error, Kind, Node, Reach, Result};

use crate::Engine;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
}

impl Engine {
    /// Finds a node of one of `kinds` that `actor` may use in this way, as the canvas is now.
    pub(crate) fn access(&self, actor: &Actor, name: &str, kinds: &[Kind], access: Access) -> Result<Node> {
        let canvas = self.canvas();
        let reach = match actor {
            Actor::Human => None,
            Actor::Node(agent) => Some(Reach::of(&canvas, agent)),
        };
        let node = match &reach {
            None => canvas.node(&name.into())?,
            Some(reach) => reach.find(name)?,
        };
        if !kinds.contains(&node.kind()) {
            let kinds: Vec<_> = kinds.iter().map(Kind::to_string).collect();
            return Err(Error::invalid(format!(
                "{node} is the wrong kind of node: this takes {}.",
                kinds.join(" or ")
            )));
        }
        if let Some(reach) = reach.filter(|_| access == Access::Write)
            && let Some(guardrail) = reach.guardrail_on(node, |a, b| self.is_same_file(a, b))
        {
            return Err(Error::new(
                Code::Guardrail,
                format!("{node} is read-only for you (`{guardrail}`). You can read it; only the human can lift this."),
            ));
        }
        Ok(node.clone())
    }

    pub(crate) fn as_agent(&self, actor: &Actor) -> Option<Node> {
        let Actor::Node(id) = actor else { return None };
        self.canvas().node(id).ok().filter(|node| node.kind() == Kind::Agent).cloned()
    }

    /// What the record calls the actor.
    pub(crate) fn label_of(&self, actor: &Actor) -> Result<String> {
        match actor {
            Actor::Human => Ok("Human".to_owned()),
            Actor::Node(id) => Ok(self.canvas().node(id)?.label.clone()),
        }
    }
}
