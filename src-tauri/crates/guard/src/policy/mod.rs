//! Holds what a command would do against the rules. The last rule that matches a part decides it, and the strictest part
//! decides the command.

mod pattern;
mod presets;
mod suggest;
mod urls;

use std::path::{Path, PathBuf};

use patchbay_model::api::RuleAction::{Allow, Ask, Deny};
use patchbay_model::api::{Allowance, Judgement, Part, Rule, RuleAction};
use patchbay_model::{Error, Result, limits};
use pattern::{ShellPattern, Wildcard};
pub use presets::preset_rules;

use crate::analysis::{Access, Finding, Situation, Word, analyse};

const MAX_RULES: usize = 10_000;
const SHELL: &str = "shell";
const NO_RULE: &str = "No rule allows it.";
const GITS_OWN: &str = "git runs what its own files say.";

pub fn check_rules(rules: &[Rule]) -> Result<()> {
    limits::check_count("rules", rules.len(), MAX_RULES)?;
    match rules.iter().position(|rule| rule.permission.is_empty() || rule.pattern.trim().is_empty()) {
        Some(index) => {
            Err(Error::invalid(format!("Rule {} needs a permission and a pattern; `*` matches all.", index + 1)))
        }
        None => Ok(()),
    }
}

/// Whether it asks only because every edit does.
pub fn is_routine_edit(part: &Part) -> bool {
    part.verdict == Ask && part.reason == NO_RULE && part.permission == "edit"
}

#[derive(Default)]
pub struct Policy {
    rules: Vec<Compiled>,
    remembered: Vec<Compiled>,
    read_only: Vec<PathBuf>,
}

struct Compiled {
    rule: Rule,
    shell: ShellPattern,
}

impl From<Rule> for Compiled {
    fn from(rule: Rule) -> Self {
        Self { shell: ShellPattern::new(&rule.pattern), rule }
    }
}

/// One thing that needs a permission.
struct Need<'a> {
    permission: &'a str,
    text: String,
    /// Why it asks when no rule matches. Without a reason, it is then no part of the judgement.
    otherwise: Option<&'static str>,
    /// What "always" would save.
    pattern: Option<String>,
}

impl Policy {
    pub fn new(rules: impl IntoIterator<Item = Rule>) -> Self {
        Self { rules: rules.into_iter().map(Compiled::from).collect(), ..Self::default() }
    }

    /// What the human answered "always" to. It answers what would ask, and so never overrides a deny.
    pub fn remembering(mut self, allowances: impl IntoIterator<Item = Allowance>) -> Self {
        self.remembered.extend(allowances.into_iter().map(Rule::from).map(Compiled::from));
        self
    }

    /// The rules alone.
    pub fn forgetting(self) -> Self {
        Self { remembered: Vec::new(), ..self }
    }

    /// Files, by their canonical paths, that no rule can allow a command to write.
    pub fn guarding(mut self, files: Vec<PathBuf>) -> Self {
        self.read_only = files;
        self
    }

    pub fn judge_command(&self, command: &str, situation: &Situation) -> Result<Judgement> {
        let mut parts = Vec::new();
        for finding in analyse(command, situation)? {
            match finding {
                Finding::Command { words, is_wrapper } => parts.extend(self.command(&words, is_wrapper, situation)),
                Finding::Path { named, real, access } => {
                    parts.extend(self.path(&named, &real, access, None, situation))
                }
                Finding::Unknown { text, why } => parts.push(self.unknown(text, why, situation)),
            }
        }
        let mut seen = std::collections::HashSet::new();
        parts.retain(|part| seen.insert((part.permission.clone(), part.text.clone(), part.reason.clone())));
        Ok(judgement(parts))
    }

    /// Judges working in the situation's directory, whatever is done there.
    pub fn judge_directory(&self, situation: &Situation) -> Judgement {
        let named = &situation.directory;
        judgement(self.path(named, &crate::canonical(named), Access::Read, None, situation))
    }

    /// Judges keys that would be typed into a program.
    pub fn judge_keys(&self, keys: &str) -> Judgement {
        let (text, pattern) = (keys.to_owned(), Some(keys.to_owned()).filter(|keys| !keys.contains('*')));
        self.judge_text(Need { permission: "terminal_send", text, otherwise: Some(NO_RULE), pattern })
    }

    /// Judges a tool that a wire already grants, so that only a rule which names it applies. `node` is its target's label.
    pub fn judge_tool(&self, tool: &str, node: &str) -> Judgement {
        let (text, pattern) = (node.to_owned(), Some(node.to_owned()).filter(|it| !it.is_empty() && !it.contains('*')));
        let need = Need { permission: tool, text, otherwise: None, pattern };
        let matches = |it: &Compiled| it.rule.permission == tool && Wildcard::new(&it.rule.pattern).matches(node);
        judgement(self.decide(need, &Situation::default(), matches).into_iter().collect())
    }

