//! What the service writes to its standard output and error. Only the latest part is kept.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::process::Command;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

const KEPT_BYTES: usize = 4 << 20;
const SHOWN_LINES: usize = 30;
const SHOWN_CHARACTERS: usize = 400;

/// No UTF-8 holds this byte. Once it has come through the pipe, so has all that was written before.
const PROBE: u8 = 0xFF;

/// A pipe for any number of processes to write to, and the end of what came through it.
pub struct Log {
    writer: Mutex<PipeWriter>,
    received: Arc<(Mutex<Received>, Condvar)>,
}

#[derive(Default)]
struct Received {
    latest: VecDeque<u8>,
    total: u64,
    probes: u64,
}

impl Log {
    pub fn new() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        let received = Arc::default();
        let shared = Arc::clone(&received);
        thread::spawn(move || receive(reader, &shared));
        let writer = Mutex::new(writer);
        Ok(Self { writer, received })
    }

    /// Sends the command's output here.
    pub fn capture(&self, command: &mut Command) -> io::Result<()> {
        let writer = self.writer.lock().unwrap();
        command.stdout(writer.try_clone()?);
        command.stderr(writer.try_clone()?);
        Ok(())
    }

    /// How many bytes have been written so far.
    pub fn position(&self) -> u64 {
        self.read(|received| received.total)
    }

    /// What is left of all that was written from `position` on, without colour codes.
    pub fn since(&self, position: u64) -> String {
        let bytes: Vec<_> = self.read(|Received { latest, total, .. }| {
            let wanted = total.saturating_sub(position).min(latest.len() as u64);
            let start = latest.len() - wanted as usize;
            latest.range(start..).copied().collect()
        });
        strip_ansi_escapes::strip_str(String::from_utf8_lossy(&bytes))
    }

    /// A handler logs before it answers, and whoever has the answer must find those lines.
    fn read<T>(&self, look: impl FnOnce(&Received) -> T) -> T {
        let (received, changed) = &*self.received;
        let mut writer = self.writer.lock().unwrap();
        let before = received.lock().unwrap().probes;
        _ = writer.write_all(&[PROBE]);
        let is_behind = |received: &mut Received| received.probes == before;
        let (received, _) = changed
            .wait_timeout_while(received.lock().unwrap(), Duration::from_secs(5), is_behind)
            .unwrap();
        look(&received)
    }
}

fn receive(mut reader: PipeReader, (received, changed): &(Mutex<Received>, Condvar)) {
    let mut buffer = vec![0; 64 << 10];
    loop {
        let length = match reader.read(&mut buffer) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return,
            Ok(length) => length,
        };
        let mut received = received.lock().unwrap();
        for (index, text) in buffer[..length].split(|&byte| byte == PROBE).enumerate() {
            received.probes += u64::from(index > 0);
            received.total += text.len() as u64;
            received.latest.extend(text);
        }
        let excess = received.latest.len().saturating_sub(KEPT_BYTES);
        received.latest.drain(..excess);
        changed.notify_all();
    }
}

/// A message, with the last lines of a log below it.
pub fn with_end_of(message: &str, log: &str) -> String {
    let lines: Vec<_> = log.trim_end().lines().collect();
    let mut text = message.to_owned();
    for line in &lines[lines.len().saturating_sub(SHOWN_LINES)..] {
        text.push_str("\n  | ");
        text.extend(line.chars().take(SHOWN_CHARACTERS));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    fn write(log: &Log, text: &str) {
        let mut writer = log.writer.lock().unwrap();
        writer.write_all(text.as_bytes()).unwrap();
    }

    #[test]
    fn what_was_just_written_is_there_without_its_colour() {
        let log = Log::new().unwrap();
        for round in 0..200 {
            let position = log.position();
            write(&log, &format!("\x1b[31mé {round}\x1b[0m\n"));
            assert_eq!(log.since(position), format!("é {round}\n"));
        }
    }

    #[test]
    fn only_the_end_of_a_flood_is_kept() {
        let log = Log::new().unwrap();
        write(&log, &"x".repeat(2 * KEPT_BYTES));
        write(&log, "end");
        assert_eq!(log.position(), 2 * KEPT_BYTES as u64 + 3);
        assert_eq!(log.read(|received| received.latest.len()), KEPT_BYTES);
        assert_eq!(log.since(log.position() - 4), "xend");
    }
}
