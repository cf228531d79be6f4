//! Every screen at 80 by 24, and what holds at any size.

use std::collections::HashSet;

use insta::assert_snapshot;
use ratatui::buffer::Cell;
use sapper_protocol::minesweeper::{FIELD, LAYOUT, RIVAL, RIVAL_LAYOUT};
use sapper_protocol::{Action, ChatLine, PlayerId, Pos, Replay};
use serde_json::{Value, json};

use super::{app, appearance, picture, press, render, text, view};
use crate::client::Client;
use crate::game::playback::Playback;
use crate::game::view::RoomView;
use crate::game::view::tests::{ANN, BOB};
use crate::storage::home::Home;
use crate::storage::settings::Colours;
use crate::ui::menu::{GameSetup, Page, Purpose};
use crate::ui::tui::app::App;
use crate::ui::tui::menu::Chooser;
use crate::ui::tui::replay::ReplayScreen;
use crate::ui::tui::screen;

const SMALL: (u16, u16) = (80, 24);
const EVE: PlayerId = PlayerId::from_number(3);
const FIELD_8: [&str; 8] =
    ["0001F###", "00012###", "000012##", "111001##", "#F1012##", "#2101F##", "#1001###", "#1001###"];

fn members(role: &str, names: &[&str]) -> Value {
    let member = |(name, seat): (&&str, u64)| {
        (
            PlayerId::from_number(seat + 1).to_string(),
            json!({"name": name, "role": role, "seat": seat, "online": true, "ready": true}),
        )
    };
    Value::Object(names.iter().zip(0..).map(member).collect())
}

/// A game besides Minesweeper, in which Bob has not said that he is ready.
fn other(mut state: Value, boards: &[(&str, &[&str])]) -> RoomView {
    state["role"] = "player".into();
    state["members"] = members("player", &["ann", "bob"]);
    state["members"][BOB.to_string()]["ready"] = false.into();
    view(state, boards)
}

fn sea(sixth_row: &str) -> [&str; 10] {
    std::array::from_fn(|row| if row == 5 { sixth_row } else { ".........." })
}

