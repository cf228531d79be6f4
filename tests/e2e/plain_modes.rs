//! The modes, lists, replays and settings of `sapper`, in plain mode.

use crate::support::{Home, PlainClient, ServerProcess};

/// Mines on b1, d1 and f1.
const BOARD: &str = "--board 7x1:0,0,u54";

async fn pair(home: &Home, server: &ServerProcess, game: &str) -> (PlainClient, PlainClient) {
    let mut ann = home.start(&format!("new {game} --name ann --server {}", server.url));
    let mut bob = home.start(&format!("join {} --name bob", ann.link().await));
    bob.expect("Round 1").await;
    (ann, bob)
}

#[tokio::test]
async fn a_race_is_played_replayed_saved_and_recorded() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (mut ann, mut bob) = pair(&home, &server, &format!("race {BOARD}")).await;
    ann.enter("ready").await.expect("Waiting for bob to be ready").await;
    bob.enter("ready\nc1\nd1").await.expect("You are out").await;
    ann.enter("c1\ne1\ng1").await.expect("You cleared the board first").await;
    bob.expect("2. You opened 50% and hit a mine").await;

    let file = home.path().join("race.json");
    bob.enter(&format!("replay\ndoubt\nback\n2\nsave {}\nquit", file.display())).await;
    bob.expect("bob opens c1, a forced guess").await;
    bob.expect("The start").await;
    bob.expect("2 of 5").await;
    bob.expect("Back in the room").await;
    assert!(home.run(&format!("replay {}", file.display()), "speed 16\nplay").await.contains("5 of 5"));

    let records = home.run(&format!("records --name ann --server {}", server.url), "").await;
    assert!(records.contains("you 1 : 0") && records.contains("1 of 1, 100%"), "{records}");
    let key = records.split_whitespace().last().unwrap();
    assert!(
        home.run(&format!("replay {key} --server {}", server.url), "").await.contains("ann cleared it in")
    );
    assert!(home.complaint(&format!("replay {key}")).await.contains("no replay"));
}

#[tokio::test]
async fn the_host_goes_from_coop_to_flags_to_crossfire_and_a_watcher_sits_down() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    let (mut ann, mut bob) = pair(&home, &server, &format!("coop --lives 2 {BOARD}")).await;
    bob.enter("b1\nc1").await.expect("lives: 1, you 25%, ann 0%").await;
    ann.enter("say well done\ne1\ng1").await.expect("Cleared together").await;
    bob.expect("<ann> well done").await;

    ann.enter(&format!("game flags {BOARD}\nready")).await.expect("The game is flags 7x1").await;
    bob.expect("Take turns").await;
    bob.enter("ready").await;
    ann.expect("Your turn").await;
    ann.enter("b1\nc1").await;
    bob.expect("may throw your bomb").await;
    bob.enter("bomb e1").await.expect("You won, with more than half").await;

    ann.enter("game solo").await;
    bob.expect("ann is sweeping").await;
    ann.enter("game crossfire --classic --width 3 --height 1 --mines 1\nb1\nseal")
        .await
        .expect("Sealed")
        .await;
    bob.expect("Type sit").await;
    bob.enter("sit\nb1\nseal\nready").await.expect("Waiting for ann").await;
    ann.expect("bob is ready").await;
    ann.enter("ready\na1\nshow").await.expect("Swept by bob").await;
    ann.enter("c1").await;
    bob.expect("ann cleared the board first").await;
    bob.expect("the mines never moved").await;
}

#[tokio::test]
async fn rooms_are_listed_matched_and_found_again() {
    let server = ServerProcess::start(&[]).await;
    let home = Home::new();
    assert!(home.complaint("rooms").await.contains("--server"));
    let mut ann = home.start(&format!(
        "new --public --name ann --classic --width 7 --height 1 --mines 3 --server {}",
        server.url
    ));
    let link = ann.link().await;
    let rooms = home.run("rooms", "").await;
    assert!(
        rooms.lines().any(|line| line.starts_with("duel 7x1, 3 mines") && line.ends_with(&link)),
        "{rooms}"
    );
    let mut bob = home.start("quick --name bob");
    bob.expect("ann is laying").await;
    ann.enter("b1\nd1\nf1\nstart a1\nseal").await;
    ann.finish().await;
    bob.expect("Type ready").await;
    bob.enter("ready\nb1\nagain").await.expect("Waiting for ann").await;
    let games = home.run("games", "").await;
    assert!(
        games.contains("It is your move") && games.contains("bob opened 0 cells and hit a mine"),
        "{games}"
    );
}

