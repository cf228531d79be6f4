//! Reads typed lines, and parses them into commands.

use std::io::{self, BufRead, Read};
use std::path::PathBuf;

use clap::Parser;
use sapper_guide::{FieldInput, Offer, OfferKind};
use sapper_protocol::minesweeper::Mode;
use sapper_protocol::{Action, ClientMessage, GameSettings, Pos, Strength, printable};
use tokio::sync::mpsc;

use crate::args::{self, GameArgs};
use crate::game::cell_name::read_cell;
use crate::game::input::CellInput;
use crate::game::kinds;
use crate::game::new_room::NewRoom;
use crate::game::view::RoomView;

const ROOM_HELP: &str = "\
The round:     ready, resign, again, replay, claim (against a player who stays offline)
The room:      show, who, say TEXT, mute NUMBER, report, sit, leave (gives up your seat)
The host:      game race --level expert, bot easy, bot hard, public, private, share (a tunnel),
               remove NUMBER, ban NUMBER (keeps them out), unban NUMBER, lock, unlock
In a race:     sitout (keeps your seat), now (the host stops waiting)
  look c4      say what it and its neighbours show
  brief        names the cells that change, in place of printing the board; again to undo
  quit         keeps your seat";

/// The commands that take whatever the guide offers.
const OFFERS: [(&str, OfferKind); 19] = [
    ("now", OfferKind::GoOn),
    ("report", OfferKind::Report),
    ("spoilers", OfferKind::CopySpoilers),
    ("sitout", OfferKind::SitOut),
    ("answer", OfferKind::LayNext),
    ("restart", OfferKind::Restart),
    ("mirror", OfferKind::Mirror),
    ("write", OfferKind::Write),
    ("resize", OfferKind::Resize),
    ("publish", OfferKind::Publish),
    ("puzzle", OfferKind::MakePuzzle),
    ("next", OfferKind::StepOn),
    ("back", OfferKind::StepBack),
    ("hardest", OfferKind::HardStep),
    ("end", OfferKind::LastStep),
    ("own", OfferKind::LayOwn),
    ("try", OfferKind::TryBoard),
    ("reveal", OfferKind::Reveal),
    ("ranking", OfferKind::Ranking),
];

/// The offer's request, with `typed` in its fields. Those are divided by `|`, and numbers by spaces too.
pub(super) fn fill(offer: &Offer, typed: &str) -> Result<ClientMessage, String> {
    let has_numbers = offer.fields.iter().any(|field| matches!(field.input, FieldInput::Number { .. }));
    let mut parts = typed.splitn(offer.fields.len(), |c| c == '|' || (has_numbers && " x,".contains(c)));
    let values = offer.fields.iter().map(|field| {
        field.read(parts.next().unwrap_or_default()).map_err(|why| format!("{}: {why}", field.label))
    });
    offer.filled(values.collect::<Result<_, _>>()?).ok_or_else(|| "that cannot be sent".into())
}

pub(super) fn help(view: &RoomView) -> String {
    let game = kinds::of(view).help();
    let rules = view.guide().rules.join("\n");
    format!("{rules}\nA cell is its column and row: c4, or 3 4, or 3,4.\n{game}\n{ROOM_HELP}")
}

/// The rest of a longer line is discarded.
const MAX_LINE_BYTES: u64 = 4096;

/// Standard input, a line at a time. A thread reads it, since such a read cannot be cancelled.
pub(crate) struct StdinLines(mpsc::Receiver<String>);

impl StdinLines {
    pub(crate) fn start() -> Self {
        let (sender, receiver) = mpsc::channel(1);
        std::thread::spawn(move || {
            let mut input = io::stdin().lock();
            while read_line(&mut input).is_some_and(|line| sender.blocking_send(line).is_ok()) {}
        });
        Self(receiver)
    }

    pub(super) async fn next(&mut self) -> Option<String> {
        self.0.recv().await
    }
}

