//! Decides whether to trust the database's certificate, and says what to do if it is not trusted.

use std::error::Error;
use std::io;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::DatabaseUrl;
use crate::tls::read_certificates;
use crate::{TlsError, tls_client_config};

pub(super) fn client_config(url: &DatabaseUrl) -> Result<ClientConfig, TlsError> {
    let mut config = tls_client_config(url.root_certificate.as_deref())?;
    if let Some(path) = &url.root_certificate {
        let listed = read_certificates(path)?;
        let mut roots = RootCertStore::empty();
        roots.add_parsable_certificates(listed.iter().cloned());
        let algorithms = config.crypto_provider().signature_verification_algorithms;
        let file = RootFile { listed, roots, algorithms, checks_host_name: url.checks_host_name };
        config.dangerous().set_certificate_verifier(Arc::new(file));
    }
    Ok(config)
}

/// Trusts the certificates in `sslrootcert`, and those that they have signed.
#[derive(Debug)]
struct RootFile {
    listed: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
    checks_host_name: bool,
}

impl ServerCertVerifier for RootFile {
    fn verify_server_cert(
        &self,
        presented: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        let parsed = ParsedCertificate::try_from(presented)?;
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            &self.roots,
            intermediates,
            now,
            self.algorithms.all,
        ) {
            // A listed certificate needs no issuer, and may be marked as an authority, as `openssl req -x509`
            // does. Its dates are checked before either, so an expired one is still refused.
            Err(rustls::Error::InvalidCertificate(
                CertificateError::UnknownIssuer | CertificateError::Other(_),
            )) if self.listed.contains(presented) => {}
            outcome => outcome?,
        }
        if self.checks_host_name {
            verify_server_name(&parsed, host)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}

/// What the operator can do, if `error` is a refused certificate.
pub(super) fn way_out(error: &(dyn Error + 'static)) -> Option<&'static str> {
    let handshake = error.source()?.downcast_ref::<io::Error>()?.get_ref()?;
    let rustls::Error::InvalidCertificate(refusal) = handshake.downcast_ref()? else { return None };
    match refusal {
        // rustls has no variant for this.
        CertificateError::Other(cause) if cause.to_string().contains("UnsupportedCertVersion") => {
            Some("it is an X.509 version 1 certificate, so issue it again with a subjectAltName")
        }
        CertificateError::UnknownIssuer | CertificateError::BadSignature | CertificateError::Other(_) => {
            Some(
                "add sslrootcert=FILE to the URL, where FILE holds the certificate of the database or of its authority",
            )
        }
        CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. } => Some(
            "use a host that its subjectAltName lists, or accept any name with sslmode=verify-ca&sslrootcert=FILE",
        ),
        _ => None,
    }
}
