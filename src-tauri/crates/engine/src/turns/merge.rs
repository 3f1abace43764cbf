//! A three-way merge of lines, which keeps every byte.

use std::ops::Range;
use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};

/// After this an edit is taken to be wider than it is, which can only make a conflict.
const DIFF_TIME: Duration = Duration::from_secs(2);

/// Lines of the base, and what takes their place.
type Edit<'a> = (Range<usize>, &'a [&'a [u8]]);

/// `None` if the two sides edit the same lines differently, or lines that touch.
pub(super) fn merge(base: &[u8], ours: &[u8], theirs: &[u8]) -> Option<Vec<u8>> {
    let [base, ours, theirs] =
        [base, ours, theirs].map(|text| text.split_inclusive(|byte| *byte == b'\n').collect::<Vec<_>>());
    let mut all = [edits(&base, &ours), edits(&base, &theirs)].concat();
    all.sort_by_key(|(lines, _)| lines.start);
    all.dedup();
    if all.windows(2).any(|pair| pair[1].0.start <= pair[0].0.end) {
        return None;
    }
    let (mut merged, mut done) = (Vec::new(), 0);
    for (lines, replacement) in all {
        merged.extend(base[done..lines.start].iter().chain(replacement).copied().flatten());
        done = lines.end;
    }
    merged.extend(base[done..].iter().copied().flatten());
    Some(merged)
}

/// Between any two there is a line that is kept.
fn edits<'a>(base: &[&'a [u8]], side: &'a [&'a [u8]]) -> Vec<Edit<'a>> {
    let ops = capture_diff_slices_deadline(Algorithm::Myers, base, side, Some(Instant::now() + DIFF_TIME));
    let kept = ops.iter().filter(|op| op.tag() == DiffTag::Equal).map(|op| (op.old_range(), op.new_range()));
    let (mut edits, mut old, mut new) = (Vec::new(), 0, 0);
    for (in_base, in_side) in kept.chain([(base.len()..base.len(), side.len()..side.len())]) {
        if (old, new) != (in_base.start, in_side.start) {
            edits.push((old..in_base.start, &side[new..in_side.start]));
        }
        (old, new) = (in_base.end, in_side.end);
    }
    edits
}

#[cfg(test)]
mod tests {
    use super::merge;

    fn merged(base: &str, ours: &str, theirs: &str) -> Option<String> {
        let lines = |letters: &str| letters.bytes().flat_map(|letter| [letter, b'\n']).collect::<Vec<_>>();
        let merged = merge(&lines(base), &lines(ours), &lines(theirs))?;
        Some(String::from_utf8_lossy(&merged).replace('\n', ""))
    }

    #[test]
    fn edits_with_a_line_between_them_are_both_kept() {
        assert_eq!(merged("abcde", "Xbcde", "abYZe").as_deref(), Some("XbYZe"));
        assert_eq!(merged("abc", "Xabc", "abcY").as_deref(), Some("XabcY"));
        assert_eq!(merged("abcde", "aXcd", "aXcde").as_deref(), Some("aXcd"));
    }

    #[test]
    fn edits_that_overlap_or_touch_conflict() {
        for (ours, theirs) in [("aXc", "aYc"), ("Xbc", "aYc"), ("abcX", "abcY"), ("", "abXc")] {
            assert_eq!(merged("abc", ours, theirs), None, "{ours} and {theirs}");
        }
    }

    #[test]
    fn one_sides_edits_alone_give_that_side() {
        let word =
            |number: u32| (0..number % 7).map(move |at| char::from(b'a' + (number / 7 / 3u32.pow(at) % 3) as u8));
        for (base, side) in (0..5000).step_by(37).flat_map(|base| (0..5000).step_by(41).map(move |it| (base, it))) {
            let (base, side): (String, String) = (word(base).collect(), word(side).collect());
            assert_eq!(merged(&base, &base, &side), Some(side), "from {base}");
        }
    }
}
