//! `sapper` full screen, in pseudo-terminals.

use rustix::process::Signal;

use crate::support::{Home, ServerProcess, Terminal, signal};

/// The cursor starts on c1, in the middle.
const SMALL_DUEL: &str = "--classic --width 5 --height 1 --mines 2";
const LEFT: &str = "\x1b[D";

#[tokio::test]
async fn two_terminals_play_a_pair_of_rounds() {
    let home = Home::new();
    let mut ann = Terminal::start(&home, &format!("host --listen 127.0.0.1:0 --name ann {SMALL_DUEL}"));
    let mut bob = Terminal::start(&home, &format!("join {} --name bob", ann.link().await));
    bob.see("ann is laying the mines").await;
    ann.press(LEFT)
        .press(" ")
        .see("1 of 2 to go")
        .await
        .press("ll\r")
        .see("All mines are laid")
        .await
        .press("e");
    bob.see("Space ready").await;
    assert!(!bob.text().contains('●'));

    bob.press(" ").see("Space open/chord").await.press("h");
    ann.see("<●>").await;
    bob.press("f").see("[⚑]").await.press("h ").see("[1]").await.press("ll ").see("[2]").await;
    bob.click_last('·', 0).see("You cleared the board").await.see("the mines never moved").await;
    ann.see("bob won the round").await.press("n");
    bob.see("ann wants to play again").await.press("n").see("Hide your mines").await;

    bob.press(" ").see("1 of 2 to go").await.press("f").see("All mines are laid").await.press("e");
    ann.see("To beat for the point: a clear in").await.see("Space ready").await.press(" ");
    ann.see("Space open/chord").await.click_last('·', 2).see("[⚑]").await;
    ann.press("hh ").see("You hit a mine").await.see("A point for bob").await.see("you 0 : 1 bob").await;
    assert_eq!([bob.press("q").exit_code().await, ann.press("q").exit_code().await], [0, 0]);
    assert!(ann.text().contains("sapper resume"));
}

#[tokio::test]
async fn both_play_on_after_the_server_is_killed_and_restarted() {
    let (mut server, home) = (ServerProcess::start(&[]).await, Home::new());
    let mut ann = Terminal::start(&home, &format!("new --server {} {SMALL_DUEL}", server.url));
    let mut bob = Terminal::start(&home, &format!("join {}", ann.link().await));
    ann.press("h ll e");
    bob.see("Space ready").await.press(" ").see("Space open/chord").await.press(" ").see("[2]").await;

    server.kill().await;
    ann.see("Reconnecting").await;
    bob.see("Reconnecting").await;
    server.start_again().await;
    ann.see("is sweeping").await.see("<2>").await;
    bob.see("Open every cell").await.press("hh llll ").see("You cleared the board").await;
    ann.see("cleared the board").await;
}

#[tokio::test]
async fn the_menu_starts_a_game_and_resumes_it() {
    let home = Home::new();
    let mut terminal = Terminal::start(&home, "");
    terminal.see("Play expert").await.press("k\r").see("solo 30x16, 99 mines").await;
    assert_eq!(terminal.press(" ").see("⚑ 99   0:01").await.press("q").exit_code().await, 0);
    Terminal::start(&home, "").see("> Resume solo 30x16").await.press("\r").see("Space open/chord").await;
}

#[tokio::test]
async fn the_terminal_is_restored_on_every_way_out() {
    for arguments in ["", "play"] {
        for way_out in [Err("q"), Err("\x03"), Ok(Signal::TERM), Ok(Signal::INT), Ok(Signal::HUP)] {
            let home = Home::new();
            let mut terminal = Terminal::start(&home, arguments);
            terminal.see("q quit").await;
            match way_out {
                Ok(stop) => signal(terminal.pid(), stop),
                Err(keys) => drop(terminal.press(keys)),
            }
            assert_eq!(terminal.exit_code().await, 0, "{way_out:?}");
        }
    }
}

#[tokio::test]
async fn an_error_in_mid_game_is_readable_afterwards() {
    let home = Home::new();
    let mut ann = Terminal::start(&home, "host --listen 127.0.0.1:0");
    let mut bob = Terminal::start(&home, &format!("join {} --name bob", ann.link().await));
    bob.see("is laying the mines").await;
    ann.see("bob sweeps").await.press("pjx");
    assert_eq!(bob.exit_code().await, 1);
    assert!(bob.text().contains("sapper: the host removed you from the room"));
}
