//! Minesweeper, in all its modes.

pub mod analysis;
mod drafting;
mod ending;
mod headline;
pub(crate) mod help;
pub(crate) mod lesson;
mod notes;
mod offers;
mod race;

use sapper_protocol::minesweeper::{FIELD, LAYOUT, Mode, RIVAL, State, cell};
use sapper_protocol::{ClientMessage, Member, Outcome, Phase, PlayerId, Role, Size};

use super::{GameGuide, Traits};
use crate::model::{Concealed, LessonStep, Line, MineDisplay, Note, Offer, ToolKind};
use crate::view::MemberView;

fn is_laying(view: &MemberView) -> bool {
    view.is_in(Phase::Laying) && view.game.role == Role::Layer
}

fn is_sweeping(state: &State, view: &MemberView) -> bool {
    view.is_in(Phase::Playing)
        && view.game.role == Role::Sweeper
        && !state.out
        && !state.paused
        && !race::sits_out(state, view)
}

fn needs_start(state: &State, view: &MemberView) -> bool {
    is_laying(view)
        && state.mode != Mode::Editor
        && !drafting::is_previewing(state)
        && state.mines_left == 0
        && state.rules.fair
        && state.start.is_none()
}

fn is_unfair(state: &State) -> bool {
    state.verdict.as_ref().is_some_and(|verdict| !verdict.fair)
}

fn advice(state: &State, view: &MemberView) -> Option<lesson::Advice> {
    view.board(FIELD).filter(|_| state.lesson).map(|field| lesson::advice(field, view.outcome()))
}

fn size(view: &MemberView) -> Size {
    view.board(FIELD).map_or(Size::new(0, 0), |field| field.size())
}

impl GameGuide for State {
    fn title(&self, view: &MemberView) -> String {
        match self.mode {
            _ if self.lesson => "lesson".into(),
            Mode::Editor => format!("editor {}", size(view)),
            mode => mode.title(size(view), self.mines),
        }
    }

