//! Opening ports.

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::time::Duration;

use socket2::{Domain, Socket, TcpKeepalive, Type};
use tokio::net::TcpListener;

use crate::Error;

/// Connections that may wait to be accepted. The usual 128 drops a class that connects all at once.
const BACKLOG: i32 = 4096;

/// The kernel's buffer each way. Left alone it grows to megabytes for a client that never reads.
const SOCKET_BUFFER: usize = 64 * 1024;

/// The silence after which the kernel checks that an idle client still exists.
const KEEPALIVE: Duration = Duration::from_secs(120);

/// Listens on `port` at each of `addresses`. With none, listens on this machine's loopback: IPv4, and
/// IPv6 where there is one. Port 0 picks a port that is free at all of them. Call it inside a runtime.
pub fn listen(addresses: &[IpAddr], port: u16) -> Result<Vec<TcpListener>, Error> {
    let loopback = [Ipv4Addr::LOCALHOST.into(), Ipv6Addr::LOCALHOST.into()];
    let mut retries = if port == 0 { 8 } else { 0 };
    loop {
        let result = match addresses {
            [] => listen_at_all(&loopback, port).or_else(|error| match error {
                Error::Listen { address, source }
                    if address.is_ipv6() && source.kind() != ErrorKind::AddrInUse =>
                {
                    listen_at_all(&loopback[..1], port)
                }
                error => Err(error),
            }),
            _ => listen_at_all(addresses, port),
        };
        if result.is_ok() || retries == 0 {
            return result;
        }
        retries -= 1;
    }
}

fn listen_at_all(addresses: &[IpAddr], mut port: u16) -> Result<Vec<TcpListener>, Error> {
    // Alone, `::` serves IPv4 too; beside an IPv4 address it must not claim that one's port.
    let only_v6 = addresses.iter().any(IpAddr::is_ipv4);
    let mut listeners = Vec::new();
    for &ip in addresses {
        let address = SocketAddr::new(ip, port);
        let failed = |source| Error::Listen { address, source };
        let listener = bind(address, only_v6).map_err(failed)?;
        port = listener.local_addr().map_err(failed)?.port();
        listeners.push(listener);
    }
    Ok(listeners)
}

/// Accepted connections inherit the options that are set here.
fn bind(address: SocketAddr, only_v6: bool) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    if address.is_ipv6() {
        socket.set_only_v6(only_v6)?;
    }
    // On Windows this option would let two servers share a port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.set_send_buffer_size(SOCKET_BUFFER)?;
    socket.set_recv_buffer_size(SOCKET_BUFFER)?;
    socket.set_tcp_keepalive(&TcpKeepalive::new().with_time(KEEPALIVE))?;
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    TcpListener::from_std(socket.into())
}
