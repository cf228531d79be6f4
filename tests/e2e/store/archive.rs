//! Finished rounds, their totals, and room summaries.

use sapper_protocol::{Entrant, Listing, Outcome, Phase, PlayerId, RoomCode, RoundSummary, Strength};
use sapper_server::store::{
    ArchivedRound, BoardAttempt, JournalEntry, PlayerResult, ReplayId, RoomSummary, RoomUpdate, Sqlite, Store,
};

use super::{HOUR_MS, Storage};

on_both!(
    totals_follow_the_rounds_and_leave_bots_out,
    second_place_beats_third,
    the_oldest_replays_go_first_and_their_records_stay,
    the_heaviest_origin_loses_its_replays_first,
    trimming_keeps_up_with_many_small_players_and_takes_no_more_than_it_must,
    the_heaviest_player_at_the_heaviest_address_loses_replays_first,
    a_day_has_one_board_and_a_player_one_first_attempt,
    a_players_rooms_are_listed_until_they_leave_or_the_room_expires,
);

const ANN: PlayerId = PlayerId::from_number(1);
const BOB: PlayerId = PlayerId::from_number(2);
const BOT: PlayerId = PlayerId::from_number(3);

fn code(letter: char) -> RoomCode {
    letter.to_string().repeat(8).parse().unwrap()
}

fn summary(room: RoomCode, people: &[(PlayerId, bool)]) -> RoomSummary {
    let (game, title) = ("duel".into(), "a duel".into());
    let listing = Listing { room, game, title, phase: Phase::Laying, players: Vec::new(), free_seat: false };
    RoomSummary { listing, people: people.into(), guarded_board: None, due_ms: None }
}

/// Builds a round. Each player comes with their winning time, or `None` for a loss.
fn round(number: u32, players: &[(PlayerId, Option<u64>)]) -> ArchivedRound {
    let result = |&(player, time_ms): &(PlayerId, Option<u64>)| {
        let name = format!("as of {number}");
        let bot = (player == BOT).then_some(Strength::Easy);
        let entrant = Entrant { player, name, bot, won: time_ms.is_some(), feat: String::new() };
        PlayerResult {
            bv3: None,
            stake: sapper_games::Stake::Round,
            entrant,
            time_ms,
            rank_key: time_ms.unwrap_or(u32::MAX.into()),
        }
    };
    let key = format!("key{number}");
    let game = "race".into();
    let title = "a race".into();
    ArchivedRound {
        number,
        summary: RoundSummary {
            key,
            game,
            title,
            ended_ms: 0,
            outcome: Outcome::Cleared,
            players: Vec::new(),
        },
        category: Some("race expert".into()),
        is_contest: true,
        ranked_on: None,
        results: players.iter().map(result).collect(),
        replay: format!("replay {number:03}"),
        puzzle: None,
        mine_hit: None,
        origin: 0,
        opens_ms: 0,
    }
}

async fn make_room(store: &dyn Store, summary: RoomSummary, now: u64) {
    let checkpoint = JournalEntry { format: 1, is_checkpoint: true, body: String::new() };
    assert_eq!(store.create(summary.listing.room, checkpoint, summary, now).await, Ok(true));
}

async fn finish(store: &dyn Store, room: RoomCode, rounds: impl Into<Vec<ArchivedRound>>) {
    store.append(room, RoomUpdate { rounds: rounds.into(), ..RoomUpdate::default() }, 0).await.unwrap();
}

async fn store(storage: &Storage) -> Box<dyn Store> {
    let store = storage.open().await;
    make_room(&*store, summary(code('A'), &[]), 0).await;
    store
}