    /// Judges a call of an MCP server's tool or a user's. A pattern is held against the arguments, as compact JSON.
    pub fn judge_extension(&self, tool: &str, arguments: &str) -> Judgement {
        let (text, pattern) = (arguments.to_owned(), Some("*".to_owned()));
        self.judge_text(Need { permission: tool, text, otherwise: Some(NO_RULE), pattern })
    }

    /// Judges starting a language server.
    pub fn judge_language_server(&self, name: &str) -> Judgement {
        let otherwise = Some("A language server runs this folder's build scripts and plugins.");
        self.judge_text(Need { permission: "lsp", text: name.to_owned(), otherwise, pattern: Some(name.to_owned()) })
    }

    fn judge_text(&self, need: Need) -> Judgement {
        let text = need.text.clone();
        let part = self.decide(need, &Situation::default(), |it| Wildcard::new(&it.rule.pattern).matches(&text));
        judgement(part.into_iter().collect())
    }

    /// Judges a file, by its real path, that a new wire would open to reading and writing.
    pub fn judge_wired_file(&self, real: &Path, situation: &Situation) -> Judgement {
        let mut parts = self.path(real, real, Access::Replace, None, situation);
        // A rule that asks about every edit is for commands: a wire stands in for that answer.
        parts.retain(|part| !is_routine_edit(part));
        judgement(parts)
    }

    /// Judges a path that one of the built-in agent's tools is given. `named` is absolute, and `real` has its links followed.
    pub fn judge_file(
        &self,
        tool: &str,
        named: &Path,
        real: &Path,
        access: Access,
        situation: &Situation,
    ) -> Judgement {
        judgement(self.path(&crate::paths::lexical(named), real, access, Some(tool), situation))
    }

    fn command(&self, words: &[Word], is_wrapper: bool, situation: &Situation) -> Option<Part> {
        let text = words.iter().map(Word::to_string).collect::<Vec<_>>().join(" ");
        let plain = pattern::without_harmless_options(words);
        let otherwise = (!is_wrapper).then_some(NO_RULE);
        let need = Need { permission: SHELL, text, otherwise, pattern: suggest::pattern_for(&plain) };
        self.decide(need, situation, |it| match it.rule.action {
            // A wrapper is stopped only by a rule that names it.
            _ if is_wrapper && it.shell.is_everything() => false,
            Allow => it.shell.matches_exactly(words) || it.shell.matches_exactly(&plain),
            Ask | Deny => it.shell.matches_in_any_spelling(words),
        })
    }

