//! From a path to the recordings that it holds, by the reader for its format.

use std::fs;
use std::io::BufReader;
use std::path::Path;

use super::file::{Format, open, read_all, track_of};
use super::{
    Contents, ReadOptions, Recording, SoundReader, npy, parse_impulse, parse_mat_sets, parse_npz,
    parse_track, series, table,
};
use crate::{InputError, Real, Result};

/// Reads a file. Errors name it.
pub(crate) fn read<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    parse(path, options).map_err(|cause| cause.in_file(path))
}

fn parse<T: Real>(path: &Path, options: &ReadOptions) -> Result<Contents<T>> {
    let metadata = fs::metadata(path)?;
    let format = if metadata.is_dir() { Some(Format::Image) } else { Format::of(path) };
    let bytes = || read_all(path, &metadata);
    let recording = match format.ok_or(InputError::UnknownFormat)? {
        Format::Npy => {
            // One small read takes in a usual header, and the data then passes the buffer by.
            let file = BufReader::with_capacity(128, open(path, &metadata)?);
            Recording::new(npy::read(file, metadata.len(), options)?)
        }
        Format::Npz => Recording::new(parse_npz(&bytes()?, options)?),
        Format::Mat => return Ok(parse_mat_sets(&bytes()?, options)?.into()),
        Format::Wav => with_track(SoundReader::wav(open(path, &metadata)?)?.read_to_end()?, path)?,
        #[cfg(feature = "codecs")]
        Format::Codec => with_track(SoundReader::compressed(&bytes()?)?.read_to_end()?, path)?,
        #[cfg(not(feature = "codecs"))]
        Format::Codec => return Err(InputError::Feature("codecs").into()),
        // With the feature, images go straight from their decoder to their front end, and never come here.
        Format::Image => return Err(InputError::Feature("images").into()),
        Format::Json => parse_impulse(&bytes()?, options)?,
        Format::Series => return Ok(series::read(open(path, &metadata)?)?.into()),
        Format::Table => return table::read(open(path, &metadata)?, options),
    };
    Ok(vec![recording].into())
}

/// Gives a recording of sound the spans of the label track beside its file, if there is one.
fn with_track<T: Real>(recording: Recording<T>, path: &Path) -> Result<Recording<T>> {
    let (Some(track), Some(rate)) = (track_of(path), recording.rate) else { return Ok(recording) };
    let spans = || parse_track(&read_all(&track, &track.metadata()?)?, rate, recording.frames.count());
    Ok(Recording { spans: spans().map_err(|cause| cause.in_file(&track))?, ..recording })
}
