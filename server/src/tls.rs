//! TLS: this server's certificate, and the roots that it trusts when it connects to its database or a node.

mod identity;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use identity::Identity;
use rustls::crypto::CryptoProvider;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::{self, PemObject};
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio::task::spawn_blocking;
use tokio::time::sleep;
use tokio_rustls::TlsAcceptor;

const RELOAD_INTERVAL: Duration = Duration::from_secs(1);

/// A certificate and its key, ready to serve. A server picks up changes to their files.
#[derive(Clone)]
pub struct Tls {
    pub(crate) acceptor: TlsAcceptor,
    identity: Arc<Identity>,
}

/// Why the files do not make a [`Tls`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum TlsError {
    #[error("cannot read a PEM {what} from {path}: {cause}")]
    #[non_exhaustive]
    File { what: &'static str, path: PathBuf, cause: String },
    #[error("the certificate and the key cannot be used together: {0}")]
    Unusable(String),
    #[error("the private key in {path} is encrypted; decrypt it with `openssl pkey -in {path} -out FILE`")]
    #[non_exhaustive]
    EncryptedKey { path: PathBuf },
    #[error(
        "the private key in {path} is of an unsupported kind; use RSA of 2048 to 4096 bits, ECDSA on P-256 or P-384, or Ed25519"
    )]
    #[non_exhaustive]
    UnsupportedKey { path: PathBuf },
}

impl Tls {
    /// Reads a certificate chain, the server's own first, and its private key.
    pub fn from_pem_files(chain: &Path, key: &Path) -> Result<Self, TlsError> {
        let identity = Arc::new(Identity::read(chain, key)?);
        let config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(unusable)?
            .with_no_client_auth()
            .with_cert_resolver(identity.clone());
        Ok(Self { acceptor: TlsAcceptor::from(Arc::new(config)), identity })
    }

    /// Polls the files, which also notices a symbolic link that was pointed elsewhere.
    pub(crate) async fn follow_renewals(self) {
        let mut last_failure = None;
        loop {
            sleep(RELOAD_INTERVAL).await;
            let identity = self.identity.clone();
            let Ok(outcome) = spawn_blocking(move || identity.reload()).await else { return };
            let failure = outcome.err().map(|error| error.to_string());
            if let Some(error) = failure.as_ref().filter(|_| failure != last_failure) {
                tracing::warn!(error, "keeping the earlier TLS certificate");
            }
            last_failure = failure;
        }
    }
}

/// Trusts the certificates in the file `authority`, or without one the system's. Sapper's terminal
/// client uses it too.
#[doc(hidden)]
pub fn tls_client_config(authority: Option<&Path>) -> Result<ClientConfig, TlsError> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match authority {
        Some(path) => read_certificates(path)?,
        None => rustls_native_certs::load_native_certs().certs,
    });
    if let Some(path) = authority.filter(|_| roots.is_empty()) {
        return Err(unreadable("certificate", path, pem::Error::NoItemsFound));
    }
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(unusable)?;
    Ok(builder.with_root_certificates(roots).with_no_client_auth())
}

pub(crate) fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, TlsError> {
    CertificateDer::pem_file_iter(path)
        .and_then(Iterator::collect::<Result<Vec<_>, _>>)
        .and_then(|found| if found.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(found) })
        .map_err(|cause| unreadable("certificate", path, cause))
}

fn unreadable(what: &'static str, path: &Path, cause: pem::Error) -> TlsError {
    TlsError::File { what, path: path.into(), cause: cause.to_string() }
}

fn unusable(cause: rustls::Error) -> TlsError {
    TlsError::Unusable(cause.to_string())
}

#[allow(deprecated, reason = "ring lacks post-quantum key exchange, but is a small and portable build")]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
