//! Writes rows of cells as the text and sequences that draw them, and reads the text back out.

use std::fmt::Write;

use alacritty_terminal::grid::Grid;
use alacritty_terminal::index::{Column, Line};
use alacritty_terminal::term::cell::{Cell, Flags, Hyperlink};
use alacritty_terminal::vte::ansi::{Color, NamedColor};

use super::commands::{ANCHOR_LEAD, is_anchor};

const STYLES: [(Flags, &str); 11] = [
    (Flags::BOLD, ";1"),
    (Flags::DIM, ";2"),
    (Flags::ITALIC, ";3"),
    (Flags::UNDERLINE, ";4"),
    (Flags::DOUBLE_UNDERLINE, ";4:2"),
    (Flags::UNDERCURL, ";4:3"),
    (Flags::DOTTED_UNDERLINE, ";4:4"),
    (Flags::DASHED_UNDERLINE, ";4:5"),
    (Flags::INVERSE, ";7"),
    (Flags::HIDDEN, ";8"),
    (Flags::STRIKEOUT, ";9"),
];
const LAYOUT: Flags =
    Flags::WRAPLINE.union(Flags::WIDE_CHAR).union(Flags::WIDE_CHAR_SPACER).union(Flags::LEADING_WIDE_CHAR_SPACER);
/// A row keeps this much of link addresses. With one for each cell, a history would take gigabytes.
const LINK_BYTES: usize = 8192;

pub fn wraps(grid: &Grid<Cell>, line: Line) -> bool {
    grid[line].last().is_some_and(|cell| cell.flags.contains(Flags::WRAPLINE))
}

pub fn push_text(text: &mut String, cell: &Cell) {
    text.push(cell.c);
    text.extend(cell.zerowidth().into_iter().flatten().filter(|c| !is_anchor(**c)));
}

/// The text that written rows show, in pieces, without their sequences and anchors.
pub fn visible(mut rows: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let (text, rest) =
            rows.split_at(memchr::memchr2(0x1b, ANCHOR_LEAD as u8, rows.as_bytes()).unwrap_or(rows.len()));
        let hidden = match rest.as_bytes() {
            [] if text.is_empty() => return None,
            [] => 0,
            [0x1b, b']', ..] => rest.find("\x1b\\")? + 2,
            [0x1b, ..] => rest.find(['m', 'K'])? + 1,
            _ => 1 + rest[1..].chars().next()?.len_utf8(),
        };
        rows = &rest[hidden..];
        Some(text)
    })
}

#[derive(Default)]
pub struct Writer {
    pub out: String,
    /// The attributes in force in the viewer.
    pen: Cell,
    link: Option<Hyperlink>,
}

impl Writer {
    pub fn text(&mut self, text: impl std::fmt::Display) {
        // Writing to a string cannot fail.
        let _ = write!(self.out, "{text}");
    }

    /// Writes one row with no line end, from the default pen to the default pen, so that it can stand after any other.
    ///
    /// A row that `wraps` is written in full, so that it wraps again. It `continues` if the one above did.
    pub fn row(&mut self, grid: &Grid<Cell>, line: Line, continues: bool, wraps: bool) {
        let (row, blank) = (&grid[line][..], Cell::default());
        let is_early = || {
            row[row.len() - 1].flags.contains(Flags::LEADING_WIDE_CHAR_SPACER)
                && grid[Line(line.0 + 1)][Column(0)].flags.contains(Flags::WIDE_CHAR)
        };
        let used = match wraps {
            true => row.len() - usize::from(is_early()),
            // Without a character, the wrap that the row above left pending would not happen.
            false => used_columns(row).max(usize::from(continues)),
        };
        let (mut column, mut link_bytes, mut has_background) = (0, 0, false);
        while let Some(cell) = row[..used].get(column) {
            if !is_like(cell, &self.pen) || self.link.is_some() {
                self.style(cell);
                link_bytes += self.link(cell.hyperlink().filter(|_| link_bytes < LINK_BYTES));
                has_background |= cell.bg != blank.bg;
                column += self.cell(cell, column + 1 == row.len());
            } else {
                self.out.push(cell.c);
                column += 1;
            }
        }
        self.pen(&blank);
        // A row that a wrap began, at this width or a later one, was filled with the background colour then in force.
        if !wraps && (continues || has_background) {
            self.out.push_str("\x1b[K");
        }
    }

    /// Returns how many columns that took.
    fn cell(&mut self, cell: &Cell, is_at_edge: bool) -> usize {
        let is_wide = cell.flags.contains(Flags::WIDE_CHAR);
        match is_wide && is_at_edge {
            true => self.out.push(' '),
            false => push_text(&mut self.out, cell),
        }
        for anchor in cell.zerowidth().into_iter().flatten().filter(|c| is_anchor(**c)) {
            self.out.extend([ANCHOR_LEAD, *anchor]);
        }
        1 + usize::from(is_wide)
    }

    pub fn pen(&mut self, cell: &Cell) {
        self.style(cell);
        self.link(cell.hyperlink());
    }

    fn style(&mut self, cell: &Cell) {
        let style = |cell: &Cell| (cell.fg, cell.bg, cell.flags - LAYOUT, cell.underline_color());
        let (fg, bg, flags, underline) = style(cell);
        if (fg, bg, flags, underline) == style(&self.pen) {
            return;
        }
        self.out.push_str("\x1b[0");
        self.out.extend(STYLES.iter().filter(|(flag, _)| flags.contains(*flag)).map(|(_, code)| *code));
        self.colour(30, fg);
        self.colour(40, bg);
        underline.into_iter().for_each(|colour| self.colour(50, colour));
        self.out.push('m');
        self.pen = Cell { fg, bg, flags, ..Cell::default() };
        self.pen.set_underline_color(underline);
    }

    /// Returns how many bytes of address that took.
    fn link(&mut self, link: Option<Hyperlink>) -> usize {
        if link == self.link {
            return 0;
        }
        self.link = link;
        let address = self.link.as_ref().map_or("", Hyperlink::uri);
        self.out.extend(["\x1b]8;;", address, "\x1b\\"]);
        address.len()
    }

    fn colour(&mut self, base: u8, colour: Color) {
        match colour {
            Color::Spec(rgb) => self.numbers(&[base + 8, 2, rgb.r, rgb.g, rgb.b]),
            Color::Indexed(index) => self.numbers(&[base + 8, 5, index]),
            Color::Named(name) => match u8::try_from(name as usize) {
                Ok(index @ ..8) => self.numbers(&[base + index]),
                Ok(index @ ..16) => self.numbers(&[base + 52 + index]),
                _ => {}
            },
        }
    }

    fn numbers(&mut self, numbers: &[u8]) {
        for number in numbers {
            self.out.push(';');
            self.out.push_str(itoa::Buffer::new().format(*number));
        }
    }
}

/// Whether the cell is only a character, in just that pen.
fn is_like(cell: &Cell, pen: &Cell) -> bool {
    cell.extra.is_none() && pen.extra.is_none() && (cell.fg, cell.bg, cell.flags) == (pen.fg, pen.bg, pen.flags)
}

/// Up to the last cell that shows anything. With short lines, this search is most of the emulator's work.
fn used_columns(row: &[Cell]) -> usize {
    let is_blank = |cell: &Cell| {
        let has_background = !matches!(cell.bg, Color::Named(NamedColor::Background));
        cell.c == ' ' && cell.flags.is_empty() && cell.extra.is_none() && !has_background
    };
    row.iter().rposition(|cell| !is_blank(cell)).map_or(0, |last| last + 1)
}
