//! How each mode is played, for someone who has never played it.

use sapper_protocol::minesweeper::Mode;

const NUMBERS: &str = "A number says how many of the eight cells around it hide a mine.";
const SWEEPING: &str = "Open every cell that has no mine. A flag marks a mine that you have worked out. Once a number has all its flags, pressing it opens the rest around it.";
pub(super) const FAIR: &str = "Fair means that the board can be cleared from its start without a guess.";
pub(super) const SEALED: &str =
    "Sealed means that the mines can no longer move. That is checked after the round.";

pub(crate) fn rules(mode: Mode) -> Vec<&'static str> {
    match mode {
        Mode::Duel => vec![
            "One of you hides the mines, and the other sweeps. Then you swap, and the better sweep gets a point.",
            NUMBERS,
            SWEEPING,
            FAIR,
            SEALED,
        ],
        Mode::Crossfire => vec![
            "You both hide mines, and then sweep each other's boards at once. The first to clear one wins.",
            NUMBERS,
            SWEEPING,
            FAIR,
            SEALED,
        ],
        Mode::Coop => vec!["You all sweep one board, and win or lose together.", NUMBERS, SWEEPING],
        Mode::Race => vec![
            "Everyone sweeps a copy of the same board. The fastest wins. If nobody clears it, the most open cells win.",
            "In a race for points, you get one point for taking part, and one for each racer behind you.",
            NUMBERS,
            SWEEPING,
        ],
        Mode::Flags => vec![
            "Here you want to find the mines. A mine scores a point, and you go again. More than half of them wins.",
            NUMBERS,
            "While you are behind, you may throw your one bomb. It opens 5 by 5 cells.",
        ],
        Mode::Daily => {
            vec!["Everyone gets the same board today. Only your first attempt is ranked.", NUMBERS, SWEEPING]
        }
        Mode::Puzzle => vec![
            "Someone drew this board. Your first attempt is ranked, and after a loss you can try again.",
            NUMBERS,
            SWEEPING,
            FAIR,
        ],
        Mode::Editor => vec![
            "Draw a picture in mines, and make it fair. Then publish it, and everyone with the link can sweep it.",
            FAIR,
        ],
        Mode::Solo | Mode::Unknown => vec![NUMBERS, SWEEPING],
    }
}

pub(crate) fn primer(layer: Option<&str>) -> Vec<String> {
    let hidden = layer.map_or("Mines are hidden under these cells.".into(), |layer| {
        format!("{layer} hides mines on this board for you.")
    });
    vec![hidden + " You win by opening every cell that has none.", NUMBERS.into()]
}
