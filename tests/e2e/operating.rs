//! What an operator does with `sapper-server`.

use std::path::Path;

use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

use crate::support::{Connect, Home, ServerProcess, duel, http_get, open, self_signed, server_command};

/// Standard error of a start that must fail.
async fn refused_start(data: &Path, flags: &[&str]) -> String {
    let ended =
        server_command().env("SAPPER_LISTEN", "127.0.0.1:0").arg("--data").arg(data).args(flags).output();
    let ended = crate::support::soon("the server to fail", ended).await.unwrap();
    assert_eq!((ended.status.code(), &ended.stdout[..]), (Some(1), &b""[..]));
    String::from_utf8(ended.stderr).unwrap()
}

#[tokio::test]
async fn sigterm_closes_sockets_with_1001_and_exits_cleanly() {
    let mut server = ServerProcess::start(&[]).await;
    let (mut ann, _bob) = duel(&server).await;
    let _never_reads = (server.socket().await, server.stream().await);
    assert!(server.terminate().await.success());
    assert_eq!(ann.until_closed().await, Some(1001));
    assert!(!server.log().contains("stalled"), "{}", server.log());
}

#[tokio::test]
async fn a_held_folder_and_a_port_in_use_are_named() {
    let server = ServerProcess::start(&[]).await;
    let other = tempfile::tempdir().unwrap();
    assert!(refused_start(&server.data(), &[]).await.contains("another server is using"));
    assert!(
        refused_start(other.path(), &["--listen", server.address()]).await.contains("the port is in use")
    );
    duel(&server).await;
}

#[tokio::test]
async fn a_backup_of_a_running_server_restores_its_games() {
    let server = ServerProcess::start(&[]).await;
    let restored = tempfile::tempdir().unwrap();
    let (_ann, mut bob) = duel(&server).await;
    bob.must(open(0, 0)).await;
    std::fs::create_dir(restored.path().join("data")).unwrap();
    let copy = restored.path().join("data/sapper.db");
    let back_up = async || {
        server_command().arg("backup").arg(&copy).arg("--data").arg(server.data()).output().await.unwrap()
    };
    assert!(back_up().await.status.success());
    bob.must(open(2, 0)).await;
    assert!(String::from_utf8(back_up().await.stderr).unwrap().contains("exists"));

    let restored = ServerProcess::start_in(restored, &[]).await;
    assert_eq!(restored.again(&bob).await.join(&bob.code()).await.field(), "1####");
}

#[tokio::test]
async fn metrics_are_served_on_their_own_port_only() {
    let mut server = ServerProcess::start(&["--metrics", "127.0.0.1:0"]).await;
    let address = server.next_line().await.replace("metrics at http://", "").replace("/metrics", "");
    let (mut ann, _bob) = duel(&server).await;
    ann.refusal(open(0, 0)).await;
    let (_, text) = http_get(TcpStream::connect(&address).await.unwrap(), "/metrics").await;
    for line in ["sapper_connections 2", "sapper_rooms 1", r#"sapper_refusals_total{code="not_allowed"} 1"#] {
        assert!(text.lines().any(|found| found == line), "{line} is not in:\n{text}");
    }
    assert_eq!(http_get(server.stream().await, "/metrics").await.0, 404);

    let mut scrapers = Vec::new();
    for _ in 0..17 {
        scrapers.push(TcpStream::connect(&address).await.unwrap());
    }
    let one_too_many = scrapers.last_mut().unwrap();
    let mut answer = String::new();
    let _ = one_too_many.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").await;
    let _ = one_too_many.read_to_string(&mut answer).await;
    assert_eq!(answer, "");
}

#[tokio::test]
async fn logs_are_structured_and_no_token_reaches_them_or_the_database() {
    let mut server = ServerProcess::start(&["--log-format", "json"]).await;
    let (ann, _bob) = duel(&server).await;
    server.terminate().await;
    let lines: Vec<Value> = server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(lines.iter().any(|line| line["room"] == json!(ann.code())));
    let stored =
        String::from_utf8_lossy(&std::fs::read(server.data().join("sapper.db")).unwrap()).into_owned();
    assert!(stored.contains(&ann.id.to_string()));
    assert!(!(stored + &server.log()).contains(&ann.token.to_string()));
}

#[tokio::test]
async fn a_flag_beats_the_settings_file_which_may_come_from_notepad() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sapper.toml");
    let text = "\u{feff}# limits\r\nmax-chat-chars = 3\r\nmax_name_chars = 1\r\nno-rate-limits = true\r\nallow-origin = ['https://a.example']\r\n";
    std::fs::write(&file, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
    let flags =
        ["--config", file.to_str().unwrap(), "--max-name-chars", "9", "--connections-per-address", "1"];
    let server = ServerProcess::start(&flags).await;
    let (mut ann, _bob) = duel(&server).await;
    assert!(ann.refusal(json!({"type": "chat", "text": "four"})).await.is_some());
    assert!(server.socket_with(&[("origin", "https://a.example")]).await.is_ok());
}

#[tokio::test]
async fn a_mistake_in_the_settings_file_is_named_with_its_line() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sapper.toml");
    for (line, cause) in [
        (&b"max-room = 1"[..], "not a setting"),
        (b"max-rooms = 0", "cannot be \"0\""),
        (b"max-rooms = 'many'", "write a whole number"),
        (b"log-format = text", "write text in quotes"),
        (b"keep-days =", ""),
        (b"data = 'Zo\xeb'", "save the file as UTF-8"),
    ] {
        std::fs::write(&file, [b"max-members = 5 # Zo\xeb's\n", line].concat()).unwrap();
        let complaint = refused_start(folder.path(), &["--config", file.to_str().unwrap()]).await;
        assert!(complaint.contains("sapper.toml, line 2: ") && complaint.contains(cause), "{complaint}");
    }
}

#[tokio::test]
async fn a_game_is_played_over_tls_with_a_given_authority_and_refused_without_it() {
    let home = Home::new();
    let [cert, key] = self_signed(home.path());
    let server = ServerProcess::start(&["--tls-cert", &cert, "--tls-key", &key]).await;
    let new = format!("new solo --width 3 --height 3 --mines 0 --server wss://{}", server.address());
    assert!(home.complaint(&new).await.contains("--ca FILE"));
    let output = home.run(&format!("{new} --ca {cert}"), "a1").await;
    assert!(
        output.contains(&format!("{}/r/", server.url)) && output.contains("You cleared the board"),
        "{output}"
    );
    assert!(home.run("resume", "").await.contains("You cleared the board"));
    assert!(
        refused_start(home.path(), &["--tls-cert", &key, "--tls-key", &key])
            .await
            .contains("PEM certificate")
    );
}

#[tokio::test]
async fn a_variable_beats_the_file_and_an_empty_one_counts_as_unset() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("sapper.toml");
    std::fs::write(&file, "tls-cert = 'from-file'\ntls-key = 'key'").unwrap();
    for (value, winner) in [("from-variable", "from-variable"), ("", "from-file")] {
        let mut command = server_command();
        command.env("SAPPER_CONFIG", &file).env("SAPPER_TLS_CERT", value).args([
            "--listen",
            "127.0.0.1:0",
            "--data",
        ]);
        assert!(
            String::from_utf8(command.arg(folder.path()).output().await.unwrap().stderr)
                .unwrap()
                .contains(winner)
        );
    }
}
