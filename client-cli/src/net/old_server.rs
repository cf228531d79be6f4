//! Tells the player what a server of release 1.0 lacks.

use sapper_protocol::{ErrorCode, Refusal};

/// Such a server refuses anything newer as a mistake in the request. Its wording can no longer change.
pub(super) fn explain_old_server(refusal: Refusal) -> Refusal {
    let Some(unknown) = unknown_name(&refusal.message) else { return refusal };
    let feature = match unknown {
        "editor" | "puzzle" | "puzzles" | "publish" | "change_puzzle" => "puzzles",
        "lesson" => "the lesson",
        "rounds" if refusal.code == ErrorCode::BadMessage => "your list of rounds",
        "everyone_finishes" | "rounds" => "races for points",
        "lay_next" => "play by post",
        "sit_out" | "go_on" => "starting a race without everyone",
        "more_games" | "drop_game" => "managing your list of games",
        "profile" | "set_name" => "profiles",
        "ban" | "unban" | "lock" | "report" => "bans, locked rooms or reports",
        "export_me" | "erase_me" => "exporting or erasing your data",
        other => &format!("\"{}\"", other.replace('_', " ")),
    };
    refusal.code.because(format!(
        "this server runs Sapper 1.0, which does not support {feature}; its operator can upgrade it"
    ))
}

/// The name of the request, action, setting or mode that the server does not know.
fn unknown_name(message: &str) -> Option<&str> {
    // This refusal does not name the mode. Both new ones, `editor` and `puzzle`, belong to puzzles.
    if message.starts_with("mode is solo") {
        return Some("editor");
    }
    let (_, rest) =
        message.split_once("unknown variant `").or_else(|| message.split_once("unknown field `"))?;
    rest.split('`').next()
}
