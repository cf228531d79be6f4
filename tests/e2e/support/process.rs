//! `sapper-server` as a process.

use std::path::{Path, PathBuf};
use std::process::{ExitStatus, Stdio};

use rustix::process::{Pid, Signal};
use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::net::TcpStream;
use tokio::process::{Child, ChildStdout, Command};

use super::player::Stream;
use super::postgres::programs;
use super::{Connect, soon};

pub(crate) struct ServerProcess {
    pub(crate) url: String,
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
    flags: Vec<String>,
    folder: TempDir,
}

pub(crate) fn server_command() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_server-under-test"));
    command.env("RUST_LOG", "trace").kill_on_drop(true);
    command
}

pub(crate) fn signal(process: u32, signal: Signal) {
    rustix::process::kill_process(Pid::from_raw(process.cast_signed()).unwrap(), signal).unwrap();
}

impl ServerProcess {
    pub(crate) async fn start(flags: &[&str]) -> Self {
        Self::start_in(tempfile::tempdir().unwrap(), flags).await
    }

    /// Starts a server that keeps its data in `folder/data`, and trusts `folder/cert.pem`.
    pub(crate) async fn start_in(folder: TempDir, flags: &[&str]) -> Self {
        let flags: Vec<String> = flags.iter().map(|&flag| flag.into()).collect();
        let (child, output, url) = spawn("127.0.0.1:0", folder.path(), &flags).await;
        Self { url, child, output, flags, folder }
    }

    pub(crate) async fn kill(&mut self) {
        self.child.kill().await.unwrap();
    }

    pub(crate) async fn terminate(&mut self) -> ExitStatus {
        signal(self.pid(), Signal::TERM);
        soon("the server to exit", self.child.wait()).await.unwrap()
    }

    /// Restarts the server on the same port and with the same data.
    pub(crate) async fn start_again(&mut self) {
        (self.child, self.output, _) = spawn(self.address(), self.folder.path(), &self.flags).await;
    }

    pub(crate) async fn next_line(&mut self) -> String {
        soon("a line of output", self.output.next_line()).await.unwrap().unwrap()
    }

    pub(crate) fn address(&self) -> &str {
        self.url.split_once("://").unwrap().1
    }

    pub(crate) fn pid(&self) -> u32 {
        self.child.id().unwrap()
    }

    pub(crate) fn data(&self) -> PathBuf {
        self.folder.path().join("data")
    }

    /// Runs a subcommand on this server's store, and returns what it prints, or its complaint.
    pub(crate) async fn run(&self, arguments: &[&str]) -> Result<String, String> {
        let mut command = server_command();
        command.env("RUST_LOG", "off").arg("--data").arg(self.data()).args(&self.flags).args(arguments);
        let output = soon("a subcommand", command.output()).await.unwrap();
        let [printed, complaint] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        if output.status.success() { Ok(printed) } else { Err(complaint) }
    }

    /// Every byte of a fresh backup, or of a dump.
    pub(crate) async fn dump(&self) -> String {
        let bytes = match self.flags.iter().find(|flag| flag.starts_with("postgres:")) {
            Some(url) => Command::new(programs().join("pg_dump")).arg(url).output().await.unwrap().stdout,
            None => {
                let folder = tempfile::tempdir().unwrap();
                let file = folder.path().join("backup.db");
                self.run(&["backup", file.to_str().unwrap()]).await.unwrap();
                std::fs::read(file).unwrap()
            }
        };
        String::from_utf8_lossy(&bytes).into()
    }

    pub(crate) fn log(&self) -> String {
        std::fs::read_to_string(self.folder.path().join("log")).unwrap()
    }
}

async fn spawn(
    listen: &str,
    folder: &Path,
    flags: &[String],
) -> (Child, Lines<BufReader<ChildStdout>>, String) {
    let log = std::fs::File::options().create(true).append(true).open(folder.join("log")).unwrap();
    let mut command = server_command();
    command.args(["--listen", listen, "--data"]).arg(folder.join("data")).args(flags);
    command.env("SSL_CERT_FILE", folder.join("cert.pem"));
    let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    let line = soon("the server to listen", output.next_line()).await.unwrap();
    let line = line.unwrap_or_else(|| panic!("{}", std::fs::read_to_string(folder.join("log")).unwrap()));
    (child, output, line.strip_prefix("listening on ").unwrap().into())
}

impl Connect for ServerProcess {
    async fn stream(&self) -> Box<dyn Stream> {
        self.address().stream().await
    }
}

/// An address and port.
impl Connect for &str {
    async fn stream(&self) -> Box<dyn Stream> {
        Box::new(TcpStream::connect(self).await.unwrap())
    }
}

/// Sends a GET request, and returns the status and the body.
pub(crate) async fn http_get(mut stream: impl Stream, path: &str) -> (u16, String) {
    let request = format!("GET {path} HTTP/1.1\r\nHost: sapper.test\r\nConnection: close\r\n\r\n");
    stream.write_all(request.as_bytes()).await.unwrap();
    let mut response = String::new();
    soon("a response", stream.read_to_string(&mut response)).await.unwrap();
    (response[9..12].parse().unwrap(), response.split_once("\r\n\r\n").unwrap().1.into())
}
