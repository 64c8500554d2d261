//! What is done to a frame before it joins a cone: pool, standardise, lift.

use crate::model::Header;
use crate::{Element, Error, Real, Result, Sample, Stream};

/// What is done to a frame before it joins a cone.
///
/// Adjacent features are summed, each sum is shifted and scaled, and a constant is appended. The constant
/// lets a frame's length survive normalisation, and makes silence a direction like any other.
#[derive(Clone, Copy, Debug)]
pub struct Front<'a> {
    features: usize,
    pool: usize,
    pooled: usize,
    lift: f32,
    offsets: &'a [[u8; 4]],
    scales: &'a [[u8; 4]],
}

impl<'a> Front<'a> {
    /// The front that `header` describes. Offsets and scales are little-endian `f32`s, or empty.
    pub fn new(header: &Header, offsets: &'a [[u8; 4]], scales: &'a [[u8; 4]]) -> Self {
        let Header { features, pool, lift, .. } = *header;
        Self { features, pool: pool.max(1), pooled: header.pooled(), lift, offsets, scales }
    }

    /// The values in a frame afterwards.
    pub fn dimension(&self) -> usize {
        self.pooled + usize::from(self.lift != 0.0)
    }

    /// Adds a frame to a stream of that dimension. A refused frame changes nothing.
    pub fn push<T: Real, S: Sample<T>>(&self, frame: &[S], stream: &mut Stream<T>) -> Result<()> {
        if frame.len() != self.features {
            return Err(Error::Dimension { expected: self.features, found: frame.len() });
        }
        let pushed = stream.push_with(
            #[inline(always)]
            |out| self.apply(frame, out),
        );
        // Pooling moves columns, so name the place in the frame as it was given.
        pushed.map_err(|error| match frame.iter().position(|value| !value.to_real().is_finite()) {
            Some(column) => Error::NotFinite { row: 0, column },
            None => error,
        })
    }

    /// Writes the frame's new values to `out`.
    #[inline(always)]
    pub fn apply<T: Real, S: Sample<T>>(&self, frame: &[S], out: &mut [T]) {
        let (values, constant) = out.split_at_mut(self.pooled.min(out.len()));
        if self.pool == 1 {
            self.standardise(frame.iter().map(|value| value.to_real()), values);
        } else {
            self.standardise(frame.chunks(self.pool).map(sum), values);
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

/// Two terms a turn, since a group is short and a turn costs more than a term.
#[inline(always)]
fn sum<T: Real, S: Sample<T>>(group: &[S]) -> T {
    let (pairs, odd) = group.as_chunks();
    let first = odd.first().map_or(T::zero(), |value| value.to_real());
    pairs.iter().fold(first, |sum, [a, b]| sum + a.to_real() + b.to_real())
}
