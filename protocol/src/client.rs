//! What a client sends, and how a server reads it.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use serde_with::skip_serializing_none;

use crate::{
    Action, ErrorCode, GameSettings, PROTOCOL, PlayerId, PuzzleChange, PuzzleList, Refusal, Strength, Token,
    printable,
};

/// A number that a client puts on a request, and finds again on the one reply to it.
pub type RequestId = i64;

/// A message with the id of the request that it is, or answers.
///
/// ```
/// use sapper_protocol::{ClientMessage, Envelope};
///
/// let request = Envelope { message: ClientMessage::Leave, id: Some(4) };
/// assert_eq!(serde_json::to_string(&request)?, r#"{"type":"leave","id":4}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Envelope<M> {
    /// The message itself.
    #[serde(flatten)]
    pub message: M,
    /// The request's id, if it has one.
    pub id: Option<RequestId>,
}

/// A request to the server.
///
/// ```
/// use sapper_protocol::{ClientMessage, PROTOCOL};
///
/// let hello = ClientMessage::Hello { protocol: PROTOCOL, name: "ann".into(), token: None };
/// assert_eq!(serde_json::to_string(&hello)?, r#"{"type":"hello","protocol":1,"name":"ann"}"#);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(tag = "type", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant's sentence covers its fields")]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub enum ClientMessage {
    /// Comes first. Without a `token` the server makes a new player.
    Hello { protocol: i64, name: String, token: Option<Token> },
    /// Makes a room for `game` and takes its first seat. A `public` room is listed.
    Create {
        game: GameSettings,
        #[serde(default)]
        public: bool,
    },
    /// Takes a seat in a public room of the same mode as `game`, or of any without it. Where there
    /// is none, it makes one.
    QuickMatch { game: Option<GameSettings> },
    /// Enters a room: in one's own seat, else in a free one unless `watch` is set.
    Join {
        room: String,
        #[serde(default)]
        watch: bool,
    },
    /// Makes a move.
    Act { action: Action },
    /// Shows others the cell that one points at. Without an id it gets no reply.
    Cursor { x: i64, y: i64 },
    /// Says something to the room.
    Chat { text: String },
    /// Goes on without the players who are waited for and have been away past the grace period.
    Claim,
    /// Takes `player` out of the room. Only the host may.
    Remove { player: PlayerId },
    /// Gives a free seat to a bot. Only the host may.
    AddBot { strength: Strength },
    /// Changes what the room plays. Only the host may, between rounds.
    Configure { game: GameSettings },
    /// Puts the room on the server's list, or takes it off. Only the host may.
    SetPublic { public: bool },
    /// Asks for the public rooms.
    Rooms,
    /// Asks for the rooms in which one has a seat.
    MyGames,
    /// Asks for one's own records.
    Records,
    /// Asks for the server's fastest players.
    Leaderboard,
    /// Asks how the daily board of `day` went, by default today's.
    Daily { day: Option<String> },
    /// Asks for the replay with this `key`, or else for that of this room's `round`, by default
    /// the last that was finished.
    Replay { key: Option<String>, round: Option<u32> },
    /// Is answered with `ok`. A page cannot see WebSocket pings, and needs this to notice a dead server.
    Ping,
    /// Leaves the room and gives up the seat.
    Leave,
    /// Says what else the connection wants in the rooms that it enters from now on.
    Prefer(Preferences),
    /// Makes a puzzle of an editor's draft, or of the board of a finished round. A `public` one is listed.
    Publish {
        title: Option<String>,
        message: Option<String>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        public: bool,
    },
    /// Asks for a puzzle, with a `page` of its lists. The first is 0.
    Puzzle { puzzle: String, page: Option<u32> },
    /// Asks for a `page` of a list of puzzles.
    Puzzles { list: PuzzleList, page: Option<u32> },
    /// Changes a puzzle. Only its author may.
    ChangePuzzle { puzzle: String, change: PuzzleChange },
    /// Like `my_games`, for a later `page`. The first is 0.
    MoreGames { page: u32 },
    /// Gives up one's seat in `room` without being in it, and is answered as `my_games` is.
    DropGame { room: String },
    /// Asks for the name under which the server lists this player.
    Profile,
    /// Changes that name, and the one that this connection enters rooms with. It is answered as `profile` is.
    SetName { name: String },
    /// Asks for a `page` of one's own finished rounds, in one `category` or in all. The first page is 0.
    Rounds { category: Option<String>, page: Option<u32> },
    /// Like `remove`, and keeps `player` out from then on.
    Ban { player: PlayerId },
    /// Undoes a `ban`.
    Unban { player: PlayerId },
    /// While a room is `locked`, only those who were in it may enter. Only the host may lock it.
    Lock { locked: bool },
    /// Asks the operator to look at a player's name, a puzzle or a public room. `target` is the id or the code.
    Report { kind: ReportKind, target: String },
    /// Asks for all that the server stores about this player.
    ExportMe,
    /// Erases this player's name, chat, puzzles and records. It cannot be undone.
    EraseMe,
    /// Says that this player is a program. Its name then shows that, and it is never ranked.
    DeclareBot,
}

/// What a `report` is about.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Copy)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
#[serde(rename_all = "snake_case")]
pub enum ReportKind {
    /// A player's name.
    Player,
    /// A puzzle.
    Puzzle,
    /// A public room.
    Room,
}

