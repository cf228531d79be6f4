//! Who has played in the current round. The seats cannot say, since people leave and others sit down.

use std::collections::BTreeMap;

use sapper_games::Rules;
use sapper_protocol::{Participant, PlayerId};
use serde::{Deserialize, Serialize};

use super::seated::Seated;

/// Any number of people may pass through a co-op round. Only this many of those who leave are named.
const MAX_LEAVERS: usize = 128;

/// During play, those who have left or were claimed against. Once the round is over, everyone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Participants(pub(crate) BTreeMap<PlayerId, Participant>);

impl Participants {
    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn was_away(&self, player: PlayerId) -> bool {
        self.0.get(&player).is_some_and(|it| it.was_away)
    }

    /// Notes a player who is about to drop out of a round in play.
    pub(super) fn note_dropout(&mut self, seat: &Seated, was_away: bool, rules: &dyn Rules) {
        if self.0.len() < MAX_LEAVERS {
            self.note(seat, &rules.view(None).state.scores.unwrap_or_default()).was_away |= was_away;
        }
    }

    pub(super) fn note_end(&mut self, seats: &[Seated], rules: &dyn Rules) {
        let scores = rules.view(None).state.scores.unwrap_or_default();
        for seat in seats {
            self.note(seat, &scores);
        }
    }

    fn note(&mut self, seat: &Seated, scores: &BTreeMap<PlayerId, u32>) -> &mut Participant {
        let was_away = self.was_away(seat.player);
        let participant =
            Participant { name: seat.name.clone(), score: scores.get(&seat.player).copied(), was_away };
        self.0.entry(seat.player).insert_entry(participant).into_mut()
    }
}
