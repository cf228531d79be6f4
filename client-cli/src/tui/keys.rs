//! The keys of the moment. One list feeds the input, the bottom line and the help, so they agree.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Action, Phase, Role};

use crate::command::Touch;
use crate::seen::Seen;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Intent {
    Touch(Touch),
    Act(Action),
    Resign,
    Claim,
    CopyLink,
    People,
    Help,
    Quit,
}

pub(super) struct Binding {
    pub(super) key: char,
    pub(super) label: &'static str,
    pub(super) intent: Intent,
}

impl Binding {
    pub(super) fn key_name(&self) -> String {
        if self.key == ' ' { "Space".into() } else { self.key.into() }
    }
}

/// The most needed first, since a narrow screen shows only some.
pub(super) fn bindings(seen: &Seen) -> Vec<Binding> {
    let key = |key, label, intent| Binding { key, label, intent };
    let mut keys = match (seen.game().phase, seen.game().role) {
        (Phase::Laying, Role::Layer) => vec![
            key(' ', "mine", Intent::Touch(Touch::Press)),
            key('t', "start", Intent::Touch(Touch::Start)),
            key('f', "fill", Intent::Act(Action::Fill)),
            key('e', "seal", Intent::Act(Action::Seal)),
            key('u', "undo", Intent::Act(Action::Undo)),
            key('c', "clear", Intent::Act(Action::Clear)),
        ],
        (Phase::Waiting, Role::Sweeper) => vec![key(' ', "ready", Intent::Act(Action::Ready))],
        (Phase::Playing, Role::Sweeper) => vec![
            key(' ', "open/chord", Intent::Touch(Touch::Press)),
            key('f', "flag", Intent::Touch(Touch::Flag)),
            key('m', "mark", Intent::Touch(Touch::Question)),
            key('x', "resign", Intent::Resign),
        ],
        (Phase::Playing, Role::Layer) => vec![key('x', "resign", Intent::Resign)],
        (Phase::Over, Role::Layer | Role::Sweeper) => {
            let label =
                if seen.details().mode == Mode::Duel { "next round, roles swapped" } else { "new game" };
            vec![key('n', label, Intent::Act(Action::Again))]
        }
        _ => Vec::new(),
    };
    if seen.claim().is_some_and(|(_, wait_ms)| wait_ms == 0) {
        keys.insert(0, key('c', "claim the round", Intent::Claim));
    }
    if seen.server.is_some() {
        keys.push(key('y', "link", Intent::CopyLink));
        keys.push(key('p', "people", Intent::People));
    }
    keys.extend([key('?', "keys", Intent::Help), key('q', "quit", Intent::Quit)]);
    keys
}

/// The character that a key stands for: Enter is Space, and Caps Lock changes nothing.
pub(super) fn character(key: &KeyEvent) -> Option<char> {
    match key.code {
        _ if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) => None,
        KeyCode::Enter => Some(' '),
        KeyCode::Char(c) => Some(c.to_ascii_lowercase()),
        _ => None,
    }
}

pub(super) fn direction(key: &KeyEvent) -> Option<(i64, i64)> {
    match (key.code, character(key)) {
        (KeyCode::Left, _) | (_, Some('h')) => Some((-1, 0)),
        (KeyCode::Down, _) | (_, Some('j')) => Some((0, 1)),
        (KeyCode::Up, _) | (_, Some('k')) => Some((0, -1)),
        (KeyCode::Right, _) | (_, Some('l')) => Some((1, 0)),
        _ => None,
    }
}

pub(super) fn is_interrupt(key: &KeyEvent) -> bool {
    key.code == KeyCode::Char('c') && key.modifiers.contains(KeyModifiers::CONTROL)
}
