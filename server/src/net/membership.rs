//! Tracks which room a session is in, and rejoins it when the room's actor stops.

use std::sync::Arc;
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use sapper_protocol::{ErrorCode, Refusal, RoomCode};
use tokio::time::{Instant, sleep_until};

use crate::cluster::RoomRouter;
use crate::room::{ClientInfo, Entered, Frame, Mail, RoomConnection};

/// The first delay of an exponential backoff, so that a failing room is not reloaded in a tight loop.
const FIRST_PAUSE: Duration = Duration::from_millis(125);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// How long to keep trying to rejoin: long enough for a database to restart.
const REJOIN_TIMEOUT: Duration = Duration::from_secs(60);

/// A session's connection to its room, which survives a reload of the room.
#[derive(Default)]
pub(super) struct Membership {
    state: State,
    next_reentry: Option<Instant>,
}

/// Whether the session is in a room, in none, or rejoining one.
#[derive(Default)]
enum State {
    #[default]
    Out,
    In(RoomConnection),
    /// Rejoining, which reloads the room as it was last stored.
    Returning(BoxFuture<'static, Result<Entered, Refusal>>),
}

/// What [`Membership::next`] returns.
pub(super) enum MembershipEvent {
    Mail(Mail),
    /// The room has stopped, and a rejoin has begun.
    Stopped(Refusal),
    /// The rejoin has failed, and will not be retried.
    Lost,
}

impl Membership {
    /// Switches to a room that has been joined, and returns its snapshot. Only now is the previous room left.
    pub(super) fn enter(&mut self, (connection, snapshot): Entered) -> Frame {
        self.state = State::In(connection);
        snapshot
    }

    pub(super) fn end(&mut self) {
        self.state = State::Out;
    }

    pub(super) fn connection(&self) -> Result<&RoomConnection, Refusal> {
        match &self.state {
            State::In(connection) => Ok(connection),
            State::Out => Err(ErrorCode::NotInRoom.because("create or join a room first")),
            State::Returning(_) => Err(ErrorCode::StoreFailed.because(
                "the server cannot load this room just now; nothing was changed, so try again soon",
            )),
        }
    }

    pub(super) fn code(&self) -> Option<RoomCode> {
        self.connection().ok().map(RoomConnection::code)
    }

    /// Waits for mail, or for a change in the membership. Cancel-safe.
    pub(super) async fn next(&mut self, rooms: &Arc<RoomRouter>, client: &ClientInfo) -> MembershipEvent {
        match &mut self.state {
            State::Out => std::future::pending().await,
            State::In(connection) => match connection.receive().await {
                Ok(mail) => MembershipEvent::Mail(mail),
                Err(cause) => {
                    self.start_rejoin(rooms.clone(), client.clone());
                    MembershipEvent::Stopped(cause)
                }
            },
            State::Returning(entering) => {
                let entered = entering.await;
                self.state = State::Out;
                self.next_reentry = Some(Instant::now() + 2 * FIRST_PAUSE);
                match entered {
                    Ok(entered) => MembershipEvent::Mail(Mail::News(self.enter(entered))),
                    Err(refusal) if is_eviction(&refusal) => MembershipEvent::Mail(Mail::Evicted(refusal)),
                    Err(_) => MembershipEvent::Lost,
                }
            }
        }
    }

    fn start_rejoin(&mut self, rooms: Arc<RoomRouter>, client: ClientInfo) {
        let State::In(earlier) = std::mem::take(&mut self.state) else { return };
        let code = earlier.code();
        let recency = earlier.recency();
        let began = Instant::now();
        let mut pause = FIRST_PAUSE;
        let mut due = self.next_reentry.unwrap_or(began);
        let enter = async move {
            loop {
                sleep_until(due).await;
                match rooms.reenter(code, recency, &client).await {
                    Err(refusal) if is_transient(&refusal) && began.elapsed() < REJOIN_TIMEOUT => {}
                    outcome => return outcome,
                }
                due = Instant::now() + pause;
                pause = LONGEST_PAUSE.min(2 * pause);
            }
        };
        self.state = State::Returning(enter.boxed());
    }
}

fn is_transient(refusal: &Refusal) -> bool {
    !is_eviction(refusal) && !matches!(refusal.code, ErrorCode::NoSuchRoom | ErrorCode::NotAllowed)
}

fn is_eviction(refusal: &Refusal) -> bool {
    matches!(refusal.code, ErrorCode::Replaced | ErrorCode::Removed)
}
