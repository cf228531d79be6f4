//! A room's event log: how its checkpoints and events are serialised, and replayed.

use sapper_games::MoveStatus;
use sapper_protocol::{Millis, Refusal};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::data::{Applied, Event, RoomData};
use crate::finished_round::FinishedRound;
use crate::store::{JournalEntry, NEWEST_FORMAT};

/// Upgrades an entry's JSON from one format to the next. The flag says whether it is a checkpoint.
type Upgrade = fn(&mut Value, bool);

/// The steps from format 1 to the current one. Entries are upgraded as they are read, never on disk.
pub(crate) const UPGRADES: &[Upgrade] = &[solo_to_coop, only_additions];
const FORMAT_OF_1_0: u32 = 2;

/// Bounds what loading a room costs, however long it has been played.
const EVENTS_PER_CHECKPOINT: usize = 256;

/// A checkpoint includes the replay so far, so long rounds write fewer: the interval is at least
/// one event for every this many bytes of replay.
const REPLAY_BYTES_PER_EVENT: usize = 200;
/// Large events bring the checkpoint forward, once they add up to this much and to twice the replay so far.
const BYTES_PER_CHECKPOINT: usize = 256 << 10;

/// Why a room cannot be restored from its stored entries.
#[derive(Debug, thiserror::Error)]
pub(crate) enum JournalError {
    #[error("it is in format {0}, which this server does not read")]
    Format(u32),
    #[error("it does not begin with a checkpoint")]
    NoCheckpoint,
    #[error("an entry is unreadable: {0}")]
    Json(#[from] serde_json::Error),
    #[error("an event is against the rules: {0}")]
    Refused(#[from] Refusal),
    #[error("an event is incomplete")]
    Incomplete,
}

/// An event with the game clock's time at which it was applied.
#[derive(Serialize, Deserialize)]
struct Timed<E> {
    at: Millis,
    event: E,
}

/// Wraps [`RoomData`], and logs every event that changes it.
pub(crate) struct Journal {
    data: RoomData,
    events_since_checkpoint: usize,
    bytes_since_checkpoint: usize,
    /// What has been added since [`Journal::take_new_bytes`].
    new_bytes: usize,
    unstored: Vec<JournalEntry>,
    /// How many of the `unstored` entries need no write of their own, and can wait for the next.
    deferred: usize,
    finished: Vec<FinishedRound>,
}

impl Journal {
    /// Replays stored entries, the first of which must be a checkpoint.
    pub(crate) fn restore(entries: &[JournalEntry]) -> Result<Self, JournalError> {
        let (first, events) = entries
            .split_first()
            .filter(|(first, _)| first.is_checkpoint)
            .ok_or(JournalError::NoCheckpoint)?;
        let mut data: RoomData = read(first, UPGRADES)?;
        for entry in events {
            let Timed { at, event } = read(entry, UPGRADES)?;
            if data.apply(&event, at)?.progress != MoveStatus::Done {
                return Err(JournalError::Incomplete);
            }
        }
        Ok(Self {
            data,
            events_since_checkpoint: events.len(),
            bytes_since_checkpoint: events.iter().map(|entry| entry.body.len()).sum(),
            unstored: Vec::new(),
            deferred: 0,
            new_bytes: 0,
            finished: Vec::new(),
        })
    }

    pub(crate) fn data(&self) -> &RoomData {
        &self.data
    }

    pub(crate) fn apply(&mut self, event: &Event, now: Millis) -> Result<MoveStatus, Refusal> {
        let Applied { progress, finished } = self.data.apply(event, now)?;
        self.finished.extend(finished);
        if progress == MoveStatus::Done {
            let entry = write(&Timed { at: now, event }, false, &self.data);
            self.bytes_since_checkpoint += entry.body.len();
            self.push(entry);
            self.events_since_checkpoint += 1;
            if self.events_since_checkpoint
                >= EVENTS_PER_CHECKPOINT.max(self.data.replay_bytes() / REPLAY_BYTES_PER_EVENT)
                || self.bytes_since_checkpoint >= BYTES_PER_CHECKPOINT.max(2 * self.data.replay_bytes())
            {
                self.add_checkpoint();
            }
        }
        Ok(progress)
    }

    /// Changes the data in a way that no event can, and supersedes every earlier entry.
    pub(crate) fn rewrite<T>(&mut self, change: impl FnOnce(&mut RoomData) -> T) -> T {
        let outcome = change(&mut self.data);
        self.add_checkpoint();
        outcome
    }

    pub(crate) fn take_new_bytes(&mut self) -> usize {
        std::mem::take(&mut self.new_bytes)
    }

    fn push(&mut self, entry: JournalEntry) {
        self.new_bytes += entry.body.len();
        self.unstored.push(entry);
    }

    fn add_checkpoint(&mut self) {
        self.push(checkpoint(&self.data));
        self.events_since_checkpoint = 0;
        self.bytes_since_checkpoint = 0;
    }

    /// Applies [`Event::Interrupted`] without triggering a write, since every load applies it
    /// again. So a player can reconnect to their seat even while the disk is full.
    pub(crate) fn interrupt(&mut self, now: Millis) {
        if self.apply(&Event::Interrupted, now).is_ok() {
            self.deferred = self.unstored.len();
        }
    }

    pub(crate) fn take_unstored(&mut self) -> (Vec<JournalEntry>, Vec<FinishedRound>) {
        if self.unstored.len() == self.deferred {
            return Default::default();
        }
        self.deferred = 0;
        (std::mem::take(&mut self.unstored), std::mem::take(&mut self.finished))
    }
}

pub(crate) fn checkpoint(data: &RoomData) -> JournalEntry {
    write(data, true, data)
}

fn write(content: &impl Serialize, is_checkpoint: bool, data: &RoomData) -> JournalEntry {
    let format = if data.is_past_1_0() { NEWEST_FORMAT } else { FORMAT_OF_1_0 };
    JournalEntry { format, is_checkpoint, body: crate::json(content) }
}

pub(crate) fn read<T: DeserializeOwned>(
    entry: &JournalEntry,
    upgrades: &[Upgrade],
) -> Result<T, JournalError> {
    let due = (entry.format as usize).checked_sub(1).and_then(|done| upgrades.get(done..));
    let due = due.ok_or(JournalError::Format(entry.format))?;
    let mut json = serde_json::from_str(&entry.body)?;
    due.iter().for_each(|upgrade| upgrade(&mut json, entry.is_checkpoint));
    Ok(serde_json::from_value(json)?)
}

/// Format 1 stores solo as a game of its own. Later formats store it as co-op with one seat.
fn solo_to_coop(json: &mut Value, _: bool) {
    let Some(Value::Object(mut game)) = json.pointer_mut("/game/solo").map(Value::take) else { return };
    let player = |key| game.get(key).and_then(Value::as_str);
    let seat =
        player("sweeper").map(|player| json!({"number": 0, "player": player, "is_ready": false, "wins": 0}));
    let shares =
        Value::Object(player("attempted_by").map(|player| (player.into(), 0.into())).into_iter().collect());
    let seats = json!({"capacity": 1, "taken": Vec::from_iter(seat)});
    game.extend([("seats".into(), seats), ("shares".into(), shares)]);
    json["game"] = json!({"coop": game});
}

/// Format 3 has more games, actions and events than format 2, and is otherwise the same.
fn only_additions(_: &mut Value, _: bool) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_gets_the_upgrades_since_its_format_and_a_newer_one_is_refused() {
        let upgrades: [Upgrade; 2] = [
            |json, _| *json = format!("{}+2", json.as_str().unwrap()).into(),
            |json, _| *json = format!("{}+3", json.as_str().unwrap()).into(),
        ];
        let in_format = |format| {
            read::<String>(&JournalEntry { format, is_checkpoint: false, body: r#""a""#.into() }, &upgrades)
                .ok()
        };
        let expected = [None, Some("a+2+3".into()), Some("a+3".into()), Some("a".into()), None];
        assert_eq!([0, 1, 2, 3, 4].map(in_format), expected);
    }
}
