//! What an ACP agent asks of its client: permission, files and terminals.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use patchbay_agent::chat::acp::{self, Request};
use patchbay_agent::chat::{Call, Update};
use patchbay_model::api::{Part, RunDetails, RunStatus};
use patchbay_model::{Actor, Code, Error, Result, RunId};
use serde_json::{Value, json};
use tokio_util::sync::CancellationToken;

use super::Program;
use super::permissions::is_described;

/// OpenCode can ask about a call just before it says what the arguments are.
const FOR_ARGUMENTS: (u32, Duration) = (10, Duration::from_millis(30));

fn error_code(code: Code) -> i32 {
    match code {
        Code::Unsupported => -32601,
        Code::Invalid => -32602,
        Code::NotFound => -32002,
        _ => -32603,
    }
}

impl Program {
    pub(super) fn serve(self: &Arc<Self>, id: Value, method: &str, params: Value) {
        let stop = self.begin_serving(&id);
        // The program's next words may end the call that these were allowed for.
        let (request, answered) = {
            let state = &mut *self.state.lock();
            (acp::request(&mut state.calls, method, params), state.answered.values().flatten().cloned().collect())
        };
        if let Ok(Request::Permission { call, is_known: true, .. }) = &request {
            self.hear(Update::Call(call.clone()));
        }
        let program = self.clone();
        let serve = async move {
            let served = async { program.fulfil(request?, answered, &stop).await };
            let Some(served) = program.link.closed.run_until_cancelled(served).await else { return };
            program.state.lock().serving.remove(&id.to_string());
            program.link.send(match served {
                Ok(result) => json!({"jsonrpc": "2.0", "id": id, "result": result}),
                Err(error) => {
                    program.note_refusal(&error);
                    let (message, data) = (program.error(error.code, &error.message).message, json!({"code": error.code}));
                    json!({"jsonrpc": "2.0", "id": id, "error": {"code": error_code(error.code), "message": message, "data": data}})
                }
            });
        };
        self.engine.spawn_until_closed(serve.boxed());
    }

    async fn fulfil(
        self: &Arc<Self>,
        request: Request,
        answered: Vec<Part>,
        stop: &CancellationToken,
    ) -> Result<Value> {
        let (engine, using, actor) = (&self.engine, self.using(stop), Actor::Node(self.agent.clone()));
        match request {
            Request::Permission { call, allow, reject, .. } => {
                let call = self.described(call).await;
                let is_allowed = self.permit(&call, stop).await.is_ok();
                let option = if is_allowed { allow } else { reject };
                let outcome = match option.filter(|_| !stop.is_cancelled()) {
                    Some(option) => json!({"outcome": "selected", "optionId": option}),
                    None => json!({"outcome": "cancelled"}),
                };
                Ok(json!({"outcome": outcome}))
            }
            Request::Read { path, first_line, lines } => {
                let text = using.read_whole(&path, answered).await?;
                Ok(
                    json!({"content": text.split_inclusive('\n').skip(first_line.saturating_sub(1)).take(lines).collect::<String>()}),
                )
            }
            Request::Write { .. } if self.state.lock().acp.only_tells_of_writes => Ok(json!({})),
            Request::Write { path, content } => {
                let _in_call = engine.agent_calls_tool(&self.agent, true).await;
                using.write_whole(path, content, answered).await.map(|()| json!({}))
            }
            Request::Run { command, cwd, kept_bytes } => {
                let _in_call = engine.agent_calls_tool(&self.agent, true).await;
                let run = using.start_command(command, cwd.as_deref(), None, answered).await?;
                self.state.lock().terminals.insert(run.clone(), kept_bytes);
                engine.start_of_run(&run, stop).await.map(|()| json!({"terminalId": run}))
            }
            Request::Output(run) => {
                let (most, details) = (self.terminal(&run)?, engine.wait_for_run(&actor, &run, Duration::ZERO).await?);
                let (output, most) = (engine.redactor().redact(&details.output).into_owned(), most.unwrap_or(u64::MAX));
                let start =
                    output.ceil_char_boundary(output.len().saturating_sub(most.try_into().unwrap_or(usize::MAX)));
                let exit = details.run.status.is_over().then(|| exit_status(&details));
                Ok(json!({"output": output[start..], "truncated": details.truncated || start > 0, "exitStatus": exit}))
            }
            Request::Wait(run) => {
                self.terminal(&run)?;
                engine.end_of_run(&run).await;
                Ok(exit_status(&engine.wait_for_run(&actor, &run, Duration::ZERO).await?))
            }
            Request::Kill { run, is_released } => {
                self.terminal(&run)?;
                if is_released {
                    self.state.lock().terminals.remove(&run);
                }
                engine.cancel_run(&actor, &run).await.map(|()| json!({}))
            }
        }
    }

    async fn described(&self, mut call: Box<Call>) -> Box<Call> {
        for _ in 0..FOR_ARGUMENTS.0 {
            if is_described(&call) {
                break;
            }
            tokio::time::sleep(FOR_ARGUMENTS.1).await;
            call = self.state.lock().calls.get(&call.shown.id).cloned().map_or(call, Box::new);
        }
        call
    }

    fn terminal(&self, run: &RunId) -> Result<Option<u64>> {
        let missing = || Error::not_found(format!("There is no terminal {:.100?}.", run.as_str()));
        self.state.lock().terminals.get(run).copied().ok_or_else(missing)
    }

    /// Nobody is left to read them.
    pub(super) async fn release_terminals(&self) {
        let runs = std::mem::take(&mut self.state.lock().terminals);
        for run in runs.keys() {
            // The human may always stop a run, even one whose agent has gone.
            if let Err(error) = self.engine.cancel_run(&Actor::Human, run).await {
                tracing::debug!(%run, %error);
            }
        }
    }
}

fn exit_status(RunDetails { run, .. }: &RunDetails) -> Value {
    match run.exit_code.filter(|_| run.status == RunStatus::Exited) {
        Some(code) => json!({"exitCode": code.cast_unsigned(), "signal": null}),
        None => json!({"exitCode": null, "signal": if run.status == RunStatus::Lost { "SIGHUP" } else { "SIGINT" }}),
    }
}
