//! A tmux client in control mode: commands go in, and the pane's exact output and tmux's notices come out.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};
use std::thread;
use std::time::Duration;

use patchbay_model::{Code, Error, Result};

use super::capture::{self, Capture, State, unescape};
use super::pane::Pane;
use super::{Connection, system};
use crate::os::detached::{self, Lifeline};
use crate::shell::{RUN_VARIABLE, nonce};

const ANSWER_TIMEOUT: Duration = Duration::from_secs(10);
/// tmux's parser has a small stack.
const KEYS_PER_COMMAND: usize = 200;
const SENT: &str = "patchbay-sent";
/// How often tmux is asked again for the exit code of a dead pane.
const REAPINGS: u32 = 50;

pub enum Event {
    Output(Vec<u8>),
    /// A client has been attached by hand, or one has left.
    Visited(State),
    /// The whole pane, because output was left out or the program has ended.
    Captured(Box<Capture>),
}

#[derive(Clone)]
pub struct Commands {
    lines: mpsc::Sender<String>,
    /// Batches of keys that tmux has yet to pass on.
    unsent: Arc<AtomicUsize>,
}

impl Commands {
    pub fn send(&self, command: String) -> Result<()> {
        self.lines.send(command + "\n").map_err(|_| Error::new(Code::Conflict, "The Terminal's tmux server has gone."))
    }

    /// For a command whose loss needs no report, since the reader is about to find the server gone.
    pub fn tell(&self, command: impl Into<String>) {
        let _ = self.send(command.into());
    }

    pub fn send_keys(&self, keys: &[u8]) -> Result<()> {
        // A client attached by hand may have left the pane in copy mode, which would take the keys.
        let mut commands = "copy-mode -q -t %0".to_owned();
        for keys in keys.chunks(KEYS_PER_COMMAND) {
            commands += "\nsend-keys -t %0 -H";
            commands.extend(keys.iter().map(|key| format!(" {key:x}")));
        }
        self.unsent.fetch_add(1, Ordering::SeqCst);
        self.send(format!("{commands}\ndisplay -p {SENT}"))
    }

    pub fn has_keys_on_the_way(&self) -> bool {
        self.unsent.load(Ordering::SeqCst) > 0
    }
}

/// Dropping it leaves the server running.
pub struct Client {
    process: Child,
    /// tmux stops reading a pane for a control client that nobody reads, so this one must not outlive Patchbay.
    lifeline: Option<Lifeline>,
    pub commands: Commands,
}

impl Drop for Client {
    fn drop(&mut self) {
        let dismissed = self.lifeline.take().map_or(Ok(()), Lifeline::dismiss);
        if let Err(error) = self.process.kill().and_then(|()| self.process.wait()).and(dismissed) {
            tracing::warn!(%error, "a tmux client could not be ended");
        }
    }
}

pub struct Events {
    output: BufReader<ChildStdout>,
    commands: Commands,
    /// What came before the connection was handed over.
    early: VecDeque<Event>,
    /// Until then, tmux has only so long to answer.
    is_connected: bool,
    /// The last thing said that was no part of the protocol, or was a command's error.
    complaint: String,
    reapings: u32,
}

enum Message {
    Notice(Vec<u8>),
    Reply(Vec<Vec<u8>>),
}

pub fn start(command: Command) -> Result<Connection> {
    let (client, mut events) = connect(command)?;
    client.commands.tell(capture::state_command());
    let mut early = VecDeque::new();
    loop {
        match events.next().ok_or_else(|| events.failure())? {
            Event::Visited(state) => {
                (events.early, events.is_connected) = (early, true);
                return Ok(Connection { backend: Box::new(Pane::new(client, &state)), events });
            }
            // The program ended at once.
            Event::Captured(capture) => {
                let backend = Box::new(Pane::new(client, &capture.state));
                early.push_back(Event::Captured(capture));
                (events.early, events.is_connected) = (early, true);
                return Ok(Connection { backend, events });
            }
            output => early.push_back(output),
        }
    }
}

pub fn attach(command: Command) -> Result<(Connection, Capture)> {
    let (client, mut events) = connect(command)?;
    client.commands.tell(capture::command());
    loop {
        // Output from before the capture is in it.
        if let Event::Captured(capture) = events.next().ok_or_else(|| events.failure())? {
            events.is_connected = true;
            return Ok((Connection { backend: Box::new(Pane::new(client, &capture.state)), events }, *capture));
        }
    }
}

