//! Records a round while it is played, for its replay. It stores which cells changed, so showing a
//! replay does not need the rules.

use sapper_games::{ReplaySource, Rules};
use sapper_protocol::{
    Action, Board, Change, Entrant, Millis, Outcome, PlayerId, REPLAY_VERSION, Replay, ReplayBoard,
    RoundSummary, Step,
};
use serde::{Deserialize, Serialize};

use super::participants::Participants;
use super::seated::Seated;
use crate::finished_round::FinishedRound;
use crate::json;

/// About 16,000 moves. All later changes are merged into one final step.
const MAX_STEP_BYTES: usize = 1 << 20;

/// Any number of people may pass through a co-op round. The replay names only the first this many.
const MAX_PLAYERS: usize = 128;

/// The replay of the round in play, built up one step at a time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ReplayRecorder {
    /// Everyone who has had a seat during the round.
    pub(super) players: Vec<Seated>,
    starts: Vec<Board>,
    boards: Vec<Board>,
    /// One [`Line`] of JSON for each step, which takes a fraction of the memory of parsed steps.
    steps: String,
}

/// A [`Step`] as a tuple, so that its JSON has no field names.
type Line = (Millis, Option<usize>, Option<Action>, Vec<Change>);

impl ReplayRecorder {
    pub(crate) fn begin(rules: &dyn Rules, seats: &[Seated]) -> Self {
        let boards: Vec<Board> =
            rules.replay_sources().iter().map(|replay_source| replay_source.shown.clone()).collect();
        Self { players: seats.into(), starts: boards.clone(), boards, steps: String::new() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.steps.len()
    }

    pub(crate) fn note_players(&mut self, seats: &[Seated]) {
        for seat in seats {
            match self.index_of(seat.player) {
                Some(index) => self.players[index].clone_from(seat),
                None if self.players.len() < MAX_PLAYERS => self.players.push(seat.clone()),
                None => {}
            }
        }
    }

    pub(crate) fn note_change(&mut self, rules: &dyn Rules, cause: Option<(PlayerId, &Action)>, now: Millis) {
        if self.bytes() < MAX_STEP_BYTES
            && let Some(line) = self.catch_up(rules, cause, now)
        {
            let line = json(&line) + "\n";
            if self.steps.capacity() - self.bytes() < line.len() {
                // Grow in small steps. Doubling would leave a quarter of the buffer unused on average.
                self.steps.reserve_exact(line.len() + 256 + self.bytes() / 8);
            }
            self.steps += &line;
        }
    }

    /// `None` for a round in which nobody played.
    pub(crate) fn finish(
        mut self,
        rules: &dyn Rules,
        participants: &Participants,
        now: Millis,
    ) -> Option<FinishedRound> {
        let report = rules.report()?;
        let result = rules.view(None).state.result?;
        let info = rules.info();
        let rest = self.catch_up(rules, None, now);
        if self.steps.is_empty()
            && result.outcome == Outcome::Cleared
            && !info.is_contest
            && report.daily.is_none()
        {
            return None;
        }
        let entrant = |Seated { player, name, bot }: &Seated| {
            let feat = report.performances.iter().find(|feat| feat.player == *player);
            let feat = feat.map_or_else(|| "did not play".into(), |feat| feat.text.clone());
            let feat =
                if participants.was_away(*player) { feat.replace("gave up", "stayed offline") } else { feat };
            Entrant {
                player: *player,
                name: name.clone(),
                bot: *bot,
                won: result.winners.contains(player),
                feat,
            }
        };
        let round = RoundSummary {
            key: String::new(),
            game: info.game.into(),
            title: info.title,
            ended_ms: 0,
            outcome: result.outcome,
            players: self.players.iter().map(entrant).collect(),
        };
        let board = |(ReplaySource { owner, hidden, first_is_safe, .. }, start): (ReplaySource, &Board)| {
            ReplayBoard {
                owner: owner.and_then(|owner| self.index_of(owner)),
                start: start.clone(),
                hidden: hidden.cloned(),
                first_is_safe,
            }
        };
        let boards = rules.replay_sources().into_iter().zip(&self.starts).map(board).collect();
        let cut = rest.is_some();
        let lines = self.steps.lines().filter_map(|line| serde_json::from_str(line).ok()).chain(rest);
        let steps = lines
            .map(|(at_ms, by, action, changes)| Step { at_ms, by, action, changes, judged: None })
            .collect();
        let replay = Replay { sapper_replay: REPLAY_VERSION, round, boards, steps, cut };
        Some(FinishedRound { number: rules.round(), is_contest: info.is_contest, report, replay })
    }

    fn catch_up(
        &mut self,
        rules: &dyn Rules,
        cause: Option<(PlayerId, &Action)>,
        now: Millis,
    ) -> Option<Line> {
        let changed = self.boards.iter_mut().zip(rules.replay_sources()).enumerate();
        let changed = changed.filter(|(_, (board, replay_source))| *board != replay_source.shown);
        let changes: Vec<_> = changed
            .map(|(index, (board, replay_source))| Change(index, board.catch_up(replay_source.shown)))
            .collect();
        (!changes.is_empty()).then(|| {
            let at_ms = rules.clock().map_or(0, |clock| clock.elapsed_ms(now));
            (
                at_ms,
                cause.and_then(|(player, _)| self.index_of(player)),
                cause.map(|(_, action)| action.clone()),
                changes,
            )
        })
    }

    fn index_of(&self, player: PlayerId) -> Option<usize> {
        self.players.iter().position(|known| known.player == player)
    }
}
