//! What the user and the project tell the agent: AGENTS.md and skills.

mod instructions;
mod skill_folders;
mod skills;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::{FileUse, canonical};
use patchbay_model::{Code, Error, NodeId, Result};

pub(super) use skills::SkillName;

use super::files::Bounds;
use crate::documents::read_text;
use crate::{Engine, blocking};

const MAX_LISTING_BYTES: usize = 16 * 1024;
/// What a link may lead to. Other tools' files of instructions have names such as `.cursorrules`.
const PROSE: [&str; 4] = [".md", ".mdc", ".markdown", "rules"];

#[derive(Default)]
pub(crate) struct Brief {
    pub text: String,
    /// Whether it lists any.
    pub has_skills: bool,
}

impl Engine {
    /// For the system prompt, in at most `room` bytes. What cannot be read is left out, and the rest still applies.
    pub(crate) async fn project_brief(
        self: &Arc<Self>,
        tree: &Path,
        agent: &NodeId,
        room: usize,
        with_skills: bool,
    ) -> Brief {
        let brief = async {
            let (engine, bounds) = (self.clone(), self.bounds(agent, tree).await?);
            blocking(move || Ok(engine.brief_within(&bounds, room.saturating_sub(2), with_skills))).await
        };
        brief.await.unwrap_or_else(|error| {
            tracing::warn!(%agent, %error, "the agent goes without the project's instructions");
            Brief::default()
        })
    }

    /// The skills are sure of a third of the room, and get whatever else the instructions leave.
    fn brief_within(&self, bounds: &Bounds, room: usize, with_skills: bool) -> Brief {
        let skills = if with_skills { self.offered_skills(bounds) } else { Vec::new() };
        let listing = |room: usize| skills::listing(&skills, room.min(MAX_LISTING_BYTES));
        let instructions = self.instructions(bounds, room - listing(room / 3).len());
        let listing = listing(room - instructions.len());
        Brief { text: format!("{instructions}\n\n{listing}").trim().to_owned(), has_skills: !listing.is_empty() }
    }
}

/// The folders from the repository's root down to the tree. A repository of dotfiles is no project.
fn levels(tree: &Path) -> Vec<&Path> {
    let home = dirs::home_dir().map(|home| canonical(&home));
    let below_home = tree.ancestors().take_while(|it| home.as_ref().is_none_or(|home| !home.starts_with(it)));
    let depth = below_home.into_iter().position(|it| it.join(".git").exists()).unwrap_or(0);
    let mut levels: Vec<_> = tree.ancestors().take(depth + 1).collect();
    levels.reverse();
    levels
}

/// The real path and the text of a project's file, unless a link leads out of `within` or to what is not prose.
fn read_untrusted(named: &Path, within: &Path, bounds: Option<&Bounds>) -> Result<(PathBuf, String)> {
    let real = canonical(named);
    let refuse = |why: &str| Err(Error::new(Code::Denied, why));
    let Ok(inside) = real.strip_prefix(within) else { return refuse("It is a link to outside the project.") };
    let name = real.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    if !PROSE.iter().any(|ending| name.ends_with(ending)) || inside.iter().any(|part| part == ".git") {
        return refuse("It is a link to a file that is not Markdown.");
    }
    if let Some(bounds) = bounds {
        // The repository's root may be above the tree.
        let asking = bounds.by_rules("read", named, &real, FileUse::Read);
        if !asking.is_ok_and(|parts| parts.iter().all(|part| part.permission == "external_directory"))
            || bounds.reason_to_hide(&real).is_some()
        {
            return refuse("The agent's rules or its sandbox keep it from this file.");
        }
    }
    read_text(&real).map(|text| (real, text))
}