/// What a connection wants besides the usual messages. A server passes over keys that it does not know.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
pub struct Preferences {
    /// Snapshots and diffs carry a `guide`: what Sapper's own page says and offers. Any release may change its shape.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub guide: bool,
    /// The name that the server has stored for this player replaces that of `hello`, so all their devices agree.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub stored_name: bool,
    /// Which watchers `members` lists.
    #[serde(default, skip_serializing_if = "WatcherList::is_all")]
    pub watchers: WatcherList,
}

/// Which watchers a connection is told of by name. Unless it is all, `state.watchers` counts them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[cfg_attr(not(feature = "internal"), non_exhaustive)]
#[serde(rename_all = "snake_case")]
pub enum WatcherList {
    /// Every one.
    #[default]
    All,
    /// Up to 20: those who spoke last, and then those who came first.
    Few,
    /// None.
    Count,
}

impl WatcherList {
    fn is_all(&self) -> bool {
        *self == Self::All
    }
}

impl ClientMessage {
    /// Reads a text frame. Even a bad message keeps its id, so that the refusal can answer it.
    #[doc(hidden)]
    pub fn decode(text: &str) -> Envelope<Result<Self, Refusal>> {
        let error = match serde_json::from_str::<Envelope<Self>>(text) {
            Ok(Envelope { message: Self::Hello { protocol, .. }, id }) if protocol != PROTOCOL => {
                return Envelope { message: Err(unsupported(protocol)), id };
            }
            Ok(Envelope { message, id }) => return Envelope { message: Ok(message), id },
            Err(error) => error,
        };
        let json: Value = serde_json::from_str(text).unwrap_or_default();
        let refusal = match (json["type"].as_str(), json["protocol"].as_i64(), json["game"].as_object()) {
            (Some("hello"), Some(protocol), _) if protocol != PROTOCOL => Some(unsupported(protocol)),
            (Some("create" | "configure" | "quick_match"), _, Some(game)) => bad_settings(game),
            _ => None,
        };
        let refusal = refusal.unwrap_or_else(|| ErrorCode::BadMessage.because(brief(&error)));
        // Skipping the other values gets past some that cannot be read, such as half an emoji.
        let id = serde_json::from_str::<OnlyId>(text).ok().filter(|_| !json.is_array()).map(|only| only.id);
        Envelope { message: Err(refusal), id }
    }
}

#[derive(Deserialize)]
struct OnlyId {
    id: RequestId,
}

fn unsupported(protocol: i64) -> Refusal {
    let message = format!("this server speaks protocol {PROTOCOL}, not {protocol}");
    ErrorCode::UnsupportedProtocol.because(message)
}

/// Serde does not say which key held a bad value, so each is tried alone with the kind.
fn bad_settings(game: &Map<String, Value>) -> Option<Refusal> {
    ["kind"].into_iter().chain(game.keys().map(String::as_str)).find_map(|key| {
        let alone = ["kind", key].into_iter().filter_map(|key| Some((key, game.get(key)?.clone())));
        let error = serde_json::from_value::<GameSettings>(alone.collect()).err()?;
        Some(ErrorCode::BadSettings.because(brief(&format_args!("{key}: {error}"))))
    })
}

/// Errors quote the input, which may be long and may hold anything.
fn brief(error: &impl ToString) -> String {
    printable(&error.to_string()).chars().take(300).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refusal(text: &str) -> (Option<RequestId>, ErrorCode, String) {
        let Envelope { message, id } = ClientMessage::decode(text);
        let Refusal { code, message } = message.unwrap_err();
        (id, code, message)
    }

    #[test]
    fn unknown_fields_are_passed_over() {
        let decoded =
            ClientMessage::decode(r#"{"type":"act","id":3,"new":1,"action":{"type":"seal","new":2}}"#);
        assert_eq!(
            decoded,
            Envelope { message: Ok(ClientMessage::Act { action: Action::Seal }), id: Some(3) }
        );
    }

    #[test]
    fn junk_is_a_bad_message() {
        let deep = "[".repeat(8000);
        for junk in ["", "{", "null", "[]", r#"["leave"]"#, r#"{"type":"create"}"#, r#"{"id":"x"}"#, &deep] {
            assert_eq!(refusal(junk).1, ErrorCode::BadMessage, "{junk}");
        }
    }

    #[test]
    fn a_bad_request_keeps_its_id() {
        let (id, code, message) = refusal(r#"{"type":"act","id":7,"action":{"type":"dance"}}"#);
        assert_eq!((id, code), (Some(7), ErrorCode::BadMessage));
        assert!(message.contains("dance"), "{message}");
        for unreadable in
            [r#"{"type":"chat","id":7,"text":"\ud800"}"#, r#"{"type":"cursor","x":1e999,"id":7}"#]
        {
            assert_eq!(refusal(unreadable).0, Some(7), "{unreadable}");
        }
    }

    #[test]
    fn a_bad_setting_is_named() {
        for (game, key) in [
            (r#"{"kind":"minesweeper","widht":8}"#, "widht"),
            (r#"{"kind":"minesweeper","width":8,"mines":-1}"#, "mines"),
            (r#"{"kind":"chess","board":1}"#, "kind"),
            ("{}", "kind"),
        ] {
            let (_, code, message) = refusal(&format!(r#"{{"type":"create","game":{game}}}"#));
            assert_eq!((code, message.split(':').next()), (ErrorCode::BadSettings, Some(key)));
        }
    }

    #[test]
    fn another_protocol_is_named_whatever_its_hello_holds() {
        for hello in [r#"{"type":"hello","protocol":2,"name":"a"}"#, r#"{"type":"hello","protocol":2}"#] {
            assert_eq!(refusal(hello).1, ErrorCode::UnsupportedProtocol);
        }
    }
}
