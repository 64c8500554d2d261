//! Prints the accuracy and the anomaly detection on raw signals beside the peers', as Markdown tables.
//!
//! With `--training`, parts of the training takes stand in for the test takes. Settings are chosen that way.
//! Other arguments pick data sets by name.

use conekit::{Dataset, Evaluation, Result, Set, Split, Trainer};
use conekit_benches::data::{open, subset};

/// The peers' recorded figures under the same protocol: a forest, DTW and MiniRocket with three takes a class
/// and with all, then the AUC of the Mahalanobis distance. docs/figures.md says how each is set up.
const PEERS: [(&str, [f64; 7]); 8] = [
    ("bearings", [54.2, 66.1, 28.9, 40.0, 85.6, 85.0, 93.9]),
    ("epilepsy", [88.0, 96.4, 63.5, 95.7, 90.0, 100.0, 99.0]),
    ("ering", [93.6, 97.4, 90.2, 91.5, 95.9, 97.4, 97.1]),
    ("handwriting", [23.4, 32.0, 48.4, 60.5, 44.8, 55.8, 68.4]),
    ("pebble", [67.8, 78.5, 52.3, 72.2, 85.6, 90.5, 91.5]),
    ("racket", [62.2, 83.6, 70.5, 80.3, 65.5, 88.2, 86.6]),
    ("uwave", [63.6, 85.6, 84.6, 90.3, 80.7, 93.1, 92.7]),
    ("wand", [99.1, 100.0, 98.7, 100.0, 99.2, 100.0, 99.1]),
];
const SMALL: usize = 16 * 1024;

fn main() -> Result<()> {
    let (flags, wanted): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word == "--training");
    let (mut classes, mut anomalies) = (Vec::new(), Vec::new());
    for (name, peers) in
        PEERS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name))
    {
        let problem = Problem::open(name, !flags.is_empty())?;
        let [large, small] = [Trainer::new(), Trainer::new().max_size(SMALL)];
        classes.push((*name, [&problem.accuracy(&large)?, &problem.accuracy(&small)?, &peers[..6]].concat()));
        anomalies
            .push((*name, [&problem.detection(&large)?, &problem.detection(&small)?, &peers[6..]].concat()));
    }
    println!("Accuracy in percent, with three takes a class / with all.\n");
    table(&["conekit", "16 KiB", "Forest", "DTW", "MiniRocket"], &classes);
    println!("\nOne class against the others: AUC / normal takes accepted, in percent.\n");
    table(&["conekit", "16 KiB", "Mahalanobis"], &anomalies);
    Ok(())
}

/// Prints rows of figures, two to a cell, and their mean.
fn table(heads: &[&str], rows: &[(&str, Vec<f64>)]) {
    println!("| Data | {} |\n|---|{}", heads.join(" | "), "--:|".repeat(heads.len()));
    let width = rows.first().map_or(0, |row| row.1.len());
    let means = (0..width).map(|column| mean(rows.iter().map(|row| row.1[column]))).collect();
    for (name, figures) in rows.iter().chain(&[("Mean", means)]) {
        let cell =
            |pair: &[f64]| Vec::from_iter(pair.iter().map(|figure| format!("{figure:.1}"))).join(" / ");
        println!("| {name} | {} |", Vec::from_iter(figures.chunks(2).map(cell)).join(" | "));
    }
}

fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

/// One data set. Without test takes, it is judged on the training takes that each model leaves out.
struct Problem {
    train: Dataset,
    test: Option<Dataset>,
}

impl Problem {
    fn open(name: &str, training_only: bool) -> Result<Self> {
        let mut train = open(&format!("signals/{name}/train"))?;
        train.sets.sort_by(|a, b| (&a.label, &a.name).cmp(&(&b.label, &b.name)));
        Ok(Self { train, test: (!training_only).then(|| open(&format!("signals/{name}/test"))).transpose()? })
    }

