//! A cone built from a stream of frames, in one pass and fixed memory.
//!
//! Each frame joins as a cluster of mass 1. When there is one too many, the pair with the least Ward
//! cost mᵢmⱼ/(mᵢ + mⱼ) · (1 − cos) merges into its mass-weighted mean direction. The clusters' cosines
//! are kept up to date, so a frame costs one inner product a cluster.

use crate::kernels::vectorize;
use crate::math::padding::padded;
use crate::math::slice::Slice;
use crate::subspace::normalize;
use crate::{Error, Need, Real, Result, Rows, Sample, Scratch};

/// A cone that grows from frames, on borrowed memory.
///
/// ```
/// use conekit_core::{Need, Scratch, Stream};
///
/// const NEED: Need = Stream::<f32>::need(2, 2);
/// let (mut reals, mut indices) = ([0.0f32; NEED.reals], [0; NEED.indices]);
/// let mut stream = Stream::new(2, 2, &mut Scratch::new(&mut reals, &mut indices))?;
/// for frame in [[5u8, 0], [0, 3], [9, 0]] {
///     stream.push(&frame)?;
/// }
/// assert_eq!(stream.cone().masses, [2.0, 1.0]);
/// assert_eq!(stream.cone().generators.row(0), [1.0, 0.0]);
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Stream<'a, T> {
    dimension: usize,
    /// One more than the rank: a new frame needs a place before a pair can merge.
    slots: usize,
    /// The number of clusters, and so the slot that the next frame goes to.
    count: usize,
    vectors: &'a mut [T],
    inverse_lengths: &'a mut [T],
    masses: &'a mut [T],
    inverse_masses: &'a mut [T],
    /// A square matrix, of which only the lower triangle is kept.
    cosines: &'a mut [T],
}

/// A squared length within this factor of 1 leaves 14 of `f32`'s 38 decimal orders for the small terms.
const SAFE_SQUARE: f32 = 1e24;
/// A mean of unit vectors with a smaller square has lost over half of `f32`'s digits in its cosines.
const CANCELLED: f32 = 1e-4;

/// A cone whose generators each stand for a share of a set.
#[derive(Clone, Copy, Debug)]
pub struct WeightedCone<'a, T> {
    /// One generator a row, of any length.
    pub generators: Rows<'a, T>,
    /// Their masses, in any unit. With none given, they are equal.
    pub masses: &'a [T],
}

impl<'a, T> From<Rows<'a, T>> for WeightedCone<'a, T> {
    fn from(generators: Rows<'a, T>) -> Self {
        Self { generators, masses: &[] }
    }
}

impl<'a, T: Real> Stream<'a, T> {
    /// Returns the memory for a cone of up to `rank` generators.
    pub const fn need(dimension: usize, rank: usize) -> Need {
        let slots = rank.saturating_add(1);
        Need::new(padded(slots.saturating_mul(padded(dimension).saturating_add(slots).saturating_add(3))), 0)
    }

    /// Creates an empty cone, whose memory comes off the front of `scratch`.
    ///
    /// Fails if the dimension or the rank is 0, or the scratch is short.
    #[inline(always)]
    pub fn new(dimension: usize, rank: usize, scratch: &mut Scratch<'a, T>) -> Result<Self> {
        if dimension == 0 || rank == 0 {
            return Err(Error::Empty);
        }
        let mut memory = Scratch::new(scratch.reals(Self::need(dimension, rank).reals)?, &mut []);
        let slots = rank + 1;
        Ok(Self {
            dimension,
            slots,
            count: 0,
            vectors: memory.reals(slots * padded(dimension))?,
            inverse_lengths: memory.reals(slots)?,
            masses: memory.reals(slots)?,
            inverse_masses: memory.reals(slots)?,
            cosines: memory.reals(slots * slots)?,
        })
    }

    /// Forgets every frame.
    pub fn reset(&mut self) {
        self.count = 0;
    }

    /// Adds a frame. A frame of zeros has no direction and changes nothing.
    ///
    /// Fails, and changes nothing, if the frame is not finite or has another dimension.
    pub fn push<S: Sample<T>>(&mut self, frame: &[S]) -> Result<()> {
        if frame.len() != self.dimension {
            return Err(Error::Dimension { expected: self.dimension, found: frame.len() });
        }
        self.push_with(|slot| slot.iter_mut().zip(frame).for_each(|(to, from)| *to = from.to_real()))
    }

