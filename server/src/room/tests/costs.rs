//! What a move costs a room, counted and not timed.

use sapper_protocol::{Action, Mark, Phase, PlayerId, Preferences};
use serde_json::json;

use super::absence::reach;
use super::{configure, new_room};
use crate::room::harness::test_room::{ANN, BOB, TestRoom};
use crate::room::live::Arrival;
use crate::room::publish::mail;
use crate::room::publish::subscribers::{ConnectionId, Subscriber};
use crate::room::{JoinMode, Request};

/// Connects a player who wants no guide, and whose mail nobody reads.
fn connect(test: &mut TestRoom, player: PlayerId) -> ConnectionId {
    let connection_id = ConnectionId { player, recency: u64::MAX, id: 0 };
    let subscriber = Subscriber::new(
        connection_id,
        "kim".into(),
        Default::default(),
        Preferences::default(),
        mail::channel().0,
    );
    test.room.arrive(Arrival { subscriber, mode: JoinMode::Play }, 3000);
    test.room.take_batch(3000);
    connection_id
}

/// Counts from the request to the journal's entry and every member's frame. Returns the number of frames too.
fn allocations(test: &mut TestRoom, connection_id: ConnectionId, action: Action) -> (u64, usize) {
    let mut frames = 0;
    let counted = allocation_counter::measure(|| {
        test.room.request(connection_id, Request::Act(action), 4000);
        frames = test.room.take_batch(4000).mail.len();
    });
    println!("{} allocations", counted.count_total);
    (counted.count_total, frames)
}

#[test]
fn a_flag_in_a_duel_takes_30_allocations_at_most() {
    let mut test = reach("duel", Phase::Playing).unwrap();
    let field = test.clients[&BOB].view().boards["field"].clone();
    let pos = field.size().pos(field.cells().iter().position(|&shown| shown == b'#').unwrap());
    let sweeper = connect(&mut test, BOB);
    allocations(&mut test, sweeper, Action::Mark { x: pos.x, y: pos.y, mark: Mark::Question });
    let (count, frames) =
        allocations(&mut test, sweeper, Action::Mark { x: pos.x, y: pos.y, mark: Mark::Flag });
    assert!(count <= 30 && frames == 2, "{count} allocations, {frames} frames");
}

#[test]
fn an_open_among_16_racers_takes_200_allocations_at_most() {
    let mut test = new_room(json!({"mode": "race", "layout": [".*.*.*."]}));
    let racers: Vec<_> = (1..=16).map(|number| connect(&mut test, PlayerId::from_number(number))).collect();
    for &racer in &racers {
        test.room.request(racer, Request::Act(Action::Ready), 0);
    }
    test.room.pass_time(3000);
    allocations(&mut test, racers[0], Action::Open { x: 0, y: 0 });
    let (count, frames) = allocations(&mut test, racers[0], Action::Open { x: 2, y: 0 });
    assert!(count <= 200 && frames == 16, "{count} allocations, {frames} frames");
}

#[test]
fn large_events_bring_the_checkpoint_forward() {
    let mut test = new_room(json!({}));
    for _ in 0..40 {
        test.request(ANN, configure(json!({"layout": vec![".".repeat(99) + "*"; 100]}))).unwrap();
    }
    let live = test.stored.iter().rev().take_while(|entry| !entry.is_checkpoint);
    assert!(live.map(|entry| entry.body.len()).sum::<usize>() < 256 << 10);
}
