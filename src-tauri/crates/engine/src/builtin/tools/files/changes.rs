//! Takes a tool's changes to files from a plan to the disk: judged, shown to the human, and made all or not at all.

use std::fs::{self, Permissions};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::{FileUse, REDACTED};
use patchbay_model::api::{CallDetails, Part};
use patchbay_model::{Code, Error, Kind, Result};
use similar::TextDiff;

use super::bounds::{Place, are_answered};
use super::line_ends::DIFF_TIME;
use super::read::CUT;
use crate::builtin::tools::{Output, Use};
use crate::canvas::Editing;
use crate::documents::{Content, Subject, are_hard_links, at, open_exact, read_content};
use crate::{Engine, blocking};

const MAX_DIFF_BYTES: usize = 256 * 1024;

/// One file as it is, and as a tool would have it.
pub struct Draft {
    pub place: Place,
    pub before: Option<Content>,
    pub after: Option<Content>,
    /// Those that it has, or that it brings from where it is moved.
    pub permissions: Option<Permissions>,
}

impl Draft {
    fn of(place: Place) -> Result<Self> {
        let (before, permissions) =
            (read_content(&place.real)?, fs::metadata(&place.real).ok().map(|it| it.permissions()));
        Ok(Self { after: before.clone(), before, permissions, place })
    }

    pub fn subject(&self) -> Subject {
        Subject::file(&self.place.real, &self.place.name)
    }

    pub fn set_text(&mut self, text: String) {
        self.after = Some(match &self.after {
            Some(old) => old.with_text(text),
            None => Content::of(text),
        });
    }

    fn texts(&self) -> [Option<&str>; 2] {
        [&self.before, &self.after].map(|it| it.as_ref().map(|it| it.text.as_str()))
    }

    fn adds(&self, marker: &str) -> bool {
        let [before, after] = self.texts().map(|text| text.unwrap_or_default().matches(marker).count());
        after > before
    }

    fn diff(&self) -> String {
        let [before, after] = self.texts();
        let side = |text: Option<&str>, prefix| match (text, self.place.name.as_str()) {
            (None, _) => "/dev/null".to_owned(),
            (_, name) if Path::new(name).is_absolute() => name.to_owned(),
            (_, name) => format!("{prefix}/{name}"),
        };
        let diff =
            TextDiff::configure().timeout(DIFF_TIME).diff_lines(before.unwrap_or_default(), after.unwrap_or_default());
        format!("--- {}\n+++ {}\n{}", side(before, 'a'), side(after, 'b'), diff.unified_diff())
    }
}

/// What a tool would do. It is worked out anew from the disk after each wait for the human.
pub trait Plan: Send + Sync + 'static {
    const TOOL: &str;
    /// `Replace` if the result tells of what a file held.
    const USAGE: FileUse = FileUse::Replace;

    /// Whether the result has what language servers say of the change.
    const IS_DIAGNOSED: bool = true;

    fn paths(&self) -> Vec<&str>;

    /// What the human has allowed already, when the agent's own program asked about the call.
    fn allowed(&self) -> &[Part] {
        &[]
    }

    /// Changes the drafts, and says what was done. `at` has the index of the draft for each of `paths`.
    fn apply(&self, drafts: &mut [Draft], at: &[usize]) -> Result<String>;
}

struct Worked {
    /// Only those that change.
    drafts: Vec<Draft>,
    diff: String,
    summary: String,
}

impl Engine {
    fn work_out(&self, plan: &impl Plan, places: Vec<Place>) -> Result<Worked> {
        let (mut drafts, mut at) = (Vec::<Draft>::new(), Vec::new());
        for place in places {
            let is_same = |it: &Draft| it.place.real == place.real || are_hard_links(&it.place.real, &place.real);
            match drafts.iter().position(is_same) {
                Some(index) if drafts[index].place.named == place.named => at.push(index),
                Some(_) => return Err(Error::invalid(format!("{} is named in two ways. Use one.", place.name))),
                None => {
                    at.push(drafts.len());
                    drafts.push(Draft::of(place)?);
                }
            }
        }
        let mut summary = plan.apply(&mut drafts, &at)?;
        drafts.retain(|draft| draft.texts()[0] != draft.texts()[1]);
        drafts.iter().filter(|it| it.after.is_none()).try_for_each(|it| self.check_removable(&it.place))?;
        self.check_markers(&drafts)?;
        if drafts.iter().any(|draft| draft.adds(REDACTED)) {
            summary += &format!(" It has the very text `{REDACTED}`, and not any secret that this stood for.");
        }
        Ok(Worked { diff: drafts.iter().map(Draft::diff).collect(), drafts, summary })
    }

