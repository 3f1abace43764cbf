//! Skills: a model is told what each is for, and loads the instructions of one when it needs them.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use patchbay_guard::canonical;
use patchbay_model::api::{Skill, SkillQuery};
use patchbay_model::{Actor, Code, Error, Kind, NodeId, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::read_untrusted;
use super::skill_folders::{Candidate, FILE};
use crate::access::Access;
use crate::builtin::tools::files::{Bounds, plain};
use crate::builtin::tools::{Output, Use};
use crate::nodes::{FrontMatter, unclosed};
use crate::workspace::{folder_name, short_path};
use crate::{Engine, blocking};

/// In characters, as the Agent Skills specification has them.
const MAX_NAME: usize = 64;
const MAX_DESCRIPTION: usize = 1024;
const ONLY_BY_NAME: &str = "It sets `disable-model-invocation`, so only you can start it, with `/` and its name.";
const HEADING: &str = "# Skills\nWhen a task is of one of these kinds, first load its instructions with `skill`.";

/// Loads the instructions of one of the listed skills.
#[derive(Deserialize, JsonSchema)]
pub struct SkillName {
    #[serde(alias = "skill", alias = "id")]
    name: String,
}

pub(crate) struct Found {
    pub about: Skill,
    real: PathBuf,
    body: String,
}

fn one_line(text: &str, most: usize) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ").chars().take(most).collect()
}

/// Other agents take `description: Use when: asked`, which is not YAML, so many skills have it.
fn value_in(front: &FrontMatter, key: &str) -> Option<String> {
    let mut entries = front.entries().skip_while(|(name, value)| value.is_none() || !name.eq_ignore_ascii_case(key));
    let first = entries.next().and_then(|(_, value)| value);
    let is_yaml = front.problem().is_none() || first.is_none_or(|it| it.starts_with(['>', '|']));
    if let Some(value) = front.value_of(key).filter(|_| is_yaml) {
        return Some(value);
    }
    let rest = entries.map_while(|(line, value)| (value.is_none() && line.starts_with([' ', '\t'])).then_some(line));
    let lines: Vec<_> = first.filter(|it| !it.starts_with(['>', '|'])).into_iter().chain(rest).collect();
    Some(lines.join(" ").trim().trim_matches(['"', '\'']).to_owned())
        .filter(|it| !["", "~", "null"].contains(&it.as_str()))
}

impl Engine {
    pub(crate) async fn skills_list(self: &Arc<Self>, SkillQuery { node }: SkillQuery) -> Result<Vec<Skill>> {
        let agent =
            node.map(|node| self.access(&Actor::Human, node.as_str(), &[Kind::Agent], Access::Read)).transpose()?;
        let tree = agent.as_ref().map_or_else(|| self.root.clone(), |agent| self.tree_of(agent));
        let bounds = match agent {
            Some(agent) => Some(self.bounds(&agent.id, &tree).await?),
            None => None,
        };
        self.environment.load_login().await;
        let engine = self.clone();
        blocking(move || Ok(engine.skills(&tree, bounds.as_ref()).into_iter().map(|it| it.about).collect())).await
    }

    fn skills(&self, tree: &Path, bounds: Option<&Bounds>) -> Vec<Found> {
        let mut all: Vec<_> =
            self.skill_files(tree).iter().filter_map(|it| self.read_skill(it, tree, bounds)).collect();
        // One agent's folder is often a link to another's.
        let (mut files, mut names) = (HashSet::new(), HashMap::new());
        all.retain(|it| files.insert(it.real.clone()));
        for skill in all.iter_mut().map(|it| &mut it.about).filter(|it| it.problem.is_none()) {
            let first = names.entry(skill.name.clone()).or_insert_with(|| skill.path.clone());
            skill.problem = (*first != skill.path).then(|| format!("{first} has the same name, and is used instead."));
        }
        all.sort_by(|a, b| (a.about.scope, &a.about.name).cmp(&(b.about.scope, &b.about.name)));
        all
    }

    pub(super) fn offered_skills(&self, bounds: &Bounds) -> Vec<Found> {
        self.skills(bounds.tree(), Some(bounds)).into_iter().filter(|it| it.about.problem.is_none()).collect()
    }

    /// Those that the human can name in a prompt.
    pub(crate) async fn invocable_skills(self: &Arc<Self>, agent: &NodeId) -> Result<Vec<Found>> {
        self.environment.load_login().await;
        let (engine, tree) = (self.clone(), self.tree_of(self.canvas().node(agent)?));
        let bounds = self.bounds(agent, &tree).await?;
        let mut skills = blocking(move || Ok(engine.skills(&tree, Some(&bounds)))).await?;
        skills.retain(|it| it.about.problem.as_deref().is_none_or(|problem| problem == ONLY_BY_NAME));
        Ok(skills)
    }

