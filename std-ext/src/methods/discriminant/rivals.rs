//! The gaps between pairs of rival cones, and their scatter Sb (eq. 13, 16).
//!
//! A gap is kept as weights on the generators of its pair. So it is found once, and serves every fold.

use rayon::prelude::*;

use crate::cone::{Comparer, Search};
use crate::linalg::{add, add_product, evenly, span, spanning_weights, stack, transposed_product};
use crate::subspace::overlap;
use crate::{Matrix, Result};

/// Up to this many cones, every pair counts.
const ALL_PAIRS: usize = 96;
/// Past that, each cone meets this many rivals.
const RIVALS: usize = 12;
/// At most this many cones seek rivals, so that time grows linearly.
const SEEKERS: usize = 1024;

/// The pairs of cones whose gaps count.
pub(crate) struct Rivals(Vec<Pair>);

#[derive(Clone)]
struct Pair {
    cones: [usize; 2],
    similarity: f32,
    /// A row for each gap: its weights on the unit generators of one cone, and then of the other.
    gaps: Matrix,
}

impl Rivals {
    /// Finds the gaps between cones of different classes, whose generators have unit length.
    pub fn new(cones: &[Matrix], classes: &[usize]) -> Result<Self> {
        let wide: Vec<Matrix<f64>> = cones.iter().map(Matrix::cast).collect();
        let grams: Vec<_> = wide.par_iter().map(|cone| Matrix::products(cone.rows(), cone.rows())).collect();
        let pair = |comparer: &mut Comparer<f32>, [a, b]: [usize; 2]| {
            // The search runs in coordinates of the pair's own span.
            let gram = joined(&grams[a], &Matrix::products(wide[a].rows(), wide[b].rows()), &grams[b]);
            let axes = spanning_weights(&gram)?;
            let (both, middle) = (Matrix::products(gram.rows(), axes.rows()).cast(), cones[a].count());
            let mut found =
                comparer.pairs(both.rows().slice(0..middle), both.rows().slice(middle..usize::MAX))?;
            found.p.values_mut().iter_mut().zip(found.q.values()).for_each(|(p, q)| *p -= q);
            let gaps = Matrix::combine(found.p.cast().rows(), axes.rows()).cast();
            Ok(Pair { cones: [a, b], similarity: found.angles.similarity, gaps })
        };
        let comparer = || Comparer::new(Search::with_starts(1));
        pairs(cones, classes)?.into_par_iter().map_init(comparer, pair).collect::<Result<_>>().map(Self)
    }

    /// Returns the pairs among some of the cones, which ascend and are numbered afresh.
    pub fn among(&self, members: &[usize]) -> Self {
        let place = |cone| members.binary_search(&cone).ok();
        let kept = |pair: &Pair| {
            Some(Pair { cones: [place(pair.cones[0])?, place(pair.cones[1])?], ..pair.clone() })
        };
        Self(self.0.iter().filter_map(kept).collect())
    }

    /// Returns Sb, given the generators of each cone in any coordinates. A `weighted` gap counts by its similarity.
    pub(super) fn scatter(&self, cones: &[Matrix<f64>], weighted: bool) -> Matrix<f64> {
        // Sb = X + Xᵀ for X = CᵀMC, where M has each pair's cross block once, and half of each cone's own.
        let mut images: Vec<_> =
            cones.iter().map(|cone| Matrix::zeros(cone.count(), cone.dimension())).collect();
        let mut own: Vec<_> = cones.iter().map(|cone| Matrix::zeros(cone.count(), cone.count())).collect();
        for &Pair { cones: [a, b], similarity, ref gaps } in
            self.0.iter().filter(|pair| pair.gaps.count() > 0)
        {
            let (share, weights) = (if weighted { similarity.into() } else { 1.0 }, gaps.transposed().cast());
            let [of_a, of_b] =
                [0..cones[a].count(), cones[a].count()..usize::MAX].map(|rows| weights.rows().slice(rows));
            add(&mut own[a], share / 2.0, &Matrix::products(of_a, of_a));
            add(&mut own[b], share / 2.0, &Matrix::products(of_b, of_b));
            add_product(&mut images[a], share, &Matrix::products(of_a, of_b), &cones[b]);
        }
        images
            .iter_mut()
            .zip(&own)
            .zip(cones)
            .for_each(|((image, own), cone)| add_product(image, 1.0, own, cone));
        let [cones, images] = [cones, &images].map(|blocks| stack(blocks.iter().map(Matrix::rows)));
        let half = transposed_product(cones.rows(), images.rows());
        let mut between = half.transposed();
        add(&mut between, 1.0, &half);
        between
    }
}

/// Returns the Gram matrix of two cones together, given each one's own and their `cross` products.
fn joined(a: &Matrix<f64>, cross: &Matrix<f64>, b: &Matrix<f64>) -> Matrix<f64> {
    let (size, turned) = (a.count() + b.count(), cross.transposed());
    let rows = a.rows().iter().zip(cross.rows().iter()).chain(turned.rows().iter().zip(b.rows().iter()));
    let mut gram = Matrix::zeros(size, size);
    for (row, (left, right)) in gram.rows_mut().zip(rows) {
        row[..left.len()].copy_from_slice(left);
        row[left.len()..].copy_from_slice(right);
    }
    gram
}

/// Returns the pairs whose gaps count. A cone that is only the origin is in none.
fn pairs(cones: &[Matrix], classes: &[usize]) -> Result<Vec<[usize; 2]>> {
    let others = |own: usize| {
        let is_rival = move |&other: &usize| {
            classes[other] != classes[own] && cones[own].count().min(cones[other].count()) > 0
        };
        (0..cones.len()).filter(is_rival)
    };
    if cones.len() <= ALL_PAIRS {
        return Ok((0..cones.len())
            .flat_map(|a| others(a).filter(move |&b| a < b).map(move |b| [a, b]))
            .collect());
    }
    let basis = |cone: &Matrix| Ok(span(&cone.cast(), usize::MAX)?.0.cast());
    let bases = cones.par_iter().map(basis).collect::<Result<Vec<Matrix>>>()?;
    let nearest = |own: usize| {
        let similarity = |other: usize| {
            let (own, other) = (&bases[own], &bases[other]);
            overlap(own, other) / own.count().min(other.count()) as f32
        };
        let mut ranked: Vec<_> = others(own).map(|other| (similarity(other), other)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().take(RIVALS).map(move |(_, other)| [own.min(other), own.max(other)])
    };
    let seekers: Vec<_> = evenly(cones.len(), SEEKERS).collect();
    let mut pairs: Vec<_> = seekers.into_par_iter().flat_map_iter(nearest).collect();
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}
