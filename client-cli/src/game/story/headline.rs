//! The one sentence that says what is going on, and what is ours to do.

use sapper_protocol::minesweeper::{Mode, cell};
use sapper_protocol::{Phase, Role};

use super::ending::ending;
use super::people::names;
use crate::game::view::{RoomView, list};
use crate::game::{kinds, tutorial};

pub(crate) fn headline(view: &RoomView) -> String {
    let game = view.game();
    let own_words = kinds::of(view).and_then(|other| other.headline(view));
    match (own_words.or(tutorial::advice(view).map(|advice| advice.text)), &game.result, game.starts_ms) {
        (Some(own_words), ..) => own_words,
        (_, Some(result), _) => ending(view, result),
        (.., Some(starts_ms)) => format!("Get set: {}...", view.seconds_to(starts_ms).clamp(1, 3)),
        _ if game.phase == Phase::Laying => laying(view),
        _ if game.phase == Phase::Waiting => waiting(view),
        _ => playing(view),
    }
}

fn laying(view: &RoomView) -> String {
    let details = view.details();
    let layers = names(view, |member| member.role == Role::Layer);
    let is_unfair = details.verdict.as_ref().is_some_and(|verdict| !verdict.fair);
    match view.game().role {
        Role::Layer if details.mines_left > 0 => {
            format!("Hide your mines: {} of {} to go.", details.mines_left, details.mines)
        }
        Role::Layer if view.lacks_only_start() => {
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

fn waiting(view: &RoomView) -> String {
    let details = view.details();
    if !view.is_asked() {
        let unready = names(view, |member| member.role != Role::Watcher && !member.ready);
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

fn playing(view: &RoomView) -> String {
    let details = view.details();
    let is_sweeper = view.game().role == Role::Sweeper;
    let sweeper =
        || names(view, |member| member.role == Role::Sweeper).pop().unwrap_or_else(|| "Someone".into());
    String::from(match (view.game().turn, details.mode) {
        (Some(player), _) if player == view.me => "Your turn: find a mine.",
        (Some(player), _) => return format!("It is {}'s turn.", view.name(player)),
        _ if details.paused => "Paused. The clock stands, and this round sets no record.",
        (_, Mode::Race) if !is_sweeper => "The race is on. The board stays hidden until it is over.",
        (_, Mode::Crossfire) if !is_sweeper => "Each is sweeping the other's board.",
        (_, Mode::Coop) if !is_sweeper => "They are sweeping together.",
        (_, Mode::Daily) if !is_sweeper => "Today's board is being swept, and stays hidden from watchers.",
        _ if !is_sweeper => return format!("{} is sweeping.", sweeper()),
        _ if details.out => "You are out, but stay: if nobody clears the board, the most open cells win.",
        _ if view.frozen_seconds() > 0 => {
            return format!("A mine! You are frozen for {} s.", view.frozen_seconds());
        }
        _ if details.check_again => "As many flags as mines, but some are wrong: check again.",
        _ if let Some(words) = rival_out(view) => return words,
        (_, Mode::Race | Mode::Crossfire) => "Be the first to open every safe cell.",
        _ if details.rules.win_by_flags => "Open every safe cell, or flag every mine.",
        _ => "Open every cell that holds no mine.",
    })
}

/// In crossfire each sees the other hit a mine.
fn rival_out(view: &RoomView) -> Option<String> {
    let details = view.details();
    let is_out = details.rules.freeze_ms.is_none() && view.second_board()?.cells().contains(&cell::EXPLODED);
    let rival = details.rival.filter(|_| is_out)?;
    let opened = details.progress.as_ref()?;
    let way_on = match opened.get(&view.me) > opened.get(&rival) {
        true => "You are ahead, and will win however far you get.",
        false => "Open more cells than they did, and you win.",
    };
    Some(format!("{} is out. {way_on}", view.name(rival)))
}
