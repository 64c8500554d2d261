//! Frames of mel bands from a stream of sound, in fixed memory.
//!
//! Every 10 ms, the last 25 ms, less a running mean, pass through a Hann window and an FFT. Each of 40
//! triangles, evenly spaced in mel = 2595 log₁₀(1 + f / 700) from 0 to half the sample rate, takes a weighted
//! mean of the magnitudes, and a band is its cube root. A frame is the last three such steps, oldest first.

use core::f32::consts::PI;

use super::fft::{self, Magnitudes};
use crate::kernels::vectorize;
use crate::math::roots::cube_root;
use crate::{Error, Result};

/// The bands in one step.
pub const BANDS: usize = 40;

/// The steps in one frame.
pub const STEPS: usize = 3;

/// The length of a frame.
pub const DIMENSION: usize = STEPS * BANDS;

/// The lowest sample rate, in hertz.
pub const LOWEST_RATE: u32 = 8_000;

/// The highest sample rate, in hertz.
pub const HIGHEST_RATE: u32 = 80_000;

/// The steps that the running mean spans: a second.
const SETTLED: u32 = 100;

/// The samples that are windowed in one turn of a loop.
const GROUP: usize = 8;

/// The least capacity of a [`Mel`] for a sample rate: 256 at 8 kHz, 512 at 16 kHz, 2,048 at 48 kHz.
pub const fn capacity(sample_rate: u32) -> usize {
    window(sample_rate).next_power_of_two()
}

/// The samples in 25 ms.
const fn window(sample_rate: u32) -> usize {
    (sample_rate / 40) as usize
}

/// Turns samples into frames. It takes 8 `N` bytes and about 700 more.
///
/// `N` is at least the [`capacity`] for the sample rate, and does not change the frames.
///
/// ```
/// use conekit_core::mel::{self, Mel};
///
/// let mut mel = Mel::<{ mel::capacity(8000) }>::new(8000)?;
/// let mut frames = 0;
/// for time in 0..8000 {
///     if let Some(frame) = mel.push((time as f32 * 0.3).sin()) {
///         assert_eq!(frame.len(), 120);
///         frames += 1;
///     }
/// }
/// assert_eq!((frames, mel.finish()), (96, None));
/// # Ok::<(), conekit_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mel<const N: usize> {
    state: [f32; STATE],
    frame: [f32; DIMENSION],
    samples: [f32; N],
    spectrum: [f32; N],
}

impl<const N: usize> Mel<N> {
    /// Returns a front end for `sample_rate` samples a second.
    ///
    /// It fails if the rate is out of range, or needs more than `N`.
    pub fn new(sample_rate: u32) -> Result<Self> {
        let state = State::initial(sample_rate)?;
        if capacity(sample_rate) > N {
            return Err(Error::Capacity { needed: capacity(sample_rate), capacity: N });
        }
        Ok(Self { state, frame: [0.0; DIMENSION], samples: [0.0; N], spectrum: [0.0; N] })
    }

    /// Takes one sample, with full scale at ±1. Returns a frame after 45 ms, and every 10 ms from then on.
    #[inline]
    pub fn push(&mut self, sample: f32) -> Option<&[f32; DIMENSION]> {
        self.bank().push(sample).is_some().then_some(&self.frame)
    }

    /// Ends a recording, ready for the next. One too short for any frame gets one here, padded with silence.
    pub fn finish(&mut self) -> Option<&[f32; DIMENSION]> {
        self.bank().finish().is_some().then_some(&self.frame)
    }

    /// Lends the filter bank, which also takes samples in blocks.
    #[inline(always)]
    pub fn bank(&mut self) -> MelBank<'_> {
        let Self { state, frame, samples, spectrum } = self;
        MelBank { state, frame, samples, spectrum }
    }
}

/// The floats of a filter bank's state, beside its frame and its two buffers.
const STATE: usize = 5 + BANDS + 1;

/// The fields of that state.
struct State<'a> {
    window: &'a mut u32,
    hop: &'a mut u32,
    /// The samples in the window so far.
    filled: &'a mut u32,
    /// The steps since the recording began, up to `SETTLED`.
    steps: &'a mut u32,
    /// The running mean. Microphones add an offset, which would leak into the lowest bands.
    offset: &'a mut f32,
    /// The feet and peaks of the triangles after the first foot, in FFT bins.
    edges: &'a mut [f32; BANDS + 1],
}

impl<'a> State<'a> {
    #[inline(always)]
    fn of([window, hop, filled, steps, offset, edges @ ..]: &'a mut [f32; STATE]) -> Self {
        let count = bytemuck::cast_mut;
        Self {
            window: count(window),
            hop: count(hop),
            filled: count(filled),
            steps: count(steps),
            offset,
            edges,
        }
    }

