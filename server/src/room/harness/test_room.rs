//! A room without tasks or sockets, which checks its promises after every step.
#![allow(clippy::unwrap_used, reason = "a broken promise is reported by panicking")]

use std::collections::BTreeMap;

use futures_util::FutureExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::{Budget, Job, Supply};
use sapper_protocol::minesweeper::DailyTry;
use sapper_protocol::{GameSettings, Millis, PlayerId, Refusal, Replay, Replica, ServerMessage};

use crate::Limits;
use crate::room::live::{Arrival, Room};
use crate::room::publish::mail::{self, Mailbox};
use crate::room::publish::subscribers::Ticket;
use crate::room::state::data::Table;
use crate::room::state::journal::{Record, checkpoint};
use crate::room::state::seated::Seated;
use crate::room::{Intent, Mail, Request};
use crate::store::Entry;

pub(crate) const ANN: PlayerId = PlayerId::from_number(1);
pub(crate) const BOB: PlayerId = PlayerId::from_number(2);
pub(crate) const EVE: PlayerId = PlayerId::from_number(3);

pub(crate) struct Client {
    ticket: Ticket,
    mailbox: Mailbox,
    replica: Option<Replica>,
    /// Every message and refusal, as text.
    pub(crate) heard: Vec<String>,
}

/// Stands in for a room's task, its store and its connections.
pub(crate) struct Stage {
    pub(in crate::room) room: Room,
    pub(crate) stored: Vec<Entry>,
    pub(crate) clients: BTreeMap<PlayerId, Client>,
    pub(crate) replays: Vec<Replay>,
    /// Stands in for whichever board would be dealt before play.
    pub(crate) rigged: Option<Supply>,
    rng: ChaCha8Rng,
    now: Millis,
    tickets: u64,
}

impl Stage {
    /// Ann has made the room and is in it.
    pub(crate) fn try_new(settings: &GameSettings) -> Result<Self, Refusal> {
        let stored =
            vec![checkpoint(&Table::new(settings, Seated::person(ANN, &ANN.to_string()), false, 0)?)];
        let room = load(&stored, 0);
        let rng = ChaCha8Rng::seed_from_u64(1);
        let mut stage = Self {
            room,
            stored,
            clients: BTreeMap::new(),
            replays: Vec::new(),
            rigged: None,
            rng,
            now: 0,
            tickets: 0,
        };
        stage.enter(ANN, Intent::Play);
        Ok(stage)
    }

    pub(crate) fn enter(&mut self, player: PlayerId, intent: Intent) {
        self.tickets += 1;
        let ticket = Ticket { player, recency: self.tickets, id: 0 };
        let (outbox, mailbox) = mail::channel();
        self.clients.insert(player, Client { ticket, mailbox, replica: None, heard: Vec::new() });
        self.room.arrive(Arrival { ticket, name: player.to_string(), intent, outbox }, self.now);
        assert_eq!(self.deliver(None), [Ok(())]);
    }

    pub(crate) fn disconnect(&mut self, player: PlayerId) {
        if let Some(client) = self.clients.remove(&player) {
            self.room.disconnect(client.ticket, self.now);
            assert_eq!(self.deliver(None), []);
        }
    }

    /// Only `player` comes back. They say something, since loading a room stores nothing by itself.
    pub(crate) fn restart(&mut self, player: PlayerId) {
        let base = self.stored.iter().rposition(|entry| entry.is_checkpoint).unwrap();
        self.room = load(&self.stored[base..], self.now);
        self.clients.clear();
        self.enter(player, Intent::Watch);
        self.request(player, Request::Chat("back".into())).unwrap();
    }

    pub(crate) fn wait(&mut self, time: Millis) {
        self.now += time;
        self.room.pass_time(self.now);
        assert_eq!(self.deliver(None), []);
    }

    /// Also checks that there is exactly one reply.
    pub(crate) fn request(&mut self, player: PlayerId, request: Request) -> Result<(), Refusal> {
        let leaver = matches!(request, Request::Leave).then_some(player);
        let mut errand = self.room.request(self.clients[&player].ticket, request, self.now);
        while let Some(due) = errand {
            let result = self.run(&due.job);
            errand = self.room.resume(due, result, self.now);
        }
        let [reply] = self.deliver(leaver).try_into().unwrap();
        reply
    }

