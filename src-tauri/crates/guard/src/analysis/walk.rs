//! Goes through a script in the order that it would run, keeping track of where the shell could be.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use brush_parser::ast::{
    AndOr, AndOrList, Command, CompoundCommand, CompoundList, ForClauseCommand, IoFileRedirectKind,
    IoFileRedirectTarget, IoRedirect, Pipeline, RedirectList, SeparatorOperator,
};
use brush_parser::{ParserOptions, parse_tokens, uncached_tokenize_str};
use patchbay_model::limits;

use super::{Access, Finding, Grammar, Situation, Word, bounds};

/// Beyond these, a script is not followed.
const MAX_STEPS: usize = 20_000;
const MAX_DIRECTORIES: usize = 16;
const MAX_ITERATIONS: usize = 100;

pub const INTRICATE: &str = "It is too long or too intricate to follow.";
pub const ARITHMETIC: &str = "Arithmetic and tests can run what a variable holds.";

pub type Directories = BTreeSet<PathBuf>;

pub struct Walk<'a> {
    pub situation: &'a Situation,
    /// Everywhere that the shell could be by now.
    pub directories: Directories,
    /// The variables whose values are known.
    pub variables: HashMap<String, String>,
    findings: Vec<Finding>,
    seen: HashSet<Finding>,
    depth: usize,
    steps: usize,
}

