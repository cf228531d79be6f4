//! A room in memory, and what each request does to it. It does no I/O, and the caller passes in the time.

mod chat;
mod hosting;
mod members;
mod publish;

use std::collections::{BTreeMap, VecDeque};

use hosting::HostRequest;
use publish::Seating;
use sapper_games::{Job, JobOutput, MoveStatus, Publishable};
use sapper_protocol::minesweeper::LAYOUT;
use sapper_protocol::{
    Action, ClientMessage, ErrorCode, Millis, PlayerId, Pos, Preferences, Refusal, RoomCode,
};
use serde::{Deserialize, Serialize};

use crate::Limits;
use crate::finished_round::FinishedRound;
use crate::puzzles::Publication;
use crate::room::publish::mail::{Mail, Outbox, frame};
use crate::room::publish::subscribers::{ConnectionId, Subscribers};
use crate::room::state::data::{Event, RoomData};
use crate::room::state::journal::Journal;
use crate::store::{JournalEntry, LobbyEntry, RoomSummary};

/// A client that has completed the `hello` handshake.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ClientInfo {
    pub(crate) player: PlayerId,
    pub(crate) name: String,
    #[serde(default)]
    pub(crate) preferences: Preferences,
}

/// How a client without a seat wants to join. A client who holds a seat always gets it back.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum JoinMode {
    Play,
    Watch,
    /// Takes a free seat, and is refused if there is none.
    PlayOnly,
    /// Only reconnects to an existing seat. Anyone else is told that the room does not exist.
    OwnSeatOnly,
}

/// A connection that asks to join the room.
#[derive(Debug)]
pub(crate) struct Arrival {
    pub(crate) connection_id: ConnectionId,
    pub(crate) name: String,
    pub(crate) preferences: Preferences,
    pub(crate) mode: JoinMode,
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
    /// Is answered with a [`Publication`], which the session stores. A client never sees that.
    Publish,
}

/// Fails with the message itself if it is not a room request.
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
pub(crate) struct PendingMove {
    connection_id: ConnectionId,
    action: Action,
    pub(crate) job: Job,
    /// The name of the player who moves.
    pub(crate) name: String,
}

/// Changes to store, and the mail that may be sent only once they are stored.
pub(crate) struct Batch {
    pub(crate) entries: Vec<JournalEntry>,
    pub(crate) summary: Option<RoomSummary>,
    pub(crate) finished: Vec<FinishedRound>,
    pub(crate) mail: Vec<(Outbox, Mail)>,
}

/// A room's stored state together with who is connected. It turns requests into events and mail.
pub(crate) struct Room {
    code: RoomCode,
    journal: Journal,
    subscribers: Subscribers,
    /// When each seated player who is offline was last connected, or else when the room was loaded.
    last_seen: BTreeMap<PlayerId, Millis>,
    /// The cursors that everyone may see, for those who arrive later.
    cursors: BTreeMap<PlayerId, Pos>,
    /// The seating as it was last published.
    seating: Seating,
    /// Whether more than the game has changed since the store was last given a [`RoomSummary`].
    is_summary_stale: bool,
    was_withholding: bool,
    /// The acting host as it was last published.
    host: Option<PlayerId>,
    /// The players whom the host removed most recently. A quick match does not send them back here.
    removed: VecDeque<PlayerId>,
    max_members: usize,
    grace_ms: Millis,
}

pub(crate) fn no_such_room(code: RoomCode) -> Refusal {
    ErrorCode::NoSuchRoom.because(format!("there is no room {code}; check the code, or ask for a new link"))
}

impl Room {
    /// `stopped_ms` is the last reading at which the server's clock stood still.
    pub(crate) fn new(
        code: RoomCode,
        mut journal: Journal,
        limits: &Limits,
        stopped_ms: Millis,
        now: Millis,
    ) -> Self {
        let rules = journal.data().rules();
        if rules.is_real_time() || rules.clock().is_some_and(|clock| clock.started_ms <= stopped_ms) {
            journal.interrupt(now);
        }
        Self {
            code,
            last_seen: journal.data().seats().iter().map(|seat| (seat.player, now)).collect(),
            was_withholding: journal.data().chat().is_withholding(),
            journal,
            seating: Seating::default(),
            is_summary_stale: false,
            host: None,
            removed: VecDeque::new(),
            cursors: BTreeMap::new(),
            subscribers: Subscribers::default(),
            max_members: limits.max_members as usize,
            grace_ms: Millis::from(limits.grace_seconds) * 1000,
        }
    }

    pub(crate) fn data(&self) -> &RoomData {
        self.journal.data()
    }

    /// Applies the output of the game's background job.
    pub(crate) fn on_job_done(&mut self, output: JobOutput, now: Millis) {
        self.apply_own_event(&Event::JobDone(output), now);
    }

    pub(crate) fn take_batch(&mut self) -> Batch {
        let (entries, finished) = self.journal.take_unstored();
        let is_summary_stale = !entries.is_empty() && std::mem::take(&mut self.is_summary_stale);
        let summary = is_summary_stale.then(|| self.data().summary(self.code));
        Batch { entries, summary, finished, mail: self.subscribers.take_held() }
    }

