//! The tool that makes or replaces a whole file.

use std::sync::Arc;

use patchbay_guard::FileUse;
use patchbay_model::{Error, NodeId, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::changes::{Draft, Plan};
use super::{counted, line_ends};
use crate::Engine;
use crate::builtin::tools::{Output, Use};

/// Creates a file, or replaces one that you have read. For part of a file, use `edit`.
#[derive(Deserialize, JsonSchema)]
pub struct Write {
    #[serde(alias = "file_path", alias = "filePath", alias = "file")]
    path: String,
    #[serde(alias = "contents", alias = "text", alias = "file_text")]
    content: String,
}

struct Writing(Write, Arc<Engine>, NodeId);

impl Plan for Writing {
    const TOOL: &str = "write";
    const USAGE: FileUse = FileUse::Write;

    fn paths(&self) -> Vec<&str> {
        vec![&self.0.path]
    }

    fn apply(&self, drafts: &mut [Draft], _: &[usize]) -> Result<String> {
        let (Self(Write { content, .. }, engine, agent), draft) = (self, &mut drafts[0]);
        let (verb, text) = match &draft.before {
            // Whoever deleted it, nothing of theirs is lost.
            None => ("Created", content.clone()),
            Some(old) => {
                engine.seen_by(agent, |seen| seen.check_replaceable(draft.subject(), Some(old)))?;
                let is_literal = content.contains("\r\n");
                ("Replaced", if is_literal { content.clone() } else { line_ends::restore(&old.text, content.clone()) })
            }
        };
        draft.set_text(text);
        Ok(format!("{verb} {} ({}).", draft.place.name, counted(content.lines().count(), "line")))
    }
}

impl Use {
    pub(crate) async fn write(&self, write: Write) -> Result<Output> {
        if write.path.is_empty() || write.path.ends_with('/') {
            return Err(Error::invalid("`path` must name a file. Its folders are made as needed."));
        }
        self.change_files(Writing(write, self.engine.clone(), self.agent.clone())).await
    }
}
