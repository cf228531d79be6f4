//! Plays text against a room, for the fuzzer and for the tests of what it has found.

use sapper_protocol::ClientMessage;

use super::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::{JoinMode, Request};

/// Panics if `script` breaks a room. Its first line is a `create`, and [`TestRoom::follow`] takes the others.
#[cfg_attr(not(feature = "fuzzing"), allow(unreachable_pub))]
pub fn play_script(script: &str) {
    let mut lines = script.lines();
    if let Some(mut test) = lines.next().and_then(TestRoom::created_by) {
        lines.for_each(|line| test.follow(line));
        test.check_journal();
    }
}

impl TestRoom {
    pub(crate) fn created_by(message: &str) -> Option<Self> {
        let Ok(ClientMessage::Create { game, .. }) = ClientMessage::decode(message).message else {
            return None;
        };
        Self::try_new(&game).ok()
    }

    /// A line begins with a letter for the member. It goes on with a message, `-` to disconnect,
    /// `+` to let a minute pass, or `!` to restart the server.
    pub(crate) fn follow(&mut self, line: &str) {
        let Some((member, text)) = line.split_at_checked(1) else { return };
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
            _ => {}
        }
    }
}
