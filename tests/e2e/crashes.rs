//! What is left after `kill -9`, a full disk, and an upgrade.

use std::sync::Arc;

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use sapper_protocol::minesweeper::{FIELD, LAYOUT, mine_rows};
use sapper_protocol::{Outcome, Phase, Role, ServerMessage};
use serde_json::json;
use tokio::sync::Semaphore;

use crate::support::{Connect, Player, ServerProcess, duel, open};

const SIDE: usize = 100;

/// Opens one cell after another from `next` on until the server dies, and returns how far it got.
async fn sweep_on(mut player: Player, mut next: usize, answers: Arc<Semaphore>) -> (Player, usize) {
    while let Some(reply) = player.request(open(next % SIDE, next / SIDE)).await {
        assert!(matches!(reply, ServerMessage::Diff(_)), "{reply:?}");
        answers.add_permits(1);
        next += 1;
    }
    (player, next)
}

/// `SAPPER_KILLS` sets the number of rounds.
#[tokio::test(flavor = "multi_thread")]
async fn no_answered_move_is_lost_to_a_kill_under_concurrent_play() {
    let kills = std::env::var("SAPPER_KILLS").map_or(5, |kills| kills.parse().unwrap());
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    let mut server = ServerProcess::start(&["--no-rate-limits"]).await;
    let (mut rooms, mut moves) = (Vec::new(), 0);
    for _ in 0..kills {
        // A long run would clear the boards, so those that are half swept make way for new ones.
        rooms.retain(|&(_, next)| next < SIDE * SIDE / 2);
        while rooms.len() < 12 {
            let settings = json!({"layout": vec![".".repeat(SIDE); SIDE], "cascade": false});
            rooms.push((server.player("ann").await.create(settings).await, 0));
        }
        moves -= rooms.iter().map(|room| room.1).sum::<usize>();
        let answers = Arc::new(Semaphore::new(0));
        let sweeps: Vec<_> = rooms
            .drain(..)
            .map(|(player, next)| tokio::spawn(sweep_on(player, next, answers.clone())))
            .collect();
        answers.acquire_many(rng.random_range(1..600)).await.unwrap().forget();
        server.kill().await;
        server.start_again().await;
        for sweep in sweeps {
            let (before, answered) = sweep.await.unwrap();
            let after = server.again(&before).await.join(&before.code()).await;
            let stored = after.view().boards[FIELD].cells().iter().take_while(|&&cell| cell == b'0').count();
            // The one move that was under way may have been stored too.
            assert!(
                stored == answered || stored == answered + 1,
                "{answered} were answered, {stored} stored"
            );
            moves += stored;
            rooms.push((after, stored));
        }
    }
    println!("{kills} kills, {moves} moves, none lost");
}

#[tokio::test]
async fn a_draft_its_undo_and_a_dealt_board_survive_a_kill() {
    let mut server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"mode": "duel", "fair": false})).await;
    ann.act("fill").await;
    let mut bob = server.player("bob").await.create(json!({"level": "expert"})).await;
    bob.must(open(9, 9)).await;
    server.kill().await;
    server.start_again().await;

    assert_eq!(server.again(&bob).await.join(&bob.code()).await.field(), bob.field());
    let mut back = server.again(&ann).await.join(&ann.code()).await;
    assert_eq!(back.view().boards, ann.view().boards);
    back.act("undo").await;
    assert!(!back.view().boards[LAYOUT].cells().contains(&b'*'));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_full_disk_fails_moves_and_health_until_there_is_room_again() {
    use rustix::process::{Pid, Resource, Rlimit, prlimit};
    use sapper_protocol::ErrorCode;

    use crate::support::http_get;

    let server = ServerProcess::start(&[]).await;
    let pid = Pid::from_raw(server.pid().cast_signed());
    let allow_bytes = |current| prlimit(pid, Resource::Fsize, Rlimit { current, maximum: None }).unwrap();
    let (mut ann, mut bob) = duel(&server).await;
    bob.must(open(0, 0)).await;

    allow_bytes(Some(0));
    for _ in 0..2 {
        assert_eq!(bob.refusal(open(1, 0)).await, Some(ErrorCode::StoreFailed));
    }
    let create = json!({"type": "create", "game": {"kind": "minesweeper"}});
    assert_eq!(ann.refusal(create).await, Some(ErrorCode::StoreFailed));
    assert_eq!(http_get(server.stream().await, "/healthz").await.0, 503);

    allow_bytes(None);
    assert_eq!(http_get(server.stream().await, "/healthz").await.0, 200);
    bob.must(open(2, 0)).await;
    ann.until(|ann| ann.field() == "1#2##").await;
    let told = serde_json::to_string(&(&ann.heard, &bob.heard)).unwrap();
    assert!(!told.contains("exploded"), "a move that was not stored was shown");
}

/// The fixture holds a duel in its second round: Ann swept a1 and flagged b1 of `.*.*.`.
#[tokio::test]
async fn a_database_of_format_1_opens_whole() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("data")).unwrap();
    std::fs::write(folder.path().join("data/sapper.db"), include_bytes!("../fixtures/format-1.db")).unwrap();
    let server = ServerProcess::start_in(folder, &[]).await;
    let enter = async |name, token: &str, room| {
        Player::hello(server.socket().await, name, token.parse().unwrap()).await.join(room).await
    };
    let ann_token = "aaaaaaaaaaaa4aaa8aaaaaaaaaaaaaaa";
    let bob_token = "bbbbbbbbbbbb4bbb8bbbbbbbbbbbbbbb";

    let mut ann = enter("ann", ann_token, "F9NM8VKK").await;
    assert_eq!((ann.game().round, ann.game().role, ann.field().as_str()), (2, Role::Sweeper, "1F###"));
    ann.must(open(3, 0)).await;
    let bob = enter("bob", bob_token, "F9NM8VKK").await;
    assert_eq!(bob.result(), Some((Outcome::Exploded, vec![bob.id])));
    assert_eq!(bob.game().scores.as_ref().unwrap()[&bob.id], 1);

    let mut draft = enter("ann", ann_token, "YWG4H4N5").await;
    draft.act("undo").await;
    assert_eq!(
        (draft.game().phase, &mine_rows(&draft.view().boards[LAYOUT])[0][..]),
        (Phase::Laying, "*.......")
    );

    let solo = enter("bob", bob_token, "EXF57R8T").await;
    assert_eq!(solo.field(), "02######/02######/12######/########");
}
