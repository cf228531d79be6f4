//! Mines as one bit a cell, written in digits.

use sapper_protocol::Size;

use super::FormatError;
use crate::minefield::Layout;

/// Packs one bit a cell, row by row, into digits of `width` bits, the top bit first.
pub(super) fn pack(layout: &Layout, width: usize) -> impl Iterator<Item = u8> {
    let area = layout.size().area();
    let bit = move |cell| u8::from(cell < area && layout.is_mine(cell));
    (0..area)
        .step_by(width)
        .map(move |first| (first..first + width).fold(0, |digit, cell| digit << 1 | bit(cell)))
}

/// The reverse of [`pack`]. `digits` must cover the board.
pub(super) fn unpack(size: Size, digits: &[u8], width: usize) -> Layout {
    let mut layout = Layout::empty(size);
    (0..size.area())
        .for_each(|cell| layout.set(cell, digits[cell / width] >> (width - 1 - cell % width) & 1 == 1));
    layout
}

/// Reads exactly `count` digits.
pub(super) fn digits(text: &str, radix: u32, count: usize) -> Result<Vec<u8>, FormatError> {
    let digit = |(index, c): (usize, char)| {
        let wrong = || {
            FormatError::new(format!("character {} of the mines, {c:?}, is no base-{radix} digit", index + 1))
        };
        c.to_digit(radix).map(|digit| digit as u8).ok_or_else(wrong)
    };
    let digits: Vec<u8> = text.chars().enumerate().map(digit).collect::<Result<_, _>>()?;
    let wrong_length =
        || FormatError::new(format!("the mines take {count} characters at this size, not {}", digits.len()));
    if digits.len() == count { Ok(digits) } else { Err(wrong_length()) }
}
