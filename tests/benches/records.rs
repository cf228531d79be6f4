//! How long the archive takes to answer with a million rounds in it: `cargo bench --bench records`.
#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

mod million;

use std::time::Instant;

use million::{REGULAR, fill};
use sapper_games::timed_categories;
use sapper_server::store::{ReplayId, Sqlite, Store};

const RUNS: usize = 200;

async fn time(question: &str, runs: usize, ask: impl AsyncFn()) {
    let mut times = Vec::new();
    for _ in 0..runs {
        let began = Instant::now();
        ask().await;
        times.push(began.elapsed().as_secs_f64() * 1000.0);
    }
    times.sort_by(f64::total_cmp);
    println!("| {question} | {:.2} | {:.2} |", times[runs / 2], times[runs - 1]);
}

#[tokio::main]
async fn main() {
    let folder = tempfile::tempdir().unwrap();
    let room = fill(folder.path()).await;
    let store = Sqlite::open(folder.path()).unwrap();
    let archive = store.archive();
    println!("| Question | Median, ms | Slowest, ms |\n|---|---|---|");
    time("Records of a player with 100,000 rounds", RUNS, async || {
        assert_eq!(archive.records(REGULAR).await.unwrap().recent.len(), 20)
    })
    .await;
    let leaderboard = async || {
        for category in timed_categories() {
            assert_eq!(archive.leaders(category).await.unwrap().len(), 10);
        }
    };
    time("The whole leaderboard", RUNS, leaderboard).await;
    let daily = async || {
        assert!(archive.first_tries("today".into(), REGULAR, 0..10).await.unwrap().rank > Some(15_000))
    };
    time("The daily ranking, for the last of over 15,000", RUNS, daily).await;
    let my_games = async || {
        for (listing, _) in store.rooms_of(REGULAR, 0..20).await.unwrap() {
            archive.last_round(listing.room).await.unwrap().unwrap();
        }
    };
    time("My games, of a player with 1,000 rooms", RUNS, my_games).await;
    time("Finding a replay", RUNS, async || {
        drop(archive.replay(ReplayId::Round(room, None)).await.unwrap().unwrap())
    })
    .await;

    let database = rusqlite::Connection::open(folder.path().join("sapper.db")).unwrap();
    let sql = "SELECT count(*) FROM rounds WHERE instr(summary, ?)";
    let scan = async || {
        assert!(database.query_row(sql, [REGULAR.to_string()], |row| row.get::<_, u32>(0)).unwrap() > 0)
    };
    time("For comparison: counting one player's rounds without the totals", 3, scan).await;
}