#[tokio::test]
async fn games_on_this_machine_share_records_and_one_daily_board() {
    let home = Home::new();
    let first = home.run("play daily", "ready\nresign").await;
    let second = home.run("play daily", "ready\nresign").await;
    assert!(first.contains("#1 of 1") && second.contains("not ranked"), "{first}{second}");
    let rows = |output: &str| output.lines().filter(|line| line.starts_with(' ')).collect::<String>();
    assert_eq!(rows(&first), rows(&second));
    assert!(
        home.run("play race --level beginner", "ready\nresign")
            .await
            .contains("medium bot won by resignation")
    );
    let records = home.run("records", "").await;
    assert!(records.contains("Daily board of") && records.contains("you 0 : 1"), "{records}");
}

#[tokio::test]
async fn the_lesson_teaches_a_flag_and_a_chord_and_leaves_nothing_behind() {
    let (home, mut typed) = (Home::new(), String::new());
    let mut learner = home.start("learn");
    loop {
        let line = learner.expect("Type ").await;
        let Some(step) = line.strip_prefix("Type ").map(|step| step.trim_end_matches('.')) else { continue };
        if step.starts_with("again") {
            break;
        }
        typed += step;
        learner.enter(step).await;
    }
    assert!(typed.contains("flag") && typed.contains("chord"), "{typed}");
    learner.enter("show").await.expect("you have won").await;
    learner.finish().await;
    assert!(home.run("records", "").await.contains("No round has been finished"));
    assert!(home.run("learn", "game solo").await.contains("The lesson has only this board"));
}

#[tokio::test]
async fn brief_and_look_speak_of_single_cells_and_a_pause_hides_them() {
    let output = Home::new().run(&format!("play {BOARD}"), "brief\nflag b1\nlook a1\npause\nc1\npause").await;
    for line in [
        "b1 flag.",
        "a1 1. Around it: b1 flag.",
        "a1 hidden, b1 hidden.",
        "The game is paused.",
        "a1 1, b1 flag.",
    ] {
        assert!(output.lines().any(|said| said == line), "{line} is not in {output}");
    }
}

#[tokio::test]
async fn the_settings_files_in_the_manual_are_taken() {
    let example = |page: &'static str| page.split("```toml").nth(1).unwrap().split("```").next().unwrap();
    let home = Home::new();
    let file = home.path().join("settings.toml");
    std::fs::write(&file, example(include_str!("../../docs/reference/terminal.md"))).unwrap();
    assert!(home.run("play", "").await.contains("ann (you)"));

    let file = home.path().join("server.toml");
    std::fs::write(&file, example(include_str!("../../docs/reference/server.md"))).unwrap();
    let server = ServerProcess::start(&["--config", file.to_str().unwrap()]).await;
    let invitation = home.run(&format!("new --server {}", server.url), "").await;
    assert!(invitation.contains("https://mines.example.org/r/"), "{invitation}");
}

#[tokio::test]
async fn the_settings_file_is_obeyed_and_its_mistakes_are_placed() {
    let home = Home::new();
    let settings = home.path().join("settings.toml");
    std::fs::write(&settings, "name = 'Ёж'\n").unwrap();
    assert!(
        home.run("play", "").await.contains("Ёж (you)")
            && home.run("play --name x", "").await.contains("x (you)")
    );
    std::fs::write(&settings, "name = 'Ёж'\n\nthem = 'dark'\n").unwrap();
    assert!(home.complaint("play").await.contains("settings.toml, line 3: unknown field `them`"));
    std::fs::write(&settings, b"\nname = 'Zo\xeb'\n").unwrap();
    assert!(home.complaint("play").await.contains("line 2: this cannot be read; save the file as UTF-8"));
    assert!(
        home.run("completions bash", "").await.contains("--no-timer")
            && home.run("man", "").await.contains("SAPPER REPLAY")
    );
}

#[tokio::test]
async fn hints_stay_at_hand_when_a_lone_player_changes_the_game() {
    let output = Home::new().run("play", "game coop\nhint").await;
    let (_, afterwards) = output.split_once("The game is coop").expect(&output);
    assert!(afterwards.contains("The first move is safe anywhere"), "{output}");
}

#[tokio::test]
async fn a_layer_who_lacks_only_the_start_is_told_what_to_type() {
    let output = Home::new().run("play duel --width 4 --height 4 --mines 1", "a1").await;
    assert!(output.contains("Type start and a cell"), "{output}");
}

#[tokio::test]
async fn a_board_of_ones_own_size_is_chosen_in_the_menu() {
    let output = Home::new().run("", "4\n6\n12 by 7\n6\n12 x 7, 500\n6\n12×7 20\n1\nshow").await;
    for expected in ["A board is its columns", "12x7 takes up to 75 mines", "The game is solo 12x7, 20 mines"]
    {
        assert!(output.contains(expected), "{output}");
    }
}
