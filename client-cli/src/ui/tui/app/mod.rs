//! The game screen's state, and how input, server updates and time change it. Nothing here draws or sends.

mod dialog;
mod keys;
mod mouse;
mod offers;
mod prompt;

use std::time::{Duration, Instant};

pub(super) use dialog::{Dialog, Question};
pub(super) use prompt::Prompt;
use sapper_guide::{Offer, OfferKind};

use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Action, ClientMessage, Phase, Pos};

use super::Appearance;
use super::line_editor::LineEditor;
use super::tiles::Overlays;
use super::viewport::Viewport;
use super::walk::{Walker, World};
use crate::game::input::CellInput;
use crate::game::view::RoomView;
use crate::game::{kinds, text};
use crate::net::Update;

const FRAME: Duration = Duration::from_millis(16);

/// The game screen's local state: the cursor, dialogs, prompts and overlays.
pub(super) struct App {
    pub(super) appearance: Appearance,
    pub(super) cursor: Pos,
    /// Where the board was last drawn.
    pub(super) viewport: Viewport,
    pub(super) notice: Option<String>,
    /// Shown again once the board has arrived, since a board of another size begins a new stage.
    import_warning: Option<String>,
    pub(super) dialog: Option<Dialog>,
    pub(super) prompt: Option<(Prompt, LineEditor)>,
    /// `Some` in the first-person view, where the cursor is the cell that the walker faces.
    pub(super) walker: Option<Walker>,
    pub(super) overlays: Overlays,
    pub(super) is_copying_result: bool,
    /// When the round ended, if that happened while this screen was open.
    ended_at: Option<Instant>,
    /// Whether the player has been moving between unsolved cells with `NextCell`.
    is_hopping: bool,
    /// Whether the last frame had room for the chat.
    pub(super) shows_chat: bool,
    /// Where the cursor was before the mouse took over. Scrolling follows this instead of the cursor, so that
    /// the board does not slide away under the pointer.
    pub(super) anchor: Option<Pos>,
    /// Whether a mouse button was pressed on the board and is still held.
    is_pressed: bool,
    /// While the mouse paints: whether it lays mines or lifts them.
    stroke: Option<bool>,
    /// How many cells were open when the odds were last asked for.
    odds_asked_at: Option<usize>,
    /// The hint that the cursor was last moved to.
    followed_hint: Option<Pos>,
    stage: (u32, Phase, String),
}

/// A side effect that [`App`] asks the game loop to perform.
#[derive(Debug, PartialEq)]
pub(super) enum Effect {
    Send(ClientMessage),
    /// Takes an offer that needs more than one request, or leads to another room.
    Take(Box<Offer>),
    Copy(String),
    /// Copies the result once it has been fetched again, so that its rank is current.
    CopyResult,
    Save,
    Reveal,
    Mute(sapper_protocol::PlayerId),
    Share,
    Quit,
}

impl From<Action> for Effect {
    fn from(action: Action) -> Self {
        Self::Send(ClientMessage::Act { action })
    }
}

impl App {
    pub(super) fn new(view: &RoomView, appearance: Appearance) -> Self {
        Self {
            appearance,
            cursor: first_cell(view),
            viewport: Viewport::default(),
            notice: None,
            import_warning: None,
            dialog: None,
            prompt: None,
            walker: None,
            overlays: Overlays::default(),
            ended_at: None,
            is_copying_result: false,
            is_hopping: false,
            shows_chat: false,
            anchor: None,
            is_pressed: false,
            stroke: None,
            odds_asked_at: None,
            followed_hint: None,
            stage: stage(view),
        }
    }

    pub(super) fn show_error(&mut self, clause: &str) {
        self.notice = Some(text::sentence(clause));
    }

    pub(super) fn follow(&mut self, update: &Update, view: &RoomView) {
        if std::mem::replace(&mut self.stage, stage(view)) != self.stage {
            self.begin_stage(view);
        }
        let hinted = view
            .minesweeper()
            .and_then(|state| Some(state.hint.as_ref()?.cell))
            .filter(|&cell| view.field().get(cell).is_some());
        if let (true, Some(cell)) = (std::mem::replace(&mut self.followed_hint, hinted) != hinted, hinted) {
            self.go_to(cell, view);
        }
        if view.outage().is_some() || view.odds.is_some() {
            self.odds_asked_at = None;
        }
        if let Some(Dialog::Confirm(question)) = self.dialog
            && question != Question::Quit
            && question.offer(view).is_none()
        {
            self.dialog = None;
        }
        if let Some(refusal) = &update.refusal {
            self.show_error(&refusal.message);
        }
        if let Some(line) = update.chat.last().filter(|_| !self.shows_chat) {
            self.notice = Some(text::chat_line(line));
        }
    }

