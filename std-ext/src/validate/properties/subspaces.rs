//! Canonical angles match those prescribed, and faer's SVD.

use conekit_core::subspace::{orthonormalizer, orthonormalizer_need, squared_cosines, squared_cosines_need};

use crate::subspace::canonical_angles;
use crate::validate::check::{self, close};
use crate::validate::plain::epsilon;
use crate::validate::strategies::{SubspacePair, cone_pairs, subspace_pairs};
use crate::validate::{Property, Verdict};
use crate::{Matrix, Real, Result, Workspace};

pub(super) fn list<T: Real>() -> Vec<Property> {
    vec![
        Property::new("subspaces: prescribed angles", subspace_pairs(1..=8), prescribed::<T>),
        Property::new("subspaces: from Gram matrices", subspace_pairs(1..=8), from_grams::<T>),
        Property::new("subspaces: faer's SVD", cone_pairs::<T>(1..=8, 1..=20), |pair| {
            check::canonical_cosines(
                pair.a.rows(),
                pair.b.rows(),
                &canonical_angles(&pair.a, &pair.b)?.cosines,
            )
        }),
    ]
}

fn prescribed<T: Real>(pair: &SubspacePair<T>) -> Verdict {
    // A sine that comes from its cosine has up to four times the error.
    let bound = 16.0 * (pair.a.dimension() as f64).sqrt() * epsilon::<T>();
    close("the error of an angle", &canonical_angles(&pair.a, &pair.b)?.angles, &pair.angles, bound)
}

/// The classifier's route, which sees only inner products.
fn from_grams<T: Real>(pair: &SubspacePair<T>) -> Verdict {
    let mut workspace = Workspace::default();
    let mut basis = |rows: &Matrix<T>| -> Result<Matrix<T>> {
        let gram = Matrix::products(rows.rows(), rows.rows());
        let mut weights = gram.clone();
        let scratch = workspace.lend(orthonormalizer_need(rows.count()));
        Ok(Matrix::combine(orthonormalizer(gram.rows(), weights.values_mut(), scratch)?, rows.rows()))
    };
    let cross = Matrix::products(basis(&pair.a)?.rows(), basis(&pair.b)?.rows());
    let found = squared_cosines(cross.rows(), workspace.lend(squared_cosines_need(cross.count())))?;
    let cosines = canonical_angles(&pair.a, &pair.b)?.cosines;
    let expected: Vec<T> = cosines.iter().map(|&cosine| cosine * cosine).collect();
    // A Gram matrix squares the condition number, which is at most 3 here.
    let bound = 12.0 * (pair.a.dimension() as f64).sqrt() * epsilon::<T>();
    close("the error of a squared cosine", found, &expected, bound)
}