fn connect(mut command: Command) -> Result<(Client, Events)> {
    let failed = |error| Error::internal("start tmux", error);
    // The server would inherit a mark, and be ended by it. So the lifeline has one that nothing bears.
    detached::detach(&mut command, "", true);
    command.env_remove(RUN_VARIABLE).stdin(Stdio::piped()).stdout(Stdio::piped());
    let (lines, inbox) = mpsc::channel::<String>();
    let commands = Commands { lines, unsent: Arc::default() };
    let mut client = Client { process: command.spawn().map_err(failed)?, lifeline: None, commands: commands.clone() };
    let lifeline = client.lifeline.insert(Lifeline::start(&nonce()).map_err(failed)?);
    lifeline.watch([client.process.id()].into_iter()).map_err(failed)?;

    let pipes = client.process.stdin.take().zip(client.process.stdout.take());
    let (mut input, output) = pipes.ok_or_else(|| Error::internal("start tmux", "it has no pipes"))?;
    let write = move || inbox.iter().try_for_each(|line| input.write_all(line.as_bytes()));
    thread::Builder::new().name("tmux-write".into()).spawn(write).map_err(failed)?;

    let (output, early, complaint) = (BufReader::with_capacity(64 * 1024, output), VecDeque::new(), String::new());
    let mut events = Events { output, commands, early, is_connected: false, complaint, reapings: 0 };
    // A command sent any sooner could run before there is a session.
    while !matches!(events.message().ok_or_else(|| events.failure())?, Message::Notice(it) if it.starts_with(b"%session-changed "))
    {
    }
    // Some builds of tmux miss a child's end, and then run no hook for it.
    client.commands.tell("refresh-client -B 'dead::#{pane_dead}'");
    Ok((client, events))
}

impl Events {
    fn failure(&self) -> Error {
        Error::internal(
            "connect to tmux",
            if self.complaint.is_empty() { "it did not answer" } else { &self.complaint },
        )
    }

    fn line(&mut self) -> Option<Vec<u8>> {
        let is_waiting = !self.is_connected && self.output.buffer().is_empty();
        if is_waiting && !system::speaks_within(self.output.get_ref(), ANSWER_TIMEOUT) {
            return None;
        }
        let mut line = Vec::new();
        self.output.read_until(b'\n', &mut line).ok()?;
        line.pop().filter(|last| *last == b'\n').map(|_| line)
    }

    fn message(&mut self) -> Option<Message> {
        let first = self.line()?;
        // The time and the number after it keep a line of the pane's text from passing for the reply's end.
        let Some(guard) = first.strip_prefix(b"%begin ") else {
            if !first.starts_with(b"%") {
                self.complaint = String::from_utf8_lossy(&first).into_owned();
            }
            return Some(Message::Notice(first));
        };
        let mut lines = Vec::new();
        loop {
            let line = self.line()?;
            match line.strip_suffix(guard) {
                Some(b"%end ") => return Some(Message::Reply(lines)),
                Some(b"%error ") => {
                    self.complaint = String::from_utf8_lossy(&lines.join(&b' ')).into_owned();
                    tracing::debug!(self.complaint, "tmux refused a command");
                    return Some(Message::Reply(Vec::new()));
                }
                _ => lines.push(line),
            }
        }
    }

    /// Blocks. `None` once the client has been detached or the server has gone.
    pub fn next(&mut self) -> Option<Event> {
        let mut event = self.early.pop_front();
        while event.is_none() {
            event = match self.message()? {
                Message::Notice(notice) if notice.starts_with(b"%exit") => return None,
                Message::Notice(notice) => self.read_notice(&notice),
                Message::Reply(lines) => lines.first().and_then(|first| self.read_reply(first)),
            };
        }
        event
    }

    fn read_notice(&mut self, notice: &[u8]) -> Option<Event> {
        let mut words = notice.splitn(3, |byte| *byte == b' ');
        match (words.next()?, words.next()?, words.next().unwrap_or_default()) {
            (b"%output", b"%0", bytes) => return Some(Event::Output(unescape(bytes))),
            (b"%extended-output", b"%0", rest) => {
                return Some(Event::Output(unescape(&rest[memchr::memmem::find(rest, b" : ")? + 3..])));
            }
            (b"%pause", b"%0", _) => {
                self.commands.tell(format!("refresh-client -A '%0:continue' ; {}", capture::command()));
            }
            (b"%subscription-changed", _, rest) if rest.ends_with(b" 0") => {}
            (b"%client-session-changed" | b"%client-detached" | b"%window-renamed" | b"%subscription-changed", ..) => {
                self.commands.tell(capture::state_command());
            }
            _ => {}
        }
        None
    }

    fn read_reply(&mut self, first: &[u8]) -> Option<Event> {
        if first == SENT.as_bytes() {
            self.commands.unsent.fetch_sub(1, Ordering::SeqCst);
            return None;
        }
        let state = State::read(first)?;
        // Left alone, tmux holds the program back for us. For a client attached by hand it does not, and would queue
        // a flood without bound.
        let switch = if state.is_visited() { "pause-after=2" } else { "!pause-after" };
        self.commands.tell(format!("refresh-client -f '{switch}'"));
        let has_captures = state.has_captures();
        let event = if has_captures {
            Event::Captured(Box::new(self.read_captures(state.clone())?))
        } else {
            Event::Visited(state.clone())
        };
        if !state.is_dead() {
            return Some(event);
        }
        if state.exit_code().is_none() && self.reapings < REAPINGS {
            self.reapings += 1;
            // The end of any child has tmux collect them all.
            self.commands.tell(format!("run-shell 'sleep 0.02'\n{}", capture::state_command()));
            return None;
        }
        if !has_captures {
            // tmux drops what it had yet to pass on of a dead pane's output.
            self.commands.tell(capture::command());
        }
        has_captures.then_some(event)
    }

    fn read_captures(&mut self, state: State) -> Option<Capture> {
        Capture::read(state, || {
            loop {
                if let Message::Reply(lines) = self.message()? {
                    return Some(lines);
                }
            }
        })
    }
}
