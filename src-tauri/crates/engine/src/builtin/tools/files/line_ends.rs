//! A model reads and writes `\n` alone, and a file keeps the line ends that it has.

use std::borrow::Cow;
use std::time::Duration;

use similar::{DiffTag, TextDiff};

/// After this the diff is still right, but no longer the shortest.
pub const DIFF_TIME: Duration = Duration::from_millis(500);

/// Each line with its end. A carriage return alone ends a line only in a file that has no other kind.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    text.split_inclusive(end).map(move |line| {
        let body = line.strip_suffix("\r\n").or(line.strip_suffix(end)).unwrap_or(line);
        line.split_at(body.len())
    })
}

pub fn plain(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => lines(text).flat_map(|(body, end)| [body, if end.is_empty() { "" } else { "\n" }]).collect(),
        false => text.into(),
    }
}

/// Gives `new`, which is plain, the line ends of `old`. Where those are mixed, a line takes that of the one it replaces.
pub fn restore(old: &str, new: String) -> String {
    let (bodies, ends): (Vec<_>, Vec<_>) = lines(old).unzip();
    let ends = ends.strip_suffix(&[""]).unwrap_or(&ends);
    let Some(first) = ends.first() else { return new };
    if ends.iter().all(|end| end == first) {
        return if *first == "\n" { new } else { new.replace('\n', first) };
    }
    let new_bodies: Vec<_> = new.split_terminator('\n').collect();
    let mut restored = String::with_capacity(new.len());
    for op in TextDiff::configure().timeout(DIFF_TIME).diff_slices(&bodies, &new_bodies).ops() {
        let (tag, from, to) = op.as_tag_tuple();
        for (step, index) in to.enumerate() {
            let like = if tag == DiffTag::Insert {
                from.start.saturating_sub(1)
            } else {
                (from.start + step).min(from.end - 1)
            };
            let has_end = index + 1 < new_bodies.len() || new.ends_with('\n');
            restored.extend([new_bodies[index], if has_end { ends[like.min(ends.len() - 1)] } else { "" }]);
        }
    }
    restored
}
