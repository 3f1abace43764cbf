//! The core's own copy of the screen, and its answers to a program's questions.

use std::sync::{Arc, LazyLock};

use alacritty_terminal::Term;
use alacritty_terminal::event::{Event, EventListener, WindowSize};
use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::term::{Config, Osc52, TermMode};
use alacritty_terminal::vte::ansi::{NamedColor, Rgb};
use parking_lot::Mutex;
use patchbay_model::api::PtyColors;
use patchbay_model::{Error, Result};
use regex::bytes::Regex;

use super::commands::{self, CommandId, Commands};
use super::conform::{Conform, Parser, Shadow, with_hidden_grid, with_primary};
use super::scrollback::{self, Scrollback};
use super::{snapshot, text};

static RELATIVE_MOVE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\x1b\[[0-9]*[A-G`ae]").expect("the pattern is valid"));

/// A nominal cell, for programs that ask for the size in pixels.
const CELL_PIXELS: (u16, u16) = (8, 17);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub cols: u16,
    pub rows: u16,
}

impl Size {
    pub fn new(cols: u16, rows: u16) -> Result<Self> {
        if (2..=1000).contains(&cols) && (1..=500).contains(&rows) {
            return Ok(Self { cols, rows });
        }
        Err(Error::invalid(format!("A terminal has 2 to 1000 columns and 1 to 500 rows, not {cols}×{rows}.")))
    }
}

impl Default for Size {
    fn default() -> Self {
        Self { cols: 120, rows: 40 }
    }
}

impl Dimensions for Size {
    fn total_lines(&self) -> usize {
        self.screen_lines()
    }

    fn screen_lines(&self) -> usize {
        self.rows.into()
    }

    fn columns(&self) -> usize {
        self.cols.into()
    }
}

#[derive(Clone, Default)]
pub(super) struct Questions(Arc<Mutex<Vec<Event>>>);

impl EventListener for Questions {
    fn send_event(&self, event: Event) {
        if matches!(event, Event::PtyWrite(_) | Event::ColorRequest(..) | Event::TextAreaSizeRequest(_)) {
            self.0.lock().push(event);
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    /// All but the history.
    Screen,
    Whole,
}

pub struct Emulator {
    term: Term<Questions>,
    parser: Parser,
    questions: Questions,
    shadow: Shadow,
    scrollback: Scrollback,
    commands: Commands,
    size: Size,
}

impl Emulator {
    pub fn new(size: Size, history_lines: usize) -> Self {
        let config = Config { scrolling_history: scrollback::UNLIMITED, osc52: Osc52::Disabled, ..Config::default() };
        let questions = Questions::default();
        let term = Term::new(config, &size, questions.clone());
        Self {
            term,
            parser: Parser::new(),
            questions,
            shadow: Shadow::default(),
            scrollback: Scrollback::new(history_lines),
            commands: Commands::default(),
            size,
        }
    }

    pub fn advance(&mut self, bytes: &[u8]) {
        let Self { term, shadow, scrollback, .. } = self;
        shadow.has_dropped = false;
        Conform { term, shadow, scrollback }.advance(&mut self.parser, bytes);
    }

    pub fn answer(&mut self, query: &[u8], colors: PtyColors) -> String {
        self.advance(query);
        let (Size { cols, rows }, (cell_width, cell_height)) = (self.size, CELL_PIXELS);
        let window = WindowSize { num_cols: cols, num_lines: rows, cell_width, cell_height };
        let questions = std::mem::take(&mut *self.questions.0.lock());
        questions
            .into_iter()
            .filter_map(|question| match question {
                Event::PtyWrite(reply) => Some(reply),
                Event::ColorRequest(index, format) => Some(format(colour(index, colors))),
                Event::TextAreaSizeRequest(format) => Some(format(window)),
                _ => None,
            })
            .collect()
    }

    pub fn size(&self) -> Size {
        self.size
    }

    pub fn resize(&mut self, size: Size) {
        (self.size, self.shadow.margins) = (size, None);
        // Enough that a larger screen can be filled from above, and that no frozen row is left part of a reflowed line.
        with_primary(&mut self.term, |grid| self.scrollback.thaw(grid, size.screen_lines()));
        self.term.resize(size);
        with_primary(&mut self.term, |grid| self.scrollback.refreeze(grid));
        // The alternate grid, shown or not, has made spare rows too.
        with_hidden_grid(&mut self.term, Grid::truncate);
        self.term.grid_mut().truncate();
    }

    pub fn is_on_alternate_screen(&self) -> bool {
        self.term.mode().contains(TermMode::ALT_SCREEN)
    }

    pub fn reports_mouse(&self) -> bool {
        self.term.mode().intersects(TermMode::MOUSE_MODE)
    }

    /// Whether bracketed paste is on, as it is while a line editor reads.
    pub fn takes_pastes(&self) -> bool {
        self.term.mode().contains(TermMode::BRACKETED_PASTE)
    }

    /// Marks the `lines` lines above the cursor as a command, unless they are hidden. Also returns what tells viewers.
    pub fn mark_command(&mut self, author: &str, lines: usize) -> Option<(CommandId, String)> {
        if self.is_on_alternate_screen() {
            return None;
        }
        let grid = self.term.grid_mut();
        if commands::first_row(grid, lines) > grid.topmost_line() {
            return Some(self.commands.start(grid, author, lines));
        }
        self.scrollback.thaw(grid, lines);
        let marked = self.commands.start(grid, author, lines);
        self.scrollback.refreeze(grid);
        Some(marked)
    }

    /// Returns what tells viewers.
    pub fn mark_end(&mut self, id: CommandId, code: i32) -> Option<String> {
        (!self.is_on_alternate_screen()).then(|| self.commands.end(self.term.grid_mut(), id, code))
    }

    /// The cursor's line, up to the cursor.
    pub fn cursor_line(&self) -> String {
        text::cursor_line(self.term.grid())
    }

    pub fn cursor_column(&self) -> usize {
        self.term.grid().cursor.point.column.0
    }

    pub fn is_at_line_start(&self) -> bool {
        self.cursor_column() == 0
    }

    /// What sets bracketed paste, focus reports and the cursor's shape as they are now, after a reset.
    pub fn input_modes(&self) -> String {
        snapshot::modes(&self.term, TermMode::BRACKETED_PASTE | TermMode::FOCUS_IN_OUT)
    }

    /// How many rows the history has.
    pub fn history_rows(&self) -> usize {
        self.scrollback.rows().len()
    }

    /// Bytes that bring a freshly reset terminal of the same size to this state.
    pub fn snapshot(&mut self, extent: Extent) -> String {
        let scrollback = (extent == Extent::Whole).then_some(&self.scrollback);
        self.commands.announce(&snapshot::of(&mut self.term, &self.shadow, scrollback), self.size.columns())
    }

    /// What a viewer needs after `sequence`, which has just been shown. `None` if only a snapshot will do.
    ///
    /// xterm.js has margins and tab stops for each screen, lets a saved cursor scroll with the text, keeps a hidden
    /// cursor through a reset, throws if it is to erase up to the last cell, and adds the top margin to relative moves.
    pub fn correction(&self, sequence: &[u8]) -> Option<String> {
        let state = || snapshot::drawing_state(&self.term, &self.shadow);
        let is_offset =
            self.term.mode().contains(TermMode::ORIGIN) && self.shadow.margins.is_some_and(|(top, _)| top > 0);
        match sequence {
            _ if self.shadow.has_dropped => None,
            _ if is_offset && RELATIVE_MOVE.is_match(sequence) => None,
            b"\x1b[?1049h" | b"\x1b[?1049l" if self.shadow.has_own_tabs => None,
            b"\x1b[1J" | b"\x1b[?1J" if self.term.grid().cursor.point.column == self.term.last_column() => None,
            b"\x1b[?1049h" | b"\x1b[?1049l" | b"\x1b8" | b"\x1b[u" => Some(state()),
            b"\x1bc" => Some("\x1b[?25h".to_owned()),
            _ => Some(String::new()),
        }
    }

    /// The history and the primary screen, with their colours and no modes.
    pub fn history(&mut self) -> String {
        let rows = with_primary(&mut self.term, |grid| snapshot::history(&self.scrollback, grid));
        Commands::default().announce(&rows, self.size.columns())
    }

    /// The lines on the screen, soft wraps joined.
    pub fn screen_lines(&self) -> Vec<String> {
        text::screen_lines(self.term.grid(), usize::MAX)
    }

    /// The last `count` lines of the history and the screen. Under a full-screen program, its screen comes last.
    pub fn last_lines(&mut self, count: usize) -> Vec<String> {
        let shown =
            if self.is_on_alternate_screen() { text::screen_lines(self.term.grid(), count) } else { Vec::new() };
        let mut lines =
            with_primary(&mut self.term, |grid| text::last_lines(&self.scrollback, grid, count - shown.len()));
        lines.extend(shown);
        lines
    }

    pub fn last_line(&self) -> String {
        text::screen_lines(self.term.grid(), 1).pop().unwrap_or_default()
    }
}

/// The colours reported to programs: xterm's palette, with the window's own text and background.
fn colour(index: usize, colors: PtyColors) -> Rgb {
    let rgb = |[r, g, b]: [u8; 3]| Rgb { r, g, b };
    let grey = |level| Rgb { r: level, g: level, b: level };
    match u8::try_from(index) {
        Ok(7) => grey(0xe5),
        Ok(8) => grey(0x7f),
        Ok(index @ ..16) => {
            let channel = |bit: u8| u8::from(index & bit != 0) * if index < 8 { 0xcd } else { 0xff };
            Rgb { r: channel(1), g: channel(2), b: channel(4) }
        }
        Ok(index @ ..232) => {
            let channel = |place: u8| [0, 95, 135, 175, 215, 255][usize::from((index - 16) / place % 6)];
            Rgb { r: channel(36), g: channel(6), b: channel(1) }
        }
        Ok(index) => grey(8 + (index - 232) * 10),
        Err(_) if index == NamedColor::Background as usize => rgb(colors.background),
        Err(_) => rgb(colors.foreground),
    }
}
