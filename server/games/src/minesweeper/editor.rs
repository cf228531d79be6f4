//! One layer draws a board to publish. It never leaves the phase `laying`, and a watcher sees none of it.

use sapper_protocol::minesweeper::cell::HIDDEN;
use sapper_protocol::minesweeper::{FIELD, LAYOUT};
use sapper_protocol::{Action, Board, Clock, Millis, Phase, PlayerId, Refusal, Role};
use serde::{Deserialize, Serialize};

use super::draft::Draft;
use super::{ModeConfig, game_state};
use crate::refusals::not_allowed;
use crate::{GameInfo, Job, JobOutput, MoveStatus, ReplaySource, RoundReport, Rules, Seat, View};

/// The room in which a puzzle is drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Editor {
    config: ModeConfig,
    round: u32,
    author: Option<PlayerId>,
    draft: Draft,
    /// A field of the draft's size on which nothing is open.
    blank: Board,
}

impl Editor {
    pub(crate) fn new(mut config: ModeConfig, round: u32) -> Self {
        config.given = None;
        let draft = Draft::new(&mut config);
        Self { blank: Board::filled(config.size, HIDDEN), config, round, author: None, draft }
    }
}

impl Rules for Editor {
    /// Lists are shown to others too, so they leave out the number of mines.
    fn info(&self) -> GameInfo {
        GameInfo { title: format!("draft {}", self.blank.size()), is_kept: true, ..self.config.info() }
    }

    fn has_free_seat(&self) -> bool {
        self.author.is_none()
    }

    fn sit(&mut self, player: PlayerId) {
        self.author = Some(player);
    }

    /// The draft goes too, since it may have been published.
    fn leave(&mut self, _: PlayerId, _: Millis) {
        *self = Self::new(self.config.clone(), self.round);
    }

    fn seat(&self, _: PlayerId) -> Seat {
        Seat { number: 0, role: Role::Layer, ready: false }
    }

    fn round(&self) -> u32 {
        self.round
    }

    fn phase(&self) -> Phase {
        Phase::Laying
    }

    fn clock(&self) -> Option<Clock> {
        None
    }

    fn act(
        &mut self,
        _: PlayerId,
        action: &Action,
        output: Option<&JobOutput>,
        now: Millis,
    ) -> Result<MoveStatus, Refusal> {
        let status = self.draft.act(action, output, self.config.rules, now);
        if self.blank.size() != self.draft.layout().size() {
            self.blank = Board::filled(self.draft.layout().size(), HIDDEN);
        }
        status.unwrap_or_else(|| not_allowed("this is the editor; draw a board, and publish it"))
    }

    fn background_job(&self) -> Option<Job> {
        self.draft.background_job(self.config.rules.fair).map(Job::from)
    }

    fn on_job_done(&mut self, output: &JobOutput, _: Millis) {
        self.draft.on_job_done(output);
    }

    fn awaited(&self) -> Vec<PlayerId> {
        Vec::new()
    }

    fn view(&self, viewer: Option<PlayerId>) -> View<'_> {
        let mut details = self.config.state();
        details.mines = 0;
        details.mines_left = 0;
        if viewer.is_none() {
            return View {
                state: game_state(self, details, Role::Watcher),
                boards: vec![(FIELD, &self.blank)],
            };
        }
        details.mines = self.draft.layout().mines();
        details.start = self.draft.start();
        details.verdict = self.draft.verdict().cloned();
        self.draft.describe(&mut details);
        let field = self.draft.preview_field().unwrap_or(&self.blank);
        let boards = vec![(FIELD, field), (LAYOUT, self.draft.layout().board())];
        View { state: game_state(self, details, Role::Layer), boards }
    }

    fn replay_sources(&self) -> Vec<ReplaySource<'_>> {
        Vec::new()
    }

    fn report(&self) -> Option<RoundReport> {
        None
    }
}
