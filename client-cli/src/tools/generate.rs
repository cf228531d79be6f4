//! `sapper generate`.

use std::io::Write;

use rand::RngExt;
use rayon::prelude::*;
use sapper_games::Budget;
use sapper_games::minefield::formats::{BoardFile, Format, write_board};
use sapper_games::minefield::{Deal, DealError};
use sapper_games::minesweeper::dealt_board;
use sapper_protocol::minesweeper::Settings;

use super::{generators, progress, text_of, warn_of_chat_limits};
use crate::args::GenerateArgs;
use crate::error::{Error, report};

/// How many random starts to try for each board. On a narrow board, some allow no fair layout.
const STARTS_TRIED: usize = 30;

/// Boards are generated and printed in batches of about this many cells.
const CELLS_AT_ONCE: usize = 200_000;

pub(super) fn run(args: GenerateArgs, out: &mut impl Write) -> Result<(), Error> {
    let (size, mines, first_click) =
        dealt_board(&Settings { no_guess: Some(args.no_guess), ..args.deal.settings() })?;
    let format = args.format.format(args.json);
    if format == Format::Mbf && args.count > 1 {
        return Err(Error::OneBoardOnly);
    }
    let generator = generators(args.seed);
    let deal = |index| -> Result<BoardFile, DealError> {
        let rng = &mut generator(index);
        let budget = &mut Budget::new(Budget::FULL);
        let mut from_a_random_start = || {
            let deal = Deal { size, mines, first: rng.random_range(..size.area()), first_click };
            let layout = if args.no_guess { deal.no_guess(rng, budget)? } else { deal.any(rng) };
            Ok(BoardFile { layout, start: Some(deal.first) })
        };
        (1..STARTS_TRIED).fold(from_a_random_start(), |board, _| board.or_else(|_| from_a_random_start()))
    };
    if args.no_guess
        && !args.json
        && !matches!(format, Format::Tatham | Format::TathamMasked | Format::Discord)
    {
        report("this format drops the start, and a board needs no guess only from its start");
    }
    let bar = progress(args.count, "boards");
    let at_once = CELLS_AT_ONCE / size.area();
    for first in (0..args.count).step_by(at_once) {
        let indices = first..args.count.min(first.saturating_add(at_once as u64));
        let boards: Vec<BoardFile> =
            indices.into_par_iter().map(deal).inspect(|_| bar.inc(1)).collect::<Result<_, _>>()?;
        bar.suspend(|| {
            for board in boards {
                let content = write_board(&board, format);
                warn_of_chat_limits(&content, format);
                match format {
                    _ if args.json => {
                        let start = board.start.map(|start| size.pos(start));
                        writeln!(out, "{}", serde_json::json!({"board": text_of(&content), "start": start}))?;
                    }
                    Format::Grid | Format::Mine | Format::Discord if args.count > 1 => {
                        writeln!(out, "{}\n", text_of(&content))?
                    }
                    _ => out.write_all(&content)?,
                }
            }
            out.flush()
        })?;
    }
    Ok(())
}
