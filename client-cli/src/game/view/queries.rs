//! Queries on a view, for drawing and input handling. Anything about the rules is read from the guide.

use std::cmp::Reverse;

use sapper_guide::{MineDisplay, Offer, OfferKind, ToolKind};
use sapper_protocol::minesweeper::{Hint, cell};
use sapper_protocol::{Board, Millis, Outcome, Phase, PlayerId, Pos, Role};

use super::RoomView;

impl RoomView {
    /// The guide's offer of that kind, if this client can take it now.
    pub(crate) fn offer(&self, kind: OfferKind) -> Option<&Offer> {
        let offer = self.guide.offer(kind).filter(|offer| !offer.is_disabled)?;
        let is_due = offer.from_ms.is_none_or(|from_ms| from_ms <= self.now_ms() && self.outage().is_none());
        let is_possible = match kind {
            OfferKind::Invite | OfferKind::SetPublic => self.server.is_some(),

            OfferKind::CopyResult => self.sheet.as_ref().is_some_and(|sheet| sheet.share.is_some()),
            _ => true,
        };
        (is_due && is_possible).then_some(offer)
    }

    pub(crate) fn is_laying(&self) -> bool {
        self.guide.has_tool(ToolKind::Lay)
    }

    /// Whether this is the editor, in which mines are painted.
    pub(crate) fn is_drawing(&self) -> bool {
        self.guide.has_tool(ToolKind::Lock)
    }

    pub(crate) fn is_sweeping(&self) -> bool {
        self.guide.has_tool(ToolKind::Flag)
    }

    pub(crate) fn is_placing(&self) -> bool {
        self.guide.has_tool(ToolKind::Ship)
    }

    pub(crate) fn is_steering(&self) -> bool {
        self.guide.has_tool(ToolKind::Steer)
    }

    pub(crate) fn has_turn(&self) -> bool {
        self.game().turn == Some(self.me)
    }

    pub(crate) fn is_seated(&self) -> bool {
        self.game().role != Role::Watcher
    }

    pub(crate) fn is_lesson(&self) -> bool {
        self.minesweeper().is_some_and(|state| state.lesson)
    }

    pub(crate) fn is_paused(&self) -> bool {
        self.minesweeper().is_some_and(|state| state.paused)
    }

    /// Whether the round is being played and its clock has started.
    pub(crate) fn is_under_way(&self) -> bool {
        self.game().phase == Phase::Playing && self.game().clock.is_some()
    }

    /// Whether we are seated in a round that is running or counting down, so an open replay should close.
    pub(crate) fn is_called_to_play(&self) -> bool {
        self.is_seated() && (self.is_under_way() || self.game().starts_ms.is_some())
    }

    /// Whether the room has other members, or others could join it.
    pub(crate) fn has_company(&self) -> bool {
        (self.server.is_some() && self.guide.invitation.is_some()) || self.guide.round.is_some()
    }

    pub(crate) fn seat(&self, player: PlayerId) -> u8 {
        self.room().members.get(&player).and_then(|member| member.seat).unwrap_or(0)
    }

    pub(crate) fn elapsed_ms(&self) -> Millis {
        self.game().clock.map_or(0, |clock| clock.elapsed_ms(self.now_ms()))
    }

    /// Whether the next thing to happen is a countdown's end or a bot's move.
    pub(crate) fn awaits_bots(&self) -> bool {
        let game = self.game();
        let members = &self.room().members;
        let mut unready = members.values().filter(|it| it.role != Role::Watcher && !it.ready).peekable();
        let is_gathering =
            (game.phase != Phase::Laying || game.role == Role::Player) && unready.peek().is_some();
        game.starts_ms.is_some()
            || (is_gathering && unready.all(|member| member.bot.is_some()))
            || game.turn.and_then(|player| members.get(&player)?.bot).is_some()
    }

    /// Whether the server is still working on a verdict, a review or a ranking for this view.
    pub(crate) fn awaits_server(&self) -> bool {
        let Some(state) = self.minesweeper() else { return false };
        let outcome = self.game().result.as_ref().map(|result| result.outcome);
        let is_complete = self.is_laying() && state.mines_left == 0 && state.mines > 0;
        let is_judged = state.verdict.is_some() || state.suggested_start.is_some();
        let is_lost = outcome.is_some_and(|outcome| outcome != Outcome::Cleared) && state.stats.is_some();
        (is_complete && !is_judged && (state.start.is_some() || state.rules.fair))
            || (is_lost && state.review.is_none())
            || (self.guide.look_up.is_some() && self.sheet.is_none())
    }

    pub(crate) fn opened(&self) -> usize {
        let is_open = |shown: &&u8| cell::number(**shown).is_some() || cell::is_known_mine(**shown);
        self.field.cells().iter().filter(is_open).count()
    }

    /// The percentage of the safe cells that each player has opened, the highest first.
    pub(crate) fn progress(&self) -> Vec<(PlayerId, usize)> {
        let Some(state) = self.minesweeper() else { return Vec::new() };
        let safe_cells = self.field.size().area().saturating_sub(state.mines).max(1);
        let mut opened: Vec<_> = state.progress.iter().flatten().collect();
        opened.retain(|(player, _)| {
            self.room().members.contains_key(player) || self.room().participants.contains_key(player)
        });
        opened.sort_by_key(|(_, cells)| Reverse(**cells));
        opened
            .into_iter()
            .map(|(&player, &cells)| (player, 100 * cells.min(safe_cells) / safe_cells))
            .collect()
    }

    pub(crate) fn touches_a_number(&self, at: usize) -> bool {
        self.field.size().neighbours(at).any(|other| cell::number(self.field[other]).is_some())
    }

    /// The risk of the hidden cells that no number touches, if the odds have been fetched.
    pub(crate) fn risk_elsewhere(&self) -> Option<f64> {
        let odds = self.odds.as_ref()?.iter().take(self.field.size().area());
        odds.enumerate().find_map(|(at, risk)| risk.filter(|_| !self.touches_a_number(at)))
    }

    /// The solver's hint during the round, or its best move in the review afterwards.
    pub(crate) fn advice(&self) -> Option<&Hint> {
        let state = self.minesweeper().filter(|_| !self.is_concealed())?;
        state.hint.as_ref().or_else(|| state.review.as_ref()?.best.as_ref())
    }

    /// The layout, until play begins.
    pub(crate) fn draft(&self) -> Option<&Board> {
        self.layout().filter(|_| self.guide.mines == MineDisplay::Draft)
    }

    pub(crate) fn start(&self) -> Option<Pos> {
        self.minesweeper()?.start
    }

    pub(crate) fn has_mine(&self, pos: Pos) -> bool {
        self.layout().filter(|_| self.guide.mines != MineDisplay::Hidden).and_then(|layout| layout.get(pos))
            == Some(cell::MINE)
    }
}
