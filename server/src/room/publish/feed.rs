//! Turns one viewer's successive views into a snapshot followed by diffs.

use std::mem::discriminant;

use sapper_games::View;
use sapper_guide::MemberView;
use sapper_protocol::{
    Board, Diff, GameState, Millis, Patch, PlayerId, RoomCode, RoomState, ServerMessage, Snapshot, State,
    patch_between,
};

use super::guide::GuideFeed;
use super::mail::{Frame, frame};

/// The part of a view that all members share, and what has just changed in it.
pub(crate) struct Shared<'a> {
    pub(crate) code: RoomCode,
    pub(crate) state: &'a RoomState,
    pub(crate) patch: &'a Patch,
    pub(crate) now: Millis,
}

/// What one seat, or all watchers with the same preferences, were last sent. Each feed counts its
/// own `seq`, so that not even a gap in the numbers reveals a change in someone else's view.
pub(crate) struct Feed {
    viewer: Option<PlayerId>,
    seq: u64,
    state: GameState,
    boards: Vec<(&'static str, Board)>,
    guide: Option<Box<GuideFeed>>,
}

impl Feed {
    pub(crate) fn new(viewer: Option<PlayerId>, view: View, wants_guide: bool) -> Self {
        let guide = wants_guide.then(Box::default);
        Self { viewer, seq: 0, boards: owned_boards(&view), state: view.state, guide }
    }

    pub(crate) fn snapshot(&mut self, shared: &Shared) -> Frame {
        let snapshot = frame(&ServerMessage::Snapshot(Snapshot {
            room: shared.code,
            seq: self.seq,
            state: State { game: self.state.clone(), room: shared.state.clone(), now_ms: shared.now },
            boards: self.boards.iter().map(|(name, board)| ((*name).to_owned(), board.clone())).collect(),
        }));
        self.with_guide(snapshot, shared, GuideFeed::add_to_snapshot)
    }

    /// The message that brings the viewer up to `view`, unless nothing has changed for them.
    pub(crate) fn update(&mut self, view: View, shared: &Shared) -> Option<Frame> {
        let shapes = self.boards.iter().map(|(name, board)| (name, board.size()));
        let is_same_game = discriminant(&self.state.details) == discriminant(&view.state.details);
        if !is_same_game || !shapes.eq(view.boards.iter().map(|(name, board)| (name, board.size()))) {
            self.seq += 1;
            self.boards = owned_boards(&view);
            self.state = view.state;
            return Some(self.snapshot(shared));
        }
        let mut diff = Diff { state: patch_between(&self.state, &view.state), ..Diff::default() };
        if !diff.state.is_empty() {
            self.state = view.state;
        }
        diff.state.extend(shared.patch.clone());
        for ((name, sent), (_, board)) in self.boards.iter_mut().zip(view.boards) {
            if sent != board {
                diff.cells.insert((*name).to_owned(), sent.catch_up(board));
            }
        }
        if diff == Diff::default() {
            return None;
        }
        self.seq += 1;
        let diff = frame(&ServerMessage::Diff(Diff { seq: self.seq, ..diff }));
        Some(self.with_guide(diff, shared, GuideFeed::add_to_diff))
    }

    fn with_guide(
        &mut self,
        frame: Frame,
        shared: &Shared,
        add: fn(&mut GuideFeed, &Frame, &MemberView) -> Frame,
    ) -> Frame {
        let Some(guide) = &mut self.guide else { return frame };
        let boards = self.boards.iter().map(|(name, board)| (*name, board)).collect();
        add(
            guide,
            &frame,
            &MemberView { me: self.viewer, code: shared.code, game: &self.state, room: shared.state, boards },
        )
    }
}

fn owned_boards(view: &View) -> Vec<(&'static str, Board)> {
    view.boards.iter().map(|&(name, board)| (name, board.clone())).collect()
}
