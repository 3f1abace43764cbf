//! Patchbay as the client of an ACP agent.

use std::sync::Arc;

use patchbay_agent::chat::{Offer, Update, acp};
use patchbay_agent::{SERVER, TOKEN_VARIABLE, URL_VARIABLE};
use patchbay_model::api::{Abilities, Endpoint, FoundSession, NodeRef};
use patchbay_model::{Code, Error, Node, Result};
use serde_json::{Value, json};

use super::conversations::found;
use super::turn::Prompt;
use super::{Attention, Program};

const VERSION: u16 = 1;

/// What the greeting has settled.
#[derive(Clone, Default)]
pub(super) struct Facts {
    /// What every session is opened with.
    setting: Value,
    can_load: bool,
    can_resume: bool,
    can_close: bool,
    /// How it says to sign in.
    logins: String,
    /// OpenCode sends each edit as a write that it does not wait for, and then makes the edit itself.
    pub only_tells_of_writes: bool,
}

impl Program {
    pub(super) fn hear_acp(self: &Arc<Self>, mut record: Value) {
        let mut params = record.get_mut("params").map(Value::take).unwrap_or_default();
        match (record["method"].as_str(), record.get("id").cloned()) {
            (None, _) => self.link.answered(record),
            (Some(method), Some(id)) => self.serve(id, method, params),
            (Some("session/update"), None) => {
                let updates = {
                    let state = &mut *self.state.lock();
                    // A new session's first news can come before its id is known.
                    if state.open.as_ref().is_some_and(|open| params["sessionId"] != **open) {
                        return;
                    }
                    acp::updates(&mut state.calls, params.get_mut("update").map(Value::take).unwrap_or_default())
                };
                updates.into_iter().for_each(|update| self.hear(update));
            }
            (Some("$/cancel_request"), None) => {
                self.state.lock().serving.get(&params["requestId"].to_string()).into_iter().for_each(|it| it.cancel());
            }
            (Some(_), None) => {}
        }
    }

    async fn request_patiently(&self, method: &str, params: Value) -> Result<Value> {
        let awaited = self.link.expect();
        self.link.send(json!({"jsonrpc": "2.0", "id": awaited.id, "method": method, "params": params}));
        let mut answer = awaited.answer().await?;
        let error = &answer["error"];
        if error.is_null() {
            return Ok(answer["result"].take());
        }
        let detail =
            [&error["data"], &error["data"]["details"], &error["data"]["message"]].into_iter().find_map(Value::as_str);
        let said = error["message"].as_str().into_iter().chain(detail).collect::<Vec<_>>().join(": ");
        let said = said.trim_start_matches("Internal error: ");
        if error["code"] != acp::AUTH_REQUIRED {
            return Err(self.error(Code::Internal, &format!("{} failed: {said}", self.name)));
        }
        let (said, logins) = (said.trim_end_matches('.'), self.state.lock().acp.logins.clone());
        let message =
            format!("{} is not signed in ({said}). Sign in with its CLI in a Terminal, then restart it.", self.name);
        Err(self.error(Code::Unauthorized, &(message + &logins)))
    }

    async fn request(&self, method: &str, params: Value) -> Result<Value> {
        self.in_time(self.request_patiently(method, params)).await
    }

    /// A request about the open session.
    async fn request_in(&self, method: &str, mut params: Value) -> Result<Value> {
        params["sessionId"] = self.state.lock().open.clone().into();
        self.request(method, params).await
    }

    async fn request_opening(&self, method: &str, id: Option<&str>) -> Result<Value> {
        let mut params = self.state.lock().acp.setting.clone();
        id.into_iter().for_each(|id| params["sessionId"] = id.into());
        self.request(method, params).await
    }

    fn session_in(&self, answer: &Value) -> Result<String> {
        let missing = || Error::new(Code::Internal, format!("{} gave its new session no id.", self.name));
        answer["sessionId"].as_str().map(str::to_owned).ok_or_else(missing)
    }

