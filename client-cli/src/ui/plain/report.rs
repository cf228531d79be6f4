//! Prints the state of a room in plain mode.

use std::io;

use sapper_guide::{LessonMove, LessonStep, MineDisplay, OfferKind, Sheet, ToolKind};
use sapper_protocol::minesweeper::{RIVAL_LAYOUT, cell};
use sapper_protocol::{Board, ClientMessage, Details, Phase, PlayerId, Pos, printable};

use super::{grid, say};
use crate::game::sheet::{picture_lines, share_line, table_lines};
use crate::game::view::RoomView;
use crate::game::{kinds, text};

/// If more cells than this have changed, printing the board is shorter than listing them.
const CELLS_NAMED: usize = 30;

/// Remembers what was last printed, so that only changes are printed next.
#[derive(Default)]
pub(super) struct Reporter {
    /// Lists only the changed cells, since a screen reader takes long to read a board after every move.
    is_brief: bool,
    was_offline: bool,
    members: String,
    link: Option<String>,
    title: Option<String>,
    /// Each player's progress, in tenths.
    tenths: Vec<(PlayerId, usize)>,
    board: Option<Board>,
    sentences: Vec<String>,
}

impl Reporter {
    pub(super) fn toggle_brief(&mut self) -> io::Result<()> {
        self.is_brief ^= true;
        say(if self.is_brief {
            "Only changed cells are named. Type show for the board."
        } else {
            "The board is printed again."
        })
    }

    /// Makes the next report repeat the notes that follow the headline.
    pub(super) fn forget_notes(&mut self) {
        self.sentences.truncate(1);
    }

    pub(super) fn report(&mut self, view: &RoomView) -> io::Result<()> {
        match (std::mem::replace(&mut self.was_offline, view.outage().is_some()), view.outage()) {
            (false, Some(cause)) => return say(format_args!("Reconnecting: {cause}.")),
            (true, Some(_)) => return Ok(()),
            (true, None) => {
                say("Connected again.")?;
                *self = Self { is_brief: self.is_brief, link: self.link.take(), ..Self::default() };
            }
            (false, None) => {}
        }
        if let Some((link, reach)) = text::invitation(view)
            && self.link.replace(link.clone()).as_ref() != Some(&link)
        {
            say(format_args!("Invite link (works {reach}): {link}"))?;
        }
        let title = text::title(view);
        if self.title.replace(title.clone()).is_some_and(|old| old != title) {
            say(format_args!("The game is {title}."))?;
        }
        let members = overview(view);
        if members != self.members {
            say(&members)?;
        }
        let board = board(view);
        if let Some(board) = board.as_ref().filter(|&board| self.board.as_ref() != Some(board)) {
            match self.board.as_ref().filter(|_| self.is_brief).and_then(|old| changes(old, board, view)) {
                Some(changes) => say(changes)?,
                None => print(board)?,
            }
        }
        let mut tenths: Vec<_> =
            view.progress().into_iter().map(|(player, percent)| (player, percent / 10)).collect();
        tenths.sort_unstable();
        if std::mem::replace(&mut self.tenths, tenths) != self.tenths || board != self.board {
            gauges(view).into_iter().try_for_each(say)?;
        }
        let sentences = sentences(view);
        sentences.iter().filter(|sentence| !self.sentences.contains(sentence)).try_for_each(say)?;
        self.members = members;
        self.board = board;
        self.sentences = sentences;
        Ok(())
    }
}

/// Prints the whole state. Only this prints the second board: doing so at each rival move would be too much.
pub(super) fn everything(view: &RoomView) -> io::Result<()> {
    say(format_args!("The game is {}.", text::title(view)))?;
    if let Some(second) = view.second_board() {
        say(text::sentence(&view.guide().captions[1]))?;
        print(&with_mines(second, view.board(RIVAL_LAYOUT), cell::HIDDEN))?;
    }
    Reporter::default().report(view)
}

/// Such as `c4 2. Around it: b3 1, c3 hidden, d3 flag.`
pub(super) fn surroundings(view: &RoomView, pos: Pos) -> String {
    let board = board(view).unwrap_or_else(|| view.field().clone());
    let Some(at) = board.size().cell(pos) else { return format!("{pos} is off the board.") };
    let around: Vec<String> = board.size().neighbours(at).map(|other| spoken(&board, other, view)).collect();
    format!("{}. Around it: {}.", spoken(&board, at, view), around.join(", "))
}

/// Prints a sheet without its offers. A row that has a replay ends with its key.
pub(super) fn sheet(sheet: &Sheet, view: &RoomView) -> io::Result<()> {
    let share = share_line(sheet, view.server.as_ref());
    let text = [sheet.title.clone()]
        .into_iter()
        .chain(sheet.lines.iter().map(|line| line.text.clone()))
        .chain(share);
    text.chain(sheet.picture.iter().flat_map(picture_lines)).try_for_each(say)?;
    for section in &sheet.sections {
        say(&section.heading)?;
        for (line, row) in table_lines(section).into_iter().zip(&section.rows) {
            match row.offers.first().and_then(|offer| offer.request.as_ref()) {
                Some(ClientMessage::Replay { key: Some(key), .. }) => {
                    say(format_args!("{line}  {}", printable(key)))?
                }
                _ => say(line)?,
            }
        }
    }
    Ok(())
}

pub(super) fn members(view: &RoomView) -> io::Result<()> {
    let mut numbered = view.guide().roster.iter().zip(1..);
    numbered.try_for_each(|(entry, number)| say(format_args!("{number}. {} {}", entry.name, entry.status)))
}

