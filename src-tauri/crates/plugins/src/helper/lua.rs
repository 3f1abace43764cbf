//! Embedded Lua 5.4, with Crossbar's `crossbar` table. The runner's timeout is its limit on time.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::time::{Duration, Instant};

use mlua::chunk::ChunkMode;
use mlua::serde::SerializeOptions;
use mlua::{BString, Either, Error, FromLuaMulti, IntoLuaMulti, Lua, LuaSerdeExt, Result, Table, Value};
use patchbay_model::Code;
use patchbay_system::{self as system, Execution, web};
use serde::Serialize;
use serde_json::json;

use super::{Fault, Request, refusal, storage};

const MAX_MEMORY_BYTES: usize = 64 * 1024 * 1024;
/// A table that is shared many times over is small in Lua and huge as JSON.
const MAX_JSON_BYTES: usize = 16 * 1024 * 1024;

pub(super) fn run(request: Request) -> std::result::Result<(), Fault> {
    let (lua, request) = (Lua::new(), Rc::new(request));
    let run = || {
        lua.set_memory_limit(MAX_MEMORY_BYTES)?;
        let api = Api { lua: &lua, table: lua.create_table()? };
        api.add_facts()?;
        api.add_utilities()?;
        api.add_settings(&request)?;
        api.add_storage(&request)?;
        api.add_outside()?;
        lua.globals().set("crossbar", api.table)?;
        lua.globals().set("arg", lua.create_table_from([(0, request.path.as_str())])?)?;
        let name = Path::new(&request.path).file_name().unwrap_or_default();
        // As a comment, a shebang still counts as a line.
        let source = [if request.source.starts_with(b"#") { &b"--"[..] } else { &[] }, &request.source].concat();
        lua.load(source).set_name(format!("@{}", name.display())).set_mode(ChunkMode::Text).exec()
    };
    run().map_err(|error| fault(&error))
}

/// A traceback goes to standard error.
fn fault(error: &Error) -> Fault {
    match error {
        Error::SyntaxError { message, .. } => Fault::NotStarted(message.clone()),
        Error::MemoryError(_) => Fault::Failed("It needed more than 64 MiB of memory, and was stopped.".into()),
        Error::CallbackError { traceback, cause } => {
            eprintln!("{traceback}");
            fault(cause)
        }
        Error::RuntimeError(text) => {
            let (message, traceback) = text.split_at(text.find("stack traceback:").unwrap_or(text.len()));
            eprintln!("{traceback}");
            Fault::Failed(message.trim_end().into())
        }
        other => Fault::Failed(other.to_string()),
    }
}

struct Api<'a> {
    lua: &'a Lua,
    table: Table,
}

/// A line for the shell, or a program and its arguments.
type CommandLine = Either<Table, String>;

impl Api<'_> {
    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, A) -> Result<R> + 'static,
    ) -> Result<()> {
        self.table.set(name, self.lua.create_function(function)?)
    }

    fn add_facts(&self) -> Result<()> {
        self.add("time", |_, format: Option<String>| Ok(system::time(format.as_deref())))?;
        self.add("date", |_, format: Option<String>| Ok(system::date(format.as_deref())))?;
        self.add("cpu", |_, ()| Ok(system::cpu()))?;
        self.add("memory", |lua, ()| to_lua(lua, &system::memory()))?;
        self.add("battery", |lua, ()| to_lua(lua, &system::battery()))?;
        self.add("disk", |lua, path: PathBuf| match system::disk(&path) {
            Ok(disk) => to_lua(lua, &disk)?.into_lua_multi(lua),
            Err(error) => (Value::Nil, error.message).into_lua_multi(lua),
        })?;
        self.add("uptime", |_, ()| Ok(system::uptime().text))?;
        self.add("platform", |_, ()| Ok(system::platform()))?;
        self.add("homeDir", |_, ()| Ok(dirs::home_dir()))?;
        self.add("isMobile", |_, ()| Ok(false))?;
        self.add("isDesktop", |_, ()| Ok(true))
    }

    fn add_utilities(&self) -> Result<()> {
        self.add("hash", |_, text: BString| Ok(system::hash(&text)))?;
        self.add("uuid", |_, ()| Ok(system::uuid()))?;
        self.add("random", |_, max: Option<i64>| {
            system::random(0, max.unwrap_or(100).saturating_sub(1)).map_err(Error::runtime)
        })?;
        self.add("base64Encode", |_, bytes: BString| Ok(system::base64_encode(&bytes)))?;
        self.add("base64Decode", |lua, text: String| or_nil(lua, system::base64_decode(&text).map(BString::from)))?;
        self.add("jsonEncode", |lua, value: Value| or_nil(lua, to_json(&value)))?;
        self.add("jsonDecode", |lua, text: Option<BString>| {
            let decoded = serde_json::from_slice::<serde_json::Value>(&text.unwrap_or_default());
            or_nil(
                lua,
                match decoded {
                    Ok(value) => Ok(to_lua(lua, &value)?),
                    Err(error) => Err(error),
                },
            )
        })
    }

    fn add_settings(&self, request: &Rc<Request>) -> Result<()> {
        let config = self.lua.create_table_from(request.settings.clone())?;
        self.table.set("config", &config)?;
        self.lua.globals().set("config", config)?;
        let own = request.clone();
        self.add("env", move |_, (name, default): (String, Value)| Ok(or_default(own.variable(&name), default)))?;
        let own = request.clone();
        self.add("configGet", move |_, (name, default): (String, Value)| {
            Ok(or_default(own.settings.get(&name).cloned(), default))
        })
    }

    fn add_storage(&self, request: &Request) -> Result<()> {
        let failed = |error| Error::runtime(format!("Its storage cannot be used: {error}"));
        let file = request.storage.clone();
        self.add("storageAll", move |_, ()| storage::read(&file).map_err(failed))?;
        let file = request.storage.clone();
        self.add("storageGet", move |_, (key, default): (String, Value)| {
            Ok(or_default(storage::read(&file).map_err(failed)?.remove(&key), default))
        })?;
        let file = request.storage.clone();
        self.add("storageSet", move |_, (key, value): (String, Value)| {
            let text = match value {
                Value::Nil => None,
                Value::Table(_) => Some(to_json(&value).map_err(Error::runtime)?),
                other => Some(other.to_string()?),
            };
            storage::write(&file, key, text).map(|()| true).map_err(failed)
        })?;
        let file = request.storage.clone();
        self.add("storageDelete", move |_, key: String| storage::write(&file, key, None).map(|()| true).map_err(failed))
    }

    fn add_outside(&self) -> Result<()> {
        self.add("exec", |_, line: CommandLine| Ok(execute(line)?.stdout))?;
        self.add("execResult", |lua, line: CommandLine| to_lua(lua, &execute(line)?))?;
        self.add("web", |lua, (url, options): (String, Option<Table>)| {
            let is_raw = options.as_ref().map_or(Ok(false), |options| options.get("raw"))?;
            let response = match web_request(url, options)?.send() {
                Ok(response) => response,
                Err(error) => return to_lua(lua, &json!({ "error": true, "message": error.message })),
            };
            match refusal(&response) {
                Some(message) => to_lua(lua, &json!({ "error": true, "message": message, "status": response.status })),
                None if is_raw => lua.create_string(response.body).map(Value::String),
                None => to_lua(lua, &response.data()),
            }
        })?;
        self.add("webResult", |lua, (url, options): (String, Option<Table>)| {
            let start = Instant::now();
            let answer = match web_request(url, options)?.send() {
                Ok(response) => {
                    let ms = start.elapsed().as_millis() as u64;
                    json!({ "status": response.status, "headers": response.headers, "body": response.text(), "ms": ms })
                }
                Err(error) => json!({ "error": true, "message": error.message }),
            };
            to_lua(lua, &answer)
        })
    }
}

