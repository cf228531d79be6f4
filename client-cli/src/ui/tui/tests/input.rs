//! Keys and clicks.

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, ClientMessage, Diff, Mark, Pos, Run};
use serde_json::json;

use super::{app, appearance, picture, press, view};
use crate::game::view::Disconnect;
use crate::game::view::tests::ANN;
use crate::storage::settings::Colours;
use crate::ui::tui::app::{App, Effect};

#[test]
fn space_opens_a_hidden_cell_and_chords_a_satisfied_number() {
    let view = view(json!({}), &[(FIELD, &["F1#"])]);
    let unflag = Action::Mark { x: 0, y: 0, mark: Mark::None };
    let moves = [Action::Chord { x: 1, y: 0 }, Action::Open { x: 2, y: 0 }, unflag];
    assert_eq!(press(&mut app(&view), &view, " ld\rhaa\rf"), moves.map(Effect::from));
}

#[test]
fn once_only_the_start_is_missing_space_chooses_it_and_still_lifts_a_mine() {
    let rules = json!({"cascade": true, "fair": true, "win_by_flags": false});
    let laid = json!({"phase": "laying", "role": "layer", "mines_left": 0, "rules": rules});
    let view = view(laid, &[(FIELD, &["###"]), (LAYOUT, &["01*"])]);
    let moves = [Action::Start { x: 1, y: 0 }, Action::Lay { x: 2, y: 0, mine: false }];
    assert_eq!(press(&mut app(&view), &view, " l "), moves.map(Effect::from));
}

#[test]
fn letters_work_with_caps_lock_and_on_a_cyrillic_layout() {
    let view = view(json!({}), &[(FIELD, &["###"; 3])]);
    for keys in ["wdf", "KLF", "цва", "ЛДА"] {
        assert_eq!(
            press(&mut app(&view), &view, keys),
            [Action::Mark { x: 2, y: 0, mark: Mark::Flag }.into()],
            "{keys}"
        );
    }
    assert_eq!(press(&mut app(&view), &view, "чн"), [Action::Resign.into()]);
}

#[test]
fn the_cursor_jumps_to_edges_to_unsolved_cells_and_to_a_typed_one() {
    let view = view(json!({}), &[(FIELD, &["01###", "01F##", "011?#"])]);
    let mut app = app(&view);
    for (keys, cell) in [
        ("0", "a2"),
        ("]", "a3"),
        ("9", "e3"),
        ("[", "e1"),
        ("n", "d2"),
        ("n", "d3"),
        ("n", "c1"),
        ("gB3\r", "b3"),
        ("gz9\r", "b3"),
    ] {
        assert_eq!((press(&mut app, &view, keys), app.cursor.to_string()), (vec![], cell.into()));
    }
    assert_eq!(app.notice.unwrap(), "z9 is off the board.");
}

#[test]
fn resigning_and_quitting_a_live_round_take_a_second_key() {
    let live = view(json!({"clock": {"started_ms": 0}}), &[(FIELD, &["##"])]);
    assert_eq!(press(&mut app(&live), &live, "xnxyq qy"), [Action::Resign.into(), Effect::Quit]);
    let idle = view(json!({"phase": "waiting"}), &[(FIELD, &["##"])]);
    assert_eq!(press(&mut app(&idle), &idle, "q"), [Effect::Quit]);
}

#[test]
fn a_racer_who_is_out_is_told_what_quitting_may_cost() {
    let out = view(json!({"mode": "race", "out": true, "clock": {"started_ms": 0}}), &[(FIELD, &["1X#"])]);
    let mut app = app(&out);
    assert_eq!(press(&mut app, &out, "q"), []);
    assert!(picture(&mut app, &out, (80, 24)).contains("no longer count"));
}

#[test]
fn no_claim_is_offered_without_a_connection() {
    let mut waiting = view(json!({"claim": {"against": ANN, "from_ms": 0}}), &[(FIELD, &["1##"])]);
    assert_eq!(press(&mut app(&waiting), &waiting, "c").len(), 1);
    waiting.lose_connection("it has stopped".into(), Disconnect::Stopped);
    assert!(!picture(&mut app(&waiting), &waiting, (120, 24)).contains("claim"));
}

