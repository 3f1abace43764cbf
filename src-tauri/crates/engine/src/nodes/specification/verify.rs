//! Runs a Specification's checks one by one in a Terminal, and stores what each one proved.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use patchbay_model::api::{Cause, Claim, Empty, Evidence, NodeRef, RunStatus, Spec, SpecVerify, Verification};
use patchbay_model::{Actor, Code, Error, EventBody, Kind, Node, NodeId, Result};
use tokio::time::{Instant, timeout, timeout_at};
use tokio_util::sync::CancellationToken;

use super::markdown::SpecText;
use super::{KIND, evidence};
use crate::Engine;
use crate::access::Access;
use crate::documents::Opened;
use crate::runs::Order;
use crate::trees::Contents;

/// How long a check waits for the line, unless it is the first of an agent's, which chooses.
const LINE_WAIT: Duration = Duration::from_secs(60);
/// How much longer than it chose an agent waits for the first look at a large tree.
const FIRST_LOOK: Duration = Duration::from_secs(15);
/// What a shell reports after Ctrl-C.
const INTERRUPTED: i32 = 130;

/// The latest of each node.
#[derive(Default)]
pub(super) struct Verifications(Mutex<HashMap<NodeId, Arc<Verifying>>>);

impl Verifications {
    fn get(&self, node: &NodeId) -> Option<Arc<Verifying>> {
        self.0.lock().get(node).cloned()
    }

    pub fn of(&self, node: &NodeId) -> Option<Verification> {
        Some(self.get(node)?.state.lock().clone())
    }
}

struct Verifying {
    state: Mutex<Verification>,
    cancel: CancellationToken,
    /// Fires once a check has started or awaits approval, or none ever will.
    begun: CancellationToken,
    /// Fires with the first result.
    has_result: CancellationToken,
    ended: CancellationToken,
}

pub(crate) struct Verify<'a> {
    pub actor: &'a Actor,
    pub spec: &'a str,
    pub terminal: &'a str,
    pub only: Option<&'a str>,
    pub wait: Duration,
}

struct Job {
    engine: Arc<Engine>,
    actor: Actor,
    spec: NodeId,
    terminal: Node,
    verifying: Arc<Verifying>,
    /// The tree as the last check left it.
    tree: Option<Arc<Contents>>,
    line_wait: Duration,
}

fn checks(opened: &Opened, only: Option<&str>) -> Result<Vec<Claim>> {
    let mut claims = SpecText::new(&opened.existing()?.text).claims();
    claims.retain(|claim| claim.check.as_deref().is_some_and(|check| only.is_none_or(|only| only == check)));
    match only.filter(|_| claims.is_empty()) {
        Some(only) => Err(Error::invalid(format!("{} has no check `{only:.200}`.", opened.node))),
        None => Ok(claims),
    }
}

/// The commands that are not among those `shown`, each once.
fn unshown(checks: &[Claim], shown: &[String]) -> Vec<String> {
    let mut commands = Vec::new();
    for check in checks.iter().filter_map(|claim| claim.check.as_ref()) {
        if !shown.contains(check) && !commands.contains(check) {
            commands.push(check.clone());
        }
    }
    commands
}

