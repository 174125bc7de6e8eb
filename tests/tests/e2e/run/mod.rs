//! `run`, on services that are started as they ship.

#[cfg(unix)]
mod bad_services;
mod bulletin;
mod invoicing;
mod lockers;
#[cfg(unix)]
mod misbehaving;
mod notes;
mod record;
#[cfg(unix)]
mod safety;
mod shortener;
