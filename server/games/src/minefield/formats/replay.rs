//! The binary replays of other programs. The board of an EVF is read, and the others are refused by name.

use sapper_protocol::Size;

use super::FormatError;
use super::bitmap::unpack;
use crate::minefield::Layout;

/// `None` unless the bytes begin as a replay does.
pub(super) fn read(bytes: &[u8]) -> Option<Result<Layout, FormatError>> {
    let (format, program) = match bytes {
        [b'*', b'r', b'm', b'v', ..] => ("RMV", "Viennasweeper"),
        [0x11, 0x4d, ..] => ("MVF", "Minesweeper Clone"),
        // Before version 0.97, an MVF was the MBF of a standard level with the events after it.
        [8, 8, 0, mines @ 10, rest @ ..]
        | [16, 16, 0, mines @ 40, rest @ ..]
        | [30, 16, 0, mines @ 99, rest @ ..]
            if rest.len() > 2 * usize::from(*mines) + 100 =>
        {
            ("MVF", "Minesweeper Clone")
        }
        // An AVF has no signature. Its sixth byte is the level, and a timestamp in brackets follows the mines.
        [_, _, _, _, _, 3..=6, rest @ ..]
            if rest.windows(3).any(|it| matches!(it, [b'[', b'0'..=b'9', b'|'])) =>
        {
            ("AVF", "Minesweeper Arbiter")
        }
        _ => return read_evf(bytes),
    };
    Some(Err(FormatError::new(format!(
        "this is an {format} replay of {program}; turn it into RAWVF with the minesweeper-rawvf tools, and give that"
    ))))
}

/// An EVF has no signature either, so the whole header must be plausible.
fn read_evf(bytes: &[u8]) -> Option<Result<Layout, FormatError>> {
    let &[version @ 0..=9, summary, settings, height @ 1..=255, width @ 1..=255, high, low, 5..=255, ..] =
        bytes.first_chunk::<16>()?
    else {
        return None;
    };
    let size = Size::new(width.into(), height.into());
    let mines = usize::from(u16::from_be_bytes([high, low]));
    if summary & 0x07 != 0 || settings & 0x1f != 0 || mines > size.area() {
        return None;
    }
    let refuse = |fault: &str| {
        FormatError::new(format!(
            "this EVF replay {fault}; open it in Metasweeper, and give the board as text"
        ))
    };
    let bitmap = match version {
        3 => bytes.get(15..).and_then(|rest| after_strings(rest, 8)),
        4 => bitmap_of_version_4(bytes, summary & 0x08 != 0),
        _ => return Some(Err(refuse(&format!("has version 0.{version}, and only 0.3 and 0.4 are read")))),
    };
    let layout =
        bitmap.filter(|bitmap| 8 * bitmap.len() >= size.area()).map(|bitmap| unpack(size, bitmap, 8));
    let layout = layout.filter(|layout| layout.mines() == mines).ok_or_else(|| refuse("is damaged"));
    Some(
        Layout::check_size(size)
            .map_err(|error| FormatError::new(format!("read as EVF, {error}")))
            .and(layout),
    )
}

/// Skips the fixed fields, the names and the device's ID. A replay made from another format has two more names.
fn bitmap_of_version_4(bytes: &[u8], is_transcoded: bool) -> Option<&[u8]> {
    let (id_length, rest) =
        after_strings(bytes.get(34..)?, if is_transcoded { 6 } else { 4 })?.split_first_chunk()?;
    rest.get(usize::from(u16::from_be_bytes(*id_length))..)
}

/// What follows `count` strings that each end with a zero byte.
fn after_strings(bytes: &[u8], count: usize) -> Option<&[u8]> {
    bytes.splitn(count + 1, |&byte| byte == 0).nth(count)
}
