//! A room in memory: what each request does. It waits for nothing and is told the time.

use std::collections::BTreeMap;

use sapper_games::{Bot, Job, Progress, Supply};
use sapper_protocol::{
    Action, Claim, ErrorCode, Member, Millis, Phase, PlayerId, Pos, Refusal, Role, RoomCode, RoomState,
    ServerMessage, Strength,
};

use super::audience::{Audience, Cause, Ticket};
use super::mail::{Frame, Mail, Outbox, frame};
use super::record::Record;
use super::table::{Event, Seated, Table};
use crate::Limits;
use crate::store::Entry;

/// Someone who has said hello.
#[derive(Clone, Debug)]
pub(crate) struct Visitor {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
}

/// What a visitor without a seat asks for. Whoever holds a seat always gets it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Intent {
    Play,
    Watch,
    /// Nothing: to them the room does not exist.
    OwnSeatOnly,
}

#[derive(Debug)]
pub(super) struct Arrival {
    pub(super) ticket: Ticket,
    pub(super) name: String,
    pub(super) intent: Intent,
    pub(super) outbox: Outbox,
}

/// What a member asks of the room. Each gets one [`Mail::Reply`].
#[derive(Clone, Debug)]
pub(crate) enum Request {
    Act(Action),
    Cursor(Pos),
    Chat(String),
    Claim,
    Remove(PlayerId),
    AddBot(Strength),
    Leave,
}

/// A move that waits for a job. The job is run elsewhere, and its result given to [`Room::resume`].
#[derive(Debug)]
pub(super) struct Errand {
    ticket: Ticket,
    action: Action,
    pub(super) job: Job,
}

/// Changes, and the mail that may go out only once they are stored.
pub(super) struct Batch {
    pub(super) entries: Vec<Entry>,
    pub(super) mail: Vec<(Outbox, Mail)>,
}

pub(super) struct Room {
    code: RoomCode,
    record: Record,
    audience: Audience,
    /// When each seated player was last connected, or else when the room was loaded.
    last_seen: BTreeMap<PlayerId, Millis>,
    /// The cursors that everyone may see, for those who arrive later.
    cursors: BTreeMap<PlayerId, Pos>,
    max_members: usize,
    grace_ms: Millis,
}

pub(super) fn no_such_room(code: RoomCode) -> Refusal {
    ErrorCode::NoSuchRoom.because(format!("there is no room {code}; check the code, or ask for a new link"))
}

impl Room {
    pub(super) fn new(code: RoomCode, record: Record, limits: &Limits, now: Millis) -> Self {
        Self {
            code,
            last_seen: record.table().seats().iter().map(|seat| (seat.player, now)).collect(),
            record,
            cursors: BTreeMap::new(),
            audience: Audience::default(),
            max_members: limits.max_members as usize,
            grace_ms: Millis::from(limits.grace_seconds) * 1000,
        }
    }

    pub(super) fn table(&self) -> &Table {
        self.record.table()
    }

    /// Bots keep a room in memory only while their clock runs.
    pub(super) fn is_deserted(&self) -> bool {
        let is_bot = |player| self.table().is_bot(player);
        self.audience.guests().all(|(player, _)| is_bot(player))
            && !self.table().rules().awaited().is_some_and(is_bot)
    }

    /// A seated bot that nothing plays yet.
    pub(super) fn absent_bot(&self) -> Option<(Bot, String)> {
        let absent = self.table().seats().iter().filter(|seat| !self.audience.is_online(seat.player));
        absent
            .into_iter()
            .find_map(|seat| Some((Bot { player: seat.player, strength: seat.bot? }, seat.name.clone())))
    }

    /// Takes what the job that the game wanted has yielded.
    pub(super) fn provide(&mut self, supply: Supply, now: Millis) {
        self.apply_unasked(&Event::Provided(supply), now);
    }

    pub(super) fn take_batch(&mut self) -> Batch {
        Batch { entries: self.record.take_unstored(), mail: self.audience.take_held() }
    }

    /// Does what has fallen due. It comes before every other call, so no move beats a time limit.
    pub(super) fn pass_time(&mut self, now: Millis) {
        if self.table().rules().deadline().is_some_and(|deadline| deadline <= now) {
            self.apply_unasked(&Event::DeadlineReached, now);
        }
    }

