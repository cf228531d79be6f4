//! The solver's findings, in words.

use sapper_protocol::minesweeper::{Hint, Reasoning, Repair, Review, Stats, Steps, Verdict};
use sapper_protocol::{Millis, Pos, count, duration};

use crate::model::{Line, Note, Tone};
use crate::phrases::list;

/// The meter's words, each with the least difficulty for ten mines that earns it.
const GRADES: [(u32, &str); 5] =
    [(0, "easy"), (8, "moderate"), (16, "tricky"), (30, "hard"), (50, "devious")];
const CELLS_NAMED: usize = 8;

fn level(difficulty: u32, mines: usize) -> usize {
    let for_ten_mines = u64::from(difficulty) * 10 / mines.max(10) as u64;
    GRADES.iter().filter(|(least, _)| u64::from(*least) <= for_ten_mines).count()
}

/// The word for a fair board of that `difficulty`, from `easy` to `devious`.
pub fn grade(difficulty: u32, mines: usize) -> &'static str {
    GRADES[level(difficulty, mines) - 1].1
}

pub(super) fn meter(label: &'static str, difficulty: u32, mines: usize) -> Note {
    Note::Meter {
        label,
        grade: format!("{} ({difficulty})", grade(difficulty, mines)),
        level: level(difficulty, mines),
    }
}

/// Whether a layout with so many `mines` is fair, and then how hard it is.
pub fn verdict(verdict: &Verdict, mines: usize) -> Vec<Note> {
    let line = |text: String, tone| Note::Line(Line::new(text, tone));
    let undecided = cells(verdict.undecided.as_deref().unwrap_or_default());
    match verdict.difficulty.filter(|_| verdict.fair) {
        Some(difficulty) => vec![
            meter("Fair", difficulty, mines),
            line(steps_taken(verdict.steps.unwrap_or_default()), Tone::Quiet),
        ],
        _ if verdict.too_hard => {
            vec![line("Too hard to judge: the solver gave up on this layout.".into(), Tone::Bad)]
        }
        _ => vec![line(format!("Needs a guess: nothing decides {undecided}."), Tone::Bad)],
    }
}

fn steps_taken(Steps { single, pair, chain, count }: Steps) -> String {
    let kinds =
        [(single, "one number"), (pair, "two numbers"), (chain, "a longer chain"), (count, "the mine count")];
    let taken: Vec<String> =
        kinds.iter().filter(|kind| kind.0 > 0).map(|(times, kind)| format!("{times} with {kind}")).collect();
    if taken.is_empty() {
        "The start opens all of it.".into()
    } else {
        format!("Steps: {}.", taken.join(", "))
    }
}

pub(super) fn repair(Repair { lifted, laid, moved_start }: &Repair) -> String {
    let start = if *moved_start { ", and moving the start" } else { "" };
    match (lifted.len(), moved_start) {
        (0, _) if !laid.is_empty() => {
            format!("Made fair by adding {} at {}{start}.", count(laid.len(), "mine"), cells(laid))
        }
        (moved, _) if moved != laid.len() => format!(
            "Made fair by lifting {} and adding {}{start}.",
            count(moved, "unlocked mine"),
            laid.len()
        ),
        (0, false) => "Nothing needed repair.".into(),
        (0, true) => "Repaired by moving the start.".into(),
        (moved, _) => {
            let start = if *moved_start { ", and the start" } else { "" };
            format!(
                "Repaired by moving {} from {} to {}{start}.",
                count(moved, "mine"),
                cells(lifted),
                cells(laid)
            )
        }
    }
}

/// Which cell to open next, and why.
pub fn hint(hint: &Hint) -> String {
    match hint.reasoning {
        Some(_) => format!("{} is safe: {}.", hint.cell, proof(hint)),
        None if hint.risk_permille == 1000 => "Only mines are left.".into(),
        None => {
            format!("No cell is sure. The least risk is {}, at {}.", percent(hint.risk_permille), hint.cell)
        }
    }
}

pub(super) fn wrong_flags(flags: &[Pos]) -> String {
    let (noun, verb) = if flags.len() == 1 { ("flag", "was") } else { ("flags", "were") };
    format!("The {noun} at {} {verb} wrong, so opening around the number hit a mine.", cells(flags))
}

