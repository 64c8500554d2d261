//! Recordings of sound as frames of mel bands.

use std::borrow::Cow;

use conekit_core::mel::{self, Mel};

use crate::buffer::Buffer;
use crate::parallel::in_order;
use crate::{InputError, Matrix, Preprocessing, Result, Rows, Set};

/// Returns the sets with the frames that a model's views take: samples of sound become mel bands.
pub(crate) fn framed<'a>(
    sets: impl IntoIterator<Item = &'a Set>,
    preprocessing: Preprocessing,
) -> Result<Vec<Cow<'a, Set>>> {
    let Preprocessing::Audio { sample_rate } = preprocessing else {
        return Ok(sets.into_iter().map(Cow::Borrowed).collect());
    };
    let frame = |set: &'a Set| match set.frames.whole()?.check()?.dimension() {
        1 => Ok(Cow::Owned(Set { frames: mel_frames(set.frames.values(), sample_rate)?, ..set.clone() })),
        mel::DIMENSION => Ok(Cow::Borrowed(set)),
        found => Err(crate::Error::from(conekit_core::Error::Dimension { expected: 1, found })),
    };
    in_order(&Vec::from_iter(sets), |_, set| frame(set).map_err(|error| error.in_file(&set.name)))
}

/// Returns the frames that [`Mel`] makes of one channel of samples.
///
/// It fails if there are no samples, or the rate is not one that `Mel` takes.
pub(crate) fn mel_frames(samples: &[f32], sample_rate: u32) -> Result<Matrix> {
    let mut mel = Mel::<{ mel::capacity(mel::HIGHEST_RATE) }>::new(sample_rate)?;
    let most_frames = samples.len() / (sample_rate as usize / 100) + 1;
    let mut values = Buffer::zeros(most_frames * mel::DIMENSION).ok_or(InputError::Memory)?;
    let (mut bank, mut samples, mut count) = (mel.bank(), samples, 0);
    let mut keep = |frame: &[f32]| {
        values[count * mel::DIMENSION..][..mel::DIMENSION].copy_from_slice(frame);
        count += 1;
    };
    while let Some(frame) = bank.next_frame(&mut samples, |sample| sample) {
        keep(frame);
    }
    mel.finish().into_iter().for_each(|frame| keep(frame));
    values.truncate(count * mel::DIMENSION);
    Rows::new(&values, mel::DIMENSION)?.check()?;
    Ok(Matrix::checked_before(values, mel::DIMENSION))
}
