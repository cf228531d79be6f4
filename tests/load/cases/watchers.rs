//! What an audience costs.

use std::path::Path;
use std::time::Duration;

use sapper_protocol::Token;
use serde_json::json;
use tokio::sync::{Barrier, Semaphore};
use tokio::time::sleep;

use super::scaled;
use crate::client::Client;
use crate::crowd::{Crowd, all};
use crate::script::Script;
use crate::tally::Tally;
use crate::target::Target;

/// One round has too few moves for a p99, and the kernel counts CPU time in steps of 10 ms.
const RUNS: u32 = 3;
const MOVES_A_SECOND: u32 = 20;

/// Longer than the server holds back the news of arrivals.
const SETTLING: Duration = Duration::from_millis(1500);

/// The sums over all runs.
#[derive(Default)]
struct Cost {
    cpu: Duration,
    cpu_to_join: Duration,
    bytes: usize,
    players: Tally,
}

pub(super) async fn watchers(server: &Path) {
    let counting = || Target::sapper(server).preferring(json!({"watchers": "count"}));
    if counts_watchers(&counting()).await {
        compare("counted", counting).await;
        compare("a few named", || Target::sapper(server).preferring(json!({"watchers": "few"}))).await;
    } else {
        println!("| Watchers, counted | Skipped: this server refuses or ignores `prefer` with `watchers` |");
    }
    compare("listed", || Target::sapper(server)).await;
}

/// An `ok` proves nothing, since a server passes over preferences that it does not know.
async fn counts_watchers(target: &Target) -> bool {
    let crowd = Crowd::gather(target, Script::Duels(8), 1).await;
    let watcher = Client::joining(target, crowd.0[0].players[0].view(), Token::generate()).await;
    !watcher.view().state.room.members.contains_key(&watcher.token.player())
}

async fn compare(kind: &str, start: impl Fn() -> Target) {
    let few = measure(kind, &start, scaled(100)).await;
    let many = measure(kind, &start, scaled(1000)).await;
    println!(
        "| 1,000 against 100, {kind} | {:.1} times the CPU; {:.1} times the bytes |",
        many.cpu.div_duration_f64(few.cpu),
        many.bytes as f64 / few.bytes as f64,
    );
}

async fn measure(kind: &str, start: impl Fn() -> Target, watchers: usize) -> Cost {
    let mut cost = Cost::default();
    for _ in 0..RUNS {
        watch_a_round(start(), watchers, &mut cost).await;
    }
    println!(
        "| {watchers} watchers, {kind}, join and see one round | {} ms of CPU, {} of them to join; {:.2} MB sent; the players' p50 {:.1} ms, p99 {:.1} ms |",
        (cost.cpu / RUNS).as_millis(),
        (cost.cpu_to_join / RUNS).as_millis(),
        cost.bytes as f64 / f64::from(RUNS) / 1e6,
        cost.players.percentile(50),
        cost.players.percentile(99),
    );
    cost
}

/// With a replica for each of a thousand watchers, the load generator would be the bottleneck. So one watcher
/// keeps a replica, and the others check that they all get the same diffs.
async fn watch_a_round(target: Target, count: usize, cost: &mut Cost) {
    let mut crowd = Crowd::gather(&target, Script::Duels(8), 1).await;
    let room = crowd.0[0].players[0].view().clone();
    let players_bytes = |crowd: &Crowd| crowd.0[0].players.iter().map(|player| player.bytes).sum::<usize>();
    let (cpu_before, bytes_before) = (target.cpu(), players_bytes(&crowd));
    let door = Semaphore::new(20);
    let [arrived, settled, played, skimmed] = [(); 4].map(|()| Barrier::new(count));
    let arrive = async || {
        arrived.wait().await;
        sleep(SETTLING).await;
    };
    let watch = async |_| {
        let turn = door.acquire().await;
        let mut watcher = Client::joining(&target, &room, Token::generate()).await;
        drop(turn);
        watcher.skim_during(arrive()).await;
        settled.wait().await;
        let digest = watcher.skim_during(played.wait()).await;
        skimmed.wait().await;
        (digest, watcher)
    };
    let play = async {
        let mut watcher = Client::joining(&target, &room, Token::generate()).await;
        watcher.listen_during(crowd.0[0].listen_during(arrive())).await;
        watcher.listen_during(crowd.0[0].listen_during(settled.wait())).await;
        cost.cpu_to_join += target.cpu() - cpu_before;
        let round = Duration::from_secs(Script::ROUND as u64) / MOVES_A_SECOND;
        let run = watcher.listen_during(crowd.play(&target, Some(MOVES_A_SECOND.into()), round)).await;
        // A server that has fallen behind the schedule must still pay for the whole round.
        watcher.listen_during(crowd.0[0].advance(Script::ROUND.saturating_sub(run.tally.moves()))).await;
        crowd.0[0].come_to_rest().await;
        played.wait().await;
        skimmed.wait().await;
        cost.cpu += target.cpu() - cpu_before;
        cost.bytes += watcher.bytes + players_bytes(&crowd) - bytes_before;
        assert_eq!(crowd.0[0].players[0].view().state.game.round, room.state.game.round + 1);
        crowd.check_replicas().await;
        // Joining again sends a watcher to the end of the list, so a player's snapshot has the members to expect.
        assert_eq!(watcher.check_game().await.state.room, crowd.0[0].players[0].view().state.room);
        run.tally
    };
    let (watchers, tally) = tokio::join!(all((1..count).map(watch)), play);
    let seen @ (diffs, _) = watchers[0].0;
    assert!(diffs > tally.moves() * 8 / 10 && watchers.iter().all(|(digest, _)| *digest == seen));
    cost.bytes += watchers.iter().map(|(_, watcher)| watcher.bytes).sum::<usize>();
    cost.players.add(tally);
}
