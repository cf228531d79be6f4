//! `sapper` in plain mode, through pipes.

use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, Lines};
use tokio::process::{Child, ChildStdout, Command};

use super::soon;

/// One user's `SAPPER_HOME`.
pub(crate) struct Home(TempDir);

pub(crate) struct PlainClient {
    child: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Home {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    /// `arguments` are split at spaces.
    pub(crate) fn start(&self, arguments: &str) -> PlainClient {
        let mut command = Command::new(env!("CARGO_BIN_EXE_client-under-test"));
        command
            .args(arguments.split_whitespace())
            .env("SAPPER_HOME", self.path())
            .env("USER", "kim")
            .kill_on_drop(true);
        let mut child =
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        PlainClient { output: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    /// Types `input`, and returns the output of a run that must succeed.
    pub(crate) async fn run(&self, arguments: &str, input: &str) -> String {
        let mut plain_client = self.start(arguments);
        plain_client.enter(input).await;
        plain_client.finish().await
    }

    /// The one line on standard error of a run that must fail.
    pub(crate) async fn complaint(&self, arguments: &str) -> String {
        self.start(arguments).complaint().await
    }
}

impl PlainClient {
    pub(crate) async fn enter(&mut self, lines: &str) -> &mut Self {
        // A command that reads no input may have ended already.
        let _ = self.child.stdin.as_mut().unwrap().write_all(format!("{lines}\n").as_bytes()).await;
        self
    }

    /// Reads on to the next line that holds `text`.
    pub(crate) async fn expect(&mut self, text: &str) -> String {
        loop {
            let line = soon(text, self.output.next_line()).await.unwrap();
            let line = line.unwrap_or_else(|| panic!("the output ended without {text:?}"));
            println!("{line}");
            if line.contains(text) {
                return line;
            }
        }
    }

    pub(crate) async fn link(&mut self) -> String {
        self.expect("Invite link").await.rsplit(' ').next().unwrap().into()
    }

    /// Ends the input, and returns the rest of the output.
    pub(crate) async fn finish(mut self) -> String {
        drop(self.child.stdin.take());
        let mut rest = String::new();
        while let Some(line) = soon("the end of the output", self.output.next_line()).await.unwrap() {
            rest += &(line + "\n");
        }
        let ended = self.child.wait_with_output().await.unwrap();
        assert!(ended.status.success(), "{}", String::from_utf8_lossy(&ended.stderr));
        rest
    }

    /// Waits for the client to fail while its input is still open.
    pub(crate) async fn complaint(mut self) -> String {
        let _input = self.child.stdin.take();
        let ended = soon("the client to fail", self.child.wait_with_output()).await.unwrap();
        let complaint = String::from_utf8(ended.stderr).unwrap();
        assert_eq!((ended.status.code(), complaint.lines().count()), (Some(1), 1), "{complaint}");
        complaint
    }

    pub(crate) async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }
}
