//! `sapper host --share`, with stand-ins for the tunnel programs and with a real `ssh`.

use std::process::Stdio;

use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::process::Command;

use crate::support::{
    Connect, Home, PlainClient, Proxy, ServerProcess, Terminal, configured, embedded, free_port, soon,
};

const HOST: &str = "host --listen 127.0.0.1:0 --share";

fn home_sharing_with(command: &str) -> Home {
    let home = Home::new();
    std::fs::write(home.path().join("settings.toml"), format!("share_with = {command:?}")).unwrap();
    home
}

/// A tunnel program that tells the test its port, and then prints what the test says.
struct StandIn {
    program: BufReader<TcpStream>,
    tunnel: Proxy,
}

impl StandIn {
    async fn install() -> (Home, TcpListener) {
        let control = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let port = control.local_addr().unwrap().port();
        let script = format!("exec 3<>/dev/tcp/127.0.0.1/{port}; echo {{port}} >&3; cat <&3");
        (home_sharing_with(&format!("bash -c '{script}'")), control)
    }

    async fn started(control: &TcpListener) -> Self {
        let mut program = BufReader::new(soon("the tunnel program", control.accept()).await.unwrap().0);
        let mut port = String::new();
        program.read_line(&mut port).await.unwrap();
        Self { program, tunnel: Proxy::to(&format!("127.0.0.1:{}", port.trim())).await }
    }

    async fn print(&mut self, url: &str) {
        self.program.write_all(format!("INF |  {url}  |\n").as_bytes()).await.unwrap();
    }

    async fn opened(control: &TcpListener, host: &mut PlainClient) -> (Self, String) {
        let mut stand_in = Self::started(control).await;
        let url = stand_in.tunnel.url.clone();
        stand_in.print(&url).await;
        let line = host.expect(&url).await;
        (stand_in, line.rsplit(' ').next().unwrap().into())
    }
}

#[tokio::test]
async fn a_tunnel_that_drops_is_started_again_and_ends_with_a_killed_host() {
    let (home, control) = StandIn::install().await;
    let mut host = home.start(HOST);
    host.expect("will pass through bash").await;
    let (first, link) = StandIn::opened(&control, &mut host).await;
    assert!(Home::new().run(&format!("join {link} --name bob"), "").await.contains("kim is laying"));

    drop(first.program);
    host.expect("The tunnel has dropped").await;
    let (mut second, new_link) = StandIn::opened(&control, &mut host).await;
    assert_ne!(new_link, link);

    host.kill().await;
    assert_eq!(soon("the program to end", second.program.read(&mut [0])).await.unwrap(), 0);
    StandIn::opened(&control, &mut home.start("resume --share")).await;
}

#[tokio::test]
async fn a_tunnel_that_does_not_come_up_gets_one_line_and_the_game_goes_on() {
    let stranger = ServerProcess::start(&[]).await;
    let fails = async |command: &str, cause: &str| {
        let home = home_sharing_with(command);
        let mut host = home.start(HOST);
        let line = host.expect("No tunnel").await;
        assert!(line.contains(cause), "{line}");
        host.enter("fill\nseal").await.expect("Sealed").await;
    };
    let to_stranger = format!("echo {}; sleep 600", stranger.url);
    tokio::join!(
        fails("no-such-tunnel-program", "is missing"),
        fails("echo Permission denied; exit 255", "ended (Permission denied)"),
        fails("printf 'kim@far password: '; sleep 600", "asks for a password"),
        fails("sleep 600", "printed no address"),
        fails(&to_stranger, "does not answer at the tunnel's address"),
    );
}

#[tokio::test]
async fn one_key_in_the_invite_dialog_shares_a_running_game() {
    let (home, control) = StandIn::install().await;
    let mut host = Terminal::start(&home, "host --listen 127.0.0.1:0");
    host.see("Hide your mines").await.press("y").see("share through a tunnel").await.press("s");
    let mut stand_in = StandIn::started(&control).await;
    let url = stand_in.tunnel.url.clone();
    stand_in.print(&url).await;
    host.see(&format!("{url}/r/")).await;
}

#[tokio::test]
async fn a_forwarded_address_counts_only_through_the_tunnel() {
    let (server, _folder) = embedded(configured(|config| config.limits.connections_per_address = 1));
    let listen = || sapper_server::listen("127.0.0.1:0".parse().unwrap()).unwrap();
    let (lan, tunnel) = (listen(), listen());
    let [on_lan, tunnelled] = [&lan, &tunnel].map(|listener| listener.local_addr().unwrap().to_string());
    server.serve(lan, None);
    server.serve_tunnel(tunnel);
    let from = async |port: &str, address| port.socket_with(&[("x-forwarded-for", address)]).await;

    let _held = [from(&tunnelled, "192.0.2.1").await.unwrap(), from(&tunnelled, "192.0.2.2").await.unwrap()];
    assert_eq!(from(&tunnelled, "192.0.2.9, 192.0.2.1").await.err(), Some(429));
    let _held = from(&on_lan, "192.0.2.3").await.unwrap();
    assert_eq!(from(&on_lan, "192.0.2.4").await.err(), Some(429));
}

#[tokio::test]
#[ignore = "needs OpenSSH"]
async fn a_friend_joins_through_a_real_ssh_tunnel() {
    let folder = tempfile::tempdir().unwrap();
    let key = folder.path().join("key").display().to_string();
    assert!(Command::new("ssh-keygen").args(["-q", "-N", "", "-f", &key]).status().await.unwrap().success());
    let (door, far) = (free_port(), free_port());
    let mut sshd = Command::new("/usr/sbin/sshd")
        .args(["-D", "-e", "-f", "/dev/null", "-h", &key, "-o", "StrictModes=no", "-o", "PidFile=none"])
        .args([
            "-o",
            &format!("ListenAddress=127.0.0.1:{door}"),
            "-o",
            &format!("AuthorizedKeysFile={key}.pub"),
        ])
        .stderr(Stdio::piped())
        .kill_on_drop(true)
        .spawn()
        .unwrap();
    let mut log = BufReader::new(sshd.stderr.take().unwrap()).lines();
    let greeting = soon("sshd", log.next_line()).await.unwrap().unwrap();
    assert!(greeting.contains("listening"), "{greeting}");

    let home = home_sharing_with(&format!(
        "ssh -F none -i {key} -p {door} -o UserKnownHostsFile=/dev/null -o StrictHostKeyChecking=no \
         -R 127.0.0.1:{far}:127.0.0.1:{{port}} 127.0.0.1 'echo http://127.0.0.1:{far}; sleep 60'"
    ));
    let mut host = home.start(HOST);
    let link = host.link().await;
    assert!(link.contains(&format!(":{far}/r/")), "{link}");
    host.enter("fill\nseal").await.expect("Sealed").await;
    assert!(Home::new().run(&format!("join {link}"), "ready\nresign").await.contains("You gave up"));
}
