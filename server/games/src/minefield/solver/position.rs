//! What is known about each cell, kept up to date one conclusion at a time.

use sapper_protocol::Size;

use super::{Unsolved, VisibleBoard};

/// The border round the board, wide enough that looking two cells away needs no check.
const BORDER: usize = 2;

/// What the solver knows about one cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Status {
    #[default]
    Border,
    Unknown,
    Mine,
    /// Proven safe, with its number not yet seen.
    Safe,
    Open,
}

/// One cell of the grid, including its border. An index into that grid is called a spot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct CellState {
    pub(crate) status: Status,
    /// One bit for each unknown neighbour, in reading order.
    pub(crate) unknown: u8,
    /// The number of unknown neighbours.
    pub(crate) room: i8,
    /// The mines still needed: the cell's number (0 until it is open) minus the known mines around it.
    pub(crate) need: i8,
    pub(super) awaits_pairing: bool,
    cell: u16,
}

impl CellState {
    /// Whether this is an open number that still has unknown neighbours.
    pub(crate) fn is_clue(self) -> bool {
        self.status == Status::Open && self.room > 0
    }
}

/// The solver's working state: what is known about each cell, and which numbers to examine next.
#[derive(Clone, Debug)]
pub(crate) struct Position {
    size: Size,
    offsets: [isize; 8],
    pub(super) states: Vec<CellState>,
    unknown: usize,
    mines_left: isize,
    is_broken: bool,
    /// Work lists: `singles` has the numbers that may decide their neighbours alone, and `unpaired` those
    /// that changed since they were last compared with nearby numbers.
    singles: Vec<usize>,
    pub(super) unpaired: Vec<usize>,
    proven_safe: Vec<usize>,
}

impl std::ops::Index<usize> for Position {
    type Output = CellState;

    fn index(&self, spot: usize) -> &CellState {
        &self.states[spot]
    }
}

impl Position {
    pub(crate) fn blank(size: Size, mines: usize) -> Self {
        // The border right of one row is also the border left of the next.
        let stride = size.width + BORDER;
        let row = stride as isize;
        let mut position = Self {
            size,
            offsets: [-row - 1, -row, -row + 1, -1, 1, row - 1, row, row + 1],
            states: vec![CellState::default(); stride * (size.height + 2 * BORDER) + 2 * BORDER],
            unknown: size.area(),
            mines_left: mines as isize,
            is_broken: false,
            singles: Vec::new(),
            unpaired: Vec::new(),
            proven_safe: Vec::new(),
        };
        let edge = |at: usize, length: usize, first: u8, last: u8| {
            (if at == 0 { first } else { 0 }) | if at + 1 == length { last } else { 0 }
        };
        for y in 0..size.height {
            for x in 0..size.width {
                let unknown = !(edge(x, size.width, 0x29, 0x94) | edge(y, size.height, 0x07, 0xe0));
                let room = unknown.count_ones() as i8;
                let cell = (y * size.width + x) as u16;
                position.states[(y + BORDER) * stride + x + BORDER] =
                    CellState { status: Status::Unknown, unknown, room, cell, ..CellState::default() };
            }
        }
        position
    }

    pub(crate) fn of(visible: &VisibleBoard) -> Self {
        let mut position = Self::blank(visible.field.size(), visible.mines);
        visible.known_mines().for_each(|cell| position.conclude(position.spot(cell), true));
        visible.numbers().for_each(|(cell, number)| position.open(position.spot(cell), number));
        position
    }

    pub(crate) fn size(&self) -> Size {
        self.size
    }

    pub(crate) fn stride(&self) -> usize {
        self.size.width + BORDER
    }

    pub(crate) fn spot(&self, cell: usize) -> usize {
        cell + cell / self.size.width * BORDER + BORDER * self.stride() + BORDER
    }

    pub(crate) fn cell(&self, spot: usize) -> usize {
        self[spot].cell.into()
    }

    pub(crate) fn spots(&self, status: Status) -> impl Iterator<Item = usize> {
        self.states.iter().enumerate().filter(move |(_, place)| place.status == status).map(|(spot, _)| spot)
    }

