//! Patchbay as the client of `pi --mode rpc`. What that mode lacks, Patchbay's extension adds.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use patchbay_agent::chat::pi::{self, COMPACT, OWN};
use patchbay_agent::chat::{Act, Call, Choice, Offer, Update};
use patchbay_model::api::{Abilities, CallState, ChatMessage, FoundSession, Inquiry, ToolCall};
use patchbay_model::{Code, Error, Result, RunId};
use serde_json::{Value, json};

use super::Program;
use super::conversations::found;
use super::turn::Prompt;

const CONFIRMATIONS: [&str; 2] = ["Yes", "No"];

fn with_prompt(mut command: Value, Prompt { text, images }: Prompt) -> Value {
    command["message"] = text.into();
    command["images"] =
        images.into_iter().map(|it| json!({"type": "image", "mimeType": it.mime, "data": it.data})).collect();
    command
}

impl Program {
    pub(super) fn hear_pi(self: &Arc<Self>, record: Value) {
        let text = |name: &str| record[name].as_str().unwrap_or_default();
        match (text("type"), text("method")) {
            ("response", _) => self.link.answered(record),
            ("extension_ui_request", "setStatus") if text("statusKey") == OWN => {
                serde_json::from_str(text("statusText")).into_iter().for_each(|answer| self.link.answered(answer));
            }
            ("extension_ui_request", "notify") => self.hear(Update::Text(format!("{}\n\n", text("message")))),
            ("extension_ui_request", "select" | "confirm" | "input" | "editor") => {
                let program = self.clone();
                self.engine.spawn_until_closed(async move {
                    let is_own = record["title"] == OWN;
                    let answer = if is_own { Some(program.gate(&record).await) } else { program.dialog(&record).await };
                    let mut answer = answer.unwrap_or_else(|| json!({"cancelled": true}));
                    (answer["type"], answer["id"]) = ("extension_ui_response".into(), record["id"].clone());
                    program.link.send(answer);
                });
            }
            ("extension_error", _) => {
                self.link.note(format!("{}: {}\n", text("extensionPath"), text("error")).as_bytes())
            }
            _ => {
                let updates = pi::updates(&mut self.state.lock().calls, &record);
                updates.into_iter().for_each(|update| self.hear(update));
            }
        }
    }

    /// Patchbay's extension asks before each tool call.
    async fn gate(&self, request: &Value) -> Value {
        let asked: Value =
            serde_json::from_str(request["placeholder"].as_str().unwrap_or_default()).unwrap_or_default();
        let call = pi::asked(&mut self.state.lock().calls, &asked);
        let verdict = self.permit(&call, &self.begin_serving(&request["id"])).await;
        self.state.lock().serving.remove(&request["id"].to_string());
        json!({"value": verdict.map_or_else(|error| error.message, |()| "allow".to_owned())})
    }

    /// Another extension's dialog is a question in the conversation. Outside a turn there is nowhere to put it.
    async fn dialog(&self, request: &Value) -> Option<Value> {
        let (session, stop) = self.state.lock().turn.clone()?;
        let method = request["method"].as_str()?;
        let lines = ["title", "message", "placeholder", "prefill"].into_iter().filter_map(|it| request[it].as_str());
        let text = lines.collect::<Vec<_>>().join("\n\n");
        let options = match method {
            "confirm" => CONFIRMATIONS.map(String::from).into(),
            _ => serde_json::from_value::<Vec<String>>(request["options"].clone()).unwrap_or_default(),
        };
        let id = RunId::generate().to_string();
        let shown = ToolCall::new(id.clone(), "question".to_owned(), json!({"text": text, "options": options}));
        let mut call = Call::new(ToolCall { state: CallState::Running, ..shown }, Act::Thinks);
        call.shown.details.question = Some(Inquiry { text, options: options.clone() });
        self.hear(Update::Call(call.clone().into()));

        let (stop, patience) =
            (stop.child_token(), request["timeout"].as_u64().map_or(Duration::MAX, Duration::from_millis));
        let late = async {
            stop.run_until_cancelled(tokio::time::sleep(patience)).await;
            stop.cancel();
        };
        let answer = async {
            let _answered = stop.clone().drop_guard();
            self.engine.await_answer(&self.agent, (session, id), &stop).await
        };
        let answer = tokio::join!(answer, late).0;
        let chosen = |answer: String| options.iter().find(|it| it.eq_ignore_ascii_case(answer.trim())).cloned();
        let answer = if options.is_empty() { answer } else { answer.and_then(chosen) };
        call.shown.details.question = None;
        (call.shown.state, call.shown.output) = match &answer {
            Some(answer) => (CallState::Done, format!("The human answered: {answer}")),
            None => (CallState::Failed, "The dialog was dismissed.".to_owned()),
        };
        self.hear(Update::Call(call.into()));
        answer.map(|it| {
            if method == "confirm" { json!({"confirmed": it == CONFIRMATIONS[0]}) } else { json!({"value": it}) }
        })
    }

