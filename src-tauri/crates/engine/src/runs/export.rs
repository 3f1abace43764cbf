//! Writes the record to a file, with its secrets taken out.

use std::io::{self, Write};
use std::sync::Arc;

use futures_util::TryStreamExt;
use patchbay_guard::Redactor;
use patchbay_model::Result;
use patchbay_model::api::{ExportFormat, ExportedRuns, RunDetails, RunExport};
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::record::check_filter;
use crate::exports::write_new;
use crate::{Engine, blocking};

const COLUMNS: &str = "id started_at ended_at duration_ms actor actor_label terminal host cwd command keys verdict \
    approver status exit_code stopped_by refusal truncated output cause";
/// A spreadsheet's cell holds 32,767 characters.
const CELL_BYTES: usize = 32_000;
const QUEUED_RUNS: usize = 16;

impl Engine {
    pub(crate) async fn runs_export(
        self: &Arc<Self>,
        RunExport { format, path, filter }: RunExport,
    ) -> Result<ExportedRuns> {
        check_filter(&filter)?;
        let extension = if format == ExportFormat::Csv { "csv" } else { "jsonl" };
        let path = self.export_path(path, &self.name(), "runs", extension);
        let (redactor, file, (queue, queued)) = (self.redactor(), path.clone(), mpsc::channel(QUEUED_RUNS));
        let write = blocking(move || write_new(&file, |to| write_runs(to, format, &redactor, queued)));
        let read = async {
            let (queue, mut runs) = (queue, self.store.all_run_details(&filter));
            while let Some(run) = runs.try_next().await.transpose() {
                // If the writer has failed, its error is the answer.
                if queue.send(run).await.is_err() {
                    return;
                }
            }
        };
        let count = tokio::join!(write, read).0?;
        Ok(ExportedRuns { path: path.to_string_lossy().into_owned(), count })
    }
}

fn write_runs(
    to: &mut dyn Write,
    format: ExportFormat,
    redactor: &Redactor,
    mut runs: mpsc::Receiver<Result<RunDetails>>,
) -> io::Result<usize> {
    let rows = std::iter::from_fn(|| runs.blocking_recv())
        .map(|run| run.map(|run| row(run, redactor)).map_err(io::Error::other));
    let mut count = 0;
    let mut rows = rows.inspect(|_| count += 1);
    match format {
        ExportFormat::Jsonl => rows.try_for_each(|row| writeln!(to, "{}", row?))?,
        ExportFormat::Csv => {
            // Without the mark, Excel does not read it as UTF-8.
            to.write_all("\u{feff}".as_bytes())?;
            let mut table = csv::WriterBuilder::new().quote_style(csv::QuoteStyle::NonNumeric).from_writer(to);
            table.write_record(COLUMNS.split(' '))?;
            for row in rows {
                let mut row = row?;
                row["cause"] = cause(&row["cause"]);
                table.write_record(COLUMNS.split(' ').map(|column| cell(&row[column])))?;
            }
            table.flush()?;
        }
    }
    Ok(count)
}

fn row(details: RunDetails, redactor: &Redactor) -> Value {
    let mut row = json!(details);
    if let Some(end) = details.run.ended_at {
        row["duration_ms"] = json!((end - details.run.started_at).num_milliseconds());
    }
    crate::redaction::redact_json(&mut row, redactor);
    row.sort_all_objects();
    row
}

/// In words, such as `check: import.md: It keeps every row`.
fn cause(cause: &Value) -> Value {
    json!(
        ["kind", "label", "criterion", "item"]
            .iter()
            .filter_map(|part| cause[part].as_str())
            .collect::<Vec<_>>()
            .join(": ")
    )
}

fn cell(value: &Value) -> String {
    let text = match value {
        Value::Null => "",
        Value::String(text) => text,
        Value::Object(error) => error.get("message").and_then(Value::as_str).unwrap_or_default(),
        plain => return plain.to_string(),
    };
    // A spreadsheet would run these as formulas.
    let guard =
        if text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    if text.len() <= CELL_BYTES {
        return format!("{guard}{text}");
    }
    let (head, tail) = (text.floor_char_boundary(CELL_BYTES / 2), text.ceil_char_boundary(text.len() - CELL_BYTES / 2));
    format!("{guard}{}\n[{} bytes omitted: JSON Lines has them]\n{}", &text[..head], tail - head, &text[tail..])
}
