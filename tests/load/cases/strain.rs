//! Overload tests and soak tests.

use std::path::Path;
use std::time::Duration;

use sapper_protocol::ClientMessage;
use tokio::time::{Instant, sleep, sleep_until};

use super::{MEASURED, rate, rooms};
use crate::crowd::{Crowd, all};
use crate::pair::Pair;
use crate::script::Script;
use crate::target::Target;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) async fn overload(server: &Path) {
    let unlimited = Target::sapper(server);
    let most = Crowd::gather(&unlimited, Script::Duels(8), rooms())
        .await
        .play(&unlimited, None, MEASURED / 4)
        .await
        .rate;
    drop(unlimited);

    // Raise the per-client limits, so that every refusal is caused by overload.
    let raised = ["connections-per-address", "rooms-per-minute", "messages-per-second", "message-burst"];
    let flags = raised.map(|limit| format!("--{limit}=100000"));
    let target =
        Target::sapper_in(server, tempfile::tempdir().unwrap(), &flags.each_ref().map(String::as_str));
    let mut crowd = Crowd::gather(&target, Script::Duels(8), rooms()).await;
    let run = crowd.play(&target, Some(3.0 * most), MEASURED).await;
    let refused = run.tally.refusals.get() as f64 / MEASURED.as_secs_f64();
    assert!(refused > 0.0, "the server was not overloaded");
    println!(
        "| {:.0} moves/s are due, three times its most | {:.0} made and {refused:.0} refused a second, with \"{}\"; {:.0} MiB at the peak |",
        3.0 * most,
        run.rate,
        run.tally.last_refusal.borrow(),
        target.peak_memory(),
    );
    let after = crowd.play(&target, Some(rate()), MEASURED / 4).await.tally;
    let (p99, refusals) = (after.percentile(99), after.refusals.get());
    crowd.check_after_kill(server, target).await;
    println!(
        "| The 5 s after that, at 5,000 moves/s | p99 {p99:.1} ms; {refusals} refused; after a kill every player finds the game as last seen |"
    );
}

/// Fifty rooms a second are made, played for a while, and then left or just dropped.
pub(super) async fn churn(server: &Path) {
    let (target, began) = (Target::sapper(server), Instant::now());
    sleep(Duration::from_secs(1)).await;
    let holdings = || (target.metric("tasks"), target.descriptors());
    let before = holdings();
    let come_and_go = async |lane: u32| {
        for second in 0..600 {
            sleep_until(began + Duration::from_secs(second) + Duration::from_millis(20) * lane).await;
            let mut pair = Pair::seat(&target, Script::Duels(8), second as usize).await;
            pair.advance(20 + (second as usize + 2 * lane as usize) % 100).await;
            for player in pair.players.iter_mut().filter(|_| second % 2 == 0) {
                player.must(ClientMessage::Leave).await;
            }
        }
    };
    let watch = async {
        let (mut memory, mut largest_log) = (Vec::new(), 0.0);
        for _ in 0..10 {
            for _ in 0..600 {
                sleep(MINUTE / 600).await;
                largest_log = target.write_ahead_log().max(largest_log);
            }
            memory.push(format!("{:.0}", target.memory()));
        }
        (memory.join(", "), largest_log)
    };
    let (_, (memory, largest_log)) = tokio::join!(all((0..50).map(come_and_go)), watch);
    sleep(MINUTE + Duration::from_secs(5)).await;
    println!(
        "| Ten minutes in which 30,000 rooms come and go | MiB by the minute: {memory}; the WAL {largest_log:.1} MiB at most; tasks and descriptors {before:?} before and {:?} after |",
        holdings(),
    );
    assert_eq!(holdings(), before);
}
