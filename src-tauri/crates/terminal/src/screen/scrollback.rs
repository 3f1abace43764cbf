//! The history above the screen, kept as the text that draws it: about a byte a character, where a cell takes 24.
//!
//! A row is frozen as it scrolls off, so the grid stays small enough for the processor's cache, and a snapshot is mostly
//! a copy. Frozen rows are not reflowed: those of one line follow each other with no break, and wrap at any width.

use std::collections::VecDeque;

use alacritty_terminal::Term;
use alacritty_terminal::event::VoidListener;
use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::index::Line;
use alacritty_terminal::term::Config;
use alacritty_terminal::term::cell::Cell;

use super::commands::ANCHOR_LEAD;
use super::conform::{Parser, last_printed};
use super::writer::{self, Writer};

/// The grid's own limit on history, which is never reached.
pub const UNLIMITED: usize = i32::MAX as usize;

pub struct Frozen {
    pub text: Box<str>,
    pub wraps: bool,
}

pub struct Scrollback {
    rows: VecDeque<Frozen>,
    limit: usize,
    /// The newest row stays in the grid, since printing on the row below can still change it.
    left_in_grid: usize,
    /// The most history that the grid has room for.
    room: usize,
    writer: Writer,
}

impl Scrollback {
    pub fn new(history_lines: usize) -> Self {
        let left_in_grid = history_lines.min(1);
        let limit = history_lines - left_in_grid;
        Self { rows: VecDeque::new(), limit, left_in_grid, room: 0, writer: Writer::default() }
    }

    /// From the oldest.
    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &Frozen> + ExactSizeIterator {
        self.rows.iter()
    }

    /// Whether the grid's top row continues a line from here.
    pub fn wraps(&self) -> bool {
        self.rows.back().is_some_and(|row| row.wraps)
    }

    pub fn clear(&mut self) {
        self.rows = VecDeque::new();
    }

    /// Takes in what has scrolled off the primary grid.
    pub fn freeze(&mut self, grid: &mut Grid<Cell>) {
        if grid.history_size() > self.room {
            // Whenever the grid runs out of rows it makes a thousand more, which would outweigh all the rest.
            grid.truncate();
            self.room = grid.history_size();
        }
        if grid.history_size() <= self.left_in_grid {
            return;
        }
        for line in (grid.topmost_line().0..-(self.left_in_grid as i32)).map(Line) {
            let wraps = writer::wraps(grid, line);
            self.writer.out.clear();
            self.writer.row(grid, line, self.wraps(), wraps);
            self.push(Frozen { text: self.writer.out.as_str().into(), wraps });
        }
        grid.update_history(self.left_in_grid);
        grid.update_history(UNLIMITED);
    }

    fn push(&mut self, row: Frozen) {
        if self.rows.len() == self.limit && self.rows.pop_front().is_none() {
            return;
        }
        if self.rows.len() == self.rows.capacity() {
            self.rows.reserve_exact(self.rows.len().max(16).min(self.limit - self.rows.len()));
        }
        self.rows.push_back(row);
    }

    /// Puts at least `lines` whole lines back into the primary grid, if there are that many, until `refreeze`.
    pub fn thaw(&mut self, grid: &mut Grid<Cell>, lines: usize) {
        let ends = self.rows.iter().enumerate().rev().filter(|(_, row)| !row.wraps);
        let first = ends.map(|(index, _)| index + 1).nth(lines).unwrap_or(0);
        if first == self.rows.len() {
            return;
        }
        // A wide character wraps whether the row above is full or ended early for one. Its own row is replaced below.
        let wrap = if self.wraps() { "字" } else { "" };
        let mut text: String = self.rows.drain(first..).map(|row| [&row.text, row.end()].concat()).collect();
        text.push_str(wrap);
        text.push_str(&"\n".repeat(grid.total_lines() - 1));

        let config = Config { scrolling_history: UNLIMITED, ..Config::default() };
        let mut term = Term::new(config, &*grid, VoidListener);
        draw(&mut term, &text);
        let thawed = term.grid_mut();
        for line in (grid.topmost_line().0..=grid.bottommost_line().0).map(Line) {
            std::mem::swap(&mut thawed[line], &mut grid[line]);
        }
        (thawed.cursor, thawed.saved_cursor) = (grid.cursor.clone(), grid.saved_cursor.clone());
        std::mem::swap(thawed, grid);
    }

    /// Takes back what was thawed, and has the grid let go of the room for it.
    pub fn refreeze(&mut self, grid: &mut Grid<Cell>) {
        self.freeze(grid);
        grid.truncate();
        self.room = grid.history_size();
    }
}

impl Frozen {
    /// What goes between this row and the next.
    pub fn end(&self) -> &'static str {
        if self.wraps { "" } else { "\r\n" }
    }
}

/// Draws written rows, and puts each anchor back in the cell that it follows.
fn draw(term: &mut Term<VoidListener>, rows: &str) {
    let mut parser = Parser::new();
    for (index, part) in rows.split(ANCHOR_LEAD).enumerate() {
        let mut chars = part.chars();
        if index > 0 {
            chars.next().into_iter().for_each(|anchor| last_printed(term.grid_mut()).push_zerowidth(anchor));
        }
        parser.advance(term, chars.as_str().as_bytes());
    }
}
