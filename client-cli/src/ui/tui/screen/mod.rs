//! Lays out a game's screen: the players and the clock above the board, messages and keys below it.

mod dialog;
mod help;
mod lines;
mod minimap;
mod notes;
mod panel;
mod qr;
mod scoreboard;

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Flex, Layout, Rect};
use ratatui::text::Line;
use ratatui::widgets::Paragraph;
use sapper_protocol::Board;
use sapper_protocol::minesweeper::Mode;

use super::app::App;
use super::text::ends;
use super::tiles::{self, Tiles};
use super::viewport::{GUTTER, Viewport};
use super::{board, walk};
use crate::game::kinds;
use crate::game::view::RoomView;

const MESSAGE_LINES: u16 = 3;
const PANEL_WIDTHS: std::ops::RangeInclusive<u16> = 24..=44;
const PANEL_LINES: u16 = 17;
const GAP: u16 = 2;

pub(super) fn draw(frame: &mut Frame, app: &mut App, view: &RoomView) {
    let whole = frame.area();
    // The messages get more lines in a tall window, and fewer in a short one.
    let message_lines =
        if whole.height >= 30 { MESSAGE_LINES + 3 } else { MESSAGE_LINES.min(whole.height / 5) };
    let company_lines = u16::from(view.has_company() && whole.height >= 8);
    // The editor has more keys than one line holds.
    let key_lines = 1 + u16::from(
        view.minesweeper().is_some_and(|state| state.mode == Mode::Editor) && whole.height >= 20,
    );
    let rows = [
        Length(1),
        Length(company_lines),
        Fill(1),
        Length(message_lines + 2 - company_lines - key_lines),
        Length(key_lines),
    ];
    let [title, company, middle, messages, keys] = Layout::vertical(rows).areas(whole);

    let mut notes = notes::of(app, view);
    let panel = match app.walker.as_ref().filter(|_| !view.is_paused()) {
        Some(walker) => {
            app.viewport = Viewport { area: walk::split(middle)[0], ..Viewport::default() };
            walk::draw(frame.buffer_mut(), middle, walker, app.overlays, view, app.appearance.theme)
        }
        None if view.guide().shows_scoreboard => draw_scoreboard(frame, middle, app, view),
        None => draw_boards(frame, middle, app, view),
    };
    app.shows_chat = panel.is_some();
    if let Some(panel) = panel {
        panel::draw(frame, panel, app, view, &std::mem::take(&mut notes));
    }
    ends(frame, title, lines::title(app, view), lines::gauges(app, view));
    let score = lines::score(view);
    ends(
        frame,
        company,
        lines::company(app, view, usize::from(company.width).saturating_sub(score.width() + 1)),
        score,
    );
    // The messages grow upwards, as far as the boards and their captions allow.
    let spare = if app.shows_chat { 0 } else { messages.y.saturating_sub(app.viewport.area.bottom() + 1) };
    let text = lines::messages(app, view, &notes, messages.width, messages.height + spare);
    let height = messages.height.max(text.len() as u16);
    let area = Rect { y: messages.bottom() - height, height, ..messages };
    frame.render_widget(Paragraph::new(text).centered(), area);
    frame.render_widget(Paragraph::new(lines::keys(app, view, keys.width, keys.height)), keys);
    if let Some(open) = &app.dialog {
        dialog::draw(frame, open, app, view);
    }
}

/// Draws the scoreboard in place of the board, and returns the space left for a panel.
fn draw_scoreboard(frame: &mut Frame, space: Rect, app: &mut App, view: &RoomView) -> Option<Rect> {
    let side = if space.width >= 3 * PANEL_WIDTHS.start() { space.width / 3 } else { 0 };
    let [table, side] =
        Layout::horizontal([Fill(1), Length(side)]).spacing(GAP).horizontal_margin(1).areas(space);
    app.viewport = Viewport::default();
    frame.render_widget(
        Paragraph::new(scoreboard::lines(
            view,
            app.appearance.theme,
            panel::has_bars(view),
            table.width,
            table.height.into(),
        )),
        table,
    );
    (!side.is_empty()).then_some(side)
}

