//! Takes the player from page to page of the menu.

use std::path::Path;

use sapper_guide::{Offer, OfferKind, drop_game, phrases};
use sapper_protocol::{ClientMessage, ServerMessage};

use crate::client::{Account, Client};
use crate::error::Error;
use crate::game::playback::Playback;

use crate::launch::{ActiveGame, Plan};
use crate::ui::frontend::Frontend;
use crate::ui::menu::{Menu, MenuAction, Page, Pick};

/// How the player left the menu.
pub(crate) enum Outcome {
    Game(Box<ActiveGame>),
    Back,
    Quit,
}

/// Runs the menu from `root`. With `has_parent`, going back from there leads somewhere.
pub(crate) async fn navigate(
    root: Page,
    has_parent: bool,
    client: &mut Client,
    frontend: &mut Frontend,
) -> Result<Outcome, Error> {
    let mut trail = vec![(root, 0)];
    let mut error_text = None;
    while let Some((page, choice)) = trail.pop() {
        let mut menu = match frontend.wait_for(page.open(client)).await {
            Ok(menu) => {
                Menu { error_text: error_text.take(), has_parent: has_parent || !trail.is_empty(), ..menu }
            }
            Err(error) if trail.is_empty() => return Err(error),
            Err(error) => {
                error_text = Some(error.sentence());
                continue;
            }
        };
        let choices: Vec<usize> =
            (0..menu.rows.len()).filter(|&row| menu.rows[row].choice.is_some()).collect();
        let mut chosen = choices.get(choice).or(choices.last()).copied().unwrap_or(0);
        let pick = frontend.choose(&menu, &mut chosen).await?;
        trail.push((page, choices.partition_point(|&row| row < chosen)));
        let outcome = match pick {
            Pick::Quit => return Ok(Outcome::Quit),
            Pick::Back => Ok(trail.pop().and(None)),
            Pick::Pasted(link) => join(&link, &mut trail, client, frontend).await,
            Pick::Row(row) => follow(menu.rows.swap_remove(row).choice, &mut trail, client, frontend).await,
        };
        match outcome {
            Ok(None) | Err(Error::Cancelled) => {}
            Err(error @ Error::Terminal(_)) => return Err(error),
            Err(error) => error_text = Some(error.sentence()),
            Ok(Some(game)) => return Ok(Outcome::Game(game.into())),
        }
    }
    Ok(Outcome::Back)
}

/// The open pages, each with the number of its selected choice. A row's number would not do, since the text
/// between the choices may change when a page is loaded again.
type Trail = Vec<(Page, usize)>;

async fn follow(
    choice: Option<MenuAction>,
    trail: &mut Trail,
    client: &mut Client,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    let mut ask = async |question| {
        frontend.ask(question).await?.filter(|text| !text.is_empty()).ok_or(Error::Cancelled)
    };
    match choice {
        Some(MenuAction::Play(plan)) => return play(*plan, trail, client, frontend).await,
        Some(MenuAction::AskForLink) => {
            return join(&ask("Paste the invite link:").await?, trail, client, frontend).await;
        }
        Some(MenuAction::Open(page)) => trail.push((page, 0)),
        Some(MenuAction::Replace(page)) => replace_last(trail, page),
        Some(MenuAction::AskForBoard(setup)) => {
            let typed = ask("Type the columns, the rows and the mines, such as 20x12 40:").await?;
            replace_last(trail, Page::Setup(setup.with_board(&typed)?));
        }
        Some(MenuAction::AskForServer(page)) => {
            trail.push((page(ask("Type the server's address:").await?.parse()?), 0))
        }
        Some(MenuAction::AskForReplay) => {
            let path = ask("Type a replay's file or link:").await?;
            let playback = frontend
                .wait_for(client.replay(Some(Path::new(path.trim_matches(['"', '\'']))), None))
                .await?;
            frontend.replay(playback).await?;
        }

        Some(MenuAction::AskForName) => {
            let name = ask(phrases::NAME_QUESTION).await?;
            frontend.wait_for(client.rename(&name)).await?;
        }
        Some(MenuAction::Drop(seat)) if is_confirmed(&drop_game(seat.room.to_string()), frontend).await? => {
            frontend.wait_for(client.drop_seat(&seat)).await?
        }
        Some(MenuAction::Drop(_)) => {}
        Some(MenuAction::Copy(text)) => frontend.copy(&text)?,
        Some(MenuAction::Host(question)) => {
            let account =
                Account { location: client.host(None, None).await?.location(), ..client.account(None)? };
            replace_last(trail, Page::Sheet(account, question));
        }
        Some(MenuAction::Take(account, offer)) => return take(account, offer, trail, client, frontend).await,
        Some(MenuAction::Change(setting)) => {
            setting.change(client)?;
            frontend.apply(&client.settings);
        }
        None => {}
    }
    Ok(None)
}

