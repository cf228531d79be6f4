//! Words for what only a client knows: its connection, its check of the seal, the odds and a replay.
//!
//! The server embeds [`for_page`] in the page, so both clients say the same.

use sapper_protocol::{Action, GameSettings, Judgement, Mark};
use serde_json::{Value, json};

use crate::SealCheck;

/// The headline while the connection is down.
pub const RECONNECTING: &str = "Reconnecting... Your moves so far are saved.";
/// Why it is down, when the server has said so.
pub const SERVER_STOPPED: &str =
    "the server has stopped, or its host has quit; the game goes on when it is back";
/// The answer to a request while it is down.
pub const NOT_SENT: &str = "not connected, so that was not sent";
/// For a player who comes back to find their seat gone.
pub const SEAT_LOST: &str = "you were removed from your seat while you were away";
/// Explains the measure beside which it stands.
pub const ABOUT_3BV: &str = "3BV is the fewest clicks that clear the board without chords.";
/// Stands before the risk of the cells that no number touches.
pub const RISK_ELSEWHERE: &str = "Risks are in percent. Away from the numbers it is";
/// For a replay that was too long to keep whole.
pub const REPLAY_CUT: &str = "The last moves were not kept.";
/// For a step of a replay that no player made.
pub const TIME_PASSES: &str = "time passes";
/// The same for its last step.
pub const ROUND_ENDS: &str = "the round ends";

/// Asks for a new name.
pub const NAME_QUESTION: &str = "What should others call you? You keep your games and records.";
/// For an empty list of the player's games.
pub const NO_GAMES: &str = "You have no game to go back to.";
/// Marks a game in that list.
pub const YOUR_MOVE: &str = "It is your move.";
/// For an empty list of public rooms.
pub const NO_ROOMS: &str = "No public room is open.";
/// Stands before the reason why the editor cannot read a paste.
pub const PASTE_REFUSED: &str = "what was pasted is no board";
/// Says what to do with a board that has been written as spoilers.
pub const SPOILERS: &str =
    "Paste it into Discord, or any chat with ||spoilers||. Your friend taps the cells to open them.";
/// Confirms an erasure.
pub const ERASE_QUESTION: &str = "Erase your name, chat, puzzles and records from this server? Others keep their games with you, without your name. This cannot be undone.";
/// Follows an erasure.
pub const ERASED: &str = "Your data has been erased from this server.";
/// Stands beside a personal link.
pub const PERSONAL_LINK: &str = "Whoever opens this link plays as you, with your seats, your drafts and your records. Open it on your other device, and send it to nobody else.";

/// Such as `ann, bob and eve`.
pub(crate) fn list(items: &[String]) -> String {
    match items.split_last() {
        Some((last, others @ [_, ..])) => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

/// Joins the sentences that apply into one text. `None` if none applies.
pub(crate) fn paragraph(sentences: impl IntoIterator<Item = Option<String>>) -> Option<String> {
    sentences.into_iter().flatten().reduce(|text, sentence| format!("{text} {sentence}"))
}

/// What a move in a replay does to its cell.
pub fn verb(action: &Action) -> &'static str {
    match action {
        Action::Open { .. } => "opens",
        Action::Chord { .. } => "chords",
        Action::Bomb { .. } => "bombs",
        Action::Fire { .. } => "fires at",
        Action::Mark { mark: Mark::Flag, .. } => "flags",
        Action::Mark { mark: Mark::Question, .. } => "marks",
        Action::Mark { mark: Mark::None, .. } => "unmarks",
        _ => "plays",
    }
}

/// What the solver makes of a move in a replay.
pub fn judgement(judged: Judgement) -> Option<&'static str> {
    match judged {
        Judgement::Safe => Some("safe"),
        Judgement::Guess => Some("a forced guess"),
        Judgement::Mistake => Some("a mistake"),
        Judgement::Unknown => None,
    }
}

/// All of the above as JSON. Verbs are listed by the action's type, and for `mark` by the mark.
pub fn for_page() -> Value {
    let (x, y) = (0, 0);
    let mark = |mark| verb(&Action::Mark { x, y, mark });
    json!({
        "reconnecting": RECONNECTING,
        "serverStopped": SERVER_STOPPED,
        "notSent": NOT_SENT,
        "personalLink": PERSONAL_LINK,
        "eraseQuestion": ERASE_QUESTION,
        "erased": ERASED,
        "spoilers": SPOILERS,
        "seatLost": SEAT_LOST,
        "about3bv": ABOUT_3BV,
        "riskElsewhere": RISK_ELSEWHERE,
        "replayCut": REPLAY_CUT,
        "timePasses": TIME_PASSES,
        "roundEnds": ROUND_ENDS,
        "nameQuestion": NAME_QUESTION,
        "noRooms": NO_ROOMS,
        "pasteRefused": PASTE_REFUSED,
        "bombReach": sapper_protocol::minesweeper::BOMB_REACH,
        "lesson": crate::lesson(),
        "rules": crate::games::minesweeper::help::rules(sapper_protocol::minesweeper::Mode::Duel),
        "blankDraft": GameSettings::Minesweeper(crate::blank_draft()),
        "seal": {
            "neverMoved": SealCheck::NeverMoved.line(),
            "unwitnessed": SealCheck::Unwitnessed.line(),
            "broken": SealCheck::Broken.line(),
        },
        "verbs": {
            "open": verb(&Action::Open { x, y }),
            "chord": verb(&Action::Chord { x, y }),
            "bomb": verb(&Action::Bomb { x, y }),
            "fire": verb(&Action::Fire { x, y }),
            "flag": mark(Mark::Flag),
            "question": mark(Mark::Question),
            "none": mark(Mark::None),
            "place": verb(&Action::Place { x, y }),
        },
        "judgements": {
            "safe": judgement(Judgement::Safe),
            "guess": judgement(Judgement::Guess),
            "mistake": judgement(Judgement::Mistake),
        },
    })
}
