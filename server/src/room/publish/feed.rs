//! Turns one viewer's views, one after another, into a snapshot and diffs.

use std::mem::discriminant;

use sapper_games::View;
use sapper_protocol::{
    Board, Diff, GameState, Millis, Patch, RoomCode, RoomState, ServerMessage, Snapshot, State, patch_between,
};

use super::mail::{Frame, frame};

/// The part of a view that all members share, and what has just changed in it.
pub(crate) struct Shared<'a> {
    pub(crate) code: RoomCode,
    pub(crate) state: &'a RoomState,
    pub(crate) patch: &'a Patch,
    pub(crate) now: Millis,
}

/// What one seat, or all watchers together, were last sent. Each feed counts its own `seq`, so
/// that not even a gap in the numbers tells of a change that was meant for someone else.
pub(crate) struct Feed {
    seq: u64,
    state: GameState,
    boards: Vec<(&'static str, Board)>,
}

impl Feed {
    pub(crate) fn new(View { state, boards }: View) -> Self {
        Self {
            seq: 0,
            state,
            boards: boards.into_iter().map(|(name, board)| (name, board.clone())).collect(),
        }
    }

    pub(crate) fn snapshot(&self, shared: &Shared) -> Frame {
        frame(&ServerMessage::Snapshot(Snapshot {
            room: shared.code,
            seq: self.seq,
            state: State { game: self.state.clone(), room: shared.state.clone(), now_ms: shared.now },
            boards: self.boards.iter().map(|(name, board)| ((*name).to_owned(), board.clone())).collect(),
        }))
    }

    /// The message that brings the viewer up to `view`, unless nothing has changed for them.
    pub(crate) fn update(&mut self, view: View, shared: &Shared) -> Option<Frame> {
        let shapes = self.boards.iter().map(|(name, board)| (name, board.size()));
        let is_same_game = discriminant(&self.state.details) == discriminant(&view.state.details);
        if !is_same_game || !shapes.eq(view.boards.iter().map(|(name, board)| (name, board.size()))) {
            *self = Self { seq: self.seq + 1, ..Self::new(view) };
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
        Some(frame(&ServerMessage::Diff(Diff { seq: self.seq, ..diff })))
    }
}