/// Each game screen to test: its name, its view, and the keys that lead to it.
fn games() -> Vec<(&'static str, RoomView, &'static str)> {
    let ann = ANN.to_string();
    let bob = BOB.to_string();
    let eve = EVE.to_string();
    let laying = json!({"phase": "laying", "role": "layer", "mines": 3, "mines_left": 2, "start": [0, 0], "free_seat": true,
                        "members": {&ann: {"name": "ann", "role": "layer", "seat": 0, "online": true, "ready": false}}, "scores": {}});
    let laying = view(laying, &[(FIELD, &["####"; 2]), (LAYOUT, &["001*", "0011"])]);
    let (wide, huge) = ("012F?#".repeat(5), "0#".repeat(50));
    let expert = view(json!({"mines": 99, "mines_left": 19}), &[(FIELD, &[wide.as_str(); 16])]);
    let sweeping = view(
        json!({"mines": 10, "mines_left": 7, "clock": {"started_ms": 0, "stopped_ms": 0}}),
        &[(FIELD, &FIELD_8)],
    );

    let race = json!({"mode": "race", "mines": 10, "members": members("sweeper", &["扫雷高手扫雷高手", "bob", "e\u{301}ve"]),
                      "progress": {&ann: 50, &bob: 34, &eve: 9}, "scores": {&ann: 2, &bob: 0, &eve: 1}});
    let mut race = view(race, &[(FIELD, &FIELD_8)]);
    race.add_chat(ChatLine {
        from: EVE,
        name: "eve".into(),
        text: "that corner again, every single time".into(),
        aside: false,
    });
    let standing = |player, outcome, cells| json!({"player": player, "outcome": outcome, "cells": cells, "time_ms": 9100});
    let over = json!({"mode": "race", "phase": "over", "members": members("sweeper", &["ann", "bob"]), "clock": {"started_ms": 0, "stopped_ms": 9100},
                      "result": {"outcome": "cleared", "winners": [ANN]}, "standings": [standing(ANN, "cleared", 3), standing(BOB, "exploded", 1)]});
    let flags = json!({"mode": "flags", "role": "player", "members": members("player", &["ann", "bob"]), "turn": BOB, "bombs": [BOB],
                       "scores": {&ann: 2, &bob: 1}, "mines": 9, "mines_left": 6, "last_move": [2, 1]});
    let crossfire = json!({"mode": "crossfire", "mines": 10, "members": members("sweeper", &["ann", "bob"]), "swept_by": BOB, "rival": ANN,
                           "progress": {&ann: 2, &bob: 34}});
    let mut lost = crossfire.clone();
    lost.as_object_mut().unwrap().extend(over.as_object().unwrap().clone());
    lost["mode"] = "crossfire".into();
    lost["standings"][1]["time_ms"] = 2000.into();
    lost["stats"] = json!({"bv3": 9, "bv3_solved": 4, "clicks": 5});
    lost["difficulty"] = 21.into();
    lost["review"] = json!({"risk_taken_permille": 1000, "best": {"cell": [5, 0], "risk_permille": 0, "reasoning": "pair", "clues": [[3, 0], [4, 1]]}});
    let mut blasted = FIELD_8;
    blasted[7] = "X1001###";
    let rival = &[["1#######"; 2], ["########"; 2], ["########"; 2], ["########"; 2]].concat()[..];
    let laid = ["1*100000"; 8];
    let mut lesson = view(
        json!({"mode": "solo", "lesson": true, "members": members("sweeper", &["ann", "bob"])}),
        &[(FIELD, &["0001##", "0002##", "0002##", "0112##", "01####"])],
    );
    lesson.server = None;
    vec![
        ("laying", laying.clone(), ""),
        ("invite", laying.clone(), "y"),
        ("change_game", laying.clone(), "m"),
        ("people", laying, "p"),
        ("expert", expert, ""),
        ("scrolling", view(json!({"mines": 999}), &[(FIELD, &[huge.as_str(); 100])]), ""),
        ("help", sweeping.clone(), "?"),
        ("quit", sweeping.clone(), "q"),
        ("first_person", sweeping, "v"),
        ("race", race.clone(), ""),
        ("chat", race.clone(), "/good luck"),
        ("details", race, "\t"),
        ("race_over", view(over, &[(FIELD, &["1X", "##"]), (LAYOUT, &["1*", "11"])]), ""),
        ("flags", view(flags, &[(FIELD, &["AA2##", "3B2##", "#####"])]), ""),
        ("crossfire_over", view(lost, &[(FIELD, &blasted), (RIVAL, rival), (RIVAL_LAYOUT, &laid)]), ""),
        ("crossfire_rival_out", view(crossfire.clone(), &[(FIELD, &FIELD_8), (RIVAL, &blasted)]), ""),
        ("crossfire", view(crossfire, &[(FIELD, &FIELD_8), (RIVAL, rival), (RIVAL_LAYOUT, &laid)]), ""),
        (
            "paused",
            view(
                json!({"mode": "solo", "paused": true, "clock": {"started_ms": 0, "stopped_ms": 5000}}),
                &[(FIELD, &["###"; 3])],
            ),
            "",
        ),
        ("lesson", lesson, ""),
        (
            "placing_a_ship",
            other(
                json!({"kind": "battleship", "phase": "laying", "to_place": [3, 1], "own_afloat": [3, 2, 1], "enemy_afloat": [3, 2, 1], "own_player": BOB}),
                &[("own", &sea("...SS.....")), ("enemy", &sea(".........."))],
            ),
            "r",
        ),
        (
            "battleship",
            other(
                json!({"kind": "battleship", "turn": BOB, "to_place": [], "own_afloat": [3, 1], "enemy_afloat": [3, 2], "own_player": BOB, "enemy_player": ANN, "last_shot": {"by": BOB, "cell": [7, 5]}}),
                &[("own", &sea("SSx.o...S.")), ("enemy", &sea("oXo....x.."))],
            ),
            "",
        ),
        (
            "battleship_under_fire",
            other(
                json!({"kind": "battleship", "turn": ANN, "to_place": [], "own_afloat": [3, 1], "enemy_afloat": [3, 2], "own_player": BOB, "enemy_player": ANN, "last_shot": {"by": ANN, "cell": [2, 5]}}),
                &[("own", &sea("SSx.o...S.")), ("enemy", &sea("oXo....x.."))],
            ),
            "",
        ),
        (
            "tictactoe",
            other(
                json!({"kind": "tictactoe", "phase": "over", "run": 3, "line": [[0, 0], [1, 1], [2, 2]], "result": {"outcome": "line", "winners": [ANN]}}),
                &[("grid", &["XO.", ".XO", "..X"])],
            ),
            "",
        ),
        (
            "snake",
            other(
                json!({"kind": "snake", "tick_ms": 180, "heading": "left"}),
                &[("field", &["aaA...*.", "........", ".*..Bbbb"])],
            ),
            "",
        ),
    ]
}

