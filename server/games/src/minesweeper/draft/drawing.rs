//! The editor's own ways to change a draft: painting, mirroring, writing, resizing and locking.

use std::collections::BTreeSet;

use sapper_protocol::minesweeper::MAX_SIDE;
use sapper_protocol::{Action, Pos, Refusal, Size, printable};

use super::{Draft, bad_layout, read_rows, safe_cell};
use crate::minefield::generate::Picture;
use crate::minefield::{Layout, font};
use crate::refusals::locate;

/// The cells that stay free around each word.
const MARGIN: usize = 2;

impl Draft {
    /// Returns `None` for any other action.
    pub(super) fn draw(&mut self, action: &Action) -> Option<Result<(), Refusal>> {
        Some(match action {
            Action::Paint { cells, mine, joins } => self.paint(cells, *mine, *joins),
            &Action::Resize { width, height } => {
                resized(&self.picture(), Size::new(width, height)).and_then(|picture| self.commit(picture))
            }
            &Action::Mirror { on } => self.mirror(on),
            Action::Write { text } => written(self.picture(), text).and_then(|picture| self.commit(picture)),
            Action::Import { rows, start } => read_rows(rows).and_then(|layout| {
                self.commit(Picture { start: safe_cell(&layout, *start)?, layout, unlocked: BTreeSet::new() })
            }),
            &Action::Lock { x, y, locked } => self.lock(Pos { x, y }, locked),
            _ => return None,
        })
    }

    /// The draft with mines laid on `cells` or lifted from them, and likewise in the mirror.
    pub(super) fn painted(&self, cells: impl IntoIterator<Item = usize>, mine: bool) -> Picture {
        let mut picture = self.picture();
        for cell in cells {
            for cell in [cell, if self.is_mirrored { self.reflected(cell) } else { cell }] {
                paint(&mut picture, cell, mine);
            }
        }
        picture
    }

    fn paint(&mut self, cells: &[Pos], mine: bool, joins: bool) -> Result<(), Refusal> {
        let cells: Vec<usize> =
            cells.iter().map(|&pos| locate(self.layout.size(), pos)).collect::<Result<_, _>>()?;
        let picture = self.painted(cells, mine);
        if joins { self.amend(picture) } else { self.commit(picture) }
    }

    fn reflected(&self, cell: usize) -> usize {
        let width = self.layout.size().width;
        cell - cell % width + (width - 1 - cell % width)
    }

    fn mirror(&mut self, is_on: bool) -> Result<(), Refusal> {
        if is_on {
            let drawn = self.layout.mine_cells().filter(|cell| !self.unlocked.contains(cell));
            self.commit(self.painted(drawn.map(|cell| self.reflected(cell)), true))?;
        }
        self.is_mirrored = is_on;
        Ok(())
    }

    fn lock(&mut self, pos: Pos, is_locked: bool) -> Result<(), Refusal> {
        let cell = locate(self.layout.size(), pos)?;
        if !self.layout.is_mine(cell) {
            return Err(bad_layout(format!("{pos} holds no mine to lock or unlock")));
        }
        let mut picture = self.picture();
        if is_locked {
            picture.unlocked.remove(&cell)
        } else {
            picture.unlocked.insert(cell)
        };
        self.commit(picture)
    }
}

/// What the author draws is locked, and takes the place of the start.
fn paint(picture: &mut Picture, cell: usize, mine: bool) {
    picture.layout.set(cell, mine);
    picture.unlocked.remove(&cell);
    if mine && picture.start == Some(cell) {
        picture.start = None;
    }
}

fn resized(picture: &Picture, size: Size) -> Result<Picture, Refusal> {
    Layout::check_size(size).map_err(|error| bad_layout(error.to_string()))?;
    let moved = |cell| size.cell(picture.layout.size().pos(cell));
    let mut layout = Layout::empty(size);
    for cell in picture.layout.mine_cells().filter_map(moved) {
        layout.set(cell, true);
    }
    let unlocked = picture.unlocked.iter().copied().filter_map(moved).collect();
    Ok(Picture { layout, start: picture.start.and_then(moved), unlocked })
}

/// Each word gets a line of its own, in the middle. The board grows as far as it has to.
fn written(picture: Picture, text: &str) -> Result<Picture, Refusal> {
    let unknown =
        |typed| bad_layout(format!("the font has no {typed}; it has A to Z, 0 to 9, ♥ and some punctuation"));
    let words: Vec<_> =
        printable(text).split_whitespace().map(font::word).collect::<Result<_, _>>().map_err(unknown)?;
    let widest =
        words.iter().map(|word| word.1).max().ok_or_else(|| bad_layout("there is no word to write"))?;
    let old = picture.layout.size();
    let drawn = picture.layout.mine_cells().filter(|cell| !picture.unlocked.contains(cell));
    let top = drawn.last().map_or(0, |cell| cell / old.width + 1) + MARGIN;
    let line_height = font::HEIGHT + MARGIN;
    let size = Size::new(old.width.max(widest + 2 * MARGIN), old.height.max(top + words.len() * line_height));
    if size.width.max(size.height) > MAX_SIDE {
        return Err(bad_layout(format!(
            "that would take a board of {size}, and a side has {MAX_SIDE} cells at most"
        )));
    }
    let mut picture = resized(&picture, size)?;
    for (line, (mines, width)) in words.into_iter().enumerate() {
        for (x, y) in mines {
            paint(
                &mut picture,
                (top + line * line_height + y) * size.width + (size.width - width) / 2 + x,
                true,
            );
        }
    }
    Ok(picture)
}