/// `has_exploded` tells a mine that was hit from a round that was given up or ran out.
pub(super) fn review(review: &Review, has_exploded: bool) -> Option<String> {
    let best = review.best.as_ref()?;
    let taken = match review.risk_taken_permille {
        Some(1000) => " The cell hit was provably a mine.".into(),
        Some(risk) => format!(" The cell hit had a risk of {}.", percent(risk)),
        None => String::new(),
    };
    Some(match (best.reasoning, has_exploded) {
        (Some(_), true) => format!("A mistake.{taken} Instead, {} was safe, as {}.", best.cell, proof(best)),
        (Some(_), false) => format!("There was a way on: {} was safe, as {}.", best.cell, proof(best)),
        (None, true) if review.risk_taken_permille == Some(1000) => {
            format!(
                "A mistake.{taken} No cell was safe, but {} was a risk of only {}.",
                best.cell,
                percent(best.risk_permille)
            )
        }
        (None, true) if review.risk_taken_permille <= Some(best.risk_permille) => {
            format!("A forced guess, and the best one: a risk of {}.", percent(best.risk_permille))
        }
        (None, true) => {
            format!("A forced guess.{taken} At {} it was {}.", best.cell, percent(best.risk_permille))
        }
        (None, false) => "The next move would have been a guess.".into(),
    })
}

pub(super) fn stats(Stats { bv3, bv3_solved, clicks }: Stats, time_ms: Millis, is_hinted: bool) -> Note {
    let solved = if bv3_solved == bv3 { bv3.to_string() } else { format!("{bv3_solved}/{bv3}") };
    let speed = (time_ms > 0).then(|| format!("{:.2}", bv3_solved as f64 * 1000.0 / time_ms as f64));
    let efficiency = bv3_solved.saturating_mul(100).checked_div(clicks).map(|share| format!("{share}%"));
    let clauses = [
        Some(duration(time_ms)),
        Some(format!("3BV {solved}")),
        speed.as_ref().map(|speed| format!("{speed} 3BV/s")),
        Some(count(clicks, "click")),
        efficiency.as_ref().map(|share| format!("{share} efficiency")),
        is_hinted.then(|| "with hints".into()),
    ];
    let figures = vec![
        ("Time", duration(time_ms)),
        ("3BV", solved),
        ("3BV/s", speed.unwrap_or("-".into())),
        ("Clicks", clicks.to_string()),
        ("Efficiency", efficiency.unwrap_or("-".into())),
        ("Hints", if is_hinted { "used" } else { "none" }.into()),
    ];
    Note::Stats { figures, sentence: clauses.into_iter().flatten().collect::<Vec<_>>().join(", ") + "." }
}

/// Two characters for a chance. Only what is certain shows as `0` or `*`.
pub fn risk(probability: f64) -> String {
    match probability {
        0.0 => "0".into(),
        1.0 => "*".into(),
        _ => (probability * 100.0).round().clamp(1.0, 99.0).to_string(),
    }
}

fn proof(hint: &Hint) -> String {
    let clues = cells(&hint.clues);
    match (hint.reasoning, hint.clues.len()) {
        (Some(Reasoning::Count), 0) => "no mines are left".into(),
        (Some(Reasoning::Count), _) => format!("a mine there cannot fit both the mine count and {clues}"),
        (_, 1) => format!("the number at {clues} has no mine left"),
        (Some(Reasoning::Single), _) => format!("counting around {clues} accounts for the mines"),
        (Some(Reasoning::Pair), _) => format!("comparing {clues} puts the mines elsewhere"),
        _ => format!("a mine there cannot fit {clues} together"),
    }
}

fn percent(permille: u16) -> String {
    format!("{}%", f64::from(permille) / 10.0)
}

pub(super) fn cells(cells: &[Pos]) -> String {
    let mut names: Vec<String> = cells.iter().take(CELLS_NAMED).map(Pos::to_string).collect();
    if cells.len() > CELLS_NAMED {
        names.push(format!("{} more", cells.len() - CELLS_NAMED));
    }
    list(&names)
}
