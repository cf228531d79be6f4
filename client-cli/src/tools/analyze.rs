//! `sapper analyze`.

use std::io::{self, Write};

use sapper_games::Budget;
use sapper_games::minefield::formats::BoardFile;
use sapper_games::minefield::{Clicks, judge};
use sapper_guide::analysis;
use sapper_protocol::minesweeper::{Verdict, cell};
use sapper_protocol::{Pos, Size};
use serde::Serialize;

use crate::ui::plain::grid;

/// A board's measurements and verdict, as `--json` prints them.
#[serde_with::skip_serializing_none]
#[derive(Serialize)]
struct BoardReport {
    #[serde(flatten)]
    size: Size,
    mines: usize,
    rows: Vec<String>,
    bv3: usize,
    openings: usize,
    start: Option<Pos>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
}

pub(super) fn run(
    BoardFile { layout, start }: &BoardFile,
    json: bool,
    out: &mut impl Write,
) -> io::Result<()> {
    let size = layout.size();
    let clicks = Clicks::of(layout);
    let analysis = BoardReport {
        size,
        mines: layout.mines(),
        rows: layout.rows(),
        bv3: clicks.bv3(),
        openings: clicks.openings.len(),
        start: start.map(|start| size.pos(start)),
        verdict: start.map(|start| judge(layout, start, &mut Budget::new(Budget::FULL))),
    };
    if json {
        return writeln!(out, "{}", serde_json::to_value(analysis)?);
    }
    let shown = |pos| match layout.board().get(pos) {
        _ if analysis.start == Some(pos) => 'S',
        Some(cell::MINE) => '*',
        _ => '.',
    };
    grid(size, 1, |pos| shown(pos).into()).iter().try_for_each(|line| writeln!(out, "{line}"))?;
    let mines = sapper_protocol::count(analysis.mines, "mine");
    let openings = sapper_protocol::count(analysis.openings, "opening");
    writeln!(out, "{size}, {mines}, 3BV {}, {openings}.", analysis.bv3)?;
    let sentences = match &analysis.verdict {
        Some(verdict) => analysis::verdict(verdict, analysis.mines).iter().map(|note| note.at(0)).collect(),
        None => vec!["To see whether it needs a guess, name the first cell with --start.".into()],
    };
    sentences.iter().try_for_each(|sentence| writeln!(out, "{sentence}"))
}
