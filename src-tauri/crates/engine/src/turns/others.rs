//! Who else writes in a tree during a turn. A change on disk does not say who made it, so this goes by what Patchbay sees.

use std::path::Path;
use std::sync::Arc;

use patchbay_guard::canonical;
use patchbay_model::api::{OtherWriter, Run};
use patchbay_model::{Actor, Kind, Node, NodeId};

use crate::Engine;
use crate::changes::shown;

#[derive(Default)]
pub(super) struct Others(Vec<OtherWriter>);

impl Others {
    /// Those who can have had a hand in these files.
    pub fn among(mut self, files: &[String]) -> Vec<OtherWriter> {
        self.0.iter_mut().for_each(|other| other.files.retain(|file| files.contains(file)));
        self.0.retain(|other| other.anywhere || !other.files.is_empty());
        self.0
    }
}

impl Engine {
    /// Without `file`, they may have written any.
    pub(super) fn note_writer(&self, Others(all): &mut Others, actor: &Actor, file: Option<String>) {
        if !all.iter().any(|other| other.actor == *actor) {
            let label = self.label_of(actor).unwrap_or_else(|_| actor.clone().into());
            all.push(OtherWriter { actor: actor.clone(), label, files: Vec::new(), anywhere: false });
        }
        let Some(other) = all.iter_mut().find(|other| other.actor == *actor) else { return };
        match file {
            Some(file) if other.files.contains(&file) => {}
            Some(file) => other.files.push(file),
            None => other.anywhere = true,
        }
    }

    /// Notes a write to the file at a canonical `path`, or else a command in the folder there.
    fn note_in_turns(&self, actor: &Actor, path: &Path, is_file: bool) {
        for (_, open) in self.turns.open.lock().iter_mut().filter(|(agent, _)| !actor.is(agent)) {
            if let Ok(rest) = path.strip_prefix(&open.root) {
                let file = is_file.then(|| shown(rest.as_os_str()).replace(std::path::MAIN_SEPARATOR, "/"));
                self.note_writer(&mut open.others, actor, file);
            }
        }
    }

    pub(crate) fn file_was_written(&self, actor: &Actor, path: &Path) {
        self.note_in_turns(actor, path, true);
    }

    pub(crate) fn run_has_begun(&self, run: &Run) {
        if run.host.is_none() {
            self.note_in_turns(&run.actor, &canonical(Path::new(&run.cwd)), false);
        }
    }

    pub(super) fn others_running_in(&self, root: &Path, agent: &NodeId) -> Others {
        let mut others = Others::default();
        for run in self.runs.in_progress().iter().filter(|run| run.host.is_none() && !run.actor.is(agent)) {
            if canonical(Path::new(&run.cwd)).starts_with(root) {
                self.note_writer(&mut others, &run.actor, None);
            }
        }
        others
    }

    /// The human's Enter may be a prompt for an agent, or a command in a Terminal.
    pub(crate) async fn human_presses_enter(self: &Arc<Self>, node: &Node) {
        if node.kind() == Kind::Agent {
            self.agent_may_be_prompted(&node.id).await;
        } else if let Some(pty) = self.known_pty(node).ok().filter(|_| !self.turns.open.lock().is_empty())
            // An answer to a run's question is no command of the human's.
            && !self.runs.in_progress().iter().any(|run| run.terminal == node.id)
        {
            self.note_in_turns(&Actor::Human, &canonical(Path::new(&pty.terminal.cwd())), false);
        }
    }
}
