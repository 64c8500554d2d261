//! A timed view's share of an answer: its cone as points, their similarities, and their folded scores.
//!
//! A generator's features f become the point (g U (f − c), g r, τ t). Here c is the centre, U holds the principal
//! axes, r is the length that those leave out, t is the generator's time from −½ to ½, and g and τ are the
//! comparison's gain and timing.
//!
//! A stored cone is a row that starts with its [scale](Bumps::scale), an origin, and its points less the origin.
//! So a cone that lies far from the centre loses nothing more to quantization than a near one.

use super::bump::{self, BLOCK, Bumps, MOST_POINTS};
use crate::format::parts::{Shape, ViewPart};
use crate::format::weights::{Table, encode_row};
use crate::kernels::{HAS_VECTORS, portable};
use crate::math::slice::Slice;
use crate::math::vector;
use crate::model::StoredView;
use crate::spec::{Comparison, MAX_TIMED_AXES, Precision, View};
use crate::{Error, Need, Real, Result, Rows, Scratch};

/// A cone is out of range if its similarity to every entry of the dictionary is under this. Its points then lie
/// about three times as far from all entries as two training points lie from each other.
const FAR: f32 = 0.01;

/// A timed cone in the space of its view, on borrowed memory.
pub struct TimedCone<'m, 's, T> {
    view: StoredView<'m>,
    bumps: Bumps<'s, T>,
    /// Room for the origin of some stored points, and for a block of them.
    origin: &'s mut [T],
    block: &'s mut [T],
}

/// Returns the scratch of a timed view, under a read-out of this many classes.
pub(super) const fn need(view: &View, classes: usize) -> Need {
    let (count, dimensions) = (view.cone.rank(), view.dimensions());
    let folding = Need::new(view.folded_length().saturating_add(classes), 0);
    let comparing = bump::need(count).and(Need::new((1 + BLOCK) * dimensions, 0)).and(folding);
    Need::new(count * dimensions, 0).and(comparing.or(Need::new(view.cone_dimensions(), 0)))
}

/// Returns the points of a cone whose generators have these `features`, in memory off the front of `scratch`.
fn points<'s, T: Real>(
    view: StoredView,
    features: Rows<T>,
    scratch: &mut Scratch<'s, T>,
) -> Result<Rows<'s, T>> {
    let Comparison::Bumps { gain, timing, .. } = view.spec.comparison else { return Err(Error::Damaged) };
    let (count, dimensions, width) =
        (view.spec.cone.rank(), view.spec.dimensions(), view.spec.cone_dimensions());
    for (expected, found) in [(width, features.dimension()), (count, features.count())] {
        if expected != found {
            return Err(Error::Dimension { expected, found });
        }
    }
    let (points, table) = (scratch.reals(count * dimensions)?, view.table(ViewPart::Projection));
    let (centre, gain) = (scratch.reborrow().reals(width)?, T::from_f32(gain));
    let (axes, mut offsets) = (table.slice(1..table.count()), [T::zero(); MAX_TIMED_AXES]);
    table.slice(0..1).read(centre, width);
    axes.products(Rows::single(centre), &mut offsets, 0);
    axes.products(features, points, dimensions);
    for (index, (point, features)) in points.rows_mut(dimensions).zip(features.iter()).enumerate() {
        let [along @ .., rest, time] = point else { break };
        along.iter_mut().zip(offsets).for_each(|(along, offset)| *along = gain * (*along - offset));
        // Where the axes span everything, what is left is rounding, which a root would blow up.
        let whole = if along.len() < width {
            gain * gain * vector::squared_distance(features, centre)
        } else {
            T::zero()
        };
        *rest = T::zero().max(whole - portable::dot(along, along)).sqrt();
        *time = T::from_f32(timing * ((index as f32 + 0.5) / count as f32 - 0.5));
    }
    Ok(Rows::strided(points, count, dimensions, dimensions))
}

impl<'m, 's, T: Real> TimedCone<'m, 's, T> {
    /// Takes a cone into the space of a view, in memory off the front of `scratch`.
    pub(crate) fn new(view: StoredView<'m>, features: Rows<T>, scratch: &mut Scratch<'s, T>) -> Result<Self> {
        let bumps = Bumps::of(points(view, features, scratch)?, scratch)?;
        Ok(Self {
            view,
            bumps,
            origin: scratch.reals(view.spec.dimensions())?,
            block: scratch.reals(BLOCK * view.spec.dimensions())?,
        })
    }

