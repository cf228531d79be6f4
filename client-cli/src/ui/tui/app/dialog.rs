//! The small windows that lie over a game, and what their keys do.

use crossterm::event::KeyEvent;
use sapper_protocol::{Action, ClientMessage, Strength};

use super::{App, Effect};
use crate::game::story;
use crate::game::view::RoomView;
use crate::storage::settings::{Command, Key};
use crate::ui::menu::GameSetup;

#[derive(Clone, Debug, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "one is open at a time")]
pub(in crate::ui::tui) enum Dialog {
    Help,
    Confirm(Question),
    Bot,
    Details,
    Invite,
    People { chosen: usize },
    Game { setup: GameSetup, chosen: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui::tui) enum Question {
    Resign,
    Leave,
    Quit,
    Unseat,
}

impl App {
    /// Any key that a dialog has no use for closes it.
    pub(super) fn answer(&mut self, dialog: Dialog, event: &KeyEvent, view: &RoomView) -> Option<Effect> {
        let way =
            self.appearance.keymap.find(event, [Command::Up, Command::Down, Command::Left, Command::Right]);
        let step = |chosen: usize, count: usize| match way {
            Some(Command::Up) => chosen.saturating_sub(1),
            Some(Command::Down) => (chosen + 1).min(count.saturating_sub(1)),
            _ => chosen,
        };
        let send = |request| Some(Effect::Send(request));
        match (dialog, Key::of(event)?) {
            (Dialog::Confirm(Question::Resign), Key::Char('y')) => return Some(Action::Resign.into()),
            (Dialog::Confirm(Question::Leave), Key::Char('y')) => return send(ClientMessage::Leave),
            (Dialog::Confirm(Question::Unseat), Key::Char('y')) => return send(ClientMessage::Claim),
            (Dialog::Confirm(Question::Quit), Key::Char('y')) => return Some(Effect::Quit),
            (Dialog::Bot, Key::Char('1')) => return send(ClientMessage::AddBot { strength: Strength::Easy }),
            (Dialog::Bot, Key::Char('2')) => {
                return send(ClientMessage::AddBot { strength: Strength::Medium });
            }
            (Dialog::Bot, Key::Char('3')) => return send(ClientMessage::AddBot { strength: Strength::Hard }),
            (Dialog::People { chosen }, Key::Char('u')) if view.is_host() => {
                self.dialog = Some(Dialog::People { chosen });
                return send(ClientMessage::SetPublic { public: !view.room().public });
            }
            (Dialog::People { chosen }, Key::Char('x') | Key::Delete) => {
                match *story::roster(view).get(chosen)? {
                    player if player == view.me => self.dialog = Some(Dialog::Confirm(Question::Leave)),
                    player => return send(ClientMessage::Remove { player }),
                }
            }
            (Dialog::People { chosen }, _) if way.is_some() => {
                self.dialog = Some(Dialog::People { chosen: step(chosen, story::roster(view).len()) });
            }
            (Dialog::Game { setup, .. }, Key::Enter) => {
                return send(ClientMessage::Configure { game: setup.room().game });
            }
            (Dialog::Game { setup, chosen }, key) if way.is_some() || key == Key::Space => {
                let fields = setup.fields();
                let is_changing = !matches!(way, Some(Command::Up | Command::Down));
                let chosen = step(chosen, fields.len());
                let setup =
                    fields.into_iter().nth(chosen).filter(|_| is_changing).map_or(setup, |(_, next)| next);
                self.dialog = Some(Dialog::Game { setup, chosen });
            }
            _ => {}
        }
        None
    }
}
