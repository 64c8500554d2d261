//! Owners of fixed capacity give the heap's answers bit for bit, whatever they computed before.

use conekit_core::fixed::{self, canonical_angles_floats, cone_angles_floats, cone_floats};

use crate::Real;
use crate::cone::{Comparer, Cone, Options};
use crate::subspace::canonical_angles;
use crate::validate::strategies::{ConePair, NnlsProblem, cone_pairs, nnls_problems};
use crate::validate::{Property, Verdict, all, same};

const COUNT: usize = 9;
const DIMENSION: usize = 18;

pub(super) fn list<T: Real>() -> Vec<Property> {
    vec![
        Property::new("fixed capacity: NNLS", nnls_problems::<T>(1..=COUNT, 1..=DIMENSION), projection),
        Property::new("fixed capacity: angles", cone_pairs::<T>(1..=COUNT, 1..=DIMENSION), angles),
    ]
}

fn projection<T: Real>(NnlsProblem { cone, free, point }: &NnlsProblem<T>) -> Verdict {
    let options = Options { free, start: &[] };
    let mut owner = fixed::Cone::<T, COUNT, { cone_floats(COUNT, DIMENSION) }>::new(cone)?;
    owner.project(cone.row(0))?;
    let found = owner.project_with(point, options)?;
    let weights = found.weights.to_vec();
    same("the projection", found.with_weights(weights), Cone::new(cone)?.project_with(point, options)?)
}

fn angles<T: Real>(ConePair { a, b }: &ConePair<T>) -> Verdict {
    let mut cones = fixed::ConeAngles::<T, COUNT, { cone_angles_floats(COUNT) }>::default();
    let mut spans = fixed::CanonicalAngles::<T, { canonical_angles_floats(COUNT, DIMENSION) }>::default();
    spans.between(b, a)?;
    all([
        same("the similarity", cones.similarity(b, a)?, Comparer::default().similarity(b, a)?),
        same("the list of cosines", cones.cosines(a, b)?, &Comparer::default().angles(a, b)?.cosines),
        same("the list of canonical angles", spans.between(a, b)?.angles, &canonical_angles(a, b)?.angles),
    ])
}
