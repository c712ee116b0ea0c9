//! Which servers a client believes.

use std::path::Path;
use std::sync::Arc;

use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::CertificateDer;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::{self, ClientConfig, RootCertStore};

use crate::{Access, AccessError};

/// The certificates of a PEM file, for [`Access::authorities`].
pub fn read_authorities(path: &Path) -> Result<Vec<Vec<u8>>, AccessError> {
    let text = Access::read_file(path)?;
    let is_usable =
        |certificate: &CertificateDer<'_>| RootCertStore::empty().add(certificate.clone()).is_ok();
    match CertificateDer::pem_slice_iter(text.as_bytes()).collect::<Result<Vec<_>, _>>() {
        Ok(certificates) if certificates.iter().any(is_usable) => {
            Ok(certificates.iter().map(|certificate| certificate.to_vec()).collect())
        }
        _ => Err(AccessError::BadCertificates(path.to_owned())),
    }
}

pub(super) fn connector(access: &Access) -> Result<TlsConnector, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(match access.authorities.as_slice() {
        [] => rustls_native_certs::load_native_certs().certs,
        chosen => chosen.iter().cloned().map(CertificateDer::from).collect(),
    });
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    let config = ClientConfig::builder_with_provider(provider).with_safe_default_protocol_versions()?;
    Ok(Arc::new(config.with_root_certificates(roots).with_no_client_auth()).into())
}
