//! Has a flood give way to the human who is typing in another terminal.

use std::sync::Arc;
use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// For this long after a key, the next one is expected.
const TYPING: Duration = Duration::from_millis(300);
/// A pause of this long for each byte holds a program to 4 MB a second, which only a flood reaches.
const PER_BYTE: Duration = Duration::from_nanos(250);
/// Less than this in one read is no flood.
const FLOOD_BYTES: usize = 1024;

/// When the human last typed, in any of the terminals that share this.
#[derive(Clone, Default)]
pub struct Keyboard(Arc<Mutex<Option<Instant>>>);

impl Keyboard {
    pub(super) fn pressed(&self, at: Instant) {
        *self.0.lock() = Some(at);
    }

    /// How long to pause after reading `bytes`, for a terminal whose own last key was at `own`.
    pub(super) fn pause(&self, bytes: usize, own: Option<Instant>, now: Instant) -> Option<Duration> {
        let elsewhere = self.0.lock().filter(|last| Some(*last) != own)?;
        (bytes >= FLOOD_BYTES && now - elsewhere < TYPING).then(|| PER_BYTE * bytes as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_flood_pauses_and_only_just_after_a_key_in_another_terminal() {
        let (keyboard, key) = (Keyboard::default(), Instant::now());
        assert_eq!(keyboard.pause(4000, None, key), None);
        keyboard.pressed(key);
        assert_eq!(keyboard.pause(4000, None, key), Some(Duration::from_millis(1)));
        let others = [(100, None, key), (4000, Some(key), key), (4000, None, key + TYPING)];
        assert_eq!(others.map(|(bytes, own, now)| keyboard.pause(bytes, own, now)), [None; 3]);
    }
}
