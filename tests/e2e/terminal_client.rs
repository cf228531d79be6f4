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
    bob.see("r ready").await;
    assert!(!bob.text().contains('●'));

    bob.press("r").see("Space open/chord").await.press("h");
    ann.see("<●>").await;
    bob.press("f").see("[⚑]").await.press("h ").see("[1]").await.press("ll ").see("[2]").await;
    bob.click_last('·', 0).see("You cleared the board").await.see("the mines never moved").await;
    ann.see("bob won the round").await.press("n");
    bob.see("ann wants to play again").await.press("n").see("Hide your mines").await;

    bob.press(" ").see("1 of 2 to go").await.press("f").see("All mines are laid").await.press("e");
    ann.see("To beat for the point: a clear in").await.see("r ready").await.press("r");
    ann.see("Space open/chord").await.click_last('·', 2).see("[⚑]").await;
    ann.press("hh ")
        .see("You hit a mine")
        .await
        .see("The point goes to bob")
        .await
        .see("you 0 : 1 bob")
        .await;
    ann.press("n");
    bob.see("ann wants to play again").await;
    assert_eq!([bob.press("q").exit_code().await, ann.press("q").exit_code().await], [0, 0]);
    assert!(ann.text().contains("sapper resume"));
}

#[tokio::test]
async fn both_play_on_after_the_server_is_killed_and_restarted() {
    let mut server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut ann = Terminal::start(&home, &format!("new --server {} {SMALL_DUEL}", server.url));
    let mut bob = Terminal::start(&home, &format!("join {}", ann.link().await));
    ann.press("h ll e");
    bob.see("r ready").await.press("r").see("Space open/chord").await.press(" ").see("[2]").await;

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
    terminal.see("Play alone").await.press("jjj\r").see("the usual one").await;
    terminal.press("jj   ").see("expert, 30x16").await.press("kk\r").see("solo 30x16, 99 mines").await;
    assert_eq!(
        terminal
            .press(" ")
            .see("⚑ 99   0:01")
            .await
            .press("qy")
            .see("> Resume")
            .await
            .press("q")
            .exit_code()
            .await,
        0
    );
    Terminal::start(&home, "").see("> Resume solo 30x16").await.press("\r").see("Space open/chord").await;
}

#[tokio::test]
async fn the_terminal_is_restored_on_every_way_out() {
    for arguments in ["", "play"] {
        for way_out in
            [Err("q"), Err("\x03"), Ok(Signal::TERM), Ok(Signal::INT), Ok(Signal::HUP), Ok(Signal::QUIT)]
        {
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
    ann.see("bob sweeps").await.press("pjxy");
    assert_eq!(bob.exit_code().await, 1);
    assert!(bob.text().contains("sapper: the host removed you from the room"));
}

#[tokio::test]
async fn a_layer_repairs_a_draft_and_a_sweeper_gets_a_hint_the_odds_and_a_review() {
    let home = Home::new();
    let mut ann = Terminal::start(&home, "host --listen 127.0.0.1:0 --hints --board 4x3:2,0,u101");
    let mut bob = Terminal::start(&home, &format!("join {}", ann.link().await));
    ann.see("Needs a guess").await.see("(●)").await.press("e").see("This layout needs a guess").await;
    ann.press("r").see("Repaired by").await.see("Fair: [").await.press("e");
    bob.see("needs no guess").await;

    let mut solo = Terminal::start(&home, "play --board 5x1:1,0,u90");
    solo.see("o odds")
        .await
        .press("o")
        .see(" 50 ")
        .await
        .see("Away from the numbers it is 50%")
        .await
        .press("i")
        .see("No cell is sure")
        .await;
    solo.press("hhhh ").see("A forced guess").await.see("with hints").await;
}

#[tokio::test]
async fn keys_that_outrun_the_answers_act_on_what_the_player_means() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, "play --board 4x1:1,0,u9");
    solo.see("[1]").await.press("lffhhfl ").see("You cleared the board").await;
}

#[tokio::test]
async fn a_seat_that_another_terminal_left_is_offered_and_not_taken() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut layer = home.start(&format!("new --server {}", server.url));
    let link = layer.link().await;
    layer.enter("fill\nseal").await;
    layer.finish().await;
    let seat = std::fs::read_dir(home.path().join("seats")).unwrap().map(|file| file.unwrap().path());
    let seat = seat.into_iter().find(|path| path.extension().unwrap() == "json").unwrap();
    let this_terminal = format!(r#""terminal":{}"#, std::process::id());
    std::fs::write(&seat, std::fs::read_to_string(&seat).unwrap().replace(&this_terminal, r#""terminal":1"#))
        .unwrap();

    let mut other = Terminal::start(&home, &format!("join {link}"));
    other.see("as the layer").await.press("\r").see("(you) sweeps").await;
}

#[tokio::test]
async fn one_key_restarts_a_solo_game_without_a_question() {
    let home = Home::new();
    let mut terminal = Terminal::start(&home, "play --board 5x1:0,0,u50");
    terminal.see("⚑ 2").await.press("lf").see("⚑ 1").await.press("\x1bOQ").see("⚑ 2").await;
    terminal
        .see("Open every cell")
        .await
        .press("xy")
        .see("You gave up")
        .await
        .press("\x7f")
        .see("Open every cell")
        .await;
}
