//! The one sentence that says what is going on, and what is ours to do.

use sapper_protocol::minesweeper::{Mode, cell};
use sapper_protocol::{Phase, Role};

use super::ending::ending;
use super::people::names;
use crate::game::view::{Seen, list};
use crate::game::{kinds, tutorial};

pub(crate) fn headline(seen: &Seen) -> String {
    let game = seen.game();
    let own_words = kinds::of(seen).and_then(|other| other.headline(seen));
    match (own_words.or(tutorial::advice(seen).map(|advice| advice.text)), &game.result, game.starts_ms) {
        (Some(own_words), ..) => own_words,
        (_, Some(result), _) => ending(seen, result),
        (.., Some(starts_ms)) => format!("Get set: {}...", seen.seconds_to(starts_ms).clamp(1, 3)),
        _ if game.phase == Phase::Laying => laying(seen),
        _ if game.phase == Phase::Waiting => waiting(seen),
        _ => playing(seen),
    }
}

fn laying(seen: &Seen) -> String {
    let (details, layers) = (seen.details(), names(seen, |member| member.role == Role::Layer));
    let is_unfair = details.verdict.as_ref().is_some_and(|verdict| !verdict.fair);
    match seen.game().role {
        Role::Layer if details.mines_left > 0 => {
            format!("Hide your mines: {} of {} to go.", details.mines_left, details.mines)
        }
        Role::Layer if seen.lacks_only_start() => {
            "All mines are laid. Choose where the sweeper starts.".into()
        }
        Role::Layer if details.rules.fair && is_unfair => {
            "Only a fair board can be sealed. Move some mines, or repair.".into()
        }
        Role::Layer => "All mines are laid. Seal the board when you like it.".into(),
        _ if !layers.is_empty() => {
            format!("{} {} laying the mines.", list(&layers), if layers.len() > 1 { "are" } else { "is" })
        }
        Role::Sweeper if details.mode == Mode::Crossfire => "Sealed. Waiting for a friend to join.".into(),
        _ => "Waiting for someone to join and lay the mines.".into(),
    }
}

fn waiting(seen: &Seen) -> String {
    let details = seen.details();
    if !seen.is_asked() {
        let unready = names(seen, |member| member.role != Role::Watcher && !member.ready);
        let awaited =
            if unready.is_empty() { "a friend to join".into() } else { list(&unready) + " to be ready" };
        return format!("{}Waiting for {awaited}.", if details.mode == Mode::Duel { "Sealed. " } else { "" });
    }
    String::from(match details.mode {
        Mode::Race => "The same board for everyone, and the first to clear it wins. Are you ready?",
        Mode::Flags => "Take turns to find the mines. More than half of them wins. Are you ready?",
        Mode::Crossfire => "Both boards are sealed, and the first to clear one wins. Are you ready?",
        Mode::Daily => "One board a day for everyone. Only a first attempt is ranked. Are you ready?",
        _ if details.rules.fair => {
            "The board is sealed, and needs no guess. Your clock starts when you are ready."
        }
        _ => "The board is sealed. Your clock starts when you are ready.",
    })
}

fn playing(seen: &Seen) -> String {
    let (details, is_sweeper) = (seen.details(), seen.game().role == Role::Sweeper);
    let sweeper =
        || names(seen, |member| member.role == Role::Sweeper).pop().unwrap_or_else(|| "Someone".into());
    String::from(match (seen.game().turn, details.mode) {
        (Some(player), _) if player == seen.me => "Your turn: find a mine.",
        (Some(player), _) => return format!("It is {}'s turn.", seen.name(player)),
        _ if details.paused => "Paused. The clock stands, and this round sets no record.",
        (_, Mode::Race) if !is_sweeper => "The race is on. The board stays hidden until it is over.",
        (_, Mode::Crossfire) if !is_sweeper => "Each is sweeping the other's board.",
        (_, Mode::Coop) if !is_sweeper => "They are sweeping together.",
        (_, Mode::Daily) if !is_sweeper => "Today's board is being swept, and stays hidden from watchers.",
        _ if !is_sweeper => return format!("{} is sweeping.", sweeper()),
        _ if details.out => "You are out, but stay: if nobody clears the board, the most open cells win.",
        _ if seen.frozen_seconds() > 0 => {
            return format!("A mine! You are frozen for {} s.", seen.frozen_seconds());
        }
        _ if details.check_again => "As many flags as mines, but some are wrong: check again.",
        _ if let Some(words) = rival_out(seen) => return words,
        (_, Mode::Race | Mode::Crossfire) => "Be the first to open every safe cell.",
        _ if details.rules.win_by_flags => "Open every safe cell, or flag every mine.",
        _ => "Open every cell that holds no mine.",
    })
}

/// In crossfire each sees the other hit a mine.
fn rival_out(seen: &Seen) -> Option<String> {
    let details = seen.details();
    let is_out = details.rules.freeze_ms.is_none() && seen.second_board()?.cells().contains(&cell::EXPLODED);
    let (rival, opened) = (details.rival.filter(|_| is_out)?, details.progress.as_ref()?);
    let way_on = match opened.get(&seen.me) > opened.get(&rival) {
        true => "You are ahead, and will win however far you get.",
        false => "Open more cells than they did, and you win.",
    };
    Some(format!("{} is out. {way_on}", seen.name(rival)))
}
