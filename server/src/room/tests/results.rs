//! Every sentence about a result is true, whoever leaves, drops out or sits down later.

use std::collections::BTreeMap;

use sapper_guide::{Guide, OfferKind, Tone};
use sapper_protocol::{Action, Details, Phase, PlayerId};
use serde_json::{Value, json};

use super::absence::reach;
use super::{configure, new_room};
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

const DEE: PlayerId = PlayerId::from_number(4);

/// Compares what each member is told about a finished round with what was stored of it.
#[derive(Default)]
pub(super) struct ResultCheck {
    /// The headline and the score that each player has read, by how many rounds have been stored.
    read: BTreeMap<(PlayerId, usize, bool), (String, Option<String>)>,
}

impl ResultCheck {
    pub(super) fn check(&mut self, test: &TestRoom) {
        let rules = test.room.data().rules();
        let Some(stored) = test
            .replays
            .last()
            .filter(|_| test.last_stored_round == Some(rules.round()) && rules.phase() == Phase::Over)
        else {
            return;
        };
        for (&player, client) in &test.clients {
            let Guide { headline, score, .. } = &client.guide;
            let text = words(&client.guide);
            assert!(!text.contains("who has left") && !text.contains("someone"), "{text}");

            let is_seated = test.room.data().seat_of(player).is_some();
            let own = stored.round.players.iter().find(|entrant| entrant.player == player);
            let has_won = match &client.view().state.game.details {
                Details::Minesweeper(state) if state.sweeps.len() == 2 => state.pair_winner == Some(player),
                Details::Minesweeper(state)
                    if state.series_round.is_some() && state.series_round == state.rules.rounds =>
                {
                    let scores = test.room.data().participants();
                    scores
                        .get(&player)
                        .is_some_and(|own| scores.values().all(|other| other.score <= own.score))
                }
                _ => own.is_some_and(|own| own.won),
            };
            assert_eq!(headline.tone == Tone::Good, has_won && is_seated, "{text}");
            let is_draw = rules.info().is_contest && stored.round.players.iter().all(|entrant| !entrant.won);
            assert!(headline.tone != Tone::Bad || (own.is_some() && !is_draw), "{text}");
            assert!(!headline.text.starts_with("You won") || has_won, "{text}");

            let now = (headline.text.clone(), score.clone());
            assert_eq!(*self.read.entry((player, test.replays.len(), is_seated)).or_insert(now.clone()), now);
        }
    }
}

fn words(guide: &Guide) -> String {
    let notes = guide.notes.iter().map(|note| note.at(u64::MAX));
    let text = [guide.headline.text.clone()].into_iter().chain(notes).collect::<Vec<_>>().join(" ");
    [(ANN, "ann"), (BOB, "bob"), (EVE, "eve"), (DEE, "dee")]
        .iter()
        .fold(text, |text, (id, name)| text.replace(&id.to_string(), name))
}

#[track_caller]
fn assert_told(test: &TestRoom, player: PlayerId, sentence: &str) {
    let text = words(&test.clients[&player].guide);
    assert!(text.contains(sentence), "{text}");
}

fn play(test: &mut TestRoom, player: PlayerId, actions: impl IntoIterator<Item = Action>) {
    for action in actions {
        test.request(player, Request::Act(action)).unwrap();
    }
}

fn open(columns: &[i64]) -> Vec<Action> {
    columns.iter().map(|&x| Action::Open { x, y: 0 }).collect()
}

fn lay(row: &str, start: i64) -> [Action; 2] {
    [Action::Load { rows: vec![row.into()], start: Some([start, 0].into()) }, Action::Seal]
}

/// Three racers on `.*.*.*.`, who are all ready.
fn race(mut settings: Value) -> TestRoom {
    settings["mode"] = "race".into();
    settings["layout"] = json!([".*.*.*."]);
    let mut test = new_room(settings);
    [BOB, EVE].into_iter().for_each(|player| test.enter(player, JoinMode::Play));
    [ANN, BOB, EVE].into_iter().for_each(|player| play(&mut test, player, [Action::Ready]));
    test.wait(3000);
    test
}

fn points(test: &TestRoom) -> Vec<u32> {
    test.room.data().rules().view(None).state.scores.unwrap().into_values().collect()
}

