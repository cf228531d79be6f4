//! The snakes, their food, and what one tick does to them.

use std::collections::VecDeque;

use sapper_protocol::snake::Direction;
use sapper_protocol::snake::cell::{BODIES, CRASH, EMPTY, FOOD, HEADS};
use sapper_protocol::{Board, PlayerId, Pos, Size};
use serde::{Deserialize, Serialize};

const START_LENGTH: i64 = 3;

/// Enough for a U-turn and one more turn. Further keys within the same tick are ignored.
const TURNS_QUEUED: usize = 3;

/// The board of one round, with its snakes and food.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Arena {
    pub(super) board: Board,
    pub(super) snakes: Vec<SnakeBody>,
    /// The state of the generator that places the food. It is part of the stored format.
    #[serde(rename = "dice")]
    rng_state: u64,
}

/// One player's snake.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SnakeBody {
    pub(super) player: PlayerId,
    pub(super) heading: Direction,
    pub(super) turns: Vec<Direction>,
    pub(super) eaten: u32,
    pub(super) is_alive: bool,
    seat: usize,
    /// Its cells, the head first.
    body: VecDeque<usize>,
}

impl Arena {
    /// Each snake has a row of its own, and they begin at alternate walls.
    pub(super) fn new(size: Size, seats: &[(PlayerId, u8)], seed: u64) -> Self {
        let snake = |(&(player, seat), index): (&(PlayerId, u8), usize)| {
            let y = ((index + 1) * size.height / (seats.len() + 1)) as i64;
            let (heading, wall) =
                if index % 2 == 0 { (Direction::Right, 0) } else { (Direction::Left, size.width as i64 - 1) };
            let body = (0..START_LENGTH)
                .rev()
                .filter_map(|from_wall| size.cell(Pos::new((wall - from_wall).abs(), y)));
            SnakeBody {
                player,
                heading,
                turns: Vec::new(),
                eaten: 0,
                is_alive: true,
                seat: seat.into(),
                body: body.collect(),
            }
        };
        let mut arena = Self {
            board: Board::filled(size, EMPTY),
            snakes: seats.iter().zip(0..).map(snake).collect(),
            rng_state: seed,
        };
        for snake in &arena.snakes {
            snake.body.iter().for_each(|&at| arena.board[at] = BODIES[snake.seat]);
            arena.board[snake.body[0]] = HEADS[snake.seat];
        }
        seats.iter().for_each(|_| arena.drop_food());
        arena
    }

    pub(super) fn alive(&self) -> impl Iterator<Item = &SnakeBody> {
        self.snakes.iter().filter(|snake| snake.is_alive)
    }

    pub(super) fn is_full(&self) -> bool {
        !self.board.cells().iter().any(|&shown| matches!(shown, EMPTY | FOOD))
    }

    /// Queues a turn. It is ignored unless it is at a right angle to the heading after the queued turns.
    pub(super) fn steer(&mut self, player: PlayerId, to: Direction) {
        for SnakeBody { heading, turns, .. } in self.snakes.iter_mut().filter(|snake| snake.player == player)
        {
            if turns.last().unwrap_or(heading).is_vertical() != to.is_vertical() && turns.len() < TURNS_QUEUED
            {
                turns.push(to);
            }
        }
    }

    /// Steers before play begins, when each key replaces the queued turns.
    pub(super) fn aim(&mut self, player: PlayerId, to: Direction) {
        self.snakes.iter_mut().filter(|snake| snake.player == player).for_each(|snake| snake.turns.clear());
        self.steer(player, to);
    }

    /// Moves all snakes at once, so no seat is favoured: a moving tail frees its cell, and two heads that
    /// enter one cell both crash. Returns the players who crashed. Their snakes stay on the board until
    /// [`Arena::clear`].
    pub(super) fn tick(&mut self) -> Vec<PlayerId> {
        let size = self.board.size();
        let mut goals = Vec::new();
        for (index, snake) in self.snakes.iter_mut().enumerate().filter(|(_, snake)| snake.is_alive) {
            snake.heading = if snake.turns.is_empty() { snake.heading } else { snake.turns.remove(0) };
            goals.push((index, size.cell(snake.heading.step(size.pos(snake.body[0])))));
        }
        let eats = |goal: Option<usize>| goal.is_some_and(|at| self.board[at] == FOOD);
        let mut moves: Vec<_> = goals.iter().map(|&(index, goal)| (index, goal, eats(goal))).collect();
        // A snake that crashes keeps its tail where it is, which may stop another, and so on.
        for _ in 0..moves.len() {
            let is_leaving = |at| {
                moves.iter().any(|&(index, goal, eats)| {
                    self.snakes[index].body.back() == Some(&at) && goal.is_some() && !eats
                })
            };
            let is_open = |&at: &usize| {
                let is_contested = goals.iter().filter(|(_, goal)| *goal == Some(at)).count() > 1;
                !is_contested && (matches!(self.board[at], EMPTY | FOOD) || is_leaving(at))
            };
            moves = moves.iter().map(|&(index, goal, eats)| (index, goal.filter(is_open), eats)).collect();
        }

        for &(index, _, _) in moves.iter().filter(|(_, goal, eats)| goal.is_some() && !eats) {
            if let Some(tail) = self.snakes[index].body.pop_back() {
                self.board[tail] = EMPTY;
            }
        }
        let mut crashed = Vec::new();
        for &(index, goal, eats) in &moves {
            let snake = &mut self.snakes[index];
            self.board[snake.body[0]] = goal.map_or(CRASH, |_| BODIES[snake.seat]);
            snake.is_alive = goal.is_some();
            snake.eaten += u32::from(eats && goal.is_some());
            if let Some(head) = goal {
                snake.body.push_front(head);
            }
            if goal.is_none() {
                crashed.push(snake.player);
            }
        }
        self.snakes
            .iter()
            .filter(|snake| snake.is_alive)
            .for_each(|snake| self.board[snake.body[0]] = HEADS[snake.seat]);
        moves.iter().filter(|(_, goal, eats)| goal.is_some() && *eats).for_each(|_| self.drop_food());
        crashed
    }

    pub(super) fn kill(&mut self, player: PlayerId) {
        self.snakes.iter_mut().for_each(|snake| snake.is_alive &= snake.player != player);
    }

    /// Removes the dead snakes from the board.
    pub(super) fn clear(&mut self) {
        for snake in self.snakes.iter_mut().filter(|snake| !snake.is_alive) {
            let own = [CRASH, HEADS[snake.seat], BODIES[snake.seat]];
            for at in snake.body.drain(..) {
                self.board[at] = if own.contains(&self.board[at]) { EMPTY } else { self.board[at] };
            }
        }
    }

    fn drop_food(&mut self) {
        // SplitMix64, written out because a library's generator could change and move the food in stored
        // rounds.
        self.rng_state = self.rng_state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.rng_state ^ (self.rng_state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let free: Vec<usize> = (0..self.board.size().area()).filter(|&at| self.board[at] == EMPTY).collect();
        if let Some(index) = (mixed ^ (mixed >> 31)).checked_rem(free.len() as u64) {
            self.board[free[index as usize]] = FOOD;
        }
    }
}
