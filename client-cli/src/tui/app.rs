//! What keys, clicks and news do. Nothing here draws or sends.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Action, ClientMessage, Phase, Pos, Role, Strength};

use super::keys::{self, Intent};
use super::theme::Theme;
use super::viewport::Viewport;
use crate::command::{self, Touch};
use crate::net::Update;
use crate::seen::Seen;
use crate::story;

pub(super) struct App {
    pub(super) theme: Theme,
    pub(super) cursor: Pos,
    /// Where the board was last drawn.
    pub(super) viewport: Viewport,
    pub(super) notice: Option<String>,
    pub(super) dialog: Option<Dialog>,
    pub(super) shows_odds: bool,
    /// How many cells were open when the odds were last asked for.
    odds_asked_at: Option<usize>,
    /// The hint that the cursor has been taken to.
    followed_hint: Option<Pos>,
    stage: (u32, Phase),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialog {
    Help,
    Resign,
    Leave,
    Bot,
    Remarks,
    People { chosen: usize },
}

#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    Send(ClientMessage),
    Copy(String),
    Save,
    Quit,
}

impl App {
    pub(super) fn new(seen: &Seen, theme: Theme) -> Self {
        let size = seen.field().size();
        let middle = Pos::new((size.width as i64 - 1) / 2, (size.height as i64 - 1) / 2);
        let cursor = seen.details().start.filter(|&start| size.cell(start).is_some()).unwrap_or(middle);
        let stage = (seen.game().round, seen.game().phase);
        Self {
            theme,
            cursor,
            viewport: Viewport::default(),
            notice: None,
            dialog: None,
            shows_odds: false,
            odds_asked_at: None,
            followed_hint: None,
            stage,
        }
    }

    pub(super) fn complain(&mut self, clause: &str) {
        self.notice = Some(story::sentence(clause));
    }

    pub(super) fn follow(&mut self, update: &Update, seen: &Seen) {
        if self.stage != (seen.game().round, seen.game().phase) {
            let dialog = self.dialog.filter(|&dialog| dialog != Dialog::Resign);
            let fresh = Self::new(seen, self.theme);
            let cursor = if seen.game().phase == Phase::Over { self.cursor } else { fresh.cursor };
            *self = Self { cursor, dialog, viewport: self.viewport, ..fresh };
        }
        let hinted = seen
            .details()
            .hint
            .as_ref()
            .map(|hint| hint.cell)
            .filter(|&cell| seen.field().get(cell).is_some());
        if std::mem::replace(&mut self.followed_hint, hinted) != hinted {
            self.cursor = hinted.unwrap_or(self.cursor);
        }
        self.odds_asked_at.take_if(|_| seen.outage().is_some() || seen.odds.is_some());
        if let Some(refusal) = &update.refusal {
            self.complain(&refusal.message);
        }
        if let Some((from, text)) = &update.chat {
            self.notice = Some(format!("<{}> {text}", seen.name(*from)));
        }
    }

    /// Keeps the overlay current: one request for each position.
    pub(super) fn ask_for_odds(&mut self, seen: &Seen) -> Option<ClientMessage> {
        let is_due = self.shows_odds && seen.odds.is_none() && seen.outage().is_none();
        let is_new = is_due && self.odds_asked_at.replace(seen.opened()) != Some(seen.opened());
        is_new.then_some(ClientMessage::Act { action: Action::Odds })
    }

