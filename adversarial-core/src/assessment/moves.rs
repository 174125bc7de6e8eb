//! Telling a moved operation from one that went and another that came.

use rustc_hash::FxHashMap;

use super::lookup::suffixes;

/// Pairs each path that vanished with one that appeared, where exactly one of each has the name.
///
/// Where several share a name, a longer suffix may still tell them apart, as when a module that
/// holds `users::list` and `teams::list` is moved whole.
pub(super) fn follow<'old, 'new>(
    vanished: impl IntoIterator<Item = &'old str>,
    appeared: impl IntoIterator<Item = &'new str>,
) -> FxHashMap<&'old str, &'new str> {
    let (vanished, appeared) = (by_suffix(vanished), by_suffix(appeared));
    let pair =
        |(suffix, old): (&&str, &Option<&'old str>)| Some(((*old)?, (*appeared.get(suffix)?)?));
    vanished.iter().filter_map(pair).collect()
}

/// Every suffix, with the path that has it. `None` where several do.
fn by_suffix<'a>(paths: impl IntoIterator<Item = &'a str>) -> FxHashMap<&'a str, Option<&'a str>> {
    let mut owners = FxHashMap::default();
    for path in paths {
        for suffix in suffixes(path) {
            owners
                .entry(suffix)
                .and_modify(|owner| *owner = None)
                .or_insert(Some(path));
        }
    }
    owners
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_that_is_unique_on_both_sides_is_followed() {
        assert_eq!(
            follow(["a::list"], ["b::list", "b::get"])["a::list"],
            "b::list"
        );
        assert!(follow(["a::list"], ["b::list", "c::list"]).is_empty());
        assert!(follow(["a::list", "b::list"], ["c::list"]).is_empty());
    }

    #[test]
    fn a_module_that_moves_whole_keeps_its_namesakes_apart() {
        let moves = follow(["a::x::list", "a::y::list"], ["b::y::list", "b::x::list"]);
        assert_eq!(
            (moves["a::x::list"], moves["a::y::list"]),
            ("b::x::list", "b::y::list")
        );
    }
}
