//! Puts the guide together from the game's part and from what all games share.

mod offers;
pub(crate) mod roster;
mod status;

use sapper_protocol::{Phase, Role};

use crate::games;
use crate::model::{Guide, Note, Tool};
use crate::phrases::paragraph;
use crate::view::MemberView;

/// What to tell and offer the member whose view this is. `None` for a game from a newer server.
pub fn guide(view: &MemberView) -> Option<Guide> {
    let game = games::of(&view.game.details)?;
    let traits = game.traits(view);
    let tools = game.tools(view);
    let absence = status::absence(view, traits);
    let is_called = view.is_in(Phase::Waiting)
        && view.is_awaited()
        && !traits.is_solitary
        && (traits.has_roles || view.game.round > 1);
    let has_company = view.players().len() > 1;
    let is_to_lay =
        view.is_in(Phase::Laying) && view.game.role == Role::Layer && view.game.round > 1 && has_company;
    let is_asked_again = view.is_in(Phase::Over)
        && view.is_awaited()
        && view
            .players()
            .iter()
            .any(|&(player, member)| member.ready && member.bot.is_none() && !view.sits_out(player));
    let departure = status::departure(view);
    let rematch = status::rematch(view);
    // A bot always wants another round, so that is no news.
    let is_rematch_news = is_asked_again || (view.is_seated() && !view.is_awaited());
    let lead = paragraph([departure.clone(), rematch.clone().filter(|_| is_rematch_news), game.lead(view)]);
    let of_room = [absence, departure.map(Note::text), rematch.map(Note::text)];
    Some(Guide {
        title: game.title(view),
        round: (!traits.is_solitary).then_some(traits.series_round.unwrap_or(view.game.round)),
        headline: status::headline(view, game),
        notes: of_room.into_iter().flatten().chain(game.notes(view)).collect(),
        lead,
        roster: roster::roster(view, game),
        watching: roster::watching(view),
        score: roster::score(view, traits),
        time_limit_ms: traits.time_limit_ms,
        boards: game.boards(view),
        captions: game.captions(view),
        needs_start: traits.needs_start,
        blocked: status::blocked(view).filter(|_| tools.is_empty()).map(String::from),
        tools: tools.into_iter().map(Tool::from).collect(),
        offers: offers::for_round(view, game),
        room_offers: offers::for_room(view, traits),
        is_my_move: view.has_turn()
            || is_called
            || is_to_lay
            || is_asked_again
            || (view.is_seated() && view.game.starts_ms.is_some()),
        chat_notice: (view.is_in(Phase::Playing) && !view.is_seated())
            .then_some("players hear you after the round"),
        invitation: (!traits.is_for_puzzle).then_some(if view.room.locked {
            "The room is locked, so its link lets nobody new in"
        } else if view.room.free_seat {
            "Invite a friend"
        } else {
            "Invite a watcher"
        }),
        mines: traits.mines,
        shows_scoreboard: traits.shows_scoreboard,
        look_up: game.look_up(view),
        concealed: game.concealed(view),
        rules: game.rules(),
        primer: game.primer(view),
        lesson: game.lesson(view),
        shows_link: offers::wants_company(view, traits),
        absence_warning: status::absence_warning(view, traits),
    })
}
