//! Keeps a server connected: starts it, notices its end, and starts it again with growing pauses.

use std::future::pending;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use patchbay_model::api::ExtensionStatus;
use patchbay_model::{Code, Error, Result};
use tokio::process::{ChildStdin, ChildStdout};
use tokio::sync::{Notify, watch};
use tokio::task::JoinHandle;
use tokio::time::{Instant, sleep, timeout, timeout_at};
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

use crate::process::{Process, Spawner, Tail, drain};

const FIRST_PAUSE: Duration = Duration::from_millis(250);
/// After so many failures in a row, it rests and then waits until it is wanted again.
const MAX_FAILURES: u32 = 5;
const REST: Duration = Duration::from_secs(60);
/// A connection that lasted this long starts the count afresh.
const STEADY: Duration = Duration::from_secs(30);
/// A pipe closes a moment before the exit code is known.
const LAST_WORDS: Duration = Duration::from_millis(300);

/// What a server's background work belongs to.
pub struct Host {
    pub tasks: TaskTracker,
    pub closing: CancellationToken,
    pub on_change: Arc<dyn Fn(ExtensionStatus) + Send + Sync>,
}

pub struct Health {
    pub status: ExtensionStatus,
    pub problem: Option<String>,
    pub stderr: String,
}

/// Drives a connection, and gives the cause once that has ended.
pub(crate) type Driver = BoxFuture<'static, String>;

pub(crate) trait Protocol: Send + Sync + 'static {
    type Link: Send + Sync;

    fn start_limit(&self) -> Duration;

    /// The error is `Unsupported` if the server's answer was to blame, and not the connection.
    fn connect(&self, attempt: &mut Attempt) -> impl Future<Output = Result<(Self::Link, Driver)>> + Send;
}

/// One try at running a server. Its process ends with it.
pub(crate) struct Attempt {
    tail: Tail,
    process: Option<(Shared<BoxFuture<'static, i32>>, JoinHandle<()>)>,
}

impl Attempt {
    pub async fn spawn(&mut self, spawner: &Spawner) -> Result<(ChildStdout, ChildStdin)> {
        let Process { stdin, stdout, stderr, exit } = spawner().await?;
        let tail = self.tail.clone();
        self.process = Some((exit.shared(), tokio::spawn(drain(stderr, move |bytes| tail.push(bytes)))));
        Ok((stdout, stdin))
    }

    async fn exit(&self) -> String {
        let Some((exit, _)) = &self.process else { return pending().await };
        format!("It exited with code {}.", exit.clone().await)
    }

    /// An exit says more than the broken pipe that came of it, but less than the answer that made this end hang up.
    async fn end(self, Error { code, message: cause }: Error) -> String {
        if self.process.is_none() || code == Code::Unsupported {
            return cause;
        }
        let Ok(exit) = timeout(LAST_WORDS, self.exit()).await else { return cause };
        if let Some((_, stderr)) = self.process {
            // What it started may hold the pipe open a little longer.
            let _ = timeout(LAST_WORDS, stderr).await;
        }
        exit
    }
}

pub(crate) struct Live<L> {
    link: L,
    lost: CancellationToken,
}

impl<L> Live<L> {
    pub async fn lost(&self) {
        self.lost.cancelled().await;
    }
}

impl<L> Deref for Live<L> {
    type Target = L;

    fn deref(&self) -> &L {
        &self.link
    }
}

struct State<L> {
    status: ExtensionStatus,
    problem: Option<String>,
    /// The last connection, for as long as another is expected soon.
    latest: Option<Arc<Live<L>>>,
}

/// The server ends when this is dropped.
pub(crate) struct Supervisor<L> {
    state: watch::Receiver<State<L>>,
    tail: Tail,
    wanted: Arc<Notify>,
    began: Instant,
    stopped: CancellationToken,
}

impl<L> Drop for Supervisor<L> {
    fn drop(&mut self) {
        self.stopped.cancel();
    }
}

impl<L: Send + Sync + 'static> Supervisor<L> {
    pub fn start(protocol: impl Protocol<Link = L>, host: Host) -> Self {
        let (sender, state) = watch::channel(State { status: ExtensionStatus::Starting, problem: None, latest: None });
        let (tail, wanted, stopped) = (Tail::default(), Arc::new(Notify::new()), host.closing.child_token());
        let tasks = host.tasks.clone();
        let keeping = keep(protocol, host, sender, tail.clone(), wanted.clone());
        tasks.spawn(stopped.clone().run_until_cancelled_owned(keeping));
        Self { state, tail, wanted, began: Instant::now(), stopped }
    }

