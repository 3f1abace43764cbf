//! What each command answers, in the words and shapes that Crossbar's plugins read.

use std::path::{Path, PathBuf};

use patchbay_model::{Error, Result};
use serde_json::{Map, Value, json};

use super::answer::{Answer, Format};
use super::arguments::{Algorithm, Base64, Clipboard, Command, Dir, File, Net, Open};
use super::files;
use crate::{clipboard, clock, desktop, exec, identity, load, network, values};

pub fn run(command: Command, format: Format) -> Result<Answer> {
    Ok(match command {
        // Plugins compare the number and add their own per cent sign.
        Command::Cpu => showing("cpu", json!({ "cpu": load::cpu() })),
        Command::Memory => showing("raw", json!(load::memory())),
        Command::Battery => showing("status", json!(load::battery())),
        Command::Uptime => showing("uptime", json!(load::uptime())),
        Command::Disk { path } => showing("disk", json!(crate::disk(&path)?)),
        Command::Os => showing("short", json!(identity::os())),
        Command::Kernel => Answer::named("kernel", identity::kernel()?),
        Command::Arch => Answer::named("arch", identity::arch()),
        Command::Hostname => Answer::named("hostname", identity::hostname()?),
        Command::Username => Answer::named("username", identity::username()?),
        Command::Home => folder("home", identity::home()?),
        Command::Temp => folder("temp", std::env::temp_dir()),
        Command::Env { name: Some(name) } => {
            Answer::named(&name, std::env::var_os(&name).unwrap_or_default().into_encoded_bytes())
        }
        Command::Env { name: None } => environment(),
        Command::Locale => Answer::named("locale", identity::locale()),
        Command::Timezone => Answer::named("timezone", clock::timezone()),
        Command::Net { command } => net(command)?,
        Command::Web(web) => web.run(format)?,
        Command::Time { clock, fmt } => {
            let fmt = clock.unwrap_or(fmt);
            showing("time", json!({ "time": clock::time(Some(&fmt)), "fmt": fmt }))
        }
        Command::Date { fmt } => {
            let date = clock::date(Some(&fmt));
            // Unix time is a number.
            showing("date", json!({ "date": date.parse::<i64>().map_or(json!(date), Value::from), "fmt": fmt }))
        }
        Command::Hash { text, algo } => {
            showing("hash", json!({ "hash": digest(algo, text.as_encoded_bytes()), "algo": algo }))
        }
        Command::Uuid => Answer::named("uuid", values::uuid()),
        Command::Random { min, max } => {
            showing("random", json!({ "random": values::random(min, max)?, "min": min, "max": max }))
        }
        Command::Base64(Base64::Encode { text }) => {
            Answer::named("encoded", values::base64_encode(text.as_encoded_bytes()))
        }
        Command::Base64(Base64::Decode { text }) => Answer::named("decoded", values::base64_decode(&text)?),
        Command::Notify { title, message, icon, priority } => {
            desktop::notify(&title, &message.unwrap_or_default(), icon.as_deref(), priority)?;
            done("notify", "Notification sent")
        }
        Command::Open { target: Some(target), command: None } => open(guess(target))?,
        Command::Open { target: None, command: Some(command) } => open(command)?,
        Command::Open { .. } => return Err(Error::invalid("Give one address, file or application to open.")),
        Command::Clipboard { text: None, command: None | Some(Clipboard::Get) } => {
            Answer::named("content", clipboard::get()?)
        }
        Command::Clipboard { text: text @ Some(_), command: None }
        | Command::Clipboard { text: None, command: Some(Clipboard::Set { text }) } => {
            let text = text.map_or_else(|| exec::read_limited(std::io::stdin()), |text| Ok(text.into_encoded_bytes()));
            clipboard::set(&text.map_err(|error| Error::internal("read the text to copy", error))?)?;
            done("copy", "Copied to clipboard")
        }
        Command::Clipboard { .. } => return Err(Error::invalid("Give the text to copy as one argument.")),
        Command::File(File::Exists { path }) => files::exists(&path),
        Command::File(File::Read { path }) => files::read(&path)?,
        Command::File(File::Size { path }) => files::size(&path)?,
        Command::Dir(Dir::List { path }) => files::list(&path)?,
        Command::Exec { line } => execute(&line.join(" "), format)?,
    })
}

/// An answer whose plain text is one of its fields.
fn showing(field: &str, data: Value) -> Answer {
    let plain = data[field].as_str().map_or_else(|| data[field].to_string(), str::to_owned);
    Answer::new(plain, data)
}

fn folder(name: &str, path: PathBuf) -> Answer {
    Answer::named(name, path.into_os_string().into_encoded_bytes())
}

fn done(action: &str, plain: impl Into<Vec<u8>>) -> Answer {
    Answer::new(plain, json!({ "success": true, "action": action }))
}

fn environment() -> Answer {
    let (lines, data): (Vec<String>, Map<String, Value>) = std::env::vars_os()
        .map(|(name, value)| {
            let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
            (format!("{name}={value}"), (name.into_owned(), Value::from(value)))
        })
        .unzip();
    Answer::new(lines.join("\n"), data.into())
}

fn net(command: Option<Net>) -> Result<Answer> {
    Ok(match command {
        None | Some(Net::Status) => showing("status", json!(network::network())),
        Some(Net::Ip { public: false }) => showing("ip", json!({ "ip": network::network().local_ip, "type": "local" })),
        Some(Net::Ip { public: true }) => {
            let advice = "Ask a service of your choice with `web`.";
            return Err(Error::unsupported(format!("`net ip --public` is not implemented in Patchbay. {advice}")));
        }
        Some(Net::Ping { host }) => showing("ping", json!({ "ping": network::ping(&host)?, "host": host })),
    })
}

fn digest(algorithm: Algorithm, bytes: &[u8]) -> String {
    match algorithm {
        Algorithm::Md5 => values::digest::<md5::Md5>(bytes),
        Algorithm::Sha1 => values::digest::<sha1::Sha1>(bytes),
        Algorithm::Sha256 => values::hash(bytes),
        Algorithm::Sha384 => values::digest::<sha2::Sha384>(bytes),
        Algorithm::Sha512 => values::digest::<sha2::Sha512>(bytes),
    }
}

fn guess(target: String) -> Open {
    let is_address = !Path::new(&target).exists() && url::Url::parse(&target).is_ok();
    if is_address { Open::Url { url: target } } else { Open::File { path: target.into() } }
}

fn open(command: Open) -> Result<Answer> {
    let (action, verb, target) = match command {
        Open::Url { url } => desktop::open_url(&url).map(|()| ("open-url", "Opened", url)),
        Open::File { path } => desktop::open_file(&path).map(|()| ("open-file", "Opened", path.display().to_string())),
        Open::App { name } => desktop::open_app(&name).map(|()| ("open-app", "Launched", name)),
    }?;
    let mut answer = done(action, format!("{verb}: {target}"));
    answer.data["target"] = target.into();
    Ok(answer)
}

fn execute(line: &str, format: Format) -> Result<Answer> {
    let (code, data) = if format == Format::Plain {
        let status = exec::shell(line).status().map_err(|error| Error::internal("run the command", error))?;
        (exec::exit_code(status), Value::Null)
    } else {
        let execution = exec::exec(line)?;
        (execution.exit_code, json!(execution))
    };
    Ok(Answer { exit_code: code.try_into().unwrap_or(1), ..Answer::silent(data) })
}
