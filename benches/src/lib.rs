//! Shared pieces of the benchmarks.

pub mod data;
pub mod interfaces;
pub mod stage;

use std::hint::black_box;
use std::time::Instant;

/// Repeats `work` for about `seconds`, at least once. Returns its quickest time and its last result.
pub fn quickest<R>(seconds: f64, mut work: impl FnMut() -> R) -> (f64, R) {
    let (begun, mut best) = (Instant::now(), f64::INFINITY);
    loop {
        let start = Instant::now();
        let result = black_box(work());
        best = best.min(start.elapsed().as_secs_f64());
        if begun.elapsed().as_secs_f64() >= seconds {
            return (best, result);
        }
    }
}
