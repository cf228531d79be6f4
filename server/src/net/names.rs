//! Puts each player's current name into the answer to a look-up.

use sapper_protocol::{Place, PlayerId, RoundSummary, ServerMessage};

use crate::store::{Archive, StoreError};

type Name<'a> = (PlayerId, &'a mut String);

pub(super) async fn update(archive: Archive<'_>, answer: &mut ServerMessage) -> Result<(), StoreError> {
    let mentions = names_in(answer);
    if !mentions.is_empty() {
        let current = archive.names(mentions.iter().map(|mention| mention.0).collect()).await?;
        for (player, name) in mentions {
            if let Some(current) = current.get(&player) {
                name.clone_from(current);
            }
        }
    }
    Ok(())
}

fn names_in(answer: &mut ServerMessage) -> Vec<Name<'_>> {
    match answer {
        ServerMessage::MyGames { games, .. } => {
            games.iter_mut().flat_map(|game| &mut game.last).flat_map(of_round).collect()
        }
        ServerMessage::Records(records) => {
            let rivals = records.rivals.iter_mut().map(|rival| (rival.player, &mut rival.name));
            rivals.chain(records.recent.iter_mut().flat_map(of_round)).collect()
        }
        ServerMessage::Rounds(history) => history.rounds.iter_mut().flat_map(of_round).collect(),
        ServerMessage::Leaderboard { rankings } => {
            rankings.iter_mut().flat_map(|ranking| &mut ranking.places).map(of_place).collect()
        }
        ServerMessage::Daily(daily) => daily.ranking.places.iter_mut().map(of_place).collect(),
        ServerMessage::Puzzle(puzzle) => {
            let (trying, attempts) =
                puzzle.report.as_mut().map(|report| (&mut report.trying, &mut report.attempts)).unzip();
            let players = puzzle.cleared_by.iter_mut().chain(trying.into_iter().flatten());
            let places =
                puzzle.places.iter_mut().chain(&mut puzzle.own).chain(attempts.into_iter().flatten());
            players.map(|it| (it.player, &mut it.name)).chain(places.map(of_place)).collect()
        }
        _ => Vec::new(),
    }
}

fn of_place(place: &mut Place) -> Name<'_> {
    (place.player, &mut place.name)
}

fn of_round(round: &mut RoundSummary) -> impl Iterator<Item = Name<'_>> {
    round.players.iter_mut().map(|entrant| (entrant.player, &mut entrant.name))
}
