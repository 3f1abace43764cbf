//! Takes a command past the rules and the human, to the shell.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use chrono::Utc;
use patchbay_guard::canonical;
use patchbay_model::api::{Cause, Judgement, Part, RuleAction, Run, RunStatus};
use patchbay_model::{Actor, Code, Error, Kind, Node, NodeId, Result, RunId, variable};
use patchbay_terminal::{Place, RunHandle, RunRequest, check_command};
use tokio::sync::oneshot;
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use super::manner::{Manner, TERMINAL_RUN};
use super::{Pending, Runner, repeats, stopped};
use crate::access::Access;
use crate::nodes::AtWork;
use crate::policy::{Question, denial};
use crate::{Engine, blocking};

/// The human who has just approved a command may still be at the line.
const WAIT_AFTER_APPROVAL: Duration = Duration::from_secs(30);

const RESTART: &str = "Ask the human to click \"restart to apply\".";

/// A command that someone wants run.
pub(crate) struct Order<'a> {
    pub actor: &'a Actor,
    pub terminal: &'a str,
    pub command: String,
    pub cause: Option<Cause>,
    /// For the line.
    pub wait: Duration,
}

/// A command on its way.
struct Start {
    engine: Arc<Engine>,
    /// Whose rules apply. None do to the human's checks and Schedules, whose exact commands the human has approved.
    agent: Option<NodeId>,
    at_work: Option<AtWork>,
    /// The agent itself, for a process of its own.
    terminal: Node,
    runner: Runner,
    manner: Manner,
    run: Run,
    deadline: Instant,
    /// Fires at "stop everything".
    stop: CancellationToken,
    /// The place that the human approved it for, and what asked.
    approved: Option<(Place, Judgement)>,
}

/// A judgement, and what it rests on.
struct Judged {
    judgement: Judgement,
    place: Place,
    /// Where the Terminal's shell was. It is `place`, unless the order names a directory.
    shell: Place,
    policy_version: (u64, Option<SystemTime>),
    guarded: Vec<PathBuf>,
}

enum Step {
    Started(RunHandle),
    Ask(Judged),
}

impl Engine {
    /// Returns once the command has started or awaits approval. If `abandoned` fires before then, it never runs.
    pub(crate) async fn start_run(self: &Arc<Self>, order: Order<'_>, abandoned: &CancellationToken) -> Result<RunId> {
        self.start_run_as(order, Manner::default(), abandoned).await
    }

    pub(crate) async fn start_run_as(
        self: &Arc<Self>,
        Order { actor, terminal, command, cause, wait }: Order<'_>,
        manner: Manner,
        abandoned: &CancellationToken,
    ) -> Result<RunId> {
        let is_direct = manner.is_shell_tool && actor.is(&terminal.into());
        let kind = if is_direct { Kind::Agent } else { Kind::Terminal };
        let terminal = self.access(actor, terminal, &[kind], Access::Write)?;
        check_command(&command)?;
        let runner = match is_direct {
            true => Runner::Process(CancellationToken::new()),
            false => Runner::Terminal(self.pty(&terminal).await?),
        };
        let run = Run { cause, ..self.new_run(actor, &terminal.id, command)? };
        let (id, deadline, stop) = (run.id.clone(), Instant::now() + wait, self.runs.stop_signal());
        let mut start = Start {
            engine: self.clone(),
            agent: self.as_agent(actor).map(|agent| agent.id),
            at_work: None,
            terminal,
            runner,
            manner,
            run,
            deadline,
            stop: stop.clone(),
            approved: None,
        };
        // Closing waits for this, so a command that was handed over is always recorded.
        let _in_flight = self.tasks.token();
        match start.advance(abandoned).await {
            Ok(Step::Started(handle)) => start.follow(handle, &stop).await,
            Ok(Step::Ask(judged)) => {
                let pending =
                    Pending { actor: actor.clone(), settled: CancellationToken::new(), withdrawn: stop.child_token() };
                self.runs.pending.lock().insert(id.clone(), pending.clone());
                let (asked, is_asked) = oneshot::channel::<()>();
                self.tasks.spawn(start.see_through(judged, pending, asked));
                // It is dropped when the question is in the inbox, or has failed to get there.
                let _ = is_asked.await;
            }
            Err(error) => {
                if start.run.verdict == Some(RuleAction::Deny) {
                    self.record(start.ended(Some(error.clone()))).await;
                }
                return Err(error);
            }
        }
        Ok(id)
    }

