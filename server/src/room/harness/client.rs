//! Stands in for a client, and checks every message that it gets.
#![allow(clippy::unwrap_used, reason = "a broken promise is reported by panicking")]

use sapper_guide::{Guide, MemberView, SealCheck, SealWitness, guide};
use sapper_protocol::{Preferences, Replica, Role, ServerMessage, Snapshot, patch_between};
use serde_json::{Value, json};

use crate::room::ConnectionId;
use crate::room::publish::mail::Mailbox;

/// A fake client that keeps a replica, and checks the guide and the seal on every message.
pub(crate) struct TestClient {
    pub(crate) connection_id: ConnectionId,
    pub(super) mailbox: Mailbox,
    pub(super) witness: SealWitness,
    preferences: Preferences,
    replica: Option<Replica>,
    /// The guide as the terminal client would compute it from the replica.
    pub(crate) guide: Guide,
    /// Every message and refusal, as text.
    pub(crate) heard: Vec<String>,
}

impl TestClient {
    pub(super) fn new(
        connection_id: ConnectionId,
        mailbox: Mailbox,
        preferences: Preferences,
        witness: SealWitness,
    ) -> Self {
        Self {
            connection_id,
            mailbox,
            witness,
            preferences,
            replica: None,
            guide: Guide::default(),
            heard: Vec::new(),
        }
    }

    pub(crate) fn view(&self) -> &Snapshot {
        self.replica.as_ref().unwrap().view()
    }

    pub(super) fn hear(&mut self, frame: &str) {
        self.heard.push(frame.into());
        let is_snapshot = match serde_json::from_str(frame).unwrap() {
            ServerMessage::Snapshot(snapshot) => {
                assert!(!frame.contains(":null"), "{frame}");
                self.replica = Some(Replica::new(snapshot));
                true
            }
            ServerMessage::Diff(diff) => {
                let before = self.view().state.clone();
                self.replica.as_mut().unwrap().apply(&diff).unwrap();
                assert_eq!(
                    diff.state,
                    patch_between(&before, &self.view().state),
                    "the patch is not the plain one"
                );
                false
            }
            _ => return,
        };
        let snapshot = self.replica.as_ref().unwrap().view();
        let me = (snapshot.state.game.role != Role::Watcher).then_some(self.connection_id.player);
        let view = MemberView::of(snapshot, me);

        self.witness.observe(&view);
        assert_ne!(self.witness.check(&view), Some(SealCheck::Broken), "an honest server is distrusted");

        let before = std::mem::replace(&mut self.guide, guide(&view).unwrap());
        let expected = match (self.preferences.guide, is_snapshot) {
            (true, true) => json!(self.guide),
            (true, false) => {
                json!(Some(patch_between(&before, &self.guide)).filter(|patch| !patch.is_empty()))
            }
            (false, _) => Value::Null,
        };
        assert_eq!(
            serde_json::from_str::<Value>(frame).unwrap()["guide"],
            expected,
            "the page would say otherwise"
        );
    }
}
