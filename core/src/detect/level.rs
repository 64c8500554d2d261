//! How much is going on at one row of a stream: the loudness of a sound, or the movement of a signal.

use crate::math::roots::{ROOT_SCALE, scaled_square_root};
use crate::mel::BANDS;
use crate::{Element, Real, Sample};

/// The lowest mel bands hold rumble and mains hum, and next to nothing of a voice.
const RUMBLE: usize = 2;

/// Values are clamped to ± this, so that sums of their squares stay finite.
const LARGEST: f32 = 1e15;

/// Returns the root mean square of the magnitudes in one step of mel bands.
pub(crate) fn loudness(step: &[f32; BANDS]) -> f32 {
    let power = step[RUMBLE..].iter().map(|root| root * root * root).map(|magnitude| magnitude * magnitude);
    root_mean(power.sum(), BANDS - RUMBLE)
}

/// Returns the root mean square distance of a row from its `baseline`, which then moves `pace` of the way to it.
///
/// A sensor at rest is still in any pose, so the distance is then its noise. `channels` holds each one's offset and
/// scale, or is empty.
pub fn movement<T: Real, S: Sample<T>>(
    row: &[S],
    channels: &[[[u8; 4]; 2]],
    pace: f32,
    baseline: &mut [T],
) -> f32 {
    let (mut sum, largest) = (0.0, T::from_f32(LARGEST));
    for (index, (value, baseline)) in row.iter().zip(baseline).enumerate() {
        let value = (-largest).max(value.to_real()).min(largest);
        let scale: f32 = channels.get(index).map_or(1.0, |[_, scale]| scale.value());
        let distance = scale * (value - *baseline).to_f32();
        sum += distance * distance;
        *baseline = if pace < 1.0 { *baseline + T::from_f32(pace) * (value - *baseline) } else { value };
    }
    root_mean(sum, row.len())
}

fn root_mean(sum: f32, count: usize) -> f32 {
    scaled_square_root(Real::min(LARGEST * LARGEST, sum / count as f32)) / ROOT_SCALE
}