async fn totals_follow_the_rounds_and_leave_bots_out(storage: &Storage) {
    let store = store(storage).await;
    let times = [(Some(50), None), (Some(30), None), (None, Some(40)), (None, None), (Some(45), None)];
    let rounds =
        times.into_iter().zip(1..).map(|((ann, bob), number)| round(number, &[(ANN, ann), (BOB, bob)]));
    finish(&*store, code('A'), rounds.collect::<Vec<_>>()).await;
    finish(&*store, code('A'), [round(5, &[(ANN, Some(1))]), round(6, &[(BOB, None), (BOT, Some(1))])]).await;

    let records = store.archive().records(ANN).await.unwrap();
    let [tally] = &records.tallies[..] else { panic!("{records:?}") };
    assert_eq!((tally.played, tally.won, tally.streak, tally.best_streak), (5, 3, 1, 2));
    assert_eq!((tally.best_ms, tally.best_key.as_deref()), (Some(30), Some("key2")));
    assert!(records.rivals.iter().map(|it| (it.player, it.won, it.lost, it.drawn)).eq([(BOB, 3, 1, 1)]));
    assert!(records.recent.iter().map(|round| &round.key).eq(["key5", "key4", "key3", "key2", "key1"]));
    assert!(store.archive().records(BOB).await.unwrap().rivals.iter().map(|it| it.player).eq([BOT, ANN]));

    let leaders = store.archive().leaders("race expert".into()).await.unwrap();
    assert!(
        leaders
            .iter()
            .map(|storage| (storage.player, &storage.name[..]))
            .eq([(ANN, "as of 2"), (BOB, "as of 3")])
    );
    assert_eq!(store.archive().last_round(code('A')).await.unwrap().unwrap().key, "key6");
}

async fn second_place_beats_third(storage: &Storage) {
    let store = store(storage).await;
    let mut race = round(1, &[(BOT, Some(5)), (ANN, None), (BOB, None)]);
    race.results[2].rank_key += 1;
    finish(&*store, code('A'), [race]).await;
    let mut rivals = store.archive().records(ANN).await.unwrap().rivals;
    rivals.sort_by_key(|rival| rival.player);
    assert!(rivals.iter().map(|it| (it.won, it.lost, it.drawn)).eq([(1, 0, 0), (0, 1, 0)]));
}

async fn the_oldest_replays_go_first_and_their_records_stay(storage: &Storage) {
    let store = store(storage).await;
    finish(&*store, code('A'), (1..=5).map(|number| round(number, &[(ANN, Some(9))])).collect::<Vec<_>>())
        .await;
    assert_eq!(store.archive().trim_replays(20).await, Ok(3));
    let body = async |id| {
        store.archive().replay_body(&store.archive().replay(id).await.unwrap()?.key).await.unwrap()
    };
    assert_eq!(body(ReplayId::Key("key3".into())).await, None);
    assert_eq!(body(ReplayId::Round(code('A'), Some(4))).await.unwrap(), "replay 004");
    assert_eq!(body(ReplayId::Round(code('A'), None)).await.unwrap(), "replay 005");
    assert_eq!(store.archive().records(ANN).await.unwrap().tallies[0].played, 5);
}

async fn the_heaviest_origin_loses_its_replays_first(storage: &Storage) {
    let store = store(storage).await;
    let of_origin =
        |number| ArchivedRound { origin: i64::from(number > 2), ..round(number, &[(ANN, Some(9))]) };
    finish(&*store, code('A'), (1..=9).map(of_origin).collect::<Vec<_>>()).await;
    assert_eq!(store.archive().trim_replays(50).await, Ok(4));
    let mut kept = Vec::new();
    for number in 1..=9 {
        kept.extend(store.archive().replay_body(&format!("key{number}")).await.unwrap().map(|_| number));
    }
    assert_eq!(kept, [1, 2, 7, 8, 9]);
}

async fn the_heaviest_player_at_the_heaviest_address_loses_replays_first(storage: &Storage) {
    let store = store(storage).await;
    // Address 1 has the heaviest player of all, but the three players at address 2 have more together.
    let owners = [(1, 0), (1, 0), (1, 0), (1, 0), (2, 1), (2, 2), (2, 2), (2, 2), (2, 3), (2, 3)];
    let rounds = (1..).zip(owners).map(|(number, (address, player))| ArchivedRound {
        origin: address + (player << 47),
        ..round(number, &[(ANN, Some(9))])
    });
    finish(&*store, code('A'), rounds.collect::<Vec<_>>()).await;
    assert_eq!(store.archive().trim_replays(90).await, Ok(1));
    assert_eq!(store.archive().replay_body("key6").await, Ok(None));
}

