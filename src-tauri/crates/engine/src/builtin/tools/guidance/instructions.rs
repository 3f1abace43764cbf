//! AGENTS.md: the user's own, the project's, and those of the folders that the agent reads in.

use std::path::{Path, PathBuf};

use patchbay_guard::canonical;
use patchbay_model::{Code, NodeId, Result, SessionId};

use super::{levels, read_untrusted};
use crate::builtin::tools::Use;
use crate::builtin::tools::files::{Bounds, Place, plain};
use crate::documents::read_text;
use crate::workspace::short_path;
use crate::{Engine, blocking};

/// In each folder, the first that has something to say.
const NAMES: [&str; 2] = ["AGENTS.md", "CLAUDE.md"];
const CUT: &str = "\n[Cut for room. The file has more.]";

struct Instructions {
    real: PathBuf,
    title: String,
    text: String,
}

fn in_folder(folder: &Path, within: &Path, bounds: &Bounds) -> Option<Instructions> {
    NAMES.iter().map(|name| folder.join(name)).find_map(|named| {
        let title = format!("Instructions from {}", short_path(&named, bounds.tree()));
        named.symlink_metadata().ok().and_then(|_| of(title, read_untrusted(&named, within, Some(bounds))))
    })
}

fn of(title: String, read: Result<(PathBuf, String)>) -> Option<Instructions> {
    match read {
        Ok((real, text)) => {
            Some(Instructions { real, title, text: plain(&text).trim().to_owned() }).filter(|it| !it.text.is_empty())
        }
        Err(error) if error.code == Code::NotFound => None,
        // Or the user would wonder why the agent ignores it.
        Err(error) if error.code != Code::Denied => Some(Instructions {
            real: PathBuf::new(),
            title,
            text: format!("[They were left out. Tell the user: {error}]"),
        }),
        Err(error) => {
            tracing::warn!(%error, "left out: {title}");
            None
        }
    }
}

impl Engine {
    /// Call when a conversation loses old results, so that a folder's instructions come again with the next read there.
    pub(crate) fn forget_instructions(&self, agent: &NodeId, session: &SessionId) {
        self.seen_by(agent, |seen| seen.instructions.retain(|(of, _)| of != session));
    }

    /// The user's, then the project's from the outermost inwards.
    pub(super) fn instructions(&self, bounds: &Bounds, room: usize) -> String {
        let own = canonical(&self.home.config_folder().join(NAMES[0]));
        let global = of("The user's instructions".to_owned(), read_text(&own).map(|text| (own, text)));
        let project = levels(bounds.tree()).into_iter().filter_map(|level| in_folder(level, level, bounds));
        self.fitted(global.into_iter().chain(project).collect(), room)
    }

    /// Each gets an even share of the room, and what a short one leaves goes to the longer.
    fn fitted(&self, mut all: Vec<Instructions>, room: usize) -> String {
        all.dedup_by(|a, b| a.real == b.real);
        if all.is_empty() {
            return String::new();
        }
        let redactor = self.redactor();
        let mut sections: Vec<_> =
            all.iter().map(|it| format!("# {}\n{}", it.title, redactor.redact(&it.text))).collect();
        let mut shortest_first: Vec<_> = sections.iter_mut().collect();
        shortest_first.sort_by_key(|section| section.len());
        let mut left = room.saturating_sub(2 * all.len());
        for (index, section) in shortest_first.into_iter().enumerate() {
            let share = left / (all.len() - index);
            if section.len() > share {
                section.truncate(section.floor_char_boundary(share.saturating_sub(CUT.len())));
                section.truncate(section.rfind('\n').filter(|at| *at > share / 2).unwrap_or(section.len()));
                section.push_str(if section.is_empty() { "" } else { CUT });
            }
            left -= section.len();
        }
        sections.retain(|section| !section.is_empty());
        sections.join("\n\n")
    }
}

impl Use {
    /// Those of the folders between the tree and a file, unless this conversation has had them.
    pub(crate) async fn instructions_on_the_way(&self, bounds: Bounds, file: &Place, room: usize) -> Result<String> {
        let (engine, agent, session, file) =
            (self.engine.clone(), self.agent.clone(), self.session.clone(), file.real.clone());
        blocking(move || {
            let tree = bounds.tree();
            let folders = file.ancestors().skip(1).take_while(|it| it.starts_with(tree) && *it != tree);
            let mut all: Vec<_> = folders.filter_map(|folder| in_folder(folder, tree, &bounds)).collect();
            all.reverse();
            engine.seen_by(&agent, |seen| {
                all.retain(|it| seen.instructions.insert((session.clone(), it.real.clone())) && it.real != file);
            });
            let text = engine.fitted(all, room);
            Ok(if text.is_empty() { text } else { format!("\n{text}\n") })
        })
        .await
    }
}
