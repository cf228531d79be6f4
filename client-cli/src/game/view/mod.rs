//! What this client knows of its room.

mod chat;
mod queries;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use sapper_guide::{Concealed, Guide, MemberView, SealCheck, SealWitness, Sheet, guide};
use sapper_protocol::minesweeper::{self, FIELD, LAYOUT, cell};
use sapper_protocol::{
    Action, Board, ChatLine, Details, Diff, GameState, Millis, Phase, PlayerId, Pos, Replica, RequestId,
    RoomCode, RoomState, Run, Snapshot,
};

use crate::address::ServerUrl;
use crate::net::tunnel::TunnelStatus;

/// A flag key pressed this soon after another player's flag appeared was meant to set it, not remove it.
const SIMULTANEOUS: Duration = Duration::from_millis(700);

/// The room plays a game that this version does not know.
#[derive(Debug, thiserror::Error)]
#[error("this room's game is unknown to this version of Sapper; upgrade it")]
pub(crate) struct UnknownGame;

/// How the server behaved when a connection ended or could not be made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Disconnect {
    Stopped,
    Silent,
    Answered,
}

/// How friends reach a server that this process hosts.
#[derive(Clone, Debug)]
pub(crate) struct Sharing {
    pub(crate) tunnel: TunnelStatus,
    /// Its addresses without the tunnel, the best first.
    pub(crate) addresses: Vec<ServerUrl>,
}

/// The client's replica of its room, with the guide and local state such as pending moves and chat.
#[derive(Clone, Debug)]
pub(crate) struct RoomView {
    pub(crate) me: PlayerId,
    /// The server's address for invite links. `None` for a game that opens no port.
    pub(crate) server: Option<ServerUrl>,
    /// Moves that have been sent and not yet answered.
    pub(crate) pending: Vec<(RequestId, Action)>,
    /// The mine probabilities last fetched. Cleared when another cell is opened.
    pub(crate) odds: Option<Vec<Option<f64>>>,
    /// The answer to the guide's look-up, such as a ranking.
    pub(crate) sheet: Option<Sheet>,
    /// Present where the server runs in this process, and stops with it.
    pub(crate) sharing: Option<Sharing>,
    chat: Vec<ChatLine>,
    muted: BTreeSet<PlayerId>,
    /// The cells that others have just flagged, and when.
    fresh_flags: Vec<(Pos, Instant)>,
    replica: Replica,
    guide: Guide,
    /// The main board, on which moves are made.
    field: Board,
    snapshot_at: Instant,
    outage: Option<String>,
    /// When the server announced its shutdown. The game clock is frozen from then on.
    stopped_at: Option<Instant>,
    cursors: BTreeMap<PlayerId, Pos>,
    witness: SealWitness,
    /// The round that we have watched, or asked to see. Any other may be concealed.
    seen_round: Option<u32>,
}

impl RoomView {
    pub(crate) fn new(
        me: PlayerId,
        server: Option<ServerUrl>,
        snapshot: Snapshot,
    ) -> Result<Self, UnknownGame> {
        let (guide, field) = parts_of(&snapshot, me).ok_or(UnknownGame)?;
        let replica = Replica::new(snapshot);
        let snapshot_at = Instant::now();
        let mut view = Self {
            me,
            server,
            pending: Vec::new(),
            odds: None,
            sheet: None,
            seen_round: None,

            sharing: None,
            chat: Vec::new(),
            muted: BTreeSet::new(),
            fresh_flags: Vec::new(),
            replica,
            guide,
            field,
            snapshot_at,
            outage: None,
            stopped_at: None,
            cursors: BTreeMap::new(),
            witness: SealWitness::default(),
        };
        view.after_change();
        Ok(view)
    }

