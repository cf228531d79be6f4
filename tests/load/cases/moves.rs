//! What a move costs.

use std::path::Path;
use std::time::Instant;

use super::{MEASURED, rate, rooms, scaled};
use crate::crowd::{Crowd, Run};
use crate::script::Script;
use crate::target::Target;

/// Plays, checks the replicas, and prints the row.
async fn measure(case: &str, target: &Target, script: Script, rooms: usize, rate: Option<f64>) -> Run {
    let mut crowd = Crowd::gather(target, script, rooms).await;
    let run = crowd.play(target, rate, if rate.is_some() { MEASURED } else { MEASURED / 2 }).await;
    assert!(rate.is_none_or(|offered| run.kept_up_with(offered)), "{case}: only {:.0} moves/s", run.rate);
    let Run { tally, rate, cpu_micros } = &run;
    assert_eq!(tally.refusals.get(), 0);
    println!(
        "| {case} | {rate:.0} moves/s at {cpu_micros:.1} µs of CPU; p50 {:.2} ms, p99 {:.2} ms; {} bytes a move; {:.0} MiB |",
        tally.percentile(50),
        tally.percentile(99),
        tally.bytes.get() / tally.moves(),
        target.memory(),
    );
    crowd.check_replicas().await;
    run
}

pub(super) async fn flat(server: &Path) {
    for (case, script) in
        [("Co-op flags, flat out", Script::Coop), ("Whole duels, flat out", Script::Duels(8))]
    {
        let run = measure(case, &Target::sapper(server), script, rooms(), None).await;
        println!("| | {:.0} moves/s for each core used |", 1e6 / run.cpu_micros);
    }
}

/// Few rooms, so that each makes enough moves to write checkpoints.
pub(super) async fn boards(server: &Path) {
    for side in [8, 100] {
        let case = format!("Flags set and lifted on {side}×{side}");
        let run =
            measure(&case, &Target::sapper(server), Script::Flags(side), scaled(200), Some(rate())).await;
        println!("| | The longest message has {} bytes |", run.tally.longest_message.get());
        let case = format!("Cells opened one by one on {side}×{side}");
        measure(&case, &Target::sapper(server), Script::Duels(side), scaled(200), Some(rate())).await;
    }
}

/// As close to ten times the default number of rooms as 20,000 file descriptors allow.
pub(super) async fn wide(server: &Path) {
    measure("9,900 rooms", &Target::sapper(server), Script::Duels(8), scaled(9900), Some(rate())).await;
}

pub(super) async fn million(server: &Path) {
    let data = tempfile::tempdir().unwrap();
    crate::million::fill(data.path()).await;
    let began = Instant::now();
    let target = Target::sapper_in(server, data, &["--no-rate-limits"]);
    let start_up = began.elapsed();
    measure("A million stored rounds", &target, Script::Duels(8), rooms(), Some(rate())).await;
    println!("| | The server starts in {start_up:.0?} |");
}

/// The two nodes, the database and the generator share the cores, hence the lower rate. The
/// database's own CPU is not counted.
pub(super) async fn hop(server: &Path) {
    let database = crate::postgres::Database::start();
    let node = || {
        Target::sapper_in(
            server,
            tempfile::tempdir().unwrap(),
            &["--no-rate-limits", "--database", &database.url],
        )
    };
    let mut owner = node();
    measure("On PostgreSQL, straight to the owner", &owner, Script::Duels(8), 200, Some(1000.0)).await;
    owner.other_node = Some(node().into());
    measure("On PostgreSQL, through another node", &owner, Script::Duels(8), 200, Some(1000.0)).await;
    owner.other_node = None;
    measure("On PostgreSQL, flat out", &owner, Script::Duels(8), rooms(), None).await;
}
