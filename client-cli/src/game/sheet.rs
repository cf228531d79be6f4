//! The guide's sheets, as lines of text.

use std::time::SystemTime;

use sapper_guide::{Picture, Plot, Reader, Section, Sheet};
use sapper_protocol::{Millis, PlayerId, Pos, ServerMessage};
use unicode_width::UnicodeWidthStr;

use super::text::column;
use crate::address::ServerUrl;

const WIDEST_COLUMN: usize = 40;
const PLOT_COLUMNS: usize = 70;

pub(crate) fn reader(me: PlayerId) -> Reader {
    Reader { me, wall_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as Millis }
}

pub(crate) fn sheet_of(answer: &ServerMessage, me: PlayerId) -> Option<Sheet> {
    sapper_guide::sheet(answer, reader(me))
}

/// Shows the latest bars, as many as fit in 80 columns.
pub(crate) fn plot_lines(Plot { caption, bars }: &Plot) -> Vec<String> {
    let bars = &bars[bars.len().saturating_sub(PLOT_COLUMNS)..];
    let line = |floor: u8| {
        bars.iter()
            .map(|&bar| match bar.saturating_sub(floor) {
                0 => ' ',
                1..=10 => '.',
                _ => '#',
            })
            .collect()
    };
    [format!("{caption}:")].into_iter().chain([80, 60, 40, 20, 0].map(line)).collect()
}

/// The line to paste to others. Without a server that they can reach, it has no link.
pub(crate) fn share_line(sheet: &Sheet, server: Option<&ServerUrl>) -> Option<String> {
    let share = sheet.share.as_ref()?;
    Some(server.map_or_else(|| share.text.clone(), |server| share.line(&server.to_string())))
        .filter(|line| !line.is_empty())
}

/// A mine that was hit shows how often, up to 9.
pub(crate) fn picture_lines(Picture { rows, deaths, caption }: &Picture) -> Vec<String> {
    let cell = |shown, pos| match (deaths.iter().find(|death| death.0 == pos), shown) {
        (Some(&(_, count)), _) => char::from_digit(count.min(9), 10).unwrap_or('9'),
        (None, '*') => '#',
        (None, other) => other,
    };
    let line = |(row, y): (&String, i64)| {
        row.chars().zip(0..).flat_map(|(shown, x)| [' ', cell(shown, Pos { x, y })]).collect()
    };
    [format!("{caption}:")].into_iter().chain(rows.iter().zip(0..).map(line)).collect()
}

/// One line for each row, in columns.
pub(crate) fn table_lines(section: &Section) -> Vec<String> {
    let width = |index: usize| {
        section.rows.iter().filter_map(|row| row.cells.get(index)).map(|cell| cell.width()).max().unwrap_or(0)
    };
    let last = section.columns.len().saturating_sub(1);
    let widths: Vec<usize> = (0..=last)
        .map(|index| if index == last { width(index) } else { width(index).min(WIDEST_COLUMN) })
        .collect();
    let line = |cells: &[String]| {
        cells.iter().zip(&widths).map(|(cell, &width)| column(cell, width)).collect::<Vec<_>>().join("  ")
    };
    section.rows.iter().map(|row| line(&row.cells).trim_end().to_owned()).collect()
}
