//! What an operator, or a player who erases their data, has a room do.

use sapper_protocol::{ChatLine, ErrorCode, Millis, PlayerId, ServerMessage};
use serde::{Deserialize, Serialize};

use super::Room;
use crate::admin::ERASED_NAME;
use crate::json;
use crate::room::publish::mail::{Mail, Outbox, frame};
use crate::room::publish::subscribers::Subscriber;

/// Each may be carried out twice, since every node of a cluster is asked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum RoomOrder {
    /// Only asks for the [`RoomReport`].
    Look,
    Rename {
        player: PlayerId,
        name: String,
    },
    Erase {
        player: PlayerId,
        stand_in: PlayerId,
    },
    /// Removes the lines that contain this text.
    RemoveChat(String),
    /// Sends everyone away, and stops the room. It has been deleted from the store already.
    Close,
}

/// A room, once an order has been carried out.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct RoomReport {
    pub(crate) people: Vec<PlayerId>,
    /// Only for [`RoomOrder::Look`].
    pub(crate) chat: Vec<ChatLine>,
}

impl Room {
    pub(crate) fn obey(&mut self, order: &RoomOrder, asker: Outbox, now: Millis) {
        let report =
            self.carry_out(order, now).map_err(|error| ErrorCode::Internal.because(error.to_string()));
        self.subscribers.hold(asker, Mail::Reply(report.map(|report| Some(json(&report).into()))));
    }

    fn carry_out(&mut self, order: &RoomOrder, now: Millis) -> serde_json::Result<RoomReport> {
        match order {
            RoomOrder::Look => {
                return Ok(RoomReport { chat: self.data().chat().history(false), ..self.report() });
            }
            RoomOrder::Rename { player, name } => {
                self.journal_mut().rewrite(|data| data.rename(*player, name))
            }
            &RoomOrder::Erase { player, stand_in } => {
                let erased = ErrorCode::Removed.because("your data has been erased");
                self.subscribers.dismiss(player, Some(Mail::Evicted(erased)));
                self.journal_mut().rewrite(|data| {
                    data.remove_chat(|line| line.from == player);
                    data.rename(player, ERASED_NAME);
                    data.replace_player(player, stand_in)
                })?;
                self.last_seen.remove(&player);
                self.last_seen.extend(self.data().seat_of(stand_in).map(|_| (stand_in, now)));
            }
            RoomOrder::RemoveChat(text) => {
                self.journal_mut().rewrite(|data| data.remove_chat(|line| line.text.contains(text)))
            }
            RoomOrder::Close => {
                let closed = ErrorCode::Removed.because("this room has been closed");
                self.subscribers.iter().for_each(|it| it.outbox.send(Mail::Evicted(closed.clone())));
                return Ok(RoomReport::default());
            }
        }
        self.touch(now);
        for player in self.subscribers.iter().map(Subscriber::player).collect::<Vec<_>>() {
            let lines = self.data().chat().history(self.data().seat_of(player).is_some());
            self.subscribers.tell(player, frame(&ServerMessage::History { lines }));
        }
        Ok(self.report())
    }

    fn report(&self) -> RoomReport {
        RoomReport { people: self.data().people().collect(), chat: Vec::new() }
    }
}
