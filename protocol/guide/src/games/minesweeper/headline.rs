//! What is going on in a Minesweeper round.

use sapper_protocol::minesweeper::{Mode, RIVAL, State, cell};
use sapper_protocol::{Phase, Role};

use super::ending::{ending, own_cells};
use super::{drafting, is_laying, race};
use crate::model::{Countdown, Line, Tone};
use crate::phrases::list;
use crate::view::MemberView;

pub(super) fn headline(state: &State, view: &MemberView) -> Option<Line> {
    match view.game.phase {
        Phase::Laying if is_laying(view) => Some(drafting::headline(state, view)),
        Phase::Laying => Some(laying(state, view).into()),
        Phase::Waiting if view.is_awaited() => Some(invitation(state).into()),
        Phase::Waiting if let (Mode::Duel, Some(absent)) = (state.mode, view.absent_opponent()) => Some(
            format!("Sealed. You can go: {} finds your board here when they come back.", view.name(absent))
                .into(),
        ),
        Phase::Waiting if state.mode == Mode::Duel => Some(format!("Sealed. {}", view.waiting_for()).into()),
        Phase::Playing => playing(state, view),
        Phase::Over => ending(state, view).map(Line::from),
        _ => None,
    }
}

fn laying(state: &State, view: &MemberView) -> String {
    let layers = view.names_of_players(|member| member.role == Role::Layer);
    match view.game.role {
        _ if state.mode == Mode::Editor => {
            "A puzzle is being drawn here, and stays hidden from watchers.".into()
        }
        _ if !layers.is_empty() => {
            format!("{} {} laying the mines.", list(&layers), if layers.len() > 1 { "are" } else { "is" })
        }
        Role::Sweeper if state.mode == Mode::Crossfire => "Sealed. Waiting for a friend to join.".into(),
        _ => "Waiting for someone to join and lay the mines.".into(),
    }
}

fn invitation(state: &State) -> &'static str {
    match state.mode {
        Mode::Race if state.rules.everyone_finishes => {
            "The same board for everyone, and every place scores. Are you ready?"
        }
        Mode::Race => "The same board for everyone, and the first to clear it wins. Are you ready?",
        Mode::Flags => "Take turns to find the mines. More than half of them wins. Are you ready?",
        Mode::Crossfire => "Both boards are sealed, and the first to clear one wins. Are you ready?",
        Mode::Daily => "One board a day for everyone. Only a first attempt is ranked. Are you ready?",
        Mode::Puzzle => "Your clock starts when you are ready.",
        _ if state.rules.fair => {
            "The board is sealed, and needs no guess. Your clock starts when you are ready."
        }
        _ => "The board is sealed. Your clock starts when you are ready.",
    }
}

fn playing(state: &State, view: &MemberView) -> Option<Line> {
    Some(match view.game.turn {
        Some(_) => view.has_turn().then_some("Your turn: find a mine.")?.into(),
        _ if state.paused => "Paused. The clock stands, and this round sets no record.".into(),
        _ if view.game.role != Role::Sweeper || race::sits_out(state, view) => watching(state, view).into(),
        _ if state.out => race::waiting_for_others(state, view),
        _ => Line {
            countdown: state.frozen_until_ms.map(|until_ms| Countdown {
                until_ms,
                before: "A mine! You are frozen for ".into(),
                after: " s.",
                tone: Tone::Bad,
            }),
            ..sweeping(state, view).into()
        },
    })
}

fn watching(state: &State, view: &MemberView) -> String {
    match state.mode {
        Mode::Race if !view.is_seated() => {
            "The race is on, and you are watching. A seat may be free once it is over.".into()
        }
        Mode::Race => "The race is on. The board stays hidden until it is over.".into(),
        Mode::Crossfire => "Each is sweeping the other's board.".into(),
        Mode::Puzzle => "A puzzle is being swept, and stays hidden from watchers.".into(),
        Mode::Coop => "They are sweeping together.".into(),
        Mode::Daily => "Today's board is being swept, and stays hidden from watchers.".into(),
        _ => {
            let sweeper = view.names_of_players(|member| member.role == Role::Sweeper).pop();
            format!("{} is sweeping.", sweeper.as_deref().unwrap_or("Someone"))
        }
    }
}

fn sweeping(state: &State, view: &MemberView) -> String {
    String::from(match state.mode {
        _ if state.check_again => "As many flags as mines, but some are wrong: check again.",
        _ if let Some(words) = rival_out(state, view) => return words,
        _ if state.rules.everyone_finishes => "Open every safe cell, as fast as you can.",
        Mode::Race | Mode::Crossfire => "Be the first to open every safe cell.",
        _ if state.rules.win_by_flags => "Open every safe cell, or flag every mine.",
        _ => "Open every cell that holds no mine.",
    })
}

/// In crossfire each player sees the other hit a mine.
fn rival_out(state: &State, view: &MemberView) -> Option<String> {
    let is_out = state.rules.freeze_ms.is_none() && view.board(RIVAL)?.cells().contains(&cell::EXPLODED);
    let rival = state.rival.filter(|_| is_out)?;
    let opened = |player| Some(own_cells(state, player, *state.progress.as_ref()?.get(&player)?));
    let way_on = if opened(view.me?) > opened(rival) {
        "You are ahead, and will win however far you get."
    } else {
        "Open more cells than they did beyond the start, and you win."
    };
    Some(format!("{} is out. {way_on}", view.name(rival)))
}
