//! The papers' equations in plain `f64`, for cones of two generators. It shares no code with the library.

use nalgebra::{Matrix2, SMatrix, SVector};

/// Seven features, and a place for the lift.
pub type Vector = SVector<f64, 8>;
pub type Square = SMatrix<f64, 8, 8>;
pub type Cone = [Vector; 2];

fn outer(vector: Vector) -> Square {
    vector * vector.transpose()
}

/// The eigenvalues and eigenvectors, in descending order.
fn eigen(symmetric: Square) -> Vec<(f64, Vector)> {
    let found = symmetric.symmetric_eigen();
    let mut pairs =
        Vec::from_iter((0..8).map(|i| (found.eigenvalues[i], found.eigenvectors.column(i).into())));
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

/// The principal axes of the vectors, without centring.
pub fn principal_axes(vectors: impl Iterator<Item = Vector>) -> Vec<Vector> {
    let pairs = eigen(vectors.map(outer).sum());
    pairs.into_iter().filter(|&(value, _)| value > 1e-9).map(|(_, axis)| axis).collect()
}

/// The matrix that takes a vector to its coordinates along these axes.
pub fn onto(axes: &[Vector]) -> Square {
    Square::from_fn(|row, column| axes.get(row).map_or(0.0, |axis| axis[column]))
}

pub fn project(space: &Square, cone: &Cone) -> Cone {
    cone.map(|generator| (space * generator).normalize())
}

fn cosines(a: &Cone, b: &Cone) -> Matrix2<f64> {
    Matrix2::from_fn(|i, j| a[i].dot(&b[j]))
}

/// cos² of the canonical angles (eq. 1): the eigenvalues of the product of the two projectors.
pub fn span_squares(a: &Cone, b: &Cone) -> [f64; 2] {
    let inverse = |cone| cosines(cone, cone).try_inverse().unwrap();
    let product = inverse(a) * cosines(a, b) * inverse(b) * cosines(b, a);
    let middle = product.trace() / 2.0;
    let radius = (middle * middle - product.determinant()).max(0.0).sqrt();
    [middle + radius, middle - radius]
}

/// The pairs of unit vectors that make the acute angles between two cones (section 3.2).
fn cone_pairs(a: &Cone, b: &Cone) -> Vec<(Vector, Vector)> {
    let closer = |x: &(Vector, Vector), y: &(Vector, Vector)| x.0.dot(&x.1).total_cmp(&y.0.dot(&y.1));
    let along = |cone: &Cone, share: f64| cone[0].lerp(&cone[1], share).normalize();
    let pair = |[s, t]: [f64; 2]| (along(a, s), along(b, t));
    // Eq. 7 by brute force, on a grid that closes in on its best point.
    let mut best = [0.5, 0.5];
    for round in 0..16 {
        let near = |centre: f64, step: i32| {
            (centre + f64::from(step - 10) * 0.05 / 3f64.powi(round)).clamp(0.0, 1.0)
        };
        let grid = (0..21 * 21).map(|index| [near(best[0], index / 21), near(best[1], index % 21)]);
        best = grid.max_by(|&x, &y| closer(&pair(x), &pair(y))).unwrap();
    }
    let (p, q) = pair(best);
    // Off span{p, q}, what is left of a cone is a ray or a line.
    let off = Square::identity() - outer((p + q).normalize()) - outer((p - q).normalize());
    let rays = |cone: &Cone| Vec::from_iter(cone.iter().filter_map(|ray| (off * ray).try_normalize(1e-6)));
    let second = rays(a).into_iter().flat_map(|p| rays(b).into_iter().map(move |q| (p, q))).max_by(closer);
    [(p, q), second.unwrap()].into_iter().take_while(|(p, q)| p.dot(q) > 0.0).collect()
}

/// cos² of the angles between two cones.
pub fn cone_squares(a: &Cone, b: &Cone) -> [f64; 2] {
    let pairs = cone_pairs(a, b);
    [0, 1].map(|angle| pairs.get(angle).map_or(0.0, |(p, q)| p.dot(q).powi(2)))
}

/// The similarity of eq. 2 and eq. 8.
pub fn mean([first, second]: [f64; 2]) -> f64 {
    (first + second) / 2.0
}

/// Sb of eq. 13, or of eq. 16-17 if `weighted`.
pub fn pair_gaps(cones: &[Cone], classes: &[usize], weighted: bool) -> Square {
    let mut between = Square::zeros();
    for (i, a) in cones.iter().enumerate() {
        for (b, _) in cones.iter().zip(classes).filter(|&(_, &class)| class > classes[i]) {
            let weight = if weighted { mean(cone_squares(a, b)) } else { 1.0 };
            between += weight * cone_pairs(a, b).into_iter().map(|(p, q)| outer(p - q)).sum::<Square>();
        }
    }
    between
}

/// The direction of the projection of eq. 5: the closest of the projections onto the cone's faces.
fn closest_in(cone: &Cone, point: &Vector) -> Vector {
    let weights = cosines(cone, cone).try_inverse().unwrap() * SVector::from(cone.map(|ray| ray.dot(point)));
    let inside = (weights.min() > 0.0).then(|| (weights[0] * cone[0] + weights[1] * cone[1]).normalize());
    cone.iter().copied().chain(inside).max_by(|a, b| a.dot(point).total_cmp(&b.dot(point))).unwrap()
}

/// Sb of eq. 9-10, by Algorithm 2.
pub fn class_gaps(cones: &[Cone]) -> Square {
    let (mut cones, mut between) = (cones.to_vec(), Square::zeros());
    for _ in 0..2 {
        let mut centre: Vector = cones.iter().flatten().sum();
        for _ in 0..500 {
            centre = cones.iter().map(|cone| closest_in(cone, &centre)).sum::<Vector>().normalize();
        }
        let closest = Vec::from_iter(cones.iter().map(|cone| closest_in(cone, &centre)));
        for (index, p) in closest.iter().enumerate() {
            between += closest[..index].iter().map(|q| outer(p - q)).sum::<Square>();
        }
        cones.iter_mut().for_each(|cone| *cone = project(&(Square::identity() - outer(centre)), cone));
    }
    between
}

/// Sw of eq. 11 and eq. 14, where the two generators of each cone have these masses.
pub fn within(cones: &[Cone], [first, second]: [f64; 2]) -> Square {
    let scatter = |&[a, b]: &Cone| {
        let centre = (first * a + second * b) / (first + second);
        first * outer(a - centre) + second * outer(b - centre)
    };
    cones.iter().map(scatter).sum()
}

/// The inverse square root of a scatter with a ridge.
pub fn whitening(scatter: Square, ridge: f64) -> Square {
    eigen(scatter).into_iter().map(|(value, axis)| outer(axis) / (value + ridge).sqrt()).sum()
}

/// The leading solutions of eq. 12, 15 and 18, with a ridge of 0.3 mean eigenvalues of Sw.
pub fn discriminant(cones: &[Cone], between: Square, dimensions: usize) -> Square {
    let within = within(cones, [1.0, 1.0]);
    let rank = eigen(within).iter().filter(|(value, _)| *value > 1e-9).count();
    let whitening = whitening(within, 0.3 * within.trace() / rank as f64);
    let axes = Vec::from_iter(eigen(whitening * between * whitening).into_iter().map(|(_, axis)| axis));
    onto(&axes[..dimensions]) * whitening
}

/// ⟨P₁, P₂⟩ for P = C (C + εI)⁻¹ at unit norm, where inner products are `bent` cosines.
pub fn soft_span_kernel(
    a: &Cone,
    b: &Cone,
    masses: [f64; 2],
    softness: f64,
    bent: impl Fn(f64) -> f64,
) -> f64 {
    let gram = |a, b| cosines(a, b).map(&bent);
    let ridge = Matrix2::from_diagonal(&masses.map(|mass| softness / mass).into());
    let core = |cone| (gram(cone, cone) + ridge).try_inverse().unwrap();
    let overlap = |a, b| (core(a) * gram(a, b) * core(b) * gram(b, a)).trace();
    overlap(a, b) / (overlap(a, a) * overlap(b, b)).sqrt()
}

/// The weights of two kernels whose centred sum aligns best with the classes, by trying them all.
pub fn aligned(kernels: [Square; 2], classes: &[usize]) -> [f64; 2] {
    let centring = Square::identity() - Square::repeat(1.0 / 8.0);
    let target = Square::from_fn(|i, j| if classes[i] == classes[j] { 1.0 } else { -1.0 });
    let alignment = |[first, second]: [f64; 2]| {
        (centring * (first * kernels[0] + second * kernels[1]) * centring).normalize().dot(&target)
    };
    let weights = (0..=20_000).map(|step| [step, 20_000 - step].map(|steps| f64::from(steps) / 20_000.0));
    weights.max_by(|&a, &b| alignment(a).total_cmp(&alignment(b))).unwrap()
}
