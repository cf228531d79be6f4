//! How well and how fast the bots of the other games play: `cargo bench --bench bots`.
#![expect(clippy::unwrap_used, reason = "a benchmark fails by panicking")]

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::{Bot, Budget, Decision, Game, battleship};
use sapper_protocol::{
    Action, GameSettings, Member, PlayerId, RoomCode, RoomState, Snapshot, State, Strength, tictactoe,
};

const FLEETS: usize = 10_000;

fn view(game: &Game, player: PlayerId) -> Snapshot {
    let view = game.rules().view(Some(player));
    let seat = game.rules().seat(player);
    let member = Member {
        name: "bot".into(),
        role: seat.role,
        online: true,
        ready: true,
        seat: Some(seat.number),
        bot: None,
    };
    let room = RoomState { members: [(player, member)].into(), ..RoomState::default() };
    Snapshot {
        room: RoomCode::generate(|_| 0),
        seq: 0,
        state: State { game: view.state, room, now_ms: 0 },
        boards: view.boards.into_iter().map(|(name, board)| (name.into(), board.clone())).collect(),
    }
}

/// The longest that the hard bot thinks in a game against itself.
fn slowest_answer(size: usize, run: usize, rng: &mut ChaCha8Rng) -> Duration {
    let settings = GameSettings::Tictactoe(tictactoe::Settings { size: Some(size), run: Some(run) });
    let mut game = Game::new(&settings, 1, 0).unwrap();
    for player in [1, 2].map(PlayerId::from_number) {
        game.rules_mut().sit(player);
        game.rules_mut().act(player, &Action::Ready, None, 0).unwrap();
    }
    let mut slowest = Duration::ZERO;
    while let Some(player) = game.rules().view(None).state.turn {
        let bot = Bot { player, strength: Strength::Hard };
        let began = Instant::now();
        let decision = sapper_games::decide(bot, &view(&game, player), rng, &mut Budget::new(Budget::QUICK));
        slowest = slowest.max(began.elapsed());
        let Some(Decision::Move { action, .. }) = decision else { unreachable!() };
        game.rules_mut().act(player, &action, None, 0).unwrap();
    }
    slowest
}

fn main() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let shots: Vec<f64> = (0..FLEETS).map(|_| battleship::self_play(rng) as f64).collect();
    let mean = shots.iter().sum::<f64>() / FLEETS as f64;
    let error = shots.iter().map(|shots| (shots - mean).powi(2)).sum::<f64>().sqrt() / FLEETS as f64;
    println!("Battleship: {mean:.2} ± {error:.2} shots over {FLEETS} random fleets");

    let grids = (3..=15).flat_map(|size| (3..=size).map(move |run| (size, run)));
    let (slowest, size, run) =
        grids.map(|(size, run)| (slowest_answer(size, run, rng), size, run)).max().unwrap();
    println!(
        "Tic-tac-toe: the slowest answer on any grid took {slowest:.1?}, on {size}x{size} with {run} in a row"
    );
}
