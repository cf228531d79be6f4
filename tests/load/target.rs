//! A server under load, as a process of its own that is watched through `/proc`.

use std::fs;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::TempDir;

pub(crate) const BUILT_SERVER: &str = env!("CARGO_BIN_EXE_server-under-test");
const HERE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/load");
pub(crate) const RELAY_DATABASE: &str = "relay.db";
const MIB: f64 = (1 << 20) as f64;

pub(crate) struct Target {
    pub(crate) address: SocketAddr,
    /// A relay knows no game, and answers a move with the move itself.
    pub(crate) is_relay: bool,
    /// A second node, which players connect to and which forwards them. Its CPU and memory count too.
    pub(crate) other_node: Option<Box<Self>>,
    /// What every client asks for with `prefer`, before it enters a room.
    pub(crate) preferences: Option<Value>,
    metrics: Option<SocketAddr>,
    child: Child,
    data: Option<TempDir>,
}

impl Target {
    /// Starts Sapper with default durability and no per-address limits.
    pub(crate) fn sapper(server: &Path) -> Self {
        Self::sapper_in(server, tempfile::tempdir().unwrap(), &["--no-rate-limits"])
    }

    pub(crate) fn sapper_in(server: &Path, data: TempDir, flags: &[&str]) -> Self {
        Self::run_sapper(Command::new(server), data, flags)
    }

    pub(crate) fn sapper_on_one_core(server: &Path) -> Self {
        let mut pinned = Command::new("taskset");
        pinned.args(["--cpu-list", "0"]).arg(server);
        Self::run_sapper(pinned, tempfile::tempdir().unwrap(), &["--no-rate-limits"])
    }

    pub(crate) fn floor() -> Self {
        Self::run_relay(Command::new(std::env::current_exe().unwrap()).arg("--be-the-relay"))
    }

    pub(crate) fn node() -> Self {
        if !Path::new(HERE).join("node_modules/better-sqlite3").exists() {
            let mut install = Command::new("npm");
            assert!(
                install
                    .args(["install", "--loglevel=error", "--no-package-lock"])
                    .current_dir(HERE)
                    .stdout(Stdio::null())
                    .status()
                    .unwrap()
                    .success()
            );
        }
        Self::run_relay(Command::new("node").arg("relay.js").current_dir(HERE))
    }

    pub(crate) fn preferring(mut self, preferences: Value) -> Self {
        self.preferences = Some(preferences);
        self
    }

    /// Kills the server as `kill -9` does, and returns its data folder.
    pub(crate) fn kill(mut self) -> TempDir {
        self.data.take().unwrap()
    }

    /// The user and system CPU time of all threads.
    pub(crate) fn cpu(&self) -> Duration {
        let stat = self.read("stat");
        let ticks = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        let own = Duration::from_millis(10 * ticks.map(|ticks| ticks.parse::<u64>().unwrap()).sum::<u64>());
        own + self.other_node.iter().map(|node| node.cpu()).sum()
    }

    /// The resident memory, in MiB.
    pub(crate) fn memory(&self) -> f64 {
        number_after(&self.read("status"), "VmRSS:") / 1024.0
            + self.other_node.iter().map(|node| node.memory()).sum::<f64>()
    }

    pub(crate) fn peak_memory(&self) -> f64 {
        number_after(&self.read("status"), "VmHWM:") / 1024.0
    }

    pub(crate) fn descriptors(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.child.id())).unwrap().count()
    }

    /// The size of SQLite's write-ahead log, in MiB.
    pub(crate) fn write_ahead_log(&self) -> f64 {
        fs::metadata(self.data.as_ref().unwrap().path().join("sapper.db-wal")).unwrap().len() as f64 / MIB
    }

    pub(crate) fn metric(&self, name: &str) -> f64 {
        let mut stream = TcpStream::connect(self.metrics.unwrap()).unwrap();
        let mut page = String::new();
        stream.write_all(b"GET /metrics HTTP/1.0\r\n\r\n").unwrap();
        stream.read_to_string(&mut page).unwrap();
        number_after(&page, &format!("sapper_{name} "))
    }

    fn run_sapper(mut command: Command, data: TempDir, flags: &[&str]) -> Self {
        command.args(["--listen", "127.0.0.1:0", "--metrics", "127.0.0.1:0", "--data"]).arg(data.path());
        Self::start(command.args(flags).env("RUST_LOG", "error"), data, false)
    }

    fn run_relay(command: &mut Command) -> Self {
        let data = tempfile::tempdir().unwrap();
        Self::start(command.arg(data.path().join(RELAY_DATABASE)), data, true)
    }

    fn start(command: &mut Command, data: TempDir, is_relay: bool) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let mut addresses = lines.map(|line| line.unwrap().split('/').nth(2).unwrap().parse().unwrap());
        let address = addresses.next().unwrap();
        Self {
            address,
            is_relay,
            other_node: None,
            preferences: None,
            metrics: if is_relay { None } else { addresses.next() },
            child,
            data: Some(data),
        }
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(format!("/proc/{}/{file}", self.child.id())).unwrap()
    }
}

impl Drop for Target {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }
}

/// The programs to measure: this checkout's server, or those that `SAPPER_SERVER` lists. The paths are
/// absolute, with colons between them.
pub(crate) fn servers() -> Vec<PathBuf> {
    let list = std::env::var_os("SAPPER_SERVER");
    let servers: Vec<_> =
        list.map_or_else(|| vec![BUILT_SERVER.into()], |list| std::env::split_paths(&list).collect());
    for server in &servers {
        assert!(server.is_file(), "SAPPER_SERVER: {server:?} is not a file");
    }
    servers
}

fn number_after(text: &str, label: &str) -> f64 {
    let rest = text.lines().find_map(|line| line.strip_prefix(label)).unwrap();
    rest.split_whitespace().next().unwrap().parse().unwrap()
}
