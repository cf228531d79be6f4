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

/// How often a job in the background looks whether it has the terminal again.
const FOREGROUND_CHECK: std::time::Duration = std::time::Duration::from_millis(200);

pub(crate) struct Tui {
    /// Taken at the first frame, so that an error before it leaves the terminal untouched.
    screen: Option<Screen>,
    /// One for all screens. A second could lose a key to the wake-up that dropping the first leaves.
    events: EventStream,
    appearance: Appearance,
}

/// What the settings say of every screen.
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
        Self { screen: None, events: EventStream::new(), appearance: Appearance::of(settings) }
    }

    pub(crate) fn apply(&mut self, settings: &Settings) {
        self.appearance = Appearance::of(settings);
    }

    fn screen(&mut self) -> io::Result<&mut Screen> {
        let screen = self.screen.take().map_or_else(Screen::take, Ok)?;
        Ok(self.screen.insert(screen))
    }

    fn draw(&mut self, draw: impl FnOnce(&mut Frame)) -> io::Result<()> {
        if self.screen.is_none() && terminal::is_in_background() {
            return Ok(());
        }
        let theme = self.appearance.theme;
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