    pub(super) async fn greet_acp(&self, node: &Node) -> Result<()> {
        let offer = json!({
            "protocolVersion": VERSION,
            "clientInfo": {"name": SERVER, "title": "Patchbay", "version": env!("CARGO_PKG_VERSION")},
            "clientCapabilities": {
                "fs": {"readTextFile": true, "writeTextFile": true},
                "terminal": true,
                "_meta": {"terminal_output": true},
            },
        });
        let answer = self.request("initialize", offer).await?;
        let version = answer["protocolVersion"].clone();
        let greeting =
            acp::greeting(answer).map_err(|error| error.within(format_args!("{} does not speak ACP", self.name)))?;
        if version != VERSION {
            let message =
                format!("{} speaks version {version} of ACP, and Patchbay speaks version {VERSION}.", self.name);
            return Err(Error::unsupported(message));
        }
        let (can, known) = (greeting.agent_capabilities, node.agent().and_then(patchbay_agent::structured));
        let servers = match known.is_some_and(|it| it.is_equipped_at_launch()) {
            true => None,
            false => Some(self.own_server(can.mcp_capabilities.http).await?),
        };
        let mut setting = json!({"cwd": self.tree().to_string_lossy(), "mcpServers": Vec::from_iter(servers)});
        if let Some(meta) = known.and_then(|it| it.session_meta(self.has_own_shell())) {
            setting["_meta"] = meta;
        }
        let (sessions, logins) = (can.session_capabilities, greeting.auth_methods.iter().map(|it| it.name()));
        let logins = logins.collect::<Vec<_>>().join(", ");
        let name = greeting.agent_info.map(|it| it.name).unwrap_or_default();

        let state = &mut *self.state.lock();
        let reopen = can.load_session || sessions.resume.is_some();
        state.can = Abilities {
            images: can.prompt_capabilities.image,
            clone: reopen && sessions.fork.is_some(),
            adopt: can.load_session && sessions.list.is_some(),
            // Any other shows that it reports its usage by doing so.
            cap: known.is_some() || state.can.cap,
            reopen,
            ..Abilities::default()
        };
        state.calls.has_names_in_ids = name == "gemini-cli";
        state.acp = Facts {
            can_load: can.load_session,
            can_resume: sessions.resume.is_some(),
            can_close: sessions.close.is_some(),
            logins: if logins.is_empty() { logins } else { format!(" It offers: {logins}.") },
            only_tells_of_writes: name == "OpenCode",
            setting,
        };
        Ok(())
    }

    /// The canvas tools. Every agent can use a server on stdio.
    async fn own_server(&self, has_http: bool) -> Result<Value> {
        let Endpoint { url, token, bridge } = self.engine.agents_endpoint(NodeRef { node: self.agent.clone() }).await?;
        if has_http {
            let headers = [json!({"name": "Authorization", "value": format!("Bearer {token}")})];
            return Ok(json!({"type": "http", "name": SERVER, "url": url, "headers": headers}));
        }
        let missing =
            || Error::invalid(format!("{} needs `patchbay mcp` for its tools. Put `patchbay` on PATH.", self.name));
        let env =
            [(URL_VARIABLE, url), (TOKEN_VARIABLE, token)].map(|(name, value)| json!({"name": name, "value": value}));
        Ok(json!({"name": SERVER, "command": bridge.ok_or_else(missing)?, "args": ["mcp"], "env": env}))
    }

