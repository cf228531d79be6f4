//! The guide as data. It holds no reading of the clock, so it changes only when the view does.

mod form;
mod lesson;
mod line;
mod offer;
mod sheet;

pub use form::{Field, FieldInput};
pub use lesson::{LessonMove, LessonStep};
pub use line::{Countdown, Line, Note, Tone};
pub use offer::{Choice, Confirmation, Offer, OfferKind, Tool, ToolKind};
use sapper_protocol::{ClientMessage, Millis, PlayerId};
use serde::Serialize;
use serde_with::skip_serializing_none;
pub use sheet::{Picture, Plot, Row, Section, Share, Sheet};

/// Everything that a client says about a room and offers in it. Names in it are safe to print.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Guide {
    /// Such as `duel 8x8, 10 mines`.
    pub title: String,
    /// The round's number, in a game where it is worth showing.
    pub round: Option<u32>,
    /// What is going on, and what the player is to do.
    pub headline: Line,
    /// What else is worth knowing, the most pressing first.
    pub notes: Vec<Note>,
    /// A few of the notes as one text, for a screen on which they are out of sight.
    pub lead: Option<String>,
    /// The players by seat, and then some of the watchers.
    pub roster: Vec<RosterEntry>,
    /// Such as `3 watching`.
    pub watching: Option<String>,
    /// Such as `you 2 : 1 bob`.
    pub score: Option<String>,
    /// The time limit to show beside the clock.
    pub time_limit_ms: Option<Millis>,
    /// The name of the board that is played on, and of the one that may stand beside it.
    pub boards: Vec<&'static str>,
    /// What to call those two boards. Either may be empty.
    pub captions: [String; 2],
    /// What pointing at a cell can do, the usual one first.
    pub tools: Vec<Tool>,
    /// Only the start is left to choose, so pressing a safe cell chooses it.
    pub needs_start: bool,
    /// Why pointing at a cell does nothing just now, if the player might expect it to.
    pub blocked: Option<String>,
    /// What can be done in the round, the most needed first.
    pub offers: Vec<Offer>,
    /// What can be done about the room: its bots, its game, its listing, and leaving it.
    pub room_offers: Vec<Offer>,
    /// The round waits for this player, so a client may call them with a sound.
    pub is_my_move: bool,
    /// Who hears this member's chat, if not everyone.
    pub chat_notice: Option<&'static str>,
    /// The heading of the room's link, unless the room is not worth sharing.
    pub invitation: Option<&'static str>,
    /// How to draw the mines of the board `layout`, where the view has one.
    pub mines: MineDisplay,
    /// A look-up whose answer belongs beside the notes, such as a puzzle's ranking. It is made anew for each
    /// round and phase.
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub look_up: Option<ClientMessage>,
    /// What to show a watcher who did not see the round, in place of the boards and the notes, until they
    /// take [`OfferKind::Reveal`].
    pub concealed: Option<Concealed>,
    /// How the game is played, for whoever asks.
    pub rules: Vec<&'static str>,
    /// What to tell someone who has never played, before their clock starts. The client adds how to make a move.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub primer: Vec<String>,
    /// The viewer has no board to look at, so the roster with its progress and points takes that place.
    pub shows_scoreboard: bool,
    /// In the lesson, the move to make next.
    pub lesson: Option<LessonStep>,
    /// The player needs company, so a client with little space should still show the link.
    #[serde(skip)]
    pub shows_link: bool,
    /// What staying away would cost, while a round is under way.
    #[serde(skip)]
    pub absence_warning: Option<&'static str>,
}

/// The ways to draw mines that the viewer knows of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub enum MineDisplay {
    /// The layout is drawn in place of the field.
    Draft,
    /// They show through the field's covered cells.
    Underneath,
    /// Only the field is drawn.
    #[default]
    Hidden,
}

/// A finished round, told without giving its board away.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct Concealed {
    /// Replaces the guide's headline.
    pub headline: Line,
    /// Replaces the guide's offers for the round.
    pub offers: Vec<Offer>,
}

/// One member of the room.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct RosterEntry {
    /// Who it is.
    #[cfg_attr(test, schemars(with = "String"))]
    pub player: PlayerId,
    /// Their name.
    pub name: String,
    /// What follows the name, such as `(you) lays, offline, host`.
    pub status: String,
    /// Their seat, which gives them their colour. A watcher has none.
    pub seat: Option<u8>,
    /// Their score, where there is one.
    pub score: Option<u32>,
    /// Present where the viewer may remove them, or let them back in.
    pub remove: Option<Offer>,
    /// They can chat, so the viewer may want to mute them. Each client does that by itself.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub can_mute: bool,
    /// Their name and their part in the round, such as `bob sweeps`.
    #[serde(skip)]
    pub summary: String,
    /// As little as will do, for a line that many players share.
    #[serde(skip)]
    pub badge: String,
}

impl Guide {
    /// The offer of that kind, for the round or for the room.
    pub fn offer(&self, kind: OfferKind) -> Option<&Offer> {
        self.offers.iter().chain(&self.room_offers).find(|offer| offer.kind == kind)
    }

    /// Whether that tool can be used now.
    pub fn has_tool(&self, kind: ToolKind) -> bool {
        self.tools.iter().any(|tool| tool.kind == kind)
    }
}
