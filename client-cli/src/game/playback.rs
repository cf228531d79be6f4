//! Replay playback, shared by the full-screen client and plain mode.

use std::time::Duration;

use sapper_guide::phrases;
use sapper_protocol::{Action, Board, Judgement, Pos, Replay, ReplayError, Step, count, duration, printable};

use crate::address::ServerUrl;

/// Longer pauses between moves are cut to this, so that the viewer does not wait while a player thinks.
const LONGEST_GAP_MS: u64 = 2000;
const SPEEDS: std::ops::RangeInclusive<f64> = 0.25..=16.0;

/// A replay with its current position and speed.
pub(crate) struct Playback {
    pub(crate) replay: Replay,
    pub(crate) is_playing: bool,
    /// Where others can watch it.
    pub(crate) link: Option<String>,
    speed: f64,
    boards: Vec<Board>,
    /// How many steps have been applied to `boards`.
    made: usize,
}

impl Playback {
    pub(crate) fn new(replay: Replay) -> Result<Self, ReplayError> {
        replay.boards_after(replay.steps.len())?;
        Ok(Self {
            boards: replay.boards_after(0)?,
            replay,
            is_playing: false,
            link: None,
            speed: 1.0,
            made: 0,
        })
    }

    pub(crate) fn kept_on(self, server: Option<&ServerUrl>) -> Self {
        Self {
            link: server.map(|server| printable(&format!("{server}/replay/{}", self.replay.round.key))),
            ..self
        }
    }

    pub(crate) fn boards(&self) -> &[Board] {
        &self.boards
    }

    pub(crate) fn made(&self) -> usize {
        self.made
    }

    pub(crate) fn speed(&self) -> f64 {
        self.speed
    }

    pub(crate) fn set_speed(&mut self, speed: f64) {
        self.speed = speed.clamp(*SPEEDS.start(), *SPEEDS.end());
    }

    /// Starts playing. At the end of the replay, it rewinds first.
    pub(crate) fn play(&mut self) {
        if self.made == self.replay.steps.len() {
            self.jump(0);
        }
        self.is_playing = !self.replay.steps.is_empty();
    }

    /// Seeks to the position after `to` steps, and pauses.
    pub(crate) fn jump(&mut self, to: usize) {
        self.made = to.min(self.replay.steps.len());
        self.is_playing = false;
        if let Ok(boards) = self.replay.boards_after(self.made) {
            self.boards = boards;
        }
    }

    pub(crate) fn jump_to_next_guess(&mut self) {
        let is_doubtful = |step: &Step| matches!(step.judged, Some(Judgement::Guess | Judgement::Mistake));
        let ahead = self.replay.steps[self.made..].iter().position(is_doubtful);
        self.jump(ahead.map_or(usize::MAX, |ahead| self.made + ahead + 1));
    }

    /// The delay before the next step, or `None` while paused.
    pub(crate) fn gap(&self) -> Option<Duration> {
        let next = self.replay.steps.get(self.made).filter(|_| self.is_playing)?;
        let gap_ms = self.last().map_or(500, |last| next.at_ms.saturating_sub(last.at_ms));
        Some(Duration::from_millis(gap_ms.min(LONGEST_GAP_MS)).div_f64(self.speed))
    }

    /// Applies the next step, and pauses if it was the last.
    pub(crate) fn advance(&mut self) {
        if self.replay.steps.get(self.made).is_some_and(|step| step.apply(&mut self.boards).is_ok()) {
            self.made += 1;
        }
        self.is_playing &= self.made < self.replay.steps.len();
    }

    pub(crate) fn last(&self) -> Option<&Step> {
        self.replay.steps.get(self.made.checked_sub(1)?)
    }

    /// The board and the cell of the last move.
    pub(crate) fn moved(&self) -> Option<(usize, Pos)> {
        let step = self.last()?;
        let board =
            self.replay.boards.iter().position(|board| board.owner.is_none() || board.owner == step.by)?;
        Some((board, step.action.as_ref()?.cell()?))
    }

    pub(crate) fn owner(&self, board: usize) -> Option<String> {
        Some(self.name(self.replay.boards.get(board)?.owner?))
    }

    pub(crate) fn title(&self) -> String {
        format!("Replay of {}", printable(&self.replay.round.title))
    }

    pub(crate) fn summary(&self) -> String {
        let judged = |kind| self.replay.steps.iter().filter(|step| step.judged == Some(kind)).count();
        let cut = if self.replay.cut { format!(" {}", phrases::REPLAY_CUT) } else { String::new() };
        if !self.has_judgements() {
            return format!("{}.{cut}", sapper_guide::results(&self.replay.round));
        }
        let guesses = judged(Judgement::Guess);
        format!(
            "{}. {} safe, {guesses} forced {}, {}.{cut}",
            sapper_guide::results(&self.replay.round),
            judged(Judgement::Safe),
            if guesses == 1 { "guess" } else { "guesses" },
            count(judged(Judgement::Mistake), "mistake"),
        )
    }

    /// Such as `12 of 80, 9.1 s: ann opens c4, a forced guess.`
    pub(crate) fn caption(&self) -> String {
        let Some(step) = self.last() else {
            return format!("The start, with {} to come.", count(self.replay.steps.len(), "move"));
        };
        let is_mark = matches!(step.action, Some(Action::Mark { .. }));
        let judged = step
            .judged
            .filter(|&judged| !(is_mark && judged == Judgement::Safe))
            .and_then(phrases::judgement);
        let judgement = judged.map(|words| format!(", {words}")).unwrap_or_default();
        let verb = step.action.as_ref().map_or("", phrases::verb);
        let name = self.name(step.by.unwrap_or(usize::MAX));
        let deed = match step.action.as_ref().and_then(Action::cell) {
            Some(cell) => format!("{name} {verb} {cell}{judgement}"),
            None if step.by.is_some() && step.action.is_none() => format!("{name} moves{judgement}"),
            None if self.made < self.replay.steps.len() => phrases::TIME_PASSES.into(),
            None => phrases::ROUND_ENDS.into(),
        };
        format!("{} of {}, {}: {deed}.", self.made, self.replay.steps.len(), duration(step.at_ms))
    }

    pub(crate) fn has_judgements(&self) -> bool {
        self.replay.steps.iter().any(|step| step.judged.is_some())
    }

    fn name(&self, player: usize) -> String {
        self.replay
            .round
            .players
            .get(player)
            .map_or_else(|| "someone".into(), |entrant| printable(&entrant.name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_move_from_a_newer_version_is_told_as_a_move() {
        let file = r###"{"sapper_replay":1,"boards":[{"start":{"width":2,"height":1,"rows":["##"]}}],
            "round":{"key":"k","game":"solo","title":"t","ended_ms":0,"outcome":"cleared","players":[]},
            "steps":[{"at_ms":0,"by":0,"action":{"type":"dig","x":0,"y":0},"changes":[]}]}"###;
        let mut playback = Playback::new(Replay::from_json(file).unwrap()).unwrap();
        playback.jump(1);
        assert_eq!(playback.caption(), "1 of 1, 0.0 s: someone moves.");
    }
}
