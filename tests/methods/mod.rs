//! Each method's scores against the papers' equations, and the papers' options.

mod reference;

use conekit::kernel::{Geometry, align, kernel_matrix, partial_kernels};
use conekit::spec::Comparison;
use conekit::{Cones, Dataset, InputCone, Matrix, Method, Model, Set, Trainer};
use conekit_core::internal::{Normaliser, ViewPart};
use fastrand::Rng;

use self::reference::*;
use crate::support::{accuracy, agree, mixtures, trainers};

/// The class of each training cone.
const CLASSES: [usize; 8] = [0, 0, 1, 1, 2, 2, 3, 3];
/// How often a set holds each of its two generators, as a share of its frames.
const MASSES: [f64; 2] = [0.75, 0.25];

/// A cone for each of `CLASSES`. Features are signed, so references are streamed, and equal these.
fn cones(seed: u64) -> Vec<Cone> {
    let noise = |rng: &mut Rng| Vector::from_fn(|row, _| if row < 7 { rng.f64() - 0.5 } else { 0.0 });
    let (mut common, mut rng) = (Rng::with_seed(0), Rng::with_seed(seed));
    let shared = [(); 2].map(|()| noise(&mut common));
    let cone = |class: usize| {
        let mut own = Rng::with_seed(100 + class as u64);
        shared.map(|shared| (shared + noise(&mut own) + 0.5 * noise(&mut rng)).normalize())
    };
    CLASSES.map(cone).into()
}

fn rows(vectors: &[Vector]) -> Matrix<f64> {
    Matrix::from_fn(vectors.len(), 7, |row, column| vectors[row][column])
}

fn frames(&[a, b]: &Cone) -> Matrix {
    rows(&[a, a, b, a]).cast()
}

fn dataset(sets: impl IntoIterator<Item = (usize, Matrix)>) -> Dataset {
    sets.into_iter().map(|(class, frames)| Set::new(class.to_string(), frames)).collect()
}

fn fit(trainer: Trainer, cones: &[Cone], classes: &[usize]) -> Model {
    trainer.rank(2).fit(&dataset(classes.iter().copied().zip(cones.iter().map(frames)))).unwrap()
}

fn method(method: Method) -> Trainer {
    Trainer::new().method(method)
}

#[track_caller]
fn assert_scores(model: &Model, expected: impl Fn(&Cone) -> [f64; 4]) {
    for input in cones(2) {
        let (found, expected) = (model.classify(frames(&input)).unwrap().scores, expected(&input));
        assert!(agree(&found, &expected, 3e-4), "{found:?} where {expected:?} is expected");
    }
}

/// Each class's greatest similarity, or 0.
fn nearest(classes: &[usize], similarities: impl Iterator<Item = f64>) -> [f64; 4] {
    let mut scores = [0.0; 4];
    classes.iter().zip(similarities).for_each(|(&class, found)| scores[class] = found.max(scores[class]));
    scores
}

/// Scores by the nearest reference, after projection onto a space.
fn nearest_in(
    space: Square,
    references: &[Cone],
    classes: &[usize],
    similarity: fn(&Cone, &Cone) -> f64,
) -> impl Fn(&Cone) -> [f64; 4] {
    move |input| {
        let similarity = |cone| similarity(&project(&space, input), &project(&space, cone));
        nearest(classes, references.iter().map(similarity))
    }
}

fn by_spans(a: &Cone, b: &Cone) -> f64 {
    mean(span_squares(a, b))
}

fn by_cones(a: &Cone, b: &Cone) -> f64 {
    mean(cone_squares(a, b))
}

/// Scores by one-against-rest kernel ridge regression.
fn ridge(model: &Model, train: &[Cone], kernel: impl Fn(&Cone, &Cone) -> f64) -> impl Fn(&Cone) -> [f64; 4] {
    let ridge = Square::identity() * f64::from(model.header().learning.ridge);
    let inverse = (Square::from_fn(|i, j| kernel(&train[i], &train[j])) + ridge).try_inverse().unwrap();
    move |input| {
        let weights = inverse * Vector::from_fn(|i, _| kernel(input, &train[i]));
        [0, 1, 2, 3].map(|class| weights[2 * class] + weights[2 * class + 1])
    }
}

