//! What a server lists and remembers: public rooms, my games, records, replays and the daily board.

use std::time::Duration;

use futures_util::future::join_all;
use sapper_protocol::minesweeper::{FIELD, mine_rows};
use sapper_protocol::{Daily, ErrorCode, Judgement, Listing, MyGame, Phase, Records, Replay, ServerMessage};
use serde_json::{Value, json};
use tokio::time::advance;

use crate::support::{Connect, Player, ROW, ServerProcess, configured, duel, embedded, mark, open};

impl Player {
    /// Sends `request`, and returns the reply's field at the JSON pointer `pointer`.
    async fn look_up<T: serde::de::DeserializeOwned>(&mut self, request: Value, pointer: &str) -> T {
        let reply = self.request(request).await.unwrap();
        assert!(!matches!(reply, ServerMessage::Error(_)), "{reply:?}");
        serde_json::from_value(json!(reply).pointer(pointer).unwrap().clone()).unwrap()
    }

    async fn rooms(&mut self) -> Vec<Listing> {
        self.look_up(json!({"type": "rooms"}), "/rooms").await
    }

    async fn games(&mut self) -> Vec<MyGame> {
        self.look_up(json!({"type": "my_games"}), "/games").await
    }

    /// Clears a board that needs no guess, by the solver's reasoning from what is shown.
    async fn sweep(&mut self) {
        use sapper_games::minefield::{VisibleBoard, hint};
        while self.result().is_none() {
            let visible = VisibleBoard::new(&self.view().boards[FIELD], self.details().mines);
            let cell = hint(&visible, &mut sapper_games::Budget::new(u64::MAX)).unwrap().cell;
            self.must(open(cell.x as usize, cell.y as usize)).await;
        }
    }
}

#[tokio::test]
async fn a_room_is_listed_only_while_it_is_public_and_a_player_is_there() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"mode": "race"})).await;
    let mut eve = server.player("eve").await;
    assert_eq!(eve.rooms().await, []);
    ann.must(json!({"type": "set_public", "public": true})).await;
    let [listing] = &eve.rooms().await[..] else { panic!() };
    assert_eq!(
        (&listing.title[..], &listing.players[0][..], listing.free_seat),
        ("race 16x16, 40 mines", "ann", true)
    );

    eve.must(json!({"type": "join", "room": listing.room, "watch": true})).await;
    assert_eq!(
        eve.refusal(json!({"type": "set_public", "public": false})).await,
        Some(ErrorCode::NotAllowed)
    );
    let absent = ann.id;
    drop(ann);
    assert_eq!(eve.until(|eve| !eve.room().members[&absent].online).await.rooms().await, []);
}

#[tokio::test]
async fn people_who_ask_for_a_quick_match_at_once_are_paired() {
    let server = ServerProcess::start(&[]).await;
    let matched = async |game: Value| {
        let mut player = server.player("someone").await;
        player.must(json!({"type": "quick_match", "game": game})).await;
        player
    };
    let flags = || json!({"kind": "minesweeper", "mode": "flags"});
    let racer = matched(json!({"kind": "minesweeper", "mode": "race"})).await;
    let players = join_all((0..6).map(|_| matched(flags()))).await;
    for player in &players {
        assert_eq!(players.iter().filter(|other| other.code() == player.code()).count(), 2);
    }
    let mut anyone = matched(Value::Null).await;
    assert_eq!(anyone.code(), racer.code());
    let alone = json!({"type": "quick_match", "game": {"kind": "minesweeper"}});
    assert_eq!(anyone.refusal(alone).await, Some(ErrorCode::BadSettings));
}

#[tokio::test]
async fn a_quick_match_is_never_on_a_given_board_in_ones_own_room_or_where_one_was_removed() {
    let server = ServerProcess::start(&[]).await;
    let mut eve = server.player("eve").await;
    let mut hosts = Vec::new();
    for (host, game) in [
        (server.player("ann").await, json!({"mode": "race", "layout": [ROW], "start": [0, 0]})),
        (server.again(&eve).await, json!({"mode": "race"})),
        (server.player("bob").await, json!({"mode": "race"})),
    ] {
        let mut host = host.create(game).await;
        host.must(json!({"type": "set_public", "public": true})).await;
        hosts.push(host);
    }
    let _guest = server.again(&eve).await.join(&hosts[2].code()).await;
    hosts[2].must(json!({"type": "remove", "player": eve.id})).await;
    assert_eq!(eve.rooms().await.len(), 3);
    eve.must(json!({"type": "quick_match"})).await;
    assert!(hosts.iter().all(|host| host.code() != eve.code()));
}

