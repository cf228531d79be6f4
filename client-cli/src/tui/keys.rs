//! The keys of the moment. One list feeds the input, the bottom line and the help, so they agree.

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Action, Phase, Role};

use crate::command::Touch;
use crate::seen::Seen;
use crate::story;

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Intent {
    Touch(Touch),
    Act(Action),
    Resign,
    Claim,
    Odds,
    Bot,
    Save,
    Remarks,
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
        match self.key {
            ' ' => "Space".into(),
            '\t' => "Tab".into(),
            key => key.into(),
        }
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
        // Not Space: pressed twice, it would open whatever lies under the cursor.
        (Phase::Waiting, Role::Sweeper) => vec![key('r', "ready", Intent::Act(Action::Ready))],
        (Phase::Playing, Role::Sweeper) => vec![
            key(' ', "open/chord", Intent::Touch(Touch::Press)),
            key('f', "flag", Intent::Touch(Touch::Flag)),
            key('m', "mark", Intent::Touch(Touch::Question)),
            key('x', "resign", Intent::Resign),
        ],
        (Phase::Playing, Role::Layer) => vec![key('x', "resign", Intent::Resign)],
        (Phase::Over, Role::Layer | Role::Sweeper) => {
            let label = if seen.details().mode == Mode::Duel { "swap and play again" } else { "new game" };
            vec![key('n', label, Intent::Act(Action::Again))]
        }
        _ => Vec::new(),
    };
    if seen.is(Phase::Laying, Role::Layer)
        && seen.details().verdict.as_ref().is_some_and(|verdict| !verdict.fair)
    {
        keys.insert(1, key('r', "repair", Intent::Act(Action::Repair)));
    }
    if seen.is(Phase::Playing, Role::Sweeper) && seen.details().rules.hints {
        keys.splice(2..2, [key('i', "hint", Intent::Act(Action::Hint)), key('o', "odds", Intent::Odds)]);
    }
    if seen.game().phase == Phase::Over && seen.layout().is_some() {
        keys.push(key('s', "save board", Intent::Save));
    }
    if seen.claim().is_some_and(|(_, wait_ms)| wait_ms == 0) {
        keys.insert(0, key('c', "claim the round", Intent::Claim));
    }
    if seen.server.is_some() {
        keys.push(key('y', "link", Intent::CopyLink));
    }
    if story::has_free_seat(seen) && seen.room().host == Some(seen.me) {
        keys.push(key('b', "bot", Intent::Bot));
    }
    if seen.server.is_some() || seen.details().mode == Mode::Duel {
        keys.push(key('p', "people", Intent::People));
    }
    if !story::remarks(seen).is_empty() {
        keys.push(key('\t', "details", Intent::Remarks));
    }
    keys.extend([key('?', "keys", Intent::Help), key('q', "quit", Intent::Quit)]);
    keys
}

/// The character that a key stands for: Enter is Space, and Caps Lock changes nothing.
pub(super) fn character(key: &KeyEvent) -> Option<char> {
    match key.code {
        _ if key.modifiers.intersects(KeyModifiers::CONTROL | KeyModifiers::ALT) => None,
        KeyCode::Enter => Some(' '),
        KeyCode::Tab => Some('\t'),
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