#[test]
fn the_point_goes_to_whoever_opened_more_beyond_the_start() {
    for mode in ["duel", "crossfire"] {
        let mut test = new_room(json!({"mode": mode, "width": 9, "height": 1, "mines": 3, "fair": false}));
        test.enter(BOB, JoinMode::Play);
        let (generous, stingy) = (lay("....*.*.*", 0), lay(".*.*.*...", 0));
        play(&mut test, ANN, generous);
        if mode == "duel" {
            play(&mut test, BOB, [vec![Action::Ready], open(&[4]), vec![Action::Again]].concat());
            play(&mut test, ANN, [Action::Again]);
            play(&mut test, BOB, stingy);
            play(&mut test, ANN, [Action::Ready]);
            let resign = test.clients[&BOB].guide.offer(OfferKind::Resign).unwrap();
            assert!(resign.confirm.as_ref().unwrap().text.contains("lose the point"));
            play(&mut test, ANN, open(&[2, 1]));
            assert_told(&test, BOB, "The point goes to ann (you 0 : 1 ann). ann hit a mine");
            assert_eq!([ANN, BOB].map(|it| test.clients[&it].guide.headline.tone), [Tone::Good, Tone::Bad]);
            assert!(json!(test.replays[0].round).to_string().contains("opened 0 cells and hit a mine"));
            [ANN, BOB].into_iter().for_each(|player| play(&mut test, player, [Action::Again]));
            assert_told(&test, BOB, "The point went to ann.");
        } else {
            play(&mut test, BOB, stingy.into_iter().chain([Action::Ready]));
            play(&mut test, ANN, [Action::Ready]);
            test.wait(3000);
            play(&mut test, BOB, open(&[4]));
            play(&mut test, ANN, open(&[2, 1]));
            assert_told(&test, BOB, "ann got furthest. 1. ann opened 1 cell and hit a mine");
        }
    }
}

#[test]
fn a_player_who_dropped_out_is_not_told_that_they_gave_up() {
    for (mode, sentence) in
        [("duel", "You stayed offline for too long."), ("race", "ann won, since you stayed offline.")]
    {
        let mut test = reach(mode, Phase::Playing).unwrap();
        test.disconnect(BOB);
        test.wait(60_000);
        test.request(ANN, Request::Claim).unwrap();
        test.restart(BOB);
        assert_told(&test, BOB, sentence);
        assert!(json!(test.replays[0].round).to_string().contains("stayed offline"));
    }
}

#[test]
fn a_racer_who_gave_up_is_neither_told_to_stay_nor_passed_over_in_silence() {
    let mut test = race(json!({}));
    play(&mut test, ANN, [open(&[0, 2, 4]), vec![Action::Resign]].concat());
    assert_told(&test, ANN, "You gave up. The others");
    assert_eq!(test.clients[&ANN].guide.offer(OfferKind::Resign), None);
    play(&mut test, BOB, open(&[0, 1]));
    play(&mut test, EVE, open(&[1]));
    assert_told(&test, BOB, "Of those who stayed in, you got furthest. 1. You opened 25% and hit a mine");
}

#[test]
fn a_leaver_keeps_their_name_and_a_newcomer_starts_level() {
    let mut test = reach("tictactoe", Phase::Over).unwrap();
    test.request(BOB, Request::Leave).unwrap();
    test.enter(EVE, JoinMode::Play);
    assert_eq!((points(&test), test.clients[&EVE].guide.headline.tone), (vec![0, 0], Tone::Neutral));
    test.request(ANN, Request::Leave).unwrap();
    assert_told(&test, EVE, "ann won");

    let mut test = new_room(json!({"mode": "coop", "layout": [".*."]}));
    test.enter(BOB, JoinMode::Play);
    play(&mut test, BOB, open(&[0]));
    test.request(BOB, Request::Leave).unwrap();
    let leaver = test.clients[&ANN].guide.roster.last().unwrap();
    assert_eq!((leaver.player, leaver.status.as_str()), (BOB, "has left"));
}

