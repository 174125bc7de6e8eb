//! Work on all threads.
//!
//! Rayon's iterators are compiled anew for each chain of them, which was a tenth of all that users
//! compile. This is the one thing that we need of them, on rayon's own scheduler.

pub use rayon_core::{ThreadPoolBuilder, join, spawn};

/// What `job` gives for each item, in the order of the items.
pub fn map<I: Send, T: Send>(
    items: impl IntoIterator<Item = I>,
    job: impl Fn(I) -> T + Sync,
) -> Vec<T> {
    let mut slots = Vec::new();
    for item in items {
        slots.push((Some(item), None));
    }
    fill(&mut slots, &job);
    let mut results = Vec::with_capacity(slots.len());
    for (_, result) in slots {
        results.push(result.expect("each slot was filled"));
    }
    results
}

/// All that `job` gives for each item, in the order of the items.
pub fn flat_map<I: Send, T: Send, Many: IntoIterator<Item = T>>(
    items: impl IntoIterator<Item = I>,
    job: impl Fn(I) -> Many + Sync,
) -> Vec<T> {
    let mut all = Vec::new();
    for mut some in map(items, |item| Vec::from_iter(job(item))) {
        all.append(&mut some);
    }
    all
}

fn fill<I: Send, T: Send>(slots: &mut [(Option<I>, Option<T>)], job: &(dyn Fn(I) -> T + Sync)) {
    match slots {
        [] => {}
        [(item, result)] => *result = item.take().map(job),
        _ => {
            let (left, right) = slots.split_at_mut(slots.len() / 2);
            both(&mut || fill(left, job), &mut || fill(right, job));
        }
    }
}

/// Not generic, so that the scheduler is compiled once.
fn both(left: &mut (dyn FnMut() + Send), right: &mut (dyn FnMut() + Send)) {
    join(left, right);
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_their_items() {
        for length in [0, 1, 2, 1000] {
            let expected = Vec::from_iter((0..length).flat_map(|number| 0..number % 3));
            assert_eq!(super::flat_map(0..length, |number| 0..number % 3), expected);
        }
    }
}
