//! Grids with something around them: tables, labels, titles and notes.

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::IndexedRandom;
use sapper_games::minefield::formats::{read_board, read_board_with_warning};
use sapper_protocol::Pos;

use crate::formats::{assert_refused, rows};

#[test]
fn a_tables_rule_is_no_row() {
    for table in [
        "|.|*|.|\n|-|-|-|\n|.|.|*|",
        "|.|*|.|\n|:-:|:-|-:|\n|.|.|*|",
        "| . | \\* | . |\n| --- | --- | --- |\n| . | . | \\* |",
        ". | * | .\n--|---|--\n. | . | *",
        "|-|*|-|\n|---|---|---|\n|-|-|*|",
        "| |x| |\n|-|-|-|\n| | |x|",
        "| | | |\n|-|-|-|\n|.|*|.|\n|.|.|*|",
        "|A|B|C|\n|-|-|-|\n|.|*|.|\n|.|.|*|",
        "My board\n\n| |a|b|c|\n|-|-|-|-|\n|1|.|*|.|\n|2|.|.|*|",
        "|1️⃣|💣|2️⃣|\n|:-:|:-:|:-:|\n|1️⃣|2️⃣|💣|",
        "|:one:|:bomb:|:two:|\n|-|-|-|\n|:one:|:two:|:bomb:|",
        "My mini-board | easy\n\n|.|*|.|\n|-|-|-|\n|.|.|*|",
        "Ann | 2024-05-01\n|.|*|.|\n|-|-|-|\n|.|.|*|\nby Ann | 2024-05-01",
    ] {
        assert_eq!(rows(table.as_bytes()).as_deref(), Ok(".*./..*"), "{table}");
    }
}

#[test]
fn an_empty_box_is_a_safe_cell() {
    for boxes in [
        "| |1|*|1| |\n| |1|1|1| |\n| | | | | |",
        "|   |   | * |   |   |\n|   |   |   |   |   |\n|   |   |   |   |   |",
        "| |a|b|c|d|e|\n|1| | |x| | |\n|2| | | | | |\n|3| | | | | |",
        "[ ][ ][x][ ][ ]\n[ ][ ][ ][ ][ ]\n[ ] [ ] [ ] [ ] [ ]",
        "|| ||||1||||X||||1|||| ||\n|| ||||1||||1||||1|||| ||\n|| |||| |||| |||| |||| ||",
    ] {
        assert_eq!(rows(boxes.as_bytes()).as_deref(), Ok("..*../...../....."), "{boxes}");
    }
    assert_refused("|  *  |\n|     |\n|*    |", "line 1: these spaces could be safe cells");
}

#[test]
fn the_rows_of_a_board_may_share_a_line() {
    for line in [
        r#"[".*.","..*"]"#,
        "[[0, 1, 0], [0, 0, 1]]",
        ".*. ..*",
        ".*.;..*",
        "My board\n.*. | ..*",
        r#"[["","*",""],[" "," ","*"]]"#,
        "[0 1 0; 0 0 1]",
        "0,1,0;0,0,1",
        r#"[". * .",". . *"]"#,
        ". * . | . . *",
    ] {
        assert_eq!(rows(line.as_bytes()).as_deref(), Ok(".*./..*"), "{line}");
    }
    for one_row in [".*.", ". * .", "[0, 1, 0]", "[ ][x][ ]", "0.0,1.0,0.0", "1,-1,1"] {
        assert_eq!(rows(one_row.as_bytes()).as_deref(), Ok(".*."), "{one_row}");
    }
    for wrapped in ["[[0,1],[0,0],\n [1,0],[0,0]]", "[\".*\",\"..\",\n \"*.\",\"..\"]"] {
        assert_eq!(rows(wrapped.as_bytes()).as_deref(), Ok(".*/../*./.."), "{wrapped}");
    }
    assert_refused(".*. ..", "line 1: this row has 2 cells");
}

#[test]
fn minus_one_is_a_mine() {
    for grid in
        ["1,-1,2\n1,2,-1", "[[ 0 -1  0]\n [ 0  0 -1]]", "0.0,-1.0,0.0\n0.0,0.0,-1.0", "[[1,-1,2],[1,2,-1]]"]
    {
        assert_eq!(rows(grid.as_bytes()).as_deref(), Ok(".*./..*"), "{grid}");
    }
    assert_eq!(rows(b"-1\n--").as_deref(), Ok(".*/.."));
}

#[test]
fn a_float_is_one_cell() {
    for grid in [
        "[[0. 1. 0.]\n [0. 0. 1.]]",
        "[[ 0., -1.,  0.],\n [ 0.,  0., -1.]]",
        "0.0 1.0 0.0\n0.0 0.0 1.0",
        "0E+00,1E+00,0\n0,0,1.00E+00",
        "0.00,1.00,0.00\n0.00,0.00,1.00",
        "| 0.0 | 1.0 | 0.0 |\n| 0.0 | 0.0 | 1.0 |",
        "0.00e+00 1.00e+00 0.00e+00\n0.00e+00 0.00e+00 1.00e+00",
    ] {
        assert_eq!(rows(grid.as_bytes()).as_deref(), Ok(".*./..*"), "{grid}");
    }
    assert_eq!(rows(b"0.0\n1.0").as_deref(), Ok(".../*.."));
}

