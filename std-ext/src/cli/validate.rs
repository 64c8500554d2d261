//! `conekit validate`: tries every property in `f32` and `f64`, and prints each one's worst error.

use std::io::{self, Write};

use crate::Result;
use crate::cone::Search;
use crate::validate::{Misses, Outcome, Property, Suite};
use serde_json::json;

use super::output::{progress, row, table};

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
    /// Try only the properties whose names contain this text.
    #[arg(long, value_name = "TEXT", value_parser = part_of_a_name)]
    only: Option<String>,
    /// Try only this case of each property, as numbered in the report of a failure.
    #[arg(long, value_name = "N", conflicts_with_all = ["cases", "misses"])]
    case: Option<u32>,
    /// Count instead how often the search for cone angles misses the global optimum.
    #[arg(long, conflicts_with = "only")]
    misses: bool,
    /// Print one JSON object for each row of the tables.
    #[arg(long)]
    json: bool,
}

impl Validate {
    /// Prints the outcomes, and returns whether every property held.
    pub fn run(&self, out: &mut dyn Write) -> Result<bool> {
        let suite @ Suite { cases, seed } = Suite { cases: self.cases, seed: self.seed };
        if self.misses {
            return self.count_misses(suite, out).map(|()| true);
        }
        let mut failures = 0;
        for (group, properties) in groups(self.only.as_deref().unwrap_or_default()) {
            failures += self.try_group(suite, group, &properties, out)?;
        }
        match failures {
            _ if self.json => {}
            0 => {
                let tried = self.case.map_or(format!("{cases} cases"), |case| format!("case {case}"));
                writeln!(out, "Every property held on {tried}, from seed {seed}.")?
            }
            _ => writeln!(out, "Properties that failed: {failures}. To repeat one: --seed {seed} --case N")?,
        }
        Ok(failures == 0)
    }

    /// Prints one group's outcomes, and returns the number of properties that failed.
    fn try_group(&self, suite: Suite, group: &str, list: &[Property], out: &mut dyn Write) -> Result<usize> {
        let bar = progress("validating", Some(list.len()));
        let cases = self.case.map_or(0..suite.cases, |case| case..case.saturating_add(1));
        let run = |property: &Property| property.run_cases(suite.seed, cases.clone());
        let outcomes: Vec<_> = bar.wrap_iter(list.iter()).map(run).collect();
        drop(bar);
        if self.json {
            outcomes.iter().try_for_each(|outcome| line(out, group, outcome))?;
        } else {
            print(out, group, &outcomes)?;
        }
        out.flush()?;
        Ok(outcomes.iter().filter(|outcome| outcome.failed > 0).count())
    }

    fn count_misses(&self, suite: Suite, out: &mut dyn Write) -> Result<()> {
        let searches = [Search::with_starts(1), Search::with_starts(3), Search::default()];
        let mut rows = vec![row!["generators", "starts", "pairs", "first angle missed", "any angle missed"]];
        let mut lines = String::new();
        for generators in progress("comparing", Some(3)).wrap_iter([2, 4, 6].into_iter()) {
            let counts = suite.misses(generators, searches)?;
            for (starts, Misses { pairs, first, any }) in ["1", "3", "all"].into_iter().zip(counts) {
                let share = |missed| format!("{missed} ({:.2}%)", percent(missed, pairs));
                rows.push(row![generators, starts, pairs, share(first), share(any)]);
                let line = json!({"generators": generators, "starts": starts, "pairs": pairs, "first": first, "any": any});
                lines += &format!("{line}\n");
            }
        }
        Ok(if self.json { write!(out, "{lines}") } else { table(out, 0, &rows) }?)
    }
}

/// The properties whose names contain `text`, in groups that are not empty.
fn groups(text: &str) -> Vec<(&'static str, Vec<Property>)> {
    let mut groups = vec![
        ("f32", Property::of_algorithms::<f32>()),
        ("f64", Property::of_algorithms::<f64>()),
        ("models", Property::of_models()),
    ];
    groups.retain_mut(|(_, properties)| {
        properties.retain(|property| property.name.to_lowercase().contains(&text.to_lowercase()));
        !properties.is_empty()
    });
    groups
}

fn part_of_a_name(text: &str) -> std::result::Result<String, &'static str> {
    let unknown = "no property's name contains it; `conekit validate --cases 1` lists them";
    if groups(text).is_empty() { Err(unknown) } else { Ok(text.into()) }
}

fn percent(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole.max(1))
}

fn print(out: &mut dyn Write, group: &str, outcomes: &[Outcome]) -> io::Result<()> {
    let mut rows = vec![row![group, "worst error", "bound", "discarded", "failed"]];
    for &Outcome { property, cases, discarded, failed, worst, .. } in outcomes {
        let number = |value: f64| if value == 0.0 { "0".into() } else { format!("{value:.1e}") };
        let [error, bound] =
            worst.map_or(["-".into(), "-".into()], |worst| [worst.error, worst.bound].map(number));
        rows.push(row![property, error, bound, format!("{:.1}%", percent(discarded, cases)), failed]);
    }
    table(out, 1, &rows)?;
    for outcome in outcomes {
        if let Some(failure) = &outcome.failure {
            writeln!(out, "\nFAILED {}, {failure}", outcome.property)?;
        }
    }
    writeln!(out)
}

fn line(out: &mut dyn Write, group: &str, outcome: &Outcome) -> io::Result<()> {
    let line = json!({
        "group": group,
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
}