    /// Returns the cone so far: at most `rank` generators, whose masses count frames.
    pub fn cone(&self) -> WeightedCone<'_, T> {
        WeightedCone {
            generators: Rows::strided(self.vectors, self.count, self.dimension, padded(self.dimension)),
            masses: self.masses.head(self.count),
        }
    }

    /// Carries on with the `count` generators that an earlier stream left in the same memory.
    #[inline(always)]
    pub(crate) fn resume(self, count: usize) -> Self {
        Self { count: count.min(self.slots - 1), ..self }
    }

    /// Returns the cone so far, for as long as the memory is lent.
    #[inline(always)]
    pub(crate) fn into_cone(self) -> WeightedCone<'a, T> {
        WeightedCone {
            generators: Rows::strided(self.vectors, self.count, self.dimension, padded(self.dimension)),
            masses: self.masses.get(..self.count).unwrap_or_default(),
        }
    }

    /// Returns the number of generators so far.
    #[inline(always)]
    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// Adds the frame that `fill` writes.
    #[inline(always)]
    pub(crate) fn push_with(&mut self, fill: impl FnOnce(&mut [T])) -> Result<()> {
        let frame = self.vector_mut(self.count);
        vectorize(
            #[inline(always)]
            || fill(frame),
        );
        self.admit()
    }

    /// Makes a cluster of the frame in the free slot.
    fn admit(&mut self) -> Result<()> {
        let new = self.count;
        if !self.measure(new) {
            let frame = self.vector_mut(new);
            Rows::single(frame).check()?;
            if !normalize(frame) {
                return Ok(());
            }
            self.measure(new);
        }
        let inverse_length = T::one() / self.cosine(new, new).sqrt();
        self.inverse_lengths.put(new, inverse_length);
        self.set_mass(new, T::one());
        let products = self.cosines.tail_mut(new * self.slots).head_mut(new);
        for (product, &other) in products.iter_mut().zip(&*self.inverse_lengths) {
            *product = *product * inverse_length * other;
        }
        if new + 1 < self.slots {
            self.count += 1;
        } else {
            let (kept, freed) = self.cheapest_pair();
            self.merge(kept, freed);
            self.move_last_to(freed);
        }
        Ok(())
    }

    /// Takes a slot's inner products up to its own, and says whether its square is safely in range.
    #[inline(always)]
    fn measure(&mut self, slot: usize) -> bool {
        let vectors = Rows::strided(&*self.vectors, slot + 1, self.dimension, padded(self.dimension));
        let products = self.cosines.tail_mut(slot * self.slots);
        T::products(Rows::single(vectors.row(slot)), vectors, products, slot + 1);
        products.at(slot) > T::from_f32(1.0 / SAFE_SQUARE) && products.at(slot) < T::from_f32(SAFE_SQUARE)
    }

    fn cheapest_pair(&self) -> (usize, usize) {
        let (mut pair, mut least) = ((0, 1), T::from_f32(1e30));
        // The newest frame is often in that pair, so its row goes first.
        let rows = self.cosines.chunks_exact(self.slots.max(1)).zip(&*self.inverse_masses);
        for (second, (cosines, &own)) in rows.enumerate().rev() {
            // No mass is below 1, so the cosine alone rules most pairs out.
            let floor = T::one() - least * (own + T::one());
            for (first, &cosine) in cosines.head(second).iter().enumerate() {
                if cosine > floor {
                    let cost = (T::one() - cosine) / (own + self.inverse_masses.at(first));
                    if cost < least {
                        (pair, least) = ((first, second), cost);
                    }
                }
            }
        }
        pair
    }

    /// Merges two clusters into the first, which has the lower slot.
    fn merge(&mut self, kept: usize, freed: usize) {
        let mass = self.masses.at(kept) + self.masses.at(freed);
        let (mut own, mut other) = (self.masses.at(kept) / mass, self.masses.at(freed) / mass);
        let twice_product = (own + own) * other * self.cosine(freed, kept);
        let square = own * own + other * other + twice_product;
        self.set_mass(kept, mass);
        // Opposite directions have no mean: the first then stands for both.
        if square < T::from_f32(CANCELLED) {
            return;
        }
        let inverse_length = T::one() / square.sqrt();
        own *= inverse_length;
        other *= inverse_length;
        self.blend_cosines(kept, freed, |kept, freed| own * kept + other * freed);

        own *= self.inverse_lengths.at(kept);
        other *= self.inverse_lengths.at(freed);
        self.inverse_lengths.put(kept, T::one());
        let (front, back) = self.vectors.cut_mut(freed * padded(self.dimension));
        let target = front.tail_mut(kept * padded(self.dimension)).head_mut(self.dimension);
        vectorize(
            #[inline(always)]
            || target.iter_mut().zip(&*back).for_each(|(to, &from)| *to = own * *to + other * from),
        );
    }

    /// Fills a gap, so that the clusters stay side by side.
    fn move_last_to(&mut self, gap: usize) {
        let (last, stride) = (self.count, padded(self.dimension));
        if gap == last {
            return;
        }
        let (front, back) = self.vectors.cut_mut(last * stride);
        front.tail_mut(gap * stride).copy_from(back.head(self.dimension));
        self.inverse_lengths.put(gap, self.inverse_lengths.at(last));
        self.set_mass(gap, self.masses.at(last));
        self.blend_cosines(gap, last, |_, last| last);
    }

    /// Sets each cosine of slot `to` from its old value and that of the later slot `from`.
    #[inline(always)]
    fn blend_cosines(&mut self, to: usize, from: usize, blend: impl Fn(T, T) -> T) {
        let (earlier, later) = self.cosines.cut_mut(from * self.slots);
        let (source, later) = later.cut_mut(self.slots);
        let (own, between) = earlier.tail_mut(to * self.slots).cut_mut(self.slots);
        own.head_mut(to).iter_mut().zip(&*source).for_each(|(own, &other)| *own = blend(*own, other));
        for (row, &other) in between.rows_mut(self.slots).zip(source.tail(to + 1)) {
            row.update(to, |own| *own = blend(*own, other));
        }
        for row in later.rows_mut(self.slots) {
            row.put(to, blend(row.at(to), row.at(from)));
        }
    }

    #[inline(always)]
    fn vector_mut(&mut self, slot: usize) -> &mut [T] {
        self.vectors.tail_mut(slot * padded(self.dimension)).head_mut(self.dimension)
    }

    #[inline(always)]
    fn cosine(&self, a: usize, b: usize) -> T {
        self.cosines.at(a * self.slots + b)
    }

    fn set_mass(&mut self, slot: usize, mass: T) {
        self.masses.put(slot, mass);
        self.inverse_masses.put(slot, T::one() / mass);
    }
}
