//! What one agent may do to each path, by its rules, its wires and its sandbox as they are at one moment.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::confinement::Sandbox;
use patchbay_guard::{FileUse, Policy, Situation, canonical, links_on};
use patchbay_model::api::{Judgement, Part, RuleAction};
use patchbay_model::{Code, Error, NodeId, PathAccess, Reach, Result};

use crate::access::Access;
use crate::builtin::tools::Use;
use crate::documents::are_hard_links;
use crate::policy::{Question, denial};
use crate::workspace::short_path;
use crate::{Engine, blocking};

/// Here the core would see its own memory and environment, and a sandbox has others in their place.
const OF_THE_PROCESS: [&str; 2] = ["/proc", "/dev"];

#[derive(Clone, PartialEq)]
pub(crate) struct Place {
    /// Absolute, as it was given.
    pub named: PathBuf,
    pub real: PathBuf,
    /// The real path, relative to the tree if it is inside.
    pub name: String,
}

pub(crate) struct Bounds {
    policy: Policy,
    situation: Situation,
    guarded: Vec<PathBuf>,
    sandbox: Option<Sandbox>,
    is_reviewer: bool,
    /// Patchbay's own folders.
    own: Vec<PathBuf>,
    /// The folders of the skills that the agent has loaded.
    skills: HashSet<PathBuf>,
}

impl Engine {
    pub(crate) async fn bounds(self: &Arc<Self>, agent: &NodeId, tree: &Path) -> Result<Bounds> {
        let policy = self.policy_for(agent, None).await?;
        let (engine, agent, tree) = (self.clone(), agent.clone(), canonical(tree));
        blocking(move || {
            let canvas = engine.canvas();
            let (node, reach) = (canvas.node(&agent)?, Reach::of(&canvas, &agent));
            let wired = reach.nodes().filter(|it| it.settings.document_path().is_some()).filter_map(|document| {
                let file = engine.file_of(document);
                engine.check_links(document, &file, Access::Write).ok().map(|()| (document.id.to_string(), file))
            });
            let situation = Situation { variables: wired.collect(), workspace: tree, ..engine.situation_at_root() };
            Ok(Bounds {
                guarded: engine.guarded_in(&reach),
                sandbox: engine.sandbox_plan(node)?,
                is_reviewer: node.is_reviewer(),
                own: engine.home.folders(),
                skills: engine.seen_by(&agent, |seen| seen.skills.clone()),
                policy,
                situation,
            })
        })
        .await
    }
}

impl Bounds {
    pub fn tree(&self) -> &Path {
        &self.situation.workspace
    }

    /// Where a path of the model's leads.
    pub fn place(&self, path: &str) -> Result<Place> {
        if path.contains('\0') {
            return Err(Error::invalid("A path cannot hold a NUL character."));
        }
        Ok(self.place_at(match (Path::new(path).strip_prefix("~"), &self.situation.home) {
            (Ok(rest), Some(home)) => home.join(rest),
            _ => self.tree().join(path),
        }))
    }

    pub fn place_at(&self, named: PathBuf) -> Place {
        let real = canonical(&named);
        Place { name: short_path(&real, self.tree()), named, real }
    }

