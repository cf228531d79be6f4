//! Each kind of write, as the JSON that `write_rooms` takes.

use sapper_protocol::{Millis, RoomCode};
use serde_json::{Value, json};

use crate::json;
use crate::store::{Card, Change, Notice, Round, Showing, hour};

/// What precedes a checkpoint is left out, since the checkpoint deletes all before it.
pub(super) fn change(
    is_new: bool,
    room: RoomCode,
    Change { entries, card, rounds }: &Change,
    now: Millis,
) -> Value {
    let needed = &entries[entries.iter().rposition(|entry| entry.is_checkpoint).unwrap_or(0)..];
    json!({
        "kind": if is_new { "create" } else { "append" },
        "code": room,
        "hour": hour(now),
        "entries": needed,
        "card": card.as_ref().map(|it| self::card(it, now)),
        "rounds": rounds.iter().map(|it| round(room, it)).collect::<Value>(),
    })
}

pub(super) fn post(room: RoomCode, notice: Option<&Notice>) -> Value {
    json!({"kind": "post", "code": room, "notice": notice})
}

fn card(card: &Card, now: Millis) -> Value {
    json!({
        "listing": json(&card.listing),
        "guarded_board": card.guarded_board,
        "people": card.people(),
        "awaited": json(&card.awaited()),
        "changed_ms": now,
    })
}

fn round(room: RoomCode, round: &Round) -> Value {
    let showing = |own: &Showing| {
        let rival = |(rival, lead): (&Showing, i8)| json!({"rival": rival.entrant.player, "name": rival.entrant.name, "lead": lead});
        json!({
            "player": own.entrant.player,
            "name": own.entrant.name,
            "won": u8::from(own.entrant.won),
            "time_ms": own.time_ms,
            "demerit": own.demerit.cast_signed(),
            "place": json(&round.place(own)),
            "rivals": round.rivals(own).map(rival).collect::<Value>(),
        })
    };
    json!({
        "key": round.summary.key,
        "room": room,
        "number": round.number,
        "opens_ms": round.opens_ms,
        "summary": json(&round.summary),
        "replay": round.replay,
        "category": round.category,
        "ranked_on": round.ranked_on,
        "showings": round.people().map(showing).collect::<Value>(),
    })
}