    /// Its instructions. From now on the agent can read its folder.
    pub(crate) fn load_skill(&self, agent: &NodeId, skill: &Found, tree: &Path) -> String {
        let Some(folder) = self.folder_of(skill, tree) else { return skill.body.clone() };
        let note = format!("[Paths in this skill are relative to {}, which you can read.]", folder.display());
        self.seen_by(agent, |seen| seen.skills.insert(folder));
        format!("{note}\n{}", skill.body)
    }

    /// `None` for Markdown that is no skill, such as a README beside them.
    fn read_skill(&self, candidate: &Candidate, tree: &Path, bounds: Option<&Bounds>) -> Option<Found> {
        let Candidate { file, scope, within } = candidate;
        let read = match within {
            Some(within) => read_untrusted(file, within, bounds),
            None if self.leads_outside(file) || bounds.is_some_and(|it| it.is_hidden_by_choice(&canonical(file))) => {
                Err(Error::new(Code::Denied, "It is hidden from the agent, or is reached by a link in the workspace."))
            }
            None => read_untrusted(file, file.ancestors().last()?, None),
        };
        let (real, text) = read.clone().unwrap_or_else(|_| (file.clone(), String::new()));
        let (text, is_folder) = (plain(&text), file.ends_with(FILE));
        let front = FrontMatter::of(&text);
        let value = |key| front.as_ref().and_then(|front| value_in(front, key));
        let description = value("description").or(is_folder.then(String::new))?;
        let name = value("name").or_else(|| {
            Some(folder_name(&if is_folder { file.parent()?.to_owned() } else { file.with_extension("") }))
        })?;
        let name = one_line(&name, MAX_NAME);
        let problem =
            read.err().or_else(|| unclosed(&text).filter(|_| front.is_none())).map(|error| error.message).or_else(
                || {
                    let why = match () {
                        () if description.is_empty() => {
                            "It has no `description` in its front matter, so no model could choose it."
                        }
                        () if bounds.is_some_and(|it| it.denies("skill", &name)) => "A rule denies it.",
                        () if value("disable-model-invocation").is_some_and(|it| it.eq_ignore_ascii_case("true")) => {
                            ONLY_BY_NAME
                        }
                        () => return None,
                    };
                    Some(why.to_owned())
                },
            );
        let (description, path) = (one_line(&description, MAX_DESCRIPTION), short_path(file, tree));
        let body = text[front.map_or(0, |front| front.end)..].trim().to_owned();
        Some(Found { about: Skill { name, description, scope: *scope, path, problem }, real, body })
    }

    /// The folder that loading a skill opens to reading, unless that would open much else.
    fn folder_of(&self, skill: &Found, tree: &Path) -> Option<PathBuf> {
        let mut kept =
            self.home.folders().into_iter().chain(dirs::home_dir().map(|it| canonical(&it))).chain([tree.to_owned()]);
        let folder =
            skill.real.parent().filter(|folder| skill.real.ends_with(FILE) && !kept.any(|it| it.starts_with(folder)));
        folder.map(Path::to_owned)
    }
}

/// The list for the prompt. Descriptions are shortened before a skill is left out.
pub(super) fn listing(skills: &[Found], room: usize) -> String {
    let list = |count: usize, most: usize| {
        let line = |Found { about: Skill { name, description, .. }, .. }: &Found| match description
            .floor_char_boundary(most)
        {
            0 => format!("\n- {name}"),
            end => format!("\n- {name}: {}{}", &description[..end], if end < description.len() { "…" } else { "" }),
        };
        let more = if count < skills.len() {
            format!("\n[{} more did not fit.]", skills.len() - count)
        } else {
            String::new()
        };
        [HEADING.to_owned()].into_iter().chain(skills[..count].iter().map(line)).chain([more]).collect::<String>()
    };
    let fewer = (1..skills.len().min(room / 4)).rev().map(|count| (count, 0));
    let tries = [usize::MAX, 400, 200, 100, 50, 0].map(|most| (skills.len(), most)).into_iter().chain(fewer);
    tries
        .filter(|(count, _)| *count > 0)
        .map(|(count, most)| list(count, most))
        .find(|it| it.len() <= room)
        .unwrap_or_default()
}

impl Use {
    pub(crate) async fn skill(&self, SkillName { name }: SkillName) -> Result<Output> {
        self.permit_by("skill", &name, |policy| policy.judge_tool("skill", &name)).await?;
        let (engine, agent) = (self.engine.clone(), self.agent.clone());
        let bounds = engine.bounds(&agent, &self.tree).await?;
        blocking(move || {
            let skills = engine.offered_skills(&bounds);
            let Some(skill) = skills.iter().find(|it| it.about.name == name) else {
                let names: Vec<_> = skills.iter().map(|it| it.about.name.as_str()).collect();
                return Err(Error::not_found(format!(
                    "There is no skill `{name}`. These exist: [{}].",
                    names.join(", ")
                )));
            };
            Ok(engine.load_skill(&agent, skill, bounds.tree()).into())
        })
        .await
    }
}
