//! WAV and RF64 files, read from front to back, so that a pipe serves as well as a file.
//!
//! A recorder that streams, or that loses power, cannot go back to write the true length. So the samples
//! end where the file does, or at their stated end if a chunk or a tag begins there.

use std::io::{self, ErrorKind, Read};

use super::decoder::Decoder;
use super::pcm::Pcm;
use crate::error::damaged;
use crate::{FormatError, Result, Unsupported};

/// The bytes that are asked for at a time: what a Linux pipe holds.
const BLOCK: usize = 1 << 16;

/// The length of a chunk's name and size.
const CHUNK_HEADER: usize = 8;

/// What a format chunk says.
#[derive(Clone, Copy)]
struct Format {
    pcm: Pcm,
    channels: usize,
    rate: u32,
}

/// The samples of a WAV file, or of bare PCM.
pub(super) struct Wav<R> {
    source: R,
    format: Format,
    /// Bytes that were read, and not yet decoded.
    held: Vec<u8>,
    /// The bytes from the start of `held` to the stated end, unless samples have been found past it.
    stated: Option<u64>,
    /// Whether the stated length is odd, so that a byte of padding should follow.
    is_odd: bool,
}

impl<R: Read> Wav<R> {
    pub fn open(mut source: R) -> Result<Self> {
        let (format, length) = header(&mut source)?;
        Ok(Self { source, format, held: Vec::new(), stated: Some(length), is_odd: length % 2 == 1 })
    }

    /// One channel of 16-bit samples, with no header.
    pub fn raw(source: R, rate: u32) -> Self {
        let format = Format { pcm: Pcm::I16, channels: 1, rate };
        Self { source, format, held: Vec::new(), stated: None, is_odd: false }
    }

    /// Waits for more bytes, and takes those that have come. Returns `false` at the end of the source.
    fn receive(&mut self) -> io::Result<bool> {
        let start = self.held.len();
        self.held.resize(start + BLOCK, 0);
        let count = loop {
            match self.source.read(&mut self.held[start..]) {
                Err(cause) if cause.kind() == ErrorKind::Interrupted => {}
                other => break other,
            }
        };
        self.held.truncate(start + count.as_ref().map_or(0, |&count| count));
        Ok(count? > 0)
    }

    /// Looks past the stated end, which is `end` bytes into `held`. Returns whether samples follow.
    fn goes_on(&mut self, end: usize) -> Result<bool> {
        while self.held.len() <= end + CHUNK_HEADER && self.receive()? {}
        // Not every recorder writes the padding.
        let mut starts = (end..=end + usize::from(self.is_odd)).rev();
        let Some(start) = starts.find(|&start| ends_samples(self.held.get(start..).unwrap_or_default()))
        else {
            self.stated = None;
            return Ok(true);
        };
        if !self.held.get(start..).is_some_and(|rest| rest.starts_with(b"RIFF")) {
            return Ok(false);
        }
        // Another file follows, as when a recorder starts afresh after 2 GiB.
        let mut rest = &self.held[start..];
        let (format, length) = header(&mut (&mut rest).chain(&mut self.source))?;
        if format.rate != self.format.rate {
            return Err(Unsupported::RateChange.into());
        }
        self.held = rest.to_vec();
        (self.format, self.stated, self.is_odd) = (format, Some(length), length % 2 == 1);
        Ok(true)
    }
}

impl<R: Read> Decoder for Wav<R> {
    fn rate(&self) -> u32 {
        self.format.rate
    }

    fn decode(&mut self, samples: &mut Vec<f32>) -> Result<bool> {
        let instant = self.format.channels * self.format.pcm.bytes();
        if let Some(end) = self.stated.filter(|&end| end < instant as u64) {
            return self.goes_on(end as usize);
        }
        let usable = self.stated.unwrap_or(u64::MAX).min(self.held.len() as u64) as usize / instant * instant;
        if usable == 0 {
            return Ok(self.receive()?);
        }
        let (data, pcm) = (&self.held[..usable], self.format.pcm);
        self.format.pcm = pcm.seen_in(data);
        if self.format.pcm != pcm {
            // What came before was so quiet that its top byte looked like padding.
            samples.iter_mut().for_each(|sample| *sample /= 256.0);
        }
        self.format.pcm.decode(data, self.format.channels, samples);
        self.held.drain(..usable);
        self.stated = self.stated.map(|end| end - usable as u64);
        Ok(true)
    }
}

