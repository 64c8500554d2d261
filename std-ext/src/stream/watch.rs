//! Following a file or a pipe with a detector, in constant memory.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{Cursor, Read};
use std::path::Path;

use super::{Detector, Event};
use crate::load::is_other_rate;
use crate::read::file::Format;
use crate::read::{Note, NoteKind, ReadOptions, RowReader, SoundReader};
use crate::resample::Resampler;
use crate::{Dataset, Error, ErrorKind, FormatError, InputError, Matrix, Model, Preprocessing, Result};

/// The rows whose clock says whether a live stream must be resampled. They wait until it has.
const PACING_ROWS: u64 = 32;
/// The rows that are gathered where nobody waits for them, since the detector is quicker on blocks.
const FILE_ROWS: u64 = 256;

/// Something that a [`Watch`] has to say.
#[derive(Debug)]
pub enum Update {
    /// An event is over. Its places are in rows or samples of the input.
    Over(Event),
    /// A state has begun, or has changed its label. The event reaches to the latest row.
    Begun(Event),
    /// A line, or a block of sound, could not be read. It was passed over, and is not counted.
    Skipped(Error),
    /// The input is being changed to suit the model.
    Note(Note),
}

enum Source<'a> {
    Rows(Box<RowReader<Box<dyn Read + 'a>>>),
    Sound(SoundReader<'a>),
    /// The recordings of a file that can only be read whole.
    Whole(std::vec::IntoIter<Matrix>),
}

/// An iterator over what a model finds in a file or a pipe, each as soon as it is known. An error ends it.
///
/// ```
/// use conekit::stream::{Update, Watch};
/// use conekit::{Length, Trainer, input::ReadOptions, synthetic::activity};
///
/// let model = Trainer::new().window(Length::Rows(64)).fit(&activity(3, 1))?;
/// let serial = "0.01,0.02,1.0\n".repeat(500);
/// for update in Watch::new(model, serial.as_bytes(), &ReadOptions::default())? {
///     if let Update::Over(event) = update? {
///         assert_eq!((event.start, event.end), (0, 500));
///     }
/// }
/// # Ok::<(), conekit::Error>(())
/// ```
pub struct Watch<'a> {
    /// It is `None` once the input has ended.
    source: Option<Source<'a>>,
    detector: Detector,
    is_live: bool,
    /// The rates that the caller gave, that the input has, and that the model takes.
    given_rate: Option<f64>,
    own_rate: Option<f64>,
    model_rate: Option<f64>,
    /// The resampler, and the rows of input for each of its own.
    resampler: Option<(Resampler, f64)>,
    /// The rows that have been read, and the values of those that wait for the detector.
    rows: u64,
    waiting: Vec<f32>,
    has_started: bool,
    /// The start, class and acceptance of the state that was last said to have begun.
    state: Option<(u64, usize, bool)>,
    updates: VecDeque<Update>,
}

impl<'a> Watch<'a> {
    /// Follows a live stream: lines of text or, for a model of sound, WAV or bare 16-bit little-endian samples.
    ///
    /// It fails if the model cannot follow a stream, or the header of a WAV stream cannot be read.
    pub fn new(model: Model, mut source: impl Read + 'a, options: &ReadOptions) -> Result<Self> {
        let options = options.clone().for_model(&model)?;
        let source = match model.header().preprocessing {
            Preprocessing::Audio { sample_rate } => {
                let mut start = Vec::new();
                source.by_ref().take(4).read_to_end(&mut start)?;
                let is_wav = matches!(&start[..], b"RIFF" | b"RF64" | b"RIFX");
                let source = Cursor::new(start).chain(source);
                Source::Sound(if is_wav {
                    SoundReader::wav(source)?
                } else {
                    SoundReader::raw(source, sample_rate)
                })
            }
            _ => Source::Rows(RowReader::new(Box::new(source) as Box<dyn Read>, &options).into()),
        };
        Self::of(model, source, &options, true)
    }

