//! Runs a text script against a room, for the fuzzer and for its regression tests.

use sapper_protocol::ClientMessage;

use super::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

/// Panics if `script` breaks a room. Its first line is a `create` message, and the rest go to
/// [`TestRoom::follow`]. Returns the 1-based numbers of the lines that did not parse.
#[cfg_attr(not(feature = "fuzzing"), allow(unreachable_pub))]
pub fn play_script(script: &str) -> Vec<usize> {
    let mut lines = script.lines();
    let Some(mut test) = lines.next().and_then(TestRoom::created_by) else { return vec![1] };
    let skipped = lines.zip(2..).filter(|(line, _)| !test.follow(line)).map(|(_, number)| number).collect();
    test.check_journal();
    skipped
}

impl TestRoom {
    pub(crate) fn created_by(message: &str) -> Option<Self> {
        let Ok(ClientMessage::Create { game, .. }) = ClientMessage::decode(message).message else {
            return None;
        };
        Self::try_new(&game).ok()
    }

    /// Runs one line: a letter that picks the member, then a message, `-` to disconnect, `+` to let
    /// a minute pass, or `!` to restart the server. Returns `false` for any other line.
    pub(crate) fn follow(&mut self, line: &str) -> bool {
        let Some((member, text)) = line.split_at_checked(1) else { return false };
        let player = [EVE, ANN, BOB][usize::from(member.as_bytes()[0] % 16) % 3];
        match (text, ClientMessage::decode(text).message) {
            ("-", _) => self.disconnect(player),
            ("+", _) => self.wait(60_000),
            ("!", _) => self.restart(player),
            (_, Ok(ClientMessage::Join { watch, .. })) => {
                self.enter(player, if watch { JoinMode::Watch } else { JoinMode::Play })
            }
            (_, Ok(message)) if let Ok(request) = Request::try_from(message.clone()) => {
                self.ask_or_enter(player, request)
            }
            _ => return false,
        }
        true
    }
}
