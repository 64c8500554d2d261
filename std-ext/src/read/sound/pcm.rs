//! Uncompressed samples, and their mean over the channels.

use audio_codec_algorithms::{decode_alaw, decode_ulaw};

/// How one sample of one channel is stored. All are little-endian.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pcm {
    U8,
    ALaw,
    MuLaw,
    I16,
    I24,
    /// The low three of four bytes, as ALSA's `S24_LE`.
    I24Padded,
    I32,
    F32,
    F64,
}

impl Pcm {
    pub fn bytes(self) -> usize {
        match self {
            Self::U8 | Self::ALaw | Self::MuLaw => 1,
            Self::I16 => 2,
            Self::I24 => 3,
            Self::I24Padded | Self::I32 | Self::F32 => 4,
            Self::F64 => 8,
        }
    }

    /// Returns the encoding that `data` is really in.
    ///
    /// Recorders pad 24 bits at either end under the same header. Padding on top is zero or the sign.
    pub fn seen_in(self, data: &[u8]) -> Self {
        let is_padded_on_top = |&[_, _, high, top]: &[u8; 4]| top == 0 || top == 0xff && high >= 0x80;
        if self == Self::I24Padded && !data.as_chunks().0.iter().all(is_padded_on_top) {
            Self::I32
        } else {
            self
        }
    }

    /// Appends the mean of each instant's channels, with full scale at ±1.
    pub fn decode(self, data: &[u8], channels: usize, samples: &mut Vec<f32>) {
        let short = |sample: i16| f64::from(sample) / 32768.0;
        let long = |bytes| f64::from(i32::from_le_bytes(bytes)) / 2_147_483_648.0;
        match self {
            Self::U8 => mix(data, channels, samples, |[byte]| f64::from(byte) / 128.0 - 1.0),
            Self::ALaw => mix(data, channels, samples, |[byte]| short(decode_alaw(byte))),
            Self::MuLaw => mix(data, channels, samples, |[byte]| short(decode_ulaw(byte))),
            Self::I16 => mix(data, channels, samples, |bytes| short(i16::from_le_bytes(bytes))),
            Self::I24 => mix(data, channels, samples, |[a, b, c]| long([0, a, b, c])),
            Self::I24Padded => mix(data, channels, samples, |[a, b, c, _]| long([0, a, b, c])),
            Self::I32 => mix(data, channels, samples, long),
            Self::F32 => mix(data, channels, samples, |bytes| f32::from_le_bytes(bytes).into()),
            Self::F64 => mix(data, channels, samples, f64::from_le_bytes),
        }
    }
}

/// Mono and stereo have loops of their own, which the compiler vectorises.
fn mix<const N: usize>(data: &[u8], channels: usize, samples: &mut Vec<f32>, value: impl Fn([u8; N]) -> f64) {
    let stored = data.as_chunks().0;
    let mean = |instant: &[[u8; N]]| {
        (instant.iter().map(|&bytes| value(bytes)).sum::<f64>() / instant.len() as f64) as f32
    };
    match channels {
        1 => samples.extend(stored.as_chunks::<1>().0.iter().map(|instant| mean(instant))),
        2 => samples.extend(stored.as_chunks::<2>().0.iter().map(|instant| mean(instant))),
        _ => samples.extend(stored.chunks_exact(channels).map(mean)),
    }
}
