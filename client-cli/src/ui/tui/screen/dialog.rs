//! What each dialog shows.

use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::style::Style;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};
use sapper_guide::OfferKind;
use sapper_guide::phrases::ABOUT_3BV;

use super::{help, notes, qr};
use crate::game::text;
use crate::game::view::RoomView;
use crate::net::tunnel::TunnelStatus;
use crate::ui::tui::app::{App, Dialog, Question};
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::{hints, wrapped};
use crate::ui::tui::theme::{QUIET, Theme};

/// The columns and rows that are not content: the border, the padding, the keys and the
/// blank line above them.
const FRAME: (u16, u16) = (6, 4);
const WIDEST: u16 = 74;

pub(super) fn draw(frame: &mut Frame, dialog: &Dialog, app: &App, view: &RoomView) {
    let theme = app.appearance.theme;
    let whole = frame.area();
    // A QR code in ASCII takes twice the columns.
    let widest = if theme.is_ascii && *dialog == Dialog::Invite { WIDEST + 40 } else { WIDEST };
    let (width, height) =
        (whole.width.saturating_sub(FRAME.0).min(widest), usize::from(whole.height.saturating_sub(FRAME.1)));
    let prose = |text: &str| wrapped(text, width, Style::new());
    let close = ("Esc", "close");
    let (title, mut lines, keys) = match dialog {
        Dialog::Help => ("Keys", help::lines(app, view, width, height), vec![close]),
        &Dialog::Confirm(question) => {
            let (title, text, yes) = ask(question, view);
            let other = question
                .offer(view)
                .and_then(|offer| offer.choices.first())
                .map(|choice| ("b", choice.label));
            (title, prose(&text), [("y", yes)].into_iter().chain(other).chain([("Esc", "no")]).collect())
        }
        Dialog::Bot => {
            let choices = view.offer(OfferKind::AddBot).into_iter().flat_map(|offer| &offer.choices);
            let keys = ["1", "2", "3"].into_iter().zip(choices.map(|choice| choice.label));
            ("Bot", prose("Give a free seat to a bot?"), keys.chain([("Esc", "no")]).collect())
        }
        Dialog::Details => {
            let mut lines: Vec<Line> = notes::of(app, view).iter().flat_map(|note| prose(note)).collect();
            if view.minesweeper().is_some_and(|state| state.stats.is_some()) {
                lines.extend(wrapped(ABOUT_3BV, width, QUIET));
            }
            let chat: Vec<Line> = view.chat().iter().flat_map(|line| prose(&text::chat_line(line))).collect();
            lines.extend(
                view.guide()
                    .rules
                    .iter()
                    .filter(|_| chat.is_empty())
                    .flat_map(|rule| wrapped(rule, width, QUIET)),
            );
            let unseen = (chat.len() + lines.len()).saturating_sub(height);
            lines.extend(chat.into_iter().skip(unseen));
            ("Details", lines, vec![close])
        }
        Dialog::Invite => {
            let can_share = view
                .sharing
                .as_ref()
                .is_some_and(|it| matches!(it.tunnel, TunnelStatus::Off | TunnelStatus::Failed(_)));
            (
                "Invite",
                invitation(view, theme, width, height),
                can_share.then_some(("s", "share through a tunnel")).into_iter().chain([close]).collect(),
            )
        }
        &Dialog::People { chosen } => {
            let roster = &view.guide().roster;
            let rows = roster.iter().map(|entry| {
                format!(
                    "{} {}{}{}",
                    entry.name,
                    entry.status,
                    if view.is_muted(entry.player) { ", muted" } else { "" },
                    entry.score.map(|points| format!(": {points}")).unwrap_or_default()
                )
            });
            let removal = roster.get(chosen).and_then(|entry| {
                if entry.player == view.me { view.offer(OfferKind::Leave) } else { entry.remove.as_ref() }
            });
            let removal = removal.map(|offer| ("x", offer.label.as_str()));
            let muting = roster
                .get(chosen)
                .filter(|entry| entry.can_mute)
                .map(|entry| ("m", if view.is_muted(entry.player) { "unmute" } else { "mute" }));
            let of_room = [("u", OfferKind::SetPublic), ("o", OfferKind::Lock), ("r", OfferKind::Report)];
            let of_room: Vec<_> = of_room
                .into_iter()
                .filter_map(|(key, kind)| Some((key, view.offer(kind)?.label.as_str())))
                .collect();
            let mut lines = choices(rows, chosen, theme, height.saturating_sub(2));
            if !of_room.is_empty() {
                lines.extend([Line::default(), hints(theme, of_room)]);
            }
            (
                "People",
                lines,
                [Some(("↑↓", "choose")), removal, muting, Some(close)].into_iter().flatten().collect(),
            )
        }
        Dialog::Game { setup, chosen } => {
            let mut lines =
                choices(setup.fields().into_iter().map(|(label, _)| label), *chosen, theme, height);
            let cost = view.offer(OfferKind::ChangeGame).and_then(|offer| offer.confirm.as_ref());
            let cost = cost.map_or("", |confirm| &confirm.text);
            lines.extend(wrapped(format!("\n{}\n{cost}", setup.blurb()).trim_end(), width, QUIET));
            (
                "Change the game",
                lines,
                vec![("↑↓", "choose"), ("Space", "change"), ("Enter", "play this"), ("Esc", "cancel")],
            )
        }
    };
    lines.truncate(height);
    lines.extend([Line::default(), hints(theme, keys)]);
    let text = Text::from(lines);
    let area = whole.centered(
        Constraint::Length(text.width().min(width.into()) as u16 + FRAME.0),
        Constraint::Length(text.height() as u16 + 2),
    );
    let block = Block::bordered()
        .border_type(BorderType::Rounded)
        .title(format!(" {title} "))
        .padding(Padding::horizontal(2));
    frame.render_widget(Clear, area);
    frame.render_widget(Paragraph::new(text).block(block), area);
}

