//! What keys do in a game.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, MouseEvent, MouseEventKind};
use sapper_protocol::minesweeper::cell;
use sapper_protocol::snake::Direction;
use sapper_protocol::{Action, ClientMessage, Phase, Pos};

use super::offers::{MOVES, offers};
use super::{App, Dialog, Effect, Prompt, Question};
use crate::game::cell_name::read_cell;
use crate::game::input::{self, Touch};
use crate::game::story;
use crate::game::view::Seen;
use crate::storage::settings::Command;
use crate::ui::menu::Setup;
use crate::ui::tui::text::{Typed, Typing};
use crate::ui::tui::walk::{Walker, World};

const RESULT_TIME: Duration = Duration::from_secs(1);

/// Further than any board reaches.
const FAR: i64 = 1000;

impl App {
    /// Pasted text goes into a prompt, and nowhere else.
    pub(in crate::ui::tui) fn handle(&mut self, event: &Event, seen: &Seen) -> Option<Effect> {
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
        match (prompt, read_cell(&text)) {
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
            Command::Left if seen.is_steering() => Action::Steer { to: Direction::Left }.into(),
            Command::Right if seen.is_steering() => Action::Steer { to: Direction::Right }.into(),
            Command::Up if seen.is_steering() => Action::Steer { to: Direction::Up }.into(),
            Command::Down if seen.is_steering() => Action::Steer { to: Direction::Down }.into(),
            Command::Chord => input::action(Touch::Chord, self.walker.as_ref()?.cell(), seen)
                .map(Effect::from)
                .map_err(|why| self.complain(&why))
                .ok()?,
            Command::Open => self.touch(Touch::Press, seen)?,
            Command::Flag => self.touch(Touch::Flag, seen)?,
            Command::Mark => self.touch(Touch::Question, seen)?,
            Command::Start => self.touch(Touch::Start, seen)?,
            Command::Bomb => self.touch(Touch::Bomb, seen)?,
            Command::Fill => Action::Fill.into(),
            Command::Repair => Action::Repair.into(),
            Command::Undo => Action::Undo.into(),
            Command::Clear => Action::Clear.into(),
            Command::Seal => Action::Seal.into(),
            Command::Ready => Action::Ready.into(),
            Command::Again => Action::Again.into(),
            Command::Hint => Action::Hint.into(),
            Command::Pause => Action::Pause { paused: !seen.details().paused }.into(),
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
            Command::Odds => (self.aids.shows_odds, self.odds_asked_at) = (!self.aids.shows_odds, None),
            Command::View => {
                self.walker = self.walker.is_none().then(|| Walker::near(self.cursor, &World::of(seen)))
            }
            Command::NextCell => self.cursor = next_unsolved(self.cursor, seen).unwrap_or(self.cursor),
            Command::Rotate => self.aids.is_vertical ^= true,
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
}

/// The next hidden cell without a flag, in reading order: one beside a number, if there is any.
fn next_unsolved(from: Pos, seen: &Seen) -> Option<Pos> {
    let (field, size) = (seen.field(), seen.field().size());
    let after = size.cell(from)? + 1;
    let hidden = (after..after + size.area()).map(|at| at % size.area());
    let mut hidden = hidden.filter(|&at| cell::can_open(field[at]));
    hidden.clone().find(|&at| seen.touches_a_number(at)).or_else(|| hidden.next()).map(|at| size.pos(at))
}
