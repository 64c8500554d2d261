//! Prints the figures for states in the logs of `activity`, as a Markdown table.
//!
//! With `--training`, people of the training logs are held out in five folds, and the smoothing is varied. Settings
//! are chosen that way.

use conekit::input::ReadOptions;
use conekit::stream::{StreamScore, Watch, Watched};
use conekit::{Dataset, Length, Model, Result, Split, Trainer};
use conekit_benches::data::{open, path};
use conekit_benches::quickest;

const FOLDS: usize = 5;
const STEADINESS: [f32; 6] = [0.25, 0.5, 0.7, 1.0, 1.5, 2.5];
const HEAD: &str = "| Model | Rows right | Mean over classes | Rows accepted | Spans hit | Spans found | Delay |\n|---|--:|--:|--:|--:|--:|--:|";

fn trainers() -> [(&'static str, Trainer); 2] {
    let trainer = Trainer::new().window(Length::Rows(128));
    [("conekit", trainer.clone()), ("16 KiB", trainer.max_size(16 * 1024))]
}

fn main() -> Result<()> {
    let train = open("activity/train")?;
    println!("{HEAD}");
    if std::env::args().any(|word| word == "--training") {
        return cross_validate(&train);
    }
    let (test, mut speeds) = (open("activity/test")?, Vec::new());
    for (name, trainer) in trainers() {
        let model = trainer.fit(&train)?;
        print_row(name, &Split::new(&train, &test).watch(&model, &test)?);
        speeds.push(format!("{:.0} times real time ({name})", speed(&model, &test)?));
    }
    println!("| MiniRocket, as recorded | 91.1% | 75.6% | | | | |");
    println!("\nWatching {}, from the text: {}.", path("activity/test").display(), speeds.join(", "));
    Ok(())
}

fn cross_validate(data: &Dataset) -> Result<()> {
    let split = |fold: usize| {
        let held: Vec<_> = data.logs.iter().skip(fold).step_by(FOLDS).map(|log| &log.group).collect();
        let (test, train) = data.sets.iter().partition(|set| held.contains(&&set.group));
        Split { source: data, train, test }
    };
    let (splits, [(_, trainer), _]) = (Vec::from_iter((0..FOLDS).map(split)), trainers());
    let models = splits.iter().map(|split| split.fit(&trainer)).collect::<Result<Vec<_>>>()?;
    for factor in STEADINESS {
        let watch = |(split, model): (&Split, &Model)| split.watch(&model.with_steadiness(factor)?, data);
        print_row(
            &format!("steadiness {factor}"),
            &splits.iter().zip(&models).map(watch).collect::<Result<Vec<_>>>()?.concat(),
        );
    }
    Ok(())
}

fn print_row(name: &str, logs: &[Watched]) {
    let (score, found) = (StreamScore::of(logs), logs.iter().map(|log| log.events.len()).sum::<usize>());

    let [right, mean, accepted] = [score.rows_right(), score.class_mean(), score.rows_accepted()]
        .map(|share| 100.0 * share.unwrap_or(f64::NAN));
    let (hits, spans, delay) = (score.hits, score.hits + score.misses, score.delay().unwrap_or(f64::NAN));
    println!(
        "| {name} | {right:.1}% | {mean:.1}% | {accepted:.1}% | {hits} of {spans} | {found} | {delay:.1} s |"
    );
}

/// Returns the seconds of the logs that one thread reads and labels in a second.
fn speed(model: &Model, data: &Dataset) -> Result<f64> {
    let mut speeds = Vec::new();
    for log in &data.logs {
        let file = log.name.as_deref().unwrap_or_default();
        let (time, outcome) = quickest(0.5, || {
            Watch::open(model.clone(), file, &ReadOptions::default())?.try_for_each(|update| update.map(drop))
        });
        outcome?;
        speeds.push((log.frames.count() as f64 / log.rate.unwrap_or(f64::NAN), time));
    }
    Ok(speeds.iter().map(|it| it.0).sum::<f64>() / speeds.iter().map(|it| it.1).sum::<f64>())
}

#[test]
#[ignore = "needs the shared data"]
fn states_meet_every_floor() {
    let ([train, test], [(_, trainer), _]) =
        (["activity/train", "activity/test"].map(|name| open(name).unwrap()), trainers());
    let score =
        StreamScore::of(&Split::new(&train, &test).watch(&trainer.fit(&train).unwrap(), &test).unwrap());
    assert!(score.rows_right() >= Some(0.91) && score.class_mean() >= Some(0.8), "{score:?}");
}
