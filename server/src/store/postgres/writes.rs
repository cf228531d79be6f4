//! Each kind of write, as the JSON that `write_rooms` takes.

use sapper_protocol::{Millis, RoomCode};
use serde_json::{Value, json};

use crate::json;
use crate::store::{ArchivedRound, LobbyEntry, PlayerResult, RoomSummary, RoomUpdate, hour};

/// Omits the entries before the last checkpoint, since storing the checkpoint would delete them.
pub(super) fn change(
    is_new: bool,
    room: RoomCode,
    RoomUpdate { entries, summary, rounds }: &RoomUpdate,
    now: Millis,
) -> Value {
    let needed = &entries[entries.iter().rposition(|entry| entry.is_checkpoint).unwrap_or(0)..];
    json!({
        "kind": if is_new { "create" } else { "append" },
        "code": room,
        "hour": hour(now),
        "entries": needed,
        "card": summary.as_ref().map(|it| self::summary(it, now)),
        "rounds": rounds.iter().map(|it| round(room, it)).collect::<Value>(),
    })
}

pub(super) fn post(room: RoomCode, lobby_entry: Option<&LobbyEntry>) -> Value {
    json!({"kind": "post", "code": room, "notice": lobby_entry})
}

fn summary(summary: &RoomSummary, now: Millis) -> Value {
    json!({
        "listing": json(&summary.listing),
        "guarded_board": summary.guarded_board,
        "people": summary.people(),
        "awaited": json(&summary.awaited()),
        "changed_ms": now,
        "due_ms": summary.due_ms,
    })
}

fn round(room: RoomCode, round: &ArchivedRound) -> Value {
    let result = |own: &PlayerResult| {
        let rivals = round.rivals(own).map(|(rival, lead)| json!({"rival": rival.entrant.player, "name": rival.entrant.name, "lead": lead.round, "point": lead.point}));
        json!({
            "player": own.entrant.player,
            "name": own.entrant.name,
            "won": u8::from(own.entrant.won),
            "time_ms": own.time_ms,
            "bv3": own.bv3,
            "demerit": own.rank_key.cast_signed(),
            "place": json(&round.place(own)),
            "rivals": rivals.collect::<Value>(),
        })
    };
    json!({
        "key": round.summary.key,
        "room": room,
        "number": round.number,
        "opens_ms": round.opens_ms,
        "origin": round.origin,
        "summary": json(&round.summary),
        "replay": round.replay,
        "category": round.category,
        "ranked_on": round.ranked_on,
        "puzzle": round.puzzle,
        "mine_hit": round.mine_hit,
        "showings": round.people().map(result).collect::<Value>(),
    })
}
