//! Waiting for something to happen, until a time limit.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Makes every start, under way or to come, fail at once. For a handler of Ctrl-C to call.
pub fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) fn is_interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

/// The first thing that `look` sees within the limit. Looks often at first.
pub(crate) fn until<T>(limit: Duration, mut look: impl FnMut() -> Option<T>) -> Option<T> {
    let start = Instant::now();
    loop {
        let seen = look();
        if seen.is_some() || start.elapsed() >= limit {
            return seen;
        }
        let pause = start.elapsed() / 8;
        thread::sleep(pause.clamp(Duration::from_millis(2), Duration::from_millis(200)));
    }
}
