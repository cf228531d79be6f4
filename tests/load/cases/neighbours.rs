//! What one heavy user does to the other rooms.

use std::cell::Cell;
use std::path::Path;
use std::time::Duration;

use sapper_protocol::{Action, ClientMessage, ErrorCode, Phase, Pos, Refusal, ServerMessage, Strength};
use serde_json::{Value, json};
use tokio::time::sleep;

use super::{MEASURED, rate, rooms, scaled};
use crate::client::Client;
use crate::crowd::{Crowd, all};
use crate::script::Script;
use crate::target::Target;

/// Sent in `X-Forwarded-For`, so that the server takes the heavy user and the other rooms for different users.
const HEAVY_USER: &str = "127.0.0.2";

fn start(server: &Path) -> Target {
    let flags = ["--no-rate-limits", "--trusted-proxy", "127.0.0.1/32"];
    Target::sapper_in(server, tempfile::tempdir().unwrap(), &flags)
}

/// Sixteen players ask again and again for a board that cannot be dealt, and 150 play tic-tac-toe
/// against hard bots, which think for as long as they may.
pub(super) async fn solver(server: &Path) {
    let target = start(server);
    let searches = Cell::new(0);
    let bot_moves = Cell::new(0);
    let search = async |_| {
        let impossible =
            json!({"kind": "minesweeper", "width": 100, "height": 2, "mines": 1, "no_guess": true});
        let mut player = Client::creating_as(&target, HEAVY_USER, impossible).await;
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
    play_beside("a saturated solver and 150 thinking bots", &target, &[&searches, &bot_moves], strain).await;
    println!(
        "| | Meanwhile {} searches are given up, and the bots answer {} moves |",
        searches.get(),
        bot_moves.get()
    );
}

/// Each racer's move changes sixteen views, so this loads the rooms more than the solver. Each host
/// stays connected, since bots rest in a deserted room, and starts the next race when one ends.
pub(super) async fn races(server: &Path) {
    let target = start(server);
    let updates = Cell::new(0);
    let race = async |_| {
        let settings = json!({"kind": "minesweeper", "mode": "race", "level": "expert"});
        let mut host = with_bots(&target, settings, 15).await;
        loop {
            host.hear().await;
            updates.update(|count| count + 1);
            let state = &host.view().state;
            if state.game.phase != Phase::Playing && !state.room.members[&host.token.player()].ready {
                host.act(if state.game.phase == Phase::Over { Action::Again } else { Action::Ready }).await;
            }
        }
    };
    play_beside("ten races of 15 hard bots", &target, &[&updates], all((0..scaled(10)).map(race))).await;
    println!("| | Meanwhile the hosts get {} updates of their races |", updates.get());
}

async fn with_bots(target: &Target, settings: Value, bots: usize) -> Client {
    let mut host = Client::creating_as(target, HEAVY_USER, settings).await;
    for _ in 0..bots {
        host.must(ClientMessage::AddBot { strength: Strength::Hard }).await;
    }
    host.act(Action::Ready).await;
    host
}

/// Resets `counters` after the warm-up, so that they show whether the strain lasted into the measurement.
async fn play_beside(case: &str, target: &Target, counters: &[&Cell<usize>], strain: impl Future) {
    let mut crowd = Crowd::gather(target, Script::Duels(8), rooms()).await;
    let play = async {
        crowd.idle(Duration::from_secs(6)).await;
        for counter in counters {
            counter.set(0);
        }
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
