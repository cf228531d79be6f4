//! Puzzles, from publishing to deleting.

use sapper_protocol::ErrorCode;
use serde_json::{Value, json};

use crate::support::{
    Connect, Database, Home, Player, ROW, ServerProcess, Terminal, configured, duel, embedded, http_get,
    open, server_command,
};

on_both_stores!(
    everyone_sweeps_a_copy_and_the_author_sees_how_they_fared,
    nothing_gives_a_mine_away_until_it_is_cleared_or_closed,
    a_duels_board_becomes_a_puzzle_that_its_witnesses_cannot_rank_on,
    a_new_server_lists_starters_and_then_what_authors_list,
    a_second_attempt_cannot_scout_for_the_first,
    a_copy_of_a_puzzle_hides_no_replay_of_the_original,
);

pub(crate) async fn publish(server: &impl Connect, mut texts: Value) -> (Player, String) {
    let mut ann =
        server.player("ann").await.create(json!({"mode": "editor", "layout": [ROW], "fair": false})).await;
    texts["type"] = "publish".into();
    let code = ann.ask(texts).await["puzzle"].as_str().unwrap().into();
    (ann, code)
}

/// Begins an attempt, and opens the cells in `columns`.
pub(crate) async fn attempt(player: Player, code: &str, columns: &[usize]) -> Player {
    let mut player = player.create(json!({"mode": "puzzle", "puzzle": code})).await;
    player.act("ready").await;
    for &x in columns {
        player.must(open(x, 0)).await;
    }
    player
}

fn look(code: &str) -> Value {
    json!({"type": "puzzle", "puzzle": code})
}

fn change(code: &str, change: &str) -> Value {
    json!({"type": "change_puzzle", "puzzle": code, "change": change})
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|row| row[key].clone()).collect()
}

async fn everyone_sweeps_a_copy_and_the_author_sees_how_they_fared(mut server: ServerProcess) {
    let (ann, code) = publish(&server, json!({"title": "For you", "message": "Hello"})).await;
    server.kill().await;
    server.start_again().await;
    let cy = attempt(server.player("cy").await, &code, &[1]).await;
    attempt(server.player("dee").await, &code, &[0, 3]).await;
    attempt(server.player("bob").await, &code, &[0, 2, 4]).await;
    let mut cy = attempt(cy, &code, &[0, 2, 4]).await;
    let seen = cy.ask(look(&code)).await;
    assert_eq!(
        json!([seen["rank"], seen["tries"], seen["message"], seen["report"]]),
        json!([3, 2, "Hello", null])
    );
    assert_eq!(cy.ask(json!({"type": "records"})).await["rivals"], json!([]));

    let mut ann = attempt(server.again(&ann).await, &code, &[0, 2, 4]).await;
    let mine = json!({"type": "puzzles", "list": "mine"});
    assert_eq!(ann.ask(mine.clone()).await["puzzles"][0]["news"], 5);
    let seen = ann.ask(look(&code)).await;
    assert_eq!(each(&seen["places"], "name"), json!(["bob", "dee", "cy"]));
    assert_eq!(
        json!([seen["entrants"], seen["clears"], each(&seen["report"]["trying"], "name")]),
        json!([3, 2, ["dee"]])
    );
    assert_eq!(seen["report"]["deaths"], json!([[[1, 0], 1], [[3, 0], 1]]));
    assert_eq!(ann.ask(mine).await["puzzles"][0]["news"], 0);
}

