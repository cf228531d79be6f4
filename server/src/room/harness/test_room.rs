//! A room without tasks or sockets, which checks its invariants after every step.
#![allow(clippy::unwrap_used, reason = "a broken promise is reported by panicking")]

use std::collections::BTreeMap;

use futures_util::FutureExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::{Budget, Game, Job, JobOutput};
use sapper_guide::SealWitness;
use sapper_protocol::minesweeper::DailyTry;
use sapper_protocol::{GameSettings, Millis, PlayerId, Preferences, Refusal, Replay, WatcherList};

use super::client::TestClient;
use crate::Limits;
use crate::room::live::{Arrival, Room};
use crate::room::publish::mail::{self};
use crate::room::publish::subscribers::{ConnectionId, Subscriber};
use crate::room::state::data::RoomData;
use crate::room::state::journal::{Journal, checkpoint};
use crate::room::state::seated::Seated;
use crate::room::{JoinMode, Mail, Request};
use crate::store::JournalEntry;

pub(crate) const ANN: PlayerId = PlayerId::from_number(1);
pub(crate) const BOB: PlayerId = PlayerId::from_number(2);
pub(crate) const EVE: PlayerId = PlayerId::from_number(3);

/// Stands in for a room's task, its store and its connections.
pub(crate) struct TestRoom {
    pub(in crate::room) room: Room,
    pub(crate) stored: Vec<JournalEntry>,
    pub(crate) clients: BTreeMap<PlayerId, TestClient>,
    /// What the clients that are offline remember of the seal.
    witnesses: BTreeMap<PlayerId, SealWitness>,
    pub(crate) replays: Vec<Replay>,
    /// The number of the round that the last of those is of.
    pub(crate) last_stored_round: Option<u32>,
    /// If set, replaces every board that a job deals.
    pub(crate) rigged: Option<JobOutput>,
    rng: ChaCha8Rng,
    now: Millis,
    next_id: u64,
}

impl TestRoom {
    /// Makes a room that Ann has created and joined.
    pub(crate) fn try_new(settings: &GameSettings) -> Result<Self, Refusal> {
        Self::playing(Game::new(settings, 1, 0)?)
    }

    pub(crate) fn playing(game: Game) -> Result<Self, Refusal> {
        let stored = vec![checkpoint(&RoomData::new(game, Seated::person(ANN, &ANN.to_string()), false, 0)?)];
        let room = load(&stored, 0);
        let rng = ChaCha8Rng::seed_from_u64(1);
        let mut test = Self {
            room,
            stored,
            clients: BTreeMap::new(),
            witnesses: BTreeMap::new(),
            replays: Vec::new(),
            last_stored_round: None,
            rigged: None,
            rng,
            now: 0,
            next_id: 0,
        };
        test.enter(ANN, JoinMode::Play);
        Ok(test)
    }

    pub(crate) fn enter(&mut self, player: PlayerId, mode: JoinMode) {
        self.next_id += 1;
        let connection_id = ConnectionId { player, recency: self.next_id, id: 0 };
        let (outbox, mailbox) = mail::channel();
        // Ann does not ask for the guide, so that rooms have members with and without it.
        let preferences = Preferences {
            guide: player != ANN,
            stored_name: false,
            watchers: if player == BOB { WatcherList::Few } else { WatcherList::All },
        };
        let witness =
            self.witnesses.remove(&player).or(self.clients.get(&player).map(|client| client.witness.clone()));
        self.clients.insert(
            player,
            TestClient::new(connection_id, mailbox, preferences, witness.unwrap_or_default()),
        );
        let subscriber =
            Subscriber::new(connection_id, player.to_string(), Default::default(), preferences, outbox);
        let data = self.room.data();
        let expected = data.seat_of(player).map_or_else(|| data.access().check(player), |_| Ok(()));
        self.room.arrive(Arrival { subscriber, mode }, self.now);
        assert_eq!(self.deliver(expected.is_err().then_some(player)), [expected]);
    }

    pub(crate) fn disconnect(&mut self, player: PlayerId) {
        if let Some(client) = self.clients.remove(&player) {
            self.witnesses.insert(player, client.witness);
            self.room.disconnect(client.connection_id, self.now);
            assert_eq!(self.deliver(None), []);
        }
    }

    /// Reloads the room, and reconnects only `player`. They send a chat line to force a write,
    /// since loading alone stores nothing.
    pub(crate) fn restart(&mut self, player: PlayerId) {
        let base = self.stored.iter().rposition(|entry| entry.is_checkpoint).unwrap();
        self.room = load(&self.stored[base..], self.now);
        self.witnesses.extend(
            std::mem::take(&mut self.clients).into_iter().map(|(player, client)| (player, client.witness)),
        );
        self.enter(player, JoinMode::Watch);
        self.ask_or_enter(player, Request::Chat("back".into()));
    }

    pub(crate) fn wait(&mut self, time: Millis) {
        self.now += time;
        self.room.pass_time(self.now);
        assert_eq!(self.deliver(None), []);
    }

    /// Also checks that there is exactly one reply.
    pub(crate) fn request(&mut self, player: PlayerId, request: Request) -> Result<(), Refusal> {
        let leaver = matches!(request, Request::Leave).then_some(player);
        self.carry_out(player, request);
        let [reply] = self.deliver(leaver).try_into().unwrap();
        reply
    }

