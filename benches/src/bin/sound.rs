//! Prints the figures for spoken words and for events in streams, as Markdown tables.
//!
//! An argument picks one table: `words`, `events` or `gestures`. With `training`, other takes of the training
//! speakers stand in for the test takes. Settings are chosen that way.

use std::f32::consts::TAU;
use std::fs;
use std::ops::Range;

use conekit::input::{Recording, SoundReader};
use conekit::stream::{StreamScore, Watched};
use conekit::{Dataset, Error, Matrix, Model, Result, Set, Trainer};
use conekit_benches::data::{open, path, stem};
use conekit_benches::stage::{self, gaussian, power};
use fastrand::Rng;

const RATE: usize = 8000;
const SMALL: usize = 16 * 1024;
const DECIBELS: [f32; 2] = [20.0, 10.0];
const GESTURES: [&str; 6] = ["epilepsy", "ering", "handwriting", "pebble", "racket", "uwave"];

/// A row's name and its figure.
type Column = Vec<(String, f64)>;

fn main() -> Result<()> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let tables: [(_, fn(&Trainer) -> _); 4] =
        [("training", training), ("words", words), ("events", events), ("gestures", gestures)];
    for (name, column) in tables {
        if wanted.iter().any(|word| word == name) || (wanted.is_empty() && name != "training") {
            let (large, small) = (column(&Trainer::new())?, column(&Trainer::new().max_size(SMALL))?);
            println!("\n| Figures for {name} | conekit | 16 KiB |\n|---|--:|--:|");
            for ((row, large), (_, small)) in large.iter().zip(small) {
                println!("| {row} | {large:.1} | {small:.1} |");
            }
        }
    }
    Ok(())
}

fn speaker(set: &Set) -> &str {
    stem(set).split('_').next().unwrap_or_default()
}

fn percent(outcomes: impl IntoIterator<Item = Result<bool>>) -> Result<f64> {
    let outcomes = outcomes.into_iter().collect::<Result<Vec<_>>>()?;
    Ok(100.0 * outcomes.iter().filter(|&&outcome| outcome).count() as f64 / outcomes.len() as f64)
}

/// Returns the figures for the training speakers and for an unheard one, and the model of all speakers.
fn speakers(trainer: &Trainer, test: &[Set]) -> Result<(Column, Model)> {
    let few = open("fsdd-wav/few")?;
    let is_right = |model: &Model, set: &Set| Ok(model.classify(&set.frames)?.label == set.label);
    let mut names: Vec<_> = few.sets.iter().map(speaker).collect();
    names.sort_unstable();
    names.dedup();
    let mut unheard = Vec::new();
    for name in names {
        let sets = few.sets.iter().filter(|set| speaker(set) != name).cloned().collect();
        let model = trainer.fit(&Dataset { sets, ..few.clone() })?;
        unheard.extend(test.iter().filter(|set| speaker(set) == name).map(|set| is_right(&model, set)));
    }
    let trained = trainer.train(&few)?;
    let (model, expected) = (trained.model, trained.expected_accuracy.unwrap_or(f64::NAN));
    let column = vec![
        ("Same speakers, % right".into(), percent(test.iter().map(|set| is_right(&model, set)))?),
        (
            "Same speakers, % accepted".into(),
            percent(test.iter().map(|set| Ok(model.classify(&set.frames)?.accepted)))?,
        ),
        ("Unheard speaker, % right".into(), percent(unheard)?),
        ("What `train` expects, % right".into(), 100.0 * expected),
    ];
    Ok((column, model))
}

fn training(trainer: &Trainer) -> Result<Column> {
    let others: Vec<_> =
        open("fsdd/train")?.sets.into_iter().filter(|set| !stem(set).ends_with("_5")).step_by(2).collect();
    let (mut column, model) = speakers(trainer, &others)?;
    column.push((
        "Junk, % accepted".into(),
        percent(junk().map(|sound| Ok(model.classify(&sound)?.accepted)))?,
    ));
    Ok(column)
}

fn words(trainer: &Trainer) -> Result<Column> {
    let (test, mut random) = (open("fsdd-wav/test")?.sets, Rng::with_seed(1));
    let (mut column, model) = speakers(trainer, &test)?;
    for decibels in DECIBELS {
        let padded = |set: &Set| {
            let (word, quiet) = (set.frames.values(), [0.0; RATE * 3 / 10]);
            let deviation = power(word).sqrt() * 10f32.powf(-decibels / 20.0);
            let noisy =
                [&quiet, word, &quiet].concat().into_iter().map(|it| it + deviation * gaussian(&mut random));
            Ok(model.classify(Vec::from_iter(noisy))?.label == set.label)
        };
        column.push((
            format!("Padded, in white noise at {decibels} dB, % right"),
            percent(test.iter().map(padded))?,
        ));
    }
    column.push((
        "Junk, % accepted".into(),
        percent(junk().map(|sound| Ok(model.classify(&sound)?.accepted)))?,
    ));
    Ok(column)
}

