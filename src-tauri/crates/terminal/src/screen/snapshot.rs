//! Writes the emulator's state as the sequences that recreate it in a viewer.

use alacritty_terminal::Term;
use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::{Cursor, Dimensions, Grid};
use alacritty_terminal::index::Line;
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::vte::ansi::{CharsetIndex, CursorShape, CursorStyle, Handler, StandardCharset};

use super::conform::{Shadow, with_primary};
use super::scrollback::Scrollback;
use super::writer::{self, Writer, push_text};

/// Each mode with what to send when it differs from its state after a reset.
const MODES: [(TermMode, &str); 11] = [
    (TermMode::SHOW_CURSOR, "\x1b[?25l"),
    (TermMode::APP_CURSOR, "\x1b[?1h"),
    (TermMode::APP_KEYPAD, "\x1b="),
    (TermMode::INSERT, "\x1b[4h"),
    (TermMode::LINE_FEED_NEW_LINE, "\x1b[20h"),
    (TermMode::MOUSE_REPORT_CLICK, "\x1b[?1000h"),
    (TermMode::MOUSE_DRAG, "\x1b[?1002h"),
    (TermMode::MOUSE_MOTION, "\x1b[?1003h"),
    (TermMode::FOCUS_IN_OUT, "\x1b[?1004h"),
    (TermMode::SGR_MOUSE, "\x1b[?1006h"),
    (TermMode::BRACKETED_PASTE, "\x1b[?2004h"),
];

/// Without `scrollback` it is the screen alone. The anchors in it have yet to be made notices.
pub(super) fn of<T: EventListener>(term: &mut Term<T>, shadow: &Shadow, scrollback: Option<&Scrollback>) -> String {
    let mut out = Writer::default();
    // xterm.js keeps a hidden cursor hidden through a reset.
    out.text("\x1b[?25h");
    let mode = *term.mode();
    let is_alternate = mode.contains(TermMode::ALT_SCREEN);
    if is_alternate {
        with_primary(term, |grid| {
            out.rows(scrollback, grid, grid.bottommost_line());
            out.cursor(grid, &grid.cursor, 0);
        });
        out.text("\x1b[?1049h\x1b(B\x1b)B");
        out.pen(&Cell::default());
        out.text("\x1b[H\x1b[2J");
    }
    out.rows(scrollback.filter(|_| !is_alternate), term.grid(), term.bottommost_line());

    if shadow.has_own_tabs {
        out.text("\x1b[3g");
        tab_stops(term).iter().for_each(|column| out.text(format_args!("\x1b[{}G\x1bH", column + 1)));
    }
    out.cursor(term.grid(), &term.grid().saved_cursor, 0);
    out.text("\x1b7");
    out.drawing_state(term, shadow);
    out.text(modes(term, TermMode::all()));
    out.out
}

/// Sets the cursor's shape and those of the `wanted` modes that a reset would leave otherwise.
pub(super) fn modes<T>(term: &Term<T>, wanted: TermMode) -> String {
    let (mut out, changed) = (Writer::default(), (*term.mode() ^ TermMode::default()) & wanted);
    for (_, sequence) in MODES.iter().filter(|(flag, _)| changed.contains(*flag)) {
        out.text(sequence);
    }
    let style = term.cursor_style();
    if style != CursorStyle::default() {
        let steady = match style.shape {
            CursorShape::Underline => 4,
            CursorShape::Beam => 6,
            _ => 2,
        };
        out.text(format_args!("\x1b[{} q", steady - u8::from(style.blinking)));
    }
    out.out
}

/// The margins, the cursor and what it draws with, for a viewer whose screen is already right.
pub(super) fn drawing_state<T>(term: &Term<T>, shadow: &Shadow) -> String {
    let mut out = Writer::default();
    out.text("\x1b[m");
    out.drawing_state(term, shadow);
    out.out
}

/// The history and the primary screen, down to its last text.
pub(super) fn history(scrollback: &Scrollback, grid: &Grid<Cell>) -> String {
    let rows = (grid.topmost_line().0..=grid.bottommost_line().0).map(Line);
    let mut out = Writer::default();
    let last = rows.rev().find(|line| !grid[*line].is_clear());
    out.rows(Some(scrollback), grid, last.unwrap_or(grid.topmost_line()));
    out.out.truncate(out.out.trim_end_matches("\r\n").len());
    out.out
}

/// The emulator keeps these private, so they are found by tabbing along a row.
fn tab_stops<T: EventListener>(term: &mut Term<T>) -> Vec<usize> {
    let cursor = std::mem::take(&mut term.grid_mut().cursor);
    let mut next = || {
        term.move_forward_tabs(1);
        Some(term.grid().cursor.point.column.0).filter(|column| *column < term.last_column().0)
    };
    let stops = std::iter::from_fn(&mut next).collect();
    term.grid_mut().cursor = cursor;
    stops
}

impl Writer {
    /// Writes the history, if there is to be one, and the screen down to `last`.
    fn rows(&mut self, scrollback: Option<&Scrollback>, grid: &Grid<Cell>, last: Line) {
        self.out.extend(scrollback.into_iter().flat_map(Scrollback::rows).flat_map(|row| [&row.text, row.end()]));
        let mut continues = scrollback.is_some_and(Scrollback::wraps);
        for line in (scrollback.map_or(0, |_| grid.topmost_line().0)..=last.0).map(Line) {
            let wraps = line != last && writer::wraps(grid, line);
            self.row(grid, line, continues, wraps);
            self.text(if wraps || line == last { "" } else { "\r\n" });
            continues = wraps;
        }
    }

    fn drawing_state<T>(&mut self, term: &Term<T>, shadow: &Shadow) {
        let (top, bottom) = shadow.margins.unwrap_or((0, term.bottommost_line().0));
        let set = |mode| if term.mode().contains(mode) { 'h' } else { 'l' };
        let (origin, wrap) = (set(TermMode::ORIGIN), set(TermMode::LINE_WRAP));
        self.text(format_args!("\x0f\x1b(B\x1b)B\x1b[{};{}r\x1b[?6{origin}\x1b[?7{wrap}", top + 1, bottom + 1));
        self.cursor(term.grid(), &term.grid().cursor, if origin == 'h' { top } else { 0 });
        self.text(if shadow.charset == CharsetIndex::G1 { "\x0e" } else { "" });
    }

    fn cursor(&mut self, grid: &Grid<Cell>, cursor: &Cursor<Cell>, origin: i32) {
        let mut point = cursor.point;
        // A pending wrap can only be had by writing the last cell again.
        let is_pending = cursor.input_needs_wrap && point.column == grid.last_column();
        if is_pending && grid[point.line][point.column - 1].flags.contains(Flags::WIDE_CHAR) {
            point.column -= 1;
        }
        self.text(format_args!("\x1b[{};{}H", (point.line.0 - origin).max(0) + 1, point.column.0 + 1));
        if is_pending {
            self.pen(&grid[point]);
            push_text(&mut self.out, &grid[point]);
        }
        self.pen(&cursor.template);
        for (index, sequence) in [(CharsetIndex::G0, "\x1b(0"), (CharsetIndex::G1, "\x1b)0")] {
            self.text(if cursor.charsets[index] == StandardCharset::Ascii { "" } else { sequence });
        }
    }
}
