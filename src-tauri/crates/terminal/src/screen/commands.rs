//! Remembers where each command and its output are, for the marks that a viewer draws beside them.
//!
//! A place is kept in the cell itself, as a private character of no width. So it follows scrolling and reflow, and goes
//! when the cell is erased. A program cannot forge one: printed, those characters have a width.

use std::collections::VecDeque;

use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::index::{Column, Line, Point};
use alacritty_terminal::term::cell::{Cell, Flags};
use unicode_width::UnicodeWidthChar;

use super::writer::{visible, wraps};

/// In written rows, this comes before an anchor, to tell it from the same character printed. No cell can hold it.
pub const ANCHOR_LEAD: char = '\0';

const START: u32 = 0xf_0000;
const END: u32 = 0x10_0000;
const IDS: u32 = 0xfffe;
const KEPT: usize = 10_000;

#[derive(Clone, Copy, PartialEq)]
pub struct CommandId(u32);

struct Command {
    id: CommandId,
    /// Empty for the human.
    author: String,
    lines: usize,
    code: Option<i32>,
}

#[derive(Default)]
pub struct Commands {
    recent: VecDeque<Command>,
}

pub fn is_anchor(c: char) -> bool {
    u32::from(c) >= START
}

fn anchor(cell: &mut Cell, base: u32, id: CommandId) {
    char::from_u32(base + id.0).into_iter().for_each(|c| cell.push_zerowidth(c));
}

/// Where the `lines` lines above the cursor start, or the top of the grid.
pub fn first_row(grid: &Grid<Cell>, lines: usize) -> Line {
    let (cursor, top) = (grid.cursor.point.line, grid.topmost_line());
    let starts = (top.0..cursor.0).rev().map(Line).filter(|line| *line == top || !wraps(grid, *line - 1));
    starts.take(lines).last().unwrap_or(cursor)
}

/// The column that the cursor is left in after written rows.
fn column_after(rows: &str, columns: usize) -> usize {
    let line = &rows[rows.rfind('\n').map_or(0, |newline| newline + 1)..];
    let widths = visible(line).flat_map(str::chars).filter_map(UnicodeWidthChar::width);
    widths.fold(0, |column, width| if column + width > columns { width } else { column + width })
}

impl Commands {
    /// Marks the `lines` lines above the cursor as a command. Returns what tells the viewers.
    pub fn start(&mut self, grid: &mut Grid<Cell>, author: &str, lines: usize) -> (CommandId, String) {
        let (cursor, first) = (grid.cursor.point.line, first_row(grid, lines));
        let id = CommandId(self.recent.back().map_or(0, |last| (last.id.0 + 1) % IDS));
        anchor(&mut grid[first][Column(0)], START, id);
        if self.recent.len() == KEPT {
            self.recent.pop_front();
        }
        let command = Command { id, author: author.to_owned(), lines, code: None };
        let notice = command.start_notice(cursor.0 - first.0);
        self.recent.push_back(command);
        (id, notice)
    }

    /// Marks the last thing printed as the end of the command's output. Returns what tells the viewers.
    pub fn end(&mut self, grid: &mut Grid<Cell>, id: CommandId, code: i32) -> String {
        let Some(command) = self.recent.iter_mut().rfind(|command| command.id == id) else { return String::new() };
        command.code = Some(code);
        let cursor = grid.cursor.point;
        let used = cursor.column.0 + usize::from(grid.cursor.input_needs_wrap);
        let (line, used) = match used {
            0 if cursor.line > grid.topmost_line() => {
                let above = &grid[Line(cursor.line.0 - 1)][..];
                (cursor.line - 1, above.iter().rposition(|cell| *cell != Cell::default()).map_or(1, |last| last + 1))
            }
            _ => (cursor.line, used.max(1)),
        };
        let mut last = Point::new(line, Column(used - 1));
        if used > 1 && grid[last].flags.contains(Flags::WIDE_CHAR_SPACER) {
            last.column -= 1;
        }
        anchor(&mut grid[last], END, id);
        command.end_notice(cursor.line.0 - line.0, used)
    }

    /// Written rows, with a notice in place of each anchor of a command that is known.
    pub fn announce(&self, rows: &str, columns: usize) -> String {
        let (mut out, mut copied) = (String::with_capacity(rows.len()), 0);
        for at in memchr::memchr_iter(ANCHOR_LEAD as u8, rows.as_bytes()) {
            let Some(anchor) = rows[at + 1..].chars().next() else { break };
            out.push_str(&rows[copied..at]);
            out.extend(self.anchored(anchor).map(|command| match u32::from(anchor) >= END {
                true => command.end_notice(0, column_after(&rows[..at], columns)),
                false => command.start_notice(0),
            }));
            copied = at + 1 + anchor.len_utf8();
        }
        out + &rows[copied..]
    }

    fn anchored(&self, anchor: char) -> Option<&Command> {
        let id = u32::from(anchor) & 0xffff;
        self.recent.get(((id + IDS - self.recent.front()?.id.0) % IDS) as usize)
    }
}

impl Command {
    fn code(&self) -> String {
        self.code.map(|code| code.to_string()).unwrap_or_default()
    }

    fn start_notice(&self, up: i32) -> String {
        format!("\x1b]7771;command;{};{up};{};{};{}\x1b\\", self.id.0, self.lines, self.code(), self.author)
    }

    fn end_notice(&self, up: i32, column: usize) -> String {
        format!("\x1b]7771;end;{};{up};{column};{}\x1b\\", self.id.0, self.code())
    }
}
