//! What is done to a frame before it joins a cone: pool, standardise, lift.

use crate::math::slice::Slice;
use crate::spec::View;
use crate::{Element, Real, Sample};

/// Brings frames to the scale of a view's cone.
///
/// Adjacent features are weighted and summed, each sum is shifted and scaled, and a constant is appended. The constant
/// lets a frame's length survive normalisation, and makes silence a direction like any other.
#[derive(Clone, Copy, Debug)]
pub struct Normaliser<'a> {
    pool: usize,
    pooled: usize,
    lift: f32,
    offsets: &'a [[u8; 4]],
    scales: &'a [[u8; 4]],
    weights: Option<&'a [[u8; 4]]>,
}

impl<'a> Normaliser<'a> {
    /// Returns the normaliser of a view, given its table of offsets, scales and weights, which may be empty.
    #[inline]
    pub fn new(view: &View, table: &'a [u8]) -> Self {
        let (pool, pooled) = (view.front_end.pool(), view.front_end.outputs());
        let (offsets, rest) = table.as_chunks().0.cut(pooled);
        let (scales, weights) = rest.cut(pooled);
        let weights = view.normalisation.weighted.then_some(weights);
        Self { pool, pooled, lift: view.normalisation.lift.unwrap_or(0.0), offsets, scales, weights }
    }

    /// Writes the frame's new values to `out`.
    #[inline(always)]
    pub fn apply<T: Real, S: Sample<T>>(&self, frame: &[S], out: &mut [T]) {
        let (values, constant) = out.split_at_mut(self.pooled.min(out.len()));
        if let Some(weights) = self.weights {
            let groups = frame.chunks(self.pool.max(1)).zip(weights.chunks(self.pool.max(1)));
            self.standardise(groups.map(weighted_sum), values);
        } else if self.pool == 1 {
            self.standardise(frame.iter().map(|value| value.to_real()), values);
        } else {
            self.standardise(frame.chunks(self.pool.max(1)).map(sum), values);
        }
        constant.fill(T::from_f32(self.lift));
    }

    #[inline(always)]
    fn standardise<T: Real>(&self, values: impl Iterator<Item = T>, out: &mut [T]) {
        let pairs = out.iter_mut().zip(values);
        if self.offsets.is_empty() {
            return pairs.for_each(|(to, value)| *to = value);
        }
        for (((to, value), offset), scale) in pairs.zip(self.offsets).zip(self.scales) {
            *to = (value - offset.value()) * scale.value();
        }
    }
}

/// Three terms a turn, which is the whole of the usual group.
#[inline(always)]
fn weighted_sum<T: Real, S: Sample<T>>((group, weights): (&[S], &[[u8; 4]])) -> T {
    let (mut group, mut weights, mut sum) = (group, weights, T::zero());
    while let ([a, b, c, values @ ..], [p, q, r, others @ ..]) = (group, weights) {
        sum += a.to_real() * p.value() + b.to_real() * q.value() + c.to_real() * r.value();
        (group, weights) = (values, others);
    }
    group.iter().zip(weights).fold(sum, |sum, (value, weight)| sum + value.to_real() * weight.value())
}

/// Two terms a turn, since a group is short and a turn costs more than a term.
#[inline(always)]
fn sum<T: Real, S: Sample<T>>(group: &[S]) -> T {
    let (pairs, odd) = group.as_chunks();
    let first = odd.first().map_or(T::zero(), |value| value.to_real());
    pairs.iter().fold(first, |sum, [a, b]| sum + a.to_real() + b.to_real())
}
