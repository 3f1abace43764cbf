//! Starts and restarts a node's process, and decides in what order a workspace's are started.

use std::collections::hash_map::Entry;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use patchbay_model::api::{CARD_ZOOM, Empty, NodeRef, Viewport};
use patchbay_model::{Geometry, Kind, Node, Result};
use patchbay_store::SavedConversation;
use patchbay_terminal::{Launch, Terminal};
use tokio::time::{Instant, sleep, sleep_until, timeout};
use tokio_util::sync::{CancellationToken, DropGuard};

use super::{Pty, Started};
use crate::confinement::Streams;
use crate::{Engine, blocking};

/// How many processes are started at a time when all are waited for.
const AT_ONCE: usize = 4;
/// A window's size is not known before it opens, so a large one is assumed.
const WINDOW: (f64, f64) = (1600.0, 1000.0);
/// What is out of sight leaves the processor to the window for this long.
const HEAD_START: Duration = Duration::from_secs(2);
/// In the background, a shell has this long to reach its prompt before the next is started beside it.
const TURN: Duration = Duration::from_millis(250);
/// How long the first of a CLI may keep the others waiting.
const FIRST_START: Duration = Duration::from_secs(30);

impl Engine {
    /// Starts the nodes' processes, and waits until each has been.
    pub(crate) async fn start_ptys(&self, nodes: &[Node]) {
        let ptys: Vec<_> = nodes.iter().filter_map(|node| self.known_pty(node).ok()).collect();
        stream::iter(ptys).for_each_concurrent(AT_ONCE, async |pty| pty.begin().await).await;
    }

    /// Starts every process in turn, from what the window will show outwards. One that is asked for does not wait.
    pub(crate) async fn start_ptys_in_turn(self: Arc<Self>, viewport: Option<Viewport>) {
        let (canvas, later) = (self.canvas(), Instant::now() + HEAD_START);
        let distance = |node: &Node| viewport.map_or(0.0, |viewport| distance_from_view(node.geometry, viewport));
        let mut ptys: Vec<_> =
            canvas.nodes.iter().filter_map(|node| Some((distance(node), self.known_pty(node).ok()?))).collect();
        ptys.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (distance, pty) in ptys {
            if distance > 0.0 || viewport.is_some_and(|viewport| viewport.zoom < CARD_ZOOM) {
                sleep_until(later).await;
            }
            let ready = async {
                pty.begin().await;
                pty.terminal.first_prompt().await;
            };
            // Either way it is the next one's turn.
            let _ = timeout(TURN, ready).await;
        }
    }

    /// Waits until the terminal is wanted, then restores it and starts its first process.
    pub(super) async fn begin_when_wanted(self: Arc<Self>, node: Node, pty: Arc<Pty>) {
        let _begun = pty.begun.clone().drop_guard();
        pty.wanted.cancelled().await;
        if pty.is_removed() {
            return;
        }
        if node.kind() == Kind::Terminal {
            if let Err(error) = self.restore_history(&pty).await {
                tracing::warn!(node = %node.id, %error);
            }
            self.tasks.spawn(self.clone().keep_history(pty.clone()));
        }
        self.closing.run_until_cancelled(self.prepare_launch(&node)).await;
        if let Some(first) = self.first_of_its_cli(&node, &pty) {
            // It shows as starting meanwhile, and nothing else waits for it.
            pty.begun.cancel();
            self.closing.run_until_cancelled(first.cancelled()).await;
        }
        if node.is_durable()
            && let Err(error) = self.reattach(&pty).await
        {
            tracing::warn!(node = %node.id, %error, "a durable process could not be re-attached");
        }
        // The node stays, and shows the reason beside a restart button.
        if pty.started().is_none()
            && let Err(error) = self.restart(pty.clone(), true).await
        {
            pty.terminal.fail(&error);
            tracing::warn!(node = %node.id, %error, "a process could not be started");
        }
        self.spawn_until_closed(self.clone().publish_statuses(pty));
    }

    /// If the node's CLI must start alone: what it holds until it is up if it is the first, or else what to wait for.
    fn claim_first_start(&self, node: &Node) -> Result<DropGuard, Option<CancellationToken>> {
        let cli = node.agent().and_then(patchbay_agent::vendor).filter(|cli| cli.first_starts_alone);
        let Some(cli) = cli else { return Err(None) };
        match self.ptys.first_starts.lock().entry(cli.program) {
            Entry::Occupied(first) => Err(Some(first.get().clone()).filter(|first| !first.is_cancelled())),
            Entry::Vacant(none) => Ok(none.insert(CancellationToken::new()).clone().drop_guard()),
        }
    }

    /// The same for a program with no terminal, which waits here.
    pub(crate) async fn start_first_or_after(&self, node: &Node) -> Option<DropGuard> {
        let claim = self.claim_first_start(node);
        if let Err(Some(first)) = &claim {
            let _ = timeout(FIRST_START, first.cancelled()).await;
        }
        claim.ok()
    }

