//! The service under test: its build, its process, and the connection to it.
//!
//! [`Program::build`] makes what `[service]` describes, and [`Program::start`] gives a [`Running`]
//! service. Requests go only to a loopback port on which that process, or one that it started,
//! listens. The processes and their folder go when the value is dropped, or when ours ends.

mod build;
mod client;
mod connection;
mod dead_end;
mod files;
mod folder;
mod log;
mod os;
mod port;
mod process;
mod program;
mod running;
mod starter;
mod wait;

pub use self::build::binaries;
pub use self::client::{Limits, SendError};
pub use self::program::Program;
pub use self::running::Running;
pub use self::starter::starter_table;
pub use self::wait::interrupt;
