//! The tools that read, update and verify Specifications.

use patchbay_model::api::{OutputKind, Spec, SpecStatus};
use patchbay_model::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::Call;
use super::terminal::wait;
use crate::nodes::{SpecEdit, Verify};
use crate::redaction::redact_json;
use crate::to_json;

/// Reads a Specification, which says what to build: its Markdown `body`, its `status`, its acceptance `criteria` with
/// the state of each, and the `outputs` attached so far. Read it before you start the work.
#[derive(Deserialize, JsonSchema)]
pub struct Read {
    /// The Specification's id or label.
    node: String,
    /// The `next_offset` of a truncated result, to read on from there.
    offset: Option<usize>,
    /// How long to wait for a verification that is still running. By default, not at all.
    wait_ms: Option<u64>,
}

/// Updates a Specification; give only what changes. Set `in_progress` when you start and `blocked` when you are stuck,
/// and attach results as `output`. `done` is refused until every criterion is `passed`: see `spec_verify`. Changing or
/// removing a criterion blocks `done` until the human accepts it, and ticking its box proves nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Update {
    /// The Specification's id or label.
    node: String,
    status: Option<SpecStatus>,
    /// The complete new Markdown, without the front matter, which is kept.
    body: Option<String>,
    /// A result to attach: the id of a run of yours, a commit's hash, a file's path or a short summary.
    output: Option<String>,
    /// What `output` is. By default that is worked out from its text.
    output_kind: Option<OutputKind>,
}

/// Proves a Specification: runs each criterion's check in a Terminal, in its current directory, and records the result.
/// Running a check with `terminal_run` proves nothing. Call it after your last edit, because any change to a file makes
/// the results `stale`. To see why one `failed`, give its `evidence.run` to `terminal_wait`.
#[derive(Deserialize, JsonSchema)]
pub struct Prove {
    /// The Specification's id or label.
    node: String,
    /// The Terminal's id or label.
    terminal: String,
    /// How long to wait for all the checks: 30000 by default. They go on afterwards.
    wait_ms: Option<u64>,
}

impl Call {
    /// A refusal may quote a command of the human's, from a Terminal that only the one who was refused can read.
    fn for_agent(&self, spec: &Spec) -> Result<Value> {
        let mut spec = spec.clone();
        spec.verification.iter_mut().filter(|it| it.actor != self.actor()).for_each(|it| it.refusal = None);
        let mut result = to_json(spec)?;
        if let Some(refusal) = result.pointer_mut("/verification/refusal") {
            redact_json(refusal, &self.engine.redactor());
        }
        Ok(result)
    }

    pub(super) async fn spec_read(&self, Read { node, offset, wait_ms }: Read) -> Result<Value> {
        self.engine.wait_for_verification(&self.actor(), &node, wait(wait_ms.or(Some(0)))).await?;
        let (spec, file, body) = self.engine.read_spec(&self.actor(), &node).await?;
        Ok(self.page(&file, &body, offset).put("body", self.for_agent(&spec)?))
    }

    pub(super) async fn spec_update(
        &self,
        Update { node, status, body, output, output_kind }: Update,
    ) -> Result<Value> {
        if status.is_none() && body.is_none() && output.is_none() {
            return Err(Error::invalid("There is nothing to update. Give `status`, `body` or `output`."));
        }
        let edit = SpecEdit { status, body, output: output.map(|text| (text, output_kind)) };
        self.engine.update_spec(&self.actor(), &node, edit).await?;
        self.spec_read(Read { node, offset: None, wait_ms: None }).await
    }

    pub(super) async fn spec_verify(&self, Prove { node, terminal, wait_ms }: Prove) -> Result<Value> {
        let verify = Verify { actor: &self.actor(), spec: &node, terminal: &terminal, only: None, wait: wait(wait_ms) };
        self.engine.verify_spec(verify, &self.abandoned).await?;
        let (spec, ..) = self.engine.read_spec(&self.actor(), &node).await?;
        let mut result = self.for_agent(&spec)?;
        if spec.verification.is_some_and(|verification| verification.is_running) {
            result["message"] =
                json!("It is still running, or awaits the human's approval. Call `spec_read` with `wait_ms`.");
        } else if spec.criteria.iter().all(|criterion| criterion.claim.check.is_none()) {
            result["message"] = json!("No criterion has a check, so nothing was run.");
        }
        Ok(result)
    }
}
