//! What a layer is told and offered about a draft, in a duel and in the editor.

use sapper_protocol::minesweeper::{LAYOUT, MAX_SIDE, Mode, PathStep, Reasoning, Settings, State, mine_rows};
use sapper_protocol::{Action, ClientMessage, MAX_PUZZLE_MESSAGE_CHARS, MAX_TITLE_CHARS, Outcome, count};

use super::analysis::cells;
use super::{is_unfair, needs_start, size};
use crate::model::{FieldInput, Line, Offer, OfferKind, Tone, ToolKind};
use crate::view::MemberView;

const MAX_WRITTEN_CHARS: usize = 100;

/// Whether the field shows a test or the solver's way, in place of the draft.
pub(super) fn is_previewing(state: &State) -> bool {
    state.test_play.is_some() || state.path.is_some()
}

fn is_fair(state: &State) -> bool {
    state.verdict.as_ref().is_some_and(|verdict| verdict.fair)
}

pub(super) fn headline(state: &State, view: &MemberView) -> Line {
    match (state.test_play, &state.path) {
        (Some(Outcome::Cleared), _) => Line::new("You cleared your own board.", Tone::Good),
        (Some(Outcome::Exploded), _) => Line::new("You hit one of your own mines. No harm done.", Tone::Bad),
        (Some(_), _) => "This is a test: sweep your board as a friend will.".into(),
        (_, Some(step)) => explain(step),
        _ if state.mode == Mode::Editor => drawing(state).into(),
        _ if state.mines_left > 0 => {
            format!("Hide your mines: {} of {} to go.", state.mines_left, state.mines).into()
        }
        _ if needs_start(state, view) => "All mines are laid. Choose where the sweeper starts.".into(),
        _ if state.rules.fair && is_unfair(state) => {
            "Only a fair board can be sealed. Move some mines, or repair.".into()
        }
        _ => "All mines are laid. Seal the board when you like it.".into(),
    }
}

fn drawing(state: &State) -> &'static str {
    match state.mines {
        0 => "Draw a picture in mines, or write a word.",
        _ if is_fair(state) => "It never needs a guess. Publish it when you like it.",
        _ if !state.rules.fair => "Publish it when you like it.",
        _ => "When your picture is done, make it fair. Your mines stay where they are.",
    }
}

fn explain(step: &PathStep) -> Line {
    let Some(reasoning) = step.reasoning else {
        return match step.stuck[..] {
            [] => Line::new(
                format!("The solver clears the board in {}.", count(step.steps as usize, "step")),
                Tone::Good,
            ),
            _ => Line::new(
                format!("Here the solver is stuck: nothing decides {}.", cells(&step.stuck)),
                Tone::Bad,
            ),
        };
    };
    let means = match reasoning {
        _ if step.clues.is_empty() => "the mine count".into(),
        Reasoning::Count => format!("the mine count and {}", cells(&step.clues)),
        _ => cells(&step.clues),
    };
    let findings = [(&step.safe, "safe", "safe"), (&step.mines, "a mine", "mines")]
        .into_iter()
        .filter(|finding| !finding.0.is_empty());
    let findings = findings.map(|(found, one, many)| {
        format!(
            "{} {}",
            cells(found),
            if found.len() == 1 { format!("is {one}") } else { format!("are {many}") }
        )
    });
    let hard = if step.hardest.contains(&step.step) { ", one of the hardest" } else { "" };
    format!(
        "Step {} of {}{hard}. From {means}: {}.",
        step.step + 1,
        step.steps,
        findings.collect::<Vec<_>>().join("; ")
    )
    .into()
}

pub(super) fn tools(state: &State) -> Vec<ToolKind> {
    match state.test_play {
        Some(Outcome::Unfinished) => vec![ToolKind::Open, ToolKind::Flag],
        _ if is_previewing(state) => Vec::new(),
        _ if state.mode == Mode::Editor => vec![ToolKind::Lay, ToolKind::Start, ToolKind::Lock],
        _ => vec![ToolKind::Lay, ToolKind::Start],
    }
}

pub(super) fn offers(state: &State, view: &MemberView) -> Vec<Offer> {
    match (state.test_play, &state.path) {
        (Some(outcome), _) => vec![
            Offer::act(OfferKind::TestPlay, "back to the draft", Action::TestPlay { on: false })
                .primary_if(outcome != Outcome::Unfinished),
        ],
        (_, Some(step)) => stepping(step),
        _ if state.mode == Mode::Editor => editing(state, view),
        _ => laying(state, view),
    }
}

