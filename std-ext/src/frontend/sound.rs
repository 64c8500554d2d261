//! Recordings of sound as frames of mel bands.

use std::borrow::Cow;

use conekit_core::mel::{self, Mel};

use crate::parallel::in_order;
use crate::{Matrix, Preprocessing, Result, Set};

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
    let mut values = Vec::with_capacity((samples.len() / (sample_rate as usize / 100) + 1) * mel::DIMENSION);
    let (mut bank, mut samples) = (mel.bank(), samples);
    while let Some(frame) = bank.next_frame(&mut samples, |sample| sample) {
        values.extend_from_slice(frame);
    }
    values.extend(mel.finish().into_iter().flatten());
    Ok(Matrix::new(values, mel::DIMENSION)?)
}