/// The title, the question, and the label for "yes".
fn ask(question: Question, view: &RoomView) -> (&'static str, String, &'static str) {
    let Some(confirm) = question.offer(view).and_then(|offer| offer.confirm.as_ref()) else {
        let cost = match view.server {
            None => "You can resume it later.",
            Some(_) if view.sharing.is_some() => "The room closes for everyone until you resume.",
            Some(_) => view.guide().absence_warning.unwrap_or_default(),
        };
        return ("Quit", format!("Quit in the middle of the round? {cost}"), "quit");
    };
    let is_leaving = question == Question::Offer(OfferKind::Leave) && view.is_seated();
    let way_out = if is_leaving { " To keep the seat, quit." } else { "" };
    ("Are you sure?", format!("{}{way_out}", confirm.text), confirm.yes)
}

fn choices(
    rows: impl Iterator<Item = String>,
    chosen: usize,
    theme: Theme,
    height: usize,
) -> Vec<Line<'static>> {
    let line = |(index, row)| match index == chosen {
        true => Line::styled(format!("> {row}"), theme.text(Paint::Accent)),
        false => Line::from(format!("  {row}")),
    };
    rows.enumerate().map(line).skip((chosen + 1).saturating_sub(height)).collect()
}

/// The invite dialog's lines. The QR code is beside the text, since at 80 by 24 it takes the whole height.
fn invitation(view: &RoomView, theme: Theme, width: u16, height: usize) -> Vec<Line<'static>> {
    let tunnel = text::tunnel_news(view);
    let Some((link, reach)) = text::invitation(view) else {
        return wrapped(tunnel.as_deref().unwrap_or("A puzzle that you publish gets a link to this machine. For friends elsewhere, open a tunnel first."), width, Style::new());
    };
    let others = view
        .sharing
        .iter()
        .flat_map(|it| &it.addresses)
        .filter(|&other| Some(other) != view.server.as_ref())
        .take(2);
    let others: String = others.map(|other| format!("\nOr: {}", other.invite_link(view.code()))).collect();
    let link_lines = wrapped(&(link.clone() + &others), width, theme.text(Paint::Accent));
    let advice = tunnel.as_deref().or(text::reach_advice(view)).unwrap_or_default();
    let text = format!(
        "The link is on the clipboard, if your terminal allows that. Or select it with the mouse.\n\nIt works {reach}. {advice}"
    );
    let code = qr::lines(&link, theme)
        .filter(|code| code.len() + link_lines.len() <= height && code[0].width() + 20 <= width.into());
    let Some(code) = code else {
        let rest =
            wrapped(&format!("\n{text}\n\nA larger window has room for a QR code."), width, Style::new());
        return [link_lines, rest].concat();
    };
    let mut beside =
        wrapped(&format!("\n{text}"), width - code[0].width() as u16 - 2, Style::new()).into_iter();
    let row = |mut row: Line<'static>| {
        row.extend(["  ".into()].into_iter().chain(beside.next().unwrap_or_default()));
        row
    };
    link_lines.into_iter().chain(code.into_iter().map(row)).collect()
}
