//! The offers that all games share, and the questions that confirm them.

use sapper_protocol::{Action, ClientMessage, Phase, ReportKind, Role, Strength};

use super::status::{absent_players, claim, claim_label};
use crate::games::{GameGuide, Traits};
use crate::model::{Choice, Offer, OfferKind};
use crate::phrases::{list, paragraph};
use crate::view::MemberView;

pub(super) fn for_round(view: &MemberView, game: &dyn GameGuide) -> Vec<Offer> {
    let traits = game.traits(view);
    let mut offers = Vec::new();
    if !view.is_seated() && view.room.free_seat {
        let join = ClientMessage::Join { room: view.code.to_string(), watch: false };
        offers.push(Offer::request(OfferKind::Sit, "take the free seat", join).primary_if(true));
    }
    if let Some(claim) = view.room.unused_seat.filter(|_| !view.is_seated()) {
        let offer = Offer::request(OfferKind::Claim, "take the seat", ClientMessage::Claim).primary_if(true);
        offers.push(Offer { from_ms: Some(claim.from_ms), ..offer });
    }
    if view.is_in(Phase::Waiting) && view.is_awaited() {
        offers.push(Offer::act(OfferKind::Ready, "ready", Action::Ready).primary_if(true));
    }
    let own = game.offers(view);
    if view.is_in(Phase::Over)
        && view.is_seated()
        && !view.me.is_some_and(|me| view.sits_out(me))
        && !own.iter().any(|offer| offer.kind == OfferKind::LayNext)
    {
        let again = Offer::act(OfferKind::Again, traits.again_label.unwrap_or("play again"), Action::Again);
        let again = if traits.restarts_at_once { again.and_ready() } else { again };
        let is_next_step = !own.iter().any(|offer| offer.is_primary);
        offers.push(Offer { is_disabled: !view.is_awaited(), ..again.primary_if(is_next_step) });
    }
    if view.is_in(Phase::Over) && view.game.clock.is_some() && !traits.withholds_replay {
        let replay = ClientMessage::Replay { key: None, round: Some(view.game.round) };
        offers.push(Offer::request(OfferKind::Replay, "replay", replay));
    }
    offers.extend(own);
    offers.extend((!traits.is_for_puzzle).then(|| invite(view)));
    offers.extend(claim_offer(view, traits));
    if view.is_in(Phase::Playing) && view.is_seated() && !traits.is_done && !traits.sits_out {
        offers.push(resign(traits));
    }
    offers
}

pub(super) fn wants_company(view: &MemberView, traits: Traits) -> bool {
    let is_alone = view.room.members.len() == 1 && !traits.is_solitary;
    view.is_seated()
        && !view.room.locked
        && !view.is_in(Phase::Over)
        && (is_alone || (view.room.free_seat && !view.is_under_way()))
}

/// It is the next step for a player who has done their part and has nobody to play with.
fn invite(view: &MemberView) -> Offer {
    let is_gathering =
        matches!(view.game.phase, Phase::Laying | Phase::Waiting) && view.game.starts_ms.is_none();
    let is_done = view.is_seated() && !view.is_awaited();
    Offer::local(OfferKind::Invite, "invite").primary_if(is_gathering && is_done && view.room.free_seat)
}

fn claim_offer(view: &MemberView, traits: Traits) -> Option<Offer> {
    let claim = claim(view)?;
    let offer = Offer::request(OfferKind::Claim, claim_label(view, traits), ClientMessage::Claim);
    let offer = Offer { from_ms: Some(claim.from_ms), ..offer };
    Some(if view.is_in(Phase::Playing) {
        offer.primary_if(true)
    } else {
        let absent = absent_players(view);
        let names = list(&absent.iter().map(|&player| view.name(player)).collect::<Vec<_>>());
        let losses = paragraph(absent.iter().map(|&player| view.loss_of(player)));
        offer.confirmed(format!("Take {names} out of the game?"), "go on").losing(losses)
    })
}

fn resign(traits: Traits) -> Offer {
    let question = if let Some(question) = traits.resign_question {
        question
    } else if traits.is_cooperative {
        "Give up this round for everyone?"
    } else if traits.is_out {
        "Give up this round? If you stay, the cells that you opened may still win it."
    } else {
        "Give up this round?"
    };
    Offer::act(OfferKind::Resign, "resign", Action::Resign).confirmed(question, "resign")
}

pub(super) fn for_room(view: &MemberView, traits: Traits) -> Vec<Offer> {
    let mut offers = Vec::new();
    if view.is_host() && !traits.is_for_puzzle && !traits.is_lesson {
        if view.room.free_seat {
            offers.push(add_bot());
        }
        if !view.is_under_way() {
            offers.push(change_game(view, traits));
        }
        let label = if view.room.public { "make private" } else { "make public" };
        offers.push(Offer::request(
            OfferKind::SetPublic,
            label,
            ClientMessage::SetPublic { public: !view.room.public },
        ));
        let label = if view.room.locked { "unlock the room" } else { "lock the room" };
        offers.push(Offer::request(
            OfferKind::Lock,
            label,
            ClientMessage::Lock { locked: !view.room.locked },
        ));
    } else if view.room.public {
        offers.push(Offer::report(ReportKind::Room, view.code, "the names in this room"));
    }
    offers.push(leave(view, traits));
    offers
}

fn add_bot() -> Offer {
    let strengths = [("easy", Strength::Easy), ("medium", Strength::Medium), ("hard", Strength::Hard)];
    let choices =
        strengths.map(|(label, strength)| Choice { label, request: ClientMessage::AddBot { strength } });
    Offer { choices: choices.into(), ..Offer::local(OfferKind::AddBot, "add a bot") }
}

/// The client shows the cost in its form of settings.
fn change_game(view: &MemberView, traits: Traits) -> Offer {
    let is_laid = view.is_in(Phase::Laying)
        || (view.is_in(Phase::Waiting)
            && !view.names_of_players(|member| member.role == Role::Layer).is_empty());
    let absent = view.players().into_iter().find(|(_, member)| member.role == Role::Layer && !member.online);
    let has_score = view.game.scores.iter().flatten().any(|(_, &points)| points > 0);
    let costs = [
        is_laid.then_some("What has been laid is lost."),
        has_score.then_some(if traits.is_for_points {
            "The points stay, if it is still a race that everyone finishes."
        } else {
            "The score starts over."
        }),
        (view.players().len() > 1).then_some("Whoever finds no seat watches."),
    ];
    let costs: Vec<_> = costs.into_iter().flatten().collect();
    Offer::local(OfferKind::ChangeGame, "change game").confirmed(costs.join(" "), "play this").losing(
        absent
            .filter(|_| is_laid)
            .map(|(player, _)| format!("That includes the board of {}, who is offline.", view.name(player))),
    )
}

fn leave(view: &MemberView, traits: Traits) -> Offer {
    if traits.is_draft && view.is_seated() {
        return Offer::request(OfferKind::Leave, "delete draft", ClientMessage::Leave)
            .confirmed("Delete this draft? A puzzle that you published from it stays.", "delete it");
    }
    let question = if !view.is_seated() {
        "Stop watching?"
    } else if view.is_in(Phase::Playing)
        && view.is_under_way()
        && !traits.is_cooperative
        && !traits.is_done
        && !traits.sits_out
    {
        "Give up your seat? You lose this round."
    } else {
        "Give up your seat?"
    };
    Offer::request(OfferKind::Leave, "leave", ClientMessage::Leave)
        .confirmed(question, "leave")
        .losing(view.me.and_then(|me| view.loss_of(me)))
}
