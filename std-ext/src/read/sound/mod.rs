//! Sound, whole or as it arrives. Channels are averaged, and full scale is ±1.

#[cfg(feature = "codecs")]
mod codecs;
mod decoder;
mod pcm;
mod wav;

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::file::Format;
use super::limits;
use super::recording::{Medium, Recording};
use crate::{Error, FormatError, Matrix, Real, Result};
use decoder::Decoder;
use wav::Wav;

/// The greatest sample. The spectrum of a window of larger ones could overflow `f32` when it is squared.
const LOUDEST: f32 = 1e15;

/// Reads sound block by block, in constant memory, from a file or a live stream.
///
/// ```
/// use conekit::input::SoundReader;
///
/// let bytes = [0, 16384, -32768].map(i16::to_le_bytes).concat();
/// let mut sound = SoundReader::raw(bytes.as_slice(), 8000);
/// assert_eq!(sound.next_block()?, Some(&[0.0, 0.5, -1.0][..]));
/// assert_eq!(sound.next_block()?, None);
/// # Ok::<(), conekit::Error>(())
/// ```
pub struct SoundReader<'a> {
    decoder: Box<dyn Decoder + 'a>,
    samples: Vec<f32>,
    /// The samples that have been decoded so far.
    count: u64,
}

impl<'a> SoundReader<'a> {
    /// Opens a file of any length: FLAC, Ogg, MP3 or M4A by its extension, and otherwise WAV.
    ///
    /// It fails if the file cannot be opened or its header cannot be read. The error names the file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let reader = File::open(path).map_err(Error::from).and_then(|file| match Format::of(path) {
            #[cfg(feature = "codecs")]
            Some(Format::Codec) => Ok(Self::new(codecs::Compressed::open(file)?)),
            #[cfg(not(feature = "codecs"))]
            Some(Format::Codec) => Err(crate::InputError::Feature("codecs").into()),
            _ => Self::wav(file),
        });
        reader.map_err(|cause| cause.in_file(path))
    }

    /// Reads the header of a WAV file or stream, which need not state its true length.
    ///
    /// It fails if the source is not WAV, or its samples are of a kind that is not read.
    pub fn wav(source: impl Read + 'a) -> Result<Self> {
        Ok(Self::new(Wav::open(source)?))
    }

    /// Takes one channel of 16-bit little-endian samples with no header, as `arecord -t raw -f S16_LE` gives.
    pub fn raw(source: impl Read + 'a, rate: u32) -> Self {
        Self::new(Wav::raw(source, rate))
    }

    /// Reads the header of a FLAC, Ogg Vorbis, MP3 or M4A file in memory.
    ///
    /// It fails if the bytes are none of those.
    #[cfg(feature = "codecs")]
    pub fn compressed(bytes: &'a [u8]) -> Result<Self> {
        Ok(Self::new(codecs::Compressed::open(std::io::Cursor::new(bytes))?))
    }

    fn new(decoder: impl Decoder + 'a) -> Self {
        Self { decoder: Box::new(decoder), samples: Vec::new(), count: 0 }
    }

    /// Returns the samples a second.
    pub fn rate(&self) -> u32 {
        self.decoder.rate()
    }

    /// Returns the next samples as soon as any have arrived, or `None` at the end.
    ///
    /// It fails if the source does, or if a sample is not finite. After such a sample, the next block can
    /// still be read.
    pub fn next_block(&mut self) -> Result<Option<&[f32]>> {
        self.samples.clear();
        while self.samples.is_empty() && self.step()? {}
        Ok(Some(self.samples.as_slice()).filter(|samples| !samples.is_empty()))
    }

    /// Reads all that is left, as a recording of one channel.
    ///
    /// It fails as [`next_block`](Self::next_block) does, or if there are no samples or too many.
    pub fn read_to_end<T: Real>(mut self) -> Result<Recording<T>> {
        /// More samples than one step of a decoder appends: a block of FLAC has under 2¹⁶.
        const STEP: usize = 1 << 17;
        self.samples.clear();
        while self.step()? {
            limits::check("samples", self.samples.len(), limits::VALUES)?;
            if self.samples.len() > STEP {
                limits::reserve(&mut self.samples, STEP)?;
            }
        }
        if self.samples.is_empty() {
            return Err(FormatError::NoSamples.into());
        }
        let rate = Some(self.rate().into());
        // For `f32`, this reuses the memory.
        let samples: Vec<T> = self.samples.into_iter().map(T::from_f32).collect();
        Ok(Recording {
            medium: Medium::Sound,
            rate,
            ..Recording::new(Matrix::checked_before(samples.into(), 1))
        })
    }

    /// Lets the decoder append to the samples, and checks the new ones. Returns `false` at the end.
    fn step(&mut self) -> Result<bool> {
        let (start, before) = (self.samples.len(), self.count);
        let goes_on = self.decoder.decode(&mut self.samples)?;
        let new = &self.samples[start..];
        self.count += new.len() as u64;
        let is_usable = |sample: &f32| sample.abs() <= LOUDEST;
        // A fold has no early exit, so it is vectorised.
        if !new.iter().fold(true, |all, sample| all & is_usable(sample))
            && let Some(index) = new.iter().position(|sample| !is_usable(sample))
        {
            return Err(FormatError::Sample { place: before + index as u64 + 1, value: new[index] }.into());
        }
        Ok(goes_on)
    }
}