    /// Ends it now, even while a call still holds it.
    pub fn stop(&self) {
        self.stopped.cancel();
    }

    pub fn health(&self) -> Health {
        let state = self.state.borrow();
        Health { status: state.status, problem: state.problem.clone(), stderr: self.tail.text() }
    }

    /// The connection, or the one that is being replaced.
    pub fn latest(&self) -> Option<Arc<Live<L>>> {
        self.state.borrow().latest.clone()
    }

    /// Waits for the first try, but only until `patience` after that began, so a slow server holds things up once.
    pub async fn first_try(&self, patience: Duration) {
        self.wanted.notify_waiters();
        let mut state = self.state.clone();
        let is_over = |it: &State<L>| it.latest.is_some() || it.problem.is_some();
        let _ = timeout_at(self.began + patience, state.wait_for(is_over)).await;
    }

    /// A working connection, waiting for one that is on its way.
    pub async fn link(&self, deadline: Instant) -> Result<Arc<Live<L>>> {
        self.wanted.notify_waiters();
        let mut state = self.state.clone();
        let is_decided = |it: &State<L>| it.latest.as_ref().map_or(it.problem.is_some(), |it| !it.lost.is_cancelled());
        let _ = timeout_at(deadline, state.wait_for(is_decided)).await;
        let state = state.borrow();
        match (state.latest.as_ref().filter(|it| !it.lost.is_cancelled()), &state.problem) {
            _ if self.stopped.is_cancelled() => Err(Error::new(Code::Conflict, "It has been stopped.")),
            (Some(live), _) => Ok(live.clone()),
            (None, Some(problem)) => Err(Error::new(Code::Busy, format!("It is not running. {problem}"))),
            (None, None) => Err(Error::new(Code::Busy, "It is still starting. Try again soon.")),
        }
    }

    /// Gives up a connection that no longer works, and says why it ended if that is known.
    pub async fn lose(&self, live: &Live<L>) -> Option<String> {
        live.lost.cancel();
        let mut state = self.state.clone();
        let failed = timeout(LAST_WORDS * 3, state.wait_for(|it| it.problem.is_some())).await;
        failed.ok()?.ok()?.problem.clone()
    }
}

async fn keep<P: Protocol>(
    protocol: P,
    host: Host,
    state: watch::Sender<State<P::Link>>,
    tail: Tail,
    wanted: Arc<Notify>,
) {
    let announce = |status, latest, problem| {
        state.send_replace(State { status, problem, latest });
        (host.on_change)(status);
    };
    let (mut latest, mut problem) = (None, None);
    let mut failures = 0;
    loop {
        announce(ExtensionStatus::Starting, latest.clone(), problem);
        let (mut attempt, limit) = (Attempt { tail: tail.clone(), process: None }, protocol.start_limit());
        let cause = match timeout(limit, protocol.connect(&mut attempt)).await {
            Err(_) => Error::unsupported(format!("It did not finish starting within {limit:?}.")),
            Ok(Err(error)) => error,
            Ok(Ok((link, driver))) => {
                let (lost, since) = (CancellationToken::new(), Instant::now());
                let _lost_if_stopped = lost.clone().drop_guard();
                latest = Some(Arc::new(Live { link, lost: lost.clone() }));
                announce(ExtensionStatus::Ready, latest.clone(), None);
                let cause = tokio::select! {
                    cause = driver => cause,
                    cause = attempt.exit() => cause,
                    () = lost.cancelled() => "The connection was lost.".to_owned(),
                };
                lost.cancel();
                failures = if since.elapsed() > STEADY { 0 } else { failures };
                Error::invalid(cause)
            }
        };
        problem = Some(attempt.end(cause).await);
        failures += 1;
        latest.take_if(|_| failures >= MAX_FAILURES);
        announce(ExtensionStatus::Failed, latest.clone(), problem.clone());
        if failures < MAX_FAILURES {
            sleep(FIRST_PAUSE * 2_u32.pow(failures - 1)).await;
        } else {
            sleep(REST).await;
            wanted.notified().await;
        }
    }
}