fn stepping(now: &PathStep) -> Vec<Offer> {
    let go = |kind, label, step: Option<u32>| Offer {
        is_disabled: step.is_none(),
        ..Offer::act(kind, label, Action::Explain { step })
    };
    let onward = Some(now.step + 1).filter(|&next| next <= now.steps);
    let hard = now.hardest.iter().find(|&&step| step > now.step).or(now.hardest.first()).copied();
    vec![
        go(OfferKind::StepBack, "back", now.step.checked_sub(1)),
        go(OfferKind::StepOn, "next step", onward).primary_if(true),
        go(OfferKind::HardStep, "hardest", hard),
        go(OfferKind::LastStep, "end", onward.map(|_| now.steps)),
        Offer::act(OfferKind::Explain, "back to the draft", Action::Explain { step: None }),
    ]
}

/// The offers that a complete draft has. They stay in place before that, so that no button moves.
fn previews(state: &State) -> [Offer; 2] {
    let is_complete = state.mines_left == 0 && state.mines > 0;
    [
        Offer {
            is_disabled: !is_complete,
            ..Offer::act(OfferKind::TestPlay, "test", Action::TestPlay { on: true })
        },
        Offer {
            is_disabled: !is_complete || state.start.is_none(),
            ..Offer::act(OfferKind::Explain, "solve", Action::Explain { step: Some(0) })
        },
    ]
}

fn laying(state: &State, view: &MemberView) -> Vec<Offer> {
    let needs_fill = state.mines_left > 0 || state.suggested_start.is_some();
    let is_refused = state.rules.fair && (is_unfair(state) || state.start.is_none());
    let mut offers = vec![
        Offer::act(OfferKind::Fill, "fill", Action::Fill).primary_if(needs_fill),
        Offer::act(OfferKind::Undo, "undo", Action::Undo),
        Offer::act(OfferKind::Clear, "clear", Action::Clear),
    ];
    if is_unfair(state) {
        offers.push(Offer::act(OfferKind::Repair, "repair", Action::Repair).primary_if(state.rules.fair));
    }
    offers.push(
        Offer::act(OfferKind::Seal, "seal", Action::Seal).primary_if(state.mines_left == 0 && !is_refused),
    );
    offers.extend(previews(state));
    offers.push(Offer::local(OfferKind::Save, "save board"));
    offers.extend(make_puzzle(state, view));
    offers
}

/// Takes a duel's board to the editor, while no friend has come for it.
pub(super) fn make_puzzle(state: &State, view: &MemberView) -> Option<Offer> {
    let layout = view.board(LAYOUT).filter(|_| state.mode == Mode::Duel && view.room.free_seat)?;
    let settings = Settings {
        mode: Some(Mode::Editor),
        layout: Some(mine_rows(layout)),
        start: state.start,
        fair: Some(state.rules.fair),
        ..Settings::default()
    };
    Some(Offer::create(OfferKind::MakePuzzle, "make it a puzzle", settings))
}

fn editing(state: &State, view: &MemberView) -> Vec<Offer> {
    let size = size(view);
    let side = |value| FieldInput::Number { max: MAX_SIDE, value };
    let is_publishable = state.mines > 0 && (is_fair(state) || !state.rules.fair);
    let repair = Offer::act(OfferKind::Repair, "make it fair", Action::Repair).primary_if(!is_publishable);
    let mut offers = vec![
        Offer { is_disabled: state.mines == 0 || is_fair(state), ..repair },
        Offer { is_disabled: !is_publishable, ..publish("publish").primary_if(is_publishable) },
        Offer::act(OfferKind::Undo, "undo", Action::Undo),
        Offer::act(OfferKind::Redo, "redo", Action::Redo),
        Offer::act(OfferKind::Write, "write", Action::Write { text: String::new() }).asking([(
            "text",
            "The words to write in mines",
            FieldInput::Text { max: MAX_WRITTEN_CHARS },
        )]),
        Offer::act(
            OfferKind::Mirror,
            if state.mirrored { "stop mirroring" } else { "mirror" },
            Action::Mirror { on: !state.mirrored },
        ),
        Offer::act(OfferKind::Resize, "resize", Action::Resize { width: size.width, height: size.height })
            .asking([("width", "Columns", side(size.width)), ("height", "Rows", side(size.height))]),
    ];
    offers.extend(previews(state));
    offers.extend([
        Offer::local(OfferKind::Load, "load board"),
        Offer::local(OfferKind::Save, "save board"),
        Offer::local(OfferKind::CopySpoilers, "copy for a chat"),
        Offer::act(OfferKind::Clear, "clear", Action::Clear),
    ]);
    offers
}

pub(super) fn publish(label: &str) -> Offer {
    Offer::request(
        OfferKind::Publish,
        label,
        ClientMessage::Publish { title: None, message: None, public: false },
    )
    .asking([
        ("title", "Title", FieldInput::Text { max: MAX_TITLE_CHARS }),
        ("message", "A message for whoever clears it", FieldInput::Text { max: MAX_PUZZLE_MESSAGE_CHARS }),
        ("public", "List it on this server for anyone to play", FieldInput::Switch),
    ])
}
