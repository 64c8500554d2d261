//! Frames of mel bands from a stream of sound, in fixed memory.
//!
//! Every 10 ms, the last 25 ms, less a running mean, pass through a Hann window and an FFT. Each of 40
//! triangles, evenly spaced in mel = 2595 log₁₀(1 + f / 700) from 0 to half the sample rate, takes a weighted
//! mean of the magnitudes, and a band is its cube root. A frame is the last three such steps, oldest first.

use core::ops::Range;

pub use super::bands::BANDS;
use super::bands::{GROUP, Triangles, hann, shift, weigh};
use crate::kernels::vectorize;
use crate::math::slice::Slice;
use crate::{Error, Result};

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
const STATE: usize = 7 + BANDS;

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
    triangles: Triangles,
    /// What turns each triangle's sum into a mean.
    scales: &'a mut [f32; BANDS],
}

impl<'a> State<'a> {
    #[inline(always)]
    fn of([first, ratio, window, hop, filled, steps, offset, scales @ ..]: &'a mut [f32; STATE]) -> Self {
        let count = bytemuck::cast_mut;
        Self {
            window: count(window),
            hop: count(hop),
            filled: count(filled),
            steps: count(steps),
            offset,
            triangles: Triangles { first: *first, ratio: *ratio },
            scales,
        }
    }

    fn initial(sample_rate: u32) -> Result<[f32; STATE]> {
        if !(LOWEST_RATE..=HIGHEST_RATE).contains(&sample_rate) {
            return Err(Error::SampleRate { rate: sample_rate });
        }
        let (rate, length) = (sample_rate as f32, capacity(sample_rate) as f32);
        let ratio = libm::expf(libm::logf(1.0 + rate / 1400.0) / (BANDS + 1) as f32);
        // The last foot is at half the sample rate. Summing the stretches to it cancels the ratio's rounding.
        let stretches = (0..BANDS).fold(1.0, |sum, _| 1.0 + ratio * sum);
        let mut floats = [0.0; STATE];
        (floats[0], floats[1]) = (length / 2.0 / stretches, ratio);
        let state = State::of(&mut floats);
        (*state.window, *state.hop) = (window(sample_rate) as u32, sample_rate / 100);
        state.triangles.scales(state.scales);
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
    let spectrum = spectrum.head_mut(window.next_power_of_two());
    let (weights, padding) = spectrum.cut_mut(window);
    padding.fill(0.0);
    let mean = hann(weights, samples);
    *state.steps = SETTLED.min(state.steps.saturating_add(1));
    *state.offset += (mean - *state.offset) / *state.steps as f32;
    shift(frame, BANDS);
    let Some(newest) = frame.last_chunk_mut() else { return };
    vectorize(
        #[inline(always)]
        || {
            weigh(spectrum.head_mut(window.next_multiple_of(GROUP)), samples, *state.offset);
            state.triangles.bands(spectrum, state.scales, newest);
            shift(samples.head_mut(window), hop);
        },
    );
    *state.filled = state.window.saturating_sub(*state.hop);
}

/// Returns the samples that the last steps of some frames cover.
pub(crate) fn samples_of(frames: Range<u64>, sample_rate: u32) -> Range<u64> {
    let start =
        |frame: u64| frame.saturating_add(STEPS as u64 - 1).saturating_mul((sample_rate / 100).into());
    start(frames.start)..start(frames.end.saturating_sub(1)).saturating_add(window(sample_rate) as u64)
}
