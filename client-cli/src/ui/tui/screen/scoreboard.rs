//! Each player's name, progress and points, as a table.

use std::cmp::Reverse;

use ratatui::text::{Line, Span};

use crate::game::text::column;
use crate::game::view::RoomView;
use crate::ui::tui::palette::Paint;
use crate::ui::tui::theme::{QUIET, Theme};

const PERCENT_WIDTH: usize = 5;
const POINTS_WIDTH: usize = 4;

/// At most `most` lines, the leaders first and always with our own. Without `has_bars` it is sorted by points.
pub(super) fn lines(
    view: &RoomView,
    theme: Theme,
    has_bars: bool,
    width: u16,
    most: usize,
) -> Vec<Line<'static>> {
    let progress = if has_bars { view.progress() } else { Vec::new() };
    let percent = |player| progress.iter().find(|share| share.0 == player).map(|share| share.1);
    let mut rows: Vec<_> = view
        .guide()
        .roster
        .iter()
        .filter(|it| it.seat.is_some() || it.score.is_some() || percent(it.player).is_some())
        .collect();
    rows.sort_by_key(|entry| Reverse((percent(entry.player), entry.score)));
    let shown = if rows.len() > most { most.saturating_sub(1) } else { rows.len() };
    if let Some(own) =
        rows.iter().position(|entry| entry.player == view.me).filter(|&own| own >= shown && shown > 0)
    {
        rows.swap(shown - 1, own);
    }

    let name_width = (usize::from(width) / 3).clamp(8, 24);
    let has_points = rows.iter().any(|entry| entry.score.is_some());
    let middle =
        usize::from(width).saturating_sub(name_width + 1 + if has_points { POINTS_WIDTH } else { 0 });
    let lines = rows.iter().take(shown).map(|entry| {
        let mut line = Line::from(column(&view.member_view().who(entry.player), name_width) + " ");
        match percent(entry.player) {
            Some(percent) => {
                let length = middle.saturating_sub(PERCENT_WIDTH);
                let done = (length * percent).div_ceil(100);
                line.extend([
                    Span::styled("█".repeat(done), theme.text(Paint::Seat(view.seat(entry.player)))),
                    Span::styled("░".repeat(length - done), QUIET),
                    Span::raw(format!("{percent:>4}%")),
                ]);
            }
            None => {
                line.push_span(Span::styled(column(entry.status.trim_start_matches("(you) "), middle), QUIET))
            }
        }
        line.extend(entry.score.map(|points| Span::raw(format!("{points:>POINTS_WIDTH$}"))));
        line
    });
    let rest = (rows.len() > shown).then(|| Line::styled(format!("and {} more", rows.len() - shown), QUIET));
    lines.chain(rest).take(most).collect()
}
