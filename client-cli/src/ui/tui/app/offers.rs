//! Maps the guide's tools and offers to commands. Input handling, the bottom line and the help all use the
//! same list, so they agree.

use sapper_guide::{Offer, OfferKind, ToolKind};
use sapper_protocol::Phase;

use super::App;
use crate::game::text;
use crate::game::view::RoomView;
use crate::storage::settings::Command;

/// The movement commands. They always apply, and only the help lists them.
pub(super) const MOVES: [Command; 9] = {
    use Command::{Bottom, Down, GoTo, Left, Right, RowEnd, RowStart, Top, Up};
    [Left, Down, Up, Right, RowStart, RowEnd, Top, Bottom, GoTo]
};

/// The order in which commands are listed: most important first, since a narrow screen shows only some.
#[rustfmt::skip]
const ORDER: &[Command] = {
    use Command::*;
    &[
        Claim, Sit, TryBoard, LayOwn, Reveal, StepOn, StepBack, HardStep, LastStep, Open, Repair, Start, Rotate, Fill,
        Seal, Unseal, Undo, Redo, Write, Mirror, Resize, Clear, Ready, GoOn, SitOut, Bomb, Flag, TestPlay, Solve, Chord, Hint, Odds,
        Again, Ranking, Replay, LastReplay, Invite, Publish, MakePuzzle, Lock, Load, Pause, Bot, ChangeGame, Chat, View, Restart, Resign,
        NextCell, Mark, Save, SaveDraft, CopySpoilers, People, Details, Help, Quit,
    ]
};

/// The guide's offer that a command triggers.
pub(super) fn offer_of(command: Command, view: &RoomView) -> Option<&Offer> {
    view.offer(match command {
        Command::Claim => OfferKind::Claim,
        Command::Sit => OfferKind::Sit,
        Command::Repair => OfferKind::Repair,
        Command::Rotate => OfferKind::Rotate,
        Command::Fill => OfferKind::Fill,
        Command::Seal => OfferKind::Seal,
        Command::Undo => OfferKind::Undo,
        Command::Clear => OfferKind::Clear,
        Command::Ready => OfferKind::Ready,
        Command::Hint => OfferKind::Hint,
        Command::Odds => OfferKind::Odds,
        Command::Again if view.offer(OfferKind::LayNext).is_some() => OfferKind::LayNext,
        Command::LastReplay => OfferKind::LastReplay,
        Command::Again => OfferKind::Again,
        Command::Restart if view.guide().round.is_none() && view.game().phase == Phase::Over => {
            OfferKind::Again
        }
        Command::Restart => OfferKind::Restart,
        Command::GoOn => OfferKind::GoOn,
        Command::SitOut => OfferKind::SitOut,
        Command::Replay => OfferKind::Replay,
        Command::Invite if view.offer(OfferKind::CopyResult).is_some() => OfferKind::CopyResult,
        Command::Invite => OfferKind::Invite,
        Command::Pause => OfferKind::Pause,
        Command::Bot => OfferKind::AddBot,
        Command::ChangeGame => OfferKind::ChangeGame,
        Command::Resign => OfferKind::Resign,
        Command::Save => OfferKind::Save,
        Command::SaveDraft if view.is_laying() => OfferKind::Save,
        Command::Solve => OfferKind::Explain,
        Command::CopySpoilers => OfferKind::CopySpoilers,
        Command::Redo => OfferKind::Redo,
        Command::Mirror => OfferKind::Mirror,
        Command::Write => OfferKind::Write,
        Command::Resize => OfferKind::Resize,
        Command::Load => OfferKind::Load,
        Command::Publish => OfferKind::Publish,
        Command::MakePuzzle => OfferKind::MakePuzzle,
        Command::Unseal => OfferKind::Unseal,
        Command::TestPlay => OfferKind::TestPlay,
        Command::StepBack => OfferKind::StepBack,
        Command::StepOn => OfferKind::StepOn,
        Command::HardStep => OfferKind::HardStep,
        Command::LastStep => OfferKind::LastStep,
        Command::LayOwn => OfferKind::LayOwn,
        Command::TryBoard => OfferKind::TryBoard,
        Command::Reveal => OfferKind::Reveal,
        Command::Ranking => OfferKind::Ranking,

        _ => return None,
    })
}

fn command_of(tool: ToolKind) -> Option<Command> {
    Some(match tool {
        ToolKind::Lay | ToolKind::Open | ToolKind::Ship | ToolKind::Fire | ToolKind::Place => Command::Open,
        ToolKind::Start => Command::Start,
        ToolKind::Lock => Command::Lock,
        ToolKind::Flag => Command::Flag,
        ToolKind::Mark => Command::Mark,
        ToolKind::Bomb => Command::Bomb,
        ToolKind::Steer => return None,
    })
}

impl App {
    /// The commands available now, with their labels. If two share a key, only the first is kept.
    pub(in crate::ui::tui) fn commands(&self, view: &RoomView) -> Vec<(Command, String)> {
        let keys = |command| self.appearance.keymap.keys(command);
        let mut commands: Vec<(Command, String)> = Vec::new();
        for &command in ORDER {
            let is_shadowed = commands.iter().any(|&(earlier, _)| keys(earlier) == keys(command));
            if let Some(label) = self.label(command, view).filter(|_| !is_shadowed) {
                commands.push((command, label.into()));
            }
        }
        // In the editor, publishing is the aim.
        if let Some(publish) =
            commands.iter().position(|entry| entry.0 == Command::Publish).filter(|_| view.is_drawing())
        {
            commands[..=publish].rotate_right(1);
        }
        // After a round the details matter more than the room's own commands.
        let position = |wanted| commands.iter().position(|&(command, _)| command == wanted);
        if let (Phase::Over, Some(details)) = (view.game().phase, position(Command::Details)) {
            let after = position(Command::Replay).or(position(Command::Again)).map_or(0, |at| at + 1);
            commands[after..=details].rotate_right(1);
        }
        commands
    }

    fn label<'a>(&self, command: Command, view: &'a RoomView) -> Option<&'a str> {
        let is_walking = self.walker.is_some();
        let has_details = || !text::notes(view).is_empty() || view.odds.is_some() || !view.chat().is_empty();
        let tool = view.guide().tools.iter().find(|tool| command_of(tool.kind) == Some(command));
        Some(match command {
            Command::Open if view.guide().needs_start => "start/lift",
            Command::Open if view.is_sweeping() && !is_walking => "open/chord",
            Command::Chord if view.is_sweeping() && is_walking => "chord underfoot",
            Command::NextCell if view.is_sweeping() && !is_walking => "next cell",
            Command::View if is_walking => "map",
            Command::View if view.minesweeper().is_some() && !view.is_lesson() => "walk",
            Command::Chat if view.server.is_some() && view.has_company() => "chat",
            Command::People if view.has_company() || view.is_drawing() => "people",
            Command::Details if has_details() => "details",
            Command::Invite if view.sharing.is_some() && view.is_drawing() => "share",
            // After the round it only repeats `Again`, and works without being listed.
            Command::Restart if view.game().phase == Phase::Over => return None,
            Command::Help => "keys",
            Command::Quit => "quit",
            _ => return tool.map(|tool| tool.label).or_else(|| Some(&offer_of(command, view)?.label)),
        })
    }
}
