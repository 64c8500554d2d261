//! How many sets of classes left out of training are rejected, beside a threshold on MSM's top score.

use conekit::{Dataset, Method, Model, Result, Set, Split, Trainer};
use conekit_benches::data::{eth_splits, open, subset};

fn main() -> Result<()> {
    let (gray, resnet) = (open("eth80-gray")?, open("eth80-resnet18")?);
    let (few, full, spoken) = (open("fsdd/few")?, open("fsdd/train")?, open("fsdd/test")?);
    let benchmarks = [
        ("fsdd-few", vec![Split::new(&few, &spoken); 5]),
        ("fsdd-full", vec![Split::new(&full, &spoken); 5]),
        ("eth-gray-5", eth_splits(&gray, 5)?),
        ("eth-resnet-5", eth_splits(&resnet, 5)?),
    ];
    println!(
        "| Data | Model | Known accepted | Unknown rejected | MSM at that acceptance | At 95% | MSM at 95% |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|");
    for (name, splits) in benchmarks {
        let msm = rounds(&Trainer::new().method(Method::Msm), &splits)?;
        for (model, trainer) in [("default", Trainer::new()), ("16 KiB", Trainer::new().max_size(16 * 1024))]
        {
            let mut means = [0.0; 5];
            for (ours, msm) in rounds(&trainer, &splits)?.iter().zip(&msm) {
                let accepted = 1.0 - below(&ours.known, ours.threshold);
                let rejected = below(&ours.unknown, ours.threshold);
                let figures =
                    [accepted, rejected, msm.rejects(accepted), ours.rejects(0.95), msm.rejects(0.95)];
                means
                    .iter_mut()
                    .zip(figures)
                    .for_each(|(mean, figure)| *mean += 100.0 * figure / splits.len() as f64);
            }
            println!("| {name} | {model} | {} |", means.map(|mean| format!("{mean:.1}")).join(" | "));
        }
    }
    Ok(())
}

/// One model's confidences, ascending, and its own threshold.
struct Round {
    known: Vec<f32>,
    unknown: Vec<f32>,
    threshold: f32,
}

impl Round {
    /// The share of unknown sets rejected by the strictest threshold that accepts this share of known ones.
    fn rejects(&self, acceptance: f64) -> f64 {
        below(&self.unknown, self.known[((1.0 - acceptance) * self.known.len() as f64 + 1e-9) as usize])
    }
}

fn below(confidences: &[f32], threshold: f32) -> f64 {
    confidences.partition_point(|&confidence| confidence < threshold) as f64 / confidences.len() as f64
}

/// Each split leaves out another pair of classes.
fn rounds(trainer: &Trainer, splits: &[Split]) -> Result<Vec<Round>> {
    let round = |(index, split): (usize, &Split)| {
        let labels = split.source.labels();
        let left_out = [index, index + 3].map(|class| labels[class % labels.len()]);
        let known = |set: &Set| !left_out.contains(&&*set.label);
        let model = trainer.fit(&subset(split.train.iter().copied(), known))?;
        Ok(Round {
            known: confidences(&model, &subset(split.test.iter().copied(), known))?,
            unknown: confidences(&model, &subset(split.test.iter().copied(), |set| !known(set)))?,
            threshold: model.header().decision.threshold().unwrap_or(f32::NEG_INFINITY),
        })
    };
    splits.iter().enumerate().map(round).collect()
}

fn confidences(model: &Model, data: &Dataset) -> Result<Vec<f32>> {
    let mut all = data
        .sets
        .iter()
        .map(|set| Ok(model.classify(&set.frames)?.confidence))
        .collect::<Result<Vec<_>>>()?;
    all.sort_by(f32::total_cmp);
    Ok(all)
}
