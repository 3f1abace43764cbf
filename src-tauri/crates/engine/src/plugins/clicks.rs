//! The human's click on an item of a plugin's menu.

use std::sync::Arc;
use std::time::Duration;

use patchbay_model::api::{Cause, PluginClick, PluginClicked};
use patchbay_model::{
    Actor, Canvas, Change, Code, Error, Kind, NewNode, Node, NodeId, NodeSettings, Result, TerminalSettings, limits,
};
use patchbay_plugins::service::{ClickCommand, Target};
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

use super::Listed;
use super::launcher::Launcher;
use crate::Engine;
use crate::access::Access;
use crate::documents::version_of;
use crate::runs::{Manner, Order};

/// For one plugin.
const MAX_TERMINALS: usize = 8;
/// For a shell to start, and for the human to stop typing in it.
const LINE_WAIT: Duration = Duration::from_secs(30);
/// Those that take a command from Patchbay.
const SHELLS: [&str; 5] = ["bash", "zsh", "fish", "pwsh", "powershell"];

impl Engine {
    pub(crate) async fn plugins_click(self: &Arc<Self>, click: PluginClick) -> Result<PluginClicked> {
        let listed = self.plugin_at(&click.path).await?;
        let (service, target) = (&self.plugins.service, listed.target()?);
        let monitor = click.node.as_ref().or(listed.plugin.nodes.first());
        let monitor = monitor.map(|it| self.access(&Actor::Human, it.as_str(), &[Kind::Monitor], Access::Read));
        let (monitor, item) = (monitor.transpose()?, service.click(&target, &click.action).await?);
        let mut clicked = PluginClicked { href: item.href, terminal: None };
        match item.command {
            Some(command) if command.wants_terminal() => {
                let then = item.refresh.then_some(target);
                clicked.terminal = Some(self.run_in_terminal(&listed, monitor, item.text, &command, then).await?);
            }
            // A link does not wait for a run.
            None if clicked.href.is_some() => self.refresh_after(async {}, item.refresh.then_some(target)),
            command => {
                let outcome = match command {
                    Some(command) => self.closing.run_until_cancelled(command.run()).await.unwrap_or(Ok(())),
                    None => Ok(()),
                };
                if item.refresh {
                    self.refresh_if_allowed(&target).await;
                }
                outcome?;
            }
        }
        Ok(clicked)
    }

    fn refresh_after(self: &Arc<Self>, work: impl Future<Output = ()> + Send + 'static, target: Option<Target>) {
        let engine = self.clone();
        self.spawn_until_closed(async move {
            work.await;
            if let Some(target) = target {
                engine.refresh_if_allowed(&target).await;
            }
        });
    }

    /// The command may have changed or disabled its own plugin, which the plugin's state then shows.
    async fn refresh_if_allowed(self: &Arc<Self>, Target { path, .. }: &Target) {
        if let Ok(target) = self.plugin_at(&path.to_string_lossy()).await.and_then(|listed| listed.target()) {
            let _ = self.plugins.service.refresh(&target, false).await;
        }
    }

    /// Returns once the command has started. `then` is refreshed when it ends.
    async fn run_in_terminal(
        self: &Arc<Self>,
        listed: &Listed,
        monitor: Option<Node>,
        item: String,
        command: &ClickCommand,
        then: Option<Target>,
    ) -> Result<NodeId> {
        let launcher = Launcher::new(self.folder_for_process()?, &command.invocation()?)?;
        let _choosing = self.plugins.choosing.lock().await;
        let terminal = self.terminal_for_click(listed, monitor.as_ref()).await?;
        let node = monitor.map_or_else(|| terminal.clone(), |monitor| monitor.id);
        let order = Order {
            actor: &Actor::Human,
            terminal: terminal.as_str(),
            command: command.shown.clone(),
            cause: Some(Cause::Monitor { node, label: listed.plugin.name.clone(), item }),
            wait: LINE_WAIT,
        };
        let manner = Manner { launcher: Some(launcher.command_line()?), ..Manner::default() };
        let (run, engine) = (self.start_run_as(order, manner, &CancellationToken::new()).await?, self.clone());
        self.refresh_after(async move { launcher.serve_until(engine.end_of_run(&run)).await }, then);
        Ok(terminal)
    }

    /// One of the plugin's own that is idle, or else a new one.
    async fn terminal_for_click(self: &Arc<Self>, listed: &Listed, monitor: Option<&Node>) -> Result<NodeId> {
        let (plugin, canvas) = (version_of(listed.plugin.path.as_bytes()), self.canvas());
        let mut ids = (1..=MAX_TERMINALS).map(|number| NodeId::from(&format!("plugin-{plugin:.12}-{number}")));
        for terminal in ids.clone().filter_map(|id| canvas.node(&id).ok()) {
            // An agent that can type there could catch the plugin's passwords, and a sandbox hides the launcher.
            let is_private = canvas.wires_of(&terminal.id).next().is_none() && !terminal.is_confined();
            if terminal.kind() == Kind::Terminal && is_private && self.is_ready_for_click(terminal).await {
                return Ok(terminal.id.clone());
            }
        }
        let name = &listed.plugin.name;
        let id = ids.find(|id| canvas.node(id).is_err()).ok_or_else(|| {
            Error::new(Code::Busy, format!("The plugin {name:?} has {MAX_TERMINALS} Terminals in use. Remove one."))
        })?;
        let usual = self.environment.default_shell(&self.root);
        let is_fit =
            usual.is_some_and(|shell| SHELLS.iter().any(|name| shell.file_stem().is_some_and(|it| it == *name)));
        let shell = SHELLS.into_iter().find(|name| !is_fit && self.environment.find(name, &self.root).is_some());
        let settings = NodeSettings::Terminal(TerminalSettings { shell: shell.map(Into::into), ..Default::default() });
        let new = monitor.map_or_else(|| settings.clone().into(), |it| canvas.new_beside(it, settings.clone()));
        let new = NewNode { id: Some(id.clone()), label: label_for(name, &canvas), ..new };
        self.apply(&self.begin_editing().await?, vec![Change::AddNode(new)]).await?;
        // If its shell does not come up, the run says why.
        self.is_ready_for_click(self.canvas().node(&id)?).await;
        Ok(id)
    }

    async fn is_ready_for_click(self: &Arc<Self>, terminal: &Node) -> bool {
        let Ok(pty) = self.pty(terminal).await else { return false };
        if pty.terminal.has_ended() && self.restart(pty.clone(), true).await.is_err() {
            return false;
        }
        timeout(LINE_WAIT, pty.terminal.first_prompt()).await.is_ok() && pty.terminal.is_free_for(&Actor::Human)
    }
}

/// Agents address nodes by label, so it is neither the Monitor's nor another Terminal's.
fn label_for(plugin: &str, canvas: &Canvas) -> Option<String> {
    let endings = [" output".to_owned()].into_iter().chain((2..).map(|number| format!(" output {number}")));
    let mut labels = endings.map(|ending| {
        let name = plugin.chars().filter(|it| !it.is_control()).take(limits::LABEL_CHARS - ending.len());
        (name.collect::<String>() + &ending).trim().to_owned()
    });
    labels.find(|label| !canvas.nodes.iter().any(|node| node.label.eq_ignore_ascii_case(label)))
}