    pub(super) fn new_run(&self, actor: &Actor, terminal: &NodeId, command: String) -> Result<Run> {
        Ok(Run {
            id: RunId::generate(),
            actor: actor.clone(),
            actor_label: self.label_of(actor)?,
            cause: None,
            terminal: terminal.clone(),
            cwd: String::new(),
            command,
            keys: false,
            host: None,
            status: RunStatus::AwaitingApproval,
            exit_code: None,
            verdict: None,
            approver: None,
            refusal: None,
            deadline: None,
            stopped_by: None,
            started_at: Utc::now(),
            ended_at: None,
        })
    }
}

impl Start {
    /// Asks for as long as there is something to ask, then starts the command or records why not.
    async fn see_through(mut self, mut judged: Judged, pending: Pending, asked: oneshot::Sender<()>) {
        let (engine, withdrawn, mut asked) = (self.engine.clone(), pending.withdrawn, Some(asked));
        let _settled = pending.settled.drop_guard();
        let outcome = async {
            loop {
                engine.record(self.run.clone()).await;
                let question = Question {
                    agent: self.agent.as_ref().ok_or_else(cancelled)?,
                    tool: if self.runner.pty().is_some() { TERMINAL_RUN } else { "shell" },
                    node: self.runner.pty().map(|pty| &pty.node),
                    text: &self.run.command,
                    run: Some((&self.run.id, &judged.place)),
                    judgement: &judged.judgement,
                };
                let mut question = engine.ask(question).await?;
                asked.take();
                // The canvas may have changed since the command was judged.
                self.check(&withdrawn)?;
                let answer = engine.closing.run_until_cancelled(withdrawn.run_until_cancelled(question.answer()));
                answer.await.flatten().ok_or_else(cancelled)??;
                // The turn that asked may be over by now.
                let _in_call = engine.agent_calls_tool(self.agent.as_ref().ok_or_else(cancelled)?, true).await;
                self.run.approver = Some(Actor::Human);
                self.approved = Some((judged.place, judged.judgement));
                self.deadline = self.deadline.max(Instant::now() + WAIT_AFTER_APPROVAL);
                match self.advance(&withdrawn).await? {
                    Step::Started(handle) => return Ok::<_, Error>(handle),
                    Step::Ask(again) => judged = again,
                }
            }
        };
        match outcome.await {
            Ok(handle) => self.follow(handle, &withdrawn).await,
            Err(_) if self.stop.is_cancelled() => engine.record(self.ended(Some(stopped()))).await,
            Err(error) => engine.record(self.ended(Some(error).filter(|_| !withdrawn.is_cancelled()))).await,
        }
        engine.runs.pending.lock().remove(&self.run.id);
    }

