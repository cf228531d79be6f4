//! The event loop of a game.

use std::time::Duration;

use sapper_guide::Offer;
use sapper_protocol::ClientMessage;
use tokio::time::{Instant, sleep, sleep_until};

use super::app::{App, Dialog, Effect};
use super::{Tui, screen};
use crate::error::Error;
use crate::game::bell::Bell;
use crate::game::playback::Playback;
use crate::game::text;
use crate::net::{Session, Update};
use crate::storage::saving;
use crate::ui::play::Exit;

/// Throttles cursor updates, since a mouse crosses cells faster than is worth sending.
const CURSOR_INTERVAL: Duration = Duration::from_millis(40);

impl Tui {
    pub(crate) async fn play(
        &mut self,
        session: &mut Session,
        notice: Option<String>,
    ) -> Result<Exit, Error> {
        let mut app = App::new(&session.view, self.appearance.clone());
        app.notice = notice;
        let mut bell = Bell::of(&session.view);
        let mut shared_cursor = None;
        let mut shown_link = None;
        let mut next_share = Instant::now();
        while !session.has_left {
            if let Some(request) = app.ask_for_odds(&session.view) {
                session.send(request);
            }
            app.pass_time(&session.view, std::time::Instant::now());
            self.draw_selectable(app.dialog == Some(Dialog::Invite), |frame| {
                screen::draw(frame, &mut app, &session.view)
            })?;
            if bell.follow(&session.view) && self.appearance.has_bell && self.screen.is_some() {
                self.screen()?.ring()?;
            }
            let view = &session.view;
            // A link that the dialog has only now come to show goes to the clipboard too.
            let link = text::invitation(view).map(|(link, _)| link);
            if std::mem::replace(&mut shown_link, link.clone()) != link
                && let (Some(link), Some(Dialog::Invite)) = (&link, &app.dialog)
            {
                self.copy(link)?;
            }
            let cursor =
                ((view.is_sweeping() || view.has_turn()) && view.outage().is_none()).then_some(app.cursor);
            let tick = app.next_change(view);
            tokio::select! {
                event = self.next_event() => {
                    match app.handle(&event?.ok_or(Error::Cancelled)?, &session.view) {
                        Some(Effect::Quit) => break,
                        Some(Effect::Take(offer)) if makes_room(&offer) => return Ok(Exit::Enter(offer)),
                        Some(effect) => self.perform(effect, &mut app, session)?,
                        None => {}
                    }
                }
                update = session.next() => {
                    let update = update?;
                    if let Some((code, _)) = update.puzzle {
                        return Ok(Exit::ShowPuzzle(code));
                    }
                    self.follow(update, &mut app, session).await?;
                }
                () = sleep_until(next_share), if cursor != shared_cursor => {
                    if let Some(cursor) = cursor {
                        session.point_at(cursor);
                    }
                    shared_cursor = cursor;
                    next_share = Instant::now() + CURSOR_INTERVAL;
                }
                () = sleep(tick.unwrap_or_default()), if tick.is_some() => {}
            }
        }
        Ok(Exit::Quit)
    }

    async fn follow(
        &mut self,
        mut update: Update,
        app: &mut App,
        session: &mut Session,
    ) -> Result<(), Error> {
        if let Some(replay) = update.replay.take() {
            self.watch(Playback::new(*replay)?.kept_on(session.view.server.as_ref()), Some(session)).await?;
            update = Update::default();
        }
        app.follow(&update, &session.view);
        if let Some(line) = text::result_line(&session.view).filter(|_| app.is_copying_result) {
            app.is_copying_result = false;
            self.copy(&line)?;
        }
        Ok(())
    }

    fn perform(&mut self, effect: Effect, app: &mut App, session: &mut Session) -> Result<(), Error> {
        match effect {
            Effect::Copy(text) => self.screen()?.copy(&text)?,
            Effect::Save => app.notice = Some(saving::board(&session.view, None)),
            Effect::Send(request) => {
                if session.send(request).is_none() {
                    app.show_error(sapper_guide::phrases::NOT_SENT);
                }
            }
            Effect::Take(offer) => {
                if session.take(*offer).is_none() {
                    app.show_error(sapper_guide::phrases::NOT_SENT);
                }
            }
            Effect::Share => {
                session.share(self.share_with.clone()).unwrap_or_else(|why| app.show_error(&why))
            }
            Effect::CopyResult => {
                app.is_copying_result = true;
                session.look_up_again();
            }
            Effect::Mute(player) => session.view.toggle_mute(player),
            Effect::Reveal => session.view.reveal(),
            Effect::Quit => {}
        }
        Ok(())
    }
}

fn makes_room(offer: &Offer) -> bool {
    matches!(offer.request, Some(ClientMessage::Create { .. }))
}
