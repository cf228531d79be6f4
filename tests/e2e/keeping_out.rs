//! What a host and a player can do about a pest.

use sapper_protocol::ErrorCode;
use serde_json::json;

use crate::support::{Connect, Home, ServerProcess};

#[tokio::test]
async fn a_ban_and_a_lock_outlast_a_restart_and_can_be_undone() {
    let mut server = ServerProcess::start(&[]).await;
    let mut ann = server.player("ann").await.create(json!({"mode": "coop"})).await;
    let join = json!({"type": "join", "room": ann.code(), "watch": true});
    let mut pest = server.player("pest").await.join(&ann.code()).await;
    let mut fan = server.player("fan").await;
    fan.must(join.clone()).await;
    assert_eq!(pest.refusal(json!({"type": "ban", "player": ann.id})).await, Some(ErrorCode::NotAllowed));
    ann.must(json!({"type": "ban", "player": pest.id})).await;
    ann.must(json!({"type": "lock", "locked": true})).await;
    server.kill().await;
    server.start_again().await;

    let mut twin = server.player("twin").await;
    assert_eq!(server.again(&pest).await.refusal(join.clone()).await, Some(ErrorCode::Removed));
    assert_eq!(twin.refusal(join.clone()).await, Some(ErrorCode::NotAllowed));
    server.again(&fan).await.must(join.clone()).await;
    let mut ann = server.again(&ann).await.join(&ann.code()).await;
    assert_eq!(ann.room().banned[&pest.id], "pest");
    ann.must(json!({"type": "unban", "player": pest.id})).await;
    ann.must(json!({"type": "lock", "locked": false})).await;
    server.again(&pest).await.must(join.clone()).await;
    twin.must(join).await;
}

#[tokio::test]
async fn a_member_cannot_pass_for_another() {
    let server = ServerProcess::start(&[]).await;
    let ann = server.player("ann").await.create(json!({"mode": "coop"})).await;
    let twin = server.player("\u{430}nn").await.join(&ann.code()).await;
    let ann = server.again(&ann).await.join(&ann.code()).await;
    let name = |player| &ann.room().members[&player].name;
    assert!(name(ann.id) == "ann" && name(twin.id).starts_with("\u{430}nn #"));
}

#[tokio::test]
async fn plain_mode_mutes_and_bans() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut ann = home.start(&format!("new coop --server {}", server.url));
    let link = ann.link().await;
    let code = link.rsplit('/').next().unwrap();
    let mut pest = server.player("pest").await.join(code).await;
    ann.expect("pest").await;
    ann.enter("mute 2").await.expect("Muted.").await;
    pest.must(json!({"type": "chat", "text": "noise"})).await;
    ann.enter("ban 2").await.enter("who").await;
    let printed = ann.finish().await;
    assert!(printed.contains("2. pest is kept out") && !printed.contains("noise"), "{printed}");
    pest.until(|pest| pest.was_told(ErrorCode::Removed)).await;
}
