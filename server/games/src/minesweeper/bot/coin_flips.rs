//! Coin flips (50/50s): cells that no number will ever tell apart.

use crate::Budget;
use crate::minefield::solver::{Odds, Position, Status};

/// A pair counts as a potential coin flip if at most this many more mines would wall it off.
const MINES_MISSING: usize = 2;

/// A cell that must be guessed eventually at the same odds, and so is best guessed now.
pub(super) fn unavoidable(position: &Position) -> Option<usize> {
    let at_most_one_mine = |a, b| {
        let mut shared = position.around(a).into_iter().filter(|clue| position.around(b).contains(clue));
        shared.any(|clue| position[clue].is_clue() && position[clue].need == 1)
    };
    let walled_pair =
        pairs(position).find(|&(a, b)| witnesses(position, a, b).next().is_none() && at_most_one_mine(a, b));
    let is_live = |&spot: &usize| position[spot].room > 1;
    let chain = || position.clues().find_map(|clue| blind_chain(position, clue)?.into_iter().find(is_live));
    walled_pair.map(|(a, _)| a).filter(is_live).or_else(chain)
}

/// A factor for each spot that rewards opening it: if it is safe, that rules out a potential coin flip there.
pub(super) fn bonuses(position: &Position, odds: &Odds, budget: &mut Budget) -> Vec<f64> {
    let mut bonuses = vec![1.0; position.spot(position.size().area())];
    for (a, b) in pairs(position).filter(|&(a, b)| !position.is_interior(a) || !position.is_interior(b)) {
        let missing: Vec<usize> = witnesses(position, a, b).collect();
        if missing.len() > MINES_MISSING
            || missing.iter().any(|&spot| position[spot].status != Status::Unknown)
        {
            continue;
        }
        let mut flip = position.clone();
        flip.conclude_all(missing.iter().map(|&spot| (spot, true)).chain([(a, true), (b, false)]).collect());
        if let Ok(lost) = Odds::after_simple_steps(&mut flip, budget) {
            let chance_lost = (lost.ln_layouts - odds.ln_layouts).exp();
            missing.into_iter().chain([a, b]).for_each(|spot| bonuses[spot] += 0.9 * chance_lost);
        }
    }
    bonuses
}

/// Unknown cells side by side, or one above the other.
fn pairs(position: &Position) -> impl Iterator<Item = (usize, usize)> {
    let pairs =
        position.spots(Status::Unknown).flat_map(|spot| [(spot, spot + 1), (spot, spot + position.stride())]);
    pairs.filter(|&(_, other)| position[other].status == Status::Unknown)
}

/// The cells that could tell `a` from `b`: they touch only one of the two, and may show a number.
fn witnesses(position: &Position, a: usize, b: usize) -> impl Iterator<Item = usize> {
    let along = b - a;
    let across = if along == 1 { position.stride() } else { 1 };
    let ends = [a - along, b + along].into_iter().flat_map(move |end| [end - across, end, end + across]);
    ends.filter(|&spot| can_tell(position, spot))
}

fn can_tell(position: &Position, spot: usize) -> bool {
    !matches!(position[spot].status, Status::Mine | Status::Border)
}

/// Follows a chain of numbers from `first`, each with one mine in two cells. Its cells have two possible,
/// alternating arrangements. Returns the cells if no number outside the chain can tell the two apart.
fn blind_chain(position: &Position, first: usize) -> Option<Vec<usize>> {
    let is_link =
        |clue: usize| position[clue].is_clue() && (position[clue].need, position[clue].room) == (1, 2);
    let start = position.unknown_around(first).next().filter(|_| is_link(first))?;
    let mut chain = vec![(start, 1)];
    let mut followed = 0;
    while let Some(&(spot, side)) = chain.get(followed) {
        followed += 1;
        let links = position.around(spot).into_iter().filter(|&clue| is_link(clue));
        for other in links.flat_map(|clue| position.unknown_around(clue)) {
            if chain.iter().all(|&(known, _)| known != other) {
                chain.push((other, -side));
            }
        }
    }
    let side_of = |spot| chain.iter().find(|&&(known, _)| known == spot).map_or(0, |&(_, side)| side);
    let sees_no_difference = |spot| position.unknown_around(spot).map(side_of).sum::<i32>() == 0;
    let mut outside =
        chain.iter().flat_map(|&(spot, _)| position.around(spot)).filter(|&spot| side_of(spot) == 0);
    let is_blind = chain.iter().map(|&(_, side)| side).sum::<i32>() == 0
        && outside.all(|spot| !can_tell(position, spot) || sees_no_difference(spot));
    is_blind.then(|| chain.iter().map(|&(spot, _)| spot).collect())
}