/// Takes an offer of a sheet.
async fn take(
    account: Account,
    offer: Box<Offer>,
    trail: &mut Trail,
    client: &Client,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    // The menu loads its page again after every choice, so a refresh needs nothing more.
    if offer.kind == OfferKind::Refresh || !is_confirmed(&offer, frontend).await? {
        return Ok(None);
    }
    match offer.request.clone().ok_or(Error::Cancelled)? {
        ClientMessage::Create { .. } | ClientMessage::Join { .. } | ClientMessage::QuickMatch { .. } => {
            return frontend.wait_for(Plan::Offered(account, offer).launch(client)).await.map(Some);
        }
        question if offer.kind == OfferKind::Open => trail.push((Page::Sheet(account, question.into()), 0)),
        request => match frontend
            .wait_for(client.ask(&account, [request]))
            .await
            .map(|mut it| (it.messages.pop(), it.server))?
        {
            (Some(ServerMessage::Replay { replay }), server) => {
                frontend.replay(Playback::new(*replay)?.kept_on(server.as_ref())).await?
            }
            (Some(ServerMessage::Puzzles { list, .. }), _) => {
                replace_last(trail, Page::Sheet(account, ClientMessage::Puzzles { list, page: None }.into()))
            }
            _ if matches!(trail.last(), Some((Page::Reports(..), _))) => drop(trail.pop()),
            _ => {}
        },
    }
    Ok(None)
}

async fn is_confirmed(offer: &Offer, frontend: &mut Frontend) -> Result<bool, Error> {
    let Some(question) = &offer.confirm else { return Ok(true) };
    Ok(matches!(frontend.choose(&Menu::confirming(question), &mut 0).await?, Pick::Row(1)))
}

fn replace_last(trail: &mut Trail, page: Page) {
    if let Some((last, _)) = trail.last_mut() {
        *last = page;
    }
}

async fn join(
    link: &str,
    trail: &mut Trail,
    client: &Client,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    let plan = Plan::from_link(link)?;
    if let Plan::Puzzle { server, code } = &plan {
        trail.push((Page::of_puzzle(client.account(Some(server))?, *code), 0));
        return Ok(None);
    }
    play(plan, trail, client, frontend).await
}

/// Launches `plan`, unless the player must first say whose seat they take.
async fn play(
    plan: Plan,
    trail: &mut Trail,
    client: &Client,
    frontend: &mut Frontend,
) -> Result<Option<ActiveGame>, Error> {
    if plan.ambiguous_seats(client).is_empty() {
        return frontend.wait_for(plan.launch(client)).await.map(Some);
    }
    trail.push((Page::WhoIsJoining(plan.into()), 0));
    Ok(None)
}

#[cfg(test)]
mod tests {
    use sapper_protocol::ErrorCode;

    use crate::net::NetError;

    #[test]
    fn a_server_cannot_send_escape_sequences_through_the_menu() {
        let refusal = ErrorCode::ServerFull.because("full\x1b]52;c;aGk=\x07");
        let error_text = crate::error::Error::from(NetError::from(refusal)).sentence();
        assert!(error_text.contains("full") && !error_text.contains(char::is_control), "{error_text:?}");
    }
}
