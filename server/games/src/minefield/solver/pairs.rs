//! What follows from two numbers that share cells.

use super::Position;

/// Cells near one number are bits of an 8 by 8 window, with that number at column and row 3.
const WINDOW: isize = 8;
const CENTRE: isize = 3;

impl Position {
    /// Compares overlapping numbers. If one needs as many more mines than the other as it has unshared cells,
    /// those cells are mines and the other's unshared cells are safe.
    pub(super) fn deduce_from_two(&mut self) -> bool {
        while let Some(&spot) = self.unpaired.last() {
            if let Some((mines, safe)) = self.compare_with_neighbours(spot) {
                self.conclude_window(spot, mines, true);
                self.conclude_window(spot, safe, false);
                return true;
            }
            self.states[spot].awaits_pairing = false;
            self.unpaired.pop();
        }
        false
    }

    fn compare_with_neighbours(&self, spot: usize) -> Option<(u64, u64)> {
        let this = Some(self[spot]).filter(|place| place.is_clue())?;
        let ours = in_window(this.unknown, 0, 0);
        for (dx, dy) in (-2..=2).flat_map(|dy| (-2..=2).map(move |dx| (dx, dy))) {
            let other = self[spot.wrapping_add_signed(dy * self.stride() as isize + dx)];
            let theirs = if other.is_clue() { in_window(other.unknown, dx, dy) } else { continue };
            if ours & theirs == 0 || ours == theirs {
                continue;
            }
            let shared = (ours & theirs).count_ones() as i8;
            if this.need - other.need == this.room - shared {
                return Some((ours & !theirs, theirs & !ours));
            } else if other.need - this.need == other.room - shared {
                return Some((theirs & !ours, ours & !theirs));
            }
        }
        None
    }

    fn conclude_window(&mut self, spot: usize, mut cells: u64, is_mine: bool) {
        while cells != 0 {
            let bit = cells.trailing_zeros() as isize;
            let offset = (bit / WINDOW - CENTRE) * self.stride() as isize + bit % WINDOW - CENTRE;
            self.conclude(spot.wrapping_add_signed(offset), is_mine);
            cells &= cells - 1;
        }
    }
}

/// The unknown neighbours of the number that lies `dx`, `dy` from the window's centre.
fn in_window(neighbours: u8, dx: isize, dy: isize) -> u64 {
    let bits = u64::from(neighbours);
    let above = bits & 0b111;
    let beside = (bits >> 3 & 1) | (bits >> 2 & 0b100);
    let below = bits >> 5;
    (above | beside << WINDOW | below << (2 * WINDOW)) << ((CENTRE - 1 + dy) * WINDOW + CENTRE - 1 + dx)
}
