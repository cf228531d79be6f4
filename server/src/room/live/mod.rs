//! A room in memory: what each request does. It waits for nothing and is told the time.

mod chat;
mod hosting;
mod members;
mod publish;

use std::collections::{BTreeMap, VecDeque};

use hosting::HostRequest;
use publish::Seating;
use sapper_games::{Job, Progress, Supply};
use sapper_protocol::{Action, ClientMessage, ErrorCode, Millis, PlayerId, Pos, Refusal, RoomCode};
use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::finished_round::Finished;
use crate::room::publish::mail::{Mail, Outbox, frame};
use crate::room::publish::subscribers::{Audience, Ticket};
use crate::room::state::data::{Event, Table};
use crate::room::state::journal::Record;
use crate::store::{Card, Entry, Notice};

/// Someone who has said hello.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Visitor {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
}

/// What a visitor without a seat asks for. Whoever holds a seat always gets it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Intent {
    Play,
    Watch,
    /// A seat or nothing.
    PlayOnly,
    /// Nothing: to them the room does not exist.
    OwnSeatOnly,
}

#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) ticket: Ticket,
    pub(crate) name: String,
    pub(crate) intent: Intent,
    pub(crate) outbox: Outbox,
}

/// What a member asks of the room. Each gets one [`Mail::Reply`].
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Request {
    Act(Action),
    Cursor(Pos),
    Chat(String),
    Claim,
    Host(HostRequest),
    Leave,
}

/// A message that is not meant for a room is given back.
impl TryFrom<ClientMessage> for Request {
    type Error = Box<ClientMessage>;

    fn try_from(message: ClientMessage) -> Result<Self, Self::Error> {
        Ok(match message {
            ClientMessage::Act { action } => Self::Act(action),
            ClientMessage::Cursor { x, y } => Self::Cursor(Pos { x, y }),
            ClientMessage::Chat { text } => Self::Chat(text),
            ClientMessage::Claim => Self::Claim,
            ClientMessage::Leave => Self::Leave,
            ClientMessage::Remove { player } => Self::Host(HostRequest::Remove(player)),
            ClientMessage::AddBot { strength } => Self::Host(HostRequest::AddBot(strength)),
            ClientMessage::Configure { game } => Self::Host(HostRequest::Configure(game.into())),
            ClientMessage::SetPublic { public } => Self::Host(HostRequest::SetPublic(public)),
            other => return Err(other.into()),
        })
    }
}

/// A move that waits for a job. The job is run elsewhere, and its result given to [`Room::resume`].
#[derive(Debug)]
pub(crate) struct Errand {
    ticket: Ticket,
    action: Action,
    pub(crate) job: Job,
}

/// Changes, and the mail that may go out only once they are stored.
pub(crate) struct Batch {
    pub(crate) entries: Vec<Entry>,
    pub(crate) card: Option<Card>,
    pub(crate) finished: Vec<Finished>,
    pub(crate) mail: Vec<(Outbox, Mail)>,
}

pub(crate) struct Room {
    code: RoomCode,
    record: Record,
    audience: Audience,
    /// When each seated player who is offline was last connected, or else when the room was loaded.
    last_seen: BTreeMap<PlayerId, Millis>,
    /// The cursors that everyone may see, for those who arrive later.
    cursors: BTreeMap<PlayerId, Pos>,
    /// As it was last announced.
    seating: Seating,
    /// Whether more than the game has changed since the store was last handed a card.
    is_card_due: bool,
    was_withholding: bool,
    /// As it was last announced.
    host: Option<PlayerId>,
    /// The latest whom the host has removed. No quick match sends them back.
    removed: VecDeque<PlayerId>,
    max_members: usize,
    grace_ms: Millis,
}

pub(crate) fn no_such_room(code: RoomCode) -> Refusal {
    ErrorCode::NoSuchRoom.because(format!("there is no room {code}; check the code, or ask for a new link"))
}

