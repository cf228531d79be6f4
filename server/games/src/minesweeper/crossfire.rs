//! Both players lay at once, and then each sweeps the other's board while watching their own.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT, RIVAL, RIVAL_LAYOUT, State};
use sapper_protocol::{
    Action, Board, Clock, GameState, Millis, Phase, PlayerId, Pos, Refusal, Role, RoundResult,
};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::heat::{Heat, Runner};
use super::seal::Seal;
use super::{Config, IS_OVER, NOT_BEGUN, game_state, not_allowed};
use crate::seats::{Countdown, Seats};
use crate::{About, Exhibit, Job, Progress, Report, Rules, Seat, Supply, View};

/// Two duels at once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Crossfire {
    config: Config,
    round: u32,
    seats: Seats,
    /// Once play has begun they stay until the next round, also without their seats.
    sides: Vec<Side>,
    countdown: Countdown,
    heat: Option<Heat>,
    blank: Board,
}

/// A player, and the board that they lay for the other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Side {
    player: PlayerId,
    draft: Draft,
    seal: Option<Seal>,
}

impl Crossfire {
    pub(crate) fn new(config: Config, round: u32) -> Self {
        let (seats, blank) = (Seats::new(config.mode.seats()), Board::filled(config.size, HIDDEN));
        Self { config, round, seats, sides: Vec::new(), countdown: Countdown::default(), heat: None, blank }
    }

    fn add_side(&mut self, player: PlayerId) {
        self.sides.push(Side { player, draft: Draft::new(&mut self.config), seal: None });
    }

    fn layers(&self) -> impl Iterator<Item = PlayerId> {
        self.sides.iter().filter(|side| side.seal.is_none()).map(|side| side.player)
    }

    fn role(&self, player: PlayerId) -> Role {
        if self.layers().any(|layer| layer == player) { Role::Layer } else { Role::Sweeper }
    }

    /// Does whatever follows from who is ready.
    fn gather(&mut self, now: Millis) {
        if self.phase() == Phase::Over && self.seats.are_ready(1) {
            self.seats.clear_ready();
            self.config.given = None;
            (self.round, self.sides, self.heat) = (self.round.saturating_add(1), Vec::new(), None);
            self.seats.clone().players().for_each(|player| self.add_side(player));
        }
        self.countdown.run_if(self.phase() == Phase::Waiting && self.seats.are_ready(2), now);
    }

    /// `near` sweeps the board that `far` laid. A watcher takes the first player's point of view.
    fn show_sweeps<'a>(
        &'a self,
        viewer: Option<PlayerId>,
        details: &mut State,
    ) -> Vec<(&'static str, &'a Board)> {
        let own = self.sides.iter().position(|side| Some(side.player) == viewer);
        let (near, far) = (self.sides.get(own.unwrap_or(0)), self.sides.get(1 - own.unwrap_or(0)));
        let attempt = |side: Option<&Side>| Some(&self.heat.as_ref()?.runner(side?.player)?.attempt);
        let field = |side| attempt(side).map_or(&self.blank, |attempt| attempt.field().board());
        let is_over = self.phase() == Phase::Over;

        self.heat.iter().for_each(|heat| heat.describe(details));
        attempt(near).into_iter().for_each(|attempt| attempt.describe(details));
        (details.swept_by, details.rival) = (near.map(|side| side.player), far.map(|side| side.player));
        details.commitment = far.and_then(|far| Some(far.seal.as_ref()?.commitment.clone()));
        details.start = far.filter(|_| self.heat.is_some()).and_then(|far| far.draft.start());
        details.difficulty = far.filter(|_| is_over).and_then(|far| far.draft.verdict()?.difficulty);

        let mut boards = vec![(FIELD, field(near))];
        boards.extend(far.filter(|_| is_over).map(|far| (LAYOUT, far.draft.layout().board())));
        boards.push((RIVAL, field(far)));
        let laid_by_near = near.filter(|_| is_over || own.is_some());
        boards.extend(laid_by_near.map(|near| (RIVAL_LAYOUT, near.draft.layout().board())));
        boards
    }
}

impl Rules for Crossfire {
    fn about(&self) -> About {
        self.config.about()
    }

    fn has_free_seat(&self) -> bool {
        self.seats.has_room()
    }

    fn sit(&mut self, player: PlayerId) {
        self.seats.sit(player);
        if self.heat.is_none() {
            self.add_side(player);
        }
    }

    fn leave(&mut self, player: PlayerId, now: Millis) {
        Heat::advance(&mut self.heat, &mut self.seats, |heat| heat.resign(player, now));
        self.seats.leave(player);
        if self.heat.is_none() {
            // Whoever has seen the layout could otherwise come back to sweep it.
            self.sides.retain(|side| side.player != player);
            self.seats.clear_ready();
        }
        self.gather(now);
    }

