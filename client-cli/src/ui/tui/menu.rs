//! The menu, full screen.

use std::io;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, MouseButton, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;
use sapper_protocol::printable;

use super::line_editor::{LineEditor, Typed};
use super::palette::Paint;
use super::text::{hints, wrapped};
use super::theme::{QUIET, Theme};
use super::{Appearance, Tui};
use crate::storage::settings::Command;
use crate::ui::menu::{Menu, MenuAction, Pick, Row};

/// The minimum width of a page, so that it does not shift when its values change.
const LEAST_WIDTH: u16 = 62;

/// How long work may take before "Connecting..." is shown.
const SPINNER_DELAY: Duration = Duration::from_millis(150);

/// A menu with its selected row and scroll position.
pub(super) struct Chooser<'a> {
    menu: &'a Menu,
    chosen: usize,
    /// The first visible row. `area` is where the rows were last drawn.
    first: usize,
    area: Rect,
}

impl Tui {
    pub(crate) async fn choose(&mut self, menu: &Menu, chosen: &mut usize) -> io::Result<Pick> {
        let mut chooser = Chooser::new(menu, *chosen);
        let theme = self.appearance.theme;
        loop {
            self.draw_selectable(menu.has_link, |frame| chooser.draw(frame, theme))?;
            if let Some(pick) = self
                .next_event()
                .await?
                .map_or(Some(Pick::Quit), |event| chooser.handle(event, &self.appearance))
            {
                *chosen = chooser.chosen;
                return Ok(pick);
            }
        }
    }

    pub(crate) async fn ask(&mut self, question: &str) -> io::Result<Option<String>> {
        let mut editor = LineEditor::default();
        let theme = self.appearance.theme;
        loop {
            self.draw(|frame| {
                let area = frame.area().centered(Length(72), Length(4));
                let keys = hints(theme, [("Enter", "go"), ("Esc", "back")]);
                frame.render_widget(
                    Paragraph::new(vec![
                        question.into(),
                        editor.line(">", theme, area.width),
                        Line::default(),
                        keys,
                    ]),
                    area,
                );
            })?;
            match self.next_event().await?.map_or(Typed::Cancelled, |event| editor.handle(&event)) {
                Typed::Entered(text) => return Ok(Some(text)),
                Typed::Cancelled => return Ok(None),
                Typed::Unfinished => {}
            }
        }
    }

    /// Waits for `work`. `None` if the player cancels it.
    pub(crate) async fn wait_for<T>(&mut self, work: impl Future<Output = T>) -> io::Result<Option<T>> {
        let mut work = std::pin::pin!(work);
        if let Ok(done) = tokio::time::timeout(SPINNER_DELAY, &mut work).await {
            return Ok(Some(done));
        }
        let text = hints(self.appearance.theme, [("", "Connecting..."), ("Esc", "gives up")]).centered();
        loop {
            self.draw(|frame| frame.render_widget(&text, frame.area().centered_vertically(Length(1))))?;
            tokio::select! {
                done = &mut work => return Ok(Some(done)),
                event = self.next_event() => {
                    if event?.is_none_or(|event| event.as_key_event().is_some_and(|key| key.code == KeyCode::Esc)) {
                        return Ok(None);
                    }
                }
            }
        }
    }
}

impl<'a> Chooser<'a> {
    pub(super) fn new(menu: &'a Menu, chosen: usize) -> Self {
        let first_choice = menu.rows.iter().position(|row| row.choice.is_some()).unwrap_or(0);
        Self {
            menu,
            chosen: chosen.max(first_choice).min(menu.rows.len().saturating_sub(1)),
            first: 0,
            area: Rect::default(),
        }
    }

