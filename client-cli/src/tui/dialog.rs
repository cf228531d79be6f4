//! The small windows that lie over a game.

use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph, Wrap};
use sapper_protocol::{Phase, Role};

use super::app::Dialog;
use super::keys;
use super::screen::hints;
use super::theme::ACCENT;
use crate::seen::Seen;
use crate::story;

const PEOPLE_SHOWN: usize = 12;

pub(super) fn draw(frame: &mut Frame, dialog: Dialog, seen: &Seen) {
    let (title, mut lines, keys) = match dialog {
        Dialog::Help => (" Keys ", help(seen), hints([("Esc", "close")])),
        Dialog::Resign => {
            (" Resign ", vec!["Give up this round?".into()], hints([("y", "resign"), ("Esc", "play on")]))
        }
        Dialog::Bot => (
            " Bot ",
            vec!["Give the free seat to a bot?".into()],
            hints([("1", "easy"), ("2", "medium"), ("3", "hard"), ("Esc", "no")]),
        ),
        Dialog::Remarks => (
            " Details ",
            story::remarks(seen).into_iter().map(Line::from).collect(),
            hints([("Esc", "close")]),
        ),
        Dialog::Leave => {
            let warning = "Give up your seat? A round in play is lost. To keep the seat, quit.";
            (" Leave ", vec![warning.into()], hints([("y", "leave"), ("Esc", "stay")]))
        }
        Dialog::People { chosen } => {
            let is_me = story::roster(seen).get(chosen) == Some(&seen.me);
            let removal = (is_me || seen.room().host == Some(seen.me))
                .then_some(("x", if is_me { "leave" } else { "remove" }));
            (
                " People ",
                people(seen, chosen),
                hints([("↑↓", "choose")].into_iter().chain(removal).chain([("Esc", "close")])),
            )
        }
    };
    lines.extend([Line::default(), keys]);
    let text = Text::from(lines);
    let inner = text.width().min(frame.area().width.saturating_sub(8).into()).max(1);
    // Wrapping at words may take one line more than the widths say.
    let height: usize =
        text.iter().map(|line| if line.width() > inner { line.width() / inner + 2 } else { 1 }).sum();
    let (width, height) = (inner as u16 + 6, height as u16 + 2);
    let area = frame.area().centered(Constraint::Length(width), Constraint::Length(height));
    let block =
        Block::bordered().border_type(BorderType::Rounded).title(title).padding(Padding::horizontal(2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).wrap(Wrap { trim: false }).block(block), area);
}

fn help(seen: &Seen) -> Vec<Line<'static>> {
    let row = |keys: &str, meaning: &'static str| {
        Line::from(vec![Span::styled(format!("{keys:<16}"), ACCENT), meaning.into()])
    };
    let mouse: &[_] = if seen.is(Phase::Laying, Role::Layer) {
        &[("click", "mine"), ("right click", "start")]
    } else if seen.is(Phase::Playing, Role::Sweeper) {
        &[("click", "open/chord"), ("right click", "flag")]
    } else {
        &[]
    };
    let keys = keys::bindings(seen).into_iter().map(|binding| match binding.key {
        ' ' => row("Space, Enter", binding.label),
        _ => row(&binding.key_name(), binding.label),
    });
    [row("arrows, hjkl", "move")]
        .into_iter()
        .chain(keys)
        .chain(mouse.iter().map(|(button, label)| row(button, label)))
        .collect()
}

fn people(seen: &Seen, chosen: usize) -> Vec<Line<'static>> {
    let rows = story::roster(seen).into_iter().enumerate().map(|(index, player)| {
        let host = if seen.room().host == Some(player) { ", host" } else { "" };
        let (pointer, style) = if index == chosen { ("> ", ACCENT) } else { ("  ", Style::new()) };
        Line::styled(format!("{pointer}{}{host}", story::member(seen, player)), style)
    });
    let link = seen.invite_link().map(|link| [Line::default(), link.into()]);
    rows.skip(chosen.saturating_sub(PEOPLE_SHOWN - 1))
        .take(PEOPLE_SHOWN)
        .chain(link.into_iter().flatten())
        .collect()
}
