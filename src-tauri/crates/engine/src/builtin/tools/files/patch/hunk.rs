//! One run of changed lines. It is placed by its text, and its line number only chooses between equal places.

use patchbay_model::{Code, Error, Result};

use crate::builtin::tools::files::edit::nearest;

#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Kept,
    /// An empty line with no sign: a kept one whose space was lost, or only a gap after the hunk.
    Blank,
    Removed,
    Added,
}

#[derive(Default)]
pub struct Hunk {
    /// The first old line, and how many old and new lines the header claims.
    numbers: Option<[usize; 3]>,
    /// Lines that come before it, as in `@@ fn total(`.
    anchors: Vec<String>,
    lines: Vec<(Sign, String)>,
    pub is_at_end: bool,
    /// Whether the file ends in a line end afterwards, if the hunk says.
    is_ended: Option<bool>,
}

impl Hunk {
    /// Takes the next line of a file's part of the patch.
    pub fn read(hunks: &mut Vec<Self>, line: &str) {
        let header = line.strip_prefix("@@").map(str::trim);
        if hunks.last().is_none_or(|last| header.is_some() && last.body().next().is_some()) {
            hunks.push(Self::default());
        }
        let Some(hunk) = hunks.last_mut() else { return };
        if let Some(header) = header {
            let anchor = header.rsplit("@@").next().unwrap_or_default().trim();
            (hunk.numbers, hunk.lines) = (numbers(header), Vec::new());
            hunk.anchors.extend((hunk.numbers.is_none() && !anchor.is_empty()).then(|| anchor.to_owned()));
            return;
        }
        let (sign, text) = match line.split_at_checked(1) {
            Some(("\\", note)) if note.starts_with(" No newline") => {
                let is_of_old = hunk.lines.last().is_some_and(|(sign, _)| *sign == Sign::Removed);
                (hunk.is_ended, hunk.is_at_end) = (hunk.is_ended.filter(|it| !it).or(Some(is_of_old)), true);
                return;
            }
            Some(("+", text)) => (Sign::Added, text),
            Some(("-", text)) => (Sign::Removed, text),
            Some((" ", text)) => (Sign::Kept, text),
            _ => (if line.is_empty() { Sign::Blank } else { Sign::Kept }, line),
        };
        hunk.lines.push((sign, text.to_owned()));
    }

    fn body(&self) -> impl Iterator<Item = (Sign, &str)> {
        let length = self.lines.iter().rposition(|(sign, _)| *sign != Sign::Blank).map_or(0, |last| last + 1);
        self.lines[..length].iter().map(|(sign, text)| (*sign, text.as_str()))
    }

    /// Whether its header claims just one more old line and one more new.
    pub fn lacks_one_pair(&self) -> bool {
        let count = |without| self.lines.iter().filter(|(sign, _)| *sign != without).count() + 1;
        self.numbers.is_some_and(|[_, old, new]| (old, new) == (count(Sign::Added), count(Sign::Removed)))
    }

