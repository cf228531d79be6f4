//! The screens as pictures, and input as effects.

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use ratatui::Terminal;
use ratatui::backend::TestBackend;
use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, ClientMessage, Mark, Pos};
use serde_json::{Value, json};

use super::app::{App, Dialog, Effect};
use super::screen;
use super::theme::Theme;
use crate::seen::Seen;
use crate::seen::tests::{ANN, BOB, snapshot};

fn seen(state: Value, boards: &[(&str, &[&str])]) -> Seen {
    let me = if state["role"] == "layer" { ANN } else { BOB };
    Seen::new(me, "192.168.1.20".parse().ok(), snapshot(state, boards)).unwrap()
}

fn app(seen: &Seen) -> App {
    App::new(seen, Theme { has_colour: false })
}

fn picture(app: &mut App, seen: &Seen, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| screen::draw(frame, app, seen)).unwrap();
    terminal.backend().to_string()
}

fn sent(action: Action) -> Option<Effect> {
    Some(Effect::Send(ClientMessage::Act { action }))
}

#[test]
fn a_layer_alone_sees_the_draft_the_link_and_the_keys() {
    let members = json!({ANN.to_string(): {"name": "ann", "role": "layer", "online": true, "ready": false}});
    let state = json!({"phase": "laying", "role": "layer", "mines": 3, "mines_left": 2, "start": [0, 0],
                       "members": members, "scores": {}});
    let seen = seen(state, &[(FIELD, &["####", "####"]), (LAYOUT, &["001*", "0011"])]);
    insta::assert_snapshot!(picture(&mut app(&seen), &seen, 80, 24));
}

#[test]
fn an_expert_board_fits_80_by_24() {
    let rows = ["012F?#".repeat(5); 1].map(|row| vec![row; 16]).concat();
    let seen = seen(
        json!({"mines": 99, "mines_left": 19}),
        &[(FIELD, &rows.iter().map(String::as_str).collect::<Vec<_>>())],
    );
    insta::assert_snapshot!(picture(&mut app(&seen), &seen, 80, 24));
}

#[test]
fn no_window_is_too_small_and_the_cursor_stays_in_sight() {
    let row = "#".repeat(100);
    for rows in [vec![row.as_str(); 100], vec!["#"]] {
        let seen = seen(json!({}), &[(FIELD, &rows)]);
        let mut app = App::new(&seen, Theme { has_colour: true });
        for (width, height) in
            [1, 4, 5, 6, 9, 40].into_iter().flat_map(|w| [1, 2, 4, 5, 7, 12].map(|h| (w, h)))
        {
            app.dialog = [None, Some(Dialog::Help)][usize::from(height % 2)];
            picture(&mut app, &seen, width, height);
        }
        let view = app.viewport;
        let visible = view.area.positions().filter_map(|at| view.cell_at(at.x, at.y));
        assert!(visible.into_iter().any(|pos| pos == app.cursor));
    }
}

#[test]
fn space_opens_a_hidden_cell_and_chords_a_satisfied_number() {
    let seen = seen(json!({}), &[(FIELD, &["F1#"])]);
    let mut app = app(&seen);
    let mut press = |code: KeyCode| app.handle(&Event::Key(code.into()), &seen);
    assert_eq!(press(KeyCode::Char(' ')), sent(Action::Chord { x: 1, y: 0 }));
    assert_eq!([press(KeyCode::Right), press(KeyCode::Char('l'))], [None, None]);
    assert_eq!(press(KeyCode::Enter), sent(Action::Open { x: 2, y: 0 }));
    assert_eq!([press(KeyCode::Char('H')), press(KeyCode::Left), press(KeyCode::Enter)], [None, None, None]);
    assert_eq!(press(KeyCode::Char('f')), sent(Action::Mark { x: 0, y: 0, mark: Mark::None }));
}

#[test]
fn resigning_takes_a_second_key() {
    let seen = seen(json!({}), &[(FIELD, &["##"])]);
    let mut app = app(&seen);
    let effects = "xnxy".chars().map(|key| app.handle(&Event::Key(KeyCode::Char(key).into()), &seen));
    assert_eq!(effects.collect::<Vec<_>>(), [None, None, None, sent(Action::Resign)]);
}

#[test]
fn a_click_lands_on_the_cell_that_is_drawn_there() {
    let seen = seen(json!({}), &[(FIELD, &["###", "##?"])]);
    for has_colour in [false, true] {
        let mut app = App::new(&seen, Theme { has_colour });
        let picture = picture(&mut app, &seen, 80, 24);
        // Each line of the picture begins with a quotation mark.
        let found = picture
            .lines()
            .zip(0..)
            .find_map(|(line, row)| Some((line.chars().position(|c| c == '?')? as u16 - 1, row)));
        let (column, row) = found.unwrap();
        let mouse = |kind| Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE });
        assert_eq!(app.handle(&mouse(MouseEventKind::Down(MouseButton::Left)), &seen), None);
        assert_eq!(
            app.handle(&mouse(MouseEventKind::Up(MouseButton::Left)), &seen),
            sent(Action::Open { x: 2, y: 1 })
        );
        assert_eq!(app.cursor, Pos::new(2, 1));
    }
}
