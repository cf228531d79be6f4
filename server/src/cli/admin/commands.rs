//! What each admin command does.

use std::collections::HashMap;

use sapper_protocol::{PuzzleChange, RoomCode, count};
use serde_json::{Value, json};

use super::args::Command;
use super::{CommandError, Output};
use crate::Config;
use crate::admin::{Admin, Order};
use crate::room::RoomOrder;
use crate::store::Restriction;
use crate::user_text::clean_name;

pub(super) async fn run(
    command: &Command,
    admin: Admin<'_>,
    config: &Config,
) -> Result<Output, CommandError> {
    let store = admin.store;
    let done = match *command {
        Command::Rooms => return rooms(admin).await,
        Command::Who => {
            let sessions = admin.order(Order::ListConnections).await?.connections;
            return table(
                &["player", "name", "address", "room"],
                sessions.iter().map(|it| json!([it.player, it.name, it.address, it.room])),
            );
        }
        Command::Find { ref name } => return table(&["player", "name"], store.find_players(name).await?),
        Command::Chat { code } => {
            let lines = admin.order_room(existing(admin, code).await?, &RoomOrder::Look).await?.chat;
            return table(
                &["player", "name", "text"],
                lines.iter().map(|it| json!([it.from, it.name, it.text])),
            );
        }
        Command::Reports => return table(&["kind", "target", "name", "reporters"], store.reports().await?),
        Command::Restrictions => {
            let mut rows = Vec::new();
            for kind in [Restriction::Ban, Restriction::Name, Restriction::Unrank, Restriction::Bot] {
                rows.extend(
                    store.restrictions(kind).await?.into_iter().map(|(target, value)| (kind, target, value)),
                );
            }
            return table(&["kind", "target", "value"], rows);
        }
        Command::Log => {
            let time = |wall_ms: u64| {
                jiff::Timestamp::from_millisecond(wall_ms.cast_signed()).unwrap_or_default().to_string()
            };
            return table(
                &["time", "command"],
                store.logged_commands().await?.into_iter().map(|(at, command)| (time(at), command)),
            );
        }
        Command::Export { player } => return Ok(Output::Document(store.export(player).await?)),
        Command::Rename { player, ref name } => {
            let name = clean_name(name, player, config.limits.max_name_chars)?;
            admin.rename(player, &name).await?;
            format!("renamed {player} to {name}")
        }
        Command::Ban { target } => {
            store.restrict(Restriction::Ban, &target.to_string(), "").await?;
            admin.order(Order::Reload).await.map(|_| format!("banned {target}"))?
        }
        Command::Unban { target } => {
            let was_banned = store.lift(Restriction::Ban, &target.to_string()).await?;
            admin.order(Order::Reload).await?;
            if was_banned { format!("unbanned {target}") } else { format!("{target} was not banned") }
        }
        Command::Unrank { player } => store
            .restrict(Restriction::Unrank, &player.to_string(), "")
            .await
            .map(|()| format!("unranked {player}"))?,
        Command::Pardon { player } => {
            store.lift(Restriction::Name, &player.to_string()).await?;
            store.lift(Restriction::Unrank, &player.to_string()).await?;
            admin.order(Order::Reload).await.map(|_| format!("{player} is ranked, and may choose a name"))?
        }
        Command::Close { code } => {
            admin.close_rooms(&[existing(admin, code).await?]).await.map(|()| format!("closed {code}"))?
        }
        Command::RemoveChat { code, ref text } => {
            let lines = admin.order_room(existing(admin, code).await?, &RoomOrder::Look).await?.chat;
            admin.order_room(code, &RoomOrder::RemoveChat(text.clone())).await?;
            store.purge_journals().await?;
            format!("removed {}", count(lines.iter().filter(|line| line.text.contains(text)).count(), "line"))
        }
        Command::RemovePuzzle { code } => {
            store
                .archive
                .puzzle_listing(code, None)
                .await?
                .ok_or_else(|| CommandError::Missing(format!("puzzle {code}")))?;
            store.archive.change_puzzle(code, PuzzleChange::Delete).await?;
            store.dismiss_reports(&code.to_string()).await.map(|_| format!("removed {code}"))?
        }
        Command::Dismiss { ref target } if store.dismiss_reports(target).await? => "dismissed".into(),
        Command::Dismiss { .. } => return Err(CommandError::Missing("report about that".into())),
        Command::Erase { player } if admin.erase(player).await? => format!("erased {player}"),
        Command::Erase { player } => format!("nothing was stored about {player}; check the id"),
    };
    Ok(Output::Done(done))
}

/// Rooms in which someone is connected come first.
async fn rooms(admin: Admin<'_>) -> Result<Output, CommandError> {
    let mut connected = HashMap::<_, Vec<Value>>::new();
    for session in admin.order(Order::ListConnections).await?.connections {
        connected.entry(session.room).or_default().push(json!(session));
    }
    let mut rooms = admin.store.all_rooms().await?;
    rooms.sort_by_key(|listing| !connected.contains_key(&Some(listing.room)));
    let rows = rooms.into_iter().map(|it| {
        (it.room, it.title, it.phase, it.players, connected.remove(&Some(it.room)).unwrap_or_default())
    });
    table(&["room", "title", "phase", "players", "connected"], rows)
}

async fn existing(admin: Admin<'_>, code: RoomCode) -> Result<RoomCode, CommandError> {
    admin
        .store
        .has_room(code)
        .await?
        .then_some(code)
        .ok_or_else(|| CommandError::Missing(format!("room {code}")))
}

fn table(
    columns: &'static [&'static str],
    rows: impl IntoIterator<Item = impl serde::Serialize>,
) -> Result<Output, CommandError> {
    Ok(Output::Table(columns, rows.into_iter().map(|row| json!(row)).collect()))
}
