//! What a click on an item does.

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use patchbay_model::api::{PluginCommand, PluginFailure};
use patchbay_model::{Code, Error, Result};

use super::{Service, Target};
use crate::runner::{Invocation, Job, Runner};
use crate::values::Passwords;

/// Others could start any program that has claimed a scheme.
const SCHEMES: [&str; 3] = ["http", "https", "mailto"];

pub struct Click {
    /// The item's text.
    pub text: String,
    pub href: Option<String>,
    pub command: Option<ClickCommand>,
    pub refresh: bool,
}

pub struct ClickCommand {
    /// For the human to read, without passwords.
    pub shown: String,
    command: PluginCommand,
    job: Job,
    passwords: Passwords,
    runner: Runner,
}

impl Service {
    /// Finds the action in the plugin's current result or a recent one. Nothing is done yet.
    pub fn click<'a>(&'a self, target: &'a Target, action: &'a str) -> BoxFuture<'a, Result<Click>> {
        async move {
            let item = self.slot(&target.path).find(action).filter(|item| !item.disabled).ok_or_else(|| {
                Error::new(Code::Conflict, "The plugin's menu no longer has that item, so nothing was done.")
            })?;
            let (script, _) = self.load(target).await?;
            let (job, passwords) = self.job(target, script, false).await?;
            let href = item.href.as_deref().map(|href| openable(&passwords.restored(href))).transpose()?;
            let command = item.command.map(|mut command| {
                let args = command.args.iter().map(|it| shlex::try_quote(it).unwrap_or_default());
                let shown = [command.program.as_str().into()].into_iter().chain(args).collect::<Vec<_>>().join(" ");
                for word in [&mut command.program].into_iter().chain(&mut command.args) {
                    *word = passwords.restored(word);
                }
                let (shown, runner) = (passwords.redacted(&shown), self.0.runner.clone());
                ClickCommand { shown, command, job, passwords, runner }
            });
            Ok(Click { text: item.text, href, command, refresh: item.refresh })
        }
        .boxed()
    }
}

impl ClickCommand {
    pub fn wants_terminal(&self) -> bool {
        self.command.terminal
    }

    /// Runs it out of sight.
    pub fn run(&self) -> BoxFuture<'_, Result<()>> {
        self.runner.act(&self.job, &self.command).map(|done| done.map_err(|failure| self.error(failure))).boxed()
    }

    /// What a Terminal has to start. It may hold passwords.
    pub fn invocation(&self) -> Result<Invocation> {
        self.runner.invocation(&self.job, &self.command).map_err(|failure| self.error(failure))
    }

    fn error(&self, failure: PluginFailure) -> Error {
        let PluginFailure { message, stderr, .. } = self.passwords.hide_in_failure(failure);
        Error::invalid(format!("`{:.200}` failed. {message}\n{stderr}", self.shown).trim_end())
    }
}

fn openable(href: &str) -> Result<String> {
    let refuse = |cause| Error::unsupported(format!("{cause} Only http, https and mailto links are opened."));
    match url::Url::parse(href) {
        Ok(url) if SCHEMES.contains(&url.scheme()) => Ok(href.trim().to_owned()),
        Ok(url) => Err(refuse(format!("The item has a `{:.40}:` link.", url.scheme()))),
        Err(error) => Err(refuse(format!("The item's link is not an address ({error})."))),
    }
}
