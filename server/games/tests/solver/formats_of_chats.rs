//! Boards as spoilers in a chat, read and written.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sapper_games::minefield::Layout;
use sapper_games::minefield::formats::{BoardFile, Format, chat_warning, read_board, write_board};
use sapper_protocol::Size;

use crate::formats::{assert_refused, boards, rows};

fn spoilers(board: &BoardFile) -> String {
    String::from_utf8_lossy(&write_board(board, Format::Discord)).into_owned()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn spoilers_read_back_with_a_start_that_opens_the_same_cells(board in boards()) {
        let text = spoilers(&board);
        let again = read_board(text.as_bytes()).unwrap();
        prop_assert!(again.start.is_some());
        prop_assert_eq!(spoilers(&again), text);

        let startless = BoardFile { start: None, ..board };
        prop_assert_eq!(read_board(spoilers(&startless).as_bytes()), Ok(startless));
    }
}

#[test]
fn only_the_start_and_its_opening_are_uncovered() {
    let board = read_board(b"S.*.\n....").unwrap();
    assert_eq!(spoilers(&board), "0️⃣1️⃣||💣||||1️⃣||\n0️⃣1️⃣||1️⃣||||1️⃣||\n");
}

#[test]
fn every_bots_spelling_reads_the_same() {
    for message in [
        "||0️⃣||||1️⃣||||💥||\n||0️⃣||||1️⃣||||1️⃣||",
        "|| ⬜ || || 1⃣ || || 🧨 ||\n|| ⬜ || || 1⃣ || || 1⃣ ||",
        "||:zero:|| ||:one:|| ||:bomb:||\n||:blue_square:|| ||:ONE:|| ||:one:||",
        ":zero::one::skull:\n:zero::one::one:",
        "||` `||||`1`||||`X`||\n||` `||||`1`||||`1`||",
        "||0||||1||||*||\n||0||||1||||1||",
        "||01*\n011||",
        "||0️⃣1️⃣💣\n0️⃣1️⃣1️⃣||",
        "⬜⬜💣\n⬜⬜⬜",
        "💣 Minesweeper 💣\n```\n||0️⃣||||1️⃣||||☠️||\n||0️⃣||||1️⃣||||1️⃣||\n```\nGood luck :smile:",
    ] {
        let board = read_board(message.as_bytes()).unwrap();
        assert_eq!((board.layout.rows().join("/").as_str(), board.start), ("..*/...", None), "{message}");
    }
    assert_eq!(rows("💣 Mines 💣\n..*\n...".as_bytes()).as_deref(), Ok("..*/..."));
}

#[test]
fn plain_digits_keep_their_start_too() {
    for message in ["0 1 ||X||\n0 1 ||1||", "0 0\n1 1\n||X|| ||1||"] {
        assert_eq!(read_board(message.as_bytes()).unwrap().start, Some(0), "{message}");
    }
}

#[test]
fn a_broken_message_gets_the_cause_and_the_place() {
    assert_refused("||:one:||||:boom:||\n||:cat:||||:dog:||", "line 2: cell 1 is \":cat:\"");
    assert_refused("🐱🐱\n1️⃣💣", "line 1: cell 1 is \"🐱\"");
    assert_refused("||2️⃣||||💣||", "line 1: cell 1 shows 2");
    assert_refused("||0️⃣||||1️⃣||", "no mine is marked");
    assert_refused("⬜⬜\n⬜⬛", "line 2: this row has a second kind of square, but no mine is marked");
    assert_refused("1️⃣💣1️⃣\n1️⃣1️⃣1️⃣ and so on", "line 2: cell 4");
}

#[test]
fn a_warning_names_the_limit_that_is_passed() {
    // The mine is beside the start, so only the start is uncovered.
    let warning = |width, height| {
        let mut layout = Layout::empty(Size::new(width, height));
        layout.set(1, true);
        chat_warning(&spoilers(&BoardFile { layout, start: Some(0) }))
    };
    assert_eq!(warning(10, 10), None);
    assert!(warning(17, 6).unwrap().contains("101 spoilers, but Discord shows only 99"));
    assert!(warning(30, 16).unwrap().contains("characters, but Discord takes only 2000"));
    let open = BoardFile { layout: Layout::empty(Size::new(20, 10)), start: Some(0) };
    assert!(chat_warning(&spoilers(&open)).unwrap().contains("200 emoji"));
}

#[test]
fn a_warning_says_that_a_board_has_no_start_or_nothing_to_play() {
    let warning = |grid: &str| chat_warning(&spoilers(&read_board(grid.as_bytes()).unwrap())).unwrap();
    assert!(warning("..*").starts_with("no start is set"));
    assert!(warning("S.*").contains("nothing to play"));
    let both = warning(&"..........\n".repeat(10));
    assert!(both.contains("100 spoilers") && both.contains("no start is set"), "{both}");
}