/// Whether these bytes begin a chunk of under 16 MiB, a tag or another file, or are too few to matter.
fn ends_samples(bytes: &[u8]) -> bool {
    let Some(header) = bytes.first_chunk::<CHUNK_HEADER>() else { return true };
    let is_name = header[..4].iter().all(|byte| byte.is_ascii_alphanumeric() || b" _".contains(byte));
    is_name && header[7] == 0
        || [&b"RIFF"[..], b"ID3", b"TAG", b"APET"].iter().any(|tag| bytes.starts_with(tag))
}

/// Reads as far as the first sample. Returns the format, and the stated length of the samples.
fn header(source: &mut dyn Read) -> Result<(Format, u64)> {
    let mut start = Vec::new();
    source.take(12).read_to_end(&mut start)?;
    if !matches!(start.as_chunks::<4>().0, [kind, _, form] if [b"RIFF", b"RF64", b"BW64"].contains(&kind) && form == b"WAVE")
    {
        return Err(if start.is_empty() { FormatError::NoSamples } else { Unsupported::NotWav.into() }.into());
    }
    let (mut format, mut long_length) = (None, None);
    loop {
        let mut chunk = [0; CHUNK_HEADER];
        source.read_exact(&mut chunk).map_err(|_| damaged("it ends before its samples"))?;
        let length = unsigned(&chunk[4..]);
        if chunk.starts_with(b"data") {
            let length = long_length.filter(|_| length == u64::from(u32::MAX)).unwrap_or(length);
            return Ok((format.ok_or(Unsupported::NotWav)?, length));
        }
        // The extensible format chunk, of 40 bytes, is the longest that matters.
        let (mut body, mut rest) = (Vec::new(), source.take(length + length % 2));
        rest.by_ref().take(40).read_to_end(&mut body)?;
        io::copy(&mut rest, &mut io::sink())?;
        match &chunk[..4] {
            b"fmt " if rest.limit() == 0 => format = Some(Format::parse(&body)?),
            b"ds64" => long_length = body.get(8..16).map(unsigned),
            _ => {}
        }
    }
}

impl Format {
    fn parse(chunk: &[u8]) -> Result<Self> {
        // The codes of RFC 2361.
        const INTEGER: u16 = 1;
        const FLOAT: u16 = 3;
        const A_LAW: u16 = 6;
        const MU_LAW: u16 = 7;
        const EXTENSIBLE: u16 = 0xfffe;
        let field = |start: usize| chunk.get(start..start + 2).map_or(0, unsigned) as u16;
        let (channels, block, bits) = (field(2), field(12), field(14));
        let rate = chunk.get(4..8).map_or(0, unsigned) as u32;
        if channels == 0 || rate == 0 {
            return Err(damaged("its format has no channels or no rate"));
        }
        let format = if field(0) == EXTENSIBLE { field(24) } else { field(0) };
        let pcm = match (format, bits.div_ceil(8), (block % channels == 0).then_some(block / channels)) {
            (INTEGER, 1, Some(1)) => Pcm::U8,
            (INTEGER, 2, Some(2)) => Pcm::I16,
            (INTEGER, 3, Some(3)) => Pcm::I24,
            (INTEGER, 3, Some(4)) => Pcm::I24Padded,
            (INTEGER, 4, Some(4)) => Pcm::I32,
            (FLOAT, 4, Some(4)) => Pcm::F32,
            (FLOAT, 8, Some(8)) => Pcm::F64,
            (A_LAW, 1, Some(1)) => Pcm::ALaw,
            (MU_LAW, 1, Some(1)) => Pcm::MuLaw,
            _ => return Err(Unsupported::Encoding { format, bits }.into()),
        };
        Ok(Self { pcm, channels: channels.into(), rate })
    }
}

/// A little-endian number of up to 8 bytes.
fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte))
}
