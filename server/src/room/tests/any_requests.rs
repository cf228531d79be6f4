//! For any requests from several members, in any order: nothing panics, each request gets one
//! reply, replicas equal the view, and the journal replays to the live state.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use sapper_guide::OfferKind;
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::snake::Direction;
use sapper_protocol::{Action, ClientMessage, ErrorCode, Mark, PlayerId, Pos};
use serde_json::{Value, json};

use super::results::ResultCheck;
use super::{configure, new_room};
use crate::room::harness::script::play_script;
use crate::room::harness::test_room::{ANN, BOB, EVE, TestRoom};
use crate::room::state::journal::Journal;
use crate::room::{JoinMode, Request};

/// One generated step of a property test.
#[derive(Clone, Debug)]
enum Step {
    Ask(Request),
    /// Moves that arrive in one batch.
    Together(BTreeMap<PlayerId, Action>),
    Enter(JoinMode),
    Disconnect,
    Restart,
    Wait(u64),
    /// Takes one of the things that the guide offers.
    TakeOffer(Index),
}

fn settings() -> impl Strategy<Value = Value> {
    let others = ["battleship", "tictactoe", "snake"].map(|kind| json!({"kind": kind}));
    prop_oneof![7 => minesweeper(), 3 => select(others.to_vec())]
}

fn minesweeper() -> impl Strategy<Value = Value> {
    (select(Mode::ALL), any::<[bool; 5]>()).prop_map(|(mode, [cascade, fair, flags, timed, lenient])| {
        let lives = (lenient && matches!(mode, Mode::Solo | Mode::Coop)).then_some(2);
        let freeze_ms = (lenient && matches!(mode, Mode::Race | Mode::Crossfire)).then_some(2000);
        match mode {
            Mode::Daily => json!({"mode": mode}),
            _ => json!({"mode": mode, "width": 4, "height": 3, "mines": 2, "cascade": cascade, "fair": fair, "hints": true,
                        "win_by_flags": flags, "lives": lives, "rounds": (fair && mode == Mode::Race).then_some(2),
                "freeze_ms": freeze_ms,
                        "time_limit_ms": (timed && mode != Mode::Flags).then_some(30_000)}),
        }
    })
}

fn pos() -> impl Strategy<Value = Pos> {
    prop_oneof![20 => (0..4i64, 0..3i64), 1 => any::<(i64, i64)>()].prop_map(|(x, y)| Pos::new(x, y))
}

