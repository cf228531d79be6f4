//! The part of a room that is stored: its game, its seats and its chat.

mod redact;

use std::collections::BTreeMap;

use sapper_games::{Game, JobOutput, MoveStatus, Rules};
use sapper_protocol::{
    Action, ChatLine, ErrorCode, Listing, Millis, Participant, Phase, PlayerId, Refusal, RoomCode, Strength,
};
use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

use super::access::Access;
use super::chat::Chat;
use super::participants::Participants;
use super::recorder::ReplayRecorder;
use super::seated::Seated;
use crate::finished_round::FinishedRound;
use crate::store::RoomSummary;

/// A room's stored state. It changes only through [`RoomData::apply`], so replaying events is deterministic.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct RoomData {
    game: Game,
    /// In the order in which they sat down. The first person is the host.
    seats: Vec<Seated>,
    #[serde(default)]
    is_public: bool,
    #[serde(default)]
    chat: Chat,
    /// Records the replay. `Some` only while a round is being played.
    #[serde(rename = "tape")]
    recorder: Option<ReplayRecorder>,
    /// The room has used something that release 1.0 cannot read. Until then it is stored in that release's
    /// format, so that either can load it during a rolling upgrade.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    is_past_1_0: bool,
    /// Those who have taken a seat and made no move since.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    newcomers: Vec<PlayerId>,
    #[serde(default, skip_serializing_if = "Participants::is_empty")]
    participants: Participants,
    #[serde(default, skip_serializing_if = "Access::is_open")]
    access: Access,
}

/// A change to [`RoomData`], as it is stored in the journal.
#[skip_serializing_none]
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    /// A player takes a free seat, or changes the name on their own.
    Sat(Seated),
    Left(PlayerId),
    Acted {
        player: PlayerId,
        action: Action,
        #[serde(rename = "supply")]
        output: Option<JobOutput>,
        /// It is a resignation that the others claimed, since the player stayed offline.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        is_claimed: bool,
    },
    DeadlineReached,
    /// The room has been loaded, so nobody is connected.
    Interrupted,
    #[serde(rename = "provided")]
    JobDone(JobOutput),
    /// Holds the game rather than its settings, so that the journal does not depend on their defaults.
    Configured(Game),
    SetPublic(bool),
    Said(ChatLine),
    SetAccess(Access),
}

/// The result of an event that was not refused.
pub(crate) struct Applied {
    pub(crate) progress: MoveStatus,
    pub(crate) finished: Option<FinishedRound>,
}

impl Event {
    fn is_past_1_0(&self) -> bool {
        match self {
            Self::Acted { action, .. } => action.is_past_1_0(),
            Self::Configured(game) => game.is_past_1_0(),
            Self::SetAccess(_) => true,
            _ => false,
        }
    }
}

impl RoomData {
    pub(crate) fn new(game: Game, host: Seated, is_public: bool, now: Millis) -> Result<Self, Refusal> {
        let mut data = Self {
            is_past_1_0: game.is_past_1_0(),
            newcomers: Vec::new(),
            participants: Participants::default(),
            access: Access::default(),
            game,
            seats: Vec::new(),
            is_public,
            chat: Chat::default(),
            recorder: None,
        };
        data.apply(&Event::Sat(host), now)?;
        data.newcomers = Vec::new();
        Ok(data)
    }

    pub(crate) fn rules(&self) -> &dyn Rules {
        self.game.rules()
    }

    pub(crate) fn seats(&self) -> &[Seated] {
        &self.seats
    }

    pub(crate) fn is_past_1_0(&self) -> bool {
        self.is_past_1_0
    }

    pub(crate) fn is_public(&self) -> bool {
        self.is_public
    }

    pub(crate) fn access(&self) -> &Access {
        &self.access
    }

    pub(crate) fn chat(&self) -> &Chat {
        &self.chat
    }

    pub(crate) fn participants(&self) -> &BTreeMap<PlayerId, Participant> {
        &self.participants.0
    }

    /// When a time limit or a countdown falls due, whether or not the room is in memory.
    pub(crate) fn due_ms(&self) -> Option<Millis> {
        self.rules().deadline().filter(|_| !self.rules().is_real_time())
    }

