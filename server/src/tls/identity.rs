//! The certificate and key that this server presents, as last read from their files.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use rustls::pki_types::PrivateKeyDer;
use rustls::pki_types::pem::{self, PemObject};
use rustls::server::{ClientHello, ResolvesServerCert};
use rustls::sign::{CertifiedKey, SigningKey};

use super::{TlsError, provider, read_certificates, unreadable, unusable};
use crate::lock;

#[derive(Debug)]
pub(super) struct Identity {
    chain: PathBuf,
    key: PathBuf,
    current: Mutex<Arc<CertifiedKey>>,
}

impl Identity {
    pub(super) fn read(chain: &Path, key: &Path) -> Result<Self, TlsError> {
        Ok(Self { current: Mutex::new(read_pair(chain, key)?), chain: chain.into(), key: key.into() })
    }

    /// Presents a changed certificate from now on. After an error, the earlier one stays.
    pub(super) fn reload(&self) -> Result<(), TlsError> {
        // A pipe cannot be read twice.
        if [&self.chain, &self.key].iter().any(|path| fs::metadata(path).is_ok_and(|it| !it.is_file())) {
            return Ok(());
        }
        let chain = read_certificates(&self.chain)?;
        if chain != lock(&self.current).cert {
            let renewed = read_pair(&self.chain, &self.key)?;
            *lock(&self.current) = renewed;
            tracing::info!(file = %self.chain.display(), "serving a renewed TLS certificate");
        }
        Ok(())
    }
}

impl ResolvesServerCert for Identity {
    fn resolve(&self, _: ClientHello<'_>) -> Option<Arc<CertifiedKey>> {
        Some(lock(&self.current).clone())
    }
}

fn read_pair(chain: &Path, key: &Path) -> Result<Arc<CertifiedKey>, TlsError> {
    let pair = CertifiedKey::new(read_certificates(chain)?, read_key(key)?);
    pair.keys_match().map_err(unusable)?;
    Ok(Arc::new(pair))
}

fn read_key(path: &Path) -> Result<Arc<dyn SigningKey>, TlsError> {
    let failed = |cause| unreadable("private key", path, cause);
    let unsupported = || TlsError::UnsupportedKey { path: path.into() };
    let bytes = fs::read(path).map_err(|cause| failed(pem::Error::Io(cause)))?;
    let has = |mark| String::from_utf8_lossy(&bytes).contains(mark);
    match PrivateKeyDer::from_pem_slice(&bytes) {
        Ok(key) => provider().key_provider.load_private_key(key).map_err(|_| unsupported()),
        Err(_) if has("BEGIN ENCRYPTED PRIVATE KEY") || has("Proc-Type: 4,ENCRYPTED") => {
            Err(TlsError::EncryptedKey { path: path.into() })
        }
        // The parser skips the labels that it does not know, such as DSA's and OpenSSH's.
        Err(pem::Error::NoItemsFound) if has("PRIVATE KEY-----") => Err(unsupported()),
        // This error quotes the line, which is the whole key if its line breaks were lost.
        Err(pem::Error::IllegalSectionStart { .. }) => Err(failed(pem::Error::NoItemsFound)),
        Err(cause) => Err(failed(cause)),
    }
}
