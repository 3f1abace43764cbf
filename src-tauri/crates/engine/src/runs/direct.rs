//! Runs a command in a process of its own, for a built-in agent that has no Terminal.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use patchbay_model::{Actor, Code, Error, NodeId, Reach, Result};
use patchbay_terminal::{NO_PAGING, Place, RunHandle, RunRequest};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWriteExt};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::Engine;
use crate::children::{Child, Spawn};

/// Nobody could answer a prompt or close an editor.
const NO_ASKING: &str = "TERM=dumb NO_COLOR=1 GIT_TERMINAL_PROMPT=0 GIT_EDITOR=true GIT_SEQUENCE_EDITOR=true
    GCM_INTERACTIVE=never SSH_ASKPASS_REQUIRE=never GH_PROMPT_DISABLED=1 GH_NO_UPDATE_NOTIFIER=1";
/// With these a shell would read a start-up file, or `cd` would go elsewhere than was judged.
const UNSET: [&str; 3] = ["BASH_ENV", "ENV", "CDPATH"];
/// Linux takes no argument of 128 KiB.
const MAX_ARGUMENT_BYTES: usize = 100 * 1024;
/// How long output is still kept once the shell has exited. What it left running holds the pipe open.
const LAST_OUTPUT: Duration = Duration::from_millis(200);
/// Between reads of output that is no longer kept, so that a flood in the background costs little.
const DISCARD_PACE: Duration = Duration::from_millis(10);
const POWERSHELL: &str = "[Console]::InputEncoding = [Console]::OutputEncoding = [Text.UTF8Encoding]::new($false)
    & ([scriptblock]::Create([Console]::In.ReadToEnd() + [char]10 + 'if (-not $?) { exit [Math]::Max(1, $LASTEXITCODE) }'))";

impl Engine {
    /// Never one that the workspace brought.
    fn direct_shell(&self) -> &Path {
        let (best, otherwise) = if cfg!(windows) { ("pwsh", "powershell") } else { ("bash", "/bin/sh") };
        self.runs.shell.get_or_init(|| self.environment.find_outside(best, &self.root).unwrap_or(otherwise.into()))
    }

    /// An agent that the human has left only watching must not get a shell of its own instead.
    pub(crate) fn check_may_run_directly(&self, agent: &NodeId) -> Result<()> {
        let canvas = self.canvas();
        if Reach::of(&canvas, &canvas.node(agent)?.id).only_watches() {
            let message = "Your Terminals are read-only for you, so you cannot run commands, and nothing was run. \
                           Only the human can lift this.";
            return Err(Error::new(Code::Guardrail, message));
        }
        Ok(())
    }

    pub(super) fn direct_place(&self, cwd: &Path) -> Place {
        Place {
            cwd: cwd.to_string_lossy().into_owned(),
            host: None,
            is_bash_like: self.direct_shell().ends_with("bash"),
        }
    }

    /// Starts the command, which `interrupt` ends with its whole tree.
    pub(crate) async fn run_directly(
        self: &Arc<Self>,
        agent: &NodeId,
        request: RunRequest,
        cwd: PathBuf,
        interrupt: CancellationToken,
    ) -> Result<RunHandle> {
        let command = request.command.clone();
        let (args, input): (Vec<OsString>, _) = if cfg!(windows) {
            (["-NoProfile", "-NonInteractive", "-Command", POWERSHELL].map(Into::into).into(), command)
        } else if command.len() > MAX_ARGUMENT_BYTES {
            (["-c", r#"eval "$(cat)" < /dev/null"#].map(Into::into).into(), command)
        } else {
            (vec!["-c".into(), "--".into(), command.into()], String::new())
        };
        let set = NO_PAGING.split_whitespace().chain(NO_ASKING.split_whitespace()).filter_map(|it| it.split_once('='));
        let env = set.map(|(name, value)| (name.into(), Some(value.into()))).chain(UNSET.map(|it| (it.into(), None)));
        let spawn = Spawn {
            args,
            env: env.collect(),
            agent: Some(agent.clone()),
            // Given a pipe with nothing in it, `rg` would search that and not the folder.
            takes_input: !input.is_empty(),
            joins_output: true,
            ..Spawn::new(self.direct_shell(), cwd)
        };
        let (child, handle) = (self.start_child(spawn).await?, RunHandle::new(request));
        self.tasks.spawn(self.clone().attend(child, input, handle.clone(), interrupt));
        Ok(handle)
    }

    /// Gives the run its output and its result, then keeps what it left running until that ends or is stopped.
    async fn attend(self: Arc<Self>, mut child: Child, input: String, run: RunHandle, interrupt: CancellationToken) {
        let actor: &Actor = &run.request().actor;
        let (at_work, stop) = (self.set_to_work(actor), self.runs.stop_signal());
        let (stdin, stdout, stderr) = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let feed = async {
            if let Some(mut stdin) = stdin {
                // If it does not read its command, its exit code says why.
                let _ = stdin.write_all(input.as_bytes()).await;
            }
        };
        let mut pipes = pin!(async { tokio::join!(feed, capture(stdout, &run), capture(stderr, &run)) }.shared());
        let exit = async {
            if interrupt.run_until_cancelled(child.wait()).await.is_none() {
                child.end().await;
            }
            child.wait().await
        };
        let reading = async {
            pipes.clone().await;
            std::future::pending().await
        };
        let exit_code = tokio::select! { code = exit => code, code = reading => code };
        let was_ended = child.was_ended();
        let _ = timeout(LAST_OUTPUT, pipes.clone()).await;
        if was_ended {
            run.mark_cancelled();
        }
        run.finish(Some(exit_code).filter(|_| !was_ended || !self.closing.is_cancelled()));

        let left_running = async {
            child.gone().await;
            drop(at_work);
        };
        let rest = async { tokio::join!(left_running, &mut pipes) };
        self.closing.run_until_cancelled(stop.run_until_cancelled(rest)).await;
    }
}

/// Reads to the end even after the run is over, since a server would die of a closed pipe.
async fn capture(pipe: Option<impl AsyncRead + Unpin>, run: &RunHandle) {
    let Some(mut pipe) = pipe else { return };
    let mut buffer = Vec::with_capacity(64 * 1024);
    while let Ok(1..) = pipe.read_buf(&mut buffer).await {
        match run.outcome().status.is_over() {
            true => sleep(DISCARD_PACE).await,
            false => run.capture(&buffer),
        }
        buffer.clear();
    }
}