#[tokio::test]
async fn my_games_say_whose_move_it_is_and_how_the_friend_did() {
    let mut server = ServerProcess::start(&[]).await;
    let (mut ann, mut bob) = duel(&server).await;
    assert_eq!([ann.games().await[0].waits_for_me, bob.games().await[0].waits_for_me], [false, true]);
    bob.must(open(0, 0)).await;
    bob.must(open(1, 0)).await;
    bob.act("again").await;
    server.kill().await;
    server.start_again().await;

    let mut ann = server.again(&ann).await;
    let [game] = &ann.games().await[..] else { panic!() };
    let feats: Vec<_> = game.last.as_ref().unwrap().players.iter().map(|it| (&it.feat[..], it.won)).collect();
    assert_eq!(
        (game.waits_for_me, feats),
        (true, vec![("laid the mines", true), ("opened 1 cell and hit a mine", false)])
    );
    let records: Records = ann.look_up(json!({"type": "records"}), "").await;
    assert!(records.rivals.iter().map(|it| (&it.name[..], it.won, it.lost)).eq([("bob", 1, 0)]));

    let mut ann = ann.join(&bob.code()).await;
    ann.must(json!({"type": "leave"})).await;
    assert_eq!(ann.games().await, []);
}

#[tokio::test]
async fn a_replay_outlasts_checkpoints_and_a_kill_and_waits_while_its_board_is_played_again() {
    let mut server = ServerProcess::start(&["--no-rate-limits"]).await;
    let mut ann = server.player("ann").await.create(json!({"layout": [ROW]})).await;
    let last = || json!({"type": "replay"});
    for sign in ["flag", "none"].into_iter().cycle().take(300) {
        ann.must(mark(3, 0, sign)).await;
    }
    assert_eq!(ann.refusal(last()).await, Some(ErrorCode::NoSuchReplay));
    server.kill().await;
    server.start_again().await;
    let mut ann = server.again(&ann).await.join(&ann.code()).await;
    ann.must(open(0, 0)).await;
    ann.must(open(1, 0)).await;

    let replay: Replay = ann.look_up(last(), "/replay").await;
    assert!(
        replay.steps[300..]
            .iter()
            .map(|step| step.judged.unwrap())
            .eq([Judgement::Guess, Judgement::Mistake])
    );
    assert_eq!(replay.boards_after(302).unwrap(), [ann.view().boards[FIELD].clone()]);
    assert!(!json!(replay).to_string().contains(&ann.code()));

    let mut eve = server.player("eve").await;
    let by_key = json!({"type": "replay", "key": replay.round.key});
    ann.act("again").await;
    assert_eq!(
        [eve.refusal(by_key.clone()).await, ann.refusal(last()).await],
        [Some(ErrorCode::NotAllowed); 2]
    );
    ann.act("resign").await;
    assert_eq!(eve.look_up::<Replay>(by_key, "/replay").await, replay);
}

#[tokio::test]
async fn a_replay_waits_while_its_board_is_played_in_another_mode() {
    let server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"layout": [ROW]})).await;
    ann.must(open(1, 0)).await;
    let key: String = ann.look_up(json!({"type": "replay"}), "/replay/round/key").await;
    let race = json!({"kind": "minesweeper", "mode": "race", "layout": [ROW], "start": [0, 0]});
    ann.must(json!({"type": "configure", "game": race})).await;
    assert_eq!(ann.refusal(json!({"type": "replay", "key": key})).await, Some(ErrorCode::NotAllowed));
}

