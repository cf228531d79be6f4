//! A TCP proxy that can stall and cut what passes through it.

use tokio::io::AsyncReadExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

/// Connections are numbered from 1 as they arrive. These are the last one accepted, stalled and cut.
#[derive(Clone, Copy, Default)]
struct Marks {
    accepted: usize,
    stalled: usize,
    cut: usize,
    has_held_input: bool,
    /// How many more bytes each connection forwards from the server.
    quota: Option<u64>,
}

pub(crate) struct Proxy {
    pub(crate) url: String,
    marks: watch::Sender<Marks>,
    _task: AbortOnDropHandle<()>,
}

impl Proxy {
    pub(crate) async fn to(server: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let marks = watch::Sender::new(Marks::default());
        let (server, shared) = (server.to_owned(), marks.clone());
        let task = tokio::spawn(async move {
            while let Ok((client, _)) = listener.accept().await {
                shared.send_modify(|marks| marks.accepted += 1);
                let number = shared.borrow().accepted;
                tokio::spawn(relay(
                    client,
                    TcpStream::connect(&server).await.unwrap(),
                    number,
                    shared.clone(),
                ));
            }
        });
        Self { url, marks, _task: AbortOnDropHandle::new(task) }
    }

    /// Stops forwarding on all open connections.
    pub(crate) fn stall(&self) {
        self.marks.send_modify(|marks| marks.stalled = marks.accepted);
    }

    /// Each connection forwards about `bytes` more from the server, and then stalls.
    pub(crate) fn stall_after(&self, bytes: u64) {
        self.marks.send_modify(|marks| marks.quota = Some(bytes));
    }

    /// Waits until a client has sent something into a stalled connection.
    pub(crate) async fn stalled_input(&self) {
        drop(super::soon("input", self.marks.subscribe().wait_for(|marks| marks.has_held_input)).await);
    }

    /// Closes the client side of each connection. The server side stays open, as after a network loss.
    pub(crate) fn cut(&self) {
        self.marks.send_modify(|marks| (marks.stalled, marks.cut) = (marks.accepted, marks.accepted));
    }
}

async fn relay(mut client: TcpStream, mut server: TcpStream, number: usize, shared: watch::Sender<Marks>) {
    let mut marks = shared.subscribe();
    tokio::select! {
        biased;
        _ = marks.wait_for(|marks| marks.stalled >= number || marks.quota.is_some()) => {}
        _ = tokio::io::copy_bidirectional(&mut client, &mut server) => return,
    }
    let quota = marks.borrow().quota;
    if let Some(bytes) = quota {
        let (mut asked, mut told) = client.split();
        let (answers, mut questions) = server.split();
        let mut answers = answers.take(bytes);
        tokio::select! {
            _ = tokio::io::copy(&mut asked, &mut questions) => return,
            _ = tokio::io::copy(&mut answers, &mut told) => {}
        }
    }
    let note_input = async {
        let has_input = client.peek(&mut [0]).await.is_ok();
        shared.send_modify(|marks| marks.has_held_input |= has_input);
        std::future::pending::<()>().await;
    };
    tokio::select! {
        () = note_input => {}
        _ = marks.wait_for(|marks| marks.cut >= number) => {}
    }
    drop(client);
    std::future::pending::<()>().await;
}
