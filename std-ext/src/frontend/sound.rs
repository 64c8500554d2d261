//! Recordings of sound as frames of mel bands.

use conekit_core::mel::{self, Mel};

use crate::{Matrix, Result};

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
