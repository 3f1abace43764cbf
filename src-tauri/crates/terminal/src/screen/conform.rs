//! Stands between the parser and the emulator, and reaches what the emulator keeps private.
//!
//! Where the emulator departs from xterm, a viewer would show one screen and a snapshot another, so it is corrected
//! here. Its margins and active character set are shadowed, and each row that scrolls off is taken from it.

use std::ops::Range;
use std::time::Duration;

use alacritty_terminal::Term;
use alacritty_terminal::event::EventListener;
use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::TermMode;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::vte::ansi::{
    Attr, CharsetIndex, ClearMode, CursorStyle, Handler, Hyperlink, LineClearMode, Mode, NamedPrivateMode, PrivateMode,
    Processor, StandardCharset, TabulationClearMode, Timeout,
};
use unicode_width::UnicodeWidthChar;

use super::scrollback::Scrollback;

/// A cell keeps this many characters of no width. Unicode's own limit for text in streams is 30.
const MAX_ACCENTS: usize = 32;

pub type Parser = Processor<NeverPending>;

/// Synchronised output is for viewers to honour. Were it buffered here, a mark would overtake the text before it.
#[derive(Default)]
pub struct NeverPending;

impl Timeout for NeverPending {
    fn set_timeout(&mut self, _: Duration) {}

    fn clear_timeout(&mut self) {}

    fn pending_timeout(&self) -> bool {
        false
    }
}

#[derive(Default)]
pub struct Shadow {
    /// The first and last row that scroll, unless that is all of them.
    pub margins: Option<(i32, i32)>,
    pub charset: CharsetIndex,
    pub has_own_tabs: bool,
    /// Whether something was left out that a viewer will have kept.
    pub has_dropped: bool,
}

pub struct Conform<'a, T> {
    pub term: &'a mut Term<T>,
    pub shadow: &'a mut Shadow,
    pub scrollback: &'a mut Scrollback,
}

/// Works on the grid that is not shown. Swapping the two changes both, so the one that is shown is put back.
pub fn with_hidden_grid<T: EventListener, R>(term: &mut Term<T>, work: impl FnOnce(&mut Grid<Cell>) -> R) -> R {
    let stand_in = Grid::new(1, 1, 0);
    let shown = std::mem::replace(term.grid_mut(), stand_in);
    term.swap_alt();
    let result = work(term.grid_mut());
    term.swap_alt();
    *term.grid_mut() = shown;
    result
}

pub fn with_primary<T: EventListener, R>(term: &mut Term<T>, work: impl FnOnce(&mut Grid<Cell>) -> R) -> R {
    if term.mode().contains(TermMode::ALT_SCREEN) { with_hidden_grid(term, work) } else { work(term.grid_mut()) }
}

/// The first run of printable ASCII that is worth the bypass. Only CSI sequences are looked past.
fn next_run(bytes: &[u8]) -> Option<Range<usize>> {
    let mut at = 0;
    loop {
        let length = bytes[at..].iter().take_while(|byte| matches!(byte, b' '..=b'~')).count();
        if length >= 4 {
            return Some(at..at + length);
        }
        at += length;
        at += match &bytes[at..] {
            [0x1b, b'[', rest @ ..] => 3 + rest.iter().position(|byte| *byte >= b'@')?,
            [] | [0x1b, ..] => return None,
            _ => 1,
        };
    }
}

/// The cell that a character of no width would join.
pub fn last_printed(grid: &mut Grid<Cell>) -> &mut Cell {
    let mut point = grid.cursor.point;
    point.column.0 = point.column.0.saturating_sub(usize::from(!grid.cursor.input_needs_wrap));
    point.column.0 = point.column.0.saturating_sub(usize::from(grid[point].flags.contains(Flags::WIDE_CHAR_SPACER)));
    &mut grid[point]
}

