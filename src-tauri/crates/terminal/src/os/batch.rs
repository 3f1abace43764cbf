//! Starts a `.cmd` or `.bat` file on a Windows console, with its arguments intact.
//!
//! Windows hands such a file's command line to cmd, which would run what follows a `&` and expand what is between `%`.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

/// Holds the command line. cmd expands it once, and does not look for variables in the result.
const LINE_VARIABLE: &str = "PATCHBAY_BATCH_LINE";
/// cmd takes 8,191 characters in all.
const MAX_LINE: usize = 8000;

#[derive(Debug, PartialEq)]
pub struct Start {
    pub words: Vec<OsString>,
    pub variable: Option<(&'static str, String)>,
}

/// How to start `words`, which any other kind of program takes as they are. `path` is its `PATH`.
pub fn start(words: Vec<OsString>, path: Option<&OsString>) -> Result<Start, &'static str> {
    let is_batch =
        |it: &&Path| it.extension().is_some_and(|it| ["cmd", "bat"].iter().any(|e| it.eq_ignore_ascii_case(e)));
    let Some(file) = words.first().map(Path::new).filter(is_batch) else { return Ok(Start { words, variable: None }) };
    if let Some(direct) = std::fs::read_to_string(file).ok().and_then(|text| behind_npm_launcher(file, &text, path)) {
        let words = direct.into_iter().map(PathBuf::into_os_string).chain(words.into_iter().skip(1)).collect();
        return Ok(Start { words, variable: None });
    }
    let line = words.iter().map(quoted).collect::<Result<Vec<_>, _>>()?.join(" ");
    if line.encode_utf16().count() > MAX_LINE {
        return Err("its arguments are too long for a batch file");
    }
    let windows = PathBuf::from(std::env::var_os("SystemRoot").unwrap_or(r"C:\Windows".into()));
    let options = ["/d", "/e:on", "/v:off", "/c", &format!("%{LINE_VARIABLE}%")].map(OsString::from);
    let words = [windows.join("System32").join("cmd.exe").into()].into_iter().chain(options).collect();
    Ok(Start { words, variable: Some((LINE_VARIABLE, line)) })
}

/// What one of npm's launchers runs. Without cmd in between, an argument can have several lines and any length.
fn behind_npm_launcher(file: &Path, text: &str, path: Option<&OsString>) -> Option<Vec<PathBuf>> {
    let (before, target) =
        text.trim_end().lines().last()?.strip_suffix("%*")?.trim_end().strip_suffix('"')?.rsplit_once(r#""%dp0%\"#)?;
    let folder = file.parent().filter(|_| text.contains("SET dp0=%~dp0") && !target.contains(['"', '%']))?;
    let target = target.split('\\').fold(folder.to_owned(), |path, name| path.join(name));
    if before.is_empty() && target.extension().is_some_and(|it| it == "exe") {
        return Some(vec![target]);
    }
    let options = before.rsplit_once(r#""%_prog%""#).filter(|_| text.contains(r#"SET "_prog=node""#))?.1;
    let on_path = path.into_iter().flat_map(std::env::split_paths).filter(|folder| folder.is_absolute());
    let node = [folder.to_owned()].into_iter().chain(on_path).map(|it| it.join("node.exe")).find(|it| it.is_file())?;
    let is_plain = !options.contains(['"', '%']);
    is_plain.then(|| [node].into_iter().chain(options.split_whitespace().map(Into::into)).chain([target]).collect())
}

/// A quote is doubled, so that cmd never sees the quotes close, and so are the backslashes before one.
fn quoted(word: &OsString) -> Result<String, &'static str> {
    let word = word.to_str().ok_or("a batch file's arguments must be Unicode")?;
    if word.contains(['\r', '\n', '\0']) {
        return Err("a batch file cannot be given an argument with a line break");
    }
    let backslashes = |piece: &str| "\\".repeat(piece.len() - piece.trim_end_matches('\\').len());
    Ok(word.split('"').map(|piece| format!("\"{piece}{}\"", backslashes(piece))).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(words: &[&str]) -> Result<Start, &'static str> {
        start(words.iter().map(OsString::from).collect(), None)
    }

    #[test]
    fn a_program_is_started_as_it_is() {
        let words = vec!["a.exe".into(), "&".into()];
        assert_eq!(started(&["a.exe", "&"]), Ok(Start { words, variable: None }));
    }

    #[test]
    fn a_batch_files_arguments_stay_inside_quotes_and_off_the_command_line() {
        let start = started(&["my tool.CMD", r#"a" & b"#, "%PATH%", r"C:\dir\", r#"\""#, ""]).unwrap();
        let line = r#""my tool.CMD" "a"" & b" "%PATH%" "C:\dir\\" "\\""" """#;
        assert_eq!(start.variable, Some((LINE_VARIABLE, line.to_owned())));
        assert_eq!(start.words[1..], ["/d", "/e:on", "/v:off", "/c", "%PATCHBAY_BATCH_LINE%"]);
    }

    #[test]
    fn what_cmd_would_cut_short_is_refused() {
        assert!(started(&["a.bat", "one\ntwo"]).is_err());
        assert!(started(&["a.bat", &"x".repeat(MAX_LINE)]).is_err());
    }

    #[test]
    fn an_npm_launcher_is_looked_through() {
        let folder = std::env::temp_dir().join(uuid::Uuid::new_v4().to_string());
        let node = folder.join("node.exe");
        std::fs::create_dir(&folder).and_then(|()| std::fs::write(&node, "")).unwrap();
        let behind = |last: &str| {
            let text = format!("SET dp0=%~dp0\r\n  SET \"_prog=node\"\r\n{last}\r\n");
            behind_npm_launcher(Path::new("npm/a.cmd"), &text, Some(&folder.clone().into()))
        };
        let paths = |words: &[&str]| Some(words.iter().map(PathBuf::from).collect());
        let script = r#"title %COMSPEC% & "%_prog%" --no-warnings "%dp0%\node_modules\a\cli.js" %*"#;
        assert_eq!(behind(script), paths(&[node.to_str().unwrap(), "--no-warnings", "npm/node_modules/a/cli.js"]));
        assert_eq!(behind(r#""%dp0%\node_modules\a\a.exe"   %*"#), paths(&["npm/node_modules/a/a.exe"]));
        assert_eq!(behind(r#"python "%dp0%\a.py" %*"#), None);
        std::fs::remove_dir_all(&folder).unwrap();
    }
}