    fn data_of(&self, mut answer: Value) -> Result<Value> {
        match answer["error"].as_str() {
            // Pi's own advice is a command that only its TUI has.
            Some(error) if error.starts_with("No API key") => Err(Error::new(
                Code::Unauthorized,
                "Pi is not signed in for its model. Run `pi` in a Terminal and use `/login` there, then restart it.",
            )),
            Some(error) => Err(self.error(Code::Invalid, &format!("Pi says: {error}"))),
            None if answer["data"]["cancelled"] == true => {
                Err(Error::new(Code::Denied, "An extension of Pi's refused it."))
            }
            None => Ok(answer["data"].take()),
        }
    }

    async fn command_patiently(&self, mut command: Value) -> Result<Value> {
        let awaited = self.link.expect();
        command["id"] = awaited.id.to_string().into();
        self.link.send(command);
        self.data_of(awaited.answer().await?)
    }

    async fn command(&self, command: Value) -> Result<Value> {
        self.in_time(self.command_patiently(command)).await
    }

    async fn get(&self, what: &str) -> Result<Value> {
        self.command(json!({"type": format!("get_{what}")})).await
    }

    async fn ask_extension(&self, method: &str, params: Value) -> Result<Value> {
        let (_loaded, awaited) = (self.extension.lock().await, self.link.expect());
        let request = json!({"id": awaited.id, "method": method, "params": params});
        self.command(json!({"type": "prompt", "message": format!("/{OWN} {request}")})).await?;
        let silent = || Error::new(Code::Internal, "Patchbay's extension in Pi did not answer. Restart the agent.");
        self.data_of(tokio::task::unconstrained(awaited.answer()).now_or_never().ok_or_else(silent)??)
    }

    pub(super) async fn greet_pi(&self) -> Result<()> {
        let commands = self.get("commands").await?;
        if !commands["commands"].as_array().is_some_and(|all| all.iter().any(|it| it["name"] == OWN)) {
            return Err(Error::unsupported(
                "Pi did not load Patchbay's extension, so no rule would judge its tools. Update Pi.",
            ));
        }
        let (id, has_messages) = self.look_at_pi().await?;
        let mut state = self.state.lock();
        (state.open, state.is_blank) = (Some(id), !has_messages);
        Ok(())
    }

    /// Learns what it offers now. Returns its session, and whether that has messages.
    async fn look_at_pi(&self) -> Result<(String, bool)> {
        let (now, models, levels, commands) = tokio::try_join!(
            self.get("state"),
            self.get("available_models"),
            self.get("available_thinking_levels"),
            self.get("commands"),
        )?;
        let (model, file) = (pi::model(&now["model"]), now["sessionFile"].as_str());
        let is_saved = file.is_some();
        self.state.lock().can = Abilities {
            steer: true,
            images: model.as_ref().is_some_and(|it| it.facts.vision == Some(true)),
            fork: is_saved,
            clone: is_saved,
            reopen: is_saved,
            rewind: is_saved,
            adopt: is_saved,
            cap: true,
            ..Abilities::default()
        };
        let offered: Vec<_> = models["models"].as_array().into_iter().flatten().filter_map(pi::model).collect();
        let (current, level) = (model.map(|it| it.id).filter(|_| !offered.is_empty()), now["thinkingLevel"].as_str());
        self.offered([
            Offer::Models(Choice { current, offered, option: None }),
            Offer::Modes(Choice { current: level.map(Into::into), offered: pi::modes(&levels), option: None }),
            Offer::Commands(pi::commands(&commands)),
        ]);
        let id = file.or(now["sessionId"].as_str()).unwrap_or_default().to_owned();
        Ok((id, now["messageCount"].as_u64().is_some_and(|count| count > 0)))
    }

