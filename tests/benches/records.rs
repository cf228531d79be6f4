//! How long the archive takes to answer with a million rounds in it: `cargo bench --bench records`.
#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::time::Instant;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sapper_games::timed_categories;
use sapper_protocol::{Entrant, Listing, Outcome, Phase, PlayerId, RoomCode, RoundSummary};
use sapper_server::store::{Card, Change, DailyEntry, Entry, ReplayName, Round, Showing, Sqlite, Store};

const ROOMS: u32 = 10_000;
const ROUNDS_PER_ROOM: u32 = 100;
const PLAYERS: u64 = 50_000;
const RUNS: usize = 200;

/// Has a seat in every tenth room, and comes last on the daily board.
const REGULAR: PlayerId = PlayerId::from_number(0);

fn round(number: u32, players: [PlayerId; 2], rng: &mut ChaCha8Rng) -> Round {
    let (winner, time_ms) = (rng.random_range(..2usize), rng.random_range(5000..500_000));
    let showings = [0, 1].map(|seat| {
        let (player, won) = (players[seat], seat == winner);
        let entrant =
            Entrant { player, name: "someone".into(), bot: None, won, feat: "cleared it in 42.3 s".into() };
        Showing {
            entrant,
            time_ms: won.then_some(time_ms),
            demerit: if player == REGULAR { 1 << 40 } else { time_ms },
        }
    });
    let (key, game, title) =
        (format!("{:020x}", rng.random::<u64>()), "race".into(), "race 16x16, 40 mines".into());
    let players = showings.iter().map(|showing| showing.entrant.clone()).collect();
    Round {
        number,
        summary: RoundSummary { key, game, title, ended_ms: 0, outcome: Outcome::Cleared, players },
        category: timed_categories().into_iter().nth(rng.random_range(..9)),
        is_contest: true,
        ranked_on: (number == 0).then(|| "today".into()),
        showings: showings.into(),
        replay: "x".repeat(200),
        opens_ms: 0,
    }
}

async fn fill(store: &Sqlite) -> RoomCode {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut room = RoomCode::generate(|_| 0);
    for index in 0..ROOMS {
        room = RoomCode::generate(|bound| rng.random_range(..bound));
        let mut anyone = || PlayerId::from_number(rng.random_range(1..PLAYERS));
        let players = [if index % 10 == 0 { REGULAR } else { anyone() }, anyone()];
        let listing = Listing {
            room,
            game: "race".into(),
            title: "race".into(),
            phase: Phase::Over,
            players: Vec::new(),
            free_seat: true,
        };
        let card = Card { listing, people: vec![(players[0], index % 7 == 0)], guarded_board: None };
        store
            .create(room, Entry { format: 1, is_checkpoint: true, body: String::new() }, card, index.into())
            .await
            .unwrap();
        for player in players {
            store
                .archive()
                .enter_daily(DailyEntry { day: "today".into(), player, room, round: 0 }, String::new())
                .await
                .unwrap();
        }
        let rounds = (0..ROUNDS_PER_ROOM).map(|number| round(number, players, rng)).collect();
        store.append(room, Change { rounds, ..Change::default() }, index.into()).await.unwrap();
    }
    room
}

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
    let store = Sqlite::open(folder.path()).unwrap();
    let room = fill(&store).await;
    store.close().await;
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
    let daily =
        async || assert!(archive.daily_standing("today".into(), REGULAR).await.unwrap().rank > Some(15_000));
    time("The daily ranking, for the last of over 15,000", RUNS, daily).await;
    let my_games = async || {
        for (listing, _) in store.rooms_of(REGULAR).await.unwrap() {
            archive.last_round(listing.room).await.unwrap().unwrap();
        }
    };
    time("My games, of a player with 1,000 rooms", RUNS, my_games).await;
    time("Finding a replay", RUNS, async || {
        drop(archive.replay(ReplayName::Round(room, None)).await.unwrap().unwrap())
    })
    .await;

    let database = rusqlite::Connection::open(folder.path().join("sapper.db")).unwrap();
    let sql = "SELECT count(*) FROM rounds WHERE instr(summary, ?)";
    let scan = async || {
        assert!(database.query_row(sql, [REGULAR.to_string()], |row| row.get::<_, u32>(0)).unwrap() > 0)
    };
    time("For comparison: counting one player's rounds without the totals", 3, scan).await;
}
