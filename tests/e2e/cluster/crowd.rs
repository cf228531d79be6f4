//! Players who keep moving while a test disrupts the nodes. Each move flags a different cell, so a board
//! shows exactly which moves were applied.

use std::collections::BTreeSet;
use std::time::Duration;

use sapper_protocol::minesweeper::{FIELD, cell};
use sapper_protocol::{ErrorCode, ServerMessage};
use serde_json::json;
use tokio::sync::watch;
use tokio::task::JoinHandle;
use tokio::time::{Instant, MissedTickBehavior, interval};

use crate::support::{Connect, Player, mark, soon};

const ROOMS: usize = 6;

#[derive(Clone, Default)]
struct Log {
    /// Where the player is connected.
    address: String,
    answered: BTreeSet<usize>,
    refused: BTreeSet<usize>,
    in_doubt: usize,
}

/// The addresses that disconnected players reconnect to. If the list is empty, they stop.
type Doors = watch::Sender<Vec<String>>;

pub(super) struct Crowd {
    doors: Doors,
    logs: Vec<watch::Receiver<Log>>,
    players: Vec<JoinHandle<Player>>,
}

impl Crowd {
    /// The two players of each room connect to different addresses.
    pub(super) async fn gather(addresses: &[&str]) -> Self {
        let doors = Doors::new(addresses.iter().map(|&address| address.into()).collect());
        let mut crowd = Self { doors, logs: Vec::new(), players: Vec::new() };
        for room in 0..ROOMS {
            let [first, second] = [room, room + 1].map(|door| addresses[door % addresses.len()]);
            let host =
                first.player("ann").await.create(json!({"mode": "coop", "width": 100, "height": 100})).await;
            let guest = second.player("bob").await.join(&host.code()).await;
            for (seat, (player, address)) in [(host, first), (guest, second)].into_iter().enumerate() {
                let log = watch::Sender::new(Log { address: address.into(), ..Log::default() });
                crowd.logs.push(log.subscribe());
                crowd.players.push(tokio::spawn(play(player, seat, log, crowd.doors.clone())));
            }
        }
        crowd.all_move(None).await;
        crowd
    }

    pub(super) fn open_only(&self, addresses: impl IntoIterator<Item = impl Into<String>>) {
        self.doors.send_replace(addresses.into_iter().map(Into::into).collect());
    }

    /// Waits until everyone, but those at the address `stuck`, has made a move that was sent after
    /// this call. Returns how long that took.
    pub(super) async fn all_move(&self, stuck: Option<&str>) -> Duration {
        self.until_each(stuck, |log| log.answered.len(), 2).await
    }

    pub(super) async fn all_are_refused(&self) {
        self.until_each(None, |log| log.refused.len(), 1).await;
    }

    /// Checks that each room has one history, the same from every address. It must hold every answered move
    /// and everything that a player was shown, and no refused move.
    pub(super) async fn check(self, addresses: &[&str]) {
        self.all_move(None).await;
        self.doors.send_replace(Vec::new());
        let players =
            soon("the players to stop", futures_util::future::try_join_all(self.players)).await.unwrap();
        for (player, log) in players.iter().zip(self.logs) {
            let Log { answered, refused, in_doubt, .. } = log.borrow().clone();
            assert!(
                in_doubt <= 3,
                "no test moves a room more than three times, but {in_doubt} moves were in doubt"
            );
            let mut boards = BTreeSet::new();
            for address in addresses {
                boards.insert(flags(&address.player("eve").await.join(&player.code()).await));
            }
            let (Some(board), None) = (boards.pop_first(), boards.pop_first()) else {
                panic!("the nodes differ")
            };
            assert!(
                board.is_superset(&answered)
                    && board.is_superset(&flags(player))
                    && board.is_disjoint(&refused)
            );
        }
    }

    async fn until_each(&self, stuck: Option<&str>, count: fn(&Log) -> usize, more: usize) -> Duration {
        let began = Instant::now();
        let before = self.logs.iter().map(|log| count(&log.borrow())).collect::<Vec<_>>();
        for (mut log, before) in self.logs.iter().cloned().zip(before) {
            let is_done = |log: &Log| count(log) >= before + more || Some(&*log.address) == stuck;
            soon("every player", log.wait_for(is_done)).await.unwrap();
        }
        began.elapsed()
    }
}

fn flags(player: &Player) -> BTreeSet<usize> {
    let cells = player.view().boards[FIELD].cells().iter().enumerate();
    cells.filter(|(_, shown)| **shown == cell::FLAG).map(|(at, _)| at).collect()
}

async fn play(mut player: Player, seat: usize, log: watch::Sender<Log>, doors: Doors) -> Player {
    let mut pace = interval(Duration::from_millis(40));
    let room = player.code();
    pace.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for at in (seat..100 * 100).step_by(2) {
        pace.tick().await;
        let (open, shown) = (doors.borrow().clone(), flags(&player));
        if open.is_empty() {
            break;
        }
        match player.request(mark(at % 100, at / 100, "flag")).await {
            Some(ServerMessage::Error(refusal)) if refusal.code == ErrorCode::Internal => {
                log.send_modify(|log| log.in_doubt += 1)
            }
            Some(ServerMessage::Error(refusal)) => {
                assert_eq!(refusal.code, ErrorCode::StoreFailed, "{refusal}");
                log.send_modify(|log| _ = log.refused.insert(at));
            }
            Some(_) => log.send_modify(|log| _ = log.answered.insert(at)),
            None => {
                let address = doors.borrow().iter().cycle().nth(at).unwrap().clone();
                player = address.as_str().again(&player).await.join(&room).await;
                log.send_modify(|log| log.address = address);
            }
        }
        assert!(flags(&player).is_superset(&shown), "a move that was shown has been taken back");
    }
    player
}
