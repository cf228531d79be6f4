//! Board files: well-formed, as people really save them, and broken.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sapper_games::minefield::Layout;
use sapper_games::minefield::formats::{
    BoardFile, Format, MAX_BYTES, read_board, read_position, write_board,
};
use sapper_protocol::Size;

const TEXT_FORMATS: [Format; 6] =
    [Format::Grid, Format::MbfHex, Format::Mine, Format::Tatham, Format::TathamMasked, Format::Query];

pub(crate) fn rows(bytes: &[u8]) -> Result<String, String> {
    read_board(bytes).map(|board| board.layout.rows().join("/")).map_err(|error| error.to_string())
}

/// Checks that `text` is refused with a message that contains `cause`.
#[track_caller]
pub(crate) fn assert_refused(text: impl AsRef<[u8]>, cause: &str) {
    let result = rows(text.as_ref());
    assert!(result.as_ref().is_err_and(|message| message.contains(cause)), "{cause:?} is not in {result:?}");
}

pub(crate) fn boards() -> impl Strategy<Value = BoardFile> {
    let side = || prop_oneof![8 => 1..14usize, 1 => Just(100), 1 => Just(16)];
    (side(), side()).prop_flat_map(|(width, height)| {
        (prop::collection::vec(0..width * height, 0..30), 0..width * height).prop_map(
            move |(mines, start)| {
                let mut layout = Layout::empty(Size::new(width, height));
                mines.into_iter().for_each(|at| layout.set(at, at != start));
                BoardFile { layout, start: Some(start) }
            },
        )
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn what_is_written_reads_back_however_an_editor_saves_it(board in boards()) {
        prop_assert_eq!(&read_board(&write_board(&board, Format::Mbf)).unwrap().layout, &board.layout);
        for format in TEXT_FORMATS {
            let clean = String::from_utf8(write_board(&board, format)).unwrap();
            let utf16 = |text: String| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
            for saved in [
                clean.clone().into_bytes(),
                format!("\u{feff}\n{}  \n", clean.replace('\n', " \r\n\r\n")).into_bytes(),
                format!("My hardest board\n{}", clean.to_uppercase()).into_bytes(),
                utf16(format!("\u{feff}{}", clean.replace('\n', "\r\n"))),
            ] {
                let start = board.start.filter(|_| matches!(format, Format::Tatham | Format::TathamMasked));
                prop_assert_eq!(read_board(&saved), Ok(BoardFile { start, ..board.clone() }), "{:?}", format);
            }
        }
    }

    #[test]
    fn a_damaged_file_never_panics(board in boards(), damage in prop::collection::vec((0..60usize, any::<u8>()), 1..4)) {
        for format in TEXT_FORMATS.into_iter().chain([Format::Mbf, Format::Discord]) {
            let mut bytes = write_board(&board, format);
            for &(at, byte) in &damage {
                let at = at % bytes.len();
                bytes[at] = byte;
            }
            prop_assert!(read_board(&bytes).map_or_else(|error| !error.cause.is_empty(), |it| it.layout.safe_cells() > 0));
            prop_assert!(read_position(&bytes).is_err() || format == Format::Mine);
        }
    }
}

#[test]
fn every_spelling_of_one_board_reads_the_same() {
    for spelled in [
        ".*.\n..*",
        "o x o\ro o X",
        "-M-\n__m",
        "0;1;0;\n0;0;1;\n;;;",
        "\"0\",\"1\",\"0\"\n\"0\",\"0\",\"1\"",
        ",x,\n,,x",
        "\tx\t\n\t\tx",
        "1*2\n12*",
        "Room 1\n---\n.*.\n..*\n---",
        "3x2x2\n.*.\n..*",
        "3x2: my board\nhttps://boards.example/\n.*.\n..*",
        "0.0,1.0,0.0\n0.0,0.0,1.0",
        "[[0, 1, 0],\n [0, 0, 1]]",
        "3x2\n.*.\n..*\nlaid by Ann",
        "```\n.*.\n..*\n```",
        "3x2x2\n1?H\n12M",
        "0302000202010100",
        "0x03, 0x02, 0x00, 0x02,\n0x01, 0x00, 0x02, 0x01",
        "3x2:u44",
        "https://puzzles.example/mines.html#3x2n2:0,0,u44",
        "<https://boards.example/#/play?m=8g&b=32>",
        "RawVF_Version: Rev5\nWidth: 3\nHeight: 2\nMines: 2\nBoard:\n0*0\n00*\nEvents:\n0.00 start\n0.01 lc 1 1 (8 8)",
    ] {
        assert_eq!(rows(spelled.as_bytes()).as_deref(), Ok(".*./..*"), "{spelled}");
    }
}

#[test]
fn an_id_that_tathams_mines_masked_is_unmasked() {
    let board = read_board(b"9x9:1,4,m97c6c28e4ac0635c2fbf8").unwrap();
    assert_eq!((board.layout.mines(), board.layout.board()[board.start.unwrap()]), (10, b'0'));
    assert_eq!(write_board(&board, Format::TathamMasked), b"9x9:1,4,m97c6c28e4ac0635c2fbf8\n");
}

#[test]
fn a_broken_file_gets_the_cause_and_the_place() {
    let oversized = vec![b'.'; MAX_BYTES + 1];
    let cases: [(&[u8], &str); 23] = [
        (b". . * .\n. B . B", "line 2: cell 2 is 'B'"),
        (b"..*.....\n..xx.ss.", "line 2: cell 6 is 's'"),
        (b".*\n..\n\n*.\n..", "line 4: this looks like a second board"),
        (b"NaN,1,0,0\n0,0,1,0", "line 1: cell 1 is 'N'"),
        (b" \n", "it is empty"),
        (&oversized, "longer than 8 MiB"),
        (&oversized[..101], "1 to 100 columns"),
        (b".*.\n\n..", "line 3: this row has 2 cells, but the first has 3"),
        (b".*q\n...", "line 1: cell 3 is 'q'"),
        (b"#.#\n...", "line 1: cell 1 is '#'"),
        (b"1*.\n..1\n1..", "line 3: cell 1 shows 1, but the mines around it make 0"),
        (b"012\n000", "no mine is marked"),
        (b"0,,1\n0,0,0", "line 1: cell 2 is empty"),
        (b"**", "every cell is a mine"),
        (b"101000010101", "could be MBF in hex or one row"),
        (b"\x05\x05\x00\x03\x01", "its 3 mines take 10 bytes, but it has 5"),
        (b"05 05 00 01 09 09", "at byte 4 (9, 9) is off the 5x5 board"),
        (b"3x2x2\nHFH\nHHH", "line 1: 1 of these 2 mines are marked"),
        (b"9x9n10#12345", "only a seed"),
        (b"9x9:r10,u,0123abcd", "only a seed"),
        (b"3x2:1,0,u44", "the start, b1, holds a mine"),
        (b"3x2:u44\n3x2:u44", "line 2: a second board"),
        (b"Width: 4\nHeight: 1\nBoard:\n0*0", "line 1: the board below does not match"),
    ];
    for (broken, cause) in cases {
        assert_refused(broken, cause);
    }
}

#[test]
fn a_positions_flags_are_not_trusted() {
    let visible = read_position(b"4x1x2\n1F?h").unwrap();
    assert_eq!((visible.field().rows(), visible.mines()), (vec!["1###".to_owned()], 2));
}

#[test]
fn spaced_hex_of_only_zeros_and_ones_is_no_row_of_cells() {
    assert_eq!(rows(b"01 01 00 00").as_deref(), Ok("."));
}