#[tokio::test]
async fn a_round_across_a_restart_counts_but_sets_no_time() {
    let mut server = ServerProcess::start(&["--no-rate-limits"]).await;
    let mut solo = server.player("ann").await.create(json!({"no_guess": true, "level": "expert"})).await;
    solo.must(open(4, 4)).await;
    let mut daily = server.player("bob").await.create(json!({"mode": "daily"})).await;
    daily.act("ready").await;
    server.kill().await;
    server.start_again().await;
    for before in [solo, daily] {
        let mut player = server.again(&before).await.join(&before.code()).await;
        player.sweep().await;
        let records: Records = player.look_up(json!({"type": "records"}), "").await;
        assert_eq!((records.tallies[0].won, records.tallies[0].best_ms), (1, None));
    }
}

#[tokio::test(start_paused = true)]
async fn the_leaderboard_has_only_unaided_people_on_dealt_boards() {
    let (server, _folder) = embedded(configured(|config| config.no_rate_limits = true));
    let mut ann = server.player("ann").await.create(json!({"no_guess": true})).await;
    ann.must(open(4, 4)).await;
    advance(Duration::from_secs(7)).await;
    ann.sweep().await;
    let time_ms = ann.game().clock.unwrap().elapsed_ms(0);
    let layout = mine_rows(&ann.view().boards["layout"]);

    let mut hinted = server.player("hinted").await.create(json!({"no_guess": true, "level": "expert"})).await;
    hinted.must(open(4, 4)).await;
    hinted.act("hint").await;
    hinted.sweep().await;
    server.player("given").await.create(json!({"layout": layout, "start": [4, 4]})).await.sweep().await;
    let mut racer = server.player("racer").await.create(json!({"mode": "race"})).await;
    racer.must(json!({"type": "add_bot", "strength": "easy"})).await;
    racer.act("ready").await;
    racer.until(|racer| racer.game().phase == Phase::Playing).await.sweep().await;

    let rankings: Value = racer.look_up(json!({"type": "leaderboard"}), "/rankings").await;
    assert_eq!(
        (rankings.as_array().unwrap().len(), &rankings[0]["title"]),
        (1, &json!("solo beginner no-guess"))
    );
    let [place] = &rankings[0]["places"].as_array().unwrap()[..] else { panic!("{rankings}") };
    assert_eq!((&place["name"], &place["time_ms"]), (&json!("ann"), &json!(time_ms)));
}

#[tokio::test(start_paused = true)]
async fn the_daily_board_is_one_for_all_ranks_first_attempts_and_keeps_its_replays_until_it_closes() {
    let config = || configured(|config| config.no_rate_limits = true);
    let (server, _folder) = embedded(config());
    let (other_server, _other_folder) = embedded(config());
    // Just after midnight, so that the day cannot end by itself.
    let since_midnight = std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() % 86_400;
    advance(Duration::from_secs(86_400 - since_midnight + 60)).await;
    let begin = async |player: Player| {
        let mut player = player.create(json!({"mode": "daily"})).await;
        player.act("ready").await;
        player
    };
    let mut ann = begin(server.player("ann").await).await;
    let mut bob = begin(server.player("bob").await).await;
    let start = ann.field();
    assert_eq!(bob.field(), start);
    assert_ne!(begin(other_server.player("ann").await).await.field(), start);

    let mut second_try = begin(server.again(&ann).await).await;
    second_try.sweep().await;
    assert!(!second_try.details().daily.as_ref().unwrap().first);
    ann.act("resign").await;
    advance(Duration::from_secs(5)).await;
    bob.sweep().await;
    let daily: Daily = ann.look_up(json!({"type": "daily"}), "").await;
    assert!(daily.ranking.places.iter().map(|place| &place.name).eq(["bob", "ann"]));
    assert!(daily.line.as_ref().unwrap().ends_with("and gave up, #2 of 2"), "{daily:?}");

    let replay = json!({"type": "replay", "key": daily.ranking.places[0].key});
    advance(Duration::from_secs(86_400)).await;
    let mut ann = begin(server.again(&ann).await).await;
    assert!(ann.field() != start && ann.details().daily.as_ref().unwrap().first);
    assert_eq!(ann.refusal(replay.clone()).await, Some(ErrorCode::NotAllowed));
    advance(Duration::from_secs(3600)).await;
    assert_eq!(server.player("eve").await.refusal(replay).await, None);
}
