//! The game IDs and save files of Simon Tatham's Mines. An ID is `WxH:x,y,` and `u` or `m`, then a bitmap in
//! hex.

use sapper_protocol::{Pos, Size};
use sha1::{Digest, Sha1};

use super::bitmap::{digits, pack, unpack};
use super::text::{Line, dimensions, is_separator, value_of};
use super::{BoardFile, FormatError};
use crate::minefield::Layout;

/// `None` unless the line holds an ID, alone or at the end of a link or a label.
pub(super) fn read(line: &str) -> Option<Result<BoardFile, FormatError>> {
    let line = line.to_ascii_lowercase().replace("%3a", ":").replace("%2c", ",").replace("%23", "#");
    let (size, kind, description) = line.match_indices([':', '#']).find_map(|(at, kind)| {
        let parameters = line[..at].rsplit(|c: char| !c.is_ascii_alphanumeric()).next()?;
        let size = parameters.split(|c: char| c != 'x' && !c.is_ascii_digit()).next()?;
        let is_description = line[at + 1..].starts_with(|c: char| c.is_ascii_digit() || "umr".contains(c));
        // A sentence or Markdown may close after the ID.
        let description =
            line[at + 1..].trim_matches(is_separator).trim_end_matches(|c| ".!?`*)>".contains(c));
        let square = || {
            let [side] = dimensions(size)?;
            is_square_id(side, kind, description, at == parameters.len()).then_some([side, side])
        };
        let [width, height] = dimensions(size).filter(|_| kind == "#" || is_description).or_else(square)?;
        Some((Size::new(width, height), kind, description))
    })?;
    if kind == "#" || description.starts_with('r') {
        let advice = "this Mines ID holds only a seed, and no layout; make the first move, then copy the ID under Game, Specific";
        return Some(Err(FormatError::new(advice)));
    }
    Some(read_description(size, &description.replace(char::is_whitespace, "")))
}

/// A square's size may be one number. So is the hour in a title or the end of a link's address, so what
/// follows it must be unmistakable.
fn is_square_id(side: usize, kind: &str, description: &str, starts_line: bool) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let head = description.split([':', '#']).next().unwrap_or_default();
    match head.splitn(3, ',').collect::<Vec<_>>()[..] {
        [seed] if kind == "#" => starts_line && is_number(seed),
        [mines, _, _] if mines.strip_prefix('r').is_some_and(is_number) => starts_line,
        [x, y, bitmap] => kind == ":" && is_number(x) && is_number(y) && bitmap.starts_with(['u', 'm']),
        [bitmap] => bitmap
            .strip_prefix(['u', 'm'])
            .is_some_and(|hex| side > 1 && digits(hex, 16, side.saturating_mul(side).div_ceil(4)).is_ok()),
        _ => false,
    }
}

/// `None` unless the lines are a save file, in which each is `KEY:length:value`. The moves are ignored.
pub(super) fn read_save(lines: &[Line]) -> Option<Result<BoardFile, FormatError>> {
    let field = |key| value_of(lines, key).and_then(|(line, rest)| Some((line, rest.split_once(':')?.1)));
    field("SAVEFILE")?;
    let refuse = |fault| Some(Err(FormatError::new(format!("this save file of Tatham's puzzles {fault}"))));
    if !field("GAME").is_some_and(|(_, game)| game.eq_ignore_ascii_case("mines")) {
        return refuse("is not of Mines");
    }
    // `PARAMS` describes the next game, and `PRIVDESC` lacks the start, so both come second.
    let has_layout = |(_, description): &(&Line, &str)| !description.starts_with(['r', 'R']);
    let description = field("DESC").filter(has_layout).or_else(|| field("PRIVDESC").filter(has_layout));
    let Some((line, description)) = description else {
        return refuse("holds no layout yet; make the first move, then save again");
    };
    match field("CPARAMS")
        .or_else(|| field("PARAMS"))
        .and_then(|(_, size)| read(&format!("{size}:{description}")))
    {
        Some(board) => Some(board.map_err(|error| error.at(line))),
        None => refuse("is damaged; copy the ID under Game, Specific instead"),
    }
}

fn read_description(size: Size, description: &str) -> Result<BoardFile, FormatError> {
    Layout::check_size(size)?;
    let (start, bitmap) = match description.split(',').collect::<Vec<_>>()[..] {
        [bitmap] => (None, bitmap),
        [x, y, bitmap] => {
            let start = x.parse().ok().zip(y.parse().ok()).and_then(|(x, y)| size.cell(Pos::new(x, y)));
            (
                Some(start.ok_or_else(|| {
                    FormatError::new(format!("the start is not a cell of the {size} board"))
                })?),
                bitmap,
            )
        }
        _ => return Err(FormatError::new("a Mines ID goes on with x,y, and the mines")),
    };
    let nibbles = digits(bitmap.strip_prefix(['u', 'm']).unwrap_or(bitmap), 16, size.area().div_ceil(4))?;
    let mut bytes: Vec<u8> = nibbles.chunks(2).map(|pair| pair[0] << 4 | pair.get(1).unwrap_or(&0)).collect();
    if bitmap.starts_with('m') {
        mask_back(&mut bytes, size.area());
        mask_front(&mut bytes);
    }
    Ok(BoardFile { layout: unpack(size, &bytes, 8), start })
}

pub(super) fn write(board: &BoardFile, is_masked: bool) -> String {
    let size = board.layout.size();
    let mut bytes: Vec<u8> = pack(&board.layout, 8).collect();
    if is_masked {
        mask_front(&mut bytes);
        mask_back(&mut bytes, size.area());
    }
    let start =
        board.start.map(|start| size.pos(start)).map(|Pos { x, y }| format!("{x},{y},")).unwrap_or_default();
    format!(
        "{size}:{start}{}{}",
        if is_masked { 'm' } else { 'u' },
        &hex::encode(bytes)[..size.area().div_ceil(4)]
    )
}

/// Masking has two steps, this and `mask_back`. Each XORs one half with a hash of the other, and so is its
/// own inverse.
fn mask_front(bytes: &mut [u8]) {
    let (front, back) = bytes.split_at_mut(bytes.len() / 2);
    scramble(front, back);
}

fn mask_back(bytes: &mut [u8], bits: usize) {
    let (front, back) = bytes.split_at_mut(bytes.len() / 2);
    scramble(back, front);
    let padding = 8 * bytes.len() - bits;
    bytes[bytes.len() - 1] &= 0xff << padding;
}

fn scramble(target: &mut [u8], key: &[u8]) {
    let stream =
        (0u32..).flat_map(|block| Sha1::new().chain_update(key).chain_update(block.to_string()).finalize());
    target.iter_mut().zip(stream).for_each(|(byte, mask)| *byte ^= mask);
}
