//! Many rooms at once.

use std::path::Path;
use std::time::Duration;

use futures_util::stream::{self, FuturesUnordered, StreamExt};
use tokio::sync::{Barrier, Semaphore};
use tokio::time::{Instant, sleep};

use crate::client::{Client, assert_same_game};
use crate::pair::{Pair, Schedule};
use crate::script::Script;
use crate::tally::Tally;
use crate::target::{RELAY_DATABASE, Target};

/// How many rooms are being set up or checked at any time.
const AT_ONCE: usize = 200;

pub(crate) struct Crowd(pub(crate) Vec<Pair>);

pub(crate) struct Run {
    pub(crate) tally: Tally,
    /// Moves made per second.
    pub(crate) rate: f64,
    /// The server's CPU time per move made.
    pub(crate) cpu_micros: f64,
}

impl Run {
    /// Whether the server answered the moves about as fast as they were offered.
    pub(crate) fn kept_up_with(&self, offered: f64) -> bool {
        self.rate > 0.95 * offered
    }

    /// Joins runs of equal length and rate into one.
    pub(crate) fn join(runs: impl Iterator<Item = Self>) -> Option<Self> {
        let runs = Vec::from_iter(runs);
        let mean = |figure: fn(&Self) -> f64| runs.iter().map(figure).sum::<f64>() / runs.len() as f64;
        let (rate, cpu_micros) = (mean(|run| run.rate), mean(|run| run.cpu_micros));
        let tally = runs.into_iter().map(|run| run.tally).reduce(|sum, next| {
            sum.add(next);
            sum
        })?;
        Some(Self { tally, rate, cpu_micros })
    }
}

impl Crowd {
    /// Sets up the rooms at staggered stages of their first round, so that round ends and checkpoints are
    /// spread evenly from the start.
    pub(crate) async fn gather(target: &Target, script: Script, rooms: usize) -> Self {
        Self::gather_within(target, script, rooms, 4 * Script::ROUND).await
    }

    /// Like [`Crowd::gather`], with the stages spread over only `moves`.
    pub(crate) async fn gather_within(target: &Target, script: Script, rooms: usize, moves: usize) -> Self {
        let turns = Semaphore::new(AT_ONCE);
        let seated = Barrier::new(rooms);
        let seat = async |number| {
            let turn = turns.acquire().await;
            let mut pair = Pair::seat(target, script, number).await;
            pair.advance(4 + number % moves).await;
            drop(turn);
            pair.listen_during(seated.wait()).await;
            pair
        };
        Self(all((0..rooms).map(seat)).await)
    }

    /// `rate` is in moves a second, spread evenly. Without one the rooms play flat out.
    pub(crate) async fn play(&mut self, target: &Target, rate: Option<f64>, time: Duration) -> Run {
        let (tally, rooms) = (Tally::default(), self.0.len());
        let began = Instant::now() + Duration::from_millis(100);
        let cpu_before = target.cpu();
        let period = rate.map(|rate| Duration::from_secs_f64(rooms as f64 / rate));
        let play = self.0.iter_mut().enumerate().map(|(number, pair)| {
            let first = began + period.unwrap_or_default().mul_f64(number as f64 / rooms as f64);
            pair.play(Schedule { first, period, end: began + time }, &tally)
        });
        all(play).await;
        let moves = tally.moves() as f64;
        let cpu = target.cpu() - cpu_before;
        Run {
            rate: moves / began.elapsed().as_secs_f64(),
            cpu_micros: cpu.as_secs_f64() * 1e6 / moves,
            tally,
        }
    }

    pub(crate) async fn idle(&mut self, time: Duration) {
        all(self.0.iter_mut().map(|pair| pair.listen_during(sleep(time)))).await;
    }

    pub(crate) async fn check_replicas(&mut self) {
        let check = async |pair: &mut Pair| {
            pair.come_to_rest().await;
            for player in &mut pair.players {
                player.check_replica().await;
            }
        };
        stream::iter(&mut self.0).for_each_concurrent(AT_ONCE, check).await;
    }

    /// Kills a relay, which must have stored every move that it answered.
    pub(crate) fn check_relay(self, target: Target) {
        let data = target.kill();
        let database = rusqlite::Connection::open(data.path().join(RELAY_DATABASE)).unwrap();
        let stored: i64 = database.query_row("SELECT count(*) FROM journal", [], |row| row.get(0)).unwrap();
        assert_eq!(stored as usize, self.0.iter().map(|pair| pair.sent).sum::<usize>());
    }

    /// Kills the server and starts it again. All players come back at once, and each must find the
    /// game as they last saw it. Returns how long that took from the kill.
    pub(crate) async fn check_after_kill(mut self, server: &Path, target: Target) -> Duration {
        stream::iter(&mut self.0).for_each_concurrent(AT_ONCE, Pair::come_to_rest).await;
        let (killed, data) = (Instant::now(), target.kill());
        let seats = self.0.into_iter().flat_map(|pair| pair.players).map(|it| (it.view().clone(), it.token));
        let seats = seats.collect::<Vec<_>>();
        let target = Target::sapper_in(server, data, &["--no-rate-limits"]);
        let come_back = async |(seen, token)| {
            let client = Client::joining(&target, &seen, token).await;
            assert_same_game(&seen, client.view());
            client
        };
        let _connected = all(seats.into_iter().map(come_back)).await;
        killed.elapsed()
    }
}

/// Runs the futures concurrently in this task.
pub(crate) async fn all<F: Future>(work: impl IntoIterator<Item = F>) -> Vec<F::Output> {
    // Opt out of Tokio's cooperative budget: once it is spent, every future would be polled in vain.
    tokio::task::unconstrained(work.into_iter().collect::<FuturesUnordered<_>>().collect()).await
}
