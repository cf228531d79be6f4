//! The server's own certificate and key.

use std::fs;

use sapper_server::Tls;

use super::{openssl, until};
use crate::support::{Home, ServerProcess, self_signed};

#[tokio::test]
async fn a_renewed_certificate_is_served_once_its_key_is_there_too() {
    let (home, renewal) = (Home::new(), tempfile::tempdir().unwrap());
    let [cert, key] = self_signed(home.path());
    let [new_cert, new_key] = self_signed(renewal.path());
    let old_cert = format!("{cert}.old");
    fs::copy(&cert, &old_cert).unwrap();
    let server = ServerProcess::start(&["--tls-cert", &cert, "--tls-key", &key]).await;
    let new = |ca: &str| format!("new solo --width 3 --height 3 --mines 0 --server {} --ca {ca}", server.url);

    fs::rename(&new_cert, &cert).unwrap();
    until("a warning", async || server.log().contains("keeping the earlier TLS certificate")).await;
    let mut ann = home.start(&new(&old_cert));
    ann.link().await;

    fs::rename(&new_key, &key).unwrap();
    until("the renewal", async || server.log().contains("serving a renewed TLS certificate")).await;
    assert!(Home::new().run(&new(&cert), "a1").await.contains("You cleared the board"));
    // She trusts only the old certificate, so she could not have connected again.
    ann.enter("a1").await.expect("You cleared the board").await;
}

#[test]
#[ignore = "needs OpenSSL"]
fn an_encrypted_or_unsupported_key_is_named_as_such() {
    let folder = tempfile::tempdir().unwrap();
    let [cert, _] = self_signed(folder.path());
    let key = folder.path().join("made.pem");
    let refusal = || Tls::from_pem_files(cert.as_ref(), &key).err().unwrap().to_string();
    for (command, cause) in [
        ("pkey -in key.pem -aes256 -passout pass:hush", "is encrypted"),
        ("pkey -in key.pem -aes256 -passout pass:hush -traditional", "is encrypted"),
        ("genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:1024", "unsupported kind"),
        ("genpkey -algorithm EC -pkeyopt ec_paramgen_curve:P-521", "unsupported kind"),
        ("genpkey -algorithm ED448", "unsupported kind"),
        ("genpkey -algorithm ED25519", "cannot be used together"),
        ("pkey -in key.pem -pubout", "cannot read a PEM private key"),
    ] {
        openssl(folder.path(), &format!("{command} -out made.pem"));
        assert!(refusal().contains(cause), "{command}: {}", refusal());
    }
}
