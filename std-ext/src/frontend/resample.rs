//! Changes the rate of sound or of any other signal, with rubato's windowed sinc filter.
//!
//! A signal is taken to rest at its first row before it starts, and at its last row after it ends. So an
//! offset, such as gravity or air pressure, makes no step at either end.

use rubato::audioadapter_buffers::direct::InterleavedSlice;
use rubato::{Async, FixedAsync, Resampler as _, SincInterpolationParameters, SincInterpolationType};

use crate::{FormatError, Matrix, Result};

/// The filter's length, in samples at the lower rate. Its delay, half of this, is 4 ms at 8 kHz.
const TAPS: f64 = 64.0;

/// Where the filter passes half, as a share of the lower Nyquist frequency. With a Blackman window of
/// [`TAPS`], it is flat to 0.87 and has fallen by 74 dB at 1.04.
const CUTOFF: f32 = 0.95;

/// The filter's phases for each sample at the lower rate. Lines between them are right to about 10⁻⁵.
const PHASES: f64 = 256.0;

/// The greatest factor between two rates. It bounds the filter at 65,536 taps.
const MOST_RATIO: f64 = 1024.0;

/// Changes the rate of a signal as it arrives, in constant memory.
///
/// Output row k lies at k / `to` seconds, to within half a row.
pub struct Resampler {
    /// `None` between equal rates.
    filter: Option<Async<f32>>,
    ratio: f64,
    channels: usize,
    /// The first row, which the filter sees as zero, and the latest.
    first: Vec<f32>,
    last: Vec<f32>,
    /// Input, less the first row, that is too short for a step of the filter.
    pending: Vec<f32>,
    block: Vec<f32>,
    /// Values of the filter's delay that are yet to be dropped.
    delay: usize,
    rows_in: u64,
    rows_out: u64,
}

impl Resampler {
    /// Prepares to turn `from` rows a second into `to`. Between equal rates, rows pass unchanged.
    ///
    /// It fails unless the rates are positive and within a factor of 1,024.
    pub fn new(from: f64, to: f64, channels: usize) -> Result<Self> {
        let (ratio, channels, refusal) = (to / from, channels.max(1), FormatError::Rates { from, to });
        if !(from > 0.0 && (MOST_RATIO.recip()..=MOST_RATIO).contains(&ratio)) {
            return Err(refusal.into());
        }
        let taps = ((TAPS / ratio.min(1.0)) as usize).next_multiple_of(8);
        let shape = SincInterpolationParameters {
            sinc_len: taps,
            f_cutoff: Some(CUTOFF),
            oversampling_factor: (PHASES * ratio.min(1.0)).ceil() as usize,
            interpolation: SincInterpolationType::Linear,
            window: rubato::WindowFunction::Blackman,
        };
        // A step of 10 ms adds little to the delay of a live stream.
        let step = ((to / 100.0) as usize).clamp(1, 256);
        let filter =
            (from != to).then(|| Async::new_sinc(ratio, 1.0, &shape, step, channels, FixedAsync::Output));
        Ok(Self {
            filter: filter.transpose().map_err(|_| refusal)?,
            ratio,
            channels,
            first: Vec::new(),
            last: Vec::new(),
            pending: Vec::new(),
            block: vec![0.0; step * channels],
            // The filter's first output is one step past its start.
            delay: ((taps as f64 / 2.0 * ratio).round() as usize - 1) * channels,
            rows_in: 0,
            rows_out: 0,
        })
    }

    /// Takes whole rows, one after another, and appends to `out` the new rows that they complete.
    pub fn push(&mut self, rows: &[f32], out: &mut Vec<f32>) {
        let rows = &rows[..rows.len() - rows.len() % self.channels];
        if self.filter.is_none() || rows.is_empty() {
            return out.extend_from_slice(rows);
        }
        if self.first.is_empty() {
            self.first = rows[..self.channels].to_vec();
        }
        self.last = rows[rows.len() - self.channels..].to_vec();
        self.rows_in += (rows.len() / self.channels) as u64;
        // Pieces keep `pending` small, however many rows come at once.
        rows.chunks(4096 * self.channels).for_each(|piece| self.filter(piece, out));
    }

    /// Ends the signal, and appends to `out` the rows that the filter still holds.
    pub fn finish(mut self, out: &mut Vec<f32>) {
        let total = ((self.rows_in as f64 * self.ratio).round() as u64).max(self.rows_in.min(1));
        let end = out.len() + total.saturating_sub(self.rows_out) as usize * self.channels;
        let rest = self.last.repeat(TAPS as usize);
        while out.len() < end {
            self.filter(&rest, out);
        }
        out.truncate(end);
    }

    fn filter(&mut self, rows: &[f32], out: &mut Vec<f32>) {
        let (Some(filter), channels) = (&mut self.filter, self.channels) else { return };
        self.pending.extend(rows.iter().zip(self.first.iter().cycle()).map(|(value, first)| value - first));
        let mut rest = &self.pending[..];
        while let Some(input) = rest.split_off(..filter.input_frames_next() * channels) {
            let sized = "both buffers have the sizes that the filter asks for";
            let input = InterleavedSlice::new(input, channels, filter.input_frames_next()).expect(sized);
            let mut output =
                InterleavedSlice::new_mut(&mut self.block, channels, filter.output_frames_next())
                    .expect(sized);
            filter.process_into_buffer(&input, &mut output, None).expect(sized);
            let (dropped, kept) = self.block.split_at(self.delay.min(self.block.len()));
            self.delay -= dropped.len();
            self.rows_out += (kept.len() / channels) as u64;
            out.extend(kept.iter().zip(self.first.iter().cycle()).map(|(value, first)| value + first));
        }
        self.pending.drain(..self.pending.len() - rest.len());
    }
}

/// Returns a signal of `from` rows a second at `to` rows a second, with the same duration.
///
/// It fails as [`Resampler::new`] does, or if the result would be past a limit of [`crate::input::limits`].
pub fn resample(samples: &Matrix, from: f64, to: f64) -> Result<Matrix> {
    let (channels, mut values) = (samples.dimension(), Vec::new());
    let mut resampler = Resampler::new(from, to, channels)?;
    if (samples.values().len() as f64 * to / from) > crate::read::limits::VALUES as f64 {
        return Err(FormatError::Rates { from, to }.into());
    }
    resampler.push(samples.values(), &mut values);
    resampler.finish(&mut values);
    Ok(Matrix::new(values, channels)?)
}