impl Engine {
    pub(crate) async fn specs_preview(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Vec<String>> {
        let opened = self.open_spec(&Actor::Human, node.as_str()).await?;
        Ok(unshown(&checks(&opened, None)?, &self.store.spec(&self.spec_key(&opened.path)).await?.previewed))
    }

    pub(crate) async fn specs_verify(self: &Arc<Self>, verify: SpecVerify) -> Result<Spec> {
        let SpecVerify { node, terminal, previewed, only, wait_ms } = verify;
        let wait = Duration::from_millis(wait_ms.unwrap_or(0).into());
        let verify = Verify {
            actor: &Actor::Human,
            spec: node.as_str(),
            terminal: terminal.as_str(),
            only: only.as_deref(),
            wait,
        };
        if let Some(verifying) = self.start_verifying(&verify, previewed.unwrap_or_default()).await? {
            // Either way the answer says how far it has got.
            let _ = timeout(wait, verifying.ended.cancelled()).await;
        }
        self.specs_get(NodeRef { node }).await
    }

    /// For an agent. If no check could be run at all, the reason is the answer.
    pub(crate) async fn verify_spec(self: &Arc<Self>, verify: Verify<'_>, abandoned: &CancellationToken) -> Result<()> {
        let deadline = Instant::now() + verify.wait;
        let Some(verifying) = self.start_verifying(&verify, Vec::new()).await? else { return Ok(()) };
        let begun = timeout_at(deadline + FIRST_LOOK, verifying.begun.cancelled());
        if abandoned.run_until_cancelled(begun).await.is_none() && !verifying.begun.is_cancelled() {
            verifying.cancel.cancel();
        }
        let _ = abandoned.run_until_cancelled(timeout_at(deadline, verifying.ended.cancelled())).await;
        let refusal = verifying.state.lock().refusal.clone();
        refusal.filter(|_| verifying.ended.is_cancelled() && !verifying.has_result.is_cancelled()).map_or(Ok(()), Err)
    }

    pub(crate) async fn wait_for_verification(&self, actor: &Actor, spec: &str, wait: Duration) -> Result<()> {
        if let Some(verifying) = self.specs.verifications.get(&self.access(actor, spec, KIND, Access::Read)?.id) {
            let _ = timeout(wait, verifying.ended.cancelled()).await;
        }
        Ok(())
    }

    pub(crate) async fn specs_cancel(&self, NodeRef { node }: NodeRef) -> Result<Empty> {
        let node = self.access(&Actor::Human, node.as_str(), KIND, Access::Read)?.id;
        self.specs.verifications.get(&node).into_iter().for_each(|verifying| verifying.cancel.cancel());
        Ok(Empty {})
    }

    /// Nothing goes on for a node that has been removed.
    pub(crate) fn forget_verification(&self, node: &NodeId) {
        self.specs.verifications.0.lock().remove(node).into_iter().for_each(|verifying| verifying.cancel.cancel());
    }

    /// `None` if there is nothing to run. Asking again for one that is under way joins it.
    async fn start_verifying(
        self: &Arc<Self>,
        verify: &Verify<'_>,
        shown: Vec<String>,
    ) -> Result<Option<Arc<Verifying>>> {
        let (actor, opened) = (verify.actor.clone(), self.open_spec(verify.actor, verify.spec).await?);
        let terminal = self.access(&actor, verify.terminal, &[Kind::Terminal], Access::Write)?;
        let checks = checks(&opened, verify.only)?;
        if actor == Actor::Human {
            let preview = self.change_record(&opened.path, |record| {
                record.previewed.extend(
                    shown.into_iter().filter(|it| record.claims.iter().any(|claim| claim.check.as_ref() == Some(it))),
                );
                record.previewed.sort();
                record.previewed.dedup();
                match unshown(&checks, &record.previewed).first() {
                    Some(new) => Err(Error::new(
                        Code::Conflict,
                        format!("The check `{new:.200}` has not been previewed, so nothing was run."),
                    )),
                    None => Ok(()),
                }
            });
            preview.await?;
        }

        let mut all = self.specs.verifications.0.lock();
        if let Some(earlier) = all.get(&opened.node.id).filter(|earlier| !earlier.ended.is_cancelled()) {
            let state = earlier.state.lock();
            return match state.actor == actor && state.terminal == terminal.id {
                true => Ok(Some(earlier.clone())),
                false => Err(Error::new(
                    Code::Busy,
                    format!("{} is already being verified. Wait for that to end.", opened.node),
                )),
            };
        }
        let Some(first) = checks.first().cloned() else { return Ok(None) };
        let state = Verification {
            actor: actor.clone(),
            terminal: terminal.id.clone(),
            is_running: true,
            done: 0,
            total: checks.len(),
            current: Some(first),
            run: None,
            refusal: None,
        };
        let [begun, has_result, ended] = Default::default();
        let verifying =
            Arc::new(Verifying { state: Mutex::new(state), cancel: self.runs.stop_signal(), begun, has_result, ended });
        all.insert(opened.node.id.clone(), verifying.clone());
        let line_wait = if actor == Actor::Human { LINE_WAIT } else { verify.wait };
        let job = Job {
            engine: self.clone(),
            actor,
            spec: opened.node.id,
            terminal,
            verifying: verifying.clone(),
            tree: None,
            line_wait,
        };
        self.tasks.spawn(job.run(checks));
        Ok(Some(verifying))
    }
}

impl Job {
    fn update(&self, change: impl FnOnce(&mut Verification)) {
        change(&mut self.verifying.state.lock());
        self.engine.events.publish(EventBody::Spec { node: self.spec.clone() });
    }

