//! The faces of a cone: each independent subset of its generators, with a QR factorisation.

use crate::Real;
use crate::validate::plain::{norm, reject, unit};

/// Some independent unit generators.
#[derive(Clone)]
pub(super) struct Face<T> {
    /// Which generators they are.
    pub members: Vec<usize>,
    /// Q: an orthonormal basis of their span.
    pub basis: Vec<Vec<T>>,
    /// R: each generator's coordinates in the basis so far.
    coordinates: Vec<Vec<T>>,
    /// The least diagonal entry of R.
    pub pivot: f64,
}

impl<T: Real> Face<T> {
    fn empty() -> Self {
        Self { members: vec![], basis: vec![], coordinates: vec![], pivot: 1.0 }
    }

    /// The face of all these generators but those within `zero` of the span of earlier ones.
    pub fn of(units: &[Vec<T>], zero: f64) -> Self {
        let widen =
            |face: Self, (index, generator): (_, &Vec<T>)| face.with(index, generator, zero).unwrap_or(face);
        units.iter().enumerate().fold(Self::empty(), widen)
    }

    /// Every face whose pivots exceed `zero`, starting with the empty one.
    pub fn all(units: &[Vec<T>], zero: f64) -> Vec<Self> {
        let mut faces = vec![Self::empty()];
        for (index, generator) in units.iter().enumerate() {
            let larger: Vec<_> = faces.iter().filter_map(|face| face.with(index, generator, zero)).collect();
            faces.extend(larger);
        }
        faces
    }

    fn with(&self, index: usize, generator: &[T], zero: f64) -> Option<Self> {
        let mut rest = generator.to_vec();
        let mut coordinates = reject(&mut rest, &self.basis);
        let pivot = norm(&rest);
        (pivot.to_f64() > zero).then(|| {
            let mut face = self.clone();
            coordinates.push(pivot);
            face.members.push(index);
            face.basis.push(unit(&rest));
            face.coordinates.push(coordinates);
            face.pivot = face.pivot.min(pivot.to_f64());
            face
        })
    }

    /// Turns a point's coordinates in the basis into the weights of the generators.
    pub fn solve(&self, point: &mut [T]) {
        for (index, column) in self.coordinates.iter().enumerate().rev() {
            point[index] /= column[index];
            for above in 0..index {
                point[above] -= point[index] * column[above];
            }
        }
    }
}