impl<T: EventListener> Conform<'_, T> {
    /// Parses whole sequences. Runs of ASCII, which are nearly all output, bypass the parser and are printed in one go.
    pub fn advance(&mut self, parser: &mut Parser, mut bytes: &[u8]) {
        while let Some(run) = next_run(bytes) {
            // The parser gets the first character, which may end a broken one, and the last, which may be repeated.
            parser.advance(self, &bytes[..=run.start]);
            let mut ascii = &bytes[run.start + 1..run.end - 1];
            while let [first, rest @ ..] = &ascii[self.print_plainly(ascii)..] {
                self.input(char::from(*first));
                ascii = rest;
            }
            bytes = &bytes[run.end - 1..];
        }
        parser.advance(self, bytes);
    }

    fn margins(&self) -> (i32, i32) {
        self.shadow.margins.unwrap_or((0, self.term.bottommost_line().0))
    }

    fn is_alternate(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    fn column(&self) -> usize {
        self.term.grid().cursor.point.column.0
    }

    /// Call after anything that may have scrolled.
    fn freeze(&mut self) {
        if self.term.history_size() > 0 {
            self.scrollback.freeze(self.term.grid_mut());
        }
    }

    /// Prints as much of `ascii` as needs no wrapping, shifting or mapping, and says how much that was.
    fn print_plainly(&mut self, ascii: &[u8]) -> usize {
        let is_inserting = self.term.mode().contains(TermMode::INSERT);
        let grid = self.term.grid_mut();
        let (cursor, pen) = (&grid.cursor, &grid.cursor.template);
        let is_mapped = cursor.charsets[self.shadow.charset] != StandardCharset::Ascii;
        if is_inserting || is_mapped || cursor.input_needs_wrap || pen.extra.is_some() {
            return 0;
        }
        let (start, style) = (cursor.point, (pen.fg, pen.bg, pen.flags));
        let end = grid.last_column().min(start.column + ascii.len());
        let mut printed = 0;
        for (cell, byte) in grid[start.line][start.column..end].iter_mut().zip(ascii) {
            if cell.extra.is_some() || cell.flags.intersects(Flags::WIDE_CHAR | Flags::WIDE_CHAR_SPACER) {
                break;
            }
            (cell.c, (cell.fg, cell.bg, cell.flags)) = (char::from(*byte), style);
            printed += 1;
        }
        grid.cursor.point.column += printed;
        printed
    }

    fn cancel_wrap(&mut self) {
        self.term.grid_mut().cursor.input_needs_wrap = false;
    }

    /// A margin stops the cursor, unless the cursor is already beyond it.
    fn move_by(&mut self, rows: i32) {
        let ((top, bottom), last) = (self.margins(), self.term.bottommost_line().0);
        let line = &mut self.term.grid_mut().cursor.point.line.0;
        *line = (*line + rows).clamp(if *line >= top { top } else { 0 }, if *line <= bottom { bottom } else { last });
        self.cancel_wrap();
    }

    /// Blanks any wide character that lies across the left edge of one of `columns`, since half of it cannot stay.
    fn split_at(&mut self, columns: &[usize]) {
        let line = self.term.grid().cursor.point.line;
        let row = &mut self.term.grid_mut()[line];
        for &column in columns {
            if (1..row.len()).contains(&column) && row[Column(column)].flags.contains(Flags::WIDE_CHAR_SPACER) {
                row[Column(column - 1)].clear_wide();
                row[Column(column)].flags.remove(Flags::WIDE_CHAR_SPACER);
            }
        }
    }

    /// Splits the wide characters that an inserted one would cut: under the cursor, and at the right edge.
    #[cold]
    fn prepare_insert(&mut self, width: usize) {
        let wraps = self.term.grid().cursor.input_needs_wrap && self.term.mode().contains(TermMode::LINE_WRAP);
        if width > 0 && wraps {
            // A tab is how the emulator can be made to wrap without printing.
            self.term.put_tab(1);
        }
        if width > 0 {
            self.split_at(&[self.column(), self.term.columns() - width]);
        }
    }

    fn edit_lines(&mut self, edit: impl FnOnce(&mut Term<T>)) {
        let (top, bottom) = self.margins();
        self.cancel_wrap();
        if (top..=bottom).contains(&self.term.grid().cursor.point.line.0) {
            edit(self.term);
            self.term.carriage_return();
            self.freeze();
        }
    }
}

