//! `sapper selfplay`.

use std::io::Write;

use rayon::prelude::*;
use sapper_games::minesweeper::{dealt_board, self_play};

use super::{generators, progress};
use crate::args::SelfplayArgs;
use crate::error::Error;

pub(super) fn run(
    SelfplayArgs { deal, games, seed, json }: SelfplayArgs,
    out: &mut impl Write,
) -> Result<(), Error> {
    let (size, mines, first_click) = dealt_board(&deal.settings())?;
    let generator = generators(seed);
    let bar = progress(games, "games");
    let results =
        (0..games).into_par_iter().map(|game| self_play(size, mines, first_click, &mut generator(game)));
    let wins = results.inspect(|_| bar.inc(1)).filter(|&is_won| is_won).count();
    drop(bar);
    if json {
        return Ok(writeln!(out, "{}", serde_json::json!({"games": games, "wins": wins}))?);
    }
    let share = wins as f64 / games as f64;
    let error = (share * (1.0 - share) / games as f64).sqrt();
    Ok(writeln!(
        out,
        "Won {wins} of {games} games: {:.2}%, with a standard error of {:.2}.",
        100.0 * share,
        100.0 * error
    )?)
}
