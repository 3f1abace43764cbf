//! Numbers events and hands them to subscribers.

use parking_lot::Mutex;
use patchbay_model::{Event, EventBody};
use tokio::sync::broadcast;
use tokio_util::sync::CancellationToken;

use crate::Engine;

/// A subscriber further behind than this sees a gap in `seq`, and reloads.
const BACKLOG: usize = 512;

pub(crate) struct Events {
    /// Held while sending, so that events are sent in the order of their numbers.
    seq: Mutex<u64>,
    sender: broadcast::Sender<Event>,
}

impl Default for Events {
    fn default() -> Self {
        Self { seq: Mutex::new(0), sender: broadcast::Sender::new(BACKLOG) }
    }
}

impl Events {
    pub fn publish(&self, body: EventBody) {
        let mut seq = self.seq.lock();
        *seq += 1;
        // Nobody may be listening.
        let _ = self.sender.send(Event { seq: *seq, body });
    }
}

pub struct Subscription {
    hello: Option<Event>,
    receiver: broadcast::Receiver<Event>,
    closing: CancellationToken,
}

impl Subscription {
    /// The next event, or `None` once the engine closes.
    pub async fn next(&mut self) -> Option<Event> {
        if let Some(hello) = self.hello.take() {
            return Some(hello);
        }
        loop {
            match self.closing.run_until_cancelled(self.receiver.recv()).await? {
                Ok(event) => return Some(event),
                Err(broadcast::error::RecvError::Lagged(_)) => {}
                Err(broadcast::error::RecvError::Closed) => return None,
            }
        }
    }
}

impl Engine {
    pub fn subscribe(&self) -> Subscription {
        let seq = self.events.seq.lock();
        let hello = Some(Event { seq: *seq, body: EventBody::Hello });
        Subscription { hello, receiver: self.events.sender.subscribe(), closing: self.closing.clone() }
    }
}
