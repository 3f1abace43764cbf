//! `patchbay serve`: the engine with no window.

use std::io::Write;
use std::path::PathBuf;

use patchbay_engine::{Engine, Home, Options};
use patchbay_model::{Error, EventBody, Result};
use patchbay_server::{Server, stop_requested};
use serde_json::json;

pub async fn run(folder: PathBuf, port: u16, json: bool) -> Result<()> {
    let home = Home::locate()?;
    home.start_logging();
    let stop = stop_requested()?;
    let server = Server::start(Options { home, folder, first_terminal: false, starts_in_turn: false }, port).await?;
    let greeting = match json {
        true => json!({"url": server.url(), "token": server.token().reveal(), "open": server.open_url()}).to_string(),
        false => format!(
            "Patchbay is ready. Open this address, and keep it to yourself:\n\n  {}\n\nCtrl-C stops it and its shells.",
            server.open_url()
        ),
    };
    let printed = writeln!(std::io::stdout(), "{greeting}");
    if printed.is_ok() {
        tokio::select! {
            () = stop => {}
            () = report_mistakes(server.engine()) => {}
        }
    }
    server.stop().await;
    printed.map_err(|error| Error::internal("print the address", error))
}

/// Prints the mistakes in `config.toml`, and then each new one. It never ends.
async fn report_mistakes(engine: &Engine) {
    let (mut events, mut told) = (engine.subscribe(), Vec::new());
    loop {
        let problems = engine.config_problems();
        for problem in problems.iter().filter(|it| !told.contains(*it)) {
            // A closed stderr is no reason to stop.
            let _ = writeln!(std::io::stderr(), "patchbay: {}", problem.to_string().replace(char::is_control, " "));
        }
        told = problems;
        loop {
            match events.next().await.map(|event| event.body) {
                Some(EventBody::Config { .. } | EventBody::Hello) => break,
                Some(_) => {}
                None => std::future::pending().await,
            }
        }
    }
}
