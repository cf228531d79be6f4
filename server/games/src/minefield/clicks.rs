//! How much clicking a layout takes: its openings, and its 3BV.

use super::Layout;

/// The fewest clicks that clear a layout without chords.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clicks {
    /// One zero cell of each opening (an area that a single click opens), the largest opening first.
    pub openings: Vec<usize>,
    /// The numbers that no opening reaches.
    pub lone_numbers: Vec<usize>,
}

impl Clicks {
    /// Finds the clicks that `layout` needs.
    pub fn of(layout: &Layout) -> Self {
        let size = layout.size();
        let board = layout.board();
        let mut is_reached = vec![false; size.area()];
        let mut openings = Vec::new();
        for first in 0..size.area() {
            if board[first] != b'0' || std::mem::replace(&mut is_reached[first], true) {
                continue;
            }
            let mut zeros = vec![first];
            let mut visited = 0;
            while let Some(&zero) = zeros.get(visited) {
                visited += 1;
                for other in size.neighbours(zero) {
                    if !std::mem::replace(&mut is_reached[other], true) && board[other] == b'0' {
                        zeros.push(other);
                    }
                }
            }
            openings.push((std::cmp::Reverse(zeros.len()), zeros[zeros.len() / 2]));
        }
        openings.sort_unstable();
        let lone_numbers =
            (0..size.area()).filter(|&cell| !is_reached[cell] && !layout.is_mine(cell)).collect();
        Self { openings: openings.into_iter().map(|(_, zero)| zero).collect(), lone_numbers }
    }

    /// The number of clicks, known as 3BV.
    pub fn bv3(&self) -> usize {
        self.openings.len() + self.lone_numbers.len()
    }
}