    /// Returns the points, a row each.
    #[cfg(feature = "std")]
    pub fn points(&self) -> Rows<'s, T> {
        self.bumps.points()
    }

    /// Adds the view's weighted similarity to each of the `stored` cones.
    pub(super) fn compare<'a>(&mut self, stored: impl Iterator<Item = Table<'a>>, similarities: &mut [T]) {
        let (count, weight) = (self.view.spec.cone.rank(), T::from_f32(self.view.spec.weight));
        let dimensions = self.view.spec.dimensions();
        for (cone, similarity) in stored.zip(similarities) {
            cone.slice(0..1).read(self.origin, dimensions);
            let (scale, mut overlap) = (self.origin.at(0), T::zero());
            cone.slice(1..2).read(self.origin, dimensions);
            let (points, mut add) = (cone.slice(2..2 + count), |features: &[T]| {
                features.iter().for_each(|&feature| overlap += feature)
            });
            if self.reads_in_place() {
                let mut features = [T::zero(); MOST_POINTS];
                self.bumps.abreast(self.origin, points.floats(), &mut features);
                add(features.head(count));
            } else {
                self.visit::<true>(points, |_, features| add(features));
            }
            *similarity += weight * overlap * scale;
        }
    }

    /// Writes the cone's similarity to each entry of the view's dictionary.
    pub fn fold(&mut self, out: &mut [T]) {
        let dictionary = self.view.table(ViewPart::Generators);
        if self.reads_in_place() {
            return self.bumps.abreast(&[], dictionary.floats(), out);
        }
        self.visit::<false>(dictionary, |start, features| out.tail_mut(start).copy_from(features));
    }

    /// Adds the view's share of the scores under a folded read-out, and says whether the cone is in range.
    pub(super) fn add_folded(&mut self, scores: &mut [T], mut scratch: Scratch<T>) -> Result<bool> {
        let (features, shares) =
            (scratch.reals(self.view.spec.folded_length())?, scratch.reals(self.view.model.classes)?);
        self.fold(features);
        self.view.table(ViewPart::Folded).products(Rows::single(features), shares, 1);
        vector::add(scores, T::one(), shares);
        Ok(features.iter().any(|&feature| feature >= T::from_f32(FAR)))
    }

    /// Writes the cone as a reference or an example stores it, over bytes that are zero.
    pub fn store(&mut self, out: &mut [u8]) {
        let (precision, points) = (self.view.model.precision, self.bumps.points());
        let shape = Shape { rows: 1, columns: points.dimension(), precision };
        let mut rows = out.rows_mut(shape.row_bytes());
        let (Some(scale), Some(origin)) = (rows.next(), rows.next()) else { return };
        encode_row(&[self.bumps.scale()], T::one(), precision, scale);
        encode_row(points.row(0), T::one(), precision, origin);
        Table::new(origin, shape).read(self.origin, shape.columns);
        for (row, point) in rows.zip(points.iter()) {
            let gap = self.block.head_mut(point.len());
            gap.copy_from(point);
            vector::add(gap, -T::one(), self.origin);
            encode_row(gap, T::one(), precision, row);
        }
    }

    /// Whether stored points are compared where they lie, with no copy.
    #[inline(always)]
    fn reads_in_place(&self) -> bool {
        HAS_VECTORS && self.view.model.precision == Precision::Float
    }

    /// Visits the cone's similarities to the points of a table, a block at a time, with each block's first row.
    /// `SHIFTED` points are stored less the origin.
    #[inline(always)]
    fn visit<const SHIFTED: bool>(&mut self, points: Table, mut visit: impl FnMut(usize, &[T])) {
        let dimensions = self.view.spec.dimensions();
        for start in (0..points.count().div_ceil(BLOCK)).map(|block| block * BLOCK) {
            let block = points.slice(start..points.count().min(start + BLOCK));
            block.read(self.block, dimensions);
            if SHIFTED {
                self.block
                    .rows_mut(dimensions)
                    .take(block.count())
                    .for_each(|point| vector::add(point, T::one(), self.origin));
            }
            let features =
                self.bumps.features(Rows::strided(self.block, block.count(), dimensions, dimensions));
            visit(start, features.head(block.count()));
        }
    }
}