    pub(crate) fn replay_bytes(&self) -> usize {
        self.recorder.as_ref().map_or(0, ReplayRecorder::bytes)
    }

    pub(crate) fn seat_of(&self, player: PlayerId) -> Option<&Seated> {
        self.seats.iter().find(|seat| seat.player == player)
    }

    pub(crate) fn host(&self) -> Option<PlayerId> {
        self.people().next()
    }

    /// The seated players who are not bots.
    pub(crate) fn people(&self) -> impl Iterator<Item = PlayerId> {
        self.seats.iter().filter(|seat| seat.bot.is_none()).map(|seat| seat.player)
    }

    /// The player whose seat has never been used, and may go to a watcher if they stay offline.
    pub(crate) fn unused_seat(&self) -> Option<PlayerId> {
        self.rules().transferable_seat().filter(|player| self.newcomers.contains(player))
    }

    pub(crate) fn is_bot(&self, player: PlayerId) -> bool {
        self.seat_of(player).is_some_and(|seat| seat.bot.is_some())
    }

    /// Makes a bot with an id that is not seated here. Each strength has its own range of ids, so a
    /// score carries on only against the same opponent.
    pub(crate) fn new_bot(&self, strength: Strength) -> Result<Seated, Refusal> {
        let (name, first) = match strength {
            Strength::Easy => ("easy bot", 1 << 8),
            Strength::Medium => ("medium bot", 2 << 8),
            Strength::Hard => ("hard bot", 3 << 8),
            Strength::Unknown => return Err(ErrorCode::BadMessage.because("a bot is easy, medium or hard")),
        };
        let others = (first..).take_while(|&id| self.seat_of(PlayerId::from_number(id)).is_some()).count();
        let name = if others == 0 { name.into() } else { format!("{name} {}", others + 1) };
        Ok(Seated { player: PlayerId::from_number(first + others as u64), name, bot: Some(strength) })
    }

    pub(crate) fn listing(&self, room: RoomCode) -> Listing {
        let rules = self.rules();
        let info = self.rules().info();
        let players = self.seats.iter().map(|seat| seat.name.clone()).collect();
        let game = info.game.into();
        let title = info.title;
        Listing { room, game, title, phase: rules.phase(), players, free_seat: rules.has_free_seat() }
    }

    /// A one-player game is listed among its player's games only while it is waiting for them.
    pub(crate) fn summary(&self, room: RoomCode) -> RoomSummary {
        let info = self.rules().info();
        let awaited = self.rules().awaited();
        let people = self.people().map(|player| (player, awaited.contains(&player)));
        RoomSummary {
            listing: self.listing(room),
            people: people.filter(|&(_, is_awaited)| info.is_kept || is_awaited).collect(),
            due_ms: self.due_ms(),
            guarded_board: info.given_board.filter(|_| self.rules().phase() != Phase::Over),
        }
    }

    /// Applies `event`. Nothing changes unless the returned progress is [`MoveStatus::Done`].
    pub(crate) fn apply(&mut self, event: &Event, now: Millis) -> Result<Applied, Refusal> {
        let stage = (self.rules().round(), self.rules().phase());
        let mut cause = None;
        match event {
            Event::Sat(seated) => self.sit(seated)?,
            &Event::Left(player) => self.leave(player, now)?,
            Event::Acted { player, action, output, is_claimed } => {
                self.check_seated(*player)?;
                if *is_claimed {
                    self.note_dropout(*player, true);
                }
                let progress = self.game.rules_mut().act(*player, action, output.as_ref(), now)?;
                if progress != MoveStatus::Done {
                    return Ok(Applied { progress, finished: None });
                }
                self.newcomers.retain(|newcomer| newcomer != player);
                cause = Some((*player, action));
            }
            Event::DeadlineReached => self.game.rules_mut().reach_deadline(now),
            Event::Interrupted if self.game.rules_mut().interrupt(now) => {}
            Event::Interrupted => {
                return Err(ErrorCode::NotAllowed.because("it changes nothing in this game"));
            }
            Event::JobDone(output) => self.game.rules_mut().on_job_done(output, now),
            Event::Configured(game) => self.change_game(game.clone()),
            &Event::SetPublic(is_public) => self.is_public = is_public,
            Event::SetAccess(access) => self.access = access.clone(),
            Event::Said(line) => {
                self.chat.add(line.clone(), |player| self.seats.iter().any(|seat| seat.player == player))
            }
        }
        self.is_past_1_0 |= event.is_past_1_0();
        Ok(Applied { progress: MoveStatus::Done, finished: self.follow_round(stage, cause, now) })
    }

