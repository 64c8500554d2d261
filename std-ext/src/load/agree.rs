//! Makes the files of a data set agree in medium, channels and rate, or names the odd one.

use std::collections::HashMap;
use std::fmt::Display;
use std::hash::Hash;

use super::columns::leave_out;
use super::frames;
use super::layout::{Place, Source};
use crate::read::file::Format;
use crate::read::{Contents, Medium, ReadOptions, Recording};
use crate::{Error, InputError, Matrix, Real, Result};

/// A source that has been read.
pub(super) struct File<'a> {
    pub source: &'a Source,
    pub contents: Contents<f32>,
}

impl<'a> File<'a> {
    pub fn read(source: &'a Source, options: &ReadOptions) -> Result<Self> {
        let mut contents = super::contents::read(&source.path, options)?;
        leave_out(&mut contents, options).map_err(|cause| cause.in_file(&source.path))?;
        Ok(Self { source, contents })
    }

    /// Returns its first recording. The others have the same medium and channels.
    pub fn first(&self) -> &Recording {
        &self.contents.recordings[0]
    }

    fn refuse<T>(&self, cause: impl Into<Error>) -> Result<T> {
        Err(cause.into().in_file(&self.source.path))
    }
}

/// Refuses sound among other files. Arrays of features may stand beside images.
pub(super) fn check_media(files: &[File]) -> Result<()> {
    let is_sound = |file: &File| file.first().medium == Medium::Sound;
    let Some(usual) = commonest(files, is_sound) else { return Ok(()) };
    let Some(odd) = files.iter().find(|file| is_sound(file) != is_sound(usual)) else { return Ok(()) };
    let [found, expected] =
        [odd, usual].map(|file| if is_sound(file) { "sound" } else { "numbers or images" });
    odd.refuse(InputError::MixedMedia { found, expected, example: usual.source.path.clone() })
}

/// Returns a file whose channels have the commonest names, or any if none has names.
pub(super) fn usual<'a>(files: &'a [File<'a>]) -> Result<&'a File<'a>> {
    let named = files.iter().filter(|file| !file.first().channels.is_empty());
    let images = files.iter().find(|file| file.first().medium != Medium::Numbers);
    Ok(images
        .or(commonest(named, |file| &file.first().channels))
        .or(files.first())
        .ok_or(InputError::NoSets)?)
}

/// Reads again each table whose channels have other names than most, and picks those by name.
pub(super) fn align_channels(files: &mut [File], options: &ReadOptions) -> Result<()> {
    let mut options = options.clone();
    if options.schema.channels.is_empty() {
        options.schema.channels = usual(files)?.first().channels.to_vec();
        let is_odd = |names: &[String]| !names.is_empty() && names != options.schema.channels;
        for file in files.iter_mut().filter(|file| is_odd(&file.first().channels)) {
            *file = File::read(file.source, &options)?;
        }
    }
    Ok(())
}

/// Resamples recordings to the rate of the options, or else to the median rate, and returns it.
pub(super) fn align_rates(files: &mut [File], options: &ReadOptions) -> Result<Option<f64>> {
    let recordings = files.iter().filter(|file| file.source.place != Place::Background);
    let recordings = recordings.flat_map(|file| &file.contents.recordings);
    let mut rates: Vec<_> = recordings.filter_map(|it| frames::wanted_rate(it, options)).collect();
    rates.sort_unstable_by(f64::total_cmp);
    let rate = rates.get(rates.len().saturating_sub(1) / 2).copied();
    for File { source, contents } in files {
        for recording in &mut contents.recordings {
            let note = frames::resample(recording, rate).map_err(|cause| cause.in_file(&source.path))?;
            contents.notes.extend(note.filter(|note| !contents.notes.contains(note)));
        }
    }
    Ok(rate)
}

/// Refuses the first file whose frames differ in length from most.
pub(super) fn check_dimensions(files: &[File]) -> Result<()> {
    let Some(usual) = commonest(files, |file| file.first().frames.dimension()) else { return Ok(()) };
    let (expected, example) = (usual.first().frames.dimension(), usual.source.path.display());
    files.iter().try_for_each(|file| {
        let mut recordings = file.contents.recordings.iter();
        recordings
            .try_for_each(|it| check_dimension(&it.frames, expected, &example))
            .or_else(|it| file.refuse(it))
    })
}

/// Refuses frames whose length is not that of the frames of `other`.
pub(super) fn check_dimension<T: Real>(
    frames: &Matrix<T>,
    expected: usize,
    other: impl Display,
) -> Result<()> {
    let (found, frames) = (frames.dimension(), frames.count());
    if found != expected {
        return Err(InputError::Dimension { found, expected, frames, other: other.to_string() }.into());
    }
    Ok(())
}

/// Asks about MATLAB files that all look like a long feature vector in each column, as is the custom there.
pub(super) fn check_matlab_orientation(files: &[File]) -> Result<()> {
    /// The pixels of a very small image.
    const LONG: usize = 100;
    let recordings = files.iter().flat_map(|file| &file.contents.recordings);
    let mut shapes = recordings.map(|it| (it.frames.count(), it.frames.dimension()));
    if let Some((rows, columns)) = shapes.next()
        && columns > 1
        && rows >= LONG.max(columns + 1)
        && files.iter().all(|file| Format::of(&file.source.path) == Some(Format::Mat))
        && shapes.all(|shape| shape == (rows, columns))
    {
        return Err(InputError::Orientation { rows, columns }.into());
    }
    Ok(())
}

/// Returns the first of the items whose key is the commonest.
pub(super) fn commonest<I: Copy, K: Hash + Eq>(
    items: impl IntoIterator<Item = I>,
    key: impl Fn(I) -> K,
) -> Option<I> {
    let (items, mut counts): (Vec<I>, _) = (items.into_iter().collect(), HashMap::new());
    items.iter().for_each(|&item| *counts.entry(key(item)).or_insert(0_usize) += 1);
    items.into_iter().rev().max_by_key(|&item| counts[&key(item)])
}
