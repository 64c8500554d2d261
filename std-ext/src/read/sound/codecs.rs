//! FLAC, Ogg Vorbis, MP3 and M4A files, which Symphonia decodes.

use std::io::ErrorKind;

use symphonia::core::codecs::audio::{AudioDecoder, AudioDecoderOptions};
use symphonia::core::errors::Error;
use symphonia::core::formats::probe::Hint;
use symphonia::core::formats::{FormatOptions, FormatReader, TrackType};
use symphonia::core::io::{MediaSource, MediaSourceStream, MediaSourceStreamOptions};
use symphonia::core::meta::MetadataOptions;

use super::decoder::Decoder;
use crate::contain::contain;
use crate::error::damaged;
use crate::{FormatError, Result, Unsupported};

/// The first track of sound in a file.
pub(super) struct Compressed<'a> {
    container: Box<dyn FormatReader + 'a>,
    codec: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// A packet's samples, channel beside channel.
    interleaved: Vec<f32>,
}

impl<'a> Compressed<'a> {
    pub fn open(source: impl MediaSource + 'a) -> Result<Self> {
        contain(|| Self::probe(source)).map_err(damaged)?
    }

    fn probe(source: impl MediaSource + 'a) -> Result<Self> {
        let source = MediaSourceStream::new(Box::new(source), MediaSourceStreamOptions::default());
        let container = symphonia::default::get_probe()
            .probe(&Hint::new(), source, FormatOptions::default(), MetadataOptions::default())
            .map_err(refusal)?;
        let track = container.default_track(TrackType::Audio).ok_or(FormatError::NoSamples)?;
        let parameters = track.codec_params.as_ref().and_then(|parameters| parameters.audio());
        let parameters = parameters.ok_or(Unsupported::Codec("an unknown codec"))?;
        let codec = symphonia::default::get_codecs()
            .make_audio_decoder(parameters, &AudioDecoderOptions::default())
            .map_err(refusal)?;
        let rate = codec.codec_params().sample_rate.filter(|&rate| rate > 0);
        let (track, rate) = (track.id, rate.ok_or(Unsupported::Codec("no stated rate"))?);
        Ok(Self { container, codec, track, rate, interleaved: Vec::new() })
    }

    fn decode_packet(&mut self, samples: &mut Vec<f32>) -> Result<bool> {
        let packet = match self.container.next_packet() {
            Ok(Some(packet)) if packet.track_id == self.track => packet,
            Ok(other) => return Ok(other.is_some()),
            // As with WAV, a recording that was never finished ends at its last whole part.
            Err(Error::IoError(cause)) if cause.kind() == ErrorKind::UnexpectedEof => return Ok(false),
            Err(cause) => return Err(refusal(cause)),
        };
        let decoded = self.codec.decode(&packet).map_err(refusal)?;
        if decoded.spec().rate() != self.rate {
            return Err(Unsupported::RateChange.into());
        }
        decoded.copy_to_vec_interleaved(&mut self.interleaved);
        let instants = self.interleaved.chunks_exact(decoded.num_planes().max(1));
        samples.extend(instants.map(|instant| instant.iter().sum::<f32>() / instant.len() as f32));
        Ok(true)
    }
}

impl Decoder for Compressed<'_> {
    fn rate(&self) -> u32 {
        self.rate
    }

    fn decode(&mut self, samples: &mut Vec<f32>) -> Result<bool> {
        contain(|| self.decode_packet(samples)).map_err(damaged)?
    }
}

fn refusal(cause: Error) -> crate::Error {
    match cause {
        Error::Unsupported(what) | Error::LimitError(what) => Unsupported::Codec(what).into(),
        Error::ResetRequired => Unsupported::Codec("several streams, one after another").into(),
        other => damaged(other),
    }
}