fn overview(view: &RoomView) -> String {
    let guide = view.guide();
    let players = guide.roster.iter().filter(|entry| entry.seat.is_some()).map(|entry| entry.summary.clone());
    let company: Vec<String> = players.chain(guide.watching.clone()).collect();
    let score = guide
        .score
        .as_ref()
        .map(|score| format!(" Score: {}.", score.trim_start_matches("score ")))
        .unwrap_or_default();
    let listed = if view.room().locked {
        " The room is locked."
    } else if view.room().public {
        " The room is public."
    } else {
        ""
    };
    format!("Round {}: {}.{score}{listed}", view.game().round, company.join("; "))
}

fn sentences(view: &RoomView) -> Vec<String> {
    let step = view.guide().lesson.map(|LessonStep { action, cell: pos, .. }| match action {
        LessonMove::Flag => format!("Type flag {pos}."),
        LessonMove::Chord => format!("Type chord {pos}."),
        LessonMove::Open => format!("Type {pos}."),
    });
    let told = [text::headline(view).0].into_iter().chain(text::notes(view));
    told.chain(step.or(prompt(view).map(String::from))).collect()
}

/// What to type for the guide's most pressing tool or offer.
fn prompt(view: &RoomView) -> Option<&'static str> {
    let offers = |kind| view.offer(kind).is_some();
    Some(match view.game().details {
        _ if offers(OfferKind::Sit) => "A seat is free. Type sit to take it.",
        _ if !view.is_seated() && view.guide().offer(OfferKind::Claim).is_some() => {
            "Type claim to take the seat."
        }
        Details::Snake(_) => kinds::of(view).help(),
        _ if offers(OfferKind::TryBoard) => "Type try to sweep it, own to lay your own, or reveal.",
        _ if offers(OfferKind::Publish) && view.is_drawing() => {
            "Type publish and a title. A message may follow after a |."
        }
        _ if view.is_drawing() => {
            "Type a cell to lay a mine there, or write and a word. Then repair makes it fair."
        }
        _ if view.minesweeper().is_some_and(|state| state.path.is_some()) => {
            "Type next, back, hardest, end, or draft."
        }
        _ if view.minesweeper().is_some_and(|state| state.test_play.is_some()) => {
            "Type draft to go back to it."
        }
        _ if view.guide().needs_start => "Type start and a cell, or fill.",
        _ if view.is_laying() => "Type a cell to lay a mine there; then start c4, fill, seal.",
        _ if view.is_placing() => "Type a cell to place it across, or down c4; or fill. Then seal.",
        _ if offers(OfferKind::Ready) => "Type ready.",
        _ if offers(OfferKind::LayNext) => {
            "Type answer to lay your own board now. They find it when they come back."
        }
        _ if offers(OfferKind::Again) => "Type again for another round.",
        _ if offers(OfferKind::Pause) && view.is_paused() => "Type pause to go on.",
        _ if view.guide().has_tool(ToolKind::Bomb) => "You are behind, and may throw your bomb.",
        _ => return None,
    })
}

fn gauges(view: &RoomView) -> Option<String> {
    let Some(details) = view.minesweeper() else {
        return view.second_board().map(|_| text::sentence(&view.guide().captions.join("; ")));
    };
    let lives = details.lives_left.map(|lives| format!("lives: {lives}"));
    let shares = view.progress().into_iter().filter(|_| details.mode.seats() > 1);
    let shares = shares.map(|(player, percent)| format!("{} {percent}%", view.member_view().who(player)));
    let all: Vec<String> =
        [format!("Mines left: {}", details.mines_left)].into_iter().chain(lives).chain(shares).collect();
    (view.game().phase == Phase::Playing).then(|| all.join(", "))
}

/// The characters to print, unless there is nothing to see yet.
fn board(view: &RoomView) -> Option<Board> {
    if view.minesweeper().is_none() {
        return Some(view.field().clone()).filter(|_| !matches!(view.game().details, Details::Snake(_)));
    }
    if view.guide().mines != MineDisplay::Draft {
        return Some(with_mines(
            view.field(),
            view.layout().filter(|_| view.guide().mines == MineDisplay::Underneath),
            cell::HIDDEN,
        ));
    }
    let mut draft = with_mines(view.field(), Some(view.layout()?), cell::SAFE);
    for at in view.minesweeper()?.unlocked.iter().filter_map(|&pos| view.field().size().cell(pos)) {
        draft[at] = b'+';
    }
    if let Some(start) = view.start().and_then(|start| draft.size().cell(start)) {
        draft[start] = b'S';
    }
    Some(draft)
}

fn with_mines(field: &Board, layout: Option<&Board>, covered: u8) -> Board {
    let mut board = field.clone();
    for at in (0..field.size().area()).filter(|&at| field[at] == cell::HIDDEN) {
        board[at] = if layout.is_some_and(|layout| layout[at] == cell::MINE) { cell::MINE } else { covered };
    }
    board
}

fn print(board: &Board) -> io::Result<()> {
    grid(board.size(), 1, |pos| board.get(pos).map(char::from).into_iter().collect()).iter().try_for_each(say)
}

fn changes(old: &Board, new: &Board, view: &RoomView) -> Option<String> {
    let changed = (0..new.size().area()).filter(|&at| old.size() != new.size() || old[at] != new[at]);
    let named: Vec<String> = changed.map(|at| spoken(new, at, view)).collect();
    (named.len() <= CELLS_NAMED).then(|| named.join(", ") + ".")
}

fn spoken(board: &Board, at: usize, view: &RoomView) -> String {
    let words = kinds::of(view).cell_words();
    let word = words
        .iter()
        .find(|word| word.0 == board[at])
        .map_or(char::from(board[at]).to_string(), |word| word.1.into());
    format!("{} {word}", board.size().pos(at))
}