async fn trimming_keeps_up_with_many_small_players_and_takes_no_more_than_it_must(storage: &Storage) {
    let store = store(storage).await;
    let of_own_player =
        |number| ArchivedRound { origin: i64::from(number) << 47, ..round(number, &[(ANN, Some(9))]) };
    finish(&*store, code('A'), (1..=90).map(of_own_player).collect::<Vec<_>>()).await;
    assert_eq!(store.archive().trim_replays(890).await, Ok(1));
    assert_eq!(store.archive().trim_replays(100).await, Ok(79));
    assert_eq!(store.archive().trim_replays(100).await, Ok(0));
}

async fn a_day_has_one_board_and_a_player_one_first_attempt(storage: &Storage) {
    let store = store(storage).await;
    let enter = async |player, round, board: &str| {
        let entry = BoardAttempt { day: "day".into(), player, room: code('A'), round };
        store.archive().enter_daily(entry, board.into()).await.unwrap()
    };
    let entered = [
        enter(ANN, 1, "a").await,
        enter(ANN, 1, "b").await,
        enter(ANN, 2, "c").await,
        enter(BOB, 3, "d").await,
    ];
    assert_eq!(entered, [true, true, false, true].map(|is_first| ("a".into(), is_first)));

    let ranked = |number, player, time_ms| ArchivedRound {
        ranked_on: Some("day".into()),
        ..round(number, &[(player, time_ms)])
    };
    finish(&*store, code('A'), [ranked(1, ANN, None), ranked(3, BOB, Some(70))]).await;
    let standing = store.archive().first_tries("day".into(), ANN, 0..10).await.unwrap();
    assert!(standing.places.iter().map(|storage| storage.player).eq([BOB, ANN]));
    assert_eq!((standing.entrants, standing.rank, standing.own.unwrap().key), (2, Some(2), "key1".into()));
    assert_eq!(store.archive().first_tries("other".into(), ANN, 0..10).await, Ok(Default::default()));
}

async fn a_players_rooms_are_listed_until_they_leave_or_the_room_expires(storage: &Storage) {
    let store = store(storage).await;
    for (letter, is_awaited, hour) in [('B', false, 1), ('C', true, 2), ('D', false, 3), ('E', true, 4)] {
        make_room(&*store, summary(code(letter), &[(ANN, is_awaited)]), hour * HOUR_MS).await;
    }
    let left = RoomUpdate { summary: Some(summary(code('E'), &[(BOB, true)])), ..RoomUpdate::default() };
    store.append(code('E'), left, 5 * HOUR_MS).await.unwrap();
    let rooms =
        async || store.rooms_of(ANN, 0..20).await.unwrap().into_iter().map(|(listing, _)| listing.room);
    assert!(rooms().await.eq(['C', 'D', 'B'].map(code)));
    store.expire(3 * HOUR_MS).await.unwrap();
    make_room(&*store, summary(code('F'), &[]), 0).await;
    assert!(rooms().await.eq([code('D')]));
}

#[tokio::test]
async fn stores_of_their_own_can_share_an_archive() {
    let folder = tempfile::tempdir().unwrap();
    let open =
        |name| Sqlite::open_with_archive(&folder.path().join(name), &folder.path().join("shared")).unwrap();
    let stores = [open("one"), open("two")];
    for ((store, letter), number) in stores.iter().zip(['A', 'B']).zip(1..) {
        make_room(store, summary(code(letter), &[]), 0).await;
        finish(store, code(letter), [round(number, &[(ANN, None)])]).await;
    }
    let alone = Sqlite::open_archive(&folder.path().join("shared")).unwrap();
    assert_eq!(alone.archive().records(ANN).await.unwrap().tallies[0].played, 2);
}
