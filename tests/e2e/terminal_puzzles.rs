//! The author of a puzzle, in the terminal.

use crate::support::{Home, ServerProcess, Terminal};

const END: &str = "\x1b[F";

#[tokio::test]
async fn the_author_of_a_hosted_puzzle_can_follow_its_results() {
    let home = Home::new();
    let mut ann = Terminal::start(&home, "host editor --listen 127.0.0.1:0 --board 5x4:0,0,u10001");
    ann.see("Publish it when").await.resize(120, 50).await.press("!").see("Title").await.press("Hi\r\r\r");
    let page = ann.see("Nobody has cleared it").await.see("Refresh").await.text();
    let link = page.split_whitespace().find(|word| word.contains("/p/")).unwrap();

    let friend = Home::new().run(&format!("join {link} --name bob"), "ready\ne3\ne2\ne1").await;
    assert!(friend.contains("cleared the board"), "{friend}");
    ann.resize(80, 24)
        .await
        .press("j\r")
        .see("Best first attempt: bob cleared it")
        .await
        .see("> Refresh")
        .await;
    ann.resize(80, 12).await.press(END).see("Every attempt").await.resize(120, 50).await;
    ann.press("\x1b").see(&format!("sapper puzzles {link}")).await;

    let own_page = home.run(&format!("puzzles {link}"), "").await;
    assert!(own_page.contains("Close and reveal") && own_page.contains("bob"), "{own_page}");
    assert!(own_page.contains(link) && !own_page.contains("Host it"), "{own_page}");
    // A tunnel's link names another port.
    let code = link.rsplit('/').next().unwrap();
    assert!(home.run(&format!("puzzles http://127.0.0.1:1/p/{code}"), "").await.contains(link));
    let others_page = home.run(&format!("puzzles {link} --name cat"), "").await;
    assert!(others_page.contains("Your first attempt is ranked"), "{others_page}");

    assert_eq!(ann.press("\x03").exit_code().await, 0);
    assert!(home.run(&format!("puzzles {link}"), "").await.contains("Host it, to get a link"));
}

#[tokio::test]
async fn the_way_to_the_results_names_the_address_at_which_the_author_is_known() {
    let server = ServerProcess::start(&["--public-url", "https://mines.invalid"]).await;
    let home = Home::new();
    let mut ann =
        Terminal::start(&home, &format!("new editor --server {} --board 5x4:0,0,u10001", server.url));
    ann.see("Publish it when").await.resize(120, 50).await.press("!").see("Title").await.press("Hi\r\r\r");
    ann.see("https://mines.invalid/p/")
        .await
        .press("\x1b")
        .see(&format!("sapper puzzles {}/p/", server.url))
        .await;
}
