//! A replay, full screen.

use crossterm::event::{Event, KeyCode, MouseEventKind};
use futures_util::future::OptionFuture;
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use sapper_protocol::minesweeper::cell;
use sapper_protocol::{Judgement, Pos};
use tokio::time::{Instant, sleep_until};

use super::palette::Paint;
use super::text::{ends, fitting_hints, wrapped};
use super::theme::QUIET;
use super::tile::{OWN_CURSOR, Tile};
use super::viewport::Viewport;
use super::{Appearance, Tui, board};
use crate::error::Error;
use crate::game::playback::Playback;
use crate::game::text;
use crate::net::Session;
use crate::storage::saving;
use crate::storage::settings::Command;

/// The state of the full-screen replay viewer.
pub(super) struct ReplayScreen {
    playback: Playback,
    /// The index of the leftmost board shown.
    first_board: usize,
    viewport: Viewport,
    /// The cell of the latest move, which a large board scrolls to.
    focus: Pos,
    notice: Option<String>,
}

impl Tui {
    pub(crate) async fn replay(&mut self, playback: Playback) -> Result<(), Error> {
        self.watch(playback, None).await
    }

    /// Shows a replay. Inside a `room`, it keeps applying updates, and closes when a round is about to begin.
    pub(super) async fn watch(
        &mut self,
        mut playback: Playback,
        mut room: Option<&mut Session>,
    ) -> Result<(), Error> {
        playback.play();
        let mut viewer = ReplayScreen::new(playback);
        let appearance = self.appearance.clone();
        let mut shown_at = Instant::now();
        while !room.as_ref().is_some_and(|room| room.view.is_called_to_play()) {
            self.draw(|frame| viewer.draw(frame, &appearance))?;
            let next_step = OptionFuture::from(viewer.playback.gap().map(|gap| sleep_until(shown_at + gap)));
            tokio::select! {
                event = self.next_event() => {
                    if !viewer.handle(&event?.ok_or(Error::Cancelled)?, &appearance) {
                        break;
                    }
                    if let Some(link) = viewer.notice.as_ref().filter(|_| viewer.notice == viewer.playback.link) {
                        self.copy(link)?;
                    }
                }
                Some(()) = next_step => {
                    viewer.playback.advance();
                    shown_at = Instant::now();
                }
                Some(update) = OptionFuture::from(room.as_mut().map(|room| room.next())) => {
                    viewer.notice = update?.chat.last().map(text::chat_line).or(viewer.notice);
                }
            }
        }
        Ok(())
    }
}

impl ReplayScreen {
    pub(super) fn new(playback: Playback) -> Self {
        Self { playback, first_board: 0, viewport: Viewport::default(), focus: Pos::default(), notice: None }
    }

