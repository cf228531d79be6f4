//! `sapper` through pipes.

use std::os::unix::fs::PermissionsExt;

use crate::support::{Home, ServerProcess};

const TINY_DUEL: &str = "--classic --width 3 --height 2 --mines 1";
const HOST: &str = "host --listen 127.0.0.1:0";

#[tokio::test]
async fn two_terminals_of_one_user_are_two_players_with_or_without_a_name() {
    for name in ["", "--name ann"] {
        let server = ServerProcess::start(&[]).await;
        let home = Home::new();
        let mut layer = home.start(&format!("new --server {} {TINY_DUEL} {name}", server.url));
        let link = layer.link().await;
        let mut sweeper = home.start(&format!("join {} {name}", link.to_lowercase().replace("http://", "")));
        sweeper.expect("is laying the mines").await;
        layer.enter("c2\nseal").await;
        sweeper.expect("Type ready").await;
        sweeper.enter("ready\na1\nB1\n3 1\n1,2\nb2").await.expect("You cleared the board").await;
        sweeper.expect("the mines never moved").await;
        layer.expect("cleared the board").await;
        layer.enter("again").await;
        sweeper.enter("again").await.expect("Hide your mines").await;
    }
}

#[tokio::test]
async fn mistakes_get_a_line_each_and_leave_the_game_unharmed() {
    let home = Home::new();
    let mut layer = home.start(&format!("{HOST} {TINY_DUEL}"));
    let link = layer.link().await;
    for (typed, answer) in [
        ("seal", "Only 0 of 1 mines"),
        ("z99", "z99 is off the board"),
        ("what?", "type help"),
        ("c2\na1", "lift one first"),
    ] {
        layer.enter(typed).await.expect(answer).await;
    }
    layer.enter("seal").await.expect("Sealed").await;
    let output =
        home.run(&format!("join {link}"), "a1\nready\nb1\nb1\nchord b1\nflag c2\nc2\nchord b1").await;
    let mut rest = output.as_str();
    for expected in [
        "Say ready",
        "b1 is already open",
        "a chord needs as many",
        "c2 is flagged",
        "2  0 1 F",
        "You cleared",
    ] {
        rest =
            rest.split_once(expected).unwrap_or_else(|| panic!("{expected:?} is not next in:\n{output}")).1;
    }
    assert!(output.is_ascii());
}

#[tokio::test]
async fn what_cannot_start_gets_one_line_with_the_cause_and_the_way_out() {
    let mut server = ServerProcess::start(&[]).await;
    let home = Home::new();
    for (arguments, cause) in [
        (format!("join {}/r/ZZZZZZZZ", server.url), "there is no room ZZZZZZZZ; check the code"),
        (format!("join {}/r/ZZZZ", server.url), "has 8 letters and digits"),
        (format!("join {}/elsewhere/r/ZZZZZZZZ", server.url), "no Sapper server answered: 404"),
        ("join ZZZZZZZZ".into(), "add --server"),
        (format!("host --listen {}", server.address()), "choose another with --listen"),
        ("play --width 8 --height 8 --mines 56".into(), "up to 55 mines"),
        ("resume".into(), "no such game"),
    ] {
        let complaint = home.complaint(&arguments).await;
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
    }
    server.kill().await;
    assert!(home.complaint(&format!("new --server {}", server.url)).await.contains("cannot reach"));
    assert_eq!(std::fs::read_dir(home.path().join("games")).unwrap().count(), 0);
}

#[tokio::test]
async fn a_solo_game_is_resumed_from_the_menu_and_a_finished_one_is_not_offered() {
    let home = Home::new();
    let board = |output: &str| {
        output.lines().filter(|line| line.starts_with(' ')).rev().take(17).collect::<Vec<_>>().join("\n")
    };
    let mut beside = home.start("play");
    beside.expect("Open every cell").await;
    let first = home.run("play --level expert", "flag a1\nj9\nquit\nresign").await;
    assert_eq!(board(&home.run("", "1\nquit").await), board(&first));
    beside.finish().await;
    home.run("resume", "resign").await;
    assert!(!home.run("", "quit").await.contains("Resume"));
}

#[tokio::test]
async fn a_hosted_game_comes_back_under_its_old_link_even_after_a_kill() {
    let (home, friend) = (Home::new(), Home::new());
    let mut host = home.start(&format!("{HOST} {TINY_DUEL}"));
    let link = host.link().await;
    host.enter("c2\nseal").await.expect("Sealed").await;
    host.kill().await;
    assert!(friend.complaint(&format!("join {link}")).await.contains("cannot reach"));

    let mut host = home.start("resume");
    assert_eq!(host.link().await, link);
    assert!(friend.run(&format!("join {link}"), "ready\nc2").await.contains("You hit a mine"));
    host.expect("You won the round").await;
}

#[tokio::test]
async fn a_hosted_game_is_resumed_beside_a_newer_one_on_the_same_port() {
    let home = Home::new();
    let mut first = home.start(&format!("{HOST} {TINY_DUEL}"));
    let link = first.link().await;
    first.enter("c2\nseal").await;
    first.finish().await;
    let mut second = home.start(&format!("host --listen {}", link.split('/').nth(2).unwrap()));
    second.link().await;
    let mut resumed = home.start("resume");
    assert_eq!(resumed.link().await, link);
    resumed.expect("2  . . *").await;
    second.finish().await;
    resumed.expect("Connected again").await;
    assert!(Home::new().run(&format!("join {link}"), "").await.contains("Type ready"));
}

#[tokio::test]
async fn the_link_names_the_public_url() {
    let home = Home::new();
    let server = ServerProcess::start(&["--public-url", "https://mines.example/"]).await;
    for arguments in
        [format!("{HOST} --public-url https://mines.example"), format!("new --server {}", server.url)]
    {
        assert!(home.start(&arguments).link().await.starts_with("https://mines.example/r/"));
    }
}

#[tokio::test]
async fn tokens_are_private_and_kept_apart_by_server_and_name() {
    let one = ServerProcess::start(&[]).await;
    let other = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut ann = home.start(&format!("new --server {} --name ann", one.url));
    let link = ann.link().await;
    ann.finish().await;
    assert!(home.run(&format!("join {link} --name ann --watch"), "who").await.contains("(you) watches"));
    assert!(home.run(&format!("join {link} --name bob"), "").await.contains("bob (you) sweeps"));
    assert!(home.run(&format!("join {link} --name ann"), "").await.contains("ann (you) lays"));
    home.run(&format!("new --server {} --name ann", other.url), "").await;

    let files =
        |folder| std::fs::read_dir(home.path().join(folder)).unwrap().map(|file| file.unwrap().path());
    let tokens: std::collections::BTreeSet<_> =
        files("tokens").map(|file| std::fs::read(file).unwrap()).collect();
    assert_eq!(tokens.len(), 4, "ann's on each server, bob's, and that of ann as a watcher");
    for path in files("tokens").chain(files("seats")) {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[tokio::test]
async fn a_script_that_outruns_the_rate_limit_loses_no_move() {
    let server = ServerProcess::start(&["--message-burst", "3", "--messages-per-second", "20"]).await;
    let new = format!("new --server {} --classic --width 7 --height 1 --mines 6", server.url);
    assert!(Home::new().run(&new, "a1\nb1\nc1\nd1\ne1\nf1\nseal").await.contains("Sealed"));
}

#[tokio::test]
async fn flags_set_before_the_first_move_are_kept() {
    let home = Home::new();
    home.run("play", "flag a1").await;
    assert!(home.run("resume", "").await.contains("Mines left: 9"));
}
