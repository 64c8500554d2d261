//! `conekit eval`.

use std::io::{self, Write};
use std::path::PathBuf;

use crate::report::Report;
use crate::stream::{StreamScore, Watched};
use crate::{Dataset, Evaluation, Result, Shares, Split};
use serde_json::{Map, Value, json};

use super::output::{notes, progress, row, table};
use super::reading::Reading;
use super::train::{Training, open};
use super::values::count;

/// With more classes than these, a list of mistakes takes the place of the confusion matrix.
const MATRIX_CLASSES: usize = 40;
const MISTAKES: usize = 20;

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("protocol").args(["test", "train_per_class"]))]
pub struct Eval {
    /// Labelled sets, as for `conekit train`; by default each group, or else each fifth, is held out in turn
    data: PathBuf,
    /// Train on all of DATA, and test on these sets
    #[arg(long, value_name = "DATA")]
    test: Option<PathBuf>,
    /// Train on this many random sets of each class, and test on the rest
    #[arg(long, value_name = "N", value_parser = count)]
    train_per_class: Option<usize>,
    /// How many random splits to average
    #[arg(long, value_name = "K", default_value_t = 10, value_parser = count, requires = "train_per_class", conflicts_with = "test")]
    repeats: usize,
    /// The seed of the random splits
    #[arg(long, default_value_t = 0, requires = "train_per_class", conflicts_with = "test")]
    seed: u64,
    /// Print one JSON object: accuracy, spread, accuracies, accepted, wrongly_accepted, groups, labels, confusion, streams
    #[arg(long)]
    json: bool,
    /// Also write one page of plots, to open in a browser; with --size, arrays of pixels are shown as pictures
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
    #[command(flatten)]
    training: Training,
    #[command(flatten)]
    reading: Reading,
}

impl Eval {
    pub fn run(&self, out: &mut dyn Write) -> Result<()> {
        let trainer = self.training.trainer();
        let inputs = [&*self.data, self.test.as_deref().unwrap_or(&self.data)];
        self.report.iter().try_for_each(|path| self.reading.check_output(path, &inputs))?;
        let data = open(&self.data, &self.reading.options())?;
        let like_data = self.reading.options().for_data(&data);
        let test = self.test.as_ref().map(|test| open(test, &like_data)).transpose()?;
        notes(test.as_ref().and_then(|test| test.unknown_labels(&data)));
        let splits = match (&test, self.train_per_class) {
            (Some(test), _) => vec![Split::new(&data, test)],
            (None, Some(per_class)) => Split::random(&data, per_class, self.repeats, self.seed)?,
            (None, None) => Split::folds(&data).map_err(|error| error.in_file(&self.data))?,
        };
        if splits.iter().any(Split::shares_groups) {
            notes(["some groups are in both training and test, so this says nothing of a new group"]);
        }
        // Random splits deal out the spans of every log, so none is new to a model.
        let no_logs = Dataset::default();
        let tested = if self.train_per_class.is_some() { &no_logs } else { test.as_ref().unwrap_or(&data) };
        let bar = progress("evaluating", Some(splits.len()));
        let Some(path) = &self.report else {
            let (evaluation, logs) = Evaluation::run_with_logs(&trainer, &splits, tested, || bar.inc(1))?;
            drop(bar);
            return self.print(&evaluation, &logs, out);
        };
        let report = Report::run_with_logs(&trainer, &splits, tested, || bar.inc(1))?;
        let report = report.title(self.data.display().to_string()).image_size(self.reading.options().size);
        bar.set_message("drawing");
        // A full disk must not lose the figures, nor a closed pipe the page.
        let saved = report.save(path);
        drop(bar);
        saved.and(self.print(report.evaluation(), report.logs(), out))?;
        if !self.json {
            writeln!(out, "\nWrote {}.", path.display())?;
        }
        Ok(())
    }

