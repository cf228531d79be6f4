//! Properties of a whole room, driven without tasks or sockets.

mod any_requests;
mod secrecy;

use std::collections::BTreeMap;

use futures_util::FutureExt;
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_protocol::{Millis, PlayerId, Refusal, Replica, ServerMessage};
use serde_json::Value;

use super::audience::Ticket;
use super::live::{Arrival, Room};
use super::mail::{self, Mailbox};
use super::record::{Record, checkpoint};
use super::table::{Seated, Table};
use super::{Intent, Mail, Request};
use crate::Limits;
use crate::store::Entry;

const ANN: PlayerId = PlayerId::from_number(1);
const BOB: PlayerId = PlayerId::from_number(2);
const EVE: PlayerId = PlayerId::from_number(3);

struct Client {
    ticket: Ticket,
    mailbox: Mailbox,
    replica: Option<Replica>,
    /// Every message and refusal, as text.
    heard: Vec<String>,
}

/// Stands in for a room's task, its store and its connections.
struct Stage {
    room: Room,
    stored: Vec<Entry>,
    clients: BTreeMap<PlayerId, Client>,
    rng: ChaCha8Rng,
    now: Millis,
    tickets: u64,
}

impl Stage {
    /// Ann has made the room and is in it.
    fn new(mut settings: Value) -> Self {
        settings["kind"] = "minesweeper".into();
        let host = Seated { player: ANN, name: ANN.to_string() };
        let stored =
            vec![checkpoint(&Table::new(&serde_json::from_value(settings).unwrap(), host, 0).unwrap())];
        let room =
            Room::new("K7QM2XHD".parse().unwrap(), Record::restore(&stored).unwrap(), &Limits::default(), 0);
        let rng = ChaCha8Rng::seed_from_u64(1);
        let mut stage = Self { room, stored, clients: BTreeMap::new(), rng, now: 0, tickets: 0 };
        stage.enter(ANN, Intent::Play);
        stage
    }

    fn enter(&mut self, player: PlayerId, intent: Intent) {
        self.tickets += 1;
        let ticket = Ticket { player, number: self.tickets };
        let (outbox, mailbox) = mail::channel();
        self.clients.insert(player, Client { ticket, mailbox, replica: None, heard: Vec::new() });
        self.room.arrive(Arrival { ticket, name: player.to_string(), intent, outbox }, self.now);
        assert_eq!(self.deliver(), [Ok(())]);
    }

    fn disconnect(&mut self, player: PlayerId) {
        if let Some(client) = self.clients.remove(&player) {
            self.room.disconnect(client.ticket, self.now);
            assert_eq!(self.deliver(), []);
        }
    }

    fn wait(&mut self, time: Millis) {
        self.now += time;
        self.room.pass_time(self.now);
        assert_eq!(self.deliver(), []);
    }

    /// Also checks that there is exactly one reply.
    fn request(&mut self, player: PlayerId, request: Request) -> Result<(), Refusal> {
        let is_leaving = matches!(request, Request::Leave);
        let mut errand = self.room.request(self.clients[&player].ticket, request, self.now);
        while let Some(due) = errand {
            let result = due.job.run(&mut self.rng);
            errand = self.room.resume(due, result, self.now);
        }
        let [reply] = self.deliver().try_into().unwrap();
        self.clients.retain(|&other, _| other != player || !is_leaving);
        reply
    }

    /// Stores and sends what is due, and returns the replies.
    fn deliver(&mut self) -> Vec<Result<(), Refusal>> {
        let batch = self.room.take_batch();
        self.stored.extend(batch.entries);
        batch.mail.into_iter().for_each(|(outbox, mail)| outbox.send(mail));
        let mut replies = Vec::new();
        self.clients.retain(|_, client| {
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
            true
        });
        replies
    }
}

impl Client {
    fn hear(&mut self, frame: &str) {
        match serde_json::from_str(frame).unwrap() {
            ServerMessage::Snapshot(snapshot) => {
                assert!(!frame.contains("null"), "{frame}");
                self.replica = Some(Replica::new(snapshot));
            }
            ServerMessage::Diff(diff) => self.replica.as_mut().unwrap().apply(&diff).unwrap(),
            _ => {}
        }
        self.heard.push(frame.into());
    }

    fn view(&self) -> &sapper_protocol::Snapshot {
        self.replica.as_ref().unwrap().view()
    }
}
