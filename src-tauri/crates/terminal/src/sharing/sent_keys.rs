//! Remembers who sent what since the first key that must not reach a prompt, so that discarding what is unread costs
//! the human none of their other keys.

#[derive(Default)]
pub struct SentKeys(Vec<Sent>);

enum Sent {
    Human(Vec<u8>),
    /// An agent's keys, or a secret.
    Disposable(usize),
}

/// A terminal holds far less unread input than this many writes.
const KEPT: usize = 8 * 1024;

impl SentKeys {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn disposable_sent(&mut self, keys: &[u8]) {
        self.push(Sent::Disposable(keys.len()));
    }

    pub fn human_sent(&mut self, keys: &[u8]) {
        self.push(Sent::Human(keys.to_vec()));
    }

    fn push(&mut self, sent: Sent) {
        if self.0.len() == 2 * KEPT {
            self.0.drain(..KEPT);
        }
        self.0.push(sent);
    }

    /// The human's share of the last `discarded` bytes.
    pub fn humans_among_last(self, mut discarded: usize) -> Vec<u8> {
        let mut humans = Vec::new();
        for sent in self.0.iter().rev() {
            let length = match sent {
                Sent::Disposable(length) => *length,
                Sent::Human(keys) => {
                    humans.push(&keys[keys.len().saturating_sub(discarded)..]);
                    keys.len()
                }
            };
            discarded = discarded.saturating_sub(length);
        }
        humans.into_iter().rev().flatten().copied().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_humans_unread_keys_come_back() {
        for (discarded, expected) in [(0, ""), (1, "d"), (5, "cd"), (6, "bcd"), (99, "abcd")] {
            let mut sent = SentKeys::default();
            sent.disposable_sent(b"y\r");
            sent.human_sent(b"ab");
            sent.disposable_sent(b"rm\r");
            sent.human_sent(b"cd");
            assert_eq!(sent.humans_among_last(discarded), expected.as_bytes());
        }
    }
}
