//! Asks the human, and waits for the answer. Only the call that asked waits.

use std::time::Duration;

use chrono::Utc;
use parking_lot::Mutex;
use patchbay_model::api::{Allowance, Answer, Approval, ApprovalAnswer, Empty, Judgement, Part, RuleAction, Scope};
use patchbay_model::{Actor, ApprovalId, Code, Error, EventBody, Kind, NodeId, Result, RunId, limits};
use patchbay_terminal::Place;
use tokio::sync::oneshot;
use tokio_util::sync::CancellationToken;

use super::{denial, project, reasons};
use crate::access::Access;
use crate::{Engine, blocking};

/// More than this from one agent is a flood that nobody would read.
const MAX_PER_AGENT: usize = 20;
/// How long a tool that has no run to come back to waits. Most clients give up after a minute.
const TOOL_WAIT: Duration = Duration::from_secs(50);
/// The error when the human gives no reason.
pub(crate) const REJECTED: &str = "The human rejected it, and nothing was done.";
/// The human's reason follows this in the error.
pub(crate) const REJECTED_SAYING: &str = "The human rejected it, saying: ";
const MAX_REASON_BYTES: usize = 16 * 1024;

#[derive(Default)]
pub(crate) struct Approvals(Mutex<Vec<(Approval, oneshot::Sender<Result<()>>)>>);

pub(crate) struct Question<'a> {
    pub agent: &'a NodeId,
    pub tool: &'a str,
    pub node: Option<&'a NodeId>,
    pub text: &'a str,
    /// For a command.
    pub run: Option<(&'a RunId, &'a Place)>,
    pub judgement: &'a Judgement,
}

/// A question in the inbox, which is withdrawn when this is dropped.
pub(crate) struct Asked<'a> {
    engine: &'a Engine,
    id: ApprovalId,
    answer: oneshot::Receiver<Result<()>>,
}

impl Asked<'_> {
    pub async fn answer(&mut self) -> Result<()> {
        (&mut self.answer).await.unwrap_or_else(|_| Err(Error::new(Code::Denied, "It was withdrawn.")))
    }
}

impl Drop for Asked<'_> {
    fn drop(&mut self) {
        self.engine.take_approvals(|approval| approval.id == self.id);
    }
}

fn nobody_to_ask(parts: &[Part]) -> Error {
    let message = format!(
        "Nothing was done: it needs the human's approval, and nobody is there to give it. {} Go on without it, and say \
         so in your answer.",
        reasons(parts.iter())
    );
    Error::new(Code::Denied, message)
}