/// What is not listed, such as titles and the clipboard, the framer never lets through.
macro_rules! unchanged {
    ($($name:ident($($argument:ident: $kind:ty),*);)*) => {$(
        #[inline]
        fn $name(&mut self, $($argument: $kind),*) {
            self.term.$name($($argument),*);
        }
    )*};
}

impl<T: EventListener> Handler for Conform<'_, T> {
    unchanged! {
        goto(line: i32, column: usize);
        goto_line(line: i32);
        move_forward(columns: usize);
        move_backward(columns: usize);
        move_forward_tabs(count: u16);
        move_backward_tabs(count: u16);
        backspace();
        carriage_return();
        save_cursor_position();
        restore_cursor_position();
        terminal_attribute(attribute: Attr);
        set_hyperlink(link: Option<Hyperlink>);
        set_cursor_style(style: Option<CursorStyle>);
        set_mode(mode: Mode);
        unset_mode(mode: Mode);
        set_keypad_application_mode();
        unset_keypad_application_mode();
        configure_charset(index: CharsetIndex, charset: StandardCharset);
        decaln();
        identify_terminal(intermediate: Option<char>);
        device_status(kind: usize);
        report_mode(mode: Mode);
        report_private_mode(mode: PrivateMode);
        dynamic_color_sequence(prefix: String, index: usize, terminator: &str);
        text_area_size_pixels();
        text_area_size_chars();
    }

    fn input(&mut self, c: char) {
        let width = c.width().unwrap_or(0);
        if width == 0 && last_printed(self.term.grid_mut()).zerowidth().is_some_and(|all| all.len() >= MAX_ACCENTS) {
            self.shadow.has_dropped = true;
            return;
        }
        if self.term.mode().contains(TermMode::INSERT) {
            self.prepare_insert(width);
        }
        self.term.input(c);
        self.freeze();
    }

    fn newline(&mut self) {
        self.term.newline();
        self.freeze();
    }

    fn scroll_up(&mut self, rows: usize) {
        self.term.scroll_up(rows);
        self.freeze();
    }

    /// xterm.js does not fill these rows with the background colour.
    fn scroll_down(&mut self, rows: usize) {
        let pen = std::mem::take(&mut self.term.grid_mut().cursor.template);
        self.term.scroll_down(rows);
        self.term.grid_mut().cursor.template = pen;
    }

    fn move_up(&mut self, rows: usize) {
        self.move_by(-(rows as i32));
    }

    fn move_down(&mut self, rows: usize) {
        self.move_by(rows as i32);
    }

    fn move_up_and_cr(&mut self, rows: usize) {
        self.move_up(rows);
        self.carriage_return();
    }

    fn move_down_and_cr(&mut self, rows: usize) {
        self.move_down(rows);
        self.carriage_return();
    }

    fn goto_col(&mut self, column: usize) {
        self.term.grid_mut().cursor.point.column = Column(column).min(self.term.last_column());
        self.cancel_wrap();
    }

    fn linefeed(&mut self) {
        self.cancel_wrap();
        self.term.linefeed();
        self.freeze();
    }

    fn reverse_index(&mut self) {
        self.cancel_wrap();
        self.term.reverse_index();
    }

    fn put_tab(&mut self, count: u16) {
        if !self.term.grid().cursor.input_needs_wrap {
            self.term.move_forward_tabs(count);
        }
    }

    fn insert_blank(&mut self, count: usize) {
        self.cancel_wrap();
        self.split_at(&[self.column(), self.term.columns().saturating_sub(count).max(self.column())]);
        self.term.insert_blank(count);
    }

    fn erase_chars(&mut self, count: usize) {
        self.cancel_wrap();
        self.split_at(&[self.column(), self.column() + count]);
        self.term.erase_chars(count);
    }

    fn delete_chars(&mut self, count: usize) {
        self.cancel_wrap();
        self.split_at(&[self.column(), self.column() + count]);
        self.term.delete_chars(count.min(self.term.columns() - self.column()));
    }

    fn insert_blank_lines(&mut self, count: usize) {
        self.edit_lines(|term| term.insert_blank_lines(count));
    }

    fn delete_lines(&mut self, count: usize) {
        self.edit_lines(|term| term.delete_lines(count));
    }

    fn clear_line(&mut self, mode: LineClearMode) {
        match mode {
            LineClearMode::Right if self.term.grid().cursor.input_needs_wrap => {}
            LineClearMode::Right => self.split_at(&[self.column()]),
            LineClearMode::Left => self.split_at(&[self.column() + 1]),
            LineClearMode::All => {}
        }
        self.term.clear_line(mode);
    }

    fn clear_screen(&mut self, mode: ClearMode) {
        let line = self.term.grid().cursor.point.line;
        match mode {
            ClearMode::Above => {
                self.clear_line(LineClearMode::Left);
                if line > 0 {
                    self.term.grid_mut().reset_region(..line);
                }
            }
            ClearMode::Below => {
                self.clear_line(LineClearMode::Right);
                if line < self.term.bottommost_line() {
                    self.term.grid_mut().reset_region(Line(line.0 + 1)..);
                }
            }
            // The emulator would move the screen into the history, which a viewer does not.
            ClearMode::All => self.term.grid_mut().reset_region(..),
            ClearMode::Saved if self.is_alternate() => {}
            ClearMode::Saved => {
                self.scrollback.clear();
                self.term.clear_screen(mode);
            }
        }
    }

    fn set_private_mode(&mut self, mode: PrivateMode) {
        self.term.set_private_mode(mode);
        if mode == NamedPrivateMode::SwapScreenAndSetRestoreCursor.into() {
            self.term.save_cursor_position();
        }
    }

    fn unset_private_mode(&mut self, mode: PrivateMode) {
        use NamedPrivateMode::*;
        match mode {
            PrivateMode::Named(SwapScreenAndSetRestoreCursor) if !self.is_alternate() => self.restore_cursor_position(),
            PrivateMode::Named(ReportMouseClicks | ReportCellMouseMotion | ReportAllMouseMotion) => {
                for mode in [ReportMouseClicks, ReportCellMouseMotion, ReportAllMouseMotion] {
                    self.term.unset_private_mode(mode.into());
                }
            }
            _ => self.term.unset_private_mode(mode),
        }
        if mode == Origin.into() {
            self.goto(0, 0);
        }
    }

    fn set_scrolling_region(&mut self, top: usize, bottom: Option<usize>) {
        let rows = self.term.screen_lines();
        let bottom = bottom.map_or(rows, |bottom| bottom.min(rows));
        if top < bottom {
            self.shadow.margins = Some((top as i32 - 1, bottom as i32 - 1));
            self.term.set_scrolling_region(top, Some(bottom));
        }
    }

    fn set_active_charset(&mut self, index: CharsetIndex) {
        self.shadow.charset = index;
        self.term.set_active_charset(index);
    }

    fn set_horizontal_tabstop(&mut self) {
        self.shadow.has_own_tabs = true;
        self.term.set_horizontal_tabstop();
    }

    fn clear_tabs(&mut self, mode: TabulationClearMode) {
        self.shadow.has_own_tabs = true;
        self.term.clear_tabs(mode);
    }

    fn reset_state(&mut self) {
        *self.shadow = Shadow::default();
        self.scrollback.clear();
        self.term.reset_state();
    }
}