    pub(crate) fn check_seated(&self, player: PlayerId) -> Result<(), Refusal> {
        let seat = self.seat_of(player).map(drop);
        seat.ok_or_else(|| ErrorCode::NotAllowed.because("you are watching; only players can do that"))
    }

    fn sit(&mut self, seated: &Seated) -> Result<(), Refusal> {
        if let Some(seat) = self.seats.iter_mut().find(|seat| seat.player == seated.player) {
            seat.name.clone_from(&seated.name);
        } else if self.rules().has_free_seat() {
            self.game.rules_mut().sit(seated.player);
            self.seats.push(seated.clone());
            self.newcomers.push(seated.player);
        } else {
            return Err(ErrorCode::NotAllowed.because("no seat is free"));
        }
        Ok(())
    }

    /// The bots leave with the last person. Otherwise they would hold their seats for ever.
    fn leave(&mut self, player: PlayerId, now: Millis) -> Result<(), Refusal> {
        self.check_seated(player)?;
        self.note_dropout(player, false);
        self.game.rules_mut().leave(player, now);
        self.seats.retain(|seat| seat.player != player);
        self.newcomers.retain(|&newcomer| newcomer != player);
        if self.host().is_none() {
            while let Some(bot) = self.seats.first().map(|seat| seat.player) {
                self.note_dropout(bot, false);
                self.game.rules_mut().leave(bot, now);
                self.seats.remove(0);
            }
        }
        Ok(())
    }

    fn note_dropout(&mut self, player: PlayerId, was_away: bool) {
        let rules = self.game.rules();
        // An interrupted round of snake is waiting, but has a clock.
        let is_in_play =
            rules.phase() == Phase::Playing || (rules.phase() == Phase::Waiting && rules.clock().is_some());
        if let Some(seat) = self.seats.iter().find(|seat| seat.player == player && is_in_play) {
            self.participants.note_dropout(seat, was_away, rules);
        }
    }

    /// Seats people first, then bots. People who get no seat become watchers.
    fn change_game(&mut self, game: Game) {
        let earlier = std::mem::replace(&mut self.game, game);
        self.recorder = None;
        self.participants = Participants::default();
        self.seats.sort_by_key(|seat| seat.bot.is_some());
        let rules = self.game.rules_mut();
        self.seats.retain(|seat| rules.has_free_seat().then(|| rules.sit(seat.player)).is_some());
        self.game.continue_from(&earlier);
    }

    /// Records the change for the replay while a round is in play. Returns the round if it has just ended.
    fn follow_round(
        &mut self,
        before: (u32, Phase),
        cause: Option<(PlayerId, &Action)>,
        now: Millis,
    ) -> Option<FinishedRound> {
        let rules = self.game.rules();
        let phase = rules.phase();
        if phase != Phase::Playing {
            self.chat.release();
        }
        let has_just_ended = phase == Phase::Over && before != (rules.round(), phase);
        if before.0 != rules.round() {
            self.participants = Participants::default();
        }
        if has_just_ended {
            self.participants.note_end(&self.seats, rules);
        }
        if phase != Phase::Playing && !has_just_ended {
            return None;
        }
        let recorder = self.recorder.get_or_insert_with(|| ReplayRecorder::begin(rules, &self.seats));
        recorder.note_players(&self.seats);
        recorder.note_change(rules, cause, now);
        self.recorder.take_if(|_| has_just_ended)?.finish(rules, &self.participants, now)
    }
}
