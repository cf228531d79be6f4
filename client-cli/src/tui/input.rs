//! What keys and clicks do in a game.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use sapper_protocol::minesweeper::cell;
use sapper_protocol::snake::Direction;
use sapper_protocol::{Action, ClientMessage, Phase, Pos};

use super::app::{App, Effect, Prompt};
use super::dialog::{Dialog, Question};
use super::offers::{MOVES, offers};
use super::text::{Typed, Typing};
use super::walk::{Walker, World};
use crate::menu::Setup;
use crate::seen::Seen;
use crate::settings::Command;
use crate::story;
use crate::touch::{self, Touch};

const WHEEL_CELLS: i64 = 3;
const RESULT_TIME: Duration = Duration::from_secs(1);

/// Further than any board reaches.
const FAR: i64 = 1000;

impl App {
    /// Pasted text goes into a prompt, and nowhere else.
    pub(super) fn handle(&mut self, event: &Event, seen: &Seen) -> Option<Effect> {
        if let Some((prompt, typing)) = &mut self.prompt {
            let (prompt, typed) = (*prompt, typing.take(event));
            self.prompt.take_if(|_| !matches!(typed, Typed::Unfinished));
            return if let Typed::Entered(text) = typed { self.enter(prompt, text, seen) } else { None };
        }
        match event {
            Event::Key(key) => {
                (self.notice, self.anchor) = (None, None);
                match self.dialog.take() {
                    Some(dialog) => self.answer(dialog, key, seen),
                    None => self.press(key, seen),
                }
            }
            Event::Mouse(mouse) if self.dialog.is_none() => self.click(mouse, seen),
            Event::Mouse(MouseEvent { kind: MouseEventKind::Up(_), .. }) => self.dialog.take().and(None),
            _ => None,
        }
    }

    fn enter(&mut self, prompt: Prompt, text: String, seen: &Seen) -> Option<Effect> {
        match (prompt, touch::read_cell(&text)) {
            (Prompt::Chat, _) => return Some(Effect::Send(ClientMessage::Chat { text })),
            (_, Ok(pos)) if seen.field().get(pos).is_some() => self.go_to(pos, seen),
            (_, Ok(pos)) => self.complain(&format!("{pos} is off the board")),
            (_, Err(why)) => self.complain(why),
        }
        None
    }

    fn press(&mut self, key: &KeyEvent, seen: &Seen) -> Option<Effect> {
        let offered = offers(seen, self.walker.is_some()).into_iter().map(|(command, _)| command);
        let command = self.look.keymap.find(key, offered.chain(MOVES))?;
        // The key for the next cell is also that for the next round, and may have been on its way.
        let was_hopping = self.is_hopping;
        if was_hopping
            && command == Command::Again
            && self.ended_at.is_some_and(|at| at.elapsed() < RESULT_TIME)
        {
            return None;
        }
        self.is_hopping =
            command == Command::NextCell || (was_hopping && matches!(command, Command::Open | Command::Flag));
        let round = Some(seen.game().round);
        Some(match command {
            Command::Left if seen.is_steering() => act(Action::Steer { to: Direction::Left }),
            Command::Right if seen.is_steering() => act(Action::Steer { to: Direction::Right }),
            Command::Up if seen.is_steering() => act(Action::Steer { to: Direction::Up }),
            Command::Down if seen.is_steering() => act(Action::Steer { to: Direction::Down }),
            Command::Chord => touch::action(Touch::Chord, self.walker.as_ref()?.cell(), seen)
                .map(act)
                .map_err(|why| self.complain(&why))
                .ok()?,
            Command::Open => self.touch(Touch::Press, seen)?,
            Command::Flag => self.touch(Touch::Flag, seen)?,
            Command::Mark => self.touch(Touch::Question, seen)?,
            Command::Start => self.touch(Touch::Start, seen)?,
            Command::Bomb => self.touch(Touch::Bomb, seen)?,
            Command::Fill => act(Action::Fill),
            Command::Repair => act(Action::Repair),
            Command::Undo => act(Action::Undo),
            Command::Clear => act(Action::Clear),
            Command::Seal => act(Action::Seal),
            Command::Ready => act(Action::Ready),
            Command::Again => act(Action::Again),
            Command::Hint => act(Action::Hint),
            Command::Pause => act(Action::Pause { paused: !seen.details().paused }),
            Command::Replay => Effect::Send(ClientMessage::Replay { key: None, round }),
            Command::Sit => Effect::Send(ClientMessage::Join { room: seen.code().to_string(), watch: false }),
            Command::Claim if seen.game().phase == Phase::Playing => Effect::Send(ClientMessage::Claim),
            Command::Quit if !(seen.is_under_way() && seen.is_seated()) || seen.is_lesson => Effect::Quit,
            Command::Save => Effect::Save,
            Command::Invite => self.share(seen)?,
            _ => {
                self.change_screen(command, seen);
                return None;
            }
        })
    }

