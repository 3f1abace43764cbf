//! Holds what a program's own tool wants to do against the rules that the built-in agent's would meet.

use std::sync::Arc;

use patchbay_agent::chat::{Act, Call, Update};
use patchbay_guard::{FileUse, canonical};
use patchbay_model::api::{CallState, Judgement, Part, RuleAction};
use patchbay_model::{Code, Error, Result};
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use super::{Heard, Program, State};
use crate::blocking;
use crate::builtin::tools::{Use, bounded_diff};
use crate::policy::{REJECTED, REJECTED_SAYING, denial};

impl State {
    /// Adds to the program's account of a call what only Patchbay knows.
    pub(super) fn amend(&mut self, call: &mut Call) {
        if let Some(refusal) = self.refusals.get(&call.shown.id) {
            (call.shown.state, call.shown.output) = (CallState::Failed, refusal.clone());
        }
        if call.is_over() {
            self.answered.remove(&call.shown.id);
        }
    }
}

fn paths(call: &Call) -> Vec<&str> {
    let mut paths: Vec<_> = call.argument("path").into_iter().chain(call.paths.iter().map(String::as_str)).collect();
    paths.sort_unstable();
    paths.dedup();
    paths
}

/// Whether the rules for its kind have something to judge.
pub(super) fn is_described(call: &Call) -> bool {
    match call.act {
        Act::Runs => call.argument("command").is_some(),
        Act::Reads => call.shown.name != "read" || !paths(call).is_empty(),
        Act::Changes => !paths(call).is_empty(),
        Act::Fetches => call.argument("url").is_some(),
        Act::Unknown => call.shown.arguments.as_object().is_some_and(|it| !it.is_empty()),
        Act::Canvas | Act::Thinks | Act::SwitchesMode => true,
    }
}

/// What the human is shown.
fn text_of(call: &Call) -> String {
    let (shown, title) = (&call.shown, call.shown.details.title.as_deref());
    let text = match call.act {
        _ if !is_described(call) => title.map(str::to_owned),
        Act::Runs => return call.argument("command").unwrap_or_default().to_owned(),
        Act::Fetches => call.argument("url").map(str::to_owned),
        Act::Changes => shown.details.diff.clone().or_else(|| Some(paths(call).join("\n"))),
        Act::Reads if shown.name == "read" => Some(paths(call).join("\n")),
        Act::SwitchesMode => call.argument("plan").or(title).map(str::to_owned),
        _ => None,
    };
    bounded_diff(&text.unwrap_or_else(|| shown.arguments.to_string()))
}

impl Program {
    /// Notes a request of the program's in `serving`. The result fires when it is no longer wanted.
    pub(super) fn begin_serving(&self, id: &Value) -> CancellationToken {
        let mut state = self.state.lock();
        let stop = state.turn.as_ref().map_or(&self.link.closed, |(_, halt)| halt).child_token();
        state.serving.insert(id.to_string(), stop.clone());
        stop
    }

    /// For the built-in agent's own tools, to act on the program's behalf.
    pub(super) fn using(&self, stop: &CancellationToken) -> Use {
        Use {
            engine: self.engine.clone(),
            agent: self.agent.clone(),
            session: self.state.lock().turn.as_ref().map_or_else(|| "".into(), |(session, _)| session.clone()),
            call: String::new(),
            tree: self.tree().clone(),
            stop: stop.clone(),
            room: usize::MAX,
            is_read_only: false,
            is_subagent: false,
            takes_images: false,
            progress: Arc::new(|_, _| {}),
        }
    }

    /// Goes on if the rules or the human allow it, by the rules as they are after any wait.
    pub(super) async fn permit(&self, call: &Call, stop: &CancellationToken) -> Result<()> {
        let id = &call.shown.id;
        let permitted = async {
            loop {
                let (mut asking, answered) = (self.judge(call).await?, self.state.lock().answered.get(id).cloned());
                asking.retain(|part| answered.as_ref().is_none_or(|answered| !answered.contains(part)));
                if stop.is_cancelled() {
                    return Err(Error::new(Code::Busy, "Nothing was done, since the turn was stopped."));
                } else if asking.is_empty() {
                    return Ok(());
                }
                let tool = if call.act == Act::SwitchesMode { "plan" } else { &call.shown.name };
                self.using(stop).ask_about(tool, &text_of(call), &asking).await?;
                self.state.lock().answered.entry(id.clone()).or_default().extend(asking);
            }
        };
        let permitted = permitted.await;
        if let Some(error) = permitted.as_ref().err().filter(|_| !stop.is_cancelled()) {
            self.state.lock().refusals.insert(id.clone(), error.message.clone());
            self.hear(Update::Call(call.clone().into()));
            self.note_refusal(error);
            if !self.is_pi() && error.message.starts_with(REJECTED_SAYING) {
                let told = format!("[Patchbay] Your call of `{}` was not made. {error}", call.shown.name);
                self.tell_turn(Heard::Rejected(Some(told)));
            }
        }
        permitted
    }

