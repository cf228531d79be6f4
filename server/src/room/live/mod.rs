//! A room in memory, and what each request does to it. It does no I/O, and the caller passes in the time.

mod bots;
mod chat;
mod hosting;
mod members;
mod moderation;
mod publish;
mod request;

use std::collections::{BTreeMap, VecDeque};

pub(crate) use moderation::{RoomOrder, RoomReport};
use publish::{Changes, Seating};
pub(crate) use request::{Arrival, ClientInfo, JoinMode, Request};
use sapper_games::{Job, JobOutput, MoveStatus, Publishable};
use sapper_protocol::minesweeper::LAYOUT;
use sapper_protocol::{Action, ErrorCode, Millis, PlayerId, Pos, Refusal, RoomCode};

use crate::Limits;
use crate::finished_round::FinishedRound;
use crate::origin::Origin;
use crate::puzzles::Publication;
use crate::room::publish::mail::{Mail, Outbox, frame};
use crate::room::publish::publisher::Publisher;
use crate::room::publish::subscribers::{ConnectionId, Reply, Subscriber, Subscribers};
use crate::room::state::data::{Event, RoomData};
use crate::room::state::journal::Journal;
use crate::store::{JournalEntry, LobbyEntry, RoomSummary};

/// A move that waits for a job. The job is run elsewhere, and its result given to [`Room::resume`].
#[derive(Debug)]
pub(crate) struct PendingMove {
    pub(crate) connection_id: ConnectionId,
    action: Action,
    pub(crate) job: Job,
    pub(crate) origin: Origin,
    /// The name of the player who moves.
    pub(crate) name: String,
}

/// Changes to store, and the mail that may be sent only once they are stored.
pub(crate) struct Batch {
    pub(crate) entries: Vec<JournalEntry>,
    pub(crate) summary: Option<RoomSummary>,
    /// Present if it may have changed.
    pub(crate) lobby_entry: Option<Option<LobbyEntry>>,
    pub(crate) finished: Vec<FinishedRound>,
    pub(crate) mail: Vec<(Outbox, Mail)>,
}

/// A room's stored state together with who is connected. It turns requests into events and mail.
pub(crate) struct Room {
    code: RoomCode,
    journal: Journal,
    subscribers: Subscribers,
    publisher: Publisher,
    changes: Changes,
    /// When the number of watchers is next sent, if it has changed in a crowd.
    count_due_ms: Option<Millis>,
    /// Where the host was last connected from. Bots, timers and replays count against it.
    origin: Origin,
    is_lobby_entry_stale: bool,
    has_news_for_bots: bool,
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
            last_seen: journal.data().people().map(|player| (player, now)).collect(),
            was_withholding: journal.data().chat().is_withholding(),
            journal,
            seating: Seating::default(),
            is_summary_stale: false,
            host: None,
            removed: VecDeque::new(),
            cursors: BTreeMap::new(),
            subscribers: Subscribers::default(),
            publisher: Publisher::default(),
            changes: Changes::default(),
            count_due_ms: None,
            origin: Origin::default(),
            is_lobby_entry_stale: false,
            has_news_for_bots: false,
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

    pub(crate) fn origin(&self) -> Origin {
        self.origin
    }

    pub(crate) fn take_new_bytes(&mut self) -> usize {
        self.journal.take_new_bytes()
    }

    pub(crate) fn origin_of(&self, player: PlayerId) -> Option<Origin> {
        self.subscribers.get(player).map(|it| it.origin)
    }

    /// Publishes all that has happened since the last batch.
    pub(crate) fn take_batch(&mut self, now: Millis) -> Batch {
        self.flush(now);
        let (entries, finished) = self.journal.take_unstored();
        let is_summary_stale = !entries.is_empty() && std::mem::take(&mut self.is_summary_stale);
        let summary = is_summary_stale.then(|| self.data().summary(self.code));
        let lobby_entry = std::mem::take(&mut self.is_lobby_entry_stale).then(|| self.lobby_entry());
        Batch { entries, summary, lobby_entry, finished, mail: self.subscribers.take_held() }
    }

    /// The room's lobby entry. A room is listed only while it is public and one of its players is online.
    fn lobby_entry(&self) -> Option<LobbyEntry> {
        let data = self.data();
        let is_listed = data.is_public()
            && !data.access().is_locked()
            && data.people().any(|player| self.subscribers.is_online(player));
        is_listed.then(|| LobbyEntry {
            listing: data.listing(self.code),
            is_given: data.rules().info().given_board.is_some(),
            not_for: data
                .people()
                .chain(self.removed.iter().chain(data.access().banned.keys()).copied())
                .collect(),
        })
    }

    /// When the next timer fires: a game deadline, a change of host, or a new count of watchers.
    pub(crate) fn deadline(&self) -> Option<Millis> {
        self.data().rules().deadline().into_iter().chain(self.handover_ms()).chain(self.count_due_ms).min()
    }

