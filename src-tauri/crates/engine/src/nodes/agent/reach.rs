//! Says what an agent can do to each node in its reach, and through which wires.

use patchbay_model::api::{NodeRef, Reached};
use patchbay_model::{Actor, Guardrail, Kind, Reach, Result};

use crate::access::Access;
use crate::{Engine, tools};

impl Engine {
    pub(crate) async fn agents_reach(&self, NodeRef { node }: NodeRef) -> Result<Vec<Reached>> {
        self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Read)?;
        let (canvas, tools) = (self.canvas(), tools::all());
        let reach = Reach::of(&canvas, &node);
        let reached = reach.routes().into_iter().map(|(node, wires)| {
            let read_only = reach.guardrail_on(node, |a, b| self.is_same_file(a, b));
            // Verifying a Specification does not change it.
            let works = |tool: &&tools::Tool| tool.only_reads || read_only.is_none() || tool.name == "spec_verify";
            let names = tools.iter().filter(|tool| tools::acts_on(tool.name) == Some(node.kind())).filter(works);
            Reached {
                node: node.id.clone(),
                wires: wires.into_iter().map(|wire| wire.id.clone()).collect(),
                tools: names.map(|tool| tool.name.to_owned()).collect(),
                guardrail: read_only.or(reach.holds_messages_to(&node.id).then_some(Guardrail::MessagesHeld)),
            }
        });
        Ok(reached.collect())
    }
}
