//! The programs that open a tunnel, and what they print.

use std::io;
use std::process::Stdio;

use tokio::process::{Child, Command};

use crate::address::ServerUrl;

const CLOUDFLARED: &str = "cloudflared tunnel --no-autoupdate --url http://127.0.0.1:{port}";
const SSH: &str = "ssh -T -o BatchMode=yes -o StrictHostKeyChecking=accept-new -o ExitOnForwardFailure=yes \
    -o ServerAliveInterval=20 -R 80:127.0.0.1:{port} nokey@localhost.run";

/// Runs its argument, and kills the whole process group once its input ends. The system closes that
/// input however Sapper ends, so the program never outlives it.
#[cfg(unix)]
const WATCHDOG: &str = r#"exec 3<&0; (cat <&3; kill -s KILL 0) >/dev/null 2>&1 & exec 3<&- 2>&1; eval "$1""#;

/// A command that opens a tunnel.
pub(super) struct Program {
    command: String,
    /// Who carries the traffic, for people.
    pub(super) carrier: String,
    /// What a line must hold for an address in it to count. The services print links to their own pages too.
    marker: &'static str,
}

impl Program {
    /// `command`, or else `cloudflared` where it is installed, or else `ssh`.
    pub(super) fn choose(command: Option<String>) -> Self {
        let file = format!("cloudflared{}", std::env::consts::EXE_SUFFIX);
        let has_cloudflared = std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
            .any(|folder| folder.join(&file).is_file());
        match command {
            Some(command) => Self {
                carrier: command.split_whitespace().next().unwrap_or_default().into(),
                command,
                marker: "",
            },
            None if has_cloudflared => {
                Self { command: CLOUDFLARED.into(), carrier: "Cloudflare".into(), marker: " |  http" }
            }
            None => Self { command: SSH.into(), carrier: "localhost.run".into(), marker: "tunneled with" },
        }
    }

    /// Starts it in a shell, with all that it prints on its standard output.
    pub(super) fn spawn(&self, port: u16) -> io::Result<Child> {
        let line = self.command.replace("{port}", &port.to_string());
        let mut command = Command::new(if cfg!(unix) { "sh" } else { "cmd" });
        #[cfg(unix)]
        command.args(["-c", WATCHDOG, "sh", &line]).process_group(0);
        #[cfg(not(unix))]
        command.args(["/C", &format!("{line} 2>&1")]);
        // This makes ssh refuse where it would ask for a password or a host key on our terminal.
        command.env("SSH_ASKPASS", "false").env("SSH_ASKPASS_REQUIRE", "force");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).kill_on_drop(true).spawn()
    }

    /// The addresses in a line of its output that could be the tunnel's.
    pub(super) fn addresses(&self, line: &str, local_port: u16) -> Vec<ServerUrl> {
        let words = line.split(|c: char| c.is_whitespace() || c.is_control() || "\"'|<>(),".contains(c));
        let urls = words.filter_map(|word| {
            word[word.find("https://").or(word.find("http://"))?..].parse::<ServerUrl>().ok()
        });
        urls.filter(|url| line.contains(self.marker) && url.port() != local_port && !url.has_path()).collect()
    }
}

/// Whether an unfinished line is a question that nobody will answer.
pub(super) fn is_prompt(tail: &str) -> bool {
    let tail = tail.trim_end().to_lowercase();
    tail.ends_with([':', '?']) && ["password", "passphrase", "yes/no"].iter().any(|word| tail.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(marker: &'static str, output: &str) -> Vec<String> {
        let program = Program { marker, ..Program::choose(None) };
        output.lines().flat_map(|line| program.addresses(line, 4000)).map(|url| url.to_string()).collect()
    }

    #[test]
    fn only_the_tunnels_own_address_is_tried() {
        let cloudflared = "2026-01-01T00:00:00Z INF Subject to the terms (https://www.cloudflare.com/website-terms/)\n\
            failed: Post \"https://api.trycloudflare.com/tunnel\"\n\
            2026-01-01T00:00:03Z INF |  https://four-plain-words-here.trycloudflare.com    |\n\
            2026-01-01T00:00:03Z INF Settings: map[url:http://127.0.0.1:4000]";
        for marker in [" |  http", ""] {
            assert_eq!(found(marker, cloudflared), ["https://four-plain-words-here.trycloudflare.com"]);
        }
        let ssh = "To manage domains go to https://admin.localhost.run/\r\n\
            0a1b.lhr.life tunneled with tls termination, \x1b[32mhttps://0a1b.lhr.life\x1b[0m\r";
        assert_eq!(found("tunneled with", ssh), ["https://0a1b.lhr.life"]);
    }
}