#[test]
fn the_marks_of_a_list_or_a_quote_are_no_cells() {
    for text in [
        "- .*.\n- ..*",
        "Rows:\n* .*.\n* ..*",
        "> .*.\n> ..*",
        "> My board\n>\n>.*.\n> > ..*",
        "> - .*.\n> - ..*",
        "board:\n  - [0, 1, 0]\n  - [0, 0, 1]",
        "* ⬜ 💣 ⬜\n* ⬜ ⬜ 💣",
        "- [ ] [x] [ ]\n- [ ] [ ] [x]",
        "• . * .\n• . . *",
        "> 1️⃣||💣||||2️⃣||\n> 1️⃣||2️⃣||||💣|| (edited)",
    ] {
        assert_eq!(rows(text.as_bytes()).as_deref(), Ok(".*./..*"), "{text}");
    }
    for column_of_mines in ["* . .\n* . .", "* | . | .\n* | . | .", "* . .;\n* . .;", "* 2 0\n* 2 0"] {
        assert_eq!(rows(column_of_mines.as_bytes()).as_deref(), Ok("*../*.."), "{column_of_mines}");
    }
    assert_eq!(rows(b"* ..\n...").as_deref(), Ok("*../..."));
}

#[test]
fn a_grid_beside_an_id_is_named() {
    let warning = |text: &str| {
        let (board, warning) = read_board_with_warning(text.as_bytes()).unwrap();
        assert_eq!(board.layout.rows(), [".*.", "..*"], "{text}");
        warning.unwrap_or_default()
    };
    for grid in ["*..\n...", "100\n000", "x,,\n,,", "> 💣⬜⬜\n> ⬜⬜⬜"] {
        assert!(
            warning(&format!("{grid}\nfrom 3x2:u44")).contains("the grid beside it was skipped"),
            "{grid}"
        );
    }
    for text in ["2024-05-01\n3x2:u44", "*****\n3x2:u44\n-----"] {
        assert_eq!(warning(text), "");
    }
}

#[test]
fn an_id_may_stand_in_a_sentence_or_in_markup() {
    for text in [
        "`3x2:0,0,u44`",
        "Try 3x2:0,0,u44.",
        "**3x2:u44**",
        "(3x2:u44)!",
        "<https://puzzles.example/#3x2:u44>",
    ] {
        assert_eq!(rows(text.as_bytes()).as_deref(), Ok(".*./..*"), "{text}");
    }
}

