//! Reads the grid and the scrollback as plain lines, with soft wraps joined.

use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::{Cell, Flags};

use super::scrollback::Scrollback;
use super::writer::{push_text, visible, wraps};

/// A row's text, and whether its line goes on below.
type Row = (String, bool);

/// The cursor's line, up to the cursor.
pub fn cursor_line(grid: &Grid<Cell>) -> String {
    let cursor = grid.cursor.point;
    let first = (0..cursor.line.0).rev().take_while(|above| wraps(grid, Line(*above))).last();
    let above = (first.unwrap_or(cursor.line.0)..cursor.line.0).flat_map(|row| &grid[Line(row)]);
    text(above.chain(&grid[cursor.line][..cursor.column + usize::from(grid.cursor.input_needs_wrap)]))
}

/// Up to `count` last lines of the screen.
pub fn screen_lines(grid: &Grid<Cell>, count: usize) -> Vec<String> {
    lines(rows_upward(grid, Line(0)), count)
}

/// Up to `count` last lines of the history and the primary screen.
pub fn last_lines(scrollback: &Scrollback, grid: &Grid<Cell>, count: usize) -> Vec<String> {
    let frozen = scrollback.rows().rev().map(|row| (visible(&row.text).collect(), row.wraps));
    lines(rows_upward(grid, grid.topmost_line()).chain(frozen), count)
}

fn rows_upward(grid: &Grid<Cell>, top: Line) -> impl Iterator<Item = Row> {
    (top.0..=grid.bottommost_line().0).rev().map(Line).map(|line| (text(grid[line].into_iter()), wraps(grid, line)))
}

fn text<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    let mut text = String::new();
    for cell in cells.filter(|cell| !cell.flags.intersects(Flags::WIDE_CHAR_SPACER | Flags::LEADING_WIDE_CHAR_SPACER)) {
        push_text(&mut text, cell);
    }
    text
}

/// The blank lines at the end are left out.
fn lines(upward: impl Iterator<Item = Row>, count: usize) -> Vec<String> {
    let (mut rows, mut lines) = (upward.peekable(), Vec::new());
    while lines.len() < count
        && let Some((last, _)) = rows.next()
    {
        let mut parts = vec![last];
        parts.extend(std::iter::from_fn(|| rows.next_if(|(_, wraps)| *wraps)).map(|(text, _)| text));
        let mut line: String = parts.into_iter().rev().collect();
        line.truncate(line.trim_end_matches(' ').len());
        if !(line.is_empty() && lines.is_empty()) {
            lines.push(line);
        }
    }
    lines.reverse();
    lines
}
