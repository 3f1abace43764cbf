//! The tool that changes several files at once. `envelope` and `unified` each read one format, and `hunk` applies both.

mod envelope;
mod hunk;
mod unified;

use hunk::Hunk;
use patchbay_model::{Code, Error, Result, limits};
use schemars::JsonSchema;
use serde::Deserialize;

use super::changes::{Draft, Plan};
use super::line_ends;
use super::read::missing;
use crate::builtin::tools::{Output, Use};

const MAX_FILES: usize = 500;

/// Changes, adds, deletes or moves several files, all or none. Give a unified diff, or the `*** Begin Patch` format.
#[derive(Deserialize, JsonSchema)]
pub struct Patch {
    #[serde(alias = "patchText", alias = "patch_text", alias = "input", alias = "diff")]
    patch: String,
}

/// What becomes of one file. With no `from` it is added, and with no `to` deleted.
#[derive(Default)]
struct Step {
    from: Option<String>,
    to: Option<String>,
    hunks: Vec<Hunk>,
    /// For one that is added.
    is_executable: bool,
}

fn mistake(index: usize, problem: &str) -> Error {
    Error::invalid(format!("No file was changed. Line {} of the patch {problem}.", index + 1))
}

fn parse(patch: &str) -> Result<Vec<Step>> {
    let mut lines: Vec<_> = patch.trim_start_matches('\u{feff}').lines().collect();
    while lines.pop_if(|line| line.is_empty() || line.starts_with("```")).is_some() {}
    let steps = if lines.iter().any(|line| envelope::begins_a_step(line)) {
        envelope::parse(&lines)
    } else {
        unified::parse(&lines)
    }?;
    if steps.is_empty() {
        return Err(Error::invalid(
            "The patch names no file. Begin each file's part with the lines `--- a/PATH` and `+++ b/PATH`, then `@@`.",
        ));
    }
    limits::check_count("files in a patch", steps.len(), MAX_FILES).map(|()| steps)
}

impl Step {
    /// Returns the line that tells of it.
    fn apply(&self, drafts: &mut [Draft], from: Option<usize>, to: Option<usize>) -> Result<String> {
        let name = |index: Option<usize>| index.map(|index| drafts[index].place.name.clone());
        let (old_name, new_name) = (name(from), name(to));
        let conflict = |message| Err(Error::new(Code::Conflict, message));
        if let Some(to) = to.filter(|to| from != Some(*to) && drafts[*to].after.is_some()) {
            return conflict(format!("{} already exists.", drafts[to].place.name));
        }
        let old = from.map(|from| drafts[from].after.take().ok_or_else(|| missing(&drafts[from].place))).transpose()?;
        let original = old.as_ref().map_or("", |old| &old.text);
        let text = hunk::apply_all(&line_ends::plain(original), &self.hunks);
        let text = text.map_err(|error| error.within(old_name.as_ref().or(new_name.as_ref()).map_or("", |it| it)))?;
        let old_name = old_name.unwrap_or_default();
        let Some((to, new_name)) = to.zip(new_name) else {
            return match self.hunks.is_empty() || text.is_empty() {
                true => Ok(format!("Deleted {old_name}")),
                false => conflict(format!("{old_name} has more lines than the patch deletes.")),
            };
        };
        let text = if self.hunks.is_empty() { original.to_owned() } else { line_ends::restore(original, text) };
        drafts[to].after = old;
        drafts[to].set_text(text);
        Ok(match from {
            Some(from) if from == to => format!("Updated {new_name}"),
            Some(from) => {
                drafts[to].permissions = drafts[from].permissions.clone();
                format!("Moved {old_name} to {new_name}")
            }
            None => {
                #[cfg(unix)]
                if self.is_executable {
                    drafts[to].permissions = Some(std::os::unix::fs::PermissionsExt::from_mode(0o755));
                }
                format!("Added {new_name}")
            }
        })
    }
}

impl Plan for Vec<Step> {
    const TOOL: &str = "patch";

    fn paths(&self) -> Vec<&str> {
        self.iter().flat_map(|step| [&step.from, &step.to]).filter_map(Option::as_deref).collect()
    }

    fn apply(&self, drafts: &mut [Draft], at: &[usize]) -> Result<String> {
        let mut at = at.iter().copied();
        let apply = |step: &Step| {
            let [from, to] = [&step.from, &step.to].map(|path| path.as_ref().and_then(|_| at.next()));
            step.apply(drafts, from, to).map_err(|error| error.within("No file was changed"))
        };
        Ok(self.iter().map(apply).collect::<Result<Vec<_>>>()?.join("\n"))
    }
}

impl Use {
    pub(crate) async fn patch(&self, Patch { patch }: Patch) -> Result<Output> {
        self.change_files(parse(&patch)?).await
    }
}
