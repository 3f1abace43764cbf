//! Keys that let one browser in. Each works once, so the copy left in a history, a clipboard or a process list is useless.

use std::collections::VecDeque;
use std::time::{Duration, SystemTime};

use parking_lot::Mutex;
use patchbay_engine::Secret;

/// Long enough to set up a tunnel on a phone.
pub const INVITATION_LIFE: Duration = Duration::from_secs(15 * 60);
const MAX_OPEN: usize = 16;

/// Each with its end, by the wall clock, since the monotonic one stands still while a laptop sleeps.
#[derive(Default)]
pub struct Invitations(Mutex<VecDeque<(Secret, SystemTime)>>);

impl Invitations {
    pub fn issue(&self, now: SystemTime) -> Secret {
        let (key, mut open) = (Secret::generate(), self.0.lock());
        if open.len() == MAX_OPEN {
            open.pop_front();
        }
        open.push_back((key.clone(), now + INVITATION_LIFE));
        key
    }

    pub fn redeem(&self, candidate: &str, now: SystemTime) -> bool {
        let mut open = self.0.lock();
        let found = open.iter().position(|(key, _)| key.matches(candidate));
        found.and_then(|index| open.remove(index)).is_some_and(|(_, end)| now < end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: SystemTime = SystemTime::UNIX_EPOCH;

    #[test]
    fn an_invitation_works_once_and_only_in_time() {
        let invitations = Invitations::default();
        let (prompt, late) = (invitations.issue(START), invitations.issue(START));
        assert!(!invitations.redeem("", START));
        assert!(invitations.redeem(prompt.reveal(), START + INVITATION_LIFE / 2));
        assert!(!invitations.redeem(prompt.reveal(), START + INVITATION_LIFE / 2));
        assert!(!invitations.redeem(late.reveal(), START + INVITATION_LIFE));
    }

    #[test]
    fn the_oldest_invitation_makes_room() {
        let invitations = Invitations::default();
        let keys: Vec<_> = (0..=MAX_OPEN).map(|_| invitations.issue(START)).collect();
        assert!(!invitations.redeem(keys[0].reveal(), START));
        assert!(invitations.redeem(keys[1].reveal(), START));
    }
}
