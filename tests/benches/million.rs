//! A database with a million finished rounds in it.

use std::path::Path;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sapper_games::timed_categories;
use sapper_protocol::{Entrant, Listing, Outcome, Phase, PlayerId, RoomCode, RoundSummary};
use sapper_server::store::{
    ArchivedRound, BoardAttempt, JournalEntry, PlayerResult, RoomSummary, RoomUpdate, Sqlite, Store,
};

const ROOMS: u32 = 10_000;
const ROUNDS_PER_ROOM: u32 = 100;
const PLAYERS: u64 = 50_000;

/// A player who has a seat in every tenth room, and comes last on the daily board.
pub(crate) const REGULAR: PlayerId = PlayerId::from_number(0);

fn round(number: u32, players: [PlayerId; 2], rng: &mut ChaCha8Rng) -> ArchivedRound {
    let winner = rng.random_range(..2usize);
    let time_ms = rng.random_range(5000..500_000);
    let results = [0, 1].map(|seat| {
        let (player, won) = (players[seat], seat == winner);
        let entrant =
            Entrant { player, name: "someone".into(), bot: None, won, feat: "cleared it in 42.3 s".into() };
        PlayerResult {
            bv3: None,
            stake: sapper_games::Stake::Round,
            entrant,
            time_ms: won.then_some(time_ms),
            rank_key: if player == REGULAR { 1 << 40 } else { time_ms },
        }
    });
    let key = format!("{:020x}", rng.random::<u64>());
    let game = "race".into();
    let title = "race 16x16, 40 mines".into();
    let players = results.iter().map(|result| result.entrant.clone()).collect();
    ArchivedRound {
        number,
        summary: RoundSummary { key, game, title, ended_ms: 0, outcome: Outcome::Cleared, players },
        category: timed_categories().into_iter().nth(rng.random_range(..9)),
        is_contest: true,
        ranked_on: (number == 0).then(|| "today".into()),
        results: results.into(),
        replay: "x".repeat(200),
        puzzle: None,
        mine_hit: None,
        origin: 0,
        opens_ms: 0,
    }
}

/// Fills a database in `folder`, and returns the last room's code.
pub(crate) async fn fill(folder: &Path) -> RoomCode {
    let store = Sqlite::open(folder).unwrap();
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut room = RoomCode::generate(|_| 0);
    for index in 0..ROOMS {
        room = RoomCode::generate(|bound| rng.random_range(..bound));
        let [even, odd] =
            [0, 1].map(|seat| PlayerId::from_number(2 * rng.random_range(1..PLAYERS / 2) + seat));
        let players = [if index % 10 == 0 { REGULAR } else { even }, odd];
        let listing = Listing {
            room,
            game: "race".into(),
            title: "race".into(),
            phase: Phase::Over,
            players: Vec::new(),
            free_seat: true,
        };
        let summary = RoomSummary {
            listing,
            people: vec![(players[0], index % 7 == 0)],
            guarded_board: None,
            due_ms: None,
        };
        store
            .create(
                room,
                JournalEntry { format: 1, is_checkpoint: true, body: String::new() },
                summary,
                index.into(),
            )
            .await
            .unwrap();
        for player in players {
            store
                .archive()
                .enter_daily(BoardAttempt { day: "today".into(), player, room, round: 0 }, String::new())
                .await
                .unwrap();
        }
        let rounds = (0..ROUNDS_PER_ROOM).map(|number| round(number, players, rng)).collect();
        store.append(room, RoomUpdate { rounds, ..RoomUpdate::default() }, index.into()).await.unwrap();
    }
    store.close().await;
    room
}