/// The leading two principal axes of each class's frames.
fn class_subspaces(train: &[Cone]) -> Vec<Cone> {
    let axes = |sets: &[Cone]| principal_axes(sets.iter().flat_map(|&[a, b]| [a, a, a, b]));
    train.chunks(2).map(axes).map(|axes| [axes[0], axes[1]]).collect()
}

#[test]
fn msm_scores_the_mean_squared_cosine_to_each_class_subspace() {
    let train = cones(1);
    let (subspaces, classes) = (class_subspaces(&train), [0, 1, 2, 3]);
    let model = fit(method(Method::Msm), &train, &CLASSES);
    assert_scores(&model, nearest_in(Square::identity(), &subspaces, &classes, by_spans));
    let model = fit(method(Method::Msm).angles(1), &train, &CLASSES);
    assert_scores(&model, nearest_in(Square::identity(), &subspaces, &classes, |a, b| span_squares(a, b)[0]));
    let model = fit(method(Method::Msm).cones(Cones::Set), &train, &CLASSES);
    assert_scores(&model, nearest_in(Square::identity(), &train, &CLASSES, by_spans));
}

#[test]
fn cmsm_compares_in_the_generalized_difference_subspace() {
    let (train, classes) = (cones(1), [0, 1, 2, 3]);
    let subspaces = class_subspaces(&train);
    let axes = principal_axes(subspaces.iter().flatten().copied());
    for dimensions in [6, 4] {
        let model = fit(method(Method::Cmsm).dimensions(dimensions), &train, &CLASSES);
        assert_scores(&model, nearest_in(onto(&axes[7 - dimensions..]), &subspaces, &classes, by_spans));
    }
}

#[test]
fn mcm_scores_the_mean_squared_cosine_of_the_cone_angles() {
    let (train, trainer) = (cones(1), method(Method::Mcm).cones(Cones::Set));
    let model = fit(trainer.clone(), &train, &CLASSES);
    assert_scores(&model, nearest_in(Square::identity(), &train, &CLASSES, by_cones));
    let model = fit(trainer.angles(1), &train, &CLASSES);
    assert_scores(&model, nearest_in(Square::identity(), &train, &CLASSES, |a, b| cone_squares(a, b)[0]));
}

#[test]
fn mcm_factorises_a_class_into_the_cone_that_its_sets_share() {
    let set = |class, frames: &[[f32; 4]]| (class, Matrix::new(frames.concat(), 4).unwrap());
    // The classes are the quadrants of axes 0 and 1, and of axes 2 and 3.
    let data = dataset([
        set(0, &[[2.0, 0.0, 0.0, 0.0], [1.0, 1.0, 0.0, 0.0]]),
        set(0, &[[0.0, 3.0, 0.0, 0.0], [1.0, 2.0, 0.0, 0.0]]),
        set(1, &[[0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 4.0, 1.0], [0.0, 0.0, 0.0, 5.0]]),
    ]);
    for way in [InputCone::Stream, InputCone::Nmf] {
        let model = method(Method::Mcm).rank(2).input_cone(way).fit(&data).unwrap();
        let scores = model.classify([[3.0, 0.0, 4.0, 0.0], [0.0, 1.0, 0.0, 1.0]]).unwrap().scores;
        assert!(agree(&scores, &[(0.36 + 0.5) / 2.0, (0.64 + 0.5) / 2.0], 1e-4), "{way:?}: {scores:?}");
    }
}

#[test]
fn cmcm_compares_in_the_space_of_the_gaps_between_all_classes() {
    let (train, classes) = (Vec::from_iter(cones(1).into_iter().step_by(2)), [0, 1, 2, 3]);
    let model = fit(method(Method::Cmcm).dimensions(5), &train, &classes);
    assert_scores(
        &model,
        nearest_in(discriminant(&train, class_gaps(&train), 5), &train, &classes, by_cones),
    );
}

#[test]
fn ecmcm_and_wcmcm_compare_in_the_spaces_of_the_gaps_between_pairs() {
    let train = cones(1);
    for (name, weighted) in [(Method::Ecmcm, false), (Method::Wcmcm, true)] {
        let space = discriminant(&train, pair_gaps(&train, &CLASSES, weighted), 5);
        let model = fit(method(name).dimensions(5), &train, &CLASSES);
        assert_scores(&model, nearest_in(space, &train, &CLASSES, by_cones));
    }
}

