//! The puzzles that come with the server, so that its list is never empty.
//!
//! In `starters.txt` each has a line with its code and title, a line with its message, and its rows:
//! `*` is a mine of the picture, `+` one that only makes it fair, and `S` the start.

use sapper_games::Budget;
use sapper_games::minefield::{DealtBoard, Layout, judge};

use super::PuzzleTexts;
use crate::room::ClientInfo;
use crate::services::Services;
use crate::store::{NewPuzzle, STARTER_AUTHOR, StoreError};

/// Adds them to a database that has never had them. After a failure, the next look-up tries again.
pub(super) async fn add_once(services: &Services) {
    let add = async || {
        let archive = services.store.archive();
        if !archive.has_starters().await? {
            archive.add_starters(&services.pools.moves.run(Default::default(), read_all).await).await?;
        }
        Ok::<(), StoreError>(())
    };
    if let Err(error) = services.starters.get_or_try_init(add).await {
        services.report(&error, None);
    }
}

/// The first one counts as the newest, so that the list begins with the easiest.
fn read_all(budget: &mut Budget) -> Vec<NewPuzzle> {
    let puzzles: Vec<_> =
        include_str!("starters.txt").split("\n\n").filter_map(|text| read(text, budget)).collect();
    puzzles.into_iter().rev().zip(1..).map(|(puzzle, made_ms)| NewPuzzle { made_ms, ..puzzle }).collect()
}

fn read(text: &str, budget: &mut Budget) -> Option<NewPuzzle> {
    let lines: Vec<&str> = text.lines().collect();
    let [heading, message, rows @ ..] = &lines[..] else { return None };
    let (code, title) = heading.split_once(' ')?;
    let layout = Layout::from_rows(
        &rows.iter().map(|row| row.replace('+', "*").replace('S', ".")).collect::<Vec<_>>(),
    )
    .ok()?;
    let size = layout.size();
    let cells = rows.concat();
    let start = cells.find('S')?;
    let verdict = judge(&layout, start, budget);
    let author = ClientInfo {
        player: STARTER_AUTHOR,
        name: "Sapper".into(),
        preferences: Default::default(),
        origin: Default::default(),
    };
    let texts = PuzzleTexts::new(Some(title), Some(message), true).ok()?;
    let puzzle = texts.into_puzzle(
        code.parse().ok()?,
        &author,
        DealtBoard::given(layout, Some(size.pos(start))),
        &verdict,
    );
    Some(NewPuzzle { filler: cells.match_indices('+').map(|(cell, _)| size.pos(cell)).collect(), ..puzzle })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dozen_are_fair_and_run_from_easy_to_devious() {
        let grade = |NewPuzzle { listing, .. }: &NewPuzzle| {
            sapper_guide::analysis::grade(listing.difficulty.unwrap(), listing.mines)
        };
        let mut grades: Vec<_> = read_all(&mut Budget::new(Budget::FULL)).iter().rev().map(grade).collect();
        assert_eq!(grades.len(), 12);
        grades.dedup();
        assert_eq!(grades, ["easy", "moderate", "tricky", "hard", "devious"]);
    }
}
