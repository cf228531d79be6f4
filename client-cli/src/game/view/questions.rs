//! What follows from a view.

use sapper_protocol::minesweeper::{self, Mode, cell};
use sapper_protocol::{Board, Details, Millis, Outcome, Phase, PlayerId, Pos, Role, snake, tictactoe};

use super::RoomView;

impl RoomView {
    pub(crate) fn is_minesweeper(&self) -> bool {
        matches!(self.game().details, Details::Minesweeper(_))
    }

    pub(crate) fn opened(&self) -> usize {
        self.field
            .cells()
            .iter()
            .filter(|&&shown| cell::number(shown).is_some() || cell::is_known_mine(shown))
            .count()
    }

    /// `cells` as a share of all the safe ones.
    pub(crate) fn percent(&self, cells: usize) -> usize {
        let safe_cells = self.field.size().area().saturating_sub(self.details.mines).max(1);
        100 * cells.min(safe_cells) / safe_cells
    }

    pub(crate) fn touches_a_number(&self, at: usize) -> bool {
        self.field.size().neighbours(at).any(|other| cell::number(self.field[other]).is_some())
    }

    /// The risk of the hidden cells that no number touches, where the odds are at hand.
    pub(crate) fn risk_elsewhere(&self) -> Option<f64> {
        let odds = self.odds.as_ref()?.iter().take(self.field.size().area());
        odds.enumerate().find_map(|(at, risk)| risk.filter(|_| !self.touches_a_number(at)))
    }

    /// The cell that the solver points to, during the round or in its review.
    pub(crate) fn advice(&self) -> Option<&minesweeper::Hint> {
        self.details.hint.as_ref().or_else(|| self.details.review.as_ref()?.best.as_ref())
    }

    /// Whether the server is still working out something that belongs to this view.
    pub(crate) fn awaits_server(&self) -> bool {
        let details = &self.details;
        let outcome = self.game().result.as_ref().map(|result| result.outcome);
        let is_complete = self.is_laying() && details.mines_left == 0;
        let is_judged = details.verdict.is_some() || details.suggested_start.is_some();
        let is_lost = outcome.is_some_and(|outcome| outcome != Outcome::Cleared) && details.stats.is_some();
        (is_complete && !is_judged && (details.start.is_some() || details.rules.fair))
            || (is_lost && details.review.is_none())
            || (outcome.is_some() && details.daily.is_some() && self.daily.is_none())
    }

    /// Whether it is only a matter of seconds, and of no other person, until the move is ours.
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

    pub(crate) fn is_seated(&self) -> bool {
        self.game().role != Role::Watcher
    }

    pub(crate) fn is_host(&self) -> bool {
        self.room().host == Some(self.me)
    }

    pub(crate) fn is_laying(&self) -> bool {
        (self.game().phase, self.game().role) == (Phase::Laying, Role::Layer)
    }

    /// Whether we have a fleet to place.
    pub(crate) fn is_placing(&self) -> bool {
        (self.game().phase, self.game().role) == (Phase::Laying, Role::Player) && self.is_asked()
    }

    /// Whether we have a snake on the board.
    pub(crate) fn is_steering(&self) -> bool {
        matches!(&self.game().details, Details::Snake(state) if state.heading.is_some())
            && self.game().result.is_none()
    }

    /// What stands for a player on the board.
    pub(crate) fn letter(&self, player: PlayerId) -> Option<char> {
        let letters: &[u8] = match self.game().details {
            Details::Tictactoe(_) => &tictactoe::cell::MARKS,
            Details::Snake(_) => &snake::cell::HEADS,
            _ if self.details.mode == Mode::Flags => &cell::FOUND,
            _ => &[],
        };
        letters.get(usize::from(self.room().members.get(&player)?.seat?)).map(|&letter| letter.into())
    }

    pub(crate) fn is_sweeping(&self) -> bool {
        let is_stopped = self.details.out || self.details.paused;
        (self.game().phase, self.game().role) == (Phase::Playing, Role::Sweeper) && !is_stopped
    }

    pub(crate) fn has_turn(&self) -> bool {
        self.game().turn == Some(self.me)
    }

    pub(crate) fn may_bomb(&self) -> bool {
        let is_behind = self.game().scores.iter().any(|scores| scores.get(&self.me) < scores.values().max());
        self.has_turn() && is_behind && self.details.bombs.contains(&self.me)
    }

    /// Whether the next round or phase waits for our word.
    pub(crate) fn is_asked(&self) -> bool {
        self.is_seated() && self.room().members.get(&self.me).is_some_and(|member| !member.ready)
    }

    /// Whether the round has begun in earnest, and not yet ended.
    pub(crate) fn is_under_way(&self) -> bool {
        self.game().phase == Phase::Playing && self.game().clock.is_some()
    }

    /// Whether a replay would now be in the way.
    pub(crate) fn is_called_to_play(&self) -> bool {
        self.is_seated() && (self.is_under_way() || self.game().starts_ms.is_some())
    }

    /// Whether there is anybody else, or ever could be.
    pub(crate) fn has_company(&self) -> bool {
        self.server.is_some() || !matches!(self.details.mode, Mode::Solo | Mode::Daily)
    }

    /// The layout, until play begins.
    pub(crate) fn draft(&self) -> Option<&Board> {
        self.layout().filter(|_| matches!(self.game().phase, Phase::Laying | Phase::Waiting))
    }

    pub(crate) fn seat(&self, player: PlayerId) -> u8 {
        self.room().members.get(&player).and_then(|member| member.seat).unwrap_or(0)
    }

    pub(crate) fn has_mine(&self, pos: Pos) -> bool {
        self.layout().and_then(|layout| layout.get(pos)) == Some(cell::MINE)
    }

    pub(crate) fn elapsed_ms(&self) -> Millis {
        self.game().clock.map_or(0, |clock| clock.elapsed_ms(self.now_ms()))
    }

    /// How long the field was swept. A racer's sweep may have ended before the round did.
    pub(crate) fn sweep_ms(&self) -> Millis {
        let own =
            self.details.standings.iter().find(|standing| Some(standing.player) == self.details.swept_by);
        own.map_or_else(|| self.elapsed_ms(), |standing| standing.time_ms)
    }

    /// Whether nothing but the start is left to choose.
    pub(crate) fn lacks_only_start(&self) -> bool {
        let details = &self.details;
        self.is_laying() && details.mines_left == 0 && details.rules.fair && details.start.is_none()
    }

    /// Until the server's clock reads `reading`, rounded up.
    pub(crate) fn seconds_to(&self, reading: Millis) -> u64 {
        reading.saturating_sub(self.now_ms()).div_ceil(1000)
    }

    pub(crate) fn frozen_seconds(&self) -> u64 {
        self.seconds_to(self.details.frozen_until_ms.unwrap_or(0))
    }

    /// Whom we may go on without, and in how many seconds. A layer has no need to yet.
    pub(crate) fn claim(&self) -> Option<(PlayerId, u64)> {
        let is_waiting = self.is_seated() && !self.is_laying() && !self.is_placing();
        let claim = self.room().claim.filter(|_| is_waiting && self.outage().is_none())?;
        Some((claim.against, self.seconds_to(claim.from_ms)))
    }
}