    fn check_removable(&self, place: &Place) -> Result<()> {
        let why = match () {
            () if place.named.is_symlink() => "is a symbolic link. Use the shell to move or delete it",
            () if self.specification_at(&place.real).is_some() => {
                "is a Specification. Ask the human to move or delete it"
            }
            () => return Ok(()),
        };
        Err(Error::new(Code::Denied, format!("Nothing was done. {} {why}.", place.named.display())))
    }

    /// The model may copy what it was shown in place of a secret or of a long line's end.
    fn check_markers(&self, drafts: &[Draft]) -> Result<()> {
        let loses_a_secret = || {
            let redactor = self.redactor();
            let secrets_in = |text: &str| {
                redactor.redact(text).matches(REDACTED).count().saturating_sub(text.matches(REDACTED).count())
            };
            let total = |side: usize| drafts.iter().filter_map(|it| it.texts()[side]).map(secrets_in).sum::<usize>();
            total(1) < total(0)
        };
        let (marker, hidden) = match () {
            () if drafts.iter().any(|it| it.adds(REDACTED)) && loses_a_secret() => (REDACTED, "a secret"),
            () if drafts.iter().any(|it| it.before.is_some() && it.adds(CUT)) => (CUT, "the rest of a long line"),
            () => return Ok(()),
        };
        Err(Error::invalid(format!(
            "Nothing was written. `{marker}` stands for {hidden}, which this would overwrite. Use `edit` on the text around it."
        )))
    }

    /// The path by which a Specification knows this file, which may have other names.
    fn specification_at(&self, real: &Path) -> Option<PathBuf> {
        let canvas = self.canvas();
        let mut files = canvas.nodes.iter().filter(|it| it.kind() == Kind::Specification).map(|it| self.file_of(it));
        files.find(|file| file == real || are_hard_links(file, real))
    }
}

impl Use {
    pub(super) async fn change_files<P: Plan>(&self, plan: P) -> Result<Output> {
        if self.is_read_only {
            return Err(Error::new(Code::Denied, "Nothing was done. You can only read in this turn."));
        }
        let (plan, mut answered, mut shown) = (Arc::new(plan), Vec::new(), String::new());
        let Worked { drafts, diff, summary } = loop {
            // No guardrail is set, and nothing is saved in the window, between the judgement and the write.
            let editing = self.engine.begin_editing().await?;
            let bounds = self.engine.bounds(&self.agent, &self.tree).await?;
            let places = plan.paths().into_iter().map(|path| bounds.place(path)).collect::<Result<Vec<_>>>()?;
            let mut asking: Vec<Part> = Vec::new();
            for place in &places {
                let parts = bounds.judge(P::TOOL, place, P::USAGE)?;
                asking.extend(parts.into_iter().filter(|part| !asking.contains(part)).collect::<Vec<_>>());
            }
            asking.retain(|part| !plan.allowed().contains(part));
            let (engine, own_plan) = (self.engine.clone(), plan.clone());
            let text = match blocking(move || engine.work_out(&*own_plan, places)).await {
                Ok(worked) if !worked.drafts.is_empty() => {
                    if asking.is_empty() || (are_answered(&asking, &answered) && worked.diff == shown) {
                        self.make_all(&editing, &worked.drafts).await?;
                        break worked;
                    }
                    worked.diff
                }
                // Nothing would be written, but the answer tells of what the files hold.
                outcome => {
                    asking.retain(|part| part.permission != "edit");
                    if are_answered(&asking, &answered) {
                        return outcome.map(|_| "Nothing changed: the text was already so.".to_owned().into());
                    }
                    plan.paths().join("\n")
                }
            };
            drop(editing);
            self.ask_about(P::TOOL, &bounded_diff(&text), &asking).await?;
            (answered, shown) = (asking, text);
        };
        drafts.iter().for_each(|draft| self.note_as_seen(draft, P::USAGE == FileUse::Write));
        let written: Vec<_> = drafts.iter().filter(|it| it.after.is_some()).map(|it| it.place.real.clone()).collect();
        let errors =
            if P::IS_DIAGNOSED { self.engine.diagnostics_after_edit(self, &written).await } else { String::new() };
        Ok(Output {
            text: if errors.is_empty() { summary } else { format!("{summary}\n{errors}") },
            details: CallDetails { diff: Some(bounded_diff(&diff)), ..CallDetails::default() },
            ..Output::default()
        })
    }

