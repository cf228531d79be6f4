//! Which of a database's certificates are trusted, and what a refusal says.

use std::fs;
use std::path::Path;

use rcgen::{BasicConstraints, CertificateParams, IsCa, KeyPair, date_time_ymd};
use sapper_server::store::{Postgres, Store};

use super::openssl;
use crate::support::Database;

const NEW_CERTIFICATE: &str = "req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256";

/// A database with the `server.crt` and `server.key` in `folder`. It takes only TLS connections.
fn database(folder: &Path) -> Database {
    let file = |name| (name, fs::read_to_string(folder.join(name)).unwrap());
    let only_tls = ("pg_hba.conf", "hostssl all all 127.0.0.1/32 trust".into());
    Database::start_with(&[file("server.crt"), file("server.key"), only_tls], "ssl = on")
}

/// "connected" if both the leased connection and a pooled one work, and otherwise the refusal.
async fn outcome(url: &str) -> String {
    match Postgres::connect(&url.parse().unwrap(), |_| String::new()).await {
        Ok(store) => {
            store.expire(0).await.unwrap();
            store.close().await;
            "connected".into()
        }
        Err(error) => error.to_string(),
    }
}

/// In each query, `./` stands for `folder`.
async fn check(folder: &Path, cases: &[(&str, &str)]) {
    let database = database(folder);
    for (query, expected) in cases {
        let query = query.replace("./", &format!("{}/", folder.display()));
        let outcome = outcome(&format!("{}?{query}", database.url)).await;
        assert!(outcome.contains(expected), "{query}: {outcome}");
    }
}

fn make(folder: &Path, name: &str, more: &str) {
    openssl(folder, &format!("{NEW_CERTIFICATE} -keyout {name}.key -out {name}.crt {more}"));
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_question_mark_in_the_password_does_not_turn_tls_off() {
    let database = Database::start();
    let url = database.url.replace("sapper@", "sapper:hush?hush@");
    assert_eq!(outcome(&url).await, "connected");
    let refusal = outcome(&format!("{url}?sslmode=require")).await;
    assert!(refusal.contains("does not support TLS") && !refusal.contains("hush"), "{refusal}");
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn verify_ca_checks_the_authority_but_not_the_name() {
    let folder = tempfile::tempdir().unwrap();
    make(folder.path(), "root", "-subj /CN=root");
    make(folder.path(), "other", "-subj /CN=other");
    make(folder.path(), "namesake", "-subj /CN=root");
    let leaf = "-addext subjectAltName=DNS:db.example -addext basicConstraints=CA:FALSE";
    make(folder.path(), "server", &format!("-subj /CN=db -CA root.crt -CAkey root.key {leaf}"));
    let cases = [
        ("sslmode=verify-ca&sslrootcert=./root.crt", "connected"),
        ("sslmode=verify-ca&sslrootcert=./server.crt", "connected"),
        ("sslmode=verify-ca&sslrootcert=./other.crt", "add sslrootcert=FILE"),
        ("sslmode=verify-ca&sslrootcert=./namesake.crt", "add sslrootcert=FILE"),
        ("sslmode=verify-ca", "add sslrootcert=FILE"),
        ("sslmode=verify-full&sslrootcert=./root.crt", "with sslmode=verify-ca"),
        ("sslrootcert=./root.crt", "with sslmode=verify-ca"),
    ];
    check(folder.path(), &cases).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_self_signed_certificate_is_trusted_where_it_is_pinned() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["server", "namesake"] {
        make(folder.path(), name, "-subj /CN=db -addext subjectAltName=IP:127.0.0.1");
    }
    let cases = [
        ("sslrootcert=./server.crt", "connected"),
        ("sslmode=verify-full&sslrootcert=./server.crt", "connected"),
        ("sslmode=verify-ca&sslrootcert=./namesake.crt", "add sslrootcert=FILE"),
        ("sslmode=require", "add sslrootcert=FILE"),
    ];
    check(folder.path(), &cases).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_pinned_certificate_without_names_needs_verify_ca() {
    let folder = tempfile::tempdir().unwrap();
    make(folder.path(), "server", "-subj /CN=127.0.0.1");
    let cases = [
        ("sslmode=verify-ca&sslrootcert=./server.crt", "connected"),
        ("sslrootcert=./server.crt", "with sslmode=verify-ca"),
    ];
    check(folder.path(), &cases).await;
}

#[tokio::test]
#[ignore = "needs PostgreSQL"]
async fn a_pinned_certificate_still_expires() {
    let folder = tempfile::tempdir().unwrap();
    let (key, mut params) = (KeyPair::generate().unwrap(), CertificateParams::default());
    params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
    params.not_after = date_time_ymd(2001, 1, 1);
    fs::write(folder.path().join("server.crt"), params.self_signed(&key).unwrap().pem()).unwrap();
    fs::write(folder.path().join("server.key"), key.serialize_pem()).unwrap();
    check(folder.path(), &[("sslmode=verify-ca&sslrootcert=./server.crt", "expired")]).await;
}
