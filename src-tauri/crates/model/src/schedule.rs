//! What the human's Resume approves: one payload, for one target.

use std::collections::HashSet;

use crate::{Actor, Canvas, Change, Code, Error, Kind, NewNode, Node, NodeId, NodeSettings, Result, ScheduleSettings};

impl Node {
    pub fn schedule(&self) -> Option<&ScheduleSettings> {
        if let NodeSettings::Schedule(schedule) = &self.settings { Some(schedule) } else { None }
    }
}

impl Canvas {
    pub fn schedules(&self) -> impl Iterator<Item = (&Node, &ScheduleSettings)> {
        self.nodes.iter().filter_map(|node| Some((node, node.schedule()?)))
    }

    pub fn target_of<'a>(&'a self, schedule: &'a Node) -> Result<&'a Node> {
        let unwired = || Error::invalid(format!("{schedule} has no target. Wire it to a Terminal or an Agent."));
        self.wires_of(&schedule.id).next().map(|(_, target)| target).ok_or_else(unwired)
    }

    /// Who a Schedule acts as when it fires: the agent that added it, or else itself.
    pub fn actor_of(&self, schedule: &Node) -> Result<Actor> {
        match schedule.schedule().and_then(|it| it.runs_as.as_ref()) {
            None => Ok(Actor::Node(schedule.id.clone())),
            Some(id) if self.node(id).is_ok_and(|node| node.kind() == Kind::Agent) => Ok(Actor::Node(id.clone())),
            Some(_) => Err(Error::new(Code::Denied, "It runs as an agent that has been removed. Add a new Schedule.")),
        }
    }

    /// The payload and the target of a Schedule that is not paused.
    fn approval(&self, id: &NodeId) -> Option<(&str, &NodeId)> {
        let node = self.node(id).ok()?;
        Some((&node.schedule().filter(|it| !it.paused)?.payload, &self.target_of(node).ok()?.id))
    }

    /// Pauses each Schedule that would run something else than it did `before`, unless it has just been `resumed`.
    pub(crate) fn pause_unapproved(&mut self, before: &Self, resumed: &HashSet<NodeId>) {
        let is_lapsed = |id: &NodeId| match self.approval(id) {
            Some(now) => !resumed.contains(id) && before.approval(id) != Some(now),
            None => true,
        };
        let running = self.schedules().filter(|(_, schedule)| !schedule.paused);
        let lapsed: HashSet<_> = running.map(|(node, _)| &node.id).filter(|id| is_lapsed(id)).cloned().collect();
        for node in self.nodes.iter_mut().filter(|node| lapsed.contains(&node.id)) {
            if let NodeSettings::Schedule(schedule) = &mut node.settings {
                schedule.paused = true;
            }
        }
    }

    pub(crate) fn check_resumed(&self, resumed: &HashSet<NodeId>) -> Result<()> {
        let mut running = self.schedules().filter(|(node, schedule)| !schedule.paused && resumed.contains(&node.id));
        running.try_for_each(|(node, _)| self.target_of(node).map(drop))
    }
}

impl Change {
    /// The Schedule that it resumes in so many words. A new one gets its id here.
    pub(crate) fn resumes(&mut self) -> Option<NodeId> {
        match self {
            Self::AddNode(NewNode { id, settings: NodeSettings::Schedule(schedule), .. }) if !schedule.paused => {
                Some(id.get_or_insert_with(NodeId::generate).clone())
            }
            Self::UpdateNode(update) if update.settings.get("paused") == Some(&false.into()) => Some(update.id.clone()),
            _ => None,
        }
    }
}