#[test]
fn a_claim_names_everyone_whom_it_unseats() {
    let mut test = reach("race", Phase::Waiting).unwrap();
    test.enter(EVE, JoinMode::Play);
    play(&mut test, ANN, [Action::Ready]);
    test.disconnect(BOB);
    test.wait(30_000);
    test.disconnect(EVE);
    assert_told(&test, ANN, "bob and eve are still offline");
    assert_eq!(test.clients[&ANN].guide.offer(OfferKind::Claim).unwrap().from_ms, Some(90_000));
}

#[test]
fn a_watcher_cannot_wipe_the_players_chat() {
    let mut test = reach("duel", Phase::Playing).unwrap();
    test.enter(EVE, JoinMode::Watch);
    test.request(ANN, Request::Chat("see you at eight".into())).unwrap();
    (0..200).for_each(|_| test.request(EVE, Request::Chat("spam".into())).unwrap());
    let texts: Vec<_> = test.room.data().chat().history(true).into_iter().map(|line| line.text).collect();
    assert_eq!(texts, ["see you at eight"]);
}

#[test]
fn a_hint_voids_every_racers_time_and_says_so() {
    let mut test = new_room(json!({"mode": "race", "level": "beginner", "hints": true}));
    test.enter(BOB, JoinMode::Play);
    [ANN, BOB].into_iter().for_each(|player| play(&mut test, player, [Action::Ready]));
    test.wait(3000);
    play(&mut test, BOB, [Action::Hint]);
    let layout = test.room.data().rules().replay_sources()[0].hidden.unwrap().clone();
    for pos in (0..81).filter(|&cell| layout[cell] != b'*').map(|cell| layout.size().pos(cell)) {
        test.ask_or_enter(ANN, Request::Act(Action::Open { x: pos.x, y: pos.y }));
    }
    assert_told(&test, ANN, "This time sets no record, since a hint");
    assert!(test.room.data().rules().report().unwrap().performances.iter().all(|it| it.time_ms.is_none()));
}

#[test]
fn the_points_of_a_series_wait_for_a_racer_who_comes_back() {
    let mut test = race(json!({"rounds": 3}));
    play(&mut test, BOB, open(&[0, 2, 4, 6]));
    test.request(BOB, Request::Leave).unwrap();
    play(&mut test, ANN, [Action::GoOn]);
    test.enter(BOB, JoinMode::Play);
    assert_eq!(points(&test), [1, 3, 1]);
}

#[test]
fn a_series_gives_points_for_places_and_keeps_them_when_the_board_changes() {
    let mut test = race(json!({"rounds": 2}));
    play(&mut test, BOB, open(&[0, 2, 4, 6]));
    assert_told(&test, BOB, "You cleared the board. The others");
    test.wait(1000);
    play(&mut test, EVE, open(&[0, 2, 4, 6]));
    test.request(BOB, Request::Act(Action::GoOn)).unwrap_err();
    play(&mut test, ANN, [Action::GoOn]);
    assert_eq!(points(&test), [1, 3, 2]);

    test.request(ANN, configure(json!({"mode": "race", "rounds": 2, "layout": [".*."]}))).unwrap();
    test.enter(DEE, JoinMode::Play);
    play(&mut test, ANN, [Action::SitOut { on: true }]);
    [EVE, DEE].into_iter().for_each(|player| play(&mut test, player, [Action::Ready]));
    play(&mut test, ANN, [Action::GoOn]);
    test.wait(3000);
    assert!(
        [ANN, BOB]
            .iter()
            .all(|it| test.clients[it].guide.shows_scoreboard && test.clients[it].guide.tools.is_empty())
    );
    play(&mut test, EVE, open(&[0, 2]));
    play(&mut test, DEE, open(&[1]));
    assert_eq!(points(&test), [1, 3, 4, 1]);
    assert_told(&test, ANN, "The series goes to eve, with 4 points.");
    assert_eq!([EVE, DEE].map(|it| test.clients[&it].guide.headline.tone), [Tone::Good, Tone::Neutral]);

    [BOB, EVE, DEE].into_iter().for_each(|player| play(&mut test, player, [Action::Again]));
    assert_eq!((points(&test), test.clients[&ANN].view().state.game.starts_ms.is_some()), (vec![0; 4], true));
    test.check_journal();
}
