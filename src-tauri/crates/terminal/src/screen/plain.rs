//! Turns terminal output into the plain text that a person would have been left looking at.

use std::collections::VecDeque;

use alacritty_terminal::vte::{Params, Parser, Perform};

/// How far back a progress display may reach to redraw itself.
const OPEN_LINES: usize = 200;
const MAX_JUMP: usize = 1_000;

/// Colours are dropped, redrawn lines keep their last state, tabs stay tabs and the alternate screen is left out.
pub fn plain_text(output: &[u8]) -> String {
    let mut page = Page { open: VecDeque::from([Vec::new()]), ..Page::default() };
    Parser::new().advance(&mut page, output);
    while page.open.len() > page.row + 1 && page.open.back().is_some_and(Vec::is_empty) {
        page.open.pop_back();
    }
    while !page.open.is_empty() {
        page.close_line();
    }
    page.done.pop();
    page.done
}

#[derive(Default)]
struct Page {
    done: String,
    open: VecDeque<Vec<char>>,
    row: usize,
    column: usize,
    is_alternate: bool,
}

impl Page {
    fn close_line(&mut self) {
        self.done.extend(self.open.pop_front().into_iter().flatten().chain(['\n']));
    }

    fn down(&mut self) {
        self.row += 1;
        if self.row == self.open.len() {
            self.open.push_back(Vec::new());
        }
        if self.row == OPEN_LINES {
            self.close_line();
            self.row -= 1;
        }
    }

    fn erase_line(&mut self, part: usize) {
        let line = &mut self.open[self.row];
        match part {
            0 => line.truncate(self.column),
            1 => line.iter_mut().take(self.column + 1).for_each(|c| *c = ' '),
            _ => line.clear(),
        }
    }
}

impl Perform for Page {
    fn print(&mut self, c: char) {
        if self.is_alternate {
            return;
        }
        let line = &mut self.open[self.row];
        if line.len() <= self.column {
            line.resize(self.column + 1, ' ');
        }
        line[self.column] = c;
        self.column += 1;
    }

    fn execute(&mut self, byte: u8) {
        match byte {
            _ if self.is_alternate => {}
            b'\n' => {
                self.down();
                self.column = 0;
            }
            b'\r' => self.column = 0,
            b'\t' => self.print('\t'),
            0x08 => self.column = self.column.saturating_sub(1),
            _ => {}
        }
    }

    fn csi_dispatch(&mut self, params: &Params, intermediates: &[u8], _ignore: bool, action: char) {
        let first = params.iter().next().and_then(|param| param.first()).map_or(0, |value| usize::from(*value));
        let count = first.clamp(1, MAX_JUMP);
        match (intermediates, action) {
            (b"?", 'h' | 'l') if first == 1049 => self.is_alternate = action == 'h',
            _ if self.is_alternate || !intermediates.is_empty() => {}
            (_, 'A') => self.row = self.row.saturating_sub(count),
            (_, 'F') => (self.row, self.column) = (self.row.saturating_sub(count), 0),
            (_, 'B') => self.row = (self.row + count).min(self.open.len() - 1),
            (_, 'E') => (self.row, self.column) = ((self.row + count).min(self.open.len() - 1), 0),
            // A jump may pad a short line, but not without bound.
            (_, 'C') => self.column = (self.column + count).min(MAX_JUMP.max(self.open[self.row].len())),
            (_, 'D') => self.column = self.column.saturating_sub(count),
            (_, 'G') => self.column = count - 1,
            (_, 'K') => self.erase_line(first),
            (_, 'J') if first == 0 => {
                self.erase_line(0);
                self.open.truncate(self.row + 1);
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_reads_as_it_was_left() {
        for (output, text) in [
            ("", ""),
            ("a\r\n\r\nb \tc\r\n", "a\n\nb \tc\n"),
            ("no newline", "no newline"),
            ("\x1b[1;31mred\x1b[m \x1b]8;;http://x\x1b\\link\x1b]8;;\x1b\\", "red link"),
            (" 10%\r 55%\r\x1b[Kok\r\n", "ok\n"),
            ("a 1\r\nb 1\r\n\x1b[2A\x1b[2Ka 2\r\n\x1b[2Kb 2\r\n", "a 2\nb 2\n"),
            ("before\r\n\x1b[?1049h~\r\n~\x1b[?1049lafter", "before\nafter"),
        ] {
            assert_eq!(plain_text(output.as_bytes()), text);
        }
    }

    #[test]
    fn long_output_keeps_every_line() {
        let text: String = (0..1000).map(|n| format!("{n}\n")).collect();
        assert_eq!(plain_text(text.replace('\n', "\r\n").as_bytes()), text);
    }
}
