//! The frozen history, checked against the emulator library left to keep all of it in cells.

use alacritty_terminal::Term;
use alacritty_terminal::event::VoidListener;
use alacritty_terminal::grid::Dimensions;
use alacritty_terminal::index::Line;
use alacritty_terminal::term::Config;
use alacritty_terminal::term::cell::{Cell, Flags};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use super::conform::Parser;
use super::scrollback::Scrollback;
use super::{Emulator, Extent, Screen, Size, text};

const HISTORY: usize = 10_000;
const SIZE: Size = Size { cols: 10, rows: 4 };

fn plain(size: Size, output: &str) -> Term<VoidListener> {
    let mut term = Term::new(Config { scrolling_history: HISTORY, ..Config::default() }, &size, VoidListener);
    Parser::new().advance(&mut term, output.as_bytes());
    term
}

/// Each character that shows, with its row, its column and how it looks.
fn ink(term: &Term<VoidListener>) -> Vec<String> {
    let rows = (term.topmost_line().0..=term.bottommost_line().0).map(|row| (row, &term.grid()[Line(row)]));
    let cells = rows.flat_map(|(row, cells)| cells.into_iter().enumerate().map(move |(column, it)| (row, column, it)));
    let describe = |(row, column, it): (i32, usize, &Cell)| {
        let (link, flags) = (it.hyperlink().map(|link| link.uri().to_owned()), it.flags - Flags::WRAPLINE);
        let accents = it.zerowidth().unwrap_or_default();
        format!("{row},{column} {}{accents:?} {:?} {:?} {flags:?} {link:?}", it.c, it.fg, it.bg)
    };
    cells.filter(|(.., it)| it.c != ' ').map(describe).collect()
}

fn output() -> impl Strategy<Value = String> {
    let pieces = vec![
        "a",
        "word",
        "a_longer_stretch",
        "字",
        "\r\nab\roverwritten",
        "same\x1b[3b",
        "한글",
        "e\u{301}",
        "\u{f0001}",
        "\r\n",
        "\r\n\r\n",
        "\x1b[1;31m",
        "\x1b[38;5;200m",
        "\x1b[48;2;1;2;3mx\x1b[49m",
        "\x1b[m",
        "\x1b]8;;https://example.com/m\x1b\\link\x1b]8;;\x1b\\",
    ];
    prop::collection::vec(select(pieces), 0..60).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(2026), failure_persistence: None, ..Default::default() })]

    #[test]
    fn a_snapshot_redraws_the_whole_history(output in output()) {
        let mut emulator = Emulator::new(SIZE, HISTORY);
        emulator.advance(output.as_bytes());
        prop_assert_eq!(ink(&plain(SIZE, &emulator.snapshot(Extent::Whole))), ink(&plain(SIZE, &output)));
    }

    #[test]
    fn no_line_is_lost_or_joined_by_resizing(steps in prop::collection::vec((output(), 3..30u16, 2..9u16), 1..5)) {
        let (mut emulator, mut all) = (Emulator::new(SIZE, HISTORY), String::new());
        for (output, cols, rows) in steps {
            let output = format!("{output}\r\n");
            emulator.advance(output.as_bytes());
            emulator.resize(Size { cols, rows });
            all += &output;

            let lines = |term: &Term<_>| text::last_lines(&Scrollback::new(0), term.grid(), usize::MAX);
            let expected = lines(&plain(Size { cols: 100, rows: 100 }, &all));
            prop_assert_eq!(&emulator.last_lines(usize::MAX), &expected);
            let viewer = plain(emulator.size(), &emulator.snapshot(Extent::Whole));
            prop_assert_eq!(lines(&viewer), expected);
            prop_assert_eq!(text::screen_lines(viewer.grid(), usize::MAX), emulator.screen_lines());
        }
    }
}

fn numbered(lines: std::ops::Range<usize>) -> Vec<String> {
    lines.map(|line| line.to_string()).collect()
}

fn printed(history_lines: usize, lines: usize) -> Screen {
    let mut screen = Screen::new(SIZE, history_lines);
    screen.show(numbered(0..lines).join("\r\n").as_bytes());
    screen
}

#[test]
fn the_history_holds_exactly_as_many_lines_as_it_is_set_to() {
    for kept in [0, 1, 2, 50] {
        assert_eq!(printed(kept, 100).emulator.last_lines(usize::MAX), numbered(96 - kept..100));
    }
}

#[test]
fn a_taller_screen_is_filled_from_the_history_even_under_a_full_screen_program() {
    let mut screen = printed(HISTORY, 100);
    screen.show(b"\x1b[?1049h\x1b[Htui");
    screen.resize(Size { cols: 20, rows: 30 });
    assert_eq!(screen.emulator.last_lines(3), ["98", "99", "tui"]);
    screen.show(b"\x1b[?1049l");
    assert_eq!(screen.emulator.screen_lines(), numbered(70..100));
    assert_eq!(screen.emulator.last_lines(usize::MAX), numbered(0..100));
}

#[test]
fn a_program_can_erase_the_history_but_not_from_the_alternate_screen() {
    for (sequence, left) in [("\x1b[3J", 96..100), ("\x1bc", 0..0), ("\x1b[?1049h\x1b[3J\x1b[?1049l", 0..100)] {
        let mut screen = printed(HISTORY, 100);
        screen.show(sequence.as_bytes());
        assert_eq!(screen.emulator.last_lines(usize::MAX), numbered(left), "after {sequence:?}");
    }
}

#[test]
fn marks_stay_on_their_lines_in_the_history_at_any_width() {
    let mut screen = Screen::new(SIZE, HISTORY);
    screen.show(format!("before\r\nfirst\r\n{}", "more\r\n".repeat(9)).as_bytes());
    let id = screen.mark_command("", 10).expect("the primary screen is shown");
    screen.show("0123456789字字\r\n".as_bytes());
    screen.mark_end(id, 3);
    // The first leaves the marks frozen, and the second thaws them.
    screen.show(&b"\r\n".repeat(20));
    for (cols, rows, column) in [(11, 4, 4), (12, 60, 2), (40, 2, 14)] {
        screen.resize(Size { cols, rows });
        let snapshot = screen.emulator.snapshot(Extent::Whole);
        assert!(snapshot.contains("before\r\nf\x1b]7771;command;0;0;10;3;\x1b\\irst"), "{snapshot:?}");
        assert!(snapshot.contains(&format!("字\x1b]7771;end;0;0;{column};3\x1b\\")), "{snapshot:?}");
    }
    assert!(!screen.emulator.history().contains(['\0', '\u{f0000}']));
}

#[test]
fn text_that_is_not_utf8_keeps_its_order() {
    let mut screen = Screen::new(Size::default(), HISTORY);
    screen.show(b"caf\xe9 au lait, \xe2\x82cut short");
    assert_eq!(screen.emulator.last_line(), "caf\u{fffd} au lait, \u{fffd}cut short");
}

#[test]
fn neither_accents_nor_links_make_a_row_grow_without_bound() {
    let mut screen = Screen::new(Size::default(), HISTORY);
    screen.show(format!("e{}\r\n", "\u{301}".repeat(10_000)).as_bytes());
    assert_eq!((screen.emulator.last_line().chars().count(), screen.epoch), (33, 1));
    for link in 0..100 {
        screen.show(format!("\x1b]8;;https://example.com/{link:04000}\x1b\\x").as_bytes());
    }
    assert!(screen.emulator.history().len() < 16_000);
    assert_eq!(screen.emulator.last_line(), "x".repeat(100));
}