async fn nothing_gives_a_mine_away_until_it_is_cleared_or_closed(server: ServerProcess) {
    let (mut ann, code) = publish(&server, json!({"message": "Hello"})).await;
    attempt(server.player("bob").await, &code, &[0, 2, 4]).await;
    let mut cy = attempt(server.player("cy").await, &code, &[1]).await;
    let seen = cy.ask(look(&code)).await;
    let replay = json!({"type": "replay", "key": seen["places"][0]["key"]});
    for request in
        [replay.clone(), json!({"type": "replay"}), json!({"type": "publish"}), change(&code, "close")]
    {
        assert_eq!(cy.refusal(request).await, Some(ErrorCode::NotAllowed));
    }
    let heard = json!(cy.heard).to_string();
    assert!(cy.field() == "#X###" && !heard.contains("Hello") && !heard.contains('*'), "{heard}");

    let mut late = attempt(server.player("late").await, &code, &[]).await;
    ann.must(change(&code, "close")).await;
    assert_eq!(cy.ask(look(&code)).await["rows"], json!([ROW]));
    cy.must(replay.clone()).await;
    late.must(open(1, 0)).await;
    assert_eq!(ann.ask(look(&code)).await["entrants"], 2);

    let mut last = attempt(server.player("last").await, &code, &[]).await;
    ann.must(change(&code, "delete")).await;
    assert_eq!(
        [cy.refusal(look(&code)).await, cy.refusal(replay).await],
        [ErrorCode::NoSuchPuzzle, ErrorCode::NoSuchReplay].map(Some)
    );
    last.must(open(1, 0)).await;
    assert_eq!(last.refusal(json!({"type": "replay"})).await, Some(ErrorCode::NotAllowed));
}

async fn a_duels_board_becomes_a_puzzle_that_its_witnesses_cannot_rank_on(server: ServerProcess) {
    let (mut ann, mut bob) = duel(&server).await;
    let publish = json!({"type": "publish"});
    assert_eq!(ann.refusal(publish.clone()).await, Some(ErrorCode::NotAllowed));
    bob.must(open(1, 0)).await;
    let code = bob.ask(publish).await["puzzle"].as_str().unwrap().to_owned();
    let replay =
        json!({"type": "replay", "key": ann.ask(json!({"type": "replay"})).await["replay"]["round"]["key"]});
    let visitor = server.player("visitor").await.join(&ann.code()).await;
    for witness in [ann, visitor] {
        assert_eq!(attempt(witness, &code, &[]).await.details().ranked, Some(false));
    }
    let mut cy = attempt(server.player("cy").await, &code, &[]).await;
    assert_eq!((cy.details().ranked, cy.refusal(replay).await), (Some(true), Some(ErrorCode::NotAllowed)));
}

async fn a_second_attempt_cannot_scout_for_the_first(server: ServerProcess) {
    let (_, code) = publish(&server, json!({})).await;
    let mut first = attempt(server.player("bob").await, &code, &[]).await;
    attempt(server.again(&first).await, &code, &[1]).await;
    for x in [0, 2, 4] {
        first.must(open(x, 0)).await;
    }
    assert_eq!(first.ask(look(&code)).await["places"], json!([]));
}

async fn a_copy_of_a_puzzle_hides_no_replay_of_the_original(server: ServerProcess) {
    let (mut ann, code) = publish(&server, json!({})).await;
    attempt(server.player("bob").await, &code, &[0, 2, 4]).await.must(json!({"type": "publish"})).await;
    let key = ann.ask(look(&code)).await["places"][0]["key"].clone();
    ann.must(json!({"type": "replay", "key": key})).await;
}

async fn a_new_server_lists_starters_and_then_what_authors_list(server: ServerProcess) {
    let (mut ann, code) = publish(&server, json!({"title": "<b>{{about}}\u{1b}"})).await;
    let list = |list| json!({"type": "puzzles", "list": list});
    let starters = each(&ann.ask(list("newest")).await["puzzles"], "puzzle");
    assert_eq!(starters.as_array().unwrap().len(), 12);
    ann.must(change(&code, "list")).await;
    attempt(server.player("bob").await, starters[5].as_str().unwrap(), &[]).await;
    assert_eq!(ann.ask(list("newest")).await["puzzles"][0]["puzzle"], code);
    assert_eq!(ann.ask(list("popular")).await["puzzles"][0]["puzzle"], starters[5]);
    let (status, page) = http_get(server.stream().await, &format!("/p/{code}")).await;
    assert!(
        status == 200 && page.contains("&lt;b&gt;&#123;&#123;about}}: a Minesweeper puzzle by ann"),
        "{page}"
    );
}