impl<'a> Walk<'a> {
    pub fn of(command: &str, situation: &'a Situation) -> Vec<Finding> {
        let paths = situation.variables.iter().map(|(name, path)| (name.as_str(), path));
        let paths = paths.chain(situation.home.iter().map(|home| ("HOME", home))).filter(|_| !situation.is_remote);
        let mut walk = Self {
            situation,
            directories: [situation.directory.clone()].into(),
            variables: paths.filter_map(|(name, path)| Some((name.to_owned(), path.to_str()?.to_owned()))).collect(),
            findings: Vec::new(),
            seen: HashSet::new(),
            depth: 0,
            steps: 0,
        };
        if command.contains(|c: char| c.is_control() && !matches!(c, '\n' | '\t')) {
            walk.unknown(command, "It has control characters.");
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || " -_./=:".contains(c);
        if situation.grammar == Grammar::Other && !command.trim_end().chars().all(is_plain) {
            walk.unknown(command, "Only plain words are understood in this shell.");
        }
        walk.script(command);
        walk.findings
    }

    pub fn found(&mut self, finding: Finding) {
        if self.seen.insert(finding.clone()) {
            self.findings.push(finding);
        }
    }

    pub fn unknown(&mut self, text: impl ToString, why: &'static str) {
        self.found(Finding::Unknown { text: text.to_string(), why });
    }

    /// Counts a piece of work. False once there has been too much.
    pub fn step(&mut self) -> bool {
        self.steps += 1;
        if self.steps == MAX_STEPS {
            self.unknown("…", INTRICATE);
        }
        self.steps < MAX_STEPS
    }

    /// Does work on something that is inside something else.
    pub fn nested(&mut self, text: &str, work: impl FnOnce(&mut Self)) {
        if self.depth >= limits::SHELL_NESTING {
            return self.unknown(text, INTRICATE);
        }
        self.depth += 1;
        work(self);
        self.depth -= 1;
    }

    /// Does work in a subshell, whose `cd` is forgotten.
    pub fn apart(&mut self, work: impl FnOnce(&mut Self)) {
        let before = self.directories.clone();
        work(self);
        self.directories = before;
    }

    pub fn script(&mut self, script: &str) {
        let options = ParserOptions::default();
        let tokens = bounds::can_tokenise(script).then(|| uncached_tokenize_str(script, &options.tokenizer_options()));
        let program = match tokens {
            Some(Ok(tokens)) if bounds::can_parse(&tokens) => parse_tokens(&tokens, &options).ok(),
            Some(Err(_)) => None,
            _ => return self.unknown(script, INTRICATE),
        };
        match program {
            Some(program) => self.nested(script, |walk| program.complete_commands.iter().for_each(|it| walk.list(it))),
            None => {
                self.unknown(script, "It is not a complete command in bash's grammar.");
                // A shell runs the lines before a mistake, and another shell may see no mistake.
                if self.depth == 0 {
                    let lines = script.split(['\n', ';']).map(str::trim).filter(|line| line.len() < script.len());
                    lines.take(MAX_ITERATIONS).for_each(|line| self.nested(line, |walk| walk.script(line)));
                }
            }
        }
    }

    pub fn list(&mut self, list: &CompoundList) {
        for item in &list.0 {
            match item.1 {
                SeparatorOperator::Async => self.apart(|walk| walk.and_or(&item.0)),
                SeparatorOperator::Sequence => self.and_or(&item.0),
            }
        }
    }

    fn and_or(&mut self, list: &AndOrList) {
        let (mut succeeded, mut failed) = self.pipeline(&list.first);
        for next in &list.additional {
            let (pipeline, from) = match next {
                AndOr::And(pipeline) => (pipeline, &mut succeeded),
                AndOr::Or(pipeline) => (pipeline, &mut failed),
            };
            self.directories = std::mem::take(from);
            let (success, failure) = self.pipeline(pipeline);
            succeeded.extend(success);
            failed.extend(failure);
        }
        self.directories = &succeeded | &failed;
    }

    /// Where the shell could be after the pipeline has succeeded, and after it has failed.
    fn pipeline(&mut self, pipeline: &Pipeline) -> (Directories, Directories) {
        if self.directories.len() > MAX_DIRECTORIES {
            self.unknown(pipeline, "Its directory depends on too many `cd` commands.");
            self.directories = [self.situation.directory.clone()].into();
        }
        let (before, mut after) = (self.directories.clone(), Directories::new());
        for command in &pipeline.seq {
            self.directories = before.clone();
            self.command(command);
            after.append(&mut self.directories);
        }
        let either = &before | &after;
        match &pipeline.seq[..] {
            [Command::Simple(_)] if !pipeline.bang => (after, either),
            // Whether a stage's `cd` lasts depends on the shell.
            _ => (either.clone(), either),
        }
    }

    fn command(&mut self, command: &Command) {
        if !self.step() {
            return;
        }
        match command {
            Command::Simple(simple) => self.simple(simple),
            Command::Compound(compound, redirects) => {
                self.redirects(redirects.as_ref());
                self.compound(compound);
            }
            Command::Function(function) => {
                self.unknown(format_args!("{}()", function.fname), "A function changes what a name runs.");
                self.redirects(function.body.1.as_ref());
                self.compound(&function.body.0);
            }
            Command::ExtendedTest(test, redirects) => {
                self.redirects(redirects.as_ref());
                self.opaque(&test.to_string(), ARITHMETIC);
            }
        }
    }

    fn compound(&mut self, compound: &CompoundCommand) {
        match compound {
            CompoundCommand::Arithmetic(arithmetic) => self.opaque(&arithmetic.expr.value, ARITHMETIC),
            CompoundCommand::ArithmeticForClause(clause) => {
                let expressions = [&clause.initializer, &clause.condition, &clause.updater];
                expressions.into_iter().flatten().for_each(|it| self.opaque(&it.value, ARITHMETIC));
                self.repeated(&[&clause.body.list]);
            }
            CompoundCommand::BraceGroup(group) => self.list(&group.list),
            CompoundCommand::Subshell(subshell) => self.apart(|walk| walk.list(&subshell.list)),
            CompoundCommand::ForClause(clause) => self.for_each(clause),
            CompoundCommand::CaseClause(clause) => {
                self.expand(&clause.value.value);
                for case in &clause.cases {
                    case.patterns.iter().for_each(|pattern| drop(self.expand(&pattern.value)));
                    case.cmd.iter().for_each(|body| self.perhaps(body));
                }
            }
            CompoundCommand::IfClause(clause) => {
                let elses = clause.elses.iter().flatten().flat_map(|it| it.condition.iter().chain([&it.body]));
                [&clause.condition, &clause.then].into_iter().chain(elses).for_each(|list| self.perhaps(list));
            }
            CompoundCommand::WhileClause(clause) | CompoundCommand::UntilClause(clause) => {
                self.repeated(&[&clause.0, &clause.1.list]);
            }
            CompoundCommand::Coprocess(coprocess) => {
                self.unknown("coproc", "A coprocess sets variables in the shared shell.");
                self.apart(|walk| walk.command(&coprocess.body));
            }
        }
    }

    fn perhaps(&mut self, list: &CompoundList) {
        let before = self.directories.clone();
        self.list(list);
        self.directories.extend(before);
    }

    fn repeated(&mut self, lists: &[&CompoundList]) {
        let before = (self.directories.clone(), self.variables.clone());
        lists.iter().for_each(|list| self.perhaps(list));
        if (&self.directories, &self.variables) != (&before.0, &before.1) {
            self.unknown(lists[0], "A loop changes the directory or a variable, any number of times.");
        }
    }

    fn for_each(&mut self, clause: &ForClauseCommand) {
        let name = &clause.variable_name;
        self.loop_variable(name);
        let values: Vec<_> = clause.values.iter().flatten().flat_map(|value| self.expand(&value.value)).collect();
        let values: Option<Vec<_>> = self.globbed(values).into_iter().map(Word::into_known).collect();
        match values.filter(|values| (1..=MAX_ITERATIONS).contains(&values.len())) {
            Some(values) => values.into_iter().for_each(|value| {
                self.variables.insert(name.clone(), value);
                self.perhaps(&clause.body.list);
            }),
            None => self.repeated(&[&clause.body.list]),
        }
        self.variables.remove(name);
    }

    fn redirects(&mut self, redirects: Option<&RedirectList>) {
        redirects.into_iter().flat_map(|list| &list.0).for_each(|redirect| self.redirect(redirect));
    }

    pub fn redirect(&mut self, redirect: &IoRedirect) {
        use IoFileRedirectKind::{DuplicateInput, Read};
        let is_descriptor = |word: &str| word.trim_end_matches('-').bytes().all(|byte| byte.is_ascii_digit());
        let (target, access) = match redirect {
            IoRedirect::File(_, kind, target) => match target {
                IoFileRedirectTarget::Fd(_) => return,
                IoFileRedirectTarget::Duplicate(word) if is_descriptor(&word.value) => return,
                IoFileRedirectTarget::ProcessSubstitution(_, inner) => {
                    return self.apart(|walk| walk.list(&inner.list));
                }
                IoFileRedirectTarget::Filename(word) | IoFileRedirectTarget::Duplicate(word) => {
                    (word, if matches!(kind, Read | DuplicateInput) { Access::Read } else { Access::Write })
                }
            },
            IoRedirect::OutputAndError(word, _) => (word, Access::Write),
            IoRedirect::HereString(_, word) => return drop(self.expand(&word.value)),
            IoRedirect::HereDocument(_, here) if here.requires_expansion => return self.document(&here.doc.value),
            IoRedirect::HereDocument(..) => return,
        };
        let targets = self.expand(&target.value);
        for target in self.globbed(targets).into_iter().filter_map(Word::into_known) {
            self.path(&target, access);
        }
    }
}