    pub(super) fn arrive(&mut self, Arrival { ticket, name, intent, outbox }: Arrival, now: Millis) {
        let player = ticket.player;
        let replaced = ErrorCode::Replaced.because("you entered this room somewhere else");
        if self.audience.holds_later_than(ticket) {
            return self.audience.turn_away(outbox, replaced);
        } else if let Err(refusal) = self.find_place(Seated::person(player, &name), intent, now) {
            return self.audience.turn_away(outbox, refusal);
        }
        self.audience.dismiss(player, Some(Mail::Evicted(replaced)));
        self.audience.admit(ticket, name, outbox);
        self.publish(Cause::Arrival(player), now);
        for (&other, &pos) in self.cursors.iter().filter(|(other, _)| **other != player) {
            self.audience.tell(player, Mail::News(cursor(other, pos)));
        }
    }

    /// The connection has gone. Its seat stays.
    pub(super) fn disconnect(&mut self, ticket: Ticket, now: Millis) {
        if self.audience.holds(ticket) {
            self.audience.dismiss(ticket.player, None);
            self.last_seen.insert(ticket.player, now);
            let table = self.record.table();
            self.last_seen.retain(|&player, _| table.seat_of(player).is_some());
            self.publish(Cause::Nobody, now);
        }
    }

    pub(super) fn request(&mut self, ticket: Ticket, request: Request, now: Millis) -> Option<Errand> {
        let player = self.audience.holds(ticket).then_some(ticket.player)?;
        let outcome = match request {
            Request::Act(action) => return self.act(ticket, action, None, now),
            Request::Cursor(pos) => {
                self.point(player, pos);
                Ok(())
            }
            Request::Chat(text) => {
                self.chat(player, text);
                Ok(())
            }
            Request::Claim => self.claim(player, now),
            Request::Remove(other) => self.remove(player, other, now),
            Request::AddBot(strength) => self.add_bot(player, strength, now),
            Request::Leave => self.put_out(player, Mail::Reply(Ok(None)), now),
        };
        self.answer(player, outcome, now);
        None
    }

    /// The game may have moved on while the job ran, so the move is first tried without the result.
    pub(super) fn resume(
        &mut self,
        errand: Errand,
        result: Result<Supply, Refusal>,
        now: Millis,
    ) -> Option<Errand> {
        let Errand { ticket, action, job } = errand;
        let again = self.request(ticket, Request::Act(action), now)?;
        match result {
            _ if again.job != job => Some(again),
            Ok(Supply::Reply(message)) => {
                let event = Event::Acted {
                    player: ticket.player,
                    action: again.action,
                    supply: Some(Supply::Reply(None)),
                };
                let reply = self.record.apply(&event, now).map(|_| message.as_deref().map(frame));
                self.publish(Cause::Nobody, now);
                self.audience.tell(ticket.player, Mail::Reply(reply));
                None
            }
            Ok(supply) => self.act(ticket, again.action, Some(supply), now),
            Err(refusal) => {
                self.answer(ticket.player, Err(refusal), now);
                None
            }
        }
    }

    fn find_place(&mut self, seated: Seated, intent: Intent, now: Millis) -> Result<(), Refusal> {
        let has_free_seat = self.table().rules().has_free_seat();
        match (self.table().seat_of(seated.player), intent) {
            (Some(seat), _) if seat.name == seated.name => Ok(()),
            (None, Intent::OwnSeatOnly) => Err(no_such_room(self.code)),
            (Some(_), _) => self.record.apply(&Event::Sat(seated), now).map(drop),
            (None, Intent::Play) if has_free_seat => self.record.apply(&Event::Sat(seated), now).map(drop),
            _ if self.audience.members() < self.max_members || self.audience.is_online(seated.player) => {
                Ok(())
            }
            _ => Err(ErrorCode::ServerFull.because(format!("a room holds {} people", self.max_members))),
        }
    }

    fn act(&mut self, ticket: Ticket, action: Action, supply: Option<Supply>, now: Millis) -> Option<Errand> {
        match self.record.apply(&Event::Acted { player: ticket.player, action: action.clone(), supply }, now)
        {
            Ok(Progress::Needs(job)) => return Some(Errand { ticket, action, job }),
            outcome => self.answer(ticket.player, outcome.map(drop), now),
        }
        None
    }

