//! Runs a plugin, or the command of one of its items, as a child process.

mod builds;
mod click;
pub(crate) mod environment;
mod own_program;
mod process;
mod script;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::{FailureCause, PluginCommand, PluginFailure, PluginHost};

use self::builds::Builds;
use self::own_program::OwnProgram;
use self::process::Processes;
use crate::helper::{self, Request};
use crate::language::{Language, Shebang};

pub type Variables = BTreeMap<OsString, OsString>;
type Outcome<T> = Result<T, PluginFailure>;

/// One run of a plugin.
#[derive(Clone)]
pub struct Job {
    /// The file as it is on disk, by its absolute path.
    pub path: PathBuf,
    pub source: Vec<u8>,
    pub language: Language,
    pub host: Option<PluginHost>,
    pub settings: BTreeMap<String, String>,
    /// The JSON file behind `crossbar.storageGet`. It and its folder are made when needed.
    pub storage: PathBuf,
    /// What the plugin's own variables are added to.
    pub environment: Variables,
    pub is_dark: bool,
    pub menu_open: bool,
    /// Whether someone else could change the file, so that `source` is run in its place where the language allows.
    pub is_pinned: bool,
}

/// A process to start.
#[derive(Clone)]
pub struct Invocation {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub cwd: PathBuf,
    /// All of them.
    pub variables: Variables,
}

/// When the last clone has gone, so have the daemons that its plugins left.
#[derive(Clone)]
pub struct Runner(Arc<Inner>);

struct Inner {
    plugins_folder: PathBuf,
    config_folder: PathBuf,
    builds: Builds,
    own_program: OwnProgram,
    processes: Arc<Processes>,
}

impl Runner {
    /// `data` is the data folder, in which it keeps `plugin-builds` and `plugin-commands`.
    pub fn new(data: PathBuf, plugins_folder: PathBuf, config_folder: PathBuf) -> Self {
        let data = std::path::absolute(&data).unwrap_or(data);
        let builds = Builds::new(data.join("plugin-builds"));
        let own_program = OwnProgram::locate(data.join("plugin-commands"));
        Self(Arc::new(Inner { plugins_folder, config_folder, builds, own_program, processes: Arc::default() }))
    }

    /// What the plugin printed. Dropping the future ends its whole tree.
    pub fn run(&self, job: Job) -> BoxFuture<'static, Result<Vec<u8>, PluginFailure>> {
        let runner = self.clone();
        async move {
            let (invocation, input) = runner.prepare(&job).await?;
            let is_embedded = input.is_some();
            let printed = runner.0.processes.run(invocation, input, job.timeout()).await;
            if is_embedded { printed.map_err(helper::explain) } else { printed }
        }
        .boxed()
    }

    /// Content that did not compile is not compiled again until this is called.
    pub fn forget_failed_build(&self, file: &Path) {
        self.0.builds.forget_failure(file);
    }

    /// Runs an item's command out of sight. Neither it nor what it opens is ever ended: a command that takes longer
    /// than a run of the plugin may is left running, and counts as done.
    pub fn act(&self, job: &Job, command: &PluginCommand) -> BoxFuture<'static, Result<(), PluginFailure>> {
        let (invocation, patience) = (self.invocation(job, command), job.timeout());
        async move { click::run(invocation?, patience).await }.boxed()
    }

    /// What a click on an item starts, for a Terminal to run.
    pub fn invocation(&self, job: &Job, command: &PluginCommand) -> Result<Invocation, PluginFailure> {
        click::plan(&self.0.builds, command, job, self.variables(job))
    }

    /// The process, and what it reads from its standard input.
    async fn prepare(&self, job: &Job) -> Outcome<(Invocation, Option<Vec<u8>>)> {
        let Inner { builds, own_program, processes, .. } = &*self.0;
        let (cwd, variables) = (job.folder().to_owned(), self.variables(job));
        let has_interpreter = || {
            Shebang::of(&job.source).is_some_and(|it| environment::find(it.name(), &job.environment, &cwd).is_some())
        };
        // Those hosts have no Lua of their own, so their plugins may count on the modules of the installed one.
        let wants_installed_lua =
            || matches!(job.host, Some(PluginHost::Xbar | PluginHost::Argos)) && has_interpreter();
        let program = match job.language {
            Language::Lua | Language::Yaml if !wants_installed_lua() => {
                let request = serde_json::to_vec(&Request::of(job)).map_err(not_started)?;
                let (program, args) = (own_program.path()?, vec![helper::RUN_ARGUMENT.into()]);
                return Ok((Invocation { program, args, cwd, variables }, Some(request)));
            }
            Language::Dart | Language::Go => builds.compiled(job, processes).await?,
            Language::Rust if !has_interpreter() => builds.compiled(job, processes).await?,
            Language::Executable | Language::Batch => job.path.clone(),
            _ => {
                return Ok((
                    script::plan(builds, &job.path, &job.source, job.language, job.is_pinned, &cwd, variables)?,
                    None,
                ));
            }
        };
        Ok((Invocation { program, args: Vec::new(), cwd, variables }, None))
    }

    fn variables(&self, job: &Job) -> Variables {
        let commands = self.0.own_program.commands().inspect_err(|error| {
            tracing::warn!(%error, "plugins have no `crossbar` command");
        });
        environment::of(job, &self.0.plugins_folder, &self.0.config_folder, commands.ok())
    }
}

impl Job {
    fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// In a debug build, `PATCHBAY_TEST_PLUGIN_TIMEOUT_MS` replaces it.
    fn timeout(&self) -> Duration {
        let for_tests = std::env::var("PATCHBAY_TEST_PLUGIN_TIMEOUT_MS").ok().filter(|_| cfg!(debug_assertions));
        for_tests.and_then(|it| it.parse().ok()).map(Duration::from_millis).unwrap_or(match self.host {
            Some(PluginHost::Xbar | PluginHost::Argos) => Duration::from_secs(120),
            Some(PluginHost::Crossbar) | None => Duration::from_secs(30),
        })
    }
}

impl Invocation {
    fn command(&self) -> tokio::process::Command {
        let mut command = tokio::process::Command::new(&self.program);
        command.args(&self.args).current_dir(&self.cwd).env_clear().envs(&self.variables).env("PWD", &self.cwd);
        command
    }

    fn refused(&self, error: &std::io::Error) -> PluginFailure {
        not_started(format!("{} could not be started: {error}", self.program.display()))
    }
}

fn failure(cause: FailureCause, message: impl ToString, stderr: String) -> PluginFailure {
    PluginFailure { cause, message: message.to_string(), stderr, at: chrono::Utc::now() }
}

fn not_started(message: impl ToString) -> PluginFailure {
    failure(FailureCause::NotStarted, message, String::new())
}
