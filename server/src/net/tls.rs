//! TLS from certificate files.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustls::ServerConfig;
use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::TlsAcceptor;

use crate::trust;

/// A certificate and its key, ready to serve.
#[derive(Clone)]
pub struct Tls(pub(super) TlsAcceptor);

/// Why the files do not make a [`Tls`].
#[derive(Debug, thiserror::Error)]
#[expect(missing_docs, reason = "the messages describe the variants")]
#[non_exhaustive]
pub enum TlsError {
    #[error("cannot read a PEM {what} from {path}: {cause}")]
    File { what: &'static str, path: PathBuf, cause: pem::Error },
    #[error("the certificate and the key cannot be used together: {0}")]
    Unusable(#[from] rustls::Error),
}

impl Tls {
    /// Reads a certificate chain, the server's own first, and its private key.
    pub fn from_pem_files(chain: &Path, key: &Path) -> Result<Self, TlsError> {
        let certificates = trust::read_certificates(chain)?;
        let key = PrivateKeyDer::from_pem_file(key).map_err(|cause| TlsError::File {
            what: "private key",
            path: key.into(),
            cause,
        })?;
        let config = ServerConfig::builder_with_provider(trust::provider())
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(certificates, key)?;
        Ok(Self(TlsAcceptor::from(Arc::new(config))))
    }
}
