//! Which sets of a class are copies or near-copies of each other.
//!
//! A copy that stays in training while its original is held out would make every estimate and threshold
//! far too hopeful.

use crate::linalg::evenly;
use crate::{Matrix, Real};

/// The frames, evenly spaced, by which two sets are compared.
const FRAMES: usize = 16;
/// The length that those frames are hashed down to. Distances then keep to within about an eighth.
const LENGTH: usize = 32;
/// Two sets are near-copies under this share of the distance between two usual sets of their class. Two takes
/// of a spoken digit by one speaker are over a third of it apart.
const NEAR: f32 = 0.25;
/// They are copies under this share of their own length too, even if the class holds nothing else.
const SAME: f32 = 0.02;
/// With fewer values than this, sets are often near each other by chance.
const ENOUGH_VALUES: usize = 16;
/// Copies have about the same level, so a set is compared with no more originals before it than this.
const WINDOW: usize = 512;

/// A set's standardised frames, summed with pseudo-random signs into a few values.
pub(super) struct Sketch {
    values: [f32; LENGTH],
    /// The squared length of the frames about their mean.
    variation: f32,
    is_telling: bool,
}

impl Sketch {
    /// Sketches a set, given a function that returns some of its rows, standardised.
    pub fn of(frames: &Matrix, standardised: impl Fn(&mut dyn Iterator<Item = usize>) -> Matrix) -> Self {
        let sampled =
            standardised(&mut (0..FRAMES).map(|index| (2 * index + 1) * frames.count() / (2 * FRAMES)));
        let (mut values, mut rng) = ([0.0; LENGTH], fastrand::Rng::with_seed(0));
        for run in sampled.values().chunks(LENGTH) {
            let signs = rng.u32(..);
            for (bit, (sum, &value)) in values.iter_mut().zip(run).enumerate() {
                *sum += f32::from_bits(value.to_bits() ^ (signs >> bit << 31));
            }
        }
        let deviations = crate::linalg::deviations(sampled.rows(), &[]);
        let variation = f32::dot(deviations.values(), deviations.values());
        Self { values, variation, is_telling: frames.values().len() >= ENOUGH_VALUES }
    }

    fn squared_distance(&self, other: &Self) -> f32 {
        let differences: [f32; LENGTH] =
            std::array::from_fn(|index| self.values[index] - other.values[index]);
        f32::dot(&differences, &differences)
    }
}

/// Returns, for each set of a class in order of level, the index of its original. That is its own, if it is one.
pub(super) fn originals(sketches: &[&Sketch]) -> Vec<usize> {
    /// Enough sets to find the usual distance.
    const SAMPLE: usize = 48;
    let sample: Vec<_> = evenly(sketches.len(), SAMPLE).map(|index| sketches[index]).collect();
    let pairs = sample
        .iter()
        .enumerate()
        .flat_map(|(index, a)| sample[..index].iter().map(|b| a.squared_distance(b)));
    let mut distances: Vec<f32> = pairs.collect();
    distances.sort_unstable_by(f32::total_cmp);
    // The upper quartile is still between strangers where most of a class copies one set.
    let usual = distances.get(distances.len() * 3 / 4).copied().unwrap_or(0.0);

    let mut found: Vec<usize> = Vec::new();
    let original = |(index, sketch): (usize, &&Sketch)| {
        let near = if sketch.is_telling { NEAR * NEAR * usual } else { 0.0 };
        let radius = near.max(SAME * SAME * sketch.variation);
        let is_near = |&&other: &&usize| sketch.squared_distance(sketches[other]) <= radius;
        found.iter().rev().take(WINDOW).find(is_near).copied().unwrap_or_else(|| {
            found.push(index);
            index
        })
    };
    sketches.iter().enumerate().map(original).collect()
}
