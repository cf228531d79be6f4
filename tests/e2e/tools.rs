//! The commands that need no game.

use serde_json::{Value, json};

use crate::support::{Home, Terminal};

async fn json_of(home: &Home, arguments: &str, input: &str) -> Value {
    serde_json::from_str(&home.run(&format!("{arguments} --json"), input).await).unwrap()
}

#[tokio::test]
async fn analyze_judges_a_board_only_from_a_start() {
    let home = Home::new();
    let measures =
        json!({"width": 4, "height": 2, "mines": 1, "rows": ["...*", "...."], "bv3": 2, "openings": 1});
    assert_eq!(json_of(&home, "analyze -", "...*\n....").await, measures);
    let judged = json_of(&home, "analyze - --start a1", "...*\n....").await;
    assert_eq!((&judged["start"], &judged["fair"]), (&json!([0, 0]), &json!(false)));
    assert!(home.run("analyze 4x2:0,0,u10", "").await.contains("nothing decides d1 and d2"));
}

#[tokio::test]
async fn odds_lists_every_cell() {
    let odds = json_of(&Home::new(), "odds -", "4x1x2\n1FHH").await;
    assert_eq!(odds, json!({"probabilities": [null, 1.0, 0.5, 0.5]}));
}

#[tokio::test]
async fn generate_repeats_for_a_seed_and_its_boards_convert_and_are_fair() {
    let home = Home::new();
    let generate = async |seed| {
        home.run(&format!("generate --level expert --no-guess --count 3 --seed {seed}"), "").await
    };
    let ids = generate(1).await;
    assert!(ids == generate(1).await && ids != generate(2).await);
    assert_eq!(ids.lines().collect::<std::collections::BTreeSet<_>>().len(), 3);
    let id = ids.lines().next().unwrap();
    let file = home.path().join("board.mbf").display().to_string();
    let analysis = json_of(&home, &format!("analyze {id}"), "").await;
    home.run(&format!("convert {id} {file}"), "").await;
    assert_eq!((&analysis["fair"], std::fs::read(&file).unwrap().len()), (&json!(true), 4 + 2 * 99));
    assert_eq!(json_of(&home, &format!("analyze {file}"), "").await["rows"], analysis["rows"]);
}

#[tokio::test]
async fn selfplay_counts_its_wins() {
    let played =
        json_of(&Home::new(), "selfplay --level beginner --first-click safe --games 100 --seed 1", "").await;
    assert!(played["games"] == 100 && (80..100).contains(&played["wins"].as_u64().unwrap()), "{played}");
}

#[tokio::test]
async fn bad_input_gets_one_line() {
    for (arguments, cause) in [
        ("analyze xo", "cannot read xo"),
        ("analyze /dev/zero", "longer than 8 MiB"),
        ("analyze 4x2:u10 --start d1", "not a safe cell"),
        ("generate --width 8 --height 8 --mines 56", "up to 55 mines"),
        ("generate --width 5 --height 2 --mines 1 --no-guess --count 9 --seed 1", "found no 5x2 board"),
    ] {
        let complaint = Home::new().complaint(arguments).await;
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
    }
}

#[tokio::test]
async fn the_editor_writes_chat_spoilers_and_warns_of_a_board_that_is_too_large() {
    let home = Home::new();
    let spoilers = async |size| {
        home.run(&format!("host editor --listen 127.0.0.1:0 {size}"), "a1\nstart b2\nspoilers").await
    };
    let small = spoilers("--width 3 --height 3").await;
    assert!(small.contains("||💣||||1") && small.contains("Paste it into Discord"), "{small}");
    assert!(spoilers("--width 60 --height 60").await.contains("but Discord"));
}

#[tokio::test]
async fn a_title_that_could_be_a_row_is_named_wherever_a_board_is_read() {
    const TITLED: &str = "Hello\n*....\n.....";
    const WARNING: &str = "ine 1 was skipped; if it is a row";
    let home = Home::new();
    let file = home.path().join("board.txt").display().to_string();
    std::fs::write(&file, TITLED).unwrap();
    Terminal::start(&home, &format!("analyze {file}")).see(WARNING).await.see("5x2").await;
    Terminal::start(&home, &format!("play --board {file}")).see("open/chord").await.see(WARNING).await;

    let editor = "host editor --listen 127.0.0.1:0";
    assert!(home.run(editor, &format!("load {file}")).await.contains(WARNING));
    let paste = format!("\x1b[200~{TITLED}\x1b[201~");
    Terminal::start(&home, editor).see("quit").await.press(&paste).see("5x2").await.see(WARNING).await;
}
