//! Writes merge patches by comparing typed values, so that only what has changed is serialised.

use std::collections::BTreeMap;

use sapper_guide::Guide;
use sapper_protocol::{Details, GameState, RoomState, minesweeper, patch_between, value_difference};
use serde::Serialize;
use serde_json::{Value, json};

/// The members of a JSON object, each followed by a comma. Patches of different parts can be joined as text.
#[derive(Default)]
pub(super) struct Members(pub(super) Vec<u8>);

/// Compares each field. It names them all, so a new field does not compile until it is listed.
macro_rules! compare {
    ($patch:ident . $add:ident, $old:ident, $new:ident, $type:path { $($field:ident)+ } except { $($other:ident)* }) => {
        let $type { $($field,)+ $($other: _,)* } = $old;
        $($patch.$add(stringify!($field), $field, &$new.$field);)+
    };
}

impl Members {
    /// The two must be of the same kind of game.
    pub(super) fn game(&mut self, old: &GameState, new: &GameState) {
        compare!(self.value, old, new, GameState { phase round role turn starts_ms clock scores result } except { details });
        match (&old.details, &new.details) {
            (Details::Minesweeper(old), Details::Minesweeper(new)) => self.minesweeper(old, new),
            (old, new) => patch_between(old, new).iter().for_each(|(key, value)| self.push(key, value)),
        }
    }

    pub(super) fn room(&mut self, old: &RoomState, new: &RoomState) {
        compare!(self.value, old, new, RoomState { host claim claims unused_seat free_seat public watchers locked } except { members participants banned });
        self.map("members", Some(&old.members), Some(&new.members));
        self.optional_map("participants", [&old.participants, &new.participants]);
        self.optional_map("banned", [&old.banned, &new.banned]);
    }

    pub(super) fn guide(&mut self, old: &Guide, new: &Guide) {
        compare!(self.field, old, new, Guide {
            title round headline notes lead roster watching score time_limit_ms boards captions tools needs_start
            blocked offers room_offers is_my_move chat_notice invitation mines look_up concealed rules
            shows_scoreboard lesson
        } except { primer shows_link absence_warning });
        self.value("primer", &old.primer, &new.primer);
    }

    fn minesweeper(&mut self, old: &minesweeper::State, new: &minesweeper::State) {
        compare!(self.value, old, new, minesweeper::State {
            mode mines mines_left rules start suggested_start verdict repair hint hinted swept_by stats review
            difficulty commitment check_again sweeps pair_winner paused given lives_left frozen_until_ms out
            standings rival bombs last_move daily puzzle ranked unlocked mirrored test_play path last_sweep last_point
            lesson wrong_flags own_outcome head_starts sitting_out series_round timing
        } except { progress });
        self.map("progress", old.progress.as_ref(), new.progress.as_ref());
    }

    /// Adds a field that has changed.
    fn field<T: Serialize + PartialEq>(&mut self, key: &str, old: &T, new: &T) {
        if old != new {
            self.change(key, old, json!(new));
        }
    }

    /// Like [`Members::field`], for a field that is left out while it is a plain `false` or an empty list.
    fn value<T: Serialize + PartialEq + 'static>(&mut self, key: &str, old: &T, new: &T) {
        if old == new {
            return;
        }
        let is_plain_false = (new as &dyn std::any::Any).downcast_ref() == Some(&false);
        let new = json!(new);
        let is_left_out = is_plain_false || new.as_array().is_some_and(Vec::is_empty);
        self.change(key, old, if is_left_out { Value::Null } else { new });
    }

    /// Values that differ only in fields that are never sent add nothing.
    fn change(&mut self, key: &str, old: &impl Serialize, new: Value) {
        match (json!(old), new) {
            (old, new) if old == new => {}
            (Value::Object(old), Value::Object(new)) => self.push(key, &value_difference(old, new)),
            (_, new) => self.push(key, &new),
        }
    }

    /// Like [`Members::value`], but serialises only the entries that differ.
    fn map<K: Ord + Serialize, V: Serialize + PartialEq>(
        &mut self,
        key: &str,
        old: Option<&BTreeMap<K, V>>,
        new: Option<&BTreeMap<K, V>>,
    ) {
        let (old, new) = match (old, new) {
            _ if old == new => return,
            (Some(old), Some(new)) => (old, new),
            _ => return self.push(key, &new),
        };
        self.open(key, b'{');
        for (key, value) in new {
            match old.get(key).map(|before| (before != value).then(|| (json!(before), json!(value)))) {
                Some(None) => {}
                Some(Some((Value::Object(old), Value::Object(new)))) => {
                    self.push(key, &value_difference(old, new))
                }
                _ => self.push(key, value),
            }
        }
        old.keys().filter(|key| !new.contains_key(key)).for_each(|key| self.push(key, &Value::Null));
        self.close(b'}');
    }

    /// For a map that the state leaves out while it is empty.
    fn optional_map<K: Ord + Serialize, V: Serialize + PartialEq>(
        &mut self,
        key: &str,
        maps: [&BTreeMap<K, V>; 2],
    ) {
        let [old, new] = maps.map(|map| Some(map).filter(|map| !map.is_empty()));
        self.map(key, old, new);
    }

    pub(super) fn push(&mut self, key: &(impl Serialize + ?Sized), value: &impl Serialize) {
        self.write(key, b':');
        self.write(value, b',');
    }

    /// Begins a member that is an object or a list.
    pub(super) fn open(&mut self, key: &str, bracket: u8) {
        self.write(key, b':');
        self.0.push(bracket);
    }

    /// Ends it, and leaves it out altogether if nothing has been added since `start`, where it began.
    pub(super) fn close_unless_empty(&mut self, start: usize, bracket: u8) {
        if self.0.ends_with(b",") { self.close(bracket) } else { self.0.truncate(start) }
    }

    fn close(&mut self, bracket: u8) {
        self.0.pop_if(|last| *last == b',');
        self.0.extend([bracket, b',']);
    }

    pub(super) fn write(&mut self, value: &(impl Serialize + ?Sized), end: u8) {
        // Writing to memory cannot fail, and every map here has text keys.
        let _ = serde_json::to_writer(&mut self.0, value);
        self.0.push(end);
    }
}
