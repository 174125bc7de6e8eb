//! The service's port: choosing one, and learning from the system who listens on it.

use std::collections::BTreeSet;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, TcpListener};

use listeners::{Protocol, SocketState};

const LOOPBACK: [IpAddr; 2] = [
    IpAddr::V4(Ipv4Addr::LOCALHOST),
    IpAddr::V6(Ipv6Addr::LOCALHOST),
];

/// A port that nothing listens on.
pub fn free() -> io::Result<u16> {
    Ok(TcpListener::bind((LOOPBACK[0], 0))?.local_addr()?.port())
}

/// Found by binding, since a connection would reach a process that we did not start.
pub fn is_taken(port: u16) -> bool {
    LOOPBACK.into_iter().any(|ip| {
        TcpListener::bind((ip, port)).is_err_and(|error| error.kind() == io::ErrorKind::AddrInUse)
    })
}

/// The TCP sockets that listen on this machine.
#[derive(Default)]
pub struct Listening {
    /// Those of the service.
    pub ours: BTreeSet<SocketAddr>,
    others: BTreeSet<SocketAddr>,
}

impl Listening {
    /// `processes` gives the ids of the service's processes.
    pub fn now(processes: impl FnOnce() -> BTreeSet<u32>) -> io::Result<Self> {
        let sockets = listeners::get_all().map_err(|error| io::Error::other(error.to_string()))?;
        // Asked second, so that it knows every process that had a socket.
        let processes = processes();
        let mut listening = Self::default();
        for found in sockets {
            if found.protocol != Protocol::TCP || found.state != SocketState::Listen {
                continue;
            }
            if processes.contains(&found.process.pid) {
                listening.ours.insert(found.socket);
            } else {
                listening.others.insert(found.socket);
            }
        }
        Ok(listening)
    }

    /// The loopback address at which this port leads to the service, and to nothing else.
    pub fn address(&self, port: u16) -> Option<SocketAddr> {
        let on_port = |socket: &&SocketAddr| socket.port() == port;
        if self.others.iter().any(|socket| on_port(&socket)) {
            return None;
        }
        self.ours.iter().filter(on_port).find_map(|socket| {
            let ip = match socket.ip() {
                ip if ip.is_unspecified() => LOOPBACK[usize::from(ip.is_ipv6())],
                ip => ip,
            };
            ip.is_loopback().then_some(SocketAddr::new(ip, port))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn address(ours: &[&str], others: &[&str]) -> Option<String> {
        let parse = |sockets: &[&str]| sockets.iter().map(|text| text.parse().unwrap()).collect();
        let (ours, others) = (parse(ours), parse(others));
        let address = Listening { ours, others }.address(80);
        address.map(|address| address.to_string())
    }

    #[test]
    fn the_address_is_always_loopback() {
        assert_eq!(address(&["0.0.0.0:80"], &[]).unwrap(), "127.0.0.1:80");
        assert_eq!(address(&["[::]:80"], &[]).unwrap(), "[::1]:80");
        assert_eq!(address(&["192.0.2.1:80"], &[]), None);
        assert_eq!(address(&["127.0.0.1:81"], &[]), None);
    }

    #[test]
    fn a_port_that_another_process_shares_is_not_used() {
        assert_eq!(address(&[], &["127.0.0.1:80"]), None);
        assert_eq!(address(&["0.0.0.0:80"], &["127.0.0.1:80"]), None);
    }
}
