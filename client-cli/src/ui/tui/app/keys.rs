//! What keys do in a game.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyEvent, MouseEvent, MouseEventKind};
use sapper_games::minefield::formats;
use sapper_guide::phrases;
use sapper_protocol::minesweeper::cell;
use sapper_protocol::snake::Direction;
use sapper_protocol::{Action, Pos, printable};

use super::offers::{MOVES, offer_of};
use super::{App, Dialog, Effect, Prompt, Question};

use crate::game::input::CellInput;
use crate::game::view::RoomView;
use crate::game::{kinds, text};
use crate::storage::saving;
use crate::storage::settings::Command;
use crate::ui::menu::GameSetup;
use crate::ui::tui::line_editor::Typed;
use crate::ui::tui::walk::{Walker, World};

const RESULT_TIME: Duration = Duration::from_secs(1);

/// A step longer than any board, for jumping to an edge.
const FAR: i64 = 1000;

impl App {
    /// Handles a terminal event. Pasted text goes into an open prompt or the editor, and is never read as keys.
    pub(in crate::ui::tui) fn handle(&mut self, event: &Event, view: &RoomView) -> Option<Effect> {
        if let Some((prompt, editor)) = &mut self.prompt {
            let prompt = prompt.clone();
            let typed = editor.handle(event);
            if !matches!(typed, Typed::Unfinished) {
                self.prompt = None;
            }
            return if let Typed::Entered(text) = typed { self.enter(prompt, text, view) } else { None };
        }
        match event {
            Event::Key(key) => {
                self.notice = None;
                self.import_warning = None;
                self.anchor = None;
                match self.dialog.take() {
                    Some(dialog) => self.answer(dialog, key, view),
                    None => self.press(key, view),
                }
            }
            Event::Paste(text) if view.is_drawing() => {
                match formats::read_board_with_warning(text.as_bytes()) {
                    Ok(reading) => Some(self.import(reading)),
                    Err(error) => {
                        self.show_error(&printable(&format!("{}: {error}", phrases::PASTE_REFUSED)));
                        None
                    }
                }
            }
            Event::Mouse(mouse) if self.dialog.is_none() => self.click(mouse, view),
            Event::Mouse(MouseEvent { kind: MouseEventKind::Up(_), .. }) => self.dialog.take().and(None),
            _ => None,
        }
    }

    fn press(&mut self, key: &KeyEvent, view: &RoomView) -> Option<Effect> {
        let offered = self.commands(view).into_iter().map(|(command, _)| command);
        let offered = offered.chain(view.guide().blocked.as_ref().map(|_| Command::Open));
        let command = self.appearance.keymap.find(key, offered.chain(MOVES).chain([Command::Restart]))?;
        // `NextCell` and `Again` share a key. Just after a round ends, a press was probably meant as
        // `NextCell`, and must not skip the result.
        let was_hopping = self.is_hopping;
        if was_hopping
            && command == Command::Again
            && self.ended_at.is_some_and(|at| at.elapsed() < RESULT_TIME)
        {
            return None;
        }
        self.is_hopping =
            command == Command::NextCell || (was_hopping && matches!(command, Command::Open | Command::Flag));
        if let Some(offer) = offer_of(command, view).filter(|offer| offer.request.is_some()) {
            return self.take(offer, Question::Offer(offer.kind));
        }
        Some(match command {
            Command::Left if view.is_steering() => Action::Steer { to: Direction::Left }.into(),
            Command::Right if view.is_steering() => Action::Steer { to: Direction::Right }.into(),
            Command::Up if view.is_steering() => Action::Steer { to: Direction::Up }.into(),
            Command::Down if view.is_steering() => Action::Steer { to: Direction::Down }.into(),
            Command::Chord => kinds::action(view, CellInput::Chord, self.walker.as_ref()?.cell())
                .map(Effect::from)
                .map_err(|why| self.show_error(&why))
                .ok()?,
            Command::Open => self.input_at_cursor(CellInput::Press, view)?,
            Command::Flag => self.input_at_cursor(CellInput::Flag, view)?,
            Command::Mark => self.input_at_cursor(CellInput::Question, view)?,
            Command::Start => self.input_at_cursor(CellInput::Start, view)?,
            Command::Lock => self.input_at_cursor(CellInput::Lock, view)?,
            Command::Bomb => self.input_at_cursor(CellInput::Bomb, view)?,
            Command::Quit if view.guide().absence_warning.is_none() || view.is_lesson() => Effect::Quit,
            Command::Save | Command::SaveDraft => Effect::Save,
            Command::CopySpoilers => {
                let (spoilers, advice) = saving::spoilers(view)?;
                self.notice =
                    Some(format!("The board is on the clipboard, if your terminal allows that. {advice}"));
                Effect::Copy(spoilers)
            }
            Command::Reveal => Effect::Reveal,
            Command::Invite => self.share(view)?,
            Command::Restart => return None,
            _ => {
                self.change_screen(command, view);
                return None;
            }
        })
    }

    fn share(&mut self, view: &RoomView) -> Option<Effect> {
        if text::result_line(view).is_some() {
            self.notice = Some("Your result is on the clipboard, if your terminal allows that.".into());
            return Some(Effect::CopyResult);
        }
        self.dialog = Some(Dialog::Invite);
        text::invitation(view).map(|(link, _)| Effect::Copy(link))
    }

    /// Handles the commands that only change this screen, and send nothing.
    fn change_screen(&mut self, command: Command, view: &RoomView) {
        match command {
            Command::Odds => {
                self.overlays.shows_odds ^= true;
                self.odds_asked_at = None;
            }
            Command::View => {
                self.walker = self.walker.is_none().then(|| Walker::near(self.cursor, &World::of(view)))
            }
            Command::NextCell => self.cursor = next_unsolved(self.cursor, view).unwrap_or(self.cursor),
            Command::Rotate => self.overlays.is_vertical ^= true,
            Command::GoTo => self.ask(Prompt::GoTo),
            Command::Chat => self.ask(Prompt::Chat),
            Command::Load => self.ask(Prompt::Load),
            Command::Quit => self.dialog = Some(Dialog::Confirm(Question::Quit)),
            Command::ChangeGame => {
                self.dialog = Some(Dialog::Game { setup: GameSetup::of_room(view), chosen: 0 })
            }
            Command::People => self.dialog = Some(Dialog::People { chosen: 0 }),
            Command::Bot => self.dialog = Some(Dialog::Bot),
            Command::Details => self.dialog = Some(Dialog::Details),
            Command::Help => self.dialog = Some(Dialog::Help),
            _ => self.go(command, view),
        }
    }

    fn go(&mut self, command: Command, view: &RoomView) {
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
            Some(walker) if down.abs() == FAR => walker.reach(down.signum(), &World::of(view)),
            Some(walker) if right.abs() == FAR => walker.turn_square(right.signum(), Instant::now()),
            Some(walker) => walker.push(-down, right, Instant::now()),
            None => self.step((right, down), view),
        }
    }
}

/// The next hidden cell without a flag, in reading order: one beside a number, if there is any.
fn next_unsolved(from: Pos, view: &RoomView) -> Option<Pos> {
    let field = view.field();
    let size = view.field().size();
    let after = size.cell(from)? + 1;
    let hidden = (after..after + size.area()).map(|at| at % size.area());
    let mut hidden = hidden.filter(|&at| cell::can_open(field[at]));
    hidden.clone().find(|&at| view.touches_a_number(at)).or_else(|| hidden.next()).map(|at| size.pos(at))
}
