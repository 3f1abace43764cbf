//! Places in a text. The protocol counts UTF-16 units from zero; people and models count characters from one.

use async_lsp::lsp_types::Position;
use patchbay_model::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    line: u32,
    units: u32,
}

impl From<Position> for Spot {
    fn from(position: Position) -> Self {
        Self { line: position.line, units: position.character }
    }
}

impl From<Spot> for Position {
    fn from(spot: Spot) -> Self {
        Self::new(spot.line, spot.units)
    }
}

impl Spot {
    /// Where `symbol` is on a line: as a word of its own if it is there as one, and of `a.b` the `b`.
    pub fn of_symbol(text: &str, line: u32, symbol: &str) -> Result<Self> {
        let found = line.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
        let found =
            found.ok_or_else(|| Error::invalid(format!("The file has lines 1 to {}.", text.lines().count())))?;
        let is_wordy = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
        let stands_alone =
            |at: &usize| !found[..*at].ends_with(is_wordy) && !found[at + symbol.len()..].starts_with(is_wordy);
        let mut all = found.match_indices(symbol).map(|(at, _)| at);
        let missing = || Error::invalid(format!("`{symbol}` is not on line {line}, which is: {:.300}", found.trim()));
        let at = all.clone().find(stands_alone).or(all.next()).ok_or_else(missing)?;
        let qualifier = symbol.trim_end_matches(|c| !is_wordy(c)).trim_end_matches(is_wordy);
        Ok(Self { line: line - 1, units: found[..at + qualifier.len()].encode_utf16().count() as u32 })
    }

    pub fn line(self) -> u32 {
        self.line.saturating_add(1)
    }

    pub fn line_in(self, text: &str) -> &str {
        text.lines().nth(self.line as usize).unwrap_or_default()
    }

    pub fn column_in(self, text: &str) -> usize {
        let mut units = 0;
        let is_before = |c: &char| {
            units += c.len_utf16();
            units <= self.units as usize
        };
        self.line_in(text).chars().take_while(is_before).count() + 1
    }
}
