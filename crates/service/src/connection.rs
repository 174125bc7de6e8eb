//! The client's connections. They go to one address whatever the URL, and stop sending once the
//! service has answered, which ureq's own do not: it would lose the refusal of a large body.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::{Duration, Instant};

use ureq::Error;
use ureq::config::Config;
use ureq::http::Uri;
use ureq::unversioned::resolver::{ResolvedSocketAddrs, Resolver};
use ureq::unversioned::transport::{
    Buffers, ConnectionDetails, Connector, LazyBuffers, NextTimeout, Transport,
};

/// How long a write may block before we look for an answer.
const WRITE_PATIENCE: Duration = Duration::from_millis(50);

/// The only address that the client connects to.
#[derive(Clone, Copy, Debug)]
pub struct Only(pub SocketAddr);

impl Resolver for Only {
    fn resolve(&self, _: &Uri, _: &Config, _: NextTimeout) -> Result<ResolvedSocketAddrs, Error> {
        let mut addresses = self.empty();
        addresses.push(self.0);
        Ok(addresses)
    }
}

impl Connector for Only {
    type Out = Connection;

    fn connect(
        &self,
        details: &ConnectionDetails,
        _: Option<()>,
    ) -> Result<Option<Connection>, Error> {
        let stream = TcpStream::connect_timeout(&self.0, *details.timeout.after)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(WRITE_PATIENCE))?;
        let config = details.config;
        Ok(Some(Connection {
            stream,
            buffers: LazyBuffers::new(config.input_buffer_size(), config.output_buffer_size()),
            is_refused: false,
        }))
    }
}

#[derive(Debug)]
pub struct Connection {
    stream: TcpStream,
    buffers: LazyBuffers,
    /// Whether the service has stopped reading the request.
    is_refused: bool,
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

impl Transport for Connection {
    fn buffers(&mut self) -> &mut dyn Buffers {
        &mut self.buffers
    }

    fn transmit_output(&mut self, amount: usize, timeout: NextTimeout) -> Result<(), Error> {
        let start = Instant::now();
        let mut rest = &self.buffers.output()[..amount];
        while !rest.is_empty() && !self.is_refused {
            time_left(timeout, start)?;
            match self.stream.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(error) if only_took_long(&error) => self.is_refused = !is_silent(&self.stream)?,
                Err(_) => self.is_refused = true,
            }
        }
        Ok(())
    }

    fn await_input(&mut self, timeout: NextTimeout) -> Result<bool, Error> {
        let start = Instant::now();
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
