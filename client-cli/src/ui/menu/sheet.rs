//! The guide's sheets, as pages of the menu.

use sapper_guide::{Confirmation, Offer, OfferKind, Sheet};
use sapper_protocol::{ClientMessage, PuzzleList, RoomCode, printable};

use super::{Menu, MenuAction, Page, Row};
use crate::address::ServerUrl;
use crate::client::{Account, Client};
use crate::error::Error;
use crate::game::sheet::{picture_lines, plot_lines, share_line, table_lines};
use crate::game::text::capitalised;
use crate::storage::home::ServerLocation;

const TEXT_WIDTH: usize = 74;

impl Page {
    pub(crate) fn of_puzzle(account: Account, code: RoomCode) -> Self {
        Self::Sheet(account, ClientMessage::Puzzle { puzzle: code.to_string(), page: None }.into())
    }

    /// The puzzles of `server`, or of this machine.
    pub(crate) fn of_puzzles(client: &Client, server: Option<&ServerUrl>) -> Result<Self, Error> {
        Ok(Self::Sheet(
            client.account(server)?,
            ClientMessage::Puzzles { list: PuzzleList::Newest, page: None }.into(),
        ))
    }
}

pub(super) async fn open(
    client: &Client,
    account: &Account,
    question: &ClientMessage,
) -> Result<Menu, Error> {
    let answers = client.ask(account, [question.clone()]).await?;
    let sheet = answers.sheet()?;
    let mut menu = Menu::of_sheet(&sheet, account, answers.server.as_ref());
    if sheet.share.as_ref().is_some_and(|share| share.path.starts_with("/p/")) && answers.server.is_none() {
        menu.rows.insert(0, Row::new("Host it, to get a link", MenuAction::Host(question.clone().into())));
    }
    Ok(menu)
}

impl Menu {
    pub(crate) fn of_sheet(sheet: &Sheet, account: &Account, server: Option<&ServerUrl>) -> Self {
        let take = |label: String, offer: &Offer| {
            Row::new(label, MenuAction::Take(account.clone(), offer.clone().into()))
        };
        let mut rows: Vec<Row> = sheet.lines.iter().flat_map(|line| paragraph(&line.text)).collect();
        let share = sheet.share.as_ref().zip(share_line(sheet, server));
        if let Some((_, line)) = &share {
            rows.extend([Row::text(""), Row::text(line)]);
        }
        if share.is_some() && matches!(account.location, ServerLocation::Hosted { .. }) {
            rows.push(Row::text("This machine hosts it, so the link works only while Sapper runs here."));
        }
        rows.extend((!rows.is_empty()).then(|| Row::text("")));
        let has_link = share.is_some();
        rows.extend(share.map(|(share, line)| Row::new(capitalised(share.label), MenuAction::Copy(line))));
        rows.extend(sheet.offers.iter().map(|offer| take(capitalised(&offer.label), offer)));
        for figure in sheet.picture.iter().map(picture_lines).chain(sheet.plots.iter().map(plot_lines)) {
            rows.extend([String::new()].into_iter().chain(figure).map(Row::text));
        }
        let mut reports = Vec::new();
        for section in &sheet.sections {
            rows.extend(
                [Some(Row::text("")), (!section.heading.is_empty()).then(|| Row::text(&section.heading))]
                    .into_iter()
                    .flatten(),
            );
            for (line, row) in table_lines(section).into_iter().zip(&section.rows) {
                let key = row.offers.iter().find_map(|offer| match &offer.request {
                    Some(ClientMessage::Replay { key, .. }) => key.as_deref(),
                    _ => None,
                });
                let mut offers = row.offers.iter().filter(|offer| offer.kind != OfferKind::Report);
                let first = offers.next().map_or_else(|| Row::text(&line), |offer| take(line.clone(), offer));
                rows.push(first.with_command(printable(key.unwrap_or_default())));
                rows.extend(offers.map(|offer| take(format!("  {}", capitalised(&offer.label)), offer)));
                let report = row.offers.iter().find(|offer| offer.kind == OfferKind::Report);
                reports.extend(report.map(|offer| (line, offer.clone())));
            }
        }
        if !reports.is_empty() {
            rows.extend([
                Row::text(""),
                Row::new("Report a name", MenuAction::Open(Page::Reports(account.clone(), reports))),
            ]);
        }
        Self { has_link, ..Self::new(&sheet.title, rows) }
    }

    /// Its first row says no, and its last yes.
    pub(crate) fn confirming(question: &Confirmation) -> Self {
        let answers = ["No".into(), format!("Yes, {}", question.yes)]
            .map(|label: String| Row::new(label, MenuAction::Copy(String::new())));
        Self { has_parent: true, ..Self::new(&question.text, answers) }
    }
}

fn paragraph(text: &str) -> Vec<Row> {
    textwrap::wrap(text, TEXT_WIDTH).into_iter().map(Row::text).collect()
}
