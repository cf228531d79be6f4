//! The menu, full screen.

use std::ops::ControlFlow::{self, Break, Continue};

use crossterm::event::{Event, EventStream, KeyCode, KeyEvent, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Paragraph, Wrap};
use sapper_protocol::printable;

use super::keys;
use super::screen::hints;
use super::terminal::{Screen, next_event};
use super::theme::{ACCENT, NOTICE, QUIET};
use crate::error::Error;
use crate::launch::Plan;
use crate::menu::{Choice, Entry, Menu};
use crate::story;

/// The lines above the first entry.
const HEADING: u16 = 3;
const MAX_LINK_CHARS: usize = 300;

#[derive(Default)]
struct Chooser {
    heading: &'static str,
    entries: Vec<Entry>,
    chosen: usize,
    /// What has been typed, while a link is asked for.
    link: Option<String>,
    complaint: String,
    area: Rect,
}

/// Breaks with the plan, or with none to quit.
type Step = ControlFlow<Option<Plan>>;

pub(crate) async fn menu(
    Menu { heading, entries }: Menu,
    events: &mut EventStream,
) -> Result<Option<Plan>, Error> {
    let mut screen = Screen::take()?;
    let mut menu = Chooser { heading, entries, ..Chooser::default() };
    loop {
        screen.draw(|frame| menu.draw(frame))?;
        if let Break(plan) = menu.handle(next_event(events).await?) {
            return Ok(plan);
        }
    }
}

impl Chooser {
    fn handle(&mut self, event: Event) -> Step {
        match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            Event::Key(key) if keys::is_interrupt(&key) => return Break(None),
            Event::Key(key) if self.link.is_some() => return self.edit_link(&key),
            Event::Key(key) => match (keys::direction(&key), keys::character(&key)) {
                (Some((_, step)), _) => {
                    self.chosen = (self.chosen as i64 + step).rem_euclid(self.entries.len() as i64) as usize;
                }
                (_, Some(' ')) => return self.choose(),
                (_, pressed) if pressed == Some('q') || key.code == KeyCode::Esc => return Break(None),
                _ => {}
            },
            Event::Paste(text) => {
                self.link.get_or_insert_default().extend(printable(&text).chars().take(MAX_LINK_CHARS));
            }
            Event::Mouse(mouse) if self.link.is_none() => {
                let row = mouse.row.checked_sub(self.area.y + HEADING).map(usize::from);
                if let Some(row) = row.filter(|&row| row < self.entries.len()) {
                    self.chosen = row;
                    if mouse.kind == MouseEventKind::Up(MouseButton::Left) {
                        return self.choose();
                    }
                }
            }
            _ => {}
        }
        Continue(())
    }

    fn choose(&mut self) -> Step {
        if matches!(self.entries[self.chosen].choice, Choice::AskForLink) {
            self.link = Some(String::new());
            return Continue(());
        }
        Break(self.entries.swap_remove(self.chosen).choice.into_plan())
    }

    fn edit_link(&mut self, key: &KeyEvent) -> Step {
        let link = self.link.get_or_insert_default();
        self.complaint.clear();
        match key.code {
            KeyCode::Enter => match Plan::from_link(link) {
                Ok(plan) => return Break(Some(plan)),
                Err(error) => self.complaint = story::sentence(&error.to_string()),
            },
            KeyCode::Esc => self.link = None,
            KeyCode::Backspace => drop(link.pop()),
            KeyCode::Char(c) if keys::character(key).is_some() => link.push(c),
            _ => {}
        }
        Continue(())
    }

    fn draw(&mut self, frame: &mut Frame) {
        let mut text = Text::from(vec![
            Line::styled("Sapper", ACCENT),
            Line::styled(self.heading, QUIET),
            Line::default(),
        ]);
        if let Some(link) = &self.link {
            text.extend([
                Line::from("Paste the invite link:"),
                Line::styled(format!("> {link}_"), ACCENT),
                Line::default(),
            ]);
            text.extend([
                hints([("Enter", "join"), ("Esc", "back")]),
                Line::default(),
                Line::styled(&self.complaint, NOTICE),
            ]);
        } else {
            text.extend(self.entries.iter().enumerate().map(|(index, entry)| {
                let (pointer, style) = if index == self.chosen { (">", ACCENT) } else { (" ", Style::new()) };
                Line::styled(format!("{pointer} {}", entry.label), style)
            }));
            text.extend([Line::default(), hints([("↑↓", "choose"), ("Enter", "go"), ("q", "quit")])]);
        }
        let width = if self.link.is_some() { 64 } else { text.width() as u16 };
        self.area =
            frame.area().centered(Constraint::Length(width), Constraint::Length(text.height() as u16 + 2));
        let paragraph = Paragraph::new(text);
        frame.render_widget(
            if self.link.is_some() { paragraph.wrap(Wrap { trim: false }) } else { paragraph },
            self.area,
        );
    }
}