fn action() -> impl Strategy<Value = Action> {
    use Action::{Again, Clear, Fill, Hint, Odds, Ready, Repair, Resign, Seal, Undo};
    let marks = select(vec![Mark::Flag, Mark::Question, Mark::None]);
    let rows = prop_oneof![prop::collection::vec("[*.]\\.\\.\\.", 3), prop::collection::vec(".{0,5}", 0..4)];
    prop_oneof![
        8 => select(vec![Fill, Seal, Ready, Again]),
        2 => select(vec![Clear, Undo, Resign, Repair, Hint, Odds]),
        1 => select(vec![Action::Redo, Action::Unseal, Action::LayNext, Action::GoOn, Action::Write { text: "i".into() }]),
        1 => any::<(bool, bool)>().prop_map(|(on, is_test)| if is_test { Action::TestPlay { on } } else { Action::Mirror { on } }),
        1 => prop::option::of(0..4u32).prop_map(|step| Action::Explain { step }),
        1 => (prop::collection::vec(pos(), 0..4), any::<(bool, bool)>()).prop_map(|(cells, (mine, joins))| Action::Paint { cells, mine, joins }),
        1 => (0..7usize, 0..7usize).prop_map(|(width, height)| Action::Resize { width, height }),
        1 => (pos(), any::<bool>()).prop_map(|(Pos { x, y }, locked)| Action::Lock { x, y, locked }),
        1 => any::<bool>().prop_map(|on| Action::SitOut { on }),
        1 => any::<bool>().prop_map(|paused| Action::Pause { paused }),
        6 => pos().prop_map(|Pos { x, y }| Action::Open { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Bomb { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Chord { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Start { x, y }),
        1 => (pos(), marks).prop_map(|(Pos { x, y }, mark)| Action::Mark { x, y, mark }),
        1 => (pos(), any::<bool>()).prop_map(|(Pos { x, y }, mine)| Action::Lay { x, y, mine }),
        3 => pos().prop_map(|Pos { x, y }| Action::Place { x, y }),
        3 => pos().prop_map(|Pos { x, y }| Action::Fire { x, y }),
        1 => pos().prop_map(|Pos { x, y }| Action::Lift { x, y }),
        1 => (pos(), 0..6usize, any::<bool>())
            .prop_map(|(Pos { x, y }, length, vertical)| Action::Ship { x, y, length, vertical }),
        2 => select(Direction::ALL.to_vec()).prop_map(|to| Action::Steer { to }),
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
        1 => player().prop_map(|player| Step::Ask(Request::try_from(ClientMessage::Remove { player }).unwrap())),
        1 => settings().prop_map(|settings| Step::Ask(configure(settings))),
        2 => Just(Step::Ask(Request::Chat("hello".into()))),
        10 => prop::collection::btree_map(player(), action(), 2..=2).prop_map(Step::Together),
        6 => Just(Step::Wait(3000)),
        4 => Just(Step::Wait(200)),
        2 => select(vec![JoinMode::Play, JoinMode::Watch]).prop_map(Step::Enter),
        2 => Just(Step::Disconnect),
        1 => Just(Step::Restart),
        8 => any::<Index>().prop_map(Step::TakeOffer),
        2 => (0..70_000u64).prop_map(Step::Wait),
    ]
}

fn sealing_step() -> impl Strategy<Value = Step> {
    use Action::{Again, Fill, Ready, Resign, Seal};
    let game = |mode| json!({"mode": mode, "width": 4, "height": 3, "mines": 2, "fair": false});
    prop_oneof![
        20 => select(vec![Fill, Seal, Fill, Seal, Ready, Ready, Again, Resign]).prop_map(|action| Step::Ask(Request::Act(action))),
        3 => select(vec!["duel", "crossfire", "coop"]).prop_map(move |mode| Step::Ask(configure(game(mode)))),
        3 => Just(Step::Wait(3000)),
        2 => select(vec![Step::Disconnect, Step::Ask(Request::Leave), Step::Enter(JoinMode::Watch)]),
    ]
}

/// Ends many rounds, with people coming and going around each end.
fn ending_step() -> impl Strategy<Value = Step> {
    use Action::{Again, Fill, Ready, Resign, Seal};
    let moves = |Pos { x, y }| vec![Action::Open { x, y }, Action::Place { x, y }];
    prop_oneof![
        12 => select(vec![Fill, Seal, Ready, Ready, Again, Resign]).prop_map(|action| Step::Ask(Request::Act(action))),
        10 => pos().prop_flat_map(move |pos| select(moves(pos))).prop_map(|action| Step::Ask(Request::Act(action))),
        4 => select(vec![Step::Wait(3000), Step::Wait(60_000)]),
        4 => select(vec![Step::Disconnect, Step::Ask(Request::Leave), Step::Ask(Request::Claim), Step::Enter(JoinMode::Play)]),
    ]
}

fn play(mut test: TestRoom, steps: Vec<(PlayerId, Step)>) {
    let mut results = ResultCheck::default();
    for (player, step) in steps {
        match step {
            Step::Enter(mode) => test.enter(player, mode),
            Step::Together(moves) => test.request_together(
                moves.into_iter().map(|(player, action)| (player, Request::Act(action))).collect(),
            ),
            Step::Disconnect => test.disconnect(player),
            Step::Restart => test.restart(player),
            Step::Wait(time) => test.wait(time),
            Step::Ask(request) => test.ask_or_enter(player, request),
            Step::TakeOffer(index) => take_offer(&mut test, player, index),
        }
        results.check(&test);
    }
    test.check_journal();
}

/// Checks that an action that the guide offers is allowed. Undo, redo and hint are exempt, since no view
/// says whether there is an edit to undo, or whether the board has been dealt.
fn take_offer(test: &mut TestRoom, player: PlayerId, index: Index) {
    let Some(guide) = test.clients.get(&player).map(|client| &client.guide) else { return };
    let removals = guide.roster.iter().filter_map(|entry| entry.remove.as_ref());
    let offers: Vec<_> = guide.offers.iter().chain(&guide.room_offers).chain(removals).collect();
    let offer = (*index.get(&offers)).clone();
    let is_sure = offer.from_ms.is_none()
        && !offer.is_disabled
        && !matches!(offer.kind, OfferKind::Undo | OfferKind::Redo | OfferKind::Hint);
    if let Some(Ok(request)) = offer.request.clone().map(Request::try_from) {
        let refusal =
            test.request(player, request).err().filter(|it| is_sure && it.code == ErrorCode::NotAllowed);
        assert_eq!(refusal, None, "{offer:?}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 160, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_room_stays_whole(settings in settings(), steps in prop::collection::vec((player(), step()), 0..400)) {
        play(new_room(settings), steps);
    }

    #[test]
    fn the_words_agree_with_the_stored_outcome(settings in settings(), steps in prop::collection::vec((player(), ending_step()), 0..160)) {
        play(new_room(settings), steps);
    }

    /// Every [`TestRoom`] client checks the seal after each message. These steps reach the end of
    /// many sealed rounds, with games changed and players offline on the way.
    #[test]
    fn nobody_distrusts_an_honest_server(steps in prop::collection::vec((player(), sealing_step()), 0..120)) {
        play(new_room(json!({"mode": "duel", "width": 4, "height": 3, "mines": 2, "fair": false})), steps);
    }
}

#[test]
fn loading_never_replays_more_than_one_stretch_of_events() {
    let mut test = new_room(json!({"layout": [".*"]}));
    for action in [Action::Open { x: 0, y: 0 }, Action::Again].iter().cycle().take(2000) {
        test.request(ANN, Request::Act(action.clone())).unwrap();
    }
    let last = test.stored.iter().rposition(|entry| entry.is_checkpoint).unwrap();
    assert!(test.stored.len() - last <= 256);
    assert_eq!(Journal::restore(&test.stored[last..]).unwrap().data(), test.room.data());
}

#[test]
fn the_fuzzers_seeds_play_through() {
    let seeds = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fuzz/seeds/room")).unwrap();
    let mut played = 0;
    for path in seeds.map(|seed| seed.unwrap().path()) {
        assert_eq!(
            play_script(&std::fs::read_to_string(&path).unwrap()),
            [0; 0],
            "lines of {path:?} mean nothing"
        );
        played += 1;
    }
    assert!(played >= 2);
    assert_eq!(play_script("not a create"), [1]);
}