    fn share(&mut self, seen: &Seen) -> Option<Effect> {
        let result = story::daily_line(seen);
        match result {
            Some(_) => {
                self.notice = Some("Your result is on the clipboard, if your terminal allows that.".into())
            }
            None => self.dialog = Some(Dialog::Invite),
        }
        result.or(seen.invite_link()).map(Effect::Copy)
    }

    /// The commands that concern nobody else.
    fn change_screen(&mut self, command: Command, seen: &Seen) {
        match command {
            Command::Odds => (self.shows_odds, self.odds_asked_at) = (!self.shows_odds, None),
            Command::View => {
                self.walker = self.walker.is_none().then(|| Walker::near(self.cursor, &World::of(seen)))
            }
            Command::NextCell => self.cursor = next_unsolved(self.cursor, seen).unwrap_or(self.cursor),
            Command::Rotate => self.is_vertical ^= true,
            Command::GoTo => self.prompt = Some((Prompt::GoTo, Typing::default())),
            Command::Chat => self.prompt = Some((Prompt::Chat, Typing::default())),
            Command::Resign => self.dialog = Some(Dialog::Confirm(Question::Resign)),
            Command::Claim => self.dialog = Some(Dialog::Confirm(Question::Unseat)),
            Command::Quit => self.dialog = Some(Dialog::Confirm(Question::Quit)),
            Command::ChangeGame => {
                self.dialog = Some(Dialog::Game { setup: Setup::of_room(seen), chosen: 0 })
            }
            Command::People => self.dialog = Some(Dialog::People { chosen: 0 }),
            Command::Bot => self.dialog = Some(Dialog::Bot),
            Command::Details => self.dialog = Some(Dialog::Details),
            Command::Help => self.dialog = Some(Dialog::Help),
            _ => self.go(command, seen),
        }
    }

    fn go(&mut self, command: Command, seen: &Seen) {
        let (right, down) = match command {
            Command::Left => (-1, 0),
            Command::Right => (1, 0),
            Command::Up => (0, -1),
            Command::Down => (0, 1),
            Command::RowStart => (-FAR, 0),
            Command::RowEnd => (FAR, 0),
            Command::Top => (0, -FAR),
            _ => (0, FAR),
        };
        match &mut self.walker {
            Some(walker) if down.abs() == FAR => walker.reach(down.signum(), &World::of(seen)),
            Some(walker) if right.abs() == FAR => walker.turn_square(right.signum(), Instant::now()),
            Some(walker) => walker.push(-down, right, Instant::now()),
            None => self.step((right, down), seen),
        }
    }

    fn step(&mut self, (right, down): (i64, i64), seen: &Seen) {
        let (size, Pos { x, y }) = (seen.field().size(), self.cursor);
        self.cursor = Pos::new(
            (x + right).clamp(0, size.width as i64 - 1),
            (y + down).clamp(0, size.height as i64 - 1),
        );
    }

