//! Each game's part of the guide.

mod battleship;
pub(crate) mod minesweeper;
mod snake;
mod tictactoe;

use sapper_protocol::{ClientMessage, Details, Member, Millis, PlayerId};

use crate::model::{Concealed, LessonStep, Line, MineDisplay, Note, Offer, ToolKind};
use crate::view::MemberView;

/// Implemented by each game's state. The room adds what all games share: seats, readiness and rematches.
pub(crate) trait GameGuide {
    fn title(&self, view: &MemberView) -> String;

    /// The board that is played on, and the one that may stand beside it.
    fn boards(&self, view: &MemberView) -> Vec<&'static str>;

    fn captions(&self, _view: &MemberView) -> [String; 2] {
        Default::default()
    }

    /// `None` leaves it to the room, which has words for waiting, a turn, a draw and a resignation.
    fn headline(&self, view: &MemberView) -> Option<Line>;

    /// Whom the headline names, if it announces more than the round: a duel's point, or the end of a series.
    fn overall_winners(&self, _view: &MemberView) -> Option<Vec<PlayerId>> {
        None
    }

    /// The one note that answers what the player has just done.
    fn lead(&self, _view: &MemberView) -> Option<String> {
        None
    }

    fn rules(&self) -> Vec<&'static str>;

    fn primer(&self, _view: &MemberView) -> Vec<String> {
        Vec::new()
    }

    fn lesson(&self, _view: &MemberView) -> Option<LessonStep> {
        None
    }

    fn notes(&self, _view: &MemberView) -> Vec<Note> {
        Vec::new()
    }

    fn tools(&self, view: &MemberView) -> Vec<ToolKind>;

    fn offers(&self, _view: &MemberView) -> Vec<Offer> {
        Vec::new()
    }

    fn look_up(&self, _view: &MemberView) -> Option<ClientMessage> {
        None
    }

    fn concealed(&self, _view: &MemberView) -> Option<Concealed> {
        None
    }

    /// The letters that stand for the seats on the board.
    fn letters(&self) -> &'static [u8] {
        &[]
    }

    /// What a player is doing, such as `lays`, where the room's words for it will not do.
    fn status(&self, _view: &MemberView, _player: PlayerId, _member: &Member) -> Option<&'static str> {
        None
    }

    /// What a player holds, such as `bomb`.
    fn item(&self, _player: PlayerId) -> Option<&'static str> {
        None
    }

    fn traits(&self, _view: &MemberView) -> Traits {
        Traits::default()
    }
}

/// How a game differs from a contest that ends when one of two players gives up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Traits {
    /// It has one seat.
    pub(crate) is_solitary: bool,
    /// The players win and lose together.
    pub(crate) is_cooperative: bool,
    /// The round goes on when one player resigns.
    pub(crate) outlasts_resignation: bool,
    /// Players have different roles, so the roster always names them.
    pub(crate) has_roles: bool,
    /// The viewer cannot move any more, but may still win.
    pub(crate) is_out: bool,
    /// Others still play this board, so there is no replay yet.
    pub(crate) withholds_replay: bool,
    /// A player alone has a score worth showing.
    pub(crate) scores_alone: bool,
    /// Only the start is left for the viewer to choose.
    pub(crate) needs_start: bool,
    /// What another round is called, unless it is `play again`.
    pub(crate) again_label: Option<&'static str>,
    /// The room serves one puzzle, whose own link is the one to share.
    pub(crate) is_for_puzzle: bool,
    /// It is the lesson, whose board cannot be changed.
    pub(crate) is_lesson: bool,
    /// The viewer has a seat, but is not in this round.
    pub(crate) sits_out: bool,
    /// The viewer's sweep has ended, and giving up would change nothing.
    pub(crate) is_done: bool,
    /// Every place scores, so not winning is no loss.
    pub(crate) is_for_points: bool,
    /// What resigning costs, if that is more than the round.
    pub(crate) resign_question: Option<&'static str>,
    pub(crate) series_round: Option<u32>,
    pub(crate) shows_scoreboard: bool,
    /// Leaving deletes a draft.
    pub(crate) is_draft: bool,
    /// Another round needs no separate `ready`.
    pub(crate) restarts_at_once: bool,
    pub(crate) mines: MineDisplay,
    pub(crate) time_limit_ms: Option<Millis>,
}

/// `None` for a game from a newer server.
pub(crate) fn of(details: &Details) -> Option<&dyn GameGuide> {
    match details {
        Details::Minesweeper(state) => Some(&**state),
        Details::Battleship(state) => Some(&**state),
        Details::Tictactoe(state) => Some(state),
        Details::Snake(state) => Some(state),
        Details::Unknown => None,
    }
}