fn read_line(input: &mut impl BufRead) -> Option<String> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok().filter(|&length| length > 0)?;
    if !line.ends_with(b"\n") && line.len() as u64 == MAX_LINE_BYTES {
        input.skip_until(b'\n').ok()?;
    }
    Some(printable(&String::from_utf8_lossy(&line)))
}

/// What can be done to a member.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum MemberCommand {
    Remove,
    Ban,
    Unban,
    Mute,
}

/// A parsed line of input.
#[derive(Debug, PartialEq)]
pub(super) enum TypedCommand {
    Cell(CellInput, Pos),
    Send(ClientMessage),
    /// Does something to the member with that number.
    Member(MemberCommand, usize),
    /// Takes the guide's offer of that kind, with the text for its fields.
    Offer(OfferKind, String),
    Load(PathBuf),
    Save(Option<PathBuf>),
    Look(Pos),
    Pause,
    Sit,
    Share,
    Brief,
    Show,
    Who,
    Help,
    Quit,
    Nothing,
}

pub(super) fn parse(line: &str) -> Result<TypedCommand, String> {
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    let word = word.to_lowercase();
    let act = |action| Ok(TypedCommand::Send(ClientMessage::Act { action }));
    let bot = |strength| Ok(TypedCommand::Send(ClientMessage::AddBot { strength }));
    let member = |command| {
        rest.parse()
            .map(|number| TypedCommand::Member(command, number))
            .map_err(|_| format!("give a number from who, as in: {word} 2"))
    };
    let input = |input| {
        read_cell(rest)
            .map(|pos| TypedCommand::Cell(input, pos))
            .map_err(|why| format!("{why}; type for example: {word} c4"))
    };
    match (word.as_str(), rest) {
        ("", _) => Ok(TypedCommand::Nothing),
        ("open" | "lay" | "place" | "fire" | "across", _) => input(CellInput::Press),
        ("down", _) => input(CellInput::PressDownwards),
        ("flag", _) => input(CellInput::Flag),
        ("mark", _) => input(CellInput::Question),
        ("chord", _) => input(CellInput::Chord),
        ("start", _) => input(CellInput::Start),
        ("bomb", _) => input(CellInput::Bomb),
        ("lock" | "unlock", "") => Ok(TypedCommand::Send(ClientMessage::Lock { locked: word == "lock" })),
        ("lock", _) => input(CellInput::Lock),
        ("load", path) if !path.is_empty() => Ok(TypedCommand::Load(path.into())),
        ("redo", "") => act(Action::Redo),
        ("unseal", "") => act(Action::Unseal),
        ("test", "") => act(Action::TestPlay { on: true }),
        ("solve", "") => act(Action::Explain { step: Some(0) }),
        ("draft", "") => act(Action::TestPlay { on: false }),
        _ if let Some(&(_, kind)) = OFFERS.iter().find(|offer| offer.0 == word) => {
            Ok(TypedCommand::Offer(kind, rest.into()))
        }
        ("look", _) => {
            read_cell(rest).map(TypedCommand::Look).map_err(|why| format!("{why}; type for example: look c4"))
        }
        ("pause", "") => Ok(TypedCommand::Pause),
        ("share", "") => Ok(TypedCommand::Share),
        ("sit", "") => Ok(TypedCommand::Sit),
        ("brief", "") => Ok(TypedCommand::Brief),
        ("public" | "private", "") => {
            Ok(TypedCommand::Send(ClientMessage::SetPublic { public: word == "public" }))
        }
        ("game", flags) => game(flags).map(|game| TypedCommand::Send(ClientMessage::Configure { game })),
        ("replay", round) => match round.parse() {
            Err(_) if !round.is_empty() => Err("give a round's number or none, as in: replay 2".into()),
            round => Ok(TypedCommand::Send(ClientMessage::Replay { key: None, round: round.ok() })),
        },
        ("fill", "") => act(Action::Fill),
        ("undo", "") => act(Action::Undo),
        ("clear", "") => act(Action::Clear),
        ("seal", "") => act(Action::Seal),
        ("ready", "") => act(Action::Ready),
        ("resign", "") => act(Action::Resign),
        ("again", "") => act(Action::Again),
        ("repair", "") => act(Action::Repair),
        ("hint", "") => act(Action::Hint),
        ("odds", "") => act(Action::Odds),
        ("save", path) => Ok(TypedCommand::Save((!path.is_empty()).then(|| path.into()))),
        ("bot", "easy") => bot(Strength::Easy),
        ("bot", "" | "medium") => bot(Strength::Medium),
        ("bot", "hard") => bot(Strength::Hard),
        ("claim", "") => Ok(TypedCommand::Send(ClientMessage::Claim)),
        ("leave", "") => Ok(TypedCommand::Send(ClientMessage::Leave)),
        ("say", text) => Ok(TypedCommand::Send(ClientMessage::Chat { text: text.into() })),
        ("remove", _) => member(MemberCommand::Remove),
        ("ban", _) => member(MemberCommand::Ban),
        ("unban", _) => member(MemberCommand::Unban),
        ("mute", _) => member(MemberCommand::Mute),
        ("show", "") => Ok(TypedCommand::Show),
        ("who", "") => Ok(TypedCommand::Who),
        ("help" | "?", _) => Ok(TypedCommand::Help),
        ("quit" | "exit" | "q", "") => Ok(TypedCommand::Quit),
        _ => read_cell(line)
            .map(|pos| TypedCommand::Cell(CellInput::Press, pos))
            .map_err(|why| format!("{why}; type help for the commands")),
    }
}