    /// What to wait for, if the node's CLI must start alone and another is the first to.
    fn first_of_its_cli(self: &Arc<Self>, node: &Node, pty: &Arc<Pty>) -> Option<CancellationToken> {
        let is_up = match self.claim_first_start(node) {
            Ok(is_up) => is_up,
            Err(first) => return first,
        };
        let (engine, pty, deadline) = (self.clone(), pty.clone(), Instant::now() + FIRST_START);
        self.spawn_until_closed(async move {
            let _is_up = is_up;
            let is_settled = || engine.agents.has_connected(&pty.node) || pty.terminal.has_ended() || pty.is_removed();
            while !is_settled() && Instant::now() < deadline {
                sleep(TURN).await;
            }
        });
        None
    }

    /// Replaces the process. If the new one cannot even be planned, the old one is left running.
    pub(crate) async fn restart(self: &Arc<Self>, pty: Arc<Pty>, resumes: bool) -> Result<()> {
        if resumes {
            self.keep_conversation(&pty).await;
        }
        let (engine, conversation) = (self.clone(), self.conversation_of(&pty.node).await?.filter(|_| resumes));
        blocking(move || {
            let _lifecycle = pty.lifecycle.lock();
            let node = engine.canvas().node(&pty.node)?.clone();
            let Some(mut launch) = engine.launch(&node)?.filter(|_| !pty.is_removed()) else { return Ok(()) };
            let started = engine.equip(&node, &pty, &mut launch, conversation)?;
            engine.children.stop_terminal(&pty.terminal, Terminal::stop);
            engine.agents.end_conversation(&pty.node);
            *pty.started.lock() = Some(started.into());
            let outcome = engine.children.start_terminal(&pty.terminal, launch, node.kind() == Kind::Agent);
            engine.refresh_enforcement();
            outcome
        })
        .await
    }

    /// Gives the launch its variables, its directory, its private folder and its sandbox.
    fn equip(
        &self,
        node: &Node,
        pty: &Pty,
        launch: &mut Launch,
        conversation: Option<SavedConversation>,
    ) -> Result<Started> {
        let scratch = self.folder_for_process()?;
        let (variables, cwd, is_shell) =
            (self.wired_variables(&node.id), launch.cwd.clone(), node.kind() == Kind::Terminal);
        launch.env.extend(variables.iter().map(|(name, path)| (name.into(), path.into())));
        launch.pinned.extend(variables.keys().cloned());
        launch.share_through = is_shell.then(|| scratch.path().to_owned());
        let last_directory = Some(PathBuf::from(pty.terminal.cwd()));
        let last_directory = last_directory.filter(|last| is_shell && !self.has_new_directory(pty) && last.is_dir());
        let hosted = self.equip_agent(node, launch, scratch.path(), conversation)?;
        let sandbox = self.confine(node, launch, scratch.path(), Streams::Terminal { last_directory })?;
        let started =
            Started { variables, cwd, sandbox, hosted, _scratch: Some(scratch).filter(|_| !node.is_durable()) };
        if node.is_durable() {
            let durable = self.new_durable(node, &started)?;
            (launch.share_through, launch.durable) = (Some(durable.folder.clone()), Some(durable));
        }
        Ok(started)
    }

    /// Whether the node's `cwd` was changed after its shell started. The new one then wins over where the shell is.
    pub(super) fn has_new_directory(&self, pty: &Pty) -> bool {
        let wanted = self.canvas().node(&pty.node).ok().and_then(|node| self.terminal_directory(node));
        pty.started().zip(wanted).is_some_and(|(started, wanted)| started.cwd != wanted)
    }

    pub(crate) async fn pty_restart(self: &Arc<Self>, NodeRef { node }: NodeRef) -> Result<Empty> {
        if self.humans_node(&node)?.has_program() {
            return self.chats_restart(NodeRef { node }).await;
        }
        // It has no process of its own, but what its tools started may be from before its sandbox.
        if self.humans_node(&node)?.is_builtin() {
            self.end_children_of(&node);
            return Ok(Empty {});
        }
        let pty = self.humans_pty(&node).await?;
        // Trying again must not end a shell that could only not be reached.
        if self.humans_node(&node)?.is_durable() && !self.has_new_directory(&pty) && self.reattach(&pty).await? {
            return Ok(Empty {});
        }
        self.restart(pty, true).await.map(|()| Empty {})
    }
}

/// Zero for a node that is at least partly in sight.
fn distance_from_view(node: Geometry, Viewport { x, y, zoom }: Viewport) -> f64 {
    let gap = |start: f64, length: f64, offset: f64, window: f64| {
        let start = start * zoom + offset;
        (start - window).max(-start - length * zoom).max(0.0)
    };
    gap(node.x, node.width, x, WINDOW.0).hypot(gap(node.y, node.height, y, WINDOW.1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_node_is_as_far_from_the_view_as_the_window_would_have_to_move() {
        let from = |x, y, viewport| distance_from_view(Geometry { x, y, width: 600.0, height: 400.0 }, viewport);
        let (panned, far_out) = (Viewport { x: -1000.0, y: 0.0, zoom: 1.0 }, Viewport { x: 0.0, y: 0.0, zoom: 0.1 });
        assert_eq!(
            [from(500.0, 0.0, panned), from(0.0, 0.0, panned), from(2900.0, 1400.0, panned)],
            [0.0, 400.0, 500.0]
        );
        assert_eq!(from(9000.0, 9000.0, far_out), 0.0);
    }
}