    /// Someone who is not in the room enters instead. A refused request must change nothing.
    pub(crate) fn ask_or_enter(&mut self, player: PlayerId, request: Request) {
        if !self.clients.contains_key(&player) {
            return self.enter(player, Intent::Play);
        }
        let before = (self.room.table().clone(), self.stored.len());
        if self.request(player, request).is_err() {
            assert_eq!((self.room.table().clone(), self.stored.len()), before);
        }
    }

    /// The record plays back to the same table, and the diffs have added up to a fresh snapshot.
    pub(crate) fn check_record(&mut self) {
        let events =
            self.stored.iter().enumerate().filter(|(index, entry)| *index == 0 || !entry.is_checkpoint);
        let replayed = Record::restore(&events.map(|(_, entry)| entry.clone()).collect::<Vec<_>>()).unwrap();
        assert_eq!(replayed.table(), self.room.table());
        let thawed = Record::restore(&[checkpoint(self.room.table())]).unwrap();
        assert_eq!(thawed.table(), self.room.table());

        for player in self.clients.keys().copied().collect::<Vec<_>>() {
            let added_up = self.clients[&player].view().clone();
            self.enter(player, Intent::Watch);
            let fresh = self.clients[&player].view();
            assert_eq!((&fresh.state.game, &fresh.state.room), (&added_up.state.game, &added_up.state.room));
            assert_eq!(&fresh.boards, &added_up.boards);
        }
    }

    fn check_replicas(&self) {
        let table = self.room.table();
        for (&player, client) in &self.clients {
            let (replica, view) = (client.view(), table.rules().view(table.seat_of(player).map(|_| player)));
            assert_eq!(replica.state.game, view.state);
            assert!(replica.boards.iter().map(|(name, board)| (name.as_str(), board)).eq(view.boards));
            let members = &replica.state.room.members;
            assert!(
                members.iter().filter(|(_, member)| member.online).map(|(id, _)| id).eq(self.clients.keys())
            );
            assert!(
                table
                    .seats()
                    .iter()
                    .all(|seat| members[&seat.player].role == table.rules().seat(seat.player).role)
            );
        }
    }

    fn run(&mut self, job: &Job) -> Result<Supply, Refusal> {
        let supply = job.run(&mut self.rng, &mut Budget::new(Budget::QUICK / 10))?;
        let supply = self.rigged.clone().filter(|_| matches!(supply, Supply::Track(_))).unwrap_or(supply);
        Ok(match (supply, job.daily_entrant()) {
            (Supply::Track(track), Some(_)) => {
                Supply::OfTheDay { entry: DailyTry { day: "2026-03-14".into(), first: true }, track }
            }
            (supply, _) => supply,
        })
    }

    /// Stores and sends what is due, and returns the replies.
    fn deliver(&mut self, leaver: Option<PlayerId>) -> Vec<Result<(), Refusal>> {
        while let Some(job) = self.room.table().rules().wanted() {
            let supply = self.run(&job).unwrap();
            self.room.provide(supply, self.now);
        }
        let batch = self.room.take_batch();
        self.stored.extend(batch.entries);
        for mut replay in batch.finished.into_iter().map(|finished| finished.replay) {
            let shown = self.room.table().rules().exhibits().into_iter().map(|exhibit| exhibit.shown);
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

fn load(entries: &[Entry], now: Millis) -> Room {
    Room::new("K7QM2XHD".parse().unwrap(), Record::restore(entries).unwrap(), &Limits::default(), now)
}

impl Client {
    fn hear(&mut self, frame: &str) {
        match serde_json::from_str(frame).unwrap() {
            ServerMessage::Snapshot(snapshot) => {
                assert!(!frame.contains(":null"), "{frame}");
                self.replica = Some(Replica::new(snapshot));
            }
            ServerMessage::Diff(diff) => self.replica.as_mut().unwrap().apply(&diff).unwrap(),
            _ => {}
        }
        self.heard.push(frame.into());
    }

    pub(crate) fn view(&self) -> &sapper_protocol::Snapshot {
        self.replica.as_ref().unwrap().view()
    }
}