    pub(crate) fn replace(&mut self, snapshot: Snapshot) -> Result<(), UnknownGame> {
        let (fresh_guide, fresh_field) = parts_of(&snapshot, self.me).ok_or(UnknownGame)?;
        let fresh = Self::new(self.me, self.server.clone(), snapshot)?;
        let old = std::mem::replace(self, fresh);
        self.witness = old.witness;
        self.pending = old.pending;
        self.sheet = old.sheet;
        self.seen_round = old.seen_round;
        self.guide = fresh_guide;
        self.field = fresh_field;
        self.chat = old.chat;
        self.muted = old.muted;

        self.sharing = old.sharing;
        self.after_change();
        Ok(())
    }

    /// Returns `false` if the diff does not apply, in which case a fresh snapshot is needed.
    pub(crate) fn apply(&mut self, diff: &Diff, is_ours: bool) -> bool {
        let applied = self.replica.apply(diff).ok().and_then(|()| parts_of(self.replica.view(), self.me));
        let Some((guide, field)) = applied else { return false };
        let opened = self.opened();
        self.guide = guide;
        self.field = field;
        if opened != self.opened() || self.game().phase != Phase::Playing {
            self.odds = None;
        }
        self.fresh_flags.retain(|(_, at)| at.elapsed() < SIMULTANEOUS);
        let flags = diff
            .cells
            .get(FIELD)
            .into_iter()
            .flatten()
            .filter(|run| !is_ours && run.2.as_bytes() == [cell::FLAG]);
        self.fresh_flags.extend(flags.map(|&Run(x, y, _)| (Pos::new(x as i64, y as i64), Instant::now())));
        self.after_change();
        true
    }

    /// Records an outage. An announced shutdown remains its cause while the server then stays silent.
    pub(crate) fn lose_connection(&mut self, cause: String, disconnect: Disconnect) {
        if disconnect != Disconnect::Silent || self.stopped_at.is_none() {
            self.outage = Some(cause);
            self.stopped_at = (disconnect == Disconnect::Stopped).then(Instant::now);
        }
        self.pending.clear();
    }

    pub(crate) fn point(&mut self, player: PlayerId, pos: Pos) {
        self.cursors.insert(player, pos);
    }

    pub(crate) fn was_just_flagged(&self, pos: Pos) -> bool {
        self.fresh_flags.iter().any(|(flagged, at)| *flagged == pos && at.elapsed() < SIMULTANEOUS)
    }

    /// Other players' cursors: on the rival's board if `on_rival`, and otherwise on ours.
    pub(crate) fn cursors(&self, on_rival: bool) -> impl Iterator<Item = (PlayerId, Pos)> {
        let all = self.cursors.iter().map(|(&player, &pos)| (player, pos));
        let rival = self.minesweeper().and_then(|state| state.rival);
        all.filter(move |(player, _)| (rival == Some(*player)) == on_rival)
    }

    /// Why the connection is down, or `None` while connected.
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

    pub(crate) fn guide(&self) -> &Guide {
        &self.guide
    }