    pub(super) async fn open_pi(&self, id: Option<&str>, wants_history: bool) -> Result<(String, Vec<Update>)> {
        let _loading = self.extension.lock().await;
        let switch = |path| json!({"type": "switch_session", "sessionPath": path});
        self.command(id.map_or_else(|| json!({"type": "new_session"}), switch)).await?;
        let (opened, has_messages) = self.look_at_pi().await?;
        // Pi would begin a new one in place of a missing file.
        if id.is_some() && !has_messages {
            return Err(Error::not_found("Pi no longer has that conversation."));
        }
        let entries = if wants_history { self.get("entries").await? } else { Value::Null };
        Ok((opened, pi::history(&mut self.state.lock().calls, &entries)))
    }

    /// `None` if nothing would be in it.
    pub(super) async fn fork_pi(&self, path: &str, dropped: Option<&ChatMessage>) -> Result<Option<String>> {
        let before = dropped.map(|it| json!({"role": it.role, "at": it.at.timestamp_millis()}));
        Ok(self.ask_extension("fork", json!({"path": path, "before": before})).await?.as_str().map(Into::into))
    }

    pub(super) async fn list_pi(&self) -> Result<Vec<FoundSession>> {
        let listed = self.ask_extension("list", Value::Null).await?;
        Ok(listed.as_array().into_iter().flatten().filter_map(found).collect())
    }

    pub(super) async fn set_pi_mode(&self, level: &str) -> Result<()> {
        self.command(json!({"type": "set_thinking_level", "level": level})).await?;
        self.look_at_pi().await.map(drop)
    }

    pub(super) async fn set_pi_model(&self, name: &str) -> Result<()> {
        let (offered, current) = (self.models(), self.status().model);
        let model = offered.iter().find(|it| it.id == name).or_else(|| offered.iter().find(|it| it.model == name));
        let model =
            model.ok_or_else(|| Error::invalid("Pi does not have it, or has no key for it. Choose another."))?;
        if current.as_ref() != Some(&model.id) {
            self.command(json!({"type": "set_model", "provider": model.provider, "modelId": model.model})).await?;
            self.look_at_pi().await?;
        }
        Ok(())
    }

    /// Returns once Pi has taken it.
    pub(super) async fn prompt_pi(&self, prompt: Prompt) -> Result<Vec<Update>> {
        let (first, rest) = prompt.text.split_once(char::is_whitespace).unwrap_or((&prompt.text, ""));
        match first.strip_prefix('/') {
            Some(COMPACT) => {
                let command = json!({"type": COMPACT, "customInstructions": rest.trim()});
                return self.command_patiently(command).await.map(|_| vec![Update::Settled]);
            }
            Some(OWN) => return Err(Error::invalid(format!("`/{OWN}` is only for Patchbay itself."))),
            _ => {}
        }
        // An extension may have begun a run this very moment.
        let command = with_prompt(json!({"type": "prompt", "streamingBehavior": "followUp"}), prompt);
        if self.command_patiently(command).await?["disposition"] != "handled" {
            return Ok(Vec::new());
        }
        // An extension's command can change anything, and can begin a run.
        let (id, _) = self.look_at_pi().await?;
        self.state.lock().open = Some(id);
        Ok(Vec::from_iter((self.get("state").await?["isStreaming"] != true).then_some(Update::Settled)))
    }

    /// Whether Pi has queued it.
    pub(super) async fn steer_pi(&self, prompt: Prompt) -> Result<bool> {
        Ok(self.command(with_prompt(json!({"type": "steer"}), prompt)).await?["disposition"] != "handled")
    }

    pub(super) fn clear_pi_queue(&self) {
        self.link.send(json!({"type": "clear_queue"}));
    }

    pub(super) fn cancel_pi(&self) {
        self.clear_pi_queue();
        self.link.send(json!({"type": "abort"}));
    }
}