#[test]
fn fast_wcmcm_takes_cone_angles_only_to_the_nearest_spans() {
    let train = cones(1);
    let space = discriminant(&train, pair_gaps(&train, &CLASSES, true), 5);
    let references = Vec::from_iter(train.iter().map(|cone| project(&space, cone)));
    for shortlist in [None, Some(2), Some(100)] {
        let model = fit(method(Method::FastWcmcm).dimensions(5).shortlist(shortlist), &train, &CLASSES);
        assert_scores(&model, |input| {
            let input = project(&space, input);
            let ahead = |cone| {
                references.iter().filter(|other| by_spans(&input, other) > by_spans(&input, cone)).count()
            };
            let score =
                |cone| if ahead(cone) < shortlist.unwrap_or(5) { by_cones(&input, cone) } else { 0.0 };
            nearest(&CLASSES, references.iter().map(score))
        });
    }
}

#[test]
fn gk_regresses_on_partial_kernels_with_equal_weights() {
    let train = cones(1);
    let model = fit(method(Method::Gk), &train, &CLASSES);
    assert_scores(&model, ridge(&model, &train, by_spans));
    let model = fit(method(Method::Gk).angles(1), &train, &CLASSES);
    assert_scores(&model, ridge(&model, &train, |a, b| span_squares(a, b)[0]));
}

fn partials(train: &[Cone], squares: fn(&Cone, &Cone) -> [f64; 2]) -> [Square; 2] {
    let square = |i: usize, j: usize| if i == j { [1.0; 2] } else { squares(&train[i], &train[j]) };
    [0, 1].map(|angle| Square::from_fn(|i, j| square(i, j)[angle]))
}

#[test]
fn dgk_regresses_on_partial_kernels_with_aligned_weights() {
    let train = cones(1);
    let weights = aligned(partials(&train, span_squares), &CLASSES);
    assert!((weights[0] - weights[1]).abs() > 0.1, "equal weights would pass too: {weights:?}");
    let model = fit(method(Method::Dgk), &train, &CLASSES);
    let kernel = |a: &Cone, b: &Cone| span_squares(a, b).iter().zip(weights).map(|(k, w)| k * w).sum();
    assert_scores(&model, ridge(&model, &train, kernel));
}

#[test]
fn auto_regresses_on_the_overlap_of_whitened_soft_spans() {
    let train = cones(1);
    let model = fit(Trainer::new(), &train, &CLASSES);
    let (view, table) =
        (&model.header().views[0], model.core().tables().views[0][ViewPart::Standardisation as usize]);
    let lift = |cone: &Cone| {
        cone.map(|frame| {
            let mut lifted = Vector::zeros();
            Normaliser::new(view, table).apply(&frame.as_slice()[..7], lifted.as_mut_slice());
            lifted.normalize()
        })
    };
    let within = within(&Vec::from_iter(train.iter().map(lift)), MASSES);
    // Each class has two sets, whose means lie half of their difference from the class's.
    let mean = |cone: &Cone| MASSES[0] * lift(cone)[0] + MASSES[1] * lift(cone)[1];
    let gaps = train.chunks(2).map(|sets| mean(&sets[0]) - mean(&sets[1]));
    let between: Square = gaps.map(|gap| gap * gap.transpose() / 2.0).sum();
    let whitening = whitening(within + 3.0 * between, within.trace() / 8.0);
    let Comparison::SoftSpans(shape) = view.comparison else { panic!("{view:?}") };
    let [softness, bend, sharpness] = [shape.softness, shape.bend, shape.sharpness].map(f64::from);
    let bent = |cosine: f64| (1.0 - bend) * cosine + bend / (1.0 + sharpness * (1.0 - cosine)).powi(2);
    let kernel = |a: &Cone, b: &Cone| {
        soft_span_kernel(
            &project(&whitening, &lift(a)),
            &project(&whitening, &lift(b)),
            MASSES,
            softness,
            bent,
        )
    };
    assert!(softness > 0.0 && bend > 0.0);
    assert_scores(&model, ridge(&model, &train, kernel));
}