    /// Fires the timers that are due. The actor calls it before each request, so no move beats a time limit.
    pub(crate) fn pass_time(&mut self, now: Millis) {
        while self.data().rules().deadline().is_some_and(|deadline| deadline <= now) {
            self.apply_own_event(&Event::DeadlineReached, now);
        }
        if self.handover_ms().is_some_and(|handover| handover <= now) {
            self.touch(now);
        }
    }

    /// Carries out a request. Its reply goes out with the next batch, unless it first needs a job.
    pub(crate) fn request(
        &mut self,
        connection_id: ConnectionId,
        request: Request,
        now: Millis,
    ) -> Option<PendingMove> {
        let player = connection_id.player;
        if !self.subscribers.holds(connection_id) && !self.data().is_bot(player) {
            return None;
        }
        let is_accompanied = || {
            self.data().seats().iter().any(|seat| {
                seat.player != player && (seat.bot.is_some() || self.subscribers.is_online(seat.player))
            })
        };
        let outcome = match request {
            Request::Act(Action::LayNext) if is_accompanied() => {
                Err(not_allowed("the other player is here; ask to play again"))
            }
            Request::Act(Action::GoOn) if self.host != Some(player) => {
                Err(not_allowed("only the host can do that"))
            }
            Request::Act(action) => return self.act(connection_id, action, None, now),
            Request::Cursor(pos) => {
                self.point(player, pos);
                return None;
            }
            Request::Publish => {
                let publication =
                    self.publication(player).map(|publication| Some(crate::json(&publication).into()));
                self.subscribers.reply(player, Reply::Other(publication.into()));
                return None;
            }
            Request::Chat(text) => self.say(player, text, now),
            Request::Claim => self.claim(player, now).inspect(|()| self.touch(now)),
            Request::Host(request) => {
                self.handle_host_request(player, request, now).inspect(|()| self.touch(now))
            }
            Request::Leave => self.remove_member(player, Mail::Reply(Ok(None)), now),
        };
        self.answer(connection_id, outcome);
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
                let player = connection_id.player;
                let event = Event::Acted {
                    player,
                    action: again.action,
                    output: Some(JobOutput::Reply(None)),
                    is_claimed: false,
                };
                let reply = self.journal_mut().apply(&event, now).map(|_| message.as_deref().map(frame));
                self.changes.game.movers.push(player);
                self.subscribers.reply(player, Reply::Other(reply.into()));
                None
            }
            Ok(output) => self.act(connection_id, again.action, Some(output), now),
            Err(refusal) => {
                self.answer(connection_id, Err(refusal));
                None
            }
        }
    }

    pub(crate) fn answer(&mut self, connection_id: ConnectionId, outcome: Result<(), Refusal>) {
        if self.subscribers.holds(connection_id) {
            self.subscribers.reply(
                connection_id.player,
                outcome.map_or_else(|refusal| Reply::Other(Err(refusal).into()), |()| Reply::View),
            );
        }
    }

    fn act(
        &mut self,
        connection_id: ConnectionId,
        action: Action,
        output: Option<JobOutput>,
        now: Millis,
    ) -> Option<PendingMove> {
        let player = connection_id.player;
        match self
            .journal_mut()
            .apply(&Event::Acted { player, action: action.clone(), output, is_claimed: false }, now)
        {
            Ok(MoveStatus::Needs(job)) => {
                let name = self.subscribers.name_of(player).into();
                return Some(PendingMove {
                    connection_id,
                    action,
                    job,
                    name,
                    origin: self.origin_of(player).unwrap_or(self.origin),
                });
            }
            Ok(MoveStatus::Done) => {
                self.changes.game.movers.push(player);
                self.answer(connection_id, Ok(()));
            }
            Err(refusal) => self.answer(connection_id, Err(refusal)),
        }
        None
    }

    fn publication(&self, player: PlayerId) -> Result<Publication, Refusal> {
        let data = self.data();
        data.check_seated(player)?;
        let board = Publishable::from_view(&data.rules().view(Some(player)))?;
        let shows_layout = |viewer| data.rules().view(viewer).boards.iter().any(|board| board.0 == LAYOUT);
        let watchers = self.subscribers.iter().map(Subscriber::player).filter(|_| shows_layout(None));
        let witnesses = data.people().chain(watchers).collect();
        Ok(Publication { room: self.code, board, witnesses })
    }

    /// The one way to change the room's data, so that no change is missing from a diff.
    fn journal_mut(&mut self) -> &mut Journal {
        self.subscribers.before_change(self.journal.data().rules());
        &mut self.journal
    }

    fn apply_own_event(&mut self, event: &Event, now: Millis) {
        self.changes.game.is_general |= self.journal_mut().apply(event, now).is_ok();
    }
}

fn not_allowed(why: impl Into<String>) -> Refusal {
    ErrorCode::NotAllowed.because(why)
}
