//! Whatever several members send, in whatever order: no panic, one reply each, replicas that equal
//! the view, and a record that plays back to the same table.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use sapper_protocol::{Action, Mark, PlayerId, Pos};
use serde_json::{Value, json};

use super::{ANN, BOB, EVE, Intent, Record, Request, Stage};

#[derive(Clone, Debug)]
enum Step {
    Ask(Request),
    Enter(Intent),
    Disconnect,
    Wait(u64),
}

fn settings() -> impl Strategy<Value = Value> {
    (select(vec!["solo", "duel", "duel"]), any::<[bool; 4]>()).prop_map(
        |(mode, [cascade, fair, flags, timed])| {
            json!({"mode": mode, "width": 4, "height": 3, "mines": 2, "cascade": cascade, "fair": fair,
               "win_by_flags": flags, "time_limit_ms": timed.then_some(30_000)})
        },
    )
}

fn pos() -> impl Strategy<Value = Pos> {
    prop_oneof![20 => (0..4i64, 0..3i64), 1 => any::<(i64, i64)>()].prop_map(|(x, y)| Pos::new(x, y))
}

fn action() -> impl Strategy<Value = Action> {
    use Action::{Again, Clear, Fill, Ready, Resign, Seal, Undo};
    let marks = select(vec![Mark::Flag, Mark::Question, Mark::None]);
    let rows = prop_oneof![prop::collection::vec("[*.]\\.\\.\\.", 3), prop::collection::vec(".{0,5}", 0..4)];
    prop_oneof![
        8 => select(vec![Fill, Seal, Ready, Again]),
        1 => select(vec![Clear, Undo, Resign]),
        3 => pos().prop_map(|Pos { x, y }| Action::Open { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Chord { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Start { x, y }),
        1 => (pos(), marks).prop_map(|(Pos { x, y }, mark)| Action::Mark { x, y, mark }),
        1 => (pos(), any::<bool>()).prop_map(|(Pos { x, y }, mine)| Action::Lay { x, y, mine }),
        1 => (rows, prop::option::of(pos())).prop_map(|(rows, start)| Action::Load { rows, start }),
    ]
}

fn player() -> impl Strategy<Value = PlayerId> {
    select(vec![ANN, ANN, BOB, BOB, EVE])
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        80 => action().prop_map(|action| Step::Ask(Request::Act(action))),
        2 => pos().prop_map(|pos| Step::Ask(Request::Cursor(pos))),
        2 => select(vec![Request::Claim, Request::Claim, Request::Leave]).prop_map(Step::Ask),
        1 => player().prop_map(|other| Step::Ask(Request::Remove(other))),
        2 => select(vec![Intent::Play, Intent::Watch]).prop_map(Step::Enter),
        2 => Just(Step::Disconnect),
        2 => (0..70_000u64).prop_map(Step::Wait),
    ]
}

fn check_replicas(stage: &Stage) {
    let table = stage.room.table();
    for (&player, client) in &stage.clients {
        let (replica, view) = (client.view(), table.rules().view(table.seat_of(player).map(|_| player)));
        assert_eq!(replica.state.game, view.state);
        assert!(replica.boards.iter().map(|(name, board)| (name.as_str(), board)).eq(view.boards));
        let members = &replica.state.room.members;
        assert!(
            members.iter().filter(|(_, member)| member.online).map(|(id, _)| id).eq(stage.clients.keys())
        );
        assert!(
            table
                .seats()
                .iter()
                .all(|seat| members[&seat.player].role == table.rules().seat(seat.player).role)
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_room_stays_whole(settings in settings(), steps in prop::collection::vec((player(), step()), 0..400)) {
        let mut stage = Stage::new(settings);
        for (player, step) in steps {
            match step {
                Step::Enter(intent) => stage.enter(player, intent),
                Step::Disconnect => stage.disconnect(player),
                Step::Wait(time) => stage.wait(time),
                Step::Ask(_) if !stage.clients.contains_key(&player) => stage.enter(player, Intent::Play),
                Step::Ask(request) => {
                    let before = (stage.room.table().clone(), stage.stored.len());
                    if stage.request(player, request).is_err() {
                        prop_assert_eq!((stage.room.table().clone(), stage.stored.len()), before);
                    }
                }
            }
            check_replicas(&stage);
        }

        let events = stage.stored.iter().enumerate().filter(|(index, entry)| *index == 0 || !entry.is_checkpoint);
        let replayed = Record::restore(&events.map(|(_, entry)| entry.clone()).collect::<Vec<_>>()).unwrap();
        prop_assert_eq!(replayed.table(), stage.room.table());
        let thawed = Record::restore(&[super::checkpoint(stage.room.table())]).unwrap();
        prop_assert_eq!(thawed.table(), stage.room.table());

        for player in stage.clients.keys().copied().collect::<Vec<_>>() {
            let added_up = stage.clients[&player].view().clone();
            stage.enter(player, Intent::Watch);
            let fresh = stage.clients[&player].view();
            prop_assert_eq!((&fresh.state.game, &fresh.state.room), (&added_up.state.game, &added_up.state.room));
            prop_assert_eq!(&fresh.boards, &added_up.boards);
        }
    }
}

#[test]
fn loading_never_replays_more_than_one_stretch_of_events() {
    let mut stage = Stage::new(json!({"layout": [".*"]}));
    for action in [Action::Open { x: 0, y: 0 }, Action::Again].iter().cycle().take(2000) {
        stage.request(ANN, Request::Act(action.clone())).unwrap();
    }
    let last = stage.stored.iter().rposition(|entry| entry.is_checkpoint).unwrap();
    assert!(stage.stored.len() - last <= 256);
    assert_eq!(Record::restore(&stage.stored[last..]).unwrap().table(), stage.room.table());
}
