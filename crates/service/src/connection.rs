//! The client's connections. They go to one address whatever the URL, and stop sending once the
//! service has answered, which ureq's own do not: it would lose the refusal of a large body.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use crossbeam_utils::sync::WaitGroup;
use ureq::Error;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport,
};

use crate::os;

/// How long a write may block before we look for an answer.
const WRITE_PATIENCE: Duration = Duration::from_millis(50);

/// The only address that the client connects to.
#[derive(Clone, Copy, Debug)]
pub struct Only(pub SocketAddr);

/// Connects to that address. With a `race`, the connection keeps the last byte of its request until
/// the others have come as far, so that the service gets them all in the same instant.
#[derive(Debug)]
pub struct Dialer {
    pub address: SocketAddr,
    pub race: Mutex<Option<WaitGroup>>,
}

impl Resolver for Only {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let mut addresses = self.empty();
        addresses.push(self.0);
        Ok(addresses)
    }
}

impl Connector for Dialer {
    type Out = Connection;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Connection>, Error> {
        let stream = TcpStream::connect_timeout(&self.address, *details.timeout.after)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_PATIENCE))?;
        let config = details.config;
        Ok(Some(Connection {
            stream,
            buffers: LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size()),
            is_refused: false,
            race: self
                .race
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .take(),
            kept: None,
        }))
    }
}

#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    buffers: LazyBuffers,
    /// Whether the service has stopped reading the request.
    is_refused: bool,
    race: Option<WaitGroup>,
    /// The last byte so far of a request in a race.
    kept: Option<u8>,
}

/// Whether the service has neither sent anything that we have not read, nor closed its end.
fn is_silent(stream: &TcpStream) -> io::Result<bool> {
    stream.set_nonblocking(true)?;
    let peeked = stream.peek(&mut [0]);
    stream.set_nonblocking(false)?;
    Ok(peeked.is_err_and(|error| error.kind() == ErrorKind::WouldBlock))
}

fn only_took_long(error: &io::Error) -> bool {
    use ErrorKind::{Interrupted, TimedOut, WouldBlock};
    matches!(error.kind(), WouldBlock | TimedOut | Interrupted)
}

fn time_left(timeout: NextTimeout, start: Instant) -> Result<Duration, Error> {
    let left = timeout.after.checked_sub(start.elapsed());
    left.filter(|left| !left.is_zero())
        .ok_or(Error::Timeout(timeout.reason))
}

/// Gives whether the service took all the bytes.
fn write(mut stream: &TcpStream, mut bytes: &[u8], timeout: NextTimeout) -> Result<bool, Error> {
    let start = Instant::now();
    while !bytes.is_empty() {
        time_left(timeout, start)?;
        match stream.write(bytes) {
            Ok(written) => bytes = &bytes[written..],
            Err(error) if only_took_long(&error) && is_silent(stream)? => {}
            Err(_) => return Ok(false),
        }
    }
    Ok(true)
}

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let mut bytes = &self.buffers.output()[..amount];
        let earlier = self.kept.take();
        if self.race.is_some()
            && let Some((last, rest)) = bytes.split_last()
        {
            (self.kept, bytes) = (Some(*last), rest);
        }
        for bytes in [earlier.as_slice(), bytes] {
            self.is_refused = self.is_refused || !write(&self.stream, bytes, timeout)?;
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let start = Instant::now();
        if let Some(race) = self.race.take() {
            race.wait();
            self.transmit_output(0, timeout)?;
        }
        os::acknowledge_at_once(&self.stream);
        loop {
            let left = time_left(timeout, start)?;
            // macOS refuses this on a closed socket, which can still be read and will not block.
            _ = self.stream.set_read_timeout(Some(left));
            match self.stream.read(self.buffers.input_append_buf()) {
                Ok(amount) => {
                    self.buffers.input_appended(amount);
                    return Ok(amount > 0);
                }
                Err(error) if only_took_long(&error) => {}
                Err(error) => return Err(error.into()),
            }
        }
    }

    fn is_open(&mut self) -> bool {
        !self.is_refused && is_silent(&self.stream).unwrap_or(false)
    }
}
