//! The commands of the moment. One list feeds the input, the bottom line and the help, so they agree.

use sapper_protocol::Phase;
use sapper_protocol::minesweeper::Mode;

use crate::game::view::RoomView;
use crate::game::{kinds, story};
use crate::storage::settings::Command;

/// They always apply, and only the help lists them.
pub(super) const MOVES: [Command; 9] = {
    use Command::{Bottom, Down, GoTo, Left, Right, RowEnd, RowStart, Top, Up};
    [Left, Down, Up, Right, RowStart, RowEnd, Top, Bottom, GoTo]
};

/// The most needed first, since a narrow screen shows only some.
pub(in crate::ui::tui) fn offers(view: &RoomView, is_walking: bool) -> Vec<(Command, &'static str)> {
    let details = view.details();
    let phase = view.game().phase;
    let is_laying = view.is_laying();
    let is_sweeping = view.is_sweeping();
    let is_over = phase == Phase::Over;
    let is_unfair = details.verdict.as_ref().is_some_and(|verdict| !verdict.fair);
    let is_playing = phase == Phase::Playing && view.is_seated();
    let is_placing = view.is_placing();
    let is_minesweeper = view.is_minesweeper();
    let has_details = !story::remarks(view).is_empty() || view.odds.is_some() || !view.chat().is_empty();
    let again = match details.mode {
        Mode::Duel => "swap and play again",
        Mode::Daily => "try again",
        Mode::Solo => "new game",
        _ => "play again",
    };
    let all = [
        (view.claim().is_some_and(|(_, seconds)| seconds == 0), Command::Claim, story::claim(view)),
        (!view.is_seated() && view.room().free_seat, Command::Sit, "take the free seat"),
        (is_laying, Command::Open, if view.lacks_only_start() { "start/lift" } else { "mine" }),
        (is_laying && is_unfair, Command::Repair, "repair"),
        (is_laying, Command::Start, "start"),
        (is_placing, Command::Open, "place/lift"),
        (is_placing, Command::Rotate, "rotate"),
        (is_laying || is_placing, Command::Fill, "fill"),
        (is_laying || is_placing, Command::Seal, "seal"),
        (is_laying, Command::Undo, "undo"),
        (is_laying || is_placing, Command::Clear, "clear"),
        // Not Space: pressed twice, it would open whatever lies under the cursor.
        (phase == Phase::Waiting && view.is_asked(), Command::Ready, "ready"),
        (is_sweeping, Command::Open, if is_walking { "open" } else { "open/chord" }),
        (
            is_playing && view.game().turn.is_some(),
            Command::Open,
            kinds::of(view).map_or("open", |game| game.verb()),
        ),
        (view.may_bomb(), Command::Bomb, "bomb"),
        (is_sweeping, Command::Flag, "flag"),
        (is_sweeping && is_walking, Command::Chord, "chord underfoot"),
        (is_sweeping && details.rules.hints, Command::Hint, "hint"),
        (is_sweeping && details.rules.hints, Command::Odds, "odds"),
        (is_over && view.is_seated(), Command::Again, again),
        (is_over && view.game().clock.is_some() && details.mode != Mode::Daily, Command::Replay, "replay"),
        (story::daily_line(view).is_some(), Command::Invite, "copy result"),
        (is_over && has_details, Command::Details, "details"),
        (view.server.is_some() && story::daily_line(view).is_none(), Command::Invite, "invite"),
        (
            is_playing && view.is_under_way() && details.mode == Mode::Solo,
            Command::Pause,
            if details.paused { "go on" } else { "pause" },
        ),
        (view.is_host() && view.room().free_seat, Command::Bot, "bot"),
        (view.is_host() && phase != Phase::Playing && !view.is_lesson, Command::ChangeGame, "change game"),
        (view.server.is_some(), Command::Chat, "chat"),
        (is_minesweeper && !view.is_lesson, Command::View, if is_walking { "map" } else { "walk" }),
        (is_playing, Command::Resign, "resign"),
        (is_sweeping && !is_walking, Command::NextCell, "next cell"),
        (is_sweeping && view.is_under_way(), Command::Mark, "mark"),
        (
            is_sweeping && view.is_host() && !view.is_under_way() && !view.is_lesson,
            Command::ChangeGame,
            "change game",
        ),
        (is_over && view.layout().is_some(), Command::Save, "save board"),
        (view.has_company(), Command::People, "people"),
        (!is_over && has_details, Command::Details, "details"),
        (true, Command::Help, "keys"),
        (true, Command::Quit, "quit"),
    ];
    all.into_iter().filter(|offer| offer.0).map(|(_, command, label)| (command, label)).collect()
}
