//! The moments that are worth the terminal's bell.

use sapper_protocol::{Phase, Role};

use crate::game::view::RoomView;

/// How things stood when it last looked.
#[derive(Clone, Copy)]
pub(crate) struct Bell {
    is_our_move: bool,
    is_over: bool,
    players: usize,
    /// What our snake has eaten.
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

    /// Whether our move has come, a friend has arrived, our snake has eaten, or there is a result.
    pub(crate) fn follow(&mut self, view: &RoomView) -> bool {
        let was = std::mem::replace(self, Self::of(view));
        (self.is_our_move && !was.is_our_move)
            || (self.is_over && !was.is_over)
            || self.players > was.players
            || self.meals > was.meals
    }
}
