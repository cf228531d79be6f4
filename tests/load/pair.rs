//! The two players of one room, who move on a schedule whether or not the server keeps up.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::time::Duration;

use sapper_protocol::{Action, ClientMessage, RequestId, ServerMessage, Token};
use tokio::time::{Instant, sleep_until};

use crate::client::{Client, Received, TIMEOUT};
use crate::script::{Script, Step, Steps};
use crate::tally::Tally;
use crate::target::Target;

pub(crate) struct Pair {
    pub(crate) players: [Client; 2],
    pub(crate) sent: usize,
    steps: Peekable<Steps>,
    /// Refused steps, which are sent again before any new one.
    refused: VecDeque<Step>,
    unanswered: VecDeque<(RequestId, Instant, Step)>,
}

#[derive(Clone, Copy)]
pub(crate) struct Schedule {
    pub(crate) first: Instant,
    /// The time between moves. With `None`, each move is made as soon as the last is answered.
    pub(crate) period: Option<Duration>,
    pub(crate) end: Instant,
}

impl Pair {
    pub(crate) async fn seat(target: &Target, script: Script, number: usize) -> Self {
        let players = if target.is_relay {
            let host = Client::connect(target.address, number).await;
            let mut guest = Client::connect(target.address, number).await;
            // Both get every move with its id, and must not take the other's for their own.
            guest.last_id = 100_000;
            [host, guest]
        } else {
            let host = Client::creating(target, script.settings()).await;
            let guest = Client::joining(target, host.view(), Token::generate()).await;
            let mut players = [host, guest];
            if let Some(door) = &target.other_node {
                for player in &mut players {
                    *player = Client::joining(door, player.view(), player.token.clone()).await;
                }
            }
            players
        };
        Self {
            players,
            sent: 0,
            steps: script.steps(number).peekable(),
            refused: VecDeque::new(),
            unanswered: VecDeque::new(),
        }
    }

    /// Makes `count` moves that are not measured.
    pub(crate) async fn advance(&mut self, count: usize) {
        for _ in 0..count {
            self.send(Instant::now()).await;
            self.flush().await;
            self.settle(&Tally::default()).await;
        }
    }

    /// A move is timed from when it was due, however late it could be sent.
    pub(crate) async fn play(&mut self, Schedule { first, period, end }: Schedule, tally: &Tally) {
        let mut due = first;
        let mut timer = Box::pin(sleep_until(first));
        while due < end && Instant::now() < end {
            let is_free = if period.is_some() { self.may_send() } else { self.unanswered.is_empty() };
            if is_free && due <= Instant::now() {
                while self.may_send() && due <= Instant::now() {
                    self.send(if period.is_some() { due } else { Instant::now() }).await;
                    let Some(period) = period else { break };
                    due += period;
                }
                self.flush().await;
                timer.as_mut().reset(if period.is_some() { due } else { end });
                continue;
            }
            tokio::select! {
                biased;
                (seat, heard) = hear(&mut self.players) => self.note(seat, heard, tally),
                () = &mut timer => if !self.may_send() {
                    timer.as_mut().reset(end);
                },
            }
        }
        self.settle(tally).await;
    }

    /// Gets the room to a state with no verdict pending, so that its views stop changing.
    pub(crate) async fn come_to_rest(&mut self) {
        let is_judged_soon =
            self.refused.front().or(self.steps.peek()).is_some_and(|step| step.action == Action::Seal);
        self.advance(is_judged_soon.into()).await;
        for player in &mut self.players {
            player.catch_up().await;
        }
    }

    pub(crate) async fn listen_during<T>(&mut self, work: impl Future<Output = T>) -> T {
        let [one, other] = &mut self.players;
        one.listen_during(other.listen_during(work)).await
    }

    fn may_send(&mut self) -> bool {
        self.unanswered.is_empty() || !self.refused.front().or(self.steps.peek()).unwrap().waits
    }

    async fn send(&mut self, since: Instant) {
        let step = self.refused.pop_front().or_else(|| self.steps.next()).unwrap();
        let id = self.players[step.seat].queue(ClientMessage::Act { action: step.action.clone() }).await;
        self.sent += 1;
        self.unanswered.push_back((id, since, step));
    }

    async fn flush(&mut self) {
        self.players[self.unanswered.back().unwrap().2.seat].flush().await;
    }

    async fn settle(&mut self, tally: &Tally) {
        while !self.unanswered.is_empty() {
            let (seat, heard) = tokio::time::timeout(TIMEOUT, hear(&mut self.players)).await.unwrap();
            self.note(seat, heard, tally);
        }
    }

    fn note(&mut self, seat: usize, Received { id, message, bytes }: Received, tally: &Tally) {
        tally.count_message(bytes);
        let answered = self.unanswered.pop_front_if(|(sent, _, step)| Some(*sent) == id && step.seat == seat);
        match (answered, message) {
            (Some((.., step)), ServerMessage::Error(refusal)) => {
                tally.count_refusal(refusal);
                self.refused.push_back(step);
            }
            (Some((_, since, _)), _) => tally.count_move(since.elapsed()),
            (None, _) => {}
        }
    }
}

async fn hear([one, other]: &mut [Client; 2]) -> (usize, Received) {
    tokio::select! {
        heard = one.hear() => (0, heard),
        heard = other.hear() => (1, heard),
    }
}
