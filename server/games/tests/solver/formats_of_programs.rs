//! The saves, replays and links of other programs.

use sapper_games::minefield::formats::{read_board, read_position};

use crate::formats::{assert_refused, rows};

const METASWEEPER: &str = "# MINESWEEPER-BOARD v0.1\nauthor: Ann\nrows: 2\ncolumns: 3\nmines: 2\n\n";

fn save(fields: &[(&str, &str)]) -> String {
    let all =
        [("SAVEFILE", "Simon Tatham's Portable Puzzle Collection"), ("VERSION", "1")].iter().chain(fields);
    all.map(|(key, value)| format!("{key:8}:{}:{value}\n", value.len())).collect()
}

/// A replay of the board `.*.` over `..*`. `names` is all that lies between the fixed fields and the mines.
fn evf(version: u8, summary: u8, names: &[u8]) -> Vec<u8> {
    let fixed = vec![0; if version == 4 { 26 } else { 7 }];
    [&[version, summary, 0x80, 2, 3, 0, 2, 16][..], &fixed, names, &[0b0100_0100, 0, 0, 0]].concat()
}

#[test]
fn a_mine_file_may_end_with_a_number() {
    for number in ["0.25", "1", "0,5", "1e-05", "1234", "12.5%", "0.25\nsolved by Ann"] {
        assert_eq!(
            rows(format!("3x2x2\n1m2\n12m\n{number}").as_bytes()).as_deref(),
            Ok(".*./..*"),
            "{number}"
        );
        assert!(read_position(format!("3x2x2\n1HH\nHHH\n{number}").as_bytes()).is_ok());
    }
    assert_refused("3x2x2\n1mh\n12m\n011", "line 4: this is a row too many");
}

#[test]
fn a_square_id_has_one_number_for_its_size() {
    let board = read_board(b"3x3:0,0,u018").unwrap();
    for id in ["3:0,0,u018", "3n2:0,0,u018", "https://puzzles.example/mines.html#3:0,0,u018"] {
        assert_eq!(read_board(id.as_bytes()).as_ref(), Ok(&board), "{id}");
    }
    assert_eq!(read_board(b"3:u018").unwrap().layout, board.layout);
    assert_eq!(rows(b"http://192.0.2.1:8080/?b=32&m=8g").as_deref(), Ok(".*./..*"));
    assert_refused("9n10#12345", "only a seed");
    assert_refused("9:r10,u,0123abcd", "only a seed");
    assert_refused("99999999999999999999:0,0,u0", "1 to 100 columns");
}

#[test]
fn a_save_of_tathams_mines_reads_as_its_id() {
    let played = save(&[
        ("GAME", "Mines"),
        ("PARAMS", "16x16n40"),
        ("CPARAMS", "9x9n10"),
        ("SEED", "123456"),
        ("DESC", "1,4,m97c6c28e4ac0635c2fbf8"),
        ("PRIVDESC", "m97c6c28e4ac0635c2fbf8"),
        ("NSTATES", "3"),
        ("MOVE", "O1,4"),
        ("MOVE", "F0,0"),
    ]);
    assert_eq!(
        read_board(played.as_bytes()).unwrap(),
        read_board(b"9x9:1,4,m97c6c28e4ac0635c2fbf8").unwrap()
    );

    let fresh = [("GAME", "Mines"), ("PARAMS", "3x2n2"), ("DESC", "r2,u,0123")];
    assert_refused(save(&fresh), "make the first move");
    assert_eq!(
        rows(save(&[&fresh[..], &[("PRIVDESC", "u44")]].concat()).as_bytes()).as_deref(),
        Ok(".*./..*")
    );
    assert_refused(save(&[("GAME", "Net")]), "is not of Mines");
    assert_refused(save(&[fresh[0], fresh[1], ("DESC", "0,0,u4")]), "line 5: the mines take 2 characters");
}

#[test]
fn a_metasweeper_board_is_read_from_its_real_part() {
    for parts in ["[real]\n1*2\n12*\n\n[view]\n1UU\nUUF", "[view]\n⬜⬜⬜\n⬜⬜🚩\n[real]\n1️⃣💣2️⃣\n1️⃣2️⃣💣"]
    {
        assert_eq!(rows(format!("{METASWEEPER}{parts}").as_bytes()).as_deref(), Ok(".*./..*"), "{parts}");
    }
    assert_refused(format!("{METASWEEPER}[view]\n1UU\nUUU"), "Metasweeper board has no [real]");
    assert_refused(format!("{METASWEEPER}[real]\n1*1"), "line 3: the board below does not match");
    assert!(read_position(METASWEEPER.as_bytes()).is_err_and(|error| error.cause.contains("Metasweeper")));
}

#[test]
fn an_evf_is_read_and_no_cut_of_it_panics() {
    for replay in [
        evf(3, 0xe0, b"Meta\0Ann\0\0\0start\0end\0NZ\0id\0"),
        evf(4, 0xe0, b"Meta\0Ann\0\0\0\0\x02id"),
        evf(4, 0x08, b"Arbiter\0Meta\0utf-8\0Ann\0\0\0\0\0"),
    ] {
        assert_eq!(rows(&replay).as_deref(), Ok(".*./..*"));
        (0..replay.len() - 3).for_each(|length| assert!(rows(&replay[..length]).is_err(), "{length}"));
        assert_refused(&replay[..20], "EVF replay is damaged");
    }
    assert_refused(evf(2, 0, b"Meta\0"), "EVF replay has version 0.2");
}

#[test]
fn other_replays_are_refused_by_name() {
    let events = [1; 200];
    for (start, name) in [
        (&b"*rmv\0\x01"[..], "RMV"),
        (b"\x11\x4d\x15\x02", "MVF"),
        (b"\x08\x08\0\x0a", "MVF"),
        (b"\x34\x9a\x15\x02\x77\x06\x02\x01\0\x01\x01\x02[3|1.1.2020]", "AVF"),
    ] {
        assert_refused([start, &events].concat(), &format!("an {name} replay"));
        assert_refused([start, &events].concat(), "RAWVF");
    }
    // A whole MBF may begin with the signature of an MVF.
    assert!(rows(b"\x11\x4d\0\x01\0\0").is_ok());
}

#[test]
fn an_analysis_link_is_refused_by_name_unless_a_board_is_beside_it() {
    let link = "https://solver.example/JSMinesweeper/index.html?board=3x2x2&analysis=adacaaac";
    assert_refused(link, "JSMinesweeper");
    assert_refused(format!("Look at this\n{link}"), "line 2: a JSMinesweeper");
    assert!(read_position(link.as_bytes()).is_err_and(|error| error.cause.contains("JSMinesweeper")));
    assert_eq!(rows(format!(".*.\n..*\n{link}").as_bytes()).as_deref(), Ok(".*./..*"));
}
