//! Adds the guide on this node, for a room whose owner runs a release that sends none.

use sapper_guide::MemberView;
use sapper_protocol::{PlayerId, Replica, ServerMessage};
use serde_json::Value;

use crate::room::{ClientInfo, Frame, GuideFeed, Mail};

/// Keeps a replica of a proxied player's view, and computes their guide from it.
pub(super) struct GuideRelay {
    player: PlayerId,
    replica: Option<Replica>,
    feed: GuideFeed,
}

impl GuideRelay {
    /// `None` unless the client wants the guide and the owner's first snapshot lacks it.
    pub(super) fn if_needed(client: &ClientInfo, snapshot: &Frame) -> Option<Self> {
        let lacks_guide =
            || serde_json::from_str::<Value>(snapshot).is_ok_and(|json| json["guide"].is_null());
        (client.preferences.guide && lacks_guide()).then(|| Self {
            player: client.player,
            replica: None,
            feed: GuideFeed::default(),
        })
    }

    pub(super) fn add_to_mail(&mut self, mail: Mail) -> Mail {
        match mail {
            Mail::News(frame) => Mail::News(self.add_to_frame(frame)),
            Mail::Reply(Ok(Some(frame))) => Mail::Reply(Ok(Some(self.add_to_frame(frame)))),
            other => other,
        }
    }

    pub(super) fn add_to_frame(&mut self, frame: Frame) -> Frame {
        match (serde_json::from_str(&frame), &mut self.replica) {
            (Ok(ServerMessage::Snapshot(snapshot)), replica) => {
                let view = replica.insert(Replica::new(snapshot)).view();
                self.feed.add_to_snapshot(&frame, &MemberView::of(view, Some(self.player)))
            }
            (Ok(ServerMessage::Diff(diff)), Some(replica)) => match replica.apply(&diff) {
                Ok(()) => self.feed.add_to_diff(&frame, &MemberView::of(replica.view(), Some(self.player))),
                Err(_) => frame,
            },
            _ => frame,
        }
    }
}

#[cfg(test)]
mod tests {
    use sapper_protocol::Preferences;
    use serde_json::json;

    use super::*;

    #[test]
    fn a_page_gets_its_guide_from_a_room_on_an_older_node() {
        let player = PlayerId::from_number(1);
        let client = ClientInfo {
            player,
            name: "ann".into(),
            preferences: Preferences { guide: true, ..Default::default() },
            origin: Default::default(),
        };
        let state = json!({"kind": "tictactoe", "run": 3, "phase": "playing", "round": 1, "role": "player", "now_ms": 0,
            "members": {player.to_string(): {"name": "ann", "role": "player", "online": true, "ready": true, "seat": 0}}});
        let frame = |message: Value| Frame::from(message.to_string());
        let snapshot =
            frame(json!({"type": "snapshot", "room": "K7QM2XHD", "seq": 0, "state": state, "boards": {}}));

        let mut relay = GuideRelay::if_needed(&client, &snapshot).unwrap();
        assert!(GuideRelay::if_needed(&client, &relay.add_to_frame(snapshot)).is_none());
        let diff = relay.add_to_frame(frame(json!({"type": "diff", "seq": 1, "state": {"turn": player}})));
        let diff: Value = serde_json::from_str(&diff).unwrap();
        assert_eq!(diff["guide"]["headline"]["text"], "Your turn: place an X.");
    }
}
