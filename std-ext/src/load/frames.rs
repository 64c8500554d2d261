//! From a recording to the frames of a set: its rate, and the front ends that run as files are read.

use conekit_core::mel;

use crate::frontend::sound::mel_frames;
use crate::read::{Lines, Medium, NoteKind, ReadOptions, Recording, Span};
use crate::schema::hashes;
use crate::{ImageFeatures, Preprocessing, Real, Result};

/// The rate that sound above the front end's highest is brought down to: the highest in common use below it.
const STUDIO_RATE: f64 = 48_000.0;

/// The share by which the rate of a log may be off. Clocks of one kind of sensor differ by a few percent.
const RATE_TOLERANCE: f64 = 0.05;

/// Returns the recording with its rows as the vectors of a cone, which for sound are mel bands.
pub(super) fn of_geometry<T: Real>(
    mut recording: Recording<T>,
    options: &ReadOptions,
) -> Result<Recording<T>> {
    if recording.medium == Medium::Sound {
        let rate = wanted_rate(&recording, options);
        resample(&mut recording, rate)?;
        let rate = sample_rate(&recording);
        recording.frames = mel_frames(recording.frames.into_cast().values(), rate)?.into_cast();
    }
    Ok(recording)
}

/// Returns the rate that a recording should have: that of the options, or else its own.
pub(super) fn wanted_rate<T>(usual: &Recording<T>, options: &ReadOptions) -> Option<f64> {
    let own = usual.rate.map(|rate| match usual.medium {
        Medium::Sound if rate > f64::from(mel::HIGHEST_RATE) => STUDIO_RATE,
        Medium::Sound => rate.max(mel::LOWEST_RATE.into()),
        _ => rate,
    });
    let of_sound = options.sample_rate.filter(|_| usual.medium == Medium::Sound).map(f64::from);
    of_sound.or(options.schema.rate).or(own)
}

/// Returns whether two rates differ enough to resample.
pub(crate) fn is_other_rate(from: f64, to: f64, is_sound: bool) -> bool {
    (from / to - 1.0).abs() > if is_sound { 0.0 } else { RATE_TOLERANCE }
}

/// Brings a recording to a rate, if both are known and differ, and says so.
pub(super) fn resample<T: Real>(recording: &mut Recording<T>, to: Option<f64>) -> Result<Option<NoteKind>> {
    let Some((from, to)) = recording.rate.zip(to) else { return Ok(None) };
    if !is_other_rate(from, to, recording.medium == Medium::Sound) {
        return Ok(None);
    }
    recording.frames = crate::resample::resample(&recording.frames.cast(), from, to)?.into_cast();
    let count = recording.frames.count();
    let moved = |row: usize| ((row as f64 * to / from).round() as usize).min(count);
    for Span { rows, .. } in &mut recording.spans {
        let start = moved(rows.start).min(count - 1);
        *rows = start..moved(rows.end).max(start + 1);
    }
    (recording.rate, recording.lines) = (Some(to), Lines::default());
    Ok(Some(NoteKind::Resampled { from, to }))
}

/// Returns how recordings such as this one become frames.
pub(super) fn preprocessing<T>(recording: &Recording<T>, options: &ReadOptions) -> Preprocessing {
    match recording.medium {
        Medium::Sound => Preprocessing::Audio { sample_rate: sample_rate(recording) },
        Medium::Image { width, height } if options.network.is_some() => {
            Preprocessing::Image { width, height, features: ImageFeatures::Network }
        }
        Medium::Image { width, height } => Preprocessing::Image { width, height, features: options.features },
        Medium::Numbers if recording.channels.is_empty() => Preprocessing::None,
        Medium::Numbers => {
            let (names, order) = hashes(&recording.channels);
            Preprocessing::Table { names, order }
        }
    }
}

fn sample_rate<T>(recording: &Recording<T>) -> u32 {
    recording.rate.unwrap_or_default() as u32
}
