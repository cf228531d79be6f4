//! Sapper beside the two relays, at the default load.

use std::time::Duration;

use serde_json::json;

use super::{RATE, ROOMS};
use crate::crowd::{Crowd, Run};
use crate::script::Script;
use crate::target::Target;

const RUNS: usize = 3;

/// The server must not drop a connection that goes unread for two such runs.
const RUN: Duration = Duration::from_secs(6);

pub(super) async fn coop() {
    compare("Co-op flags", Target::sapper(), Script::Coop).await;
}

pub(super) async fn duels() {
    compare("Whole duels", Target::sapper(), Script::Duels(8)).await;
}

pub(super) async fn guide() {
    let sapper = Target::sapper().preferring(json!({"guide": true}));
    compare("Whole duels with a guide", sapper, Script::Duels(8)).await;
}

struct Contender {
    name: &'static str,
    target: Target,
    crowd: Crowd,
    runs: Vec<Run>,
}

/// The servers take turns, so that a change in the machine's speed touches all three alike.
async fn compare(case: &str, sapper: Target, script: Script) {
    let enter = async |name, target| {
        let crowd = Crowd::gather(&target, script, ROOMS).await;
        Contender { name, target, crowd, runs: Vec::new() }
    };
    let mut floor = enter("the axum relay", Target::floor()).await;
    let mut node = enter("the Node relay", Target::node()).await;
    let mut sapper = enter("Sapper", sapper).await;
    if sapper.target.preferences.is_some() && !sapper.crowd.0[0].players[0].has_guide {
        return println!("| {case} | This server sends no guide |");
    }
    for _ in 0..RUNS {
        for Contender { target, crowd, runs, .. } in [&mut sapper, &mut floor, &mut node] {
            // Answer the pings that have piled up, outside the measurement.
            crowd.idle(Duration::from_millis(200)).await;
            runs.push(crowd.play(target, Some(RATE), RUN).await);
        }
    }
    for Contender { name, target, runs, .. } in [&sapper, &floor, &node] {
        let each = |decimals, figure: fn(&Run) -> f64| list(decimals, runs.iter().map(figure));
        assert!(runs.iter().all(|run| run.tally.refusals.get() == 0));
        println!(
            "| {case}: {name} | {} µs of CPU a move; p50 {} ms; p99 {} ms; {} moves/s; {} bytes a move; {:.0} MiB |",
            each(1, |run| run.cpu_micros),
            each(1, |run| run.tally.percentile(50)),
            each(1, |run| run.tally.percentile(99)),
            each(0, |run| run.rate),
            runs[0].tally.bytes.get() / runs[0].tally.moves(),
            target.memory(),
        );
    }
    let ratios = |relay: &Contender| {
        list(2, sapper.runs.iter().zip(&relay.runs).map(|(own, other)| own.cpu_micros / other.cpu_micros))
    };
    println!("| {case}: Sapper's CPU | {} times Node's; {} times axum's |", ratios(&node), ratios(&floor));
    sapper.crowd.check_replicas().await;
    for relay in [floor, node] {
        relay.crowd.check_relay(relay.target);
    }
}

fn list(decimals: usize, figures: impl Iterator<Item = f64>) -> String {
    figures.map(|figure| format!("{figure:.decimals$}")).collect::<Vec<_>>().join(", ")
}