impl Room {
    pub(crate) fn new(code: RoomCode, mut record: Record, limits: &Limits, now: Millis) -> Self {
        record.interrupt(now);
        Self {
            code,
            last_seen: record.table().seats().iter().map(|seat| (seat.player, now)).collect(),
            was_withholding: record.table().chat().is_withholding(),
            record,
            seating: Seating::default(),
            is_card_due: false,
            host: None,
            removed: VecDeque::new(),
            cursors: BTreeMap::new(),
            audience: Audience::default(),
            max_members: limits.max_members as usize,
            grace_ms: Millis::from(limits.grace_seconds) * 1000,
        }
    }

    pub(crate) fn table(&self) -> &Table {
        self.record.table()
    }

    /// Takes what the job that the game wanted has yielded.
    pub(crate) fn provide(&mut self, supply: Supply, now: Millis) {
        self.apply_unasked(&Event::Provided(supply), now);
    }

    pub(crate) fn take_batch(&mut self) -> Batch {
        let (entries, finished) = self.record.take_unstored();
        let is_card_due = !entries.is_empty() && std::mem::take(&mut self.is_card_due);
        let card = is_card_due.then(|| self.table().card(self.code));
        Batch { entries, card, finished, mail: self.audience.take_held() }
    }

    /// What the lobby is to show. Nobody is sent to a room whose players are all away.
    pub(crate) fn notice(&self) -> Option<Notice> {
        let table = self.table();
        let is_listed = table.is_public() && table.people().any(|player| self.audience.is_online(player));
        is_listed.then(|| Notice {
            listing: table.listing(self.code),
            is_given: table.rules().about().given_board.is_some(),
            not_for: table.people().chain(self.removed.iter().copied()).collect(),
        })
    }

    /// When something next changes by itself.
    pub(crate) fn deadline(&self) -> Option<Millis> {
        self.table().rules().deadline().into_iter().chain(self.handover_ms()).min()
    }

    /// Does what has fallen due. It comes before every other call, so no move beats a time limit.
    pub(crate) fn pass_time(&mut self, now: Millis) {
        while self.table().rules().deadline().is_some_and(|deadline| deadline <= now) {
            self.apply_unasked(&Event::DeadlineReached, now);
        }
        if self.handover_ms().is_some_and(|handover| handover <= now) {
            self.publish(None, now);
        }
    }

    pub(crate) fn request(&mut self, ticket: Ticket, request: Request, now: Millis) -> Option<Errand> {
        let player = self.audience.holds(ticket).then_some(ticket.player)?;
        let outcome = match request {
            Request::Act(action) => return self.act(ticket, action, None, now),
            Request::Cursor(pos) => {
                self.point(player, pos);
                self.audience.tell(player, Mail::Reply(Ok(None)));
                return None;
            }
            Request::Chat(text) => self.say(player, text, now),
            Request::Claim => self.claim(player, now),
            Request::Host(request) => self.obey_host(player, request, now),
            Request::Leave => self.put_out(player, Mail::Reply(Ok(None)), now),
        };
        self.answer(player, outcome, now);
        None
    }

    /// The game may have moved on while the job ran, so the move is first tried without the result.
    pub(crate) fn resume(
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
                self.publish(None, now);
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
            Ok(Progress::Done) => self.publish_move(Some(ticket.player), now),
            Err(refusal) => self.answer(ticket.player, Err(refusal), now),
        }
        None
    }

    fn apply_unasked(&mut self, event: &Event, now: Millis) {
        if self.record.apply(event, now).is_ok() {
            self.publish_move(None, now);
        }
    }

    fn answer(&mut self, player: PlayerId, outcome: Result<(), Refusal>, now: Millis) {
        match outcome {
            Ok(()) => self.publish(Some(player), now),
            Err(refusal) => self.audience.tell(player, Mail::Reply(Err(refusal))),
        }
    }
}

fn not_allowed(why: impl Into<String>) -> Refusal {
    ErrorCode::NotAllowed.because(why)
}
