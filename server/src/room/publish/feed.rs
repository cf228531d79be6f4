//! Turns one viewer's successive views into a snapshot followed by diffs.

use std::cell::RefCell;
use std::mem::discriminant;

use sapper_games::{Rules, View};
use sapper_guide::MemberView;
use sapper_protocol::{
    Board, GameState, Millis, PlayerId, RoomCode, RoomState, ServerMessage, Snapshot, State,
};

use super::guide::GuideFeed;
use super::mail::{Frame, frame};
use super::patch::Members;

thread_local! {
    /// A diff is built here, so that its frame takes one allocation of the right size.
    static SCRATCH: RefCell<Members> = RefCell::default();
}

/// The room's part of a view, and what has just changed in it.
#[derive(Clone, Copy)]
pub(super) struct RoomPart<'a> {
    pub(super) code: RoomCode,
    pub(super) state: &'a RoomState,
    pub(super) patch: &'a Members,
    pub(super) now: Millis,
}

/// What one seat, or all watchers with the same preferences, were last sent. Each feed counts its
/// own `seq`, so that not even a gap in the numbers reveals a change in someone else's view.
pub(super) struct Feed {
    viewer: Option<PlayerId>,
    seq: u64,
    /// `None` while it equals the game's present view. See [`Feed::forget_state`].
    state: Option<GameState>,
    boards: Vec<(&'static str, Board)>,
    guide: Option<Box<GuideFeed>>,
}

impl Feed {
    pub(super) fn new(viewer: Option<PlayerId>, rules: &dyn Rules, wants_guide: bool) -> Self {
        let view = rules.view(viewer);
        Self {
            viewer,
            seq: 0,
            boards: owned_boards(&view.boards),
            state: Some(view.state),
            guide: wants_guide.then(Box::default),
        }
    }

    /// Frees the state, which is most of the feed's memory. [`Feed::recall_state`] must be called before the
    /// game next changes.
    pub(super) fn forget_state(&mut self) {
        self.state = None;
    }

    pub(super) fn recall_state(&mut self, rules: &dyn Rules) -> &mut GameState {
        self.state.get_or_insert_with(|| rules.view(self.viewer).state)
    }

    pub(super) fn snapshot(&mut self, rules: &dyn Rules, room: RoomPart) -> Frame {
        let game = self.recall_state(rules).clone();
        let snapshot = frame(&ServerMessage::Snapshot(Snapshot {
            room: room.code,
            seq: self.seq,
            state: State { game, room: room.state.clone(), now_ms: room.now },
            boards: self.boards.iter().map(|(name, board)| ((*name).to_owned(), board.clone())).collect(),
        }));
        self.with_guide(snapshot, room, GuideFeed::add_to_snapshot)
    }

    /// The message that brings the viewer up to date, unless nothing has changed for them.
    pub(super) fn update(&mut self, rules: &dyn Rules, room: RoomPart) -> Option<Frame> {
        let View { state, boards } = rules.view(self.viewer);
        let kind = discriminant(&state.details);
        let old = self.state.replace(state);
        let is_same_game = old.as_ref().is_none_or(|old| discriminant(&old.details) == kind);
        let shapes = self.boards.iter().map(|(name, board)| (name, board.size()));
        if !is_same_game || !shapes.eq(boards.iter().map(|(name, board)| (name, board.size()))) {
            self.seq += 1;
            self.boards = owned_boards(&boards);
            return Some(self.snapshot(rules, room));
        }
        self.diff(room, &boards, |patch, new| old.iter().for_each(|old| patch.game(old, new)))
    }

    /// Like [`Feed::update`], for a player who is shown only the `public` patch of the others' moves.
    pub(super) fn update_public_part(
        &mut self,
        rules: &dyn Rules,
        public: &Members,
        room: RoomPart,
    ) -> Option<Frame> {
        rules.update_public_part(self.recall_state(rules));
        self.diff(room, &[], |patch, _| patch.0.extend(&public.0))
    }

    fn diff(
        &mut self,
        room: RoomPart,
        boards: &[(&str, &Board)],
        patch_game: impl FnOnce(&mut Members, &GameState),
    ) -> Option<Frame> {
        let diff = SCRATCH.with_borrow_mut(|diff| {
            diff.0.clear();
            diff.0.extend(br#"{"type":"diff","#);
            diff.push("seq", &(self.seq + 1));
            let empty = diff.0.len();
            diff.open("state", b'{');
            patch_game(diff, self.state.as_ref()?);
            diff.0.extend(&room.patch.0);
            diff.close_unless_empty(empty, b'}');

            let start = diff.0.len();
            diff.open("cells", b'{');
            for ((name, sent), (_, board)) in
                self.boards.iter_mut().zip(boards).filter(|(sent, now)| sent.1 != *now.1)
            {
                diff.open(name, b'[');
                sent.catch_up_with(board, |x, y, cells| diff.write(&(x, y, cells), b','));
                diff.close_unless_empty(start, b']');
            }
            diff.close_unless_empty(start, b'}');
            *diff.0[empty..].last_mut()? = b'}';
            String::from_utf8(diff.0.clone()).ok().map(Frame::from)
        })?;
        self.seq += 1;
        Some(self.with_guide(diff, room, GuideFeed::add_to_diff))
    }

    fn with_guide(
        &mut self,
        frame: Frame,
        room: RoomPart,
        add: fn(&mut GuideFeed, &Frame, &MemberView) -> Frame,
    ) -> Frame {
        let (Some(guide), Some(game)) = (&mut self.guide, &self.state) else { return frame };
        let boards = self.boards.iter().map(|(name, board)| (*name, board)).collect();
        add(guide, &frame, &MemberView { me: self.viewer, code: room.code, game, room: room.state, boards })
    }
}

fn owned_boards(boards: &[(&'static str, &Board)]) -> Vec<(&'static str, Board)> {
    boards.iter().map(|&(name, board)| (name, board.clone())).collect()
}
