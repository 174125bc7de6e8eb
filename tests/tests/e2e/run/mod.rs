//! `run`, on services that are started as they ship.

#[cfg(unix)]
mod bad_services;
#[cfg(unix)]
mod misbehaving;
#[cfg(unix)]
mod safety;
mod invoicing;
mod notes;
mod record;
