//! How each CLI is launched.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::*;

fn launch(settings: Value, env: &[(&str, &str)]) -> Result<Invocation> {
    let folder = Path::new("/nowhere");
    let session = Session {
        settings: &serde_json::from_value(settings).unwrap(),
        url: "http://127.0.0.1:1/mcp",
        token: "s3cret",
        brief: "Review.",
        own_shell: false,
        conversation: None,
        witness: &Witness::new(folder, Environment::new()),
        folder,
    };
    let env = [("HOME", "/nowhere")].iter().chain(env);
    invocation(&session, env.map(|(name, value)| (name.into(), value.into())).collect())
}

fn variable(invocation: &Invocation, name: &str) -> String {
    invocation.env[&OsString::from(name)].to_string_lossy().into_owned()
}

#[test]
fn the_token_is_in_one_variable_and_no_argument_or_file() {
    for cli in &CLIS {
        let invocation = launch(json!({"driver": cli.driver}), &[]).unwrap();
        assert_eq!(variable(&invocation, TOKEN_VARIABLE), "s3cret");
        assert_eq!(format!("{invocation:?}").matches("s3cret").count(), 1);
    }
}

#[test]
fn the_users_opencode_settings_are_kept_in_their_order() {
    let rules = r#"{"read": "allow", "*": "ask"}"#;
    let users = format!(r#"{{"permission": {rules}, "mcp": {{"theirs": {{"type": "local"}}}}, "plugin": ["p"]}}"#);
    let invocation = launch(json!({"driver": "opencode"}), &[("OPENCODE_CONFIG_CONTENT", &users)]).unwrap();
    let text = variable(&invocation, "OPENCODE_CONFIG_CONTENT");
    assert!(text.contains(rules));
    let config: Value = serde_json::from_str(&text).unwrap();
    assert_eq!((&config["plugin"][0], &config["mcp"]["theirs"]), (&json!("p"), &json!({"type": "local"})));
    assert_eq!(config["mcp"]["patchbay"]["url"], "http://127.0.0.1:1/mcp");

    let error = launch(json!({"driver": "opencode"}), &[("OPENCODE_CONFIG_CONTENT", "[")]).unwrap_err();
    assert!(error.message.contains("OPENCODE_CONFIG_CONTENT"));
}

#[test]
fn an_option_that_is_given_once_has_the_users_value_and_patchbays() {
    for args in [json!(["--append-system-prompt", "Mine.", "-x"]), json!(["-x", "--append-system-prompt=Mine."])] {
        let invocation = launch(json!({"driver": "claude-code", "args": args}), &[]).unwrap();
        let prompts: Vec<_> = invocation.args.iter().filter(|arg| arg.contains("system-prompt=")).collect();
        assert_eq!(prompts, ["--append-system-prompt=Mine.\n\nReview."]);
        assert_eq!(invocation.args.last().unwrap(), "-x");
    }
}

#[test]
fn the_endpoint_is_reached_without_the_users_proxy() {
    let env = [("HTTP_PROXY", "http://proxy"), ("no_proxy", "corp")];
    assert_eq!(variable(&launch(json!({"driver": "claude-code"}), &env).unwrap(), "NO_PROXY"), "corp,127.0.0.1");
}

#[test]
fn a_conversation_is_taken_only_from_a_signed_report_and_is_never_an_option() {
    let witness = Witness::new(Path::new("/nowhere"), Environment::new());
    let heard = |id: &str, key: &str| {
        let body = format!("pid=1:argv={}", ["pi", "--session", id].map(|word| BASE64_STANDARD.encode(word)).join(","));
        let mac: String = Sha256::digest(format!("{body}:{key}")).iter().map(|byte| format!("{byte:02x}")).collect();
        witness.conversation(&pi::CLI, &Said { resume: format!("{body}:mac={mac}"), ..Said::default() })
    };
    assert_eq!(heard("a-1", &witness.key).as_deref(), Some("a-1"));
    assert_eq!([heard("a-1", "guess"), heard("--yolo", &witness.key)], [None, None]);
}
