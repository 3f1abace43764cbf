//! Turns a patch, or two versions of a file, into numbered lines.

use std::time::Duration;

use patchbay_model::api::{DiffLine, FileDiff, Hunk, Opaque};

use crate::documents::Spelling;

/// A larger file is not compared.
pub(crate) const MAX_DIFF_BYTES: usize = 4 << 20;
const MAX_LINES: usize = 10_000;
const MAX_LINE_BYTES: usize = 2_000;
const CONTEXT: usize = 3;
/// After this the diff is still right, but no longer the shortest.
const DIFF_TIME: Duration = Duration::from_secs(1);

#[derive(Default)]
struct Builder {
    diff: FileDiff,
    lines: usize,
}

impl Builder {
    fn hunk(&mut self, header: &str) {
        if self.lines < MAX_LINES {
            self.diff.hunks.push(Hunk { header: header.to_owned(), lines: Vec::new() });
        }
    }

    fn line(&mut self, old: Option<u32>, new: Option<u32>, text: &str) {
        self.lines += 1;
        self.diff.truncated |= self.lines > MAX_LINES || text.len() > MAX_LINE_BYTES;
        if let Some(hunk) = self.diff.hunks.last_mut().filter(|_| self.lines <= MAX_LINES) {
            let text = match text.len() > MAX_LINE_BYTES {
                true => format!("{}…\n", &text[..text.floor_char_boundary(MAX_LINE_BYTES)]),
                false => text.to_owned(),
            };
            hunk.lines.push(DiffLine { old, new, text });
        }
    }
}

pub(crate) fn opaque(reason: Opaque) -> FileDiff {
    FileDiff { opaque: Some(reason), ..FileDiff::default() }
}

pub(crate) fn between(old: &[u8], new: &[u8]) -> FileDiff {
    if old == new {
        return FileDiff::default();
    }
    if old.len().max(new.len()) > MAX_DIFF_BYTES {
        return opaque(Opaque::TooLarge);
    }
    let Some(((old, _), (new, _))) = Spelling::decode(old).zip(Spelling::decode(new)) else {
        return opaque(Opaque::Binary);
    };
    // As for git, a carriage return alone ends no line.
    let [old, new] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
    let changes = similar::TextDiff::configure().timeout(DIFF_TIME).diff_slices(&old, &new);
    let (mut builder, number) = (Builder::default(), |index: Option<usize>| u32::try_from(index? + 1).ok());
    for group in changes.grouped_ops(CONTEXT) {
        builder.hunk(&similar::udiff::UnifiedHunkHeader::new(&group).to_string());
        for change in group.iter().flat_map(|op| changes.iter_changes(op)) {
            builder.line(number(change.old_index()), number(change.new_index()), change.value());
        }
    }
    builder.diff
}

/// Reads what git printed for one file.
pub(super) fn from_patch(patch: &str) -> FileDiff {
    // Inside a hunk, the numbers of the next lines.
    let (mut builder, mut next, mut old_mode) = (Builder::default(), None, "");
    let mut lines = patch.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        match (line.split_at_checked(1), &mut next) {
            (Some((sign @ (" " | "-" | "+"), text)), Some((old, new))) => {
                let is_unended = lines.next_if(|line| line.starts_with('\\')).is_some();
                let text = text.strip_suffix('\n').filter(|_| is_unended).unwrap_or(text);
                let take = |number: &mut u32| std::mem::replace(number, *number + 1);
                builder.line((sign != "+").then(|| take(old)), (sign != "-").then(|| take(new)), text);
            }
            _ => {
                let line = line.trim_end();
                next = starts(line);
                if next.is_some() {
                    builder.hunk(line);
                } else if let Some(mode) = line.strip_prefix("old mode 100") {
                    old_mode = mode;
                } else if let Some(mode) = line.strip_prefix("new mode 100") {
                    builder.diff.modes = Some((old_mode.to_owned(), mode.to_owned()));
                } else if line.starts_with("Binary files ") {
                    builder.diff.opaque = Some(Opaque::Binary);
                }
            }
        }
    }
    builder.diff
}

/// The first lines of `@@ -1,2 +1,3 @@`.
fn starts(header: &str) -> Option<(u32, u32)> {
    let (old, new) = header.strip_prefix("@@ -")?.split_once(" +")?;
    let first = |range: &str| range.split([',', ' ']).next()?.parse().ok();
    first(old).zip(first(new))
}
