//! `sapper identity`: personal links for several devices, and the export and erasure of one's data.

use std::io::{self, IsTerminal, Write};

use qrcode::QrCode;
use qrcode::render::unicode::Dense1x2;
use sapper_guide::phrases::{ERASE_QUESTION, ERASED, PERSONAL_LINK};
use sapper_protocol::{ClientMessage, ServerMessage, Token, printable};

use crate::address::ServerUrl;
use crate::args::IdentityCommand;
use crate::client::Client;
use crate::error::Error;
use crate::net::NetError;

/// Returns the lines to print.
pub(crate) async fn run(command: IdentityCommand, client: &mut Client) -> Result<Vec<String>, Error> {
    match command {
        IdentityCommand::Export { server, earlier } => {
            export(&client.server_or_usual(server.server)?, earlier, client)
        }
        IdentityCommand::Data(server) => {
            match client
                .look_up(Some(&client.server_or_usual(server.server)?), [ClientMessage::ExportMe])
                .await?
                .pop()
            {
                Some(ServerMessage::Export { data }) => {
                    Ok(format!("{data:#}").lines().map(String::from).collect())
                }
                _ => Err(NetError::Unreadable("not an export".into()).into()),
            }
        }
        IdentityCommand::Erase { server, yes } => {
            erase(&client.server_or_usual(server.server)?, yes, client).await
        }
        IdentityCommand::Import { link } if link == "-" => import(&read_line()?, client).await,
        IdentityCommand::Import { link } => import(&link, client).await,
    }
}

fn export(server: &ServerUrl, wants_earlier: bool, client: &Client) -> Result<Vec<String>, Error> {
    let location = client.remote(server.clone());
    let tokens = match wants_earlier {
        true => client.home.earlier_tokens(&location, &client.name())?,
        false => vec![client.home.first_token(&location, &client.name())?],
    };
    let mut lines: Vec<String> = tokens.iter().map(|token| format!("{server}/#me={token}")).collect();
    if let ([link], true) = (&lines[..], io::stdout().is_terminal() && !client.settings.ascii)
        && let Ok(code) = QrCode::new(link)
    {
        lines.push(code.render().dark_color(Dense1x2::Light).light_color(Dense1x2::Dark).build());
    }
    writeln!(io::stderr(), "{PERSONAL_LINK}")?;
    Ok(lines)
}

async fn erase(server: &ServerUrl, is_confirmed: bool, client: &Client) -> Result<Vec<String>, Error> {
    if !is_confirmed {
        write!(io::stderr(), "{} on {server}: {ERASE_QUESTION} (y/N) ", printable(&client.name()))?;
        if !read_line()?.trim().eq_ignore_ascii_case("y") {
            return Err(Error::Cancelled);
        }
    }
    let account = client.account(Some(server))?;
    client.ask(&account, [ClientMessage::EraseMe]).await?;
    account.token.iter().for_each(|token| client.home.forget_seats(token));
    Ok(vec![ERASED.into()])
}

async fn import(link: &str, client: &mut Client) -> Result<Vec<String>, Error> {
    let (server, token) = link.split_once("#me=").ok_or(Error::NotPersonal)?;
    let server: ServerUrl = server.parse()?;
    let token: Token =
        token.trim_matches(|c: char| !c.is_ascii_hexdigit()).parse().or(Err(Error::NotPersonal))?;
    let location = client.remote(server.clone());
    let name = client.name();
    let replaces = client.home.known_token(&location, &name)?.is_some_and(|known| known != token);
    if replaces && io::stdin().is_terminal() {
        write!(
            io::stderr(),
            "{} is already another player on {server}. Switch to the link's? (y/N) ",
            printable(&name)
        )?;
        if !read_line()?.trim().eq_ignore_ascii_case("y") {
            return Err(Error::Cancelled);
        }
    }
    client.home.import_token(&location, &name, &token)?;
    client.home.keep_last_server(&server)?;
    // Otherwise the next game here would rename the player to this machine's login name.
    if client.settings.name.is_none()
        && let Ok([ServerMessage::Profile { name: Some(known) }]) =
            client.look_up(Some(&server), [ClientMessage::Profile]).await.as_deref()
    {
        client.rename(known).await?;
    }
    let done = format!(
        "You are now that player on {server}, under the name {}. `sapper games` lists your games.",
        printable(&client.name())
    );
    let way_back = replaces
        .then(|| format!("The earlier one is kept: sapper identity export --earlier --server {server}"));
    Ok([done].into_iter().chain(way_back).collect())
}

fn read_line() -> io::Result<String> {
    io::stdin().lines().next().unwrap_or(Ok(String::new()))
}
