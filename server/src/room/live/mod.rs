//! A room in memory: what each request does. It waits for nothing and is told the time.

mod members;

use std::collections::BTreeMap;

use sapper_games::{Job, Progress, Supply};
use sapper_protocol::{
    Action, ErrorCode, Member, Millis, PlayerId, Pos, Refusal, Role, RoomCode, RoomState, ServerMessage,
    Strength,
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