    pub(crate) fn clues(&self) -> impl Iterator<Item = usize> {
        self.states.iter().enumerate().filter(|(_, place)| place.is_clue()).map(|(spot, _)| spot)
    }

    /// All eight neighbours, border included. `spot` is neighbour `7 - i` of its own neighbour `i`.
    pub(crate) fn around(&self, spot: usize) -> [usize; 8] {
        self.offsets.map(|offset| spot.wrapping_add_signed(offset))
    }

    /// The neighbours of `spot` that are set in the mask `bits`.
    pub(crate) fn some_around(&self, spot: usize, mut bits: u8) -> impl Iterator<Item = usize> + use<> {
        let offsets = self.offsets;
        std::iter::from_fn(move || {
            let offset = offsets.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(spot.wrapping_add_signed(*offset))
        })
    }

    pub(crate) fn unknown_around(&self, spot: usize) -> impl Iterator<Item = usize> + use<> {
        self.some_around(spot, self[spot].unknown)
    }

    /// Whether no number touches it.
    pub(crate) fn is_interior(&self, spot: usize) -> bool {
        self.around(spot).iter().all(|&other| self[other].status != Status::Open)
    }

    pub(crate) fn unknown(&self) -> usize {
        self.unknown
    }

    /// The mines among the unknown cells, unless the position contradicts itself.
    pub(crate) fn mines_left(&self) -> Result<usize, Unsolved> {
        let fits = |&left: &usize| left <= self.unknown && !self.is_broken;
        usize::try_from(self.mines_left).ok().filter(fits).ok_or(Unsolved::Impossible)
    }

    /// A cell that has been proven safe and not been opened since.
    pub(crate) fn take_safe(&mut self) -> Option<usize> {
        std::iter::from_fn(|| self.proven_safe.pop()).find(|&spot| self.states[spot].status == Status::Safe)
    }

    /// Records the number at `spot`. A zero proves its neighbours safe at once, as it does on the board.
    pub(crate) fn open(&mut self, spot: usize, number: u8) {
        self.conclude(spot, false);
        self.states[spot].status = Status::Open;
        self.shift_need(spot, number as i8);
        if number == 0 {
            self.unknown_around(spot).for_each(|other| self.conclude(other, false));
        }
    }

    /// Records that an unknown cell is a mine, or is safe.
    pub(crate) fn conclude(&mut self, spot: usize, is_mine: bool) {
        if self[spot].status != Status::Unknown {
            return;
        }
        self.states[spot].status = if is_mine { Status::Mine } else { Status::Safe };
        self.unknown -= 1;
        self.mines_left -= isize::from(is_mine);
        if !is_mine {
            self.proven_safe.push(spot);
        }
        for (direction, other) in self.around(spot).into_iter().enumerate() {
            let place = &mut self.states[other];
            place.unknown &= !(0x80 >> direction);
            place.room -= 1;
            self.shift_need(other, -i8::from(is_mine));
        }
    }

    /// Adjusts how many mines `spot` still needs, and queues it for further deductions.
    #[inline]
    pub(crate) fn shift_need(&mut self, spot: usize, by: i8) {
        let place = &mut self.states[spot];
        place.need += by;
        if place.status != Status::Open || (place.room | place.need) == 0 {
            return;
        }
        if place.need <= 0 || place.need >= place.room {
            self.singles.push(spot);
        } else if !std::mem::replace(&mut place.awaits_pairing, true) {
            self.unpaired.push(spot);
        }
    }

    pub(crate) fn deduce_from_one(&mut self) -> bool {
        while let Some(spot) = self.singles.pop() {
            let CellState { need, room, .. } = self[spot];
            self.is_broken |= need < 0 || need > room;
            if room > 0 && (need == 0 || need == room) {
                self.unknown_around(spot).for_each(|other| self.conclude(other, need > 0));
                return true;
            }
        }
        false
    }

    pub(crate) fn conclude_all(&mut self, certainties: Vec<(usize, bool)>) -> bool {
        certainties.iter().for_each(|&(spot, is_mine)| self.conclude(spot, is_mine));
        !certainties.is_empty()
    }
}