    /// Moves the board along with the cursor, where it can move.
    fn scroll(&mut self, (right, down): (i64, i64), seen: &Seen) {
        let cells = if self.viewport.scrolls(seen.field().size()) { WHEEL_CELLS } else { 1 };
        let Pos { x, y } = self.viewport.first;
        (self.viewport.first, self.anchor) = (Pos::new(x + right * cells, y + down * cells), None);
        self.step((right * cells, down * cells), seen);
    }

    /// In the first-person view a click on the scene means the wall ahead.
    fn click(&mut self, mouse: &MouseEvent, seen: &Seen) -> Option<Effect> {
        let was_pressed = self.is_pressed;
        self.is_pressed &= !matches!(mouse.kind, MouseEventKind::Up(_));
        match mouse.kind {
            _ if self.walker.is_some() => {
                self.viewport.area.contains((mouse.column, mouse.row).into()).then_some(())?
            }
            MouseEventKind::ScrollUp => self.scroll((0, -1), seen),
            MouseEventKind::ScrollDown => self.scroll((0, 1), seen),
            MouseEventKind::ScrollLeft => self.scroll((-1, 0), seen),
            MouseEventKind::ScrollRight => self.scroll((1, 0), seen),
            _ => {
                self.anchor.get_or_insert(self.cursor);
                self.cursor = self
                    .viewport
                    .cell_at(mouse.column, mouse.row)
                    .filter(|&pos| seen.field().get(pos).is_some())?;
            }
        }
        let (is_laying, is_sweeping) = (seen.is_laying(), seen.is_sweeping());
        let touch = match mouse.kind {
            MouseEventKind::Down(MouseButton::Right) if seen.is_placing() => {
                self.is_vertical ^= true;
                return None;
            }
            MouseEventKind::Down(MouseButton::Right) if is_laying => Touch::Start,
            // With the left button held it is the classic chord, which the left one's release makes.
            MouseEventKind::Down(MouseButton::Right) if is_sweeping && !was_pressed => Touch::Flag,
            MouseEventKind::Down(MouseButton::Left | MouseButton::Middle) => {
                self.is_pressed = true;
                return None;
            }
            MouseEventKind::Up(MouseButton::Middle | MouseButton::Right) if was_pressed && is_sweeping => {
                Touch::Chord
            }
            MouseEventKind::Up(MouseButton::Left)
                if was_pressed && (is_laying || is_sweeping || seen.has_turn() || seen.is_placing()) =>
            {
                Touch::Press
            }
            _ => return None,
        };
        self.notice = None;
        self.touch(touch, seen)
    }

    fn touch(&mut self, touch: Touch, seen: &Seen) -> Option<Effect> {
        if self.walker.as_ref().is_some_and(|walker| walker.target(&World::of(seen)).is_none()) {
            self.complain("there is nothing ahead; turn towards a wall");
            return None;
        }
        let is_on_number =
            seen.is_sweeping() && seen.field().get(self.cursor).and_then(cell::number).is_some();
        let touch = match touch {
            Touch::Press if is_on_number => Touch::Chord,
            Touch::Press if self.is_vertical && seen.is_placing() => Touch::PressDownwards,
            touch => touch,
        };
        touch::action(touch, self.cursor, seen).map(act).map_err(|why| self.complain(&why)).ok()
    }
}

pub(super) fn act(action: Action) -> Effect {
    Effect::Send(ClientMessage::Act { action })
}

/// The next hidden cell without a flag, in reading order: one beside a number, if there is any.
fn next_unsolved(from: Pos, seen: &Seen) -> Option<Pos> {
    let (field, size) = (seen.field(), seen.field().size());
    let after = size.cell(from)? + 1;
    let hidden = (after..after + size.area()).map(|at| at % size.area());
    let mut hidden = hidden.filter(|&at| matches!(field[at], cell::HIDDEN | cell::QUESTION));
    hidden.clone().find(|&at| seen.touches_a_number(at)).or_else(|| hidden.next()).map(|at| size.pos(at))
}
