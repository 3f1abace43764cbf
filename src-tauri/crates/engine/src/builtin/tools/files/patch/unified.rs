//! Reads a unified diff, git's included. Models miscount, so a hunk ends where the next thing begins.

use patchbay_model::Result;

use super::hunk::Hunk;
use super::{Step, mistake};

const UNSUPPORTED: [&str; 6] =
    ["GIT binary patch", "Binary files ", "new mode ", "copy from ", "new file mode 120", "new file mode 160"];

pub fn parse(lines: &[&str]) -> Result<Vec<Step>> {
    // `is_heading` holds from `diff --git` to the file's first hunk.
    let (mut steps, mut is_heading, mut is_in_hunk, mut index) = (Vec::<Step>::new(), false, false, 0);
    while let Some(line) = lines.get(index) {
        // A hunk's last lines may remove `-- a` and add `++ b`.
        let ends_hunk = is_in_hunk && steps.last().and_then(|it| it.hunks.last()).is_some_and(Hunk::lacks_one_pair);
        if let Some(paths) = line.strip_prefix("diff --git ") {
            let path = same_twice(paths);
            steps.push(Step { from: path.clone(), to: path, ..Step::default() });
            (is_heading, is_in_hunk) = (true, false);
        } else if let Some((from, to)) = headers(&lines[index..])
            .filter(|(from, _)| !ends_hunk || lines[index].starts_with("--- a/") || from.is_none())
        {
            let is_executable = steps.pop_if(|_| is_heading).is_some_and(|step| step.is_executable);
            steps.push(Step { from, to, is_executable, hunks: Vec::new() });
            (is_heading, is_in_hunk, index) = (false, false, index + 1);
        } else if line.starts_with("diff -") || line.starts_with("Index: ") {
            is_in_hunk = false;
        } else if let Some(step) = steps.last_mut() {
            if is_in_hunk || line.starts_with("@@") || (!is_heading && step.hunks.is_empty() && !line.is_empty()) {
                Hunk::read(&mut step.hunks, line);
                (is_heading, is_in_hunk) = (false, true);
            } else if UNSUPPORTED.iter().any(|start| line.starts_with(start)) {
                return Err(mistake(
                    index,
                    "asks for what only the shell can do: a mode, a link, a copy or binary data",
                ));
            } else if let Some(path) = line.strip_prefix("rename from ") {
                step.from = Some(unquoted(path));
            } else if let Some(path) = line.strip_prefix("rename to ") {
                step.to = Some(unquoted(path));
            } else if let Some(mode) = line.strip_prefix("new file mode ") {
                (step.from, step.is_executable) = (None, mode.ends_with("755"));
            } else if line.starts_with("deleted file mode ") {
                step.to = None;
            }
        }
        index += 1;
    }
    match steps.iter().any(|step| step.from.is_none() && step.to.is_none()) {
        true => Err(patchbay_model::Error::invalid("No file was changed. A part of the patch names no file.")),
        false => Ok(steps),
    }
}

/// The paths in a pair of `---` and `+++` lines.
fn headers(lines: &[&str]) -> Option<(Option<String>, Option<String>)> {
    let [from, to, rest @ ..] = lines else { return None };
    let path = |text: &str| Some(unquoted(text.split('\t').next()?.trim())).filter(|path| path != "/dev/null");
    let (from, to) = (path(from.strip_prefix("--- ")?), path(to.strip_prefix("+++ ")?));
    let strip = |path: &Option<String>, prefix| match path {
        Some(path) => path.strip_prefix(prefix).map(|rest| Some(rest.to_owned())),
        None => Some(None),
    };
    match strip(&from, "a/").zip(strip(&to, "b/")) {
        Some(gits) => Some(gits),
        None if from != to && from.is_some() && to.is_some() && !rest.first()?.starts_with("@@") => None,
        // As in `diff -u notes.orig notes`, which moves nothing.
        None if from.is_some() && to.is_some() => Some((to.clone(), to)),
        None => Some((from, to)),
    }
}

/// The path in `a/PATH b/PATH`, which may have spaces.
fn same_twice(paths: &str) -> Option<String> {
    let (first, second) = paths.split_at_checked(paths.len() / 2)?;
    let path = unquoted(first).strip_prefix("a/")?.to_owned();
    (unquoted(second.trim_start()).strip_prefix("b/") == Some(&path)).then_some(path)
}

/// Git writes an unusual path as a C string.
fn unquoted(path: &str) -> String {
    let Some(quoted) = path.strip_prefix('"').and_then(|it| it.strip_suffix('"')) else { return path.to_owned() };
    let (mut bytes, mut rest) = (Vec::new(), quoted.as_bytes());
    loop {
        let (byte, length) = match rest {
            [] => return String::from_utf8_lossy(&bytes).into_owned(),
            [b'\\', a @ b'0'..=b'3', b @ b'0'..=b'7', c @ b'0'..=b'7', ..] => {
                ((a & 7) << 6 | (b & 7) << 3 | (c & 7), 4)
            }
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', escaped, ..] => (*escaped, 2),
            [byte, ..] => (*byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}
