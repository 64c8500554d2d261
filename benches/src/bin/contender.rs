//! The Rust side of `benches/race`: times one task, and prints its time and answers as JSON.
//!
//! Usage: `contender SECONDS TASK ARGUMENT...`. A file stacks COUNT matrices of equal size.

use std::hint::black_box;

use conekit::cone::{Comparer, Cone, Search};
use conekit::input::{ReadOptions, read_matrix};
use conekit::{Matrix, Model, Real, Rows, Workspace, nmf, subspace};
use conekit_benches::{interfaces, quickest};
use conekit_core::Need;
use ndarray::{ArrayView1, ArrayView2};
use pulp::{Simd, WithSimd};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;
/// The quickest time, and the numbers for the race to check.
type Lap = (f64, Vec<f64>);

fn main() -> Result<()> {
    let arguments = Vec::from_iter(std::env::args().skip(1));
    let arguments = Vec::from_iter(arguments.iter().map(String::as_str));
    let (seconds, task) = arguments.split_first().ok_or("run this through benches/race")?;
    let heat = seconds.parse()?;
    let (seconds, answer) = match *task {
        ["nnls", cones, points, count] => pairs(heat, [cones, points], count, residuals)?,
        ["nnls-crate", cones, points, count] => pairs(heat, [cones, points], count, peer_residuals)?,
        ["similarity", a, b, count] => {
            let mut comparer = Comparer::<f32>::new(Search::with_starts(1));
            pairs(heat, [a, b], count, |a, b, answer| {
                answer.push(comparer.similarity(a, b)?.into());
                Ok(())
            })?
        }
        ["cosines", a, b, count] => {
            let mut comparer = Comparer::<f64>::new(Search::with_starts(1));
            pairs(heat, [a, b], count, |a, b, answer| {
                answer.extend(comparer.angles(a, b)?.cosines);
                Ok(())
            })?
        }
        ["canonical", a, b, count] => pairs(heat, [a, b], count, |a, b, answer| {
            answer.extend(subspace::canonical_angles::<f64>(a, b)?.angles);
            Ok(())
        })?,
        ["nmf", sets, count, rank] => factorisations(heat, &stack(sets, count)?, rank.parse()?)?,
        ["read", file] => read(heat, file)?,
        [layer @ ("core" | "library"), task, model, take] => {
            let work = if layer == "core" { interfaces::core } else { interfaces::library };
            let (seconds, answer) =
                work(heat, task, &Model::open(model)?, &read_matrix(take, &ReadOptions::default())?)?;
            (seconds, vec![answer as f64])
        }
        ["products"] => products(heat)?,
        ["peak"] => quickest(heat, || vec![pulp::Arch::new().dispatch(Peak) as f64]),
        _ => return Err(format!("{task:?} is not a task").into()),
    };
    println!("{}", serde_json::json!({ "seconds": seconds, "answer": answer }));
    Ok(())
}

fn stack<T: Real>(file: &str, count: &str) -> Result<Vec<Matrix<T>>> {
    let (all, count) = (read_matrix::<T>(file, &ReadOptions::default())?, count.parse::<usize>()?);
    let each = all.count() / count;
    Ok((0..count).map(|index| all.rows().slice(index * each..(index + 1) * each).into()).collect())
}

/// Times `work` on all pairs of matrices from two files.
fn pairs<T: Real>(
    heat: f64,
    [a, b]: [&str; 2],
    count: &str,
    mut work: impl FnMut(&Matrix<T>, &Matrix<T>, &mut Vec<f64>) -> Result<()>,
) -> Result<Lap> {
    let (a, b, mut answer) = (stack(a, count)?, stack(b, count)?, Vec::new());
    let (seconds, outcome) = quickest(heat, || {
        answer.clear();
        a.iter().zip(&b).try_for_each(|(a, b)| work(a, b, &mut answer))
    });
    outcome.map(|()| (seconds, answer))
}

/// Preparing the cone is part of the time.
fn residuals(cone: &Matrix<f64>, points: &Matrix<f64>, answer: &mut Vec<f64>) -> Result<()> {
    let mut cone = Cone::new(cone)?;
    for point in points.rows().iter() {
        answer.push(cone.project(point)?.residual);
    }
    Ok(())
}

/// The `nnls` crate works down columns, so it is given them contiguous.
fn peer_residuals(cone: &Matrix<f64>, points: &Matrix<f64>, answer: &mut Vec<f64>) -> Result<()> {
    let cone = ArrayView2::from_shape((cone.count(), cone.dimension()), cone.values())?;
    answer.extend(points.rows().iter().map(|point| nnls::nnls(cone.t(), ArrayView1::from(point)).1));
    Ok(())
}

/// The frames have unit length. Answers are Frobenius errors, measured afresh from the factors.
fn factorisations(heat: f64, sets: &[Matrix], rank: usize) -> Result<Lap> {
    let (seconds, all) = quickest(heat, || {
        sets.iter().map(|set| nmf::factorize(set, rank)).collect::<conekit::Result<Vec<_>>>()
    });
    let errors = sets.iter().zip(all?).map(|(set, factors)| {
        let fit = Matrix::combine(factors.weights.rows(), factors.generators.rows());
        set.values().iter().zip(fit.values()).map(|(a, b)| f64::from(a - b).powi(2)).sum::<f64>().sqrt()
    });
    Ok((seconds, errors.collect()))
}

/// Answers are the means of the columns.
fn read(heat: f64, file: &str) -> Result<Lap> {
    let (seconds, frames) = quickest(heat, || read_matrix::<f32>(file, &ReadOptions::default()));
    let frames = frames?.cast::<f64>();
    let shares = vec![1.0 / frames.count() as f64; frames.count()];
    Ok((seconds, Matrix::combine(Rows::single(&shares), frames.rows()).values().into()))
}

/// The answer is the number of multiply-adds. Rows start on cache lines, as they do in scratch memory.
fn products(heat: f64) -> Result<Lap> {
    let (count, dimension) = (40, 1024);
    let mut workspace = Workspace::<f32>::default();
    let values = workspace.lend(Need::new(2 * count * dimension, 0)).reals(2 * count * dimension)?;
    values.fill_with(fastrand::f32);
    let (a, b) = values.split_at(count * dimension);
    let (a, b, mut out) = (Rows::new(a, dimension)?, Rows::new(b, dimension)?, vec![0.0; count * count]);
    let (seconds, ()) = quickest(heat, || f32::products(a, b, black_box(&mut out), count));
    Ok((seconds, vec![(count * count * dimension) as f64]))
}

/// Makes `f32` multiply-adds on registers alone, and returns how many.
struct Peak;

impl WithSimd for Peak {
    type Output = usize;

    #[inline(always)]
    fn with_simd<S: Simd>(self, simd: S) -> usize {
        // Enough independent chains to hide the latency, and few enough for sixteen registers.
        const CHAINS: usize = 12;
        const STEPS: usize = 10_000;
        let half = simd.splat_f32s(black_box(0.5));
        let mut chains = black_box([half; CHAINS]);
        for _ in 0..STEPS {
            for chain in &mut chains {
                *chain = simd.mul_add_e_f32s(*chain, half, half);
            }
        }
        black_box(chains);
        STEPS * size_of_val(&chains) / size_of::<f32>()
    }
}
