//! What each role is told and offered, in every mode and phase of a real room.

use std::fmt::Write;

use sapper_guide::{Guide, Offer};
use sapper_protocol::{Action, GameSettings, PlayerId};
use serde_json::json;

use super::absence::{PHASES, reach};
use super::{configure, new_room};
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

const PEOPLE: [(PlayerId, &str); 3] = [(ANN, "ann"), (BOB, "bob"), (EVE, "eve")];

fn describe_offer(offer: &Offer) -> String {
    let primary = if offer.is_primary { "*" } else { "" };
    let question = offer.confirm.as_ref().map(|confirm| format!(" ({})", confirm.text)).unwrap_or_default();
    format!("{primary}{}{question}", offer.label)
}

fn describe(guide: &Guide) -> String {
    let (headline, tone) = guide.headline.at(0);
    let lines: [(_, Vec<String>); 7] = [
        ("headline", vec![format!("{headline} [{tone:?}]")]),
        ("notes", guide.notes.iter().map(|note| note.at(0).replace('\n', " ")).collect()),
        ("roster", guide.roster.iter().map(|entry| format!("{} {}", entry.name, entry.status)).collect()),
        ("score", Vec::from_iter(guide.score.clone())),
        ("tools", guide.tools.iter().map(|tool| tool.label.into()).collect()),
        ("offers", guide.offers.iter().map(describe_offer).collect()),
        ("room", guide.room_offers.iter().map(describe_offer).collect()),
    ];
    let lines = lines.into_iter().filter(|(_, items)| !items.is_empty());
    lines.map(|(name, items)| format!("  {name}: {}\n", items.join(" | "))).collect()
}

/// Replaces player ids, which a [`TestRoom`] uses as names, with readable names.
fn with_names(text: String) -> String {
    PEOPLE.iter().fold(text, |text, (player, name)| text.replace(&player.to_string(), name))
}

#[test]
fn every_mode_phase_and_role() {
    for name in GameSettings::all().map(|game| game.name()).chain(["puzzle"]) {
        let mut text = String::new();
        for (phase, mut test) in PHASES.into_iter().filter_map(|phase| Some((phase, reach(name, phase)?))) {
            test.enter(EVE, JoinMode::Watch);
            for (player, person) in PEOPLE {
                let client = &test.clients[&player];
                let role = client.view().state.game.role;
                writeln!(text, "{phase:?}, {person} as {role:?}\n{}", describe(&client.guide)).unwrap();
            }
        }
        insta::assert_snapshot!(name, with_names(text));
    }
}

#[test]
fn the_rules_of_a_race_are_told_before_ready() {
    for mode in ["race", "crossfire"] {
        let mut test = new_room(json!({"mode": mode, "freeze_ms": 5000, "time_limit_ms": 90_000}));
        test.enter(BOB, JoinMode::Play);
        for player in [ANN, BOB].into_iter().filter(|_| mode == "crossfire") {
            act(&mut test, player, [Action::Fill, Action::Seal]);
        }
        assert_eq!(
            test.clients[&BOB].guide.notes[0].at(0),
            "A mine freezes you for 5 s. The time limit is 1:30.0."
        );
    }
}

/// The harness fails the test if a client's check of the seal fails.
#[test]
fn a_seal_is_forgotten_when_the_game_changes() {
    let mut test = new_room(json!({"mode": "duel"}));
    act(&mut test, ANN, [Action::Fill, Action::Seal]);
    test.request(ANN, configure(json!({"mode": "coop"}))).unwrap();
    act(&mut test, ANN, [Action::Open { x: 2, y: 2 }, Action::Resign]);
    assert_eq!(test.clients[&ANN].guide.headline.text, "You gave up.");
}

/// A phone shows the lead under the board, and the other notes only after scrolling.
#[test]
fn the_lead_says_what_the_next_step_depends_on() {
    let lead =
        |test: &TestRoom, player| with_names(test.clients[&player].guide.lead.clone().unwrap_or_default());
    let mut test = new_room(json!({"mode": "duel", "layout": ["*.*"], "fair": false, "start": [1, 0]}));
    assert!(lead(&test, ANN).starts_with("Fair: "), "{}", lead(&test, ANN));
    test.enter(BOB, JoinMode::Play);
    test.request(ANN, Request::Act(Action::Seal)).unwrap();
    test.request(BOB, Request::Act(Action::Ready)).unwrap();
    assert!(lead(&test, BOB).starts_with("No point yet"), "{}", lead(&test, BOB));

    test.request(ANN, Request::Act(Action::Again)).unwrap();
    assert!(lead(&test, BOB).starts_with("ann wants to play again. No point yet"));
    assert!(lead(&test, ANN).starts_with("Waiting for bob to play again."));
    test.enter(EVE, JoinMode::Watch);
    test.request(BOB, Request::Leave).unwrap();
    assert!(lead(&test, ANN).starts_with("bob has left."), "{}", lead(&test, ANN));
    assert_eq!(with_names(test.clients[&EVE].guide.notes[0].at(0)), "bob has left.");
}

fn act(test: &mut TestRoom, player: PlayerId, actions: [Action; 2]) {
    for action in actions {
        test.request(player, Request::Act(action)).unwrap();
    }
}
