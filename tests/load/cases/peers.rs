//! Sapper beside the two relays, at the default load.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::json;

use super::{rate, rooms};
use crate::crowd::{Crowd, Run, all};
use crate::script::Script;
use crate::target::Target;

const RUNS: usize = 3;

/// A run is made of this many turns. The machine's speed changes within seconds, so each turn is short.
const TURNS: usize = 5;
const TURN: Duration = Duration::from_secs(1);

pub(super) async fn coop(servers: &[PathBuf]) {
    compare(servers, Script::Coop, false).await;
}

pub(super) async fn duels(servers: &[PathBuf]) {
    compare(servers, Script::Duels(8), false).await;
}

/// Whole duels, with the `prefer` that the page sends.
pub(super) async fn guide(servers: &[PathBuf]) {
    compare(servers, Script::Duels(8), true).await;
}

struct Contender {
    name: String,
    target: Target,
    crowd: Crowd,
    runs: Vec<Run>,
}

/// The servers take turns, so that a change in the machine's speed touches them all alike.
async fn compare(servers: &[PathBuf], script: Script, wants_guide: bool) {
    let mut targets =
        vec![("axum relay".to_owned(), Target::floor()), ("Node relay".to_owned(), Target::node())];
    for server in servers {
        let name = if servers.len() > 1 { server.display().to_string() } else { "Sapper".to_owned() };
        let target = Target::sapper(server);
        targets.push((name, if wants_guide { target.preferring(json!({"guide": true})) } else { target }));
    }
    let mut contenders = Vec::new();
    for (name, target) in targets {
        if target.preferences.is_some() && !Crowd::gather(&target, script, 1).await.0[0].players[0].has_guide
        {
            println!("{name} sends no guide, and is left out.\n");
            continue;
        }
        // A relay has no checkpoints to spread, so one round of stages is enough.
        let stages = if target.is_relay { Script::ROUND } else { 4 * Script::ROUND };
        let crowd = keep_alive(&mut contenders, Crowd::gather_within(&target, script, rooms(), stages)).await;
        contenders.push(Contender { name, target, crowd, runs: Vec::new() });
    }
    for _ in 0..RUNS * TURNS * contenders.len() {
        let mut next = contenders.remove(0);
        next.runs.push(keep_alive(&mut contenders, next.crowd.play(&next.target, Some(rate()), TURN)).await);
        contenders.push(next);
    }
    for Contender { runs, .. } in &mut contenders {
        let mut turns = std::mem::take(runs).into_iter();
        runs.extend(std::iter::from_fn(|| Run::join(turns.by_ref().take(TURNS))));
    }
    print_table(&contenders);
    while let Some(Contender { target, mut crowd, .. }) = contenders.pop() {
        if target.is_relay {
            crowd.check_relay(target);
        } else {
            keep_alive(&mut contenders, crowd.check_replicas()).await;
        }
    }
}

/// Answers the waiting servers' pings until `work` is done, since Sapper drops a silent connection.
async fn keep_alive<T>(waiting: &mut [Contender], work: impl Future<Output = T>) -> T {
    let pairs = waiting.iter_mut().flat_map(|contender| &mut contender.crowd.0);
    let listen = all(pairs.map(|pair| pair.listen_during(std::future::pending::<()>())));
    let mut work = std::pin::pin!(work);
    tokio::select! {
        done = &mut work => done,
        _ = listen => work.await,
    }
}

/// A cell lists the runs in order, and a ratio compares runs that took turns.
fn print_table(contenders: &[Contender]) {
    let [floor, node, ..] = contenders else { unreachable!() };
    println!(
        "| Server | CPU a move, µs | × Node | × axum | p50, ms | p99, ms | Moves/s | Bytes a move | MiB |"
    );
    println!("|---|---|---|---|---|---|---|---|---|");
    for Contender { name, target, runs, .. } in contenders {
        assert!(runs.iter().all(|run| run.tally.refusals.get() == 0), "{name} refused moves");
        assert!(runs.iter().all(|run| run.kept_up_with(rate())), "{name} fell behind the schedule");
        let each = |decimals, figure: fn(&Run) -> f64| list(decimals, runs.iter().map(figure));
        let ratios = |relay: &Contender| {
            list(2, runs.iter().zip(&relay.runs).map(|(own, other)| own.cpu_micros / other.cpu_micros))
        };
        println!(
            "| {name} | {} | {} | {} | {} | {} | {} | {} | {:.0} |",
            each(1, |run| run.cpu_micros),
            ratios(node),
            ratios(floor),
            each(1, |run| run.tally.percentile(50)),
            each(1, |run| run.tally.percentile(99)),
            each(0, |run| run.rate),
            runs[0].tally.bytes.get() / runs[0].tally.moves(),
            target.memory(),
        );
    }
}

fn list(decimals: usize, figures: impl Iterator<Item = f64>) -> String {
    figures.map(|figure| format!("{figure:.decimals$}")).collect::<Vec<_>>().join(", ")
}
