//! The commands of the moment. One list feeds the input, the bottom line and the help, so they agree.

use sapper_protocol::Phase;
use sapper_protocol::minesweeper::Mode;

use crate::game::view::Seen;
use crate::game::{kinds, story};
use crate::storage::settings::Command;

/// They always apply, and only the help lists them.
pub(super) const MOVES: [Command; 9] = {
    use Command::{Bottom, Down, GoTo, Left, Right, RowEnd, RowStart, Top, Up};
    [Left, Down, Up, Right, RowStart, RowEnd, Top, Bottom, GoTo]
};

/// The most needed first, since a narrow screen shows only some.
pub(in crate::ui::tui) fn offers(seen: &Seen, is_walking: bool) -> Vec<(Command, &'static str)> {
    let (details, phase) = (seen.details(), seen.game().phase);
    let (is_laying, is_sweeping, is_over) = (seen.is_laying(), seen.is_sweeping(), phase == Phase::Over);
    let is_unfair = details.verdict.as_ref().is_some_and(|verdict| !verdict.fair);
    let is_playing = phase == Phase::Playing && seen.is_seated();
    let (is_placing, is_minesweeper) = (seen.is_placing(), seen.is_minesweeper());
    let has_details = !story::remarks(seen).is_empty() || seen.odds.is_some() || !seen.chat().is_empty();
    let again = match details.mode {
        Mode::Duel => "swap and play again",
        Mode::Daily => "try again",
        Mode::Solo => "new game",
        _ => "play again",
    };
    let all = [
        (seen.claim().is_some_and(|(_, seconds)| seconds == 0), Command::Claim, story::claim(seen)),
        (!seen.is_seated() && seen.room().free_seat, Command::Sit, "take the free seat"),
        (is_laying, Command::Open, if seen.lacks_only_start() { "start/lift" } else { "mine" }),
        (is_laying && is_unfair, Command::Repair, "repair"),
        (is_laying, Command::Start, "start"),
        (is_placing, Command::Open, "place/lift"),
        (is_placing, Command::Rotate, "rotate"),
        (is_laying || is_placing, Command::Fill, "fill"),
        (is_laying || is_placing, Command::Seal, "seal"),
        (is_laying, Command::Undo, "undo"),
        (is_laying || is_placing, Command::Clear, "clear"),
        // Not Space: pressed twice, it would open whatever lies under the cursor.
        (phase == Phase::Waiting && seen.is_asked(), Command::Ready, "ready"),
        (is_sweeping, Command::Open, if is_walking { "open" } else { "open/chord" }),
        (
            is_playing && seen.game().turn.is_some(),
            Command::Open,
            kinds::of(seen).map_or("open", |game| game.verb()),
        ),
        (seen.may_bomb(), Command::Bomb, "bomb"),
        (is_sweeping, Command::Flag, "flag"),
        (is_sweeping && is_walking, Command::Chord, "chord underfoot"),
        (is_sweeping && details.rules.hints, Command::Hint, "hint"),
        (is_sweeping && details.rules.hints, Command::Odds, "odds"),
        (is_over && seen.is_seated(), Command::Again, again),
        (is_over && seen.game().clock.is_some() && details.mode != Mode::Daily, Command::Replay, "replay"),
        (story::daily_line(seen).is_some(), Command::Invite, "copy result"),
        (is_over && has_details, Command::Details, "details"),
        (seen.server.is_some() && story::daily_line(seen).is_none(), Command::Invite, "invite"),
        (
            is_playing && seen.is_under_way() && details.mode == Mode::Solo,
            Command::Pause,
            if details.paused { "go on" } else { "pause" },
        ),
        (seen.is_host() && seen.room().free_seat, Command::Bot, "bot"),
        (seen.is_host() && phase != Phase::Playing && !seen.is_lesson, Command::ChangeGame, "change game"),
        (seen.server.is_some(), Command::Chat, "chat"),
        (is_minesweeper && !seen.is_lesson, Command::View, if is_walking { "map" } else { "walk" }),
        (is_playing, Command::Resign, "resign"),
        (is_sweeping && !is_walking, Command::NextCell, "next cell"),
        (is_sweeping && seen.is_under_way(), Command::Mark, "mark"),
        (
            is_sweeping && seen.is_host() && !seen.is_under_way() && !seen.is_lesson,
            Command::ChangeGame,
            "change game",
        ),
        (is_over && seen.layout().is_some(), Command::Save, "save board"),
        (seen.has_company(), Command::People, "people"),
        (!is_over && has_details, Command::Details, "details"),
        (true, Command::Help, "keys"),
        (true, Command::Quit, "quit"),
    ];
    all.into_iter().filter(|offer| offer.0).map(|(_, command, label)| (command, label)).collect()
}