    fn classes(&self) -> impl Iterator<Item = &[Set]> {
        self.train.sets.chunk_by(|a, b| a.label == b.label)
    }

    /// Returns the split that trains on the takes that `picks`, given a take's place and the size of its class.
    fn split(&self, picks: impl Fn(&Set, usize, usize) -> bool) -> Split<'_> {
        let takes = self
            .classes()
            .flat_map(|takes| takes.iter().enumerate().map(move |(at, take)| (take, at, takes.len())));
        let (train, rest): (Vec<_>, Vec<_>) = takes.partition(|&(take, at, count)| picks(take, at, count));
        let [train, rest] = [train, rest].map(|takes| Vec::from_iter(takes.into_iter().map(|it| it.0)));
        Split {
            source: &self.train,
            train,
            test: self.test.as_ref().map_or(rest, |test| test.sets.iter().collect()),
        }
    }

    /// Returns the accuracy with three takes a class, over five draws, and with all takes.
    fn accuracy(&self, trainer: &Trainer) -> Result<[f64; 2]> {
        let three = (0..5)
            .map(|draw| self.split(|_, at, count| (0..3).any(|i| (draw + i * count / 3) % count == at)));
        let all = match self.test {
            Some(_) => vec![self.split(|_, _, _| true)],
            None => (0..4).map(|quarter| self.split(|_, at, count| 4 * at / count != quarter)).collect(),
        };
        let of = |splits: &[Split]| Evaluation::run(trainer, splits, || {}).map(|it| 100.0 * it.accuracy());
        Ok([of(&Vec::from_iter(three))?, of(&all)?])
    }

    /// Trains on up to 20 takes of each of the first six classes alone. Returns the mean AUC and acceptance.
    fn detection(&self, trainer: &Trainer) -> Result<[f64; 2]> {
        let mut figures = Vec::new();
        for label in self.classes().take(6).map(|takes| &takes[0].label) {
            let kept = |count: usize| if self.test.is_some() { count } else { (2 * count / 3).max(1) };
            let split = self.split(|take, at, count| {
                &take.label == label && at < kept(count) && at % kept(count).div_ceil(20) == 0
            });
            let model = trainer.fit(&subset(split.train, |_| true))?;
            let (mut normal, mut others) = (Vec::new(), Vec::new());
            for take in split.test {
                if &take.label == label { &mut normal } else { &mut others }
                    .push(model.classify(&take.frames)?);
            }
            let ahead = |own: f32, other: f32| (f64::from(own > other) + f64::from(own >= other)) / 2.0;
            let auc = mean(
                normal
                    .iter()
                    .map(|own| mean(others.iter().map(|other| ahead(own.confidence, other.confidence)))),
            );
            figures.push([auc, mean(normal.iter().map(|answer| answer.accepted.into()))]);
        }
        Ok([0, 1].map(|column| 100.0 * mean(figures.iter().map(|figures| figures[column]))))
    }
}

/// Returns the mean of two figures over the data sets.
#[cfg(test)]
fn means(figures: impl Fn(&Problem) -> Result<[f64; 2]>) -> [f64; 2] {
    let all = PEERS.map(|(name, _)| figures(&Problem::open(name, false).unwrap()).unwrap());
    [0, 1].map(|column| mean(all.iter().map(|figures| figures[column])))
}

#[test]
#[ignore = "needs the shared data"]
fn signals_meet_every_floor() {
    for (trainer, floors) in [(Trainer::new(), [83.5, 90.5]), (Trainer::new().max_size(SMALL), [82.0, 88.8])]
    {
        let found = means(|problem| problem.accuracy(&trainer));
        assert!(found[0] >= floors[0] && found[1] >= floors[1], "{found:?}");
    }
}

#[test]
#[ignore = "needs the shared data"]
fn anomalies_meet_every_floor() {
    let [auc, accepted] = means(|problem| problem.detection(&Trainer::new()));
    assert!(auc >= 94.0 && accepted >= 80.0, "{auc}, {accepted}");
}