    fn handle(&mut self, event: Event, appearance: &Appearance) -> Option<Pick> {
        use Command::{Bottom, Down, Left, Open, Quit, Right, RowEnd, RowStart, Top, Up};
        let page = isize::try_from(self.area.height).unwrap_or(1);
        let is_value = matches!(self.choice(), Some(MenuAction::Replace(_) | MenuAction::Change(_)));
        match event {
            Event::Paste(text) => return Some(Pick::Pasted(printable(&text))),
            Event::Key(key) if key.code == KeyCode::Esc => return Some(Pick::Back),
            Event::Key(key) => match appearance
                .keymap
                .find(&key, [Up, Down, Left, Right, Top, Bottom, RowStart, RowEnd, Open, Quit])?
            {
                Up => self.step(-1),
                Down => self.step(1),
                Top => (0..page).for_each(|_| self.step(-1)),
                Bottom => (0..page).for_each(|_| self.step(1)),
                RowStart => self.menu.rows.iter().for_each(|_| self.step(-1)),
                RowEnd => self.menu.rows.iter().for_each(|_| self.step(1)),
                Quit => return Some(Pick::Quit),
                Left if !is_value => return self.menu.has_parent.then_some(Pick::Back),
                Right if !is_value => {}
                _ => return self.choice().map(|_| Pick::Row(self.chosen)),
            },
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::ScrollUp => self.step(-1),
                MouseEventKind::ScrollDown => self.step(1),
                kind if self.area.contains((mouse.column, mouse.row).into()) => {
                    let row = self.first + usize::from(mouse.row - self.area.y);
                    self.chosen = self.menu.rows.get(row)?.choice.as_ref().map(|_| row)?;
                    return (kind == MouseEventKind::Up(MouseButton::Left)).then_some(Pick::Row(row));
                }
                _ => {}
            },
            _ => {}
        }
        None
    }

    fn choice(&self) -> Option<&MenuAction> {
        self.menu.rows.get(self.chosen)?.choice.as_ref()
    }

    /// Moves the selection. It skips text-only rows, unless the page scrolls and they
    /// would never come into view.
    fn step(&mut self, by: isize) {
        let rows = &self.menu.rows;
        let scrolls = self.menu.rows.len() > self.area.height.into();
        let onward = std::iter::successors(Some(self.chosen), |row| {
            row.checked_add_signed(by).filter(|&row| row < rows.len())
        });
        let can_rest = |&row: &usize| rows[row].choice.is_some() || (scrolls && !rows[row].label.is_empty());
        self.chosen = onward.skip(1).find(can_rest).unwrap_or(self.chosen);
    }

    pub(super) fn draw(&mut self, frame: &mut Frame, theme: Theme) {
        let Menu { heading, rows, error_text, has_parent, .. } = self.menu;
        let widest = rows.iter().map(|row| Span::raw(&row.label).width() + 2).max().unwrap_or(0);
        let width = (widest.min(200) as u16).max(LEAST_WIDTH).min(frame.area().width);
        let error_text = wrapped(
            &printable(error_text.as_deref().unwrap_or_default()),
            width,
            theme.text(Paint::Notice).not_bold(),
        );
        let foot_lines = 3 + error_text.len().min(4) as u16;
        let area =
            frame.area().centered(Length(width), Length(3 + rows.len().clamp(10, 200) as u16 + foot_lines));
        let [head, body, foot] = Layout::vertical([Length(3), Fill(1), Length(foot_lines)]).areas(area);
        self.area = body;
        // The text above the first choice comes back into view with it.
        let is_first_choice = rows.iter().take(self.chosen).all(|row| row.choice.is_none());
        self.first = self
            .first
            .min(if is_first_choice { 0 } else { self.chosen })
            .max((self.chosen + 1).saturating_sub(body.height.into()));

        let title = [vec![Line::styled("Sapper", theme.text(Paint::Accent))], wrapped(heading, width, QUIET)]
            .concat();
        frame.render_widget(Paragraph::new(title), head);
        let line = |(index, row): (usize, &Row)| match (index == self.chosen, &row.choice) {
            (true, Some(_)) => Line::styled(format!("> {}", row.label), theme.text(Paint::Accent)),
            (true, None) if rows.len() > body.height.into() => Line::from(format!(": {}", row.label)),
            _ => Line::from(format!("  {}", row.label)),
        };
        frame.render_widget(
            Paragraph::new(rows.iter().enumerate().skip(self.first).map(line).collect::<Vec<_>>()),
            body,
        );
        let more = if self.first + usize::from(body.height) < rows.len() { "  ↓ more" } else { "" };
        let keys =
            [("↑↓", "choose"), ("Enter", "go")].into_iter().chain(has_parent.then_some(("Esc", "back")));
        let keys = hints(theme, keys.chain([("q", "quit")]));
        frame.render_widget(
            Paragraph::new([vec![Line::styled(more, QUIET), keys, Line::default()], error_text].concat()),
            foot,
        );
    }
}
