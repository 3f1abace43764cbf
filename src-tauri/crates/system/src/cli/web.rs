//! The command `web`.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use patchbay_model::{Error, Result};
use serde_json::{Map, Value, json};

use super::answer::{Answer, Format};
use super::files;
use crate::web::Request;

#[derive(Args)]
pub struct Web {
    /// The address. With no scheme, it is https
    #[arg(required_unless_present = "named_url")]
    url: Option<String>,
    #[arg(long = "url", hide = true, conflicts_with = "url")]
    named_url: Option<String>,
    /// The HTTP method
    #[arg(long, default_value = "GET")]
    method: String,
    /// Headers, such as {"Accept": "text/plain"}
    #[arg(long, value_name = "JSON")]
    headers: Option<String>,
    /// The request's body. JSON is sent as application/json
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    body: Option<OsString>,
    /// Read the request's body from a file
    #[arg(long, value_name = "FILE", conflicts_with = "body")]
    body_file: Option<PathBuf>,
    /// How long to wait for the whole response: 10, 0.5, 10s or 2m
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = duration)]
    timeout: Duration,
    /// The User-Agent header
    #[arg(long, value_name = "TEXT")]
    user_agent: Option<String>,
    /// Accept any certificate
    #[arg(long)]
    insecure: bool,
    /// Do not follow redirects
    #[arg(long)]
    no_redirects: bool,
    #[arg(long, hide = true, overrides_with = "no_redirects")]
    follow_redirects: bool,
}

impl Web {
    /// With plain text, only the exit code can tell of a status of 400 or more.
    pub fn run(self, format: Format) -> Result<Answer> {
        match (self.request()?.send(), format) {
            (Ok(response), Format::Plain) => {
                // Plugins pick fields out with grep, and count on JSON with no spaces.
                let body = match response.data() {
                    data @ (Value::Object(_) | Value::Array(_)) => data.to_string().into(),
                    _ => response.body,
                };
                Ok(Answer { exit_code: (response.status >= 400).into(), ..Answer::new(body, Value::Null) })
            }
            (Ok(response), _) => Ok(Answer { root: "response", ..Answer::silent(response.to_json()) }),
            (Err(error), Format::Plain) => Err(error),
            (Err(error), _) => {
                let data = json!({ "error": true, "type": error.code, "message": error.message });
                Ok(Answer { root: "error", exit_code: 1, ..Answer::silent(data) })
            }
        }
    }

    fn request(self) -> Result<Request> {
        let mut headers = self.headers.as_deref().map(headers).transpose()?.unwrap_or_default();
        if let Some(agent) = self.user_agent {
            headers.retain(|(name, _)| !name.eq_ignore_ascii_case("user-agent"));
            headers.push(("user-agent".into(), agent));
        }
        let from_file = self.body_file.as_deref().map(files::content).transpose()?;
        Ok(Request {
            method: self.method,
            headers,
            body: from_file.or(self.body.map(OsString::into_encoded_bytes)),
            timeout: self.timeout,
            follows_redirects: self.follow_redirects || !self.no_redirects,
            checks_certificate: !self.insecure,
            ..Request::new(self.url.or(self.named_url).unwrap_or_default())
        })
    }
}

/// Read here because the parser's complaint would quote the text, which may hold a key.
fn headers(json: &str) -> Result<Vec<(String, String)>> {
    let fields: Map<String, Value> = serde_json::from_str(json)
        .map_err(|_| Error::invalid(r#"--headers takes a JSON object, such as {"Accept": "text/plain"}."#))?;
    let text = |value: Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    Ok(fields.into_iter().map(|(name, value)| (name, text(value))).collect())
}

fn duration(text: &str) -> Result<Duration, &'static str> {
    let units = [("ms", 0.001), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("", 1.0)];
    let seconds =
        units.iter().find_map(|(unit, seconds)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * seconds));
    let seconds = seconds.filter(|seconds| *seconds > 0.0 && *seconds <= 86_400.0);
    seconds.map(Duration::from_secs_f64).ok_or("give a time of up to a day, such as 10, 0.5, 10s or 2m")
}
