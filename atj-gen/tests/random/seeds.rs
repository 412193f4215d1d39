//! The seeds of a random test.

use std::ops::Range;

/// The `quick` ones, unless `AIJ_FUZZ=FIRST..LAST` asks for others.
pub fn seeds(quick: Range<u64>) -> Range<u64> {
    let Ok(seeds) = std::env::var("AIJ_FUZZ") else { return quick };
    let (first, last) = seeds.split_once("..").expect("AIJ_FUZZ is FIRST..LAST");
    first.parse().unwrap()..last.parse().unwrap()
}