    fn boards(&self, view: &MemberView) -> Vec<&'static str> {
        [FIELD, RIVAL].into_iter().filter(|name| view.board(name).is_some()).collect()
    }

    fn captions(&self, view: &MemberView) -> [String; 2] {
        let caption = |player: Option<PlayerId>| match self.mode {
            Mode::Crossfire if view.board(RIVAL).is_some() => {
                format!("swept by {}", player.map_or("your opponent".into(), |player| view.who(player)))
            }
            _ => String::new(),
        };
        [caption(self.swept_by), caption(self.rival)]
    }

    fn headline(&self, view: &MemberView) -> Option<Line> {
        advice(self, view).map(|(text, _)| text.into()).or_else(|| headline::headline(self, view))
    }

    fn overall_winners(&self, view: &MemberView) -> Option<Vec<PlayerId>> {
        let of_pair = (self.sweeps.len() == 2).then(|| Vec::from_iter(self.pair_winner));
        of_pair.or_else(|| Some(race::series_winners(self, view)?.0))
    }

    fn lead(&self, view: &MemberView) -> Option<String> {
        notes::lead(self, view)
    }

    fn rules(&self) -> Vec<&'static str> {
        help::rules(self.mode)
    }

    fn primer(&self, view: &MemberView) -> Vec<String> {
        // Co-op has no moment before its clock at which everyone is there.
        let is_ahead = (view.game.clock.is_none() || self.mode == Mode::Coop) && !view.is_in(Phase::Over);
        let layer = || view.names_of_players(|member| member.role == Role::Layer).pop();
        match self.mode {
            _ if !is_ahead || self.lesson || race::sits_out(self, view) => Vec::new(),
            Mode::Flags if view.is_seated() => {
                help::rules(Mode::Flags).into_iter().take(2).map(String::from).collect()
            }
            _ if view.game.role == Role::Sweeper => help::primer(layer().as_deref()),
            _ => Vec::new(),
        }
    }

    fn lesson(&self, view: &MemberView) -> Option<LessonStep> {
        advice(self, view)?.1
    }

    fn notes(&self, view: &MemberView) -> Vec<Note> {
        if self.lesson { Vec::new() } else { notes::notes(self, view) }
    }

    fn tools(&self, view: &MemberView) -> Vec<ToolKind> {
        offers::tools(self, view)
    }

    fn offers(&self, view: &MemberView) -> Vec<Offer> {
        offers::offers(self, view)
    }

    fn look_up(&self, view: &MemberView) -> Option<ClientMessage> {
        offers::look_up(self, view)
    }

    fn concealed(&self, view: &MemberView) -> Option<Concealed> {
        offers::concealed(self, view)
    }

    fn letters(&self) -> &'static [u8] {
        if self.mode == Mode::Flags { &cell::FOUND } else { &[] }
    }

    fn status(&self, view: &MemberView, player: PlayerId, member: &Member) -> Option<&'static str> {
        Some(match (member.role, view.game.phase) {
            _ if self
                .progress
                .as_ref()
                .map_or(view.sits_out(player), |it| self.mode == Mode::Race && !it.contains_key(&player)) =>
            {
                "sits out"
            }
            (_, Phase::Waiting) if self.mode != Mode::Duel => return None,
            (Role::Layer, Phase::Over) => "laid",
            (Role::Layer, _) => "lays",
            (Role::Sweeper, Phase::Over) => "swept",
            (Role::Sweeper, _) if race::has_cleared(self, view, player) => "has cleared it",
            (Role::Sweeper, _) if self.out && view.is_me(player) => "is out",
            (Role::Sweeper, _) => "sweeps",
            _ => return None,
        })
    }

    fn item(&self, player: PlayerId) -> Option<&'static str> {
        self.bombs.contains(&player).then_some("bomb")
    }

    fn traits(&self, view: &MemberView) -> Traits {
        Traits {
            is_solitary: self.mode.seats() == 1,
            is_cooperative: self.mode == Mode::Coop,
            outlasts_resignation: self.mode == Mode::Race,
            has_roles: self.mode.is_laid(),
            is_out: self.out,
            sits_out: race::sits_out(self, view),
            is_done: matches!(self.own_outcome, Some(Outcome::Cleared | Outcome::Resigned)),
            resign_question: (self.mode == Mode::Duel && view.game.role == Role::Layer).then(|| {
                match self.sweeps.first() {
                    Some(first) if first.conceded => {
                        "Give up? You have then both given up once, and nobody gets the point."
                    }
                    _ => "Give up? That beats any sweep, so you lose the point of this pair of rounds.",
                }
            }),
            is_for_points: self.rules.everyone_finishes,
            series_round: self.series_round,
            shows_scoreboard: race::shows_scoreboard(self, view),
            withholds_replay: matches!(self.mode, Mode::Daily | Mode::Puzzle) && view.board(LAYOUT).is_none(),
            is_for_puzzle: matches!(self.mode, Mode::Editor | Mode::Puzzle),
            is_lesson: self.lesson,
            is_draft: self.mode == Mode::Editor,
            restarts_at_once: self.mode == Mode::Puzzle,
            mines: match view.game.phase {
                _ if drafting::is_previewing(self) => MineDisplay::Hidden,
                Phase::Laying | Phase::Waiting => MineDisplay::Draft,
                Phase::Playing => MineDisplay::Underneath,
                _ => MineDisplay::Hidden,
            },
            scores_alone: false,
            needs_start: needs_start(self, view),
            again_label: match self.mode {
                Mode::Duel => Some("swap and play again"),
                Mode::Daily | Mode::Puzzle => Some("try again"),
                _ if self.series_round.is_some() => {
                    Some(if self.series_round < self.rules.rounds { "next round" } else { "new series" })
                }
                _ => None,
            },
            // The daily board's limit is an hour, and only there to end the day's ranking.
            time_limit_ms: self.rules.time_limit_ms.filter(|_| self.mode != Mode::Daily),
        }
    }
}