/// Reads a mode and flags, as `sapper host` takes them.
fn game(flags: &str) -> Result<GameSettings, String> {
    let words = ["game"].into_iter().chain(flags.split_whitespace());
    match GameArgs::try_parse_from(words) {
        Ok(_) if flags.is_empty() || flags.starts_with('-') => {
            Err("name a mode first, as in: game race".into())
        }
        Ok(args) if args.reads_input() => Err("a board cannot come from the input here".into()),
        Ok(args) => match args.into_room(Mode::Duel).map_err(|error| error.to_string())? {
            NewRoom { game, bots, is_public: false, .. } if bots.is_empty() => Ok(game),
            _ => Err("bot and public are commands of their own".into()),
        },
        Err(error) => Err(args::cause(&error)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cell_reads_in_every_spelling() {
        for typed in ["c4", "C4", "c 4", "3 4", "3,4", "3, 4", "open c4"] {
            assert_eq!(parse(typed), Ok(TypedCommand::Cell(CellInput::Press, Pos::new(2, 3))), "{typed}");
        }
        assert_eq!(parse("FLAG  ab10"), Ok(TypedCommand::Cell(CellInput::Flag, Pos::new(27, 9))));
    }

    #[test]
    fn a_mistyped_line_is_never_taken_for_a_move() {
        for typed in [
            "what?",
            "34",
            "c",
            "c4 d5",
            "1 2 3",
            "flg4",
            "flag",
            "seal now",
            "game",
            "game chess",
            "game race --board -",
            "game race --board=-",
            "game race --bot hard",
            "ж4",
            "c-4",
            "c99999999999",
            "0 0",
            "a0",
        ] {
            assert!(parse(typed).is_err(), "{typed}");
        }
    }

    #[test]
    fn lines_are_cleaned_and_bounded() {
        let input = [b"\xef\xbb\xbfc4\r\n\xff\n", &[b'x'; 9000][..], b"\nseal"].concat();
        let mut input = &input[..];
        let lines: Vec<String> = std::iter::from_fn(|| read_line(&mut input)).collect();
        assert_eq!(lines, ["c4", "\u{fffd}", &"x".repeat(4096), "seal"]);
    }
}
