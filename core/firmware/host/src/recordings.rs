//! Sets as a board's sensor gives them.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};
use conekit::input::ReadOptions;
use conekit::{Error, Result, Set};

use crate::board::Recording;
use crate::reading::Reading;

#[derive(Parser)]
#[command(no_binary_name = true)]
struct ReadingOnly {
    #[command(flatten)]
    reading: Reading,
}

/// The options that say how to read files, out of all those of `conekit train`.
pub fn read_options(train_options: &[OsString]) -> ReadOptions {
    let command = ReadingOnly::command();
    let (mut words, mut kept) = (train_options.iter(), Vec::new());
    while let Some(word) = words.next() {
        let text = word.to_string_lossy();
        let name = text.strip_prefix("--").and_then(|option| option.split('=').next()).unwrap_or_default();
        if let Some(option) = command.get_arguments().find(|option| option.get_long() == Some(name)) {
            kept.push(word);
            if option.get_action().takes_values() && !text.contains('=') {
                kept.extend(words.next());
            }
        }
    }
    ReadingOnly::parse_from(kept).reading.options()
}

/// A set's frames, as `f32`s.
pub fn frames(set: &Set) -> Result<Recording> {
    let bytes = set.frames.values().iter().flat_map(|value| value.to_le_bytes()).collect();
    Ok(Recording { frames: set.frames.count() as u32, bytes })
}

/// The samples of the WAV file that a set was read from, each a frame of one `i16`.
pub fn samples(set: &Set) -> Result<Recording> {
    let read = || {
        let wav = hound::WavReader::open(&set.name).ok()?;
        let (frames, spec) = (wav.len(), wav.spec());
        let samples = wav.into_samples().map(|sample| sample.map(i16::to_le_bytes).ok());
        let bytes = samples.collect::<Option<Vec<_>>>()?.concat();
        (spec.channels == 1 && spec.bits_per_sample == 16).then_some(Recording { frames, bytes })
    };
    let refusal = "the emulated microphone plays only 16-bit mono WAV files; convert this one";
    read().ok_or_else(|| Error::invalid(refusal.into()).in_file(&set.name))
}
