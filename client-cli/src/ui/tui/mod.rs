//! The full-screen client. Each screen is one loop that draws, waits and updates.

mod app;
mod board;
mod line_editor;
mod menu;
mod palette;
mod replay;
mod room;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod text;
mod theme;
mod tile;
mod tiles;
mod viewport;
mod walk;

use std::io;

use crossterm::event::{Event, EventStream, KeyCode, KeyEventKind, KeyModifiers};
use futures_util::StreamExt;
use ratatui::Frame;
use terminal::Screen;
use theme::Theme;

use crate::storage::settings::{Keymap, Settings};

/// How often the process, while in the background, checks whether it is in the foreground again.
const FOREGROUND_CHECK: std::time::Duration = std::time::Duration::from_millis(200);

/// The full-screen frontend: the terminal, its events and the display settings.
pub(crate) struct Tui {
    /// Acquired at the first frame, so that an earlier error leaves the terminal untouched.
    screen: Option<Screen>,
    /// Shared by all screens. Dropping a stream leaves a wake-up behind, which could cost a new stream a key.
    events: EventStream,
    appearance: Appearance,
    /// The tunnel program from the settings.
    share_with: Option<String>,
}

/// The settings that apply to every screen.
#[derive(Clone, Debug)]
struct Appearance {
    theme: Theme,
    keymap: Keymap,
    has_timer: bool,
    has_bell: bool,
}

impl Appearance {
    fn of(settings: &Settings) -> Self {
        let theme = Theme::of(settings);
        let keymap = settings.keymap.clone();
        Self { theme, keymap, has_timer: settings.timer, has_bell: settings.bell }
    }
}

impl Tui {
    pub(crate) fn new(settings: &Settings) -> Self {
        Self {
            screen: None,
            events: EventStream::new(),
            appearance: Appearance::of(settings),
            share_with: settings.share_with.clone(),
        }
    }

    pub(crate) fn apply(&mut self, settings: &Settings) {
        self.appearance = Appearance::of(settings);
    }

    fn screen(&mut self) -> io::Result<&mut Screen> {
        let screen = self.screen.take().map_or_else(Screen::take, Ok)?;
        Ok(self.screen.insert(screen))
    }

    pub(crate) fn copy(&mut self, text: &str) -> io::Result<()> {
        self.screen()?.copy(text)
    }

    fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        self.draw_selectable(false, draw)
    }

    /// With `is_selectable`, the mouse is left to the terminal.
    fn draw_selectable(&mut self, is_selectable: bool, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        if self.screen.is_none() && terminal::is_in_background() {
            return Ok(());
        }
        let theme = self.appearance.theme;
        self.screen()?.capture_mouse(!is_selectable)?;
        self.screen()?.draw(|frame| {
            draw(frame);
            theme.finish(frame.buffer_mut());
        })
    }

    /// `None` for Ctrl-C. Safe to cancel.
    async fn next_event(&mut self) -> io::Result<Option<Event>> {
        if self.screen.is_none() {
            tokio::time::sleep(FOREGROUND_CHECK).await;
            return Ok(Some(Event::FocusGained));
        }
        loop {
            let event = self.events.next().await.unwrap_or_else(|| Err(io::ErrorKind::BrokenPipe.into()))?;
            match event.as_key_event().map(|key| (key.kind, key.modifiers, key.code)) {
                Some((KeyEventKind::Release, ..)) => {}
                Some((_, KeyModifiers::CONTROL, KeyCode::Char('c'))) => return Ok(None),
                Some((_, KeyModifiers::CONTROL, KeyCode::Char(letter @ ('z' | 'l')))) => {
                    // The next frame takes the terminal again, and draws all of it.
                    self.screen = None;
                    if letter == 'z' {
                        terminal::suspend()?;
                    }
                    return Ok(Some(Event::FocusGained));
                }
                _ => return Ok(Some(event)),
            }
        }
    }
}