    /// The index of its first old line, preferably from `after` on.
    fn place(&self, lines: &[&str], old: &[&str], after: usize) -> Result<usize, String> {
        let below = |from: usize, anchor: &String| {
            let find = |is_it: &dyn Fn(&str) -> bool| lines[from..].iter().position(|line| is_it(line.trim()));
            find(&|line| line == anchor).or_else(|| find(&|line| line.contains(anchor))).map(|at| from + at)
        };
        let anchor = self.anchors.iter().try_fold(after, below).filter(|_| !self.anchors.is_empty());
        if old.is_empty() {
            return match (anchor, self.numbers) {
                _ if self.is_at_end => Ok(lines.len()),
                (Some(anchor), _) => Ok(anchor + 1),
                (None, _) if !self.anchors.is_empty() => Err("follows a line that is not in the file.".to_owned()),
                (None, numbers) => Ok(numbers.map_or(lines.len(), |[line, ..]| line.min(lines.len()))),
            };
        }
        let places_by = |tidy: fn(&str) -> &str| -> Vec<usize> {
            let is_at = |window: &[&str]| window.iter().zip(old).all(|(a, b)| tidy(a) == tidy(b));
            lines.windows(old.len()).enumerate().filter(|(_, window)| is_at(window)).map(|(at, _)| at).collect()
        };
        let mut places =
            Some(places_by(|line| line)).filter(|it| !it.is_empty()).unwrap_or_else(|| places_by(str::trim_end));
        if let Some(first) = places.iter().position(|at| *at >= anchor.unwrap_or(after)) {
            places.drain(..first);
        }
        match (&places[..], self.numbers) {
            ([], _) => Err(format!("does not match the file. {}", nearest(&lines.join("\n"), &old.join("\n")))),
            ([only], _) => Ok(*only),
            ([.., last], _) if self.is_at_end && last + old.len() == lines.len() => Ok(*last),
            ([first, ..], None) if anchor.is_some_and(|anchor| *first >= anchor) => Ok(*first),
            (all, Some([line, ..])) => {
                Ok(all.iter().copied().min_by_key(|at| (at + 1).abs_diff(line)).unwrap_or_default())
            }
            ([first, second, ..], None) => Err(format!(
                "matches both at line {} and at line {}. Give it more lines of context.",
                first + 1,
                second + 1
            )),
        }
    }
}

/// From `-12,3 +12,4 @@`.
fn numbers(header: &str) -> Option<[usize; 3]> {
    let mut ranges = header.split_whitespace();
    let mut range = |sign| {
        let range: &str = ranges.next()?.strip_prefix(sign)?;
        let (start, count) = range.split_once(',').unwrap_or((range, "1"));
        start.parse::<usize>().ok().zip(count.parse::<usize>().ok())
    };
    let ((line, old), (_, new)) = (range('-')?, range('+')?);
    Some([line, old, new])
}

/// Both texts have plain line ends.
pub fn apply_all(text: &str, hunks: &[Hunk]) -> Result<String> {
    let lines: Vec<_> = text.split_terminator('\n').collect();
    let refuse = |index: usize, why: &str| Error::new(Code::Conflict, format!("Hunk {} {why}", index + 1));
    let (mut placed, mut after) = (Vec::new(), 0);
    for (index, hunk) in hunks.iter().enumerate().filter(|(_, hunk)| hunk.body().next().is_some()) {
        // In a new file, a line with no sign can only be a new one.
        let is_old = |(sign, _): &(Sign, &str)| *sign != Sign::Added && !(*sign == Sign::Blank && lines.is_empty());
        let old: Vec<_> = hunk.body().filter(is_old).map(|(_, line)| line).collect();
        let start = hunk.place(&lines, &old, after).map_err(|why| refuse(index, &why))?;
        // The next hunk's context may share this one's last lines.
        let kept_at_end =
            hunk.body().fold(0, |run, (sign, _)| if matches!(sign, Sign::Kept | Sign::Blank) { run + 1 } else { 0 });
        after = start + old.len().saturating_sub(kept_at_end);
        placed.push((start, index, hunk));
    }
    placed.sort_by_key(|(start, index, _)| (*start, *index));

    let (mut new, mut copied) = (Vec::new(), 0);
    for (start, index, hunk) in placed {
        let mut at = start;
        for (sign, line) in hunk.body() {
            match sign {
                Sign::Blank if lines.is_empty() => new.push(line),
                Sign::Kept | Sign::Blank => at += 1,
                _ if at < copied => return Err(refuse(index, "changes lines that another hunk changes too.")),
                Sign::Added | Sign::Removed => {
                    new.extend(&lines[copied..at]);
                    new.extend((sign == Sign::Added).then_some(line));
                    at += usize::from(sign == Sign::Removed);
                    copied = at;
                }
            }
        }
    }
    new.extend(&lines[copied..]);
    let is_ended = hunks.iter().find_map(|hunk| hunk.is_ended).unwrap_or(text.is_empty() || text.ends_with('\n'));
    Ok(new.join("\n") + if is_ended && !new.is_empty() { "\n" } else { "" })
}
