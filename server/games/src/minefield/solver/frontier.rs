//! Splits the frontier (unknown cells beside a number) into independent regions. Orders each region's cells
//! so that few numbers at a time are half done, that is, have only some of their cells assigned.

use super::{Position, Status};
use crate::{Budget, TooHard};

/// The mines that the half-done numbers still need, four bits for each.
pub(super) type Needs = u128;
const SLOTS: u32 = Needs::BITS / 4;

/// Unknown cells that touch the very same numbers, and so are interchangeable.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cells {
    beside: usize,
    directions: u8,
}

impl Cells {
    pub(crate) fn count(self) -> u8 {
        self.directions.count_ones() as u8
    }

    pub(crate) fn spots(self, position: &Position) -> impl Iterator<Item = usize> + use<> {
        position.some_around(self.beside, self.directions)
    }
}

/// Some [`Cells`], and what laying mines in them does to the [`Needs`].
pub(super) struct Group {
    pub(super) cells: Cells,
    /// The initial needs of the numbers that this group is the first to touch.
    pub(super) begins: Needs,
    /// What each mine in this group subtracts from the needs.
    pub(super) one_mine: Needs,
    /// For each number touched: its bit offset in the needs, and how many of its cells are in later groups.
    touches: [(u8, u8); 8],
    touched: usize,
}

impl Group {
    /// The numbers of mines that leave every touched number satisfiable.
    pub(super) fn choices(&self, needs: Needs) -> std::ops::Range<u8> {
        let mut least = 0;
        let mut most = self.cells.count();
        for &(shift, later) in &self.touches[..self.touched] {
            let need = (needs >> shift) as u8 & 0xf;
            least = least.max(need.saturating_sub(later));
            most = most.min(need);
        }
        least..most + 1
    }
}

/// A connected part of the frontier, which shares no number with any other part.
#[derive(Default)]
pub(super) struct Region {
    pub(super) groups: Vec<Group>,
    /// More numbers are half done at once than [`Needs`] can hold.
    pub(super) is_too_wide: bool,
}

/// How far the [`Splitter`] has got with grouping the cells around one number.
#[derive(Clone, Copy, Default)]
struct ClueProgress {
    is_begun: bool,
    /// A bit mask of the number's unknown neighbours that are in no group yet. `later` counts them.
    directions: u8,
    later: u8,
    slot: u8,
}

/// The working state of [`regions`].
struct Splitter<'a> {
    position: &'a Position,
    progress: Vec<ClueProgress>,
    half_done: Vec<usize>,
    slots_taken: u32,
    region: Region,
}

pub(super) fn regions(position: &Position, budget: &mut Budget) -> Result<Vec<Region>, TooHard> {
    let progress = vec![ClueProgress::default(); position.states.len()];
    let mut splitter =
        Splitter { position, progress, half_done: Vec::new(), slots_taken: 0, region: Region::default() };
    let mut regions = Vec::new();
    for first in position.clues() {
        if !splitter.progress[first].is_begun {
            splitter.finish(first, position[first].unknown);
            while let Some(&next) =
                splitter.half_done.iter().min_by_key(|&&clue| splitter.progress[clue].later)
            {
                budget.spend(10 + splitter.half_done.len() / 4)?;
                splitter.finish(next, splitter.progress[next].directions);
            }
            regions.push(std::mem::take(&mut splitter.region));
        }
    }
    budget.spend(position.states.len() / 8).map(|()| regions)
}

impl Splitter<'_> {
    /// Groups the neighbours of `clue` that are set in the bit mask `directions`.
    fn finish(&mut self, clue: usize, mut directions: u8) {
        let position = self.position;
        let around = position.around(clue);
        let numbers_at = |spot| {
            let open =
                position.around(spot).into_iter().filter(|&other| position[other].status == Status::Open);
            open.fold(0u128, |all, other| all << 16 | other as u128)
        };
        let numbers: [u128; 8] =
            std::array::from_fn(|at| if directions >> at & 1 == 1 { numbers_at(around[at]) } else { 0 });
        while let Some(first) = numbers.get(directions.trailing_zeros() as usize) {
            let alike = (0..8).filter(|&at| numbers[at] == *first).fold(0, |bits, at| bits | 1 << at);
            self.add(Cells { beside: clue, directions: alike });
            directions &= !alike;
        }
    }

    fn add(&mut self, cells: Cells) {
        let position = self.position;
        let mut group = Group { cells, begins: 0, one_mine: 0, touches: [(0, 0); 8], touched: 0 };
        let mut slots_freed = 0;
        for spot in cells.spots(position) {
            // All cells touch the same numbers, so the last cell's `touches` hold for the whole group.
            group.touched = 0;
            for (direction, clue) in position.around(spot).into_iter().enumerate() {
                if position[clue].status != Status::Open {
                    continue;
                }
                if !self.progress[clue].is_begun {
                    group.begins |= (position[clue].need as Needs) << (4 * self.begin(clue));
                }
                let progress = &mut self.progress[clue];
                progress.directions &= !(0x80 >> direction);
                progress.later -= 1;
                let ClueProgress { later, slot, .. } = *progress;
                group.touches[group.touched] = (4 * slot, later);
                group.touched += 1;
                group.one_mine |= 1 << (4 * slot);
                if later == 0 {
                    slots_freed |= 1 << slot;
                    self.half_done.retain(|&other| other != clue);
                }
            }
        }
        self.slots_taken &= !slots_freed;
        self.region.groups.push(group);
    }

    /// Assigns `clue` a 4-bit slot in the needs, and returns the slot.
    fn begin(&mut self, clue: usize) -> u8 {
        let free = self.slots_taken.trailing_ones();
        self.region.is_too_wide |= free == SLOTS;
        let slot = (free % SLOTS) as u8;
        let place = self.position[clue];
        self.slots_taken |= 1 << slot;
        self.progress[clue] =
            ClueProgress { is_begun: true, directions: place.unknown, later: place.room as u8, slot };
        self.half_done.push(clue);
        slot
    }
}