#[tokio::test]
async fn puzzles_and_wrong_codes_are_limited() {
    let (server, _folder) = embedded(configured(|config| {
        config.limits.puzzles_per_player = 1;
        config.limits.puzzles_per_hour = 2;
        config.limits.wrong_codes_per_minute = 1;
    }));
    let again = json!({"type": "publish"});
    let (mut ann, code) = publish(&server, json!({})).await;
    assert_eq!(
        ann.refusal(json!({"type": "publish", "title": "x".repeat(61)})).await,
        Some(ErrorCode::BadMessage)
    );
    assert_eq!(ann.refusal(again.clone()).await, Some(ErrorCode::ServerFull));
    publish(&server, json!({})).await;
    ann.must(change(&code, "delete")).await;
    assert_eq!(ann.refusal(again).await, Some(ErrorCode::RateLimited));
    assert_eq!(
        [ann.refusal(look(&code)).await, ann.refusal(look(&code)).await],
        [ErrorCode::NoSuchPuzzle, ErrorCode::RateLimited].map(Some)
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_transfer_carries_puzzles_into_a_database_that_has_only_starters() {
    let database = Database::start();
    let mut target = ServerProcess::start(&["--database", &database.url]).await;
    target.player("eve").await.must(json!({"type": "puzzles", "list": "newest"})).await;
    target.terminate().await;
    let mut source = ServerProcess::start(&[]).await;
    let (ann, code) = publish(&source, json!({"title": "For you"})).await;
    attempt(source.player("bob").await, &code, &[1]).await;
    source.again(&ann).await.must(look(&code)).await;
    let before = source.again(&ann).await.ask(look(&code)).await;
    source.terminate().await;
    let transfer = server_command()
        .args(["transfer", "--database", &database.url, "--data"])
        .arg(source.data())
        .output()
        .await;
    assert!(transfer.unwrap().status.success());
    target.start_again().await;
    assert_eq!(target.again(&ann).await.ask(look(&code)).await, before);
}

#[tokio::test]
async fn a_word_is_written_in_plain_mode_and_its_link_is_swept_on_the_full_screen() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let script = "write hi\nrepair\nsolve\nend\ntest\ndraft\nresize 40 x\npublish Hello | Well done";
    let said = home.run(&format!("new editor --name ann --server {}", server.url), script).await;
    for told in
        ["The solver clears the board", "This is a test", "Rows: type a number", "ann says: Well done"]
    {
        assert!(said.contains(told), "{told}: {said}");
    }
    let link = said.lines().find(|line| line.contains("/p/")).unwrap();
    let mut bob = Terminal::start(&home, &format!("join {link} --name bob"));
    bob.see("Hello, by ann").await.see("> Begin").await.press("\r").see("Open every cell").await;
    bob.press("xy").see("so you can try again").await.press("n").see("This attempt is not ranked").await;
    bob.press("xy")
        .see("o ranking")
        .await
        .press("o")
        .see("bob (you)")
        .await
        .press("\x1b")
        .see("You gave up")
        .await;
    assert!(home.run(&format!("puzzles {link} --name ann"), "").await.contains("bob  2 attempts"));
}

#[tokio::test]
async fn a_late_visitor_to_a_duel_is_shown_no_mine_until_they_ask() {
    let server = ServerProcess::start(&[]).await;
    let (_ann, mut bob) = duel(&server).await;
    bob.must(open(1, 0)).await;
    let home = Home::new();
    let join = format!("join {}/r/{}", server.url, bob.code());
    let said = home.run(&join, "show\ntry\na1\nc1\ne1").await;
    assert!(
        said.contains("You cleared the board") && !said.contains(" X ") && !said.contains("hit a mine"),
        "{said}"
    );
    assert!(home.run(&join, "reveal").await.contains("bob hit a mine"));
}
