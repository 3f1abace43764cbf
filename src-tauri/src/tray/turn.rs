//! Which window's tray shows the user's plugins: the one that holds a lock, which the system passes on when it quits.

use std::fs::File;
use std::path::PathBuf;

use tokio::sync::oneshot;

pub struct Turn {
    lock: PathBuf,
    state: State,
}

enum State {
    Unwanted,
    Waiting(oneshot::Receiver<File>),
    /// With no lock if the file system has none: a plugin shown twice is better than one never shown.
    Ours {
        _lock: Option<File>,
    },
}

impl Turn {
    pub fn new(lock: PathBuf) -> Self {
        Self { lock, state: State::Unwanted }
    }

    pub fn is_ours(&self) -> bool {
        matches!(self.state, State::Ours { .. })
    }

    pub fn want(&mut self, is_wanted: bool) {
        if !is_wanted {
            self.state = State::Unwanted;
        } else if matches!(self.state, State::Unwanted) {
            let (path, (sender, receiver)) = (self.lock.clone(), oneshot::channel());
            // If the turn is no longer wanted when it comes, the file is dropped, and the lock with it.
            let wait = move || File::create(path).and_then(|file| file.lock().map(|()| drop(sender.send(file))));
            // Not on the runtime's pool, which waits for its threads when it shuts down.
            drop(std::thread::Builder::new().name("tray-turn".into()).spawn(wait));
            self.state = State::Waiting(receiver);
        }
    }

    /// Ends when a turn that was wanted has come, and otherwise never.
    pub async fn comes(&mut self) {
        let State::Waiting(receiver) = &mut self.state else { return std::future::pending().await };
        self.state = State::Ours { _lock: receiver.await.ok() };
    }
}
