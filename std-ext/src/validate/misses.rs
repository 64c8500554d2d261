//! How often a search for cone angles ends at a local optimum that is not the global one.

use proptest::strategy::ValueTree;
use rayon::prelude::*;

use super::check::{close, cosine_tolerance};
use super::runner::case;
use super::strategies::cone_pairs;
use super::{Suite, oracle};
use crate::Result;
use crate::cone::{Comparer, Search};

/// How one search fared against the oracle, in `f64`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Misses {
    /// The pairs that determine their angles. The others are not counted.
    pub pairs: u32,
    /// Those whose first cosine it missed by more than rounding.
    pub first: u32,
    /// Those where it missed any cosine.
    pub any: u32,
}

impl Suite {
    /// Counts each search's misses on synthetic cones of so many `generators`, in two to four times as
    /// many dimensions. Each further generator makes the oracle about five times slower.
    pub fn misses<const N: usize>(self, generators: usize, searches: [Search; N]) -> Result<[Misses; N]> {
        let pairs = cone_pairs::<f64>(generators..=generators, 2 * generators..=4 * generators);
        let one = |index| {
            let pair = case(&pairs, self.seed, index).current();
            let exact = oracle::angles(pair.a.rows(), pair.b.rows())?;
            let mut counts = [Misses::default(); N];
            let Some(bound) = cosine_tolerance::<f64>(&exact) else { return Ok(counts) };
            for (counts, search) in counts.iter_mut().zip(searches) {
                let found = Comparer::new(search).angles(&pair.a, &pair.b)?.cosines;
                let missed = |found, exact| close("a cosine", found, exact, bound).is_err().into();
                let [first, best] = [&found, &exact.cosines].map(|all| all.get(..1).unwrap_or_default());
                *counts =
                    Misses { pairs: 1, first: missed(first, best), any: missed(&found, &exact.cosines) };
            }
            Ok(counts)
        };
        let sum = |a: [Misses; N], b: [Misses; N]| Ok(std::array::from_fn(|index| a[index].and(b[index])));
        (0..self.cases).into_par_iter().map(one).try_reduce(|| [Misses::default(); N], sum)
    }
}

impl Misses {
    fn and(self, other: Self) -> Self {
        Self { pairs: self.pairs + other.pairs, first: self.first + other.first, any: self.any + other.any }
    }
}
