//! Walking, aiming, and the geometry of the view.

use std::time::{Duration, Instant};

use ratatui::layout::Rect;
use sapper_protocol::minesweeper::FIELD;
use sapper_protocol::{Action, Board, Pos};
use serde_json::json;

use super::world::cell_at;
use super::{Scene, Walker, World};
use crate::game::view::tests::ANN;
use crate::ui::tui::tests::{app, picture, press, view};

fn world(board: &Board) -> World<'_> {
    World { board, aims_at_floor: false }
}

/// Holds a key for `time_ms`, with a repeat and a frame at these intervals.
fn hold(walker: &mut Walker, world: &World, forwards: i64, [time_ms, repeat_ms, frame_ms]: [u64; 3]) {
    let start = Instant::now();
    for ms in 0..=time_ms {
        let now = start + Duration::from_millis(ms);
        if ms % frame_ms == 0 || ms % repeat_ms == 0 {
            walker.advance(world, now);
        }
        if ms % repeat_ms == 0 {
            walker.push(forwards, 0, now);
        }
    }
}

#[test]
fn the_speed_depends_neither_on_frames_nor_on_the_rate_of_a_held_key() {
    let board = Board::from_rows(&["0"; 20]).unwrap();
    for (repeat_ms, frame_ms) in [(20, 8), (20, 250), (50, 100), (100, 1)] {
        let mut walker = Walker::near(Pos::new(0, 15), &world(&board));
        let from = walker.at.1;
        hold(&mut walker, &world(&board), 1, [1000, repeat_ms, frame_ms]);
        assert!((from - walker.at.1 - 10.0 / 3.0).abs() < 1e-6, "{walker:?}");
    }
}

#[test]
fn walls_and_the_end_of_the_path_block_the_way() {
    let board = Board::from_rows(&["F", "1"]).unwrap();
    for (forwards, end) in [(1, Pos::new(0, 1)), (-1, Pos::new(0, 4))] {
        let mut walker = Walker::near(Pos::new(0, 0), &world(&board));
        hold(&mut walker, &world(&board), forwards, [3000, 20, 20]);
        assert_eq!(cell_at(walker.at), end);
    }
}

#[test]
fn the_view_spans_sixty_degrees_and_a_straight_wall_stays_straight() {
    let row = "#".repeat(21);
    let view = view(json!({}), &[(FIELD, &["#"])]);
    let board = Board::from_rows(&[row]).unwrap();
    let (world, area) = (world(&board), Rect::new(0, 0, 200, 50));
    let walker = Walker::near(Pos::new(10, 0), &world);
    let scene = Scene::cast(area, &walker, &world, app(&view).appearance.theme);
    assert!(scene.walls.iter().all(|wall| (wall.unwrap().distance - 2.5).abs() < 1e-9));
    let aside = |degrees: f64| scene.project((walker.at.0 + degrees.to_radians().tan(), walker.at.1 - 1.0));
    assert_eq!(
        [-30.1, -29.9, 29.9, 30.1].map(|degrees| aside(degrees).map(|it| it.0)),
        [None, Some(0), Some(199), None]
    );
}

#[test]
fn a_cell_behind_mines_can_be_reached() {
    let view = view(json!({}), &[(FIELD, &["FFF", "F#F", "FFF"])]);
    let mut app = app(&view);
    press(&mut app, &view, "v[]");
    app.pass_time(&view, Instant::now());
    assert_eq!(press(&mut app, &view, " "), [Action::Open { x: 1, y: 1 }.into()]);
    press(&mut app, &view, "9");
    app.pass_time(&view, Instant::now() + Duration::from_secs(1));
    assert_eq!((press(&mut app, &view, " "), app.notice.is_some()), (vec![], true));
}

#[test]
fn another_players_cursor_is_a_figure() {
    let mut view = view(json!({"mode": "coop"}), &[(FIELD, &["###", "###", "111"])]);
    let mut app = app(&view);
    press(&mut app, &view, "v");
    assert!(!picture(&mut app, &view, (80, 24)).contains("/|\\"));
    for pos in [Pos::new(1, 0), Pos::new(1, 2)] {
        view.point(ANN, pos);
        assert!(picture(&mut app, &view, (80, 24)).contains("/|\\"));
    }
}

#[test]
fn a_typed_cell_and_a_hint_are_aimed_at_whatever_lies_between() {
    let hint = json!({"hint": {"cell": [2, 2], "risk_permille": 0, "clues": []}});
    let blank = view(json!({}), &[(FIELD, &["#######"; 7])]);
    let hinted = view(hint, &[(FIELD, &["#######"; 7])]);
    let mut app = app(&blank);
    for (keys, view, [x, y]) in [("v", &blank, [3, 3]), ("ge3\r", &blank, [4, 2]), ("", &hinted, [2, 2])] {
        press(&mut app, view, keys);
        app.follow(&Default::default(), view);
        app.pass_time(view, Instant::now());
        assert_eq!(press(&mut app, view, " "), [Action::Open { x, y }.into()]);
    }
}

#[test]
fn the_number_underfoot_can_be_chorded() {
    let open = view(json!({}), &[(FIELD, &["F##", "#1#", "###"])]);
    let mut app = app(&open);
    let mut walker = Walker::near(Pos::new(1, 1), &World::of(&open));
    walker.at = (1.5, 1.5);
    app.walker = Some(walker);
    assert_eq!(press(&mut app, &open, "c"), [Action::Chord { x: 1, y: 1 }.into()]);
}
