//! `conekit classify`.

use std::io::Write;
use std::path::{Path, PathBuf};

use crate::input::ReadOptions;
use crate::{Dataset, Model, Prediction, Result, Set};
use rayon::prelude::*;
use serde_json::{Map, json};

use super::output::{notes, progress, report, row, table};
use super::reading::Reading;

/// How many files are classified before their lines are printed.
const BATCH: usize = 512;

#[derive(clap::Args)]
pub struct Classify {
    /// A model that `conekit train` wrote
    model: PathBuf,
    /// The sets: files, or folders of images
    #[arg(required = true, value_name = "SET")]
    sets: Vec<PathBuf>,
    /// Print one JSON object a set: set, label, score, scores, confidence, accepted
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Classify {
    /// Says whether every set could be classified.
    pub fn run(&self, out: &mut dyn Write) -> Result<bool> {
        let model = Model::open(&self.model)?;
        let (labels, options) = (model.labels(), self.reading.for_model(&model)?);
        let bar = progress("classifying", Some(self.sets.len()));
        let (mut rows, mut all_well) = (Vec::new(), true);
        for paths in self.sets.chunks(BATCH) {
            let classify = |path: &PathBuf| {
                let results = classify(&model, path, &options);
                bar.inc(1);
                results
            };
            // One file is done sooner than threads are started.
            let results: Vec<_> = if let [path] = paths {
                vec![classify(path)]
            } else {
                paths.par_iter().map(classify).collect()
            };
            bar.suspend(|| {
                for result in results.into_iter().flatten() {
                    match result {
                        Ok((set, found)) if self.json => writeln!(out, "{}", to_json(&set, &found, &labels))?,
                        Ok((set, found)) => {
                            let accepted = if found.accepted {
                                ""
                            } else {
                                "(not accepted: it may be none of the classes)"
                            };
                            rows.push(row![
                                set,
                                found.label,
                                format!("{:.3}", found.score()),
                                format!("confidence {:.3}", found.confidence),
                                accepted
                            ]);
                        }
                        Err(error) => {
                            report(&error);
                            all_well = false;
                        }
                    }
                }
                out.flush()
            })?;
        }
        drop(bar);
        table(out, 5, &rows)?;
        Ok(all_well)
    }
}

/// A file is one set, unless it is a table of several.
fn classify(model: &Model, path: &Path, options: &ReadOptions) -> Vec<Result<(String, Prediction)>> {
    let one = |Set { name, frames, .. }| match model.classify(&frames) {
        Ok(found) => {
            if !found.accepted && model.is_far_shorter(frames.count()) {
                notes([format!(
                    "{name}: at {} rows, it is far shorter than the takes of training",
                    frames.count()
                )]);
            }
            Ok((name, found))
        }
        Err(error) => Err(error.in_file(name)),
    };
    match Dataset::unlabelled(path, options) {
        Ok(data) => {
            notes(&data.notes);
            data.sets.into_iter().map(one).collect()
        }
        Err(error) => vec![Err(error)],
    }
}

fn to_json(set: &str, found: &Prediction, labels: &[&str]) -> serde_json::Value {
    let scores: Map<_, _> =
        labels.iter().zip(&found.scores).map(|(&label, score)| (label.into(), json!(score))).collect();
    json!({ "set": set, "label": found.label, "score": found.score(), "scores": scores, "confidence": found.confidence, "accepted": found.accepted })
}
