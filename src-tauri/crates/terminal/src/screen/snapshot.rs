//! Writes the emulator's state as the sequences that recreate it in a viewer.

use std::fmt::Write;

use alacritty_terminal::Term;
use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::{Cursor, Dimensions, Grid};
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::{Cell, Flags, Hyperlink};
use alacritty_terminal::vte::ansi::{CharsetIndex, Color, CursorShape, CursorStyle, Handler, StandardCharset};

use super::commands::{self, Commands, is_anchor};
use super::conform::Shadow;

const STYLES: [(Flags, &str); 11] = [
    (Flags::BOLD, "1"),
    (Flags::DIM, "2"),
    (Flags::ITALIC, "3"),
    (Flags::UNDERLINE, "4"),
    (Flags::DOUBLE_UNDERLINE, "4:2"),
    (Flags::UNDERCURL, "4:3"),
    (Flags::DOTTED_UNDERLINE, "4:4"),
    (Flags::DASHED_UNDERLINE, "4:5"),
    (Flags::INVERSE, "7"),
    (Flags::HIDDEN, "8"),
    (Flags::STRIKEOUT, "9"),
];
const LAYOUT: Flags =
    Flags::WRAPLINE.union(Flags::WIDE_CHAR).union(Flags::WIDE_CHAR_SPACER).union(Flags::LEADING_WIDE_CHAR_SPACER);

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

pub(super) fn of<T: EventListener>(term: &mut Term<T>, shadow: &Shadow, commands: &Commands) -> String {
    let mut out = Writer::default();
    // xterm.js keeps a hidden cursor hidden through a reset.
    out.text("\x1b[?25h");
    let mode = *term.mode();
    if mode.contains(TermMode::ALT_SCREEN) {
        with_primary(term, |grid| {
            out.rows(grid, grid.bottommost_line(), commands);
            out.cursor(grid, &grid.cursor, 0);
        });
        out.text("\x1b[?1049h\x1b(B\x1b)B");
        out.pen(&Cell::default());
        out.text("\x1b[H\x1b[2J");
    }
    out.rows(term.grid(), term.bottommost_line(), commands);

    if shadow.has_own_tabs {
        out.text("\x1b[3g");
        tab_stops(term).iter().for_each(|column| out.text(format_args!("\x1b[{}G\x1bH", column + 1)));
    }
    out.cursor(term.grid(), &term.grid().saved_cursor, 0);
    out.text("\x1b7");
    out.drawing_state(term, shadow);
    for (_, sequence) in MODES.iter().filter(|(flag, _)| (mode ^ TermMode::default()).contains(*flag)) {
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

pub(super) fn history<T: EventListener>(term: &mut Term<T>) -> String {
    let write = |grid: &Grid<Cell>| {
        let rows = (grid.topmost_line().0..=grid.bottommost_line().0).map(Line);
        let mut out = Writer::default();
        if let Some(last) = rows.rev().find(|line| !grid[*line].is_clear()) {
            out.rows(grid, last, &Commands::default());
        }
        out.out
    };
    if term.mode().contains(TermMode::ALT_SCREEN) { with_primary(term, write) } else { write(term.grid()) }
}

/// Reads the primary grid from under the alternate screen. Swapping back clears the latter, so it is restored.
pub(super) fn with_primary<T, R>(term: &mut Term<T>, read: impl FnOnce(&Grid<Cell>) -> R) -> R
where
    T: EventListener,
{
    let alternate = term.grid().clone();
    term.swap_alt();
    let result = read(term.grid());
    term.swap_alt();
    *term.grid_mut() = alternate;
    result
}

pub(super) fn push_text(text: &mut String, cell: &Cell) {
    text.push(cell.c);
    text.extend(cell.zerowidth().into_iter().flatten().filter(|c| !is_anchor(**c)));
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

#[derive(Default)]
struct Writer {
    out: String,
    /// The attributes in force in the viewer.
    pen: Cell,
    link: Option<Hyperlink>,
}

impl Writer {
    fn text(&mut self, text: impl std::fmt::Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{text}");
    }

    /// Writes every row from the top of the history. A row that wrapped is written in full, so that it wraps again.
    fn rows(&mut self, grid: &Grid<Cell>, last: Line, commands: &Commands) {
        let blank = Cell::default();
        let mut continues = false;
        for line in (grid.topmost_line().0..=last.0).map(Line) {
            let row = &grid[line][..];
            let is_last = line == last;
            let wraps = !is_last && commands::wraps(grid, line);
            let used = if wraps { row.len() } else { row.iter().rposition(|cell| *cell != blank).map_or(0, |i| i + 1) };
            // Without a character, the wrap that the previous row left pending would not happen.
            let used = used.max(usize::from(continues));
            let wide_follows = wraps && grid[Line(line.0 + 1)][Column(0)].flags.contains(Flags::WIDE_CHAR);
            let mut cells = row[..used].iter().enumerate();
            while let Some((column, cell)) = cells.next() {
                let is_at_edge = column + 1 == row.len();
                if is_at_edge && wide_follows && cell.flags.contains(Flags::LEADING_WIDE_CHAR_SPACER) {
                    break;
                }
                self.pen(cell);
                match cell.flags.contains(Flags::WIDE_CHAR) {
                    true if is_at_edge => self.out.push(' '),
                    true => {
                        push_text(&mut self.out, cell);
                        cells.next();
                    }
                    false => push_text(&mut self.out, cell),
                }
                self.out.extend(commands.notices(cell, used - cells.len()));
            }
            if !wraps {
                // A new row is filled with the background colour in force.
                self.pen(&blank);
                self.text(if continues && used < row.len() { "\x1b[K" } else { "" });
                self.text(if is_last { "" } else { "\r\n" });
            }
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

    fn pen(&mut self, cell: &Cell) {
        let style = |cell: &Cell| (cell.fg, cell.bg, cell.flags - LAYOUT, cell.underline_color());
        if style(cell) != style(&self.pen) {
            self.out.push_str("\x1b[0");
            for (_, code) in STYLES.iter().filter(|(flag, _)| cell.flags.contains(*flag)) {
                self.text(format_args!(";{code}"));
            }
            self.colour(30, cell.fg);
            self.colour(40, cell.bg);
            cell.underline_color().into_iter().for_each(|colour| self.colour(50, colour));
            self.out.push('m');
            self.pen = cell.clone();
        }
        let link = cell.hyperlink();
        if link != self.link {
            self.text(format_args!("\x1b]8;;{}\x1b\\", link.as_ref().map_or("", Hyperlink::uri)));
            self.link = link;
        }
    }

    fn colour(&mut self, base: usize, colour: Color) {
        match colour {
            Color::Spec(rgb) => self.text(format_args!(";{};2;{};{};{}", base + 8, rgb.r, rgb.g, rgb.b)),
            Color::Indexed(index) => self.text(format_args!(";{};5;{index}", base + 8)),
            Color::Named(name) => match name as usize {
                index @ ..8 => self.text(format_args!(";{}", base + index)),
                index @ ..16 => self.text(format_args!(";{}", base + 52 + index)),
                _ => {}
            },
        }
    }
}