/// Returns synthetic silence, hiss, rumble and tones as 16-bit samples, at several levels and lengths.
fn junk() -> impl Iterator<Item = Vec<f32>> {
    let mut random = Rng::with_seed(2);
    (0..1200).map(move |index| {
        let (level, hertz) = (10f32.powf(-4.5 * random.f32()), 20.0 * 200f32.powf(random.f32()));
        let (pace, mut low) = (TAU * hertz / RATE as f32, 0.0);
        let sample = |time: usize| match index % 4 {
            0 => 0.3 * gaussian(&mut random),
            1 => {
                low += pace / 20.0 * (gaussian(&mut random) - low);
                low
            }
            _ => (pace * time as f32).sin(),
        };
        let sound = (0..[RATE / 4, RATE / 2, RATE, 3 * RATE, RATE][index % 5]).map(sample);
        sound.map(|sample| (sample * level * 32768.0).round() / 32768.0).collect()
    })
}

/// Returns the samples of each WAV file in a folder.
fn sounds(folder: &str) -> Result<Vec<Recording>> {
    let entries = fs::read_dir(path(folder)).map_err(|error| Error::from(error).in_file(path(folder)))?;
    let mut files = entries.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.sort();
    let read = |file| {
        let (mut reader, mut samples) = (SoundReader::open(file)?, Vec::new());
        while let Some(block) = reader.next_block()? {
            samples.extend_from_slice(block);
        }
        Ok(Recording::new(Matrix::new(samples, 1)?))
    };
    files.iter().map(read).collect()
}

fn score(model: &Model, logs: &[Recording]) -> Result<StreamScore> {
    Ok(StreamScore::of(&logs.iter().map(|log| Watched::new(model, log)).collect::<Result<Vec<_>>>()?))
}

fn hits(score: &StreamScore) -> f64 {
    100.0 * score.hits as f64 / (score.hits + score.misses) as f64
}

fn events(trainer: &Trainer) -> Result<Column> {
    let model = trainer.fit(&Dataset { background: sounds("noise/train")?, ..open("fsdd-wav/few")? })?;
    let (test, noises, mut column) = (open("fsdd-wav/test")?.sets, sounds("noise/test")?, Column::new());
    // Each noise gets its share of the words.
    let play = |words: &[Set], decibels| {
        let log = |(index, noise): (usize, &Recording)| {
            let share = words.iter().skip(index).step_by(noises.len());
            stage::words(share, noise.frames.values(), RATE, decibels, &mut Rng::with_seed(index as u64))
        };
        Vec::from_iter(noises.iter().enumerate().map(log))
    };
    for decibels in DECIBELS {
        let score = score(&model, &play(&test, decibels))?;
        let late = percent(score.delays.iter().map(|&seconds| Ok(seconds > 0.3)))?;
        column.push((format!("Words at {decibels} dB, % hit"), hits(&score)));
        column.push((format!("Words at {decibels} dB, false events"), score.false_events as f64));
        column.push((format!("Words at {decibels} dB, % of hits told after over 300 ms"), late));
    }
    let accepted =
        |log: &Recording| Ok(Vec::from_iter(model.detect(&log.frames)?.into_iter().filter(|it| it.accepted)));
    let alone = noises.iter().map(accepted).collect::<Result<Vec<_>>>()?.concat();
    column.push(("Three minutes of noise, accepted events".into(), alone.len() as f64));
    let others = Vec::from_iter(sounds("other-words")?.into_iter().map(|word| Set::new("", word.frames)));
    let mut taken = Vec::new();
    for log in play(&others, DECIBELS[0]) {
        let events = accepted(&log)?;
        let is_taken = |rows: &Range<usize>| {
            events.iter().any(|it| it.start < rows.end as u64 && it.end > rows.start as u64)
        };
        taken.extend(log.spans.iter().map(|span| Ok(is_taken(&span.rows))));
    }
    column.push(("Other words at 20 dB, % accepted".into(), percent(taken)?));
    let taken = others.iter().map(|word| Ok(model.classify(&word.frames)?.accepted));
    column.push(("Other words as files, % accepted".into(), percent(taken)?));
    Ok(column)
}

fn gestures(trainer: &Trainer) -> Result<Column> {
    let mut column = Column::new();
    for name in GESTURES {
        let model = trainer.fit(&open(&format!("signals/{name}/train"))?)?;
        let (mut test, mut random) = (open(&format!("signals/{name}/test"))?.sets, Rng::with_seed(3));
        random.shuffle(&mut test);
        let is_hit = |set: &Set| model.classify(&set.frames).map(|it| it.accepted && it.label == set.label);
        let score = score(&model, &[stage::gestures(&test, &mut random)])?;
        column.push((format!("{name} as files, % accepted and right"), percent(test.iter().map(is_hit))?));
        column.push((format!("{name} between rests, % hit"), hits(&score)));
        column.push((format!("{name} between rests, false events"), score.false_events as f64));
    }
    Ok(column)
}