    /// Without `tool`, it is a word of a command.
    fn path(&self, named: &Path, real: &Path, access: Access, tool: Option<&str>, situation: &Situation) -> Vec<Part> {
        let shown = |path: &Path| {
            let inside = path.strip_prefix(&situation.workspace).ok().filter(|_| !situation.is_remote);
            let text = inside.unwrap_or(path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/");
            if text.is_empty() { ".".to_owned() } else { text }
        };
        let names = [shown(real), shown(named), real.to_string_lossy().into_owned()];
        let is_written = |file: &&PathBuf| {
            access != Access::Read && (*file == real || (access == Access::Replace && file.starts_with(real)))
        };
        if let Some(file) = self.read_only.iter().find(is_written).filter(|_| !situation.is_remote) {
            let reason = "A guardrail makes this file read-only.".to_owned();
            return vec![Part {
                permission: "edit".to_owned(),
                text: shown(file),
                verdict: Deny,
                reason,
                rule: None,
                pattern: None,
            }];
        }

        let is_wired = situation.variables.values().any(|wired| wired == real);
        let is_any = |patterns: &[&str], name: &String| patterns.iter().any(|it| Wildcard::new(it).matches(name));
        let is_secret =
            names.iter().any(|name| is_any(&presets::SECRET_FILES, name) && !is_any(&presets::SAMPLE_FILES, name));
        let exact = Some(names[0].clone()).filter(|name| !name.contains('*'));
        let need =
            |permission, otherwise| Need { permission, text: names[0].clone(), otherwise, pattern: exact.clone() };
        let mut needs = vec![match access {
            // Were a secret moved, it could be read under its new name.
            _ if access != Access::Write && is_secret && !is_wired => need("read", Some("It may hold secrets.")),
            _ => need("read", None),
        }];
        if access != Access::Read {
            let is_gits = real.components().any(|part| part.as_os_str() == ".git");
            let remote = situation.is_remote.then_some("It is on another machine.");
            needs.push(need("edit", remote.or(is_gits.then_some(GITS_OWN))));
        }
        if !situation.is_remote && !is_wired && !real.starts_with(&situation.workspace) {
            needs.push(need("external_directory", Some("It is outside the workspace.")));
        }

        let home = situation.home.as_ref().and_then(|home| home.to_str());
        let matches = |it: &Compiled| {
            let pattern = it.rule.pattern.strip_prefix("~/").zip(home).map(|(rest, home)| format!("{home}/{rest}"));
            let pattern = pattern.as_ref().unwrap_or(&it.rule.pattern);
            // A link's own name can get it stopped, but not allowed. A folder's pattern covers the folder itself.
            let mut names = names.iter().enumerate().filter(|(index, _)| *index != 1 || it.rule.action != Allow);
            names.any(|(_, name)| Wildcard::new(pattern).matches(name) || pattern.strip_suffix("/*") == Some(name))
        };
        let judge = |need: Need| {
            // Most of these are only arguments that might have been paths.
            let is_routine = need.otherwise.is_none() && need.permission == "read";
            let applies = |it: &Compiled| matches(it) && !(is_routine && tool.is_none() && it.rule.permission == "*");
            self.decide(need, situation, applies).filter(|part| !is_routine || part.verdict != Allow)
        };
        let by_name = tool
            .filter(|tool| !["read", "edit"].contains(tool))
            .and_then(|tool| self.decide(need(tool, None), situation, |it| it.rule.permission == tool && matches(it)));
        needs.into_iter().filter_map(judge).chain(by_name).collect()
    }

    /// Only the rule that allows everything allows this, and only one that denies every command denies it.
    fn unknown(&self, text: String, why: &str, situation: &Situation) -> Part {
        let covers = |it: &&Compiled| it.shell.is_everything() && [SHELL, "*"].contains(&it.rule.permission.as_str());
        let last = self
            .rules
            .iter()
            .filter(covers)
            .map(|it| &it.rule)
            .rfind(|rule| rule.action != Allow || rule.permission == "*");
        let rule = last.filter(|rule| rule.action == Deny || (rule.action == Allow && !situation.is_remote));
        let for_everything =
            self.remembered.iter().filter(covers).map(|it| &it.rule).find(|rule| rule.permission == "*");
        let rule = rule.or(for_everything);
        let verdict = rule.map_or(Ask, |rule| rule.action);
        Part { permission: SHELL.to_owned(), text, verdict, reason: why.to_owned(), rule: rule.cloned(), pattern: None }
    }

    fn decide(&self, need: Need, situation: &Situation, matches: impl Fn(&Compiled) -> bool) -> Option<Part> {
        let Need { permission, text, otherwise, pattern } = need;
        let applies = |it: &&Compiled| covers(&it.rule.permission, permission) && matches(it);
        let rule = self.rules.iter().rfind(applies).map(|it| &it.rule);
        let (verdict, reason, rule) = match rule {
            Some(rule) if rule.action == Allow && situation.is_remote => {
                otherwise.map(|_| (Ask, "Rules that allow do not apply on another machine.".to_owned(), None))?
            }
            // A preset asks about everything, and the need's own reason says more than that.
            Some(rule) if rule.action == Ask && rule.pattern == "*" => {
                (Ask, otherwise.unwrap_or(NO_RULE).to_owned(), Some(rule))
            }
            Some(rule) => (rule.action, format!("The rule `{}` {}.", rule.pattern, verb(rule.action)), Some(rule)),
            None => (Ask, otherwise?.to_owned(), None),
        };
        // Allowing all edits is not meant to cover git's own files.
        let is_meant = |it: &&Compiled| !(otherwise == Some(GITS_OWN) && it.rule.pattern == "*");
        let (verdict, reason, rule) =
            match self.remembered.iter().filter(is_meant).find(applies).filter(|_| verdict == Ask) {
                Some(it) => (Allow, format!("You chose to always allow `{}`.", it.rule.pattern), Some(&it.rule)),
                None => (verdict, reason, rule),
            };
        let pattern = pattern.filter(|_| verdict == Ask);
        Some(Part { permission: permission.to_owned(), text, verdict, reason, rule: rule.cloned(), pattern })
    }
}

/// A rule's permission is a name, `*`, or `mcp__SERVER__*` for all of one server's tools.
fn covers(rules: &str, needed: &str) -> bool {
    let group = rules.strip_suffix('*').filter(|start| start.is_empty() || start.starts_with("mcp_"));
    group.map_or(rules == needed, |start| needed.starts_with(start))
}

fn verb(action: RuleAction) -> &'static str {
    match action {
        Allow => "allows it",
        Ask => "asks",
        Deny => "denies it",
    }
}

fn judgement(parts: Vec<Part>) -> Judgement {
    Judgement { verdict: parts.iter().map(|part| part.verdict).max().unwrap_or(Allow), parts }
}
