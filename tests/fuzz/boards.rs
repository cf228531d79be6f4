//! The readers of board files, and the solver behind them.
#![no_main]

use sapper_games::Budget;
use sapper_games::minefield::formats::{Format, read_board, read_position, write_board};
use sapper_games::minefield::{hint, judge};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let budget = &mut Budget::new(Budget::QUICK / 20);
    if let Ok(board) = read_board(bytes) {
        for format in
            [Format::Grid, Format::Mbf, Format::MbfHex, Format::Mine, Format::TathamMasked, Format::Query]
        {
            assert_eq!(
                read_board(&write_board(&board, format)).map(|again| again.layout).as_ref(),
                Ok(&board.layout)
            );
        }
        board.start.map(|start| judge(&board.layout, start, budget));
    }
    if let Ok(visible) = read_position(bytes) {
        drop(hint(&visible, budget));
    }
});
