//! The moments that are worth the terminal's bell.

use sapper_protocol::{Phase, Role};

use crate::game::view::Seen;

/// How things stood when it last looked.
#[derive(Clone, Copy)]
pub(crate) struct Chime {
    is_our_move: bool,
    is_over: bool,
    players: usize,
    /// What our snake has eaten.
    meals: u32,
}

impl Chime {
    pub(crate) fn of(seen: &Seen) -> Self {
        let (phase, members) = (seen.game().phase, seen.room().members.values());
        let is_called = phase == Phase::Waiting && seen.is_asked() && seen.details().mode.is_laid();
        Self {
            is_our_move: seen.has_turn() || is_called || seen.game().starts_ms.is_some(),
            meals: seen
                .game()
                .scores
                .as_ref()
                .filter(|_| seen.is_steering())
                .and_then(|it| it.get(&seen.me).copied())
                .unwrap_or(0),
            is_over: phase == Phase::Over,
            players: members.filter(|it| it.online && it.bot.is_none() && it.role != Role::Watcher).count(),
        }
    }

    /// Whether our move has come, a friend has arrived, our snake has eaten, or there is a result.
    pub(crate) fn follow(&mut self, seen: &Seen) -> bool {
        let was = std::mem::replace(self, Self::of(seen));
        (self.is_our_move && !was.is_our_move)
            || (self.is_over && !was.is_over)
            || self.players > was.players
            || self.meals > was.meals
    }
}
