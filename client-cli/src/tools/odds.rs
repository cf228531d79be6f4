//! `sapper odds`.

use std::io::Write;

use sapper_games::Budget;
use sapper_games::minefield::{VisibleBoard, hint, probabilities};
use sapper_guide::analysis;

use crate::error::Error;

use crate::ui::plain::odds_grid;

pub(super) fn run(visible: &VisibleBoard, json: bool, out: &mut impl Write) -> Result<(), Error> {
    let probabilities = probabilities(visible, &mut Budget::new(Budget::FULL))?;
    if json {
        return Ok(writeln!(out, "{}", serde_json::json!({"probabilities": probabilities}))?);
    }
    let best = hint(visible, &mut Budget::new(Budget::FULL)).ok().map(|hint| analysis::hint(&hint));
    Ok(odds_grid(visible.field(), &probabilities)
        .into_iter()
        .chain(best)
        .try_for_each(|line| writeln!(out, "{line}"))?)
}
