//! TLS: this server's certificate, and the roots that it trusts when it connects to its database or a node.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::{self, PemObject};
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use rustls::{ClientConfig, RootCertStore, ServerConfig};
use tokio_rustls::TlsAcceptor;

/// A certificate and its key, ready to serve.
#[derive(Clone)]
pub struct Tls(pub(crate) TlsAcceptor);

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
}

impl Tls {
    /// Reads a certificate chain, the server's own first, and its private key.
    pub fn from_pem_files(chain: &Path, key: &Path) -> Result<Self, TlsError> {
        let certificates = read_certificates(chain)?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|cause| unreadable("private key", key, cause))?;
        let config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(unusable)?
            .with_no_client_auth()
            .with_single_cert(certificates, key)
            .map_err(unusable)?;
        Ok(Self(TlsAcceptor::from(Arc::new(config))))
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

fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, TlsError> {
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