#[test]
fn partial_kernels_alignment_and_kernel_matrices_follow_their_definitions() {
    let (train, test) = (cones(1), cones(2));
    let matrices = Vec::from_iter(train.iter().chain(&test[..3]).map(|cone| rows(cone)));
    let views = Vec::from_iter(matrices.iter().map(Matrix::rows));
    let (columns, inputs) = views.split_at(8);
    for (geometry, squares) in
        [(Geometry::Subspace, span_squares as fn(&Cone, &Cone) -> _), (Geometry::Cone, cone_squares)]
    {
        let (found, expected) = (partial_kernels(columns, geometry, 3).unwrap(), partials(&train, squares));
        for (found, expected) in found.iter().zip([expected[0], expected[1], Square::zeros()]) {
            assert!(agree(found.values(), expected.as_slice(), 1e-5), "{geometry:?}");
        }
        let ([first, second], weights) = (aligned(expected, &CLASSES), align(&found, &CLASSES).unwrap());
        assert!(agree(&weights, &[first, second, 0.0], 1e-4), "{geometry:?}: {weights:?}");

        let entry = |i: usize, j: usize| {
            squares(&test[i], &train[j]).iter().zip([2.0, 5.0]).map(|(k, w)| k * w).sum()
        };
        let found = kernel_matrix(inputs, columns, geometry, &[2.0, 5.0]).unwrap();
        assert!(agree(found.values(), Matrix::<f64>::from_fn(3, 8, entry).values(), 1e-5), "{geometry:?}");
    }
}

#[test]
fn alignment_gives_no_weight_to_a_kernel_that_opposes_the_labels() {
    let labels = ["x", "x", "y", "y"];
    let kernel = |sign: f64| Matrix::from_fn(4, 4, |i, j| sign * f64::from(labels[i] == labels[j]));
    assert_eq!(align(&[kernel(-1.0), kernel(3.0)], &labels).unwrap(), [0.0, 1.0]);
    assert_eq!(align(&[kernel(-1.0), kernel(0.0)], &labels).unwrap(), [0.5, 0.5]);
    let identity = Matrix::from_fn(4, 4, |i, j| f64::from(i == j));
    assert_eq!(align(&[kernel(1.0), identity], &[1, 2, 3, 4]).unwrap(), [0.5, 0.5], "one set a class");
    assert!(align(&[kernel(1.0)], &labels[1..]).is_err());
}

#[test]
fn the_search_finds_the_rank_that_the_classes_need() {
    // Twelve strong directions are common to all, and only a weak thirteenth tells the class.
    let frames = |class: usize, first: usize| {
        Matrix::from_fn(25, 40, |i, j| f32::from(j == if i < 24 { (i / 2 + first) % 12 } else { 12 + class }))
    };
    let data = dataset(CLASSES.into_iter().enumerate().map(|(first, class)| (class, frames(class, first))));
    let trainer = method(Method::Msm).input_cone(InputCone::Pca);
    assert!(accuracy(&trainer.fit(&data).unwrap(), &data) < 0.5);
    let searched = trainer.clone().search(true).fit(&data).unwrap();
    assert_eq!((searched.header().views[0].cone.rank(), accuracy(&searched, &data)), (15, 1.0));
    assert_eq!(trainer.search(true).input_rank(4).fit(&data).unwrap().header().views[0].cone.rank(), 4);
}

#[test]
fn every_named_method_can_be_searched() {
    let (train, test) = (mixtures(&[2, 2], 8, 1), mixtures(&[4, 4], 8, 2));
    for (name, trainer) in trainers().filter(|&(name, _)| name != "auto") {
        assert_eq!(accuracy(&trainer.search(true).fit(&train).unwrap(), &test), 1.0, "{name}");
    }
}

#[test]
fn the_options_reach_every_named_method() {
    let data = mixtures(&[3, 3, 3], 12, 1);
    for (name, trainer) in trainers().filter(|&(name, _)| name != "auto") {
        let model = trainer.clone().rank(4).input_rank(4).angles(2).dimensions(9).fit(&data).unwrap();
        let (method, view) = (model.header().method.name(), &model.header().views[0]);
        let found =
            (method, view.reference_rank, view.cone.rank(), view.comparison.angles(), view.dimensions());
        assert_eq!(found, (name, 4, 4, Some(2), 9));
        let references = |cones| {
            trainer.clone().cones(cones).fit(&data).ok().map(|model| model.header().readout.references())
        };
        assert_eq!(references(Cones::Set), Some(9), "{name}");
        assert_eq!(references(Cones::Class), (!name.ends_with("gk")).then_some(3), "{name}");
    }
}
