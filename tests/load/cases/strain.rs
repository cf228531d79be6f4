//! Overload tests and soak tests.

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use sapper_protocol::{Action, ClientMessage, ErrorCode, Phase, Pos, Refusal, ServerMessage, Strength};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, sleep_until};

use super::{MEASURED, rate, rooms, scaled};
use crate::client::Client;
use crate::crowd::{Crowd, all};
use crate::pair::Pair;
use crate::script::Script;
use crate::target::Target;

const MINUTE: Duration = Duration::from_secs(60);

pub(super) async fn overload(server: &Path) {
    let unlimited = Target::sapper(server);
    let most = Crowd::gather(&unlimited, Script::Duels(8), rooms())
        .await
        .play(&unlimited, None, MEASURED / 4)
        .await
        .rate;
    drop(unlimited);

    // Raise the per-client limits, so that every refusal is caused by overload.
    let raised = ["connections-per-address", "rooms-per-minute", "messages-per-second", "message-burst"];
    let flags = raised.map(|limit| format!("--{limit}=100000"));
    let target =
        Target::sapper_in(server, tempfile::tempdir().unwrap(), &flags.each_ref().map(String::as_str));
    let mut crowd = Crowd::gather(&target, Script::Duels(8), rooms()).await;
    let run = crowd.play(&target, Some(3.0 * most), MEASURED).await;
    let refused = run.tally.refusals.get() as f64 / MEASURED.as_secs_f64();
    assert!(refused > 0.0, "the server was not overloaded");
    println!(
        "| {:.0} moves/s are due, three times its most | {:.0} made and {refused:.0} refused a second, with \"{}\"; {:.0} MiB at the peak |",
        3.0 * most,
        run.rate,
        run.tally.last_refusal.borrow(),
        target.peak_memory(),
    );
    let after = crowd.play(&target, Some(rate()), MEASURED / 4).await.tally;
    let (p99, refusals) = (after.percentile(99), after.refusals.get());
    crowd.check_after_kill(server, target).await;
    println!(
        "| The 5 s after that, at 5,000 moves/s | p99 {p99:.1} ms; {refusals} refused; after a kill every player finds the game as last seen |"
    );
}

/// Sixteen players ask again and again for a board that cannot be dealt, and 150 play tic-tac-toe
/// against hard bots, which think for as long as they may.
pub(super) async fn solver(server: &Path) {
    let target = Target::sapper(server);
    let searches = Cell::new(0);
    let bot_moves = Cell::new(0);
    let search = async |_| {
        let impossible =
            json!({"kind": "minesweeper", "width": 100, "height": 2, "mines": 1, "no_guess": true});
        let mut player = Client::creating(&target, impossible).await;
        loop {
            let answer = player.ask(ClientMessage::Act { action: Action::Open { x: 50, y: 0 } }).await;
            match answer {
                ServerMessage::Error(Refusal { code: ErrorCode::BadSettings, .. }) => {
                    searches.update(|count| count + 1);
                }
                ServerMessage::Error(Refusal { code: ErrorCode::RateLimited, .. }) => {
                    sleep(Duration::from_millis(50)).await;
                }
                other => panic!("{other:?}"),
            }
        }
    };
    let challenge = async |_| {
        let mut player = with_bots(&target, json!({"kind": "tictactoe", "size": 15, "run": 5}), 1).await;
        loop {
            player.hear().await;
            let (view, me) = (player.view(), player.token.player());
            let game = &view.state.game;
            let grid = &view.boards["grid"];
            if game.turn == Some(me) {
                let Pos { x, y } =
                    grid.size().pos(grid.cells().iter().position(|&cell| cell == b'.').unwrap());
                player.act(Action::Place { x, y }).await;
                bot_moves.update(|count| count + 1);
            } else if game.phase != Phase::Playing && !view.state.room.members[&me].ready {
                player.act(if game.phase == Phase::Over { Action::Again } else { Action::Ready }).await;
            }
        }
    };
    let strain =
        async { tokio::join!(all((0..scaled(16)).map(search)), all((0..scaled(150)).map(challenge))) };
    play_beside("a saturated solver and 150 thinking bots", &target, strain).await;
    println!(
        "| | Meanwhile {} searches are given up, and the bots answer {} moves |",
        searches.get(),
        bot_moves.get()
    );
}

/// Each racer's move changes sixteen views, so this loads the rooms more than the solver. Each host
/// stays connected, since bots rest in a deserted room.
pub(super) async fn races(server: &Path) {
    let target = Target::sapper(server);
    let updates = Cell::new(0);
    let race = async |_| {
        let settings = json!({"kind": "minesweeper", "mode": "race", "level": "expert"});
        let mut host = with_bots(&target, settings, 15).await;
        loop {
            host.hear().await;
            updates.update(|count| count + 1);
        }
    };
    play_beside("ten races of 15 hard bots", &target, all((0..scaled(10)).map(race))).await;
    println!("| | Meanwhile the hosts get {} updates of their races |", updates.get());
}

async fn with_bots(target: &Target, settings: Value, bots: usize) -> Client {
    let mut host = Client::creating(target, settings).await;
    for _ in 0..bots {
        host.must(ClientMessage::AddBot { strength: Strength::Hard }).await;
    }
    host.act(Action::Ready).await;
    host
}

async fn play_beside(case: &str, target: &Target, strain: impl Future) {
    let mut crowd = Crowd::gather(target, Script::Duels(8), rooms()).await;
    let play = async {
        crowd.idle(Duration::from_secs(6)).await;
        crowd.play(target, Some(rate()), MEASURED / 2).await
    };
    let run = tokio::select! {
        run = play => run,
        _ = strain => unreachable!(),
    };
    assert_eq!(run.tally.refusals.get(), 0);
    println!(
        "| 1,000 rooms beside {case} | p50 {:.1} ms, p99 {:.1} ms; the server uses {:.1} cores |",
        run.tally.percentile(50),
        run.tally.percentile(99),
        run.cpu_micros * run.rate / 1e6,
    );
    crowd.check_replicas().await;
}

/// Fifty rooms a second are made, played for a while, and then left or just dropped.
pub(super) async fn churn(server: &Path) {
    let (target, began) = (Target::sapper(server), Instant::now());
    sleep(Duration::from_secs(1)).await;
    let holdings = || (target.metric("tasks"), target.descriptors());
    let before = holdings();
    let come_and_go = async |lane: u32| {
        for second in 0..600 {
            sleep_until(began + Duration::from_secs(second) + Duration::from_millis(20) * lane).await;
            let mut pair = Pair::seat(&target, Script::Duels(8), second as usize).await;
            pair.advance(20 + (second as usize + 2 * lane as usize) % 100).await;
            for player in pair.players.iter_mut().filter(|_| second % 2 == 0) {
                player.must(ClientMessage::Leave).await;
            }
        }
    };
    let watch = async {
        let (mut memory, mut largest_log) = (Vec::new(), 0.0);
        for _ in 0..10 {
            for _ in 0..600 {
                sleep(MINUTE / 600).await;
                largest_log = target.write_ahead_log().max(largest_log);
            }
            memory.push(format!("{:.0}", target.memory()));
        }
        (memory.join(", "), largest_log)
    };
    let (_, (memory, largest_log)) = tokio::join!(all((0..50).map(come_and_go)), watch);
    sleep(MINUTE + Duration::from_secs(5)).await;
    println!(
        "| Ten minutes in which 30,000 rooms come and go | MiB by the minute: {memory}; the WAL {largest_log:.1} MiB at most; tasks and descriptors {before:?} before and {:?} after |",
        holdings(),
    );
    assert_eq!(holdings(), before);
}
