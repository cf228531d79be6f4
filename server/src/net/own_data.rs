//! What a player may do about themselves and others: export, erase, report, and declare a bot.

use std::sync::Arc;

use sapper_protocol::{ErrorCode, PlayerId, Refusal, ReportKind, RoomCode, ServerMessage};

use super::AppState;
use super::limiter::{Permit, Rate};
use crate::admin::{Admin, AdminError, Nodes};
use crate::store::Restriction;

pub(super) async fn export(
    app: &AppState,
    permit: &Permit,
    player: PlayerId,
) -> Result<ServerMessage, Refusal> {
    permit.spend(Rate::DataRequests)?;
    let _turn = app.scans.lock().await;
    let data = app.services.store.admin().export(player).await;
    Ok(ServerMessage::Export { data: data.map_err(|error| app.services.refusal(&error, None))? })
}

/// It runs in a task of its own, so that it ends even if the player hangs up.
pub(super) async fn erase(app: Arc<AppState>, player: PlayerId) -> Result<(), Refusal> {
    let erasing = tokio::spawn(async move {
        let _turn = app.scans.lock().await;
        let store = app.services.store.admin();
        let nodes = match app.services.store.cluster().address() {
            Some(_) => Nodes::Polling(store.count_nodes().await?.max(1)),
            None => Nodes::Here(&app),
        };
        tracing::info!(%player, "a player erases their data");
        Admin { store, nodes }.erase(player).await.map(drop)
    });
    let failed = |cause: String| {
        ErrorCode::Internal.because(format!("not everything was erased, so ask again: {cause}"))
    };
    erasing
        .await
        .map_err(|error| failed(error.to_string()))?
        .map_err(|error: AdminError| failed(error.to_string()))
}

pub(super) async fn report(
    app: &AppState,
    permit: &Permit,
    kind: ReportKind,
    target: &str,
    reporter: PlayerId,
) -> Result<(), Refusal> {
    let target = match kind {
        ReportKind::Player => target.parse::<PlayerId>().ok().map(|player| player.to_string()),
        ReportKind::Puzzle | ReportKind::Room => target.parse::<RoomCode>().ok().map(|code| code.to_string()),
    };
    let target = target
        .ok_or_else(|| ErrorCode::BadMessage.because("a report's target is a player's id or a code"))?;
    permit.spend(Rate::DataRequests)?;
    let added =
        app.services.store.admin().add_report(kind, &target, reporter, app.services.clock.wall_ms()).await;
    added.map_err(|error| app.services.refusal(&error, None))
}

pub(super) async fn declare_bot(app: &AppState, permit: &Permit, player: PlayerId) -> Result<(), Refusal> {
    permit.spend(Rate::Utilities)?;
    let stored = app.services.store.admin().restrict(Restriction::Bot, &player.to_string(), "").await;
    stored.map_err(|error| app.services.refusal(&error, None))
}
