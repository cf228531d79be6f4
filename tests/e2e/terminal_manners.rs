//! How the full-screen client treats its terminal: odd input, any size, a stop, and the bell.

use crate::support::{Home, ServerProcess, Terminal};

/// Mines on a1 and d1, with b1 open and the cursor on it.
const SOLO: &str = "play --board 4x1:1,0,u9";

#[tokio::test]
async fn a_paste_and_a_key_release_play_nothing() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, SOLO);
    let paste = "\x1b[200~h \x1b[201~";
    let released_f = "\x1b[102;1:3u";
    solo.see("[1]").await.press(paste).press("Р").press("а").press(released_f).see("[⚑]").await;
    solo.press("ВВ ").see("You cleared the board").await;
}

#[tokio::test]
async fn keys_can_be_rebound() {
    let home = Home::new();
    std::fs::write(
        home.path().join("settings.toml"),
        "[keys]\nflag = 'a'\nopen = ['tab', 'o']\ndetails = []\nodds = '%'\n",
    )
    .unwrap();
    let mut solo = Terminal::start(&home, SOLO);
    solo.see("Tab open/chord  a flag")
        .await
        .press("h f")
        .press("a")
        .see("[⚑]")
        .await
        .press("llo")
        .see("You cleared")
        .await;
}

#[tokio::test]
async fn the_mouse_hovers_chords_and_scrolls() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, "play --board 5x1:1,0,u90");
    solo.see("[1]").await.hover_last('·').see("[·]").await;
    solo.press("0f").see("[⚑]").await.click_last('1', 1).see("[1]         1").await;

    let home = Home::new();
    let mut tall = Terminal::start(&home, "play --width 9 --height 100 --mines 5");
    assert!(!tall.see("q quit").await.text().contains("100 "));
    tall.press(&"\x1b[<65;40;10M".repeat(17)).see("100 ").await;
}

#[tokio::test]
async fn a_move_that_is_on_its_way_shows_and_the_cursor_does_not_wait() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let mut solo = Terminal::start(&home, &format!("new solo --board 5x1:1,0,u90 --server {}", server.url));
    solo.see("[1]").await;
    crate::support::signal(server.pid(), rustix::process::Signal::STOP);
    solo.press("l ll").see("~~~").await.see("[·]").await;
    crate::support::signal(server.pid(), rustix::process::Signal::CONT);
    solo.see("1          1").await;
}

#[tokio::test]
async fn any_size_keeps_the_game() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, SOLO);
    solo.see("[1]").await.press("hf").see("[⚑]").await;
    for (columns, rows) in [(1, 1), (200, 50), (3, 40), (40, 2), (1, 1)] {
        solo.resize(columns, rows).await.press("vv");
    }
    solo.resize(80, 24).await.press("0").see("[⚑]").await.press("ll ").see("You cleared the board").await;
}

#[tokio::test]
async fn only_what_changes_is_drawn_again() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, "play --level expert");
    let whole = solo.see("q quit").await.bytes();
    solo.press("f").see("⚑ 98").await;
    assert!(solo.bytes() - whole < whole / 10, "{} after {whole}", solo.bytes());
}

#[tokio::test]
async fn ctrl_z_gives_the_terminal_back_until_fg() {
    let home = Home::new();
    let mut shell = Terminal::shell(&home);
    shell
        .press(&format!("\"$SAPPER\" {SOLO}\r"))
        .see("[1]")
        .await
        .press("\x1a")
        .see("Stopped")
        .await
        .assert_restored();
    // The shell's screen is wiped, so that the next "Stopped" is a new one.
    shell.press("printf '\\033[2J'; fg\r").see("Sapper").await.press("l ").see("You cleared the board").await;
    shell.press("\x1a").see("Stopped").await;
    shell
        .press("job=$(jobs -p); kill %1; while kill -0 $job; do sleep 0.1; done; echo en''ded\r")
        .see("ended")
        .await;
}

#[tokio::test]
async fn a_terminal_that_is_closed_ends_it_without_a_panic() {
    let home = Home::new();
    assert_ne!(Terminal::close_once_drawn(&home, "play"), 101);
    assert!(home.run("games", "").await.contains("no game to go back to"));
}

#[tokio::test]
async fn the_bell_rings_for_a_friend_unless_it_is_turned_off() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    for (flag, bells) in [("", 1), ("--no-bell", 0)] {
        let mut ann = Terminal::start(&home, &format!("new {flag} --server {}", server.url));
        let _bob = home.start(&format!("join {} --name bob", ann.link().await));
        assert_eq!(ann.see("bob sweeps").await.press(" ").see("9 of 10").await.bells(), bells);
    }
}

#[tokio::test]
async fn a_whole_game_is_won_in_the_first_person() {
    let home = Home::new();
    // Mines on b1 and c2, and a1 open.
    let mut solo = Terminal::start(&home, "play --board 3x2:0,0,u44");
    solo.see("[1]").await.press("gb2\rv").see("Facing b2").await.press(" ").see("2 ").await;
    solo.see("Facing b1").await.press("f").see("⚑ 1").await;
    solo.press("a").see("Facing a2").await.press(" ").see("Facing nothing").await;
    solo.press("gc1\r").see("Facing c1").await.press(" ").see("You cleared the board").await;
}

#[tokio::test]
async fn the_menu_changes_a_setting_and_reports_a_bad_link_without_ending() {
    let home = Home::new();
    let mut menu = Terminal::start(&home, "");
    menu.see("Settings")
        .await
        .press("]\r")
        .see("Theme       dark")
        .await
        .press("\r")
        .see("Theme       light")
        .await;
    assert_eq!(std::fs::read_to_string(home.path().join("settings.toml")).unwrap(), "theme = \"light\"\n");
    menu.press("\x1b[200~http://127.0.0.1:1/r/K7QM2XHD\x1b[201~").see("Cannot reach").await;
    assert_eq!(menu.press("q").exit_code().await, 0);
}

#[tokio::test]
async fn a_round_is_replayed_in_the_room_and_from_the_records() {
    let home = Home::new();
    let mut solo = Terminal::start(&home, SOLO);
    solo.see("[1]")
        .await
        .press("h ")
        .see("You hit a mine")
        .await
        .press("r")
        .see("kim opens a1, a forced guess")
        .await;
    solo.press("h").see("The start").await.press("q").see("n play again").await.press("q").exit_code().await;
    let mut menu = Terminal::start(&home, "");
    menu.see("Settings")
        .await
        .press("]kk\r")
        .see("kim opened 50% and hit a mine")
        .await
        .press("]\r")
        .see("kim opens a1")
        .await;
}