    /// Judges the command and starts it. If what the judgement rests on changes while it waits, it is judged again.
    async fn advance(&mut self, cancel: &CancellationToken) -> Result<Step> {
        let Run { id, actor, actor_label, command, cause, .. } = self.run.clone();
        // In the Terminal, the human must be able to tell a check or a worktree's set-up from what they typed.
        let purpose = match cause {
            Some(Cause::Monitor { .. }) => "Monitor",
            Some(_) => "Verify",
            None => "Set-up",
        };
        let actor_label = if actor == Actor::Human { purpose.to_owned() } else { actor_label };
        let is_apart = cause.is_some() || self.manner.only_reads;
        let directory = self.manner.directory.as_ref().map(|it| it.to_string_lossy().into_owned());
        let launcher = self.manner.launcher.clone();
        let request = RunRequest { id, actor, actor_label, command, launcher, is_apart, directory };
        let line = self.runner.pty().map(|pty| (pty.clone(), pty.terminal.join_queue(request.clone())));
        loop {
            self.check(cancel)?;
            let judged = self.judge().await?;
            if let (Some(Cause::Check { .. }), Some(host)) = (&cause, &judged.place.host) {
                let message = format!("The Terminal is connected to {host}, whose files cannot be fingerprinted.");
                return Err(Error::unsupported(message));
            }
            (self.run.cwd, self.run.host) = (judged.place.cwd.clone(), judged.place.host.clone());
            self.run.verdict = self.run.verdict.max(self.agent.as_ref().map(|_| judged.judgement.verdict));
            match judged.judgement.verdict {
                RuleAction::Deny => return Err(denial(&judged.judgement)),
                RuleAction::Ask if self.was_allowed(&judged) => self.run.approver = Some(Actor::Human),
                RuleAction::Ask if !self.is_approved(&judged) => return Ok(Step::Ask(judged)),
                _ => {}
            }
            let engine = &self.engine;
            let is_current = || {
                self.check(cancel)?;
                Ok(engine.policy_version() == judged.policy_version && self.guarded_files() == judged.guarded)
            };
            if self.agent.is_some() {
                // What was changed until now is not this command's doing.
                engine.look_at_specs(None).await;
            }
            let Some((pty, ticket)) = &line else {
                if !is_current()? {
                    continue;
                }
                return self.start_process(request, judged.place).await.map(Step::Started);
            };
            let mut at_work = None;
            let offered = || at_work = engine.set_to_work(&self.run.actor);
            let wait = self.deadline.saturating_duration_since(Instant::now());
            match pty.terminal.run(ticket, &judged.shell, wait, is_current, offered).await {
                Ok(Some(handle)) => {
                    self.at_work = at_work;
                    return Ok(Step::Started(handle));
                }
                Ok(None) => {}
                Err(error) if error.code == Code::Busy && self.agent.is_some() && self.check(cancel).is_ok() => {
                    return Err(engine.turn_away(&self.run.actor, pty, error));
                }
                Err(error) => return Err(error),
            }
        }
    }

    async fn start_process(&mut self, request: RunRequest, place: Place) -> Result<RunHandle> {
        let interrupt = CancellationToken::new();
        (self.runner, self.at_work) = (Runner::Process(interrupt.clone()), self.engine.set_to_work(&self.run.actor));
        let cwd = self.manner.directory.clone().unwrap_or_else(|| place.cwd.into());
        self.engine.run_directly(&self.terminal.id, request, cwd, interrupt).await
    }

    /// What must hold whatever the rules and the human say.
    fn check(&self, cancel: &CancellationToken) -> Result<()> {
        let Self { engine, terminal, run, .. } = self;
        if self.stop.is_cancelled() {
            return Err(stopped());
        }
        if engine.closing.is_cancelled() || cancel.is_cancelled() {
            return Err(cancelled());
        }
        let Some(pty) = self.runner.pty() else { return engine.check_may_run_directly(&terminal.id) };
        let terminal = engine.access(&run.actor, terminal.id.as_str(), &[Kind::Terminal], Access::Write)?;
        if pty.started().is_some_and(|started| engine.lacks_sandbox(&terminal, started.sandbox.as_ref())) {
            return Err(Error::new(
                Code::Conflict,
                format!(
                    "The shell of {terminal} is from before its sandbox was asked for, so the command was not run. {RESTART}"
                ),
            ));
        }
        let line = self.manner.launcher.as_ref().unwrap_or(&run.command);
        match engine.stale_variables(pty).iter().find(|name| variable::is_mentioned(name, line)) {
            Some(name) => Err(Error::new(
                Code::Conflict,
                format!(
                    "{name} was changed after the shell of {terminal} started, so the command was not run. {RESTART}"
                ),
            )),
            None => Ok(()),
        }
    }

    fn guarded_files(&self) -> Vec<PathBuf> {
        self.agent.as_ref().map(|agent| self.engine.guarded_files(agent)).unwrap_or_default()
    }