    fn seat(&self, player: PlayerId) -> Seat {
        let seat = self.seats.seat(player, self.role(player), self.phase());
        Seat { ready: seat.ready || (self.phase(), seat.role) == (Phase::Laying, Role::Sweeper), ..seat }
    }

    fn round(&self) -> u32 {
        self.round
    }

    fn phase(&self) -> Phase {
        let are_sealed = self.sides.len() == 2 && self.layers().next().is_none();
        self.heat.as_ref().map_or(if are_sealed { Phase::Waiting } else { Phase::Laying }, Heat::phase)
    }

    fn clock(&self) -> Option<Clock> {
        self.heat.as_ref().map(Heat::clock)
    }

    fn act(
        &mut self,
        player: PlayerId,
        action: &Action,
        supply: Option<&Supply>,
        now: Millis,
    ) -> Result<Progress, Refusal> {
        if let Some(played) =
            Heat::advance(&mut self.heat, &mut self.seats, |heat| heat.act(player, action, supply, now))
        {
            return played;
        }
        if let Some(side) = self.sides.iter_mut().find(|side| side.player == player && side.seal.is_none()) {
            return Seal::lay(&mut side.seal, &mut side.draft, action, supply, self.config.rules.fair);
        }
        match (self.phase(), action) {
            (Phase::Waiting, Action::Ready) | (Phase::Over, Action::Again) => self.seats.set_ready(player),
            (Phase::Laying, _) => return not_allowed("your board is sealed; wait for the other"),
            (Phase::Over, _) => return not_allowed(IS_OVER),
            _ => return not_allowed(NOT_BEGUN),
        }
        self.gather(now);
        Ok(Progress::Done)
    }

    fn wanted(&self) -> Option<Job> {
        let of_drafts = self.sides.iter().find_map(|side| side.draft.wanted(self.config.rules.fair));
        of_drafts.or_else(|| self.heat.as_ref()?.wanted()).map(Job::from)
    }

    fn provide(&mut self, supply: &Supply, _: Millis) {
        let is_fair = self.config.rules.fair;
        match self.sides.iter_mut().find(|side| side.draft.wanted(is_fair).is_some()) {
            Some(side) => side.draft.provide(supply),
            None => self.heat.iter_mut().for_each(|heat| heat.provide(supply)),
        }
    }

    fn deadline(&self) -> Option<Millis> {
        self.countdown.ends_ms().or_else(|| self.heat.as_ref()?.deadline())
    }

    fn reach_deadline(&mut self, _: Millis) {
        let Some(now) = std::mem::take(&mut self.countdown).ends_ms() else {
            Heat::advance(&mut self.heat, &mut self.seats, Heat::reach_deadline);
            return;
        };
        let runner = |(near, far): (&Side, &Side)| {
            Runner::new(near.player, far.draft.layout(), far.draft.start(), &self.config, now)
        };
        let runners = self.sides.iter().zip(self.sides.iter().rev()).map(runner).collect();
        self.heat = Some(Heat::begin(runners, &mut self.seats, now));
    }

    fn awaited(&self) -> Vec<PlayerId> {
        match (self.phase(), &self.heat) {
            (Phase::Laying, _) => self.layers().collect(),
            (Phase::Playing, Some(heat)) => heat.running(),
            _ => self.seats.awaited(),
        }
    }

    fn shares_cursor(&self, _: PlayerId, pos: Pos) -> bool {
        self.phase() == Phase::Playing && self.config.size.cell(pos).is_some()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        let boards = match self.sides.iter().find(|side| Some(side.player) == viewer && side.seal.is_none()) {
            Some(Side { draft, .. }) => {
                draft.describe(&mut details);
                (details.start, details.verdict) = (draft.start(), draft.verdict().cloned());
                vec![(FIELD, &self.blank), (LAYOUT, draft.layout().board())]
            }
            None => self.show_sweeps(viewer, &mut details),
        };
        let far = self.sides.iter().find(|side| Some(side.player) == details.rival);
        let salt = far.and_then(|far| Some(far.seal.as_ref()?.salt.clone()));
        let state = GameState {
            starts_ms: self.countdown.ends_ms(),
            scores: Some(self.seats.wins()),
            result: self
                .heat
                .as_ref()
                .and_then(Heat::result)
                .map(|result| RoundResult { salt, ..result.clone() }),
            ..game_state(self, details, viewer.map_or(Role::Watcher, |player| self.role(player)))
        };
        View { state, boards }
    }

    fn exhibits(&self) -> Vec<Exhibit<'_>> {
        self.heat.as_ref().map(Heat::exhibits).unwrap_or_default()
    }

    fn report(&self) -> Option<Report> {
        Some(self.config.report(false, self.heat.as_ref()?.feats()))
    }
}
