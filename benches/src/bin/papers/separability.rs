//! Class separability with and without weights on the gaps: the first paper's section 5.4.

use conekit::discriminant::{Gaps, Scatter};
use conekit::{Matrix, Method, Result, Split, Trainer, nmf};
use conekit_benches::data::{eth_splits, open};
use fastrand::Rng;

use crate::table::{accuracies, head, lead, mean, percent, row};

/// Cones, and the class of each.
type Problem = (Vec<Matrix>, Vec<usize>);

pub fn run() -> Result<()> {
    compare("Synthetic cones", &Vec::from_iter((0..100).map(synthetic)), &[2, 4, 8, 16, 32, usize::MAX])?;

    let eth = open("eth80-gray")?;
    let splits = eth_splits(&eth, 5)?;
    let labels = eth.labels();
    let problem = |split: &Split| {
        let class = |label: &str| labels.partition_point(|&other| other < label);
        split.train.iter().map(|set| Ok((nmf::cone(&set.frames, 10)?, class(&set.label)))).collect()
    };
    let dimensions = [24, 48, 128, usize::MAX];
    compare("eth-gray-5", &splits.iter().map(problem).collect::<Result<Vec<_>>>()?, &dimensions)?;

    let accuracy = |method| {
        let trainer = Trainer::new().method(method).rank(10);
        let cell = |&count: &usize| accuracies(&trainer.clone().dimensions(count.min(1024)), &splits);
        let cells = dimensions.iter().map(cell).collect::<Result<Vec<_>>>();
        cells.inspect(|cells| {
            row(format!("accuracy of `{}`", method.name()), cells.iter().map(|cell| percent(cell)))
        })
    };
    let (plain, weighted) = (accuracy(Method::Ecmcm)?, accuracy(Method::Wcmcm)?);
    row("`wcmcm` − `ecmcm`", weighted.iter().zip(&plain).map(|(weighted, plain)| lead(weighted, plain)));
    Ok(())
}

/// Ten cones of one class and five of another, each of three generators in 100 dimensions, as in the paper.
///
/// It does not say how it drew them. Here a generator is the sum of three uniform vectors: one for its class,
/// one for its cone, and its own.
fn synthetic(seed: u64) -> Problem {
    let mut rng = Rng::with_seed(seed);
    let mut uniform = |count| Matrix::from_fn(count, 100, |_, _| rng.f32());
    let of_class = uniform(2);
    let cone = |class: usize| {
        let (of_cone, own) = (uniform(1), uniform(3));
        let entry =
            |row, column: usize| of_class.row(class)[column] + of_cone.row(0)[column] + own.row(row)[column];
        (Matrix::from_fn(3, 100, entry), class)
    };
    (0..15).map(|index| usize::from(index >= 10)).map(cone).collect()
}

fn compare(title: &str, problems: &[Problem], dimensions: &[usize]) -> Result<()> {
    head(
        title,
        dimensions.iter().map(|&count| if count == usize::MAX { "all".into() } else { count.to_string() }),
    );
    for (name, gaps) in [("without weights", Gaps::Pairs), ("with weights", Gaps::WeightedPairs)] {
        let found: Vec<_> = problems
            .iter()
            .map(|problem| separabilities(problem, gaps, dimensions))
            .collect::<Result<_>>()?;
        let column = |index: usize| mean(&Vec::from_iter(found.iter().map(|values| values[index])));
        row(
            format!("separability {name}"),
            (0..dimensions.len()).map(|index| format!("{:.2}", column(index))),
        );
    }
    Ok(())
}

/// tr(Sb) / tr(Sw) of the cones, without weights, in each number of dimensions of the space of `gaps`.
fn separabilities((cones, classes): &Problem, gaps: Gaps, dimensions: &[usize]) -> Result<Vec<f64>> {
    let scatter = |cones: &[Matrix], gaps| {
        Scatter::new(&Vec::from_iter(cones.iter().map(Matrix::rows)), classes, gaps, usize::MAX)
    };
    let before = scatter(cones, gaps)?;
    let space = before.discriminant()?;
    let separability = |&count: &usize| {
        let axes = space.vectors(count.min(space.rank())).cast();
        let projected: Vec<_> = cones.iter().map(|cone| Matrix::products(cone.rows(), axes.rows())).collect();
        Ok(scatter(&projected, Gaps::Pairs)?.separability())
    };
    dimensions.iter().map(separability).collect()
}
