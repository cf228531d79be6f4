//! Decides when to ring the terminal's bell.

use sapper_protocol::{Phase, Role};

use crate::game::view::RoomView;

/// The state at the last check, which the next view is compared with.
#[derive(Clone, Copy)]
pub(crate) struct Bell {
    is_our_move: bool,
    is_over: bool,
    players: usize,
    /// How much food our snake has eaten.
    meals: u32,
}

impl Bell {
    pub(crate) fn of(view: &RoomView) -> Self {
        let phase = view.game().phase;
        let members = view.room().members.values();

        Self {
            is_our_move: view.guide().is_my_move,
            meals: view
                .game()
                .scores
                .as_ref()
                .filter(|_| view.is_steering())
                .and_then(|it| it.get(&view.me).copied())
                .unwrap_or(0),
            is_over: phase == Phase::Over,
            players: members.filter(|it| it.online && it.bot.is_none() && it.role != Role::Watcher).count(),
        }
    }

    /// Whether to ring: it has become our move, a player has arrived, our snake has
    /// eaten, or the round has ended.
    pub(crate) fn follow(&mut self, view: &RoomView) -> bool {
        let was = std::mem::replace(self, Self::of(view));
        (self.is_our_move && !was.is_our_move)
            || (self.is_over && !was.is_over)
            || self.players > was.players
            || self.meals > was.meals
    }
}
