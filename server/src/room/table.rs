//! The part of a room that is stored: its game and who sits at it.

use sapper_games::{Game, Progress, Rules, Supply};
use sapper_protocol::{Action, ErrorCode, GameSettings, Millis, PlayerId, Refusal, Strength};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

/// Changes only through [`Table::apply`], so the same events always give the same table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Table {
    game: Game,
    /// In the order in which they sat down. The first person is the host.
    seats: Vec<Seated>,
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Seated {
    pub(super) player: PlayerId,
    pub(super) name: String,
    pub(super) bot: Option<Strength>,
}

impl Seated {
    pub(super) fn person(player: PlayerId, name: &str) -> Self {
        Self { player, name: name.into(), bot: None }
    }
}

#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Event {
    /// Takes a free seat, or changes the name on one's own.
    Sat(Seated),
    Left(PlayerId),
    Acted {
        player: PlayerId,
        action: Action,
        supply: Option<Supply>,
    },
    DeadlineReached,
    Provided(Supply),
}

impl Table {
    pub(super) fn new(settings: &GameSettings, host: Seated, now: Millis) -> Result<Self, Refusal> {
        let mut table = Self { game: Game::new(settings, now)?, seats: Vec::new() };
        table.sit(&host)?;
        Ok(table)
    }

    pub(super) fn rules(&self) -> &dyn Rules {
        self.game.rules()
    }

    pub(super) fn seats(&self) -> &[Seated] {
        &self.seats
    }

    pub(super) fn seat_of(&self, player: PlayerId) -> Option<&Seated> {
        self.seats.iter().find(|seat| seat.player == player)
    }

    pub(super) fn host(&self) -> Option<PlayerId> {
        self.seats.iter().find(|seat| seat.bot.is_none()).map(|seat| seat.player)
    }

    pub(super) fn is_bot(&self, player: PlayerId) -> bool {
        self.seat_of(player).is_some_and(|seat| seat.bot.is_some())
    }

    /// A bot that is not yet at this table. Each strength has ids of its own, so a score goes on
    /// only against the same opponent.
    pub(super) fn new_bot(&self, strength: Strength) -> Result<Seated, Refusal> {
        let (name, first) = match strength {
            Strength::Easy => ("easy bot", 1 << 8),
            Strength::Medium => ("medium bot", 2 << 8),
            Strength::Hard => ("hard bot", 3 << 8),
            Strength::Unknown => return Err(ErrorCode::BadMessage.because("a bot is easy, medium or hard")),
        };
        let unused = (first..).map(PlayerId::from_number).find(|&player| self.seat_of(player).is_none());
        Ok(Seated {
            player: unused.unwrap_or(PlayerId::from_number(first)),
            name: name.into(),
            bot: Some(strength),
        })
    }

    /// Nothing changes unless the answer is [`Progress::Done`].
    pub(super) fn apply(&mut self, event: &Event, now: Millis) -> Result<Progress, Refusal> {
        match event {
            Event::Sat(seated) => self.sit(seated)?,
            &Event::Left(player) => {
                self.check_seated(player)?;
                self.game.rules_mut().leave(player, now);
                self.seats.retain(|seat| seat.player != player);
            }
            Event::Acted { player, action, supply } => {
                self.check_seated(*player)?;
                return self.game.rules_mut().act(*player, action, supply.as_ref(), now);
            }
            Event::DeadlineReached => self.game.rules_mut().reach_deadline(),
            Event::Provided(supply) => self.game.rules_mut().provide(supply),
        }
        Ok(Progress::Done)
    }

    pub(super) fn check_seated(&self, player: PlayerId) -> Result<(), Refusal> {
        let seat = self.seat_of(player).map(drop);
        seat.ok_or_else(|| ErrorCode::NotAllowed.because("you are watching; only players can do that"))
    }

    fn sit(&mut self, seated: &Seated) -> Result<(), Refusal> {
        if let Some(seat) = self.seats.iter_mut().find(|seat| seat.player == seated.player) {
            seat.name.clone_from(&seated.name);
        } else if self.rules().has_free_seat() {
            self.game.rules_mut().sit(seated.player);
            self.seats.push(seated.clone());
        } else {
            return Err(ErrorCode::NotAllowed.because("no seat is free"));
        }
        Ok(())
    }
}
