//! What connections ask of a room. All but [`Arrival`] also travel between nodes.

use sapper_protocol::{Action, ClientMessage, PlayerId, Pos, Preferences};
use serde::{Deserialize, Serialize};

use super::hosting::HostRequest;
use crate::origin::Origin;
use crate::room::publish::subscribers::Subscriber;

/// A client that has completed the `hello` handshake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ClientInfo {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) preferences: Preferences,
    #[serde(default)]
    pub(crate) origin: Origin,
}

/// How a client without a seat wants to join. A client who holds a seat always gets it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum JoinMode {
    Play,
    Watch,
    /// Takes a free seat, and is refused if there is none.
    PlayOnly,
    /// Only reconnects to an existing seat. Anyone else is told that the room does not exist.
    OwnSeatOnly,
}

/// A connection that asks to join the room.
pub(crate) struct Arrival {
    pub(crate) subscriber: Subscriber,
    pub(crate) mode: JoinMode,
}

/// What a member asks of the room. Each gets one reply.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Act(Action),
    Cursor(Pos),
    Chat(String),
    Claim,
    Host(HostRequest),
    Leave,
    /// Is answered with the board to publish, which the session stores. A client never sees that.
    Publish,
}

/// Fails with the message itself if it is not a room request.
impl TryFrom<ClientMessage> for Request {
    type Error = Box<ClientMessage>;

    fn try_from(message: ClientMessage) -> Result<Self, Self::Error> {
        Ok(match message {
            ClientMessage::Act { action } => Self::Act(action),
            ClientMessage::Cursor { x, y } => Self::Cursor(Pos { x, y }),
            ClientMessage::Chat { text } => Self::Chat(text),
            ClientMessage::Claim => Self::Claim,
            ClientMessage::Leave => Self::Leave,
            ClientMessage::Remove { player } => Self::Host(HostRequest::Remove(player)),
            ClientMessage::AddBot { strength } => Self::Host(HostRequest::AddBot(strength)),
            ClientMessage::Configure { game } => Self::Host(HostRequest::Configure(game.into())),
            ClientMessage::SetPublic { public } => Self::Host(HostRequest::SetPublic(public)),
            ClientMessage::Ban { player } => Self::Host(HostRequest::Ban(player)),
            ClientMessage::Unban { player } => Self::Host(HostRequest::Unban(player)),
            ClientMessage::Lock { locked } => Self::Host(HostRequest::Lock(locked)),
            other => return Err(other.into()),
        })
    }
}

impl Request {
    pub(crate) fn adds_bot(&self) -> bool {
        matches!(self, Self::Host(HostRequest::AddBot(_)))
    }
}
