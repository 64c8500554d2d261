//! Fitting the settings with which a model of takes finds them in a stream.

use conekit_core::internal::movement;
use conekit_core::spec::{FrontEnd, Gating, ModelSpec};

use super::examples::Examples;
use crate::{Matrix, Model, Preprocessing};

/// Enough takes to know their usual length and strength.
const MEASURED_TAKES: usize = 200;
/// The hangover, and the time over which the level is smoothed, as shares of the usual take.
const HANGOVER: f32 = 0.25;
const SMOOTHING: f32 = 0.04;
/// The longest hangover in seconds, where the rate is known: with the smoothing, an event is told within 300 ms.
const PROMPT: f64 = 0.22;
/// The most values that a detector holds back.
const MOST_HELD: usize = 4096;
/// The longest event, as a multiple of a long take.
const LONGEST: f32 = 1.75;
/// The least level of an event, as a share of the peak of a weak take.
const LEAST: f32 = 0.3;
/// The share of its peak below which a movement has faded.
const FADE: f32 = 0.2;

/// Returns the gating for a model of these takes.
pub(crate) fn fit(model: &Model, examples: &Examples) -> Gating {
    let takes =
        examples.stratified(&examples.all(), MEASURED_TAKES).into_iter().map(|take| examples.frames(take));
    let takes: Vec<_> = takes.collect();
    let length = |share| quantile(takes.iter().map(|take| take.count() as f32), share);
    let longest = ((LONGEST * length(0.9)) as usize).min(Gating::MOST_ROWS);
    if let Preprocessing::Audio { .. } = examples.preprocessing {
        return for_sound(model.header(), longest);
    }
    let prompt = examples.rate.map_or(f32::MAX, |rate| (PROMPT * rate) as f32);
    let hangover = prompt.min(HANGOVER * length(0.5));
    let smoothing = 1.0 / (1.0 + hangover * SMOOTHING / HANGOVER);
    let hangover = (hangover as usize).min(MOST_HELD / examples.features()).clamp(2, Gating::MOST_HANGOVER);
    let levels: Vec<_> =
        takes.iter().map(|take| levels(take, model.borrowed().channel_scales(), smoothing)).collect();
    let margin =
        |side: usize| hangover.min(quantile(levels.iter().map(|it| margins(it)[side] as f32), 0.5) as usize);
    Gating {
        hangover,
        longest: longest.max(2 * hangover),
        lead: margin(0),
        tail: margin(1),
        smoothing,
        fade: FADE,
        least: LEAST * quantile(levels.iter().map(|levels| peak(levels)), 0.1),
    }
}

fn for_sound(spec: &ModelSpec, longest: usize) -> Gating {
    let words = Gating { longest: longest.max(Gating::WORDS.longest), ..Gating::WORDS };
    // These views measure the noise in the quiet around a word, and find its ends for themselves.
    let takes_quiet = spec.views.iter().all(|view| matches!(view.front_end, FrontEnd::Sound(_)));
    if takes_quiet { Gating { lead: words.hangover, tail: words.hangover, ..words } } else { words }
}

/// Returns the level of each row of a take, as a detector measures it.
fn levels(take: &Matrix, channels: &[[[u8; 4]; 2]], smoothing: f32) -> Vec<f32> {
    let (mut baseline, mut level) = (take.row(0).to_vec(), 0.0);
    let smoothed = |row| {
        level += smoothing * (movement::<f32, f32>(row, channels, smoothing, &mut baseline) - level);
        level
    };
    take.rows().iter().map(smoothed).collect()
}

fn peak(levels: &[f32]) -> f32 {
    levels.iter().copied().fold(0.0, f32::max)
}

/// Returns the quiet rows before a take's movement and after it.
fn margins(levels: &[f32]) -> [usize; 2] {
    let faded = FADE * peak(levels);
    let is_quiet = |&&level: &&f32| level < faded;
    [levels.iter().take_while(is_quiet).count(), levels.iter().rev().take_while(is_quiet).count()]
}

fn quantile(values: impl Iterator<Item = f32>, share: f32) -> f32 {
    let mut values: Vec<_> = values.collect();
    values.sort_by(f32::total_cmp);
    values[(share * values.len() as f32) as usize]
}