/// Its outputs are trimmed, and a program that cannot start exits with 127, as in a shell.
fn execute(line: CommandLine) -> Result<Execution> {
    let mut command = match line {
        Either::Right(line) => system::shell(&line),
        Either::Left(words) => {
            let words = words.sequence_values().collect::<Result<Vec<String>>>()?;
            let (program, args) = words.split_first().ok_or_else(|| Error::runtime("The command names no program."))?;
            let mut command = Command::new(program);
            command.args(args);
            command
        }
    };
    match system::execute(&mut command) {
        Ok(done) => Ok(Execution { stdout: done.stdout.trim().into(), stderr: done.stderr.trim().into(), ..done }),
        Err(error) if error.code == Code::TooLarge => Err(Error::runtime(error)),
        Err(error) => Ok(Execution { stdout: String::new(), stderr: error.message, exit_code: 127, success: false }),
    }
}

fn web_request(url: String, options: Option<Table>) -> Result<web::Request> {
    let usual = web::Request::new(url);
    let Some(options) = options else { return Ok(usual) };
    let body = match options.get("body")? {
        Value::Nil => None,
        Value::String(bytes) => Some(bytes.as_bytes().to_vec()),
        other => Some(to_json(&other).map_err(Error::runtime)?.into()),
    };
    let headers = options.get::<Option<BTreeMap<String, String>>>("headers")?.into_iter().flatten().collect();
    let method = options.get::<Option<String>>("method")?.unwrap_or(usual.method);
    let timeout = options.get::<Option<f64>>("timeout")?.map_or(Ok(usual.timeout), Duration::try_from_secs_f64);
    let timeout = timeout.map_err(|_| Error::runtime("`timeout` must be a number of seconds."))?;
    Ok(web::Request { method, headers, body, timeout, ..usual })
}

/// JSON's null is nil.
fn to_lua(lua: &Lua, value: &impl Serialize) -> Result<Value> {
    lua.to_value_with(value, SerializeOptions::new().serialize_none_to_null(false).serialize_unit_to_null(false))
}

fn to_json(value: &Value) -> serde_json::Result<String> {
    // Pages that are never written cost nothing.
    let mut room = vec![0; MAX_JSON_BYTES];
    let mut written = Cursor::new(room.as_mut_slice());
    serde_json::to_writer(&mut written, &value.to_serializable().sort_keys(true).encode_empty_tables_as_array(true))?;
    let length = written.position() as usize;
    Ok(String::from_utf8_lossy(&room[..length]).into_owned())
}

/// Lua's way to report a failure: nil, then the reason.
fn or_nil(lua: &Lua, result: std::result::Result<impl IntoLuaMulti, impl ToString>) -> Result<mlua::MultiValue> {
    match result {
        Ok(value) => value.into_lua_multi(lua),
        Err(error) => (Value::Nil, error.to_string()).into_lua_multi(lua),
    }
}

fn or_default(found: Option<String>, default: Value) -> Either<String, Value> {
    found.map_or(Either::Right(default), Either::Left)
}
