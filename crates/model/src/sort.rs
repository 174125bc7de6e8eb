//! A stable sort that is compiled once.
//!
//! The standard one is compiled anew for each call, which was a tenth of all that users compile.

use std::cmp::Ordering;

/// The stable sorts of slices, for the crates that the harness is made of.
pub trait Order<T> {
    /// As `sort_by`.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    /// As `sort_by_key`.
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|one, other| key(one).cmp(&key(other)));
    }

    /// As `sort`.
    fn order(&mut self)
    where
        T: Ord,
    {
        self.order_by(T::cmp);
    }
}

impl<T> Order<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let swaps = swaps(self.len(), &|one, other| compare(&self[one], &self[other]));
        for (one, other) in swaps {
            self.swap(one, other);
        }
    }
}

/// The swaps that put the items with these indices in order.
fn swaps(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<(usize, usize)> {
    let mut sources = Vec::from_iter(0..length);
    sources.sort_by(|&one, &other| compare(one, other));
    let mut swaps = Vec::new();
    for start in 0..length {
        let mut place = start;
        while sources[place] != start {
            swaps.push((place, sources[place]));
            place = std::mem::replace(&mut sources[place], place);
        }
        sources[place] = place;
    }
    swaps
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_agrees_with_the_standard_sort_on_every_short_list() {
        for length in 0..=5 {
            for digits in 0..5_u32.pow(length) {
                let item = |place| (digits / 5_u32.pow(place) % 5, place);
                let mut ours = Vec::from_iter((0..length).map(item));
                let mut standard = ours.clone();
                ours.order_by_key(|&(key, _)| key);
                standard.sort_by_key(|&(key, _)| key);
                assert_eq!(ours, standard);
            }
        }
    }
}
