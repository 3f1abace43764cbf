//! What this machine has and lacks, with how to fix each lack. It contacts nobody, and shows no secret.

mod export;
mod programs;
mod text;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use patchbay_model::api::*;
use patchbay_model::{Error, Result};
pub use programs::desktop_program;
pub use text::report_as_text;

use crate::{Engine, Home, Options};

/// For a program to tell its version, and for the keyring.
pub(crate) const PATIENCE: Duration = Duration::from_secs(5);

pub(crate) fn found(name: &str, detail: impl Into<String>) -> DoctorFinding {
    DoctorFinding { name: name.into(), status: DoctorStatus::Ok, detail: detail.into(), fix: None }
}

pub(crate) fn lacking(
    name: &str,
    status: DoctorStatus,
    detail: impl Into<String>,
    fix: impl Into<String>,
) -> DoctorFinding {
    DoctorFinding { name: name.into(), status, detail: detail.into(), fix: Some(fix.into()) }
}

impl Home {
    pub fn doctor(self) -> BoxFuture<'static, Result<DoctorReport>> {
        Box::pin(self.without_workspace(async |engine| engine.doctor_get(Empty {}).await))
    }

    /// `path` is absolute.
    pub fn export_logs(self, path: Option<String>) -> BoxFuture<'static, Result<FilePath>> {
        Box::pin(self.without_workspace(async |engine| engine.logs_export(LogExport { path }).await))
    }

    /// In an engine on an empty folder, which leaves nothing behind.
    async fn without_workspace<T, Work>(self, work: impl FnOnce(Arc<Engine>) -> Work) -> Result<T>
    where
        Work: Future<Output = Result<T>>,
    {
        let temporary = || {
            let folder = tempfile::Builder::new().prefix("patchbay-doctor-").tempdir();
            folder.map_err(|error| Error::internal("make a temporary folder", error))
        };
        let (data, folder) = (temporary()?, temporary()?);
        let (home, root) = (self.for_one_task(data.path()), PathBuf::from(folder.path()));
        let options = Options { home, folder: root, first_terminal: false, starts_in_turn: false };
        let engine = Engine::open(options, String::new()).await?;
        let result = work(engine.clone()).await;
        engine.close().await;
        result
    }
}

impl Engine {
    pub(crate) async fn doctor_get(self: &Arc<Self>, _: Empty) -> Result<DoctorReport> {
        self.environment.load_login().await;
        let (shells, agents, confinement, providers, programs, keyring) = tokio::join!(
            self.examine_shells(),
            self.examine_agents(),
            self.examine_confinement(),
            self.examine_providers(),
            self.examine_programs(),
            examine_keyring(),
        );
        Ok(DoctorReport {
            version: env!("CARGO_PKG_VERSION").into(),
            platform: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            shells,
            agents: agents?,
            confinement: vec![confinement?],
            providers,
            system: programs.into_iter().chain([keyring, self.examine_data_folder()]).collect(),
            configuration: self.examine_configuration(),
        })
    }

    async fn examine_confinement(self: &Arc<Self>) -> Result<DoctorFinding> {
        let name = if cfg!(target_os = "macos") { "Seatbelt" } else { "bubblewrap" };
        Ok(match self.sandbox_get(SandboxQuery { again: Some(true) }).await?.problem {
            None => found(name, "A test sandbox started, and kept its files from being changed."),
            Some(problem) => lacking(name, DoctorStatus::Warning, "Nothing can be confined.", problem),
        })
    }

    fn examine_data_folder(&self) -> DoctorFinding {
        let folder: PathBuf = self.home.data_path("").components().collect();
        let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok()).unwrap_or(&folder);
        let written = tempfile::tempfile_in(nearest).and_then(|mut file| std::io::Write::write_all(&mut file, b"test"));
        match written {
            Ok(()) => found("Data folder", folder.to_string_lossy()),
            Err(error) => lacking(
                "Data folder",
                DoctorStatus::Error,
                format!("{} cannot be written to: {error}.", folder.display()),
                "Make it a writable folder with free space, or set PATCHBAY_HOME to another.",
            ),
        }
    }

    fn examine_configuration(&self) -> Vec<DoctorFinding> {
        self.follow_config();
        let ([path, _], problems) = (self.settings.paths(), self.settings.problems());
        if problems.is_empty() {
            let detail =
                if path.exists() { "It has no mistakes." } else { "There is none yet, so the defaults apply." };
            return vec![found(&path.to_string_lossy(), detail)];
        }
        let describe = |problem: ConfigProblem| {
            let status = match problem.severity {
                ConfigSeverity::Error => DoctorStatus::Error,
                ConfigSeverity::Warning => DoctorStatus::Warning,
            };
            let fix = match problem.line {
                Some(line) => format!("Change line {line}. Patchbay follows the file as it is saved."),
                None => "Make it a text file that you can read.".into(),
            };
            lacking(&problem.place(), status, problem.message, fix)
        };
        problems.into_iter().map(describe).collect()
    }
}

async fn examine_keyring() -> DoctorFinding {
    let detail = "Keys and plugins' passwords cannot be stored.";
    let start = "Or start one, such as GNOME Keyring or KWallet.";
    match tokio::time::timeout(PATIENCE, patchbay_providers::keys::check_keyring()).await {
        Ok(Ok(())) => found("Keyring", "It is there to store keys."),
        Ok(Err(error)) if cfg!(target_os = "linux") => {
            lacking("Keyring", DoctorStatus::Missing, detail, format!("{error} {start}"))
        }
        Ok(Err(error)) => lacking("Keyring", DoctorStatus::Missing, detail, error.message),
        Err(_) => lacking("Keyring", DoctorStatus::Warning, "It did not answer in time.", "Unlock it."),
    }
}
