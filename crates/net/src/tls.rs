//! The server's certificate.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, PoisonError, RwLock};

use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio_rustls::TlsAcceptor;
use tokio_rustls::rustls::ServerConfig;
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};

use crate::Error;

/// What TLS adds to a connection at worst: a handshake message or a record in, and [`SEND_BUFFER`] out.
pub(crate) const CONNECTION_BYTES: usize = 88 * 1024;
const SEND_BUFFER: usize = 16 * 1024;

/// A certificate chain and its key, from PEM files. Clones share one [`reload`](Self::reload).
#[derive(Clone)]
pub struct Tls {
    certificate: PathBuf,
    key: PathBuf,
    acceptor: Arc<RwLock<TlsAcceptor>>,
}

impl Tls {
    /// Reads the chain, the server's own certificate first, and its private key.
    pub fn load(certificate: &Path, key: &Path) -> Result<Self, Error> {
        let acceptor = Arc::new(RwLock::new(read_acceptor(certificate, key)?));
        Ok(Self { certificate: certificate.to_owned(), key: key.to_owned(), acceptor })
    }

    /// Reads both files again, for new connections. After an error the old certificate stays in use.
    pub fn reload(&self) -> Result<(), Error> {
        let acceptor = read_acceptor(&self.certificate, &self.key)?;
        *self.acceptor.write().unwrap_or_else(PoisonError::into_inner) = acceptor;
        Ok(())
    }

    /// Shakes hands with a client. The caller decides how long that may take.
    pub(crate) async fn accept(
        &self,
        stream: TcpStream,
    ) -> io::Result<impl AsyncRead + AsyncWrite + Send + Unpin + use<>> {
        let acceptor = self.acceptor.read().unwrap_or_else(PoisonError::into_inner).clone();
        acceptor.accept_with(stream, |session| session.set_buffer_limit(Some(SEND_BUFFER))).await
    }
}

/// Whether the client begins with a TLS handshake.
pub(crate) async fn begins(socket: &TcpStream) -> io::Result<bool> {
    const HANDSHAKE: u8 = 0x16;
    let mut first = [0];
    socket.peek(&mut first).await.map(|_| first == [HANDSHAKE])
}

fn read_acceptor(certificate: &Path, key: &Path) -> Result<TlsAcceptor, Error> {
    let chain = read_pem(certificate, "certificate", |text| {
        let chain: Vec<_> = CertificateDer::pem_slice_iter(text).collect::<Result<_, _>>()?;
        if chain.is_empty() { Err(pem::Error::NoItemsFound) } else { Ok(chain) }
    })?;
    let private = read_pem(key, "unencrypted private key", PrivateKeyDer::from_pem_slice)?;
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but builds without CMake")]
    let provider = tokio_rustls::rustls::crypto::ring::default_provider();
    let config = ServerConfig::builder_with_provider(Arc::new(provider))
        .with_safe_default_protocol_versions()
        .and_then(|builder| builder.with_no_client_auth().with_single_cert(chain, private));
    let misfit = |error| Error::file(key, format!("cannot be used with {}: {error}", certificate.display()));
    Ok(Arc::new(config.map_err(misfit)?).into())
}

fn read_pem<T>(path: &Path, what: &str, parse: fn(&[u8]) -> Result<T, pem::Error>) -> Result<T, Error> {
    // Neither an encoding nor the parser's own message, which may quote a line of the key, would help.
    let not_pem = || Error::file(path, format!("holds no {what} in PEM form"));
    let text = hexabang_records::read_text(path, None);
    let text = text.map_err(|error| error.undecodable().map_or(error.into(), |_| not_pem()))?;
    parse(text.as_bytes()).map_err(|_| not_pem())
}
