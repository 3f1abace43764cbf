//! The core's own copy of the screen, and its answers to a program's questions.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

use alacritty_terminal::Term;
use alacritty_terminal::event::{Event, EventListener, WindowSize};
use alacritty_terminal::grid::{Dimensions, Grid};
use alacritty_terminal::index::Line;
use alacritty_terminal::term::cell::{Cell, Flags};
use alacritty_terminal::term::{Config, Osc52, TermMode};
use alacritty_terminal::vte::ansi::{NamedColor, Processor, Rgb, Timeout};
use parking_lot::Mutex;
use patchbay_model::api::PtyColors;
use patchbay_model::{Error, Result};
use regex::bytes::Regex;

use super::commands::{Commands, wraps};
use super::conform::{Conform, Shadow};
use super::snapshot;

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

/// Synchronised output is for viewers to honour. Were it buffered here, a mark would overtake the text before it.
#[derive(Default)]
struct NeverPending;

impl Timeout for NeverPending {
    fn set_timeout(&mut self, _: Duration) {}

    fn clear_timeout(&mut self) {}

    fn pending_timeout(&self) -> bool {
        false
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

pub struct Emulator {
    term: Term<Questions>,
    parser: Processor<NeverPending>,
    questions: Questions,
    shadow: Shadow,
    commands: Commands,
    size: Size,
}

impl Emulator {
    pub fn new(size: Size, history_lines: usize) -> Self {
        let config = Config { scrolling_history: history_lines, osc52: Osc52::Disabled, ..Config::default() };
        let questions = Questions::default();
        let term = Term::new(config, &size, questions.clone());
        Self {
            term,
            parser: Processor::new(),
            questions,
            shadow: Shadow::default(),
            commands: Commands::default(),
            size,
        }
    }

    pub fn advance(&mut self, bytes: &[u8]) {
        self.parser.advance(&mut Conform { term: &mut self.term, shadow: &mut self.shadow }, bytes);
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
        self.term.resize(size);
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

    /// The commands and the grid that they are on, unless that is hidden.
    pub fn commands(&mut self) -> Option<(&mut Commands, &mut Grid<Cell>)> {
        (!self.is_on_alternate_screen()).then(|| (&mut self.commands, self.term.grid_mut()))
    }

    /// The cursor's line, up to the cursor.
    pub fn cursor_line(&self) -> String {
        let (grid, cursor) = (self.term.grid(), self.term.grid().cursor.point);
        let above = (first_row(grid, 0, cursor.line.0)..cursor.line.0).flat_map(|row| &grid[Line(row)]);
        text(above.chain(&grid[cursor.line][..cursor.column + usize::from(grid.cursor.input_needs_wrap)]))
    }

    pub fn is_at_line_start(&self) -> bool {
        self.term.grid().cursor.point.column == 0
    }

    /// Bytes that bring a freshly reset terminal of the same size to this state.
    pub fn snapshot(&mut self) -> String {
        snapshot::of(&mut self.term, &self.shadow, &self.commands)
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
        snapshot::history(&mut self.term)
    }

    /// The lines on the screen, soft wraps joined.
    pub fn screen_lines(&self) -> Vec<String> {
        lines(self.term.grid(), 0, usize::MAX)
    }

    /// The last `count` lines of the history and the screen. Under a full-screen program, its screen comes last.
    pub fn last_lines(&mut self, count: usize) -> Vec<String> {
        let all = |grid: &Grid<Cell>, count| lines(grid, grid.topmost_line().0, count);
        let shown = all(self.term.grid(), count);
        if !self.is_on_alternate_screen() || shown.len() == count {
            return shown;
        }
        [snapshot::with_primary(&mut self.term, |grid| all(grid, count - shown.len())), shown].concat()
    }

    pub fn last_line(&self) -> String {
        lines(self.term.grid(), 0, 1).pop().unwrap_or_default()
    }
}

/// The row, no higher than `top`, on which the line through `row` starts.
fn first_row(grid: &Grid<Cell>, top: i32, row: i32) -> i32 {
    (top..row).rev().take_while(|above| wraps(grid, Line(*above))).last().unwrap_or(row)
}

fn text<'a>(cells: impl Iterator<Item = &'a Cell>) -> String {
    let mut text = String::new();
    for cell in cells.filter(|cell| !cell.flags.intersects(Flags::WIDE_CHAR_SPACER | Flags::LEADING_WIDE_CHAR_SPACER)) {
        snapshot::push_text(&mut text, cell);
    }
    text
}

/// Up to `count` last lines that start at or below row `top`, without the blank ones at the end.
fn lines(grid: &Grid<Cell>, top: i32, count: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let mut last = grid.bottommost_line().0;
    while last >= top && lines.len() < count {
        let first = first_row(grid, top, last);
        let mut text = text((first..=last).flat_map(|row| &grid[Line(row)]));
        text.truncate(text.trim_end_matches(' ').len());
        if !(text.is_empty() && lines.is_empty()) {
            lines.push(text);
        }
        last = first - 1;
    }
    lines.reverse();
    lines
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
