//! What this client knows of its room.

mod proof;

use std::collections::BTreeMap;
use std::time::Instant;

pub(crate) use proof::Proof;
use sapper_protocol::minesweeper::{self, FIELD, LAYOUT, cell};
use sapper_protocol::{
    Action, Board, Details, Diff, GameState, Member, Millis, Outcome, Phase, PlayerId, Pos, Replica,
    RequestId, Role, RoomCode, RoomState, Snapshot, printable,
};

use crate::address::ServerUrl;
use crate::error::Error;

#[derive(Clone, Debug)]
pub(crate) struct Seen {
    pub(crate) me: PlayerId,
    /// Where friends reach the room. A game that opens no port has no such place.
    pub(crate) server: Option<ServerUrl>,
    /// Moves that have been sent and not yet answered.
    pub(crate) unanswered: Vec<(RequestId, Action)>,
    /// The odds that were asked for, until another cell is opened.
    pub(crate) odds: Option<Vec<Option<f64>>>,
    replica: Replica,
    /// Kept beside the replica, which might at any time turn out to hold another game.
    details: minesweeper::State,
    field: Board,
    snapshot_at: Instant,
    outage: Option<String>,
    cursors: BTreeMap<PlayerId, Pos>,
    /// The round's commitment as it stood before the first move that we saw.
    promise: Option<(u32, String)>,
}

impl Seen {
    pub(crate) fn new(me: PlayerId, server: Option<ServerUrl>, snapshot: Snapshot) -> Result<Self, Error> {
        let (details, field) = minesweeper_of(&snapshot).ok_or(Error::UnknownGame)?;
        let (replica, snapshot_at) = (Replica::new(snapshot), Instant::now());
        let mut seen = Self {
            me,
            server,
            unanswered: Vec::new(),
            odds: None,
            replica,
            details,
            field,
            snapshot_at,
            outage: None,
            cursors: BTreeMap::new(),
            promise: None,
        };
        seen.take_note();
        Ok(seen)
    }

    pub(crate) fn replace(&mut self, snapshot: Snapshot) -> Result<(), Error> {
        let (promise, unanswered) = (self.promise.take(), std::mem::take(&mut self.unanswered));
        *self = Self { promise, unanswered, ..Self::new(self.me, self.server.clone(), snapshot)? };
        self.take_note();
        Ok(())
    }

    /// `false` where the diff does not fit, and a fresh snapshot is needed.
    pub(crate) fn apply(&mut self, diff: &Diff) -> bool {
        let applied = self.replica.apply(diff).ok().and_then(|()| minesweeper_of(self.replica.view()));
        let Some((details, field)) = applied else { return false };
        let opened = self.opened();
        (self.details, self.field) = (details, field);
        if opened != self.opened() || self.game().phase != Phase::Playing {
            self.odds = None;
        }
        self.take_note();
        true
    }

    pub(crate) fn lose_connection(&mut self, cause: String) {
        self.outage = Some(cause);
        self.unanswered.clear();
    }

    pub(crate) fn point(&mut self, player: PlayerId, pos: Pos) {
        self.cursors.insert(player, pos);
    }

    /// Why there is no connection, while there is none.
    pub(crate) fn outage(&self) -> Option<&str> {
        self.outage.as_deref()
    }

    pub(crate) fn code(&self) -> RoomCode {
        self.replica.view().room
    }

    pub(crate) fn invite_link(&self) -> Option<String> {
        Some(self.server.as_ref()?.invite_link(self.code()))
    }

    pub(crate) fn game(&self) -> &GameState {
        &self.replica.view().state.game
    }

    pub(crate) fn room(&self) -> &RoomState {
        &self.replica.view().state.room
    }

    pub(crate) fn details(&self) -> &minesweeper::State {
        &self.details
    }

    pub(crate) fn field(&self) -> &Board {
        &self.field
    }

    pub(crate) fn layout(&self) -> Option<&Board> {
        self.replica.view().boards.get(LAYOUT)
    }

    pub(crate) fn opened(&self) -> usize {
        self.field.cells().iter().filter_map(|&shown| cell::number(shown)).count()
    }

    pub(crate) fn touches_a_number(&self, at: usize) -> bool {
        self.field.size().neighbours(at).any(|other| cell::number(self.field[other]).is_some())
    }

    /// The risk of the hidden cells that no number touches, where the odds are at hand.
    pub(crate) fn risk_elsewhere(&self) -> Option<f64> {
        let odds = self.odds.as_ref()?.iter().take(self.field.size().area());
        odds.enumerate().find_map(|(at, risk)| risk.filter(|_| !self.touches_a_number(at)))
    }

