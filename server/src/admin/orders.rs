//! What an admin asks of the running servers, and how they get to hear of it.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

use futures_util::future::join_all;
use sapper_protocol::{Millis, PlayerId, RoomCode};
use serde::{Deserialize, Serialize};
use tokio::time::{Instant, sleep};

use super::{Admin, AdminError, LoggedCommand, wall_ms};
use crate::json;
use crate::net::{AppState, Connected, Kick};
use crate::room::{RoomOrder, RoomReport};
use crate::store::StoreError;

/// How often a server looks for orders, and how often their sender looks for the replies.
const POLL_PAUSE: Duration = Duration::from_millis(200);
const REPLY_PAUSE: Duration = Duration::from_millis(20);
const REPLY_TIMEOUT: Duration = Duration::from_secs(10);
/// An older order was left by a command that was killed. The margin is for clocks that differ.
const STALE_AFTER_MS: Millis = 10 * 60 * 1000;
const ROOMS_AT_ONCE: usize = 100;

/// Every server carries out each order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// Writes an admin command to the log.
    Log(LoggedCommand),
    ListConnections,
    /// Reads the restrictions anew, and disconnects whoever is now banned.
    Reload,
    Kick(PlayerId, Kick),
    Rooms(Vec<RoomCode>, RoomOrder),
    ForgetReplays,
}

/// What the servers say to an order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Reply {
    pub(crate) connections: Vec<Connected>,
    /// Only the rooms that obeyed.
    rooms: BTreeMap<RoomCode, RoomReport>,
}

/// Where the running servers are.
#[derive(Clone, Copy)]
pub(crate) enum Nodes<'a> {
    /// The only one is in this process.
    Here(&'a AppState),
    /// This many take orders from the store.
    Polling(usize),
}

impl Admin<'_> {
    /// Returns once every server has carried out `order`.
    pub(crate) async fn order(self, order: Order) -> Result<Reply, AdminError> {
        let asked = match self.nodes {
            Nodes::Here(app) => return Ok(obey(app, order).await?),
            Nodes::Polling(count) => count,
        };
        let id = rand::random_range(1..i64::MAX);
        self.store.post_order(id, &json(&order), wall_ms()).await?;
        let deadline = Instant::now() + REPLY_TIMEOUT;
        let mut replies = Vec::new();
        while replies.len() < asked && Instant::now() < deadline {
            sleep(REPLY_PAUSE).await;
            replies = self.store.order_replies(id).await?;
        }
        self.store.delete_order(id, wall_ms().saturating_sub(STALE_AFTER_MS)).await?;
        if replies.len() < asked {
            return Err(AdminError::Silent { replied: replies.len(), asked });
        }
        let mut all = Reply::default();
        for (body,) in replies {
            let Reply { connections, rooms } =
                serde_json::from_str(&body).map_err(|_| StoreError::Damaged)?;
            all.connections.extend(connections);
            all.rooms.extend(rooms);
        }
        Ok(all)
    }

    /// Returns the reports of the rooms that obeyed.
    pub(crate) async fn order_rooms(
        self,
        codes: &[RoomCode],
        order: &RoomOrder,
    ) -> Result<BTreeMap<RoomCode, RoomReport>, AdminError> {
        let mut reports = BTreeMap::new();
        for part in codes.chunks(ROOMS_AT_ONCE) {
            reports.extend(self.order(Order::Rooms(part.into(), order.clone())).await?.rooms);
        }
        Ok(reports)
    }

    pub(crate) async fn order_room(
        self,
        code: RoomCode,
        order: &RoomOrder,
    ) -> Result<RoomReport, AdminError> {
        self.order_rooms(&[code], order).await?.remove(&code).ok_or(AdminError::Room(code))
    }
}

/// Carries out the orders that appear in the store, for as long as the server runs.
pub(crate) async fn take_orders(app: Arc<AppState>) {
    loop {
        sleep(POLL_PAUSE).await;
        // A failing store is reported by whatever writes to it.
        drop(take_open_orders(&app).await);
    }
}

async fn take_open_orders(app: &AppState) -> Result<(), StoreError> {
    let store = app.services.store.admin();
    let node = &app.services.instance;
    for (id, made_ms, body) in store.open_orders(node).await? {
        let stale_ms = wall_ms().saturating_sub(STALE_AFTER_MS);
        if made_ms < stale_ms {
            store.delete_order(id, stale_ms).await?;
        } else if let Ok(order) = serde_json::from_str(&body) {
            store.reply_to_order(id, node, &json(&obey(app, order).await?)).await?;
        }
    }
    Ok(())
}

async fn obey(app: &AppState, order: Order) -> Result<Reply, StoreError> {
    let mut reply = Reply::default();
    match order {
        Order::Log(command) => app.access_log.admin_command(&command),
        Order::ListConnections => reply.connections = app.sessions.list(),
        Order::Reload => app.reload_restrictions().await?,
        Order::Kick(player, kick) => app.sessions.kick(kick, |session| session.player == player),
        Order::Rooms(codes, order) => {
            let ask = async |code| Some((code, app.rooms.local.order(code, order.clone()).await?));
            reply.rooms = join_all(codes.into_iter().map(ask)).await.into_iter().flatten().collect();
        }
        Order::ForgetReplays => app.replays.clear(),
    }
    Ok(reply)
}
