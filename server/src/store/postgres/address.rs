//! The address that a node advertises: finding a default, and taking it over from an earlier process.

use std::io;
use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, SystemTime};

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream, UdpSocket, lookup_host};
use tokio::time::{sleep, timeout};
use tokio_postgres::Client;
use tokio_postgres::config::Host;

use super::DatabaseUrl;
use super::lease::{LEASE, RENEWAL, millis};

const PROBE_TIMEOUT: Duration = Duration::from_secs(1);
const POLL_PAUSE: Duration = Duration::from_millis(100);

/// Ends the lease that a dead process left at `url`, which frees its rooms early. A lease that is still
/// being renewed is a sibling's, and stays.
pub(super) async fn take_over(client: &Client, url: &str) -> Result<(), tokio_postgres::Error> {
    let end_silent =
        "DELETE FROM nodes WHERE url = $1 AND expires_at < clock_timestamp() + $2::bigint * interval '1 ms'";
    let watch = async {
        let mut first = None;
        loop {
            client.execute(end_silent, &[&url, &millis(LEASE - 2 * RENEWAL)]).await?;
            let row = client.query_one("SELECT max(expires_at) FROM nodes WHERE url = $1", &[&url]).await?;
            let Some(expiry) = row.try_get::<_, Option<SystemTime>>(0)? else { return Ok(()) };
            if expiry > *first.get_or_insert(expiry) {
                tracing::error!(
                    advertise = url,
                    "a running node has the same address; give each its own --advertise"
                );
                return Ok(());
            }
            sleep(POLL_PAUSE).await;
        }
    };
    timeout(LEASE, watch).await.unwrap_or(Ok(()))
}

impl DatabaseUrl {
    /// The address to advertise for a `listener` on all interfaces, which must not be serving yet. `seen` is
    /// where the database sees this node come from. Behind a pooler or NAT, that is another machine.
    pub(crate) async fn own_address(&self, seen: IpAddr, listener: &TcpListener) -> IpAddr {
        let Ok(own) = listener.local_addr() else { return seen };
        let source = timeout(PROBE_TIMEOUT, self.source_address(own.ip())).await.ok().flatten();
        choose(seen, source, leads_to(SocketAddr::new(seen, own.port()), listener)).await
    }

    /// The address of the interface that leads to the database. Connecting a UDP socket sends nothing.
    async fn source_address(&self, any: IpAddr) -> Option<IpAddr> {
        let host = match (self.config.get_hostaddrs(), self.config.get_hosts()) {
            ([address, ..], _) => address.to_string(),
            (_, [Host::Tcp(name), ..]) => name.clone(),
            _ => return None,
        };
        let port = self.config.get_ports().first().copied().unwrap_or(5432);
        let database = lookup_host((host, port)).await.ok()?.find(|it| it.is_ipv4() || any.is_ipv6())?;
        let socket = UdpSocket::bind((any, 0)).await.ok()?;
        socket.connect(database).await.ok()?;
        Some(socket.local_addr().ok()?.ip().to_canonical())
    }
}

/// Keeps `seen` where it leads back here, as it does to a container with a published port.
async fn choose(seen: IpAddr, source: Option<IpAddr>, leads_back: impl Future<Output = bool>) -> IpAddr {
    match source.filter(|&source| source != seen && !source.is_loopback()) {
        Some(source) if seen.is_loopback() || !leads_back.await => source,
        _ => seen,
    }
}

/// Whether a connection to `address` arrives at `listener`. Others that arrive meanwhile are closed.
async fn leads_to(address: SocketAddr, listener: &TcpListener) -> bool {
    let mark = rand::random::<u128>();
    let probe = async {
        let mut sent = TcpStream::connect(address).await?;
        sent.write_u128(mark).await?;
        while listener.accept().await?.0.read_u128().await.ok() != Some(mark) {}
        io::Result::Ok(())
    };
    matches!(timeout(PROBE_TIMEOUT, probe).await, Ok(Ok(())))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn the_address_of_a_pooler_or_a_gateway_is_not_advertised() {
        let [own, other, loopback] = ["10.0.0.1", "10.0.0.9", "127.0.0.1"].map(|it| it.parse().unwrap());
        for (case, seen, source, leads_back, chosen) in [
            ("direct", own, own, false, own),
            ("a pooler or NAT", other, own, false, own),
            ("a pooler on the database's machine", loopback, own, true, own),
            ("a pooler on this machine", own, loopback, false, own),
            ("a published port", other, own, true, other),
        ] {
            assert_eq!(choose(seen, Some(source), async { leads_back }).await, chosen, "{case}");
        }
    }

    #[tokio::test]
    async fn a_node_tells_its_own_port_from_a_siblings() {
        let own = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let sibling = TcpListener::bind("127.0.0.1:0").await.unwrap();
        assert!(leads_to(own.local_addr().unwrap(), &own).await);
        assert!(!leads_to(sibling.local_addr().unwrap(), &own).await);
    }
}