    /// Sends the requests of several players as one batch, and checks that each gets one reply.
    #[cfg(test)]
    pub(crate) fn request_together(&mut self, requests: BTreeMap<PlayerId, Request>) {
        let requests: Vec<_> =
            requests.into_iter().filter(|(player, _)| self.clients.contains_key(player)).collect();
        let count = requests.len();
        requests.into_iter().for_each(|(player, request)| self.carry_out(player, request));
        assert_eq!(self.deliver(None).len(), count);
    }

    fn carry_out(&mut self, player: PlayerId, request: Request) {
        let mut pending = self.room.request(self.clients[&player].connection_id, request, self.now);
        while let Some(due) = pending {
            let result = self.run(&due.job);
            pending = self.room.resume(due, result, self.now);
        }
    }

    /// Sends the request, or joins if the player is not connected. Checks that a refusal changes nothing.
    pub(crate) fn ask_or_enter(&mut self, player: PlayerId, request: Request) {
        if !self.clients.contains_key(&player) {
            return self.enter(player, JoinMode::Play);
        }
        let before = (self.room.data().clone(), self.stored.len());
        if self.request(player, request).is_err() {
            assert_eq!((self.room.data().clone(), self.stored.len()), before);
        }
    }

    /// Checks that the journal replays to the live state, and that the diffs add up to a fresh snapshot.
    pub(crate) fn check_journal(&mut self) {
        let events =
            self.stored.iter().enumerate().filter(|(index, entry)| *index == 0 || !entry.is_checkpoint);
        let replayed = Journal::restore(&events.map(|(_, entry)| entry.clone()).collect::<Vec<_>>()).unwrap();
        assert_eq!(replayed.data(), self.room.data());
        let restored = Journal::restore(&[checkpoint(self.room.data())]).unwrap();
        assert_eq!(restored.data(), self.room.data());

        for player in self.clients.keys().copied().collect::<Vec<_>>() {
            let added_up = self.clients[&player].view().clone();
            self.enter(player, JoinMode::Watch);
            let fresh = self.clients[&player].view();
            assert_eq!((&fresh.state.game, &fresh.state.room), (&added_up.state.game, &added_up.state.room));
            assert_eq!(&fresh.boards, &added_up.boards);
        }
    }

    fn check_replicas(&self) {
        let data = self.room.data();
        for (&player, client) in &self.clients {
            let replica = client.view();
            let view = data.rules().view(data.seat_of(player).map(|_| player));
            assert_eq!(replica.state.game, view.state);
            assert!(replica.boards.iter().map(|(name, board)| (name.as_str(), board)).eq(view.boards));
            let members = &replica.state.room.members;
            assert!(
                members
                    .iter()
                    .filter(|(_, member)| member.online && member.bot.is_none())
                    .map(|(id, _)| id)
                    .eq(self.clients.keys())
            );
            assert!(
                data.seats()
                    .iter()
                    .all(|seat| members[&seat.player].role == data.rules().seat(seat.player).role)
            );
        }
    }

    fn run(&mut self, job: &Job) -> Result<JobOutput, Refusal> {
        let output = job.run(&mut self.rng, &mut Budget::new(Budget::QUICK / 10))?;
        let output = self.rigged.clone().filter(|_| matches!(output, JobOutput::Dealt(_))).unwrap_or(output);
        Ok(match (output, job.entrant()) {
            (JobOutput::Dealt(dealt), Some(_)) => {
                JobOutput::SharedBoard { entry: DailyTry { day: "2026-03-14".into(), first: true }, dealt }
            }
            (output, _) => output,
        })
    }

    /// Stores and sends what is due, and returns the replies.
    fn deliver(&mut self, leaver: Option<PlayerId>) -> Vec<Result<(), Refusal>> {
        while let Some(job) = self.room.data().rules().background_job() {
            let output = self.run(&job).unwrap();
            self.room.on_job_done(output, self.now);
        }
        let batch = self.room.take_batch(self.now);
        self.stored.extend(batch.entries);
        self.last_stored_round = batch.finished.last().map(|round| round.number).or(self.last_stored_round);
        for mut replay in batch.finished.into_iter().map(|finished| finished.replay) {
            let shown = self
                .room
                .data()
                .rules()
                .replay_sources()
                .into_iter()
                .map(|replay_source| replay_source.shown);
            assert!(replay.boards_after(usize::MAX).unwrap().iter().eq(shown), "a replay ends otherwise");
            sapper_games::annotate(&mut replay, &mut Budget::new(Budget::QUICK / 10));
            self.replays.push(replay);
        }
        batch.mail.into_iter().for_each(|(outbox, mail)| outbox.send(mail));
        let mut replies = Vec::new();
        self.clients.retain(|&player, client| {
            while let Some(Some(mail)) = tokio::task::unconstrained(client.mailbox.receive()).now_or_never() {
                match mail {
                    Mail::News(frame) => client.hear(&frame),
                    Mail::Reply(reply) => {
                        match &reply {
                            Ok(frame) => client.hear(frame.as_deref().unwrap_or(r#"{"type":"ok"}"#)),
                            Err(refusal) => client.heard.push(refusal.to_string()),
                        }
                        replies.push(reply.map(drop));
                    }
                    Mail::Evicted(_) | Mail::Overflowed => return false,
                }
            }
            Some(player) != leaver
        });
        self.check_replicas();
        replies
    }
}

fn load(entries: &[JournalEntry], now: Millis) -> Room {
    Room::new("K7QM2XHD".parse().unwrap(), Journal::restore(entries).unwrap(), &Limits::default(), now, now)
}
