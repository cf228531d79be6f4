//! Perfect endgame play: lists every remaining layout, and searches all sequences of moves.

use rustc_hash::FxHashMap;

use crate::minefield::solver::{Position, Status};
use crate::{Budget, TooHard};

/// A set of the unknown cells.
type Mask = u128;

/// What a cell shows in a layout is encoded as one bit: bit `n` for the number `n`, or this bit for a mine.
const MINE: u16 = 1 << 9;

/// The spot to open that wins in the most layouts.
pub(super) fn best(position: &Position, budget: &mut Budget) -> Result<usize, TooHard> {
    let mut spots: Vec<usize> = position.spots(Status::Unknown).collect();
    if spots.len() > Mask::BITS as usize {
        return Err(TooHard);
    }
    // Assign the frontier first, so that backtracking finds contradictions before it enumerates the interior.
    spots.sort_by_key(|&spot| position.is_interior(spot));
    let around = |spot| {
        let cells =
            position.unknown_around(spot).filter_map(|other| spots.iter().position(|&it| it == other));
        cells.fold(0, |mask: Mask, cell| mask | 1 << cell)
    };
    let clues_at = |&spot: &usize| {
        let clues = position.around(spot).into_iter().filter(|&clue| position[clue].is_clue());
        clues.map(|clue| (around(clue), position[clue].need as u32)).collect()
    };
    let mut lister = Lister { clues: spots.iter().map(clues_at).collect(), layouts: Vec::new(), budget };
    lister.extend(0, 0, position.mines_left().or(Err(TooHard))?)?;
    let layouts = lister.layouts;

    let neighbours: Vec<Mask> = spots.iter().map(|&spot| around(spot)).collect();
    let shown = |mines: Mask, cell: usize| {
        if mines >> cell & 1 == 1 { MINE } else { 1 << (mines & neighbours[cell]).count_ones() }
    };
    let shows =
        layouts.iter().flat_map(|&mines| (0..spots.len()).map(move |cell| shown(mines, cell))).collect();
    let mut search = Search { cells: spots.len(), shows, known: FxHashMap::default(), budget };
    let (_, cell) = search.choose(&(0..layouts.len() as u16).collect::<Vec<_>>())?;
    spots.get(cell).copied().ok_or(TooHard)
}

/// Enumerates the layouts that fit a position, by backtracking.
struct Lister<'a> {
    /// For each cell, the numbers that touch it, as their unknown cells and the mines that they still need.
    clues: Vec<Vec<(Mask, u32)>>,
    layouts: Vec<Mask>,
    budget: &'a mut Budget,
}

impl Lister<'_> {
    fn extend(&mut self, cell: usize, mines: Mask, left: usize) -> Result<(), TooHard> {
        self.budget.spend(2)?;
        if cell == self.clues.len() {
            self.layouts.push(mines);
            return Ok(());
        }
        let later = Mask::MAX << cell << 1;
        for is_mine in [false, true] {
            let mines = mines | Mask::from(is_mine) << cell;
            let left = left.wrapping_sub(is_mine.into());
            let can_be_met = |&(cells, need): &(Mask, u32)| {
                (cells & mines).count_ones() <= need && need <= (cells & (mines | later)).count_ones()
            };
            if left < self.clues.len() - cell && self.clues[cell].iter().all(can_be_met) {
                self.extend(cell + 1, mines, left)?;
            }
        }
        Ok(())
    }
}

/// A memoised search for the move that wins in the most layouts.
struct Search<'a> {
    cells: usize,
    /// What each cell shows in each layout, at `layout * cells + cell`.
    shows: Vec<u16>,
    known: FxHashMap<Vec<u16>, usize>,
    budget: &'a mut Budget,
}

impl Search<'_> {
    /// How many of `layouts` perfect play wins.
    fn wins(&mut self, layouts: &[u16]) -> Result<usize, TooHard> {
        if layouts.len() == 1 {
            return Ok(1);
        } else if let Some(&wins) = self.known.get(layouts) {
            return Ok(wins);
        }
        let (wins, _) = self.choose(layouts)?;
        self.known.insert(layouts.to_vec(), wins);
        Ok(wins)
    }

    /// Returns how many of `layouts` the best move wins, and the cell that it opens.
    fn choose(&mut self, layouts: &[u16]) -> Result<(usize, usize), TooHard> {
        self.budget.spend(30 + layouts.len() * (1 + self.cells / 16))?;
        let mut seen = [0u16; Mask::BITS as usize];
        let mut mined = [0u16; Mask::BITS as usize];
        for &layout in layouts {
            let shows = &self.shows[usize::from(layout) * self.cells..][..self.cells];
            for ((seen, mined), &shown) in seen.iter_mut().zip(&mut mined).zip(shows) {
                *seen |= shown;
                *mined += shown / MINE;
            }
        }
        // A cell that can show only one number gives no information. If all are so, exactly one layout is
        // won.
        let mut telling: Vec<usize> =
            (0..self.cells).filter(|&cell| (seen[cell] & !MINE).count_ones() > 1).collect();
        telling.sort_by_key(|&cell| mined[cell]);
        let safest = || (0..self.cells).min_by_key(|&cell| mined[cell]).unwrap_or_default();
        let mut best = (1, telling.first().copied().unwrap_or_else(safest));
        for cell in telling {
            if layouts.len() - usize::from(mined[cell]) <= best.0 {
                break;
            }
            best = std::cmp::max_by_key((self.wins_after(cell, layouts, best.0)?, cell), best, |it| it.0);
            // Opening a safe cell can do no harm, so nothing else need be tried.
            if mined[cell] == 0 {
                break;
            }
        }
        Ok(best)
    }

    /// The wins if `cell` is opened next. Stops early, with at most `to_beat`, once they cannot exceed it.
    fn wins_after(&mut self, cell: usize, layouts: &[u16], to_beat: usize) -> Result<usize, TooHard> {
        self.budget.spend(10 + layouts.len())?;
        let shown = |layout: u16| self.shows[usize::from(layout) * self.cells + cell];
        let mut survivors: Vec<(u16, u16)> =
            layouts.iter().map(|&layout| (shown(layout), layout)).filter(|it| it.0 != MINE).collect();
        survivors.sort_by_key(|it| it.0);
        let mut at_most = survivors.len();
        let mut alike = Vec::with_capacity(at_most);
        for same_number in survivors.chunk_by(|a, b| a.0 == b.0) {
            alike.clear();
            alike.extend(same_number.iter().map(|it| it.1));
            at_most -= alike.len() - self.wins(&alike)?;
            if at_most <= to_beat {
                break;
            }
        }
        Ok(at_most)
    }
}
