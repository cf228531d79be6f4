//! What each dialog shows.

use ratatui::Frame;
use ratatui::layout::Constraint;
use ratatui::style::Style;
use ratatui::text::{Line, Text};
use ratatui::widgets::{Block, BorderType, Clear, Padding, Paragraph};
use sapper_protocol::Phase;
use sapper_protocol::minesweeper::Mode;

use super::{help, qr, remarks};
use crate::game::story;
use crate::game::view::RoomView;
use crate::ui::tui::app::{App, Dialog, Question};
use crate::ui::tui::palette::Paint;
use crate::ui::tui::text::{hints, wrapped};
use crate::ui::tui::theme::{QUIET, Theme};

/// The border and the padding, across and down; and the keys with the blank line above them.
const FRAME: (u16, u16) = (6, 4);
const WIDEST: u16 = 74;
const ABOUT_3BV: &str = "3BV is the fewest clicks that clear the board without chords.";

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
            (title, prose(text), vec![("y", yes), ("Esc", "no")])
        }
        Dialog::Bot => {
            let keys = vec![("1", "easy"), ("2", "medium"), ("3", "hard"), ("Esc", "no")];
            ("Bot", prose("Give a free seat to a bot?"), keys)
        }
        Dialog::Details => {
            let mut lines: Vec<Line> =
                remarks::of(app, view).iter().flat_map(|remark| prose(remark)).collect();
            lines.extend(view.details().stats.iter().flat_map(|_| wrapped(ABOUT_3BV, width, QUIET)));
            let chat: Vec<Line> = view.chat().iter().flat_map(|line| prose(&story::said(line))).collect();
            let unseen = (chat.len() + lines.len()).saturating_sub(height);
            lines.extend(chat.into_iter().skip(unseen));
            ("Details", lines, vec![close])
        }
        Dialog::Invite => ("Invite", invitation(view, theme, width, height), vec![close]),
        &Dialog::People { chosen } => {
            let roster = story::roster(view);
            let host = |player| if view.room().host == Some(player) { ", host" } else { "" };
            let rows = roster.iter().map(|&player| story::member(view, player) + host(player));
            let is_me = roster.get(chosen) == Some(&view.me);
            let removal = (is_me || view.is_host()).then_some(("x", if is_me { "leave" } else { "remove" }));
            let listing = if view.room().public { "make private" } else { "make public" };
            let listing = (view.is_host() && view.server.is_some()).then_some(("u", listing));
            (
                "People",
                choices(rows, chosen, theme, height),
                [Some(("↑↓", "choose")), removal, listing, Some(close)].into_iter().flatten().collect(),
            )
        }
        Dialog::Game { setup, chosen } => {
            let mut lines =
                choices(setup.fields().into_iter().map(|(label, _)| label), *chosen, theme, height);
            let is_laid = view.game().phase == Phase::Laying || view.draft().is_some();
            let has_score = view.game().scores.iter().flatten().any(|(_, &points)| points > 0);
            let costs = [(is_laid, "\nWhat has been laid is lost."), (has_score, "\nThe score starts over.")];
            let costs: String = costs.iter().filter(|cost| cost.0).map(|cost| cost.1).collect();
            lines.extend(wrapped(&format!("\n{}{costs}", setup.blurb()), width, QUIET));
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

/// The title, the question, and what a yes does.
fn ask(question: Question, view: &RoomView) -> (&'static str, &'static str, &'static str) {
    match question {
        Question::Resign if view.details().mode == Mode::Coop => {
            ("Resign", "Give up this round for everyone?", "resign")
        }
        Question::Resign if view.details().out => (
            "Resign",
            "Give up this round? If you stay, the cells that you opened may still win it.",
            "resign",
        ),
        Question::Resign => ("Resign", "Give up this round?", "resign"),
        Question::Leave if !view.is_under_way() || !view.is_seated() || view.details().mode == Mode::Coop => {
            ("Leave", "Leave the room? To keep your place, quit.", "leave")
        }
        Question::Leave => {
            ("Leave", "Give up your seat? A round in play is lost. To keep the seat, quit.", "leave")
        }
        Question::Unseat => {
            ("Go on", "Free the absent player's seat? A board that they laid goes with them.", "free it")
        }
        Question::Quit if view.server.is_none() => {
            ("Quit", "Quit in the middle of the round? You can resume it later.", "quit")
        }
        Question::Quit if view.is_hosted_here => (
            "Quit",
            "Quit in the middle of the round? The room closes for everyone until you resume.",
            "quit",
        ),
        Question::Quit if view.details().out => (
            "Quit",
            "Quit? If you stay away, the others may go on without you, and your cells no longer count.",
            "quit",
        ),
        Question::Quit => (
            "Quit",
            "Quit in the middle of the round? You keep your seat, but others may be waiting.",
            "quit",
        ),
    }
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

/// The QR code stands beside the text, since at 80 by 24 it takes the whole height.
fn invitation(view: &RoomView, theme: Theme, width: u16, height: usize) -> Vec<Line<'static>> {
    let Some((link, reach)) = story::invitation(view) else { return Vec::new() };
    let link_lines = wrapped(&link, width, theme.text(Paint::Accent));
    let advice = story::reach_advice(view).unwrap_or_default();
    let text =
        format!("The link is on the clipboard, if your terminal allows that.\n\nIt works {reach}. {advice}");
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
