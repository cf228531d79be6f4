//! A connection's place in a room, and its way back when the room stops.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::time::{Instant, sleep_until};

use crate::cluster::RoomRouter;
use crate::room::{Entered, Frame, Mail, Presence, Visitor};

/// Keeps a room that stops again and again from being loaded in a tight loop. It doubles.
const FIRST_PAUSE: Duration = Duration::from_millis(125);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Long enough for a database to restart.
const PATIENCE: Duration = Duration::from_secs(60);

#[derive(Default)]
pub(super) struct Stay {
    place: Place,
    next_reentry: Option<Instant>,
}

#[derive(Default)]
enum Place {
    #[default]
    Out,
    In(Presence),
    /// Entering again brings the room back as it was last stored.
    Returning(BoxFuture<'static, Result<Entered, Refusal>>),
}

/// What [`Stay::next`] woke for.
pub(super) enum Turn {
    Mail(Mail),
    /// The room has stopped, and is being entered again.
    Stopped(Refusal),
    /// That has failed for good.
    Lost,
}

impl Stay {
    /// The earlier room is left only now that the new one is entered. Returns its snapshot.
    pub(super) fn settle(&mut self, (presence, snapshot): Entered) -> Frame {
        self.place = Place::In(presence);
        snapshot
    }

    pub(super) fn end(&mut self) {
        self.place = Place::Out;
    }

    pub(super) fn presence(&self) -> Result<&Presence, Refusal> {
        match &self.place {
            Place::In(presence) => Ok(presence),
            Place::Out => Err(ErrorCode::NotInRoom.because("create or join a room first")),
            Place::Returning(_) => Err(ErrorCode::StoreFailed.because(
                "the server cannot load this room just now; nothing was changed, so try again soon",
            )),
        }
    }

    pub(super) fn code(&self) -> Option<RoomCode> {
        self.presence().ok().map(Presence::code)
    }

    /// Safe to cancel.
    pub(super) async fn next(&mut self, rooms: &Arc<RoomRouter>, visitor: &Visitor) -> Turn {
        match &mut self.place {
            Place::Out => std::future::pending().await,
            Place::In(presence) => match presence.receive().await {
                Ok(mail) => Turn::Mail(mail),
                Err(cause) => {
                    self.begin_return(rooms.clone(), visitor.clone());
                    Turn::Stopped(cause)
                }
            },
            Place::Returning(entering) => {
                let entered = entering.await;
                (self.place, self.next_reentry) = (Place::Out, Some(Instant::now() + 2 * FIRST_PAUSE));
                match entered {
                    Ok(entered) => Turn::Mail(Mail::News(self.settle(entered))),
                    Err(refusal) if refusal.code == ErrorCode::Replaced => Turn::Mail(Mail::Evicted(refusal)),
                    Err(_) => Turn::Lost,
                }
            }
        }
    }

    fn begin_return(&mut self, rooms: Arc<RoomRouter>, visitor: Visitor) {
        let Place::In(earlier) = std::mem::take(&mut self.place) else { return };
        let (code, recency) = (earlier.code(), earlier.recency());
        let (began, mut pause) = (Instant::now(), FIRST_PAUSE);
        let mut due = self.next_reentry.unwrap_or(began);
        let enter = async move {
            loop {
                sleep_until(due).await;
                match rooms.reenter(code, recency, &visitor).await {
                    Err(refusal) if may_pass(&refusal) && began.elapsed() < PATIENCE => {}
                    outcome => return outcome,
                }
                (due, pause) = (Instant::now() + pause, LONGEST_PAUSE.min(2 * pause));
            }
        };
        self.place = Place::Returning(enter.boxed());
    }
}

fn may_pass(refusal: &Refusal) -> bool {
    !matches!(refusal.code, ErrorCode::Replaced | ErrorCode::NoSuchRoom)
}
