//! One machine's share of the tests.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// Share `number` of `count`, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Partition {
    pub(crate) number: usize,
    pub(crate) count: usize,
}

impl Partition {
    /// All of the tests.
    pub const WHOLE: Self = Self {
        number: 1,
        count: 1,
    };

    /// Dealt in turn, so that slow neighbours are spread out.
    pub fn share<T>(self, all: Vec<T>) -> impl Iterator<Item = T> {
        all.into_iter().skip(self.number - 1).step_by(self.count)
    }
}

impl FromStr for Partition {
    type Err = &'static str;

    /// Also takes nextest's spellings, such as `hash:1/3`.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let bare = ["count:", "hash:", "slice:"]
            .iter()
            .find_map(|way| text.strip_prefix(way));
        let parse = || {
            let (number, count) = bare.unwrap_or(text).split_once('/')?;
            Some(Self {
                number: number.parse().ok()?,
                count: count.parse().ok()?,
            })
        };
        parse()
            .filter(|share| (1..=share.count).contains(&share.number))
            .ok_or("expected M/N with M from 1 to N, such as 1/3")
    }
}

impl fmt::Display for Partition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_hold_each_item_once() {
        let share =
            |text: &str| Vec::from_iter(text.parse::<Partition>().unwrap().share(vec![1, 2, 3]));
        assert_eq!([share("1/2"), share("hash:2/2")], [vec![1, 3], vec![2]]);
        for bad in ["0/2", "3/2", "1/0", "1", "mod:1/2"] {
            assert!(bad.parse::<Partition>().is_err(), "{bad}");
        }
    }
}