    pub(super) fn handle(&mut self, event: &Event, seen: &Seen) -> Option<Effect> {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) if keys::is_interrupt(key) => Some(Effect::Quit),
            Event::Key(key) => {
                self.notice = None;
                match self.dialog.take() {
                    Some(dialog) => self.answer(dialog, key, seen),
                    None => self.press(key, seen),
                }
            }
            Event::Mouse(mouse) if self.dialog.is_none() => self.click(mouse, seen),
            _ => None,
        }
    }

    fn press(&mut self, key: &KeyEvent, seen: &Seen) -> Option<Effect> {
        if let Some(step) = keys::direction(key) {
            self.step(step, seen);
            return None;
        }
        let pressed = keys::character(key)?;
        match keys::bindings(seen).into_iter().find(|binding| binding.key == pressed)?.intent {
            Intent::Touch(touch) => return self.touch(touch, seen),
            Intent::Act(action) => return Some(act(action)),
            Intent::Claim => return Some(Effect::Send(ClientMessage::Claim)),
            Intent::Quit => return Some(Effect::Quit),
            Intent::CopyLink => {
                self.notice = Some("The link is on the clipboard, if your terminal allows that.".into());
                return seen.invite_link().map(Effect::Copy);
            }
            Intent::Save => return Some(Effect::Save),
            Intent::Odds => (self.shows_odds, self.odds_asked_at) = (!self.shows_odds, None),
            Intent::Bot => self.dialog = Some(Dialog::Bot),
            Intent::Remarks => self.dialog = Some(Dialog::Remarks),
            Intent::Resign => self.dialog = Some(Dialog::Resign),
            Intent::People => self.dialog = Some(Dialog::People { chosen: 0 }),
            Intent::Help => self.dialog = Some(Dialog::Help),
        }
        None
    }

    /// Any key that a dialog has no use for closes it.
    fn answer(&mut self, dialog: Dialog, key: &KeyEvent, seen: &Seen) -> Option<Effect> {
        match (dialog, keys::character(key), keys::direction(key)) {
            (Dialog::Resign, Some('y'), _) => return Some(act(Action::Resign)),
            (Dialog::Leave, Some('y'), _) => return Some(Effect::Send(ClientMessage::Leave)),
            (Dialog::Bot, Some(digit @ '1'..='3'), _) => {
                let strength =
                    [Strength::Easy, Strength::Medium, Strength::Hard][digit as usize - '1' as usize];
                return Some(Effect::Send(ClientMessage::AddBot { strength }));
            }
            (Dialog::People { chosen }, _, Some((_, step))) => {
                let last = seen.room().members.len().saturating_sub(1);
                self.dialog =
                    Some(Dialog::People { chosen: chosen.saturating_add_signed(step as isize).min(last) });
            }
            (Dialog::People { chosen }, pressed, _)
                if pressed == Some('x') || key.code == KeyCode::Delete =>
            {
                match *story::roster(seen).get(chosen)? {
                    player if player == seen.me => self.dialog = Some(Dialog::Leave),
                    player => return Some(Effect::Send(ClientMessage::Remove { player })),
                }
            }
            _ => {}
        }
        None
    }

    fn click(&mut self, mouse: &MouseEvent, seen: &Seen) -> Option<Effect> {
        match mouse.kind {
            MouseEventKind::ScrollUp => self.step((0, -1), seen),
            MouseEventKind::ScrollDown => self.step((0, 1), seen),
            _ => self.cursor = self.viewport.cell_at(mouse.column, mouse.row)?,
        }
        let (is_laying, is_sweeping) =
            (seen.is(Phase::Laying, Role::Layer), seen.is(Phase::Playing, Role::Sweeper));
        let touch = match mouse.kind {
            MouseEventKind::Up(MouseButton::Left) if is_laying || is_sweeping => Touch::Press,
            MouseEventKind::Down(MouseButton::Right) if is_laying => Touch::Start,
            MouseEventKind::Down(MouseButton::Right) if is_sweeping => Touch::Flag,
            MouseEventKind::Up(MouseButton::Middle) if is_sweeping => Touch::Chord,
            _ => return None,
        };
        self.notice = None;
        self.touch(touch, seen)
    }

    fn step(&mut self, (right, down): (i64, i64), seen: &Seen) {
        let next = Pos::new(self.cursor.x + right, self.cursor.y + down);
        if seen.field().get(next).is_some() {
            self.cursor = next;
        }
    }

    fn touch(&mut self, touch: Touch, seen: &Seen) -> Option<Effect> {
        let is_on_number = seen.field().get(self.cursor).and_then(cell::number).is_some();
        let touch = if touch == Touch::Press && is_on_number { Touch::Chord } else { touch };
        command::action(touch, self.cursor, seen).map(act).map_err(|why| self.complain(&why)).ok()
    }
}

fn act(action: Action) -> Effect {
    Effect::Send(ClientMessage::Act { action })
}