    /// Handles a terminal event. Returns `false` if the player quits the replay.
    pub(super) fn handle(&mut self, event: &Event, appearance: &Appearance) -> bool {
        use Command::{Details, Down, Invite, Left, NextCell, Open, Quit, Right, RowEnd, RowStart, Save, Up};
        let command = match event {
            Event::Key(key) if key.code == KeyCode::Esc => Some(Quit),
            Event::Key(key) => appearance.keymap.find(
                key,
                [Open, Left, Right, Up, Down, RowStart, RowEnd, NextCell, Details, Invite, Save, Quit],
            ),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => Some(Left),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => Some(Right),
            _ => None,
        };
        let Some(command) = command else { return true };
        let made = self.playback.made();
        let playback = &mut self.playback;
        self.notice = None;
        match command {
            Open if playback.is_playing => playback.jump(made),
            Open => playback.play(),
            Left => playback.jump(made.saturating_sub(1)),
            Right => playback.jump(made + 1),
            RowStart => playback.jump(0),
            RowEnd => playback.jump(usize::MAX),
            NextCell => playback.jump_to_next_guess(),
            Up => playback.set_speed(playback.speed() * 2.0),
            Down => playback.set_speed(playback.speed() / 2.0),
            Details => self.first_board = (self.first_board + 1) % playback.boards().len(),
            Invite => self.notice.clone_from(&playback.link),
            Save => self.notice = Some(saving::replay(&playback.replay, None)),
            _ => return false,
        }
        true
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, appearance: &Appearance) {
        let theme = appearance.theme;
        let whole = frame.area();
        let [title, boards, messages, keys] =
            Layout::vertical([Length(1), Fill(1), Length(3.min(whole.height / 5)), Length(1)]).areas(whole);
        self.draw_boards(frame, boards, appearance);

        let playback = &self.playback;
        let name = Line::from(vec![
            Span::styled(" Sapper  ", theme.text(Paint::Accent)),
            Span::styled(playback.title(), QUIET),
        ]);
        let pace =
            format!("{} {}x ", if playback.is_playing { "playing" } else { "paused" }, playback.speed());
        ends(frame, title, name, Line::styled(pace, Style::new().bold()));
        let mood = match playback.last().and_then(|step| step.judged) {
            Some(Judgement::Mistake) => theme.text(Paint::Bad),
            Some(Judgement::Guess) => theme.text(Paint::Notice),
            _ => Style::new().bold(),
        };
        let below = self.notice.clone().unwrap_or_else(|| playback.summary());
        let lines =
            [wrapped(&playback.caption(), whole.width, mood), wrapped(&below, whole.width, Style::new())]
                .concat();
        frame.render_widget(Paragraph::new(lines).centered(), messages);

        let key = |command| appearance.keymap.name(command);
        let mut offers =
            vec![(key(Command::Open), "play/pause"), ("←→".into(), "step"), ("↑↓".into(), "speed")];
        if playback.boards().len() > 1 {
            offers.push((key(Command::Details), "player"));
        }
        if playback.has_judgements() {
            offers.push((key(Command::NextCell), "next doubt"));
        }
        offers.extend(playback.link.as_ref().map(|_| (key(Command::Invite), "link")));
        offers.extend([(key(Command::Save), "save"), (key(Command::Quit), "back")]);
        frame.render_widget(fitting_hints(theme, offers, keys.width), keys);
    }

    /// Draws as many boards side by side as fit without scrolling.
    fn draw_boards(&mut self, frame: &mut Frame, space: Rect, appearance: &Appearance) {
        let playback = &self.playback;
        let theme = appearance.theme;
        let count = playback.boards().len();
        let size = playback.boards()[0].size();
        let name_lines = u16::from(count > 1);
        let space = Rect { height: space.height.saturating_sub(name_lines), ..space };
        let fits = |&shown: &usize| {
            !Viewport::default()
                .fit(Rect { width: space.width / shown as u16, ..space }, size, Pos::default(), theme)
                .scrolls(size)
        };
        let shown = (1..=count.min(16)).rev().find(fits).unwrap_or(1);
        for (area, index) in Layout::horizontal(vec![Fill(1); shown])
            .split(space)
            .iter()
            .zip((0..count).cycle().skip(self.first_board))
        {
            let cells = &playback.boards()[index];
            let hidden = playback.replay.boards[index].hidden.as_ref();
            let moved = playback
                .moved()
                .filter(|&(board, pos)| board == index && cells.get(pos).is_some())
                .map(|moved| moved.1);
            self.focus = moved.unwrap_or(self.focus);
            self.viewport = self.viewport.fit(*area, cells.size(), self.focus, theme);
            let ground = match playback.last().and_then(|step| step.judged) {
                Some(Judgement::Safe) => Paint::Safe,
                Some(Judgement::Mistake) => Paint::Blast,
                _ => Paint::Cursor,
            };
            board::draw(frame.buffer_mut(), &self.viewport, theme, moved, |pos| {
                let is_mine = hidden.and_then(|hidden| hidden.get(pos)) == Some(cell::MINE);
                Tile::in_game(
                    &playback.replay.round.game,
                    cells.get(pos).unwrap_or(cell::HIDDEN),
                    is_mine,
                    pos,
                )
                .with((moved == Some(pos)).then_some((ground, OWN_CURSOR.1)))
            });
            let under = Rect { y: self.viewport.area.bottom(), height: name_lines, ..self.viewport.area }
                .intersection(frame.area());
            frame.render_widget(Line::from(playback.owner(index).unwrap_or_default()).centered(), under);
        }
    }
}
