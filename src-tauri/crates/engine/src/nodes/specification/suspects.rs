//! Which agents could be writing to a Specification's file now. A change on disk does not say who made it.

use std::collections::BTreeSet;
use std::sync::{Arc, Weak};
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::AgentState;
use patchbay_model::{Activity, Actor, Canvas, Driver, Kind, Node, NodeSettings, Reach};

use crate::ptys::Pty;
use crate::{Engine, blocking};

/// A vendor's CLI keeps drawing while it works, so one that has been still for this long is idle.
const IDLE_AFTER: Duration = Duration::from_secs(30);

/// The labels of the agents whose commands have been handed over, and have not ended.
#[derive(Default)]
pub(super) struct Workers(Mutex<Vec<Weak<str>>>);

/// While this is held, the agent may be writing to any file.
pub(crate) struct AtWork(#[expect(dead_code, reason = "`Workers` holds it weakly")] Arc<str>);

impl Engine {
    pub(crate) fn set_to_work(&self, actor: &Actor) -> Option<AtWork> {
        let label: Arc<str> = self.as_agent(actor)?.label.into();
        let mut workers = self.specs.workers.0.lock();
        workers.retain(|it| it.strong_count() > 0);
        workers.push(Arc::downgrade(&label));
        Some(AtWork(label))
    }

    /// Accounts for what the command wrote. From here on, only what it left running counts.
    pub(crate) async fn finish_work(&self, at_work: Option<AtWork>, pty: Option<Arc<Pty>>) {
        if at_work.is_some() && self.canvas().nodes.iter().any(|node| node.kind() == Kind::Specification) {
            let _ = blocking(move || {
                pty.iter().for_each(|pty| pty.terminal.find_leftovers());
                Ok(())
            })
            .await;
            self.look_at_specs(None).await;
        }
    }

    /// The agents whose programs are running in nodes.
    pub(super) fn hosted_agents<'a>(&self, canvas: &'a Canvas) -> impl Iterator<Item = &'a Node> {
        canvas.nodes.iter().filter(|node| node.kind() == Kind::Agent && !node.is_external() && self.is_running(node))
    }

    pub(super) async fn suspects(&self, canvas: &Canvas, spec: &Node, is_in_progress: bool) -> BTreeSet<String> {
        let workers: Vec<_> = self.specs.workers.0.lock().iter().filter_map(Weak::upgrade).collect();
        let mut suspects: BTreeSet<_> = workers.iter().map(|label| label.to_string()).collect();
        for node in &canvas.nodes {
            let terminal = self.known_pty(node).ok().map(|pty| pty.terminal.clone());
            let could_write = match (&node.settings, terminal) {
                (NodeSettings::Terminal(_), Some(terminal)) => {
                    let mut actors: Vec<_> = terminal.granted().into_iter().map(Actor::Node).collect();
                    for run in terminal.runs_with_leftovers() {
                        actors.extend(self.store.run(&run).await.ok().flatten().map(|run| run.actor));
                    }
                    suspects.extend(actors.iter().filter_map(|actor| self.as_agent(actor)).map(|agent| agent.label));
                    false
                }
                (NodeSettings::Agent(agent), Some(terminal)) => {
                    let is_resting =
                        terminal.tui().is_some_and(|tui| tui.activity == Some(Activity::Idle) && tui.turns == 0);
                    let is_lively = |time| time < IDLE_AFTER || agent.driver == Driver::Command;
                    self.agents.state(&node.id) == AgentState::Working
                        || (!is_resting && terminal.still_for().is_some_and(is_lively))
                }
                // Its own tools cannot be told from the human's editor, so it counts only while the work is its own.
                (NodeSettings::Agent(_), None) => {
                    is_in_progress
                        && self.is_running(node)
                        && Reach::of(canvas, &node.id).find(spec.id.as_str()).is_ok()
                }
                _ => false,
            };
            suspects.extend(could_write.then(|| node.label.clone()));
        }
        suspects
    }
}