#[test]
fn a_picture_or_an_archive_is_refused_by_its_name() {
    assert_refused(b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "PNG files cannot be read");
    assert_refused([&b"PK\x03\x04"[..], &[0; 200]].concat(), "ZIP files cannot be read");
    assert_refused(
        [&b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"[..], &[0; 600]].concat(),
        "Office files cannot be read",
    );
}

#[test]
fn dashes_between_bars_stay_cells_where_no_table_is_meant() {
    assert_eq!(rows(b"|-*-|\n|---|\n|--*|").as_deref(), Ok(".*./.../..*"));
    assert_eq!(rows(b"|-|*|\n|*|-|\n|-|-|").as_deref(), Ok(".*/*./.."));
}

#[test]
fn a_table_that_could_mean_two_boards_is_refused() {
    assert_refused("|-|*|\n|-|-|\n|*|-|", "line 2: this could be a table's rule");
    assert_refused("Ann | easy\n|-|*|\n|-|-|\n|*|-|", "line 3: this could be a table's rule");
    assert_refused("|A|B|\n|-|-|\n|*|-|", "line 2: this could be a table's rule");
    assert_refused("| | |\n|-|-|\n|x| |", "line 1: this could be an empty heading");
    assert_refused("|.|*|\n|-|-|\n|.|.|\n\n|*|.|\n|-|-|\n|.|.|", "line 5: this looks like a second board");
}

#[test]
fn a_first_or_last_row_of_unknown_letters_is_refused() {
    for row in [
        "B B B . .",
        "q w e r t",
        "B,B,B,B,B",
        "B B B B",
        "BBB..",
        "UUUUU",
        "bbub.",
        "fue..",
        "BBBB",
        "BBB ..",
    ] {
        assert_refused(format!("{row}\n*....\n....."), "line 1: cell 1");
        assert_refused(format!("*....\n.....\n{row}"), "line 3: cell 1");
        assert_refused(format!("My board\n{row}\n{row}\n*....\nby Ann"), "line 2: cell 1");
    }
    assert_refused("3x2x1\nHFH\nHHH\nQQQ", "line 4: this is a row too many");
}

#[test]
fn a_title_as_wide_as_the_board_is_still_a_title() {
    for title in [
        "Tiny",
        "Ann",
        "TINY",
        "tiny",
        "Set 1",
        "Поле",
        "a b c d",
        "====",
        "```txt",
        "At 12:30 today",
        "Set 100",
    ] {
        assert_eq!(
            rows(format!("{title}\n*...\n....\n{title}").as_bytes()).as_deref(),
            Ok("*.../...."),
            "{title}"
        );
    }
}

#[test]
fn a_skipped_line_that_could_be_a_row_is_named() {
    let warning = |text: &str| read_board_with_warning(text.as_bytes()).unwrap().1.unwrap_or_default();
    for row in [
        "abcde",
        "Hello",
        "bomb",
        "MINES",
        "safe mine safe safe safe",
        "yes,no,no,no,yes",
        "Поле!",
        "Ann: *....",
        "..*.. last row",
        "-----",
        "mine,,mine,,",
        "F F F . .  # flagged",
        "F F F . . (the top row)",
        "..*. is the last row",
        "FFFFFFFF",
    ] {
        assert!(warning(&format!("{row}\n*....\n.....")).starts_with("line 1 was skipped"), "{row}");
        assert!(warning(&format!("*....\n.....\n\n{row}")).starts_with("line 4 was skipped"), "{row}");
    }
    assert!(warning("Hello\n*....\n.....\nHello").starts_with("lines 1 and 4 were skipped"));
    assert!(warning("Hello\n||💣||1️⃣0️⃣0️⃣0️⃣\n1️⃣1️⃣0️⃣0️⃣0️⃣").starts_with("line 1 was skipped"));
    assert!(warning("*........\n.........\nFFFFFFF").starts_with("line 3 was skipped"));
    assert!(warning("  a b c\n1 . * .\n  . . *  <- new row").starts_with("line 3 was skipped"));
    for title in ["Here's a 9 x 9 board", "Puzzle 1 - 9 x 9", "===== My board ====="] {
        assert_eq!(warning(&format!("{title}\n*........\n.........")), "", "{title}");
    }
    assert_eq!(warning("  a b c d e\n1 * . . . .\n2 . . . . S\n5x2, 1 mine, 3BV 2, 1 opening."), "");
    for title in ["A board for Ann", "Level 2 of 2024", "Ann", "=====", "```txt", "a b c d e", "5x2"] {
        assert_eq!(warning(&format!("{title}\n*....\n.....")), "", "{title}");
    }
}

/// Whatever an edge row is spelled with, it is read, refused or named.
#[test]
fn no_line_as_wide_as_the_board_goes_without_a_word() {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let signs: Vec<char> = "abemoxyzFHSé*.?#19".chars().collect();
    for _ in 0..5000 {
        let row: Vec<String> = (0..6).map(|_| signs.choose(&mut rng).unwrap().to_string()).collect();
        let row = row.join(["", " ", ","].choose(&mut rng).unwrap());
        let cells: String = (0..6).map(|_| *['*', '.', '-'].choose(&mut rng).unwrap()).collect();
        let rows = [row, format!("Ann: {cells}"), format!("{cells} was the row"), cells];
        let row = rows.choose(&mut rng).unwrap();
        for text in [format!("{row}\n*.....\n......"), format!("*.....\n......\n{row}")] {
            if let Ok((board, None)) = read_board_with_warning(text.as_bytes()) {
                assert_eq!(board.layout.size().height, 3, "{text}");
            }
        }
    }
}

#[test]
fn text_with_a_terminals_colours_is_not_taken_for_mbf() {
    assert_refused(". . * .\n. \x1b[31m*\x1b[0m . .", "line 2: this has the control character");
}

#[test]
fn a_grid_carries_its_start() {
    for grid in [
        ".*.\nS.*",
        "0 1 0\nS 0 1",
        ",x,\nS,,x",
        ",a,b,c\n1,.,*,.\n2,S,.,*",
        "     a b c\n  1  . * .\n  2  S . *\n3x2, 2 mines, 3BV 4, 0 openings.\nNeeds a guess: nothing decides a1.",
        "a b c\n1  . * .\n2  S . *\nFair: [#----] easy (0).\nSteps: 1 with one number.",
    ] {
        let board = read_board(grid.as_bytes()).unwrap();
        assert_eq!((board.layout.rows().join("/").as_str(), board.start), (".*./..*", Some(3)), "{grid}");
    }
    assert_eq!(read_board(b"S,,\n,x,").unwrap().start, Some(0));
    assert_refused("S*.\n.S*", "line 2: cell 2 is a second start");
    assert_refused("  a b\n1 . *\n3 . .", "line 3: this row has 3 cells");
}

#[test]
fn labels_are_read_at_every_width() {
    for width in 1..=100 {
        let letters = |from_end| {
            let letter = |x| Pos::column_name(x).chars().nth_back(from_end).unwrap_or(' ');
            (0..width).flat_map(|x| [' ', letter(x)]).collect::<String>()
        };
        let mut text = format!("    {}\n    {}\n  1  S{}\n", letters(1), letters(0), " .".repeat(width - 1));
        text.extend((2..=12).map(|number| format!("{number:>3} {}\n", " *".repeat(width))));
        let board = read_board(text.as_bytes()).unwrap();
        assert_eq!(
            (board.layout.size().width, board.layout.mines(), board.start),
            (width, 11 * width, Some(0))
        );
    }
}
