//! `conekit eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use conekit::{Evaluation, Result, Split};
use serde_json::json;

use crate::output::{progress, row, table};
use crate::reading::Reading;
use crate::train::{Training, open};
use crate::values::count;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("protocol").required(true).args(["test", "train_per_class"]))]
pub struct Eval {
    /// Labelled sets, as for `conekit train`
    data: PathBuf,
    /// Train on all of DATA, and test on these sets
    #[arg(long, value_name = "DATA")]
    test: Option<PathBuf>,
    /// Train on this many random sets of each class, and test on the rest
    #[arg(long, value_name = "N", value_parser = count)]
    train_per_class: Option<usize>,
    /// How many random splits to average
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = count, conflicts_with = "test")]
    repeats: usize,
    /// The seed of the random splits
    #[arg(long, default_value_t = 0, conflicts_with = "test")]
    seed: u64,
    /// Print one JSON object: accuracy, spread, accuracies, labels, confusion
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let data = open(&self.data, &self.reading.options())?;
        let like_data = self.reading.options().like(data.preprocessing);
        let test = self.test.as_ref().map(|test| open(test, &like_data)).transpose()?;
        let splits = match &test {
            Some(test) => vec![Split::new(&data, test)],
            None => Split::random(&data, self.train_per_class.unwrap_or_default(), self.repeats, self.seed)?,
        };
        let (trainer, bar) = (self.training.trainer(), progress("evaluating", Some(splits.len())));
        let evaluation = Evaluation::run(&trainer, &splits, || bar.inc(1))?;
        drop(bar);
        if !self.json {
            return Ok(print(&evaluation, out)?);
        }
        let summary = json!({
            "accuracy": evaluation.accuracy(),
            "spread": evaluation.spread(),
            "accuracies": evaluation.accuracies(),
            "labels": evaluation.labels(),
            "confusion": evaluation.confusion(),
        });
        Ok(writeln!(out, "{summary}")?)
    }
}

pub fn print(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let accuracy = 100.0 * evaluation.accuracy();
    match &evaluation.splits[..] {
        [only] => writeln!(out, "Accuracy: {accuracy:.1}% of {} sets", only.len())?,
        many => writeln!(
            out,
            "Accuracy: {accuracy:.1}% ± {:.1} over {} splits",
            100.0 * evaluation.spread(),
            many.len()
        )?,
    }
    let labels = evaluation.labels();
    let mut rows = vec![[row!["true \\ given"], labels.iter().map(ToString::to_string).collect()].concat()];
    for (label, counts) in labels.iter().zip(evaluation.confusion()) {
        rows.push([row![label], counts.iter().map(ToString::to_string).collect()].concat());
    }
    writeln!(out)?;
    table(out, 1, &rows)
}
