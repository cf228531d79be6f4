//! Battleship: two fleets, each hidden from all but its owner until the round is over.

mod bot;
mod fleet;

pub(crate) use bot::decide;
pub use bot::self_play;
use fleet::FleetBoard;
pub(crate) use fleet::random_fleet;
use sapper_protocol::battleship::{ENEMY, FLEET, KIND, OWN, Ship, Shot, State};
use sapper_protocol::{
    Action, Clock, Details, ErrorCode, Millis, Outcome, Phase, PlayerId, Pos, Refusal, Role, count,
};
use serde::{Deserialize, Serialize};

use crate::refusals::not_allowed;
use crate::turns::Turns;
use crate::{
    GameInfo, Job, JobOutput, MoveStatus, Performance, ReplaySource, RoundReport, Rules, Seat, View,
};

/// Two players place their fleets, seal them to signal that they are ready, and then take turns to fire.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Battleship {
    turns: Turns,
    /// Indexed by the owner's seat.
    #[serde(rename = "waters")]
    fleets: [FleetBoard; 2],
    last_shot: Option<Shot>,
}

impl Battleship {
    pub(crate) fn new(round: u32) -> Self {
        Self { turns: Turns::new(round), fleets: Default::default(), last_shot: None }
    }

    fn lay(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
    ) -> Result<MoveStatus, Refusal> {
        let Seat { number, ready: is_sealed, .. } = self.seat(player);
        let fleet = &mut self.fleets[usize::from(number)];
        match (action, output) {
            _ if is_sealed => return not_allowed("your fleet is sealed; wait for the other"),
            (&Action::Ship { x, y, length, vertical }, _) => {
                fleet.place(Ship { bow: Pos { x, y }, length, vertical })?
            }
            (&Action::Lift { x, y }, _) => fleet.lift(Pos { x, y })?,
            (Action::Clear, _) => *fleet = FleetBoard::default(),
            (Action::Fill, Some(JobOutput::Fleet(ships))) => *fleet = FleetBoard::of(ships.clone()),
            (Action::Fill, _) => return Ok(MoveStatus::Needs(Job::FillFleet(fleet.ships().into()))),
            (Action::Seal, _) if fleet.to_place().is_empty() => self.turns.rounds.seats.set_ready(player),
            (Action::Seal, _) => {
                return Err(ErrorCode::BadLayout.because("not every ship is placed; place the rest, or fill"));
            }
            _ => return not_allowed("place your ships and seal first"),
        }
        Ok(MoveStatus::Done)
    }

    fn fire(&mut self, player: PlayerId, cell: Pos, now: Millis) -> Result<(), Refusal> {
        let target = &mut self.fleets[1 - self.turns.check_turn(player)?];
        if !target.fire(cell)? {
            self.turns.pass();
        } else if target.afloat().is_empty() {
            self.turns.end(Outcome::Sunk, Some(player), now);
        }
        self.last_shot = Some(Shot { by: player, cell });
        Ok(())
    }

    /// Resets the boards if a rematch is agreed, and starts play once both fleets are sealed.
    fn on_readiness_changed(&mut self, now: Millis) {
        if self.turns.advance_if_agreed() {
            self.fleets = Default::default();
            self.last_shot = None;
        }
        self.turns.begin_if_ready(now);
    }

    fn owner(&self, seat: usize) -> Option<PlayerId> {
        let seated = || {
            self.turns.rounds.seats.players().find(|&player| usize::from(self.seat(player).number) == seat)
        };
        self.turns.players().map(|players| players[seat]).or_else(seated)
    }
}

impl Rules for Battleship {
    fn info(&self) -> GameInfo {
        GameInfo::contest(KIND, KIND.into())
    }

    fn has_free_seat(&self) -> bool {
        self.turns.rounds.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.turns.rounds.seats.sit(player);
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        if self.phase() == Phase::Laying {
            // Discard the fleet, or its owner could rejoin in the other seat and fire at it.
            self.fleets[usize::from(self.seat(player).number)] = FleetBoard::default();
        }
        self.turns.leave(player, now);
        self.on_readiness_changed(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        self.turns.rounds.seats.seat(player, Role::Player, self.phase())
    }

    fn round(&self) -> u32 {
        self.turns.rounds.number
    }

    fn phase(&self) -> Phase {
        self.turns.phase(Phase::Laying)
    }

    fn clock(&self) -> Option<Clock> {
        self.turns.clock()
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let phase = self.phase();
        match (phase, action) {
            (Phase::Laying, _) => {
                if let needs @ MoveStatus::Needs(_) = self.lay(player, action, output)? {
                    return Ok(needs);
                }
            }
            _ if self.turns.rounds.vote(player, phase, action) => {}
            (Phase::Playing, Action::Resign) => self.turns.resign(player, now),
            (_, &Action::Fire { x, y }) => self.fire(player, Pos { x, y }, now)?,
            _ => return self.turns.check_turn(player).and(not_allowed("fire, or resign")),
        }
        self.on_readiness_changed(now);
        Ok(MoveStatus::Done)
    }

    fn awaited(&self) -> Vec<PlayerId> {
        self.turns.awaited()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let own = viewer.map_or(0, |player| usize::from(self.seat(player).number));
        let near = &self.fleets[own];
        let far = &self.fleets[1 - own];
        let is_over = self.phase() == Phase::Over;
        let details = State {
            to_place: if viewer.is_some() { near.to_place() } else { Vec::new() },
            enemy_afloat: far.afloat(),
            own_afloat: near.afloat(),
            own_player: self.owner(own),
            enemy_player: self.owner(1 - own),
            last_shot: self.last_shot,
        };
        let state = self.turns.state(Details::Battleship(details.into()), Phase::Laying, viewer);
        View {
            state,
            boards: vec![(ENEMY, far.board(is_over)), (OWN, near.board(is_over || viewer.is_some()))],
        }
    }

    /// Each board is shown under the name of the player who fires at it.
    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        [0, 1].map(|seat| ReplaySource::open(self.owner(seat), self.fleets[1 - seat].board(true))).into()
    }

    fn report(&self) -> Option<RoundReport> {
        let players = self.turns.players()?;
        let performance = |seat: usize| {
            let sunk = FLEET.len() - self.fleets[1 - seat].afloat().len();
            Performance::plain(players[seat], format!("sank {}", count(sunk, "ship")))
        };
        Some(RoundReport {
            category: Some(KIND.into()),
            daily: None,
            puzzle: None,
            performances: vec![performance(0), performance(1)],
        })
    }
}