    /// As with the built-in agent, a rejection with no reason ends the turn.
    pub(super) fn note_refusal(&self, error: &Error) {
        if error.code == Code::Denied && error.message == REJECTED {
            self.tell_turn(Heard::Rejected(None));
        }
    }

    fn tell_turn(&self, news: Heard) {
        if self.state.lock().turn.is_some() {
            let _ = self.tell.send(news);
        }
    }

    /// What the human must be asked first. What is denied is an error.
    async fn judge(&self, call: &Call) -> Result<Vec<Part>> {
        let (engine, agent, name) = (&self.engine, &self.agent, call.shown.name.as_str());
        let (policy, node) = (engine.policy_for(agent, None).await?, engine.canvas().node(agent)?.clone());
        if call.act == Act::Runs {
            engine.check_may_run_directly(agent)?;
        }
        let url = call.argument("url").and_then(|url| url::Url::parse(url).ok());
        let judgement = match (call.act, url) {
            (Act::Canvas, _) => return Ok(Vec::new()),
            (Act::Thinks, _) => policy.judge_tool(name, ""),
            (Act::SwitchesMode, _) => {
                Judgement::asking("plan", "Plan", "The agent wants to leave the mode that it is in.")
            }
            (Act::Fetches, Some(url)) => policy.judge_url(&url),
            (Act::Runs | Act::Changes, _) if !is_described(call) && node.is_reviewer() => {
                return Err(Error::new(Code::Guardrail, "Nothing was done. A Reviewer may only read."));
            }
            (Act::Runs, _) if is_described(call) => {
                let cwd = call.argument("cwd").map(|cwd| canonical(&self.tree().join(cwd)));
                let (engine, command) = (engine.clone(), text_of(call));
                // Its tool may ignore that argument, so the command is judged in the tree as well.
                let judge = move || {
                    let mut judgement = engine.judge_own_command(&node, &policy, &command, None)?;
                    if cwd.is_some() {
                        let mut there = engine.judge_own_command(&node, &policy, &command, cwd)?;
                        there.parts.retain(|part| !judgement.parts.contains(part));
                        judgement.parts.extend(there.parts);
                        judgement.verdict = judgement.verdict.max(there.verdict);
                    }
                    Ok(judgement)
                };
                blocking(judge).await?
            }
            (Act::Reads | Act::Changes, _) if is_described(call) => return self.judge_files(call).await,
            (Act::Unknown, _) => policy.judge_extension(name, &text_of(call)),
            // Only a rule for all of its kind can be held against it, and no "always" is saved for it.
            _ => {
                let permission = if call.act == Act::Changes { "edit" } else { name };
                let mut judgement = policy.forgetting().judge_extension(permission, "");
                judgement.parts.iter_mut().for_each(|part| (part.pattern, part.text) = (None, text_of(call)));
                judgement
            }
        };
        match judgement.verdict {
            RuleAction::Deny => Err(denial(&judgement)),
            _ => Ok(judgement.parts.into_iter().filter(|part| part.verdict == RuleAction::Ask).collect()),
        }
    }

    async fn judge_files(&self, call: &Call) -> Result<Vec<Part>> {
        let (bounds, mut paths) = (self.engine.bounds(&self.agent, self.tree()).await?, paths(call));
        paths.extend(paths.is_empty().then_some("."));
        let usage = if call.act == Act::Reads { FileUse::Read } else { FileUse::Replace };
        let judged = paths.into_iter().map(|path| bounds.judge(&call.shown.name, &bounds.place(path)?, usage));
        Ok(judged.collect::<Result<Vec<_>>>()?.concat())
    }
}