    /// The history comes as updates.
    pub(super) async fn open_acp(
        &self,
        left: Option<String>,
        id: Option<&str>,
        wants_history: bool,
    ) -> Result<(String, Vec<Update>)> {
        let Facts { can_load, can_resume, can_close, .. } = self.state.lock().acp.clone();
        // An open session may be a process.
        if let Some(left) = left.filter(|_| can_close)
            && let Err(error) = self.request("session/close", json!({"sessionId": left})).await
        {
            tracing::debug!(agent = %self.agent, %error);
        }
        {
            let mut state = self.state.lock();
            state.open = id.map(str::to_owned);
            state.attention = if wants_history { Attention::Followed } else { Attention::Ignored };
        }
        let method = match id {
            None => "session/new",
            Some(_) if can_load && (wants_history || !can_resume) => "session/load",
            Some(_) => "session/resume",
        };
        let answer = self.request_opening(method, id).await?;
        self.offered(acp::offers(&answer));
        Ok((id.map_or_else(|| self.session_in(&answer), |id| Ok(id.to_owned()))?, Vec::new()))
    }

    pub(super) async fn fork_acp(&self, id: &str) -> Result<String> {
        self.session_in(&self.request_opening("session/fork", Some(id)).await?)
    }

    pub(super) async fn list_acp(&self, most: usize) -> Result<Vec<FoundSession>> {
        let (cwd, mut all, mut cursor) = (self.tree().to_string_lossy(), Vec::new(), Value::Null);
        for _ in 0..most {
            let mut params = json!({"cwd": cwd});
            if !cursor.is_null() {
                params["cursor"] = cursor;
            }
            let page = self.request("session/list", params).await?;
            let listed = page["sessions"].as_array().into_iter().flatten();
            all.extend(listed.filter(|it| it["cwd"] == *cwd).filter_map(found).filter(|it| !was_never_used(it)));
            cursor = page["nextCursor"].clone();
            if !cursor.is_string() || all.len() >= most {
                break;
            }
        }
        Ok(all)
    }

    pub(super) async fn set_acp_mode(&self, mode: &str) -> Result<()> {
        let option = self.state.lock().modes.option.clone();
        let answer = self.choose(option, ("session/set_mode", "modeId"), mode).await?;
        self.offered([Offer::Mode(mode.to_owned())].into_iter().chain(acp::offers(&answer)));
        Ok(())
    }

    pub(super) async fn set_acp_model(&self, model: &str) -> Result<()> {
        let option = self.state.lock().models.option.clone();
        let answer = self.choose(option, ("session/set_model", "modelId"), model).await?;
        self.state.lock().models.current = Some(model.to_owned());
        self.offered(acp::offers(&answer));
        Ok(())
    }

    async fn choose(&self, option: Option<String>, (method, field): (&str, &str), value: &str) -> Result<Value> {
        match option {
            Some(id) => self.request_in("session/set_config_option", json!({"configId": id, "value": value})).await,
            None => self.request_in(method, json!({field: value})).await,
        }
    }

    /// Returns at the end of the turn.
    pub(super) async fn prompt_acp(&self, Prompt { text, images }: Prompt) -> Result<Vec<Update>> {
        let images = images.into_iter().map(|it| json!({"type": "image", "mimeType": it.mime, "data": it.data}));
        let prompt: Vec<_> = [json!({"type": "text", "text": text})].into_iter().chain(images).collect();
        let params = json!({"sessionId": self.state.lock().open, "prompt": prompt});
        let ending = acp::ending(self.request_patiently("session/prompt", params).await?);
        let ending = ending.map_err(|error| error.within(format_args!("{} ended its turn badly", self.name)))?;
        Ok(ending.into_iter().chain([Update::Settled]).collect())
    }

    pub(super) fn cancel_acp(&self) {
        let params = json!({"sessionId": self.state.lock().open});
        self.link.send(json!({"jsonrpc": "2.0", "method": "session/cancel", "params": params}));
    }
}

/// OpenCode keeps the session of each start, under the time at which it was made.
fn was_never_used(it: &FoundSession) -> bool {
    let made =
        it.title.strip_prefix("New session - ").and_then(|time| time.parse::<patchbay_model::api::Timestamp>().ok());
    made.zip(it.updated_at).is_some_and(|(made, updated)| (updated - made).num_seconds() < 1)
}