    /// The cell that the solver points to, during the round or in its review.
    pub(crate) fn advice(&self) -> Option<&minesweeper::Hint> {
        self.details.hint.as_ref().or_else(|| self.details.review.as_ref()?.best.as_ref())
    }

    /// Whether the server is still working out something that belongs to this view.
    pub(crate) fn awaits_solver(&self) -> bool {
        let details = &self.details;
        let is_complete = self.is(Phase::Laying, Role::Layer) && details.mines_left == 0;
        let is_lost = self.game().result.as_ref().is_some_and(|result| result.outcome != Outcome::Cleared);
        let is_judged = details.verdict.is_some() || details.suggested_start.is_some();
        (is_complete && !is_judged && (details.start.is_some() || details.rules.fair))
            || (is_lost && self.layout().is_some() && details.review.is_none())
    }

    pub(crate) fn is(&self, phase: Phase, role: Role) -> bool {
        (self.game().phase, self.game().role) == (phase, role)
    }

    pub(crate) fn has_mine(&self, pos: Pos) -> bool {
        self.layout().and_then(|layout| layout.get(pos)) == Some(cell::MINE)
    }

    pub(crate) fn is_pointed_at(&self, pos: Pos) -> bool {
        self.cursors.values().any(|&cursor| cursor == pos)
    }

    pub(crate) fn seated(&self, role: Role) -> Option<(PlayerId, &Member)> {
        self.room().members.iter().find(|(_, member)| member.role == role).map(|(&id, member)| (id, member))
    }

    /// Safe to print, whatever the server sent.
    pub(crate) fn name(&self, player: PlayerId) -> String {
        self.room().members.get(&player).map_or_else(|| "someone".into(), |member| printable(&member.name))
    }

    /// The server's clock, run on from the last snapshot.
    pub(crate) fn now_ms(&self) -> Millis {
        self.replica.view().state.now_ms.saturating_add(self.snapshot_at.elapsed().as_millis() as Millis)
    }

    pub(crate) fn elapsed_ms(&self) -> Millis {
        self.game().clock.map_or(0, |clock| clock.elapsed_ms(self.now_ms()))
    }

    /// Whom we may win the round against, and in how long.
    pub(crate) fn claim(&self) -> Option<(PlayerId, Millis)> {
        let claim = self.room().claim.filter(|_| self.game().role != Role::Watcher)?;
        Some((claim.against, claim.from_ms.saturating_sub(self.now_ms())))
    }

    fn take_note(&mut self) {
        let (phase, round) = (self.game().phase, self.game().round);
        // Before play a layer may still leave, and the next one seals another board.
        self.promise
            .take_if(|(of_round, _)| *of_round != round || matches!(phase, Phase::Laying | Phase::Waiting));
        if phase != Phase::Over && self.promise.is_none() {
            self.promise = self.details.commitment.clone().map(|promised| (round, promised));
        }
        let members = &self.replica.view().state.room.members;
        self.cursors
            .retain(|player, _| phase == Phase::Playing && members.get(player).is_some_and(|it| it.online));
    }
}

fn minesweeper_of(view: &Snapshot) -> Option<(minesweeper::State, Board)> {
    match &view.state.game.details {
        Details::Minesweeper(details) => Some(((**details).clone(), view.boards.get(FIELD)?.clone())),
        Details::Unknown => None,
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use serde_json::{Value, json};

    use super::*;

    pub(crate) const ANN: PlayerId = PlayerId::from_number(1);
    pub(crate) const BOB: PlayerId = PlayerId::from_number(2);

    /// A duel that Ann lays and Bob sweeps, with `changes` laid over its state.
    pub(crate) fn snapshot(changes: Value, boards: &[(&str, &[&str])]) -> Snapshot {
        let member = |name, role| json!({"name": name, "role": role, "online": true, "ready": false});
        let mut state = json!({
            "kind": "minesweeper", "mode": "duel", "phase": "playing", "round": 1, "role": "sweeper", "now_ms": 0,
            "mines": 1, "mines_left": 1, "rules": {"cascade": true, "fair": false, "win_by_flags": false},
            "members": {ANN.to_string(): member("ann", "layer"), BOB.to_string(): member("bob", "sweeper")},
            "scores": {ANN.to_string(): 0, BOB.to_string(): 0}, "host": ANN,
        });
        state.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        Snapshot {
            room: "K7QM2XHD".parse().unwrap(),
            seq: 0,
            state: serde_json::from_value(state).unwrap(),
            boards: boards
                .iter()
                .map(|(name, rows)| ((*name).into(), Board::from_rows(rows).unwrap()))
                .collect(),
        }
    }
}
