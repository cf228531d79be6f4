//! Keeps a tunnel program running, so that a hosted game has a public address.

mod program;

use std::io;
use std::net::Ipv4Addr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use program::{Program, is_prompt};
use sapper_protocol::printable;
use sapper_server::Server;
use tokio::io::AsyncReadExt;
use tokio::sync::watch;
use tokio::task::AbortHandle;
use tokio::time::{Instant, sleep, sleep_until};

use super::{Connection, Route};
use crate::address::ServerUrl;

const ADDRESS_TIMEOUT: Duration = Duration::from_secs(15);
/// A new name may take this long to resolve.
const ANSWER_TIMEOUT: Duration = Duration::from_secs(45);
const FIRST_PAUSE: Duration = Duration::from_millis(250);
const LONGEST_PAUSE: Duration = Duration::from_secs(30);
const ADDRESSES_TRIED: usize = 8;
const MAX_LINE_BYTES: usize = 4096;

/// How a tunnel is doing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum TunnelStatus {
    #[default]
    Off,
    Starting {
        carrier: String,
    },
    /// This server has answered at `url`.
    Up {
        url: ServerUrl,
        carrier: String,
        /// It had another address at first.
        has_moved: bool,
    },
    Restarting,
    /// It never came up. This holds the cause and the way out, as a clause.
    Failed(String),
}

/// The tunnel of one hosted server.
#[derive(Default)]
pub(crate) struct Tunnel {
    status: watch::Sender<TunnelStatus>,
    task: Mutex<Option<AbortHandle>>,
}

impl Tunnel {
    pub(crate) fn status(&self) -> watch::Receiver<TunnelStatus> {
        self.status.subscribe()
    }

    /// Does nothing while one is open or opening.
    pub(super) fn open(&self, server: Arc<Server>, command: Option<String>) -> io::Result<()> {
        if !matches!(*self.status.borrow(), TunnelStatus::Off | TunnelStatus::Failed(_)) {
            return Ok(());
        }
        // The program gets a port of its own. Only there does the server believe a forwarded address.
        let listener = sapper_server::listen((Ipv4Addr::LOCALHOST, 0).into()).map_err(io::Error::other)?;
        let port = listener.local_addr()?.port();
        let program = Program::choose(command);
        self.status.send_replace(TunnelStatus::Starting { carrier: printable(&program.carrier) });
        let supervisor = Supervisor {
            instance: server.serve_tunnel(listener),
            server,
            program,
            port,
            first_url: OnceLock::new(),
            status: self.status.clone(),
        };
        *self.task.lock().unwrap_or_else(PoisonError::into_inner) =
            Some(tokio::spawn(supervisor.run()).abort_handle());
        Ok(())
    }

    pub(super) fn close(&self) {
        if let Some(task) = self.task.lock().unwrap_or_else(PoisonError::into_inner).take() {
            task.abort();
        }
    }
}

/// The task that runs the program, and starts it again when it ends.
struct Supervisor {
    server: Arc<Server>,
    instance: String,
    program: Program,
    port: u16,
    first_url: OnceLock<ServerUrl>,
    status: watch::Sender<TunnelStatus>,
}

impl Supervisor {
    async fn run(self) {
        let mut pause = FIRST_PAUSE;
        loop {
            let began = Instant::now();
            let cause =
                self.run_once().await.unwrap_or_else(|error| format!("its program cannot be run ({error})"));
            self.server.set_tunnel_url(None);
            if matches!(*self.status.borrow(), TunnelStatus::Starting { .. }) {
                self.status.send_replace(TunnelStatus::Failed(cause));
                return;
            }
            self.status.send_replace(TunnelStatus::Restarting);
            pause = if began.elapsed() > LONGEST_PAUSE { FIRST_PAUSE } else { LONGEST_PAUSE.min(2 * pause) };
            sleep(pause).await;
        }
    }

    /// Runs the program until it ends or is given up on, and returns why.
    async fn run_once(&self) -> io::Result<String> {
        let mut child = self.program.spawn(self.port)?;
        // Dropping its input ends it.
        let (_input, mut output) =
            child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let mut probes = FuturesUnordered::new();
        let mut deadline = Some(Instant::now() + ADDRESS_TIMEOUT);
        let mut unread = Vec::new();
        let mut last_line = String::from("it printed nothing");
        loop {
            tokio::select! {
                read = output.read_buf(&mut unread) => if read? == 0 { break },
                Some(answered) = probes.next() => if let Some(url) = answered {
                    self.announce(url);
                    deadline = None;
                } else if deadline.is_some() && probes.is_empty() {
                    return Ok("this server does not answer at the tunnel's address; try again, or another --share-with".into());
                },
                () = sleep_until(deadline.unwrap_or_else(Instant::now)), if deadline.is_some() && probes.is_empty() => {
                    return Ok("its program printed no address; run it once by hand, or use another --share-with".into());
                }
            }
            while let Some(end) = unread
                .iter()
                .position(|&byte| byte == b'\n')
                .or((unread.len() > MAX_LINE_BYTES).then_some(MAX_LINE_BYTES))
            {
                let line = String::from_utf8_lossy(unread.drain(..=end).as_slice()).into_owned();
                let room = ADDRESSES_TRIED.saturating_sub(probes.len());
                probes.extend(
                    self.program
                        .addresses(&line, self.port)
                        .into_iter()
                        .take(room)
                        .map(|url| self.probe(url)),
                );
                if !line.trim().is_empty() {
                    last_line = printable(&line).chars().take(200).collect();
                }
            }
            if is_prompt(&String::from_utf8_lossy(&unread)) {
                return Ok("its program asks for a password or a host key; run it once by hand, and let it log in with a key".into());
            }
        }
        let ended = tokio::time::timeout(FIRST_PAUSE, child.wait()).await.ok().transpose()?;
        Ok(match ended.and_then(|status| status.code()) {
            Some(127) => format!(
                "its program is missing ({last_line}); install cloudflared or ssh, or name another with --share-with"
            ),
            _ => format!("its program ended ({last_line}); run it once by hand, or use another --share-with"),
        })
    }

    /// Returns `url` once this very server has answered there, or `None` if it never does.
    async fn probe(&self, url: ServerUrl) -> Option<ServerUrl> {
        let began = Instant::now();
        let mut pause = FIRST_PAUSE;
        while began.elapsed() < ANSWER_TIMEOUT {
            match Connection::open(Route::Remote { server: url.clone(), ca: None }, "tunnel check", None)
                .await
            {
                Ok(connection) => {
                    return (connection.instance.as_ref() == Some(&self.instance)).then_some(url);
                }
                Err(_) => sleep(pause).await,
            }
            pause = (2 * pause).min(Duration::from_secs(3));
        }
        None
    }

    fn announce(&self, url: ServerUrl) {
        self.server.set_tunnel_url(url.to_string().parse().ok());
        self.status.send_replace(TunnelStatus::Up {
            has_moved: *self.first_url.get_or_init(|| url.clone()) != url,
            url,
            carrier: printable(&self.program.carrier),
        });
    }
}
