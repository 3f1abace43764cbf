//! Visits what git would see of a folder, less whatever `read` would refuse or ask about.

use std::fs::FileType;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use ignore::WalkState;
use patchbay_guard::{FileUse, canonical};
use patchbay_model::api::Part;
use patchbay_model::{Code, Error, Result, limits};
use tokio_util::sync::CancellationToken;

use super::bounds::{Bounds, Place};
use super::read::missing;
use crate::builtin::tools::Use;
use crate::workspace::short_path;

const PATIENCE: Duration = Duration::from_secs(30);
/// Room for the notes after the results.
const NOTES: (usize, usize) = (4, 200);

pub struct Walk {
    pub top: Place,
    tool: &'static str,
    bounds: Bounds,
    /// What the rules ask about the top, which the human has answered for all that is in it.
    excused: Vec<Part>,
    stop: CancellationToken,
    deadline: Instant,
    room: usize,
    has_left_out: AtomicBool,
    is_partial: AtomicBool,
}

impl Use {
    /// `pattern` is for the human to see, if they are asked.
    pub(super) async fn walk(&self, tool: &'static str, path: Option<&str>, pattern: Option<&str>) -> Result<Walk> {
        let path = path.filter(|path| !path.is_empty()).unwrap_or(".");
        let text = pattern.map_or_else(|| path.to_owned(), |pattern| format!("{pattern} in {path}"));
        let (bounds, top) = self.permit_reading(tool, path, &text).await?;
        if !top.real.exists() {
            return Err(missing(&top));
        }
        let bounds = bounds.by_rules_alone();
        Ok(Walk {
            excused: bounds.by_rules(tool, &top.named, &top.real, FileUse::Read)?,
            stop: self.stop.clone(),
            deadline: Instant::now() + PATIENCE,
            room: self.room,
            has_left_out: false.into(),
            is_partial: false.into(),
            top,
            tool,
            bounds,
        })
    }
}

impl Walk {
    pub fn name_of(&self, path: &Path) -> String {
        short_path(path, self.bounds.tree())
    }

    pub fn goes_on(&self) -> bool {
        !self.stop.is_cancelled() && Instant::now() < self.deadline
    }

    fn shows(&self, path: &Path, kind: FileType) -> bool {
        let real = if kind.is_symlink() { canonical(path) } else { path.to_owned() };
        let is_excused = |part: &Part| {
            self.excused
                .iter()
                .any(|it| (&it.permission, &it.rule, &it.reason) == (&part.permission, &part.rule, &part.reason))
        };
        // A link's name says nothing of what it leads to.
        let is_harmless =
            |part: &Part| is_excused(part) || (kind.is_symlink() && part.permission == "external_directory");
        self.bounds.by_rules(self.tool, path, &real, FileUse::Read).is_ok_and(|asking| asking.iter().all(is_harmless))
    }

    /// Calls `visit`, on several threads, until it returns false. A link is visited and not followed.
    pub fn run(&self, depth: Option<usize>, visit: impl Fn(&Path, FileType) -> bool + Sync) {
        let (tree, top) = (self.bounds.tree(), &self.top.real);
        let mut walk = crate::files::walk(if top.starts_with(tree) { tree } else { top }, top);
        walk.max_depth(depth).build_parallel().run(|| {
            Box::new(|entry| {
                let Some((kind, entry)) = entry.ok().and_then(|it| Some((it.file_type()?, it))) else {
                    return WalkState::Continue;
                };
                let is_hidden = self.bounds.reason_to_hide(entry.path()).is_some();
                if entry.depth() == 0 && kind.is_dir() {
                    WalkState::Continue
                } else if is_hidden || !self.shows(entry.path(), kind) {
                    self.has_left_out.store(true, Relaxed);
                    // A later rule may allow something in a folder.
                    if is_hidden { WalkState::Skip } else { WalkState::Continue }
                } else if self.goes_on() && visit(entry.path(), kind) {
                    WalkState::Continue
                } else {
                    self.is_partial.store(true, Relaxed);
                    WalkState::Quit
                }
            })
        });
    }

    /// As many of the lines as there is room for, and what is missing from them.
    pub fn report(&self, lines: Vec<String>, if_none: &str) -> Result<String> {
        if self.stop.is_cancelled() {
            return Err(Error::new(Code::Busy, "The search was given up, since the turn was stopped."));
        }
        let (mut text, mut shown) = (String::new(), 0);
        for line in lines.iter().take(limits::MODEL_OUTPUT_LINES - NOTES.0) {
            if text.len() + line.len() + NOTES.1 >= self.room && shown > 0 {
                break;
            }
            text.extend([line, "\n"]);
            shown += 1;
        }
        if lines.is_empty() {
            text.extend([if_none, "\n"]);
        }
        if self.is_partial.load(Relaxed) {
            text += "[The search ended early. Narrow it to see the rest.]\n";
        } else if shown < lines.len() {
            text += &format!("[{} more. Narrow the search to see them.]\n", lines.len() - shown);
        }
        if self.has_left_out.load(Relaxed) {
            text += "[Files that you may not read unasked were passed over.]\n";
        }
        Ok(text)
    }
}
