//! The full-screen client: one loop that waits, updates and draws.

mod app;
mod board;
mod dialog;
mod keys;
mod menu;
mod screen;
mod terminal;
#[cfg(test)]
mod tests;
mod theme;
mod tile;
mod viewport;

use std::time::Duration;

use app::{App, Effect};
use crossterm::event::EventStream;
pub(crate) use menu::menu;
use sapper_protocol::{Phase, Role};
use terminal::Screen;
use tokio::time::{Instant, sleep, sleep_until};

use crate::board_file;
use crate::error::Error;
use crate::net::Session;
use crate::seen::Seen;

/// A mouse crosses cells faster than is worth telling anyone.
const CURSOR_INTERVAL: Duration = Duration::from_millis(40);

pub(crate) async fn play(session: &mut Session, events: &mut EventStream) -> Result<(), Error> {
    let mut screen = Screen::take()?;
    let mut app = App::new(&session.seen, theme::Theme::detect());
    let (mut shared_cursor, mut next_share) = (None, Instant::now());
    while !session.has_left {
        app.ask_for_odds(&session.seen).and_then(|request| session.send(request));
        screen.draw(|frame| screen::draw(frame, &mut app, &session.seen))?;
        let is_sweeping = session.seen.is(Phase::Playing, Role::Sweeper) && session.seen.outage().is_none();
        let cursor = is_sweeping.then_some(app.cursor);
        let tick = next_tick(&session.seen);
        tokio::select! {
            event = terminal::next_event(events) => match app.handle(&event?, &session.seen) {
                Some(Effect::Quit) => break,
                Some(Effect::Copy(text)) => screen.copy(&text)?,
                Some(Effect::Save) => match board_file::save(&session.seen, None) {
                    Ok(done) => app.notice = Some(done),
                    Err(error) => app.complain(&error.to_string()),
                },
                Some(Effect::Send(request)) => {
                    let sent = session.send(request);
                    if sent.is_none() {
                        app.complain("not connected, so that was not sent");
                    }
                }
                None => {}
            },
            update = session.next() => app.follow(&update?, &session.seen),
            () = sleep_until(next_share), if cursor != shared_cursor => {
                cursor.into_iter().for_each(|cursor| session.point_at(cursor));
                (shared_cursor, next_share) = (cursor, Instant::now() + CURSOR_INTERVAL);
            }
            () = sleep(tick.unwrap_or_default()), if tick.is_some() => {}
        }
    }
    Ok(())
}

/// How long until the clock shows another second. Nothing else changes on screen by itself.
fn next_tick(seen: &Seen) -> Option<Duration> {
    let is_running =
        seen.game().clock.is_some_and(|clock| clock.stopped_ms.is_none()) && seen.outage().is_none();
    is_running.then(|| Duration::from_millis(1000 - seen.elapsed_ms() % 1000))
}
