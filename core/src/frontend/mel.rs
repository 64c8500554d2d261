//! Frames of mel bands from a stream of sound, in fixed memory.
//!
//! Every 10 ms, the last 25 ms, less a running mean, pass through a Hann window and an FFT. Each of 40
//! triangles, evenly spaced in mel = 2595 log₁₀(1 + f / 700) from 0 to half the sample rate, takes a weighted
//! mean of the magnitudes, and a band is its cube root. A frame is the last three such steps, oldest first.

use core::f32::consts::PI;

use microfft::{Complex32, real};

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
const SETTLED: usize = 100;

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
    /// The window so far, oldest sample first.
    samples: [f32; N],
    filled: usize,
    window: usize,
    hop: usize,
    /// The steps since the recording began, up to `SETTLED`.
    steps: usize,
    /// The running mean. Microphones add an offset, which would leak into the lowest bands.
    offset: f32,
    spectrum: [f32; N],
    /// The feet and peaks of the triangles, in FFT bins.
    edges: [f32; BANDS + 2],
    frame: [f32; DIMENSION],
}

impl<const N: usize> Mel<N> {
    /// A front end for `sample_rate` samples a second.
    pub fn new(sample_rate: u32) -> Result<Self> {
        if !(LOWEST_RATE..=HIGHEST_RATE).contains(&sample_rate) {
            return Err(Error::SampleRate { rate: sample_rate });
        }
        let length = capacity(sample_rate);
        if length > N {
            return Err(Error::Capacity { needed: length, capacity: N });
        }
        let rate = sample_rate as f32;
        let spacing = libm::logf(1.0 + rate / 1400.0) / (BANDS + 1) as f32;
        let edge = |index| 700.0 * (libm::expf(spacing * index as f32) - 1.0) * length as f32 / rate;
        Ok(Self {
            samples: [0.0; N],
            filled: 0,
            window: window(sample_rate),
            hop: (sample_rate / 100) as usize,
            steps: 0,
            offset: 0.0,
            spectrum: [0.0; N],
            edges: core::array::from_fn(edge),
            frame: [0.0; DIMENSION],
        })
    }

    /// Takes one sample, with full scale at ±1. Returns a frame after 45 ms, and every 10 ms from then on.
    #[inline]
    pub fn push(&mut self, sample: f32) -> Option<&[f32; DIMENSION]> {
        *self.samples.get_mut(self.filled)? = sample;
        self.filled += 1;
        if self.filled < self.window {
            return None;
        }
        self.step();
        (self.steps >= STEPS).then_some(&self.frame)
    }

    /// Ends a recording, ready for the next. One too short for any frame gets one here, padded with silence.
    pub fn finish(&mut self) -> Option<&[f32; DIMENSION]> {
        let missing = if self.filled == 0 { 0 } else { STEPS.saturating_sub(self.steps) };
        for _ in 0..missing {
            self.samples.iter_mut().skip(self.filled).for_each(|sample| *sample = 0.0);
            self.step();
        }
        (self.filled, self.steps, self.offset) = (0, 0, 0.0);
        (missing > 0).then_some(&self.frame)
    }

    /// Adds the bands of the window to the frame, and moves the window on.
    fn step(&mut self) {
        self.steps = SETTLED.min(self.steps + 1);
        let weighted = self.samples.iter().zip(hann(self.window)).map(|(sample, weight)| sample * weight);
        let mean = 2.0 * weighted.sum::<f32>() / (self.window as f32 - 1.0);
        self.offset += (mean - self.offset) / self.steps as f32;
        self.spectrum.fill(0.0);
        for ((out, sample), weight) in self.spectrum.iter_mut().zip(&self.samples).zip(hann(self.window)) {
            *out = (sample - self.offset) * weight;
        }
        let bins = fft(&mut self.spectrum, self.window);
        self.frame.copy_within(BANDS.., 0);
        self.frame[DIMENSION - BANDS..].copy_from_slice(&bands(bins, &self.edges));
        self.samples.copy_within(self.hop.min(N).., 0);
        self.filled = self.window - self.hop;
    }
}

/// The weights sin²(π i / (length − 1)), by rotating a unit vector, which needs no table.
fn hann(length: usize) -> impl Iterator<Item = f32> {
    // The angle is under 0.016, where these terms of the series are exact in `f32`.
    let angle = PI / (length as f32 - 1.0);
    let turn = Complex32::new(1.0 - angle * angle / 2.0, angle - angle * angle * angle / 6.0);
    let points = core::iter::successors(Some(Complex32::new(1.0, 0.0)), move |point| Some(point * turn));
    points.take(length).map(|point| point.im * point.im)
}

/// The shortest FFT that covers `window` samples. Lengths above `N` cost no code.
fn fft<const N: usize>(samples: &mut [f32; N], window: usize) -> &[Complex32] {
    match window {
        ..=256 => samples.first_chunk_mut().map_or(&[], |samples| real::rfft_256(samples)),
        257..=512 => samples.first_chunk_mut().map_or(&[], |samples| real::rfft_512(samples)),
        513..=1024 => samples.first_chunk_mut().map_or(&[], |samples| real::rfft_1024(samples)),
        _ => samples.first_chunk_mut().map_or(&[], |samples| real::rfft_2048(samples)),
    }
}

/// The cube root of the mean magnitude under each triangle.
fn bands(bins: &[Complex32], edges: &[f32; BANDS + 2]) -> [f32; BANDS] {
    let mut bands = [0.0; BANDS];
    // The first bin packs 0 Hz and half the sample rate, where every triangle is zero.
    let mut bins = (1_u16..).map(f32::from).zip(bins.iter().skip(1)).peekable();
    // Between two edges one triangle falls while the next rises. Each is a (sum, weight).
    let mut falling = (0.0, 0.0);
    for (index, (&low, &high)) in edges.iter().zip(&edges[1..]).enumerate() {
        let slope = 1.0 / (high - low);
        let mut rising = (0.0, 0.0);
        while let Some((place, bin)) = bins.next_if(|&(place, _)| place < high) {
            let (magnitude, up) = (square_root(bin.norm_sqr()), (place - low) * slope);
            rising = (rising.0 + up * magnitude, rising.1 + up);
            falling = (falling.0 + (1.0 - up) * magnitude, falling.1 + (1.0 - up));
        }
        if let Some(band) = bands.get_mut(index.wrapping_sub(1)) {
            *band = cube_root(falling.0 / falling.1);
        }
        falling = rising;
    }
    bands
}

// On a Cortex-M, libm's square root runs in software and its cube root in `f64`. These two divide the
// exponent for a first guess at the reciprocal root, and refine it by Newton's method with no division.

fn square_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x5f37_5a86_u32.wrapping_sub(x.to_bits() / 2));
    x * (0..3).fold(guess, |y, _| y * (1.5 - 0.5 * x * y * y))
}

fn cube_root(x: f32) -> f32 {
    let guess = f32::from_bits(0x54a2_1d2a_u32.wrapping_sub(x.to_bits() / 3));
    let y = (0..3).fold(guess, |y, _| y * (4.0 - x * y * y * y) * (1.0 / 3.0));
    x * y * y
}
