//! A common interface to plain mode and the full-screen client.

use std::io::{self, IsTerminal};

use crate::error::Error;
use crate::game::playback::Playback;
use crate::net::Session;
use crate::storage::settings::Settings;
use crate::ui::menu::{Menu, Pick};
use crate::ui::plain::{self, StdinLines};
use crate::ui::play::Exit;
use crate::ui::tui::Tui;

/// The user interface in use: plain lines, or the full screen.
pub(crate) enum Frontend {
    Plain(StdinLines),
    Screen(Box<Tui>),
}

impl Frontend {
    pub(crate) fn new(wants_plain: bool, settings: &Settings) -> Self {
        let is_dumb = std::env::var_os("TERM").is_some_and(|term| term == "dumb");
        if wants_plain || is_dumb || !io::stdin().is_terminal() || !io::stdout().is_terminal() {
            Self::Plain(StdinLines::start())
        } else {
            Self::Screen(Tui::new(settings).into())
        }
    }

    pub(crate) fn apply(&mut self, settings: &Settings) {
        if let Self::Screen(tui) = self {
            tui.apply(settings);
        }
    }

    /// Shows a menu. `chosen` is the row selected at first, and is updated with the final selection.
    pub(crate) async fn choose(&mut self, menu: &Menu, chosen: &mut usize) -> Result<Pick, Error> {
        match self {
            Self::Plain(lines) => Ok(plain::choose(menu, lines).await?),
            Self::Screen(tui) => Ok(tui.choose(menu, chosen).await?),
        }
    }

    /// Asks for a line of text. `None` if the player cancels.
    pub(crate) async fn ask(&mut self, question: &str) -> Result<Option<String>, Error> {
        match self {
            Self::Plain(lines) => Ok(plain::ask(question, lines).await?),
            Self::Screen(tui) => Ok(tui.ask(question).await?),
        }
    }

    /// Waits for work that may take seconds, unless the player cancels it.
    pub(crate) async fn wait_for<T>(
        &mut self,
        work: impl Future<Output = Result<T, Error>>,
    ) -> Result<T, Error> {
        match self {
            Self::Plain(_) => work.await,
            Self::Screen(tui) => tui.wait_for(work).await?.unwrap_or(Err(Error::Cancelled)),
        }
    }

    /// `notice` is shown at once.
    pub(crate) async fn play(
        &mut self,
        session: &mut Session,
        settings: &Settings,
        notice: Option<String>,
    ) -> Result<Exit, Error> {
        match self {
            Self::Plain(lines) => plain::play(session, lines, settings, notice).await,
            Self::Screen(tui) => tui.play(session, notice).await,
        }
    }

    /// Plain mode has no clipboard, and its text can be selected.
    pub(crate) fn copy(&mut self, text: &str) -> Result<(), Error> {
        match self {
            Self::Plain(_) => Ok(()),
            Self::Screen(tui) => Ok(tui.copy(text)?),
        }
    }

    pub(crate) async fn replay(&mut self, playback: Playback) -> Result<(), Error> {
        match self {
            Self::Plain(lines) => plain::replay(playback, lines).await,
            Self::Screen(tui) => tui.replay(playback).await,
        }
    }
}