    fn point(&mut self, player: PlayerId, pos: Pos) {
        if self.table().seat_of(player).is_some() && self.table().rules().shares_cursor(player, pos) {
            self.cursors.insert(player, pos);
            self.audience.broadcast(&cursor(player, pos), |other| other != player);
        }
    }

    fn chat(&mut self, from: PlayerId, text: String) {
        self.audience.broadcast(&frame(&ServerMessage::Chat { from, text }), |_| true);
    }

    fn claim(&mut self, player: PlayerId, now: Millis) -> Result<(), Refusal> {
        self.table().check_seated(player)?;
        let claim =
            self.open_claim().ok_or_else(|| not_allowed("the round waits for nobody who is offline"))?;
        if now < claim.from_ms {
            let seconds = (claim.from_ms - now).div_ceil(1000);
            return Err(not_allowed(format!("they have {seconds} s left to come back")));
        }
        let resignation = Event::Acted { player: claim.against, action: Action::Resign, supply: None };
        self.record.apply(&resignation, now).map(drop)
    }

    fn remove(&mut self, player: PlayerId, other: PlayerId, now: Millis) -> Result<(), Refusal> {
        let is_seated = self.table().seat_of(other).is_some();
        self.check_host(player)?;
        if other == player || !(is_seated || self.audience.is_online(other)) {
            Err(not_allowed("that is not another member of this room"))
        } else if is_seated && self.table().rules().phase() == Phase::Playing {
            Err(not_allowed("a player cannot be removed during the round; finish, resign or claim it first"))
        } else {
            self.put_out(
                other,
                Mail::Evicted(ErrorCode::Removed.because("the host removed you from the room")),
                now,
            )
        }
    }

    fn add_bot(&mut self, player: PlayerId, strength: Strength, now: Millis) -> Result<(), Refusal> {
        self.check_host(player)?;
        self.record.apply(&Event::Sat(self.table().new_bot(strength)?), now).map(drop)
    }

    fn check_host(&self, player: PlayerId) -> Result<(), Refusal> {
        (self.table().host() == Some(player))
            .then_some(())
            .ok_or_else(|| not_allowed("only the host can do that"))
    }

    fn put_out(&mut self, player: PlayerId, last: Mail, now: Millis) -> Result<(), Refusal> {
        if self.table().seat_of(player).is_some() {
            self.record.apply(&Event::Left(player), now)?;
        }
        self.audience.dismiss(player, Some(last));
        Ok(())
    }

    fn apply_unasked(&mut self, event: &Event, now: Millis) {
        if self.record.apply(event, now).is_ok() {
            self.publish(Cause::Nobody, now);
        }
    }

    fn answer(&mut self, player: PlayerId, outcome: Result<(), Refusal>, now: Millis) {
        match outcome {
            Ok(()) => self.publish(Cause::Request(player), now),
            Err(refusal) => self.audience.tell(player, Mail::Reply(Err(refusal))),
        }
    }

    fn open_claim(&self) -> Option<Claim> {
        let against = self.table().rules().awaited().filter(|&player| !self.audience.is_online(player))?;
        Some(Claim { against, from_ms: self.last_seen.get(&against)? + self.grace_ms })
    }

    fn publish(&mut self, cause: Cause, now: Millis) {
        let table = self.record.table();
        self.cursors.retain(|&player, pos| {
            self.audience.is_online(player) && table.rules().shares_cursor(player, *pos)
        });
        let watcher = |name: &str| Member {
            name: name.into(),
            role: Role::Watcher,
            online: true,
            ready: false,
            bot: None,
        };
        let mut members: BTreeMap<_, _> =
            self.audience.guests().map(|(id, name)| (id, watcher(name))).collect();
        for Seated { player, name, bot } in table.seats() {
            let (seat, online) = (table.rules().seat(*player), self.audience.is_online(*player));
            members.insert(
                *player,
                Member { name: name.clone(), role: seat.role, online, ready: seat.ready, bot: *bot },
            );
        }
        let state = RoomState { members, host: table.host(), claim: self.open_claim() };
        self.audience.publish(self.code, table, state, cause, now);
    }
}

fn cursor(player: PlayerId, Pos { x, y }: Pos) -> Frame {
    frame(&ServerMessage::Cursor { player, x, y })
}

fn not_allowed(why: impl Into<String>) -> Refusal {
    ErrorCode::NotAllowed.because(why)
}
