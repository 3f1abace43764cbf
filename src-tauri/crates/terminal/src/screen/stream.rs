//! The most recent output, addressed by its position since the terminal was made.

use std::collections::VecDeque;

/// Viewers and followers each keep only a position in here, so a slow one costs nothing and delays nobody.
pub struct Stream {
    bytes: VecDeque<u8>,
    capacity: usize,
    end: u64,
}

impl Stream {
    pub fn new(capacity: usize) -> Self {
        Self { bytes: VecDeque::new(), capacity, end: 0 }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.end += bytes.len() as u64;
        let kept = &bytes[bytes.len().saturating_sub(self.capacity)..];
        self.bytes.drain(..(self.bytes.len() + kept.len()).saturating_sub(self.capacity));
        // Left to itself it would double past the capacity, and in time touch all of that.
        let room = (self.bytes.len() + kept.len()).next_power_of_two().min(self.capacity);
        self.bytes.reserve_exact(room - self.bytes.len());
        self.bytes.extend(kept);
    }

    pub fn end(&self) -> u64 {
        self.end
    }

    /// Whether everything from `position` on is still here.
    pub fn holds(&self, position: u64) -> bool {
        self.end.saturating_sub(position) <= self.bytes.len() as u64
    }

    /// What follows `position`. If its start is gone, what is left from the first whole line.
    pub fn since(&self, position: u64) -> Vec<u8> {
        let skip = match self.holds(position) {
            true => self.bytes.len() - self.end.saturating_sub(position) as usize,
            false => self.bytes.iter().take(4096).position(|byte| *byte == b'\n').map_or(0, |newline| newline + 1),
        };
        let (front, back) = self.bytes.as_slices();
        [&front[skip.min(front.len())..], &back[skip.saturating_sub(front.len())..]].concat()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_that_fell_behind_resumes_at_a_whole_line() {
        let mut stream = Stream::new(8);
        for line in ["one\n", "two\n", "three\n"] {
            stream.push(line.as_bytes());
        }
        assert_eq!((stream.holds(6), stream.since(6)), (true, b"o\nthree\n".to_vec()));
        assert_eq!((stream.holds(5), stream.since(5)), (false, b"three\n".to_vec()));
        assert_eq!(stream.since(stream.end()), b"");
    }
}
