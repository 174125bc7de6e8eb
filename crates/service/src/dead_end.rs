//! The proxy that the service is told to use. It forwards nothing.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;

/// A loopback port of our own, which closes every connection.
pub struct DeadEnd {
    address: SocketAddr,
    calls: Arc<AtomicU64>,
}

impl DeadEnd {
    pub fn new() -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let address = listener.local_addr()?;
        let calls = Arc::new(AtomicU64::new(0));
        let counter = Arc::downgrade(&calls);
        thread::spawn(move || {
            for _connection in listener.incoming() {
                let Some(calls) = counter.upgrade() else {
                    return;
                };
                calls.fetch_add(1, Ordering::SeqCst);
            }
        });
        Ok(Self { address, calls })
    }

    /// The variables that send all but loopback here. Clients differ in the case that they read.
    pub fn variables(&self) -> impl Iterator<Item = (String, String)> {
        let url = format!("http://{}", self.address);
        let variables = [
            ("HTTP_PROXY", url.clone()),
            ("HTTPS_PROXY", url.clone()),
            ("ALL_PROXY", url),
            ("NO_PROXY", "localhost,127.0.0.1,::1".to_owned()),
        ];
        variables
            .into_iter()
            .flat_map(|(name, value)| [(name.to_lowercase(), value.clone()), (name.into(), value)])
    }

    /// How many connections it has closed.
    pub fn calls(&self) -> u64 {
        self.calls.load(Ordering::SeqCst)
    }
}

impl Drop for DeadEnd {
    fn drop(&mut self) {
        // The thread ends at the first connection after its counter has gone.
        self.calls = Arc::default();
        _ = TcpStream::connect(self.address);
    }
}