/// Returns the space left for a panel. It is reserved even while empty, so that the layout does not jump.
fn draw_boards(frame: &mut Frame, space: Rect, app: &mut App, view: &RoomView) -> Option<Rect> {
    let size = view.field().size();
    let theme = app.appearance.theme;
    let head = kinds::head_to_follow(view);
    let focus = head.or(app.anchor).unwrap_or(app.cursor);
    let fit = |space| {
        let viewport = app.viewport.fit(space, size, focus, theme);
        head.map_or(viewport, |head| viewport.centred(size, head))
    };
    let half = Rect { width: space.width.saturating_sub(GAP) / 2, ..space };
    // Show the rival's board only if ours then still fits without scrolling.
    let rival = view.second_board().filter(|_| !fit(half).scrolls(size));
    let scrolls = fit(space).scrolls(size);
    let board_width = match rival {
        Some(_) => fit(half).area.width + GUTTER,
        None if scrolls && space.width >= 60 => {
            (fit(space).area.width + GUTTER).min(space.width - space.width.max(88) / 4)
        }
        None => fit(space).area.width + GUTTER,
    };
    let rival_width = if rival.is_some() { board_width } else { 0 };
    let spare =
        space.width.saturating_sub(board_width + rival_width + GAP * (1 + u16::from(rival.is_some())));
    let side_width = if (spare >= *PANEL_WIDTHS.start() && !view.is_lesson()) || scrolls {
        spare.min(*PANEL_WIDTHS.end())
    } else {
        0
    };
    let widths = [board_width, rival_width, side_width].into_iter().filter(|&width| width > 0).map(Length);
    let areas = Layout::horizontal(widths).spacing(GAP).flex(Flex::Center).split(space);
    app.viewport = fit(*areas.first()?);

    let is_pointing = scrolls
        || view.is_placing()
        || view.is_laying()
        || view.is_sweeping()
        || (view.game().turn.is_some() && view.is_seated());
    let cursor = (is_pointing && !view.is_steering()).then_some(app.cursor);
    let tiles = Tiles::new(app.overlays, view, cursor);
    board::draw(frame.buffer_mut(), &app.viewport, theme, cursor, |pos| tiles.at(pos));
    if let (Some(rival), Some(&area)) = (rival, areas.get(1)) {
        draw_rival(frame, area, rival, app, view);
    }
    let mut side = *areas.last().filter(|_| side_width > 0)?;
    let top = app.viewport.area.y.clamp(side.y, side.bottom().saturating_sub(PANEL_LINES).max(side.y));
    side.height = side.bottom() - top;
    side.y = top;
    if scrolls {
        let space = Rect { height: side.height.min(side.width / 2), ..side };
        let taken =
            minimap::draw(frame.buffer_mut(), space, view, &app.viewport, head.unwrap_or(app.cursor), theme)
                + 1;
        side.y += taken;
        side.height = side.height.saturating_sub(taken);
    }
    (side.width >= *PANEL_WIDTHS.start() && !side.is_empty()).then_some(side)
}

fn draw_rival(frame: &mut Frame, area: Rect, rival: &Board, app: &App, view: &RoomView) {
    let viewport = app.viewport.fit(area, rival.size(), app.cursor, app.appearance.theme);
    board::draw(
        frame.buffer_mut(),
        &viewport,
        app.appearance.theme,
        None,
        tiles::of_second_board(view, rival),
    );
    for (cells, caption) in [app.viewport.area, viewport.area].into_iter().zip(&view.guide().captions) {
        let name = Line::from(caption.as_str());
        frame.render_widget(
            name.centered(),
            Rect { y: cells.bottom(), height: u16::from(cells.bottom() < area.bottom()), ..cells },
        );
    }
}
