//! The interface between a room and its game.

use sapper_protocol::{Action, Board, Clock, GameState, Millis, Phase, PlayerId, Pos, Refusal, Role};

use crate::{GameInfo, Job, JobOutput, ReplaySource, RoundReport};

/// A game as a room drives it. Except in [`Rules::sit`], every player passed in is seated.
pub trait Rules {
    /// Describes the game for lists of rooms.
    fn info(&self) -> GameInfo;

    /// Whether a newcomer would get a seat.
    fn has_free_seat(&self) -> bool;

    /// Gives `player` the free seat.
    fn sit(&mut self, player: PlayerId);

    /// Frees `player`'s seat, and resigns for them where the round cannot go on without them.
    fn leave(&mut self, player: PlayerId, now: Millis);

    /// `player`'s seat number, role and readiness.
    fn seat(&self, player: PlayerId) -> Seat;

    /// The round's number.
    fn round(&self) -> u32;

    /// The round's phase.
    fn phase(&self) -> Phase;

    /// The round's clock, once it has started.
    fn clock(&self) -> Option<Clock>;

    /// Makes a move. Nothing changes unless the answer is [`MoveStatus::Done`].
    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal>;

    /// A job that no move waits for, such as a verdict. The room drops it as soon as this returns something
    /// else.
    fn background_job(&self) -> Option<Job> {
        None
    }

    /// Receives the output of the current [`Rules::background_job`].
    fn on_job_done(&mut self, _output: &JobOutput, _now: Millis) {}

    /// When the game next changes by itself.
    fn deadline(&self) -> Option<Millis> {
        None
    }

    /// Does what is due at [`Rules::deadline`].
    fn reach_deadline(&mut self, _now: Millis) {}

    /// Called when every player has been disconnected, as by a restart. A real-time game pauses to wait for
    /// them, and a round whose clock may have stopped sets no record. Returns whether anything changed.
    fn interrupt(&mut self, _now: Millis) -> bool {
        false
    }

    /// Whether the game moves by itself, and so must wait whenever its room has been out of memory.
    fn is_real_time(&self) -> bool {
        false
    }

    /// The players without whom the game cannot go on.
    fn awaited(&self) -> Vec<PlayerId>;

    /// The players whom the others may claim against if they are absent. The list is public.
    fn claimable(&self) -> Vec<PlayerId> {
        self.awaited()
    }

    /// The player whose seat could pass to someone else without anything being lost.
    fn transferable_seat(&self) -> Option<PlayerId> {
        None
    }

    /// Whether everyone may know that `player` points at `pos`.
    fn shares_cursor(&self, _player: PlayerId, _pos: Pos) -> bool {
        false
    }

    /// What a seated player sees or, given `None`, a watcher. Until the round is over, a game's secrets leave
    /// it only through views.
    fn view(&self, viewer: Option<PlayerId>) -> View<'_>;

    /// Whether a move shows the other players only what it shows a watcher, as in a race.
    fn are_moves_private(&self) -> bool {
        false
    }

    /// Where moves are private, brings a player's `state` up to date with the moves of the others.
    fn update_public_part(&self, _state: &mut GameState) {}

    /// The boards that the round's replay records, once play has begun.
    fn replay_sources(&self) -> Vec<ReplaySource<'_>>;

    /// The finished round's result for the archive. `None` if nobody played in it.
    fn report(&self) -> Option<RoundReport>;
}

/// What became of a move that was not refused.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveStatus {
    /// The move was made.
    Done,
    /// The caller must run this job, and then repeat the move with the job's output.
    Needs(Job),
}

/// A seated player, as everyone sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Which seat it is, from 0.
    pub number: u8,
    /// Their part in this round.
    pub role: Role,
    /// Whether the player is ready for the next phase.
    pub ready: bool,
}

/// What one viewer may know of a game.
#[derive(Clone, Debug, PartialEq)]
pub struct View<'a> {
    /// Everything but the boards.
    pub state: GameState,
    /// The boards, by name.
    pub boards: Vec<(&'static str, &'a Board)>,
}
