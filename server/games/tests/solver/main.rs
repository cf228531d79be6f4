//! The solver and all that is built on it.

mod brute_force;
mod formats;
mod formats_of_chats;
mod formats_of_programs;
mod formats_pasted;
mod generating;
mod large_boards;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use sapper_games::Budget;

fn full() -> Budget {
    Budget::new(Budget::FULL)
}

fn rng(seed: u64) -> ChaCha8Rng {
    ChaCha8Rng::seed_from_u64(seed)
}