    fn initial(sample_rate: u32) -> Result<[f32; STATE]> {
        if !(LOWEST_RATE..=HIGHEST_RATE).contains(&sample_rate) {
            return Err(Error::SampleRate { rate: sample_rate });
        }
        let (rate, length) = (sample_rate as f32, capacity(sample_rate) as f32);
        let spacing = libm::logf(1.0 + rate / 1400.0) / (BANDS + 1) as f32;
        let mut floats = [0.0; STATE];
        let state = State::of(&mut floats);
        (*state.window, *state.hop) = (window(sample_rate) as u32, sample_rate / 100);
        for (index, edge) in state.edges.iter_mut().enumerate() {
            *edge = 700.0 * (libm::expf(spacing * (index + 1) as f32) - 1.0) * length / rate;
        }
        Ok(floats)
    }
}

/// The filter bank of a [`Mel`], on borrowed memory that holds all of its state.
#[derive(Debug)]
pub struct MelBank<'a> {
    state: &'a mut [f32; STATE],
    frame: &'a mut [f32; DIMENSION],
    /// The window so far, oldest sample first.
    samples: &'a mut [f32],
    spectrum: &'a mut [f32],
}

impl<'a> MelBank<'a> {
    /// Returns the length of the memory for a sample rate.
    pub const fn floats(sample_rate: u32) -> usize {
        STATE + DIMENSION + window(sample_rate).next_multiple_of(GROUP) + capacity(sample_rate)
    }

    /// Sets up an empty filter bank in `memory`.
    ///
    /// It fails if the rate is out of range, or `memory` is shorter than [`floats`](Self::floats).
    pub fn new(sample_rate: u32, memory: &'a mut [f32]) -> Result<Self> {
        let (state, bank) = (State::initial(sample_rate)?, Self::resume(sample_rate, memory)?);
        *bank.state = state;
        bank.samples.fill(0.0);
        Ok(bank)
    }

    /// Carries on with a filter bank that [`new`](Self::new) set up in `memory`. It fails if that is too short.
    #[inline]
    pub fn resume(sample_rate: u32, memory: &'a mut [f32]) -> Result<Self> {
        let short = Error::Capacity { needed: Self::floats(sample_rate), capacity: memory.len() };
        let (state, rest) = memory.split_first_chunk_mut().ok_or(short)?;
        let (frame, rest) = rest.split_first_chunk_mut().ok_or(short)?;
        let (spectrum, rest) = rest.split_at_mut_checked(capacity(sample_rate)).ok_or(short)?;
        let samples = rest.get_mut(..window(sample_rate).next_multiple_of(GROUP)).ok_or(short)?;
        Ok(Self { state, frame, samples, spectrum })
    }

    /// Takes one sample, with full scale at ±1. Returns a frame after 45 ms, and every 10 ms from then on.
    #[inline(always)]
    pub fn push(&mut self, sample: f32) -> Option<&[f32; DIMENSION]> {
        let filled = State::of(self.state).filled;
        *self.samples.get_mut(*filled as usize)? = sample;
        *filled += 1;
        self.step_if_full().then_some(self.frame)
    }

    /// Takes samples off the front of `samples` until they complete a frame, or run out.
    ///
    /// That is quicker than pushing them one by one. `level` gives a sample with full scale at ±1.
    #[inline]
    pub fn next_frame<S: Copy>(
        &mut self,
        samples: &mut &[S],
        level: impl Fn(S) -> f32,
    ) -> Option<&[f32; DIMENSION]> {
        loop {
            let State { filled, window, .. } = State::of(self.state);
            let room = self.samples.get_mut(*filled as usize..*window as usize)?;
            let (taken, rest) = samples.split_at(room.len().min(samples.len()));
            if taken.is_empty() {
                return None;
            }
            room.iter_mut().zip(taken).for_each(|(to, &sample)| *to = level(sample));
            (*samples, *filled) = (rest, *filled + taken.len() as u32);
            if self.step_if_full() {
                return Some(self.frame);
            }
        }
    }

    /// Ends a recording, ready for the next. One too short for any frame gets one here, padded with silence.
    pub fn finish(&mut self) -> Option<&[f32; DIMENSION]> {
        let State { filled, steps, .. } = State::of(self.state);
        let missing = if *filled == 0 { 0 } else { STEPS.saturating_sub(*steps as usize) };
        for _ in 0..missing {
            self.samples
                .iter_mut()
                .skip(*State::of(self.state).filled as usize)
                .for_each(|sample| *sample = 0.0);
            step(self.state, self.frame, self.samples, self.spectrum);
        }
        self.reset();
        (missing > 0).then_some(self.frame)
    }