    /// Follows a file of any format that is read, or a device or named pipe as [`new`](Self::new) does.
    ///
    /// It fails if the file cannot be opened or does not suit the model, or the model cannot follow a stream.
    pub fn open(model: Model, path: impl AsRef<Path>, options: &ReadOptions) -> Result<Self> {
        let (path, suited) = (path.as_ref(), options.clone().for_model(&model)?);
        let open = || {
            let kind = path.metadata()?.file_type();
            let is_sound = matches!(model.header().preprocessing, Preprocessing::Audio { .. });
            let source = match Format::of(path) {
                _ if !kind.is_file() && !kind.is_dir() => {
                    return Self::new(model, File::open(path)?, options);
                }
                None if is_sound && kind.is_file() => return Self::new(model, File::open(path)?, options),
                Some(Format::Wav | Format::Codec) if is_sound => Source::Sound(SoundReader::open(path)?),
                Some(Format::Wav | Format::Codec) => return Err(conekit_core::Error::NotSound.into()),
                Some(Format::Table) | None if kind.is_file() => Source::Rows(
                    RowReader::of_file(Box::new(File::open(path)?) as Box<dyn Read>, &suited)?.into(),
                ),
                _ => Source::Whole(
                    Vec::from_iter(
                        Dataset::unlabelled(path, &suited)?.sets.into_iter().map(|set| set.frames),
                    )
                    .into_iter(),
                ),
            };
            Self::of(model, source, &suited, false)
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    fn of(model: Model, source: Source<'a>, options: &ReadOptions, is_live: bool) -> Result<Self> {
        let model_rate = match model.header().preprocessing {
            Preprocessing::Audio { sample_rate } => Some(sample_rate.into()),
            _ => options.schema.rate,
        };
        Ok(Self {
            source: Some(source),
            detector: Detector::new(model)?,
            is_live,
            given_rate: None,
            own_rate: None,
            model_rate,
            resampler: None,
            rows: 0,
            waiting: Vec::new(),
            has_started: false,
            state: None,
            updates: VecDeque::new(),
        })
    }

    /// Sets the rows or samples a second of the input, whatever it says itself.
    #[must_use]
    pub fn at_rate(self, rate: impl Into<Option<f64>>) -> Self {
        Self { given_rate: rate.into(), ..self }
    }

    /// Returns the rows or samples a second: as given, or as the input says, or else as in training.
    pub fn rate(&self) -> Option<f64> {
        self.given_rate.or(self.own_rate).or(self.model_rate)
    }

    /// Reads a row or a block, and passes on what is due.
    fn advance(&mut self) -> Result<()> {
        let (before, width) = (self.waiting.len(), self.detector.width());
        let (mut take, mut is_block) = (|values: &[f32]| self.waiting.extend_from_slice(values), true);
        let read = match &mut self.source {
            Some(Source::Rows(reader)) => {
                let read = reader.next_row()?.map(|row| row.map(&mut take));
                (self.own_rate, is_block) = (reader.rate(), false);
                read
            }
            Some(Source::Sound(reader)) => {
                self.own_rate = Some(reader.rate().into());
                match reader.next_block() {
                    Err(error) if !matches!(error.kind(), ErrorKind::Format(FormatError::Sample { .. })) => {
                        return Err(error);
                    }
                    block => block.map(|block| block.map(take)).transpose(),
                }
            }
            Some(Source::Whole(recordings)) => match recordings.next() {
                Some(frames) if frames.dimension() != width => {
                    return Err(ErrorKind::Features { found: frames.dimension(), expected: width }.into());
                }
                frames => frames.map(|frames| take(frames.values())).map(Ok),
            },
            None => None,
        };
        match read {
            None => return self.finish(),
            Some(Err(error)) => self.updates.push_back(Update::Skipped(error)),
            Some(Ok(())) => {
                self.rows += ((self.waiting.len() - before) / width) as u64;
                if is_block || self.is_due() {
                    self.pass_on()?;
                }
            }
        }
        Ok(())
    }

    /// Returns whether the latest row may end an event, so that it must not wait.
    fn is_due(&self) -> bool {
        let is_pacing = self.rows < PACING_ROWS && self.own_rate.is_some() && self.model_rate.is_some();
        match self.detector.model().header().window {
            _ if is_pacing || self.rows == 1 => false,
            Some(window) => self.rows % window.hop as u64 == (window.length % window.hop) as u64,
            None => self.is_live || self.rows.is_multiple_of(FILE_ROWS),
        }
    }

    fn pass_on(&mut self) -> Result<()> {
        let is_sound = matches!(self.detector.model().header().preprocessing, Preprocessing::Audio { .. });
        if !std::mem::replace(&mut self.has_started, true)
            && let Some((from, to)) =
                self.rate().zip(self.model_rate).filter(|&(from, to)| is_other_rate(from, to, is_sound))
        {
            self.resampler = Some((Resampler::new(from, to, self.detector.width())?, from / to));
            self.updates.push_back(Update::Note(NoteKind::Resampled { from, to }.into()));
        }
        if let Some((resampler, _)) = &mut self.resampler {
            resampler.push(&std::mem::take(&mut self.waiting), &mut self.waiting);
        }
        self.detect(self.resampler.as_ref().map_or(1.0, |it| it.1))
    }

    /// Gives the waiting rows to the detector. Each stands for `ratio` rows of input.
    fn detect(&mut self, ratio: f64) -> Result<()> {
        let events = self.detector.push_samples(&self.waiting)?;
        self.waiting.clear();
        self.updates.extend(events.into_iter().map(|event| Update::Over(scaled(event, ratio, self.rows))));
        if let Some(open) = self.detector.current() {
            let state = (open.start, open.class, open.accepted);
            if self.state.replace(state) != Some(state) {
                self.updates.push_back(Update::Begun(scaled(open, ratio, self.rows)));
            }
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<()> {
        self.source = None;
        if self.rows == 0 {
            return if self.is_live { Ok(()) } else { Err(InputError::NoRows.into()) };
        }
        self.pass_on()?;
        let mut ratio = 1.0;
        if let Some((resampler, own)) = self.resampler.take() {
            resampler.finish(&mut self.waiting);
            ratio = own;
            self.detect(ratio)?;
        }
        if let Some(last) = self.detector.finish()? {
            // Rounding must not leave the last rows out of a state.
            let (reaches_end, last) = (last.end == last.known, scaled(last, ratio, self.rows));
            self.updates.push_back(Update::Over(Event {
                end: if reaches_end { self.rows } else { last.end },
                ..last
            }));
        }
        Ok(())
    }
}

/// Returns an event with its places in the input, of which `rows` have been read.
fn scaled(event: Event, ratio: f64, rows: u64) -> Event {
    let place = |row: u64| rows.min((row as f64 * ratio).round() as u64);
    Event { start: place(event.start), end: place(event.end), known: rows, ..event }
}

impl Iterator for Watch<'_> {
    type Item = Result<Update>;

    fn next(&mut self) -> Option<Result<Update>> {
        while self.updates.is_empty() && self.source.is_some() {
            if let Err(error) = self.advance() {
                self.source = None;
                return Some(Err(error));
            }
        }
        self.updates.pop_front().map(Ok)
    }
}
