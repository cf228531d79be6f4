//! Rooms that are quiet, or run in real time.

use std::path::Path;
use std::time::Duration;

use sapper_protocol::snake::Direction::{Down, Left, Right, Up};
use sapper_protocol::{Action, ClientMessage, Details, Phase, ServerMessage, Token};
use serde_json::json;
use tokio::time::{Instant, sleep};

use super::{MEASURED, scaled};
use crate::client::{Client, Received};
use crate::crowd::{Crowd, all};
use crate::script::Script;
use crate::tally::Tally;
use crate::target::Target;

pub(super) async fn idle(server: &Path) {
    for (mode, script, moves) in [("co-op", Script::Coop, 20), ("duels", Script::Duels(8), 4 * Script::ROUND)]
    {
        let target = Target::sapper(server);
        let mut crowd = Crowd::gather_within(&target, script, scaled(5000), moves).await;
        crowd.idle(Duration::from_secs(3)).await;
        println!("| 10,000 idle players in {mode} | {:.0} MiB |", target.memory());
    }
}

pub(super) async fn restart(server: &Path) {
    let target = Target::sapper(server);
    let mut crowd = Crowd::gather(&target, Script::Duels(8), scaled(5000)).await;
    let (time, cpu_before) = (Duration::from_secs(40), target.cpu());
    crowd.idle(time).await;
    let share = 100.0 * (target.cpu() - cpu_before).div_duration_f64(time);
    println!("| 10,000 idle players in 5,000 rooms | {:.0} MiB; {share:.1}% of a core |", target.memory());
    println!(
        "| All of them come back after kill -9 | {:.1?} from the kill |",
        crowd.check_after_kill(server, target).await
    );
}

/// A round speeds up from 180 ms a tick to 70, so 520 rooms at the start tick as often as 200 at the end.
pub(super) async fn snake(server: &Path) {
    for rooms in [200, 520] {
        let target = Target::sapper_on_one_core(server);
        let lateness = Tally::default();
        let play = async |number: u32| {
            sleep(Duration::from_secs(1) * number / rooms).await;
            let host = Client::creating(&target, json!({"kind": "snake"})).await;
            let guest = Client::joining(&target, host.view(), Token::generate()).await;
            tokio::join!(circle(host, &lateness), circle(guest, &lateness))
        };
        let share_after_the_countdown = async {
            sleep(MEASURED / 4).await;
            let before = target.cpu();
            sleep(MEASURED / 2).await;
            100.0 * (target.cpu() - before).div_duration_f64(MEASURED / 2)
        };
        let (pairs, share) = tokio::join!(all((0..rooms).map(play)), share_after_the_countdown);
        let crashed = pairs.iter().filter(|(host, _)| host.view().state.game.result.is_some()).count();
        println!(
            "| {rooms} snake rooms of two, on one core | A tick is off by {:.1} ms at p99 and {:.1} ms at most; {share:.0}% of the core; {crashed} rounds end early |",
            lateness.percentile(99),
            lateness.percentile(100),
        );
    }
}

/// Steers in a circle, one turn per tick, and records how far each tick is off schedule.
async fn circle(mut player: Client, lateness: &Tally) -> Client {
    player.act(Action::Ready).await;
    let (mut last_tick, mut end) = (None::<Instant>, None);
    while end.is_none_or(|end| Instant::now() < end) {
        let Received { message: ServerMessage::Diff(diff), .. } = player.hear().await else { continue };
        let game = &player.view().state.game;
        let Details::Snake(snake) = &game.details else { unreachable!() };
        if game.phase == Phase::Over {
            break;
        } else if !diff.cells.is_empty() && game.phase == Phase::Playing {
            let gap = last_tick.replace(Instant::now()).map(|last| last.elapsed());
            gap.into_iter()
                .for_each(|gap| lateness.count_move(gap.abs_diff(Duration::from_millis(snake.tick_ms))));
            end.get_or_insert_with(|| Instant::now() + MEASURED);
            // Two turns are kept in the queue, so that a late message does not break the circle.
            let due = 2usize.saturating_sub(snake.turns.len());
            let last = snake.turns.last().or(snake.heading.as_ref()).copied();
            for to in [Right, Down, Left, Up]
                .into_iter()
                .cycle()
                .skip_while(|&way| Some(way) != last)
                .skip(1)
                .take(due)
            {
                player.queue(ClientMessage::Act { action: Action::Steer { to } }).await;
            }
            player.flush().await;
        }
    }
    player
}