    pub(crate) fn member_view(&self) -> MemberView<'_> {
        MemberView::of(self.replica.view(), Some(self.me))
    }

    pub(crate) fn seal_check(&self) -> Option<SealCheck> {
        self.witness.check(&self.member_view()).filter(|_| !self.is_concealed())
    }

    /// Minesweeper's own state, if that is the game.
    pub(crate) fn minesweeper(&self) -> Option<&minesweeper::State> {
        match &self.game().details {
            Details::Minesweeper(state) => Some(state),
            _ => None,
        }
    }

    pub(crate) fn field(&self) -> &Board {
        &self.field
    }

    pub(crate) fn layout(&self) -> Option<&Board> {
        self.board(LAYOUT)
    }

    /// The board shown beside the main one.
    pub(crate) fn second_board(&self) -> Option<&Board> {
        self.board(self.guide.boards.get(1)?)
    }

    /// The named board, provided that it has the field's size, as all of a game's boards should.
    pub(crate) fn board(&self, name: &str) -> Option<&Board> {
        self.replica
            .view()
            .boards
            .get(name)
            .filter(|board| board.size() == self.field.size() && !self.is_concealed())
    }

    /// The server's clock, extrapolated from the last snapshot.
    pub(crate) fn now_ms(&self) -> Millis {
        let since = self.stopped_at.unwrap_or_else(Instant::now).duration_since(self.snapshot_at);
        self.replica.view().state.now_ms.saturating_add(since.as_millis() as Millis)
    }

    pub(crate) fn reveal(&mut self) {
        self.seen_round = Some(self.game().round);
        if let Some(parts) = parts_of(self.replica.view(), self.me) {
            (self.guide, self.field) = parts;
        }
    }

    fn is_concealed(&self) -> bool {
        self.guide.concealed.is_some() && self.seen_round != Some(self.game().round)
    }

    fn after_change(&mut self) {
        let phase = self.game().phase;
        self.witness.observe(&MemberView::of(self.replica.view(), Some(self.me)));
        if self.guide.look_up.is_none() {
            self.sheet = None;
        }
        if phase == Phase::Playing {
            self.seen_round = Some(self.game().round);
        }
        if let Some(Concealed { headline, offers }) =
            self.guide.concealed.clone().filter(|_| self.is_concealed())
        {
            self.guide = Guide { headline, offers, notes: Vec::new(), ..std::mem::take(&mut self.guide) };
            self.field = Board::filled(self.field.size(), cell::HIDDEN);
        }
        let members = &self.replica.view().state.room.members;
        let turn = self.game().turn;
        let is_moving =
            |player: &PlayerId| phase == Phase::Playing && turn.is_none_or(|turn| turn == *player);
        self.cursors.retain(|player, _| is_moving(player) && members.get(player).is_some_and(|it| it.online));
    }
}

/// The guide and the main board, or `None` for an unknown game.
fn parts_of(snapshot: &Snapshot, me: PlayerId) -> Option<(Guide, Board)> {
    let guide = guide(&MemberView::of(snapshot, Some(me)))?;
    let field = snapshot.boards.get(*guide.boards.first()?)?.clone();
    Some((guide, field))
}

#[cfg(test)]
pub(crate) mod tests {
    use sapper_protocol::minesweeper::commitment;
    use serde_json::{Value, json};

    use super::*;

    pub(crate) const ANN: PlayerId = PlayerId::from_number(1);
    pub(crate) const BOB: PlayerId = PlayerId::from_number(2);

    /// A duel that Ann lays and Bob sweeps, with `changes` merged into its state.
    pub(crate) fn snapshot(changes: Value, boards: &[(&str, &[&str])]) -> Snapshot {
        let member = |name, role| json!({"name": name, "role": role, "seat": u8::from(role != "layer"), "online": true, "ready": false});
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

    #[test]
    fn a_server_that_moves_a_mine_or_lies_about_a_number_is_caught() {
        let hash = |row| commitment("salt", &Board::from_rows(&[row]).unwrap(), None);
        let over = |field, layout| {
            let result = json!({"outcome": "exploded", "winners": [], "salt": "salt"});
            let state = json!({"phase": "over", "commitment": hash(layout), "result": result});
            snapshot(state, &[(FIELD, &[field]), (LAYOUT, &[layout])])
        };
        let proof = |field, layout| {
            let playing = snapshot(json!({"commitment": hash("1*1")}), &[(FIELD, &["###"])]);
            let mut view = RoomView::new(BOB, None, playing).unwrap();
            assert_eq!(view.seal_check(), None);
            view.replace(over(field, layout)).unwrap();
            view.seal_check()
        };
        assert_eq!(proof("1X#", "1*1"), Some(SealCheck::NeverMoved));
        assert_eq!(proof("##X", "01*"), Some(SealCheck::Broken));
        assert_eq!(proof("0X#", "1*1"), Some(SealCheck::Broken));
        assert_eq!(proof("1*X", "1*1"), Some(SealCheck::Broken));
        assert_eq!(
            RoomView::new(BOB, None, over("1X#", "1*1")).unwrap().seal_check(),
            Some(SealCheck::Unwitnessed)
        );
    }
}
