//! The dialogs shown over a game, and what their keys do.

use crossterm::event::KeyEvent;
use sapper_guide::{Offer, OfferKind};
use sapper_protocol::{ClientMessage, PlayerId};

use super::{App, Effect, Prompt};

use crate::game::view::RoomView;
use crate::storage::settings::{Command, Key};
use crate::ui::menu::GameSetup;

/// The open dialog, with its own state.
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

/// What a confirmation dialog asks about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::ui::tui) enum Question {
    Offer(OfferKind),
    Remove(PlayerId),
    Quit,
}

impl Question {
    /// The offer to confirm. It is looked up each time, so the dialog stays current and
    /// closes if the offer ends.
    pub(in crate::ui::tui) fn offer(self, view: &RoomView) -> Option<&Offer> {
        match self {
            Self::Offer(kind) => view.offer(kind),
            Self::Remove(player) => {
                view.guide().roster.iter().find(|entry| entry.player == player)?.remove.as_ref()
            }
            Self::Quit => None,
        }
    }
}

impl App {
    /// Sends the offer's request, or first asks its `question`.
    pub(super) fn take(&mut self, offer: &Offer, question: Question) -> Option<Effect> {
        if offer.confirm.is_some() {
            self.dialog = Some(Dialog::Confirm(question));
            return None;
        }
        match &offer.request {
            _ if !offer.fields.is_empty() => {
                self.ask(Prompt::Field(offer.clone().into(), Vec::new()));
                None
            }
            Some(request) if offer.then.is_none() && !matches!(request, ClientMessage::Create { .. }) => {
                Some(Effect::Send(request.clone()))
            }
            _ => Some(Effect::Take(offer.clone().into())),
        }
    }

    /// Handles a key in a dialog. Any key that the dialog does not use closes it.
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
            (Dialog::Confirm(Question::Quit), Key::Char('y')) => return Some(Effect::Quit),
            (Dialog::Confirm(question), Key::Char('y')) => {
                return send(question.offer(view)?.request.clone()?);
            }
            (Dialog::Confirm(question), Key::Char('b')) => {
                return send(question.offer(view)?.choices.first()?.request.clone());
            }
            (Dialog::Invite, Key::Char('s')) if view.sharing.is_some() => {
                self.dialog = Some(Dialog::Invite);
                return Some(Effect::Share);
            }
            (Dialog::Bot, Key::Char(digit)) => {
                let index = usize::try_from(digit.to_digit(10)?).ok()?.checked_sub(1)?;
                return send(view.offer(OfferKind::AddBot)?.choices.get(index)?.request.clone());
            }
            (Dialog::People { chosen }, Key::Char(key @ ('u' | 'o'))) => {
                self.dialog = Some(Dialog::People { chosen });
                return send(
                    view.offer(if key == 'u' { OfferKind::SetPublic } else { OfferKind::Lock })?
                        .request
                        .clone()?,
                );
            }
            (Dialog::People { chosen }, Key::Char('m')) => {
                self.dialog = Some(Dialog::People { chosen });
                return view
                    .guide()
                    .roster
                    .get(chosen)
                    .filter(|entry| entry.can_mute)
                    .map(|entry| Effect::Mute(entry.player));
            }
            (Dialog::People { .. }, Key::Char('r')) => {
                return self.take(view.offer(OfferKind::Report)?, Question::Offer(OfferKind::Report));
            }

            (Dialog::People { chosen }, Key::Char('x') | Key::Delete) => {
                let player = view.guide().roster.get(chosen)?.player;
                let question = if player == view.me {
                    Question::Offer(OfferKind::Leave)
                } else {
                    Question::Remove(player)
                };
                return self.take(question.offer(view)?, question);
            }
            (Dialog::People { chosen }, _) if way.is_some() => {
                self.dialog = Some(Dialog::People { chosen: step(chosen, view.guide().roster.len()) });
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