fn viewer() -> ReplayScreen {
    let board = |owner| json!({"owner": owner, "start": {"width": 3, "height": 1, "rows": ["1##"]}, "hidden": {"width": 3, "height": 1, "rows": ["1*1"]}});
    let player = |player, name, feat| json!({"player": player, "name": name, "won": false, "feat": feat});
    let round = json!({"key": "k", "game": "race", "title": "race 3x1, 1 mine", "ended_ms": 0, "outcome": "exploded",
                       "players": [player(ANN, "ann", "got to 50%"), player(BOB, "bob", "hit a mine at 50%")]});
    let step = json!({"at_ms": 1200, "by": 1, "action": {"type": "open", "x": 1, "y": 0}, "changes": [[1, [[1, 0, "X"]]]], "judged": "mistake"});
    let replay = json!({"sapper_replay": 1, "round": round, "boards": [board(0), board(1)], "steps": [step]});
    let mut playback = Playback::new(Replay::from_json(&replay.to_string()).unwrap()).unwrap();
    playback.jump(1);
    ReplayScreen::new(playback)
}

#[test]
fn each_screen_of_a_game() {
    for (name, view, keys) in games() {
        let mut app = app(&view);
        press(&mut app, &view, keys);
        assert_snapshot!(name, picture(&mut app, &view, SMALL));
    }
    let appearance = appearance(Colours::None);
    assert_snapshot!(
        "replay",
        text(&render(appearance.theme, SMALL, |frame| viewer().draw(frame, &appearance)))
    );
}

#[tokio::test]
async fn each_page_of_the_menu() {
    let folder = tempfile::tempdir().unwrap();
    let mut client = Client::in_home(Home::in_folder(folder.path()));
    let theme = appearance(Colours::None).theme;
    client.settings.name = Some("ann".into());
    let pages = [
        ("menu", Page::Main),
        (
            "new_game",
            Page::Setup(GameSetup::new(Purpose::Host, sapper_protocol::minesweeper::Mode::Coop.into())),
        ),
        ("my_games", Page::MyGames),
        ("records", Page::Records(None)),
        ("settings", Page::Settings),
    ];
    for (name, page) in pages {
        let mut menu = page.open(&client).await.unwrap();
        menu.rows.retain(|row| !row.label.ends_with(".toml"));
        assert_snapshot!(
            name,
            text(&render(theme, SMALL, |frame| Chooser::new(&menu, 0).draw(frame, theme)))
        );
        sizes().for_each(|size| drop(render(theme, size, |frame| Chooser::new(&menu, 9).draw(frame, theme))));
    }
}

#[test]
fn notes_that_are_cut_short_say_so_and_are_whole_in_the_details() {
    let (_, lost, _) = games().into_iter().find(|game| game.0 == "crossfire_over").unwrap();
    let mut cut = 0;
    for size in [72, 80, 100, 140].into_iter().flat_map(|width| (15..40).map(move |height| (width, height))) {
        let shown = picture(&mut app(&lost), &lost, size);
        cut += usize::from(!shown.contains("(21)"));
        assert_ne!(shown.contains("(21)"), shown.contains("... Tab"), "at {size:?}:\n{shown}");
    }
    assert!((1..100).contains(&cut), "{cut}");

    let rules = json!({"cascade": true, "fair": false, "win_by_flags": false, "hints": true});
    let mut sweeping = view(json!({"rules": rules}), &[(FIELD, &["1###"; 2])]);
    let mut app = app(&sweeping);
    press(&mut app, &sweeping, "o");
    sweeping.odds = Some([None, Some(0.5), Some(0.25), Some(0.25)].repeat(2));
    press(&mut app, &sweeping, "\t");
    let details = picture(&mut app, &sweeping, SMALL);
    assert!(details.contains("Details") && details.contains("│  Risks are in percent"), "{details}");
}