    async fn run(mut self, checks: Vec<Claim>) {
        let _begun = self.verifying.begun.clone().drop_guard();
        let ended = self.verifying.ended.clone().drop_guard();
        for claim in checks {
            self.update(|state| (state.current, state.run) = (Some(claim.clone()), None));
            let refusal = self.check(&claim).await.err().map(|error| match self.verifying.cancel.is_cancelled() {
                true => Error::new(Code::Denied, "The human stopped it."),
                false => error.within(format_args!("`{:.200}`", claim.check.unwrap_or_default())),
            });
            // A check that the rules or the human refuse says nothing about the next.
            let goes_on = refusal.as_ref().is_none_or(|it| matches!(it.code, Code::Denied | Code::Guardrail));
            let state = &mut *self.verifying.state.lock();
            state.refusal = refusal.or(state.refusal.take());
            if !goes_on || (self.verifying.cancel.is_cancelled() && state.refusal.is_some()) {
                break;
            }
            state.done += 1;
        }
        self.update(|state| (state.is_running, state.current, state.run) = (false, None, None));
        drop(ended);
    }

    async fn look(&self, folder: &Path) -> Result<Arc<Contents>> {
        let Self { engine, verifying, .. } = self;
        let look = async { engine.trees.contents(&engine.trees.root_of(folder).await).await };
        let look = engine.closing.run_until_cancelled(verifying.cancel.run_until_cancelled(look)).await.flatten();
        look.unwrap_or_else(|| Err(Error::new(Code::Conflict, "It was stopped.")))
    }

    async fn check(&mut self, claim: &Claim) -> Result<()> {
        let (engine, cancel) = (self.engine.clone(), self.verifying.cancel.clone());
        let spec = engine.access(&self.actor, self.spec.as_str(), KIND, Access::Read)?;
        let terminal = engine.pty(&self.terminal).await?.terminal.clone();
        let folder = PathBuf::from(terminal.cwd());
        let before = match self.tree.take() {
            Some(tree) => tree,
            None => self.look(&folder).await?,
        };

        let cause = Cause::Check { node: spec.id.clone(), label: spec.label, criterion: claim.text.clone() };
        let order = Order {
            actor: &self.actor,
            terminal: self.terminal.id.as_str(),
            command: claim.check.clone().unwrap_or_default(),
            cause: Some(cause),
            wait: self.line_wait,
        };
        let id = engine.start_run(order, &cancel).await?;
        self.line_wait = LINE_WAIT;
        self.update(|state| state.run = Some(id.clone()));
        self.verifying.begun.cancel();

        let run = engine.see_to_end(&id, &cancel).await?;
        let exit_code = match (run.refusal, run.status, run.exit_code) {
            (Some(refusal), ..) => return Err(refusal),
            (None, RunStatus::Exited, Some(code)) => code,
            _ => return Err(Error::new(Code::Conflict, "It was stopped before its end, so it proves nothing.")),
        };
        let after = self.look(Path::new(&run.cwd)).await?;
        if after.root() != before.root() {
            return Err(Error::new(
                Code::Conflict,
                "The shell moved to another working tree as it started. Verify again.",
            ));
        }
        let file = engine.path_of(&self.spec)?;
        let evidence = Evidence {
            actor: run.actor,
            actor_label: run.actor_label,
            run: Some(id),
            terminal: Some(run.terminal),
            folder: evidence::folder_in(after.root(), Path::new(&run.cwd)),
            ..evidence::of_check(&engine.trees, &file, [&before, &after], exit_code).await
        };
        engine.store.add_evidence(&engine.spec_key(&file), claim, &evidence).await?;
        engine.publish_spec(&file);
        self.verifying.has_result.cancel();
        self.tree = Some(after);
        match exit_code {
            INTERRUPTED => Err(Error::new(Code::Conflict, "It was interrupted, so the checks after it were not run.")),
            _ => Ok(()),
        }
    }
}