    /// Forgets every sample.
    pub fn reset(&mut self) {
        let state = State::of(self.state);
        (*state.filled, *state.steps, *state.offset) = (0, 0, 0.0);
    }

    /// Says whether there is a new frame.
    #[inline(always)]
    fn step_if_full(&mut self) -> bool {
        let state = State::of(self.state);
        *state.filled >= *state.window && {
            step(self.state, self.frame, self.samples, self.spectrum);
            *State::of(self.state).steps as usize >= STEPS
        }
    }
}

/// Adds the bands of the window to the frame, and moves the window on.
#[inline(never)]
fn step(state: &mut [f32; STATE], frame: &mut [f32; DIMENSION], samples: &mut [f32], spectrum: &mut [f32]) {
    let state = State::of(state);
    let (window, hop) = (*state.window as usize, *state.hop as usize);
    let Some(spectrum) = spectrum.get_mut(..window.next_power_of_two()) else { return };
    let Some((weights, padding)) = spectrum.split_at_mut_checked(window) else { return };
    padding.fill(0.0);
    let mean = hann(weights, samples);
    *state.steps = SETTLED.min(state.steps.saturating_add(1));
    *state.offset += (mean - *state.offset) / *state.steps as f32;
    frame.copy_within(BANDS.., 0);
    vectorize(
        #[inline(always)]
        || {
            let offset = *state.offset;
            for (out, samples) in
                spectrum.as_chunks_mut::<GROUP>().0.iter_mut().zip(samples.as_chunks::<GROUP>().0)
            {
                let term = |index: usize| (samples[index] - offset) * out[index];
                *out = [term(0), term(1), term(2), term(3), term(4), term(5), term(6), term(7)];
            }
            let bins = spectrum.len() as u32 / 2;
            bands(&Magnitudes::of(spectrum), bins, state.edges, &mut frame[DIMENSION - BANDS..]);
        },
    );
    if let Some(samples) = samples.get_mut(..window) {
        samples.copy_within(hop.min(window).., 0);
    }
    *state.filled = state.window.saturating_sub(*state.hop);
}

/// Writes the weights sin²(π i / (length − 1)), and returns the mean of `samples` under them.
#[inline(always)]
fn hann(weights: &mut [f32], samples: &[f32]) -> f32 {
    let (length, last) = (weights.len(), weights.len() as f32 - 1.0);
    let Some(samples) = samples.get(..length) else { return 0.0 };
    // A sine's second difference is a multiple of itself. The angle is under 0.016, where these terms of the
    // two series are exact in `f32`.
    let (angle, square) = (PI / last, PI / last * (PI / last));
    let (mut rise, bend) = (angle * (1.0 - square / 6.0), square * (1.0 - square / 12.0));
    let (mut sine, mut sum) = (0.0, 0.0);
    for index in 0..length / 2 {
        let (mirror, weight) = (length - 1 - index, sine * sine);
        let (Some(first), Some(second)) = (samples.get(index), samples.get(mirror)) else { break };
        (weights[index], weights[mirror]) = (weight, weight);
        sum += weight * (first + second);
        sine += rise;
        rise -= bend * sine;
    }
    if length % 2 == 1 {
        (weights[length / 2], sum) = (1.0, sum + samples[length / 2]);
    }
    2.0 * sum / last
}

/// Writes the cube root of the mean magnitude under each triangle.
#[inline(always)]
fn bands(magnitudes: &Magnitudes, bins: u32, edges: &[f32; BANDS + 1], bands: &mut [f32]) {
    // Between two edges one triangle falls while the next rises. Each is a sum and a weight.
    let (mut low, mut start, mut rising) = (0.0, 1, (0.0, 0.0));
    for (index, &high) in edges.iter().enumerate() {
        let end = (high as u32).saturating_add(1).min(bins);
        // The sum of the running totals weighs each bin by its distance from `end`.
        let (mut total, mut ramp) = (0.0, 0.0);
        for bin in start..end {
            total += magnitudes.at(bin);
            ramp += total;
        }
        let (count, beyond, slope) = (end.wrapping_sub(start) as f32, end as f32 - high, 1.0 / (high - low));
        let falling = ((ramp - beyond * total) * slope, (0.5 * count + 0.5 - beyond) * count * slope);
        if let Some(band) = bands.get_mut(index.wrapping_sub(1)) {
            *band = (rising.0 + falling.0) / (rising.1 + falling.1);
        }
        (low, start, rising) = (high, end, (total - falling.0, count - falling.1));
    }
    bands.iter_mut().for_each(|band| *band = cube_root(band.abs() * (1.0 / fft::SCALE)));
}
