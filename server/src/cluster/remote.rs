//! A place in a room that another node drives. To its connection it is like any other.

use std::sync::Arc;
use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use sapper_protocol::{ErrorCode, Refusal};
use tokio::time::timeout;

use super::Relayed;
use super::dial::{HopError, KNOCK_PATIENCE, Socket, dial, hear};
use crate::json;
use crate::room::{Command, Commands, Entered, Handle, Intent, Knock, Outbox, Presence, Ticket, mail};
use crate::services::Services;
use crate::store::Owner;

/// Other quick matches wait meanwhile, and there are other rooms.
const MATCH_PATIENCE: Duration = Duration::from_secs(1);

/// The inner result is the owner's answer.
pub(super) async fn enter(
    services: &Arc<Services>,
    owner: &Owner,
    knock: &Knock,
) -> Result<Result<Entered, Refusal>, HopError> {
    let patience = if knock.intent == Intent::PlayOnly { MATCH_PATIENCE } else { KNOCK_PATIENCE };
    let (socket, recency, snapshot) = tokio::select! {
        answer = timeout(patience, dial(owner, knock)) => match answer.map_err(|_| HopError::Silent)?? {
            (socket, Relayed::Entered(recency, snapshot)) => (socket, recency, snapshot),
            (_, Relayed::Refused(refusal)) => return Ok(Err(refusal)),
            _ => return Err(HopError::Silent),
        },
        () = services.store.cluster().departure(owner) => return Err(HopError::Silent),
    };
    let ((room, commands), (outbox, mailbox)) = (Handle::new(), mail::channel());
    let ticket = Ticket { player: knock.visitor.player, recency, id: 0 };
    let presence = Presence { code: knock.room, ticket, room: room.clone(), mailbox };
    let (shared, owner) = (services.clone(), owner.clone());
    services.spawn(async move {
        let cause = tokio::select! {
            biased;
            stopped = pass_on(socket, commands, &outbox) => stopped.ok().flatten(),
            () = shared.store.cluster().departure(&owner) => None,
        };
        let lost =
            "the room is moving to another server; the snapshot that follows shows whether that counted";
        room.stopped_by.get_or_init(|| cause.unwrap_or_else(|| ErrorCode::Internal.because(lost)));
    });
    Ok(Ok((presence, snapshot)))
}

/// Returns why the room has stopped, or nothing once the player has gone.
async fn pass_on(
    mut socket: Socket,
    mut commands: Commands,
    outbox: &Outbox,
) -> Result<Option<Refusal>, HopError> {
    loop {
        tokio::select! {
            command = commands.next() => match command {
                Some(Command::Request(_, request)) => socket.send(json(&request).into()).await?,
                _ => return Ok(None),
            },
            relayed = hear(&mut socket) => match relayed? {
                Relayed::Mail(mail) => outbox.send(mail),
                Relayed::Stopped(cause) => return Ok(Some(cause)),
                Relayed::Entered(..) | Relayed::Refused(_) => return Err(HopError::Silent),
            },
        }
    }
}
