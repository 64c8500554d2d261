//! An always-on board's words in a stream of sound, beside the host's.

use conekit::input::{Recording as Log, Span};
use conekit::{Dataset, Matrix, Model, Preprocessing, Set};
use serde_json::{Value, json};

use crate::board::Board;
use crate::error::Result;
use crate::{recordings, streams};

/// The gap before each word and after the last, and the length of the quiet that is timed, in seconds.
const GAP: f64 = 0.8;
const QUIET: f64 = 10.0;
/// The peak of the synthetic hiss under it all, in steps of a 16-bit sample.
const HISS: i16 = 4;

/// Plays the logs of `test`, or else its sets joined by gaps. Returns the figures, and whether board and host agree.
pub fn run(board: &Board, model: &Model, test: &Dataset) -> Result<(Value, bool)> {
    let Preprocessing::Audio { sample_rate } = model.header().preprocessing else {
        return Err(conekit::Error::from(conekit_core::Error::NotSound).into());
    };
    let rate = f64::from(sample_rate);
    let logs = if test.logs.is_empty() { vec![joined(&test.sets, GAP, rate)] } else { test.logs.clone() };
    // The host hears what a 16-bit microphone gives the board.
    let rounded = |log: Log| {
        let level = |time, _| f32::from(recordings::sample(log.frames.values()[time])) / 32768.0;
        Log { frames: Matrix::from_fn(log.frames.count(), 1, level), ..log }
    };
    let logs = Vec::from_iter(logs.into_iter().map(rounded));
    let (mut figures, agreed) = streams::run(board, model, &logs, recordings::samples)?;
    let (in_quiet, _) = streams::run(board, model, &[joined(&[], QUIET, rate)], recordings::samples)?;

    // All that the stream costs beyond quiet is charged to the words' own seconds.
    let [quiet, mean] =
        [&in_quiet, &figures].map(|it| it["instructions_a_second"].as_f64().unwrap_or_default());
    let spans = || logs.iter().flat_map(|log| &log.spans);
    let spoken = spans().map(|span| span.rows.len()).sum::<usize>() as f64;
    let speech =
        quiet + (mean - quiet) * logs.iter().map(|log| log.frames.count()).sum::<usize>() as f64 / spoken;
    figures["sets"] = json!(spans().count());
    figures["correct"] = figures["hits"].clone();
    figures["instructions_a_second_of_quiet"] = json!(quiet as u64);
    figures["instructions_a_second_of_speech"] = json!(speech as u64);
    Ok((figures, agreed))
}

/// Returns the words one after another, between gaps of some `seconds`, over a faint hiss.
fn joined(words: &[Set], seconds: f64, rate: f64) -> Log {
    let gap = vec![0.0; (seconds * rate) as usize];
    let (mut samples, mut spans) = (gap.clone(), Vec::new());
    for word in words {
        spans.push(Span {
            rows: samples.len()..samples.len() + word.frames.count(),
            label: word.label.clone(),
        });
        samples.extend(word.frames.values().iter().chain(&gap));
    }
    let mut random = fastrand::Rng::with_seed(0);
    samples.iter_mut().for_each(|sample| *sample += f32::from(random.i16(-HISS..=HISS)) / 32768.0);
    Log { spans, rate: Some(rate), ..Log::new(Matrix::from_fn(samples.len(), 1, |time, _| samples[time])) }
}