impl Engine {
    pub(crate) async fn ask(&self, question: Question<'_>) -> Result<Asked<'_>> {
        let Question { agent, tool, node, text, run, judgement } = question;
        let host = run.and_then(|(_, place)| place.host.clone());
        let parts: Vec<_> = judgement.parts.iter().filter(|part| part.verdict == RuleAction::Ask).cloned().collect();
        if self.is_unattended() {
            return Err(nobody_to_ask(&parts));
        }
        let always = parts.iter().map(|part| {
            Some(Allowance { permission: part.permission.clone(), pattern: part.pattern.clone()?, host: host.clone() })
        });
        let mut always = always.collect::<Option<Vec<_>>>().unwrap_or_default();
        always.dedup();
        let project = match run.filter(|_| host.is_none() && !always.is_empty()) {
            Some((_, place)) => self.project_offer(agent, node.unwrap_or(agent), place, text).await?,
            None if run.is_none()
                && !always.is_empty()
                && parts.iter().all(patchbay_guard::is_routine_edit)
                && !self.store.has_offered_project().await? =>
            {
                let tree = self.tree_of(self.canvas().node(agent)?);
                blocking(move || Ok(project::allowances(&tree))).await?
            }
            None => Vec::new(),
        };
        let approval = Approval {
            id: ApprovalId::generate(),
            agent: agent.clone(),
            tool: tool.to_owned(),
            node: node.cloned(),
            command: text.to_owned(),
            cwd: run.map(|(_, place)| place.cwd.clone()),
            run: run.map(|(id, _)| id.clone()),
            asked_at: Utc::now(),
            host,
            parts,
            always,
            project,
        };

        let (sender, answer) = oneshot::channel();
        let (id, mut waiting) = (approval.id.clone(), self.approvals.0.lock());
        if waiting.iter().filter(|(it, _)| it.agent == *agent).count() >= MAX_PER_AGENT {
            let message = format!("{MAX_PER_AGENT} of your calls already await the human. Wait for those first.");
            return Err(Error::new(Code::Busy, message));
        }
        waiting.push((approval.clone(), sender));
        self.events.publish(EventBody::Approval { approval: approval.into() });
        self.agents.wake(agent);
        Ok(Asked { engine: self, id, answer })
    }

    /// What the project needs, if that has never been offered and would have let this command through.
    async fn project_offer(
        &self,
        agent: &NodeId,
        terminal: &NodeId,
        place: &Place,
        command: &str,
    ) -> Result<Vec<Allowance>> {
        if self.store.has_offered_project().await? {
            return Ok(Vec::new());
        }
        let (policy, situation) = (self.policy_for(agent, None).await?, self.situation(terminal, place));
        let command = command.to_owned();
        blocking(move || {
            let offer = project::allowances(&situation.workspace);
            let judgement = policy.remembering(offer.clone()).judge_command(&command, &situation)?;
            Ok(if judgement.verdict == RuleAction::Allow { offer } else { Vec::new() })
        })
        .await
    }

    /// Lets a tool other than `terminal_run` go ahead, if the rules or the human do. Returns what the rules said.
    pub(crate) async fn permit(&self, question: Question<'_>, abandoned: &CancellationToken) -> Result<RuleAction> {
        match question.judgement.verdict {
            RuleAction::Allow => Ok(RuleAction::Allow),
            RuleAction::Deny => Err(denial(question.judgement)),
            RuleAction::Ask => {
                let has_client = !self.canvas().node(question.agent)?.is_chat();
                let (patience, mut asked) =
                    (if has_client { TOOL_WAIT } else { Duration::MAX }, self.ask(question).await?);
                let answer = abandoned.run_until_cancelled(tokio::time::timeout(patience, asked.answer())).await;
                let late =
                    || Error::new(Code::Busy, "The human has not approved it yet, so nothing was done. Try again.");
                answer.and_then(Result::ok).ok_or_else(late)?.map(|()| RuleAction::Ask)
            }
        }
    }

    fn take_approvals(
        &self,
        mut chosen: impl FnMut(&Approval) -> bool,
    ) -> Vec<(Approval, oneshot::Sender<Result<()>>)> {
        let mut waiting = self.approvals.0.lock();
        let taken: Vec<_> = waiting.extract_if(.., |(approval, _)| chosen(approval)).collect();
        for (approval, _) in &taken {
            self.events.publish(EventBody::ApprovalEnded { id: approval.id.clone() });
            self.agents.wake(&approval.agent);
        }
        taken
    }

    /// A held message does not count, since its sender goes on without it.
    pub(crate) fn awaits_approval(&self, agent: &NodeId) -> bool {
        let is_held_message = |it: &Approval| it.tool == crate::messages::TOOL && it.node.is_some();
        self.approvals.0.lock().iter().any(|(it, _)| it.agent == *agent && !is_held_message(it))
    }

    /// Rejects each approval for which there is an error.
    pub(crate) fn reject_approvals(&self, error: impl Fn(&Approval) -> Option<Error>) {
        for (approval, answer) in self.take_approvals(|approval| error(approval).is_some()) {
            // The asker may be gone.
            let _ = error(&approval).map(|error| answer.send(Err(error)));
        }
    }

    /// Nothing is left to approve once the agent or its right to the node has gone.
    pub(crate) fn end_lapsed_approvals(&self) {
        self.reject_approvals(|Approval { agent, node, .. }| match node {
            Some(node) => self
                .access(&Actor::Node(agent.clone()), node.as_str(), &[Kind::Terminal, Kind::Agent], Access::Write)
                .err(),
            None => self.canvas().node(agent).err(),
        });
    }

    pub(crate) async fn approvals_list(&self, _: Empty) -> Result<Vec<Approval>> {
        Ok(self.approvals.0.lock().iter().map(|(approval, _)| approval.clone()).collect())
    }

    pub(crate) async fn approvals_answer(&self, answer: ApprovalAnswer) -> Result<Empty> {
        let ApprovalAnswer { id, answer, scope, reason } = answer;
        let reason = reason.unwrap_or_default();
        limits::check_bytes("The reason", reason.len(), MAX_REASON_BYTES)?;
        // Two answers to one question must not both be saved.
        let _editing = self.begin_editing().await?;
        let gone = || Error::not_found(format!("Nothing awaits the answer \"{id}\": it was answered or withdrawn."));
        let approval = self.approvals_list(Empty {}).await?.into_iter().find(|it| it.id == id).ok_or_else(gone)?;
        match (answer, scope) {
            (Answer::Always, Some(Scope::Conversation)) => self.agents.allow(&approval.agent, &approval.always),
            (Answer::Always, _) => self.store.add_allowances(&approval.always).await?,
            (Answer::Project, _) if approval.project.is_empty() => {
                return Err(Error::invalid("This approval does not offer `project`."));
            }
            (Answer::Project, _) => self.store.add_allowances(&approval.project).await?,
            (Answer::Once | Answer::Reject, _) => {}
        }
        if !approval.project.is_empty() {
            self.store.note_project_offered().await?;
        }
        let outcome = match (answer, reason.trim()) {
            (Answer::Reject, "") => Err(Error::new(Code::Denied, REJECTED)),
            (Answer::Reject, why) => Err(Error::new(Code::Denied, format!("{REJECTED_SAYING}{why}"))),
            _ => Ok(()),
        };
        tracing::info!(approval = %id, agent = %approval.agent, ?answer, "answered");
        let (_, sender) = self.take_approvals(|it| it.id == id).pop().ok_or_else(gone)?;
        sender.send(outcome).map(|()| Empty {}).map_err(|_| gone())
    }
}
