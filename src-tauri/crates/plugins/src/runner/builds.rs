//! What is made from a plugin's source and kept by its digest: a compiled program, or a tidied script.

use std::collections::HashMap;
use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fs, io};

use parking_lot::Mutex;
use patchbay_model::api::{FailureCause, PluginFailure};
use sha2::{Digest, Sha256};

use super::environment::find;
use super::process::Processes;
use super::{Invocation, Job, Outcome, not_started};
use crate::language::{BOM, Language, extension};

const COMPILE_TIMEOUT: Duration = Duration::from_secs(5 * 60);
/// A build that is still wanted after this long is simply made again.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) struct Builds {
    /// Its files are named `PATH-CONTENT`, by the digests of the two.
    folder: PathBuf,
    /// For each plugin, the last build that its compiler did not make, and why.
    failed: Mutex<HashMap<PathBuf, (PathBuf, PluginFailure)>>,
}

impl Builds {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, failed: Mutex::default() }
    }

    pub fn forget_failure(&self, plugin: &Path) {
        self.failed.lock().remove(plugin);
    }

    /// Compiles a copy, so that the program is made of the bytes that the digest and the human's trust cover.
    pub async fn compiled(&self, job: &Job, processes: &Arc<Processes>) -> Outcome<PathBuf> {
        let program = self.place(&job.path, &job.source, EXE_SUFFIX);
        if program.is_file() {
            return Ok(program);
        }
        if let Some((_, failure)) = self.failed.lock().get(&job.path).filter(|(build, _)| *build == program) {
            return Err(PluginFailure { at: chrono::Utc::now(), ..failure.clone() });
        }
        let (compiler, args, extension): (_, &[&str], _) = match job.language {
            Language::Go => ("go", &["build"], "go"),
            Language::Dart => ("dart", &["compile", "exe"], "dart"),
            _ => ("rustc", &["--edition=2021", "-Copt-level=2", "-Cstrip=symbols", "-Awarnings"], "rs"),
        };
        let compiler = find(compiler, &job.environment, job.folder()).ok_or_else(|| {
            not_started(format!("It needs the compiler `{compiler}`, which was not found on PATH. Install it."))
        })?;
        let scratch =
            self.make_folder().and_then(|()| tempfile::tempdir_in(&self.folder)).map_err(|it| self.unusable(&it))?;
        let (input, output) = (format!("plugin.{extension}"), format!("plugin{EXE_SUFFIX}"));
        let source = job.source.strip_prefix(BOM).unwrap_or(&job.source);
        fs::write(scratch.path().join(&input), source).map_err(|error| self.unusable(&error))?;

        let args = args.iter().copied().chain(["-o", &output, &input]).map(OsString::from).collect();
        let (cwd, variables) = (scratch.path().to_owned(), job.environment.clone());
        let compile = Invocation { program: compiler, args, cwd, variables };
        processes.run(compile, None, COMPILE_TIMEOUT).await.map_err(|failure| {
            let message = match failure.cause {
                FailureCause::Crash => "It does not compile.".into(),
                _ => format!("The compiler failed. {}", failure.message),
            };
            let has_run = failure.cause != FailureCause::NotStarted;
            let failure = PluginFailure { cause: FailureCause::NotStarted, message, ..failure };
            if has_run {
                self.failed.lock().insert(job.path.clone(), (program.clone(), failure.clone()));
            }
            failure
        })?;
        fs::rename(scratch.path().join(output), &program).map_err(|error| self.unusable(&error))?;
        self.prune(&job.path, &program);
        Ok(program)
    }

    /// A file that holds `text`, to run in the place of `plugin`.
    pub fn copy(&self, plugin: &Path, text: &[u8]) -> Outcome<PathBuf> {
        let copy = self.place(plugin, text, &format!(".{}", extension(plugin)));
        let write = || {
            self.make_folder()?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(text)?;
            file.persist(&copy)?;
            self.prune(plugin, &copy);
            Ok(())
        };
        if !copy.is_file() {
            write().map_err(|error| self.unusable(&error))?;
        }
        Ok(copy)
    }

    fn place(&self, plugin: &Path, content: &[u8], suffix: &str) -> PathBuf {
        self.folder.join(format!("{}-{}{suffix}", digest(plugin.as_os_str().as_encoded_bytes()), digest(content)))
    }

    fn make_folder(&self) -> io::Result<()> {
        fs::create_dir_all(&self.folder)
    }

    /// Removes the plugin's earlier builds, and everything old.
    fn prune(&self, plugin: &Path, newest: &Path) {
        let start = digest(plugin.as_os_str().as_encoded_bytes());
        for entry in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            let (path, age) = (entry.path(), entry.metadata().ok().and_then(|it| it.modified().ok()?.elapsed().ok()));
            let is_earlier = entry.file_name().to_string_lossy().starts_with(&start);
            if path != newest && (is_earlier || age.is_some_and(|age| age > KEPT_FOR)) {
                // What is in use, or already gone, can wait for the next time.
                let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
            }
        }
    }

    fn unusable(&self, error: &io::Error) -> PluginFailure {
        not_started(format!("Its build could not be written to {}: {error}", self.folder.display()))
    }
}

/// 128 bits, in hexadecimal.
pub(super) fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes)[..16].iter().map(|byte| format!("{byte:02x}")).collect()
}