#[test]
fn pasted_text_goes_into_the_chat_and_is_never_played() {
    let view = view(json!({}), &[(FIELD, &["##"])]);
    let (mut app, paste) = (app(&view), Event::Paste("f x\ny".into()));
    assert_eq!(
        (app.handle(&paste, &view), press(&mut app, &view, "/Ёf "), app.handle(&paste, &view)),
        (None, vec![], None)
    );
    assert_eq!(press(&mut app, &view, "\r"), [Effect::Send(ClientMessage::Chat { text: "Ёf f x y".into() })]);
}

#[test]
fn a_flag_that_someone_else_has_just_set_is_not_taken_off() {
    for (is_ours, moves) in [(false, 0), (true, 1)] {
        let mut view = view(json!({"mode": "coop"}), &[(FIELD, &["##"])]);
        let flag =
            Diff { seq: 1, cells: [(FIELD.into(), vec![Run(0, 0, "F".into())])].into(), ..Diff::default() };
        assert!(view.apply(&flag, is_ours));
        assert_eq!(press(&mut app(&view), &view, "f").len(), moves);
    }
}

#[test]
fn a_click_lands_on_the_cell_that_is_drawn_there_and_acts_on_release() {
    use MouseButton::{Left, Right};
    use MouseEventKind::{Down, Moved, Up};
    let view = view(json!({}), &[(FIELD, &["###", "##?"])]);
    for (colours, size) in [
        (Colours::None, (80, 24)),
        (Colours::Full, (80, 24)),
        (Colours::Full, (80, 14)),
        (Colours::Full, (40, 12)),
    ] {
        let mut app = App::new(&view, appearance(colours));
        let picture = picture(&mut app, &view, size);
        let found = picture
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((line.chars().position(|c| c == '?')? as u16, row)));
        let (column, row) = found.unwrap();
        let mut mouse = |kind| {
            app.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }), &view)
        };
        assert_eq!([Moved, Up(Left), Down(Left)].map(&mut mouse), [None, None, None]);
        assert_eq!(mouse(Up(Left)), Some(Action::Open { x: 2, y: 1 }.into()));
        assert_eq!(mouse(Down(Right)), Some(Action::Mark { x: 2, y: 1, mark: Mark::Flag }.into()));
        assert_eq!(app.cursor, Pos::new(2, 1));
    }
}

#[test]
fn the_host_picks_the_next_game_from_a_dialog() {
    let view = view(json!({"phase": "laying", "role": "layer"}), &[(FIELD, &["##"])]);
    let chosen = |keys| match &press(&mut app(&view), &view, keys)[..] {
        [Effect::Send(ClientMessage::Configure { game })] => json!(game),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        chosen("m  j j j \r"),
        json!({"kind": "minesweeper", "mode": "race", "level": "beginner", "freeze_ms": 5000})
    );
    let same = chosen("m\r");
    assert_eq!([&same["mode"], &same["width"], &same["fair"]], [&json!("duel"), &json!(2), &json!(false)]);
}

#[test]
fn hopping_from_cell_to_cell_does_not_skip_the_result() {
    let playing = view(json!({}), &[(FIELD, &["##"])]);
    let over = view(json!({"phase": "over"}), &[(FIELD, &["#X"])]);
    for (keys, rounds) in [("n ", 0), ("l ", 1)] {
        let mut app = app(&playing);
        press(&mut app, &playing, keys);
        app.follow(&Default::default(), &over);
        assert_eq!(press(&mut app, &over, "n").len(), rounds);
    }
}

#[test]
fn a_typo_in_the_chat_is_corrected_with_the_cursor_keys() {
    use crossterm::event::KeyCode::{Delete, End, Home, Left};
    let view = view(json!({}), &[(FIELD, &["##"])]);
    let mut app = app(&view);
    for (typed, key) in [("/xgod", Left), ("o", Home), ("", Delete), ("", End)] {
        press(&mut app, &view, typed);
        app.handle(&Event::Key(key.into()), &view);
    }
    assert_eq!(press(&mut app, &view, "!\r"), [Effect::Send(ClientMessage::Chat { text: "good!".into() })]);
}
