//! Plays text against a room, for the fuzzer and for the tests of what it has found.

use sapper_protocol::ClientMessage;

use super::stage::{ANN, BOB, EVE, Stage};
use crate::room::Intent;

/// Panics if `script` breaks a room. Its first line is a `create`. Each other begins with a letter
/// for the member, and goes on with a message, `-` to disconnect or `+` to let a minute pass.
#[cfg_attr(not(feature = "fuzzing"), allow(unreachable_pub))]
pub fn play_script(script: &str) {
    let mut lines = script.lines();
    let Ok(ClientMessage::Create { game, .. }) =
        ClientMessage::decode(lines.next().unwrap_or_default()).message
    else {
        return;
    };
    let Ok(mut stage) = Stage::try_new(&game) else { return };
    for (member, text) in lines.filter_map(|line| line.split_at_checked(1)) {
        let player = [EVE, ANN, BOB][usize::from(member.as_bytes()[0] % 16) % 3];
        match (text, ClientMessage::decode(text).message) {
            ("-", _) => stage.disconnect(player),
            ("+", _) => stage.wait(60_000),
            (_, Ok(ClientMessage::Join { watch, .. })) => {
                stage.enter(player, if watch { Intent::Watch } else { Intent::Play })
            }
            (_, message) => message
                .ok()
                .and_then(|message| message.try_into().ok())
                .into_iter()
                .for_each(|request| stage.ask_or_enter(player, request)),
        }
    }
    stage.check_record();
}