    fn print(&self, evaluation: &Evaluation, logs: &[Watched], out: &mut dyn Write) -> Result<()> {
        if !self.json {
            print_streams(logs, out)?;
            return Ok(print(evaluation, out)?);
        }
        let shares = evaluation.shares();
        let group = |(group, it): (&str, Shares)| {
            (
                group.into(),
                json!({ "sets": it.sets, "accuracy": it.right, "accepted": it.accepted, "wrongly_accepted": it.wrongly_accepted }),
            )
        };
        let mut summary = json!({
            "accuracy": evaluation.accuracy(),
            "spread": evaluation.spread(),
            "accuracies": evaluation.accuracies(),
            "accepted": shares.accepted,
            "wrongly_accepted": shares.wrongly_accepted,
            "groups": Map::from_iter(evaluation.by_group().into_iter().map(group)),
            "labels": evaluation.labels(),
            "confusion": evaluation.confusion(),
        });
        if !logs.is_empty() {
            summary["streams"] = streams_json(logs);
        }
        Ok(writeln!(out, "{summary}")?)
    }
}

fn streams_json(logs: &[Watched]) -> Value {
    let score = StreamScore::of(logs);
    json!({
                "logs": logs.len(),
                "hits": score.hits,
                "misses": score.misses,
                "false_events": score.false_events,
                "false_events_an_hour": score.false_events_an_hour(),
                "delay": score.delay(),
                "longest_delay": score.delays.last(),
                "delay_unit": if score.is_timed { "seconds" } else { "rows" },
                "rows_right": score.rows_right(),
                "class_mean": score.class_mean(),
                "rows_accepted": score.rows_accepted(),
    })
}

fn print_streams(logs: &[Watched], out: &mut dyn Write) -> io::Result<()> {
    if logs.is_empty() {
        return Ok(());
    }
    writeln!(out, "The test logs ({}), played as streams:\n", logs.len())?;
    table(
        out,
        1,
        &Vec::from_iter(StreamScore::of(logs).figures().into_iter().map(|(name, value)| row![name, value])),
    )?;
    writeln!(out, "\nEach labelled span, classified alone:\n")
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
    print_shares(evaluation, out)?;
    let labels = evaluation.labels();
    writeln!(out)?;
    if labels.len() > MATRIX_CLASSES {
        return print_mistakes(evaluation, out);
    }
    let mut rows = vec![[row!["true \\ given"], labels.iter().map(ToString::to_string).collect()].concat()];
    for (label, counts) in labels.iter().zip(evaluation.confusion()) {
        rows.push([row![label], counts.iter().map(ToString::to_string).collect()].concat());
    }
    table(out, 1, &rows)
}

fn print_shares(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let percent = |share: f64| format!("{:.1}%", 100.0 * share);
    let (all, groups) = (evaluation.shares(), evaluation.by_group());
    writeln!(
        out,
        "Accepted: {}; under a wrong label: {}",
        percent(all.accepted),
        percent(all.wrongly_accepted)
    )?;
    if groups.is_empty() {
        return Ok(());
    }
    let mut rows = vec![row!["group", "sets", "accuracy", "accepted", "wrongly accepted"]];
    for (group, it) in groups {
        rows.push(row![
            group,
            it.sets,
            percent(it.right),
            percent(it.accepted),
            percent(it.wrongly_accepted)
        ]);
    }
    writeln!(out)?;
    table(out, 1, &rows)
}

fn print_mistakes(evaluation: &Evaluation, out: &mut dyn Write) -> io::Result<()> {
    let mistakes = evaluation.mistakes();
    writeln!(out, "The confusion matrix is too wide to print; --json gives it, and --report draws it.")?;
    if mistakes.is_empty() {
        return Ok(());
    }
    writeln!(out, "The commonest mistakes:\n")?;
    let rows = mistakes.iter().take(MISTAKES).map(|(label, given, count)| row![label, given, count]);
    table(out, 2, &[vec![row!["true", "given", "times"]], rows.collect()].concat())
}
