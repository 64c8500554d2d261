//! Runs one of the papers' experiments, and prints its results as Markdown tables.

mod angles;
mod fast;
mod kernels;
mod separability;
mod table;
mod training_sets;

use std::process::ExitCode;

use conekit::report::Report;
use conekit::synthetic::{SIDE, lit_shapes};
use conekit::{InputCone, Method, Result, Split, Trainer};

type Experiment = fn() -> Result<()>;

const EXPERIMENTS: [(&str, Experiment); 6] = [
    ("angles", angles::run),
    ("training-sets", training_sets::run),
    ("separability", separability::run),
    ("fast", fast::run),
    ("kernels", kernels::run),
    ("map", map),
];

fn main() -> ExitCode {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let Some((_, run)) = EXPERIMENTS.iter().find(|&&(name, _)| arguments == [name]) else {
        eprintln!("usage: papers {}", EXPERIMENTS.map(|(name, _)| name).join("|"));
        return ExitCode::from(2);
    };
    run().inspect_err(|error| eprintln!("error: {error}")).map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
}

/// The methods with one reference a class, each with the first paper's way to summarise an input set.
const PER_CLASS: [(Method, InputCone); 4] = [
    (Method::Msm, InputCone::Pca),
    (Method::Cmsm, InputCone::Pca),
    (Method::Mcm, InputCone::Nmf),
    (Method::Cmcm, InputCone::Nmf),
];

/// Such a method at the ranks of the first paper's section 6.1.
fn per_class(method: Method, input_cone: InputCone) -> Trainer {
    Trainer::new().method(method).rank(20).input_rank(10).input_cone(input_cone)
}

/// Prints the report's map of the synthetic sets of `conekit demo`, as SVG.
fn map() -> Result<()> {
    let (train, test) = (lit_shapes(8, 1), lit_shapes(10, 2));
    let splits = [Split::new(&train, &test)];
    let report = Report::run(&Trainer::new().method(Method::Gk).rank(8), &splits, || {})?;
    print!("{}", report.image_size((SIDE as u16, SIDE as u16)).map_svg()?);
    Ok(())
}