    pub(super) fn go_to(&mut self, cell: Pos, view: &RoomView) {
        self.cursor = cell;
        self.anchor = None;
        let walker = self.walker.take().filter(|_| view.minesweeper().is_some());
        self.walker = walker.map(|_| Walker::near(cell, &World::of(view)));
    }

    fn step(&mut self, (right, down): (i64, i64), view: &RoomView) {
        let size = view.field().size();
        let Pos { x, y } = self.cursor;
        self.cursor = Pos::new(
            (x + right).clamp(0, size.width as i64 - 1),
            (y + down).clamp(0, size.height as i64 - 1),
        );
    }

    fn input_at_cursor(&mut self, input: CellInput, view: &RoomView) -> Option<Effect> {
        if self.walker.as_ref().is_some_and(|walker| walker.target(&World::of(view)).is_none()) {
            self.show_error("there is nothing ahead; turn towards a wall");
            return None;
        }
        if let Some(why) = &view.guide().blocked {
            self.show_error(why);
            return None;
        }
        let is_on_number =
            view.is_sweeping() && view.field().get(self.cursor).and_then(cell::number).is_some();
        let input = match input {
            CellInput::Press
                if view.guide().needs_start && view.pending.is_empty() && !view.has_mine(self.cursor) =>
            {
                CellInput::Start
            }
            CellInput::Press if is_on_number => CellInput::Chord,
            CellInput::Press if self.overlays.is_vertical && view.is_placing() => CellInput::PressDownwards,
            input => input,
        };
        kinds::action(view, input, self.cursor).map(Effect::from).map_err(|why| self.show_error(&why)).ok()
    }

    /// Advances the walker, except during a pause: that hides the board, which would push the walker off it.
    pub(super) fn pass_time(&mut self, view: &RoomView, now: Instant) {
        if let Some(walker) = self.walker.as_mut().filter(|_| !view.is_paused()) {
            walker.advance(&World::of(view), now);
            self.cursor = walker.target(&World::of(view)).unwrap_or(self.cursor);
        }
    }

    /// How long until the screen changes by itself, if it ever does.
    pub(super) fn next_change(&self, view: &RoomView) -> Option<Duration> {
        let game = view.game();
        let now_ms = view.now_ms();
        let is_ticking =
            self.appearance.has_timer && game.clock.is_some_and(|clock| clock.stopped_ms.is_none());
        let counted_to = [
            view.guide().headline.countdown.as_ref().map(|countdown| countdown.until_ms),
            view.guide().offer(OfferKind::Claim).and_then(|offer| offer.from_ms),
        ];
        let seconds = counted_to
            .into_iter()
            .flatten()
            .filter(|&end| end > now_ms)
            .map(|end| (end - now_ms - 1) % 1000 + 1);
        let tick_ms = seconds.chain(is_ticking.then(|| 1000 - view.elapsed_ms() % 1000)).min();
        let is_moving = self.walker.as_ref().is_some_and(Walker::is_moving) && !view.is_paused();
        is_moving.then_some(FRAME).or(tick_ms.filter(|_| view.outage().is_none()).map(Duration::from_millis))
    }

    /// The request that refreshes the odds overlay, if one is due. Each board position is asked about once.
    pub(super) fn ask_for_odds(&mut self, view: &RoomView) -> Option<ClientMessage> {
        let is_due =
            self.overlays.shows_odds && view.is_sweeping() && view.odds.is_none() && view.outage().is_none();
        let is_new = is_due && self.odds_asked_at.replace(view.opened()) != Some(view.opened());
        is_new.then_some(ClientMessage::Act { action: Action::Odds })
    }

    /// Resets the screen for a new round or phase. Dialogs close, so that none hides a
    /// result or outlives its round.
    fn begin_stage(&mut self, view: &RoomView) {
        let is_over = view.game().phase == Phase::Over;
        if is_over || view.is_under_way() {
            self.dialog = None;
        }
        self.ended_at = is_over.then(Instant::now);
        self.notice = self.import_warning.take();
        self.overlays.shows_odds = false;
        self.odds_asked_at = None;
        if !is_over || view.field().get(self.cursor).is_none() {
            self.go_to(first_cell(view), view);
        }
    }
}

fn stage(view: &RoomView) -> (u32, Phase, String) {
    (view.game().round, view.game().phase, text::title(view))
}

fn first_cell(view: &RoomView) -> Pos {
    let size = view.field().size();
    let middle = Pos::new((size.width as i64 - 1) / 2, (size.height as i64 - 1) / 2);
    view.start().filter(|&start| size.cell(start).is_some()).unwrap_or(middle)
}
