//! Fills in `${NAME}` and `${NAME:-default}`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::Path;

use patchbay_model::{Error, Result};

use super::{Endpoint, Program, Transport};

/// The second is what other programs call it.
const TREE_NAMES: [&str; 2] = ["workspace", "workspaceFolder"];

impl Transport {
    /// Whether it would differ from one tree to another.
    pub fn names_tree(&self) -> bool {
        let names_it = |text: &String| TREE_NAMES.iter().any(|name| text.contains(&format!("${{{name}}}")));
        match self {
            Self::Stdio(it) => it.cwd.is_some() || it.words.iter().chain(it.env.values()).any(names_it),
            Self::Http(it) => it.headers.values().chain([&it.url]).any(names_it),
        }
    }
}

pub struct Variables<'a> {
    pub environment: &'a BTreeMap<OsString, OsString>,
    /// The value of `${workspace}`.
    pub tree: &'a Path,
}

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<&str> {
        match name {
            _ if TREE_NAMES.contains(&name) => self.tree.to_str(),
            _ => self.environment.get(OsStr::new(name))?.to_str(),
        }
    }

    fn require(&self, name: &str) -> Result<&str> {
        let unset = || format!("The variable {name} is not set, or holds a provider's key, which no tool gets.");
        self.get(name).ok_or_else(|| Error::invalid(unset()))
    }

    /// What is not a variable's name between the braces stays as it is, since it may be meant for a shell.
    fn fill(&self, text: &str) -> Result<String> {
        let (mut filled, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once("${") {
            let Some((inside, after)) = after.split_once('}') else { break };
            let (name, default) = inside.split_once(":-").map_or((inside, None), |(name, it)| (name, Some(it)));
            let name = name.strip_prefix("env:").unwrap_or(name);
            let is_name = name.starts_with(|c: char| !c.is_ascii_digit())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            filled += before;
            match default {
                _ if !is_name => filled += &format!("${{{inside}}}"),
                Some(default) => filled += self.get(name).filter(|it| !it.is_empty()).unwrap_or(default),
                None => filled += self.require(name)?,
            }
            rest = after;
        }
        Ok(filled + rest)
    }

    fn fill_values(&self, table: &BTreeMap<String, String>) -> Result<BTreeMap<String, String>> {
        table.iter().map(|(name, value)| Ok((name.clone(), self.fill(value)?))).collect()
    }

    pub fn program(&self, program: &Program) -> Result<Program> {
        Ok(Program {
            words: program.words.iter().map(|word| self.fill(word)).collect::<Result<_>>()?,
            env: self.fill_values(&program.env)?,
            cwd: program.cwd.as_deref().map(|cwd| self.fill(cwd)).transpose()?,
        })
    }

    /// The token becomes a header.
    pub fn endpoint(&self, endpoint: &Endpoint) -> Result<Endpoint> {
        let mut headers = self.fill_values(&endpoint.headers)?;
        if let Some(name) = &endpoint.token_env {
            headers.insert("authorization".to_owned(), format!("Bearer {}", self.require(name)?.trim()));
        }
        Ok(Endpoint { url: self.fill(&endpoint.url)?, headers, token_env: None })
    }
}
