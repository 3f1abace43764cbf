//! Reads the `*** Begin Patch` format, which OpenAI's models are trained on.

use patchbay_model::Result;

use super::hunk::Hunk;
use super::{Step, mistake};

/// Each heading, with whether the file is there before and after.
const HEADINGS: [(&str, bool, bool); 3] =
    [("*** Add File:", false, true), ("*** Delete File:", true, false), ("*** Update File:", true, true)];

pub fn begins_a_step(line: &str) -> bool {
    step_of(line).is_some()
}

fn step_of(line: &str) -> Option<Step> {
    HEADINGS.iter().find_map(|&(heading, was, stays)| {
        let path = line.strip_prefix(heading)?.trim();
        Some(Step { from: was.then(|| path.to_owned()), to: stays.then(|| path.to_owned()), ..Step::default() })
    })
}

pub fn parse(lines: &[&str]) -> Result<Vec<Step>> {
    let (mut steps, mut is_open) = (Vec::<Step>::new(), false);
    for (index, line) in lines.iter().enumerate() {
        if let Some(step) = step_of(line) {
            steps.push(step);
            is_open = true;
            continue;
        }
        let Some(step) = steps.last_mut().filter(|_| is_open) else { continue };
        match line.strip_prefix("*** ").map(str::trim_end) {
            Some("End Patch") => is_open = false,
            Some("End of File") => step.hunks.last_mut().into_iter().for_each(|hunk| hunk.is_at_end = true),
            Some(other) => match other.strip_prefix("Move to:").filter(|_| step.from == step.to) {
                Some(path) => step.to = Some(path.trim().to_owned()),
                None => return Err(mistake(index, "is no heading that belongs here")),
            },
            None if step.from.is_none() && line.starts_with("@@") => {}
            None if step.from.is_none() && !line.is_empty() && !line.starts_with(['+', '\\']) => {
                return Err(mistake(index, "must begin with `+`, since the file is new"));
            }
            None => Hunk::read(&mut step.hunks, line),
        }
    }
    // An answer that ran out of room would add half a file.
    if is_open && lines.iter().any(|line| line.trim() == "*** Begin Patch") {
        return Err(mistake(lines.len() - 1, "is its last, and `*** End Patch` is missing. Send all of it again"));
    }
    Ok(steps)
}