    /// The room's lobby entry. A room is listed only while it is public and one of its players is online.
    pub(crate) fn lobby_entry(&self) -> Option<LobbyEntry> {
        let data = self.data();
        let is_listed = data.is_public() && data.people().any(|player| self.subscribers.is_online(player));
        is_listed.then(|| LobbyEntry {
            listing: data.listing(self.code),
            is_given: data.rules().info().given_board.is_some(),
            not_for: data.people().chain(self.removed.iter().copied()).collect(),
        })
    }

    /// When the next timer fires: a game deadline or a change of host.
    pub(crate) fn deadline(&self) -> Option<Millis> {
        self.data().rules().deadline().into_iter().chain(self.handover_ms()).min()
    }

    /// Fires the timers that are due. The actor calls it before each request, so no move beats a time limit.
    pub(crate) fn pass_time(&mut self, now: Millis) {
        while self.data().rules().deadline().is_some_and(|deadline| deadline <= now) {
            self.apply_own_event(&Event::DeadlineReached, now);
        }
        if self.handover_ms().is_some_and(|handover| handover <= now) {
            self.publish(None, now);
        }
    }

    pub(crate) fn request(
        &mut self,
        connection_id: ConnectionId,
        request: Request,
        now: Millis,
    ) -> Option<PendingMove> {
        let player = self.subscribers.holds(connection_id).then_some(connection_id.player)?;
        let outcome = match request {
            Request::Act(Action::LayNext)
                if self
                    .data()
                    .seats()
                    .iter()
                    .any(|seat| seat.player != player && self.subscribers.is_online(seat.player)) =>
            {
                Err(not_allowed("the other player is here; ask to play again"))
            }
            Request::Act(Action::GoOn) if self.host != Some(player) => {
                Err(not_allowed("only the host can do that"))
            }
            Request::Act(action) => return self.act(connection_id, action, None, now),
            Request::Cursor(pos) => {
                self.point(player, pos);
                self.subscribers.tell(player, Mail::Reply(Ok(None)));
                return None;
            }
            Request::Publish => {
                let publication =
                    self.publication(player).map(|publication| Some(crate::json(&publication).into()));
                self.subscribers.tell(player, Mail::Reply(publication));
                return None;
            }
            Request::Chat(text) => self.say(player, text, now),
            Request::Claim => self.claim(player, now),
            Request::Host(request) => self.handle_host_request(player, request, now),
            Request::Leave => self.remove_member(player, Mail::Reply(Ok(None)), now),
        };
        self.answer(player, outcome, now);
        None
    }

    /// Finishes a move whose job is done. The game may have changed meanwhile, so the move is first
    /// retried without the result, to check that it still needs the same job.
    pub(crate) fn resume(
        &mut self,
        pending: PendingMove,
        result: Result<JobOutput, Refusal>,
        now: Millis,
    ) -> Option<PendingMove> {
        let PendingMove { connection_id, action, job, .. } = pending;
        let again = self.request(connection_id, Request::Act(action), now)?;
        match result {
            _ if again.job != job => Some(again),
            Ok(JobOutput::Reply(message)) => {
                let event = Event::Acted {
                    player: connection_id.player,
                    action: again.action,
                    output: Some(JobOutput::Reply(None)),
                    is_claimed: false,
                };
                let reply = self.journal.apply(&event, now).map(|_| message.as_deref().map(frame));
                self.publish(None, now);
                self.subscribers.tell(connection_id.player, Mail::Reply(reply));
                None
            }
            Ok(output) => self.act(connection_id, again.action, Some(output), now),
            Err(refusal) => {
                self.answer(connection_id.player, Err(refusal), now);
                None
            }
        }
    }

    fn act(
        &mut self,
        connection_id: ConnectionId,
        action: Action,
        output: Option<JobOutput>,
        now: Millis,
    ) -> Option<PendingMove> {
        match self.journal.apply(
            &Event::Acted { player: connection_id.player, action: action.clone(), output, is_claimed: false },
            now,
        ) {
            Ok(MoveStatus::Needs(job)) => {
                let name = self.subscribers.name_of(connection_id.player).into();
                return Some(PendingMove { connection_id, action, job, name });
            }
            Ok(MoveStatus::Done) => self.publish_move(Some(connection_id.player), now),
            Err(refusal) => self.answer(connection_id.player, Err(refusal), now),
        }
        None
    }

    fn publication(&self, player: PlayerId) -> Result<Publication, Refusal> {
        let data = self.data();
        data.check_seated(player)?;
        let board = Publishable::from_view(&data.rules().view(Some(player)))?;
        let shows_layout = |viewer| data.rules().view(viewer).boards.iter().any(|board| board.0 == LAYOUT);
        let watchers = self.subscribers.connected().map(|(member, _)| member).filter(|_| shows_layout(None));
        let witnesses = data.people().chain(watchers).collect();
        Ok(Publication { room: self.code, board, witnesses })
    }

    fn apply_own_event(&mut self, event: &Event, now: Millis) {
        if self.journal.apply(event, now).is_ok() {
            self.publish_move(None, now);
        }
    }

    fn answer(&mut self, player: PlayerId, outcome: Result<(), Refusal>, now: Millis) {
        match outcome {
            Ok(()) => self.publish(Some(player), now),
            Err(refusal) => self.subscribers.tell(player, Mail::Reply(Err(refusal))),
        }
    }
}

fn not_allowed(why: impl Into<String>) -> Refusal {
    ErrorCode::NotAllowed.because(why)
}