fn sizes() -> impl Iterator<Item = (u16, u16)> {
    [1, 2, 5, 6, 9, 23, 41, 61]
        .into_iter()
        .flat_map(|width| [1, 2, 3, 5, 8, 13].map(|height| (width, height)))
        .chain([(200, 50), SMALL])
}

#[test]
fn no_window_is_too_small_and_ascii_means_ascii() {
    for (name, view, keys) in games() {
        for (colours, is_ascii) in [(Colours::Full, false), (Colours::Basic, true)] {
            let mut app = App::new(&view, appearance(colours));
            app.appearance.theme.is_ascii = is_ascii;
            press(&mut app, &view, keys);
            for size in sizes() {
                assert!(picture(&mut app, &view, size).is_ascii() || !is_ascii, "{name}");
                render(app.appearance.theme, size, |frame| viewer().draw(frame, &app.appearance));
            }
            assert!(app.walker.is_some() || app.viewport.shows(app.cursor), "{name}");
        }
    }
}

#[test]
fn cells_grow_with_the_window() {
    let view = view(json!({}), &[(FIELD, &FIELD_8)]);
    let widths = [(24, 16), (60, 16), (80, 24), (120, 36), (200, 50)].map(|size| {
        let mut app = App::new(&view, appearance(Colours::Full));
        picture(&mut app, &view, size);
        app.viewport.cell_width
    });
    assert_eq!(widths, [2, 3, 5, 7, 11]);
}

#[test]
fn without_colour_every_state_and_cursor_differs() {
    let mut view = view(json!({}), &[(FIELD, &["#0123F?*X!AB####"])]);
    view.point(ANN, Pos::new(13, 0));
    view.pending = vec![
        (1, Action::Open { x: 14, y: 0 }),
        (2, Action::Mark { x: 15, y: 0, mark: sapper_protocol::Mark::Flag }),
    ];
    for (width, is_ascii) in [(40, false), (40, true), (80, false)] {
        let mut app = app(&view);
        app.cursor = Pos::new(12, 0);
        app.appearance.theme.is_ascii = is_ascii;
        let buffer = render(app.appearance.theme, (width, 24), |frame| screen::draw(frame, &mut app, &view));
        let viewport = app.viewport;
        let tile = |x| {
            (0..viewport.cell_width)
                .map(|column| buffer[(viewport.left_of(x) + column, viewport.line_of(0))].clone())
                .collect()
        };
        assert_eq!((0..16).map(tile).collect::<HashSet<Vec<Cell>>>().len(), 16);
        assert!(buffer.content.iter().all(|cell| (cell.fg, cell.bg) == Default::default()));
    }
}

#[test]
fn the_countdown_to_a_claim_runs_until_the_last_absent_player_is_due() {
    let claims = [json!({"against": ANN, "from_ms": 0}), json!({"against": ANN, "from_ms": 60_000})];
    let waiting = view(json!({"claim": claims[0], "claims": claims}), &[(FIELD, &["##"])]);
    assert!(app(&waiting).next_change(&waiting).is_some());
}

#[test]
fn an_idle_screen_asks_for_no_frame_but_the_clocks() {
    let running = view(json!({"clock": {"started_ms": 0}}), &[(FIELD, &["##"])]);
    let mut app = app(&running);
    assert!(app.next_change(&running).is_some());
    assert_eq!(app.next_change(&view(json!({}), &[(FIELD, &["##"])])), None);
    app.appearance.has_timer = false;
    assert_eq!(app.next_change(&running), None);
    assert!(!picture(&mut app, &running, SMALL).contains("0:00"));
}

#[test]
fn notes_that_do_not_fit_say_where_the_rest_is() {
    let (_, view, _) = games().into_iter().find(|game| game.0 == "crossfire_over").unwrap();
    let shown = |height| picture(&mut app(&view), &view, (80, height));
    assert!(shown(20).contains("Tab for the rest") && !shown(20).contains("Difficulty"), "{}", shown(20));
    assert!(!shown(24).contains("Tab for the rest") && shown(24).contains("Difficulty"));
}