    /// An agent that knew all of a file still does after its own change.
    fn note_as_seen(&self, draft: &Draft, is_whole: bool) {
        self.engine.seen_by(&self.agent, |seen| match (&draft.before, &draft.after) {
            (_, None) => seen.found_missing(draft.subject()),
            (Some(old), _) if !is_whole && !seen.is_current(draft.subject(), old) => {}
            (_, Some(new)) => seen.wrote(draft.subject(), new),
        });
    }

    async fn make_all(&self, editing: &Editing<'_>, drafts: &[Draft]) -> Result<()> {
        if self.stop.is_cancelled() {
            return Err(Error::new(Code::Busy, "Nothing was done, since the turn was stopped."));
        }
        // A moved file is written before it is deleted, and a Specification's `done` is judged by the new code.
        let mut ordered: Vec<_> = drafts.iter().map(|it| (it, self.engine.specification_at(&it.place.real))).collect();
        ordered.sort_by_key(|(draft, specification)| (specification.is_some(), draft.after.is_none()));
        let folders = drafts.iter().flat_map(|it| it.place.real.ancestors().skip(1).take_while(|it| !it.exists()));
        let mut new_folders: Vec<_> = folders.collect();
        for (index, (draft, specification)) in ordered.iter().enumerate() {
            let file = specification.as_ref().unwrap_or(&draft.place.real);
            let Err(error) = self.make(editing, file, &draft.before, &draft.after, &draft.permissions).await else {
                continue;
            };
            let mut stuck = Vec::new();
            for (made, specification) in ordered[..index].iter().rev() {
                let file = specification.as_ref().unwrap_or(&made.place.real);
                if self.make(editing, file, &made.after, &made.before, &made.permissions).await.is_err() {
                    stuck.push(made.place.name.as_str());
                }
            }
            new_folders.sort();
            // A folder that holds something stays.
            new_folders.iter().rev().for_each(|folder| drop(at(folder, |it| fs::remove_dir(it))));
            return Err(match stuck.is_empty() {
                true if drafts.len() == 1 => error,
                true => error.within("No file was changed"),
                false => error.within(format_args!("Only these were changed: {}. The cause", stuck.join(", "))),
            });
        }
        Ok(())
    }

    async fn make(
        &self,
        editing: &Editing<'_>,
        file: &Path,
        from: &Option<Content>,
        to: &Option<Content>,
        permissions: &Option<Permissions>,
    ) -> Result<()> {
        let Some(to) = to else {
            let removed = at(file, |file| fs::remove_file(file));
            removed.map_err(|error| Error::internal(format_args!("delete {}", file.display()), error))?;
            self.engine.file_was_written(&self.actor(), file);
            return Ok(());
        };
        self.engine.write_content(editing, &self.actor(), file, from.as_ref(), to).await?;
        if let Some(permissions) = permissions.clone().filter(|_| from.is_none())
            && let Err(error) = open_exact(file, false).and_then(|it| it.set_permissions(permissions))
        {
            // Some file systems have none.
            tracing::warn!(file = %file.display(), %error, "a moved file has not kept its permissions");
        }
        Ok(())
    }
}

pub(crate) fn bounded_diff(diff: &str) -> String {
    match diff.split_at(diff.floor_char_boundary(MAX_DIFF_BYTES)) {
        (all, "") => all.to_owned(),
        (start, rest) => format!("{start}\n[{} more bytes of this diff are not shown.]\n", rest.len()),
    }
}
