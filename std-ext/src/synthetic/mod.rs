//! Synthetic problems: sets that really are convex cones, and the signals of a motion sensor.

mod motion;

use std::f32::consts::TAU;

use fastrand::Rng;

pub use self::motion::{activity, gestures};
use crate::{Dataset, Matrix, Set};

/// The width and height of the images of [`lit_shapes`].
pub const SIDE: usize = 12;

/// Each class's name, and its height above the point (x, y) of the square from −1 to 1.
type Shape = (&'static str, fn(f32, f32) -> f32);

const SHAPES: [Shape; 6] = [
    ("ball", |x, y| (1.0 - x * x - y * y).max(0.0).sqrt()),
    ("cone", |x, y| (1.0 - x.hypot(y)).max(0.0)),
    ("pyramid", |x, y| (1.0 - x.abs().max(y.abs())).max(0.0)),
    ("ridge", |x, _| (1.0 - x.abs()).max(0.0)),
    ("ring", |x, y| (0.12 - (x.hypot(y) - 0.65).powi(2)).max(0.0).sqrt()),
    ("saddle", |x, y| 0.5 * (x * x - y * y)),
];

/// Six classes of shapes. A set is 24 images of one object, which has its own size, place and turn.
///
/// The shapes are matte and light adds, so the images of one object under all lights form a convex cone.
///
/// ```
/// let shapes = conekit::synthetic::lit_shapes(5, 1);
/// assert_eq!((shapes.labels().len(), shapes.sets.len()), (6, 30));
/// ```
pub fn lit_shapes(sets_per_class: usize, seed: u64) -> Dataset {
    let mut rng = Rng::with_seed(seed);
    let objects = SHAPES.iter().flat_map(|shape| (1..=sets_per_class).map(move |number| (shape, number)));
    let sets = objects.map(|(&(label, height), number)| Set {
        group: None,
        origin: Default::default(),
        name: format!("{label}{number}"),
        label: label.into(),
        frames: photograph(&normals(height, &mut rng), &mut rng),
    });
    Dataset { sets: sets.collect(), ..Dataset::default() }
}

fn between(low: f32, high: f32, rng: &mut Rng) -> f32 {
    low + (high - low) * rng.f32()
}

/// The unit surface normal at each pixel of one object.
fn normals(height: fn(f32, f32) -> f32, rng: &mut Rng) -> Vec<[f32; 3]> {
    let (zoom, relief) = (between(0.9, 1.25, rng), between(0.7, 1.3, rng));
    let (left, top) = (between(-0.15, 0.15, rng), between(-0.15, 0.15, rng));
    let (sine, cosine) = between(-0.3, 0.3, rng).sin_cos();
    let surface = |x: f32, y: f32| {
        relief * height(zoom * (cosine * x - sine * y) + left, zoom * (sine * x + cosine * y) + top)
    };
    let step = 1.0 / SIDE as f32;
    let normal = |pixel: usize| {
        let [x, y] = [pixel % SIDE, pixel / SIDE].map(|index| (2 * index + 1) as f32 * step - 1.0);
        let slope_x = (surface(x + step, y) - surface(x - step, y)) / (2.0 * step);
        let slope_y = (surface(x, y + step) - surface(x, y - step)) / (2.0 * step);
        let length = slope_x.hypot(slope_y).hypot(1.0);
        [-slope_x / length, -slope_y / length, 1.0 / length]
    };
    (0..SIDE * SIDE).map(normal).collect()
}

/// Images by Lambert's law, with attached shadows and sensor noise.
fn photograph(normals: &[[f32; 3]], rng: &mut Rng) -> Matrix {
    let mut frames = Matrix::zeros(24, normals.len());
    for frame in frames.rows_mut() {
        let (slant, bearing) = (between(0.1, 1.3, rng), between(0.0, TAU, rng));
        let light = [slant.sin() * bearing.cos(), slant.sin() * bearing.sin(), slant.cos()];
        for (pixel, normal) in frame.iter_mut().zip(normals) {
            let lit: f32 = normal.iter().zip(light).map(|(normal, light)| normal * light).sum();
            *pixel = lit.max(0.0) + between(0.0, 0.1, rng);
        }
    }
    frames
}

/// `sets[c]` sets for each class c, of any size. The classes are labelled a to z, then aa, bb and so on.
///
/// A class has three sparse non-negative generators, the same for every seed. A frame is a noisy mix of them.
pub fn mixtures(features: usize, sets: &[usize], frames: usize, seed: u64) -> Dataset {
    let (mut rng, mut data) = (Rng::with_seed(seed), Dataset::default());
    for (class, (letter, &count)) in ('a'..='z').cycle().zip(sets).enumerate() {
        let label = letter.to_string().repeat(class / 26 + 1);
        let mut own = Rng::with_seed(u64::from('a') + class as u64);
        let generators = Matrix::from_fn(3, features, |_, _| own.f32().powi(4));
        for number in 0..count {
            let weights = Matrix::from_fn(frames, 3, |_, _| 0.2 + rng.f32());
            let mut frames = Matrix::combine(weights.rows(), generators.rows());
            frames.values_mut().iter_mut().for_each(|value| *value += 0.1 * rng.f32());
            data.sets.push(Set {
                group: None,
                origin: Default::default(),
                name: format!("{label}{number}"),
                label: label.clone(),
                frames,
            });
        }
    }
    data
}
