//! All that a room knows of a game.

use sapper_protocol::{Action, Board, Clock, GameState, Millis, Phase, PlayerId, Pos, Refusal, Role};

use crate::{GameInfo, Job, JobOutput, ReplaySource, RoundReport};

/// A game as a room drives it. Only seated players are passed to it, [`Rules::sit`] aside.
pub trait Rules {
    /// What is played, for lists of rooms.
    fn info(&self) -> GameInfo;

    /// Whether a newcomer would get a seat.
    fn has_free_seat(&self) -> bool;

    /// Gives `player` the free seat.
    fn sit(&mut self, player: PlayerId);

    /// Frees `player`'s seat, and resigns for them where the round cannot go on without them.
    fn leave(&mut self, player: PlayerId, now: Millis);

    /// Where `player` stands.
    fn seat(&self, player: PlayerId) -> Seat;

    /// The round's number.
    fn round(&self) -> u32;

    /// How far the round is.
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

    /// Work that no move waits for, such as a verdict. It is dropped as soon as this differs.
    fn background_job(&self) -> Option<Job> {
        None
    }

    /// Takes what the job that is [`Rules::background_job`] has yielded.
    fn on_job_done(&mut self, _supply: &JobOutput, _now: Millis) {}

    /// When the game next changes by itself.
    fn deadline(&self) -> Option<Millis> {
        None
    }

    /// Does what is due at [`Rules::deadline`].
    fn reach_deadline(&mut self, _now: Millis) {}

    /// Every player has been cut off, as by a restart. A game in real time stops to wait for them,
    /// and a clock that may have stood sets no record. Says whether anything has changed.
    fn interrupt(&mut self, _now: Millis) -> bool {
        false
    }

    /// The players without whom the game cannot go on.
    fn awaited(&self) -> Vec<PlayerId>;

    /// The players whose absence the others may claim against. Everyone gets to know who they are.
    fn claimable(&self) -> Vec<PlayerId> {
        self.awaited()
    }

    /// Whether everyone may know that `player` points at `pos`.
    fn shares_cursor(&self, _player: PlayerId, _pos: Pos) -> bool {
        false
    }

    /// What a seated player sees or, given `None`, a watcher. Until the round is over, no secret
    /// leaves a game another way.
    fn view(&self, viewer: Option<PlayerId>) -> View<'_>;

    /// The boards that the round's replay follows, once play has begun.
    fn replay_sources(&self) -> Vec<ReplaySource<'_>>;

    /// What the records are to say of a round that is over, unless nobody played in it.
    fn report(&self) -> Option<RoundReport>;
}

/// What became of a move that was not refused.
#[derive(Clone, Debug, PartialEq)]
pub enum MoveStatus {
    /// It was made.
    Done,
    /// It is to be made again with what this job yields.
    Needs(Job),
}

/// A seated player, as everyone sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seat {
    /// Which seat it is, from 0.
    pub number: u8,
    /// Their part in this round.
    pub role: Role,
    /// Whether the next phase no longer waits for them.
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