    /// Why no answer of the human's would let a tool read at this real path.
    pub fn reason_to_hide(&self, real: &Path) -> Option<&'static str> {
        // Skills are kept beside logins, in folders that are hidden whole.
        let is_given = self.is_in_skill(real);
        match &self.sandbox {
            _ if OF_THE_PROCESS.iter().any(|it| real.starts_with(it) && !self.tree().starts_with(it)) => {
                Some("is a device or belongs to a process. Use the shell for it")
            }
            _ if self.is_own(real) && !is_given => Some("is Patchbay's own"),
            Some(sandbox) if !sandbox.shows(real) && (!is_given || self.is_hidden_by_choice(real)) => {
                Some("is hidden from your sandbox")
            }
            _ => None,
        }
    }

    /// Whether the human has added it to what the sandbox hides.
    pub fn is_hidden_by_choice(&self, real: &Path) -> bool {
        let mut added = self.sandbox.iter().flat_map(|sandbox| &sandbox.wish.added);
        added.any(|(path, access)| *access == PathAccess::Hide && real.starts_with(path))
    }

    pub fn denies(&self, tool: &str, name: &str) -> bool {
        self.policy.judge_tool(tool, name).verdict == RuleAction::Deny
    }

    fn is_in_skill(&self, real: &Path) -> bool {
        self.skills.iter().any(|folder| real.starts_with(folder))
    }

    fn is_own(&self, real: &Path) -> bool {
        let is_in_tree_within =
            |own: &Path| real.starts_with(self.tree()) && self.tree().parent().is_some_and(|it| it.starts_with(own));
        self.own.iter().any(|own| real.starts_with(own) && !is_in_tree_within(own))
    }

    fn check_writable(&self, Place { real, name, .. }: &Place) -> Result<()> {
        let is_guarded = self.guarded.iter().any(|file| real.starts_with(file) || are_hard_links(file, real));
        let (code, why) = match &self.sandbox {
            _ if is_guarded => (Code::Guardrail, "is read-only for you: a guardrail protects it"),
            _ if self.is_reviewer => (Code::Guardrail, "is read-only for you, since you are a Reviewer"),
            _ if self.is_own(real) || self.own.iter().any(|own| are_hard_links(own, real)) => {
                (Code::Denied, "is Patchbay's own")
            }
            Some(sandbox) if !sandbox.may_write(real) => (Code::Denied, "is not writable in your sandbox"),
            _ => return Ok(()),
        };
        Err(Error::new(
            code,
            format!("Nothing was done. {name} {why}. Do not look for a way around this; tell the human."),
        ))
    }

    /// What the human must be asked first. What is denied is an error.
    pub fn judge(&self, tool: &str, place: &Place, usage: FileUse) -> Result<Vec<Part>> {
        let is_lost = |sandbox: &Sandbox| {
            !self.is_in_skill(&place.real) && links_on(&place.named).iter().any(|link| !sandbox.shows(link))
        };
        let (path, why) = match self.reason_to_hide(&place.real) {
            // Where a hidden link leads is not for the agent to learn.
            _ if self.sandbox.as_ref().is_some_and(is_lost) => (&place.named, Some("is hidden from your sandbox")),
            why => (&place.real, why),
        };
        if let Some(why) = why {
            return Err(Error::new(
                Code::Denied,
                format!("Nothing was done. {} {why}.", short_path(path, self.tree())),
            ));
        }
        if usage != FileUse::Read {
            self.check_writable(place)?;
        }
        self.by_rules(tool, &place.named, &place.real, usage)
    }

    pub fn by_rules(&self, tool: &str, named: &Path, real: &Path, usage: FileUse) -> Result<Vec<Part>> {
        let mut judgement = self.policy.judge_file(tool, named, real, usage, &self.situation);
        if judgement.verdict == RuleAction::Deny {
            return Err(denial(&judgement));
        }
        let is_given =
            |part: &Part| usage == FileUse::Read && part.permission == "external_directory" && self.is_in_skill(real);
        judgement.parts.retain(|part| part.verdict == RuleAction::Ask && !is_given(part));
        Ok(judgement.parts)
    }

    pub fn by_rules_alone(self) -> Self {
        Self { policy: self.policy.forgetting(), ..self }
    }
}

/// Whether the human has answered for each of these.
pub(crate) fn are_answered(asking: &[Part], answered: &[Part]) -> bool {
    asking.iter().all(|part| answered.contains(part))
}

impl Use {
    pub(crate) async fn ask_about(&self, tool: &str, text: &str, parts: &[Part]) -> Result<()> {
        let judgement = &Judgement { verdict: RuleAction::Ask, parts: parts.to_vec() };
        let question = Question { agent: &self.agent, tool, node: None, text, run: None, judgement };
        self.engine.permit(question, &self.stop).await.map(drop)
    }

    /// Goes on if the rules or the human allow it, by the rules as they are after any wait.
    pub(crate) async fn permit_by(&self, tool: &str, text: &str, judge: impl Fn(&Policy) -> Judgement) -> Result<()> {
        let mut answered = Vec::new();
        loop {
            let judgement = judge(&self.engine.policy_for(&self.agent, None).await?);
            match judgement.verdict {
                RuleAction::Deny => return Err(denial(&judgement)),
                RuleAction::Ask if !are_answered(&judgement.parts, &answered) => {
                    self.ask_about(tool, text, &judgement.parts).await?;
                }
                _ => return Ok(()),
            }
            answered = judgement.parts;
        }
    }

    /// Finds a path that `tool` may read. After a wait for the human it is judged again, since much may have changed.
    pub(crate) async fn permit_reading(&self, tool: &str, path: &str, text: &str) -> Result<(Bounds, Place)> {
        self.permit_reading_with(tool, path, text, Vec::new()).await
    }

    pub(super) async fn permit_reading_with(
        &self,
        tool: &str,
        path: &str,
        text: &str,
        mut answered: Vec<Part>,
    ) -> Result<(Bounds, Place)> {
        loop {
            let bounds = self.engine.bounds(&self.agent, &self.tree).await?;
            let place = bounds.place(path)?;
            let asking = bounds.judge(tool, &place, FileUse::Read)?;
            if are_answered(&asking, &answered) {
                return Ok((bounds, place));
            }
            self.ask_about(tool, text, &asking).await?;
            answered = asking;
        }
    }
}
