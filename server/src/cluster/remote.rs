//! Proxies a player to a room that another node owns. The session gets an ordinary [`RoomConnection`].

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use sapper_protocol::{ErrorCode, Refusal};
use tokio::time::timeout;

use super::OwnerMessage;
use super::dial::{HopError, JOIN_TIMEOUT, Socket, dial, hear};
use super::guide::GuideRelay;
use crate::json;
use crate::room::{
    Command, Commands, ConnectionId, Entered, JoinMode, JoinRequest, Outbox, RoomConnection, RoomHandle, mail,
};
use crate::services::Services;
use crate::store::Owner;

/// A quick match gives up on an owner sooner: it blocks other quick matches, and can try another room.
const MATCH_TIMEOUT: Duration = Duration::from_secs(1);

/// Joins a room on `owner`. The outer error is a failed hop, and the inner one is the owner's refusal.
pub(super) async fn enter(
    services: &Arc<Services>,
    owner: &Owner,
    join: &JoinRequest,
) -> Result<Result<Entered, Refusal>, HopError> {
    let time_limit = if join.mode == JoinMode::PlayOnly { MATCH_TIMEOUT } else { JOIN_TIMEOUT };
    let (socket, recency, snapshot) = tokio::select! {
        answer = timeout(time_limit, dial(owner, join)) => match answer.map_err(|_| HopError::Silent)?? {
            (socket, OwnerMessage::Entered(recency, snapshot)) => (socket, recency, snapshot),
            (_, OwnerMessage::Refused(refusal)) => return Ok(Err(refusal)),
            _ => return Err(HopError::Silent),
        },
        () = services.store.cluster().wait_for_lease_end(owner) => return Err(HopError::Silent),
    };
    let (room, commands) = RoomHandle::new();
    let (outbox, mailbox) = mail::channel();
    let connection_id = ConnectionId { player: join.client.player, recency, id: 0 };
    let connection = RoomConnection { code: join.room, connection_id, room: room.clone(), mailbox };
    let mut guide = GuideRelay::if_needed(&join.client, &snapshot).map(Box::new);
    let snapshot = guide.as_mut().map_or(snapshot.clone(), |guide| guide.add_to_frame(snapshot));
    let shared = services.clone();
    let owner = owner.clone();
    services.spawn(async move {
        let cause = tokio::select! {
            biased;
            stopped = relay(socket, commands, &outbox, guide) => stopped.ok().flatten(),
            () = shared.store.cluster().wait_for_lease_end(&owner) => None,
        };
        let lost =
            "the room is moving to another server; the snapshot that follows shows whether that counted";
        room.stop_reason.get_or_init(|| cause.unwrap_or_else(|| ErrorCode::Internal.because(lost)));
    });
    Ok(Ok((connection, snapshot)))
}

/// Relays requests and mail. Returns why the room stopped, or `None` once the player has gone.
async fn relay(
    mut socket: Socket,
    mut commands: Commands,
    outbox: &Outbox,
    mut guide: Option<Box<GuideRelay>>,
) -> Result<Option<Refusal>, HopError> {
    loop {
        tokio::select! {
            command = commands.next() => match command {
                Some(Command::Request(_, request)) => socket.send(json(&request).into()).await?,
                _ => return Ok(None),
            },
            message = hear(&mut socket) => match message? {
                OwnerMessage::Mail(mail) => outbox.send(match &mut guide {
                    Some(guide) => guide.add_to_mail(mail),
                    None => mail,
                }),
                OwnerMessage::Stopped(cause) => return Ok(Some(cause)),
                OwnerMessage::Entered(..) | OwnerMessage::Refused(_) => return Err(HopError::Silent),
            },
        }
    }
}
