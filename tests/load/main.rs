//! Load tests of Sapper, with two durable relays as baselines: `cargo bench --bench load`, or add
//! `-- coop idle` to pick cases. Under `cargo test` it runs briefly, only for its checks. It needs Linux.
#![expect(clippy::unwrap_used, clippy::panic, reason = "a benchmark fails by panicking")]

#[path = "../benches/million.rs"]
mod million;
#[path = "../e2e/support/postgres.rs"]
mod postgres;

mod cases;
mod client;
mod crowd;
mod pair;
mod relay;
mod script;
mod tally;
mod target;

use std::path::Path;
use std::time::Duration;

use crowd::Crowd;
use script::Script;
use serde_json::json;
use target::{BUILT_SERVER, Target};

fn main() {
    let (flags, names): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    if flags == ["--be-the-relay"] {
        return relay::run(&names[0]);
    }
    // Use one thread, so that on two cores the server has the other.
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    if flags.iter().any(|flag| flag == "--bench") {
        rlimit::increase_nofile_limit(20_000).unwrap();
        runtime.block_on(cases::run(&names));
    } else if cfg!(target_os = "linux") && flags.iter().all(|flag| flag != "--list") {
        runtime.block_on(check_briefly());
    }
}

async fn check_briefly() {
    let server = Path::new(BUILT_SERVER);
    let guided = Target::sapper(server).preferring(json!({"guide": true}));
    for (target, script) in
        [(Target::floor(), Script::Coop), (Target::sapper(server), Script::Coop), (guided, Script::Duels(8))]
    {
        let mut crowd = Crowd::gather(&target, script, 20).await;
        assert_eq!(crowd.0[0].players[0].has_guide, target.preferences.is_some());
        for rate in [Some(1000.0), None] {
            let run = crowd.play(&target, rate, Duration::from_millis(700)).await;
            assert!(run.tally.moves() > 0 && run.tally.refusals.get() == 0);
        }
        if target.is_relay {
            crowd.check_relay(target);
        } else {
            crowd.check_replicas().await;
            crowd.check_after_kill(server, target).await;
        }
    }
    println!("the load generator's replicas equal the server's views, also after a kill");
}
