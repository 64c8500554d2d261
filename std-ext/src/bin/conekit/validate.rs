//! `conekit validate`: tries every property in `f32` and `f64`, and prints each one's worst error.

use std::io::{self, Write};

use conekit::validate::{Outcome, Suite};
use serde_json::json;

/// Check the numerics on this machine against properties that must hold.
#[derive(Debug, clap::Args)]
pub struct Validate {
    /// The number of random cases for each property.
    #[arg(long, value_name = "N", default_value_t = Suite::default().cases)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    cases: u32,
    /// Chooses the cases. The same seed gives the same result.
    #[arg(long, value_name = "S", default_value_t = Suite::default().seed)]
    seed: u64,
    /// Print one JSON object for each property and float type.
    #[arg(long)]
    json: bool,
}

impl Validate {
    /// Prints the outcomes, and returns whether every property held.
    pub fn run(&self, out: &mut dyn Write) -> conekit::Result<bool> {
        let suite = Suite { cases: self.cases, seed: self.seed };
        let runs: [(&str, fn(Suite) -> Vec<Outcome>); 2] =
            [("f32", Suite::run::<f32>), ("f64", Suite::run::<f64>)];
        let mut failures = 0;
        for (float, run) in runs {
            let outcomes = run(suite);
            failures += outcomes.iter().filter(|outcome| outcome.failed > 0).count();
            if self.json { lines(out, float, &outcomes) } else { table(out, float, &outcomes) }?;
            out.flush()?;
        }
        if !self.json {
            let Suite { cases, seed } = suite;
            match failures {
                0 => writeln!(out, "Every property held on {cases} cases, from seed {seed}."),
                _ => writeln!(
                    out,
                    "Properties that failed: {failures}. To repeat: --cases {cases} --seed {seed}"
                ),
            }?;
        }
        Ok(failures == 0)
    }
}

fn table(out: &mut dyn Write, float: &str, outcomes: &[Outcome]) -> io::Result<()> {
    let width = outcomes.iter().map(|outcome| outcome.property.len()).max().unwrap_or(0);
    writeln!(out, "{float:width$}  worst error     bound  discarded  failed")?;
    for &Outcome { property, cases, discarded, failed, worst, .. } in outcomes {
        let [error, bound] = match worst {
            Some(worst) => {
                [worst.error, worst.bound].map(|value| format!("{value:.1e}").replace("0.0e0", "0"))
            }
            None => ["-".into(), "-".into()],
        };
        let share = 100.0 * f64::from(discarded) / f64::from(cases);
        writeln!(out, "{property:width$}  {error:>11}  {bound:>8}  {share:>8.1}%  {failed:>6}")?;
    }
    for outcome in outcomes {
        if let Some(failure) = &outcome.failure {
            writeln!(out, "\nFAILED {}, {failure}", outcome.property)?;
        }
    }
    writeln!(out)
}

fn lines(out: &mut dyn Write, float: &str, outcomes: &[Outcome]) -> io::Result<()> {
    outcomes.iter().try_for_each(|outcome| {
        let line = json!({
            "type": float,
            "property": outcome.property,
            "cases": outcome.cases,
            "discarded": outcome.discarded,
            "failed": outcome.failed,
            "worst_error": outcome.worst.map(|worst| worst.error),
            "bound": outcome.worst.map(|worst| worst.bound),
            "quantity": outcome.worst.map(|worst| worst.what),
            "failure": outcome.failure.as_ref().map(ToString::to_string),
        });
        writeln!(out, "{line}")
    })
}
