//! Who the host is, and what only they may do.

use sapper_games::Game;
use sapper_protocol::{ErrorCode, GameSettings, Millis, Phase, PlayerId, Refusal, Strength};
use serde::{Deserialize, Serialize};

use super::{Room, not_allowed};
use crate::room::publish::mail::Mail;
use crate::room::publish::subscribers::Subscriber;
use crate::room::state::access::Access;
use crate::room::state::data::Event;

/// A request that only the host may make.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum HostRequest {
    Remove(PlayerId),
    AddBot(Strength),
    Configure(Box<GameSettings>),
    SetPublic(bool),
    Ban(PlayerId),
    Unban(PlayerId),
    Lock(bool),
}

const REMOVED_KEPT: usize = 32;
const MAX_BANS: usize = 100;

impl Room {
    /// The person who has been seated longest, skipping anyone who is offline past the grace period.
    pub(super) fn acting_host(&self, now: Millis) -> Option<PlayerId> {
        self.data().people().find(|&player| !self.is_past_grace(player, now)).or(self.data().host())
    }

    fn is_past_grace(&self, player: PlayerId, now: Millis) -> bool {
        self.grace_ends_ms(player).is_some_and(|away_ms| away_ms <= now)
    }

    /// When an offline host's grace period ends, if another player is online to take over.
    pub(super) fn handover_ms(&self) -> Option<Millis> {
        self.grace_ends_ms(self.host?)
            .filter(|_| self.data().people().any(|player| self.subscribers.is_online(player)))
    }

    pub(super) fn handle_host_request(
        &mut self,
        player: PlayerId,
        request: HostRequest,
        now: Millis,
    ) -> Result<(), Refusal> {
        if self.host != Some(player) {
            return Err(not_allowed("only the host can do that"));
        }
        match request {
            HostRequest::Remove(other) => {
                self.remove(player, other, "the host removed you from the room", now)
            }
            HostRequest::Ban(other) => self.ban(player, other, now),
            HostRequest::Unban(other) => self.change_access(|access| drop(access.banned.remove(&other)), now),
            HostRequest::Lock(is_locked) => {
                let members =
                    self.data().people().chain(self.subscribers.iter().map(Subscriber::player)).collect();
                self.change_access(|access| access.admitted = is_locked.then_some(members), now)
            }
            HostRequest::AddBot(strength) => self.reseat(&Event::Sat(self.data().new_bot(strength)?), now),
            HostRequest::Configure(settings) => self.configure(player, &settings, now),
            HostRequest::SetPublic(is_public) => {
                self.journal_mut().apply(&Event::SetPublic(is_public), now).map(drop)
            }
        }
    }

    /// Also true for an interrupted round that is waiting for its players.
    fn is_mid_round(&self) -> bool {
        let rules = self.data().rules();
        rules.clock().is_some() && rules.phase() != Phase::Over
    }

    fn remove(&mut self, host: PlayerId, other: PlayerId, why: &str, now: Millis) -> Result<(), Refusal> {
        let is_seated = self.data().seat_of(other).is_some();
        let rules = self.data().rules();
        if other == host || !(is_seated || self.subscribers.is_online(other)) {
            Err(not_allowed("that is not another member of this room"))
        } else if is_seated && self.is_mid_round() && rules.info().is_contest {
            Err(not_allowed(
                "an opponent cannot be removed during the round; finish, resign or claim it first",
            ))
        } else {
            self.removed.push_front(other);
            self.removed.truncate(REMOVED_KEPT);
            self.change_access(
                |access| access.admitted.iter_mut().for_each(|all| all.retain(|&it| it != other)),
                now,
            )?;
            self.remove_member(other, Mail::Evicted(ErrorCode::Removed.because(why)), now)
        }
    }

    fn ban(&mut self, host: PlayerId, other: PlayerId, now: Millis) -> Result<(), Refusal> {
        if self.data().access().banned.len() >= MAX_BANS {
            return Err(not_allowed(format!("a room keeps {MAX_BANS} bans at most; lock it instead")));
        }
        let seat = self.data().seat_of(other);
        let name = seat.map_or_else(|| self.subscribers.name_of(other), |seat| &seat.name).to_owned();
        let is_person = !self.data().is_bot(other);
        self.remove(host, other, "the host removed you, and keeps you out of this room", now)?;
        self.change_access(|access| access.banned.extend(is_person.then_some((other, name))), now)
    }

    fn change_access(&mut self, change: impl FnOnce(&mut Access), now: Millis) -> Result<(), Refusal> {
        let mut access = self.data().access().clone();
        change(&mut access);
        if access == *self.data().access() { Ok(()) } else { self.reseat(&Event::SetAccess(access), now) }
    }

    /// Changes the game. A round that has not begun keeps its number. If the new game has too few
    /// seats, players who are offline past the grace period lose theirs first.
    fn configure(&mut self, host: PlayerId, settings: &GameSettings, now: Millis) -> Result<(), Refusal> {
        let rules = self.data().rules();
        let round = match rules.phase() {
            _ if self.is_mid_round() => {
                return Err(not_allowed("the game can be changed between rounds; finish or resign this one"));
            }
            Phase::Over => rules.round().saturating_add(1),
            _ => rules.round(),
        };
        let game = Game::new(settings, round, now)?;
        let too_many = self.data().people().count().saturating_sub(settings.seats());
        let away: Vec<_> = self.data().people().filter(|&player| self.is_past_grace(player, now)).collect();
        let unseated = &away[away.len().saturating_sub(too_many)..];
        // In a duel the first seat lays a supplied board, so an acting host in another seat would
        // sweep a board that they know.
        let first = self.data().people().find(|player| !unseated.contains(player));
        if game.rules().info().given_board.is_some() && first != Some(host) {
            return Err(not_allowed("a stand-in for the host cannot bring a board; remove the host first"));
        }
        for &player in unseated.iter().rev() {
            self.reseat(&Event::Left(player), now)?;
        }
        self.reseat(&Event::Configured(game), now)
    }
}
