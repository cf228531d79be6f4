//! What only the PostgreSQL store has: leases, concurrent schema creation, and TLS.

use futures_util::future::join_all;
use sapper_server::store::{Postgres, Store, StoreError};

use super::{code, create, entries, entry, node};
use crate::support::{Database, soon};

async fn refusal(url: &str) -> String {
    Postgres::connect(&url.parse().unwrap(), |_| String::new()).await.err().unwrap().to_string()
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_room_has_one_owner_and_an_earlier_one_can_write_no_more() {
    let database = Database::start();
    let (one, two) = (node(&database, "http://one").await, node(&database, "http://two").await);
    create(&one, 1, "A", 0).await.unwrap();
    assert!(
        matches!(two.load(code(1)).await, Err(StoreError::Elsewhere(owner)) if owner.address.url == "http://one")
    );
    assert!(two.append(code(1), entries(&["forged"]), 0).await.is_err());

    // The database decides when a lease expires, even if the first node's own clock gives it seconds more.
    let run_out = "UPDATE nodes SET expires_at = now() WHERE url = 'http://one'";
    database.sql().await.execute(run_out, &[]).await.unwrap();
    assert!(one.append(code(1), entries(&["late"]), 0).await.is_err());
    two.mark_time(0).await.unwrap();
    assert_eq!(two.load(code(1)).await, Ok(vec![entry("A")]));
    soon("a new lease", async { while one.mark_time(0).await.is_err() {} }).await;
    assert!(one.append(code(1), entries(&["later"]), 0).await.is_err());
    two.append(code(1), entries(&["a"]), 0).await.unwrap();
    two.close().await;
    assert_eq!(one.load(code(1)).await, Ok(["A", "a"].map(entry).into()));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_node_that_stops_reading_in_the_middle_of_a_load_holds_nothing_back() {
    let database = Database::start();
    let (first, large) = (node(&database, "http://first").await, "A".repeat(16 << 20));
    create(&first, 1, &large, 0).await.unwrap();
    first.close().await;
    let (proxy, url) = database.behind_proxy().await;
    let stalled = Postgres::connect(&url.parse().unwrap(), |_| "http://stalled".into()).await.unwrap();
    let next = node(&database, "http://next").await;
    proxy.stall_after(1 << 20);
    assert_eq!(stalled.load(code(1)).await, Err(StoreError::Unavailable));
    // Drop the stalled node, or it would take a new lease and end its old one itself.
    drop((stalled, proxy));
    let load = async || {
        next.mark_time(0).await.unwrap();
        next.load(code(1)).await
    };
    soon("the room", async { while load().await.is_err() {} }).await;
    let waiting = "SELECT FROM pg_stat_activity WHERE wait_event = 'ClientWrite' AND backend_xid IS NULL";
    assert_eq!(database.sql().await.query(waiting, &[]).await.unwrap().len(), 1);
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn nodes_that_start_and_reach_for_rooms_together_agree() {
    let database = Database::start();
    let urls = ["a", "b", "c", "d"];
    let mut nodes = join_all(urls.map(|url| node(&database, url))).await;
    let first = nodes.pop().unwrap();
    join_all((0..200).map(|room| create(&first, room, "A", 0))).await;
    first.close().await;
    for loads in
        join_all((0..200).map(|room| join_all(nodes.iter().map(move |node| node.load(code(room)))))).await
    {
        let [owner] = (0..3).filter(|&node| loads[node].is_ok()).collect::<Vec<_>>()[..] else {
            panic!("{loads:?}")
        };
        let is_referred =
            |load: &_| matches!(load, &Err(StoreError::Elsewhere(ref to)) if to.address.url == urls[owner]);
        assert_eq!(loads.iter().filter(|load| is_referred(*load)).count(), 2, "{loads:?}");
    }
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn an_unusable_database_is_refused_by_its_cause() {
    let database = Database::start();
    node(&database, "one").await.close().await;
    let client = database.sql().await;
    for statement in
        ["INSERT INTO upgrades DEFAULT VALUES", "CREATE DATABASE old ENCODING 'LATIN1' TEMPLATE template0"]
    {
        client.execute(statement, &[]).await.unwrap();
    }
    for (name, cause) in [("postgres", "newer Sapper"), ("old", "UTF8"), ("absent", "does not exist")] {
        let message = refusal(&format!("{}/{name}", database.url.rsplit_once('/').unwrap().0)).await;
        assert!(message.contains(cause) && message.contains(name), "{message}");
    }
    database.stop();
    assert!(refusal(&database.url).await.contains("refused"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn tls_is_verified() {
    let issued = rcgen::generate_simple_self_signed(["127.0.0.1".into()]).unwrap();
    let only_tls = ("pg_hba.conf", "hostssl all all 127.0.0.1/32 trust".into());
    let files =
        [("server.crt", issued.cert.pem()), ("server.key", issued.signing_key.serialize_pem()), only_tls];
    let database = Database::start_with(&files, "ssl = on");
    let authority = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&authority, issued.cert.pem()).unwrap();
    assert!(refusal(&format!("{}?sslmode=require", database.url)).await.contains("certificate"));
    assert!(refusal(&database.url).await.contains("no encryption"));
    let trusting = format!("{}?sslrootcert={}", database.url, authority.path().display());
    let store = Postgres::connect(&trusting.parse().unwrap(), |_| String::new()).await.unwrap();
    assert_eq!((create(&store, 1, "A", 0).await, store.guarded_board(code(1)).await), (Ok(true), Ok(None)));
}