    /// Where the shell is, and where the command would run.
    fn places(&self) -> Result<(Place, Place)> {
        let shell = match self.runner.pty() {
            Some(pty) => pty.terminal.place(&self.run.actor)?,
            None => self.engine.direct_place(&self.engine.tree_of(&self.terminal)),
        };
        let place = match (&self.manner.directory, &shell.host) {
            (None, _) => shell.clone(),
            (Some(directory), None) => Place { cwd: directory.to_string_lossy().into_owned(), ..shell.clone() },
            (Some(_), Some(host)) => {
                let message = format!("The Terminal is connected to {host}, and `cwd` is a folder here. Leave it out.");
                return Err(Error::invalid(message));
            }
        };
        Ok((shell, place))
    }

    async fn judge(&self) -> Result<Judged> {
        let (engine, command) = (&self.engine, self.run.command.clone());
        let (policy_version, guarded) = (engine.policy_version(), self.guarded_files());
        let (shell, place) = self.places()?;
        let Some(agent) = &self.agent else {
            let judgement = Judgement { verdict: RuleAction::Allow, parts: Vec::new() };
            return Ok(Judged { judgement, place, shell, policy_version, guarded });
        };
        let policy = engine.policy_for(agent, place.host.as_deref()).await?;
        let situation = engine.situation(&self.terminal.id, &place);
        let failing_since =
            engine.runs.repeats.failing_since(agent, &self.terminal.id, &command, self.manner.directory.as_deref());
        let (manner, label) = (self.manner.clone(), self.runner.pty().map(|_| self.terminal.label.clone()));
        let has_moved = self.approved.as_ref().is_some_and(|(approved, _)| !is_same_place(approved, &place));
        blocking(move || {
            let mut judgement = manner.judge(&policy, &command, &situation, label.as_deref())?;
            let is_stuck = failing_since.is_some_and(|since| !repeats::has_changed(&situation.workspace, since));
            for (asks, reason) in [
                (is_stuck, "It has failed twice in a row, and no file has changed since."),
                (has_moved, "The shell is no longer where this was approved for."),
            ] {
                if asks {
                    let (permission, text, verdict) = ("shell".to_owned(), command.clone(), RuleAction::Ask);
                    judgement.verdict = judgement.verdict.max(verdict);
                    judgement.parts.push(Part {
                        permission,
                        text,
                        verdict,
                        reason: reason.to_owned(),
                        rule: None,
                        pattern: None,
                    });
                }
            }
            Ok(Judged { judgement, place, shell, policy_version, guarded })
        })
        .await
    }

    /// An approval holds for the place that it showed, and for nothing that did not ask then.
    fn is_approved(&self, Judged { judgement, place, .. }: &Judged) -> bool {
        self.approved.as_ref().is_some_and(|(approved_place, approved)| {
            let mut asking = judgement.parts.iter().filter(|part| part.verdict == RuleAction::Ask);
            is_same_place(approved_place, place) && asking.all(|part| approved.parts.contains(part))
        })
    }

    fn was_allowed(&self, Judged { judgement, place, .. }: &Judged) -> bool {
        let mut asking = judgement.parts.iter().filter(|part| part.verdict == RuleAction::Ask);
        place.host.is_none() && asking.all(|part| self.manner.allowed.contains(part))
    }

    async fn follow(&mut self, handle: RunHandle, cancel: &CancellationToken) {
        let started = Run { status: RunStatus::Running, started_at: Utc::now(), ..self.run.clone() };
        self.engine.follow_run(started, handle, self.runner.clone(), self.at_work.take(), self.manner.timeout).await;
        // A cancel that came during the hand-over found nothing to interrupt.
        if cancel.is_cancelled() {
            self.engine.interrupt_run(&self.run.id);
        }
    }

    fn ended(&self, refusal: Option<Error>) -> Run {
        Run { status: RunStatus::Cancelled, refusal, ended_at: Some(Utc::now()), ..self.run.clone() }
    }
}

fn is_same_place(a: &Place, b: &Place) -> bool {
    let real = |place: &Place| canonical(Path::new(&place.cwd));
    a.host == b.host && (a.cwd == b.cwd || (a.host.is_none() && real(a) == real(b)))
}

fn cancelled() -> Error {
    Error::new(Code::Busy, "The call was cancelled before the line was free. Nothing was run.")
}
