//! WAV recordings. Channels are averaged.

use super::{Medium, Recording, limits};
use crate::{Matrix, Real, Result};

/// Reads the bytes of a WAV file: integer samples of 8 to 32 bits, or floats of 32 or 64.
pub(crate) fn read<T: Real>(bytes: &[u8]) -> Result<Recording<T>> {
    let (format, data) = chunks(bytes)?;
    let Encoding { channels, sample_rate, width, decode } = Encoding::new(format)?;
    let instants = data.chunks_exact(channels * width);
    if !instants.remainder().is_empty() {
        refuse!("the last sample is incomplete: the file is damaged; copy or save it again");
    }
    if instants.len() == 0 {
        refuse!("the recording has no samples; record it again, or remove the file");
    }
    let mut values = Vec::new();
    limits::reserve(&mut values, instants.len())?;
    for (index, instant) in instants.enumerate() {
        let sample = instant.chunks_exact(width).map(decode).sum::<f64>() / channels as f64;
        // A window of larger samples could overflow when its spectrum is squared.
        if sample.is_nan() || sample.abs() > 1e15 {
            refuse!("sample {} is {sample:e}; samples must be finite, with full scale at ±1", index + 1);
        }
        values.push(T::from_f64(sample));
    }
    Ok(Recording {
        medium: Medium::Sound,
        rate: Some(sample_rate.into()),
        ..Recording::new(Matrix::new(values, 1)?)
    })
}

/// The bodies of the format and data chunks.
fn chunks(bytes: &[u8]) -> Result<(&[u8], &[u8])> {
    let Some(mut rest) = bytes.strip_prefix(b"RIFF").and_then(|rest| rest.get(4..)?.strip_prefix(b"WAVE"))
    else {
        refuse!("this is not a RIFF WAV file; export it as PCM WAV");
    };
    let mut format: &[u8] = &[];
    while let Some((header, body)) = rest.split_first_chunk::<8>() {
        let claimed = unsigned(&header[4..]) as usize;
        let Some((body, after)) = body.split_at_checked(claimed) else {
            refuse!(
                "a header claims {claimed} bytes, but the file holds {}: \
                 it is cut short or damaged; copy or save it again",
                body.len()
            );
        };
        match &header[..4] {
            b"fmt " => format = body,
            b"data" => return Ok((format, body)),
            _ => {}
        }
        rest = after.get(claimed % 2..).unwrap_or_default();
    }
    refuse!("it has no samples: it is cut short or damaged; copy or save it again")
}

/// How samples are stored.
struct Encoding {
    channels: usize,
    sample_rate: u32,
    /// The bytes in one sample of one channel.
    width: usize,
    decode: fn(&[u8]) -> f64,
}

impl Encoding {
    fn new(format: &[u8]) -> Result<Self> {
        const INTEGER: u64 = 1;
        const FLOAT: u64 = 3;
        const EXTENSIBLE: u64 = 0xfffe;
        let field = |start: usize, length: usize| format.get(start..start + length).map_or(0, unsigned);
        let (channels, width) = (field(2, 2), field(14, 2).div_ceil(8));
        if channels == 0 || width == 0 || field(12, 2) != channels * width {
            refuse!("its format is damaged or compressed; export it as PCM WAV");
        }
        let kind = if field(0, 2) == EXTENSIBLE { field(24, 2) } else { field(0, 2) };
        let decode: fn(&[u8]) -> f64 = match (kind, width) {
            (INTEGER, 1) => |bytes| unsigned(bytes) as f64 / 128.0 - 1.0,
            (INTEGER, 2..=4) => {
                |bytes| (unsigned(bytes) << (64 - 8 * bytes.len())) as i64 as f64 / -(i64::MIN as f64)
            }
            (FLOAT, 4) => |bytes| f32::from_bits(unsigned(bytes) as u32).into(),
            (FLOAT, 8) => |bytes| f64::from_bits(unsigned(bytes)),
            _ => {
                refuse!("its samples (format {kind}, {} bits) are not read; export it as PCM WAV", 8 * width)
            }
        };
        Ok(Self {
            channels: channels as usize,
            sample_rate: field(4, 4) as u32,
            width: width as usize,
            decode,
        })
    }
}

/// A little-endian number of up to 8 bytes.
fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
